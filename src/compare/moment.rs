//! Finds the time at which a capture was taken: a coarse scan, then bisection of its best minima.

use std::str::FromStr;

use anyhow::{Result, ensure};

use super::screenshot::{self, Sources};
use crate::base::geometry::{Region, Size};
use crate::picture::{self, Picture};
use crate::pipeline::parse_time;
use crate::system::terminal;

/// Frames a second. Between two, a planet's texture moves by less than two texels, so they are
/// still alike.
const SCAN_RATE: f64 = 30.0;
const MINIMA_REFINED: usize = 4;
const PRECISION: f64 = 2e-6;
/// The seconds that one search may cover.
const LONGEST_SPAN: f64 = 3600.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    pub from: f64,
    pub to: f64,
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Span, String> {
        let (from, to) = text
            .split_once("..")
            .ok_or("expected FROM..TO in seconds, such as 0..10")?;
        let (from, to) = (parse_time(from)?, parse_time(to)?);
        if from <= to {
            Ok(Span { from, to })
        } else {
            Err("FROM must not come after TO".into())
        }
    }
}

/// A capture, reduced to at most one of its pixels for each of the canvas's.
pub struct Capture {
    /// Runs of adjacent pixels: the first one's offset in a canvas's bytes, and their bytes.
    runs: Vec<(usize, Vec<u8>)>,
}

impl Capture {
    pub fn new(capture: &Picture, canvas: Size, ignored: &[Region]) -> Capture {
        let certain = |sources: Vec<Sources>| {
            let pairs = (0..).zip(sources).filter_map(|(pixel, [texel, other])| {
                Some((pixel, texel.filter(|_| texel == other)?))
            });
            let mut pairs: Vec<(u32, u32)> = pairs.collect();
            pairs.dedup_by_key(|(_, texel)| *texel);
            pairs
        };
        let [columns, rows] = screenshot::sources(canvas, picture::size(capture)).map(certain);
        let mut runs: Vec<(usize, Vec<u8>)> = Vec::new();
        for &(y, row) in &rows {
            for &(x, column) in columns
                .iter()
                .filter(|(x, _)| !ignored.iter().any(|region| region.contains(*x, y)))
            {
                let (offset, pixel) = (
                    (row as usize * canvas.width as usize + column as usize) * 4,
                    capture[(x, y)].0,
                );
                match runs.last_mut() {
                    Some((start, bytes)) if *start + bytes.len() == offset => bytes.extend(pixel),
                    _ => runs.push((offset, pixel.into())),
                }
            }
        }
        Capture { runs }
    }

    /// The sum of absolute differences.
    pub fn distance(&self, canvas: &Picture) -> u64 {
        let block = |(ours, theirs): (&[u8], &[u8])| {
            ours.iter()
                .zip(theirs)
                .map(|(a, b)| u32::from(a.abs_diff(*b)))
                .sum::<u32>()
        };
        let blocks = self.runs.iter().flat_map(|(start, bytes)| {
            canvas.as_raw()[*start..]
                .chunks(4096)
                .zip(bytes.chunks(4096))
        });
        blocks.map(block).map(u64::from).sum()
    }
}

/// The earliest time in `span` at which `distance` is least. An animation that repeats is
/// searched for one `period`, and one that moves in steps is tried in the middle of each.
pub fn find(
    span: Span,
    period: Option<f64>,
    step_rate: Option<f64>,
    mut distance: impl FnMut(f64) -> Result<u64>,
) -> Result<f64> {
    let Span { from, to } = span;
    let to = period.map_or(to, |period| to.min(from + period));
    ensure!(
        to - from <= LONGEST_SPAN,
        "--find-time covers at most {LONGEST_SPAN} seconds; narrow it down"
    );
    let rate = step_rate.unwrap_or(SCAN_RATE);
    let first = (from * rate).floor();
    let middle = if step_rate.is_some() { 0.5 } else { 0.0 };
    let count = ((to * rate).ceil() - first) as usize + 1;

    let progress = terminal::progress("searching", count);
    let mut try_time = |time: f64| {
        let time = time.clamp(from, to);
        anyhow::Ok((distance(time)?, time))
    };
    let scan = progress
        .wrap_iter(0..count)
        .map(|index| try_time((first + index as f64 + middle) / rate));
    let scan: Vec<(u64, f64)> = scan.collect::<Result<_>>()?;
    let is_minimum = |&index: &usize| {
        scan[index.saturating_sub(1)..count.min(index + 2)]
            .iter()
            .all(|near| near.0 >= scan[index].0)
    };
    let mut minima: Vec<(u64, f64)> = (0..count)
        .filter(is_minimum)
        .map(|index| scan[index])
        .collect();
    minima.sort_by_key(|minimum| minimum.0);
    minima.truncate(MINIMA_REFINED);

    for best in &mut minima {
        let mut step = 0.5 / rate;
        while step_rate.is_none() && step > PRECISION && best.0 > 0 {
            for tried in [try_time(best.1 - step)?, try_time(best.1 + step)?] {
                if tried.0 < best.0 {
                    *best = tried;
                }
            }
            step /= 2.0;
        }
    }
    let best = minima
        .iter()
        .min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    // Rounded as it is printed, so that `--time` gives the very same frame.
    Ok(best.map_or(from, |best| (best.1 * 1e6).round() / 1e6))
}
