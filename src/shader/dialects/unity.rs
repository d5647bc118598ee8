//! A Unity image effect whose `frag` has been ported to GLSL.

use std::sync::LazyLock;

use super::{Dialect, Port};
use crate::shader::glsl::scanner::clean;

static PRELUDE: LazyLock<String> =
    LazyLock::new(|| clean(include_str!("../../../glsl/prelude/unity.glsl")));

pub static UNITY: Dialect = Dialect {
    name: "unity",
    title: "Unity-style GLSL",
    recognises: |live, words| live.function("frag").is_some() && words.contains("v2f_img"),
    prelude: &PRELUDE,
    port: Some(Port {
        entry_point: Some("frag"),
        webgl_version: None,
        has_vertex_stage: true,
    }),
    love_host: Some(include_str!("../../../glsl/love-hosts/unity.glsl")),
    samplers: &["_MainTex"],
    uniform: |name, inputs| (name == "_Time").then(|| time_vector(inputs.frame.time).into()),
    ..Dialect::USUAL
};

/// The value of `_Time`.
fn time_vector(time: f64) -> [f64; 4] {
    [time / 20.0, time, time * 2.0, time * 3.0]
}
