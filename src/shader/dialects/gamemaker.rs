//! GameMaker's GLSL ES, drawing on the application surface.

use std::collections::BTreeMap;

use super::{Dialect, Subject, VertexStage, scale_and_move};
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};
use crate::shader::interface::{array_length, constants};
use crate::shader::outline::{Outline, Storage};
use crate::shader::rewrite::variable_name;

/// The default camera stands this far from the room, and sees from 1 to twice as far.
const CAMERA_DISTANCE: f64 = 16000.0;

pub static GAMEMAKER: Dialect = Dialect {
    name: "gamemaker",
    title: "GameMaker",
    recognises: |shader| {
        let has_varying = shader
            .globals(Storage::Varying)
            .any(|varying| varying.name != "surfacePosition");
        let has_name = shader
            .tokens
            .iter()
            .any(|token| token.text.starts_with("gm_"));
        shader.function("main").is_some() && (has_varying || has_name)
    },
    prelude: include_str!("../../../glsl/prelude/gamemaker.glsl"),
    glue,
    vertex_stage: VertexStage::OwnFile,
    starts_at_main: true,
    webgl_version: Some("100"),
    love_host: Some(include_str!("../../../glsl/love-hosts/gamemaker.glsl")),
    y_axis: YAxis::Down,
    subject: Subject::Sprite,
    samplers: &["gm_BaseTexture"],
    floors_mouse: true,
    uniform,
    ..Dialect::BARE
};

/// Feeds the varyings of a fragment shader that came without its vertex shader, by their names.
fn glue(shader: &Outline) -> String {
    let inputs = shader
        .globals(Storage::Varying)
        .chain(shader.globals(Storage::In));
    let inputs: BTreeMap<_, _> = inputs
        .map(|input| (variable_name(input.name), input))
        .collect();
    let (mut declare, mut fill, constants) = (String::new(), String::new(), constants(shader));
    for (name, input) in inputs {
        let kind = input.type_name;
        if input.array.is_some() {
            declare.extend(
                array_length(shader, &constants, input)
                    .map(|length| format!(" varying {kind} {name}[{length}];")),
            );
            continue;
        }
        let has = |parts: &[&str]| parts.iter().any(|part| name.to_lowercase().contains(part));
        let value = match kind {
            _ if has(&["col", "tint"]) => "qfx_Color",
            _ if has(&["pos", "fragcoord"]) => "qfx_Position",
            _ if kind == "vec2" || has(&["tex", "uv"]) => "qfx_TexCoord",
            _ => "0.0",
        };
        declare += &format!(" varying {kind} {name};");
        fill += &format!(" {name} = {kind}({value});");
    }
    format!("#define QFX_DECLARE_VARYINGS{declare}\n#define QFX_FILL_VARYINGS{fill}\n")
}

fn uniform(name: &str, frame: &FrameInputs, _: &[Size]) -> Option<Vec<f64>> {
    (name == "gm_Matrices").then(|| {
        let [width, height] = frame.resolution();
        let scale = [
            2.0 / width,
            2.0 / height,
            1.0 / (2.0 * CAMERA_DISTANCE - 1.0),
        ];
        let view = scale_and_move([1.0; 3], [-width / 2.0, -height / 2.0, CAMERA_DISTANCE]);
        let projection = scale_and_move(scale, [0.0, 0.0, -scale[2]]);
        let world = scale_and_move([1.0; 3], [0.0; 3]);
        let combined = scale_and_move(scale, [-1.0, -1.0, (CAMERA_DISTANCE - 1.0) * scale[2]]);
        [view.clone(), projection, world, view, combined].concat()
    })
}
