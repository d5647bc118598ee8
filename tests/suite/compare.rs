//! `compare`: its figures, its causes, screenshots and the search for a moment.

use image::imageops::{self, FilterType};
use quadfx::Picture;
use serde_json::{Value, json};

use crate::desktop::Desktop;
use crate::support::{Scratch, in_repository, noise, rgb};

/// Comparing two images must work without GL.
fn without_gl() -> Scratch {
    Scratch::new().with("__EGL_VENDOR_LIBRARY_FILENAMES", "none")
}

fn map(picture: &Picture, change: impl Fn([u8; 4]) -> [u8; 4]) -> Picture {
    Picture::from_fn(picture.width(), picture.height(), |x, y| {
        change(picture[(x, y)].0).into()
    })
}

fn cause(a: &Picture, b: &Picture) -> Value {
    let scratch = without_gl();
    scratch.save("a.png", a);
    scratch.save("b.png", b);
    scratch.run("compare a.png b.png --json").exits(1).json()["cause"].clone()
}

#[test]
fn the_report_has_the_right_figures_and_exit_codes() {
    let scratch = without_gl();
    let a = Picture::from_pixel(100, 50, [100, 100, 100, 255].into());
    let mut b = a.clone();
    (b[(10, 20)][0], b[(30, 5)][2], b[(99, 49)][1]) = (140, 70, 101);
    scratch.save("a.png", &a);
    scratch.save("b.png", &b);
    let report = scratch.run("compare a.png b.png --json").exits(1).json();
    for (field, value) in [
        ("same", json!(false)),
        ("max_error", json!(40)),
        ("pixels_over", json!(2)),
        ("percent_over", json!(0.04)),
    ] {
        assert_eq!(report[field], value);
    }
    assert_eq!(report["mean_error"], 71.0 / 5000.0);
    assert_eq!(
        report["box"],
        json!({ "x": 10, "y": 5, "width": 21, "height": 16 })
    );
    assert!((report["psnr_db"].as_f64().unwrap() - 57.160).abs() < 0.001);
    for options in [
        "--tolerance 40",
        "--max-percent 0.04",
        "--ignore 10,20,1,1 --ignore 25,0,500,6",
    ] {
        scratch
            .run(&format!("compare a.png b.png {options}"))
            .exits(0)
            .prints("same");
    }
    scratch
        .run("compare a.png a.png")
        .exits(0)
        .prints("infinite");
    scratch
        .run("compare a.png over.png")
        .fails("100x50")
        .says("640x480");
    scratch
        .run("compare a.png b.png --ignore 0,0,100,50")
        .fails("nothing to compare");
    scratch.run("compare gone.png b.png").fails("gone.png");

    scratch
        .run("compare over.png under.png --diff d.png")
        .exits(1);
    let sheet = scratch.open("d.png");
    assert_eq!(sheet.width(), 3 * 640 + 40);
    assert_eq!(
        [rgb(&sheet, 110, 140), rgb(&sheet, 760, 140)],
        ["over.png", "under.png"].map(|name| rgb(&scratch.open(name), 100, 100))
    );
    assert_eq!(rgb(&sheet, 1410, 140)[0], 255);
}

#[test]
fn each_planted_mistake_is_named() {
    for name in [
        "love/planet_1.25",
        "sandbox/water_1",
        "gamemaker/circle_320_240_100",
    ] {
        let a = image::open(in_repository(&format!("assets/reference/{name}.png")))
            .unwrap()
            .into_rgba8();
        let shifted = |dx: i64, dy: i64| {
            let mut b = Picture::from_pixel(640, 480, [0, 0, 0, 255].into());
            imageops::replace(&mut b, &a, dx, dy);
            b
        };
        let curve = |curve: fn(f64) -> f64| {
            map(&a, |[r, g, b, alpha]| {
                let [r, g, b] =
                    [r, g, b].map(|level| (curve(f64::from(level) / 255.0) * 255.0).round() as u8);
                [r, g, b, alpha]
            })
        };
        let translucent = map(&a, |[r, g, b, _]| [r, g, b, g / 2 + 60]);
        let multiplied = map(&translucent, |[r, g, b, alpha]| {
            let [r, g, b] =
                [r, g, b].map(|level| (u16::from(level) * u16::from(alpha) / 255) as u8);
            [r, g, b, alpha]
        });
        for (a, b, kind) in [
            (&a, &imageops::flip_vertical(&a), "flipped_vertically"),
            (&a, &imageops::flip_horizontal(&a), "flipped_horizontally"),
            (&a, &imageops::rotate180(&a), "turned_halfway"),
            (
                &a,
                &map(&a, |[r, g, b, alpha]| [b, g, r, alpha]),
                "red_blue_swapped",
            ),
            (&a, &curve(|c| c.powf(1.0 / 2.2)), "gamma_too_often"),
            (
                &a,
                &curve(|c| {
                    if c < 0.04045 {
                        c / 12.92
                    } else {
                        ((c + 0.055) / 1.055).powf(2.4)
                    }
                }),
                "gamma_too_seldom",
            ),
            (&translucent, &multiplied, "alpha_multiplied_in_second"),
            (&multiplied, &translucent, "alpha_multiplied_in_first"),
            (&a, &translucent, "only_alpha"),
        ] {
            assert_eq!(cause(a, b)["kind"], kind, "{name}");
        }
        for (dx, dy) in [(1, 0), (0, -1), (-2, 2)] {
            assert_eq!(
                cause(&a, &shifted(dx, dy)),
                json!({ "kind": "shifted", "dx": dx, "dy": dy }),
                "{name}"
            );
        }
    }
    let black = |alpha| Picture::from_pixel(4, 4, [0, 0, 0, alpha].into());
    assert_eq!(cause(&black(255), &black(0))["kind"], "only_alpha");
}

#[test]
fn unrelated_pictures_get_no_cause() {
    let scratch = Scratch::new();
    let (over, under) = (scratch.open("over.png"), scratch.open("under.png"));
    let mut marked = over.clone();
    imageops::replace(&mut marked, &noise(20, 20, 1), 300, 200);
    let lighter = map(&over, |[r, g, b, alpha]| {
        [
            r.saturating_add(20),
            g.saturating_add(20),
            b.saturating_add(20),
            alpha,
        ]
    });
    for other in [
        under,
        noise(640, 480, 2),
        marked,
        lighter,
        imageops::blur(&over, 1.5),
    ] {
        assert_eq!(cause(&over, &other), Value::Null);
    }
    assert_eq!(
        cause(
            &scratch.render("planet --time 1"),
            &scratch.render("planet --time 1.2")
        ),
        Value::Null
    );
}

#[test]
fn the_moment_of_an_engines_frame_is_found() {
    let scratch = Scratch::new();
    scratch.copy_folder("assets/reference/love");
    scratch.copy_folder("assets/reference/gamemaker");
    let found = |arguments: &str| {
        scratch
            .run(&format!("compare {arguments} --json"))
            .exits(0)
            .json()["time"]
            .as_f64()
            .unwrap()
    };
    assert!(
        (found("planet planet_1.25.png --texture globe.png --find-time 0..9999") - 1.25).abs()
            < 0.001
    );
    assert!(
        (found("moon moon_7.5.png --texture globe.png --find-time 15.01..19") - 17.5).abs() < 0.001
    );
    let circle = "circle circle_320_240_100.png --texture under.png --texture over.png --no-text --find-time 0..10";
    assert_eq!((found(circle) * 30.0).floor(), 50.0);
    scratch
        .run("compare planet planet_7.5.png --texture globe.png --find-time 0..1")
        .exits(1);
    scratch
        .run("compare water over.png --find-time 0..99999")
        .fails("at most 3600");

    // Three times the size, barred, at a time between the steps of the scan.
    let canvas = scratch.render("planet-clouds --time 12.3456");
    let mut shot = Picture::from_pixel(2000, 1440, [0, 0, 0, 255].into());
    imageops::replace(
        &mut shot,
        &imageops::resize(&canvas, 1920, 1440, FilterType::Nearest),
        40,
        0,
    );
    scratch.save("shot.png", &shot);
    assert!((found("planet-clouds shot.png --find-time 11..14") - 12.3456).abs() < 0.001);
}

#[test]
fn a_screenshot_of_a_scaled_window_matches_once_its_text_is_ignored() {
    let desktop = Desktop::managed(Scratch::new());
    let (scratch, window) = (&desktop.scratch, desktop.open("moon --time 6.54321"));
    window.freeze();
    for (width, height) in [(1500, 1080), (777, 801), (501, 333)] {
        window.xdotool(&format!("windowmove ID 0 0 windowsize ID {width} {height}"));
        window.shows("a matching screenshot", |shot| {
            scratch.save("shot.png", shot);
            shot.dimensions() == (width, height)
                && scratch
                    .run("compare moon shot.png --time 6.54321 --ignore 0,0,120,40 --max-percent 0")
                    .code
                    == Some(0)
        });
        scratch
            .run("compare moon shot.png --time 6.54321 --max-percent 0")
            .exits(1);
        let time = scratch
            .run("compare moon shot.png --find-time 6..7 --ignore 0,0,120,40 --json")
            .exits(0)
            .json()["time"]
            .clone();
        assert!((time.as_f64().unwrap() - 6.54321).abs() < 0.001);
    }
    window.quit();
}

#[test]
fn a_difference_that_shows_is_never_the_same_and_faint_scattered_pixels_are() {
    let scratch = crate::engines::with_cases();
    let plain = scratch.open("over.png");
    let verdict = |pixels: Vec<(u32, u32)>, by: u8, options: &str| {
        let mut changed = plain.clone();
        for at in pixels {
            changed[at][1] ^= by;
        }
        scratch.save("changed.png", &changed);
        scratch
            .run(&format!("compare over.png changed.png {options}"))
            .code
            .unwrap()
    };
    let block = |side: u32| {
        (0..side * side)
            .map(|index| (300 + index % side, 200 + index / side))
            .collect::<Vec<_>>()
    };
    let line = |count: u32, step: u32| {
        (0..count)
            .map(|index| (10 + index * step, 10 + index * step / 2))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [
            verdict(block(6), 4, ""),
            verdict(block(5), 32, ""),
            verdict(block(2), 128, ""),
            verdict(line(20, 2), 64, ""),
            verdict(line(50, 4), 64, ""),
            verdict(line(55, 11), 128, ""),
            verdict(
                block(7)
                    .iter()
                    .map(|(x, y)| (3 * x - 600, 3 * y - 400))
                    .collect(),
                64,
                ""
            )
        ],
        [1; 7]
    );
    assert_eq!(
        [
            verdict(line(55, 11), 4, ""),
            verdict(block(5), 32, "--max-percent 0.02"),
            verdict(block(5), 32, "--tolerance 32")
        ],
        [0; 3]
    );
    scratch
        .run("compare outline.glsl plain16.png --texture hero16.png")
        .exits(1)
        .prints("visible patch");
    scratch.save("dot.png", &Picture::from_pixel(4, 3, [0, 0, 0, 255].into()));
    scratch
        .run("compare planet dot.png")
        .fails("shows too little");
}

#[test]
fn a_missing_starfield_is_a_difference() {
    let scratch = without_gl();
    scratch.copy_folder("tests/fixtures/stars");
    for sides in ["stars.png no-stars.png", "no-stars.png stars.png"] {
        let compare = |options| scratch.run(&format!("compare {sides} {options}"));
        compare("").exits(1).prints("not on an edge");
        assert_eq!(compare("--json").exits(1).json()["pixels_off_edge"], 60);
        compare("--max-percent 0.02").exits(0);
    }
}

#[test]
fn a_scattered_pixel_is_forgiven_only_on_an_edge() {
    let scratch = Scratch::new();
    let (black, white) = ([0, 0, 0, 255], [255; 4]);
    let halves = Picture::from_fn(640, 480, |x, _| if x < 320 { black } else { white }.into());
    scratch.save("halves.png", &halves);
    for (x, color, code) in [
        (319, white, 0),
        (320, black, 0),
        (318, white, 1),
        (319, [255, 0, 0, 255], 1),
    ] {
        let mut changed = halves.clone();
        changed[(x, 0)].0 = color;
        changed[(x, 200)].0 = color;
        scratch.save("changed.png", &changed);
        scratch.run("compare halves.png changed.png").exits(code);
    }
    for filter in [FilterType::Nearest, FilterType::Triangle] {
        for (x, code) in [(319, 0), (100, 1)] {
            let mut changed = halves.clone();
            changed[(x, 200)].0 = white;
            scratch.save("shot.png", &imageops::resize(&changed, 1920, 1440, filter));
            scratch
                .run("compare halves.png shot.png --size 640x480")
                .exits(code);
        }
    }
}

#[test]
fn every_reference_frame_is_the_same_by_default() {
    let scratch = Scratch::new();
    for row in include_str!("../../assets/reference/cases.tsv")
        .lines()
        .skip(1)
    {
        let [frame, tolerance, _, arguments] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        std::fs::copy(
            in_repository("assets/reference").join(frame),
            scratch.path("frame.png"),
        )
        .unwrap();
        scratch
            .run(&format!(
                "compare {} frame.png --tolerance {tolerance}",
                arguments.replace("inputs/", "")
            ))
            .exits(0);
    }
}

#[test]
fn frames_that_show_nothing_prove_nothing() {
    let scratch = crate::engines::with_cases();
    scratch
        .run("compare discard.glsl --engine love")
        .fails("nothing was compared");
    scratch.write("flat.glsl", "extern float k; vec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return vec4(0.5, s * k, 1.0); }");
    scratch
        .run("compare flat.glsl --engine love --texture hero16.png")
        .exits(0)
        .says("one flat colour, which proves little; these have no value yet: --set k=0");
    assert!(
        !scratch
            .run("compare flat.glsl --engine love --set k=1")
            .exits(0)
            .err
            .contains("flat colour")
    );
}

/// A LÖVE shader with these declarations, which returns this colour.
fn effect(declarations: &str, color: &str) -> String {
    format!("{declarations}\nvec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {{ return {color}; }}")
}

#[test]
fn any_target_can_be_b_and_an_option_need_only_suit_one() {
    let scratch = crate::engines::with_cases();
    let new = effect("extern float k;", "Texel(t, uv) * k");
    scratch.write("old.glsl", effect("", "Texel(t, uv) * 0.5"));
    scratch.write("new.lua", format!("shader = [[{new}]]"));
    scratch.write("new.glsl", new);
    scratch.write("new.quadfx", "new.glsl --set k=0.5");
    for b in ["new.glsl", "new.lua", "new.lua:1", "new.quadfx"] {
        let compare = |options| scratch.run(&format!("compare old.glsl {b} {options}"));
        compare("--set k=0.5 --texture over.png").exits(0).prints(b);
        compare("--set k=0.6").exits(1);
        compare("--set kk=1").fails("no uniform `kk`");
    }
    scratch.run("compare planet moon").exits(1);
    scratch.render("planet --time 2");
    scratch.run("compare rendered.png planet --time 2").exits(0);
    for (arguments, cause) in [
        ("old.glsl gone.glsl", "gone.glsl"),
        ("planet plant", "no scene or file named `plant`"),
        ("planet moon --find-time 0..1", "need an image as B"),
        ("planet moon --crop 0,0,9,9", "need an image as B"),
        ("hero16.png planet", "give --size"),
        (
            "old.glsl new.glsl --texture over.png --diff over.png",
            "this run reads",
        ),
        ("discard.glsl new.glsl", "nothing was compared"),
    ] {
        scratch.run(&format!("compare {arguments}")).fails(cause);
    }
    scratch.run("compare discard.glsl old.glsl").exits(1);
}

#[test]
fn two_files_are_each_drawn_on_their_own_gl() {
    let scratch = Scratch::new();
    let by_gl = "#ifdef GL_ES\n#define K k\n#else\n#define K 0.5\n#endif\nextern float k;";
    scratch.write("both.glsl", effect(by_gl, "Texel(t, uv) * K"));
    // ES refuses the initialiser.
    let desktop_only = effect("extern float j = 0.5;", "Texel(t, uv) * j");
    scratch.write("desktop.glsl", desktop_only);
    scratch.write("es.quadfx", "both.glsl --gl es2");
    scratch.write("gl.quadfx", "both.glsl --gl 3.3");
    scratch.write("desktop.quadfx", "desktop.glsl --gl 3.3");
    for sides in [
        "gl.quadfx es.quadfx",
        "desktop.quadfx es.quadfx",
        "es.quadfx desktop.quadfx",
    ] {
        let compare = |options| scratch.run(&format!("compare {sides} --tolerance 2 {options}"));
        compare("--set k=0.5 --filter nearest").exits(0);
        compare("--set k=1").exits(1);
        compare("--set kk=1").fails("no uniform `kk`");
    }
}

#[test]
fn a_coincidence_is_not_named_as_a_cause() {
    let scratch = crate::engines::with_cases();
    assert_eq!(
        cause(&scratch.open("red16.png"), &scratch.open("hero16.png")),
        Value::Null
    );
    let grey = |level| Picture::from_pixel(4, 4, [level, level, level, 255].into());
    assert_eq!(cause(&grey(128), &grey(186)), Value::Null);
}

#[test]
fn a_smoothly_scaled_screenshot_with_a_title_bar_matches_its_moment_only() {
    let scratch = Scratch::new();
    let canvas = scratch.render("planet --time 2.345");
    for (width, height, shown_width) in [(1920, 1080, 1440), (900, 600, 900), (400, 300, 400)] {
        let mut shot = noise(width + 4, height + 32, 1);
        imageops::replace(
            &mut shot,
            &Picture::from_pixel(width, height, [0, 0, 0, 255].into()),
            2,
            30,
        );
        let scaled = imageops::resize(&canvas, shown_width, height, FilterType::Triangle);
        imageops::replace(
            &mut shot,
            &scaled,
            2 + i64::from(width - shown_width) / 2,
            30,
        );
        scratch.save("shot.png", &shot);
        let compare = |options| {
            scratch.run(&format!(
                "compare planet shot.png --crop 2,30,{width},{height} {options}"
            ))
        };
        compare("--time 2.345").exits(0).says("smoothly");
        compare("--time 2.395").exits(1);
        compare("--find-time 2..3").exits(0).prints("2.34");
    }
    scratch
        .run("compare planet shot.png --crop 9,0,400,300")
        .fails("reaches outside");
}

#[test]
fn a_jpeg_that_differs_is_called_lossy() {
    let scratch = Scratch::new();
    let frame = image::DynamicImage::from(scratch.render("planet"));
    frame.save(scratch.path("shot.png")).unwrap();
    frame.into_rgb8().save(scratch.path("shot.jpg")).unwrap();
    for sides in ["planet shot.jpg", "shot.jpg shot.png"] {
        let command = format!("compare {sides} --json");
        let report = scratch
            .run(&command)
            .exits(1)
            .prints("capture a PNG")
            .json();
        assert_eq!(report["lossy"], true);
        assert_eq!(report["cause"], Value::Null);
    }
    let same = scratch.run("compare shot.jpg shot.jpg --json").exits(0);
    assert_eq!(same.json()["explanation"], Value::Null);
    let lossless = scratch.run("compare planet over.png --json").exits(1);
    assert_eq!(lossless.json()["lossy"], false);
}
