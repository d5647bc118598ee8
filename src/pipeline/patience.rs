//! Refuses a frame that would take minutes, before drawing it.
//!
//! A draw cannot be stopped once the driver has it. So a shader that has a loop first draws a few
//! small spots spread over the canvas, and their time tells that of the whole.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::base::geometry::{Region, Size};
use crate::gl::Device;
use crate::shader::problem::{Problem, Refusal};
use crate::system::cleanup;

/// The smallest block that rasterisers shade.
const SPOT: u32 = 4;
/// Spots along each side of the canvas, in the first trial that can clear a frame.
const FIRST_GRID: u32 = 8;
const DENSEST_GRID: u32 = 32;
/// A trial that takes this long is the shader's own time, and not the cost of asking.
const TELLING: Duration = Duration::from_millis(250);
/// Some drivers run an endless loop for ever, even for a single spot.
const DEADLINE: Duration = Duration::from_secs(4);
const ADVICE: &str = "look for a loop that never ends; if it is only slow, give a smaller --size";

/// The seconds that one pass may take for a frame.
fn limit(size: Size) -> f64 {
    (size.pixels() as f64 * 20e-6).clamp(10.0, 90.0)
}

/// `draw` draws the pass, of which only a spot shows each time. `file` is its shader's.
pub fn check(device: &Device, size: Size, file: &str, draw: impl Fn() -> Result<()>) -> Result<()> {
    let time = |spots: &[Region]| {
        let start = Instant::now();
        let drawn = spots
            .iter()
            .try_for_each(|&spot| device.with_scissor(spot, &draw));
        device.finish();
        drawn.map(|()| start.elapsed())
    };
    // Many drivers compile at the first draw, which is no part of a frame's time.
    time(&[Region {
        x: 0,
        y: 0,
        width: 0,
        height: 0,
    }])?;

    let never_ends = format!("{file}: the driver does not finish even a few pixels; {ADVICE}");
    let (mut grid, mut side) = (1, SPOT);
    loop {
        let spots = spots(size, grid, side);
        let mut took = match grid {
            ..=FIRST_GRID => cleanup::with_deadline(DEADLINE, &never_ends, || time(&spots))?,
            _ => time(&spots)?,
        };
        if (TELLING..TELLING * 4).contains(&took) {
            // A busy moment must not count against the shader.
            took = took.min(time(&spots)?);
        }
        let share = (f64::from(grid * side).powi(2) / size.pixels() as f64).min(1.0);
        let estimate = took.as_secs_f64() / share;
        if estimate <= limit(size) && grid >= FIRST_GRID {
            return Ok(());
        }
        if estimate > limit(size) && took >= TELLING {
            let message = format!(
                "one {size} frame would take about {estimate:.0} seconds, and the limit is {:.0}",
                limit(size)
            );
            bail!(refusal(Problem::in_file(file, &message).with_fix(ADVICE)));
        }
        (grid, side) = match grid {
            1 if took * FIRST_GRID.pow(2) < TELLING => (FIRST_GRID, side),
            DENSEST_GRID => (grid, side * 2),
            _ => (grid * 2, side),
        };
    }
}

pub fn refusal(problem: Problem) -> Refusal {
    Refusal {
        is_gpu_limit: false,
        heading: format!("{} is too slow to draw", problem.file),
        problems: vec![problem],
    }
}

/// `grid` by `grid` squares of this side, evenly spread.
fn spots(size: Size, grid: u32, side: u32) -> Vec<Region> {
    let start = |index: u32, length: u32| {
        (length * (2 * index + 1) / (2 * grid)).saturating_sub(side / 2) / SPOT * SPOT
    };
    let spot = |index| Region {
        x: start(index % grid, size.width),
        y: start(index / grid, size.height),
        width: side,
        height: side,
    };
    (0..grid * grid).map(spot).collect()
}
