//! The uniforms that a shader declares, whether or not the driver keeps them.

use std::collections::{HashMap, HashSet};

use super::outline::{Outline, Scope, Storage, Variable};
use super::scanner::Kind;
use super::types::{ValueType, is_sampler};
use super::{Define, Source, Stage};

#[derive(Debug, Clone, PartialEq)]
pub struct Declared {
    pub name: String,
    pub type_name: String,
    pub is_array: bool,
    /// An array's length, where it is a number or a name for one.
    pub length: Option<usize>,
    pub has_initialiser: bool,
    /// The initial value, where it is certain without compiling.
    pub initial: Option<Vec<f64>>,
}

#[derive(Debug, Clone, Default)]
pub struct Interface {
    /// In the order of the source.
    pub uniforms: Vec<Declared>,
    /// The members of every struct.
    pub fields: HashSet<String>,
    /// What to say if the shader turns out to use a sampler that is not for a plain 2D image.
    pub odd_sampler: Option<String>,
}

impl Interface {
    pub fn of(source: &Source, defines: &[Define]) -> Interface {
        let mut interface = Interface::default();
        let mut seen = HashSet::new();
        for stage in [Stage::Fragment, Stage::Vertex] {
            let Some(part) = source.part(stage) else {
                continue;
            };
            let outline = source.outline(stage);
            let (mut constants, mut initials) = (constants(&outline), plain_initials(&outline));
            constants.extend(
                defines
                    .iter()
                    .map(|define| (define.name.as_str(), define.value.as_str())),
            );
            for uniform in outline
                .globals(Storage::Uniform)
                .filter(|uniform| seen.insert(uniform.name))
            {
                let Variable {
                    name, type_name, ..
                } = *uniform;
                if is_sampler(type_name)
                    && type_name != "sampler2D"
                    && interface.odd_sampler.is_none()
                {
                    let line = part.line_number(outline.tokens[uniform.position].line);
                    interface.odd_sampler = Some(format!(
                        "{}:{line}: `{name}` is a {type_name}. quadfx feeds plain 2D images only, \
                         and has no cube, volume, array or depth textures",
                        part.file
                    ));
                }
                interface.uniforms.push(Declared {
                    name: name.into(),
                    type_name: type_name.into(),
                    is_array: uniform.array.is_some(),
                    length: array_length(&outline, &constants, uniform),
                    has_initialiser: uniform.initialiser.is_some(),
                    initial: initials.remove(name),
                });
            }
            let fields = outline
                .variables
                .iter()
                .filter(|variable| matches!(variable.scope, Scope::Field(_)));
            interface
                .fields
                .extend(fields.map(|field| field.name.to_owned()));
        }
        interface
    }

    pub fn find(&self, name: &str) -> Option<&Declared> {
        self.uniforms.iter().find(|uniform| uniform.name == name)
    }
}

/// The macros and constants that stand for a single token, the same one in every `#if` branch.
pub(super) fn constants<'a>(outline: &Outline<'a>) -> HashMap<&'a str, &'a str> {
    let macros = outline.defines().filter(|define| define.tokens.len() == 4);
    let macros = macros.map(|define| (define.subject, outline.at(define.tokens.end - 1)));
    let constants = outline.globals(Storage::Const).filter_map(|constant| {
        let initialiser = constant
            .initialiser
            .clone()
            .filter(|tokens| tokens.len() == 2)?;
        Some((constant.name, outline.at(initialiser.end - 1)))
    });
    let mut values = HashMap::new();
    for (name, value) in macros.chain(constants) {
        let known = values.entry(name).or_insert(value);
        *known = if *known == value { value } else { "" };
    }
    values
}

pub(super) fn array_length(
    outline: &Outline,
    constants: &HashMap<&str, &str>,
    variable: &Variable,
) -> Option<usize> {
    let size = outline.at(variable.array.clone().filter(|size| size.len() == 1)?.start);
    constants.get(size).unwrap_or(&size).parse().ok()
}

/// The initial values that we can send in the compiler's place: those in plain numbers, of
/// uniforms that are declared once, in a statement that has no other kind.
pub(super) fn plain_initials<'a>(outline: &Outline<'a>) -> HashMap<&'a str, Vec<f64>> {
    let uniforms: Vec<&Variable> = outline.globals(Storage::Uniform).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for uniform in &uniforms {
        *counts.entry(uniform.name).or_default() += 1;
    }
    let plain = |uniform: &&Variable<'a>| {
        Some((
            uniform.name,
            literal_values(outline, uniform).filter(|_| counts[uniform.name] == 1)?,
        ))
    };
    let statement = |uniforms: &[&Variable<'a>]| {
        uniforms
            .iter()
            .filter(|uniform| uniform.initialiser.is_some())
            .map(plain)
            .collect::<Option<Vec<_>>>()
    };
    uniforms
        .chunk_by(|a, b| a.storage == b.storage)
        .filter_map(statement)
        .flatten()
        .collect()
}

/// The components of an initialiser such as `-1.5`, `vec3(0.5)` or `vec2(1.0, 2.0)`.
fn literal_values(outline: &Outline, variable: &Variable) -> Option<Vec<f64>> {
    let kind = ValueType::named(variable.type_name).filter(|_| variable.array.is_none())?;
    let mut values = Vec::new();
    for position in variable.initialiser.clone()?.skip(1) {
        let (before, token) = (outline.at(position - 1), outline.tokens[position]);
        match token.text {
            "(" | ")" | "," => {}
            _ if before == "=" && token.text == variable.type_name => {}
            "-" if matches!(before, "=" | "(" | ",")
                && outline.tokens.get(position + 1)?.kind == Kind::Number => {}
            "true" | "false" => values.push(f64::from(token.text == "true")),
            number if token.kind == Kind::Number => {
                let value: f64 = number.trim_end_matches(['f', 'F', 'u', 'U']).parse().ok()?;
                values.push(if before == "-" { -value } else { value });
            }
            _ => return None,
        }
    }
    match values[..] {
        [value] if kind.columns == 1 => Some(vec![value; kind.rows]),
        _ => (values.len() == kind.components()).then_some(values),
    }
}
