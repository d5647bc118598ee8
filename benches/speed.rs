//! Every figure in docs/benchmarking.md: quadfx beside LÖVE, each command on small and large
//! inputs, then beside other tools. It needs LÖVE, ffmpeg and GNU time, and starts Xvfb if there
//! is no display. Words after `--` pick parts: frames, floor, check, start, translation, commands,
//! tools.

mod check;
mod floor;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use quadfx::{Benchmark, Effect, Game, Glsl, Options, Part, Pipeline, Shader, Size, Source};
use quadfx::{Summary, has_display, headless, median, table, translate};

const QUADFX: &str = env!("CARGO_BIN_EXE_quadfx");
/// The machine's speed wanders, so a figure beside LÖVE is the median of this many whole runs.
const RUNS: usize = 3;

fn main() -> Result<()> {
    if !has_display() {
        let again = Command::new("xvfb-run")
            .args(["-a", "-s", "-screen 0 1920x1200x24"])
            .arg(std::env::current_exe()?)
            .args(std::env::args().skip(1))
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
    write_inputs(folder.path())?;
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let parts: [(&str, Measurement); 7] = [
        ("frames", frames),
        ("floor", floor::measure),
        ("check", check::measure),
        ("start", |folder| {
            start_up().and_then(|()| outside_timing(folder))
        }),
        ("translation", |_| translation()),
        ("commands", commands),
        ("tools", other_tools),
    ];
    for (name, measure) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            measure(folder.path())?;
        }
    }
    Ok(())
}

/// Prints its figures, given the folder with the inputs.
type Measurement = fn(&Path) -> Result<()>;

fn write_inputs(folder: &Path) -> Result<()> {
    let ripple = include_str!("../examples/ripple.glsl");
    let planet = include_str!("../glsl/planet.glsl");
    let write = |name: &str, text: &str| std::fs::write(folder.join(name), text);
    write("ripple.glsl", ripple)?;
    write("planet.glsl", planet)?;
    write(
        "chain.quadfx",
        "planet.glsl --post ripple.glsl --post ripple.glsl",
    )?;
    std::fs::create_dir(folder.join("shaders"))?;
    // No two are alike, so that no cache helps.
    for index in 0..200 {
        let text =
            [ripple, planet][index % 2].replace("* color", &format!("* color * 0.{index:03}"));
        write(&format!("shaders/{index}.glsl"), &text)?;
    }
    let strings: String = (0..200)
        .map(|index| format!("s{index} = [[{ripple}]]\n"))
        .collect();
    write("many.lua", &strings)?;
    for arguments in [
        "render planet --time 7.77 -o planet.png",
        "render circle --time 7.77 -o circle.png",
        "render circle --time 7.8 -o later.png",
        "render water --size 3840x2160 -o a4k.png",
        "render water --size 3840x2160 --time 1 -o b4k.png",
    ] {
        time(folder, QUADFX, arguments, 1)?;
    }
    Ok(())
}

/// `quadfx bench`, beside LÖVE.
fn bench(folder: &Path, arguments: &str) -> Result<Benchmark> {
    let output = Command::new(QUADFX)
        .args(["bench", "--engine", "love", "--json"])
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn frames(folder: &Path) -> Result<()> {
    let targets =
        "ripple.glsl planet.glsl chain.quadfx planet moon planet-clouds circle water water-post";
    for window in ["640x480", "1920x1080"] {
        let run = |_| bench(folder, &format!("{targets} --window {window} --frames 300"));
        let runs: Vec<Benchmark> = (0..RUNS).map(run).collect::<Result<_>>()?;
        let columns = ["target", "mean", "LÖVE", "ratio", "p95", "LÖVE", "ratio"];
        let mut rows = vec![columns.map(String::from).to_vec()];
        for (index, target) in targets.split(' ').enumerate() {
            let mut pairs = Vec::new();
            for entry in runs.iter().map(|run| &run.results[index]) {
                let love = entry.love.as_ref().context("LÖVE was not timed")?;
                pairs.push((entry.timing.frame, love.frame));
            }
            let mut row = vec![target.to_owned()];
            row.extend(beside_love(&pairs, |frame| frame.mean_ms));
            row.extend(beside_love(&pairs, |frame| frame.p95_ms));
            rows.push(row);
        }
        println!("{window} on {}\n{}", runs[0].driver, table(&rows, 1));
    }
    Ok(())
}

/// Our figure, LÖVE's, and their ratio with its range. Each run is our frame times and LÖVE's.
fn beside_love(runs: &[(Summary, Summary)], figure: fn(&Summary) -> f64) -> [String; 3] {
    let ours = median(runs.iter().map(|(ours, _)| figure(ours)));
    let love = median(runs.iter().map(|(_, love)| figure(love)));
    let ratios = || runs.iter().map(|(ours, love)| figure(love) / figure(ours));
    let least = ratios().fold(f64::MAX, f64::min);
    let most = ratios().fold(0.0, f64::max);
    [
        format!("{ours:.2} ms"),
        format!("{love:.2} ms"),
        format!("{:.2}x ({least:.2} to {most:.2})", median(ratios())),
    ]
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
            // odiff says "different" with 22.
            matches!(output.status.code(), Some(0 | 1 | 22)),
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
            let source = Source::new(Part::new("big.frag", &text), None);
            let shader = Shader::new(source, None, &[], &[])?;
            std::hint::black_box(translate(&shader, Glsl::V330)?);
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
        ("render planet -o x.png", 9),
        ("render water --size 3840x2160 -o x.png", 3),
        (
            "render a4k.png --post ripple.glsl --post ripple.glsl -o x.png",
            3,
        ),
        (
            "render ripple.glsl --page 4096x4096+8+8 --background planet.png -o x.png",
            3,
        ),
        ("render many.lua:200 -o x.png", 3),
        ("render planet-clouds --frames 300 -o f%03d.png", 1),
        ("render planet-clouds --frames 300 -o x.gif", 1),
        ("check ripple.glsl", 9),
        ("check many.lua --on 3.3,2.1,es2,web", 3),
        ("check shaders", 1),
        ("compare chain.quadfx --engine love", 3),
        ("compare planet a4k.png", 3),
        ("compare planet --engine love", 3),
        ("compare planet planet.png --find-time 0..60", 1),
        ("compare circle circle.png --find-time 0..60", 1),
        ("verify", 3),
    ] {
        rows.push(row(arguments, time(folder, QUADFX, arguments, runs)?));
    }
    println!("Commands\n{}", table(&rows, 1));
    Ok(())
}

/// Each command beside the shell line that one would write without it.
fn other_tools(folder: &Path) -> Result<()> {
    let shell = |line: &str| {
        std::fs::write(
            folder.join("line.sh"),
            format!("quadfx() {{ '{QUADFX}' \"$@\"; }}\n{line}"),
        )?;
        time(folder, "sh", "line.sh", 1).map(|[milliseconds, _]| milliseconds)
    };
    let mut rows = Vec::new();
    let mut add = |name: &str, ours: f64, theirs: f64, remark: String| {
        let times = [ours, theirs].map(|time| format!("{time:.1} ms"));
        rows.push(
            [
                vec![name.into()],
                times.into(),
                vec![format!("{:.2}x", theirs / ours), remark],
            ]
            .concat(),
        );
    };

    for target in ["circle", "planet", "water", "ripple.glsl"] {
        let render = format!("render {target} --frames 150 --fps 25 -o");
        let [ours, _] = time(folder, QUADFX, &format!("{render} ours.gif"), 3)?;
        let theirs = shell(&format!(
            "quadfx {render} gif%03d.png && ffmpeg -y -framerate 25 -i gif%03d.png \
             -lavfi 'split[a][b];[a]palettegen[p];[b][p]paletteuse' theirs.gif"
        ))?;
        let kilobytes = |name| folder.join(name).metadata().map(|file| file.len() / 1000);
        let sizes = format!(
            "{} KB; {} KB",
            kilobytes("ours.gif")?,
            kilobytes("theirs.gif")?
        );
        add(&format!("GIF of {target}; ffmpeg"), ours, theirs, sizes);
    }

    let has_odiff = Command::new("odiff").arg("--version").output().is_ok();
    for (pair, runs) in [
        ("circle.png later.png", 99),
        ("circle.png planet.png", 99),
        ("a4k.png a4k.png", 9),
        ("a4k.png b4k.png", 9),
    ] {
        let [ours, _] = time(folder, QUADFX, &format!("compare {pair}"), runs)?;
        match has_odiff {
            true => add(
                &format!("compare {pair}; odiff"),
                ours,
                time(folder, "odiff", pair, runs)?[0],
                String::new(),
            ),
            false => println!("compare {pair}: {ours:.1} ms; odiff is not on the PATH"),
        }
    }
    println!("Beside other tools\n{}", table(&rows, 1));
    Ok(())
}
