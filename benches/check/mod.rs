//! `check` beside the real LÖVE doing the same work, both without Mesa's shader cache.
//!
//! The shaders are those in the folder that `QUADFX_BENCH_SHADERS` names, or else generated ones.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use quadfx::{median, table};
use serde_json::Value;

use crate::{QUADFX, RUNS};

const LANGUAGES: &str = "3.3,2.1,es3,es2,web";
const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/check/love");
const IMAGE_640X480: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/day.png");

type Environment = &'static [(&'static str, &'static str)];
const GL33: Environment = &[];
const GL21: Environment = &[
    ("MESA_GL_VERSION_OVERRIDE", "2.1"),
    ("MESA_GLSL_VERSION_OVERRIDE", "120"),
];
const ES3: Environment = &[("LOVE_GRAPHICS_USE_OPENGLES", "1")];
const ES2: Environment = &[
    ("LOVE_GRAPHICS_USE_OPENGLES", "1"),
    ("MESA_GLES_VERSION_OVERRIDE", "2.0"),
];

pub fn measure(inputs: &Path) -> Result<()> {
    let source = env::var_os("QUADFX_BENCH_SHADERS").map_or(inputs.join("shaders"), PathBuf::from);
    let copies = tempfile::tempdir()?;
    let folder = copies.path();
    let count = copy_love_shaders(&source, folder)?;

    let (mut languages, mut all_columns) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let old_gls = love(folder, GL21, None)? + love(folder, ES2, None)?;
        let four_gls = |image| -> Result<f64> {
            Ok(old_gls + love(folder, GL33, image)? + love(folder, ES3, image)?)
        };
        languages.push((check(folder, &["--on", LANGUAGES], count)?, four_gls(None)?));
        all_columns.push((check(folder, &[], count)?, four_gls(Some(IMAGE_640X480))?));
    }
    let rows = [
        row(
            &format!("--on {LANGUAGES}; loading on four GLs"),
            &languages,
        ),
        row("all columns; that, and drawing on two", &all_columns),
    ];
    println!(
        "`check` of {count} shaders, beside LÖVE\n{}",
        table(&rows, 1)
    );
    Ok(())
}

/// Each run is our seconds and LÖVE's.
fn row(name: &str, runs: &[(f64, f64)]) -> Vec<String> {
    vec![
        name.into(),
        format!("{:.2} s", median(runs.iter().map(|(ours, _)| *ours))),
        format!("LÖVE {:.2} s", median(runs.iter().map(|(_, love)| *love))),
        format!(
            "{:.2}x",
            median(runs.iter().map(|(ours, love)| love / ours))
        ),
    ]
}

/// Both sides must get the same work, and `newShader` takes only a LÖVE shader in a file of its own.
fn copy_love_shaders(source: &Path, folder: &Path) -> Result<usize> {
    let mut command = Command::new(QUADFX);
    command.arg("check").arg(source);
    let shaders = shaders_in(&command.args(["--on", "3.3", "--json"]).output()?)?;
    let mut count = 0;
    for shader in &shaders {
        let path = Path::new(shader["path"].as_str().context("a shader has no path")?);
        let is_container = ["lua", "quadfx"]
            .iter()
            .any(|kind| path.extension() == Some(kind.as_ref()));
        if shader["dialect"] == "love" && path.is_file() && !is_container {
            count += 1;
            fs::copy(path, folder.join(format!("{count}.glsl")))?;
        }
    }
    ensure!(count > 0, "{} has no LÖVE shader files", source.display());
    println!("{count} of {} shaders are LÖVE shader files", shaders.len());
    Ok(count)
}

/// The exit code is no guide: public shaders get every verdict.
fn shaders_in(output: &Output) -> Result<Vec<Value>> {
    let findings: Value = serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    let shaders = findings["shaders"].as_array();
    shaders.cloned().context("`check` lists no shaders")
}

fn check(folder: &Path, options: &[&str], count: usize) -> Result<f64> {
    let mut command = Command::new(QUADFX);
    command.args(["check", ".", "--json"]).args(options);
    let (seconds, output) = time(&mut command, folder)?;
    let checked = shaders_in(&output)?.len();
    ensure!(
        checked == count,
        "`check` took {checked} of {count} shaders"
    );
    Ok(seconds)
}

fn love(folder: &Path, gl: Environment, draw_over: Option<&str>) -> Result<f64> {
    let mut command = Command::new("love");
    command.arg(GAME).envs(gl.iter().copied());
    if let Some(image) = draw_over {
        command.env("DRAW_OVER", image);
    }
    let (seconds, output) = time(&mut command, folder).context("cannot run LÖVE")?;
    ensure!(
        output.status.success(),
        "LÖVE failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    // Mesa's overrides do nothing on another driver, so this shows which GL it really got.
    let verb = if draw_over.is_some() {
        "draws"
    } else {
        "loads"
    };
    let said = String::from_utf8_lossy(&output.stdout);
    println!("LÖVE {verb} in {seconds:.2} s: {}", said.trim());
    Ok(seconds)
}

fn time(command: &mut Command, folder: &Path) -> Result<(f64, Output)> {
    command
        .current_dir(folder)
        .env("MESA_SHADER_CACHE_DISABLE", "true");
    let start = Instant::now();
    let output = command.output()?;
    Ok((start.elapsed().as_secs_f64(), output))
}
