//! GLSL Sandbox, and any other fragment shader that only has a `main`.

use std::sync::LazyLock;

use super::{Dialect, Port, SpareSamplers, Subject, UniformInputs};
use crate::base::geometry::YAxis;
use crate::shader::glsl::scanner::clean;

static PRELUDE: LazyLock<String> =
    LazyLock::new(|| clean(include_str!("../../../glsl/prelude/sandbox.glsl")));

pub static SANDBOX: Dialect = Dialect {
    name: "sandbox",
    title: "GLSL Sandbox",
    recognises: |live, _| live.function("main").is_some(),
    prelude: &PRELUDE,
    port: Some(Port {
        entry_point: None,
        webgl_version: Some(100),
        has_vertex_stage: true,
    }),
    love_host: Some(include_str!("../../../glsl/love-hosts/sandbox.glsl")),
    subject: Subject::CanvasOnBlack,
    // The site leaves the frame before on unit 0, where every sampler points at first.
    spare_samplers: SpareSamplers::FrameBefore,
    uniform,
    ..Dialect::USUAL
};

fn uniform(name: &str, inputs: &UniformInputs) -> Option<Vec<f64>> {
    let frame = inputs.frame;
    let ([width, height], [x, y]) = (frame.resolution(), frame.along(YAxis::Up, frame.mouse));
    Some(match name {
        "time" => vec![frame.time],
        "mouse" => vec![x / width, y / height],
        "resolution" => vec![width, height],
        "surfaceSize" => vec![width / height, 1.0],
        _ => return None,
    })
}
