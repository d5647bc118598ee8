//! Summaries of frame times. docs/benchmarking.md defines each figure.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub mean_ms: f64,
    pub median_ms: f64,
    /// The 95% confidence interval of the median.
    pub median_interval_ms: [f64; 2],
    pub p95_ms: f64,
    pub p99_ms: f64,
    pub worst_ms: f64,
    /// The mean of the slowest hundredth of the samples.
    pub slowest_percent_ms: f64,
}

impl Summary {
    /// `None` without samples.
    pub fn of(milliseconds: impl IntoIterator<Item = f64>) -> Option<Summary> {
        let sorted = sorted(milliseconds);
        let worst_ms = *sorted.last()?;
        let count = sorted.len();
        // The number of samples below the true median is binomial, whatever their distribution.
        let rank = (count as f64 / 2.0 - 0.98 * (count as f64).sqrt())
            .round()
            .max(1.0) as usize;
        Some(Summary {
            mean_ms: mean(&sorted),
            median_ms: percentile(&sorted, 50.0),
            median_interval_ms: [sorted[rank - 1], sorted[count - rank]],
            p95_ms: percentile(&sorted, 95.0),
            p99_ms: percentile(&sorted, 99.0),
            worst_ms,
            slowest_percent_ms: mean(&sorted[count - count.div_ceil(100)..]),
        })
    }
}

pub fn sorted(samples: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples
}

/// There must be samples.
pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    percentile(&sorted(samples), 50.0)
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

/// Interpolates between the two nearest of the samples, which must be sorted and not empty.
pub fn percentile(sorted: &[f64], percent: f64) -> f64 {
    let position = (sorted.len() - 1) as f64 * percent / 100.0;
    let (below, above) = (
        sorted[position.floor() as usize],
        sorted[position.ceil() as usize],
    );
    below + (above - below) * position.fract()
}

/// Counts samples in `bins` equal steps from `low` to `high`. The end bins take what lies beyond.
pub fn histogram(samples: &[f64], low: f64, high: f64, bins: usize) -> Vec<usize> {
    let mut counts = vec![0; bins];
    for sample in samples {
        counts[(((sample - low) / (high - low) * bins as f64) as usize).min(bins - 1)] += 1;
    }
    counts
}
