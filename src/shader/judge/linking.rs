//! What a driver asks of the two stages together.
//!
//! glslang's linker is no guide here: it refuses a mismatch in a variable that nothing uses, which
//! drivers let through, and it gives no line.

use std::collections::HashMap;

use super::unit::Unit;
use crate::shader::dialects::Compiler;
use crate::shader::glsl::outline::{Outline, Storage, Variable};
use crate::shader::glsl::{Glsl, Problem};

pub fn problems(vertex: &Unit, fragment: &Unit) -> Vec<Problem> {
    if fragment.build.compiler == Compiler::Validator {
        return Vec::new();
    }
    let mut problems = Vec::new();
    let in_vertex = by_name(&vertex.outline, &[Storage::Uniform]);
    for uniform in fragment.outline.globals(Storage::Uniform) {
        if let Some(other) = in_vertex.get(uniform.name) {
            problems.extend(check_uniform(vertex, other, fragment, uniform));
        }
    }
    let outputs = by_name(&vertex.outline, &[Storage::Varying, Storage::Out]);
    for input in by_name(&fragment.outline, &[Storage::Varying, Storage::In]).into_values() {
        if fragment.is_the_users(input.position) {
            let output = outputs.get(input.name).copied();
            problems.extend(check_varying(vertex, output, fragment, input));
        }
    }
    problems
}

fn by_name<'a>(outline: &'a Outline, storages: &[Storage]) -> HashMap<&'a str, &'a Variable<'a>> {
    let globals = storages
        .iter()
        .flat_map(|&storage| outline.globals(storage));
    globals.map(|global| (global.name, global)).collect()
}

fn is_used(unit: &Unit, name: &str) -> bool {
    !unit.outline.uses_of_global(name).is_empty()
}

fn check_uniform(
    vertex: &Unit,
    other: &Variable,
    fragment: &Unit,
    uniform: &Variable,
) -> Option<Problem> {
    if let Some(mismatch) = check_types(other, fragment, uniform) {
        return Some(mismatch);
    }
    let name = uniform.name;
    let in_vertex = uniform_precision(vertex, other);
    let in_fragment = uniform_precision(fragment, uniform);
    // ES 1.00 forgives it in a uniform that one stage does not use.
    if in_vertex == in_fragment
        || (fragment.build.glsl != Glsl::Es300
            && !(is_used(vertex, name) && is_used(fragment, name)))
    {
        return None;
    }
    let message = format!(
        "the link fails: `{name}` is {in_vertex} in the vertex stage and {in_fragment} in the fragment stage"
    );
    let fix = if fragment.shader.dialect.is_gamemaker() {
        // On Windows a uniform in both stages would reach only one.
        "give each stage a uniform with a name of its own".into()
    } else {
        let kind = uniform.type_name;
        format!("declare it as `mediump {kind}`, or as `highp` in both stages")
    };
    Some(fragment.problem(uniform.position, &message).with_fix(&fix))
}

fn check_varying(
    vertex: &Unit,
    output: Option<&Variable>,
    fragment: &Unit,
    input: &Variable,
) -> Option<Problem> {
    let (name, glsl) = (input.name, fragment.build.glsl);
    let is_set = match output {
        Some(output) => {
            if let Some(mismatch) = check_types(output, fragment, input) {
                return Some(mismatch);
            }
            // Only GLSL 1.20 minds a varying that is declared and never written.
            glsl != Glsl::V120 || is_used(vertex, name)
        }
        // In 3.30, a varying that nothing sets is only undefined.
        None => glsl == Glsl::V330,
    };
    if is_set || !is_used(fragment, name) {
        return None;
    }
    let message = format!("the link fails: the vertex stage does not set the varying `{name}`");
    let fix = "declare it in the vertex stage too, and give it a value there";
    Some(fragment.problem(input.position, &message).with_fix(fix))
}

fn check_types(in_vertex: &Variable, fragment: &Unit, in_fragment: &Variable) -> Option<Problem> {
    let full_type = |variable: &Variable| match variable.length {
        Some(length) => format!("{}[{length}]", variable.type_name),
        None => variable.type_name.to_owned(),
    };
    let (first, second) = (full_type(in_vertex), full_type(in_fragment));
    if first == second {
        return None;
    }
    let name = in_fragment.name;
    let message = format!(
        "the link fails: `{name}` is a {first} in the vertex stage and a {second} in the fragment stage"
    );
    Some(
        fragment
            .problem(in_fragment.position, &message)
            .with_fix("give it one type in both"),
    )
}

/// For a struct, that of each of its members.
fn uniform_precision(unit: &Unit, uniform: &Variable) -> String {
    let precision = |variable: &Variable| {
        let type_position =
            (0..variable.position).rfind(|&at| unit.outline.at(at) == variable.type_name);
        type_position.map_or("", |position| unit.precision(position))
    };
    let members: Vec<&str> = unit.members(uniform.type_name).map(precision).collect();
    match members[..] {
        [] => precision(uniform).to_owned(),
        _ => members.join(", "),
    }
}
