//! Carries a shader that was written for one GLSL to another, by repairing it on the way.

use std::collections::{BTreeMap, BTreeSet};

use super::interface::{array_length, constants};
use super::outline::{Outline, Storage};
use super::prelude::{self, MARKER};
use super::repairs::variable_name;
use super::rewrite::Rewriter;
use super::scanner::clean;
use super::translation::{Code, define_flags};
use super::{Define, Glsl, Source, Stage, globals, zeroing};

const HEADER: &str = include_str!("../../glsl/prelude/header.glsl");
const COMMON: &str = include_str!("../../glsl/prelude/common.glsl");
/// A prelude that ends with this gives a lone fragment shader a vertex stage.
pub const DEFAULT_VERTEX: &str = include_str!("../../glsl/prelude/default-vertex.glsl");

/// How one dialect's shaders are carried.
pub struct Port<'a> {
    pub prelude: &'a str,
    /// The function that the prelude calls, or `None` if the shader has a `main` of its own.
    pub entry_point: Option<&'static str>,
    /// The `__VERSION__` that the shader sees, if it was written for a browser.
    pub webgl_version: Option<&'static str>,
    /// Whether the shader's precisions hold on ES. Otherwise it gets the highest that there is.
    pub keeps_precisions: bool,
}

impl Port<'_> {
    pub fn translate(&self, source: &Source, defines: &[Define], glsl: Glsl, stage: Stage) -> Code {
        let keeps_precisions = self.keeps_precisions && glsl.is_es();
        let shader = source.outline(stage);
        let mut body = Rewriter::new(&shader);
        let extensions: BTreeSet<&str> = body.lift_directives().into_iter().collect();
        body.remove_defines(defines);
        let forwarders = body.rename_clashes();
        body.rename_main(self.entry_point.is_none());
        if !keeps_precisions {
            body.drop_precisions();
        } else if glsl == Glsl::Es100Mediump && stage == Stage::Fragment {
            body.rename("highp", "mediump");
        }
        body.respell(glsl, stage);
        let has_main = self.entry_point.is_none() && stage == Stage::Fragment;
        let declared_output = if has_main {
            body.capture_output()
        } else {
            None
        };
        body.adapt_globals(glsl, stage, keeps_precisions);
        if let Some(version) = self.webgl_version {
            if !shader.has_version() {
                body.pose_as_webgl(version);
            }
            zeroing::zero_variables(&mut body, glsl, self.entry_point);
        }

        let set_globals = if glsl.is_es() && !keeps_precisions {
            globals::defer_initialisers(&mut body)
        } else {
            String::new()
        };

        let mut header = format!("#version {}\n", glsl.version());
        for name in extensions {
            header += &format!("#ifdef {name}\n#extension {name} : enable\n#endif\n");
        }
        header += &define_flags(&[
            ("QFX_VERTEX", stage == Stage::Vertex),
            ("QFX_FRAGMENT", stage == Stage::Fragment),
            ("QFX_DEFAULT_VERTEX", source.vertex.is_none()),
            ("QFX_NO_HIGHP", glsl == Glsl::Es100Mediump),
            ("QFX_KEEPS_PRECISIONS", keeps_precisions),
        ]);
        let targets = if shader.words().contains("gl_FragData") {
            8
        } else {
            1
        };
        let result = declared_output.as_deref().unwrap_or("qfx_Targets[0]");
        header += &format!("#define QFX_TARGETS {targets}\n#define QFX_RESULT {result}\n");
        header += &format!("#define QFX_SET_GLOBALS {set_globals}\n");
        header += &clean(HEADER);

        let surround = self.surround(source, &shader, glsl, stage);
        let surround = surround.replace(MARKER, &(forwarders + MARKER));
        let defines = if source.part(stage).is_some() {
            defines
        } else {
            &[]
        };
        Code::new(&(header + &surround), defines, &body.finish())
    }

    /// The common prelude and the dialect's, cut down to what the shader needs.
    fn surround(&self, source: &Source, shader: &Outline, glsl: Glsl, stage: Stage) -> String {
        let mut text = clean(COMMON).replace(MARKER, &clean(self.prelude));
        if stage == Stage::Vertex && source.vertex.is_none() {
            text = varying_macros(&source.outline(Stage::Fragment)) + &text;
        }
        let outline = Outline::of(&text);
        let mut surround = Rewriter::new(&outline);
        prelude::trim(&mut surround, shader);
        surround.respell(glsl, stage);
        surround.finish()
    }
}

/// The macros with which [`DEFAULT_VERTEX`] feeds a fragment shader's varyings, by their names.
fn varying_macros(shader: &Outline) -> String {
    let inputs = shader
        .globals(Storage::Varying)
        .chain(shader.globals(Storage::In));
    let inputs: BTreeMap<_, _> = inputs
        .map(|input| (variable_name(input.name), input))
        .collect();
    let constants = constants(shader);
    let (mut declare, mut fill) = (String::new(), String::new());
    for (name, input) in inputs {
        let kind = input.type_name;
        if input.array.is_some() {
            if let Some(length) = array_length(shader, &constants, input) {
                declare += &format!(" varying {kind} {name}[{length}];");
            }
            continue;
        }
        let has = |parts: &[&str]| parts.iter().any(|part| name.to_lowercase().contains(part));
        let value = match kind {
            _ if has(&["col", "tint"]) => "qfx_Color",
            _ if has(&["pos", "fragcoord"]) => "qfx_Position",
            _ if kind == "vec2" || has(&["tex", "uv"]) => "qfx_TexCoord",
            _ => "0.0",
        };
        declare += &format!(" varying {kind} {name};");
        fill += &format!(" {name} = {kind}({value});");
    }
    format!("#define QFX_DECLARE_VARYINGS{declare}\n#define QFX_FILL_VARYINGS{fill}\n")
}
