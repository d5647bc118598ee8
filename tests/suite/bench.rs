//! `bench`: its statistics, its files and its gate. No test here holds quadfx to a speed.

use quadfx::baseline;
use quadfx::{Benchmark, Timing, Trend};
use quadfx::{Sample, Series};
use quadfx::{Summary, histogram};

use crate::desktop::Desktop;
use crate::support::{SCENES, Scratch, in_repository};

fn timing(round_medians: [f64; 5]) -> Timing {
    let round = |median: f64| {
        [0.99, 1.0, 1.01]
            .map(|factor| Sample {
                frame: median * factor,
                ..Sample::default()
            })
            .to_vec()
    };
    Timing::of(&Series {
        rounds: round_medians.map(round).into(),
    })
    .unwrap()
}

#[test]
fn statistics_of_known_samples() {
    let summary = Summary::of((1..=100).rev().map(f64::from)).unwrap();
    assert_eq!(
        (summary.mean_ms, summary.median_ms, summary.worst_ms),
        (50.5, 50.5, 100.0)
    );
    assert!((summary.p95_ms - 95.05).abs() < 1e-9 && (summary.p99_ms - 99.01).abs() < 1e-9);
    // The ranks that tables of the binomial distribution give for 100 samples.
    assert_eq!(summary.median_interval_ms, [40.0, 61.0]);
    assert_eq!(Summary::of([7.0]).unwrap().median_interval_ms, [7.0, 7.0]);
    assert_eq!(Summary::of([]), None);
    assert_eq!(
        histogram(&[0.0, 1.0, 2.4, 2.5, 9.9, 50.0], 0.0, 10.0, 4),
        [3, 1, 0, 2]
    );

    let frames = [2.0; 198]
        .into_iter()
        .chain([100.0, 4.0])
        .map(|frame| Sample {
            frame,
            ..Sample::default()
        });
    let timing = Timing::of(&Series {
        rounds: vec![frames.collect()],
    })
    .unwrap();
    assert_eq!(
        (timing.fps, timing.one_percent_low_fps, timing.cpu),
        (400.0, 1000.0 / 52.0, None)
    );
}

#[test]
fn only_a_change_beyond_noise_counts() {
    let verdict = |old, new| baseline::compare(&timing(old), &timing(new), 0.0).verdict;
    let quiet = [2.0, 2.02, 1.98, 2.01, 3.5];
    assert_eq!(verdict(quiet, [2.3; 5]), Trend::Slower);
    assert_eq!(verdict(quiet, [2.1; 5]), Trend::Same);
    assert_eq!(verdict(quiet, [3.0, 3.0, 2.0, 3.0, 3.0]), Trend::Same);
    assert_eq!(verdict(quiet, [1.7; 5]), Trend::Faster);
    assert_eq!(verdict([1.6, 1.7, 2.0, 2.3, 2.4], [2.3; 5]), Trend::Same);
    let on_a_slower_machine = |new| baseline::compare(&timing(quiet), &timing(new), 0.3).verdict;
    assert_eq!(
        [[2.5; 5], [3.0; 5]].map(on_a_slower_machine),
        [Trend::Same, Trend::Slower]
    );
    assert_eq!(
        baseline::compare(&timing(quiet), &timing([2.5; 5]), -0.3).verdict,
        Trend::Slower
    );
    assert_eq!(
        [baseline::drift_ms(0.5, 1.0), baseline::drift_ms(0.5, 4.0)],
        [0.5, 0.0]
    );
}

#[test]
fn steady_frames_at_the_refresh_rate_look_locked() {
    assert!(timing([16.7; 5]).looks_locked_to(60.0) && timing([13.9; 5]).looks_locked_to(144.0));
    assert!(!timing([12.0; 5]).looks_locked_to(60.0));
    let busy = Timing {
        gpu_scene: Summary::of([16.0]),
        ..timing([16.7; 5])
    };
    assert!(!busy.looks_locked_to(60.0));
}

#[test]
fn json_csv_and_plot_hold_every_frame() {
    let scratch = Scratch::new();
    let report = scratch
        .run("bench --frames 12 --warmup 1 --size 64x48 --gl 2.1 --json --csv f.csv --plot p.png")
        .exits(0)
        .json();
    assert_eq!(
        (&report["format_version"], &report["driver"]["rung"]),
        (&1.into(), &"2.1".into())
    );
    assert!(
        report["settings"]["window"].is_null()
            && report["settings"]["options"][0] == "--size 64x48"
    );
    let rows: Vec<csv::StringRecord> = csv::Reader::from_path(scratch.path("f.csv"))
        .unwrap()
        .records()
        .flatten()
        .collect();
    for (result, scene) in report["results"].as_array().unwrap().iter().zip(SCENES) {
        let column = |index: usize| {
            rows.iter()
                .filter(move |row| &row[0] == scene)
                .map(move |row| row[index].parse().unwrap())
        };
        assert_eq!(column(4).count(), 12);
        for (index, part) in (4..).zip(["frame", "cpu", "gpu_scene", "gpu_blit"]) {
            assert!(
                (Summary::of(column(index)).unwrap().median_ms
                    - result[part]["median_ms"].as_f64().unwrap())
                .abs()
                    < 1e-4
            );
        }
    }
    assert!(
        scratch
            .open("p.png")
            .pixels()
            .filter(|pixel| pixel.0 == [90, 200, 255, 255])
            .count()
            > 6 * 12 * 9
    );

    scratch.write("=a,\"b\".frag", "void main() { gl_FragColor = vec4(1.0); }");
    scratch
        .run("bench =a,\"b\".frag --frames 1 --csv f.csv")
        .exits(0)
        .prints("95% interval");
    assert_eq!(
        &csv::Reader::from_path(scratch.path("f.csv"))
            .unwrap()
            .records()
            .next()
            .unwrap()
            .unwrap()[0],
        "./=a,\"b\".frag"
    );
}

#[test]
fn a_planted_slowdown_trips_the_baseline_and_a_rerun_does_not() {
    // One thread, so that tests running beside this one take less of its time.
    let scratch = Scratch::new().with("LP_NUM_THREADS", "0");
    let bench = "bench water --size 64x48 --frames 200 --warmup 5";
    scratch.write(
        "old.json",
        scratch.run(&format!("{bench} --json")).exits(0).out,
    );
    let rerun = scratch
        .run(&format!("{bench} --baseline old.json"))
        .exits(0)
        .prints("baseline");
    assert!(!rerun.err.contains("differs"));
    scratch
        .run(&format!("{bench} --baseline old.json -D MAX_ITER=100"))
        .exits(1)
        .prints("SLOWER")
        .says("differs in its options");
}

#[test]
fn a_released_baseline_still_opens_whole() {
    let path = in_repository("tests/fixtures/bench_format_1.json");
    let saved: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(
        serde_json::to_value(Benchmark::read(&path).unwrap()).unwrap(),
        saved
    );

    let scratch = Scratch::new();
    let text = saved.to_string();
    let run = || scratch.run("bench planet --size 8x8 --frames 5 --gl es2 --baseline old.json");
    // As Windows PowerShell's `>` saves it.
    scratch.write(
        "old.json",
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    run().says("differs in its driver").prints("verdict");
    for (damaged, cause) in [
        (text[..200].to_owned(), "not a saved benchmark"),
        ("[".repeat(100_000), "not a saved benchmark"),
        (" ".repeat(17 << 20), "16 MiB"),
        (
            text.replace("\"format_version\":1", "\"format_version\":2"),
            "format 2",
        ),
        (text.replace("planet", "other"), "none of these targets"),
    ] {
        scratch.write("old.json", damaged);
        run().fails(cause);
    }
}

#[test]
fn love_is_timed_in_the_same_window_on_as_many_frames() {
    let desktop = Desktop::bare(Scratch::new());
    let arguments =
        "bench circle --engine love --window 800x500 --frames 7 --warmup 2 --json --csv f.csv";
    let report = desktop.scratch.run(arguments).exits(0).json();
    assert_eq!(report["love"]["window"], report["settings"]["window"]);
    let result = &report["results"][0];
    let median = |timing: &serde_json::Value| timing["frame"]["median_ms"].as_f64().unwrap();
    assert!(
        (result["love_ratio"].as_f64().unwrap() - median(&result["love"]) / median(result)).abs()
            < 1e-9
    );
    let csv = std::fs::read_to_string(desktop.scratch.path("f.csv")).unwrap();
    assert_eq!(
        (
            csv.matches(",love,").count(),
            csv.matches(",quadfx,").count()
        ),
        (7, 7)
    );
}
