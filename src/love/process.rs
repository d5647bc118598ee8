//! Finds LÖVE, and runs it on a game folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use crate::gl::GlVersion;
use crate::platform;
use crate::system::cleanup::Running;

/// Returns the game's result, and the line in which LÖVE tells of itself.
pub fn run(folder: &Path, gl_version: GlVersion, limit: Duration) -> Result<(Vec<u8>, String)> {
    let status = wait(Running::new(start(folder, gl_version)?), limit)?;
    let text = |name| {
        fs::read(folder.join(name)).map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned())
    };
    if status.success()
        && let Ok(about) = text("about.tsv")
    {
        return Ok((fs::read(folder.join("result"))?, about));
    }
    let said = text("error.txt").or_else(|_| text("log.txt"))?;
    let lines: Vec<&str> = said
        .lines()
        .filter(|line| !line.is_empty())
        .take(20)
        .collect();
    if lines.is_empty() {
        bail!("LÖVE failed ({status}): it gave no result; check that `love` runs");
    }
    bail!("LÖVE failed on {gl_version}: {}", lines.join("\n"))
}

fn start(folder: &Path, gl_version: GlVersion) -> Result<Child> {
    let program = program();
    let mut command = Command::new(&program);
    // A file, not a pipe, so that a LÖVE that says too much cannot block.
    let log = File::create(folder.join("log.txt"))?;
    command
        .arg(".")
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log);
    if !platform::has_display() {
        command.env("SDL_VIDEODRIVER", "offscreen");
    }
    let flag = |is_set: bool| if is_set { "1" } else { "0" };
    command.env("LOVE_GRAPHICS_USE_GL2", flag(gl_version != GlVersion::Gl33));
    command.env("LOVE_GRAPHICS_USE_OPENGLES", flag(gl_version.is_es()));
    if gl_version.is_es() {
        // Mesa answers a request for ES 2.0 with ES 3, on which LÖVE would use a newer GLSL.
        command.env("MESA_GLES_VERSION_OVERRIDE", "2.0");
    }
    command.spawn().map_err(|error| {
        let problem = match error.kind() {
            ErrorKind::NotFound => "is not installed".to_owned(),
            _ => format!("did not start ({error})"),
        };
        anyhow!(
            "LÖVE (`{}`) {problem}. Install LÖVE 11 (Debian and Ubuntu: love), or set QUADFX_LOVE to its path",
            program.display()
        )
    })
}

fn program() -> OsString {
    match std::env::var_os("QUADFX_LOVE") {
        // The game runs in its own folder, where a relative path would mean something else.
        Some(path) => fs::canonicalize(&path).map_or(path, Into::into),
        None => "love".into(),
    }
}

fn wait(love: Running, limit: Duration) -> Result<ExitStatus> {
    let start = Instant::now();
    while start.elapsed() < limit {
        if let Some(status) = love.exit_status()? {
            return Ok(status);
        }
        // Seldom enough not to disturb a benchmark.
        std::thread::sleep(Duration::from_millis(25));
    }
    bail!(
        "LÖVE did not finish within {} seconds, and was stopped; check that `love` runs by itself",
        limit.as_secs()
    )
}
