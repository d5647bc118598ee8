//! The reference frames, the ladder and missing features. This is a debug build, in which any
//! GL error ends the run.

use quadfx::Picture;
use quadfx::{Verdict, reference_cases};

use crate::support::{SCENES, Scratch, difference, in_repository};

fn capped(gl: &str, glsl: &str) -> Scratch {
    let scratch = Scratch::new()
        .with("MESA_GL_VERSION_OVERRIDE", gl)
        .with("MESA_GLSL_VERSION_OVERRIDE", glsl);
    scratch.with("MESA_GLES_VERSION_OVERRIDE", "2.0")
}

#[track_caller]
fn assert_all_match(scratch: &Scratch, arguments: &str, gl_version: &str) {
    let report = scratch
        .run(&format!("verify --json {arguments}"))
        .exits(0)
        .json();
    assert_eq!(report["driver"]["rung"], gl_version);
    let cases = report["cases"].as_array().unwrap();
    assert!(
        cases.len() == 16 && cases.iter().all(|case| case["verdict"] == "match"),
        "{report:#}"
    );
}

#[test]
fn the_reference_frames_match_on_each_gl_version_that_the_ladder_falls_to() {
    for (gl, glsl, gl_version) in [
        ("3.3", "330", "3.3"),
        ("3.1", "140", "3.1"),
        ("2.1", "120", "2.1"),
        ("1.4", "110", "es2"),
    ] {
        assert_all_match(&capped(gl, glsl), "", gl_version);
    }
}

#[test]
fn the_reference_frames_match_without_optional_features() {
    let missing = "-GL_ARB_timer_query -GL_EXT_timer_query -GL_EXT_disjoint_timer_query";
    let scratch = capped("2.1", "120").with("MESA_EXTENSION_OVERRIDE", missing);
    for gl_version in ["2.1", "es2"] {
        assert_all_match(&scratch, &format!("--gl {gl_version}"), gl_version);
        let run = scratch
            .run(&format!("bench planet --frames 5 --json --gl {gl_version}"))
            .exits(0)
            .says("no timer queries");
        assert!(run.json()["results"][0]["gpu_scene"].is_null());
    }
    let scratch = scratch.with("MESA_EXTENSION_OVERRIDE", "-GL_OES_texture_npot");
    scratch
        .run("render planet --gl es2 --wrap repeat -o x.png")
        .fails("powers of two");
}

#[test]
fn a_forced_gl_version_compiles_its_own_glsl() {
    let scratch = Scratch::new();
    let shader = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return vec4(float(__VERSION__) / 2550.0, 0.0, 0.0, 1.0); }";
    for (gl_version, tenth) in [
        ("3.3", 33),
        ("3.1", 14),
        ("2.1", 12),
        ("es3", 30),
        ("es2", 10),
    ] {
        assert_eq!(
            scratch.color(shader, &format!("--gl {gl_version} --texture globe.png"))[0],
            tenth
        );
    }
}

#[test]
fn info_says_why_higher_gl_versions_failed() {
    let run = capped("2.1", "120")
        .run("info")
        .exits(0)
        .prints("2.1 (OpenGL 2.1");
    assert_eq!(run.out.matches("failed first").count(), 2);
    run.prints("OpenGL 3.3 through EGL")
        .prints("OpenGL 3.1 through EGL");
    capped("3.3", "140")
        .run("info")
        .exits(0)
        .prints("only GLSL 1.40");
}

#[test]
fn without_a_driver_or_a_display_the_message_says_what_to_do() {
    Scratch::new()
        .with("__EGL_VENDOR_LIBRARY_FILENAMES", "none")
        .run("render -o x.png")
        .fails("libgl1-mesa-dri");
    capped("2.1", "120")
        .run("render --gl 3.3 -o x.png")
        .fails("--gl auto");
    Scratch::new().run("planet").fails("quadfx render");
    Scratch::new()
        .with("WAYLAND_DISPLAY", "/nowhere")
        .run("planet")
        .fails("cannot reach the display");
}

#[test]
fn the_scenes_render_on_softpipe() {
    let (softpipe, llvmpipe) = (
        Scratch::new().with("GALLIUM_DRIVER", "softpipe"),
        Scratch::new(),
    );
    softpipe.run("info").exits(0).prints("softpipe");
    for scene in SCENES {
        let arguments = format!("{scene} --time 2 --size 200x150");
        let difference = difference(
            &softpipe.render(&arguments),
            &llvmpipe.render(&arguments),
            4,
        );
        assert!(difference.percent_over < 0.5, "{scene}: {difference:?}");
    }
}

/// llvmpipe really computes `mediump` in 16 bits, where a plain `distance` overflows past 255.
#[test]
fn the_circle_does_not_overflow_in_mediump() {
    let scratch = Scratch::new();
    let arguments = "circle --no-text --set u_Param=0,0,600";
    let coarse = scratch.render(&format!("{arguments} --gl es2-mediump"));
    let difference = difference(&coarse, &scratch.render(arguments), 12);
    assert!(difference.percent_over < 0.2, "{difference:?}");
}

#[test]
fn a_shift_or_a_flip_is_always_wrong() {
    for case in reference_cases().unwrap() {
        let frame = case.reference().unwrap();
        let shifted = |dx: u32, dy: u32| {
            Picture::from_fn(640, 480, |x, y| {
                frame[((x + dx).min(639), (y + dy).min(479))]
            })
        };
        let mut lighter = frame.clone();
        lighter
            .pixels_mut()
            .for_each(|pixel| pixel[1] = pixel[1].saturating_add(6));
        let flips = [
            image::imageops::flip_vertical(&frame),
            image::imageops::flip_horizontal(&frame),
        ];
        for wrong in [shifted(1, 0), shifted(0, 1), lighter].iter().chain(&flips) {
            assert_eq!(
                case.judge(wrong, &frame).1,
                Verdict::Wrong,
                "{:?}",
                case.names()
            );
        }
    }
}

#[test]
fn a_hardware_gpus_planet_is_rounding() {
    let case = reference_cases()
        .unwrap()
        .into_iter()
        .find(|case| case.names().1 == "planet_1.25")
        .unwrap();
    let on_gpu = image::open(in_repository("tests/fixtures/planet_1.25_on_nvidia.png"))
        .unwrap()
        .into_rgba8();
    assert_eq!(
        case.judge(&on_gpu, &case.reference().unwrap()).1,
        Verdict::Rounding
    );
}

#[test]
fn verify_exits_with_1_on_a_wrong_picture() {
    Scratch::new()
        .run("verify --gl es2-mediump")
        .exits(1)
        .prints("wrong")
        .prints("largest error");
}

#[test]
fn the_reference_frames_match_with_only_the_older_framebuffer_extension() {
    let scratch =
        capped("2.1", "120").with("MESA_EXTENSION_OVERRIDE", "-GL_ARB_framebuffer_object");
    assert_all_match(&scratch, "", "2.1");
    assert!(
        scratch.render("planet --post water-post")
            == Scratch::new().render("planet --post water-post --gl 2.1")
    );
}

#[test]
fn a_drivers_giving_up_is_told_from_its_chatter() {
    let failure = |printed| quadfx::Diagnostics::parse(printed, &[]).failure;
    let radeon = "r300 FP: Compiler Error:\nToo many ALU instructions used: 285, max: 64.\nUsing a dummy shader instead.";
    assert_eq!(
        failure(radeon).unwrap(),
        "Too many ALU instructions used: 285, max: 64."
    );
    assert!(failure("temp:71 - out of temps!!").is_some());
    assert_eq!(
        failure("DRM_SHIM: unhandled driver DRM ioctl 42\nDraw call returned Invalid argument."),
        None
    );
    let messages = [
        "VS shader: 90 inst, 0 loops",
        "FS shader: 36 inst, 2 threads",
        "FS shader: 3 inst, 0 loops",
    ]
    .map(String::from);
    assert_eq!(
        quadfx::Diagnostics::parse("", &messages).instructions,
        Some(36)
    );
}
