//! What `bench --json` prints and `--baseline` reads.
//!
//! Users keep these files. Add only optional fields; anything else needs a new format number,
//! and a migration in [`Benchmark::read`].

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::measure::{Sample, Series};
use crate::base::geometry::Size;
use crate::base::statistics::Summary;
use crate::gl::Driver;
use crate::love;
use crate::system::files;

pub const FORMAT: u32 = 1;
const LIMIT_MIB: u64 = 16;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Benchmark {
    pub format_version: u32,
    pub quadfx_version: String,
    pub driver: Driver,
    pub settings: Settings,
    pub love: Option<love::About>,
    pub results: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
}

/// A target that could not be timed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub target: String,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub frames: usize,
    pub warmup: usize,
    pub time_step_seconds: f64,
    /// `None` is headless.
    pub window: Option<Size>,
    pub options: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub target: String,
    #[serde(flatten)]
    pub timing: Timing,
    /// Only the oldest files have this: the median of frames that showed an empty canvas.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub empty_frame_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<PassTiming>,
    /// The options that would set the uniforms and textures that had no value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unset_options: Vec<String>,
    /// Whether each timed frame was all one colour.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flat_picture: bool,
    pub looks_locked_to_refresh: bool,
    pub love: Option<Timing>,
    /// LÖVE's median frame time over ours.
    pub love_ratio: Option<f64>,
    /// The same for the mean, and for p95.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub love_mean_ratio: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub love_p95_ratio: Option<f64>,
    pub baseline: Option<Change>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub fps: f64,
    pub one_percent_low_fps: f64,
    pub frame: Summary,
    pub round_medians_ms: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub round_means_ms: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub round_worsts_ms: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "round_yardsticks_ms")]
    pub round_calibrations_ms: Vec<f64>,
    pub cpu: Option<Summary>,
    pub gpu_scene: Option<Summary>,
    pub gpu_blit: Option<Summary>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PassTiming {
    pub target: String,
    pub gpu: Option<Summary>,
}

/// A result set against an older one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub old_median_ms: f64,
    /// The figure that decided, which the two percentages are of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub figure: Option<Figure>,
    /// That figure in the baseline's best round.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_figure_ms: Option<f64>,
    pub percent: f64,
    pub noise_percent: f64,
    pub verdict: Trend,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    Faster,
    Same,
    Slower,
    /// The machine's own speed varied too much to tell.
    Unsteady,
}

/// A figure of one round's frame times.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Figure {
    Median,
    Mean,
    Worst,
}

impl Failure {
    pub fn new(target: String, error: &anyhow::Error) -> Failure {
        let reason = format!("{error:#}");
        Failure { target, reason }
    }
}

impl Entry {
    /// `None` unless it was compared with a baseline.
    pub fn trend(&self) -> Option<Trend> {
        self.baseline.map(|change| change.verdict)
    }
}

impl Timing {
    /// `None` without samples.
    pub fn of(series: &Series) -> Option<Timing> {
        let part =
            |pick: fn(&Sample) -> Option<f64>| Summary::of(series.samples().filter_map(pick));
        let frame = Summary::of(series.frame_times())?;
        let rounds = series.round_summaries();
        Some(Timing {
            fps: 1000.0 / frame.mean_ms,
            one_percent_low_fps: 1000.0 / frame.slowest_percent_ms,
            frame,
            round_medians_ms: rounds.iter().map(|round| round.median_ms).collect(),
            round_means_ms: rounds.iter().map(|round| round.mean_ms).collect(),
            round_worsts_ms: rounds.iter().map(|round| round.worst_ms).collect(),
            round_calibrations_ms: series.calibrations_ms.clone(),
            cpu: part(|sample| sample.cpu),
            gpu_scene: part(|sample| sample.gpu_scene),
            gpu_blit: part(|sample| sample.gpu_blit),
        })
    }

    /// A figure for each round. The oldest files have some only for the whole run.
    pub fn rounds(&self, figure: Figure) -> Vec<f64> {
        let (rounds, whole_run) = match figure {
            Figure::Median => (&self.round_medians_ms, self.frame.median_ms),
            Figure::Mean => (&self.round_means_ms, self.frame.mean_ms),
            Figure::Worst => (&self.round_worsts_ms, self.frame.worst_ms),
        };
        if rounds.is_empty() {
            vec![whole_run]
        } else {
            rounds.clone()
        }
    }

    /// Whether frames take one or two refreshes, steadily, and longer than their work does.
    pub fn looks_locked_to(&self, refresh_rate: f64) -> bool {
        let Summary {
            median_ms,
            median_interval_ms: [low, high],
            ..
        } = self.frame;
        let is_near = |refreshes: f64| {
            [low, high]
                .iter()
                .all(|time| (time * refresh_rate / 1000.0 / refreshes - 1.0).abs() < 0.04)
        };
        let work_ms: f64 = [self.gpu_scene, self.gpu_blit]
            .iter()
            .flatten()
            .map(|part| part.median_ms)
            .sum();
        (is_near(1.0) || is_near(2.0)) && work_ms < 0.75 * median_ms
    }
}

impl Benchmark {
    pub fn read(path: &Path) -> Result<Benchmark> {
        #[derive(Deserialize)]
        struct Header {
            format_version: u32,
        }
        let text = files::read_text(path, LIMIT_MIB)?;
        let damaged = || {
            format!(
                "{} is not a saved benchmark; make one with `quadfx bench --json > FILE`",
                path.display()
            )
        };
        let Header { format_version } = serde_json::from_str(&text).with_context(damaged)?;
        ensure!(
            format_version == FORMAT,
            "{} is in format {format_version}, and this quadfx reads format {FORMAT}; update quadfx",
            path.display()
        );
        let report: Benchmark = serde_json::from_str(&text).with_context(damaged)?;
        let has_times = |entry: &Entry| {
            let rounds = [Figure::Median, Figure::Mean, Figure::Worst]
                .map(|figure| entry.timing.rounds(figure));
            entry.timing.frame.median_ms > 0.0 && rounds.concat().iter().all(|&time| time > 0.0)
        };
        ensure!(
            report.results.iter().all(has_times),
            "{}: a time is not above 0",
            damaged()
        );
        Ok(report)
    }
}
