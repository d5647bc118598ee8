//! Browsers let a global start from a uniform, as in `float t = time;`, and ES wants a constant.
//! So each such value moves into a function of its own, which `main` calls first.

use std::collections::HashSet;

use crate::shader::glsl::outline::{Scope, Storage};
use crate::shader::glsl::rewrite::Rewriter;
use crate::shader::glsl::scanner::Kind;

/// Returns the calls that give the globals their values, in the order of the shader.
pub fn defer_initialisers(rewriter: &mut Rewriter) -> String {
    let outline = rewriter.outline;
    let constants: HashSet<&str> = outline
        .globals(Storage::Const)
        .map(|global| global.name)
        .collect();
    let functions = outline.functions.iter().map(|function| function.name);
    let callables: HashSet<&str> = functions.collect();
    let may_vary = |position: usize| match outline.at(position) {
        _ if outline.tokens[position].kind != Kind::Word => false,
        name if outline.at(position + 1) == "(" => callables.contains(name),
        name => !constants.contains(name),
    };
    let mut calls = String::new();
    for variable in &outline.variables {
        let (Scope::Global, None, None, Some(initialiser), Some(semicolon)) = (
            variable.scope,
            variable.storage,
            &variable.array,
            variable.initialiser.clone(),
            variable.semicolon,
        ) else {
            continue;
        };
        if !initialiser.clone().any(may_vary) {
            continue;
        }
        let function = format!("qfx_set{}", variable.position);
        let assignment = rewriter.text_of(variable.position..initialiser.end);
        rewriter.remove(initialiser);
        rewriter.append(
            semicolon,
            &format!(" void {function}() {{ {assignment}; }}"),
        );
        calls += &format!("{function}(); ");
    }
    calls
}
