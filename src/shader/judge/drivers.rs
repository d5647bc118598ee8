//! What real compilers refuse in one stage, and glslang lets through.

use std::collections::{HashMap, HashSet};

use super::unit::Unit;
use super::words;
use crate::shader::dialects::Compiler;
use crate::shader::glsl::builtins::{self, RENAMED};
use crate::shader::glsl::outline::Scope;
use crate::shader::glsl::rewrite::Rewriter;
use crate::shader::glsl::scanner::Kind;
use crate::shader::glsl::{Code, Glsl, Problem, Stage};

/// The built-in variables that the core profile has kept. Its constants all start with `gl_Max`.
const CORE_VARIABLES: &str = "gl_Position gl_PointSize gl_ClipDistance gl_VertexID gl_InstanceID gl_FragCoord \
    gl_FrontFacing gl_PointCoord gl_PrimitiveID gl_FragColor gl_FragData gl_FragDepth gl_DepthRange";

/// How the names of the built-in uniforms that are structs begin.
const BUILT_IN_STRUCTS: [&str; 6] = [
    "gl_DepthRange",
    "gl_Fog",
    "gl_Light",
    "gl_FrontMaterial",
    "gl_FrontLight",
    "gl_Back",
];

pub fn problems(unit: &Unit) -> Vec<Problem> {
    let mut problems = unknown_members(unit);
    problems.extend(reserved_names(unit));
    if unit.build.compiler != Compiler::Validator {
        problems.extend(call_without_body(unit));
    }
    // In the other versions glslang finds these itself.
    let is_es100 = matches!(unit.build.glsl, Glsl::Es100 | Glsl::Es100Mediump);
    if unit.build.compiler != Compiler::Validator && is_es100 {
        problems.extend(redefined_parameters(unit));
    }
    if is_for_driver(unit) {
        problems.extend(late_extension(unit));
        problems.extend(mismatched_prototypes(unit));
        problems.extend(unnamed_parameters(unit));
        problems.extend(unit.users_code().filter_map(|at| forbidden_word(unit, at)));
    }
    problems
}

/// Whether a line of glslang's log is a warning that is an error to a driver.
pub fn refuses(unit: &Unit, log_line: &str) -> bool {
    is_for_driver(unit) && log_line.contains("type conversion on return values")
}

fn is_for_driver(unit: &Unit) -> bool {
    matches!(unit.build.compiler, Compiler::Driver | Compiler::Translator)
}

/// To a driver, a shader's own name may hide every built-in function of that name from there on:
/// a function's on desktop GL, and a variable's on ES 3. Renaming it has the same effect on glslang.
/// `None` where there is no such name.
pub fn with_builtins_hidden(unit: &Unit) -> Option<Code> {
    let outline = &unit.outline;
    let mut first_declared = HashMap::new();
    if !unit.build.glsl.is_es() {
        for function in &outline.functions {
            if !builtins::signatures(function.name).is_empty() {
                first_declared
                    .entry(function.name)
                    .or_insert(function.position);
            }
        }
    } else if unit.build.glsl == Glsl::Es300 {
        for variable in &outline.variables {
            if variable.scope == Scope::Global && builtins::is_function(variable.name) {
                first_declared
                    .entry(variable.name)
                    .or_insert(variable.position);
            }
        }
    }
    if first_declared.is_empty() || !is_for_driver(unit) {
        return None;
    }
    let mut text = Rewriter::new(outline);
    for (position, token) in outline.tokens.iter().enumerate() {
        if first_declared
            .get(token.text)
            .is_some_and(|&declared| declared <= position)
        {
            text.prepend(position, RENAMED);
        }
    }
    Some(unit.code.with_text(text.finish()))
}

/// glslang misses wrong letters at the end of a swizzle, as in `uv.u`: see `parseSwizzleSelector`
/// in its ParseContextBase.cpp.
fn unknown_members(unit: &Unit) -> Vec<Problem> {
    let outline = &unit.outline;
    // The outline knows no members of built-in structs, and takes those of blocks for locals.
    let has_other_structs = outline.tokens.windows(3).any(|tokens| {
        BUILT_IN_STRUCTS
            .iter()
            .any(|start| tokens[0].text.starts_with(start))
            || (matches!(tokens[0].text, "uniform" | "in" | "out") && tokens[2].text == "{")
    });
    if has_other_structs {
        return Vec::new();
    }
    let fields = outline
        .variables
        .iter()
        .filter(|found| matches!(found.scope, Scope::Field(_)));
    let fields: HashSet<&str> = fields.map(|field| field.name).collect();
    let is_unknown = |&position: &usize| {
        let member = outline.tokens[position];
        let is_member = outline.at(position.wrapping_sub(1)) == "."
            && member.kind == Kind::Word
            && outline.at(position + 1) != "(";
        is_member
            && !member
                .text
                .chars()
                .all(|letter| "xyzwrgbastpq".contains(letter))
            && !fields.contains(member.text)
    };
    let problem = |position| {
        let message = format!("'{}' : unknown swizzle selection", outline.at(position));
        let fix = "a vector's components are x, y, z, w, or r, g, b, a, or s, t, p, q";
        unit.problem(position, &message).with_fix(fix)
    };
    unit.users_code().filter(is_unknown).map(problem).collect()
}

fn reserved_names(unit: &Unit) -> Vec<Problem> {
    let variables = unit.outline.variables.iter();
    let reserved = variables.filter(|variable| words::is_reserved(variable.name, unit.build));
    reserved
        .map(|variable| {
            unit.problem(
                variable.position,
                &format!("'{}' : reserved word", variable.name),
            )
        })
        .collect()
}

fn late_extension(unit: &Unit) -> Option<Problem> {
    // GameMaker moves each to the top, as our own translation does.
    if unit.shader.dialect.port.is_some() {
        return None;
    }
    let mut directives = unit.outline.directives.iter();
    let late = directives
        .find(|found| found.name == "extension" && unit.is_the_users(found.tokens.start))?;
    let message = "#extension must come before all code, the engine's included";
    Some(unit.problem(late.tokens.start, message))
}

/// On ES a function must return the precision that its prototype does.
fn mismatched_prototypes(unit: &Unit) -> Vec<Problem> {
    let (mut declared, mut problems) = (HashMap::new(), Vec::new());
    for function in &unit.outline.functions {
        let (name, precision) = (function.name, unit.precision(function.position - 1));
        let signature = (name, &function.parameter_types);
        let first = *declared.entry(signature).or_insert(precision);
        if first != precision {
            let message =
                format!("`{name}` returns {precision}, and was declared to return {first}");
            let fix = format!("write `{first}` before its type");
            problems.push(unit.problem(function.position, &message).with_fix(&fix));
        }
    }
    problems
}

/// A function's outermost variables share one scope with its parameters.
fn redefined_parameters(unit: &Unit) -> Vec<Problem> {
    let (mut parameters, mut problems) = (HashSet::new(), Vec::new());
    for variable in &unit.outline.variables {
        let in_function = (unit.outline.function_at(variable.position), variable.name);
        match variable.scope {
            Scope::Parameter(_) => drop(parameters.insert(in_function)),
            Scope::Local if variable.is_outermost && parameters.contains(&in_function) => {
                let message = format!("'{}' : redefinition of a parameter", variable.name);
                let fix = "leave out the type, or take another name";
                problems.push(unit.problem(variable.position, &message).with_fix(fix));
            }
            _ => {}
        }
    }
    problems
}

fn unnamed_parameters(unit: &Unit) -> Vec<Problem> {
    let outline = &unit.outline;
    let mut named_parameters = vec![0; outline.functions.len()];
    for variable in &outline.variables {
        if let Scope::Parameter(function) = variable.scope {
            named_parameters[function] += 1;
        }
    }
    let mut problems = Vec::new();
    for (function, named) in outline.functions.iter().zip(named_parameters) {
        if function.body.is_some() && named < function.parameter_types.len() {
            let problem = unit.problem(function.position, "a parameter lacks a name");
            problems.push(problem.with_fix("name it, even if it is unused"));
        }
    }
    problems
}

/// glslang forgives a call of a function without a body, if the caller is itself never called.
fn call_without_body(unit: &Unit) -> Option<Problem> {
    let outline = &unit.outline;
    let functions = &outline.functions;
    let mut bodiless: HashSet<&str> = functions.iter().map(|function| function.name).collect();
    for function in functions.iter().filter(|function| function.body.is_some()) {
        bodiless.remove(function.name);
    }
    let mut code = functions
        .iter()
        .flat_map(|function| outline.body_of(function));
    let call = code.find(|&at| bodiless.contains(outline.at(at)) && outline.at(at + 1) == "(")?;
    let message = format!("the link fails: `{}` has no body", outline.at(call));
    Some(unit.problem(call, &message))
}

fn forbidden_word(unit: &Unit, position: usize) -> Option<Problem> {
    let name = unit.outline.at(position);
    let is_compatibility_only = name == "ftransform"
        || (name.starts_with("gl_")
            && !name.starts_with("gl_Max")
            && !CORE_VARIABLES.split_whitespace().any(|kept| kept == name));
    let (message, fix) = match (unit.build.glsl, name) {
        (Glsl::V120, "precision") => (
            "`precision` is a reserved word in GLSL 1.20".into(),
            "put the statement inside `#ifdef GL_ES`",
        ),
        (Glsl::V330, _) if is_compatibility_only => (
            format!("`{name}` is not in the core profile of GL 3.3"),
            "use the engine's own matrices, attributes and varyings",
        ),
        (Glsl::Es100Mediump, "highp") if unit.stage == Stage::Fragment => (
            "this GPU has no `highp` in fragment shaders".into(),
            "write it only inside `#ifdef GL_FRAGMENT_PRECISION_HIGH`",
        ),
        _ => return None,
    };
    Some(unit.problem(position, &message).with_fix(fix))
}
