//! GameMaker's GLSL ES 1.00, drawing on the application surface.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{Attribute, Build, Compiler, Desktop, Dialect, Platform, Port, Shader, Subject};
use super::{UniformInputs, odd_space, refusal, scale_and_move, stages_as_given};
use crate::base::geometry::YAxis;
use crate::shader::glsl::outline::{Outline, Storage};
use crate::shader::glsl::scanner::{clean, drop_half_characters};
use crate::shader::glsl::{Glsl, Problem, Refusal, define_flags};
use crate::shader::source::Part;

static PRELUDE: LazyLock<String> =
    LazyLock::new(|| clean(include_str!("../../../glsl/prelude/gamemaker.glsl")));

/// Studio 1.4 keeps both stages in one file, with this between them.
const STUDIO_MARKER: &str =
    "//######################_==_YOYO_SHADER_MARKER_==_######################@~";
/// The default camera stands this far from the room, and sees from 1 to twice as far.
const CAMERA_DISTANCE: f64 = 16000.0;

pub static GAMEMAKER: Dialect = Dialect {
    name: "gamemaker",
    title: "GameMaker",
    recognises,
    tidy: remove_fold_marks,
    arrange: stages_as_given,
    prelude: &PRELUDE,
    macros,
    port: Some(Port {
        entry_point: None,
        webgl_version: Some(100),
        has_vertex_stage: false,
    }),
    builds,
    encoding_problem: |part, _| odd_space(part),
    send_line: |name, values| {
        Some(format!(
            "shader_set_uniform_f(shader_get_uniform(shader, \"{name}\"), {values});"
        ))
    },
    advice: &[(
        &[
            "'gm_BaseTexture' : redefinition",
            "'gm_Matrices' : redefinition",
        ],
        "remove the line; GameMaker declares it for you",
    )],
    attribute,
    love_host: Some(include_str!("../../../glsl/love-hosts/gamemaker.glsl")),
    y_axis: YAxis::Down,
    subject: Subject::Sprite,
    samplers: &["gm_BaseTexture"],
    floors_mouse: true,
    uniform,
    ..Dialect::USUAL
};

fn recognises(shader: &Outline, words: &HashSet<&str>) -> bool {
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

/// The vertex and the fragment stage, if the file holds both.
pub fn split_studio_file(part: &Part) -> Option<[Part; 2]> {
    let (vertex, fragment) = part.original.split_once(STUDIO_MARKER)?;
    let mut stages = [vertex, fragment].map(|text| Part::new(&part.file, text));
    stages[1].lines_before = vertex.matches('\n').count();
    Some(stages)
}

/// GameMaker takes its editor's fold marks for comments.
fn remove_fold_marks(text: &str) -> String {
    drop_half_characters(text)
        .replace("#region", "//")
        .replace("#endregion", "//")
}

fn macros(shader: &Shader, build: Build) -> String {
    let is_windows = build.desktop == Some(Desktop::Windows) && !shader.is_desktop_glsl;
    define_flags(&[
        ("QFX_WINDOWS", is_windows),
        ("QFX_MAC_AND_LINUX", build.desktop.is_some() && !is_windows),
        ("QFX_DESKTOP_GLSL", shader.is_desktop_glsl),
    ])
}

fn builds(shader: &Shader, platform: Platform) -> Result<Vec<Build>, Refusal> {
    let on = |desktop, glsl, compiler| Build {
        desktop: Some(desktop),
        ..Build::new(platform, glsl, compiler)
    };
    if shader.is_desktop_glsl {
        if platform.is_desktop() {
            return Ok(vec![on(Desktop::MacAndLinux, Glsl::V120, Compiler::Driver)]);
        }
        let message = "its .yy says that it is desktop GLSL, which is for Mac and Linux only";
        let problem = Problem::in_file(shader.file(), message)
            .with_fix("give the game a GLSL ES shader for the other platforms");
        return Err(refusal(shader, platform, vec![problem]));
    }
    Ok(match platform {
        Platform::Gl33 | Platform::Gl21 => {
            let mut builds = vec![on(Desktop::Windows, Glsl::Es100, Compiler::Angle)];
            if shader.contains("_YY_") {
                builds.push(on(Desktop::MacAndLinux, Glsl::Es100, Compiler::Angle));
            }
            builds
        }
        Platform::Web => vec![Build::new(platform, Glsl::Es100, Compiler::WebGl)],
        _ => vec![Build::new(
            platform,
            platform.oldest_glsl(),
            Compiler::Driver,
        )],
    })
}

fn attribute(name: &str) -> Option<Attribute> {
    match name.strip_suffix('0').unwrap_or(name) {
        "in_Position" => Some(Attribute::Position),
        "in_TextureCoord" | "in_Texcoord" | "in_TexCoord" => Some(Attribute::TexCoord),
        "in_Colour" | "in_Color" => Some(Attribute::Color),
        _ => None,
    }
}

fn uniform(name: &str, inputs: &UniformInputs) -> Option<Vec<f64>> {
    match name {
        "gm_Matrices" => Some(matrices(inputs)),
        "gm_AmbientColour" => Some(vec![1.0; 4]),
        _ => None,
    }
}

fn matrices(inputs: &UniformInputs) -> Vec<f64> {
    let [width, height] = inputs.frame.resolution();
    // On a desktop, clip space runs up while the rows run down. The prelude turns it back.
    let down = if inputs.glsl.is_es() { 1.0 } else { -1.0 };
    let depth = 1.0 / (2.0 * CAMERA_DISTANCE - 1.0);
    let scale = [2.0 / width, down * 2.0 / height, depth];
    let view = scale_and_move([1.0; 3], [-width / 2.0, -height / 2.0, CAMERA_DISTANCE]);
    let projection = scale_and_move(scale, [0.0, 0.0, -depth]);
    let world = scale_and_move([1.0; 3], [0.0; 3]);
    let combined = scale_and_move(scale, [-1.0, -down, (CAMERA_DISTANCE - 1.0) * depth]);
    [view.clone(), projection, world, view, combined].concat()
}
