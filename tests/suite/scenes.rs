//! What the six scenes draw.

use quadfx::Picture;

use crate::support::{
    SCENES, Scratch, assert_alike, assert_near, difference, in_repository, noise, rgb,
};

const SKY: [u8; 3] = [24, 64, 176];

#[test]
fn list_names_every_scene_and_needs_no_driver() {
    let run = Scratch::new()
        .with("__EGL_VENDOR_LIBRARY_FILENAMES", "none")
        .run("list")
        .exits(0);
    let names: Vec<&str> = run
        .out
        .lines()
        .filter_map(|line| line.split(' ').next().filter(|name| !name.is_empty()))
        .collect();
    assert_eq!(names, SCENES);
    run.prints("--set _Color=0,0.4,0.55,1")
        .prints("--set offset=1")
        .prints("--texture clouds=FILE");
}

#[test]
fn planets_are_the_same_a_day_later() {
    let scratch = Scratch::new();
    for scene in &SCENES[..3] {
        let now = scratch.render(&format!("{scene} --time 3.7"));
        assert!(
            now == scratch.render(&format!("{scene} --time 86403.7")),
            "{scene}"
        );
        assert!(
            now != scratch.render(&format!("{scene} --time 3.8")),
            "{scene}"
        );
    }
}

#[test]
fn the_circle_clips_its_red_text_and_not_the_rest() {
    let scratch = Scratch::new();
    let painted = |picture: &Picture, color: [u8; 3]| -> Vec<(u32, u32)> {
        picture
            .enumerate_pixels()
            .filter(|(_, _, pixel)| pixel.0[..3] == color)
            .map(|(x, y, _)| (x, y))
            .collect()
    };
    let (whole, clipped) = (
        scratch.render("circle --set u_Param=0,0,900"),
        scratch.render("circle --set u_Param=40,150,100"),
    );
    let is_inside = |&(x, y): &(u32, u32)| {
        (f64::from(x) + 0.5 - 40.0).hypot(f64::from(y) + 0.5 - 150.0) <= 100.0
    };
    let (inside, outside): (Vec<_>, Vec<_>) = painted(&whole, [255, 0, 0])
        .into_iter()
        .partition(is_inside);
    assert!(inside.len() > 50 && outside.len() > 50);
    assert_eq!(painted(&clipped, [255, 0, 0]), inside);
    for color in [[0, 128, 0], [0, 0, 255]] {
        assert!(
            painted(&clipped, color).len() > 100
                && painted(&clipped, color) == painted(&whole, color)
        );
    }
    assert!(
        painted(&whole, [0, 0, 255])
            .iter()
            .all(|(_, y)| (380..400).contains(y))
    );
}

#[test]
fn offset_is_the_width_of_the_circles_rim() {
    let scratch = Scratch::new();
    scratch.save(
        "black.png",
        &Picture::from_pixel(640, 480, [0, 0, 0, 255].into()),
    );
    scratch.save("white.png", &Picture::from_pixel(640, 480, [255; 4].into()));
    for (offset, levels) in [
        (0, [255, 0, 0]),
        (1, [255, 127, 0]),
        (2, [255, 191, 64]),
        (40, [255, 252, 245]),
    ] {
        let arguments =
            "circle --no-text --texture black.png --texture white.png --set u_Param=0,0.5,100";
        let picture = scratch.render(&format!("{arguments} --set offset={offset}"));
        assert_near([99, 100, 101].map(|x| rgb(&picture, x, 0)[0]), levels);
    }
}

/// A shader file is drawn as one whole blended quad, so this checks every shortcut of the scenes.
#[test]
fn the_scenes_shortcuts_leave_the_picture_as_it_is() {
    let scratch = Scratch::new();
    scratch.copy_folder("glsl");
    let mut translucent = noise(640, 480, 2);
    translucent
        .pixels_mut()
        .for_each(|pixel| pixel[3] = pixel[0]);
    scratch.save("translucent.png", &translucent);
    scratch.save("opaque.png", &noise(640, 480, 1));
    let under = noise(640, 480, 4);
    scratch.save("under.png", &under);
    for over in ["opaque.png", "translucent.png"] {
        for circle in ["320,240,203", "-50,700,400", "13,11,3.5", "320,240,1e9"] {
            let common = format!("--set u_Param={circle} --set offset=7 --no-text");
            let scene = scratch.render(&format!(
                "circle --texture under.png --texture {over} {common}"
            ));
            // The shader's colour over black, plus what its alpha lets through of the picture below.
            let mut plain = scratch.render(&format!("circle.fsh --texture {over} {common}"));
            let mut white = scratch.open(over);
            white.pixels_mut().for_each(|pixel| pixel.0[..3].fill(255));
            scratch.save("white.png", &white);
            let alpha = scratch.render(&format!("circle.fsh --texture white.png {common}"));
            for (x, y, pixel) in plain.enumerate_pixels_mut() {
                for channel in 0..3 {
                    let below = f64::from(under[(x, y)][channel])
                        * f64::from(255 - alpha[(x, y)][0])
                        / 255.0;
                    pixel[channel] = pixel[channel].saturating_add(below.round() as u8);
                }
            }
            assert_eq!(
                difference(&scene, &plain, 1).pixels_over,
                0,
                "{over} {circle}"
            );
        }
    }
    for (width, height) in [(480, 480), (302, 78), (1000, 700)] {
        scratch.save("surface.png", &noise(width, height, 3));
        let mut scene = scratch.render("planet --texture surface.png --time 3.3");
        scene
            .pixels_mut()
            .filter(|pixel| pixel.0[..3] == SKY)
            .for_each(|pixel| pixel.0 = [0, 0, 0, 255]);
        assert_alike(
            &scene,
            &scratch.render("planet.glsl --texture surface.png --set start_x=0.33 --size 640x480"),
        );
    }
}

#[test]
fn clouds_lie_over_the_planet_and_reach_further() {
    let scratch = Scratch::new();
    scratch.save(
        "red.png",
        &Picture::from_pixel(8, 8, [255, 0, 0, 255].into()),
    );
    scratch.save(
        "haze.png",
        &Picture::from_pixel(8, 8, [0, 255, 0, 51].into()),
    );
    let picture = scratch.render("planet-clouds --texture clouds=haze.png --texture red.png");
    for (x, color) in [
        (71, SKY),
        (73, [19, 102, 141]),
        (79, [19, 102, 141]),
        (81, [204, 51, 0]),
    ] {
        assert_near(rgb(&picture, x, 240), color);
    }
}

#[test]
fn a_post_effect_sees_the_finished_canvas_upright() {
    let scratch = Scratch::new();
    scratch.write(
        "love.glsl",
        "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return Texel(t, uv); }",
    );
    scratch.write(
        "toy.glsl",
        "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }",
    );
    for scene in ["circle", "water"] {
        let plain = scratch.render(&format!("{scene} --time 2"));
        assert!(
            plain
                == scratch.render(&format!(
                    "{scene} --time 2 --post love.glsl --post toy.glsl --post love.glsl"
                ))
        );
        scratch.save("plain.png", &plain);
        let over_picture = scratch.render("water-post --time 2 --texture plain.png --set _Power=1");
        assert!(
            over_picture
                == scratch.render(&format!(
                    "{scene} --time 2 --post water-post --set _Power=1"
                ))
        );
    }
}

#[test]
fn a_macro_replaces_the_shaders_own() {
    let scratch = Scratch::new();
    let text = std::fs::read_to_string(in_repository("glsl/water.frag")).unwrap();
    scratch.write("sixteen.frag", text.replace("MAX_ITER 8", "MAX_ITER 16"));
    let sixteen = scratch.render("water -D MAX_ITER=16 --time 1");
    assert!(
        sixteen == scratch.render("sixteen.frag --time 1")
            && sixteen != scratch.render("water --time 1")
    );
}

#[test]
fn scrolling_textures_have_no_seam() {
    for name in ["grid", "earth", "clouds", "moon"] {
        let picture = image::open(in_repository(&format!("assets/{name}.png")))
            .unwrap()
            .into_rgba8();
        let picture = if name == "moon" {
            image::imageops::rotate90(&picture)
        } else {
            picture
        };
        let column = |x| {
            image::imageops::crop_imm(&picture, x % picture.width(), 0, 1, picture.height())
                .to_image()
        };
        let step = |x| difference(&column(x), &column(x + 1), 0).mean_error;
        let last = picture.width() - 1;
        assert!(step(last) <= 1.5 * step(0).max(step(last - 1)), "{name}");
    }
}

/// Over plain black quadfx blends without reading what is below; over a black image it reads it.
#[test]
fn the_shortcut_over_black_leaves_the_picture_as_it_is() {
    let scratch = Scratch::new();
    scratch.save(
        "black.png",
        &Picture::from_pixel(640, 480, [0, 0, 0, 255].into()),
    );
    scratch.save("noise.png", &noise(600, 400, 5));
    scratch.write(
        "veil.glsl",
        "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { if (p.x < 99.0) discard; return Texel(t, uv).rgbg * 1.2; }",
    );
    for blend in ["alpha", "premultiplied", "add", "replace"] {
        let plain = format!("veil.glsl --texture noise.png --blend {blend}");
        let picture = scratch.render(&plain);
        assert!(
            picture == scratch.render(&format!("{plain} --background black.png")),
            "{blend}"
        );
        assert_ne!(rgb(&picture, 320, 240), [0; 3]);
    }
}
