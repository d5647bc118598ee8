//! A Unity image effect whose `frag` has been ported to GLSL.

use super::{Dialect, Exams};
use crate::shader::judge::{Exam, Platform};
use crate::shader::portable::Port;
use crate::shader::{Define, Source};

const PORT: Port = Port {
    prelude: include_str!("../../../glsl/prelude/unity.glsl"),
    entry_point: Some("frag"),
    webgl_version: None,
    keeps_precisions: false,
};

pub static UNITY: Dialect = Dialect {
    name: "unity",
    title: "Unity-style GLSL",
    recognises: |shader| shader.function("frag").is_some() && shader.words().contains("v2f_img"),
    exams,
    translate: |source, defines, glsl, stage| PORT.translate(source, defines, glsl, stage),
    love_host: Some(include_str!("../../../glsl/love-hosts/unity.glsl")),
    samplers: &["_MainTex"],
    uniform: |name, frame, _| (name == "_Time").then(|| time_vector(frame.time).into()),
    ..Dialect::USUAL
};

fn exams(source: &Source, defines: &[Define], platform: Platform) -> Exams {
    let page = include_str!("../../../glsl/prelude/web-page.glsl");
    Ok(Exam::only_on_the_web(
        source,
        defines,
        &[page, PORT.prelude].concat(),
        platform,
    ))
}

/// The value of `_Time`.
fn time_vector(time: f64) -> [f64; 4] {
    [time / 20.0, time, time * 2.0, time * 3.0]
}
