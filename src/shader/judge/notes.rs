//! What compiles, and is known to fail on real devices.

use std::collections::HashSet;

use super::unit::Unit;
use crate::shader::dialects::{Build, Compiler, Platform, Shader};
use crate::shader::glsl::outline::{Scope, Storage};
use crate::shader::glsl::scanner::Kind;
use crate::shader::glsl::types::ValueType;
use crate::shader::glsl::{Glsl, Stage};

/// The least that a GPU must have, from section 7.4 of the GLSL ES 1.00 specification.
const ES2_MINIMUMS: [(Stage, Storage, &str, f64); 3] = [
    (Stage::Fragment, Storage::Uniform, "uniform", 16.0),
    (Stage::Vertex, Storage::Uniform, "uniform", 128.0),
    (Stage::Fragment, Storage::Varying, "varying", 8.0),
];

/// The notes for the platforms on which a shader compiles.
pub fn portability_notes(shader: &Shader, platforms: &[Platform]) -> Vec<String> {
    let mut notes = Vec::new();
    if !shader.dialect.runs_on_phones() {
        return notes;
    }
    if platforms.contains(&Platform::Es2) {
        let build = Build::new(Platform::Es2Mediump, Glsl::Es100Mediump, Compiler::Driver);
        with_units(shader, build, |units| {
            for unit in units {
                notes.extend(beyond_es2(unit));
            }
        });
    }
    if platforms.iter().any(|platform| platform.is_desktop()) {
        with_units(shader, Build::for_drawing(Glsl::V120), |units| {
            notes.extend(units.iter().filter_map(own_noise));
            if shader.dialect.is_gamemaker() && !shader.is_desktop_glsl {
                notes.extend(uniform_in_both_stages(units));
                notes.extend(units.iter().filter_map(struct_uniform));
            }
        });
    }
    notes.dedup();
    notes
}

/// A note on the first derivative that a pixel may take while its neighbour does not: section 8.8
/// of the GLSL 1.20 specification leaves that undefined. Reading a texture with mipmaps takes one.
pub fn divergent_derivative(shader: &Shader, has_mipmaps: bool) -> Option<String> {
    let mut note = None;
    with_units(shader, Build::for_drawing(Glsl::V120), |[unit, _]| {
        let outline = &unit.outline;
        let steady = steady_names(unit, true);
        let mut divergent_until = 0;
        for position in unit.users_code() {
            let takes_derivative = match outline.at(position) {
                "dFdx" | "dFdy" | "fwidth" => true,
                "Texel" | "texture2D" | "texture" => has_mipmaps,
                "if" if varies(unit, &steady, position + 1) => {
                    let end = outline.statement_end(position);
                    let leaves = (position..end).any(|at| outline.at(at) == "return");
                    let function = &outline.functions[outline.function_at(position)];
                    let reach = if leaves {
                        outline.body_of(function).end
                    } else {
                        end
                    };
                    divergent_until = reach.max(divergent_until);
                    false
                }
                _ => false,
            };
            if takes_derivative && position < divergent_until && outline.at(position + 1) == "(" {
                let message = "a derivative or a mipmap level is undefined where neighbouring \
                    pixels take different branches, though most GPUs agree; work it out before the `if`";
                note = Some(note_at(unit, position, message));
                return;
            }
        }
    });
    note
}

/// Looks at the fragment and the vertex stage.
fn with_units(shader: &Shader, build: Build, look: impl FnOnce(&[Unit; 2])) {
    let codes = [Stage::Fragment, Stage::Vertex].map(|stage| shader.live_code(build, stage));
    if let [Ok(fragment), Ok(vertex)] = &codes {
        look(&[
            Unit::new(shader, build, Stage::Fragment, fragment),
            Unit::new(shader, build, Stage::Vertex, vertex),
        ]);
    }
}

fn note_at(unit: &Unit, position: usize, message: &str) -> String {
    let problem = unit.problem(position, message);
    let line = problem.line.unwrap_or(1);
    format!("{}:{line}: {}", problem.file, problem.message)
}

fn beyond_es2(unit: &Unit) -> Vec<String> {
    let outline = &unit.outline;
    let mut notes = Vec::new();
    for (_, storage, kind, least) in ES2_MINIMUMS.iter().filter(|row| row.0 == unit.stage) {
        let own = outline.globals(*storage);
        let own: Vec<_> = own
            .filter(|found| unit.is_the_users(found.position))
            .collect();
        let vectors = own
            .iter()
            .map(|found| unit.vectors(found))
            .sum::<f64>()
            .ceil();
        if vectors > *least {
            let message = format!(
                "this stage has {vectors} {kind} vectors, and ES 2.0 promises only {least}"
            );
            notes.push(note_at(unit, own[0].position, &message));
        }
    }
    if unit.stage == Stage::Vertex {
        return notes;
    }
    // Section 4.5.2 of the same specification.
    if let Some(position) = unit.users_code().find(|&at| outline.at(at) == "highp") {
        let message = "ES 2.0 does not promise `highp` here, and a GPU without it refuses the \
            shader; ask `#ifdef GL_FRAGMENT_PRECISION_HIGH`";
        notes.push(note_at(unit, position, message));
    }
    // Its Appendix A, and https://github.com/picolove/picolove/issues/63 on a Raspberry Pi.
    let steady = steady_names(unit, false);
    let mut indices = unit.users_code().filter(|&at| outline.at(at) == "[");
    if let Some(position) = indices.find(|&bracket| varies(unit, &steady, bracket)) {
        let message = "ES 2.0 promises only constants and loop counters as an index, and some \
            drivers refuse any other; loop over the array, and pick with `if`";
        notes.push(note_at(unit, position, message));
    }
    notes
}

/// The names of the constants and loop counters, and of the uniforms if they count too.
fn steady_names<'a>(unit: &Unit<'a>, with_uniforms: bool) -> HashSet<&'a str> {
    let variables = unit.outline.variables.iter();
    let steady = variables.filter(|variable| match variable.storage {
        Some((Storage::Const, _)) => true,
        Some((Storage::Uniform, _)) => with_uniforms,
        _ => variable.scope == Scope::Local && variable.semicolon.is_none(),
    });
    steady.map(|variable| variable.name).collect()
}

/// Whether the brackets that open at a position hold a variable that is not steady.
fn varies(unit: &Unit, steady: &HashSet<&str>, bracket: usize) -> bool {
    let outline = &unit.outline;
    (bracket..outline.closing(bracket)).any(|position| {
        let token = outline.tokens[position];
        let is_variable = token.kind == Kind::Word
            && outline.at(position - 1) != "."
            && outline.at(position + 1) != "(";
        is_variable && !steady.contains(token.text) && !token.text.starts_with("gl_Max")
    })
}

/// https://github.com/DrDesten/DrDestens_McShader/issues/26
fn own_noise(unit: &Unit) -> Option<String> {
    let function = ["noise1", "noise2", "noise3", "noise4"]
        .iter()
        .find_map(|name| unit.outline.function(name))?;
    let name = function.name;
    let message = format!("macOS has `{name}` built in, and refuses another; rename it");
    Some(note_at(unit, function.position, &message))
}

/// https://github.com/YoYoGames/GameMaker-Bugs/issues/13864
fn uniform_in_both_stages([fragment, vertex]: &[Unit; 2]) -> Option<String> {
    let uniforms = vertex.outline.globals(Storage::Uniform);
    let in_vertex: HashSet<&str> = uniforms.map(|uniform| uniform.name).collect();
    let mut uniforms = fragment.outline.globals(Storage::Uniform);
    let shared = uniforms.find(|uniform| in_vertex.contains(uniform.name))?;
    let message = format!(
        "`{}` is in both stages, and on Windows is reported to reach only the vertex stage; give \
         each stage a uniform of its own",
        shared.name
    );
    Some(note_at(fragment, shared.position, &message))
}

/// https://github.com/YoYoGames/GameMaker-Bugs/issues/1867
fn struct_uniform(unit: &Unit) -> Option<String> {
    let uniform = unit.outline.globals(Storage::Uniform).find(|uniform| {
        ValueType::named(uniform.type_name).is_none()
            && unit.members(uniform.type_name).next().is_some()
    })?;
    let message = format!(
        "`{}` is a struct, whose members are reported not to be settable on Windows; make each a \
         uniform of its own",
        uniform.name
    );
    Some(note_at(unit, uniform.position, &message))
}
