//! Tells a difference that a person can see from pixels that rounding has scattered.
//!
//! A shader that cuts at a threshold flips single pixels here and there when the last bit of a
//! number changes. A missing sprite or an extra outline changes pixels that lie together.

use std::collections::BTreeMap;

use super::difference::{Pair, error};
use crate::base::geometry::Region;

/// An error from this up is plain to see.
const PLAIN_ERROR: u8 = 8;

/// What makes a patch visible, in the canvas's pixels.
struct Rule {
    /// Pixels this near to each other belong to one patch.
    reach: u32,
    /// It is visible from this many pixels with a plain error,
    plain_pixels: f64,
    /// or from this many with any error over the tolerance.
    faint_pixels: f64,
}

const SOLID: Rule = Rule {
    reach: 2,
    plain_pixels: 4.0,
    faint_pixels: 16.0,
};
/// A dashed line, or a grid of dots.
const DOTTED: Rule = Rule {
    reach: 8,
    plain_pixels: 12.0,
    faint_pixels: f64::INFINITY,
};

/// The box round the first visible patch. `zoom` is how many of the pair's pixels stand for one of
/// the canvas's along a side.
pub fn find_visible(pair: Pair, zoom: f64) -> Option<Region> {
    find(pair, zoom, &SOLID).or_else(|| find(pair, zoom, &DOTTED))
}

fn find(pair: Pair, zoom: f64, rule: &Rule) -> Option<Region> {
    let errors = pair
        .unequal()
        .map(|(x, y, ours, theirs)| ((y, x), error(ours, theirs)));
    let mut unvisited: BTreeMap<(u32, u32), u8> = errors
        .filter(|(_, error)| *error > pair.tolerance)
        .collect();
    let pixel_side = zoom.max(1.0).ceil();
    let (pixel_area, reach) = (pixel_side.powi(2), rule.reach * pixel_side as u32);
    while let Some(first) = unvisited.pop_first() {
        let mut patch = vec![first];
        let mut visited = 0;
        while let Some(&((y, x), _)) = patch.get(visited) {
            for row in y.saturating_sub(reach)..=y + reach {
                let near = (row, x.saturating_sub(reach))..=(row, x + reach);
                let neighbours: Vec<_> = unvisited.range(near).map(|(at, _)| *at).collect();
                patch.extend(
                    neighbours
                        .iter()
                        .filter_map(|at| unvisited.remove_entry(at)),
                );
            }
            visited += 1;
        }
        let plain = patch
            .iter()
            .filter(|(_, error)| *error >= PLAIN_ERROR)
            .count();
        if plain as f64 / pixel_area >= rule.plain_pixels
            || patch.len() as f64 / pixel_area >= rule.faint_pixels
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
