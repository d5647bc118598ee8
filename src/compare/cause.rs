//! Tries the usual porting mistakes on two pictures that differ, and names the one that fits.

use std::collections::HashSet;
use std::fmt;
use std::sync::LazyLock;

use serde::Serialize;

use super::difference::{Difference, Pair, Pixel, error};
use crate::base::color::srgb_to_linear;
use crate::base::geometry::Size;

/// A cause must remove this share of the difference, which leaves room for an FPS counter.
pub const EXPLAINED: f64 = 0.95;
/// How many of the differing pixels a cause is tried on before the whole picture.
const SAMPLE_PIXELS: usize = 2000;

/// What was done to the first picture to get the second.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    /// A side was drawn on ES, and at full precision the two agree.
    Precision,
    OnlyAlpha,
    FlippedVertically,
    FlippedHorizontally,
    TurnedHalfway,
    RedBlueSwapped,
    /// The second is lighter.
    GammaTooOften,
    /// The second is darker.
    GammaTooSeldom,
    AlphaMultipliedInFirst,
    AlphaMultipliedInSecond,
    Shifted {
        dx: i32,
        dy: i32,
    },
}

/// The exact sRGB curve and the power 2.2, each as tables that encode and decode.
static GAMMAS: LazyLock<[[[u8; 256]; 2]; 2]> = LazyLock::new(|| {
    let table = |curve: fn(f64) -> f64| {
        std::array::from_fn(|level| (curve(level as f64 / 255.0) * 255.0).round() as u8)
    };
    let encode = |c: f64| {
        if c < 0.003_130_8 {
            c * 12.92
        } else {
            1.055 * c.powf(1.0 / 2.4) - 0.055
        }
    };
    [
        [table(encode), table(srgb_to_linear)],
        [table(|c| c.powf(1.0 / 2.2)), table(|c| c.powf(2.2))],
    ]
});

pub fn find(pair: Pair, difference: &Difference) -> Option<Cause> {
    use Cause::*;
    let sample = pair.sample_over_tolerance(difference.pixels_over / SAMPLE_PIXELS + 1);
    let allowed = (difference.pixels_over as f64 * (1.0 - EXPLAINED)) as usize;

    let mut shifts: Vec<(i32, i32)> = (-2..=2)
        .flat_map(|dx| (-2..=2).map(move |dy| (dx, dy)))
        .collect();
    shifts.sort_by_key(|(dx, dy)| dx * dx + dy * dy);
    let others = [
        OnlyAlpha,
        FlippedVertically,
        FlippedHorizontally,
        TurnedHalfway,
        RedBlueSwapped,
    ];
    let tones = [
        AlphaMultipliedInSecond,
        AlphaMultipliedInFirst,
        GammaTooOften,
        GammaTooSeldom,
    ];
    let causes = others
        .into_iter()
        .chain(tones)
        .chain(shifts[1..].iter().map(|&(dx, dy)| Shifted { dx, dy }));
    causes
        .filter(|cause| cause.fits_sample(pair, &sample))
        .filter_map(|cause| Some((cause.count_misfits(pair, allowed)?, cause)))
        .min_by_key(|(misfits, _)| *misfits)
        .map(|(_, cause)| cause)
}

impl Cause {
    /// A quick test on some of the differing pixels.
    fn fits_sample(self, pair: Pair, sample: &[(u32, u32)]) -> bool {
        let (mut fits, mut misfits) = (0, 0);
        for &(x, y) in sample {
            match self.fits(pair, x, y) {
                Some(true) => fits += 1,
                Some(false) => misfits += 1,
                // A shift brings in unknown pixels at the border.
                None => {}
            }
        }
        misfits <= sample.len() / 10 && fits * 2 > sample.len() && self.has_evidence(pair, sample)
    }

    /// How many pixels of the whole picture do not fit, or `None` if more than `allowed`.
    fn count_misfits(self, pair: Pair, allowed: usize) -> Option<usize> {
        let Size { width, height } = pair.size();
        let mut misfits = 0;
        for y in 0..height {
            misfits += (0..width)
                .filter(|&x| self.fits(pair, x, y) == Some(false) && !pair.is_ignored(x, y))
                .count();
            if misfits > allowed {
                return None;
            }
        }
        Some(misfits)
    }

    /// Whether the differing pixels fit this cause by more than chance.
    fn has_evidence(self, pair: Pair, differing: &[(u32, u32)]) -> bool {
        let fitting = differing
            .iter()
            .filter(|&&(x, y)| self.fits(pair, x, y) == Some(true));
        let pixels = fitting.map(|&at| (pair.ours[at].0, pair.theirs[at].0));
        match self {
            // Any colour times an alpha of 0 is black, so only partly transparent pixels count.
            Cause::AlphaMultipliedInFirst | Cause::AlphaMultipliedInSecond => {
                let is_darkened = |(ours, theirs): &(Pixel, Pixel)| {
                    (1..255).contains(&ours[3].min(theirs[3]))
                        && error([ours[0], ours[1], ours[2], theirs[3]], *theirs) > pair.tolerance
                };
                pixels.filter(is_darkened).count() * 2 > differing.len()
            }
            // One pair of levels may lie on a gamma curve by chance, so it takes two.
            Cause::GammaTooOften | Cause::GammaTooSeldom => {
                let levels = pixels.flat_map(|(ours, _)| [ours[0], ours[1], ours[2]]);
                levels
                    .filter(|level| (1..255).contains(level))
                    .collect::<HashSet<u8>>()
                    .len()
                    > 1
            }
            _ => true,
        }
    }

    /// Whether the second picture has at (x, y) what this cause would put there, if that is known.
    #[inline]
    fn fits(self, pair: Pair, x: u32, y: u32) -> Option<bool> {
        let Size { width, height } = pair.size();
        let (from_x, from_y) = match self {
            Cause::FlippedVertically => (x, height - 1 - y),
            Cause::FlippedHorizontally => (width - 1 - x, y),
            Cause::TurnedHalfway => (width - 1 - x, height - 1 - y),
            Cause::Shifted { dx, dy } => (x.checked_add_signed(-dx)?, y.checked_add_signed(-dy)?),
            _ => (x, y),
        };
        let (ours, theirs) = (
            pair.ours.get_pixel_checked(from_x, from_y)?.0,
            pair.theirs[(x, y)].0,
        );
        let [red, green, blue, alpha] = ours;
        // Arithmetic on 8-bit values rounds once more.
        let slack = pair.tolerance.max(1);
        Some(match self {
            Cause::OnlyAlpha => error([red, green, blue, theirs[3]], theirs) <= pair.tolerance,
            Cause::RedBlueSwapped => error([blue, green, red, alpha], theirs) <= pair.tolerance,
            Cause::GammaTooOften => is_encoded(ours, theirs, slack),
            Cause::GammaTooSeldom => is_encoded(theirs, ours, slack),
            Cause::AlphaMultipliedInSecond => is_multiplied(ours, theirs, slack),
            Cause::AlphaMultipliedInFirst => is_multiplied(theirs, ours, slack),
            _ => error(ours, theirs) <= pair.tolerance,
        })
    }
}

/// Either picture may be the one that lost levels to rounding, so both directions are tried.
fn is_encoded(dark: Pixel, light: Pixel, slack: u8) -> bool {
    let near = |table: &[u8; 256], from: u8, to: u8| table[usize::from(from)].abs_diff(to) <= slack;
    let fits = |[encode, decode]: &[[u8; 256]; 2]| {
        (0..3).all(|c| near(encode, dark[c], light[c]) || near(decode, light[c], dark[c]))
    };
    dark[3].abs_diff(light[3]) <= slack && GAMMAS.iter().any(fits)
}

/// One of the pictures may have been made opaque since, or have had its alpha squared as well.
fn is_multiplied(plain: Pixel, multiplied: Pixel, slack: u8) -> bool {
    let alpha = if plain[3] == 255 {
        multiplied[3]
    } else {
        plain[3]
    };
    let times_alpha = |value: u8| ((u16::from(value) * u16::from(alpha) + 127) / 255) as u8;
    let colors_fit =
        (0..3).all(|channel| times_alpha(plain[channel]).abs_diff(multiplied[channel]) <= slack);
    colors_fit
        && [alpha, times_alpha(alpha), 255]
            .iter()
            .any(|expected| expected.abs_diff(multiplied[3]) <= slack)
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match *self {
            Cause::Precision => {
                "mediump precision on ES: with 32 bits the two agree; `quadfx check --on mediump` tries fixes"
            }
            Cause::OnlyAlpha => "only alpha differs; the colours are the same",
            Cause::FlippedVertically => {
                "flipped vertically; the engines disagree on which way y runs"
            }
            Cause::FlippedHorizontally => "flipped horizontally",
            Cause::TurnedHalfway => "flipped both vertically and horizontally",
            Cause::RedBlueSwapped => "red and blue are swapped; one side reads BGRA as RGBA",
            Cause::GammaTooOften => {
                "gamma is applied once too often in B, or once too seldom in A; B is lighter"
            }
            Cause::GammaTooSeldom => {
                "gamma is applied once too seldom in B, or once too often in A; B is darker"
            }
            Cause::AlphaMultipliedInFirst => {
                "alpha is multiplied twice in A; blend it as premultiplied"
            }
            Cause::AlphaMultipliedInSecond => {
                "alpha is multiplied twice in B; blend it as premultiplied"
            }
            Cause::Shifted { dx, dy } => {
                let part = |by: i32, less, more| {
                    (by != 0)
                        .then(|| format!("{} px {}", by.abs(), if by < 0 { less } else { more }))
                };
                let parts: Vec<String> = [part(dx, "left", "right"), part(dy, "up", "down")]
                    .into_iter()
                    .flatten()
                    .collect();
                return write!(formatter, "B is shifted {}", parts.join(" and "));
            }
        })
    }
}
