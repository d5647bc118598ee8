//! The screen and the pipelines that `bench` times.

use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

use super::Arguments;
use crate::base::geometry::Size;
use crate::base::statistics::Summary;
use crate::bench::measure::{self, Run, Sample};
use crate::bench::report::{self, Benchmark, Entry, PassTiming, Settings, Timing};
use crate::bench::yardstick;
use crate::love::{self, Game};
use crate::pipeline::{Display, Effect, Options, Pass, Pipeline, Screen};
use crate::platform::{self, Window, WindowSettings};
use crate::system::terminal;

pub struct Rig<'a> {
    arguments: &'a Arguments,
    pipelines: Vec<Pipeline>,
    screen: Screen,
}

impl Rig<'_> {
    pub fn set_up<'a>(arguments: &'a Arguments, effects: &[Effect]) -> Result<Rig<'a>> {
        let screen = open_screen(arguments, effects)?;
        let mut pipelines = Pipeline::load_each(screen.renderer.device(), effects)?;
        let longest_round = measure::round_lengths(arguments.frames as usize)
            .max()
            .unwrap_or(0);
        for pipeline in &mut pipelines {
            pipeline.print_report();
            if arguments.engine.is_some() {
                love::check(pipeline)?;
            }
            let frames =
                measure::round_frames(pipeline, 0, longest_round.max(arguments.warmup as usize));
            pipeline.vet(&screen.renderer, &frames)?;
        }
        screen.renderer.device().ensure_draws()?;
        Ok(Rig {
            arguments,
            pipelines,
            screen,
        })
    }

    /// Times every round of every target once.
    pub fn measure(&mut self) -> Result<(Benchmark, Vec<Run>)> {
        let Rig {
            arguments,
            pipelines,
            screen,
        } = self;
        let warmup = arguments.warmup as usize;
        let lengths: Vec<usize> = measure::round_lengths(arguments.frames as usize).collect();
        let total: usize = lengths
            .iter()
            .map(|length| (warmup + length) * pipelines.len())
            .sum();
        let progress = terminal::progress("measuring", total);
        let mut runs: Vec<Run> = pipelines
            .iter()
            .map(|pipeline| Run {
                target: pipeline.effect.name(),
                ..Run::default()
            })
            .collect();
        let round = match arguments.engine {
            Some(_) => measure::round_without_queries,
            None => measure::round,
        };
        let mut love = None;
        for length in lengths {
            for (pipeline, run) in pipelines.iter_mut().zip(&mut runs) {
                let frames = measure::round_frames(pipeline, warmup, length);
                screen.fit_offscreen_to(pipeline.frame(0.0).size)?;
                let start = Instant::now();
                run.ours
                    .rounds
                    .push(round(screen, pipeline, &frames, &progress)?.split_off(warmup));
                let took = start.elapsed();
                run.ours.yardsticks_ms.push(yardstick::measure());
                if arguments.engine.is_some() {
                    let window = screen.window().map(|window| window.size());
                    let game = Game::new(
                        screen.renderer.device().capabilities(),
                        pipeline,
                        &frames,
                        window,
                    )?;
                    let (times, about) = game.time(took)?;
                    ensure!(
                        Some(about.window) == window,
                        "LÖVE got a {} window and ours is another size; try a smaller --window",
                        about.window
                    );
                    let samples = times.into_iter().skip(warmup).map(|frame| Sample {
                        frame,
                        ..Sample::default()
                    });
                    run.love.rounds.push(samples.collect());
                    love = Some(about);
                }
            }
        }
        Ok((self.summarise(&runs, love)?, runs))
    }

    fn summarise(&mut self, runs: &[Run], love: Option<love::About>) -> Result<Benchmark> {
        let Rig {
            arguments,
            screen,
            pipelines,
        } = self;
        let refresh_rate = screen
            .window()
            .map(|window| window.refresh_rate())
            .transpose()?;
        let entry = |(run, pipeline): (&Run, &Pipeline)| {
            let timing = Timing::of(&run.ours).context("no frame was timed")?;
            let love = Timing::of(&run.love);
            let pass_timing = |(number, pass): (usize, &Pass)| PassTiming {
                target: pass.target.to_string(),
                gpu: Summary::of(
                    run.ours
                        .samples()
                        .filter_map(|sample| *sample.gpu_passes.get(number)?),
                ),
            };
            Ok(Entry {
                target: run.target.clone(),
                looks_locked_to_refresh: refresh_rate
                    .is_some_and(|rate| timing.looks_locked_to(rate)),
                love_ratio: love
                    .as_ref()
                    .map(|love| love.frame.median_ms / timing.frame.median_ms),
                passes: pipeline
                    .passes
                    .iter()
                    .enumerate()
                    .map(pass_timing)
                    .collect(),
                baseline: None,
                empty_frame_ms: None,
                love,
                timing,
            })
        };
        Ok(Benchmark {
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
            love,
            results: runs
                .iter()
                .zip(pipelines.iter())
                .map(entry)
                .collect::<Result<_>>()?,
        })
    }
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

fn open_screen(arguments: &Arguments, effects: &[Effect]) -> Result<Screen> {
    let Arguments {
        window,
        headless,
        engine,
        ..
    } = *arguments;
    let (first, gl_version) = (&effects[0], effects[0].options.gl_version());
    if let Some(other) = effects
        .iter()
        .find(|effect| effect.options.gl_version() != gl_version)
    {
        bail!(
            "{} and {} ask for different GL versions; time them apart, or give --gl",
            first.name(),
            other.name()
        );
    }
    let largest_canvas = effects
        .iter()
        .map(Effect::canvas_size)
        .max_by_key(|size| size.pixels())
        .unwrap_or(Size::CANVAS);
    if headless || (window.is_none() && engine.is_none() && !platform::has_display()) {
        return Screen::offscreen(&platform::headless(gl_version)?.device, largest_canvas);
    }
    let size = window.unwrap_or(largest_canvas);
    let (window, context) = Window::open(
        gl_version,
        WindowSettings {
            size,
            visible: true,
            interactive: false,
        },
    )?;
    let mut screen = Screen::new(&context.device, Display::Window(window))?;
    // A window that the desktop has yet to show costs less to draw to.
    measure::wait_until_shown(&mut screen)?;
    if let Some(given) = screen
        .window()
        .map(|window| window.size())
        .filter(|&given| given != size)
    {
        terminal::warn(&format!("the desktop made the window {given}, not {size}"));
    }
    Ok(screen)
}
