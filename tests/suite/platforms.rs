//! Verdicts and pictures for where games ship: phones, browsers and GameMaker's desktops.

use crate::reading::{PLAIN, assert_cells, cases, paths, write_nested};
use crate::support::{Scratch, assert_near, rgb};

/// These checks draw, and their verdicts do not depend on the size.
const SMALL: &str = "--size 16x16";

#[test]
fn each_platform_gives_its_own_verdict() {
    let scratch = cases("platforms");
    for (target, columns, cells) in [
        ("own-round.glsl", "es3,es2", "no yes"),
        ("sample.glsl", "es3,es2", "no yes"),
        ("shared-unused.glsl", "es3,es2", "no yes"),
        ("glsl3-good.glsl", "es3", "yes"),
        ("glsl3-bad.glsl", "es3", "no"),
        ("lod-extension.glsl", "web", "yes"),
        ("choose-array.glsl", "web", "no"),
        ("array-parameter.fsh", "3.3,driver", "yes yes"),
        ("filter.fsh", "3.3,driver", "yes yes"),
        ("frag-data.fsh", "3.3,driver", "yes yes"),
        ("windows-branch.fsh", "3.3,2.1,es2", "no no yes"),
        ("ten-samplers.fsh", "3.3,es2", "no no"),
        ("desktop_only", "2.1,es2,web", "yes no no"),
    ] {
        assert_cells(&scratch, &format!("{target} {SMALL}"), columns, cells);
    }
    for (file, reason) in [
        ("windows-branch.fsh", "undeclared identifier, on Windows"),
        ("ten-samplers.fsh", "GameMaker has only 8 samplers"),
    ] {
        scratch
            .run(&format!("check {file} --on 3.3"))
            .prints(reason);
    }
}

#[test]
fn love_agrees_about_es_3() {
    let scratch = cases("platforms");
    let compare = |file: &str| {
        scratch.run(&format!(
            "compare {file}.glsl --gl es3 --engine love {SMALL}"
        ))
    };
    for file in ["own-round", "sample", "shared-unused", "glsl3-bad"] {
        compare(file).fails("LÖVE failed on");
    }
    compare("glsl3-good").exits(0);
}

#[test]
fn the_browser_takes_names_that_later_glsl_reserves() {
    let scratch = Scratch::new();
    for name in "active common partition case uint image1D mat2x2 uvec2 dmat2".split(' ') {
        let file = format!("{name}.fsh");
        scratch.write(
            &file,
            format!(
                "uniform float {name};\n\
                 void main() {{ gl_FragColor = texture2D(gm_BaseTexture, vec2({name})); }}"
            ),
        );
        assert_cells(&scratch, &file, "web", "yes");
    }
}

#[test]
fn the_browser_refuses_forty_varyings() {
    let scratch = Scratch::new();
    for (count, cell) in [(4, "yes"), (40, "no")] {
        let each = |text: &str| -> String {
            let numbered = (0..count).map(|number| text.replace('N', &number.to_string()));
            numbered.collect()
        };
        let varyings = each("varying vec4 vN;\n");
        let (writes, reads) = (each("vN = gl_Position * N.0;\n"), each(" + vN"));
        scratch.write(
            "v.vsh",
            format!(
                "attribute vec3 in_Position;\n{varyings}\
                 void main() {{ gl_Position = gm_Matrices[4] * vec4(in_Position, 1.0);\n{writes}}}"
            ),
        );
        scratch.write(
            "v.fsh",
            format!("{varyings}void main() {{ gl_FragColor = vec4(0.0){reads}; }}"),
        );
        assert_cells(&scratch, "v.fsh", "web", cell);
    }
}

#[test]
fn a_shader_for_love_12_is_not_judged() {
    let scratch = cases("platforms");
    scratch.write(
        "pixel.glsl",
        "out vec4 o;\nvoid pixelmain() { o = vec4(1.0); }",
    );
    scratch.write(
        "vertex.glsl",
        "void vertexmain() { love_Position = vec4(1.0); }",
    );
    scratch.write("glsl4.glsl", format!("#pragma language glsl4\n{PLAIN}"));
    scratch.write(
        "pixel.lua",
        "love.graphics.newShader([[out vec4 o; void pixelmain() { o = vec4(1.0); }]])",
    );
    for version in ["11.4", "12.0"] {
        let conf = format!("function love.conf(t)\n  t.version = \"{version}\"\nend\n");
        write_nested(&scratch, &format!("{version}/conf.lua"), &conf);
        write_nested(&scratch, &format!("{version}/shaders/plain.glsl"), PLAIN);
        scratch.write(
            &format!("{version}/main.lua"),
            format!("love.graphics.newShader([[{PLAIN}]])"),
        );
    }
    for target in [
        "love-12.glsl",
        "pixel.glsl",
        "vertex.glsl",
        "glsl4.glsl",
        "pixel.lua",
        "12.0/main.lua",
        "12.0/shaders/plain.glsl",
    ] {
        assert_cells(&scratch, target, "3.3,es3,driver", "? ? ?");
        scratch
            .run(&format!("render {target} -o out.png"))
            .fails("LÖVE 12");
    }
    scratch.run("check 11.4 --on 3.3").exits(0).prints("2 of 2");
    scratch.write("comment.glsl", format!("// No pixelmain() yet.\n{PLAIN}"));
    assert_cells(&scratch, "comment.glsl", "3.3", "yes");
}

#[test]
fn love_12_is_refused_as_the_engine() {
    // The installed LÖVE runs the game, and only the version that it reports is changed.
    let scratch = Scratch::new().with("QUADFX_LOVE", "./newer");
    scratch.write(
        "newer",
        "#!/bin/sh\necho 'love.getVersion = function() return 12, 0, 0 end' >> conf.lua\nexec love \"$@\"\n",
    );
    scratch
        .shell("chmod +x newer; $Q compare planet --engine love")
        .fails("does not support LÖVE 12");
}

#[test]
fn what_fails_on_real_devices_is_a_note_and_passes() {
    let scratch = cases("platforms");
    for (file, line, text) in [
        ("needs-highp.glsl", 2, "GL_FRAGMENT_PRECISION_HIGH"),
        ("many-uniforms.glsl", 2, "600 uniform vectors"),
        ("free-index.glsl", 3, "ES 2.0 promises only"),
        ("own-noise.glsl", 2, "macOS has `noise2`"),
        ("both-stages.fsh", 3, "on Windows"),
        ("struct-uniform.fsh", 4, "on Windows"),
    ] {
        let row = assert_cells(&scratch, file, "3.3,es2", "yes yes");
        let mut notes = row["notes"].as_array().unwrap().iter();
        let is_it =
            |note: &str| note.starts_with(&format!("{file}:{line}: ")) && note.contains(text);
        assert!(notes.any(|note| is_it(note.as_str().unwrap())), "{row:#}");
    }
    scratch
        .run("render needs-highp.glsl --gl es2-mediump -o out.png")
        .fails("needs-highp.glsl:2: ");
}

#[test]
fn advice_does_not_lead_to_one_uniform_in_both_of_gamemakers_stages() {
    let scratch = cases("platforms");
    let without_highp = "sed -i 's/highp //' both-stages.fsh both-stages.vsh";
    scratch.shell(without_highp).exits(0);
    let row = assert_cells(&scratch, "both-stages.fsh", "es2", "no");
    let fix = row["problems"][0]["fix"].as_str().unwrap();
    assert!(fix.contains("own") && !fix.contains("both stages"), "{fix}");
}

#[test]
fn a_yyp_stands_for_its_project() {
    let scratch = cases("platforms");
    let project =
        "mkdir -p game/shaders && mv desktop_only game/shaders && echo {} > game/game.yyp";
    scratch.shell(project).exits(0);
    assert_cells(&scratch, "game/game.yyp", "2.1,es2", "yes no");
    let inside = scratch.shell("cd game && $Q check game.yyp --on 2.1 --json");
    assert_eq!(
        paths(&inside.exits(0)),
        ["shaders/desktop_only/desktop_only.fsh"]
    );
}

#[test]
fn gamemaker_has_the_clip_space_of_windows() {
    let scratch = cases("platforms");
    for gl in ["3.3", "2.1"] {
        let picture = scratch.render(&format!("clip-space.fsh --size 2x2 --gl {gl}"));
        assert_near(rgb(&picture, 0, 0), [64, 191, 0]);
        assert_near(rgb(&picture, 1, 1), [191, 64, 0]);
    }
}

#[test]
fn attributes_with_unusual_names_are_fed() {
    let scratch = cases("platforms");
    let sprite = scratch.render("any-attribute.fsh --texture over.png");
    assert!(sprite == scratch.render("over.png"));
    let orange = scratch.render("located.frag --size 4x4");
    for (x, y) in [(0, 0), (3, 3)] {
        assert_near(rgb(&orange, x, y), [255, 128, 0]);
    }
}
