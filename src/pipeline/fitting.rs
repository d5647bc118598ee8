//! Shaders that do not fit an old GPU.

use anyhow::Error;

use super::effect::Plan;
use super::{Effect, Options, Pass, Target};
use crate::base::geometry::Size;
use crate::gl::Device;
use crate::painter::Renderer;
use crate::scenes::Scene;
use crate::shader::Define;
use crate::shader::problem::{Problem, Refusal};
use crate::shader::setting::Value;

/// The macro that says how often a scene's loop runs.
const MACRO: &str = "MAX_ITER";

/// The error for a shader that the driver has linked, and will not run.
pub fn refusal(file: &str, reason: &str) -> Refusal {
    let problem = Problem::in_file(file, &format!("the driver gave up on it: {reason}"));
    Refusal {
        is_gpu_limit: true,
        heading: format!("{file} does not fit this GPU"),
        problems: vec![
            problem.with_fix("shorten its loops, read fewer texels, or split it into two passes"),
        ],
    }
}

fn define(iterations: u32) -> Define {
    Define {
        name: MACRO.into(),
        value: iterations.to_string(),
    }
}

/// For a GPU that has no loops: the macros that turn a scene's loop bound from a uniform into a
/// constant, so that the driver can unroll the loop.
pub fn with_constant_bound(scene: &Scene, plan: Plan) -> Option<Vec<Define>> {
    let iterations = scene.iterations?;
    let uniform = iterations
        .uniform
        .filter(|_| plan.defines().iter().all(|define| define.name != MACRO))?;
    let count = match plan
        .settings()
        .filter(|(_, setting)| setting.name == uniform)
        .last()
    {
        None => iterations.usual,
        Some((_, setting)) => match setting.values[..] {
            [Value::Fixed(count)] => count as u32,
            _ => return None,
        },
    };
    Some([plan.defines(), &[define(count)]].concat())
}

/// If a scene with a loop is too much for the GPU, says how short the loop must be.
pub fn with_advice(mut error: Error, target: &Target, device: &Device) -> Error {
    let refusal = error
        .downcast_mut::<Refusal>()
        .filter(|refusal| refusal.is_gpu_limit);
    let (
        Target::Scene(Scene {
            iterations: Some(iterations),
            ..
        }),
        Some(refusal),
    ) = (target, refusal)
    else {
        return error;
    };
    let try_with = |count| {
        let effect = Effect::of(
            target.clone(),
            Options {
                defines: vec![define(count)],
                ..Options::default()
            },
        );
        let frame = effect.options.frame(Size::CANVAS, 0.0);
        for plan in effect.plans() {
            Pass::load(device, plan, frame.size, None, None)?
                .draw_first(&Renderer::new(device)?, &frame)?;
        }
        anyhow::Ok(())
    };
    let fits = |&count: &u32| try_with(count).is_ok();
    let fix = match (1..=4 * iterations.usual).take_while(fits).last() {
        Some(most) => format!("it fits with -D {MACRO}={most}"),
        None => format!("not even -D {MACRO}=1 fits this GPU"),
    };
    for problem in &mut refusal.problems {
        problem.fix = Some(fix.clone());
    }
    error
}
