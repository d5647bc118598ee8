//! A shader is read as a compiler reads it, and none passes without being judged.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::support::{Run, Scratch, assert_near, in_repository, rgb};

const EVERY_GL: [&str; 6] = ["3.3", "3.1", "2.1", "es3", "es2", "es2-mediump"];
pub const PLAIN: &str =
    "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return Texel(t, uv) * c; }\n";

/// A scratch folder with all that is in this folder of `tests/cases`.
pub fn cases(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    let contents = in_repository("tests/cases").join(folder).join(".");
    Run::of(scratch.program("cp").arg("-R").arg(contents).arg(".")).exits(0);
    scratch
}

/// Writes a file, and the folders that lead to it.
pub fn write_nested(scratch: &Scratch, name: &str, contents: &str) {
    fs::create_dir_all(scratch.path(name).parent().unwrap()).unwrap();
    scratch.write(name, contents);
}

/// Checks a target on these columns, and holds its cells and the exit code to `wanted`, such as
/// `"yes no ? -"`. Returns its row of the JSON.
#[track_caller]
pub fn assert_cells(scratch: &Scratch, target: &str, columns: &str, wanted: &str) -> Value {
    let run = scratch.run(&format!("check {target} --on {columns} --json"));
    let row = run.json()["shaders"][0].take();
    let cell = |column| match row["verdicts"][column].as_bool() {
        Some(true) => "yes",
        Some(false) => "no",
        None if row["not_tried"][column].is_string() => "-",
        None => "?",
    };
    let cells: Vec<&str> = columns.split(',').map(cell).collect();
    assert_eq!(cells.join(" "), wanted, "{target} on {columns}: {row:#}");
    run.exits(match wanted {
        _ if wanted.contains('?') => 2,
        _ if wanted.contains("no") => 1,
        _ => 0,
    });
    row
}

/// The `path` of each row that `check` gives.
pub fn paths(run: &Run) -> Vec<String> {
    let findings = run.json();
    let rows = findings["shaders"].as_array().unwrap().iter();
    rows.map(|row| row["path"].as_str().unwrap().into())
        .collect()
}

#[test]
fn code_that_the_preprocessor_removes_does_not_count() {
    let scratch = cases("reading");
    // The pixel is the third of four, so its centre is at 0.625.
    for (target, color) in [
        ("standalone.glsl --time 0.2", [159, 128, 51]),
        // The ramp is 0.684 there, in alpha too.
        ("dead-overload.frag", [119, 119, 119]),
        ("array-by-macro.glsl --set w[0]=1 --set w[3]=1", [255, 0, 0]),
    ] {
        let picture = scratch.render(&format!("{target} --size 4x1"));
        assert_near(rgb(&picture, 2, 0), color);
    }
    for gl in EVERY_GL {
        let picture = scratch.render(&format!("polyfill.glsl --size 8x1 --gl {gl}"));
        assert_near(rgb(&picture, 5, 0), [191, 0, 0]);
    }
    assert_cells(&scratch, "texture-bias.glsl", "web", "yes");
}

#[test]
fn a_broken_shader_does_not_pass_beside_a_good_one() {
    let scratch = cases("reading");
    for (file, columns, code, said) in [
        ("bracket.glsl", "3.3", 1, "bracket.glsl:2: syntax error"),
        ("brace.lua", "3.3", 1, "unexpected end of file"),
        ("other-scope.lua", "3.3", 1, "scope.lua:2: 'nonsense'"),
        ("misspelt.lua", "3.3", 1, "no `effect`"),
        ("quoted.lua", "3.3,es2", 1, "no on es2\n"),
        ("escape-z.lua", "3.3,es2", 1, "escape-z.lua:3: '*'"),
        (
            "swizzle.glsl",
            "3.3,2.1,es3,es2,web",
            1,
            "no on 3.3, 2.1, es3, es2, web\n",
        ),
        ("format.lua", "3.3", 2, "  ?\n"),
    ] {
        let folder = file.replace('.', "-");
        write_nested(&scratch, &format!("{folder}/good.glsl"), PLAIN);
        fs::copy(scratch.path(file), scratch.path(&folder).join(file)).unwrap();
        scratch
            .run(&format!("check {folder} --on {columns}"))
            .exits(code)
            .prints(said);
    }
    scratch
        .run("render bracket.glsl -o out.png")
        .fails("bracket.glsl:2: syntax error");
}

#[test]
fn links_are_followed_and_what_cannot_be_read_is_unanswered() {
    let scratch = Scratch::new();
    write_nested(&scratch, "game/good.glsl", PLAIN);
    write_nested(&scratch, "shared/bad.glsl", &PLAIN.replace("* c", "* no"));
    symlink("../shared", scratch.path("game/linked")).unwrap();
    symlink(".", scratch.path("game/circle")).unwrap();
    let run = scratch.run("check game --on 3.3 --json").exits(1);
    assert_eq!(paths(&run), ["game/good.glsl", "game/linked/bad.glsl"]);

    write_nested(&scratch, "dangling/good.glsl", PLAIN);
    symlink("gone", scratch.path("dangling/a.glsl")).unwrap();
    write_nested(&scratch, "packed/good.glsl", PLAIN);
    scratch.write("packed/a.love", b"PK\x05\x06");
    for (path, cause) in [
        ("dangling", "dangling/a.glsl"),
        ("dangling/a.glsl", "a link to nothing"),
        ("packed", "unzip it"),
        ("packed/a.love", "unzip it"),
    ] {
        assert_cells(&scratch, path, "3.3", "?");
        scratch.run(&format!("check {path} --on 3.3")).says(cause);
    }
}

#[test]
fn honest_loops_are_drawn_on_every_gl() {
    let scratch = cases("reading");
    let effect = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p)";
    let shaders = [
        format!(
            "float spin(float x) {{ while (true) {{ x += 1.0; }} return x; }}\n\
             {effect} {{ return vec4(0.4, 0.0, 0.0, 1.0); }}"
        ),
        format!(
            "{effect} {{ float s = 0.0; do {{ s += 0.1; }} while (s < 0.35); return vec4(s, 0.0, 0.0, 1.0); }}"
        ),
        format!(
            "{effect} {{ float s = 0.0; do s += 0.4; while (false); return vec4(s, 0.0, 0.0, 1.0); }}"
        ),
        "varying float s;\n#ifdef VERTEX\n\
         vec4 position(mat4 m, vec4 v) { s = 0.0; while (s < 0.35) s += 0.1; return m * v; }\n\
         #else\n"
            .to_owned()
            + &format!("{effect} {{ return vec4(s, 0.0, 0.0, 1.0); }}\n#endif\n"),
        // Only `discard` leaves this one, and the background shows.
        format!(
            "{effect} {{ float s = uv.x; while (true) {{ s += 1.0; if (s > 9.0) discard; }} return c; }}"
        ),
    ];
    for gl in EVERY_GL {
        for shader in &shaders {
            let color = scratch.color(shader, &format!("--gl {gl} --background #660000"));
            assert_near(color, [102, 0, 0]);
        }
    }
    let picture = scratch.render("dead-loop.glsl --texture over.png");
    assert!(picture == scratch.render("over.png"));
    let picture = scratch.render("shift-loop.glsl --size 1x1");
    assert_near(rgb(&picture, 0, 0), [153; 3]);
    for target in ["blur.fsh", "blur.quadfx"] {
        assert_cells(&scratch, &format!("{target} --size 32x32"), "driver", "yes");
    }
    assert_cells(&scratch, "blur.quadfx --set quality=0", "driver", "no");
}

#[test]
fn an_endless_loop_is_refused_at_its_line_on_every_gl() {
    let scratch = cases("reading");
    let in_effect = |line: &str| {
        format!(
            "extern float stride; vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {{\n\
             float s = 0.0; for (int i = 0; i < 3; i++) s += 0.1;\n\
             {line}\n\
             return vec4(s + stride); }}"
        )
    };
    scratch.write(
        "do.glsl",
        in_effect("do { s = fract(s + uv.x); } while (s < 2.0);"),
    );
    scratch.write(
        "few-pixels.glsl",
        in_effect("while (s < 1.0) s += step(1.0, distance(p, vec2(3.5, 29.5)));"),
    );
    scratch.write("stride.glsl", in_effect("while (s < 1.0) s += stride;"));
    scratch.write(
        "vertex.glsl",
        "vec4 position(mat4 m, vec4 v) {\nfloat s = 0.0;\n\
         while (s < 2.0) s = fract(s + v.x + 0.3);\nreturn m * v + s; }",
    );
    for gl in EVERY_GL {
        for (target, place) in [
            ("wrong-counter.glsl", "wrong-counter.glsl:1: "),
            ("do.glsl", "do.glsl:3: "),
            ("few-pixels.glsl", "few-pixels.glsl:3: "),
            ("stride.glsl --set stride=0", "stride.glsl:3: "),
            ("vertex.glsl", "vertex.glsl:3: "),
        ] {
            scratch
                .run(&format!("render {target} --size 32x32 --gl {gl} -o no.png"))
                .fails(place)
                .says("never ends");
        }
        scratch.render(&format!(
            "stride.glsl --set stride=0.25 --size 32x32 --gl {gl}"
        ));
    }
    assert!(!scratch.path("no.png").exists());
}

#[test]
fn a_loop_that_the_driver_cuts_short_gives_no_wrong_picture() {
    let scratch = cases("reading");
    let run = scratch.run("render loop-cap.glsl --size 32x32 -o out.png");
    if run.code == Some(0) {
        assert_near(rgb(&scratch.open("out.png"), 16, 16), [255; 3]);
    } else {
        run.fails("loop-cap.glsl:1: the driver cut this short");
    }
}

#[test]
fn a_quoted_pragma_takes_nothing_down() {
    let scratch = cases("reading");
    assert_cells(&scratch, "pragma.glsl", "3.3,es2,driver", "yes yes yes");
    let needs_it = PLAIN.replace("* c", "* included(c)");
    scratch.write(
        "include.glsl",
        format!("#pragma include(\"x\")\n{needs_it}"),
    );
    scratch
        .run("check include.glsl pragma.glsl --on 3.3")
        .exits(1)
        .prints("include.glsl:1: GLSL has no include")
        .prints("1 of 2 passed");
}

#[test]
fn one_run_gives_every_error() {
    let row = assert_cells(&cases("reading"), "many-errors.glsl", "es2", "no");
    let problems = row["problems"].as_array().unwrap();
    let lines: Vec<&Value> = problems.iter().map(|problem| &problem["line"]).collect();
    assert_eq!(lines, [1, 2, 3, 6, 7]);
    let sends = [r#"("a", 0.5)"#, r#"("b", 0.25)"#, r#"("n", 3)"#];
    for (problem, send) in problems.iter().zip(sends) {
        assert!(problem["fix"].as_str().unwrap().contains(send), "{problem}");
    }
}

#[test]
fn huge_input_ends_in_a_message_within_two_gigabytes() {
    let scratch = cases("reading");
    let limited = |arguments: &str| scratch.shell(&format!("ulimit -v 2000000; $Q {arguments}"));
    for file in ["large-array.glsl", "inlining.glsl"] {
        limited(&format!("render {file} --size 64x64 -o out.png")).fails("the limit is");
    }
    let table = format!(
        "return {{\n{}}}\n",
        "{1,2,\"a\"},\n".repeat((60 << 20) / 11)
    );
    scratch.write("level.lua", table);
    let run = limited("check level.lua pragma.glsl --on 3.3").prints("pragma.glsl");
    if run.code != Some(0) {
        run.exits(2).says("level.lua").says("limit");
    }
}

#[test]
fn a_fifo_as_the_vertex_shader_is_an_error() {
    let scratch = cases("reading");
    scratch.shell("mkfifo blur.vsh").exits(0);
    for command in ["check blur.fsh", "render blur.fsh -o out.png"] {
        scratch
            .shell(&format!("timeout 30 $Q {command}"))
            .exits(2)
            .says("blur.vsh");
    }
}

#[test]
fn exclude_takes_the_patterns_of_gitignore() {
    let scratch = Scratch::new();
    let all = ["a.glsl", "b.fs", "fx/a.glsl", "fx/lib/c.glsl", "lib/d.glsl"];
    for name in all {
        write_nested(&scratch, &format!("game/{name}"), PLAIN);
    }
    for (patterns, left) in [
        ("lib/", "a.glsl b.fs fx/a.glsl"),
        ("/lib", "a.glsl b.fs fx/a.glsl fx/lib/c.glsl"),
        ("game/lib", "a.glsl b.fs fx/a.glsl fx/lib/c.glsl"),
        ("a.glsl", "b.fs fx/lib/c.glsl lib/d.glsl"),
        ("*.glsl", "b.fs"),
        ("fx/**/*.glsl", "a.glsl b.fs lib/d.glsl"),
        ("[ab].* fx", "lib/d.glsl"),
        ("*.glsl !d.glsl", "b.fs lib/d.glsl"),
        ("b.fs/", &all.join(" ")),
    ] {
        let options = patterns.replace(' ', " --exclude ");
        let run = scratch.run(&format!("check game --on 3.3 --json --exclude {options}"));
        let found = paths(&run.exits(0)).join(" ").replace("game/", "");
        assert_eq!(found, left, "{patterns}");
    }
    let named = scratch.run("check game/b.fs game/lib/d.glsl --exclude lib/ --on 3.3 --json");
    assert_eq!(paths(&named), ["game/b.fs"]);
    scratch
        .run("check game --exclude *")
        .fails("found no shader");
    scratch.run("check game --exclude {a").fails("--exclude");
}

#[test]
fn exclude_lets_a_path_back_in() {
    let scratch = Scratch::new();
    write_nested(&scratch, "game/fx/kept.glsl", PLAIN);
    write_nested(&scratch, "game/other.glsl", PLAIN);
    for pattern in ["!fx/kept.glsl", "!game/fx/kept.glsl"] {
        let options = format!("--exclude *.glsl --exclude {pattern} --on 3.3 --json");
        let run = scratch.run(&format!("check game {options}")).exits(0);
        assert_eq!(paths(&run), ["game/fx/kept.glsl"], "{pattern}");
    }
}

#[test]
fn a_lua_string_without_effect_is_named_by_its_line() {
    let scratch = Scratch::new();
    let misspelt = PLAIN.replace("effect", "efect");
    scratch.write(
        "main.lua",
        format!(
            "a = love.graphics.newShader([[{PLAIN}]])\nb = love.graphics.newShader([[{misspelt}]])"
        ),
    );
    scratch
        .run("check main.lua --on 3.3")
        .exits(1)
        .prints("main.lua:3: it has no `effect`");
}

#[test]
fn prepend_joins_files_as_the_game_does() {
    let scratch = cases("reading");
    scratch
        .run("render joined-effect.glsl -o out.png")
        .fails("--prepend");
    let joined = "joined-effect.glsl --prepend joined-library.glsl";
    assert_cells(&scratch, joined, "3.3,es2,web,driver", "yes yes yes yes");

    // Neither ends its last line, and the second needs the first.
    write_nested(
        &scratch,
        "lib/one.glsl",
        "const float K = 0.5; // no newline",
    );
    write_nested(
        &scratch,
        "lib/two.glsl",
        "float half_of(float x) { return x * K; }",
    );
    scratch.write("white.glsl", PLAIN.replace("Texel(t, uv) * c", "c"));
    scratch.write(
        "lib/joined.quadfx",
        "../joined-effect.glsl --prepend one.glsl --prepend two.glsl",
    );
    scratch.save(
        "white.png",
        &quadfx::Picture::from_pixel(1, 1, [255; 4].into()),
    );
    // Each use of the effect halves both colour and alpha.
    for (target, grey) in [
        (joined, 64),
        (
            "joined-effect.glsl --prepend lib/one.glsl --prepend lib/two.glsl",
            64,
        ),
        ("lib/joined.quadfx", 64),
        (
            "white.glsl --post joined-effect.glsl --prepend 1:joined-library.glsl",
            64,
        ),
        (&format!("{joined} --post joined-effect.glsl"), 16),
    ] {
        let options = "--texture white.png --size 1x1";
        let picture = scratch.render(&format!("{target} {options}"));
        assert_near(rgb(&picture, 0, 0), [grey; 3]);
    }
    scratch
        .run(&format!("compare {joined} --engine love --max-percent 0"))
        .exits(0);
    scratch
        .run("render white.glsl --post joined-effect.glsl --prepend 0:joined-library.glsl -o out.png")
        .fails("joined-effect.glsl:1: 'half_of'");
}

#[test]
fn errors_name_the_lines_of_each_joined_file() {
    let scratch = Scratch::new();
    let texts = [
        ("one.glsl", "\n\nfloat one() { return 1.0; }\n\n", 3),
        ("two.glsl", "\nfloat two() { return 1.0; }", 2),
        ("fx.glsl", &PLAIN.replace("* c", "* 1.0"), 1),
    ];
    let target = "fx.glsl --prepend one.glsl --prepend two.glsl";
    for (broken, _, line) in texts {
        for (name, text, _) in texts {
            let number = if name == broken { "nope" } else { "1.0" };
            scratch.write(name, text.replace("1.0", number));
        }
        let place = format!("{broken}:{line}: 'nope'");
        scratch
            .run(&format!("check {target} --on 3.3,es2"))
            .exits(1)
            .prints(&place);
        scratch
            .run(&format!("render {target} -o out.png"))
            .fails(&place);
    }
    scratch
        .run("render fx.glsl --prepend gone.glsl -o out.png")
        .fails("gone.glsl");
}

/// `.quadfx` files that 0.2.0 saved hold these numbers, and it read only whole shaders in `[[ ]]`.
#[test]
fn long_strings_keep_their_numbers_among_other_shaders() {
    let scratch = Scratch::new();
    let shader = |color| {
        format!("vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {{ return vec4({color}, 1); }}")
    };
    let [red, green, blue] = ["1, 0, 0", "0, 1, 0", "0, 0, 1"].map(shader);
    let misspelt = red.replace("effect", "efect");
    scratch.write(
        "main.lua",
        format!(
            "a = love.graphics.newShader(\"{blue}\")\nb = [[{red}]]\n\
             c = love.graphics.newShader([[{misspelt}]])\n--[[ {blue} ]]\nd = [==[{green}]==]\n"
        ),
    );
    for (number, color) in [
        ("", [255, 0, 0]),
        (":1", [255, 0, 0]),
        (":2", [0, 255, 0]),
        (":3", [0, 0, 255]),
    ] {
        let picture = scratch.render(&format!("main.lua{number} --size 1x1"));
        assert_eq!(rgb(&picture, 0, 0), color, "main.lua{number}");
    }
}
