//! Relates a canvas to a screenshot of a window that shows it scaled, between black bars.

use image::Rgba;

use super::difference::error;
use super::smooth::{self, Smooth};
use crate::base::geometry::{Letterbox, Region, Size};
use crate::picture::{self, Picture};

/// How near, in texels, a pixel's centre must be to a boundary for drivers to disagree.
const BOUNDARY_MARGIN: f64 = 1.0 / 64.0;

/// The two canvas columns, or rows, that a window's column or row may show. They are mostly the
/// same one. `None` is a bar.
pub type Sources = [Option<u32>; 2];

/// The sources of each of the window's columns, and of each of its rows.
pub fn sources(canvas: Size, window: Size) -> [Vec<Sources>; 2] {
    let Letterbox { scale, area } = Letterbox::new(canvas, window);
    let along = |pixels: u32, start: f64, texels: u32| {
        let texel = |at: f64| (0.0..f64::from(texels)).contains(&at).then_some(at as u32);
        let centres = (0..pixels).map(|pixel| (f64::from(pixel) + 0.5 - start) / scale);
        centres
            .map(|centre| {
                [
                    texel(centre + BOUNDARY_MARGIN),
                    texel(centre - BOUNDARY_MARGIN),
                ]
            })
            .collect()
    };
    [
        along(window.width, area.x, canvas.width),
        along(window.height, area.y, canvas.height),
    ]
}

/// A screenshot of a window's contents.
pub struct Screenshot<'a> {
    picture: &'a Picture,
    /// Some of its pixels that are not ignored.
    samples: Vec<(u32, u32)>,
}

impl Screenshot<'_> {
    pub fn new<'a>(picture: &'a Picture, ignored: &[Region]) -> Screenshot<'a> {
        let mut samples = smooth::samples(picture);
        samples.retain(|&(x, y)| !ignored.iter().any(|region| region.contains(x, y)));
        Screenshot { picture, samples }
    }

    /// The smooth scaling that brings the canvas nearest to the screenshot, unless taking the
    /// nearest texel does as well.
    pub fn smooth_scaling(&self, canvas: &Picture) -> Option<Smooth> {
        let [canvas_size, window] = [canvas, self.picture].map(picture::size);
        let [columns, rows] = sources(canvas_size, window);
        let sharp_error = |&(x, y): &(u32, u32)| {
            let wanted = self.picture[(x, y)];
            let texel = nearest_texel(canvas, columns[x as usize], rows[y as usize], wanted);
            (0..3)
                .map(|channel| u64::from(texel[channel].abs_diff(wanted[channel])))
                .sum::<u64>()
        };
        let sharp_distance: u64 = self.samples.iter().map(sharp_error).sum();
        let ways = Smooth::all(canvas_size, window)
            .into_iter()
            .map(|way| (self.distance(&way, canvas), way));
        let (distance, best) = ways.min_by_key(|(distance, _)| *distance)?;
        (distance < sharp_distance).then_some(best)
    }

    pub fn distance(&self, scaling: &Smooth, canvas: &Picture) -> u64 {
        scaling.distance(canvas, self.picture, &self.samples)
    }

    /// The canvas as the screenshot's window would show it.
    pub fn scale(&self, canvas: &Picture, scaling: Option<&Smooth>) -> Picture {
        if let Some(smooth) = scaling {
            return smooth.scale_like(canvas, self.picture);
        }
        let [columns, rows] = sources(picture::size(canvas), picture::size(self.picture));
        Picture::from_fn(self.picture.width(), self.picture.height(), |x, y| {
            nearest_texel(
                canvas,
                columns[x as usize],
                rows[y as usize],
                self.picture[(x, y)],
            )
        })
    }
}

/// Where drivers may disagree, this takes the texel that is nearer to the `wanted` one.
fn nearest_texel(
    canvas: &Picture,
    [left, right]: Sources,
    [top, bottom]: Sources,
    wanted: Rgba<u8>,
) -> Rgba<u8> {
    let texel =
        |x: Option<u32>, y: Option<u32>| x.zip(y).map_or(Rgba([0, 0, 0, 255]), |at| canvas[at]);
    let first = texel(left, top);
    if first == wanted || (left == right && top == bottom) {
        return first;
    }
    let choices = [
        first,
        texel(right, top),
        texel(left, bottom),
        texel(right, bottom),
    ];
    choices
        .into_iter()
        .min_by_key(|choice| error(choice.0, wanted.0))
        .unwrap_or(first)
}
