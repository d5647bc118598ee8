//! Finds LÖVE, and runs it on a game folder.

use std::env;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use crate::gl::GlVersion;
use crate::platform;
use crate::system::cleanup::Running;

const WHERE_FROM: &str = if cfg!(any(windows, target_os = "macos")) {
    "from love2d.org"
} else {
    "Debian and Ubuntu: love"
};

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
    let has_glsl3 = matches!(gl_version, GlVersion::Gl33 | GlVersion::Es3);
    command.env("LOVE_GRAPHICS_USE_GL2", flag(!has_glsl3));
    command.env("LOVE_GRAPHICS_USE_OPENGLES", flag(gl_version.is_es()));
    if gl_version.is_es() && !has_glsl3 {
        // Mesa answers a request for ES 2.0 with ES 3, on which LÖVE would use a newer GLSL.
        command.env("MESA_GLES_VERSION_OVERRIDE", "2.0");
    }
    command.spawn().map_err(|error| {
        let problem = match error.kind() {
            ErrorKind::NotFound => "is not installed".to_owned(),
            _ => format!("did not start ({error})"),
        };
        anyhow!(
            "LÖVE (`{}`) {problem}. Install LÖVE 11 ({WHERE_FROM}), or set QUADFX_LOVE to its path",
            program.display()
        )
    })
}

/// What `QUADFX_LOVE` names, or the `love` on the PATH, or the one where its installers put it.
fn program() -> PathBuf {
    if let Some(named) = env::var_os("QUADFX_LOVE").map(PathBuf::from) {
        // The game runs in its own folder, where a relative path would mean something else.
        let path = std::path::absolute(&named)
            .ok()
            .filter(|path| path.exists())
            .unwrap_or(named);
        return program_in(&path).unwrap_or(path);
    }
    let in_variable = |name, folder| Some(Path::new(&env::var_os(name)?).join(folder));
    let installed = [
        in_variable("ProgramFiles", "LOVE"),
        in_variable("ProgramFiles(x86)", "LOVE"),
        Some("/Applications/love.app".into()),
        in_variable("HOME", "Applications/love.app"),
    ];
    let search_path = env::var_os("PATH").unwrap_or_default();
    let mut folders = env::split_paths(&search_path).chain(installed.into_iter().flatten());
    folders
        .find_map(|folder| program_in(&std::path::absolute(folder).ok()?))
        .unwrap_or("love".into())
}

/// The program in LÖVE's folder, or in its macOS bundle.
fn program_in(folder: &Path) -> Option<PathBuf> {
    let names = [
        format!("love{}", env::consts::EXE_SUFFIX),
        "Contents/MacOS/love".into(),
    ];
    names
        .into_iter()
        .map(|name| folder.join(name))
        .find(|path| path.is_file())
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
