//! Where ANGLE, the compiler in browsers and in GameMaker, differs from glslang.

use std::collections::{HashMap, HashSet};

use super::preprocessed::Preprocessed;
use super::{Exam, Platform, Rules, drivers};
use crate::shader::outline::{Scope, Storage};
use crate::shader::problem::Problem;
use crate::shader::rewrite::Rewriter;
use crate::shader::scanner::{Kind, clean};
use crate::shader::translation::{Code, define_flags};
use crate::shader::{Define, Source, Stage};

/// Goes after the name of an extension that glslang has and a browser lacks.
pub const ABSENT: &str = "_qfx_absent";
const HEADER: &str = include_str!("../../../glsl/prelude/angle.glsl");
const BROWSER_MACROS: [&str; 3] = [
    "GL_ES",
    "GL_FRAGMENT_PRECISION_HIGH",
    "GL_OES_standard_derivatives",
];
const LONGEST_NAME: usize = 256;
const DEEPEST_STRUCT: usize = 4;

impl Exam {
    /// For a dialect that we carry to every GL ourselves, so that only a browser has a say.
    pub fn only_on_the_web(
        source: &Source,
        defines: &[Define],
        prelude: &str,
        platform: Platform,
    ) -> Vec<Exam> {
        match platform {
            Platform::Web => vec![Exam::in_glsl_es(source, defines, prelude, Rules::WebGl)],
            _ => Vec::new(),
        }
    }

    /// The shader as it is, in GLSL ES 1.00, inside a prelude.
    pub fn in_glsl_es(source: &Source, defines: &[Define], prelude: &str, rules: Rules) -> Exam {
        let code = |stage| {
            let flags = define_flags(&[
                ("QFX_VERTEX", stage == Stage::Vertex),
                ("QFX_FRAGMENT", stage == Stage::Fragment),
                ("QFX_IN_ANGLE", rules != Rules::Phone),
            ]);
            let prelude = format!("#version 100\n{flags}{}{}", clean(HEADER), clean(prelude));
            Code::new(&prelude, defines, &angle_body(source, defines, stage))
        };
        Exam {
            vertex: source.vertex.is_some().then(|| code(Stage::Vertex)),
            fragment: code(Stage::Fragment),
            rules,
        }
    }
}

/// A stage's text as glslang must get it to read it as ANGLE does.
pub fn angle_body(source: &Source, defines: &[Define], stage: Stage) -> String {
    let outline = source.outline(stage);
    let mut body = Rewriter::new(&outline);
    body.remove_defines(defines);
    body.remove_line_numbers();
    // Our own `#version 100` stands for the shader's.
    if let Some(first) = outline.directives.first()
        && (first.tokens.start, first.name, first.subject) == (0, "version", "100")
    {
        body.remove(first.tokens.clone());
    }
    for (position, token) in outline.tokens.iter().enumerate() {
        if token.text.starts_with("GL_") && !BROWSER_MACROS.contains(&token.text) {
            body.append(position, ABSENT);
        }
        // glslang knows a loop's `i++`, and not its `++i`.
        let step = [1, 2, 3, 4].map(|offset| outline.at(position + offset));
        if let (";", [sign @ ("+" | "-"), second, _, ")"]) = (token.text, step)
            && sign == second
        {
            body.remove(position + 1..position + 3);
            body.append(position + 3, &sign.repeat(2));
        }
    }
    body.finish()
}

pub(super) fn check(stage: &Preprocessed, rules: Rules) -> Result<(), Problem> {
    drivers::check_as_any_compiler(stage)?;
    check_global_initialisers(stage)?;
    if rules == Rules::WebGl {
        check_names(stage)?;
        check_struct_choices(stage)?;
        check_struct_nesting(stage)?;
    }
    Ok(())
}

/// ANGLE lets a global start from uniforms and other globals, and from nothing else that varies.
fn check_global_initialisers(stage: &Preprocessed) -> Result<(), Problem> {
    let outline = &stage.outline;
    let inputs = outline
        .globals(Storage::Varying)
        .chain(outline.globals(Storage::Attribute));
    let mut forbidden: HashSet<&str> = inputs.map(|input| input.name).collect();
    forbidden.extend(outline.functions.iter().map(|function| function.name));
    forbidden.extend([
        "gl_FragCoord",
        "gl_FragColor",
        "gl_PointCoord",
        "gl_FrontFacing",
        "gl_Position",
    ]);
    forbidden.extend([
        "texture2D",
        "texture2DProj",
        "texture2DLod",
        "textureCube",
        "dFdx",
        "dFdy",
        "fwidth",
    ]);
    let globals = outline
        .variables
        .iter()
        .filter(|variable| variable.scope == Scope::Global);
    let mut positions = globals.flat_map(|global| global.initialiser.clone().unwrap_or_default());
    match positions.find(|&position| {
        forbidden.contains(outline.at(position)) && outline.at(position - 1) != "."
    }) {
        Some(position) => {
            let message = format!(
                "a global's initial value cannot use `{}`",
                outline.at(position)
            );
            Err(stage
                .problem(position, &message)
                .with_fix("give the global its value inside a function"))
        }
        None => Ok(()),
    }
}

fn check_names(stage: &Preprocessed) -> Result<(), Problem> {
    let words = stage
        .outline
        .tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.kind == Kind::Word && !token.in_directive);
    for (position, token) in words {
        let name = token.text;
        let fault = match name {
            _ if name.starts_with("webgl_") || name.starts_with("_webgl_") => {
                "starts with `webgl_`"
            }
            _ if name.contains("__") => "has two underscores in a row",
            _ if name.len() > LONGEST_NAME => "is over 256 characters long",
            _ => continue,
        };
        return Err(stage
            .problem(position, &format!("WebGL refuses `{name}`, which {fault}"))
            .with_fix("rename it"));
    }
    Ok(())
}

/// WebGL has no `?:` between structs. This finds those that give a struct by name after the `?`.
fn check_struct_choices(stage: &Preprocessed) -> Result<(), Problem> {
    let outline = &stage.outline;
    let structs: HashSet<&str> = outline.structs.iter().map(|(name, _)| *name).collect();
    let gives_struct = |position: usize| {
        let name = outline.at(position);
        let variables = outline
            .variables
            .iter()
            .filter(|variable| !matches!(variable.scope, Scope::Field(_)));
        let mut earlier = variables.filter(|variable| variable.position < position);
        match outline.at(position + 1) {
            ":" => earlier
                .rfind(|variable| variable.name == name)
                .is_some_and(|variable| structs.contains(variable.type_name)),
            "(" => structs.contains(name),
            _ => false,
        }
    };
    let mut choices = (0..outline.tokens.len())
        .filter(|&position| !structs.is_empty() && outline.at(position) == "?");
    match choices.find(|&position| gives_struct(position + 1)) {
        Some(position) => Err(stage
            .problem(position, "WebGL allows no `?:` between structs")
            .with_fix("write `if` and `else`")),
        None => Ok(()),
    }
}

fn check_struct_nesting(stage: &Preprocessed) -> Result<(), Problem> {
    let outline = &stage.outline;
    let mut depths: HashMap<&str, usize> = HashMap::new();
    for field in &outline.variables {
        let Scope::Field(index) = field.scope else {
            continue;
        };
        let Some(&(name, position)) = outline.structs.get(index) else {
            continue;
        };
        let depth = 1 + depths.get(field.type_name).unwrap_or(&0);
        if depth > DEEPEST_STRUCT {
            let message =
                format!("WebGL allows only {DEEPEST_STRUCT} levels of structs in a struct");
            return Err(stage.problem(position, &message));
        }
        let deepest = depths.entry(name).or_default();
        *deepest = depth.max(*deepest);
    }
    Ok(())
}
