//! Tells a pixel that rounding has moved across an edge from a detail that only one picture has.

use super::difference::{Pair, Pixel, error};
use super::patch::VISIBLE_ERROR;
use crate::picture::Picture;

/// Counts the visibly different pixels that are not on an edge. On an edge, each picture has the
/// other's colour next to the pixel. `zoom` is the pair's size over the canvas's.
pub fn count_off_edge(pair: Pair, zoom: f64) -> usize {
    let search = Search {
        radius: zoom.ceil() as u32,
        slack: pair.tolerance.max(VISIBLE_ERROR - 1),
        is_scaled: zoom != 1.0,
    };
    pair.unequal()
        .filter(|&(_, _, ours, theirs)| error(ours, theirs) > search.slack)
        .filter(|&(x, y, ours, theirs)| {
            !search.finds(theirs, pair.ours, x, y) || !search.finds(ours, pair.theirs, x, y)
        })
        .count()
}

/// How a colour is looked for round a pixel.
struct Search {
    radius: u32,
    /// How far a channel may be off.
    slack: u8,
    /// Scaling may mix the two colours of an edge, so any colour between them counts.
    is_scaled: bool,
}

impl Search {
    fn finds(&self, color: Pixel, picture: &Picture, x: u32, y: u32) -> bool {
        let centre = picture[(x, y)].0;
        for row in y.saturating_sub(self.radius)..=y + self.radius {
            for column in x.saturating_sub(self.radius)..=x + self.radius {
                let Some(neighbour) = picture.get_pixel_checked(column, row) else {
                    continue;
                };
                let nearest = if self.is_scaled {
                    clamp_between(color, centre, neighbour.0)
                } else {
                    neighbour.0
                };
                if error(color, nearest) <= self.slack {
                    return true;
                }
            }
        }
        false
    }
}

fn clamp_between(color: Pixel, a: Pixel, b: Pixel) -> Pixel {
    std::array::from_fn(|c| color[c].clamp(a[c].min(b[c]), a[c].max(b[c])))
}
