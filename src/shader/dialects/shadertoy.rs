//! Shadertoy's image pass.

use std::sync::LazyLock;

use super::{Dialect, Port, UniformInputs};
use crate::base::frame::{FRAME_RATE, FrameInputs};
use crate::base::geometry::{Size, YAxis};
use crate::shader::glsl::scanner::clean;

static PRELUDE: LazyLock<String> =
    LazyLock::new(|| clean(include_str!("../../../glsl/prelude/shadertoy.glsl")));

pub static SHADERTOY: Dialect = Dialect {
    name: "shadertoy",
    title: "Shadertoy",
    recognises: |live, _| live.words().contains("mainImage") && live.function("main").is_none(),
    prelude: &PRELUDE,
    port: Some(Port {
        entry_point: Some("mainImage"),
        webgl_version: Some(300),
        has_vertex_stage: true,
    }),
    empty_entry_point: "void mainImage(out vec4 color, vec2 pixel) {}",
    samplers: &["iChannel0", "iChannel1", "iChannel2", "iChannel3"],
    tiles_textures: true,
    uniform,
    ..Dialect::USUAL
};

fn uniform(name: &str, inputs: &UniformInputs) -> Option<Vec<f64>> {
    let (frame, textures) = (inputs.frame, inputs.textures);
    let resolution = |size: &Size| [size.width, size.height, size.width.min(1)].map(f64::from);
    Some(match name {
        "iResolution" => resolution(&frame.size).into(),
        "iTime" | "iGlobalTime" => vec![frame.time],
        // Only sound and video have a time of their own.
        "iChannelTime" => vec![0.0; 4],
        "iTimeDelta" => vec![1.0 / FRAME_RATE],
        "iFrame" => vec![frame.step(FRAME_RATE)],
        "iFrameRate" => vec![FRAME_RATE],
        "iMouse" => mouse(frame),
        "iDate" => vec![2000.0, 0.0, 1.0, frame.time],
        "iSampleRate" => vec![44100.0],
        "iChannelResolution" => textures.iter().flat_map(resolution).collect(),
        _ => return None,
    })
}

/// Where the last drag ended, then where it began. z is positive only while the button is down.
fn mouse(frame: &FrameInputs) -> Vec<f64> {
    let Some(drag) = frame.drag else {
        return vec![0.0; 4];
    };
    let ([x, y], [start_x, start_y]) = (
        frame.along(YAxis::Up, drag.to),
        frame.along(YAxis::Up, drag.from),
    );
    vec![
        x,
        y,
        if drag.is_held { start_x } else { -start_x },
        -start_y,
    ]
}
