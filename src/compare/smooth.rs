//! Relates a canvas to a screenshot of a window that scaled it smoothly, as GameMaker does.

use crate::base::geometry::{Letterbox, Rect, Size};
use crate::picture::{self, Picture};

/// About this many of a screenshot's pixels are looked at to tell how well a way of scaling fits.
const SAMPLES: usize = 20_000;
/// GPUs interpolate in fixed point, so they are off by up to this share of the contrast between them.
const WEIGHT_ERROR: f32 = 1.0 / 64.0;

/// The canvas columns, or rows, that make up one of the window's, each with its weight.
/// A bar has none.
type Mix = Vec<(u32, f32)>;

/// One way in which a window may have scaled the canvas.
pub struct Smooth {
    columns: Vec<Mix>,
    rows: Vec<Mix>,
}

impl Smooth {
    /// Between bars that may or may not end on whole pixels, or stretched. Shrinking either reads
    /// the four nearest texels, as a GPU does, or averages all of them, as an image editor does.
    pub fn all(canvas: Size, window: Size) -> Vec<Smooth> {
        let exact = Letterbox::new(canvas, window).area;
        let snap = |round: fn(f64) -> f64| {
            Size::new(round(exact.width) as u32, round(exact.height) as u32)
                .rect()
                .snapped_to_centre(window)
        };
        let mut areas = vec![exact, snap(f64::round), snap(f64::floor), window.rect()];
        areas.dedup();
        let mut ways = Vec::new();
        for Rect {
            x,
            y,
            width,
            height,
        } in areas
        {
            let shrinks = width < f64::from(canvas.width) || height < f64::from(canvas.height);
            for averages in [false].into_iter().chain(shrinks.then_some(true)) {
                ways.push(Smooth {
                    columns: mixes(window.width, x, width, canvas.width, averages),
                    rows: mixes(window.height, y, height, canvas.height, averages),
                });
            }
        }
        ways
    }

    /// The canvas as that window would show it, with each pixel as near to the screenshot as a
    /// driver's rounding allows.
    pub fn scale_like(&self, canvas: &Picture, screenshot: &Picture) -> Picture {
        Picture::from_fn(screenshot.width(), screenshot.height(), |x, y| {
            let mut pixel = screenshot[(x, y)];
            for (channel, (level, slack)) in pixel.0.iter_mut().zip(self.pixel(canvas, x, y)) {
                *channel = f32::from(*channel)
                    .clamp(level - slack, level + slack)
                    .round() as u8;
            }
            pixel[3] = 255;
            pixel
        })
    }

    /// The sum of the errors at the sample pixels.
    pub fn distance(&self, canvas: &Picture, screenshot: &Picture, samples: &[(u32, u32)]) -> u64 {
        let error = |&(x, y): &(u32, u32)| {
            let channels = self
                .pixel(canvas, x, y)
                .into_iter()
                .zip(screenshot[(x, y)].0);
            channels
                .map(|((level, _), wanted)| (level - f32::from(wanted)).abs().round() as u64)
                .sum::<u64>()
        };
        samples.iter().map(error).sum()
    }

    /// Red, green and blue, each with how far a driver may be from it.
    #[inline]
    fn pixel(&self, canvas: &Picture, x: u32, y: u32) -> [(f32, f32); 3] {
        let (mut sum, mut least, mut most) = ([0.0; 3], [255; 3], [0u8; 3]);
        for &(row, row_weight) in &self.rows[y as usize] {
            for &(column, column_weight) in &self.columns[x as usize] {
                let texel = canvas[(column, row)];
                for channel in 0..3 {
                    sum[channel] += f32::from(texel[channel]) * row_weight * column_weight;
                    least[channel] = texel[channel].min(least[channel]);
                    most[channel] = texel[channel].max(most[channel]);
                }
            }
        }
        let mut levels = [(0.0, 0.0); 3];
        for channel in 0..3 {
            let contrast = f32::from(most[channel].saturating_sub(least[channel]));
            // Mixing rounds once for each direction. A flat colour comes out exactly.
            levels[channel] = (sum[channel], contrast.min(1.0) + contrast * WEIGHT_ERROR);
        }
        levels
    }
}

/// Pixels that are spread evenly over a picture. A step that divided the width would hit the same
/// columns in every row.
pub fn samples(picture: &Picture) -> Vec<(u32, u32)> {
    let size = picture::size(picture);
    let width = size.width as usize;
    let step = (size.pixels() / SAMPLES + 1..)
        .find(|step| *step == 1 || !width.is_multiple_of(*step))
        .unwrap_or(1);
    (0..size.pixels())
        .step_by(step)
        .map(|index| ((index % width) as u32, (index / width) as u32))
        .collect()
}

/// The mix for each of a window's `pixels`, where `texels` are shown from `start` over `length`.
fn mixes(pixels: u32, start: f64, length: f64, texels: u32, averages: bool) -> Vec<Mix> {
    let texels_per_pixel = f64::from(texels) / length;
    let radius = if averages {
        texels_per_pixel.max(1.0)
    } else {
        1.0
    };
    let mix = |pixel: u32| {
        let centre = (f64::from(pixel) + 0.5 - start) * texels_per_pixel;
        if !(0.0..f64::from(texels)).contains(&centre) {
            return Mix::new();
        }
        let near = (centre - radius) as u32..((centre + radius).ceil() as u32).min(texels);
        let weights = near.map(|texel| {
            (
                texel,
                1.0 - (f64::from(texel) + 0.5 - centre).abs() / radius,
            )
        });
        let weights: Vec<(u32, f64)> = weights.filter(|(_, weight)| *weight > 0.0).collect();
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        weights
            .into_iter()
            .map(|(texel, weight)| (texel, (weight / total) as f32))
            .collect()
    };
    (0..pixels).map(mix).collect()
}
