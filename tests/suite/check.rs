//! `check`: what it finds, and how it tells.

use serde_json::json;

use crate::support::Scratch;

fn project(scratch: Scratch) -> Scratch {
    scratch.copy_folder("tests/shaders/refused");
    std::fs::create_dir_all(scratch.path("game/効果")).unwrap();
    std::fs::create_dir_all(scratch.path("game/.git")).unwrap();
    for (from, to) in [
        ("initialiser.glsl", "game/効果/glow.GLSL"),
        ("uniform-loop.glsl", "game/blur.fs"),
        ("round.glsl", "game/.git/old.glsl"),
    ] {
        std::fs::copy(scratch.path(from), scratch.path(to)).unwrap();
    }
    scratch.write("game/README.md", "void main() { nope; }");
    scratch.write("game/noise.glsl", "float hash(float x) { return x; }");
    scratch.write("game/a.vsh", "attribute vec3 in_Position; void main() { gl_Position = gm_Matrices[4] * vec4(in_Position, 1.0); }");
    scratch.write("game/a.fsh", "void main() { gl_FragColor = vec4(1.0); }");
    scratch
}

#[test]
fn a_folder_gives_a_table_and_each_reason_once() {
    let run = project(Scratch::new())
        .run("check game")
        .exits(1)
        .prints("1 of 3 passed")
        .prints("passed over: game/noise.glsl");
    let table: Vec<&str> = run.out.lines().take(5).collect();
    assert_eq!(
        table,
        [
            "shader               dialect    3.3  2.1  es3  es2  web  driver  defined  mediump",
            "game/a.fsh           GameMaker  yes  yes  yes  yes  yes  yes     yes      yes",
            "game/blur.fs         LÖVE       yes  yes  yes  yes  no   yes     yes*     yes*",
            "game/効果/glow.GLSL  LÖVE       yes  yes  no   no   no   yes     yes      -",
            "",
        ]
    );
    assert_eq!(run.out.matches("glow.GLSL:1: ").count(), 1);
    run.prints("fix: leave out the `= ...`")
        .prints("no on es3, es2, web")
        .prints("blur.fs:2: ");
}

#[test]
fn json_needs_no_driver_unless_it_is_asked() {
    let scratch = project(Scratch::new().with("__EGL_VENDOR_LIBRARY_FILENAMES", "none"));
    assert_eq!(
        scratch
            .run("check game --on 3.3,2.1 --json")
            .exits(0)
            .json()["ok"],
        true
    );
    let findings = scratch
        .run("check game/blur.fs bom.glsl --on web,2.1 --json")
        .exits(1)
        .json();
    assert_eq!(
        findings["shaders"][0]["verdicts"],
        json!({ "2.1": true, "web": false })
    );
    let problem = &findings["shaders"][0]["problems"][0];
    assert_eq!(
        (&problem["file"], &problem["line"], &problem["on"]),
        (&json!("game/blur.fs"), &json!(2), &json!(["web"]))
    );
    assert!(
        findings["shaders"][1]["problems"][0]["message"]
            .as_str()
            .unwrap()
            .contains("byte-order mark")
    );

    let findings = scratch
        .run("check game/a.vsh --json")
        .exits(2)
        .says("--on 3.3,2.1,es3,es2,web")
        .json();
    assert!(findings["ok"] == false && findings["shaders"][0]["verdicts"]["driver"].is_null());
}

#[test]
fn one_bad_file_does_not_stop_the_rest_and_none_is_an_error() {
    let scratch = project(Scratch::new());
    scratch
        .run("check gone.glsl macros.glsl over.png game/a.fsh")
        .exits(2)
        .says("gone.glsl")
        .says("macros.glsl:18: the limit")
        .prints("1 of 2 passed");
    scratch
        .run("check over.png game/README.md game/noise.glsl")
        .fails("found no shader")
        .says("noise.glsl has no `effect`");
}

#[test]
fn the_example_passes_everywhere() {
    let scratch = Scratch::new();
    scratch.copy_folder("examples");
    scratch
        .run("check ripple.glsl")
        .exits(0)
        .prints("yes  yes  yes  yes  yes  yes     yes*     yes*");
    let rippled = scratch.render("ripple.glsl --texture over.png --gl es2");
    assert!(crate::support::difference(&rippled, &scratch.open("over.png"), 8).percent_over > 5.0);
}

#[test]
fn gamemaker_keeps_its_desktop_loops_and_globals() {
    let scratch = Scratch::new();
    scratch.write("loop.fsh", "uniform int n; void main() { int i = 0; while (i < n) i++; gl_FragColor = texture2D(gm_BaseTexture, vec2(i)); }");
    scratch.write("global.fsh", "uniform float k; float twice = k * 2.0; void main() { gl_FragColor = texture2D(gm_BaseTexture, vec2(twice)); }");
    scratch
        .run("check loop.fsh")
        .exits(1)
        .prints("yes  yes  yes  yes  no   yes");
    scratch
        .run("check global.fsh")
        .exits(1)
        .prints("yes  yes  no   no   yes  yes");
}

#[test]
fn a_driver_that_crashes_on_one_file_does_not_stop_the_rest() {
    // Other processes are started through this script, which ends a driver's if it is asked about
    // a.fsh. A name is sent as the numbers of its bytes.
    let scratch = project(Scratch::new().with("QUADFX_PROGRAM", "./worker"));
    let script = r#"#!/bin/sh
[ "$1" = check-worker ] || exec "$Q" "$@"
read -r question
case $question in *97,46,102,115,104*) kill -SEGV $$ ;; esac
{ printf '%s\n' "$question"; cat; } | "$Q" "$@"
"#;
    scratch.write("worker", script);
    let run = scratch.shell("chmod +x worker; $Q check game/a.fsh game/blur.fs --on driver");
    run.exits(1)
        .prints("game/a.fsh: the driver crashed")
        .prints("1 of 2 passed");
}
