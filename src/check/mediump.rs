//! The `mediump` column: does the picture survive a phone's precision?

use anyhow::Result;

use super::mending;
use super::report::{Column, Verdict};
use super::trial::{self, Drawn, Outcome, START, Trial, Values};
use super::worker::Answer;
use crate::base::frame::FrameInputs;
use crate::base::geometry::Size;
use crate::compare::beyond_rounding::count_beyond_rounding;
use crate::gl::GlChoice;
use crate::picture::Picture;
use crate::pipeline::{Effect, Options, Pipeline};
use crate::shader::dialects::Arithmetic;
use crate::shader::{Problem, Shader};

const PHONE: Size = Size::new(2280, 1080);
const TEN_MINUTES: f64 = 600.0;
/// This share of the pixels that are drawn can be seen.
const VISIBLE_SHARE: f64 = 0.01;

struct Fault {
    share: f64,
    /// At full precision, and at the engine's.
    pictures: [Picture; 2],
    drawn_pixels: usize,
    values: Values,
    frame: FrameInputs,
    /// Whether the picture is right at the start.
    is_late: bool,
}

pub fn check(trial: &mut Trial) -> Result<Answer> {
    let (renderer, mut effect) = (trial.renderer, trial.effect.clone());
    if effect.options.size.is_none() && effect.canvas_size() == Size::CANVAS {
        effect.options.size = Some(PHONE);
    }
    // A variable that is never set would differ too, and that is a matter for `defined`.
    for plan in trial.effect.plans() {
        let shader = Shader {
            is_zeroed: true,
            ..plan.shader()?
        };
        effect = effect.with_shader(plan.number, shader);
    }
    let mut on_phone = trial.load(&effect.with_arithmetic(Arithmetic::AsInEngine)?)?;
    let mut exact = trial.load(&effect.with_arithmetic(Arithmetic::FullPrecision)?)?;
    let start = effect.options.time.unwrap_or(START);
    let mut times = vec![start];
    if trial::follows_time(&exact) && !exact.has_history() {
        times.push(start + TEN_MINUTES);
    }

    let faults = trial::faults_with_all(&trial::value_sets(&exact), |values| {
        trial::apply(values, &mut exact)?;
        trial::apply(values, &mut on_phone)?;
        let mut outcome = Outcome::Blank;
        for &time in &times {
            let frame = FrameInputs {
                time,
                ..exact.frame(0.0)
            };
            let pictures = [
                exact.picture(renderer, &frame)?,
                on_phone.picture(renderer, &frame)?,
            ];
            let drawn = Drawn::measure(pictures.each_ref(), &exact.background(renderer)?);
            if let Some(share) = visible_share(pictures.each_ref(), drawn.pixels) {
                return Ok(Outcome::Faulty(Fault {
                    share,
                    pictures,
                    drawn_pixels: drawn.pixels,
                    values: values.clone(),
                    frame,
                    is_late: time != start,
                }));
            }
            if !matches!(outcome, Outcome::Sound) && drawn.pixels > 0 {
                outcome = drawn.outcome();
            }
        }
        Ok(outcome)
    })?;
    let verdict = match faults {
        Ok(faults) => Verdict::No(vec![report(trial, &effect, &exact, &faults[0])?]),
        Err(verdict) => verdict,
    };
    *trial.previous = Some(exact);
    Ok(verdict.into())
}

fn visible_share([exact, other]: [&Picture; 2], drawn_pixels: usize) -> Option<f64> {
    let share = count_beyond_rounding(exact, other) as f64 / drawn_pixels.max(1) as f64;
    (share >= VISIBLE_SHARE).then_some(share.min(1.0))
}

fn report(trial: &Trial, effect: &Effect, exact: &Pipeline, fault: &Fault) -> Result<Problem> {
    let labels = ["at full precision", "at a phone's precision"];
    trial.save_diff(Column::Mediump, fault.pictures.each_ref(), labels)?;
    let message = format!(
        "a phone's precision changes {} of its pixels at {}{}{}",
        trial::percent(fault.share),
        fault.frame.size,
        if fault.is_late {
            ", after ten minutes"
        } else {
            ""
        },
        trial::caveat(&fault.values)
    );
    let mut problem = match find_mend(trial, effect, exact, fault)? {
        Some(mend) => mend.problem(&message),
        None => Problem::in_file(&effect.name(), &message),
    };
    problem.show = Some(trial.command(Options {
        gl: Some(GlChoice(Some(
            trial.renderer.device().capabilities().gl_version,
        ))),
        size: Some(fault.frame.size),
        time: Some(fault.frame.time),
        settings: fault.values.clone(),
        ..Options::default()
    }));
    Ok(problem)
}

/// The smallest edit that gives the picture back, if one does.
fn find_mend(
    trial: &Trial,
    effect: &Effect,
    exact: &Pipeline,
    fault: &Fault,
) -> Result<Option<mending::Mend>> {
    for plan in effect.plans().filter(|plan| plan.target.is_users_shader()) {
        let uniforms = &exact.passes[plan.number].uniforms;
        for mend in mending::candidates(&plan.shader()?, uniforms, fault.is_late) {
            let mended = effect.clone().with_shader(plan.number, mend.shader.clone());
            let picture = trial.load(&mended).and_then(|mut pipeline| {
                trial::apply(&fault.values, &mut pipeline)?;
                pipeline.picture(trial.renderer, &fault.frame)
            });
            if let Ok(picture) = picture
                && visible_share([&fault.pictures[0], &picture], fault.drawn_pixels).is_none()
            {
                return Ok(Some(mend));
            }
        }
    }
    Ok(None)
}
