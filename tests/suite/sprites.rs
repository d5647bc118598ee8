//! A sprite is drawn as the game draws it: scaled, tinted, blended and gamma-correct.

use quadfx::Picture;

use crate::reading::{PLAIN, assert_cells, cases, write_nested};
use crate::support::{Scratch, noise, rgb};

const BLACK: [u8; 3] = [0; 3];
const BROWN: [u8; 3] = [200, 100, 50];

/// Options, and the colours that they give at places of an 8x8 canvas.
type Row<'a> = (&'a str, &'a [(u32, u32, [u8; 3])]);

/// With sprites of 2x2 pixels, which cover 3..5 of the canvas, and shaders for them.
fn studio() -> Scratch {
    let scratch = Scratch::new();
    for (name, color) in [
        ("brown.png", [200, 100, 50, 255]),
        ("glass.png", [200, 100, 50, 128]),
    ] {
        scratch.save(name, &Picture::from_pixel(2, 2, color.into()));
    }
    scratch.save(
        "grey.png",
        &Picture::from_pixel(8, 8, [128, 128, 128, 255].into()),
    );
    let corners = |x, y| [x as u8 * 255, y as u8 * 255, 255, 255].into();
    scratch.save("corners.png", &Picture::from_fn(2, 2, corners));
    scratch.write("plain.glsl", PLAIN);
    scratch.write(
        "halve.glsl",
        PLAIN.replace("* c", "* vec4(0.5, 0.5, 0.5, 1.0)"),
    );
    for (file, kind, color) in [
        ("ink3.glsl", "vec3", "vec4(ink, 1.0)"),
        ("ink4.glsl", "vec4", "ink"),
    ] {
        let body = PLAIN.replace("Texel(t, uv) * c", color);
        scratch.write(file, format!("extern {kind} ink;\n{body}"));
    }
    scratch
}

/// Holds each row to its colours, to itself as a `.quadfx` file, and to the real LÖVE.
#[track_caller]
fn assert_rows(scratch: &Scratch, common: &str, rows: &[Row]) {
    for (options, places) in rows {
        let arguments = format!("{options} {common} --size 8x8");
        let picture = scratch.render(&arguments);
        for &(x, y, wanted) in *places {
            let found = rgb(&picture, x, y);
            let is_near = found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1);
            assert!(
                is_near,
                "{arguments}: {found:?} at {x},{y} is not {wanted:?}"
            );
        }
        let words = arguments
            .split_whitespace()
            .map(|word| format!("'{word}' "));
        scratch.write("saved.quadfx", words.collect::<String>());
        assert!(scratch.render("saved.quadfx") == picture, "{arguments}");
        scratch
            .run("compare saved.quadfx --engine love --max-percent 0")
            .exits(0);
    }
}

#[test]
fn scale_sizes_the_targets_sprite() {
    let rows: &[Row] = &[
        ("plain.glsl", &[(3, 3, [0, 0, 255]), (2, 3, BLACK)]),
        (
            "plain.glsl --scale 3",
            &[
                (1, 1, [0, 0, 255]),
                (6, 1, [255, 0, 255]),
                (6, 6, [255; 3]),
                (0, 1, BLACK),
                (6, 7, BLACK),
            ],
        ),
        (
            "plain.glsl --scale fill",
            &[(0, 7, [0, 255, 255]), (7, 0, [255, 0, 255])],
        ),
        (
            "plain.glsl --scale 100",
            &[(3, 3, [0, 0, 255]), (7, 7, [255; 3])],
        ),
        // Without a number it is for the target alone.
        (
            "plain.glsl --scale 2 --post plain.glsl",
            &[(2, 2, [0, 0, 255]), (1, 2, BLACK)],
        ),
        (
            "plain.glsl --scale fill --post plain.glsl --scale 1:0.5",
            &[(2, 2, [0, 0, 255]), (5, 5, [255; 3]), (1, 2, BLACK)],
        ),
    ];
    assert_rows(&studio(), "--texture corners.png --filter nearest", rows);
}

#[test]
fn tint_is_the_vertex_colour_of_the_targets_sprite() {
    let rows: &[Row] = &[
        (
            "plain.glsl --tint #FF8000 --background #404040",
            &[(3, 3, [200, 50, 0]), (0, 0, [64; 3])],
        ),
        (
            "plain.glsl --tint #ffffff80 --background #0000FF",
            &[(3, 3, [100, 50, 152])],
        ),
        // This shader does not use the colour.
        ("halve.glsl --tint #00FF00", &[(3, 3, [100, 50, 25])]),
        (
            "plain.glsl --tint #808080 --post plain.glsl",
            &[(3, 3, [100, 50, 25])],
        ),
        (
            "halve.glsl --post plain.glsl --tint 1:#FF0000",
            &[(3, 3, [100, 0, 0])],
        ),
    ];
    assert_rows(&studio(), "--texture brown.png", rows);
}

#[test]
fn multiply_ignores_alpha_as_loves_does() {
    let rows: &[Row] = &[
        (
            "plain.glsl --texture brown.png --blend multiply --background #FF8000",
            &[(3, 3, [200, 50, 0]), (0, 0, [255, 128, 0])],
        ),
        (
            "plain.glsl --texture glass.png --blend multiply --background grey.png",
            &[(3, 3, [100, 50, 25])],
        ),
        (
            "plain.glsl --texture glass.png --blend 0:multiply --background 0:grey.png --post plain.glsl",
            &[(3, 3, [100, 50, 25]), (0, 0, [128; 3])],
        ),
        (
            "plain.glsl --texture brown.png --post plain.glsl --blend 1:multiply --background 1:#FF8000",
            &[(3, 3, [200, 50, 0]), (0, 0, BLACK)],
        ),
    ];
    assert_rows(&studio(), "", rows);
}

#[test]
fn set_takes_colours() {
    let rows: &[Row] = &[
        ("ink3.glsl --set ink=#C86432", &[(3, 3, BROWN)]),
        ("ink4.glsl --set ink=#c86432", &[(3, 3, BROWN)]),
        ("ink4.glsl --set ink=#C8643280", &[(3, 3, [100, 50, 25])]),
        (
            "ink3.glsl --post ink4.glsl --set 0:ink=#FFFFFF --set 1:ink=#00FF0080",
            &[(3, 3, [0, 128, 0])],
        ),
    ];
    assert_rows(&studio(), "", rows);
}

/// In linear light the brown is 0.578, 0.127, 0.032; 128 is 0.216, and 64 is 0.051.
fn assert_gamma_correct(gl: &str) {
    let rows: &[Row] = &[
        (
            "plain.glsl --texture brown.png --background #404040",
            &[(3, 3, BROWN), (0, 0, [64; 3])],
        ),
        (
            "halve.glsl --texture brown.png --background grey.png",
            &[(3, 3, [146, 71, 34]), (0, 0, [128; 3])],
        ),
        (
            "halve.glsl --texture brown.png --post halve.glsl",
            &[(3, 3, [106, 50, 22])],
        ),
        (
            "plain.glsl --texture brown.png --tint #80808080",
            &[(3, 3, [71, 31, 11])],
        ),
        (
            "plain.glsl --texture glass.png --background #0000FF",
            &[(3, 3, [147, 72, 190])],
        ),
        (
            "plain.glsl --texture brown.png --blend add --background #404040",
            &[(3, 3, [208, 117, 81])],
        ),
        (
            "plain.glsl --texture brown.png --blend multiply --background grey.png",
            &[(3, 3, [99, 46, 20])],
        ),
        // A colour is sent as by `sendColor`, and numbers as they are.
        ("ink3.glsl --set ink=#C86432", &[(3, 3, BROWN)]),
        ("ink3.glsl --set ink=0.5,0.216,0", &[(3, 3, [188, 128, 0])]),
    ];
    assert_rows(&studio(), &format!("--gamma-correct --gl {gl}"), rows);
}

#[test]
fn gamma_correct_computes_in_linear_light() {
    assert_gamma_correct("3.3");
}

#[test]
fn gamma_correct_computes_in_linear_light_on_2_1() {
    assert_gamma_correct("2.1");
}

#[test]
fn gamma_correct_computes_in_linear_light_on_es_3() {
    assert_gamma_correct("es3");
}

#[test]
fn conf_lua_turns_gamma_correction_on() {
    let scratch = cases("game");
    let target = "gamma/ --texture gamma/grey.png --size 200x100";
    let edge = |target: &str| {
        let picture = scratch.render(target);
        (0..200).position(|x| rgb(&picture, x, 50) == BLACK)
    };
    assert_eq!(edge(target), Some(43));
    scratch.write("saved.quadfx", target);
    assert_eq!(edge("saved.quadfx"), Some(43));
    scratch
        .run(&format!("compare {target} --engine love --max-percent 0"))
        .exits(0);
    for line in ["t.gammacorrect = false", "-- t.gammacorrect = true"] {
        scratch.write(
            "gamma/conf.lua",
            format!("function love.conf(t)\n{line}\nend"),
        );
        assert_eq!(edge(target), Some(100), "{line}");
    }
}

#[test]
fn gamemakers_sprites_and_plain_images_are_scaled_and_tinted_too() {
    let scratch = studio();
    scratch.write(
        "plain.fsh",
        "varying vec2 v_vTexcoord; varying vec4 v_vColour;\n\
         void main() { gl_FragColor = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord); }",
    );
    let options = "--size 8x8 --scale 3 --tint #FF804080 --background #204060";
    let loves = scratch.render(&format!("plain.glsl --texture brown.png {options}"));
    for target in ["plain.fsh --texture brown.png", "brown.png"] {
        assert!(
            scratch.render(&format!("{target} {options}")) == loves,
            "{target}"
        );
    }
}

#[test]
fn a_bad_value_gets_one_clear_message() {
    let scratch = studio();
    scratch.write(
        "amount.glsl",
        format!("extern float k;\n{}", PLAIN.replace("* c", "* k")),
    );
    let scale = "expected `fill`, or a number";
    for (arguments, message) in [
        ("plain.glsl --scale 0", scale),
        ("plain.glsl --scale -2", scale),
        ("plain.glsl --scale nan", scale),
        ("plain.glsl --scale 1e9", scale),
        ("plain.glsl --scale full", scale),
        ("plain.glsl --scale 1:2", "--scale names pass 1"),
        ("plain.glsl --tint red", "expected a colour"),
        ("plain.glsl --tint #FFF", "expected a colour"),
        ("plain.glsl --tint #+1+2+3", "expected a colour"),
        ("plain.glsl --tint #水水", "expected a colour"),
        ("plain.glsl --tint 2:#FFFFFF", "--tint names pass 2"),
        ("plain.glsl --blend times", "multiply or replace"),
        ("plain.glsl --gamma-correct=yes", "--gamma-correct"),
        ("ink3.glsl --set ink=#GG0000", "is not a colour"),
        ("ink3.glsl --set ink=#FF000080", "has no alpha"),
        ("amount.glsl --set k=#FF0000", "for a vec3 or a vec4"),
    ] {
        let words = arguments.split(' ').map(|word| format!("'{word}' "));
        scratch.write("bad.quadfx", words.collect::<String>());
        for target in [arguments, "bad.quadfx"] {
            let run = scratch
                .run(&format!("render {target} -o out.png"))
                .fails(message);
            assert_eq!(run.err.matches("error:").count(), 1, "{}", run.err);
        }
    }
}

#[test]
fn the_bundled_picture_fills_any_canvas() {
    let picture = cases("game").render("fullscreen.glsl --size 1920x1080");
    assert_eq!(rgb(&picture, 0, 0), [0, 0, 255]);
    assert_eq!(rgb(&picture, 1919, 1079), [255; 3]);
}

#[test]
fn a_send_that_would_stop_the_game_is_pointed_out() {
    let scratch = cases("game");
    let warning = "LÖVE's `send` to it would stop the game";
    scratch
        .run("render unused-uniform.lua --set rim=1,0,0,1 -o out.png")
        .exits(0)
        .says(warning);
    let row = assert_cells(&scratch, "unused-uniform.lua", "driver", "yes");
    let note = row["notes"][0].as_str().unwrap();
    assert!(
        note.starts_with("unused-uniform.lua:3: `rim`") && note.contains(warning),
        "{note}"
    );
}

#[test]
fn the_report_says_which_texture_gave_a_size() {
    cases("game")
        .run("render palette.fsh --texture over.png --texture u_palette=gamma/grey.png -o out.png")
        .exits(0)
        .says("u_pixelSize (a texel's size, from gm_BaseTexture)");
}

#[test]
fn a_gamemaker_sprite_gives_its_first_frame() {
    let scratch = studio();
    // The order of the frames is not that of their names.
    let resource = r#"{"name":"hero","frames":[{"name":"f00d-2",},{"name":"beef-1",},],"resourceType":"GMSprite",}"#;
    write_nested(&scratch, "hero/hero.yy", resource);
    scratch.save("hero/f00d-2.png", &noise(8, 8, 1));
    scratch.save("hero/beef-1.png", &noise(8, 8, 2));
    for sprite in ["hero", "hero/", "hero/hero.yy"] {
        let picture = scratch.render(&format!("plain.glsl --texture {sprite} --size 8x8"));
        assert!(picture == noise(8, 8, 1), "{sprite}");
    }
}

#[test]
fn compare_takes_a_shader_as_b() {
    let scratch = studio();
    scratch.write("twin.glsl", PLAIN.replace("* c", ""));
    for (other, code) in [("twin.glsl", 0), ("halve.glsl", 1)] {
        scratch
            .run(&format!(
                "compare plain.glsl {other} --texture brown.png --scale fill"
            ))
            .exits(code);
    }
}
