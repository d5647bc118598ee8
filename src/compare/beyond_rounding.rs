//! Tells what coarse arithmetic has ruined from what it has only rounded, or moved by a pixel.

use super::difference::{Pixel, error};
use crate::picture::Picture;

/// How far an edge may move. A 16-bit coordinate alone is off by a pixel at a phone's width.
pub const REACH: u32 = 2;
/// How far a channel may lie outside the range that the other picture has nearby.
const ROUNDING: u8 = 16;

/// Counts the pixels in these rows at which one picture has a colour that the other has nowhere near.
pub fn count_beyond_rounding(
    first: &Picture,
    second: &Picture,
    rows: impl Iterator<Item = u32>,
) -> usize {
    let is_beyond = |&at: &(u32, u32)| {
        let (a, b) = (first[at].0, second[at].0);
        a != b && error(a, b) > ROUNDING && (is_foreign(a, second, at) || is_foreign(b, first, at))
    };
    rows.flat_map(|y| (0..first.width()).map(move |x| (x, y)))
        .filter(is_beyond)
        .count()
}

fn is_foreign(color: Pixel, picture: &Picture, (x, y): (u32, u32)) -> bool {
    let (mut least, mut most) = ([255u8; 4], [0u8; 4]);
    for row in y.saturating_sub(REACH)..(y + REACH + 1).min(picture.height()) {
        for column in x.saturating_sub(REACH)..(x + REACH + 1).min(picture.width()) {
            let neighbour = picture[(column, row)].0;
            least = std::array::from_fn(|channel| least[channel].min(neighbour[channel]));
            most = std::array::from_fn(|channel| most[channel].max(neighbour[channel]));
        }
    }
    let nearest =
        std::array::from_fn(|channel| color[channel].clamp(least[channel], most[channel]));
    error(color, nearest) > ROUNDING
}
