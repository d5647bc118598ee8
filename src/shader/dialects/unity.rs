//! A Unity image effect whose `frag` has been ported to GLSL.

use super::Dialect;

pub static UNITY: Dialect = Dialect {
    name: "unity",
    title: "Unity-style GLSL",
    recognises: |shader| shader.function("frag").is_some() && shader.words().contains("v2f_img"),
    prelude: include_str!("../../../glsl/prelude/unity.glsl"),
    love_host: Some(include_str!("../../../glsl/love-hosts/unity.glsl")),
    samplers: &["_MainTex"],
    uniform: |name, frame, _| (name == "_Time").then(|| time_vector(frame.time).into()),
    ..Dialect::BARE
};

/// The value of `_Time`.
pub fn time_vector(time: f64) -> [f64; 4] {
    [time / 20.0, time, time * 2.0, time * 3.0]
}
