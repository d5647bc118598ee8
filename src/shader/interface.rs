//! The uniforms that a shader declares, whether or not the driver keeps them.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};

use super::Source;
use super::outline::{Outline, Scope, Storage, Variable};
use super::scanner::Kind;
use super::types::{ValueType, is_sampler};

#[derive(Debug, Clone, PartialEq)]
pub struct Declared {
    pub name: String,
    pub type_name: String,
    pub is_array: bool,
    /// An array's length, where it is a number or a name for one.
    pub length: Option<usize>,
    /// The initial value, where it is written in plain numbers.
    pub initial: Option<Vec<f64>>,
}

#[derive(Debug, Clone, Default)]
pub struct Interface {
    /// In the order of the source.
    pub uniforms: Vec<Declared>,
    /// The members of every struct.
    pub fields: HashSet<String>,
}

impl Interface {
    pub fn of(source: &Source) -> Result<Interface> {
        let mut interface = Interface::default();
        let mut seen = HashSet::new();
        for part in source.parts() {
            let outline = Outline::of(&part.cleaned);
            let constants = constants(&outline);
            for uniform in outline.globals(Storage::Uniform).filter(|uniform| seen.insert(uniform.name)) {
                let Variable { name, type_name, .. } = uniform;
                if is_sampler(type_name) && *type_name != "sampler2D" {
                    let line = part.lines_before + outline.tokens[uniform.position].line + 1;
                    bail!(
                        "{}:{line}: `{name}` is a {type_name}. quadfx feeds plain 2D images only, \
                         and has no cube, volume, array or depth textures",
                        part.file
                    );
                }
                let size = uniform.array.clone().map(|size| outline.join(size));
                interface.uniforms.push(Declared {
                    name: name.to_string(),
                    type_name: type_name.to_string(),
                    is_array: size.is_some(),
                    length: size.and_then(|size| constants.get(size.as_str()).unwrap_or(&size.as_str()).parse().ok()),
                    initial: literal_values(&outline, uniform),
                });
            }
            let fields = outline.variables.iter().filter(|variable| matches!(variable.scope, Scope::Field(_)));
            interface.fields.extend(fields.map(|field| field.name.to_owned()));
        }
        Ok(interface)
    }

    pub fn find(&self, name: &str) -> Option<&Declared> {
        self.uniforms.iter().find(|uniform| uniform.name == name)
    }
}

/// The macros and constants that stand for a single token.
fn constants<'a>(outline: &Outline<'a>) -> HashMap<&'a str, &'a str> {
    let macros = outline.defines().filter(|define| define.tokens.len() == 4);
    let macros = macros.map(|define| (define.subject, outline.at(define.tokens.end - 1)));
    let constants = outline.globals(Storage::Const).filter_map(|constant| {
        let initialiser = constant.initialiser.clone().filter(|tokens| tokens.len() == 2)?;
        Some((constant.name, outline.at(initialiser.end - 1)))
    });
    macros.chain(constants).collect()
}

/// The components of an initialiser such as `-1.5`, `vec3(0.5)` or `float[2](1.0, 2.0)`.
pub(super) fn literal_values(outline: &Outline, variable: &Variable) -> Option<Vec<f64>> {
    let kind = ValueType::named(variable.type_name)?;
    let mut values = Vec::new();
    for position in variable.initialiser.clone()?.skip(1) {
        let (before, token) = (outline.at(position - 1), outline.tokens[position]);
        match token.text {
            "(" | ")" | "[" | "]" | "," => {}
            _ if before == "[" || ValueType::named(token.text).is_some() => {}
            "-" if matches!(before, "=" | "(" | ",") && outline.tokens.get(position + 1)?.kind == Kind::Number => {}
            "true" | "false" => values.push(f64::from(token.text == "true")),
            number if token.kind == Kind::Number => {
                let value: f64 = number.trim_end_matches(['f', 'F', 'u', 'U']).parse().ok()?;
                values.push(if before == "-" { -value } else { value });
            }
            _ => return None,
        }
    }
    match values[..] {
        [value] if kind.columns == 1 && variable.array.is_none() => Some(vec![value; kind.rows]),
        [_, ..] if values.len().is_multiple_of(kind.components()) => Some(values),
        _ => None,
    }
}
