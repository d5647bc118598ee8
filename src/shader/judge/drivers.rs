//! What GL drivers refuse in one stage, and glslang lets through.

use std::collections::{HashMap, HashSet};

use super::preprocessed::Preprocessed;
use crate::shader::builtins;
use crate::shader::outline::{Outline, Scope};
use crate::shader::problem::Problem;
use crate::shader::repairs::RENAMED;
use crate::shader::rewrite::Rewriter;
use crate::shader::translation::Code;

/// The built-in variables that the core profile has kept. Its constants all start with `gl_Max`.
const CORE_VARIABLES: &str = "gl_Position gl_PointSize gl_ClipDistance gl_VertexID gl_InstanceID gl_FragCoord \
    gl_FrontFacing gl_PointCoord gl_PrimitiveID gl_FragColor gl_FragData gl_FragDepth gl_DepthRange";

pub fn check(stage: &Preprocessed) -> Result<(), Problem> {
    check_extensions(stage)?;
    check_prototypes(stage)?;
    check_parameter_names(stage)?;
    check_reserved_words(stage)?;
    check_as_any_compiler(stage)
}

/// The part that holds in ANGLE too.
pub fn check_as_any_compiler(stage: &Preprocessed) -> Result<(), Problem> {
    check_parameters(stage)?;
    check_bodies(stage)
}

/// On desktop GL, a function of the shader's hides every built-in one of that name from there on.
/// Renaming it has the same effect on glslang.
pub fn hide_overloaded_builtins(code: Code) -> Code {
    let outline = Outline::of(&code.text);
    let mut first_declared = HashMap::new();
    for function in outline
        .functions
        .iter()
        .filter(|function| !builtins::signatures(function.name).is_empty())
    {
        first_declared
            .entry(function.name)
            .or_insert(function.position);
    }
    if first_declared.is_empty() || code.text.starts_with("#version 100") {
        return code;
    }
    let mut text = Rewriter::new(&outline);
    for (position, token) in outline.tokens.iter().enumerate() {
        if first_declared
            .get(token.text)
            .is_some_and(|&declared| declared <= position)
        {
            text.words[position] = format!("{RENAMED}{}", token.text).into();
        }
    }
    Code {
        text: text.finish(),
        prelude_lines: code.prelude_lines,
    }
}

fn check_extensions(stage: &Preprocessed) -> Result<(), Problem> {
    let outline = &stage.outline;
    let first_code = outline
        .tokens
        .iter()
        .position(|token| !token.in_directive)
        .unwrap_or(usize::MAX);
    let mut extensions = outline
        .directives
        .iter()
        .filter(|directive| directive.name == "extension");
    match extensions.find(|directive| directive.tokens.start > first_code) {
        Some(late) => Err(stage.problem(
            late.tokens.start,
            "#extension must come before all code, the engine's included",
        )),
        None => Ok(()),
    }
}

/// On ES a function must return the precision that its prototype does.
fn check_prototypes(stage: &Preprocessed) -> Result<(), Problem> {
    let mut declared = HashMap::new();
    for function in &stage.outline.functions {
        let (name, precision) = (function.name, stage.precision(function.position - 1));
        let first = *declared
            .entry((name, &function.parameter_types))
            .or_insert(precision);
        if first != precision {
            let message =
                format!("`{name}` returns {precision}, and was declared to return {first}");
            return Err(stage
                .problem(function.position, &message)
                .with_fix(&format!("write `{first}` before its type")));
        }
    }
    Ok(())
}

/// A function's outermost variables share one scope with its parameters.
fn check_parameters(stage: &Preprocessed) -> Result<(), Problem> {
    let outline = &stage.outline;
    let mut parameters = HashSet::new();
    for variable in &outline.variables {
        match variable.scope {
            Scope::Parameter(function) => drop(parameters.insert((function, variable.name))),
            Scope::Local
                if variable.is_outermost
                    && parameters
                        .contains(&(outline.function_at(variable.position), variable.name)) =>
            {
                let message = format!("'{}' : redefinition of a parameter", variable.name);
                return Err(stage
                    .problem(variable.position, &message)
                    .with_fix("leave out the type, or take another name"));
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_parameter_names(stage: &Preprocessed) -> Result<(), Problem> {
    let outline = &stage.outline;
    let mut named_parameters = vec![0; outline.functions.len()];
    for variable in &outline.variables {
        if let Scope::Parameter(function) = variable.scope {
            named_parameters[function] += 1;
        }
    }
    for (function, named) in outline.functions.iter().zip(named_parameters) {
        if function.body.is_some() && named < function.parameter_types.len() {
            return Err(stage
                .problem(function.position, "a parameter lacks a name")
                .with_fix("name it, even if it is unused"));
        }
    }
    Ok(())
}

/// glslang forgives a call of a function without a body, if the caller is itself never called.
fn check_bodies(stage: &Preprocessed) -> Result<(), Problem> {
    let outline = &stage.outline;
    let mut bodiless: HashSet<&str> = outline
        .functions
        .iter()
        .map(|function| function.name)
        .collect();
    for function in outline
        .functions
        .iter()
        .filter(|function| function.body.is_some())
    {
        bodiless.remove(function.name);
    }
    let is_call = |&position: &usize| {
        let is_prototype = outline
            .functions
            .binary_search_by_key(&position, |function| function.position)
            .is_ok();
        bodiless.contains(outline.at(position)) && outline.at(position + 1) == "(" && !is_prototype
    };
    match (0..outline.tokens.len()).find(is_call) {
        Some(call) => Err(stage.problem(
            call,
            &format!("the link fails: `{}` has no body", outline.at(call)),
        )),
        None => Ok(()),
    }
}

fn check_reserved_words(stage: &Preprocessed) -> Result<(), Problem> {
    let version = stage.version();
    for (position, token) in stage.outline.tokens.iter().enumerate() {
        let name = token.text;
        let is_core = || {
            name.starts_with("gl_Max") || CORE_VARIABLES.split_whitespace().any(|kept| kept == name)
        };
        let is_variable = || {
            stage
                .outline
                .variables
                .iter()
                .any(|variable| variable.position == position)
        };
        if (version == 120 && name == "precision")
            || (version == 330 && name == "row_major" && is_variable())
        {
            let message = format!(
                "`{name}` is a reserved word in GLSL {}.{}",
                version / 100,
                version % 100
            );
            return Err(stage.problem(position, &message));
        }
        if version == 330 && (name == "ftransform" || (name.starts_with("gl_") && !is_core())) {
            let message = format!("`{name}` is not in the core profile of GL 3.3");
            return Err(stage
                .problem(position, &message)
                .with_fix("use the engine's own matrices, attributes and varyings"));
        }
    }
    Ok(())
}
