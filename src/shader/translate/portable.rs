//! Carries a shader that was written for one GLSL to another, by repairing it on the way.

use std::collections::BTreeSet;

use super::{globals, initialising, prelude};
use crate::shader::dialects::{Arithmetic, Attribute, Build, Port, Shader};
use crate::shader::glsl::outline::{Outline, Storage};
use crate::shader::glsl::rewrite::Rewriter;
use crate::shader::glsl::scanner::clean;
use crate::shader::glsl::{Code, Glsl, MARKER, Refusal, Stage, define_flags};

const HEADER: &str = include_str!("../../../glsl/prelude/header.glsl");
const COMMON: &str = include_str!("../../../glsl/prelude/common.glsl");
const DEFAULT_VERTEX: &str = include_str!("../../../glsl/prelude/default-vertex.glsl");

pub fn translate(shader: &Shader, port: Port, glsl: Glsl, stage: Stage) -> Result<Code, Refusal> {
    let keeps_precisions = glsl.is_es()
        && shader.dialect.runs_on_phones()
        && shader.arithmetic == Arithmetic::AsInEngine;
    // A phone's driver gets the GLSL that the engine gives it, in which `gl_FragCoord` is mediump.
    let glsl = match glsl {
        Glsl::Es300 if keeps_precisions => Glsl::Es100,
        _ => glsl,
    };
    let live = live_code(shader, port, Build::for_drawing(glsl), stage)?;
    let outline = Outline::of(&live.text);
    let mut text = Rewriter::new(&outline);

    let extensions: BTreeSet<&str> = text.lift_directives().into_iter().collect();
    let forwarders = text.rename_clashes();
    text.rename_main(port.entry_point.is_none());
    if !keeps_precisions {
        text.drop_precisions();
    }
    text.respell(glsl, stage);
    let has_main = port.entry_point.is_none() && stage == Stage::Fragment;
    let declared_output = has_main.then(|| text.capture_output()).flatten();
    text.adapt_globals(glsl, stage, keeps_precisions);
    let mut set_globals = String::new();
    let is_open =
        shader.arithmetic == Arithmetic::OpenAnswers && !shader.dialect.always_starts_at_zero();
    if port.webgl_version.is_some() && !is_open {
        set_globals += &initialising::initialise_variables(&mut text, &mut |_| "0".into());
    }
    if glsl.is_es() && !keeps_precisions {
        set_globals += &globals::defer_initialisers(&mut text);
    }
    prelude::trim(&mut text, &live.shader_lines);

    let mut header = format!("#version {}\n", glsl.version());
    for name in extensions {
        header += &format!("#ifdef {name}\n#extension {name} : enable\n#endif\n");
    }
    let has_pragma = |name| (outline.directives.iter()).any(|pragma| pragma.subject == name);
    header += &define_flags(&[
        ("QFX_VERTEX", stage == Stage::Vertex),
        ("QFX_FRAGMENT", stage == Stage::Fragment),
        ("QFX_NO_HIGHP", glsl == Glsl::Es100Mediump),
        ("QFX_KEEPS_PRECISIONS", keeps_precisions),
        ("QFX_ONLY_COPIES", has_pragma("qfx_only_copies")),
        ("QFX_FLIPS_Y", has_pragma("qfx_flips_y")),
    ]);
    let has_several_targets = outline.words().contains("gl_FragData");
    let targets = if has_several_targets { 8 } else { 1 };
    let result = declared_output.as_deref().unwrap_or("qfx_Targets[0]");
    header += &format!("#define QFX_TARGETS {targets}\n#define QFX_RESULT {result}\n");
    header += &format!("#define QFX_SET_GLOBALS {set_globals}\n");
    header += &clean(HEADER);
    header += &clean(COMMON).replace(MARKER, &(forwarders + MARKER));
    Ok(live.with_text(text.finish()).inside(&header))
}

/// The stage inside its dialect's prelude. A lone fragment shader gets a vertex stage here.
fn live_code(shader: &Shader, port: Port, build: Build, stage: Stage) -> Result<Code, Refusal> {
    let mut code = shader.wrap(build, stage, shader.body(stage));
    if stage == Stage::Vertex && shader.vertex.is_none() && !port.has_vertex_stage {
        let fragment = shader.live_code(build, Stage::Fragment)?;
        code.text += &varying_macros(&Outline::of(&fragment.text));
        code.text += &clean(DEFAULT_VERTEX);
    }
    shader.preprocess(&code, build, stage)
}

/// The macros with which [`DEFAULT_VERTEX`] feeds a fragment shader's varyings, by their names.
fn varying_macros(fragment: &Outline) -> String {
    let inputs = fragment
        .globals(Storage::Varying)
        .chain(fragment.globals(Storage::In));
    let (mut declare, mut fill) = (String::new(), String::new());
    for input in inputs {
        let (name, kind) = (input.name, input.type_name);
        if let Some(length) = input.length {
            declare += &format!(" varying {kind} {name}[{length}];");
            continue;
        }
        let value = match Attribute::by_name(name) {
            Some(Attribute::Color) => "qfx_Color",
            Some(Attribute::Position) => "qfx_Position",
            Some(Attribute::TexCoord) => "qfx_TexCoord",
            None if kind == "vec2" => "qfx_TexCoord",
            None => "0.0",
        };
        declare += &format!(" varying {kind} {name};");
        fill += &format!(" {name} = {kind}({value});");
    }
    format!("#define QFX_DECLARE_VARYINGS{declare}\n#define QFX_FILL_VARYINGS{fill}\n")
}
