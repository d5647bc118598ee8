//! Against the real LÖVE.

use std::os::unix::fs::PermissionsExt;

use crate::desktop::Desktop;
use crate::support::{Run, SCENES, Scratch, noise};

#[test]
fn every_scene_matches_love() {
    let desktop = Desktop::bare(Scratch::new());
    let scratch = &desktop.scratch;
    // The other three run in LÖVE only for the benchmark, whose fairness this checks.
    for scene in SCENES {
        scratch
            .run(&format!(
                "compare {scene} --engine love --time 13.7 --no-text"
            ))
            .exits(0)
            .prints("LÖVE 11");
    }
    scratch
        .run("compare planet --post water-post --engine love --time 2")
        .exits(0);
    scratch.save("noise.png", &noise(333, 451, 1));
    for scene in &SCENES[..3] {
        scratch
            .run(&format!(
                "compare {scene} --engine love --time 4.2 --texture noise.png"
            ))
            .exits(0);
    }
}

#[test]
fn love_shaders_agree_within_one_level() {
    let desktop = Desktop::bare(Scratch::new());
    let scratch = &desktop.scratch;
    scratch.copy_folder("tests/shaders/love");
    let everything = "--time 1 --mouse 90,70 --set lights[0].colour=0.1,0,0.2 --set lights[0].power=0.5 --set lights[1].power=2 \
        --set lights[1].colour=0,0.1,0 --set offsets=0.1,0,9,9,0,0.2 --set turn=0.8,0.1,-0.3,0.9 --set invert=true \
        --set grade=0.5,0.1,0,0,0.7,0.2,0.3,0,0.6 --set cells=2,3 --texture mask=under.png --wrap mirror";
    for (shader, options) in [
        ("orientation", "--set amount=0.7"),
        ("pixel_coordinates", "--size 500x401"),
        ("half_transparent", "--filter nearest"),
        ("vertex_stage", "--set amount=1"),
        ("vertex_only", ""),
        ("knife_edge", ""),
        ("knife_edge", "--size 400x300"),
        ("simplest", "--set tint=1,0.7,0.3,0.6 --size 501x491"),
        ("void_effect", ""),
        ("canvases", ""),
        ("glsl3", "-D UNUSED"),
        ("gamma", ""),
        ("every_uniform", everything),
    ] {
        let arguments = format!("{shader}.glsl --texture globe.png {options}");
        scratch
            .run(&format!(
                "compare {arguments} --engine love --max-percent 0"
            ))
            .exits(0);
        let lit = scratch
            .render(&arguments)
            .pixels()
            .filter(|pixel| pixel.0[..3] != [0; 3])
            .count();
        assert!(
            lit > 100_000,
            "{shader} is nearly black, which proves little"
        );
    }
}

#[test]
fn love_really_draws_the_other_side() {
    let scratch = Scratch::new();
    // Only LÖVE defines this macro.
    let shader = |statement| {
        format!(
            "vec4 effect(vec4 c, Image t, vec2 s, vec2 p) {{\n#ifdef love_texture2D\n{statement}\n#endif\nreturn Texel(t, s); }}"
        )
    };
    scratch.write("s.glsl", shader("s.y = 1.0 - s.y;"));
    scratch
        .run("compare s.glsl --engine love")
        .exits(1)
        .prints("flipped vertically");
    scratch.write("s.glsl", shader("nope;"));
    scratch.run("compare s.glsl --engine love").fails("nope");
}

#[test]
fn paths_reach_love_as_data() {
    let scratch = Scratch::new();
    let name = "水 \"]]) os.exit(3) --'\\\t\n";
    scratch.write(
        &format!("{name}.glsl"),
        "vec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return Texel(t, s); }",
    );
    std::fs::copy(
        scratch.path("over.png"),
        scratch.path(&format!("{name}.png")),
    )
    .unwrap();
    std::fs::create_dir(scratch.path("一 時")).unwrap();
    let mut command = scratch.command("compare --engine love --texture");
    Run::of(
        command
            .arg(format!("{name}.png"))
            .arg(format!("{name}.glsl"))
            .env("TMPDIR", scratch.path("一 時")),
    )
    .exits(0);
    assert_eq!(std::fs::read_dir(scratch.path("一 時")).unwrap().count(), 0);
}

#[test]
fn love_missing_failing_or_hanging_is_an_error() {
    let scratch = Scratch::new().with("QUADFX_LOVE", "./fake");
    scratch
        .run("compare planet --engine love")
        .fails("is not installed");
    for (script, cause) in [
        ("echo no video; exit 3", "no video"),
        ("exit 0", "no result"),
        ("exec sleep 600", "did not finish"),
    ] {
        scratch.write("fake", format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(scratch.path("fake"), PermissionsExt::from_mode(0o755)).unwrap();
        scratch.run("compare planet --engine love").fails(cause);
    }
    scratch.write("s.frag", "void main() { gl_FragColor = vec4(1.0); }");
    scratch
        .run("compare s.frag --engine love")
        .fails("GLSL Sandbox");
}

#[test]
fn love_is_found_in_its_folder_its_bundle_and_where_installers_put_it() {
    let scratch = Scratch::new();
    let link = "mkdir -p LOVE Applications/love.app/Contents/MacOS && for f in LOVE Applications/love.app/Contents/MacOS; do ln -s $(command -v love) $f; done";
    scratch.shell(link).exits(0);
    let compare = |environment: &str| {
        scratch.shell(&format!(
            "PATH=/nowhere {environment} $Q compare planet --engine love"
        ))
    };
    for environment in [
        "QUADFX_LOVE=LOVE",
        "QUADFX_LOVE=Applications/love.app",
        "ProgramFiles=.",
        "HOME=.",
    ] {
        compare(environment).exits(0);
    }
    compare("").fails("is not installed");
}
