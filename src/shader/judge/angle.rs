//! Where ANGLE, the compiler in browsers and in GameMaker, differs from glslang.

use std::collections::{HashMap, HashSet};

use super::unit::Unit;
use crate::shader::dialects::{Build, Compiler, Shader};
use crate::shader::glsl::Problem;
use crate::shader::glsl::outline::{Outline, Scope, Storage};
use crate::shader::glsl::rewrite::Rewriter;
use crate::shader::glsl::scanner::Kind;

/// Goes after the name of an extension that glslang has and ANGLE lacks.
pub const ABSENT: &str = "_qfx_absent";
const MACROS: [&str; 3] = [
    "GL_ES",
    "GL_FRAGMENT_PRECISION_HIGH",
    "GL_OES_standard_derivatives",
];
/// glslang's errors that are none to ANGLE.
const FORGIVEN: [&str; 1] = ["variable indexing fragment shader output array"];
const LONGEST_NAME: usize = 256;
const DEEPEST_STRUCT: usize = 4;
/// As many vectors of four as Chromium has on its software renderer. GPUs have no more.
const WEBGL_VECTORS: [(Storage, &str, f64); 2] = [
    (Storage::Varying, "varying", 31.0),
    (Storage::Uniform, "uniform", 4096.0),
];
/// "Shaders" in GameMaker's manual. `gm_BaseTexture` is one of them.
const GAMEMAKER_SAMPLERS: usize = 8;

/// A GLSL ES 1.00 text as glslang must get it to read it as ANGLE or a phone's driver does.
pub fn for_glslang(cleaned: &str, shader: &Shader, build: Build) -> String {
    let outline = Outline::of(cleaned);
    let mut text = Rewriter::new(&outline);
    // Our own `#version 100` stands for the shader's.
    if let Some(first) = outline.directives.first()
        && (first.tokens.start, first.name, first.subject) == (0, "version", "100")
    {
        text.remove(first.tokens.clone());
    }
    let further_extension = match build.compiler {
        // love.js turns it on.
        Compiler::WebGl if shader.dialect.is_love() => "GL_EXT_shader_texture_lod",
        Compiler::Angle => "GL_EXT_draw_buffers",
        _ => "",
    };
    for (position, token) in outline.tokens.iter().enumerate() {
        let word = token.text;
        if word.starts_with("GL_") && !MACROS.contains(&word) && word != further_extension {
            text.append(position, ABSENT);
        }
        // glslang knows a loop's `i++`, and not its `++i`.
        let step = [1, 2, 3, 4].map(|offset| outline.at(position + offset));
        if let (";", [sign @ ("+" | "-"), second, _, ")"]) = (word, step)
            && sign == second
        {
            text.remove(position + 1..position + 3);
            text.append(position + 3, &sign.repeat(2));
        }
    }
    // ANGLE takes `float[3] a` for `float a[3]`.
    for variable in &outline.variables {
        if let Some(size) = variable.array.clone()
            && size.end + 1 == variable.position
        {
            let brackets = size.start - 1..size.end + 1;
            text.append(variable.position, &text.text_of(brackets.clone()));
            text.remove(brackets);
            text.prepend(variable.position, " ");
        }
    }
    text.finish()
}

pub fn forgives(build: Build, log_line: &str) -> bool {
    matches!(build.compiler, Compiler::Angle | Compiler::WebGl)
        && FORGIVEN.iter().any(|error| log_line.contains(error))
}

pub fn problems(unit: &Unit) -> Vec<Problem> {
    let mut checks: Vec<fn(&Unit) -> Option<Problem>> = match unit.build.compiler {
        Compiler::Angle => vec![check_global_initialisers],
        Compiler::WebGl => vec![
            check_global_initialisers,
            check_names,
            check_choices,
            check_struct_nesting,
            check_sizes,
        ],
        _ => Vec::new(),
    };
    if unit.shader.dialect.is_gamemaker() {
        checks.push(check_samplers);
    }
    checks.iter().filter_map(|check| check(unit)).collect()
}

fn check_sizes(unit: &Unit) -> Option<Problem> {
    for (storage, kind, limit) in WEBGL_VECTORS {
        let mut vectors = 0.0;
        for variable in unit.outline.globals(storage) {
            if !unit.outline.uses_of_global(variable.name).is_empty() {
                vectors += unit.vectors(variable);
            }
            if vectors > limit {
                let message = format!("a browser has room for only {limit} {kind} vectors");
                return Some(unit.problem(variable.position, &message));
            }
        }
    }
    None
}

fn check_samplers(unit: &Unit) -> Option<Problem> {
    let mut count = 0;
    for uniform in unit.outline.globals(Storage::Uniform) {
        if uniform.type_name == "sampler2D" && !unit.outline.uses_of_global(uniform.name).is_empty()
        {
            count += uniform.length.unwrap_or(1);
        }
        if count > GAMEMAKER_SAMPLERS {
            let message = format!("GameMaker has only {GAMEMAKER_SAMPLERS} samplers");
            let problem = unit.problem(uniform.position, &message);
            return Some(problem.with_fix("pack several images into one, or use two passes"));
        }
    }
    None
}

/// ANGLE lets a global start from uniforms and other globals, and from nothing else that varies.
fn check_global_initialisers(unit: &Unit) -> Option<Problem> {
    let outline = &unit.outline;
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
    let position =
        positions.find(|&at| forbidden.contains(outline.at(at)) && outline.at(at - 1) != ".")?;
    let message = format!(
        "a global's initial value cannot use `{}`",
        outline.at(position)
    );
    Some(
        unit.problem(position, &message)
            .with_fix("give the global its value inside a function"),
    )
}

fn check_names(unit: &Unit) -> Option<Problem> {
    let words = unit
        .outline
        .tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.kind == Kind::Word && !token.in_directive);
    for (position, token) in words {
        let name = token.text;
        let fault = match name {
            "__LINE__" | "__FILE__" => continue,
            _ if name.starts_with("webgl_") || name.starts_with("_webgl_") => {
                "starts with `webgl_`"
            }
            _ if name.contains("__") => "has two underscores in a row",
            _ if name.len() > LONGEST_NAME => "is over 256 characters long",
            _ => continue,
        };
        return Some(
            unit.problem(position, &format!("WebGL refuses `{name}`, which {fault}"))
                .with_fix("rename it"),
        );
    }
    None
}

/// WebGL has no `?:` between structs or arrays. This finds those that are named after the `?`.
fn check_choices(unit: &Unit) -> Option<Problem> {
    let outline = &unit.outline;
    let structs: HashSet<&str> = outline.structs.iter().map(|(name, _)| *name).collect();
    let mut variables = outline.variables.iter().peekable();
    // Whether the latest variable of each name is a struct or an array.
    let mut is_compound = HashMap::new();
    for position in (0..outline.tokens.len()).filter(|&at| outline.at(at) == "?") {
        while let Some(variable) = variables.next_if(|variable| variable.position < position) {
            if !matches!(variable.scope, Scope::Field(_)) {
                let is_struct = structs.contains(variable.type_name);
                is_compound.insert(variable.name, is_struct || variable.array.is_some());
            }
        }
        let name = outline.at(position + 1);
        let is_refused = match outline.at(position + 2) {
            ":" => is_compound.get(name) == Some(&true),
            "(" => structs.contains(name),
            _ => false,
        };
        if is_refused {
            let problem = unit.problem(position, "WebGL allows no `?:` between structs or arrays");
            return Some(problem.with_fix("write `if` and `else`"));
        }
    }
    None
}

fn check_struct_nesting(unit: &Unit) -> Option<Problem> {
    let outline = &unit.outline;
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
            return Some(unit.problem(position, &message));
        }
        let deepest = depths.entry(name).or_default();
        *deepest = depth.max(*deepest);
    }
    None
}
