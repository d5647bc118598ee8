//! Our verdicts beside those of the real LÖVE and the real Chromium, in both directions.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Scratch, in_repository};

/// Writes each line of a list in tests/judges as a shader file, and returns the files' names.
///
/// `¶` is a line end, `EFFECT` the head of LÖVE's usual function, `BOTH(a, b)` a vertex stage with
/// the body a and a pixel stage with the body b, and `MAIN(x)` a `main` that shows x.
fn write_shaders(scratch: &Scratch, list: &str, start: &str) -> Vec<String> {
    let list = fs::read_to_string(in_repository(&format!("tests/judges/{list}.txt"))).unwrap();
    let mut names = Vec::new();
    for (index, line) in list.lines().enumerate().skip(2) {
        let mut text = format!("{start}{line}");
        if let Some((before, bodies)) = text.split_once("BOTH(") {
            let (vertex, pixel) = bodies.strip_suffix(')').unwrap().split_once(";, ").unwrap();
            let position = "vec4 position(mat4 m, vec4 v)";
            text = format!(
                "{before}¶#ifdef VERTEX¶{position} {{ {vertex}; }}¶#else¶EFFECT {{ {pixel} }}¶#endif"
            );
        }
        if let Some((before, rest)) = text.split_once("MAIN(") {
            let (value, after) = rest.rsplit_once(')').unwrap();
            text = format!("{before}void main() {{ gl_FragColor = vec4({value}); }}{after}");
        }
        let text = text.replace("EFFECT", "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p)");
        names.push(format!("line-{:03}.glsl", index + 1));
        scratch.write(names.last().unwrap(), text.replace('¶', "\n") + "\n");
    }
    names
}

fn ask_love(scratch: &Scratch, names: &[String], environment: &[(&str, &str)]) -> Vec<bool> {
    scratch.write("list.txt", names.join("\n"));
    let mut love = scratch.program("love");
    love.arg(in_repository("tests/judges/love"))
        .env("SDL_VIDEODRIVER", "offscreen");
    let printed = Run::of(love.envs(environment.iter().copied())).exits(0).out;
    printed.lines().map(|line| line.ends_with("true")).collect()
}

fn ask_chromium(scratch: &Scratch, programs: &[[String; 2]]) -> Vec<bool> {
    let script = include_str!("../judges/webgl.js");
    scratch.write(
        "page.html",
        format!(
            "<meta charset=utf-8><script>const programs = {};{script}</script>",
            json!(programs)
        ),
    );
    let options = "--headless --use-angle=swiftshader --enable-unsafe-swiftshader --no-first-run \
        --disable-quic --disable-background-networking --disable-component-update --disable-sync \
        --user-data-dir=profile $([ $(id -u) = 0 ] && echo --no-sandbox)";
    let page = scratch
        .shell(&format!(
            "chromium {options} --dump-dom \"file://$PWD/page.html\""
        ))
        .exits(0)
        .out;
    let title = page
        .split("<title>")
        .nth(1)
        .and_then(|rest| rest.split("</title>").next());
    serde_json::from_str(title.expect("Chromium has no WebGL")).unwrap()
}

#[track_caller]
fn assert_agrees(scratch: &Scratch, names: &[String], options: &str, column: &str, real: &[bool]) {
    let findings = scratch
        .run(&format!(
            "check {} --on {column} {options} --json",
            names.join(" ")
        ))
        .exits(1)
        .json();
    let rows = findings["shaders"].as_array().unwrap();
    assert_eq!((rows.len(), real.len()), (names.len(), names.len()));
    let wrong = rows
        .iter()
        .zip(real)
        .filter(|(row, real)| row["verdicts"][column] != **real);
    let wrong: Vec<&Value> = wrong.map(|(row, _)| row).collect();
    assert!(wrong.is_empty(), "{column} {options}: {wrong:#?}");
    let taken = real.iter().filter(|is_taken| **is_taken).count();
    assert!(
        taken > real.len() / 4 && taken < real.len() * 3 / 4,
        "the list tests one direction only"
    );
}

const ES2: &[(&str, &str)] = &[
    ("LOVE_GRAPHICS_USE_OPENGLES", "1"),
    ("MESA_GLES_VERSION_OVERRIDE", "2.0"),
];

#[test]
fn check_and_the_driver_give_loves_verdict_on_every_gl() {
    let scratch = Scratch::new();
    let names = write_shaders(&scratch, "love", "");
    let gl21 = [
        ("MESA_GL_VERSION_OVERRIDE", "2.1"),
        ("MESA_GLSL_VERSION_OVERRIDE", "120"),
    ];
    for (gl, environment) in [("3.3", &[][..]), ("2.1", &gl21), ("es2", ES2)] {
        let real = ask_love(&scratch, &names, environment);
        assert_agrees(&scratch, &names, "", gl, &real);
        // This column loads and draws a shader just as `render` does.
        assert_agrees(&scratch, &names, &format!("--gl {gl}"), "driver", &real);
    }
}

#[test]
fn check_gives_chromiums_verdict_on_love_shaders() {
    let scratch = Scratch::new();
    let names = write_shaders(&scratch, "love", "");
    ask_love(&scratch, &names, ES2);
    // A shader that LÖVE's validator refused has no stages, and an empty text does not compile.
    let stage = |name: &String, stage| {
        fs::read_to_string(scratch.path(&format!("{name}.{stage}"))).unwrap_or_default()
    };
    let programs: Vec<_> = names
        .iter()
        .map(|name| [stage(name, "vertex"), stage(name, "pixel")])
        .collect();
    assert_agrees(
        &scratch,
        &names,
        "",
        "web",
        &ask_chromium(&scratch, &programs),
    );
}

#[test]
fn check_gives_chromiums_verdict_on_sandbox_shaders() {
    let scratch = Scratch::new();
    let names = write_shaders(&scratch, "sandbox", "precision mediump float;¶");
    let vertex = "attribute vec2 at; varying vec2 surfacePosition; void main() { surfacePosition = at; gl_Position = at.xyxy; }";
    let program = |name: &String| {
        [
            vertex.to_owned(),
            fs::read_to_string(scratch.path(name)).unwrap(),
        ]
    };
    let programs: Vec<_> = names.iter().map(program).collect();
    assert_agrees(
        &scratch,
        &names,
        "",
        "web",
        &ask_chromium(&scratch, &programs),
    );
}
