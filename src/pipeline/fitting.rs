//! Shaders that do not fit an old GPU.

use super::plan::Plan;
use crate::scenes::Scene;
use crate::shader::{Define, Problem, Refusal};
use crate::uniforms::setting::Value;

/// The macro that says how often a scene's loop runs.
const MACRO: &str = "MAX_ITER";

/// The error for a shader that the driver has linked, and will not run.
pub fn refusal(file: &str, reason: &str) -> Refusal {
    let problem = Problem::in_file(file, &format!("the driver gave up on it: {reason}"))
        .with_fix("shorten its loops, read fewer texels, or split it into two passes");
    Refusal::verdict(format!("{file} does not fit this GPU"), vec![problem])
}

/// For a GPU that has no loops: the macro that turns a scene's loop bound from a uniform into a
/// constant, so that the driver can unroll the loop.
pub fn constant_bound(scene: &Scene, plan: Plan) -> Option<Define> {
    let is_defined = plan.defines().iter().any(|define| define.name == MACRO);
    let bound = scene.loop_bound.filter(|_| !is_defined)?;
    let given = plan
        .settings()
        .filter(|(_, setting)| setting.name == bound.uniform);
    let count = match given.last().map(|(_, setting)| &setting.values[..]) {
        None => bound.usual,
        Some(&[Value::Fixed(count)]) => count as u32,
        Some(_) => return None,
    };
    Some(Define {
        name: MACRO.into(),
        value: count.to_string(),
    })
}
