//! Draws a target to match a capture: at its moment, and scaled as its window was.

use std::path::Path;
use std::slice;

use anyhow::{Result, ensure};
use image::imageops;

use super::sides::{Side, Sides};
use super::{Arguments, drawing};
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Letterbox, Region, Size};
use crate::compare::moment::{self, Capture, Span};
use crate::compare::screenshot::Screenshot;
use crate::picture::{self, Picture};
use crate::pipeline::{Effect, Pipeline};
use crate::system::terminal;

/// Below this, most of the canvas's pixels leave no trace in a screenshot.
const SMALLEST_ZOOM: f64 = 0.5;

/// Reads B, cut down to `--crop`.
pub fn read(path: &Path, crop: Option<Region>) -> Result<Picture> {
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

pub fn against(effect: &Effect, b: &Path, arguments: &Arguments) -> Result<Sides> {
    let renderer = drawing::renderer_for(slice::from_ref(effect))?;
    let mut pipeline = Pipeline::load(renderer.device(), effect)?;
    pipeline.print_report();
    let theirs = read(b, arguments.crop)?;
    let (first_frame, size) = (pipeline.frame(0.0), picture::size(&theirs));
    let zoom = zoom_of(b, size, first_frame.size)?;
    let (period, step_rate) = (pipeline.period(), pipeline.step_rate());
    let mut draw = |time| {
        let frame = FrameInputs {
            time,
            ..first_frame
        };
        pipeline.picture(&renderer, &frame)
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
        // The first search assumed sharp pixels, so with smooth scaling its time is only close.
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
        a: Side::drawn(effect, time, ours),
        b: Side::image(b, theirs),
        zoom,
    })
}

/// A capture's size over the canvas's. Fails if it shows too little.
fn zoom_of(path: &Path, capture: Size, canvas: Size) -> Result<f64> {
    let zoom = Letterbox::new(canvas, capture).scale;
    ensure!(
        zoom >= SMALLEST_ZOOM,
        "{} is {capture}, which shows too little of the {canvas} canvas to tell; take a larger screenshot, or give --size",
        path.display()
    );
    if zoom < 1.0 {
        terminal::warn(&format!(
            "{} is smaller than the canvas, so it cannot show a difference in fine detail",
            path.display()
        ));
    }
    Ok(zoom)
}
