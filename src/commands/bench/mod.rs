mod outputs;
mod rig;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use clap::{Args, value_parser};

use self::outputs::Outputs;
use self::rig::Rig;
use super::{Engine, Outcome};
use crate::base::geometry::Size;
use crate::bench::baseline::{self, Baseline};
use crate::bench::measure::Run;
use crate::bench::report::{Benchmark, Entry, Timing, Trend};
use crate::bench::tables;
use crate::pipeline::{Effect, Options};
use crate::scenes;
use crate::system::terminal;

/// A busy spell can slow a whole run, so anything but "same" is measured this often and this long.
const LEAST_ATTEMPTS: usize = 3;
const LEAST_EFFORT: Duration = Duration::from_secs(10);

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
    options: Options,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let mut targets = arguments.targets.clone();
    if targets.is_empty() {
        targets.extend(scenes::ALL.iter().map(|scene| scene.name.into()));
    }
    let effects = targets
        .into_iter()
        .map(|target| Effect::parse(target, &arguments.options));
    let effects: Vec<Effect> = effects.collect::<Result<_>>()?;
    let baseline = arguments
        .baseline
        .as_deref()
        .map(Baseline::read)
        .transpose()?;
    if let Some(baseline) = &baseline {
        check_targets(baseline, &effects)?;
    }
    let outputs = Outputs::create(&arguments, &effects)?;

    let mut rig = Rig::set_up(&arguments, &effects)?;
    let (benchmark, runs) = match &baseline {
        Some(baseline) => measure_against(baseline, &mut rig)?,
        None => rig.measure()?,
    };
    warn_of_doubts(&benchmark, baseline.as_ref());
    outputs.write(&runs)?;
    if arguments.json {
        terminal::json(&benchmark)?;
    } else {
        terminal::result(&tables::text(&benchmark, &runs))?;
    }

    let (slower, unsteady) = (
        targets_that_are(Trend::Slower, &benchmark),
        targets_that_are(Trend::Unsteady, &benchmark),
    );
    if slower.is_empty() && !unsteady.is_empty() {
        bail!(
            "the machine is too unsteady to tell whether {} is slower: its own speed varies, or is not \
             what it was for the baseline. Close other programs, or save a new baseline",
            unsteady.join(", ")
        );
    }
    Ok(Outcome::fine_if(slower.is_empty()))
}

/// A target that is compared with nothing would always pass.
fn check_targets(baseline: &Baseline, effects: &[Effect]) -> Result<()> {
    let names = effects.iter().map(Effect::name);
    let missing: Vec<String> = names
        .filter(|name| baseline.entry(name).is_none())
        .collect();
    let saved: Vec<&str> = baseline
        .saved
        .results
        .iter()
        .map(|entry| entry.target.as_str())
        .collect();
    ensure!(
        missing.is_empty(),
        "the baseline has no result for {}; it has: {}",
        missing.join(", "),
        saved.join(", ")
    );
    Ok(())
}

/// The figures are those of the last attempt, and the verdicts those of all of them together.
fn measure_against(baseline: &Baseline, rig: &mut Rig) -> Result<(Benchmark, Vec<Run>)> {
    let start = Instant::now();
    let mut attempts: Vec<Vec<Timing>> = Vec::new();
    loop {
        let (mut benchmark, runs) = rig.measure()?;
        let saved = &baseline.saved;
        let knows_machine = (&saved.driver, &saved.quadfx_version)
            == (&benchmark.driver, &benchmark.quadfx_version);
        attempts.push(
            benchmark
                .results
                .iter()
                .map(|entry| entry.timing.clone())
                .collect(),
        );
        for (index, entry) in benchmark.results.iter_mut().enumerate() {
            let timings: Vec<Timing> = attempts
                .iter()
                .map(|attempt| attempt[index].clone())
                .collect();
            entry.baseline = baseline
                .entry(&entry.target)
                .map(|old| baseline::compare(&old.timing, &timings, knows_machine));
        }
        let is_fine = [Trend::Slower, Trend::Unsteady]
            .iter()
            .all(|&trend| targets_that_are(trend, &benchmark).is_empty());
        if is_fine || (attempts.len() >= LEAST_ATTEMPTS && start.elapsed() >= LEAST_EFFORT) {
            return Ok((benchmark, runs));
        }
        if attempts.len() == 1 {
            terminal::note("this may be slower than the baseline; measuring again to be sure");
        }
    }
}

fn targets_that_are(trend: Trend, benchmark: &Benchmark) -> Vec<&str> {
    let has_trend = |entry: &&Entry| entry.baseline.is_some_and(|change| change.verdict == trend);
    benchmark
        .results
        .iter()
        .filter(has_trend)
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
