//! A benchmark as text: tables for the terminal, and CSV.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::measure::Run;
use super::report::{Benchmark, Entry, Failure, Trend};
use crate::base::statistics::{self, Summary};
use crate::system::terminal::table;

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const BINS: usize = 32;

/// `runs` are in the order of the `results`. The tables have the slowest first.
pub fn text(benchmark: &Benchmark, runs: &[Run]) -> String {
    let mut results: Vec<(&Entry, &Run)> = benchmark.results.iter().zip(runs).collect();
    results.sort_by(|(a, _), (b, _)| b.timing.frame.mean_ms.total_cmp(&a.timing.frame.mean_ms));
    let entries = || results.iter().map(|&(entry, _)| entry);
    let histograms: Vec<_> = results
        .iter()
        .map(|(entry, run)| histogram_row(entry, run))
        .collect();

    let mut sections = vec![
        heading(benchmark),
        section(TIMING_COLUMNS, entries().map(timing_row), 1),
        entries().map(footnotes).collect(),
        section(LOVE_COLUMNS, entries().filter_map(love_row), 1),
        section(BASELINE_COLUMNS, entries().filter_map(baseline_row), 1),
        section(PASS_COLUMNS, entries().flat_map(pass_rows), 2),
        format!(
            "Frame times, from the best to p99\n{}",
            table(&histograms, 1)
        ),
    ];
    for Failure { target, reason } in &benchmark.failures {
        let reason = reason.replace('\n', "\n  ");
        sections.push(format!("Not timed: {target}\n  {reason}\n"));
    }
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn heading(benchmark: &Benchmark) -> String {
    let settings = &benchmark.settings;
    let place = settings
        .window
        .map_or("headless".into(), |size| format!("in a {size} window"));
    let mut text = format!(
        "{}\n{} frames each, {place}; times in ms\n",
        benchmark.driver, settings.frames
    );
    if let Some(love) = &benchmark.love {
        text += &format!("LÖVE {} on {}\n", love.version, love.gl);
    }
    text
}

/// A table under its `|`-separated column names, or nothing if it has no rows.
fn section(columns: &str, rows: impl Iterator<Item = Vec<String>>, text_columns: usize) -> String {
    let mut lines = vec![columns.split('|').map(String::from).collect()];
    lines.extend(rows);
    if lines.len() > 1 {
        table(&lines, text_columns)
    } else {
        String::new()
    }
}

/// A folder's own name would not tell its shader from the others in it.
fn name(entry: &Entry) -> String {
    match entry.passes.first() {
        Some(pass) if Path::new(&entry.target).is_dir() => pass.target.clone(),
        _ => entry.target.clone(),
    }
}

fn ms(time: f64) -> String {
    format!("{time:.3}")
}

fn median_ms(summary: Option<Summary>) -> String {
    summary.map_or("-".into(), |summary| ms(summary.median_ms))
}

const TIMING_COLUMNS: &str =
    "target|mean|median|95% interval|p95|p99|worst|FPS|1% low|CPU|GPU scene|GPU blit";

fn timing_row(entry: &Entry) -> Vec<String> {
    let timing = &entry.timing;
    let [low, high] = timing.frame.median_interval_ms;
    let mark = if footnotes(entry).is_empty() {
        ""
    } else {
        " *"
    };
    vec![
        name(entry) + mark,
        ms(timing.frame.mean_ms),
        ms(timing.frame.median_ms),
        format!("{low:.3}-{high:.3}"),
        ms(timing.frame.p95_ms),
        ms(timing.frame.p99_ms),
        ms(timing.frame.worst_ms),
        format!("{:.0}", timing.fps),
        format!("{:.0}", timing.one_percent_low_fps),
        median_ms(timing.cpu),
        median_ms(timing.gpu_scene),
        median_ms(timing.gpu_blit),
    ]
}

/// Why a target may take longer in its game than it did here.
fn footnotes(entry: &Entry) -> String {
    let mut text = String::new();
    if !entry.unset_options.is_empty() {
        let options = entry.unset_options.join(" ");
        text += &format!("* {} was timed with these unset: {options}\n", name(entry));
    }
    if entry.flat_picture {
        text += &format!("* {} drew one flat colour\n", name(entry));
    }
    text
}

const LOVE_COLUMNS: &str = "target|LÖVE mean|ratio|LÖVE median|ratio|LÖVE p95|ratio|LÖVE p99";

fn love_row(entry: &Entry) -> Option<Vec<String>> {
    let love = entry.love.as_ref()?.frame;
    Some(vec![
        name(entry),
        ms(love.mean_ms),
        format!("{:.2}x", entry.love_mean_ratio?),
        ms(love.median_ms),
        format!("{:.2}x", entry.love_ratio?),
        ms(love.p95_ms),
        format!("{:.2}x", entry.love_p95_ratio?),
        ms(love.p99_ms),
    ])
}

const BASELINE_COLUMNS: &str = "target|best round's|baseline|now|change|noise|verdict";

fn baseline_row(entry: &Entry) -> Option<Vec<String>> {
    let change = entry.baseline?;
    let verdict = match change.verdict {
        Trend::Faster => "faster",
        Trend::Same => "same",
        Trend::Slower => "SLOWER",
        Trend::Unsteady => "unsteady",
    };
    Some(vec![
        name(entry),
        format!("{:?}", change.figure?).to_lowercase(),
        ms(change.old_figure_ms?),
        ms(change.old_figure_ms? * (1.0 + change.percent / 100.0)),
        format!("{:+.1}%", change.percent),
        format!("{:.0}%", change.noise_percent),
        verdict.into(),
    ])
}

const PASS_COLUMNS: &str = "target|pass|GPU";

/// The GPU time of each pass, if there are several.
fn pass_rows(entry: &Entry) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    if entry.passes.len() > 1 {
        for (number, pass) in entry.passes.iter().enumerate() {
            let label = format!("{number}: {}", pass.target);
            rows.push(vec![name(entry), label, median_ms(pass.gpu)]);
        }
    }
    rows
}

fn histogram_row(entry: &Entry, run: &Run) -> Vec<String> {
    let times = statistics::sorted(run.ours.frame_times());
    let (low, high) = (times[0], statistics::percentile(&times, 99.0));
    let counts = statistics::histogram(&times, low, high, BINS);
    let most = counts.iter().copied().max().unwrap_or(1);
    let bars = counts.iter().map(|&count| {
        if count == 0 {
            ' '
        } else {
            BARS[(count * BARS.len()).div_ceil(most) - 1]
        }
    });
    vec![
        name(entry),
        ms(low),
        format!("|{}|", String::from_iter(bars)),
        ms(high),
    ]
}

pub fn csv(runs: &[Run], writer: impl Write) -> Result<()> {
    let mut csv = csv::Writer::from_writer(writer);
    csv.write_record([
        "target",
        "engine",
        "round",
        "frame",
        "frame_ms",
        "cpu_ms",
        "gpu_scene_ms",
        "gpu_blit_ms",
    ])?;
    for run in runs {
        // A spreadsheet would run a name such as `=1+1.glsl`. This names the same file.
        let target = if run.target.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            format!("./{}", run.target)
        } else {
            run.target.clone()
        };
        for (engine, series) in [("quadfx", &run.ours), ("love", &run.love)] {
            let samples = series
                .rounds
                .iter()
                .enumerate()
                .flat_map(|(round, samples)| samples.iter().map(move |sample| (round, sample)));
            for (frame, (round, sample)) in samples.enumerate() {
                let times = [
                    Some(sample.frame),
                    sample.cpu,
                    sample.gpu_scene,
                    sample.gpu_blit,
                ];
                csv.serialize((
                    &target,
                    engine,
                    round,
                    frame,
                    times.map(|time| time.map(|time| format!("{time:.5}"))),
                ))?;
            }
        }
    }
    Ok(csv.flush()?)
}
