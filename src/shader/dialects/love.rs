//! LÖVE 0.10 and 11, drawing on a canvas.
//!
//! The shader is not repaired. It follows a prelude that declares what LÖVE's does, so a compiler
//! takes, refuses and rounds it as it would for LÖVE.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::Result;

use super::{Advice, Arithmetic, Attribute, Build, Compiler, Dialect, Platform, Shader};
use super::{SpareSamplers, Stages, Subject, UniformInputs, odd_space, refusal, scale_and_move};
use crate::base::geometry::YAxis;
use crate::shader::glsl::outline::Outline;
use crate::shader::glsl::scanner::clean;
use crate::shader::glsl::{Define, Glsl, MARKER, Problem, Refusal, Stage, define_flags};
use crate::shader::source::Part;
use crate::shader::source::entry_points::PixelEntry;

static PRELUDE: LazyLock<String> =
    LazyLock::new(|| clean(include_str!("../../../glsl/prelude/love.glsl")));

pub static LOVE: Dialect = Dialect {
    name: "love",
    title: "LÖVE",
    recognises,
    tidy: |text| text.into(),
    arrange,
    prelude: &PRELUDE,
    macros,
    builds,
    encoding_problem: |part, _| encoding_problem(part),
    empty_entry_point: "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return c; }",
    advice: ADVICE,
    send_line: |name, values| {
        Some(if values.contains(',') {
            format!("shader:send(\"{name}\", {{{values}}})")
        } else {
            format!("shader:send(\"{name}\", {values})")
        })
    },
    warnings,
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
        "write `floor(x + 0.5)`, or start with `#pragma language glsl3`, which needs GL 3.3 or ES 3",
    ),
    (&["'texture' : no matching"], "write `Texel`"),
    (
        &["#extension"],
        "remove the line; LÖVE's own code comes first, and turns derivatives on for you",
    ),
    (
        &["same parameter precision"],
        "LÖVE declares `effect` in mediump, so write `mediump` before each of its parameters. To keep \
         the precision, give them other names, and start with `highp vec2 uv = VaryingTexCoord.xy;` \
         or `highp vec2 pixel = love_PixelCoord;`",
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

fn recognises(live: &Outline, _: &HashSet<&str>) -> bool {
    let parameters = |name| live.function(name).map(|found| &found.parameter_types[..]);
    let has_vertex = parameters("position") == Some(&["mat4", "vec4"]);
    // A Shadertoy shader may have a helper named `effect`, but not one that takes an image.
    let takes_image = |name| parameters(name).is_some_and(|types| types.contains(&"sampler2D"));
    let has_plain_effect = parameters("effect").is_some() && parameters("mainImage").is_none();
    let is_for_12 = parameters("pixelmain").is_some() || parameters("vertexmain").is_some();
    let has_pixel = takes_image("effect") || takes_image("effects") || has_plain_effect;
    parameters("main").is_none() && (has_vertex || has_pixel || is_for_12)
}

fn arrange(partner: Option<Part>, main: Part) -> Result<Stages> {
    let parts = || [&main].into_iter().chain(&partner);
    let vertex = parts().find(|part| part.has_vertex_entry()).cloned();
    let pixel = parts().find(|part| part.pixel_entry().is_some()).cloned();
    // A text with neither is kept, to be refused.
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

fn is_glsl3(shader: &Shader) -> bool {
    shader.parts().any(|part| language(part) == "glsl3")
}

fn macros(shader: &Shader, build: Build) -> String {
    let pixel = shader.fragment.as_ref();
    let entry = pixel.and_then(Part::pixel_entry);
    let names_canvases = pixel.is_some_and(|part| part.original.contains("love_Canvases"));
    let is_on_glsl3 = matches!(build.platform, Platform::Gl33 | Platform::Es3);
    define_flags(&[
        // Left out where it changes nothing, so that two platforms can share a verdict.
        (
            "LOVE_GLSL1_ON_GLSL3",
            is_on_glsl3 && !is_glsl3(shader) && shader.contains("LOVE_GLSL1_ON_GLSL3"),
        ),
        (
            "LOVE_MULTI_CANVAS",
            names_canvases && entry != Some(PixelEntry::Returning),
        ),
        ("LOVE_GAMMA_CORRECT", shader.is_gamma_correct),
        (
            "QFX_NEEDS_GAMMA",
            shader.is_gamma_correct || shader.contains("gamma") || shader.contains("Gamma"),
        ),
        (
            "QFX_ARRAYS_AS_CUBES",
            (build.compiler, build.glsl) == (Compiler::Validator, Glsl::Es100)
                && shader.contains("ArrayImage"),
        ),
        ("QFX_GLSL3", is_glsl3(shader)),
        ("QFX_DEFAULT_VERTEX", shader.vertex.is_none()),
        ("QFX_DEFAULT_PIXEL", pixel.is_none()),
        ("QFX_WRITING_EFFECT", entry == Some(PixelEntry::Writing)),
        ("QFX_OLD_EFFECTS", entry == Some(PixelEntry::Old)),
        ("QFX_TINTED", shader.is_tinted),
        ("QFX_NO_HIGHP", build.glsl == Glsl::Es100Mediump),
        (
            "QFX_FULL_PRECISION",
            shader.arithmetic != Arithmetic::AsInEngine,
        ),
    ])
}

fn builds(shader: &Shader, platform: Platform) -> Result<Vec<Build>, Refusal> {
    let is_for_12 = |part: &Part| part.has_love_12_entry() || language(part) == "glsl4";
    if shader.love_config.wants_love_12 || shader.parts().any(is_for_12) {
        let message = "this is for LÖVE 12, which quadfx does not judge or run yet";
        return Err(Refusal::unanswered(
            format!("{} is not for LÖVE 11", shader.file()),
            Problem::in_file(shader.file(), message),
        ));
    }
    if let Some(problem) = shader.parts().find_map(|part| {
        entry_problem(part).or_else(|| language_problem(part, is_glsl3(shader), platform))
    }) {
        return Err(refusal(shader, platform, vec![problem]));
    }
    // Unless a shader asks for GLSL 3, LÖVE validates it as GLSL 1, whatever the driver will get.
    let validated_as = if is_glsl3(shader) {
        platform.glsl()
    } else {
        platform.oldest_glsl()
    };
    let compiler = match platform {
        Platform::Web => Compiler::WebGl,
        _ => Compiler::Driver,
    };
    Ok(vec![
        Build::new(platform, validated_as, Compiler::Validator),
        Build::new(platform, platform.glsl(), compiler),
    ])
}

fn entry_problem(part: &Part) -> Option<Problem> {
    if part.pixel_entry().is_some() || part.has_vertex_entry() {
        return None;
    }
    let message = "Could not parse shader code (missing 'position' or 'effect' function?)";
    let fix = "write `vec4 effect(` in just these words, with no macro or comment in it";
    Some(part.problem(first_line(part), message).with_fix(fix))
}

fn language_problem(part: &Part, is_glsl3: bool, platform: Platform) -> Option<Problem> {
    let (message, fix) = match language(part) {
        "glsl1" if is_glsl3 => (
            "vertex and pixel shader languages must match".into(),
            "start both with `#pragma language glsl3`",
        ),
        "glsl3" if !platform.glsl().is_modern() => (
            "GLSL 3 shaders are not supported on this system".into(),
            "remove the line, and keep to what the older GLSL has",
        ),
        "glsl1" | "glsl3" => return None,
        other => (
            format!("Invalid shader language: {other}"),
            "write `glsl1` or `glsl3`",
        ),
    };
    Some(part.problem(first_line(part), &message).with_fix(fix))
}

/// The first that is not blank.
fn first_line(part: &Part) -> usize {
    let blank = part.original.lines();
    blank.take_while(|line| line.trim().is_empty()).count()
}

fn encoding_problem(part: &Part) -> Option<Problem> {
    let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&part.bytes) else {
        return odd_space(part);
    };
    let message = format!(
        "LÖVE refuses the {} byte-order mark that this file starts with",
        encoding.name()
    );
    Some(
        part.problem(0, &message)
            .with_fix("save it as UTF-8 without a BOM"),
    )
}

fn warnings(shader: &Shader) -> Vec<String> {
    let mut warnings = Vec::new();
    for part in shader.parts() {
        let file = &part.file;
        if part.pixel_entry() == Some(PixelEntry::Old) {
            warnings.push(format!(
                "{file} is for LÖVE 0.10; LÖVE 11 refuses `effects`, and wants `void effect()`"
            ));
        }
        if let Some(Problem {
            line: Some(line),
            message,
            ..
        }) = encoding_problem(part)
        {
            warnings.push(format!("{file}:{line}: {message}"));
        }
        let lines: Vec<&str> = part.original.lines().map(str::trim_start).collect();
        let hides_code = |pair: &[&str]| {
            pair[0].contains("//")
                && pair[0].ends_with('\\')
                && !pair[1].is_empty()
                && !pair[1].starts_with("//")
        };
        if let Some(index) = lines.windows(2).position(hides_code) {
            let (file, line) = part.place(index);
            warnings.push(format!(
                "{file}:{line}: LÖVE takes the next line for part of this comment, which ends in a \
                 backslash or in a Shift-JIS character whose second byte is one"
            ));
        }
    }
    warnings.dedup();
    warnings
}

fn uniform(name: &str, inputs: &UniformInputs) -> Option<Vec<f64>> {
    let [width, height] = inputs.frame.resolution();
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

impl Shader {
    /// The one or two texts that the real LÖVE is given. A LÖVE shader goes as its author saved it,
    /// unless `-D` changes it. Another dialect's goes inside that dialect's host, if it has one.
    pub fn texts_for_love(&self) -> Option<Vec<Vec<u8>>> {
        let mut defines: String = self.defines.iter().map(Define::directive).collect();
        if !self.dialect.is_love() {
            let body = defines + self.body(Stage::Fragment);
            let hosted = clean(self.dialect.love_host?).replace(MARKER, &body);
            return Some(vec![hosted.into()]);
        }
        if is_glsl3(self) {
            // LÖVE looks for this line only at the very top.
            defines.insert_str(0, "#pragma language glsl3\n");
        }
        let text = |part: &Part| match self.defines[..] {
            [] => part.bytes.clone(),
            _ => format!("{defines}{}", part.cleaned).into(),
        };
        let mut texts: Vec<Vec<u8>> = self.parts().map(text).collect();
        // One file may hold both stages.
        texts.dedup();
        Some(texts)
    }
}
