//! GLSL Sandbox, and any other fragment shader that only has a `main`.

use super::Dialect;
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};

pub static SANDBOX: Dialect = Dialect {
    name: "sandbox",
    title: "GLSL Sandbox",
    recognises: |shader| shader.function("main").is_some(),
    prelude: include_str!("../../../glsl/prelude/sandbox.glsl"),
    starts_at_main: true,
    webgl_version: Some("100"),
    love_host: Some(include_str!("../../../glsl/love-hosts/sandbox.glsl")),
    feedback_sampler: Some("backbuffer"),
    uniform,
    ..Dialect::BARE
};

fn uniform(name: &str, frame: &FrameInputs, _: &[Size]) -> Option<Vec<f64>> {
    let ([width, height], [x, y]) = (frame.resolution(), frame.mouse_along(YAxis::Up));
    Some(match name {
        "time" => vec![frame.time],
        "mouse" => vec![x / width, y / height],
        "resolution" => vec![width, height],
        "surfaceSize" => vec![width / height, 1.0],
        _ => return None,
    })
}
