//! Times effects on one screen. One that fails is noted, and the others go on.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::case::Case;
use super::{Arguments, screen};
use crate::base::geometry::Size;
use crate::bench::baseline::{self, Baseline};
use crate::bench::calibration;
use crate::bench::measure::{self, Aborted, Run, Sample};
use crate::bench::report::{self, Benchmark, Entry, Failure, Settings, Trend};
use crate::gl::Device;
use crate::love::Game;
use crate::pipeline::{Effect, Options, Pipeline, Screen};
use crate::system::terminal;

/// This many effects are loaded at a time and take turns, so that a large folder needs no more
/// canvases than a small one.
const BATCH_SIZE: usize = 16;
/// Other programs can slow a whole run, so a possible slowdown is measured this often and this long.
const MIN_ATTEMPTS: usize = 3;
const MIN_DURATION: Duration = Duration::from_secs(10);

/// Returns the figures, and the samples behind each of their `results`. There must be an effect.
pub fn run(
    arguments: &Arguments,
    effects: &[Effect],
    baseline: Option<&Baseline>,
) -> Result<(Benchmark, Vec<Run>)> {
    let mut runner = Runner::new(arguments, effects)?;
    check_options(runner.screen.renderer.device(), effects)?;
    let batches = effects.chunks(BATCH_SIZE);
    let count = batches.len();
    let mut runs = Vec::new();
    for (number, batch) in (1..).zip(batches) {
        if count > 1 {
            runner.progress_label = format!("measuring batch {number} of {count}");
        }
        let mut cases = runner.load(batch)?;
        let entries = match baseline {
            Some(baseline) => runner.measure_against(baseline, &mut cases)?,
            None => runner.measure(&mut cases)?,
        };
        runner.benchmark.results.extend(entries);
        runs.extend(cases.into_iter().map(|case| case.run));
    }
    Ok((runner.benchmark, runs))
}

struct Runner<'a> {
    arguments: &'a Arguments,
    screen: Screen,
    benchmark: Benchmark,
    progress_label: String,
}

impl<'a> Runner<'a> {
    fn new(arguments: &'a Arguments, effects: &[Effect]) -> Result<Runner<'a>> {
        let mut screen = screen::open(arguments, effects)?;
        let benchmark = Benchmark {
            format_version: report::FORMAT,
            quadfx_version: env!("CARGO_PKG_VERSION").into(),
            driver: screen.renderer.device().capabilities().driver.clone(),
            settings: Settings {
                frames: arguments.frames as usize,
                warmup: arguments.warmup as usize,
                time_step_seconds: measure::TIME_STEP,
                window: screen.window().map(|window| window.size()),
                options: describe(&arguments.options),
            },
            love: None,
            results: Vec::new(),
            failures: Vec::new(),
        };
        Ok(Runner {
            arguments,
            screen,
            benchmark,
            progress_label: "measuring".into(),
        })
    }

    fn load(&mut self, effects: &[Effect]) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for effect in effects {
            match Case::load(&self.screen.renderer, effect, self.arguments) {
                Ok(case) => cases.push(case),
                Err(error) => self.note_failure(effect, &error),
            }
        }
        // A refusal is the more useful error, even from a driver that draws nothing.
        if !cases.is_empty() {
            self.screen.renderer.device().ensure_draws()?;
        }
        Ok(cases)
    }

    fn note_failure(&mut self, effect: &Effect, error: &anyhow::Error) {
        let failure = Failure::new(effect.name(), error);
        self.benchmark.failures.push(failure);
    }

    /// The figures are those of the last attempt, and the verdicts those of all of them together.
    fn measure_against(
        &mut self,
        baseline: &Baseline,
        cases: &mut Vec<Case>,
    ) -> Result<Vec<Entry>> {
        let is_same_setup = baseline.saved.driver == self.benchmark.driver
            && baseline.saved.quadfx_version == self.benchmark.quadfx_version;
        let start = Instant::now();
        let mut attempts = 0;
        loop {
            let mut entries = self.measure(cases)?;
            attempts += 1;
            for (entry, case) in entries.iter_mut().zip(cases.iter_mut()) {
                case.attempts.push(entry.timing.clone());
                entry.baseline = baseline
                    .entry(&entry.target)
                    .map(|old| baseline::compare(&old.timing, &case.attempts, is_same_setup));
            }
            let may_be_slower = entries
                .iter()
                .any(|entry| matches!(entry.trend(), Some(Trend::Slower | Trend::Unsteady)));
            if !may_be_slower || (attempts >= MIN_ATTEMPTS && start.elapsed() >= MIN_DURATION) {
                return Ok(entries);
            }
            if attempts == 1 {
                terminal::note("this may be slower than the baseline; measuring again to be sure");
            }
        }
    }

    /// Times every round once. Removes the cases that fail, and returns an entry for each other.
    fn measure(&mut self, cases: &mut Vec<Case>) -> Result<Vec<Entry>> {
        let Settings { frames, warmup, .. } = self.benchmark.settings;
        let lengths: Vec<usize> = measure::round_lengths(frames).collect();
        let frames_per_case = frames + warmup * lengths.len();
        let progress = terminal::progress(&self.progress_label, frames_per_case * cases.len());
        for case in cases.iter_mut() {
            case.run = Run {
                target: case.pipeline.effect.name(),
                ..Run::default()
            };
        }
        for length in lengths {
            for mut case in std::mem::take(cases) {
                match self.measure_round(&mut case, length, &progress) {
                    Ok(()) => cases.push(case),
                    Err(error) if error.is::<Aborted>() => return Err(error),
                    Err(error) => self.note_failure(&case.pipeline.effect, &error),
                }
            }
        }
        let window = self.screen.window();
        let refresh_rate = window.map(|window| window.refresh_rate()).transpose()?;
        cases.iter().map(|case| case.entry(refresh_rate)).collect()
    }

    /// One round of ours, and then LÖVE's if it was asked for.
    fn measure_round(
        &mut self,
        case: &mut Case,
        length: usize,
        progress: &ProgressBar,
    ) -> Result<()> {
        let Case { pipeline, run, .. } = case;
        let screen = &mut self.screen;
        let warmup = self.benchmark.settings.warmup;
        let frames = measure::round_frames(pipeline, warmup, length);
        screen.fit_offscreen_to(pipeline.frame(0.0).size)?;

        let start = Instant::now();
        let mut samples = match self.arguments.engine {
            Some(_) => measure::round_without_queries(screen, pipeline, &frames, progress)?,
            None => measure::round(screen, pipeline, &frames, progress)?,
        };
        let took = start.elapsed();
        run.ours.rounds.push(samples.split_off(warmup));
        run.ours.calibrations_ms.push(calibration::measure());
        if self.arguments.engine.is_none() {
            return Ok(());
        }

        let window = screen.window().map(|window| window.size());
        let capabilities = screen.renderer.device().capabilities();
        let (times, about) = Game::new(capabilities, pipeline, &frames, window)?.time(took)?;
        ensure!(
            Some(about.window) == window,
            Aborted(format!(
                "LÖVE got a {} window and ours is another size; try a smaller --window",
                about.window
            ))
        );
        let samples = times.into_iter().skip(warmup).map(|frame| Sample {
            frame,
            ..Sample::default()
        });
        run.love.rounds.push(samples.collect());
        self.benchmark.love = Some(about);
        Ok(())
    }
}

/// Fails on an option that suits none of the effects. That takes all of them at once, so here their
/// canvases have one pixel.
fn check_options(device: &Device, effects: &[Effect]) -> Result<()> {
    if !effects.iter().any(has_shader_options) {
        return Ok(());
    }
    let mut loadable = effects.to_vec();
    for effect in &mut loadable {
        effect.options.size = Some(Size::new(1, 1));
    }
    loadable.retain(|effect| Pipeline::reload(device, effect, None).is_ok());
    if loadable.is_empty() {
        return Ok(());
    }
    match Pipeline::load_each(device, &loadable) {
        Ok(_) => {}
        // The option may be meant for an effect that does not load.
        Err(error) if loadable.len() < effects.len() => terminal::warn(&format!("{error:#}")),
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Whether it has any option but those that suit every shader.
fn has_shader_options(effect: &Effect) -> bool {
    let others = Options {
        size: None,
        time: None,
        gl: None,
        no_text: false,
        ..effect.options.clone()
    };
    !others.to_words().is_empty()
}

/// The options that change a frame's work. The driver's own entry has the GL version.
fn describe(options: &Options) -> Vec<String> {
    let defaults = Options {
        size: Some(Size::CANVAS),
        time: Some(0.0),
        ..Options::default()
    };
    Options {
        gl: None,
        ..options.clone()
    }
    .over(defaults)
    .to_words()
}
