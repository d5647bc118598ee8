//! Every figure in docs/benchmarking.md: quadfx beside LÖVE, then each command on small and large
//! inputs. It needs LÖVE and GNU time, and starts Xvfb if there is no display.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use quadfx::Game;
use quadfx::Size;
use quadfx::median;
use quadfx::table;
use quadfx::{Effect, has_display, headless, load_picture};
use quadfx::{Glsl, Part, Source, translate};
use quadfx::{Options, Pipeline};

const QUADFX: &str = env!("CARGO_BIN_EXE_quadfx");

fn main() -> Result<()> {
    if !has_display() {
        let again = Command::new("xvfb-run")
            .args(["-a", "-s", "-screen 0 1920x1200x24"])
            .arg(std::env::current_exe()?)
            .status();
        ensure!(
            again
                .context("there is no display, and no xvfb-run")?
                .success(),
            "the benchmark failed"
        );
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    for window in ["640x480", "1920x1080"] {
        let status = Command::new(QUADFX)
            .args(["bench", "--engine", "love", "--window", window])
            .status()?;
        ensure!(status.success(), "bench failed");
        println!();
    }
    start_up()?;
    outside_timing(folder.path())?;
    translation()?;
    commands(folder.path())
}

/// The median milliseconds and peak megabytes of a whole process.
fn time(folder: &Path, program: &str, arguments: &str, runs: usize) -> Result<[f64; 2]> {
    let run = |_| {
        let mut command = Command::new("/usr/bin/time");
        command
            .args(["-q", "-f", "%M", program])
            .args(arguments.split(' '))
            .current_dir(folder)
            .stdout(Stdio::null());
        let start = Instant::now();
        let output = command.output().context("GNU time is missing")?;
        let (milliseconds, said) = (
            start.elapsed().as_secs_f64() * 1000.0,
            String::from_utf8_lossy(&output.stderr),
        );
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "{arguments}: {said}"
        );
        Ok([
            milliseconds,
            said.lines().last().unwrap_or_default().parse::<f64>()? * 1024.0 / 1e6,
        ])
    };
    let results: Vec<[f64; 2]> = (0..runs).map(run).collect::<Result<_>>()?;
    Ok([0, 1].map(|column| median(results.iter().map(|result| result[column]))))
}

fn row(name: &str, [milliseconds, megabytes]: [f64; 2]) -> Vec<String> {
    vec![
        name.into(),
        format!("{milliseconds:.0} ms"),
        format!("{megabytes:.0} MB"),
    ]
}

/// From starting the process to its end, with the planet shown in a window.
fn start_up() -> Result<()> {
    let options = Options::default();
    let device = headless(None)?.device;
    let mut pipeline = Pipeline::load(&device, &Effect::parse("planet".into(), &options)?)?;
    let mut rows = Vec::new();
    for (count, runs) in [(1, 21), (600, 3)] {
        let frames: Vec<_> = (0..count)
            .map(|index| pipeline.frame(f64::from(index) / 60.0))
            .collect();
        let game = Game::new(
            device.capabilities(),
            &mut pipeline,
            &frames,
            Some(Size::CANVAS),
        )?;
        let ours = format!("bench planet --frames {count} --warmup 0");
        rows.push(row(
            &format!("quadfx, {count} frame(s)"),
            time(game.folder(), QUADFX, &ours, runs)?,
        ));
        rows.push(row(
            &format!("LÖVE, {count} frame(s)"),
            time(game.folder(), "love", ".", runs)?,
        ));
    }
    println!("Start-up and peak memory\n{}", table(&rows, 1));
    Ok(())
}

/// A clock outside the process must agree with the frame time that it reports.
fn outside_timing(folder: &Path) -> Result<()> {
    let run = |frames: f64| {
        let start = Instant::now();
        let output = Command::new(QUADFX)
            .args(["bench", "planet", "--json", "--frames", &frames.to_string()])
            .current_dir(folder)
            .output()?;
        let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
        let mean = report["results"][0]["frame"]["mean_ms"]
            .as_f64()
            .context("no mean")?;
        anyhow::Ok((start.elapsed().as_secs_f64() * 1000.0, mean * frames))
    };
    let (short, long) = (run(1000.0)?, run(6000.0)?);
    let (outside, reported) = ((long.0 - short.0) / 5000.0, (long.1 - short.1) / 5000.0);
    println!("Each further frame: {outside:.3} ms from outside, {reported:.3} ms as reported\n");
    Ok(())
}

fn translation() -> Result<()> {
    let function = |index| {
        format!(
            "float f{index}(vec2 p) {{ float smooth; vec3 a, b = vec3(p, 1.0); return mod(a.x + b.y, smooth); }} // Noise\n"
        )
    };
    let mut rows = Vec::new();
    for functions in [10, 1000, 10_000] {
        let text = (0..functions).map(function).collect::<String>()
            + "void main() { gl_FragColor = vec4(f0(vec2(0.0))); }";
        let run = |_| {
            let start = Instant::now();
            let source = Source::from_text(Part::new("big.frag", &text), None)?;
            std::hint::black_box(translate(&source, &[], Glsl::V330));
            Ok(start.elapsed().as_secs_f64() * 1000.0)
        };
        let milliseconds = median((0..9).map(run).collect::<Result<Vec<_>>>()?);
        rows.push(vec![
            format!("{} KB", text.len() / 1000),
            format!("{milliseconds:.2} ms"),
        ]);
    }
    println!("Translating a shader\n{}", table(&rows, 1));
    Ok(())
}

fn commands(folder: &Path) -> Result<()> {
    let mut rows = Vec::new();
    for (arguments, runs) in [
        ("render planet --time 7.77 -o planet.png", 9),
        ("render circle --time 7.77 -o circle.png", 9),
        ("render water --size 3840x2160 -o a4k.png", 3),
        ("render water --size 3840x2160 --time 1 -o b4k.png", 1),
        ("render planet --texture a4k.png -o x.png", 3),
        ("render planet-clouds --frames 300 -o f%03d.png", 1),
        ("render planet-clouds --frames 300 -o x.gif", 1),
        ("compare planet.png circle.png", 9),
        ("compare a4k.png a4k.png", 5),
        ("compare a4k.png b4k.png", 5),
        ("compare planet --engine love", 3),
        ("compare planet planet.png --find-time 0..60", 1),
        ("compare circle circle.png --find-time 0..60", 1),
        ("verify", 3),
    ] {
        rows.push(row(arguments, time(folder, QUADFX, arguments, runs)?));
    }
    let start = Instant::now();
    for name in ["a4k.png", "b4k.png"] {
        load_picture(&folder.join(name), Size::MAX_SIDE)?;
    }
    rows.push(vec![
        "(decoding a4k.png, then b4k.png)".into(),
        format!("{} ms", start.elapsed().as_millis()),
    ]);
    println!("Commands\n{}", table(&rows, 1));
    Ok(())
}
