//! Tells a change in speed from noise.
//!
//! Every round draws the same frames, and a disturbance only ever adds time. So each figure is taken
//! from the round in which it was best: what a shader does slowly, it does slowly in all of them.

use std::path::{Component, Path, PathBuf};

use super::report::{Benchmark, Change, Entry, Figure, Timing, Trend};
use crate::base::statistics::sorted;

/// A median or a mean may be this much longer and still be the same. It is half of the slowdown
/// that must always be caught.
const MARGIN: f64 = 0.12;
const MIN_MARGIN_MS: f64 = 0.005;
/// The worst frame is one sample, and varies far more.
const WORST_MARGIN: f64 = 1.0;
const MIN_WORST_MARGIN_MS: f64 = 2.0;

/// Sets all the `attempts` at a target against the baseline's timing of it.
///
/// With `is_same_setup`, the driver and quadfx are the baseline's, so the calibrations compare.
pub fn compare(old: &Timing, attempts: &[Timing], is_same_setup: bool) -> Change {
    let all_sorted = |pick: &dyn Fn(&Timing) -> Vec<f64>| sorted(attempts.iter().flat_map(pick));
    let old_calibrations = sorted(old.round_calibrations_ms.clone());
    let new_calibrations = all_sorted(&|timing| timing.round_calibrations_ms.clone());
    let drift = match (old_calibrations.first(), new_calibrations.first()) {
        (Some(old), Some(new)) if is_same_setup => new / old,
        _ => 1.0,
    };
    let change = |figure| {
        let bests = sorted(
            attempts
                .iter()
                .map(|timing| sorted(timing.rounds(figure))[0]),
        );
        let new = Rounds {
            sorted: all_sorted(&|timing| timing.rounds(figure)),
            median_best: bests[bests.len() / 2],
        };
        judge(figure, sorted(old.rounds(figure))[0], &new, drift)
    };
    let [median, mean, worst] = [Figure::Median, Figure::Mean, Figure::Worst].map(change);
    let mut change = [Trend::Slower, Trend::Unsteady]
        .into_iter()
        .find_map(|verdict| {
            [median, mean, worst]
                .into_iter()
                .find(|change| change.verdict == verdict)
        })
        .unwrap_or(if median.verdict == Trend::Same {
            median
        } else {
            mean
        });
    change.old_median_ms = old.frame.median_ms;
    change
}

/// One figure, in every round of every attempt.
struct Rounds {
    sorted: Vec<f64>,
    /// The median of each attempt's best round.
    median_best: f64,
}

/// `drift` is how many times as long the machine now takes over the same work.
fn judge(figure: Figure, old_ms: f64, new: &Rounds, drift: f64) -> Change {
    let rounds = &new.sorted;
    let margin = match figure {
        Figure::Median | Figure::Mean => MARGIN.max(MIN_MARGIN_MS / old_ms),
        Figure::Worst => WORST_MARGIN.max(MIN_WORST_MARGIN_MS / old_ms),
    };
    let ratio = rounds[0] / old_ms;
    // The lower quartile over the best round. If they are far apart, noise may have slowed the best too.
    let spread = rounds[rounds.len() / 4] / rounds[0];
    let is_slower = |ratio: f64| ratio > 1.0 + margin;
    // Drift can turn a verdict into "unsteady", but never into "same".
    let verdict = match (is_slower(ratio), is_slower(ratio / drift)) {
        (true, true) if is_slower(ratio / spread) => Trend::Slower,
        (true, _) | (false, true) => Trend::Unsteady,
        // One fast round among many attempts must not hide a slowdown.
        (false, false) if is_slower(new.median_best / old_ms) => Trend::Unsteady,
        (false, false) if is_slower(1.0 / ratio) => Trend::Faster,
        (false, false) => Trend::Same,
    };
    Change {
        old_median_ms: old_ms,
        figure: Some(figure),
        old_figure_ms: Some(old_ms),
        percent: 100.0 * (ratio - 1.0),
        noise_percent: 100.0 * margin,
        verdict,
    }
}

/// A saved benchmark, and the folder of its file.
pub struct Baseline {
    pub saved: Benchmark,
    folder: PathBuf,
}

impl Baseline {
    pub fn read(path: &Path) -> anyhow::Result<Baseline> {
        Ok(Baseline {
            saved: Benchmark::read(path)?,
            folder: path.parent().unwrap_or(path).into(),
        })
    }

    /// The result for a target, however its path was spelled then and now. It may have been
    /// relative to this folder or to the baseline's.
    pub fn entry(&self, target: &str) -> Option<&Entry> {
        let results = &self.saved.results;
        let target = without_first_number(target);
        let from = |folder: &Path| {
            let wanted = plain_path(Path::new(target));
            let is_file = |name: &str| crate::scenes::named(name).is_none();
            results.iter().find(|entry| {
                let saved = without_first_number(&entry.target);
                is_file(target)
                    && is_file(saved)
                    && plain_path(&folder.join(saved.replace('\\', "/"))) == wanted
            })
        };
        results
            .iter()
            .find(|entry| entry.target == target)
            .or_else(|| from(Path::new("")))
            .or_else(|| from(&self.folder))
    }

    /// What makes a run unlike the baseline, other than its times.
    pub fn mismatches(&self, new: &Benchmark) -> Vec<String> {
        let facts = |benchmark: &Benchmark| {
            let settings = &benchmark.settings;
            [
                ("driver", benchmark.driver.to_string()),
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
        let unlike = facts(&self.saved)
            .into_iter()
            .zip(facts(new))
            .filter(|(old, new)| old != new);
        unlike
            .map(|((name, old), (_, new))| {
                format!("the baseline differs in its {name}: it had {old}; this run has {new}")
            })
            .collect()
    }
}

/// `main.lua:1` is the shader that `main.lua` names.
fn without_first_number(target: &str) -> &str {
    target.strip_suffix(":1").unwrap_or(target)
}

/// One spelling for all the paths to a file.
fn plain_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let mut plain = PathBuf::new();
        for component in std::path::absolute(path)
            .unwrap_or(path.into())
            .components()
        {
            if component == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(component);
            }
        }
        plain
    })
}
