//! What an engine refuses is refused, and what it takes is drawn as it draws it.

use quadfx::Picture;

use crate::support::{GL_VERSIONS, Scratch, assert_near, difference, rgb};

pub fn with_cases() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy_folder("tests/shaders/refused");
    scratch.copy_folder("tests/shaders/drawn");
    scratch
}

#[test]
fn a_refusal_has_the_line_the_reason_and_the_fix() {
    let scratch = with_cases();
    for (file, line, refused_on, reason, fix) in [
        (
            "round.glsl",
            1,
            "3.3 3.1 2.1 es3 es2",
            "'round'",
            "floor(x + 0.5)",
        ),
        ("remainder.glsl", 1, "3.3 3.1 2.1 es3 es2", "'%'", "mod("),
        (
            "extension.glsl",
            1,
            "3.3 3.1 2.1 es3 es2",
            "#extension",
            "remove the line",
        ),
        (
            "glsl3.glsl",
            1,
            "3.1 2.1 es2",
            "GLSL 3 shaders are not supported",
            "older GLSL",
        ),
        (
            "initialiser.glsl",
            1,
            "es3 es2",
            "cannot initialize",
            "send the value",
        ),
        (
            "highp-effect.glsl",
            4,
            "es3 es2",
            "precision",
            "`mediump` before",
        ),
        ("own-mod.glsl", 1, "es3 es2", "built-in", "rename"),
        (
            "shared-uniform.glsl",
            1,
            "es3 es2",
            "highp in the vertex stage",
            "`mediump float`",
        ),
        (
            "int-for-float.fsh",
            2,
            "3.3 3.1 2.1 es3 es2",
            "cannot convert",
            "`2.0` for `2`",
        ),
    ] {
        for gl in GL_VERSIONS {
            let run = scratch.run(&format!("render {file} --gl {gl} --size 8x8 -o x.png"));
            if refused_on.contains(gl) {
                run.fails(&format!("{file}:{line}: "))
                    .says(reason)
                    .says(fix);
            } else {
                run.exits(0);
            }
        }
    }
}

#[test]
fn love_gets_the_users_own_bytes_on_our_kind_of_gl() {
    let scratch = with_cases();
    scratch
        .run("render bom.glsl -o x.png")
        .exits(0)
        .says("byte-order mark");
    scratch
        .run("compare bom.glsl --engine love")
        .fails("LÖVE failed")
        .says("byte-order mark");
    scratch
        .run("compare initialiser.glsl --engine love --gl es2")
        .fails("LÖVE failed on OpenGL ES 2.0")
        .says("Line 1");
    scratch
        .run("compare id.glsl --engine love --gl es2")
        .exits(0)
        .prints("on OpenGL ES 2.0");
    // LÖVE defines this only where it has GLSL 3.
    scratch.write("s.glsl", "vec4 effect(vec4 c, Image t, vec2 s, vec2 p) {\n#ifdef LOVE_GLSL1_ON_GLSL3\n s = s.yx;\n#endif\n return Texel(t, s); }");
    assert!(scratch.render("s.glsl --gl 2.1") != scratch.render("s.glsl"));
    for gl in GL_VERSIONS {
        scratch
            .run(&format!("compare s.glsl --engine love --gl {gl}"))
            .exits(0);
    }
}

#[test]
fn love_draws_the_same_from_odd_shaders_and_images() {
    let scratch = with_cases();
    for arguments in [
        "facing.glsl",
        "backslash.glsl",
        "mediump-light.glsl --gl es2",
        "shared-mediump.glsl --gl es2 --set k=1,0,0.5,1",
        "id.glsl --texture check15.png",
        "id.glsl --texture alpha.bmp",
        "id.glsl --texture sprite.tga",
        // The two JPEG decoders round differently.
        "id.glsl --texture rotated.jpg --tolerance 4",
    ] {
        println!("{arguments}");
        scratch
            .run(&format!(
                "compare {arguments} --engine love --max-percent 0"
            ))
            .exits(0);
    }
    scratch
        .run("render backslash.glsl -o x.png")
        .exits(0)
        .says("backslash.glsl:2: LÖVE takes the next line");
    assert!(
        scratch
            .render("id.glsl --texture check15.png")
            .pixels()
            .any(|pixel| pixel[0] == 255)
    );
}

#[test]
fn on_es_a_users_shader_has_its_engines_precision() {
    let scratch = with_cases();
    scratch.write("light.fsh", "varying vec2 v_vPosition; void main() { gl_FragColor = vec4(vec3(1.0 - length(v_vPosition - vec2(20.0, 240.0)) / 600.0), 1.0); }");
    for file in ["mediump-light.glsl", "light.fsh"] {
        for (gl, level) in [("2.1", 127), ("es2", 0), ("es2-mediump", 0)] {
            assert_near(
                rgb(&scratch.render(&format!("{file} --gl {gl}")), 320, 240),
                [level; 3],
            );
        }
    }
    scratch.render("shared-mediump.glsl --gl es2-mediump");
}

#[test]
fn sites_and_declared_values_have_their_way() {
    let scratch = with_cases();
    scratch.save(
        "checks.png",
        &Picture::from_fn(64, 64, |x, y| {
            [[0, 0, 0, 255], [255; 4]][(x + y) as usize % 2].into()
        }),
    );
    for gl in GL_VERSIONS {
        for (arguments, color) in [
            ("feedback.frag", [26; 3]),
            ("feedback.frag --time 0.1", [182; 3]),
            ("alpha.frag", [64; 3]),
            ("mipmaps.glsl --texture checks.png", [128; 3]),
            ("mouse.glsl --time 5", [0; 3]),
            ("mouse.glsl --mouse 128,288", [51, 102, 0]),
            ("pair.frag", [51, 204, 0]),
        ] {
            println!("{arguments} on {gl}");
            assert_near(
                rgb(&scratch.render(&format!("{arguments} --gl {gl}")), 128, 96),
                color,
            );
        }
    }
    assert_near(rgb(&scratch.render("declared-time.glsl"), 0, 0), [128; 3]);
}

#[test]
fn a_shader_that_reads_its_last_frame_is_a_function_of_the_time() {
    let scratch = with_cases();
    scratch
        .run("render feedback.frag --size 4x4 --time 0.05 --frames 2 --fps 20 -o f%d.png")
        .exits(0);
    assert!(scratch.open("f1.png") == scratch.render("feedback.frag --size 4x4 --time 0.11"));
    let found = scratch
        .run("compare feedback.frag f1.png --size 4x4 --find-time 0..1 --json")
        .exits(0)
        .json();
    assert_eq!((found["time"].as_f64().unwrap() * 60.0).floor(), 6.0);
    scratch
        .run("render feedback.frag --time 301 -o x.png")
        .fails("300 seconds");
}

#[test]
fn shadertoy_tiles_where_only_powers_of_two_can() {
    let picture = with_cases()
        .with("MESA_EXTENSION_OVERRIDE", "-GL_OES_texture_npot")
        .render("tile.glsl --gl es2");
    assert!(difference(&picture, &with_cases().render("tile.glsl"), 8).percent_over < 5.0);
}

#[test]
fn time_is_never_folded() {
    let scratch = Scratch::new();
    scratch.copy_folder("glsl");
    for (scene, file) in [
        ("water", "water.frag"),
        (
            "water-post --texture over.png",
            "water-post.frag --texture over.png",
        ),
    ] {
        let [scene, file] =
            [scene, file].map(|target| scratch.render(&format!("{target} --time 5000")));
        assert_eq!(difference(&scene, &file, 0).pixels_over, 0);
    }
}
