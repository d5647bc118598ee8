//! Tells a difference that a person can see from pixels that rounding has scattered.
//!
//! A shader that cuts at a threshold flips single pixels here and there when the last bit of a
//! number changes. A missing sprite or an extra outline changes pixels that lie together.

use std::collections::BTreeMap;

use super::difference::{Pair, error};
use crate::base::geometry::Region;

/// Pixels this near to each other belong together, so that a dotted line is one patch.
const REACH: u32 = 2;
/// An error from this up is plain to see.
const PLAIN_ERROR: u8 = 8;
/// A patch is visible from this many pixels, each with a plain error,
const PLAIN_PIXELS: f64 = 4.0;
/// or from this many with any error over the tolerance.
const FAINT_PIXELS: f64 = 16.0;

/// The box round the first visible patch. `zoom` is how many of the pair's pixels stand for one of
/// the canvas's along a side.
pub fn find_visible(pair: Pair, zoom: f64) -> Option<Region> {
    let errors = pair
        .unequal()
        .map(|(x, y, ours, theirs)| ((y, x), error(ours, theirs)));
    let mut unvisited: BTreeMap<(u32, u32), u8> = errors
        .filter(|(_, error)| *error > pair.tolerance)
        .collect();
    let pixel_area = zoom.max(1.0).ceil().powi(2);
    while let Some(first) = unvisited.pop_first() {
        let mut patch = vec![first];
        let mut visited = 0;
        while let Some(&((y, x), _)) = patch.get(visited) {
            let around = |at: u32| at.saturating_sub(REACH)..=at + REACH;
            for neighbour in around(y).flat_map(|y| around(x).map(move |x| (y, x))) {
                patch.extend(unvisited.remove_entry(&neighbour));
            }
            visited += 1;
        }
        let plain = patch
            .iter()
            .filter(|(_, error)| *error >= PLAIN_ERROR)
            .count();
        if plain as f64 / pixel_area >= PLAIN_PIXELS
            || patch.len() as f64 / pixel_area >= FAINT_PIXELS
        {
            let (columns, rows) = (
                patch.iter().map(|((_, x), _)| *x),
                patch.iter().map(|((y, _), _)| *y),
            );
            let (x, y) = (columns.clone().min()?, rows.clone().min()?);
            return Some(Region {
                x,
                y,
                width: columns.max()? - x + 1,
                height: rows.max()? - y + 1,
            });
        }
    }
    None
}
