//! Tells a change in speed from noise.
//!
//! Frames that follow each other share their luck, so the confidence interval of one run says
//! too little about the next. The spread between rounds says more.

use super::report::{Benchmark, Change, Timing, Trend};
use crate::base::statistics::sorted;

/// No change below these counts, however quiet the baseline was.
const LEAST_NOISE: f64 = 0.10;
const LEAST_NOISE_MS: f64 = 0.02;
/// What slows an empty frame slows the drawing of a full one as well as its showing.
const DRIFT_WEIGHT: f64 = 2.0;
/// An empty frame that takes this many times as long, or longer, is more than drift.
const MOST_DRIFT: f64 = 2.5;

/// How much longer an empty frame takes than it did, as far as the machine's state can explain it.
pub fn drift_ms(old_empty_ms: f64, new_empty_ms: f64) -> f64 {
    let is_plausible = (1.0 / MOST_DRIFT..MOST_DRIFT).contains(&(new_empty_ms / old_empty_ms));
    if is_plausible {
        new_empty_ms - old_empty_ms
    } else {
        0.0
    }
}

/// A result is slower only if even its best round is, and faster only if even its worst is.
pub fn compare(old: &Timing, new: &Timing, drift_ms: f64) -> Change {
    let old_median_ms = old.frame.median_ms;
    let old_rounds = sorted(old.round_medians_ms.iter().copied());
    // One round at each end may have been disturbed.
    let spread = match old_rounds[..] {
        [_, low, .., high, _] | [low, .., high] => high / low - 1.0,
        _ => 0.0,
    };
    // Drift excuses only a change in its own direction.
    let excused_ms =
        DRIFT_WEIGHT * (drift_ms * (new.frame.median_ms - old_median_ms).signum()).max(0.0);
    let noise =
        spread.max(LEAST_NOISE).max(LEAST_NOISE_MS / old_median_ms) + excused_ms / old_median_ms;
    let all_rounds = |test: &dyn Fn(f64) -> bool| {
        new.round_medians_ms
            .iter()
            .all(|median| test(median / old_median_ms))
    };
    let verdict = if all_rounds(&|ratio| ratio > 1.0 + noise) {
        Trend::Slower
    } else if all_rounds(&|ratio| ratio < 1.0 / (1.0 + noise)) {
        Trend::Faster
    } else {
        Trend::Same
    };
    Change {
        old_median_ms,
        percent: 100.0 * (new.frame.median_ms / old_median_ms - 1.0),
        noise_percent: 100.0 * noise,
        verdict,
    }
}

/// Sets each result against the old one for its target.
pub fn apply(old: &Benchmark, new: &mut Benchmark) {
    // With other settings an empty frame is other work, and says nothing of the machine.
    let is_alike = mismatches(old, new).is_empty();
    for entry in &mut new.results {
        entry.baseline = old.entry(&entry.target).map(|saved| {
            let drift = if is_alike {
                drift_ms(saved.empty_frame_ms, entry.empty_frame_ms)
            } else {
                0.0
            };
            compare(&saved.timing, &entry.timing, drift)
        });
    }
}

/// What makes two reports unlike, other than their times.
pub fn mismatches(old: &Benchmark, new: &Benchmark) -> Vec<String> {
    let facts = |report: &Benchmark| {
        let settings = &report.settings;
        [
            ("driver", report.driver.to_string()),
            (
                "window",
                settings
                    .window
                    .map_or("headless".into(), |size| size.to_string()),
            ),
            (
                "frames",
                format!("{} after a warm-up of {}", settings.frames, settings.warmup),
            ),
            ("options", settings.options.join(" ")),
        ]
    };
    let unlike = facts(old)
        .into_iter()
        .zip(facts(new))
        .filter(|(old, new)| old != new);
    unlike
        .map(|((name, old), (_, new))| {
            format!("the baseline differs in its {name}: it had {old}; this run has {new}")
        })
        .collect()
}
