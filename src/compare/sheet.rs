//! The picture that `--diff` writes: both sides and a heat map, labelled.

use image::imageops;

use super::difference::{Difference, Pair, error};
use crate::base::color::Color;
use crate::base::geometry::{Region, Size};
use crate::picture::font::{GLYPH_WIDTH, LINE_HEIGHT};
use crate::picture::{Picture, sketch};

const GAP: u32 = 10;
/// Room for the labels over small pictures.
const NARROWEST_PANEL: u32 = 40 * GLYPH_WIDTH;
const IGNORED: Color = Color::rgb(30, 50, 110);

pub fn draw(pair: Pair, difference: &Difference, [our_name, their_name]: [&str; 2]) -> Picture {
    let Size { width, height } = pair.size();
    let (panel, top) = (width.max(NARROWEST_PANEL), LINE_HEIGHT + 2 * GAP);
    let mut sheet = sketch::sheet(Size::new(3 * panel + 4 * GAP, top + height + GAP));
    let heat_label = format!(
        "error: red {} to white {}",
        u16::from(pair.tolerance) + 1,
        difference.max_error
    );
    let panels = [
        (format!("A: {our_name}"), over_checkerboard(pair.ours)),
        (format!("B: {their_name}"), over_checkerboard(pair.theirs)),
        (
            if difference.pixels_over > 0 {
                heat_label
            } else {
                "no error over the tolerance".into()
            },
            heat_map(pair, difference),
        ),
    ];
    for (index, (label, picture)) in (0..).zip(panels) {
        let left = GAP + index * (panel + GAP);
        // A long path loses its start, so that the file's name stays.
        let excess = label
            .chars()
            .count()
            .saturating_sub((panel / GLYPH_WIDTH) as usize);
        let label: String = label
            .chars()
            .take(3)
            .chain(label.chars().skip(3 + excess))
            .collect();
        sketch::label(&mut sheet, &label, left, GAP, Color::WHITE);
        imageops::replace(&mut sheet, &picture, left.into(), top.into());
    }
    sheet
}

/// Makes transparency visible.
fn over_checkerboard(picture: &Picture) -> Picture {
    let check = |x: u32, y: u32| {
        if (x / 8 + y / 8).is_multiple_of(2) {
            [110, 110, 110, 255]
        } else {
            [160, 160, 160, 255]
        }
    };
    let mut checked =
        Picture::from_fn(picture.width(), picture.height(), |x, y| check(x, y).into());
    picture
        .enumerate_pixels()
        .for_each(|(x, y, pixel)| sketch::blend(&mut checked, x, y, pixel.0));
    checked
}

fn heat_map(pair: Pair, difference: &Difference) -> Picture {
    let Size { width, height } = pair.size();
    // A dim copy of the picture shows where the errors lie in it.
    let mut map = Picture::from_fn(width, height, |x, y| {
        let grey = pair.ours[(x, y)].0[..3]
            .iter()
            .map(|channel| channel / 15)
            .sum();
        [grey, grey, grey, 255].into()
    });
    for &Region {
        x,
        y,
        width: wide,
        height: high,
    } in pair.ignored
    {
        let (wide, high) = (
            wide.min(width.saturating_sub(x)),
            high.min(height.saturating_sub(y)),
        );
        sketch::fill(
            &mut map,
            Region {
                x,
                y,
                width: wide,
                height: high,
            },
            IGNORED,
        );
    }
    for (x, y, ours, theirs) in pair.unequal() {
        if let Some(excess) = error(ours, theirs)
            .checked_sub(pair.tolerance)
            .filter(|&excess| excess > 0)
        {
            let heat = 2.0 * f32::from(excess - 1)
                / f32::from(difference.max_error - pair.tolerance - 1).max(1.0);
            map[(x, y)].0 = [255, (heat * 255.0) as u8, ((heat - 1.0) * 255.0) as u8, 255];
        }
    }
    map
}
