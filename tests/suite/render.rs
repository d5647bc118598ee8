//! `render`: animations, and files that are replaced only when complete.

use std::fs;

use quadfx::Picture;

use crate::desktop::Process;
use crate::support::{Scratch, difference, eventually};

#[test]
fn numbered_frames_are_the_frames_of_their_times() {
    let scratch = Scratch::new();
    scratch
        .run("render circle --time 1 --frames 3 --fps 2 -o 100%f%03d.PNG")
        .exits(0);
    assert!(scratch.open("100%f002.PNG") == scratch.render("circle --time 2"));
    assert!(!scratch.path("100%f003.PNG").exists());
}

/// What a player shows after these frames.
fn played(frames: &[gif::Frame], width: u32, height: u32) -> Picture {
    let mut shown = Picture::new(width, height);
    for frame in frames {
        let changes = Picture::from_raw(
            frame.width.into(),
            frame.height.into(),
            frame.buffer.to_vec(),
        )
        .unwrap();
        image::imageops::overlay(&mut shown, &changes, frame.left.into(), frame.top.into());
    }
    shown
}

#[test]
fn a_gif_stores_only_what_changes() {
    let scratch = Scratch::new();
    // At this rate every other frame is the same as the one before.
    scratch
        .run("render circle --frames 120 --fps 50 -o many.gif")
        .exits(0);
    scratch.run("render circle -o one.gif").exits(0);
    let size = |name| fs::metadata(scratch.path(name)).unwrap().len();
    assert!(
        size("many.gif") < 10 * size("one.gif"),
        "{} and {}",
        size("many.gif"),
        size("one.gif")
    );
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options
        .read_info(fs::File::open(scratch.path("many.gif")).unwrap())
        .unwrap();
    let frames: Vec<gif::Frame> = decoder.into_iter().map(Result::unwrap).collect();
    let difference = difference(
        &played(&frames, 640, 480),
        &scratch.render("circle --time 2.38"),
        24,
    );
    assert!(
        difference.mean_error < 2.0 && difference.percent_over < 0.05,
        "{difference:?}"
    );
}

#[test]
fn a_gif_loops_and_keeps_its_length() {
    let scratch = Scratch::new();
    scratch
        .run("render moon --size 200x150 --frames 30 --fps 30 -o moon.gif")
        .exits(0);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options
        .read_info(fs::File::open(scratch.path("moon.gif")).unwrap())
        .unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let frames: Vec<gif::Frame> = decoder.into_iter().map(Result::unwrap).collect();
    assert_eq!(
        (
            frames.len(),
            frames.iter().map(|frame| frame.delay).sum::<u16>()
        ),
        (30, 100)
    );
    let middle = played(&frames[..16], 200, 150);
    assert!(
        difference(
            &middle,
            &scratch.render("moon --size 200x150 --time 0.5"),
            0
        )
        .mean_error
            < 2.0
    );
}

#[test]
fn a_failed_write_leaves_the_old_files() {
    let scratch = Scratch::new();
    for (output, name) in [
        ("old.png", "old.png"),
        ("old.gif --frames 3", "old.gif"),
        ("old%d.png --frames 3", "old0.png"),
    ] {
        scratch.write(name, "precious");
        let before = scratch.files();
        // A limit on file size fails a write as a full disk does.
        scratch
            .shell(&format!("trap '' XFSZ; ulimit -f 64; MESA_SHADER_CACHE_DISABLE=true $Q render water -o {output}"))
            .fails("cannot write");
        assert_eq!(
            (fs::read(scratch.path(name)).unwrap(), scratch.files()),
            (b"precious".into(), before)
        );
    }
}

#[test]
fn a_signal_leaves_the_old_files() {
    let scratch = Scratch::new();
    for (output, name, signal) in [
        ("old.gif", "old.gif", "INT"),
        ("old%d.png", "old0.png", "TERM"),
        ("old%d.png", "old0.png", "HUP"),
    ] {
        scratch.write(name, "precious");
        let before = scratch.files();
        let mut process = Process::start(
            &mut scratch.command(&format!("render planet --frames 100000 -o {output}")),
        );
        eventually("the writing to begin", || {
            (scratch.files() != before).then_some(())
        });
        process.signal(signal);
        process.finish().fails("interrupted");
        assert_eq!(
            (fs::read(scratch.path(name)).unwrap(), scratch.files()),
            (b"precious".into(), before)
        );
    }
}

#[test]
fn a_link_is_written_through() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink("over.png", scratch.path("link.png")).unwrap();
    scratch.run("render --size 3x2 -o link.png").exits(0);
    assert!(
        scratch.path("link.png").is_symlink() && scratch.open("over.png").dimensions() == (3, 2)
    );
}

#[test]
fn a_dangling_link_is_written_through() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink("new.png", scratch.path("link.png")).unwrap();
    scratch.run("render --size 3x2 -o link.png").exits(0);
    assert!(
        scratch.path("link.png").is_symlink() && scratch.open("new.png").dimensions() == (3, 2)
    );
    std::os::unix::fs::symlink("loop.png", scratch.path("loop.png")).unwrap();
    scratch.run("render -o loop.png").fails("back to itself");
}

#[test]
fn a_percent_sign_is_a_pattern_only_where_one_is_meant() {
    let scratch = Scratch::new();
    for name in ["my%20dog.png", "50%done.png", "a%3d.png"] {
        scratch
            .run(&format!("render --size 3x2 -o {name}"))
            .exits(0);
        assert!(scratch.path(name).exists(), "{name}");
    }
    scratch
        .run("render --size 3x2 --frames 2 -o my%20dog%02d.png")
        .exits(0);
    assert!(scratch.path("my%20dog01.png").exists());
}

#[test]
fn no_output_replaces_an_input_or_a_shader() {
    let scratch = crate::engines::with_cases();
    scratch.write(
        "b.json",
        scratch.run("bench id.glsl --frames 1 --json").exits(0).out,
    );
    scratch.write("noext", "void main() {}");
    fs::copy(scratch.path("over.png"), scratch.path("f1.png")).unwrap();
    fs::hard_link(scratch.path("over.png"), scratch.path("hard.png")).unwrap();
    std::os::unix::fs::symlink("pair.vert", scratch.path("soft.gif")).unwrap();
    let contents = || {
        scratch
            .files()
            .iter()
            .map(|name| fs::read(scratch.path(name)).unwrap())
            .collect::<Vec<_>>()
    };
    let before = contents();
    for (command, cause) in [
        (
            "compare under.png over.png --diff ./over.png",
            "this run reads",
        ),
        ("compare planet over.png --diff hard.png", "this run reads"),
        (
            "render id.glsl --texture over.png -o over.png",
            "this run reads",
        ),
        (
            "render id.glsl --texture f1.png --frames 3 -o f%d.png",
            "this run reads",
        ),
        ("render pair.frag -o soft.gif", "this run reads"),
        (
            "bench id.glsl --texture over.png --plot over.png",
            "this run reads",
        ),
        (
            "bench id.glsl --baseline b.json --csv b.json",
            "this run reads",
        ),
        ("bench --csv id.glsl stutter.glsl", "looks like a target"),
        ("bench --csv noext stutter.glsl", "looks like a target"),
        (
            "bench id.glsl --csv new.png --plot ./new.png",
            "the same file",
        ),
    ] {
        scratch.run(command).fails(cause);
        assert!(contents() == before, "{command}");
    }
}

#[test]
fn a_long_export_holds_no_more_memory_than_a_short_one() {
    let scratch = Scratch::new();
    for output in ["x.gif", "x%d.png"] {
        let peak_kib = |frames| {
            let run = scratch.shell(&format!(
                "/usr/bin/time -f %M $Q render circle --size 96x72 --frames {frames} -o {output}"
            ));
            run.exits(0).err.trim().parse::<u32>().unwrap()
        };
        // Keeping the 2,700 further frames would take 73 MiB.
        let (short, long) = (peak_kib(300), peak_kib(3000));
        assert!(
            long < short + 4096,
            "{output}: {short} KiB, then {long} KiB"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = Scratch::new()
        .command("list")
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .status()
        .unwrap();
    assert_eq!(status.code(), Some(0));
}
