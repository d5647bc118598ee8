//! `bench`: its statistics, its files and its gate. No test here holds quadfx to a speed.

use quadfx::baseline;
use quadfx::{Benchmark, Figure, Timing, Trend};
use quadfx::{Sample, Series};
use quadfx::{Summary, histogram};
use serde_json::{Value, json};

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
        calibrations_ms: vec![1.0],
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
        ..Series::default()
    })
    .unwrap();
    assert_eq!(
        (timing.fps, timing.one_percent_low_fps, timing.cpu),
        (400.0, 1000.0 / 52.0, None)
    );
}

#[test]
fn only_a_change_beyond_noise_counts() {
    let verdict = |old, new| baseline::compare(&timing(old), &[timing(new)], true).verdict;
    let quiet = [2.0, 2.02, 1.98, 2.01, 3.5];
    assert_eq!(verdict(quiet, [2.3; 5]), Trend::Slower);
    assert_eq!(verdict(quiet, [2.1; 5]), Trend::Same);
    assert_eq!(verdict(quiet, [3.0, 3.0, 2.0, 3.0, 3.0]), Trend::Same);
    assert_eq!(verdict(quiet, [1.7; 5]), Trend::Faster);
    // A noisy baseline does not hide a slowdown, and noisy new rounds do not prove one.
    assert_eq!(verdict([1.6, 1.7, 2.0, 2.3, 2.4], [2.3; 5]), Trend::Slower);
    assert_eq!(verdict(quiet, [2.4, 3.0, 3.5, 4.0, 5.0]), Trend::Unsteady);
}

#[test]
fn one_lucky_attempt_does_not_clear_a_slowdown() {
    let verdict = |medians: [f64; 3]| {
        baseline::compare(
            &timing([2.0; 5]),
            &medians.map(|median| timing([median; 5])),
            true,
        )
        .verdict
    };
    assert_eq!(
        [verdict([2.5, 2.5, 2.2]), verdict([2.5, 2.1, 2.0])],
        [Trend::Unsteady, Trend::Same]
    );
}

#[test]
fn drift_never_makes_a_slowdown_the_same() {
    let verdict = |median, calibration| {
        let new = Timing {
            round_calibrations_ms: vec![calibration],
            ..timing([median; 5])
        };
        baseline::compare(&timing([2.0; 5]), &[new], true).verdict
    };
    assert_eq!(
        [verdict(2.6, 1.3), verdict(4.6, 1.3)],
        [Trend::Unsteady, Trend::Slower]
    );
    // On a machine that has sped up, the same time may hide a slowdown.
    assert_eq!(
        [verdict(2.0, 0.75), verdict(1.6, 0.8), verdict(2.0, 1.3)],
        [Trend::Unsteady, Trend::Faster, Trend::Same]
    );
}

#[test]
fn stutter_counts_and_a_passing_hitch_does_not() {
    // `slow` gives the times of a round's first frames, in as many rounds as it is repeated.
    let with = |slow: &[f64], rounds: usize| {
        let round = |index| {
            let time = |frame| {
                slow.get(frame)
                    .filter(|_| index < rounds)
                    .copied()
                    .unwrap_or(2.0)
            };
            (0..120)
                .map(|frame| Sample {
                    frame: time(frame),
                    ..Sample::default()
                })
                .collect()
        };
        let new = Timing::of(&Series {
            rounds: (0..5).map(round).collect(),
            ..Series::default()
        })
        .unwrap();
        let change = baseline::compare(&timing([2.0; 5]), &[new], true);
        (change.verdict, change.figure.unwrap())
    };
    assert_eq!(with(&[3.5; 40], 5), (Trend::Slower, Figure::Mean));
    assert_eq!(with(&[20.0], 5), (Trend::Slower, Figure::Worst));
    assert_eq!(with(&[50.0; 9], 3).0, Trend::Same);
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
fn a_planted_stutter_trips_the_baseline_and_its_cure_does_not() {
    // The slow frames take a hundred times as long, far beyond what other tests can do to a clock.
    let scratch = crate::engines::with_cases().with("LP_NUM_THREADS", "0");
    let steady = std::fs::read_to_string(scratch.path("stutter.glsl")).unwrap();
    let bench = |target: &str, options: &str| {
        scratch.run(&format!(
            "bench {target} --size 64x48 --frames 90 --warmup 2 {options}"
        ))
    };
    scratch.write("steady.json", bench("stutter.glsl", "--json").exits(0).out);
    scratch.write("stutter.glsl", steady.replace("K 20", "K 2000"));
    let run = bench("./stutter.glsl", "--baseline steady.json")
        .exits(1)
        .prints("SLOWER");
    assert!(!run.err.contains("differs"));

    scratch.write("stutter.glsl", steady.replace("K : 20", "2000 : 2000"));
    scratch.write("slow.json", bench("./stutter.glsl", "--json").exits(0).out);
    scratch.write("stutter.glsl", steady);
    bench(
        scratch.path("stutter.glsl").to_str().unwrap(),
        "--baseline slow.json",
    )
    .exits(0)
    .prints("faster");
    bench("stutter.glsl moon", "--baseline slow.json").fails("no result for moon");
}

#[test]
fn a_released_baseline_still_opens_whole() {
    let path = in_repository("tests/fixtures/bench_format_1.json");
    let saved: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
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
        (text.replace("planet", "other"), "no result for planet"),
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
    for (ratio, figure) in [
        ("love_ratio", "median_ms"),
        ("love_mean_ratio", "mean_ms"),
        ("love_p95_ratio", "p95_ms"),
    ] {
        let ours = result["frame"][figure].as_f64().unwrap();
        let loves = result["love"]["frame"][figure].as_f64().unwrap();
        assert!((result[ratio].as_f64().unwrap() - loves / ours).abs() < 1e-9);
    }
    let csv = std::fs::read_to_string(desktop.scratch.path("f.csv")).unwrap();
    assert_eq!(
        (
            csv.matches(",love,").count(),
            csv.matches(",quadfx,").count()
        ),
        (7, 7)
    );
}

const QUICK: &str = "--size 32x24 --frames 10 --warmup 0";
const GRADIENT: &str =
    "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return vec4(p / 32.0, 0.0, 1.0); }";
const GLOW: &str = "extern float glow;
    vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return vec4(p / 32.0 * glow, 0.0, 1.0); }";
const BROKEN: &str = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return missing; }";

/// A folder `game` with two shaders in its `main.lua`, and one in a file.
fn with_game() -> Scratch {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("game")).unwrap();
    scratch.write(
        "game/main.lua",
        format!("a = [[{GRADIENT}]]\nb = [[{GLOW}]]"),
    );
    scratch.write("game/gradient.glsl", GRADIENT);
    scratch
}

fn targets(list: &Value) -> Vec<&str> {
    let entries = list.as_array().unwrap().iter();
    entries
        .map(|entry| entry["target"].as_str().unwrap())
        .collect()
}

#[test]
fn named_targets_keep_their_names_and_places_and_the_found_ones_follow() {
    let scratch = with_game();
    std::fs::create_dir(scratch.path("sh")).unwrap();
    for file in ["pair.fsh", "pair.vsh"] {
        let original = in_repository("tests/shaders/gamemaker").join(file);
        std::fs::copy(original, scratch.path("sh").join(file)).unwrap();
    }
    for (arguments, expected) in [
        (
            "game/main.lua moon sh",
            "game/main.lua moon sh game/main.lua:2",
        ),
        (
            "./game moon",
            "./game moon game/gradient.glsl game/main.lua:2",
        ),
        ("game/main.lua:2", "game/main.lua:2"),
        (
            "game/main.lua:2 game/main.lua",
            "game/main.lua:2 game/main.lua",
        ),
    ] {
        let run = scratch.run(&format!("bench {arguments} {QUICK} --json"));
        assert_eq!(targets(&run.exits(0).json()["results"]).join(" "), expected);
    }
    std::fs::create_dir(scratch.path("empty")).unwrap();
    scratch.run("bench empty").fails("found no shader in empty");
    scratch.write("plain.lua", "print(1)");
    scratch.run("bench plain.lua").fails("no string that holds");
}

#[test]
fn the_table_has_the_slowest_first_and_a_refusal_stops_nothing() {
    let scratch = with_game();
    scratch.write("game/broken.glsl", BROKEN);
    let run = scratch
        .run(&format!("bench game water {QUICK}"))
        .exits(2)
        .says("could not time game/broken.glsl")
        .prints("\ngame/main.lua ")
        .prints("\ngame/main.lua:2 * ")
        .prints("* game/main.lua:2 was timed with these unset: --set glow=0")
        .prints("* game/main.lua:2 drew one flat colour")
        .prints("Not timed: game/broken.glsl")
        .prints("'missing'");
    let rows = run.out.split("\n\n").nth(1).unwrap().lines().skip(1);
    let means: Vec<f64> = rows
        .filter_map(|row| row.split_whitespace().find_map(|cell| cell.parse().ok()))
        .collect();
    assert_eq!(means.len(), 4);
    assert!(means.is_sorted_by(|a, b| a >= b), "{}", run.out);

    let run = scratch.run(&format!("bench game {QUICK} --json"));
    let report = run.exits(2).json();
    assert_eq!(targets(&report["results"]).len(), 3);
    assert_eq!(targets(&report["failures"]), ["game/broken.glsl"]);
    let reason = report["failures"][0]["reason"].as_str().unwrap();
    assert!(reason.contains("'missing'"), "{reason}");
}

#[test]
fn unset_uniforms_and_flat_pictures_are_marked() {
    let scratch = with_game();
    let marks = |options: &str| {
        let run = scratch.run(&format!("bench game/main.lua:2 {QUICK} --json {options}"));
        let result = &run.exits(0).json()["results"][0];
        json!([result["unset_options"], result["flat_picture"]])
    };
    assert_eq!(marks(""), json!([["--set glow=0"], true]));
    assert_eq!(marks("--set glow=0"), json!([null, true]));
    // Only the first frame of this is flat.
    assert_eq!(marks("--set glow=0..1@2"), json!([null, null]));
}

#[test]
fn an_option_need_only_suit_one_shader_of_a_large_folder() {
    let scratch = Scratch::new();
    for index in 0..20 {
        scratch.write(&format!("{index}.glsl"), GRADIENT);
    }
    scratch.write("last.glsl", GLOW);
    let bench =
        |options: &str| scratch.run(&format!("bench . --size 8x8 --frames 1 --json {options}"));
    let report = bench("--set glow=1").exits(0).json();
    assert_eq!(targets(&report["results"]).len(), 21);
    assert!(report["results"][20]["unset_options"].is_null());
    bench("--set glov=1").fails("did you mean `glow`?");

    scratch.write("last.glsl", GLOW.replace("* glow", "* missing"));
    let report = bench("--set glow=1").exits(2).json();
    assert_eq!(targets(&report["results"]).len(), 20);
}

#[test]
fn a_baseline_of_a_lua_files_first_shader_still_serves() {
    let scratch = with_game();
    let path = in_repository("tests/fixtures/bench_format_1.json");
    let mut saved = Benchmark::read(&path).unwrap();
    saved.results.truncate(1);
    saved.results[0].target = "game/main.lua".into();
    // So slow that any run is faster.
    saved.results[0].timing = timing([1e6; 5]);
    scratch.write("old.json", serde_json::to_string(&saved).unwrap());
    let bench = |target: &str| scratch.run(&format!("bench {target} {QUICK} --baseline old.json"));
    bench("game/main.lua")
        .exits(0)
        .prints("faster")
        .says("game/main.lua:2 is not in the baseline");
    bench("game/main.lua:1").exits(0).prints("faster");
    bench("game/main.lua:2").fails("no result for game/main.lua:2");
    std::fs::remove_file(scratch.path("game/main.lua")).unwrap();
    bench("game").fails("no result for game/gradient.glsl");
}

#[test]
fn a_shader_that_love_fails_on_does_not_stop_the_others() {
    let scratch = with_game().with("QUADFX_LOVE", "./picky-love");
    scratch.write(
        "picky-love",
        "#!/bin/sh\ngrep -rq glow . && exit 1\nexec love \"$@\"\n",
    );
    scratch.shell("chmod +x picky-love").exits(0);
    let desktop = Desktop::bare(scratch);
    desktop
        .scratch
        .run("bench game/main.lua --engine love --frames 2 --warmup 0")
        .exits(2)
        .prints("LÖVE p95")
        .prints("Not timed: game/main.lua:2\n  LÖVE failed");
}
