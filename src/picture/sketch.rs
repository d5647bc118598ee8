//! Boxes and labels on a picture in memory, for reports that must work without GL.

use image::{Pixel, Rgba};

use super::Picture;
use crate::base::color::Color;
use crate::base::geometry::{Region, Size};
use crate::picture::font;

pub const PAPER: Color = Color::rgb(24, 26, 32);

pub fn sheet(size: Size) -> Picture {
    Picture::from_pixel(size.width, size.height, Rgba(PAPER.0))
}

pub fn fill(picture: &mut Picture, region: Region, color: Color) {
    for y in region.y..region.y + region.height {
        for x in region.x..region.x + region.width {
            blend(picture, x, y, color.0);
        }
    }
}

pub fn label(
    picture: &mut Picture,
    text: &str,
    left: u32,
    top: u32,
    Color([red, green, blue, _]): Color,
) {
    for (column, character) in (0..).zip(text.chars()) {
        for (x, y, coverage) in font::glyph(character) {
            blend(
                picture,
                left + column * font::GLYPH_WIDTH + x,
                top + y,
                [red, green, blue, coverage],
            );
        }
    }
}

/// Mixes a colour into an opaque picture.
pub fn blend(picture: &mut Picture, x: u32, y: u32, color: [u8; 4]) {
    if let Some(pixel) = picture.get_pixel_mut_checked(x, y) {
        pixel.blend(&Rgba(color));
        pixel[3] = 255;
    }
}
