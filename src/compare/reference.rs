//! The bundled frames from the original engines, and the verdict on a driver's version of each.

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::difference::{Difference, Pair};
use crate::base::geometry::Size;
use crate::picture::{self, Picture};
use crate::pipeline::{Effect, Options, Target};

const CASES: &str = include_str!("../../assets/reference/cases.tsv");

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_bytes!(concat!("../../assets/reference/", $name)))),*]
    };
}

static FILES: &[(&str, &[u8])] = files![
    "inputs/globe.png" "inputs/over.png" "inputs/under.png"
    "love/moon_1.25.png" "love/moon_7.5.png" "love/planet_0.png" "love/planet_1.25.png" "love/planet_7.5.png"
    "gamemaker/circle_0_0_0.png" "gamemaker/circle_100_60_2.png" "gamemaker/circle_320_240_-2.png"
    "gamemaker/circle_320_240_100.png" "gamemaker/circle_600_30_421.png"
    "sandbox/water_0.png" "sandbox/water_1.png" "sandbox/water_10.png"
    "unity/water_post_0.png" "unity/water_post_1.png" "unity/water_post_10.png"
];

/// Rounding may move what a pixel samples by this much of a pixel.
const ROUNDING_REACH: f64 = 1.0 / 4.0;
/// The share of pixels that may be off by even more, as a multiple of a case's `max_percent`. At a
/// planet's limb one pixel spans many texels, and exact maths differs there from the reference's
/// `asin` in 0.05% of the pixels. After a one-pixel shift, over 3% are off by more.
const ROUNDING_OUTLIERS: f64 = 5.0;

fn file(name: &str) -> Result<&'static [u8]> {
    FILES
        .iter()
        .find(|(bundled, _)| *bundled == name)
        .map(|(_, bytes)| *bytes)
        .with_context(|| format!("{name} is not bundled"))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Within the case's tolerance.
    Match,
    /// The same picture, computed with other rounding.
    Rounding,
    Wrong,
}

/// One row of `cases.tsv`.
pub struct Case {
    frame: &'static str,
    pub tolerance: u8,
    pub max_percent: f64,
    arguments: &'static str,
}

pub fn cases() -> Result<Vec<Case>> {
    let parse = |row: &'static str| match row.split('\t').collect::<Vec<_>>()[..] {
        [frame, tolerance, percent, arguments] => Ok(Case {
            frame,
            tolerance: tolerance.parse()?,
            max_percent: percent.parse()?,
            arguments,
        }),
        _ => bail!("cases.tsv has a row without four columns: {row}"),
    };
    CASES.lines().skip(1).map(parse).collect()
}

impl Case {
    /// The engine's folder and the case's own name.
    pub fn names(&self) -> (&'static str, &'static str) {
        self.frame
            .trim_end_matches(".png")
            .split_once('/')
            .unwrap_or_default()
    }

    pub fn reference(&self) -> Result<Picture> {
        picture::decode(file(self.frame)?, Size::MAX_SIDE)
    }

    pub fn effect(&self) -> Result<Effect> {
        let mut words = self.arguments.split(' ');
        let target = Target::parse(words.next().unwrap_or_default().into())?;
        let mut options = Options::parse(words)?;
        for texture in options
            .textures
            .iter_mut()
            .map(|texture| &mut texture.value)
        {
            texture.bundled = Some(file(&texture.path.to_string_lossy())?);
        }
        Ok(Effect::of(target, options))
    }

    pub fn judge(&self, ours: &Picture, reference: &Picture) -> (Difference, Verdict) {
        let pair = Pair {
            ours,
            theirs: reference,
            tolerance: self.tolerance,
            ignored: &[],
        };
        let difference = pair.measure();
        let verdict = if difference.percent_over <= self.max_percent {
            Verdict::Match
        } else if 100.0 * beyond_rounding(pair) as f64 / difference.pixels as f64
            <= ROUNDING_OUTLIERS * self.max_percent
        {
            Verdict::Rounding
        } else {
            Verdict::Wrong
        };
        (difference, verdict)
    }
}

/// Counts the pixels that are off by more than rounding explains: one level over the tolerance,
/// plus a part of the step to the most different neighbour. A shift is off by that whole step.
fn beyond_rounding(pair: Pair) -> usize {
    let is_beyond = |&(x, y, ours, theirs): &(u32, u32, [u8; 4], [u8; 4])| {
        let around = |at: u32| at.saturating_sub(1)..=at + 1;
        let neighbours = around(y)
            .flat_map(|y| around(x).filter_map(move |x| pair.theirs.get_pixel_checked(x, y)));
        let step = neighbours
            .map(|neighbour| super::error(neighbour.0, theirs))
            .max()
            .unwrap_or(0);
        f64::from(super::error(ours, theirs))
            > f64::from(pair.tolerance) + 1.0 + f64::from(step) * ROUNDING_REACH
    };
    pair.unequal().filter(is_beyond).count()
}
