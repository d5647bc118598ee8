use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use indicatif::ProgressBar;

use super::{Engine, GlOption, Outcome};
use crate::base::geometry::Size;
use crate::bench::measure::{self, Run, Sample};
use crate::bench::report::{self, Benchmark, Entry, Settings, Timing, Trend};
use crate::bench::{baseline, plot, tables};
use crate::picture::PngFile;
use crate::pipeline::{Display, Screen};
use crate::pipeline::{Effect, Options, Pipeline, Target};
use crate::platform::{self, Window, WindowSettings};
use crate::system::files::Output;
use crate::system::terminal;
use crate::{love, scenes};

/// A busy moment can slow a whole run, so a slowdown must show this many times to count.
const ATTEMPTS: usize = 3;
const EMPTY_FRAMES: usize = 20;

/// Measure frame times, with vsync off and every frame finished
#[derive(Args)]
#[command(after_help = "Examples:
  quadfx bench
  quadfx bench planet circle --window 1920x1080 --engine love
  quadfx bench glow.glsl --gl 2.1 --json > old.json
  quadfx bench glow.glsl --gl 2.1 --baseline old.json")]
pub struct Arguments {
    /// Scenes' names or shader files [default: every scene]
    #[arg(value_name = "TARGET")]
    targets: Vec<OsString>,

    /// How many frames to time for each target, over five rounds
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = value_parser!(u32).range(1..=1_000_000))]
    frames: u32,

    /// How many frames to leave out before each round
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(0..=1_000_000))]
    warmup: u32,

    /// The window's size in pixels [default: the canvas's]
    #[arg(long, value_name = "WxH")]
    window: Option<Size>,

    /// Draw without a window; the default where there is no display
    #[arg(long, conflicts_with_all = ["window", "engine"])]
    headless: bool,

    /// Time this engine on the same work too, in alternating rounds
    #[arg(long)]
    engine: Option<Engine>,

    /// Print JSON, which --baseline reads
    #[arg(long)]
    json: bool,

    /// Write every frame's times
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write a PNG of the frame times
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Compare with saved JSON, and exit with 1 on a slowdown beyond noise
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    gl: GlOption,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let targets: Vec<Target> = match arguments.targets[..] {
        [] => scenes::ALL
            .iter()
            .map(|scene| Target::Scene(scene))
            .collect(),
        _ => arguments
            .targets
            .iter()
            .cloned()
            .map(Target::parse)
            .collect::<Result<_>>()?,
    };
    let old = arguments
        .baseline
        .as_deref()
        .map(Benchmark::read)
        .transpose()?;
    if let Some(old) = &old {
        check_overlap(old, &targets)?;
    }
    let csv_file = arguments.csv.as_deref().map(Output::create).transpose()?;
    let plot_file = arguments.plot.as_deref().map(PngFile::create).transpose()?;

    let mut screen = open_screen(&arguments)?;
    let effects: Vec<Effect> = targets
        .iter()
        .map(|target| Effect::new(target.clone(), arguments.options.clone()))
        .collect();
    let mut pipelines = Pipeline::load_each(screen.renderer.device(), &effects)?;
    for pipeline in &pipelines {
        pipeline.print_report();
        if arguments.engine.is_some() {
            love::check(pipeline)?;
        }
    }

    let is_slower = |report: &Benchmark| {
        report
            .results
            .iter()
            .flat_map(|entry| entry.baseline)
            .any(|change| change.verdict == Trend::Slower)
    };
    let mut attempt = || {
        let (runs, love) = measure_all(&arguments, &mut screen, &mut pipelines)?;
        let mut report = summarise(&arguments, &mut screen, &runs, love)?;
        old.iter().for_each(|old| baseline::apply(old, &mut report));
        anyhow::Ok((report, runs))
    };
    let (mut report, mut runs) = attempt()?;
    for _ in 1..ATTEMPTS {
        if is_slower(&report) {
            terminal::note("slower than the baseline; measuring again to be sure");
            (report, runs) = attempt()?;
        }
    }

    warn_of_doubts(&report, old.as_ref());
    csv_file
        .iter()
        .try_for_each(|file| file.write(|writer| tables::csv(&runs, writer)))?;
    plot_file
        .map(|file| file.save(&plot::draw(&runs)))
        .transpose()?;
    csv_file.map(Output::commit).transpose()?;
    if arguments.json {
        terminal::json(&report)
    } else {
        terminal::result(&tables::text(&report, &runs))
    }?;
    Ok(Outcome::fine_if(!is_slower(&report)))
}

/// A gate that compares nothing would always pass.
fn check_overlap(old: &Benchmark, targets: &[Target]) -> Result<()> {
    let saved: Vec<&str> = old
        .results
        .iter()
        .map(|entry| entry.target.as_str())
        .collect();
    let missing: Vec<String> = targets
        .iter()
        .map(Target::to_string)
        .filter(|name| old.entry(name).is_none())
        .collect();
    ensure!(
        missing.len() < targets.len(),
        "the baseline has none of these targets; it has: {}",
        saved.join(", ")
    );
    missing
        .iter()
        .for_each(|name| terminal::warn(&format!("the baseline has no result for {name}")));
    Ok(())
}

fn open_screen(
    Arguments {
        window,
        headless,
        engine,
        gl,
        options,
        ..
    }: &Arguments,
) -> Result<Screen> {
    if *headless || (window.is_none() && engine.is_none() && !platform::has_display()) {
        return Screen::offscreen(
            &platform::headless(gl.forced)?.device,
            options.size,
            !options.no_text,
        );
    }
    let size = window.unwrap_or(options.size);
    let (window, context) = Window::open(
        gl.forced,
        WindowSettings {
            size,
            visible: true,
            interactive: false,
        },
    )?;
    let mut screen = Screen::new(&context.device, Display::Window(window), !options.no_text)?;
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

fn measure_all(
    arguments: &Arguments,
    screen: &mut Screen,
    pipelines: &mut [Pipeline],
) -> Result<(Vec<Run>, Option<love::About>)> {
    let (options, warmup) = (&arguments.options, arguments.warmup as usize);
    let plan = || measure::plan(options, arguments.frames as usize, warmup);
    let progress = terminal::progress(
        "measuring",
        plan().map(|frames| frames.len() * pipelines.len()).sum(),
    );
    let mut runs: Vec<Run> = pipelines
        .iter()
        .map(|pipeline| Run {
            target: pipeline.effect.target.to_string(),
            ..Run::default()
        })
        .collect();
    let (mut love, mut empty) = (
        None,
        Pipeline::blank(screen.renderer.device(), options.size)?,
    );
    for frames in plan() {
        for (pipeline, run) in pipelines.iter_mut().zip(&mut runs) {
            let start = Instant::now();
            run.ours
                .rounds
                .push(measure::round(screen, pipeline, &frames, &progress)?.split_off(warmup));
            let took = start.elapsed();
            let few = &frames[..frames.len().min(EMPTY_FRAMES)];
            run.empty.rounds.push(measure::round(
                screen,
                &mut empty,
                few,
                &ProgressBar::hidden(),
            )?);
            if arguments.engine.is_some() {
                let window = screen.window().map(|window| window.size());
                let (times, about) = love::Game::new(
                    screen.renderer.device().capabilities(),
                    pipeline,
                    &frames,
                    window,
                )?
                .time(took)?;
                ensure!(
                    Some(about.window) == window,
                    "LÖVE got a {} window and ours is another size; try a smaller --window",
                    about.window
                );
                run.love.rounds.push(
                    times
                        .into_iter()
                        .skip(warmup)
                        .map(|frame| Sample {
                            frame,
                            ..Sample::default()
                        })
                        .collect(),
                );
                love = Some(about);
            }
        }
    }
    Ok((runs, love))
}

fn summarise(
    arguments: &Arguments,
    screen: &mut Screen,
    runs: &[Run],
    love: Option<love::About>,
) -> Result<Benchmark> {
    let refresh_rate = screen
        .window()
        .map(|window| window.refresh_rate())
        .transpose()?;
    let entry = |run: &Run| {
        let timing = Timing::of(&run.ours).context("no frame was timed")?;
        let (love, empty_frame_ms) = (
            Timing::of(&run.love),
            Timing::of(&run.empty).map_or(0.0, |empty| empty.frame.median_ms),
        );

        Ok(Entry {
            target: run.target.clone(),
            looks_locked_to_refresh: refresh_rate.is_some_and(|rate| timing.looks_locked_to(rate)),
            love_ratio: love
                .as_ref()
                .map(|love| love.frame.median_ms / timing.frame.median_ms),
            baseline: None,
            empty_frame_ms,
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
            options: arguments.options.describe(),
        },
        love,
        results: runs.iter().map(entry).collect::<Result<_>>()?,
    })
}

fn warn_of_doubts(report: &Benchmark, old: Option<&Benchmark>) {
    if report
        .results
        .iter()
        .all(|entry| entry.timing.gpu_scene.is_none())
    {
        terminal::note("this driver has no timer queries, so there are no GPU times");
    }
    for Entry { target, .. } in report
        .results
        .iter()
        .filter(|entry| entry.looks_locked_to_refresh)
    {
        terminal::warn(&format!(
            "{target} looks locked to the display's refresh; turn off forced vsync, or use --headless"
        ));
    }
    report
        .love
        .iter()
        .for_each(|love| love.check_driver(&report.driver.renderer));
    old.iter()
        .flat_map(|old| baseline::mismatches(old, report))
        .for_each(|mismatch| terminal::warn(&mismatch));
}
