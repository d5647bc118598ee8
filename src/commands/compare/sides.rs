//! Gets the two pictures that are to be compared, at one size.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use image::imageops;

use super::Arguments;
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Letterbox, Region};
use crate::compare::error;
use crate::compare::moment::{self, Capture, Span};
use crate::compare::screenshot::Screenshot;
use crate::love;
use crate::painter::Renderer;
use crate::picture::{self, Picture};
use crate::pipeline::{Effect, Options, Pass, Pipeline, Target};
use crate::shader::problem::Refusal;
use crate::system::terminal;

/// Below this, most of the canvas's pixels leave no trace in a screenshot.
const SMALLEST_ZOOM: f64 = 0.5;

pub struct Sides {
    pub ours: Picture,
    pub theirs: Picture,
    pub their_name: String,
    /// When the target was drawn.
    pub time: Option<f64>,
    /// How many of these pixels stand for one of the canvas's, along a side.
    pub zoom: f64,
    /// All that they were read from.
    pub files: Vec<PathBuf>,
}

impl Sides {
    pub fn of(arguments: &Arguments) -> Result<Sides> {
        let a = Path::new(&arguments.a);
        let is_scene = |path: &Path| matches!(Target::parse(path.into()), Ok(Target::Scene(_)));
        if let Some(b) = arguments.b.as_ref().filter(|b| is_scene(b) && !b.exists()) {
            bail!(
                "B must be an image; put the scene first, as in `quadfx compare {} capture.png`",
                b.display()
            );
        }
        // With options that draw something, an image is a target like any other.
        let Options {
            posts,
            backgrounds,
            size,
            ..
        } = &arguments.options;
        let is_drawn = !posts.is_empty()
            || !backgrounds.is_empty()
            || size.is_some()
            || arguments.engine.is_some();
        if !is_scene(a) && picture::is_image(a) && !is_drawn {
            return two_images(a, arguments);
        }
        let effect = Effect::parse(arguments.a.clone(), &arguments.options)?;
        let renderer = crate::commands::headless_renderer(effect.options.gl_version())?;
        crate::commands::ensure_draws(&renderer, std::slice::from_ref(&effect))?;
        match &arguments.b {
            Some(b) => against_capture(&renderer, &effect, b, arguments),
            None => against_love(&renderer, &effect, arguments.tolerance),
        }
    }
}

/// Reads B, cut down to `--crop`.
fn read_capture(path: &Path, crop: Option<Region>) -> Result<Picture> {
    let whole = picture::load_upright(path)?;
    let Some(crop) = crop else {
        return Ok(whole);
    };
    let size = picture::size(&whole);
    let fits = |start: u32, length: u32, side: u32| {
        start.checked_add(length).is_some_and(|end| end <= side)
    };
    ensure!(
        fits(crop.x, crop.width, size.width) && fits(crop.y, crop.height, size.height),
        "--crop {crop} reaches outside {}, which is {size}",
        path.display()
    );
    let part = imageops::crop_imm(&whole, crop.x, crop.y, crop.width, crop.height).to_image();
    Ok(part)
}

fn two_images(a: &Path, arguments: &Arguments) -> Result<Sides> {
    let needs_target = |option| {
        format!(
            "{option} needs a scene or a shader as A, and {} is an image",
            a.display()
        )
    };
    let b = arguments
        .b
        .as_ref()
        .with_context(|| needs_target("--engine"))?;
    ensure!(arguments.find_time.is_none(), needs_target("--find-time"));
    let (ours, theirs) = thread::scope(|scope| {
        let other =
            thread::Builder::new().spawn_scoped(scope, || read_capture(b, arguments.crop))?;
        anyhow::Ok((
            picture::load_upright(a)?,
            other.join().expect("decoders do not panic")?,
        ))
    })?;
    let (our_size, their_size) = (picture::size(&ours), picture::size(&theirs));
    ensure!(
        our_size == their_size,
        "{} is {our_size} and {} is {their_size}; two images must be of one size, after any --crop",
        a.display(),
        b.display()
    );
    let (their_name, files) = (b.display().to_string(), vec![a.into(), b.into()]);
    Ok(Sides {
        ours,
        theirs,
        their_name,
        time: None,
        zoom: 1.0,
        files,
    })
}

fn against_love(renderer: &Renderer, effect: &Effect, tolerance: u8) -> Result<Sides> {
    let capabilities = renderer.device().capabilities();
    let mut pipeline = match Pipeline::load(renderer.device(), effect) {
        Err(error) if error.is::<Refusal>() => {
            bail!("{error:#}\n{}", love::second_opinion(capabilities, effect))
        }
        loaded => loaded?,
    };
    pipeline.print_report();
    love::check(&pipeline)?;
    let (frame, start) = (pipeline.frame(0.0), Instant::now());
    let ours = pipeline.picture(renderer, &frame)?;
    let game = love::Game::new(capabilities, &mut pipeline, &[frame], None)?;
    let (theirs, about) = game.capture(start.elapsed())?;
    about.check_driver(&capabilities.driver.renderer);
    check_worth(
        &pipeline,
        [&ours, &theirs],
        &pipeline.background(renderer)?,
        tolerance.min(1),
    )?;
    let their_name = format!("LÖVE {} on {}", about.version, about.gl);
    Ok(Sides {
        ours,
        theirs,
        their_name,
        time: Some(frame.time),
        zoom: 1.0,
        files: effect.files(),
    })
}

/// Two frames agree whatever the shader is if it drew nothing, and nearly so if it drew one colour.
fn check_worth(
    pipeline: &Pipeline,
    frames: [&Picture; 2],
    background: &Picture,
    tolerance: u8,
) -> Result<()> {
    let unset: Vec<String> = pipeline
        .passes
        .iter()
        .flat_map(Pass::unset_options)
        .collect();
    let advice = match unset[..] {
        [] => "try another --time or --texture".to_owned(),
        _ => format!("these have no value yet: {}", unset.join(" ")),
    };
    let pixels = frames.into_iter().flat_map(|frame| {
        picture::pixels(frame)
            .iter()
            .zip(picture::pixels(background))
    });
    let mut drawn = pixels
        .filter(|(pixel, behind)| error(**pixel, **behind) > tolerance)
        .map(|(pixel, _)| *pixel);
    let Some(first) = drawn.next() else {
        bail!(
            "both frames show only the background: nothing was drawn, so nothing was compared; {advice}"
        );
    };
    if drawn.all(|pixel| error(pixel, first) <= tolerance) {
        terminal::warn(&format!(
            "the shader drew one flat colour, which proves little; {advice}"
        ));
    }
    Ok(())
}

fn against_capture(
    renderer: &Renderer,
    effect: &Effect,
    b: &Path,
    arguments: &Arguments,
) -> Result<Sides> {
    let mut pipeline = Pipeline::load(renderer.device(), effect)?;
    pipeline.print_report();
    let theirs = read_capture(b, arguments.crop)?;
    let (first_frame, size) = (pipeline.frame(0.0), picture::size(&theirs));
    let zoom = Letterbox::new(first_frame.size, size).scale;
    ensure!(
        zoom >= SMALLEST_ZOOM,
        "{} is {size}, which shows too little of the {} canvas to tell; take a larger screenshot, or give --size",
        b.display(),
        first_frame.size
    );
    if zoom < 1.0 {
        terminal::warn(&format!(
            "{} is smaller than the canvas, so it cannot show a difference in fine detail",
            b.display()
        ));
    }
    let (period, step_rate) = (pipeline.period(), pipeline.step_rate());
    let mut draw = |time| {
        pipeline.picture(
            renderer,
            &FrameInputs {
                time,
                ..first_frame
            },
        )
    };

    let mut time = first_frame.time;
    if let Some(span) = arguments.find_time {
        let capture = Capture::new(&theirs, first_frame.size, &arguments.ignore);
        time = moment::find(span, period, step_rate, |time| {
            Ok(capture.distance(&draw(time)?))
        })?;
    }
    let mut ours = draw(time)?;
    if size != first_frame.size {
        picture::ensure_memory(size, 4)?;
        let screenshot = Screenshot::new(&theirs, &arguments.ignore);
        let smooth = screenshot.smooth_scaling(&ours);
        // The search took the screenshot for sharp, which comes only near the moment of a smooth one.
        if let (Some(smooth), Some(span)) = (&smooth, arguments.find_time) {
            let near = Span {
                from: span.from.max(time - 0.05),
                to: span.to.min(time + 0.05),
            };
            time = moment::find(near, None, step_rate, |time| {
                Ok(screenshot.distance(smooth, &draw(time)?))
            })?;
            ours = draw(time)?;
        }
        let how = if smooth.is_some() {
            "smoothly"
        } else {
            "with sharp pixels"
        };
        terminal::note(&format!(
            "{} is {size}, so it is taken for a window that scales the {} canvas {how}",
            b.display(),
            first_frame.size
        ));
        ours = screenshot.scale(&ours, smooth.as_ref());
    }
    Ok(Sides {
        ours,
        theirs,
        their_name: b.display().to_string(),
        time: Some(time),
        zoom,
        files: [effect.files(), vec![b.into()]].concat(),
    })
}
