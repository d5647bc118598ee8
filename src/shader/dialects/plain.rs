//! Plain GLSL, which belongs to no engine: a file with its own `#version` or vertex stage.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{Attribute, Dialect, Port, scale_and_move, stages_as_given};
use crate::shader::glsl::outline::Outline;
use crate::shader::glsl::scanner::clean;

pub static PRELUDE: LazyLock<String> =
    LazyLock::new(|| clean(include_str!("../../../glsl/prelude/plain.glsl")));

pub static PLAIN: Dialect = Dialect {
    name: "glsl",
    title: "GLSL",
    recognises,
    arrange: stages_as_given,
    port: Some(Port {
        entry_point: None,
        webgl_version: None,
        has_vertex_stage: false,
    }),
    advice: &[(
        &["'#version'"],
        "WebGL 1 takes only `#version 100`, on the first line",
    )],
    attribute: Attribute::by_name,
    // The quad is already in clip space.
    uniform: |name, _| is_transform(name).then(|| scale_and_move([1.0; 3], [0.0; 3])),
    ..Dialect::USUAL
};

fn recognises(live: &Outline, words: &HashSet<&str>) -> bool {
    let has_sandbox_names = words.contains("surfacePosition") || words.contains("backbuffer");
    let is_whole = live.has_version() || words.contains("gl_Position");
    live.function("main").is_some() && is_whole && !has_sandbox_names
}

impl Attribute {
    /// Programs name their attributes and varyings as they like, so this goes by the usual syllables.
    pub fn by_name(name: &str) -> Option<Attribute> {
        let name = name.to_lowercase().replace("vertex", "");
        let has = |syllables: [&str; 2]| syllables.iter().any(|part| name.contains(part));
        if has(["col", "tint"]) {
            Some(Attribute::Color)
        } else if has(["pos", "fragcoord"]) {
            Some(Attribute::Position)
        } else if has(["tex", "uv"]) {
            Some(Attribute::TexCoord)
        } else {
            None
        }
    }
}

/// Whether a uniform has a usual name for a matrix that places the vertices.
fn is_transform(name: &str) -> bool {
    let name = name.to_lowercase().replace('_', "").replace("matrix", "");
    let usual = [
        "mvp",
        "model",
        "view",
        "modelview",
        "proj",
        "projection",
        "transform",
        "modelviewprojection",
    ];
    usual
        .iter()
        .any(|usual| matches!(name.strip_suffix(usual), Some("" | "u" | "mat")))
}
