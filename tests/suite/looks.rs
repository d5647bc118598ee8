//! The `defined` and `mediump` columns: whether a shader that compiles keeps its picture.

use std::fs;

use serde_json::Value;

use crate::reading::{PLAIN, assert_cells, cases};
use crate::support::{Scratch, difference};

/// A shader with a fault in its looks.
struct Case {
    target: &'static str,
    column: &'static str,
    line: u32,
    /// Part of the printed fix.
    advice: &'static str,
    /// The replacements that follow that advice.
    edits: &'static [(&'static str, &'static str)],
}

const UNDEFINED: [Case; 5] = [
    Case {
        target: "pow-negative.glsl",
        column: "defined",
        line: 4,
        advice: "`pow(abs(x), y)`",
        edits: &[("pow(q.x", "pow(abs(q.x)"), ("pow(q.y", "pow(abs(q.y)")],
    },
    Case {
        target: "uninitialised.glsl",
        column: "defined",
        line: 3,
        advice: "give it a first value",
        edits: &[("vec4 total;", "vec4 total = vec4(0.0);")],
    },
    Case {
        target: "missing-return.glsl",
        column: "defined",
        line: 6,
        advice: "return a value on every path",
        edits: &[("    }\n", "    }\n    return vec4(0.0);\n")],
    },
    Case {
        target: "out-as-inout.glsl",
        column: "defined",
        line: 2,
        advice: "write `inout`",
        edits: &[("(out vec3", "(inout vec3")],
    },
    Case {
        target: "divide-by-zero.glsl --texture hole.png",
        column: "defined",
        line: 4,
        advice: "divide by `max(x, 0.0001)`",
        edits: &[("/ c.a", "/ max(c.a, 0.0001)")],
    },
];

const IMPRECISE: [Case; 3] = [
    Case {
        target: "light.glsl",
        column: "mediump",
        line: 1,
        advice: "rename the parameter `px`, and start `effect` with `highp vec2 px = love_PixelCoord;`",
        edits: &[("px) {", "unused) { highp vec2 px = love_PixelCoord;")],
    },
    Case {
        target: "hash.glsl",
        column: "mediump",
        line: 1,
        advice: "rename the parameter `p`, and start `effect` with `highp vec2 p = love_PixelCoord;`",
        edits: &[(
            "vec2 uv, vec2 p) {",
            "vec2 a, vec2 b) { highp vec2 uv = VaryingTexCoord.xy; highp vec2 p = love_PixelCoord;",
        )],
    },
    Case {
        target: "wave.glsl",
        column: "mediump",
        line: 1,
        advice: "declare `time` as `highp float`",
        edits: &[("float time", "highp float time")],
    },
];

fn text<'a>(problem: &'a Value, key: &str) -> &'a str {
    problem[key].as_str().unwrap()
}

fn write_twin(scratch: &Scratch, file: &str, edits: &[(&str, &str)]) {
    let mut shader = fs::read_to_string(scratch.path(file)).unwrap();
    for (old, new) in edits {
        assert!(shader.contains(old), "`{old}` is not in {file}");
        shader = shader.replace(old, new);
    }
    scratch.write(&format!("mended-{file}"), shader);
}

fn find_show_and_mend(case: &Case) {
    let scratch = cases("looks");
    let (target, column) = (case.target, case.column);
    let file = target.split(' ').next().unwrap();
    let row = assert_cells(&scratch, &format!("{target} --diff a/b"), column, "no");
    let problem = &row["problems"][0];
    assert_eq!(problem["line"], case.line, "{problem}");
    assert!(text(problem, "fix").contains(case.advice), "{problem}");
    let is_late = text(problem, "message").contains("after ten minutes");
    assert_eq!(is_late, file == "wave.glsl", "{problem}");

    let options = text(problem, "show").strip_prefix("quadfx ").unwrap();
    let shown = scratch.render(options);
    let sheet = scratch.open(&format!("a/b/{file}.{column}.png"));
    assert!(sheet.pixels().any(|pixel| *pixel != sheet[(0, 0)]));

    write_twin(&scratch, file, case.edits);
    let twin = format!("mended-{target} --diff none");
    let columns = format!("3.3,2.1,es3,es2,web,{column}");
    assert_cells(&scratch, &twin, &columns, "yes yes yes yes yes yes");
    assert!(!scratch.path("none").exists());
    if column == "mediump" {
        // The command shows the fault, and the advice keeps the desktop's picture.
        let mended = scratch.render(&format!("mended-{options}"));
        assert!(difference(&shown, &mended, 8).percent_over > 0.5, "{file}");
        scratch
            .run(&format!("compare {file} mended-{file} --time 1"))
            .exits(0);
    }
}

#[test]
fn what_glsl_leaves_open_is_found_shown_and_mended() {
    UNDEFINED.iter().for_each(find_show_and_mend);
}

#[test]
fn what_a_phone_cannot_compute_is_found_shown_and_mended() {
    IMPRECISE.iter().for_each(find_show_and_mend);
}

#[test]
fn the_advice_for_a_highp_parameter_keeps_the_picture() {
    let scratch = cases("looks");
    let row = assert_cells(&scratch, "highp-effect.glsl", "es3", "no");
    let statement = "highp vec2 uv = VaryingTexCoord.xy;";
    assert!(text(&row["problems"][0], "fix").contains(statement));
    let start = format!("mediump vec2 unused, vec2 p) {{ {statement}");
    let edits = [("highp vec2 uv, vec2 p) {", start.as_str())];
    write_twin(&scratch, "highp-effect.glsl", &edits);
    let twin = "mended-highp-effect.glsl";
    assert_cells(&scratch, twin, "es3,es2,mediump", "yes yes yes");
}

#[test]
fn what_most_gpus_agree_on_is_a_note() {
    let scratch = cases("looks");
    for (file, options, line, edits) in [
        (
            "smoothstep-reversed.glsl",
            "",
            3,
            &[("smoothstep(0.4, 0.3", "1.0 - smoothstep(0.3, 0.4")][..],
        ),
        (
            "branch-derivative.glsl",
            "--filter mipmap",
            5,
            &[
                ("if (distance(uv, vec2(0.5)) > 0.37) return", "vec4 rim ="),
                ("return Texel", "vec4 lens = Texel"),
                (
                    "0.0);\n}",
                    "0.0);\nreturn distance(uv, vec2(0.5)) > 0.37 ? rim : lens; }",
                ),
            ],
        ),
    ] {
        let row = assert_cells(
            &scratch,
            &format!("{file} {options}"),
            "3.3,defined",
            "yes yes",
        );
        let note = row["notes"][0].as_str().unwrap();
        assert!(note.starts_with(&format!("{file}:{line}: ")), "{note}");
        assert!(note.contains("most GPUs agree"), "{note}");
        write_twin(&scratch, file, edits);
        let twin = format!("mended-{file} {options}");
        let row = assert_cells(&scratch, &twin, "3.3,defined", "yes yes");
        assert!(row["notes"][0].is_null(), "{row:#}");
    }
}

#[test]
fn what_never_shows_or_what_the_platform_defines_is_no_fault() {
    let scratch = cases("looks");
    scratch.write(
        "zeroed.frag",
        "precision mediump float;\nuniform vec2 resolution;\n\
         void main() { float sum; sum += gl_FragCoord.x / resolution.x; gl_FragColor = vec4(vec3(sum), 1.0); }",
    );
    // The bundled picture is opaque, so the last one divides by no zero.
    for target in ["planet", "zeroed.frag", "divide-by-zero.glsl"] {
        assert_cells(&scratch, target, "defined", "yes");
    }
}

#[test]
fn unset_uniforms_cause_no_alarm_and_a_quadfx_file_gives_the_real_ones() {
    let scratch = cases("looks");
    scratch.write(
        "fade.glsl",
        "extern float radius;\nvec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {\n\
         return vec4(vec3(sqrt(uv.x / radius) * 0.5), 1.0); }",
    );
    scratch.write("plain.glsl", PLAIN);
    assert_cells(
        &scratch,
        "fade.glsl",
        "driver,defined,mediump",
        "yes yes yes",
    );
    let check = |options| scratch.run(&format!("check fade.glsl --on defined,mediump {options}"));
    check("")
        .prints("yes*     yes*\n")
        .prints("* with made-up values");
    check("--set radius=2").prints("yes      yes\n");
    for (contents, column, culprit) in [
        ("fade.glsl --set radius=2", "defined", None),
        ("fade.glsl --set radius=-2", "defined", Some("fade.glsl")),
        (
            "divide-by-zero.glsl --texture hole.png",
            "defined",
            Some("divide-by-zero.glsl"),
        ),
        (
            "plain.glsl --post fade.glsl --set 1:radius=-2",
            "defined",
            Some("fade.glsl"),
        ),
        (
            "plain.glsl --post light.glsl --size 640x480",
            "mediump",
            Some("light.glsl"),
        ),
        (
            "light.glsl --size 64x400 --post plain.glsl",
            "mediump",
            None,
        ),
    ] {
        scratch.write("real.quadfx", contents);
        let cell = if culprit.is_some() { "no" } else { "yes" };
        let row = assert_cells(&scratch, "real.quadfx", column, cell);
        let problem = &row["problems"][0];
        assert_eq!(problem["file"].as_str(), culprit, "{contents}");
        if culprit.is_some() {
            scratch.render(text(problem, "show").strip_prefix("quadfx ").unwrap());
        }
    }
}

#[test]
fn a_fault_with_every_made_up_value_says_so() {
    let scratch = Scratch::new();
    scratch.write(
        "root.glsl",
        "extern vec2 k;\nvec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {\n\
         return vec4(vec3(sqrt((uv.x - 0.5) * k.x * k.y)), 1.0); }",
    );
    let row = assert_cells(&scratch, "root.glsl", "defined", "no");
    let problem = &row["problems"][0];
    assert!(text(problem, "message").contains("a .quadfx file gives the real ones"));
    let show = text(problem, "show");
    assert!(show.contains("--set k="), "{show}");
    scratch.render(show.strip_prefix("quadfx ").unwrap());
}

#[test]
fn a_driver_without_16_bits_gives_no_false_yes() {
    let scratch = cases("looks").with("GALLIUM_DRIVER", "softpipe");
    let reason = "no driver here computes in 16 bits";
    let run = scratch.run("check light.glsl --size 32x32 --json").exits(0);
    let row = &run.json()["shaders"][0];
    assert!(row["verdicts"]["mediump"].is_null());
    assert!(text(&row["not_tried"], "mediump").contains(reason));
    scratch
        .run("check light.glsl --size 32x32 --on mediump")
        .exits(2)
        .prints("  -\n")
        .says(reason);

    let render = "render light.glsl --size 32x32 --gl es2 -o out.png";
    let warning = "cannot show a phone's precision";
    scratch.run(render).exits(0).says(warning);
    assert!(!cases("looks").run(render).exits(0).err.contains(warning));
}

#[test]
fn compare_names_precision_only_where_it_is_the_cause() {
    let scratch = cases("looks");
    let cause = "mediump precision";
    scratch.save("desktop.png", &scratch.render("light.glsl"));
    for gl in ["es3", "es2"] {
        scratch
            .run(&format!("compare light.glsl desktop.png --gl {gl}"))
            .exits(1)
            .prints(cause);
    }
    write_twin(&scratch, "light.glsl", IMPRECISE[0].edits);
    scratch
        .run("compare light.glsl mended-light.glsl --gl es3")
        .exits(1)
        .prints(cause);
    let other = scratch.run("compare light.glsl pow-negative.glsl --gl es3");
    assert!(!other.exits(1).out.contains(cause));
}
