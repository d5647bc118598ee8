//! Drivers parse by recursion, and crash on what is too deep. These are far above real use.

use anyhow::{Result, bail};

use super::Part;
use super::scanner::tokenize;

pub const FILE_MIB: u64 = 1;
/// WebGL 2's limit too.
const NAME_CHARACTERS: usize = 1024;
const NESTING: usize = 256;
/// Without a comma or the end of a statement among them.
const EXPRESSION_TOKENS: usize = 8000;

pub fn check(part: &Part) -> Result<()> {
    let (mut depth, mut run) = (0usize, 0);
    for token in tokenize(&part.cleaned) {
        match token.text {
            "(" | "[" | "{" if !token.in_directive => depth += 1,
            ")" | "]" | "}" if !token.in_directive => depth = depth.saturating_sub(1),
            _ => {}
        }
        run = if matches!(token.text, "," | ";" | "#") {
            0
        } else {
            run + 1
        };
        for (count, limit, what) in [
            (token.text.len(), NAME_CHARACTERS, "characters in a name"),
            (depth, NESTING, "levels of brackets"),
            (run, EXPRESSION_TOKENS, "tokens in an expression"),
        ] {
            if count > limit {
                bail!(
                    "{}:{}: the limit is {limit} {what}; split it up",
                    part.file,
                    part.lines_before + token.line + 1
                );
            }
        }
    }
    Ok(())
}
