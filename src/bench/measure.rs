//! Times frames in rounds. Every round of a target draws the same frames.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use crate::base::frame::FrameInputs;
use crate::base::statistics;
use crate::gl::Timer;
use crate::pipeline::Screen;
use crate::pipeline::{Options, Pipeline};
use crate::platform::Event;
use crate::system::interrupt;

/// Taking turns spreads a passing disturbance over all targets, and over both engines.
const ROUNDS: usize = 5;
/// Seconds of scene time. The default 120 frames a round then cover whole turns of the planets,
/// and nearly the circle's whole cycle.
pub const TIME_STEP: f64 = 1.0 / 6.0;

/// One frame, in milliseconds.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sample {
    pub frame: f64,
    pub cpu: Option<f64>,
    pub gpu_scene: Option<f64>,
    pub gpu_blit: Option<f64>,
}

/// All the samples of one target in one engine.
#[derive(Debug, Clone, Default)]
pub struct Series {
    pub rounds: Vec<Vec<Sample>>,
}

/// All that was measured for one target.
#[derive(Debug, Clone, Default)]
pub struct Run {
    pub target: String,
    pub ours: Series,
    pub love: Series,
    /// A few empty frames after each of our rounds.
    pub empty: Series,
}

impl Series {
    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.rounds.iter().flatten()
    }

    pub fn frame_times(&self) -> impl Iterator<Item = f64> {
        self.samples().map(|sample| sample.frame)
    }

    pub fn round_medians(&self) -> Vec<f64> {
        let median =
            |round: &Vec<Sample>| statistics::median(round.iter().map(|sample| sample.frame));
        self.rounds
            .iter()
            .filter(|round| !round.is_empty())
            .map(median)
            .collect()
    }
}

/// Splits `frames` into rounds, each led by `warmup` frames.
pub fn plan(
    options: &Options,
    frames: usize,
    warmup: usize,
) -> impl Iterator<Item = Vec<FrameInputs>> {
    let rounds = ROUNDS.min(frames);
    (0..rounds).map(move |round| {
        let timed = frames / rounds + usize::from(round < frames % rounds);
        (0..warmup)
            .chain(0..timed)
            .map(|index| options.frame(index as f64 * TIME_STEP))
            .collect()
    })
}

/// Draws, shows and finishes each frame, and returns the samples of all of them.
pub fn round(
    screen: &mut Screen,
    pipeline: &mut Pipeline,
    frames: &[FrameInputs],
    progress: &ProgressBar,
) -> Result<Vec<Sample>> {
    let device = screen.renderer.device().clone();
    let milliseconds = |since: Instant| since.elapsed().as_secs_f64() * 1000.0;
    let mut timer = Timer::new(&device);
    let mut samples = Vec::with_capacity(frames.len());
    for frame in frames {
        let start = Instant::now();
        take_events(screen, Duration::ZERO)?;
        let submitting = Instant::now();
        screen.draw(pipeline, frame, timer.as_mut(), |_, _, _| {})?;
        let cpu = Some(milliseconds(submitting));
        screen.swap()?;
        device.finish();
        samples.push(Sample {
            frame: milliseconds(start),
            cpu,
            ..Sample::default()
        });

        if let Some(timer) = &mut timer {
            timer.collect();
        }
        progress.inc(1);
        interrupt::check()?;
    }
    for (sample, gpu) in samples
        .iter_mut()
        .zip(timer.map(Timer::finish).unwrap_or_default().chunks_exact(2))
    {
        (sample.gpu_scene, sample.gpu_blit) = (gpu[0], gpu[1]);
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
    let events = window.events(timeout)?;
    ensure!(
        !events.iter().any(Event::is_quit),
        "the window was closed before the benchmark ended"
    );
    ensure!(
        window.size().pixels() > 0,
        "the window was minimised during the benchmark"
    );
    Ok(events)
}
