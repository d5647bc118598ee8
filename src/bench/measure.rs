//! Times frames in rounds. Every round of a target draws the same frames.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use crate::base::frame::{FRAME_RATE, FrameInputs};
use crate::base::statistics::Summary;
use crate::gl::Timer;
use crate::pipeline::Pipeline;
use crate::pipeline::Screen;
use crate::platform::Event;

/// Taking turns spreads a passing disturbance over all targets, and over both engines.
const ROUNDS: usize = 5;
/// Seconds of scene time. The default 120 frames a round then cover whole turns of the planets,
/// and nearly the circle's whole cycle.
pub const TIME_STEP: f64 = 1.0 / 6.0;

/// The error for what is no fault of one target, and ends the whole benchmark.
#[derive(Debug)]
pub struct Aborted(pub String);

impl fmt::Display for Aborted {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Aborted {}

/// One frame, in milliseconds.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sample {
    pub frame: f64,
    pub cpu: Option<f64>,
    pub gpu_passes: Vec<Option<f64>>,
    /// All the passes together.
    pub gpu_scene: Option<f64>,
    pub gpu_blit: Option<f64>,
}

/// All the samples of one target in one engine.
#[derive(Debug, Clone, Default)]
pub struct Series {
    pub rounds: Vec<Vec<Sample>>,
    /// The time of the [calibration loop](super::calibration) after each round.
    pub calibrations_ms: Vec<f64>,
}

/// All that was measured for one target.
#[derive(Debug, Clone, Default)]
pub struct Run {
    pub target: String,
    pub ours: Series,
    pub love: Series,
}

impl Series {
    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.rounds.iter().flatten()
    }

    pub fn frame_times(&self) -> impl Iterator<Item = f64> {
        self.samples().map(|sample| sample.frame)
    }

    pub fn round_summaries(&self) -> Vec<Summary> {
        self.rounds
            .iter()
            .filter_map(|round| Summary::of(round.iter().map(|sample| sample.frame)))
            .collect()
    }
}

/// How many frames each round times.
pub fn round_lengths(frames: usize) -> impl Iterator<Item = usize> {
    let rounds = ROUNDS.min(frames);
    (0..rounds).map(move |round| frames / rounds + usize::from(round < frames % rounds))
}

/// The frames of one round: the warm-up, then those that are timed.
pub fn round_frames(pipeline: &Pipeline, warmup: usize, timed: usize) -> Vec<FrameInputs> {
    // A shader that builds on the frame before must draw each one.
    let step = if pipeline.has_history() {
        1.0 / FRAME_RATE
    } else {
        TIME_STEP
    };
    (0..warmup)
        .chain(0..timed)
        .map(|index| pipeline.frame(index as f64 * step))
        .collect()
}

/// Draws, shows and finishes each frame, and returns the samples of all of them.
pub fn round(
    screen: &mut Screen,
    pipeline: &mut Pipeline,
    frames: &[FrameInputs],
    progress: &ProgressBar,
) -> Result<Vec<Sample>> {
    let timer = Timer::new(screen.renderer.device());
    draw_frames(screen, pipeline, frames, timer, progress)
}

/// The same, to set beside an engine that has no timer queries. They add to a frame's time, so
/// the frames are drawn twice: with queries for the GPU times, then without for the frame times.
pub fn round_without_queries(
    screen: &mut Screen,
    pipeline: &mut Pipeline,
    frames: &[FrameInputs],
    progress: &ProgressBar,
) -> Result<Vec<Sample>> {
    let mut samples = round(screen, pipeline, frames, progress)?;
    let timer = Timer::off(screen.renderer.device());
    let plain = draw_frames(screen, pipeline, frames, timer, &ProgressBar::hidden())?;
    for (sample, plain) in samples.iter_mut().zip(plain) {
        (sample.frame, sample.cpu) = (plain.frame, plain.cpu);
    }
    Ok(samples)
}

fn draw_frames(
    screen: &mut Screen,
    pipeline: &mut Pipeline,
    frames: &[FrameInputs],
    mut timer: Timer,
    progress: &ProgressBar,
) -> Result<Vec<Sample>> {
    let device = screen.renderer.device().clone();
    let milliseconds = |since: Instant| since.elapsed().as_secs_f64() * 1000.0;
    let mut samples = Vec::with_capacity(frames.len());
    for frame in frames {
        let frame = pipeline.run_up_to(&screen.renderer, frame)?;
        device.finish();

        let start = Instant::now();
        take_events(screen, Duration::ZERO)?;
        let submitting = Instant::now();
        pipeline.draw_timed(&screen.renderer, &frame, &mut timer)?;
        timer.measure(|| screen.show(pipeline, |_, _| {}))?;
        let cpu = Some(milliseconds(submitting));
        screen.swap()?;
        device.finish();
        samples.push(Sample {
            frame: milliseconds(start),
            cpu,
            ..Sample::default()
        });

        timer.collect();
        progress.inc(1);
    }
    // Each frame has a measurement for every pass, then one for showing the canvas.
    let passes = pipeline.passes.len();
    for (sample, gpu) in samples
        .iter_mut()
        .zip(timer.finish().chunks_exact(passes + 1))
    {
        sample.gpu_passes = gpu[..passes].into();
        sample.gpu_scene = gpu[..passes].iter().copied().sum();
        sample.gpu_blit = gpu[passes];
    }
    device.check()?;
    Ok(samples)
}

/// Waits a moment for the desktop to ask for a first frame.
pub fn wait_until_shown(screen: &mut Screen) -> Result<()> {
    let start = Instant::now();
    while start.elapsed() < Duration::from_millis(500)
        && !take_events(screen, Duration::from_millis(10))?.contains(&Event::Redraw)
    {}
    Ok(())
}

fn take_events(screen: &mut Screen, timeout: Duration) -> Result<Vec<Event>> {
    let Some(window) = screen.window() else {
        return Ok(Vec::new());
    };
    let events = window
        .events(timeout)
        .map_err(|error| Aborted(format!("{error:#}")))?;
    ensure!(
        !events.iter().any(Event::is_quit),
        Aborted("the window was closed before the benchmark ended".into())
    );
    ensure!(
        window.size().pixels() > 0,
        Aborted("the window was minimised during the benchmark".into())
    );
    Ok(events)
}
