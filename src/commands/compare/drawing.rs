//! Draws both sides: two targets, or one target here and in LÖVE.

use std::slice;
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::sides::{Origin, Side, Sides};
use crate::base::frame::FrameInputs;
use crate::commands::{ensure_draws, headless_renderer};
use crate::compare::{Difference, Pair, cause, error};
use crate::gl::GlVersion;
use crate::love;
use crate::painter::Renderer;
use crate::picture::{self, Picture};
use crate::pipeline::{Effect, Pass, Pipeline};
use crate::shader::Refusal;
use crate::shader::dialects::Arithmetic;
use crate::system::terminal;

/// A target's frame, with what is needed to tell whether its shader drew anything.
struct Frame {
    side: Side,
    background: Picture,
    /// The options that would set the uniforms without a value.
    unset: Vec<String>,
}

impl Frame {
    fn draw(renderer: &Renderer, pipeline: &mut Pipeline) -> Result<Frame> {
        let inputs = pipeline.frame(0.0);
        let picture = pipeline.picture(renderer, &inputs)?;
        let passes = pipeline.passes.iter();
        Ok(Frame {
            side: Side::drawn(&pipeline.effect, inputs.time, picture),
            background: pipeline.background(renderer)?,
            unset: passes.flat_map(Pass::unset_options).collect(),
        })
    }
}

/// A renderer on the GL that the effects ask for, which must be the same for all of them.
pub fn renderer_for(effects: &[Effect]) -> Result<Renderer> {
    let renderer = headless_renderer(effects[0].options.gl_version())?;
    ensure_draws(&renderer, effects)?;
    Ok(renderer)
}

pub fn against_love(effect: &Effect, tolerance: u8) -> Result<Sides> {
    let renderer = renderer_for(slice::from_ref(effect))?;
    let capabilities = renderer.device().capabilities();
    let mut pipeline = match Pipeline::load(renderer.device(), effect) {
        Err(error) if error.is::<Refusal>() => {
            bail!("{error:#}\n{}", love::second_opinion(capabilities, effect))
        }
        loaded => loaded?,
    };
    pipeline.print_report();
    love::check(&pipeline)?;
    let (inputs, start) = (pipeline.frame(0.0), Instant::now());
    let ours = Frame::draw(&renderer, &mut pipeline)?;
    let game = love::Game::new(capabilities, &mut pipeline, &[inputs], None)?;
    let (picture, about) = game.capture(start.elapsed())?;
    about.check_driver(&capabilities.driver.renderer);
    let theirs = Side {
        name: format!("LÖVE {} on {}", about.version, about.gl),
        picture,
        origin: Origin::Engine,
    };
    let frames = [(&ours.side, &ours.background), (&theirs, &ours.background)];
    ensure_something_drawn(frames, &ours.unset, tolerance)?;
    Ok(Sides::unscaled(ours.side, theirs))
}

pub fn both(effects: &[Effect; 2], tolerance: u8) -> Result<Sides> {
    let [a, b] = if effects[0].options.gl_version() == effects[1].options.gl_version() {
        in_one_context(effects)?
    } else {
        in_two_contexts(effects)?
    };
    let mut unset = a.unset.clone();
    unset.extend(
        b.unset
            .into_iter()
            .filter(|option| !a.unset.contains(option)),
    );
    let frames = [(&a.side, &a.background), (&b.side, &b.background)];
    ensure_something_drawn(frames, &unset, tolerance)?;
    Ok(Sides::unscaled(a.side, b.side))
}

fn in_one_context(effects: &[Effect; 2]) -> Result<[Frame; 2]> {
    let renderer = renderer_for(effects)?;
    let mut pipelines = Pipeline::load_each(renderer.device(), effects)?;
    pipelines.iter().for_each(Pipeline::print_report);
    Ok([
        Frame::draw(&renderer, &mut pipelines[0])?,
        Frame::draw(&renderer, &mut pipelines[1])?,
    ])
}

/// A thread has one context at a time, so each is dropped before the next is made.
fn in_two_contexts(effects: &[Effect; 2]) -> Result<[Frame; 2]> {
    let mut are_options_checked = false;
    let mut draw = |effect: &Effect| {
        let renderer = renderer_for(slice::from_ref(effect))
            .with_context(|| format!("cannot draw {} with its own --gl", effect.name()))?;
        let device = renderer.device();
        let mut pipeline = Pipeline::reload(device, effect, None)?;
        // Whether an option suits either target shows only on a GL that takes both.
        let loads = |effect| Pipeline::reload(device, effect, None).is_ok();
        if !are_options_checked && effects.iter().all(loads) {
            Pipeline::load_each(device, effects)?;
            are_options_checked = true;
        }
        pipeline.print_report();
        Frame::draw(&renderer, &mut pipeline)
    };
    let frames = [draw(&effects[0])?, draw(&effects[1])?];
    if !are_options_checked {
        terminal::warn("neither GL takes both targets, so a mistyped option would go unnoticed");
    }
    Ok(frames)
}

/// Whether the sides agree once those that were drawn on ES are drawn again with 32 bits.
pub fn is_precision_the_cause(sides: &Sides, pair: Pair, difference: &Difference) -> bool {
    let [a, b] = [&sides.a, &sides.b].map(|side| at_full_precision(side).ok().flatten());
    if sides.zoom != 1.0 || (a.is_none() && b.is_none()) {
        return false;
    }
    let exact = Pair {
        ours: a.as_ref().unwrap_or(pair.ours),
        theirs: b.as_ref().unwrap_or(pair.theirs),
        ..pair
    };
    exact.ours.dimensions() == exact.theirs.dimensions()
        && exact.measure().pixels_over as f64
            <= difference.pixels_over as f64 * (1.0 - cause::EXPLAINED)
}

/// `None` for a side that we did not draw on ES.
fn at_full_precision(side: &Side) -> Result<Option<Picture>> {
    let Origin::Drawn { effect, time } = &side.origin else {
        return Ok(None);
    };
    if !effect.options.gl_version().is_some_and(GlVersion::is_es) {
        return Ok(None);
    }
    // Only ES 3 has a `gl_FragCoord` of 32 bits.
    let renderer = headless_renderer(Some(GlVersion::Es3))?;
    let exact = effect.with_arithmetic(Arithmetic::FullPrecision)?;
    let mut pipeline = Pipeline::reload(renderer.device(), &exact, None)?;
    let frame = FrameInputs {
        time: *time,
        ..pipeline.frame(0.0)
    };
    pipeline.picture(&renderer, &frame).map(Some)
}

/// Any two shaders agree if they drew nothing, and easily do if they drew one colour. Each frame
/// comes with its background.
fn ensure_something_drawn(
    frames: [(&Side, &Picture); 2],
    unset: &[String],
    tolerance: u8,
) -> Result<()> {
    // A wide tolerance must not make a faint picture count as empty.
    let tolerance = tolerance.min(1);
    let advice = match unset {
        [] => "try another --time or --texture".to_owned(),
        _ => format!("these have no value yet: {}", unset.join(" ")),
    };
    let pixels = frames.into_iter().flat_map(|(side, background)| {
        picture::pixels(&side.picture)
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
