//! One effect that is ready to be timed, and what has been measured of it.

use anyhow::{Context, Result};

use super::Arguments;
use crate::base::frame::FrameInputs;
use crate::base::statistics::Summary;
use crate::bench::measure::{self, Run};
use crate::bench::report::{Entry, PassTiming, Timing};
use crate::love;
use crate::painter::Renderer;
use crate::picture;
use crate::pipeline::{Effect, Pass, Pipeline};

pub struct Case {
    pub pipeline: Pipeline,
    /// The samples of the latest attempt.
    pub run: Run,
    /// Every attempt so far. There are several only against a baseline.
    pub attempts: Vec<Timing>,
    unset_options: Vec<String>,
    is_flat: bool,
}

impl Case {
    /// Fails on an effect that is refused, or too slow to draw.
    pub fn load(renderer: &Renderer, effect: &Effect, arguments: &Arguments) -> Result<Case> {
        let mut pipeline = Pipeline::reload(renderer.device(), effect, None)?;
        pipeline.print_report();
        if arguments.engine.is_some() {
            love::check(&pipeline)?;
        }
        let timed = measure::round_lengths(arguments.frames as usize)
            .max()
            .unwrap_or(0);
        let frames = measure::round_frames(&pipeline, 0, timed.max(arguments.warmup as usize));
        // Compiling and guarding are no part of a frame's time.
        let first = pipeline.frame(0.0);
        pipeline.draw(renderer, &first)?;
        pipeline.guard_run(
            renderer,
            frames.last().map_or(0.0, |last| last.time - first.time),
        )?;

        let users_passes: Vec<&Pass> = pipeline
            .passes
            .iter()
            .filter(|pass| pass.target.is_users_shader())
            .collect();
        let unset_options = users_passes
            .iter()
            .flat_map(|pass| pass.unset_options())
            .collect();
        // Reading pixels from a driver that draws nothing may never end.
        let is_flat = !users_passes.is_empty()
            && renderer.device().draws()
            && draws_flat_frames(&mut pipeline, renderer, &frames[..timed])?;
        Ok(Case {
            pipeline,
            run: Run::default(),
            attempts: Vec::new(),
            unset_options,
            is_flat,
        })
    }

    /// The figures of the latest attempt. Without a window there is no `refresh_rate`.
    pub fn entry(&self, refresh_rate: Option<f64>) -> Result<Entry> {
        let timing = Timing::of(&self.run.ours).context("no frame was timed")?;
        let love = Timing::of(&self.run.love);
        let love_ratio = |figure: fn(&Summary) -> f64| {
            Some(figure(&love.as_ref()?.frame) / figure(&timing.frame))
        };
        Ok(Entry {
            target: self.run.target.clone(),
            empty_frame_ms: None,
            passes: self.pass_timings(),
            unset_options: self.unset_options.clone(),
            flat_picture: self.is_flat,
            looks_locked_to_refresh: refresh_rate.is_some_and(|rate| timing.looks_locked_to(rate)),
            love_ratio: love_ratio(|frame| frame.median_ms),
            love_mean_ratio: love_ratio(|frame| frame.mean_ms),
            love_p95_ratio: love_ratio(|frame| frame.p95_ms),
            baseline: None,
            love,
            timing,
        })
    }

    fn pass_timings(&self) -> Vec<PassTiming> {
        let mut timings = Vec::new();
        for (number, pass) in self.pipeline.passes.iter().enumerate() {
            let samples = self.run.ours.samples();
            timings.push(PassTiming {
                target: pass.target.to_string(),
                gpu: Summary::of(samples.filter_map(|sample| *sample.gpu_passes.get(number)?)),
            });
        }
        timings
    }
}

/// Whether each frame is all one colour. Such a shader has often returned before its real work.
fn draws_flat_frames(
    pipeline: &mut Pipeline,
    renderer: &Renderer,
    frames: &[FrameInputs],
) -> Result<bool> {
    for frame in frames {
        let picture = pipeline.picture(renderer, frame)?;
        let pixels = picture::pixels(&picture);
        if pixels.iter().any(|pixel| *pixel != pixels[0]) {
            return Ok(false);
        }
    }
    Ok(true)
}
