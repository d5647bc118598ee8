//! The font as one texture: white, with coverage in alpha, as an engine's font page is.

use image::Rgba;

use crate::base::geometry::{Point, Rect};
use crate::picture::Picture;
use crate::picture::font::{self, GLYPH_WIDTH, LINE_HEIGHT};

const COLUMNS: u32 = 16;
const ROWS: u32 = 6;
/// The cell after `~` is solid, for boxes.
const SOLID: char = '\x7f';

pub fn atlas() -> Picture {
    let mut atlas = Picture::from_pixel(COLUMNS * GLYPH_WIDTH, ROWS * LINE_HEIGHT, Rgba([255; 4]));
    for character in ' '..SOLID {
        let (column, row) = cell(character);
        for (x, y, coverage) in font::glyph(character) {
            atlas[(column * GLYPH_WIDTH + x, row * LINE_HEIGHT + y)][3] = coverage;
        }
    }
    atlas
}

/// Where each glyph of a line goes, and its part of the atlas.
pub fn layout(text: &str, at: Point) -> impl Iterator<Item = (Rect, Rect)> {
    let first = font::bounds(" ", at);
    let visible = (0..)
        .zip(text.chars().map(font::printable))
        .filter(|(_, character)| *character != ' ');
    visible.map(move |(index, character)| {
        (
            Rect {
                x: at.x + f64::from(index) * first.width,
                ..first
            },
            uv(character),
        )
    })
}

pub fn solid() -> Rect {
    let centre = uv(SOLID).centre();
    Rect::new(centre.x, centre.y, 0.0, 0.0)
}

fn cell(character: char) -> (u32, u32) {
    let index = u32::from(character) - u32::from(' ');
    (index % COLUMNS, index / COLUMNS)
}

fn uv(character: char) -> Rect {
    let (column, row) = cell(character);
    let (width, height) = (1.0 / f64::from(COLUMNS), 1.0 / f64::from(ROWS));
    Rect::new(
        f64::from(column) * width,
        f64::from(row) * height,
        width,
        height,
    )
}
