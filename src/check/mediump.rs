//! The `mediump` column: does the picture survive a phone's precision?

use anyhow::Result;

use super::mending;
use super::report::{Column, Verdict};
use super::trial::{self, Drawn, Outcome, START, Trial, Values};
use super::worker::Answer;
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Region, Size};
use crate::compare::beyond_rounding::{REACH, count_beyond_rounding};
use crate::gl::GlChoice;
use crate::picture::Picture;
use crate::pipeline::{Effect, Options, Pipeline};
use crate::shader::dialects::Arithmetic;
use crate::shader::{Problem, Shader};

const PHONE: Size = Size::new(2280, 1080);
const TEN_MINUTES: f64 = 600.0;
/// This share of the pixels that are drawn can be seen.
const VISIBLE_SHARE: f64 = 0.01;

/// Of a large canvas, a band of this many rows is drawn at each of these intervals.
const BAND: u32 = 8;
const BAND_INTERVAL: u32 = 24;

struct Fault {
    share: f64,
    at_full_precision: Picture,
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
    let mut on_phone = load(trial, &effect.with_arithmetic(Arithmetic::AsInEngine)?)?;
    let mut exact = load(trial, &effect.with_arithmetic(Arithmetic::FullPrecision)?)?;
    let start = effect.options.time.unwrap_or(START);
    let mut times = vec![start];
    if trial::follows_time(&exact) && !exact.has_history() {
        times.push(start + TEN_MINUTES);
    }

    let faults = trial::faults_with_all(&trial.make_up_values(&exact), |values| {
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
            if let Some(share) = visible_share(pictures.each_ref(), drawn.pixels, frame.size) {
                let [at_full_precision, _] = pictures;
                return Ok(Outcome::Faulty(Fault {
                    share,
                    at_full_precision,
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
        Ok(faults) => {
            let problem = report(trial, &effect, &exact, &faults[0])?;
            if trial.diff_folder.is_some() {
                save_diff(trial, [&mut exact, &mut on_phone], &faults[0])?;
            }
            Verdict::No(vec![problem])
        }
        Err(verdict) => verdict,
    };
    *trial.previous = Some(exact);
    Ok(verdict.into())
}

fn load(trial: &Trial, effect: &Effect) -> Result<Pipeline> {
    let mut pipeline = trial.load(effect)?;
    let size = pipeline.frame(0.0).size;
    if size.pixels() > Size::CANVAS.pixels()
        && size.height > BAND_INTERVAL
        && !pipeline.has_history()
    {
        // From the bottom, where the coordinates are largest.
        let tops = (0..=size.height - BAND)
            .rev()
            .step_by(BAND_INTERVAL as usize);
        let bands = tops.map(|y| Region {
            y,
            height: BAND,
            ..size.region()
        });
        pipeline.keep_to(Some(bands.collect()));
    }
    Ok(pipeline)
}

/// The share of the drawn pixels that differ, if it can be seen. The pictures may be bands.
fn visible_share([exact, other]: [&Picture; 2], drawn_pixels: usize, canvas: Size) -> Option<f64> {
    // The outer rows of a band lack some of their neighbours.
    let has_neighbours = |row: &u32| {
        exact.height() == canvas.height || (REACH..BAND - REACH).contains(&(row % BAND))
    };
    let rows = (0..exact.height()).filter(has_neighbours);
    let counted = rows.clone().count() as f64 / f64::from(exact.height());
    let count = count_beyond_rounding(exact, other, rows) as f64;
    let share = count / counted / drawn_pixels.max(1) as f64;
    (share >= VISIBLE_SHARE).then_some(share.min(1.0))
}

fn save_diff(trial: &Trial, pipelines: [&mut Pipeline; 2], fault: &Fault) -> Result<()> {
    let [exact, on_phone] = pipelines.map(|pipeline| {
        pipeline.keep_to(None);
        trial::apply(&fault.values, pipeline)?;
        pipeline.picture(trial.renderer, &fault.frame)
    });
    let labels = ["at full precision", "at a phone's precision"];
    trial.save_diff(Column::Mediump, [&exact?, &on_phone?], labels)
}

fn report(trial: &Trial, effect: &Effect, exact: &Pipeline, fault: &Fault) -> Result<Problem> {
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
            let picture = load(trial, &mended).and_then(|mut pipeline| {
                trial::apply(&fault.values, &mut pipeline)?;
                pipeline.picture(trial.renderer, &fault.frame)
            });
            if let Ok(picture) = picture
                && visible_share(
                    [&fault.at_full_precision, &picture],
                    fault.drawn_pixels,
                    fault.frame.size,
                )
                .is_none()
            {
                return Ok(Some(mend));
            }
        }
    }
    Ok(None)
}
