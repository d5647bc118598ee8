//! WebGL starts every variable at zero, and some shaders rely on it. Other GL does not.

use std::collections::HashMap;

use super::Glsl;
use super::outline::{Outline, Scope, Storage};
use super::repairs::variable_name;
use super::rewrite::Rewriter;
use super::types::ValueType;

/// Structs within structs double a constructor's length at each level.
const LONGEST_CONSTRUCTOR: usize = 1000;

pub fn zero_variables(rewriter: &mut Rewriter, glsl: Glsl, entry_point: Option<&str>) {
    let outline = rewriter.outline;
    let structs = struct_zeroes(outline);
    zero_in_macros(rewriter, &structs, entry_point);
    for variable in outline
        .variables
        .iter()
        .filter(|variable| variable.initialiser.is_none())
    {
        let Some(zero) = zero_of(variable.type_name, &structs) else {
            continue;
        };
        let name = variable_name(variable.name);
        let statement = match variable.array.clone() {
            None => format!(" {name} = {zero};"),
            Some(size) if size.is_empty() => continue,
            Some(size) => {
                let size = size
                    .map(|position| rewriter.word(position))
                    .collect::<Vec<_>>()
                    .concat();
                format!(
                    " for (int qfx_n = 0; qfx_n < int({size}); qfx_n++) {name}[qfx_n] = {zero};"
                )
            }
        };
        match (variable.scope, variable.storage, variable.semicolon) {
            (Scope::Parameter(function), Some((Storage::Out, _)), _) => {
                if let Some(brace) = outline.functions[function].body {
                    rewriter.append(brace, &statement);
                }
            }
            (Scope::Global | Scope::Local, None, _) if variable.array.is_none() => {
                if matches!(outline.at(variable.position + 1), "," | ";") {
                    rewriter.append(variable.position, &format!(" = {zero}"));
                }
            }
            (Scope::Local, None, Some(semicolon)) => rewriter.append(semicolon, &statement),
            // Only desktop GLSL can run code before main.
            (Scope::Global, None, Some(semicolon)) if !glsl.is_es() => {
                let id = variable.position;
                let call = format!(
                    " bool qfx_zero{id}() {{{statement} return true; }} bool qfx_z{id} = qfx_zero{id}();"
                );
                rewriter.append(semicolon, &call);
            }
            _ => {}
        }
    }
}

/// Short shaders keep loops and blocks in macros. Any other declaration there might be of a
/// parameter or a member, which cannot have a value.
fn zero_in_macros(
    rewriter: &mut Rewriter,
    structs: &HashMap<&str, String>,
    entry_point: Option<&str>,
) {
    let outline = rewriter.outline;
    for define in outline.defines() {
        let body = define.tokens.start + 3..define.tokens.end;
        let Some([first, .., last]) = outline.tokens.get(body.clone()) else {
            continue;
        };
        let inner = Outline::of(&outline.text[first.start..last.start + last.text.len()]);
        // A macro for the entry point's head has no body to add to. The prelude passes it zero.
        if let Some(out) = body
            .clone()
            .find(|&at| outline.at(at) == "out" && Some(outline.at(at - 2)) == entry_point)
        {
            rewriter.replace(out, "inout");
        }
        for variable in inner
            .variables
            .iter()
            .filter(|variable| variable.scope == Scope::Local && variable.storage.is_none())
        {
            if let (Some(zero), "," | ";") = (
                zero_of(variable.type_name, structs),
                inner.at(variable.position + 1),
            ) {
                rewriter.append(body.start + variable.position, &format!(" = {zero}"));
            }
        }
    }
}

fn zero_of(type_name: &str, structs: &HashMap<&str, String>) -> Option<String> {
    ValueType::named(type_name)
        .map(|_| format!("{type_name}(0)"))
        .or_else(|| structs.get(type_name).cloned())
}

/// A constructor for each struct that holds no array and no `#if`.
fn struct_zeroes<'a>(outline: &Outline<'a>) -> HashMap<&'a str, String> {
    let mut zeroes = HashMap::new();
    for fields in outline.variables.chunk_by(|a, b| a.scope == b.scope) {
        let Scope::Field(index) = fields[0].scope else {
            continue;
        };
        let (name, start) = outline.structs[index];
        let mut body = outline.tokens[fields[0].position.min(start)..]
            .iter()
            .take(LONGEST_CONSTRUCTOR);
        let is_plain = body
            .find(|token| matches!(token.text, "}" | "#" | "["))
            .is_some_and(|end| end.text == "}");
        let arguments: Option<Vec<String>> = fields
            .iter()
            .map(|field| zero_of(field.type_name, &zeroes))
            .collect();
        let zero =
            arguments.map(|arguments| format!("{}({})", variable_name(name), arguments.join(", ")));
        match zero.filter(|zero| is_plain && !name.is_empty() && zero.len() <= LONGEST_CONSTRUCTOR)
        {
            Some(zero) => zeroes.insert(name, zero),
            None => zeroes.remove(name),
        };
    }
    zeroes
}
