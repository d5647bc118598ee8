//! Tells a difference that a person can see from pixels that rounding has scattered.
//!
//! A shader that cuts at a threshold flips single pixels here and there when the last bit of a
//! number changes. A missing sprite or an extra outline changes pixels that lie together.

use std::collections::BTreeMap;

use super::difference::{Pair, error};
use crate::base::geometry::Region;

/// The smallest error that can be seen in a single pixel.
pub(super) const VISIBLE_ERROR: u8 = 8;

/// In this order, the pixels of a row are one range of a sorted map.
type RowColumn = (u32, u32);
/// A differing pixel and its error.
type Entry = (RowColumn, u8);

/// What makes a patch visible, in the canvas's pixels.
struct Rule {
    /// Pixels this near to each other belong to one patch.
    reach: u32,
    /// It is visible from this many pixels with a visible error,
    visible_pixels: f64,
    /// or from this many with any error over the tolerance.
    faint_pixels: f64,
}

const SOLID: Rule = Rule {
    reach: 2,
    visible_pixels: 4.0,
    faint_pixels: 16.0,
};
/// A dashed line, or a grid of dots.
const DOTTED: Rule = Rule {
    reach: 8,
    visible_pixels: 12.0,
    faint_pixels: f64::INFINITY,
};

/// The box round the first visible patch. `zoom` is the pair's size over the canvas's.
pub fn find_visible(pair: Pair, zoom: f64) -> Option<Region> {
    find(pair, zoom, &SOLID).or_else(|| find(pair, zoom, &DOTTED))
}

fn find(pair: Pair, zoom: f64, rule: &Rule) -> Option<Region> {
    let errors = pair
        .unequal()
        .map(|(x, y, ours, theirs)| ((y, x), error(ours, theirs)));
    let mut unvisited: BTreeMap<RowColumn, u8> = errors
        .filter(|(_, error)| *error > pair.tolerance)
        .collect();
    let pixel_side = zoom.max(1.0).ceil();
    let (pixel_area, reach) = (pixel_side.powi(2), rule.reach * pixel_side as u32);
    while let Some(first) = unvisited.pop_first() {
        let patch = flood_fill(first, &mut unvisited, reach);
        let visible = patch.iter().filter(|(_, error)| *error >= VISIBLE_ERROR);
        if visible.count() as f64 / pixel_area >= rule.visible_pixels
            || patch.len() as f64 / pixel_area >= rule.faint_pixels
        {
            return bounding_box(&patch);
        }
    }
    None
}

/// Takes from `unvisited` every pixel that steps of at most `reach` connect to the first.
fn flood_fill(first: Entry, unvisited: &mut BTreeMap<RowColumn, u8>, reach: u32) -> Vec<Entry> {
    let mut patch = vec![first];
    let mut visited = 0;
    while let Some(&((y, x), _)) = patch.get(visited) {
        for row in y.saturating_sub(reach)..=y + reach {
            let near = (row, x.saturating_sub(reach))..=(row, x + reach);
            let neighbours: Vec<_> = unvisited.range(near).map(|(at, _)| *at).collect();
            for at in neighbours {
                patch.extend(unvisited.remove_entry(&at));
            }
        }
        visited += 1;
    }
    patch
}

fn bounding_box(patch: &[Entry]) -> Option<Region> {
    let columns = patch.iter().map(|((_, x), _)| *x);
    let rows = patch.iter().map(|((y, _), _)| *y);
    let (x, y) = (columns.clone().min()?, rows.clone().min()?);
    Some(Region {
        x,
        y,
        width: columns.max()? - x + 1,
        height: rows.max()? - y + 1,
    })
}
