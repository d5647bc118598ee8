//! Gives a value to each variable that is declared without one. WebGL starts them all at zero, and
//! some shaders rely on it. Other GL leaves them undefined.

use std::collections::HashMap;

use crate::shader::glsl::outline::{Scope, Storage, Variable};
use crate::shader::glsl::rewrite::Rewriter;
use crate::shader::glsl::types::ValueType;

/// Structs within structs double a constructor's length at each level.
const LONGEST_CONSTRUCTOR: usize = 1000;
/// Stands in a constructor for the number that fills it.
const NUMBER: &str = "@";

/// `number_for` writes the number that fills a variable. Returns the calls that set the globals.
pub fn initialise_variables(
    text: &mut Rewriter,
    number_for: &mut dyn FnMut(&Variable) -> String,
) -> String {
    let outline = text.outline;
    let constructors = Constructors::of(text);
    let mut calls = String::new();
    for variable in &outline.variables {
        let is_unset = match (variable.scope, variable.storage) {
            (Scope::Parameter(_), Some((Storage::Out, _))) => true,
            (Scope::Global | Scope::Local, None) => variable.initialiser.is_none(),
            _ => false,
        };
        if !is_unset {
            continue;
        }
        let Some(value) = constructors.filled(variable.type_name, || number_for(variable)) else {
            continue;
        };
        let name = text.word(variable.position);
        let statement = match variable.array.clone() {
            None => format!(" {name} = {value};"),
            Some(size) if size.is_empty() => continue,
            Some(size) => {
                let size = text.text_of(size);
                format!(
                    " for (int qfx_n = 0; qfx_n < int({size}); qfx_n++) {name}[qfx_n] = {value};"
                )
            }
        };
        match (variable.scope, variable.semicolon) {
            (Scope::Parameter(function), _) => {
                if let Some(brace) = outline.functions[function].body {
                    text.append(brace, &statement);
                }
            }
            (Scope::Local, _) if variable.array.is_none() => {
                if matches!(outline.at(variable.position + 1), "," | ";") {
                    text.append(variable.position, &format!(" = {value}"));
                }
            }
            (Scope::Local, Some(semicolon)) => text.append(semicolon, &statement),
            // Only a constant can start a global, so a function sets it.
            (Scope::Global, Some(semicolon)) => {
                let function = format!("qfx_fill{}", variable.position);
                text.append(semicolon, &format!(" void {function}() {{{statement} }}"));
                calls += &format!("{function}(); ");
            }
            _ => {}
        }
    }
    calls
}

/// How to make a value of each struct that has a name and holds no array.
pub struct Constructors<'a>(HashMap<&'a str, String>);

impl<'a> Constructors<'a> {
    pub fn of(text: &Rewriter<'a>) -> Constructors<'a> {
        let mut constructors = Constructors(HashMap::new());
        for fields in text.outline.variables.chunk_by(|a, b| a.scope == b.scope) {
            let Scope::Field(index) = fields[0].scope else {
                continue;
            };
            let (name, position) = text.outline.structs[index];
            let arguments: Option<Vec<String>> = fields
                .iter()
                .map(|field| {
                    constructors
                        .pattern(field.type_name)
                        .filter(|_| field.array.is_none())
                })
                .collect();
            match arguments.map(|arguments| arguments.join(", ")) {
                Some(arguments) if !name.is_empty() && arguments.len() <= LONGEST_CONSTRUCTOR => {
                    let pattern = format!("{}({arguments})", text.word(position));
                    constructors.0.insert(name, pattern)
                }
                _ => constructors.0.remove(name),
            };
        }
        constructors
    }

    /// A value of a type with one number in all its components, if such a value can be written.
    pub fn filled(&self, type_name: &str, number: impl FnOnce() -> String) -> Option<String> {
        Some(self.pattern(type_name)?.replace(NUMBER, &number()))
    }

    fn pattern(&self, type_name: &str) -> Option<String> {
        match ValueType::named(type_name) {
            Some(_) => Some(format!("{type_name}({NUMBER})")),
            None => self.0.get(type_name).cloned(),
        }
    }
}
