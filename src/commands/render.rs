use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};

use super::number_between;
use crate::picture::animation::Destination;
use crate::pipeline::{Effect, Options, Pipeline};
use crate::system::terminal;

/// Save the canvas as a PNG, a GIF or numbered PNGs; needs no display
#[derive(Args)]
#[command(after_help = "Examples:
  quadfx render planet --time 2.5 -o planet.png
  quadfx render moon --frames 250 --fps 25 --size 500x500 -o moon.gif
  quadfx render water --frames 60 --fps 60 -o f%04d.png")]
pub struct Arguments {
    /// A scene's name, a shader, a Lua file, an image or a .quadfx file
    #[arg(default_value = "planet")]
    target: OsString,

    /// A .png, a .gif, or a pattern such as f%04d.png, which counts from 0
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// How many frames to draw
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1_000_000))]
    frames: u32,

    /// Frames a second
    #[arg(long, value_name = "R", default_value_t = 30.0, value_parser = number_between(0.01, 1000.0))]
    fps: f64,

    #[command(flatten)]
    options: Options,
}

pub fn run(
    Arguments {
        target,
        output,
        frames,
        fps,
        options,
    }: Arguments,
) -> Result<()> {
    let effect = Effect::parse(target, &options)?;
    let renderer = super::headless_renderer(effect.options.gl_version())?;
    let mut pipeline = Pipeline::load(renderer.device(), &effect)?;
    pipeline.print_report();
    let destination = Destination::open(&output, frames as usize, effect.files())?;

    if !renderer.device().draws() {
        pipeline.draw(&renderer, &pipeline.frame(0.0))?;
        terminal::note(&format!(
            "{} compiles and fits. This driver draws nothing, so no file is written.",
            effect.name()
        ));
        return Ok(());
    }
    let size = pipeline.frame(0.0).size;
    let progress = (frames > 1).then(|| terminal::progress("rendering", frames as usize));
    if frames > 1 {
        pipeline.guard_run(&renderer, f64::from(frames - 1) / fps)?;
    }
    let pictures = (0..frames).map(|index| {
        let picture = pipeline.picture(&renderer, &pipeline.frame(f64::from(index) / fps));
        if let Some(bar) = &progress {
            bar.inc(1);
        }
        picture
    });
    destination.write(size, fps, pictures)
}
