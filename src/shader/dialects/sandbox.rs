//! GLSL Sandbox, and any other fragment shader that only has a `main`.

use super::{Dialect, Exams, SpareSamplers, Subject};
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};
use crate::shader::judge::{Exam, Platform};
use crate::shader::portable::Port;
use crate::shader::prelude::MARKER;
use crate::shader::translation::Code;
use crate::shader::{Define, Source};

const PORT: Port = Port {
    prelude: include_str!("../../../glsl/prelude/sandbox.glsl"),
    entry_point: None,
    webgl_version: Some("100"),
    keeps_precisions: false,
};

pub static SANDBOX: Dialect = Dialect {
    name: "sandbox",
    title: "GLSL Sandbox",
    recognises: |shader| shader.function("main").is_some(),
    exams,
    translate: |source, defines, glsl, stage| PORT.translate(source, defines, glsl, stage),
    love_host: Some(include_str!("../../../glsl/love-hosts/sandbox.glsl")),
    subject: Subject::CanvasOnBlack,
    // The site leaves the frame before on unit 0, where every sampler points at first.
    spare_samplers: SpareSamplers::FrameBefore,
    uniform,
    ..Dialect::USUAL
};

/// The site puts nothing before a shader.
fn exams(source: &Source, defines: &[Define], platform: Platform) -> Exams {
    let mut exams = Exam::only_on_the_web(source, defines, MARKER, platform);
    for exam in &mut exams {
        // All that its vertex stage offers.
        let text =
            "varying vec2 surfacePosition; void main() { surfacePosition = vec2(0.0); }".into();
        exam.vertex = Some(Code {
            text,
            prelude_lines: 1,
        });
    }
    Ok(exams)
}

fn uniform(name: &str, frame: &FrameInputs, _: &[Size]) -> Option<Vec<f64>> {
    let ([width, height], [x, y]) = (frame.resolution(), frame.along(YAxis::Up, frame.mouse));
    Some(match name {
        "time" => vec![frame.time],
        "mouse" => vec![x / width, y / height],
        "resolution" => vec![width, height],
        "surfaceSize" => vec![width / height, 1.0],
        _ => return None,
    })
}
