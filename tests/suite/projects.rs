//! Effects as projects keep them: in Lua, in several passes, over a picture, and moving.

use std::fs;

use quadfx::Picture;

use crate::engines::with_cases;
use crate::support::{Scratch, assert_alike, assert_near, noise, rgb};

fn project() -> Scratch {
    let scratch = with_cases();
    scratch.copy_folder("tests/shaders/project");
    scratch
}

#[test]
fn shaders_in_lua_are_found_by_number_and_blamed_by_the_files_lines() {
    let scratch = project();
    assert_near(
        rgb(&scratch.render("effects.lua:4 --gl es2"), 128, 256),
        [51, 102, 0],
    );
    let render = |target| scratch.run(&format!("render {target} -o x.png"));
    render("effects.lua")
        .exits(0)
        .says("--set direction=0,0")
        .says("texel_size (a texel's size)");
    render("effects.lua:5")
        .fails("effects.lua:31: ")
        .says("31 |     return nope;");
    render("effects.lua:6").fails("effects.lua:37: its program completes this shader at run time");
    render("effects.lua:7").fails("has 6 shader(s)");
    scratch.write("none.lua", "print('vec4 effect(')");
    render("none.lua").fails("no string that holds");
    scratch.write(
        "joined.lua",
        "s = header .. [[vec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return dim(c); }]]",
    );
    render("joined.lua").fails("at run time");
    scratch.write("parts.glsl", "\n#include \"noise.glsl\"\nvec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return noise(s); }");
    render("parts.glsl").fails("parts.glsl:2: GLSL has no include");
    scratch
        .run("check effects.lua none.lua")
        .exits(2)
        .prints("4 of 6 passed")
        .says("effects.lua:37: its program completes");
}

#[test]
fn a_string_is_followed_through_the_variable_that_holds_it() {
    let scratch = project();
    let pixel =
        "[[extern float k; vec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return c * k; }]]";
    let vertex = "[[extern float k; vec4 position(mat4 m, vec4 v) { return m * v * k; }]]";
    let check = |lua: String| {
        scratch.write("a.lua", lua);
        scratch.run("check a.lua --on es2")
    };
    // On ES the two stages give `k` different precisions, which matters only if they are linked.
    let both = format!("local vs = {vertex}\nlocal ps = {pixel}\n");
    check(format!("{both}newShader(ps, vs)"))
        .exits(1)
        .prints("is highp in the vertex");
    check(format!("{both}newShader(ps) newShader(vs)")).exits(0);
    // A string is compiled first, and what its program does counts only if it explains a failure.
    let piece = pixel.replace("c * k", "c * GAIN");
    for call in ["newShader(head .. code)", "code = code:gsub('GAIN', 'k')"] {
        check(format!("code = {pixel}\n{call}")).exits(0);
        check(format!("code = {piece}\n{call}"))
            .exits(2)
            .says("at run time");
    }
    check(format!(
        "code = {piece}\nnewShader(code)\ncode = {piece}\nnewShader(head .. code)"
    ))
    .exits(2)
    .prints("a.lua:1: 'GAIN' : undeclared")
    .says("a.lua:3: its program completes");
}

#[test]
fn a_gamemaker_shader_is_reached_by_its_folder_or_its_yy() {
    let scratch = Scratch::new();
    scratch.copy_folder("tests/shaders/gamemaker");
    scratch
        .shell("mkdir sh empty && cp pair.* sh && echo {} > sh/pair.yy")
        .exits(0);
    let wanted = scratch.render("pair.fsh");
    assert!(scratch.render("sh") == wanted && scratch.render("sh/pair.yy") == wanted);
    scratch
        .run("check sh/pair.yy --on 3.3")
        .exits(0)
        .prints("sh/pair.fsh");
    scratch
        .run("render empty -o x.png")
        .fails("quadfx check empty");
}

#[test]
fn an_image_or_a_large_sprite_gets_a_canvas_of_its_size() {
    let scratch = project();
    for (size, target) in [
        ((33, 21), "big.png --post id.glsl"),
        ((700, 90), "id.glsl --texture big.png"),
    ] {
        scratch.save("big.png", &noise(size.0, size.1, 1));
        assert!(
            scratch.render(target) == scratch.open("big.png"),
            "{target}"
        );
    }
    assert_eq!(
        scratch
            .render("id.glsl --texture big.png --size 50x40")
            .dimensions(),
        (50, 40)
    );
    scratch
        .run("compare big.png big.png --post vignette.glsl")
        .exits(1);
}

#[test]
fn ranges_and_the_mouse_move_a_value() {
    let scratch = Scratch::new();
    let shader = "extern vec2 k; extern int n; vec4 effect(vec4 c, Image t, vec2 s, vec2 p) { return vec4(k.x, k.y / 10.0, float(n) / 5.0, 1.0); }";
    for time in [0.3, 1.8, -1.2] {
        let options =
            format!("--set k=0..1@1.5,mouse.y --set n=4..0@1.5 --mouse 0,4 --time {time}");
        assert_near(scratch.color(shader, &options), [51, 102, 153]);
    }
}

#[test]
fn the_scenes_come_out_of_their_bare_shaders() {
    let scratch = Scratch::new();
    scratch.copy_folder("glsl");
    let planet =
        "planet.glsl --texture globe.png --background #1840B0 --set start_x=0..1@10 --time 12.5";
    assert_alike(
        &scratch.render(planet),
        &scratch.render("planet --texture globe.png --time 2.5"),
    );
    let circle = "circle.fsh --texture over.png --background under.png --set offset=1 --set u_Param=mouse.x,mouse.y,0..600@10";
    let moment = "--mouse 200.5,100 --time 3 --no-text";
    assert_alike(
        &scratch.render(&format!("{circle} {moment}")),
        &scratch.render(&format!(
            "circle --texture under.png --texture over.png {moment}"
        )),
    );
}

#[test]
fn a_page_moves_the_sprites_coordinates() {
    let scratch = project();
    scratch.save("sprite.png", &noise(100, 50, 1));
    let paged = |shader, page| {
        scratch.render(&format!(
            "{shader} --texture sprite.png --size 100x50 --page {page}"
        ))
    };
    assert_eq!(
        rgb(&paged("coordinates.fsh", "128x64+0+0"), 99, 49),
        [198, 197, 0]
    );
    assert!(paged("id.glsl", "256x128+70+9") == scratch.open("sprite.png"));
}

#[test]
fn love_replays_passes_blends_backgrounds_and_pages() {
    let scratch = project();
    let blur = "--post effects.lua --post effects.lua --set 1:direction=1,0 --set 2:direction=0,1..3@2 --time 1";
    let mut pictures: Vec<Picture> = Vec::new();
    for options in [
        "--blend alpha",
        "--blend premultiplied",
        "--blend 0:add",
        "--blend replace",
        "--page 700x600+20+30 --post effects.lua:2 --set 1:color=1,1,0,1",
        blur,
    ] {
        let arguments = format!(
            "effects.lua:2 --texture globe.png --background under.png --set 0:color=1,0.5,1,0.7 {options}"
        );
        scratch
            .run(&format!(
                "compare {arguments} --engine love --max-percent 0"
            ))
            .exits(0);
        let picture = scratch.render(&arguments);
        assert!(!pictures.contains(&picture), "{options} changes nothing");
        pictures.push(picture);
    }
    let desktop = crate::desktop::Desktop::bare(scratch);
    let run = desktop
        .scratch
        .run(&format!(
            "bench over.png {blur} --engine love --frames 5 --json"
        ))
        .exits(0);
    let result = &run.json()["results"][0];
    assert!(
        result["love_ratio"].is_number()
            && result["passes"][2]["target"] == "effects.lua"
            && result["passes"][2]["gpu"]["median_ms"].is_number()
    );
}

#[test]
fn a_quadfx_file_is_the_command_line_and_gives_way_to_it() {
    let scratch = project();
    scratch
        .shell("mkdir -p fx/'my art' && cp over.png fx/'my art'/a.png && cp effects.lua fx/")
        .exits(0);
    let text = "# 説明 'a comment'\r\n.\\effects.lua:2\r\n  --texture \"my art\\a.png\" --background #102030\r\n--set color=1,1,0,0.5 --size 64x48\r\n";
    let plain = "effects.lua:2 --background #102030 --size 64x48";
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        utf16,
        text.replace('\n', "").into_bytes(),
        encoding_rs::SHIFT_JIS.encode(text).0.into_owned(),
    ] {
        scratch.write("fx/a.QUADFX", bytes);
        assert!(
            scratch.render("fx/a.QUADFX")
                == scratch.render(&format!("{plain} --texture over.png --set color=1,1,0,0.5"))
        );
    }
    let others = "--texture under.png --set color=0,1,1,1";
    assert!(
        scratch.render(&format!("fx/a.QUADFX {others}"))
            == scratch.render(&format!("{plain} {others}"))
    );
    scratch.write("b.quadfx", "fx/a.QUADFX --post water-post");
    scratch
        .run("check b.quadfx --on 2.1")
        .exits(0)
        .prints("1 of 1 passed");
    scratch
        .run("check planet moon --on 2.1")
        .exits(0)
        .prints("2 of 2 passed");
    scratch
        .run("bench fx/a.QUADFX b.quadfx --frames 2")
        .exits(0)
        .prints("1: water-post");
}

#[test]
fn a_released_quadfx_file_still_opens_whole() {
    let scratch = project();
    scratch.copy_folder("tests/fixtures");
    let text = fs::read_to_string(scratch.path("first_format.quadfx")).unwrap();
    let command_line = text
        .split_once('\n')
        .unwrap()
        .1
        .replace(['"', '\'', '\\'], "");
    assert!(scratch.render("first_format.quadfx") == scratch.render(&command_line));
}

#[test]
fn each_mistake_gets_one_message() {
    let scratch = project();
    scratch.write("self.quadfx", "./other.quadfx");
    scratch.write("other.quadfx", "self.quadfx");
    scratch.write("typo.quadfx", "planet --sise 3x3");
    scratch.write("open.quadfx", "planet\n--texture \"a.png");
    scratch.write("empty.quadfx", "# nothing");
    for (arguments, cause) in [
        ("--set start_x=0..1", "FROM..TO@SECONDS"),
        ("--set start_x=0..1@0", "SECONDS above 0"),
        ("--set start_x=mouse.z", "neither mouse.x nor mouse.y"),
        ("--set 1:start_x=1", "names pass 1, and the last pass is 0"),
        (
            "--post id.glsl --set 1:start_x=1",
            "no uniform `start_x` to --set in pass 1",
        ),
        ("--blend=-1:add", "not the number of a pass"),
        ("--blend screen", "add, multiply or replace"),
        ("id.glsl --background #12345", "'#1840B0'"),
        ("id.glsl --page 64x64", "WxH+X+Y"),
        ("id.glsl --page 640x480+1+0", "does not fit"),
        ("water --page 64x64+0+0", "has none"),
        ("--post over.png", "not a post effect"),
        ("self.quadfx", "self.quadfx names itself"),
        ("--post self.quadfx", "can only be the target"),
        ("typo.quadfx", "typo.quadfx: unexpected argument '--sise'"),
        ("open.quadfx", "open.quadfx:2: a quote is not closed"),
        ("empty.quadfx", "<TARGET>"),
    ] {
        let run = scratch
            .run(&format!("render {arguments} -o x.png"))
            .fails(cause);
        assert_eq!(run.err.matches("error").count(), 1, "{}", run.err);
    }
}
