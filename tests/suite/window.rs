//! The real window, under Xvfb and Weston.

use std::fs;
use std::time::Duration;

use quadfx::Picture;

use crate::desktop::{Desktop, Process, Window};
use crate::support::{GL_VERSIONS, Scratch, eventually, rgb};

/// The canvas, `zoom` times as large, in the middle of a black window.
fn letterboxed(canvas: &Picture, zoom: u32, width: u32, height: u32) -> Picture {
    let (left, top) = (
        (width - canvas.width() * zoom) / 2,
        (height - canvas.height() * zoom) / 2,
    );
    Picture::from_fn(width, height, |x, y| {
        let texel =
            canvas.get_pixel_checked(x.wrapping_sub(left) / zoom, y.wrapping_sub(top) / zoom);
        texel.copied().unwrap_or([0, 0, 0, 255].into())
    })
}

#[track_caller]
fn shows_exactly(window: &Window, wanted: &Picture) {
    window.shows("the expected picture", |shot| shot == wanted);
}

fn count(picture: &Picture, color: [u8; 3]) -> usize {
    picture
        .pixels()
        .filter(|pixel| pixel.0[..3] == color)
        .count()
}

#[test]
fn the_canvas_is_upright_scaled_and_barred_on_every_gl_version() {
    let desktop = Desktop::managed(Scratch::new());
    // The first is stored top row first, and the second bottom row first.
    for (gl, scene) in GL_VERSIONS
        .into_iter()
        .zip(["planet", "water"].into_iter().cycle())
        .chain([("3.3", "water")])
    {
        let arguments = format!("{scene} --time 2 --no-text --gl {gl}");
        let canvas = desktop.scratch.render(&arguments);
        let window = desktop.open(&arguments);
        window.freeze();
        shows_exactly(&window, &canvas);
        for (width, height, zoom) in [(1500, 960, 2), (640, 900, 1)] {
            window.xdotool(&format!("windowmove ID 0 0 windowsize ID {width} {height}"));
            shows_exactly(&window, &letterboxed(&canvas, zoom, width, height));
        }
        window.quit();
    }
}

#[test]
fn the_circle_follows_the_pointer_through_scaling() {
    for scale_factor in [1, 2] {
        let desktop = Desktop::managed(
            Scratch::new().with("WINIT_X11_SCALE_FACTOR", &scale_factor.to_string()),
        );
        let window = desktop.open("circle --time 1 --no-text");
        window.freeze();
        window.shows("the first size", |shot| {
            shot.dimensions() == (640 * scale_factor, 480 * scale_factor)
        });
        window.xdotool("windowmove ID 0 0 windowsize ID 1500 960");
        window.shows("the new size", |shot| shot.dimensions() == (1500, 960));
        let shot = window.screenshot().unwrap();
        assert_eq!(rgb(&shot, 0, 0), [0; 3]);
        // The bars are 110 wide, and each canvas pixel is two of the window's.
        window.xdotool("mousemove --window ID 311 141");
        let canvas = desktop
            .scratch
            .render("circle --time 1 --no-text --mouse 100,70");
        shows_exactly(&window, &letterboxed(&canvas, 2, 1500, 960));
        window.quit();
    }
}

#[test]
fn it_survives_fullscreen_minimising_and_a_storm_of_resizes() {
    let desktop = Desktop::managed(Scratch::new());
    let canvas = desktop.scratch.render("moon --no-text");
    let window = desktop.open("moon --no-text");
    for _ in 0..2 {
        window.press("F11");
        window.shows("fullscreen", |shot| {
            shot.dimensions() == (1600, 1200) && count(shot, [24, 64, 176]) > 500_000
        });
        window.press("F11");
        window.shows("a window again", |shot| shot.dimensions() == (640, 480));
    }
    let storm: String = (0..150)
        .map(|step| {
            format!(
                "windowsize ID {} {} ",
                1 + step * 37 % 900,
                1 + step * 53 % 700
            )
        })
        .collect();
    window.xdotool(&(storm + "windowsize ID 640 480 windowminimize --sync ID"));
    window.xdotool("windowactivate --sync ID");
    window.shows("the animation", |shot| {
        shot.dimensions() == (640, 480) && *shot != canvas
    });
    window.freeze();
    shows_exactly(&window, &canvas);
    window.quit();
}

/// Counts frames, not time: this shader adds one level of red for each that is drawn.
const COUNTER: &str = "uniform sampler2D backbuffer;
    void main() { gl_FragColor = vec4(texture2D(backbuffer, vec2(0.5)).r + 1.0 / 255.0, 1.0, 0.0, 1.0); }";

#[test]
fn frames_are_paced_and_stop_while_paused_or_minimised() {
    let scratch = Scratch::new()
        .with("GALLIUM_HUD", "fps")
        .with("GALLIUM_HUD_DUMP_DIR", ".")
        .with("GALLIUM_HUD_PERIOD", "1");
    let desktop = Desktop::managed(scratch);
    let mut window = desktop.open("planet --no-text --size 160x120");
    // Mesa counts the swaps. Unpaced, there would be hundreds a second.
    let rates = eventually("two frame rates", || {
        let dump = fs::read_to_string(desktop.scratch.path("fps")).ok()?;
        Some(dump.lines().flat_map(str::parse).collect::<Vec<f64>>())
            .filter(|rates| rates.len() >= 3)
    });
    assert!(
        rates.iter().all(|&rate| rate > 0.0 && rate < 70.0),
        "{rates:?}"
    );

    let stat = format!("/proc/{}/stat", window.process.child().id());
    let ticks = || {
        fs::read_to_string(&stat)
            .unwrap()
            .split(' ')
            .skip(13)
            .take(2)
            .flat_map(str::parse::<u32>)
            .sum::<u32>()
    };
    for action in ["key space", "key space windowminimize --sync ID"] {
        window.xdotool(action);
        std::thread::sleep(Duration::from_secs(1));
        let before = ticks();
        std::thread::sleep(Duration::from_secs(2));
        assert!(
            ticks() - before <= 2,
            "{action}: {} hundredths of a second of CPU",
            ticks() - before
        );
    }
}

#[test]
fn a_paused_backbuffer_stands_still_when_the_window_is_redrawn() {
    let desktop = Desktop::managed(Scratch::new());
    desktop.scratch.write("counter.frag", COUNTER);
    let window = desktop.open("counter.frag --no-text");
    window.press("space F1");
    let with_keys = window.shows("the keys", |shot| count(shot, [255; 3]) > 300);
    window.press("F1");
    let without = window.shows("no keys", |shot| count(shot, [255; 3]) == 0);
    assert_eq!(rgb(&without, 600, 470), rgb(&with_keys, 600, 470));

    window.quit();
}

#[test]
fn keys_pick_scenes_step_save_and_show_panels() {
    let desktop = Desktop::managed(Scratch::new());
    let scratch = &desktop.scratch;
    let window = desktop.open("--no-text --mouse 320,240 --time 1.01");
    window.freeze();
    window.xdotool("mousemove --window ID 100 70");
    for (key, scene) in (1..).zip(crate::support::SCENES) {
        window.press(&key.to_string());
        shows_exactly(
            &window,
            &scratch.render(&format!("{scene} --no-text --time 1.01 --mouse 100,70")),
        );
    }
    window.press("0 period period period");
    let stepped = scratch.render("planet --time 1.06");
    shows_exactly(&window, &stepped);
    for key in ["F1", "Tab"] {
        window.press(key);
        window.shows("a panel", |shot| {
            count(shot, [255; 3]) > count(&stepped, [255; 3]) + 300
        });
        window.press(key);
        shows_exactly(&window, &stepped);
    }
    window.press("F12 F12");
    eventually("two files", || {
        scratch.path("quadfx-planet-002.png").exists().then_some(())
    });
    assert!(scratch.open("quadfx-planet-001.png") == stepped);
    window.press("space F3");
    window.shows("the graph", |shot| count(shot, [110, 220, 140]) > 300);
    window.quit();
}

#[test]
fn the_fps_text_keeps_clear_of_the_scenes_own() {
    let desktop = Desktop::managed(Scratch::new());
    let top_of_white = |shot: &Picture| {
        shot.enumerate_pixels()
            .find(|(x, _, pixel)| *x < 60 && pixel.0 == [255; 4])
            .map(|at| at.1)
    };
    for (scene, rows) in [("planet", 10..20), ("circle --set u_Param=0,0,-9", 30..40)] {
        let window = desktop.open(scene);
        window.shows("the FPS text", |shot| {
            top_of_white(shot).is_some_and(|top| rows.contains(&top))
        });
        window.quit();
    }
}

#[test]
fn arrow_keys_change_uniforms_and_exit_prints_them() {
    let desktop = Desktop::managed(Scratch::new());
    let window = desktop.open("water-post --no-text");
    window.freeze();
    window.press("Tab Left Left Down Right BackSpace Down Right Up Up Up Up shift+Left Tab");
    let changes = "--set _Brightness=1.1 --set _Color=0,0.4,0.45,1 --set _MaxIter=6";
    shows_exactly(
        &window,
        &desktop.scratch.render(&format!("water-post {changes}")),
    );
    assert_eq!(window.quit().out.trim(), changes);
}

#[test]
fn a_typed_number_sets_a_uniform_and_picks_no_scene() {
    let desktop = Desktop::managed(Scratch::new());
    let scratch = &desktop.scratch;
    scratch.write(
        "disc.glsl",
        "extern float radius; extern float shade; extern int rings;
        vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {
            return vec4(step(length(p), radius), -shade, float(rings) / 5.0, 1.0);
        }",
    );
    let window = desktop.open("disc.glsl --no-text");
    window.press("Tab 2 0 7 BackSpace 0 Return");
    // Esc and the arrows drop what was typed.
    window.press("5 Escape Return 6 Down Return minus period 4 KP_Enter");
    window.press("Down 3 Return 1 period 5 Return minus Return Tab");
    let changes = "--set radius=200 --set rings=3 --set shade=-0.4";
    shows_exactly(&window, &scratch.render(&format!("disc.glsl {changes}")));
    let run = window
        .quit()
        .says("not 1.5")
        .says("`-` is not a finite number");
    assert_eq!(run.out.trim(), changes);
}

#[test]
fn saves_reload_and_a_broken_one_keeps_the_picture() {
    let desktop = Desktop::managed(Scratch::new());
    let scratch = &desktop.scratch;
    let shader = |green: &str| {
        format!(
            "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {{\n  return Texel(t, uv) + vec4(0.0, {green}, 0.0, 0.0);\n}}"
        )
    };
    let flat = |red| Picture::from_pixel(640, 480, [red, 0, 0, 255].into());
    scratch.write("live.glsl", shader("0.0"));
    scratch.save("live.png", &flat(10));
    let window = desktop.open("live.glsl --texture live.png --no-text");
    let shows_only = |color| window.shows("the new colour", |shot| count(shot, color) == 640 * 480);
    shows_only([10, 0, 0]);
    window.freeze();
    for (green, level) in [("0.2", 51), ("0.4", 102), ("0.6", 153)] {
        scratch.write("live.tmp", shader(green));
        fs::rename(scratch.path("live.tmp"), scratch.path("live.glsl")).unwrap();
        shows_only([10, level, 0]);
    }
    scratch.write("live.glsl", shader("oops"));
    window.shows("the error", |shot| {
        count(shot, [255, 150, 140]) > 300 && rgb(shot, 600, 470) == [10, 153, 0]
    });
    scratch.write("live.glsl", shader("0.8"));
    shows_only([10, 204, 0]);
    scratch.save("live.png", &flat(99));
    shows_only([99, 204, 0]);
    window.quit().says("live.glsl:2:");
}

#[test]
fn a_lost_display_is_an_error_and_not_a_crash() {
    let mut desktop = Desktop::bare(Scratch::new());
    let process = desktop.open("planet").process;
    desktop.server.signal("TERM");
    process.finish().fails("lost");
}

#[test]
fn a_missing_x11_library_is_named() {
    let desktop = Desktop::bare(Scratch::new().with("LD_LIBRARY_PATH", "."));
    for name in ["libxkbcommon-x11.so", "libxkbcommon-x11.so.0"] {
        desktop.scratch.write(name, "not a library");
    }
    desktop.scratch.run("planet").fails("libxkbcommon-x11-0");
}

#[test]
fn the_window_falls_back_to_es_by_itself() {
    let desktop = Desktop::bare(
        Scratch::new()
            .with("MESA_GL_VERSION_OVERRIDE", "1.4")
            .with("MESA_GLES_VERSION_OVERRIDE", "2.0"),
    );
    let info = desktop.scratch.run("info").exits(0).prints("In a window");
    assert_eq!(
        info.out.matches("es2 (OpenGL ES 2.0").count(),
        2,
        "{}",
        info.out
    );
    let window = desktop.open("circle --no-text --set u_Param=300,200,150");
    shows_exactly(
        &window,
        &desktop
            .scratch
            .render("circle --no-text --set u_Param=300,200,150"),
    );
    window.quit();
}

#[test]
fn it_draws_under_weston_and_exits_cleanly() {
    let scratch = Scratch::new();
    let folder = scratch.path("");
    let scratch = scratch.with("XDG_RUNTIME_DIR", folder.to_str().unwrap());
    let arguments =
        "--backend=headless-backend.so --use-pixman --socket=weston-test --idle-time=0 --no-config";
    let mut weston = Process::start(scratch.program("weston").args(arguments.split(' ')));
    eventually("Weston", || {
        scratch.path("weston-test").exists().then_some(())
    });
    let scratch = scratch.with("WAYLAND_DISPLAY", "weston-test");
    let report = scratch
        .run("bench planet circle --window 800x600 --frames 20 --warmup 2 --json")
        .exits(0)
        .json();
    assert_eq!(report["settings"]["window"]["width"], 800);

    // The player waits for the compositor's frame callback before each frame. Its protocol log shows them.
    let line = "WAYLAND_DEBUG=1 exec \"$0\" planet 2>protocol.log";
    let player =
        Process::start(
            scratch
                .program("sh")
                .args(["-c", line, env!("CARGO_BIN_EXE_quadfx")]),
        );
    let log = || fs::read_to_string(scratch.path("protocol.log")).unwrap_or_default();
    eventually("thirty frames", || {
        (log().matches(".attach(wl_buffer").count() > 30).then_some(())
    });
    weston.signal("TERM");
    player.finish().exits(2);
    assert!(
        log().contains("error: the window or its GL context was lost")
            && !log().contains("panicked")
    );
}

#[test]
fn a_window_that_starts_on_a_refused_shader_waits_for_a_save() {
    let desktop = Desktop::managed(crate::engines::with_cases());
    let window = desktop.open("round.glsl --no-text");
    window.shows("the error", |shot| count(shot, [255, 150, 140]) > 300);
    fs::copy(
        desktop.scratch.path("id.glsl"),
        desktop.scratch.path("round.glsl"),
    )
    .unwrap();
    shows_exactly(&window, &desktop.scratch.render("id.glsl"));
    window.quit().says("round.glsl:1: ");
}

#[test]
fn shadertoys_mouse_moves_only_in_a_drag() {
    let desktop = Desktop::managed(crate::engines::with_cases());
    let window = desktop.open("mouse.glsl --no-text");
    window.xdotool("mousemove --window ID 600 40 mousemove --window ID 20 20 mousedown 1 mousemove --window ID 128 288");
    window.xdotool("mouseup 1 mousemove --window ID 600 40 key F1");
    window.shows("the drag's end", |shot| {
        count(shot, [255; 3]) > 300 && rgb(shot, 630, 470) == [51, 102, 0]
    });
    window.quit();
}

#[test]
fn a_window_outlives_a_shader_that_never_ends() {
    let desktop = Desktop::managed(crate::engines::with_cases());
    let scratch = &desktop.scratch;
    let save = |from: &str| fs::copy(scratch.path(from), scratch.path("live.glsl")).unwrap();
    let good = scratch.render("facing.glsl");
    // Only drawing it shows that this one never ends.
    scratch.write(
        "endless.glsl",
        "void mainImage(out vec4 o, vec2 p) { o = p.xyxy; while (iTime >= 0.0) o = sin(cos(o)); }",
    );
    save("endless.glsl");
    let window = desktop.open("live.glsl --no-text");
    for background in [[0; 3], rgb(&good, 600, 470)] {
        window.shows("the error", |shot| {
            count(shot, [255, 150, 140]) > 300 && rgb(shot, 630, 475) == background
        });
        save("facing.glsl");
        shows_exactly(&window, &good);
        save("endless.glsl");
    }
    window.quit().says("live.glsl:1: the driver cut this short");
}

#[test]
fn several_files_make_one_effect_in_a_window_of_its_size() {
    let desktop = Desktop::managed(crate::engines::with_cases());
    let scratch = &desktop.scratch;
    scratch.save("wide.png", &crate::support::noise(900, 300, 1));
    let window = desktop.open("wide.png vignette.glsl id.glsl --no-text");
    shows_exactly(&window, &scratch.render("vignette.glsl --texture wide.png"));
    window.quit();
    let window = desktop.open("id.glsl --size 6400x1600");
    window.shows("a window that fits the screen", |shot| {
        (1500..=1600).contains(&shot.width()) && shot.height() <= 400
    });
    window.quit();
}

#[test]
fn dropped_files_play_as_if_they_were_given() {
    let desktop = Desktop::managed(crate::engines::with_cases());
    let scratch = &desktop.scratch;
    scratch.write("moon.quadfx", "moon --time 3");
    scratch.write("broken.quadfx", "moon --nonsense");
    let window = desktop.open("id.glsl --no-text");
    window.freeze();
    for (dropped, arguments) in [
        ("over.png", "id.glsl --texture over.png"),
        ("vignette.glsl", "vignette.glsl --texture over.png"),
        (
            "under.png id.glsl vignette.glsl",
            "id.glsl --texture under.png --post vignette.glsl",
        ),
        ("moon.quadfx", "moon --time 3"),
    ] {
        window.drop_files(dropped);
        shows_exactly(&window, &scratch.render(arguments));
    }
    window.drop_files("broken.quadfx");
    window.press("5");
    shows_exactly(&window, &scratch.render("water --time 3"));
    window.press("0");
    shows_exactly(&window, &scratch.render("moon --time 3"));
    window.quit().says("--nonsense");
}

#[test]
fn tuned_values_are_saved_without_losing_what_the_user_wrote() {
    let desktop = Desktop::managed(Scratch::new());
    let scratch = &desktop.scratch;
    scratch.write("tint.lua", "s = [[extern float k;\nvec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return Texel(t, s) * k; }]]");
    let shift_jis = |text: &str| encoding_rs::SHIFT_JIS.encode(text).0.into_owned();
    scratch.write(
        "a.quadfx",
        shift_jis("# 暗く\r\ntint.lua   --set=0:k=0.9 --post tint.lua\r\n--set k=0.8"),
    );
    let window = desktop.open("a.quadfx --no-text");
    window.press("Tab ctrl+Right Down Left Tab s");
    let wanted = shift_jis(
        "# 暗く\r\ntint.lua   --set=0:k=0.901 --post tint.lua\r\n--set k=0.8\r\n--set 1:k=0.79\r\n",
    );
    eventually("the save", || {
        (fs::read(scratch.path("a.quadfx")).unwrap() == wanted).then_some(())
    });
    // Both the file and the Lua that it names are watched.
    scratch.write(
        "a.quadfx",
        "tint.lua --texture over.png --post tint.lua --set k=0.7",
    );
    shows_exactly(&window, &scratch.render("a.quadfx"));
    scratch.write(
        "tint.lua",
        "s = [[vec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return Texel(t, s); }]]",
    );
    shows_exactly(&window, &scratch.open("over.png"));
    window.quit();

    let window = desktop.open("water-post --texture over.png --time 2 --no-text");
    window.press("Tab Left s Left s");
    let has_both = || {
        fs::read_to_string(scratch.path("water-post.quadfx"))
            .ok()
            .filter(|text| text.contains("_MaxIter=6"))
    };
    eventually("the second save", has_both);
    window.quit();
    assert!(
        scratch.render("water-post.quadfx")
            == scratch.render("water-post --texture over.png --time 2 --set _MaxIter=6")
    );
}

/// A desktop with `values.glsl`, whose uniforms `a` and `b` are its red and green.
fn desktop_with_values() -> Desktop {
    let scratch = Scratch::new();
    scratch.copy_folder("tests/fixtures/values");
    Desktop::managed(scratch)
}

/// Waits for the colour of the bottom right corner, which no panel covers.
#[track_caller]
fn shows_color(window: &Window, color: [u8; 3]) {
    window.shows(&format!("{color:?}"), |shot| rgb(shot, 630, 475) == color);
}

#[track_caller]
fn file_becomes(scratch: &Scratch, name: &str, text: &str) {
    eventually(text, || {
        fs::read_to_string(scratch.path(name))
            .ok()
            .filter(|found| found == text)
    });
}

fn values_file(a: &str, b: &str) -> String {
    format!("values.glsl\n--set a={a}\n--set b={b}\n")
}

#[test]
fn a_hand_edit_shows_and_stays() {
    let desktop = desktop_with_values();
    let scratch = &desktop.scratch;
    // The second run saves the command line's value, and the third makes the file.
    for (arguments, exists) in [
        ("values.quadfx", true),
        ("values.quadfx --set a=0.5", true),
        ("values.glsl --set a=0.5 --set b=0.2", false),
    ] {
        if !exists {
            fs::remove_file(scratch.path("values.quadfx")).unwrap();
        }
        let window = desktop.open(arguments);
        window.press("Tab Right s");
        file_becomes(scratch, "values.quadfx", &values_file("0.51", "0.2"));
        scratch.write("values.quadfx", values_file("0.8", "0.2"));
        shows_color(&window, [204, 51, 0]);
        window.press("Down Right s");
        file_becomes(scratch, "values.quadfx", &values_file("0.8", "0.21"));
        window.quit();
        scratch.write("values.quadfx", values_file("0.5", "0.2"));
    }
}

#[test]
fn an_edit_replaces_only_the_values_that_the_file_has_or_had() {
    let desktop = desktop_with_values();
    let scratch = &desktop.scratch;
    let window = desktop.open("values.quadfx --set b=0.4");
    window.press("Tab Right Down Down Down Down shift+Right shift+Right");
    shows_color(&window, [130, 102, 51]);
    scratch.write("values.quadfx", "values.glsl --set b=0.2");
    shows_color(&window, [0, 102, 51]);
    scratch.write("values.quadfx", "values.glsl --set b=0.6");
    shows_color(&window, [0, 153, 51]);
    assert_eq!(window.quit().out.trim(), "--set tint=0,0,0.2");
}

#[test]
fn a_save_keeps_an_edit_that_the_window_has_not_noticed_or_cannot_load() {
    let desktop = desktop_with_values();
    let scratch = &desktop.scratch;
    let path = scratch.path("values.quadfx");
    let mut window = desktop.open("values.quadfx");
    window.press("Tab Right");
    shows_color(&window, [130, 51, 0]);

    // The file keeps its size and its time, so only S can find this edit.
    window.process.signal("STOP");
    let modified = path.metadata().unwrap().modified().unwrap();
    scratch.write("values.quadfx", values_file("0.8", "0.2"));
    let file = fs::File::options().write(true).open(&path).unwrap();
    file.set_modified(modified).unwrap();
    window.process.signal("CONT");
    window.press("s");
    shows_color(&window, [204, 51, 0]);
    file_becomes(scratch, "values.quadfx", &values_file("0.8", "0.2"));

    let broken = values_file("0.8", "oops");
    scratch.write("values.quadfx", &broken);
    window.press("Right s");
    window.quit().says("nothing was saved");
    assert_eq!(fs::read_to_string(path).unwrap(), broken);
}

#[test]
fn backspace_and_a_save_bring_back_what_the_file_had() {
    let desktop = desktop_with_values();
    let scratch = &desktop.scratch;
    let original = "values.glsl\n--set a=0..1@2\n";
    scratch.write("values.quadfx", original);
    let window = desktop.open("values.quadfx --time 0.8");
    window.freeze();
    shows_color(&window, [102, 0, 0]);
    window.press("Tab Right Down Right s");
    file_becomes(scratch, "values.quadfx", &values_file("0.41", "0.01"));
    window.press("BackSpace Up BackSpace s");
    file_becomes(scratch, "values.quadfx", original);
    shows_color(&window, [102, 0, 0]);
    window.quit();
}

#[test]
fn a_picked_scene_is_saved_in_a_file_of_its_own() {
    let desktop = desktop_with_values();
    let scratch = &desktop.scratch;
    let window = desktop.open("values.quadfx --post water-post --set _MaxIter=3 --no-text");
    window.freeze();
    window.press("3 s");
    let saved = "moon\n--set 1:_MaxIter=3\n--post water-post\n--no-text\n";
    file_becomes(scratch, "moon.quadfx", saved);
    window.press("0");
    let first = scratch.render("values.quadfx --post water-post --set _MaxIter=3");
    shows_exactly(&window, &first);
    window.quit();
}
