//! The one font: printable ASCII in Noto Sans Mono Bold, already rasterised.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::base::geometry::{Point, Rect};

pub const GLYPH_WIDTH: u32 = get_raster_width(FontWeight::Bold, RasterHeight::Size20) as u32;
pub const LINE_HEIGHT: u32 = RasterHeight::Size20.val() as u32;

/// The character that stands for `character` on screen.
pub fn printable(character: char) -> char {
    match character {
        ' '..='~' => character,
        'Ö' => 'O',
        _ if character.is_whitespace() => ' ',
        _ => '?',
    }
}

/// Each pixel of a glyph: x, y and coverage.
pub fn glyph(character: char) -> impl Iterator<Item = (u32, u32, u8)> {
    let raster = get_raster(printable(character), FontWeight::Bold, RasterHeight::Size20);
    let rows = raster.into_iter().flat_map(|raster| raster.rows());
    (0..)
        .zip(rows)
        .flat_map(|(y, row)| (0..).zip(row).map(move |(x, &coverage)| (x, y, coverage)))
}

/// The area of one line of text.
pub fn bounds(text: &str, at: Point) -> Rect {
    Rect::new(
        at.x,
        at.y,
        text.chars().count() as f64 * f64::from(GLYPH_WIDTH),
        LINE_HEIGHT.into(),
    )
}
