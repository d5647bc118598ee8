//! `--set`, `--texture NAME=FILE`, and the uniforms that drive themselves.

use quadfx::Picture;

use crate::support::{GL_VERSIONS, Scratch, assert_near};

const SHADER: &str = "
    #define COUNT 4
    struct Light { vec2 at; float power; };
    uniform Light lights[2];
    uniform float weights[COUNT], idle, smooth;
    uniform mat2 turn;
    uniform ivec2 cells;
    uniform bvec2 flags;
    uniform sampler2D first, second, spare;
    void main() {
        float red = lights[1].at.y * lights[0].power + weights[1] + smooth;
        float green = (turn * vec2(1.0, 0.0)).y + float(cells.y) / 10.0;
        gl_FragColor = vec4(red, green, flags.y ? texture2D(second, vec2(0.5)).b : texture2D(first, vec2(0.5)).b, 1.0);
    }";

#[test]
fn set_reaches_every_kind_of_uniform() {
    let scratch = Scratch::new();
    scratch.save(
        "blue.png",
        &Picture::from_pixel(1, 1, [0, 0, 153, 255].into()),
    );
    let settings = "--set lights[1].at=9,0.5 --set lights[0].power=0.2 --set weights=9,9,9,9 --set weights[1]=0.05 \
                    --set smooth=0.05 --set turn=9,0.6,9,9 --set cells=9,-2 --set flags=false,true --texture second=blue.png";
    for gl in GL_VERSIONS {
        assert_near(
            scratch.color(SHADER, &format!("{settings} --gl {gl}")),
            [51, 102, 153],
        );
    }
    let modern = "uniform uvec2 u; uniform mat2x3 m; void mainImage(out vec4 c, vec2 p) { c.rgb = m[1] / float(u.y); }";
    assert_near(
        scratch.color(modern, "--set u=0,10 --set m=0,0,0,2,4,6"),
        [51, 102, 153],
    );
}

#[test]
fn unused_is_a_warning_and_undeclared_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("s.glsl", SHADER);
    let run = |options| scratch.run(&format!("render s.glsl --size 1x1 -o x.png {options}"));
    run("--set idle=1").exits(0).says("warning: `idle`");
    run("--texture spare=over.png")
        .exits(0)
        .says("warning: `spare`");
    run("-D COUNT=8 --set weights[7]=1").exits(0);
    run("-D NOWHERE").exits(0).says("warning: -D NOWHERE");
    for (options, cause) in [
        ("--set wieghts=1", "did you mean `weights`?"),
        ("--set idle=1,2", "takes 1 value(s), not 2"),
        ("--set turn=1,2,3", "takes 4 value(s), not 3"),
        ("--set weights=1,2,3,4,5", "at most 4 values"),
        ("--set weights[4]=1", "no element 4"),
        ("--set lights[2].power=1", "no element 2"),
        ("--set lights[0].colour=1", "no member `colour`"),
        ("--set lights=1", "is a struct"),
        ("--set cells=1,2.5", "whole numbers"),
        ("--set flags=2,0", "true, false"),
        ("--set first=1", "--texture first=FILE"),
        ("--texture secnd=over.png", "did you mean `second`?"),
    ] {
        run(options).fails(cause);
    }
}

#[test]
fn usual_names_are_driven_and_the_rest_listed_ready_to_paste() {
    let scratch = Scratch::new();
    let shader = "extern number u_time, ft; extern vec2 screenSize, mouse_pos, sizes[2];
        vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return vec4(u_time + ft, screenSize.y * 0.4 + sizes[1].x, mouse_pos.y / 10.0, 1.0); }";
    assert_near(
        scratch.color(shader, "--time 0.2 --mouse 0,6"),
        [51, 102, 153],
    );
    assert_near(
        scratch.color(shader, "--time 0.2 --mouse 0,6 --set u_time=1"),
        [255, 102, 153],
    );
    let run = scratch
        .run("render one.glsl -o x.png")
        .exits(0)
        .says("u_time (seconds)")
        .says("screenSize (")
        .says("mouse_pos (");
    let rest = run.says("--set ft=0").says("--set sizes=0,0,0,0").err;
    let pasted = scratch
        .shell(&format!(
            "$Q render one.glsl -o x.png {}",
            rest.split_once("not set:").unwrap().1
        ))
        .exits(0);
    assert!(!pasted.err.contains("not set"));
}
