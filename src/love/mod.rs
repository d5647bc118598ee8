//! Has the installed LÖVE draw the same calls, with the same shader, images and uniforms.

mod job;

pub use job::check;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::base::frame::FrameInputs;
use crate::base::geometry::Size;
use crate::gl::Driver;
use crate::picture::Picture;
use crate::pipeline::Pipeline;
use crate::platform;
use crate::system::interrupt::{self, Deferral};
use crate::system::terminal;

/// How long LÖVE may take to start, compile and draw one frame.
const PATIENCE: Duration = Duration::from_secs(20);

/// What LÖVE says of itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub version: String,
    pub renderer: String,
    pub window: Size,
}

impl About {
    fn parse(line: &str) -> Option<About> {
        let [version, renderer, window] = line.split('\t').collect::<Vec<_>>().try_into().ok()?;
        Some(About {
            version: version.into(),
            renderer: renderer.into(),
            window: window.parse().ok()?,
        })
    }

    /// Warns if the two did not draw with the same driver.
    pub fn check_driver(&self, ours: &Driver) {
        if self.renderer != ours.renderer {
            terminal::warn(&format!(
                "LÖVE drew with {}, and quadfx with {}",
                self.renderer, ours.renderer
            ));
        }
    }
}

/// A game folder, ready to run.
pub struct Game {
    folder: TempDir,
    canvas: Size,
    _deferral: Deferral,
}

impl Game {
    /// With a `window` it is for [`Game::time`], and without one for [`Game::capture`].
    pub fn new(
        pipeline: &mut Pipeline,
        frames: &[FrameInputs],
        window: Option<Size>,
    ) -> Result<Game> {
        check(pipeline)?;
        let options = &pipeline.effect.options;
        let _deferral = Deferral::begin();
        let folder = TempDir::with_prefix("quadfx-love-")
            .context("cannot make a temporary folder for LÖVE")?;
        job::write(
            folder.path(),
            &mut pipeline.passes[0],
            options,
            frames,
            window,
        )
        .context("cannot write LÖVE's files")?;
        Ok(Game {
            folder,
            canvas: options.size,
            _deferral,
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// LÖVE's canvas, made opaque as ours is.
    pub fn capture(&self) -> Result<(Picture, About)> {
        let (bytes, about) = self.run(PATIENCE)?;
        let mut picture = Picture::from_raw(self.canvas.width, self.canvas.height, bytes)
            .context("LÖVE's frame is cut short")?;
        for pixel in picture.pixels_mut() {
            pixel[3] = 255;
        }
        Ok((picture, about))
    }

    /// The milliseconds of each frame. `ours` is how long they took us, and scales the time limit.
    pub fn time(&self, ours: Duration) -> Result<(Vec<f64>, About)> {
        let (bytes, about) = self.run(PATIENCE + ours * 50)?;
        let times = String::from_utf8_lossy(&bytes)
            .lines()
            .map(str::parse)
            .collect::<Result<_, _>>();
        Ok((times.context("LÖVE's times are not numbers")?, about))
    }

    fn run(&self, limit: Duration) -> Result<(Vec<u8>, About)> {
        let file = |name| self.folder().join(name);
        let program = match std::env::var_os("QUADFX_LOVE") {
            // The game runs in its own folder, where a relative path would mean something else.
            Some(path) => fs::canonicalize(&path).map_or(path, Into::into),
            None => "love".into(),
        };
        let mut command = Command::new(&program);
        // A file, not a pipe, so that a LÖVE that says too much cannot block.
        let log = File::create(file("log.txt"))?;
        command
            .arg(".")
            .current_dir(self.folder())
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log);
        if !platform::has_display() {
            command.env("SDL_VIDEODRIVER", "offscreen");
        }
        let mut child = command.spawn().map_err(|error| {
            let problem = if error.kind() == ErrorKind::NotFound {
                "is not installed".into()
            } else {
                format!("did not start ({error})")
            };
            anyhow!(
                "LÖVE (`{}`) {problem}. Install LÖVE 11 (Debian and Ubuntu: love), or set QUADFX_LOVE to its path",
                program.display()
            )
        })?;
        let status = wait(&mut child, limit);
        if status.is_err() && child.kill().is_ok() {
            child.wait()?;
        }
        let status = status?;

        let text = |name| {
            fs::read(file(name)).map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned())
        };
        let Some(about) = text("about.tsv")
            .ok()
            .filter(|_| status.success())
            .and_then(|line| About::parse(&line))
        else {
            let said = text("error.txt").or_else(|_| text("log.txt"))?;
            let said = said.lines().take(20).collect::<Vec<_>>().join("\n");
            bail!(
                "LÖVE failed ({status}): {}",
                if said.is_empty() {
                    "it gave no result; check that `love` runs"
                } else {
                    &said
                }
            );
        };
        Ok((fs::read(file("result"))?, about))
    }
}

fn wait(child: &mut Child, limit: Duration) -> Result<ExitStatus> {
    let start = Instant::now();
    while start.elapsed() < limit {
        interrupt::check()?;
        if let Some(status) = child.try_wait()? {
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
