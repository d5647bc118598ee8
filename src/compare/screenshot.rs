//! Relates a canvas to a screenshot of a window that shows it scaled, between black bars.

use super::difference::error;
use crate::base::geometry::{Letterbox, Size};
use crate::picture::{self, Picture};

/// How near, in texels, a pixel's centre must be to a boundary for drivers to disagree.
const DOUBT: f64 = 1.0 / 64.0;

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
            .map(|centre| [texel(centre + DOUBT), texel(centre - DOUBT)])
            .collect()
    };
    [
        along(window.width, area.x, canvas.width),
        along(window.height, area.y, canvas.height),
    ]
}

/// The canvas as the screenshot's window would show it. Where drivers may disagree, this takes
/// the texel that is nearer to the screenshot.
pub fn scale_like(canvas: &Picture, screenshot: &Picture) -> Picture {
    let [columns, rows] = sources(picture::size(canvas), picture::size(screenshot));
    let texel = |x: Option<u32>, y: Option<u32>| {
        x.zip(y)
            .map_or(image::Rgba([0, 0, 0, 255]), |at| canvas[at])
    };
    Picture::from_fn(screenshot.width(), screenshot.height(), |x, y| {
        let ([left, right], [top, bottom]) = (columns[x as usize], rows[y as usize]);
        let (first, wanted) = (texel(left, top), screenshot[(x, y)]);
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
    })
}
