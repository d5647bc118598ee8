//! Compilers work by recursion and inline every call, so they crash or hang on what is too deep or
//! too large. These limits are far above real use.

use std::collections::HashMap;

use super::outline::{Outline, Storage};

pub const FILE_MIB: u64 = 1;
/// Projects keep maps and other data in Lua files too.
pub const LUA_FILE_MIB: u64 = 64;
/// WebGL 2's limit too.
const NAME_CHARACTERS: usize = 1024;
pub(super) const NESTING: usize = 256;
/// Without a comma or the end of a statement among them.
const EXPRESSION_TOKENS: usize = 8000;
pub(super) const EXPANDED_TOKENS: usize = 2_000_000;
const UNIFORM_ELEMENTS: usize = 65_536;
/// A driver may write out an instruction for each element of any other array.
const ARRAY_ELEMENTS: usize = 16_384;
const INLINED_TOKENS: usize = 500_000;

/// A limit that was passed.
#[derive(Debug)]
pub struct Excess {
    /// Counted from 0.
    pub line: usize,
    pub message: String,
}

impl Excess {
    pub(super) fn check(line: usize, count: usize, limit: usize, unit: &str) -> Result<(), Excess> {
        if count <= limit {
            return Ok(());
        }
        let message = format!("the limit is {limit} {unit}");
        Err(Excess { line, message })
    }
}

/// Takes the outline of preprocessed text.
pub fn check(outline: &Outline) -> Result<(), Excess> {
    check_expressions(outline)?;
    for variable in &outline.variables {
        let limit = if variable.is_global(Storage::Uniform) {
            UNIFORM_ELEMENTS
        } else {
            ARRAY_ELEMENTS
        };
        let (line, length) = (outline.line(variable.position), variable.length);
        Excess::check(line, length.unwrap_or(0), limit, "elements in an array")?;
    }
    check_inlining(outline)
}

fn check_expressions(outline: &Outline) -> Result<(), Excess> {
    let (mut depth, mut run) = (0usize, 0);
    for token in &outline.tokens {
        run += 1;
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "," | ";" => run = 0,
            _ => {}
        }
        let (line, length) = (token.line, token.text.len());
        Excess::check(line, length, NAME_CHARACTERS, "characters in a name")?;
        Excess::check(line, depth, NESTING, "levels of brackets")?;
        let unit = "tokens in an expression, with its macros expanded";
        Excess::check(line, run, EXPRESSION_TOKENS, unit)?;
    }
    Ok(())
}

/// Adds up the size of each function with all its calls written out. Of several overloads, a call
/// counts as the largest.
fn check_inlining(outline: &Outline) -> Result<(), Excess> {
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    for function in &outline.functions {
        let mut size = 0;
        for position in outline.body_of(function) {
            let name = outline.at(position);
            // An overload that calls its own name mostly means the smallest of them.
            let is_call = outline.at(position + 1) == "(" && name != function.name;
            size += sizes.get(name).filter(|_| is_call).unwrap_or(&1);
            let unit = "tokens in a function, with its calls written out";
            Excess::check(outline.line(position), size, INLINED_TOKENS, unit)?;
        }
        let largest = sizes.entry(function.name).or_default();
        *largest = size.max(*largest);
    }
    Ok(())
}
