//! Our verdicts beside those of the real LÖVE, love.js and Chromium, in both directions.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::{Run, Scratch, in_repository};

const CHROMIUM: &str = "chromium --headless --use-angle=swiftshader --enable-unsafe-swiftshader \
    --no-first-run --disable-quic --disable-background-networking --disable-component-update \
    --disable-sync --user-data-dir=profile $([ $(id -u) = 0 ] && echo --no-sandbox)";
const GL21: &[(&str, &str)] = &[
    ("MESA_GL_VERSION_OVERRIDE", "2.1"),
    ("MESA_GLSL_VERSION_OVERRIDE", "120"),
];
const ES3: &[(&str, &str)] = &[("LOVE_GRAPHICS_USE_OPENGLES", "1")];
const ES2: &[(&str, &str)] = &[ES3[0], ("MESA_GLES_VERSION_OVERRIDE", "2.0")];
/// Each column, with what makes LÖVE take that GL.
const LOVES_GLS: [(&str, &[(&str, &str)]); 4] =
    [("3.3", &[]), ("2.1", GL21), ("es3", ES3), ("es2", ES2)];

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
    let page = scratch
        .shell(&format!("{CHROMIUM} --dump-dom \"file://$PWD/page.html\""))
        .exits(0)
        .out;
    let title = page
        .split("<title>")
        .nth(1)
        .and_then(|rest| rest.split("</title>").next());
    serde_json::from_str(title.expect("Chromium has no WebGL")).unwrap()
}

fn ask_love_js(scratch: &Scratch, names: &[String]) -> Vec<bool> {
    for file in ["love.js", "love.wasm"] {
        let installed = in_repository("target/love-js/package/src/compat").join(file);
        fs::copy(installed, scratch.path(file)).expect("`./dev test` installs love.js");
    }
    let texts: Vec<String> = names
        .iter()
        .map(|name| fs::read_to_string(scratch.path(name)).unwrap())
        .collect();
    let script = include_str!("../judges/love-js.js");
    let page = format!(
        "<meta charset=utf-8><script src=love.js></script><script>const shaders = {};{script}</script><body>",
        json!(texts)
    );
    scratch.write("page.html", page);
    let line = format!(
        "exec timeout 300 {CHROMIUM} --allow-file-access-from-files --enable-logging=stderr \"file://$PWD/page.html\""
    );
    let mut browser = scratch
        .program("sh")
        .args(["-c", &line])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let log = BufReader::new(browser.stderr.take().unwrap());
    let verdicts = log.lines().map_while(Result::ok).find_map(|line| {
        let (list, _) = line.split_once("verdicts ")?.1.split_once(" end")?;
        serde_json::from_str(list).ok()
    });
    scratch.shell(&format!("kill {}", browser.id()));
    browser.wait().unwrap();
    verdicts.expect("love.js did not finish")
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
    let describe = |row: &Value| {
        let text = fs::read_to_string(scratch.path(row["path"].as_str().unwrap())).unwrap();
        format!("{row}\n{text}\n")
    };
    let wrong: String = wrong.map(|(row, _)| describe(row)).collect();
    assert!(wrong.is_empty(), "{column} {options}:\n{wrong}");
    let taken = real.iter().filter(|is_taken| **is_taken).count();
    assert!(
        taken > real.len() / 20 && taken < real.len() * 19 / 20,
        "the list tests one direction only"
    );
}

#[track_caller]
fn assert_agrees_with_love(scratch: &Scratch, names: &[String]) {
    for (gl, environment) in LOVES_GLS {
        let real = ask_love(scratch, names, environment);
        assert_agrees(scratch, names, "", gl, &real);
    }
}

/// The lists of edge cases are written to test both directions about equally.
#[track_caller]
fn assert_balanced(real: &[bool]) {
    let taken = real.iter().filter(|is_taken| **is_taken).count();
    assert!(
        taken > real.len() / 4 && taken < real.len() * 3 / 4,
        "{taken} of {} are taken",
        real.len()
    );
}

#[test]
fn check_and_the_driver_give_loves_verdict_on_every_gl() {
    let scratch = Scratch::new();
    for (gl, environment) in LOVES_GLS {
        let mut names = write_shaders(&scratch, "love", "");
        if gl == "es3" {
            // Mesa has this in ES 3.00, and the specification does not.
            names.retain(|name| {
                !fs::read_to_string(scratch.path(name))
                    .unwrap()
                    .contains("texture2DProj")
            });
        }
        let real = ask_love(&scratch, &names, environment);
        assert_balanced(&real);
        assert_agrees(&scratch, &names, "", gl, &real);
        // This column loads and draws a shader just as `render` does.
        assert_agrees(&scratch, &names, &format!("--gl {gl}"), "driver", &real);
    }
}

#[test]
fn check_gives_the_verdict_of_love_js() {
    let scratch = Scratch::new();
    let names = write_shaders(&scratch, "love", "");
    let real = ask_love_js(&scratch, &names);
    assert_balanced(&real);
    assert_agrees(&scratch, &names, "", "web", &real);
}

#[test]
fn an_editing_slip_gets_loves_verdict() {
    let scratch = Scratch::new();
    let mut shaders = vec![fs::read_to_string(in_repository("examples/ripple.glsl")).unwrap()];
    for name in ["every_uniform", "glsl3", "vertex_stage", "void_effect"] {
        shaders.push(
            fs::read_to_string(in_repository(&format!("tests/shaders/love/{name}.glsl"))).unwrap(),
        );
    }
    // A few characters go, and perhaps another takes their place.
    let slip = (
        prop::sample::select(shaders),
        any::<prop::sample::Index>(),
        0..3usize,
        "[a-z0-9(){};,.*/#\" ]?",
    );
    let mut runner = TestRunner::deterministic();
    let names: Vec<String> = (0..300)
        .map(|number| format!("slip-{number:03}.glsl"))
        .collect();
    for name in &names {
        let (shader, place, removed, typed) = slip.new_tree(&mut runner).unwrap().current();
        let mut characters: Vec<char> = shader.chars().collect();
        let start = place.index(characters.len() - removed);
        characters.splice(start..start + removed, typed.chars());
        scratch.write(name, String::from_iter(characters));
    }
    assert_agrees_with_love(&scratch, &names);
}

#[test]
fn each_word_is_free_or_reserved_as_in_the_real_compilers() {
    let scratch = Scratch::new();
    let (_, words) = include_str!("../judges/words.txt")
        .split_once('\n')
        .unwrap();
    let write_all = |extension: &str, shader: &str| {
        let mut names = Vec::new();
        for (number, word) in words.split_whitespace().enumerate() {
            names.push(format!("{number}-{word}.{extension}"));
            scratch.write(&names[number], shader.replace("WORD", word));
        }
        names
    };
    let names = write_all(
        "glsl",
        "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { float WORD = 1.0; return c * WORD; }",
    );
    assert_agrees_with_love(&scratch, &names);
    // GameMaker's desktops have the browser's compiler.
    let names = write_all(
        "fsh",
        "uniform float WORD; void main() { gl_FragColor = texture2D(gm_BaseTexture, vec2(WORD)); }",
    );
    let program = |name: &String| {
        let shader = fs::read_to_string(scratch.path(name)).unwrap();
        [
            "void main() { gl_Position = vec4(0.0); }".to_owned(),
            format!("precision mediump float; uniform sampler2D gm_BaseTexture; {shader}"),
        ]
    };
    let real = ask_chromium(&scratch, &names.iter().map(program).collect::<Vec<_>>());
    for column in ["3.3", "web", "driver"] {
        assert_agrees(&scratch, &names, "", column, &real);
    }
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
    let real = ask_chromium(&scratch, &programs);
    assert_balanced(&real);
    assert_agrees(&scratch, &names, "", "web", &real);
}
