//! Shadertoy's image pass.

use super::Dialect;
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};

/// A frame depends on time alone, so frames are counted at a fixed rate.
const FRAME_RATE: f64 = 60.0;

pub static SHADERTOY: Dialect = Dialect {
    name: "shadertoy",
    title: "Shadertoy",
    recognises: |shader| shader.words().contains("mainImage") && !shader.has_certain_main(),
    prelude: include_str!("../../../glsl/prelude/shadertoy.glsl"),
    webgl_version: Some("300"),
    samplers: &["iChannel0", "iChannel1", "iChannel2", "iChannel3"],
    repeats_textures: true,
    uniform,
    ..Dialect::BARE
};

fn uniform(name: &str, frame: &FrameInputs, textures: &[Size]) -> Option<Vec<f64>> {
    let resolution = |size: &Size| [size.width.into(), size.height.into(), 1.0];
    Some(match name {
        "iResolution" => resolution(&frame.size).into(),
        "iTime" | "iGlobalTime" => vec![frame.time],
        "iChannelTime" => vec![frame.time; 4],
        "iTimeDelta" => vec![1.0 / FRAME_RATE],
        "iFrame" => vec![frame.step(FRAME_RATE)],
        "iFrameRate" => vec![FRAME_RATE],
        "iMouse" => frame.mouse_along(YAxis::Up).into(),
        "iDate" => vec![2000.0, 0.0, 1.0, frame.time],
        "iSampleRate" => vec![44100.0],
        "iChannelResolution" => textures.iter().flat_map(resolution).collect(),
        _ => return None,
    })
}
