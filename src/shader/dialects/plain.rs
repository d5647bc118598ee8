//! Plain GLSL, which belongs to no engine: a file with its own `#version` or vertex stage.

use super::{Dialect, Exams, scale_and_move};
use crate::shader::judge::{Exam, Platform};
use crate::shader::outline::Outline;
use crate::shader::portable::{DEFAULT_VERTEX, Port};
use crate::shader::prelude::MARKER;
use crate::shader::source::stages_as_given;
use crate::shader::translation::{Attribute, Code};
use crate::shader::{Define, Glsl, Source, Stage};

const PRELUDE: &str = include_str!("../../../glsl/prelude/plain.glsl");

pub static PLAIN: Dialect = Dialect {
    name: "glsl",
    title: "GLSL",
    recognises,
    arrange: stages_as_given,
    exams: exams_in_browser,
    advice: &[(
        &["'#version'"],
        "WebGL 1 takes only `#version 100`, on the first line",
    )],
    attribute,
    // The quad is already in clip space.
    uniform: |name, _, _| is_transform(name).then(|| scale_and_move([1.0; 3], [0.0; 3])),
    ..Dialect::USUAL
};

fn recognises(shader: &Outline) -> bool {
    let words = shader.words();
    let has_sandbox_names = words.contains("surfacePosition") || words.contains("backbuffer");
    let is_whole = shader.has_version() || words.contains("gl_Position");
    shader.function("main").is_some() && is_whole && !has_sandbox_names
}

pub fn translate(source: &Source, defines: &[Define], glsl: Glsl, stage: Stage) -> Code {
    let prelude = &[PRELUDE, DEFAULT_VERTEX].concat();
    let port = Port {
        prelude,
        entry_point: None,
        webgl_version: None,
        keeps_precisions: false,
    };
    port.translate(source, defines, glsl, stage)
}

fn exams_in_browser(source: &Source, defines: &[Define], platform: Platform) -> Exams {
    Ok(Exam::only_on_the_web(source, defines, MARKER, platform))
}

/// Programs name their attributes as they like, so this goes by the usual syllables.
fn attribute(name: &str) -> Option<Attribute> {
    let has = |parts: &[&str]| parts.iter().any(|part| name.to_lowercase().contains(part));
    match name {
        _ if has(&["pos"]) => Some(Attribute::Position),
        _ if has(&["col", "tint"]) => Some(Attribute::Color),
        _ if has(&["norm", "tangent"]) => None,
        _ if has(&["texc", "tex_c", "texture", "uv"]) => Some(Attribute::TexCoord),
        _ if has(&["vert", "point", "corner"]) => Some(Attribute::Position),
        _ if has(&["tex", "coord"]) => Some(Attribute::TexCoord),
        _ => None,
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
