//! A benchmark as text: tables for the terminal, and CSV.

use std::io::Write;

use anyhow::Result;

use super::measure::Run;
use super::report::{Benchmark, Entry, Trend};
use crate::base::statistics::{self, Summary};
use crate::system::terminal::table;

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const BINS: usize = 32;

pub fn text(report: &Benchmark, runs: &[Run]) -> String {
    let settings = &report.settings;
    let place = settings
        .window
        .map_or("headless".into(), |size| format!("in a {size} window"));
    let mut text = format!(
        "{}\n{} frames each, {place}; times in ms\n",
        report.driver, settings.frames
    );
    if let Some(love) = &report.love {
        text += &format!("LÖVE {} on {}\n", love.version, love.gl);
    }
    let mut section = |header: &str, row: &dyn Fn(&Entry) -> Option<Vec<String>>| {
        let mut rows = vec![header.split('|').map(String::from).collect()];
        rows.extend(
            report
                .results
                .iter()
                .filter_map(|entry| Some([vec![entry.target.clone()], row(entry)?].concat())),
        );
        if rows.len() > 1 {
            text += &format!("\n{}", table(&rows, 1));
        }
    };
    let ms = |time: f64| format!("{time:.3}");
    let median = |part: Option<Summary>| part.map_or("-".into(), |part| ms(part.median_ms));
    section(
        "target|mean|median|95% interval|p95|p99|worst|FPS|1% low|CPU|GPU scene|GPU blit",
        &|Entry { timing, .. }| {
            let Summary {
                mean_ms,
                median_ms,
                median_interval_ms: [low, high],
                p95_ms,
                p99_ms,
                worst_ms,
                ..
            } = timing.frame;
            let mut row = vec![
                ms(mean_ms),
                ms(median_ms),
                format!("{low:.3}-{high:.3}"),
                ms(p95_ms),
                ms(p99_ms),
                ms(worst_ms),
            ];
            row.extend([timing.fps, timing.one_percent_low_fps].map(|fps| format!("{fps:.0}")));
            row.extend([timing.cpu, timing.gpu_scene, timing.gpu_blit].map(median));
            Some(row)
        },
    );
    let love = report.love.as_ref().map_or("", |love| &love.version);
    section(
        &format!("target|quadfx median|LÖVE {love} median|LÖVE p99|ratio"),
        &|entry| {
            let theirs = entry.love.as_ref()?.frame;
            Some(vec![
                ms(entry.timing.frame.median_ms),
                ms(theirs.median_ms),
                ms(theirs.p99_ms),
                format!("{:.2}x", entry.love_ratio?),
            ])
        },
    );
    section(
        "target|best round's|baseline|now|change|noise|verdict",
        &|entry| {
            let change = entry.baseline?;
            let verdict = match change.verdict {
                Trend::Faster => "faster",
                Trend::Same => "same",
                Trend::Slower => "SLOWER",
                Trend::Unsteady => "unsteady",
            };
            let (percent, noise) = (
                format!("{:+.1}%", change.percent),
                format!("{:.0}%", change.noise_percent),
            );
            Some(vec![
                format!("{:?}", change.figure?).to_lowercase(),
                ms(change.old_figure_ms?),
                ms(change.old_figure_ms? * (1.0 + change.percent / 100.0)),
                percent,
                noise,
                verdict.into(),
            ])
        },
    );
    text += &passes(report);
    text + "\nFrame times, from the best to p99\n"
        + &table(&runs.iter().map(histogram).collect::<Vec<_>>(), 1)
}

/// The GPU time of each pass, for the targets that have several.
fn passes(benchmark: &Benchmark) -> String {
    let mut rows = vec![["target", "pass", "GPU"].map(String::from).to_vec()];
    for entry in benchmark
        .results
        .iter()
        .filter(|entry| entry.passes.len() > 1)
    {
        for (number, pass) in entry.passes.iter().enumerate() {
            let time = pass
                .gpu
                .map_or("-".into(), |gpu| format!("{:.3}", gpu.median_ms));
            rows.push(vec![
                entry.target.clone(),
                format!("{number}: {}", pass.target),
                time,
            ]);
        }
    }
    if rows.len() > 1 {
        format!("\n{}", table(&rows, 2))
    } else {
        String::new()
    }
}

fn histogram(run: &Run) -> Vec<String> {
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
        run.target.clone(),
        format!("{low:.3}"),
        format!("|{}|", String::from_iter(bars)),
        format!("{high:.3}"),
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
