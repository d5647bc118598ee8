//! LÖVE 0.10 and 11, drawing on a canvas.
//!
//! The shader is not repaired. It follows a prelude that declares what LÖVE's does, so a compiler
//! takes, refuses and rounds it as it would for LÖVE.

use anyhow::Result;

use super::{Dialect, Exams, SpareSamplers, Stages, Subject, odd_space, scale_and_move};
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};
use crate::shader::judge::advice::Advice;
use crate::shader::judge::{Exam, Platform, Rules, angle_body};
use crate::shader::outline::Outline;
use crate::shader::prelude::MARKER;
use crate::shader::problem::Problem;
use crate::shader::rewrite::Rewriter;
use crate::shader::scanner::{clean, is_odd_space};
use crate::shader::translation::{Attribute, Code, define_flags};
use crate::shader::{Define, Glsl, Part, Source, Stage};

const PRELUDE: &str = include_str!("../../../glsl/prelude/love.glsl");

pub static LOVE: Dialect = Dialect {
    name: "love",
    title: "LÖVE",
    recognises,
    aliases: &[
        ("extern", "uniform"),
        ("number", "float"),
        ("Image", "sampler2D"),
        ("ArrayImage", "sampler2DArray"),
        ("CubeImage", "samplerCube"),
        ("VolumeImage", "sampler3D"),
        ("DepthImage", "sampler2DShadow"),
        ("DepthArrayImage", "sampler2DArrayShadow"),
        ("DepthCubeImage", "samplerCubeShadow"),
    ],
    tidy: |text| text.into(),
    arrange,
    exams,
    saving_fault: |part, _| saving_fault(part),
    advice: ADVICE,
    remarks,
    translate,
    attribute: |name| match name {
        "VertexPosition" => Some(Attribute::Position),
        "VertexTexCoord" => Some(Attribute::TexCoord),
        "VertexColor" => Some(Attribute::Color),
        _ => None,
    },
    y_axis: YAxis::Down,
    subject: Subject::Sprite,
    samplers: &["MainTex"],
    spare_samplers: SpareSamplers::White,
    uniform,
    ..Dialect::USUAL
};

const ADVICE: &[Advice] = &[
    (
        &["'round'"],
        "write `floor(x + 0.5)`, or start with `#pragma language glsl3`, which needs GL 3.3",
    ),
    (&["'texture' : no matching"], "write `Texel`"),
    (
        &["#extension"],
        "remove the line; LÖVE's own code comes first, and turns derivatives on for you",
    ),
    (
        &["same parameter precision"],
        "LÖVE declares `effect` in mediump; write `mediump` before each of its parameters",
    ),
    (
        &["'MainTex' : redefinition"],
        "remove the line; only a `void effect()` declares MainTex itself",
    ),
    (
        &["'MainTex' : undeclared"],
        "add `uniform Image MainTex;`, which a `void effect()` must declare itself",
    ),
    (
        &["'gl_FragColor'"],
        "return the colour from `effect`, or write `love_PixelColor`",
    ),
    (
        &["function definition (body) found: position"],
        "LÖVE takes any `vec4 position(` for a vertex stage, even in a comment",
    ),
];

/// How the pixel stage is entered.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    /// `vec4 effect(...)`.
    Returning,
    /// `void effect()`.
    Writing,
    /// `void effects(...)`, which only LÖVE 0.10 has.
    Old,
}

fn recognises(shader: &Outline) -> bool {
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
    !shader.has_certain_main()
        && (has_vertex || takes_image("effect") || takes_image("effects") || has_plain_effect)
}

/// LÖVE finds a stage by searching the raw text, comments and all, for the head of its function.
fn has_head(part: &Part, returns: &str, name: &str) -> bool {
    let is_space = |character: char| character.is_whitespace() || is_odd_space(character);
    part.original.match_indices(returns).any(|(start, _)| {
        let after_type = part.original[start + returns.len()..].strip_prefix(is_space);
        let after_name =
            after_type.and_then(|rest| rest.trim_start_matches(is_space).strip_prefix(name));
        after_name.is_some_and(|rest| rest.trim_start_matches(is_space).starts_with('('))
    })
}

fn entry(part: &Part) -> Option<Entry> {
    let heads = [
        ("vec4", "effect", Entry::Returning),
        ("void", "effect", Entry::Writing),
        ("void", "effects", Entry::Old),
    ];
    heads
        .into_iter()
        .find(|(returns, name, _)| has_head(part, returns, name))
        .map(|(.., entry)| entry)
}

/// Whether LÖVE would find a vertex stage in a text, and whether a pixel stage.
pub fn stages(part: &Part) -> [bool; 2] {
    [has_head(part, "vec4", "position"), entry(part).is_some()]
}

fn arrange(partner: Option<Part>, main: Part) -> Result<Stages> {
    let parts = || [&main].into_iter().chain(&partner);
    let vertex = parts()
        .find(|part| has_head(part, "vec4", "position"))
        .cloned();
    let pixel = parts().find(|part| entry(part).is_some()).cloned();
    // A text with neither is kept, for `exams` to refuse.
    Ok(if vertex.is_none() && pixel.is_none() {
        (None, Some(main))
    } else {
        (vertex, pixel)
    })
}

/// The word after `#pragma language`, which counts only at the very top.
fn language(part: &Part) -> &str {
    let after_pragma = part
        .original
        .trim_start()
        .strip_prefix("#pragma language ")
        .unwrap_or_default();
    match after_pragma
        .split(|character: char| !character.is_ascii_alphanumeric())
        .next()
    {
        Some("") | None => "glsl1",
        Some(language) => language,
    }
}

fn is_glsl3(source: &Source) -> bool {
    source.parts().any(|part| language(part) == "glsl3")
}

/// Whether the shader may use or declare a name that has these letters in it.
fn may_name(source: &Source, defines: &[Define], letters: &str) -> bool {
    let may_hold =
        |text: &str| text.contains(letters) || text.contains("##") || text.contains('\\');
    source.parts().any(|part| may_hold(&part.original))
        || defines.iter().any(|define| may_hold(&define.directive()))
}

/// What LÖVE refuses before it compiles anything.
fn check_outside(source: &Source, platform: Platform) -> Result<(), Problem> {
    if let Some(part) = source
        .fragment
        .as_ref()
        .filter(|part| entry(part).is_none())
    {
        return Err(Problem::in_file(
            &part.file,
            "Could not parse shader code (missing 'position' or 'effect' function?)",
        )
        .with_fix("write `vec4 effect(` in just these words, with no macro or comment in it"));
    }
    for part in source.parts() {
        let first_line = part
            .original
            .lines()
            .position(|line| !line.trim().is_empty())
            .unwrap_or(0);
        let refuse = |message: &str, fix| Err(Problem::at(part, first_line, message).with_fix(fix));
        match language(part) {
            "glsl1" if is_glsl3(source) => {
                return refuse(
                    "vertex and pixel shader languages must match",
                    "start both with `#pragma language glsl3`",
                );
            }
            "glsl3" if platform != Platform::Gl33 => {
                return refuse(
                    "GLSL 3 shaders are not supported on this system",
                    "remove the line, and keep to what the older GLSL has",
                );
            }
            "glsl1" | "glsl3" => {}
            other => {
                return refuse(
                    &format!("Invalid shader language: {other}"),
                    "write `glsl1` or `glsl3`",
                );
            }
        }
    }
    Ok(())
}

fn exams(source: &Source, defines: &[Define], platform: Platform) -> Exams {
    check_outside(source, platform)?;
    // Unless a shader asks for GLSL 3, LÖVE holds it to 1.20 even where the driver will get 3.30.
    let glsl = if platform == Platform::Gl33 && !is_glsl3(source) {
        Glsl::V120
    } else {
        platform.glsl()
    };
    let exam = |rules, body: fn(&Source, &[Define], Stage) -> String| {
        let code = |stage| {
            let flags = define_flags(&[
                (
                    "LOVE_GLSL1_ON_GLSL3",
                    // Left out where it changes nothing, so that the text is that of GL 2.1.
                    platform == Platform::Gl33
                        && !is_glsl3(source)
                        && may_name(source, defines, "GLSL1_ON"),
                ),
                ("QFX_IN_BROWSER", rules == Rules::WebGl),
            ]);

            wrap(
                source,
                defines,
                glsl,
                stage,
                &flags,
                &body(source, defines, stage),
            )
        };
        Exam {
            vertex: Some(code(Stage::Vertex)),
            fragment: code(Stage::Fragment),
            rules,
        }
    };
    // On these two, the text that LÖVE validates is the one that the driver gets.
    let is_the_drivers = matches!(platform, Platform::Gl21 | Platform::Es2);
    let mut exams = vec![exam(
        if is_the_drivers {
            Rules::Driver
        } else {
            Rules::Validator
        },
        body_as_written,
    )];
    if platform == Platform::Web {
        exams.push(exam(Rules::WebGl, angle_body));
    }
    Ok(exams)
}

/// The text with its comments and backslashes, which LÖVE's glslang reads otherwise than a driver.
fn body_as_written(source: &Source, defines: &[Define], stage: Stage) -> String {
    let outline = source.outline(stage);
    let mut body = Rewriter::new(&outline);
    body.remove_defines(defines);
    body.remove_line_numbers();
    match (source.part(stage), body.finish()) {
        (Some(part), edited) if edited == part.cleaned => part.original.replace(is_odd_space, " "),
        (_, edited) => edited,
    }
}

fn translate(source: &Source, defines: &[Define], glsl: Glsl, stage: Stage) -> Code {
    let outline = source.outline(stage);
    let mut body = Rewriter::new(&outline);
    body.remove_defines(defines);
    body.remove_line_numbers();
    let mut forwarders = String::new();
    match glsl {
        // LÖVE would use 1.20 here, which leaves more names free, and which a 3.1 driver may lack.
        Glsl::V140 => forwarders = body.rename_clashes().replace('\n', " "),
        Glsl::Es100Mediump => body.rename("GL_FRAGMENT_PRECISION_HIGH", "QFX_UNDEFINED"),
        _ => {}
    }
    let mut flags = define_flags(&[
        (
            "LOVE_GLSL1_ON_GLSL3",
            glsl == Glsl::V330 && !is_glsl3(source),
        ),
        ("QFX_NO_HIGHP", glsl == Glsl::Es100Mediump),
        ("QFX_BUNDLED", source.is_bundled),
        ("QFX_FOR_DRIVER", true),
    ]);
    flags += &format!("#define QFX_FORWARDERS {forwarders}\n");
    wrap(source, defines, glsl, stage, &flags, &body.finish())
}

/// Puts a stage's text after the prelude.
fn wrap(
    source: &Source,
    defines: &[Define],
    glsl: Glsl,
    stage: Stage,
    flags: &str,
    body: &str,
) -> Code {
    let entry = source.fragment.as_ref().and_then(entry);
    let names_canvases = source
        .fragment
        .as_ref()
        .is_some_and(|part| part.original.contains("love_Canvases"));
    let stage_flags = define_flags(&[
        ("QFX_VERTEX", stage == Stage::Vertex),
        ("QFX_DEFAULT_VERTEX", source.vertex.is_none()),
        ("QFX_DEFAULT_PIXEL", source.fragment.is_none()),
        ("QFX_GLSL3", is_glsl3(source)),
        ("QFX_NAMES_GAMMA", may_name(source, defines, "amma")),
        ("QFX_WRITING_EFFECT", entry == Some(Entry::Writing)),
        ("QFX_OLD_EFFECTS", entry == Some(Entry::Old)),
        (
            "LOVE_MULTI_CANVAS",
            names_canvases && entry != Some(Entry::Returning),
        ),
    ]);
    let prelude = format!(
        "#version {}\n{flags}{stage_flags}{}",
        glsl.version(),
        clean(PRELUDE)
    );
    Code::new(
        &prelude,
        if source.part(stage).is_some() {
            defines
        } else {
            &[]
        },
        body,
    )
}

fn saving_fault(part: &Part) -> Option<Problem> {
    let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&part.bytes) else {
        return odd_space(part);
    };
    let message = format!(
        "LÖVE refuses the {} byte-order mark that this file starts with",
        encoding.name()
    );
    Some(Problem::at(part, 0, &message).with_fix("save it as UTF-8 without a BOM"))
}

fn remarks(source: &Source) -> Vec<String> {
    let mut remarks = Vec::new();
    for part in source.parts() {
        let file = &part.file;
        if entry(part) == Some(Entry::Old) {
            remarks.push(format!(
                "{file} is for LÖVE 0.10; LÖVE 11 refuses `effects`, and wants `void effect()`"
            ));
        }
        if let Some(Problem {
            line: Some(line),
            message,
            ..
        }) = saving_fault(part)
        {
            remarks.push(format!("{file}:{line}: {message}"));
        }
        let lines: Vec<&str> = part.original.lines().map(str::trim_start).collect();
        let hides_code = |pair: &[&str]| {
            pair[0].contains("//")
                && pair[0].ends_with('\\')
                && !pair[1].is_empty()
                && !pair[1].starts_with("//")
        };
        if let Some(index) = lines.windows(2).position(hides_code) {
            remarks.push(format!(
                "{file}:{}: LÖVE takes the next line for part of this comment, which ends in a \
                 backslash or in a Shift-JIS character whose second byte is one",
                part.line_number(index)
            ));
        }
    }
    remarks.dedup();
    remarks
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

/// The one or two texts that the real LÖVE is given. A LÖVE shader goes as its author saved it,
/// unless `-D` changes it. Another dialect's goes inside that dialect's host, if it has one.
pub fn text_for_love(source: &Source, defines: &[Define]) -> Option<Vec<Vec<u8>>> {
    let with_defines = |stage| {
        let outline = source.outline(stage);
        let mut body = Rewriter::new(&outline);
        body.remove_defines(defines);
        // LÖVE looks for this line only at the very top.
        let mut text = if is_glsl3(source) {
            "#pragma language glsl3\n".to_owned()
        } else {
            String::new()
        };
        text.extend(defines.iter().map(Define::directive));
        text + &body.finish()
    };
    if !source.dialect.is_love() {
        let hosted =
            clean(source.dialect.love_host?).replace(MARKER, &with_defines(Stage::Fragment));
        return Some(vec![hosted.into()]);
    }
    let text = |stage| {
        let part = source.part(stage)?;
        Some(if defines.is_empty() {
            part.bytes.clone()
        } else {
            with_defines(stage).into()
        })
    };
    let mut texts: Vec<Vec<u8>> = [Stage::Fragment, Stage::Vertex]
        .into_iter()
        .filter_map(text)
        .collect();
    // One file may hold both stages.
    texts.dedup();
    Some(texts)
}
