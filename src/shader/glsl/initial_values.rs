//! The initial values of uniforms, where they are certain without compiling.

use std::collections::HashMap;

use super::outline::{Outline, Storage, Variable};
use super::scanner::Kind;
use super::types::ValueType;

/// The initial values that we can send in the compiler's place: those of each declaration that has
/// only plain numbers.
pub fn plain_initials<'a>(outline: &Outline<'a>) -> HashMap<&'a str, Vec<f64>> {
    let uniforms = outline.globals(Storage::Uniform);
    let initialised: Vec<&Variable> = uniforms
        .filter(|uniform| uniform.initialiser.is_some())
        .collect();
    let mut initials = HashMap::new();
    for declaration in initialised.chunk_by(|a, b| a.storage == b.storage) {
        let values: Option<Vec<_>> = declaration
            .iter()
            .map(|uniform| Some((uniform.name, literal_values(outline, uniform)?)))
            .collect();
        initials.extend(values.unwrap_or_default());
    }
    initials
}

/// The components of an initialiser such as `-1.5`, `vec3(0.5)` or `vec2(1.0, 2.0)`.
pub fn literal_values(outline: &Outline, variable: &Variable) -> Option<Vec<f64>> {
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
