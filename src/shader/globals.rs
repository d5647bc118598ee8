//! Browsers let a global start from a uniform, as in `float t = time;`, and ES wants a constant.
//! So each such value moves into a function of its own, which `main` calls first.

use std::collections::HashSet;
use std::ops::Range;

use super::outline::{Outline, Scope, Storage};
use super::rewrite::Rewriter;
use super::scanner::Kind;

/// Returns the calls that give the globals their values, in the order of the shader.
pub fn defer_initialisers(rewriter: &mut Rewriter) -> String {
    let outline = rewriter.outline;
    let constants: HashSet<&str> = outline
        .globals(Storage::Const)
        .map(|global| global.name)
        .collect();
    let functions = outline.functions.iter().map(|function| function.name);
    let callables: HashSet<&str> = functions
        .chain(outline.defines().map(|define| define.subject))
        .collect();
    let may_vary = |position: usize| match outline.at(position) {
        _ if outline.tokens[position].kind != Kind::Word => false,
        name if outline.at(position + 1) == "(" => callables.contains(name),
        name => !constants.contains(name),
    };
    let is_conditional = conditional_tokens(outline);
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
        // `main` could not know whether a function inside an `#if` is there to be called.
        if is_conditional[variable.position..=semicolon].contains(&true)
            || !initialiser.clone().any(may_vary)
        {
            continue;
        }
        let function = format!("qfx_set{}", variable.position);
        let assignment = text_of(rewriter, variable.position..initialiser.end);
        rewriter.remove(initialiser);
        rewriter.append(
            semicolon,
            &format!(" void {function}() {{ {assignment}; }}"),
        );
        calls += &format!("{function}(); ");
    }
    calls
}

/// For each token, whether it is in a directive or inside an `#if`.
fn conditional_tokens(outline: &Outline) -> Vec<bool> {
    let mut depth = 0;
    let is_conditional = |position: usize| {
        match [outline.at(position), outline.at(position + 1)] {
            ["#", "if" | "ifdef" | "ifndef"] => depth += 1,
            ["#", "endif"] => depth -= 1,
            _ => {}
        }
        depth > 0 || outline.tokens[position].in_directive
    };
    (0..outline.tokens.len()).map(is_conditional).collect()
}

/// The rewritten tokens on one line. Those that touched still do, as the two halves of `<=` must.
fn text_of(rewriter: &Rewriter, positions: Range<usize>) -> String {
    let tokens = &rewriter.outline.tokens;
    let word = |position: usize| {
        let token = tokens[position];
        let touches = tokens[position + 1].start == token.start + token.text.len();
        [rewriter.word(position), if touches { "" } else { " " }]
    };
    positions.flat_map(word).collect()
}
