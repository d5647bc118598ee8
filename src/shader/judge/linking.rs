//! What a driver asks of the two stages together.
//!
//! glslang's linker is no guide here: it refuses a mismatch in a variable that nothing uses, which
//! drivers let through, and it gives no line.

use std::collections::HashMap;

use super::Rules;
use super::preprocessed::Preprocessed;
use crate::shader::outline::{Outline, Scope, Storage, Variable};
use crate::shader::problem::Problem;

pub fn check(vertex: &Preprocessed, fragment: &Preprocessed, rules: Rules) -> Result<(), Problem> {
    check_uniforms(vertex, fragment)?;
    check_varyings(vertex, fragment, rules)
}

fn check_uniforms(vertex: &Preprocessed, fragment: &Preprocessed) -> Result<(), Problem> {
    let in_vertex: HashMap<&str, &Variable> = vertex
        .outline
        .globals(Storage::Uniform)
        .map(|uniform| (uniform.name, uniform))
        .collect();

    for uniform in fragment.outline.globals(Storage::Uniform) {
        let Some(other) = in_vertex.get(uniform.name) else {
            continue;
        };
        check_types(vertex, other, fragment, uniform)?;
        let (name, position) = (uniform.name, uniform.position);
        let in_vertex = uniform_precision(vertex, other);
        let in_fragment = uniform_precision(fragment, uniform);
        let is_used = |stage: &Preprocessed| !stage.outline.uses_of_global(name).is_empty();
        if in_vertex != in_fragment && is_used(vertex) && is_used(fragment) {
            let message = format!(
                "the link fails: `{name}` is {in_vertex} in the vertex stage and {in_fragment} in the fragment stage"
            );
            let fix = format!(
                "declare it as `mediump {}`, or as `highp` in both stages",
                uniform.type_name
            );
            return Err(fragment.problem(position, &message).with_fix(&fix));
        }
    }
    Ok(())
}

fn check_varyings(
    vertex: &Preprocessed,
    fragment: &Preprocessed,
    rules: Rules,
) -> Result<(), Problem> {
    let outputs = vertex
        .outline
        .globals(Storage::Varying)
        .chain(vertex.outline.globals(Storage::Out));
    let outputs: HashMap<&str, &Variable> = outputs.map(|output| (output.name, output)).collect();
    let inputs = fragment
        .outline
        .globals(Storage::Varying)
        .chain(fragment.outline.globals(Storage::In));
    for input in inputs.filter(|input| fragment.is_the_users(input.position)) {
        let name = input.name;
        let is_set = match outputs.get(name) {
            Some(output) => {
                check_types(vertex, output, fragment, input)?;
                // Only GLSL 1.20 minds a varying that is declared and never written.
                let must_be_written = rules == Rules::Driver && vertex.version() == 120;
                !must_be_written || !vertex.outline.uses_of_global(name).is_empty()
            }
            None => false,
        };
        // From 3.30 on, a varying that nothing sets is only undefined.
        if !is_set && fragment.version() < 330 && !fragment.outline.uses_of_global(name).is_empty()
        {
            let message =
                format!("the link fails: the vertex stage does not set the varying `{name}`");
            let fix = "declare it in the vertex stage too, and give it a value there";
            return Err(fragment.problem(input.position, &message).with_fix(fix));
        }
    }
    Ok(())
}

fn check_types(
    vertex: &Preprocessed,
    in_vertex: &Variable,
    fragment: &Preprocessed,
    in_fragment: &Variable,
) -> Result<(), Problem> {
    let full_type = |outline: &Outline, variable: &Variable| match variable.array.clone() {
        Some(size) => format!(
            "{}[{}]",
            variable.type_name,
            size.map(|position| outline.at(position))
                .collect::<String>()
        ),
        None => variable.type_name.to_owned(),
    };
    let (first, second) = (
        full_type(&vertex.outline, in_vertex),
        full_type(&fragment.outline, in_fragment),
    );
    if first == second {
        return Ok(());
    }
    let name = in_fragment.name;
    let message = format!(
        "the link fails: `{name}` is a {first} in the vertex stage and a {second} in the fragment stage"
    );
    Err(fragment
        .problem(in_fragment.position, &message)
        .with_fix("give it one type in both"))
}

/// For a struct, that of each of its members.
fn uniform_precision(stage: &Preprocessed, uniform: &Variable) -> String {
    let outline = &stage.outline;
    let precision = |variable: &Variable| {
        let type_position =
            (0..variable.position).rfind(|&position| outline.at(position) == variable.type_name);
        type_position.map_or("", |position| stage.precision(position))
    };
    match outline
        .structs
        .iter()
        .position(|(name, _)| *name == uniform.type_name)
    {
        Some(index) => {
            let members = outline
                .variables
                .iter()
                .filter(|member| member.scope == Scope::Field(index));
            members.map(precision).collect::<Vec<_>>().join(", ")
        }
        None => precision(uniform).to_owned(),
    }
}
