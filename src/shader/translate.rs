//! Assembles the two stages that a driver compiles from a shader and its dialect's prelude.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::outline::{Outline, Storage};
use super::prelude::{self, MARKER};
use super::rewrite::{Rewriter, variable_name};
use super::scanner::clean;
use super::{Define, Glsl, Source, Stage, zeroing};

const HEADER: &str = include_str!("../../glsl/prelude/header.glsl");
const COMMON: &str = include_str!("../../glsl/prelude/common.glsl");
/// The names that engines give to a vertex's position, texture coordinates and colour.
const ATTRIBUTES: [&[&str]; 3] = [
    &[
        "VertexPosition",
        "in_Position",
        "in_Position0",
        "qfx_Position",
    ],
    &[
        "VertexTexCoord",
        "in_TextureCoord",
        "in_TextureCoord0",
        "in_Texcoord",
        "in_TexCoord",
        "qfx_TexCoord",
    ],
    &[
        "VertexColor",
        "in_Colour",
        "in_Colour0",
        "in_Color",
        "in_Color0",
        "qfx_Color",
    ],
];

pub struct Translation {
    pub vertex: Code,
    pub fragment: Code,
    /// Attribute names by location. Those from 3 on get no data, and read (0, 0, 0, 1).
    pub attributes: Vec<Option<String>>,
}

pub struct Code {
    pub text: String,
    /// How many lines stand before the shader's own.
    pub prelude_lines: usize,
}

pub fn translate(source: &Source, defines: &[Define], glsl: Glsl) -> Translation {
    let outline = |stage| Outline::of(source.part(stage).map_or("", |part| &part.cleaned));
    let (vertex_outline, fragment_outline) = (outline(Stage::Vertex), outline(Stage::Fragment));
    let glue = (source.dialect.glue)(&fragment_outline);
    let prelude = glue + &clean(COMMON).replace(MARKER, &clean(source.dialect.prelude));
    let prelude = Outline::of(&prelude);
    let assemble = |stage, shader| assemble(source, &prelude, shader, defines, glsl, stage);
    let (vertex, fragment) = (
        assemble(Stage::Vertex, &vertex_outline),
        assemble(Stage::Fragment, &fragment_outline),
    );
    let attributes = attributes(&Outline::of(&vertex.text));
    Translation {
        vertex,
        fragment,
        attributes,
    }
}

fn assemble(
    source: &Source,
    prelude: &Outline,
    shader: &Outline,
    defines: &[Define],
    glsl: Glsl,
    stage: Stage,
) -> Code {
    let mut body = Rewriter::new(shader);
    let extensions: BTreeSet<&str> = body.lift_directives().into_iter().collect();
    body.remove_defines(defines);
    let forwarders = body.rename_clashes();
    body.rename_main(source.dialect.starts_at_main);
    body.respell(glsl, stage);

    let own_output = if source.dialect.starts_at_main && stage == Stage::Fragment {
        body.capture_output()
    } else {
        None
    };
    body.adapt_globals(glsl, stage);
    if let Some(version) = source.dialect.webgl_version {
        if !shader.has_version() {
            body.pose_as_webgl(version);
        }
        zeroing::zero_variables(&mut body, glsl);
    }

    let mut surround = Rewriter::new(prelude);
    prelude::trim(&mut surround, shader);
    surround.respell(glsl, stage);
    let surround = surround.finish();
    let (before, after) = surround
        .split_once(MARKER)
        .expect("every prelude has the marker");

    let mut text = format!("#version {}\n", glsl.version());
    for name in extensions {
        let _ = writeln!(text, "#ifdef {name}\n#extension {name} : enable\n#endif");
    }
    let flags = [
        ("QFX_VERTEX", stage == Stage::Vertex),
        ("QFX_FRAGMENT", stage == Stage::Fragment),
        ("QFX_DEFAULT_VERTEX", source.vertex.is_none()),
        ("QFX_DEFAULT_FRAGMENT", source.fragment.is_none()),
        ("QFX_MEDIUMP", glsl == Glsl::Es100Mediump),
    ];
    text.extend(
        flags
            .iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(flag, _)| format!("#define {flag}\n")),
    );
    let has_targets = shader
        .tokens
        .iter()
        .any(|token| matches!(token.text, "gl_FragData" | "love_Canvases"));
    let _ = writeln!(
        text,
        "#define QFX_TARGETS {}",
        if has_targets { 8 } else { 1 }
    );
    let _ = writeln!(
        text,
        "#define QFX_RESULT {}",
        own_output.as_deref().unwrap_or("qfx_Targets[0]")
    );
    text.extend([&clean(HEADER), before, "\n", &forwarders]);
    if source.part(stage).is_some() {
        text.extend(defines.iter().map(Define::directive));
    }
    let prelude_lines = text.lines().count();
    text.extend([&body.finish(), "\n", after]);
    Code {
        text,
        prelude_lines,
    }
}

fn attributes(vertex: &Outline) -> Vec<Option<String>> {
    let inputs = vertex
        .globals(Storage::Attribute)
        .chain(vertex.globals(Storage::In));
    let mut names: BTreeSet<&str> = inputs.map(|input| input.name).collect();
    let fed: Vec<_> = ATTRIBUTES
        .iter()
        .map(|known| known.iter().find_map(|name| names.take(name)))
        .collect();
    fed.into_iter()
        .chain(names.into_iter().map(Some))
        .map(|name| name.map(|name| variable_name(name).into()))
        .collect()
}

/// The text of a stage for LÖVE to compile: the shader's own code with `-D` applied, inside
/// its dialect's host. `None` if LÖVE cannot run the dialect.
pub fn hosted_in_love(source: &Source, stage: Stage, defines: &[Define]) -> Option<String> {
    let outline = Outline::of(&source.part(stage)?.cleaned);
    let mut body = Rewriter::new(&outline);
    body.remove_defines(defines);
    let mut text = String::new();
    // LÖVE looks for this line only at the very top.
    let language = outline
        .directives
        .iter()
        .find(|line| (line.name, line.subject) == ("pragma", "language"));
    if let Some(language) = language.filter(|_| !defines.is_empty()) {
        text = format!("#pragma language {}\n", outline.at(language.tokens.end - 1));
        body.remove(language.tokens.clone());
    }
    text.extend(defines.iter().map(Define::directive));
    Some(clean(source.dialect.love_host?).replace(MARKER, &(text + &body.finish())))
}
