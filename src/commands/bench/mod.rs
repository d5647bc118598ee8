mod case;
mod outputs;
mod runner;
mod screen;
mod targets;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Error, Result, anyhow, bail, ensure};
use clap::{Args, value_parser};

use self::outputs::Outputs;
use self::targets::Targets;
use super::{Engine, Outcome};
use crate::base::geometry::Size;
use crate::bench::baseline::Baseline;
use crate::bench::report::{Benchmark, Entry, Failure, Trend};
use crate::bench::tables;
use crate::pipeline::Options;
use crate::system::terminal;

/// Measure frame times, with vsync off and every frame finished
#[derive(Args)]
#[command(after_help = "Examples:
  quadfx bench
  quadfx bench my-game/ --frames 60
  quadfx bench planet circle --window 1920x1080 --engine love
  quadfx bench glow.glsl --gl 2.1 --json > old.json
  quadfx bench glow.glsl --gl 2.1 --baseline old.json")]
pub struct Arguments {
    /// Scenes' names, shader files, or folders and Lua files to time every shader in [default: every scene]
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
    options: Options,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let targets = Targets::find(&arguments.targets, &arguments.options)?;
    let effects = targets.effects();
    ensure!(!effects.is_empty(), nothing_timed(&targets.failures));
    let baseline = arguments
        .baseline
        .as_deref()
        .map(Baseline::read)
        .transpose()?;
    if let Some(baseline) = &baseline {
        targets.check_against(baseline)?;
    }
    let outputs = Outputs::create(&arguments, &effects)?;

    let (mut benchmark, runs) = runner::run(&arguments, &effects, baseline.as_ref())?;
    benchmark.failures.extend(targets.failures);
    ensure!(!runs.is_empty(), nothing_timed(&benchmark.failures));
    warn_of_doubts(&benchmark, baseline.as_ref());
    outputs.write(&runs)?;
    if arguments.json {
        terminal::json(&benchmark)?;
    } else {
        terminal::result(&tables::text(&benchmark, &runs))?;
    }
    outcome(&benchmark)
}

fn nothing_timed(failures: &[Failure]) -> Error {
    let mut reasons: Vec<&str> = failures
        .iter()
        .map(|failure| failure.reason.as_str())
        .collect();
    // A missing LÖVE fails every target in the same words.
    reasons.dedup();
    anyhow!(reasons.join("\nerror: "))
}

fn outcome(benchmark: &Benchmark) -> Result<Outcome> {
    let failures = benchmark.failures.iter();
    let failed: Vec<&str> = failures.map(|failure| failure.target.as_str()).collect();
    ensure!(failed.is_empty(), "could not time {}", failed.join(", "));

    let slower = targets_that_are(Trend::Slower, benchmark);
    let unsteady = targets_that_are(Trend::Unsteady, benchmark);
    if slower.is_empty() && !unsteady.is_empty() {
        bail!(
            "the machine is too unsteady to tell whether {} is slower: its own speed varies, or is not \
             what it was for the baseline. Close other programs, or save a new baseline",
            unsteady.join(", ")
        );
    }
    Ok(Outcome::fine_if(slower.is_empty()))
}

fn targets_that_are(trend: Trend, benchmark: &Benchmark) -> Vec<&str> {
    benchmark
        .results
        .iter()
        .filter(|entry| entry.trend() == Some(trend))
        .map(|entry| entry.target.as_str())
        .collect()
}

fn warn_of_doubts(benchmark: &Benchmark, baseline: Option<&Baseline>) {
    if benchmark
        .results
        .iter()
        .all(|entry| entry.timing.gpu_scene.is_none())
    {
        terminal::note("this driver has no timer queries, so there are no GPU times");
    }
    for Entry { target, .. } in benchmark
        .results
        .iter()
        .filter(|entry| entry.looks_locked_to_refresh)
    {
        terminal::warn(&format!(
            "{target} looks locked to the display's refresh; turn off forced vsync, or use --headless"
        ));
    }
    if let Some(love) = &benchmark.love {
        love.check_driver(&benchmark.driver.renderer);
    }
    for mismatch in baseline.map_or(Vec::new(), |baseline| baseline.mismatches(benchmark)) {
        terminal::warn(&mismatch);
    }
}
