//! The lower bound for the planet's frame time: the same frame from bare GL calls, beside the scene.

mod planet;
mod window;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use quadfx::{Pair, Summary, median, table};

use self::planet::Planet;
use self::window::Window;
use crate::{QUADFX, RUNS, bench, time};

/// The defaults of `quadfx bench`.
const ROUNDS: usize = 5;
const WARMUP: u32 = 20;
const FRAMES_PER_ROUND: u32 = 120;
const TIME_STEP: f64 = 1.0 / 6.0;

pub fn measure(folder: &Path) -> Result<()> {
    let window = Window::open()?;
    let planet = Planet::new(&window.gl)?;
    check_frame(&planet, folder)?;

    let (mut floor, mut scene, mut love) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..RUNS {
        floor.push(time_frames(&window, &planet)?);
        // Beside LÖVE, quadfx times its frames without timer queries, as the floor does.
        let entry = bench(folder, "planet --no-text")?.results.remove(0);
        scene.push(entry.timing.frame);
        love.push(entry.love.context("LÖVE was not timed")?.frame);
    }
    let rows = [
        ["", "mean", "median", "p95"].map(String::from).to_vec(),
        row("bare GL", &floor, &floor),
        row("planet --no-text", &scene, &floor),
        row("the same in LÖVE", &love, &floor),
    ];
    println!("The planet's floor at 640x480\n{}", table(&rows, 1));
    Ok(())
}

fn row(name: &str, runs: &[Summary], floor: &[Summary]) -> Vec<String> {
    let cell = |figure: fn(&Summary) -> f64| {
        let milliseconds = median(runs.iter().map(figure));
        let ratio = milliseconds / median(floor.iter().map(figure));
        format!("{milliseconds:.2} ms, {ratio:.2}x")
    };
    vec![
        name.into(),
        cell(|frame| frame.mean_ms),
        cell(|frame| frame.median_ms),
        cell(|frame| frame.p95_ms),
    ]
}

/// A floor that drew another picture would prove nothing.
fn check_frame(planet: &Planet, folder: &Path) -> Result<()> {
    time(folder, QUADFX, "render planet --time 1.25 -o floor.png", 1)?;
    planet.draw(1.25);
    let pair = Pair {
        ours: &planet.read_canvas()?,
        theirs: &image::open(folder.join("floor.png"))?.into_rgba8(),
        tolerance: 1,
        ignored: &[],
    };
    let difference = pair.measure();
    ensure!(
        difference.percent_over <= 0.02,
        "the floor's frame is not the scene's: {difference:?}"
    );
    Ok(())
}

fn time_frames(window: &Window, planet: &Planet) -> Result<Summary> {
    let frame = |index: u32| {
        let start = Instant::now();
        planet.draw(f64::from(index) * TIME_STEP);
        window.swap_and_finish()?;
        anyhow::Ok(start.elapsed().as_secs_f64() * 1000.0)
    };
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        for index in 0..WARMUP {
            frame(index)?;
        }
        for index in 0..FRAMES_PER_ROUND {
            times.push(frame(index)?);
        }
    }
    Summary::of(times).context("no frame was timed")
}
