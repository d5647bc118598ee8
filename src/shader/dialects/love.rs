//! LÖVE 0.10 and 11, drawing on a canvas.

use super::{Dialect, Subject, VertexStage, scale_and_move};
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};
use crate::shader::outline::Outline;
use crate::shader::prelude::MARKER;

pub static LOVE: Dialect = Dialect {
    name: "love",
    title: "LÖVE",
    recognises: |shader| !shader.has_certain_main() && stages(shader) != (false, false),
    prelude: include_str!("../../../glsl/prelude/love.glsl"),
    glue,
    vertex_stage: VertexStage::Shared(stages),
    love_host: Some(MARKER),
    y_axis: YAxis::Down,
    subject: Subject::Sprite,
    samplers: &["MainTex"],
    blank_samplers: true,
    uniform,
    ..Dialect::BARE
};

fn stages(shader: &Outline) -> (bool, bool) {
    let has_vertex = shader
        .function("position")
        .is_some_and(|entry| entry.parameter_types == ["mat4", "vec4"]);
    // A Shadertoy shader may have a helper named `effect`, but not one that takes an image.
    let takes_image = |name| {
        shader
            .function(name)
            .is_some_and(|entry| entry.parameter_types.contains(&"sampler2D"))
    };
    let has_plain_effect =
        shader.function("effect").is_some() && shader.function("mainImage").is_none();
    (
        has_vertex,
        takes_image("effect") || takes_image("effects") || has_plain_effect,
    )
}

/// Tells the prelude which of the three entry points to call.
fn glue(shader: &Outline) -> String {
    match shader.function("effect") {
        Some(effect) if effect.returns == "void" => "#define QFX_VOID_EFFECT\n".into(),
        None if shader.function("effects").is_some() => "#define QFX_EFFECTS\n".into(),
        _ => String::new(),
    }
}

fn uniform(name: &str, frame: &FrameInputs, _: &[Size]) -> Option<Vec<f64>> {
    let [width, height] = frame.resolution();
    Some(match name {
        "love_ScreenSize" => vec![width, height, 1.0, 0.0],
        // LÖVE moves a sprite's corners itself, so the transform stays the identity.
        "ViewSpaceFromLocal" => scale_and_move([1.0; 3], [0.0; 3]),
        "ViewNormalFromLocal" => vec![1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        "ClipSpaceFromView" | "ClipSpaceFromLocal" => {
            scale_and_move([2.0 / width, 2.0 / height, -0.1], [-1.0, -1.0, 0.0])
        }
        _ => return None,
    })
}
