//! Has the installed LÖVE draw the same calls, with the same shaders, images and uniforms.

mod job;
mod process;

pub use job::check;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use self::job::Job;
use crate::base::frame::FrameInputs;
use crate::base::geometry::Size;
use crate::gl::{Blend, Capabilities, GlVersion};
use crate::picture::Picture;
use crate::pipeline::{Effect, Options, Pipeline};
use crate::shader::dialects::Platform;
use crate::shader::{Shader, judge};
use crate::system::cleanup::Temporary;
use crate::system::terminal;

/// How long LÖVE may take to start, compile and draw one frame.
const TIMEOUT: Duration = Duration::from_secs(20);

/// What LÖVE says of itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub version: String,
    pub renderer: String,
    pub window: Size,
    /// The GL that it got, in the driver's words. The oldest saved benchmarks lack it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub gl: String,
}

/// A game folder, ready to run.
pub struct Game {
    folder: Temporary,
    canvas: Size,
    ours: Capabilities,
}

impl Game {
    /// With a `window` it is for [`Game::time`], and without one for [`Game::capture`]. LÖVE will
    /// run on the same kind of GL as `ours`.
    pub fn new(
        ours: &Capabilities,
        pipeline: &mut Pipeline,
        frames: &[FrameInputs],
        window: Option<Size>,
    ) -> Result<Game> {
        check(pipeline)?;
        let game = Game::empty(ours, pipeline.frame(0.0).size)?;
        let mut write = || {
            let mut job = Job::begin(game.folder(), window, &pipeline.effect.options)?;
            job.add_pipeline(pipeline, frames)?;
            job.finish()
        };
        write().context("cannot write LÖVE's files")?;
        Ok(game)
    }

    /// Has LÖVE compile a shader, and fails with its own words if it refuses.
    fn compile(ours: &Capabilities, shader: &Shader) -> Result<About> {
        let game = Game::empty(ours, Size::new(1, 1))?;
        let mut job = Job::begin(game.folder(), None, &Options::default())?;
        job.add_pass(game.canvas, Blend::Alpha, shader)?;
        job.finish()?;
        game.run(TIMEOUT).map(|(_, about)| about)
    }

    fn empty(ours: &Capabilities, canvas: Size) -> Result<Game> {
        let folder = Temporary::new(&std::env::temp_dir(), "quadfx-love-", |path| {
            std::fs::create_dir(path)
        })
        .context("cannot make a temporary folder for LÖVE")?;
        Ok(Game {
            folder,
            canvas,
            ours: ours.clone(),
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// LÖVE's canvas, made opaque as ours is. `ours` is how long the frame took us.
    pub fn capture(&self, ours: Duration) -> Result<(Picture, About)> {
        let (bytes, about) = self.run(TIMEOUT + ours * 5)?;
        let Size { width, height } = self.canvas;
        let mut picture =
            Picture::from_raw(width, height, bytes).context("LÖVE's frame is cut short")?;
        for pixel in picture.pixels_mut() {
            pixel[3] = 255;
        }
        Ok((picture, about))
    }

    /// The milliseconds of each frame. `ours` is how long they took us, and scales the time limit.
    pub fn time(&self, ours: Duration) -> Result<(Vec<f64>, About)> {
        let (bytes, about) = self.run(TIMEOUT + ours * 50)?;
        let times = String::from_utf8_lossy(&bytes)
            .lines()
            .map(str::parse)
            .collect::<Result<_, _>>();
        Ok((times.context("LÖVE's times are not numbers")?, about))
    }

    fn run(&self, limit: Duration) -> Result<(Vec<u8>, About)> {
        let gl_version = self.ours.gl_version;
        let (result, facts) = process::run(self.folder(), gl_version, limit)?;
        let facts = facts.split('\t').collect::<Vec<_>>().try_into().ok();
        let [version, renderer, window, gl, has_glsl3] =
            facts.context("LÖVE's report is damaged")?;
        // On another kind of GL, LÖVE's opinion would be of something else.
        ensure!(
            gl.starts_with("OpenGL ES") == gl_version.is_es(),
            "LÖVE got {gl} where quadfx has {gl_version}, so the two cannot be compared; try another --gl"
        );
        if (has_glsl3 == "true") != matches!(gl_version, GlVersion::Gl33 | GlVersion::Es3) {
            terminal::warn(&format!(
                "LÖVE got {gl}, and so another GLSL than quadfx has on {gl_version}"
            ));
        }
        let window = window.parse().map_err(anyhow::Error::msg)?;
        Ok((
            result,
            About {
                version: version.into(),
                renderer: renderer.into(),
                window,
                gl: gl.into(),
            },
        ))
    }
}

impl About {
    /// Warns if the two did not draw with the same driver.
    pub fn check_driver(&self, our_renderer: &str) {
        if self.renderer != our_renderer {
            terminal::warn(&format!(
                "LÖVE drew with {}, and quadfx with {our_renderer}",
                self.renderer
            ));
        }
    }
}

/// What the real LÖVE says of an effect's shaders, one of which we have refused.
pub fn second_opinion(ours: &Capabilities, effect: &Effect) -> String {
    let mut opinion = "LÖVE itself was not asked.".to_owned();
    for plan in effect.plans() {
        let Some(shader) = plan.shader().ok().filter(|shader| shader.dialect.is_love()) else {
            continue;
        };
        // What is past our limits would take LÖVE down too.
        if judge::ask_engine(&shader, Platform::of(ours.glsl)).is_err_and(|no| !no.is_verdict) {
            continue;
        }
        match Game::compile(ours, &shader) {
            Ok(About { version, gl, .. }) => {
                opinion = format!("LÖVE {version} itself compiles it, on {gl}.")
            }
            Err(error) => return format!("{error:#}"),
        }
    }
    opinion
}
