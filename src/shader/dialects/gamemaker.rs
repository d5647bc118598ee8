//! GameMaker's GLSL ES 1.00, drawing on the application surface.

use super::{Dialect, Exams, Subject, odd_space, scale_and_move};
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};
use crate::shader::judge::{Exam, Platform, Rules};
use crate::shader::outline::{Outline, Storage};
use crate::shader::portable::{DEFAULT_VERTEX, Port};
use crate::shader::scanner::drop_half_characters;
use crate::shader::source::stages_as_given;
use crate::shader::translation::{Attribute, Code};
use crate::shader::{Define, Glsl, Part, Source, Stage};

const PRELUDE: &str = include_str!("../../../glsl/prelude/gamemaker.glsl");
/// Studio 1.4 keeps both stages in one file, with this between them.
const STUDIO_MARKER: &str =
    "//######################_==_YOYO_SHADER_MARKER_==_######################@~";
/// The default camera stands this far from the room, and sees from 1 to twice as far.
const CAMERA_DISTANCE: f64 = 16000.0;

pub static GAMEMAKER: Dialect = Dialect {
    name: "gamemaker",
    title: "GameMaker",
    recognises,
    split_file: split_studio_file,
    tidy: remove_fold_marks,
    arrange: stages_as_given,
    exams,
    // GameMaker translates the shader for each platform itself.
    driver_may_refuse: false,
    saving_fault: |part, _| odd_space(part),
    advice: &[(
        &[
            "'gm_BaseTexture' : redefinition",
            "'gm_Matrices' : redefinition",
        ],
        "remove the line; GameMaker declares it for you",
    )],
    translate,
    attribute,
    love_host: Some(include_str!("../../../glsl/love-hosts/gamemaker.glsl")),
    y_axis: YAxis::Down,
    subject: Subject::Sprite,
    samplers: &["gm_BaseTexture"],
    floors_mouse: true,
    uniform,
    ..Dialect::USUAL
};

fn recognises(shader: &Outline) -> bool {
    let words = shader.words();
    let has_its_words = words
        .iter()
        .any(|word| word.starts_with("gm_") || *word == "endregion");
    let has_varying = shader
        .globals(Storage::Varying)
        .any(|varying| varying.name != "surfacePosition");
    let is_plain_glsl =
        shader.has_version() || (words.contains("gl_Position") && !words.contains("in_Position"));
    shader.function("main").is_some() && (has_its_words || (has_varying && !is_plain_glsl))
}

fn split_studio_file(part: &Part) -> Option<[Part; 2]> {
    let (vertex, fragment) = part.original.split_once(STUDIO_MARKER)?;
    let lines_before = vertex.matches('\n').count();
    Some([
        Part::new(&part.file, vertex),
        Part {
            lines_before,
            ..Part::new(&part.file, fragment)
        },
    ])
}

/// GameMaker takes its editor's fold marks for comments.
fn remove_fold_marks(text: &str) -> String {
    drop_half_characters(text)
        .replace("#region", "//")
        .replace("#endregion", "//")
}

fn exams(source: &Source, defines: &[Define], platform: Platform) -> Exams {
    let rules = match platform {
        Platform::Gl33 | Platform::Gl21 => Rules::Angle,
        Platform::Es2 => Rules::Phone,
        Platform::Web => Rules::WebGl,
    };
    let start = include_str!("../../../glsl/prelude/gamemaker-judged.glsl");
    Ok(vec![Exam::in_glsl_es(
        source,
        defines,
        &[start, PRELUDE].concat(),
        rules,
    )])
}

fn translate(source: &Source, defines: &[Define], glsl: Glsl, stage: Stage) -> Code {
    let port = Port {
        prelude: &[PRELUDE, DEFAULT_VERTEX].concat(),
        entry_point: None,
        webgl_version: Some("100"),
        keeps_precisions: !source.is_bundled,
    };
    port.translate(source, defines, glsl, stage)
}

fn attribute(name: &str) -> Option<Attribute> {
    match name.strip_suffix('0').unwrap_or(name) {
        "in_Position" => Some(Attribute::Position),
        "in_TextureCoord" | "in_Texcoord" | "in_TexCoord" => Some(Attribute::TexCoord),
        "in_Colour" | "in_Color" => Some(Attribute::Color),
        _ => None,
    }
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
