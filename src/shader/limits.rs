//! Compilers work by recursion and inline every call, so they crash or hang on what is too deep or
//! too large. These limits are far above real use.

use std::collections::HashMap;

use super::expansion::{self, Expanded};
use super::problem::{Problem, Refusal};
use super::scanner::tokenize;
use super::{Define, Part, Source};

pub const FILE_MIB: u64 = 1;
/// Projects keep maps and other data in Lua files too.
pub const LUA_FILE_MIB: u64 = 64;
/// WebGL 2's limit too.
const NAME_CHARACTERS: usize = 1024;
pub(super) const NESTING: usize = 256;
/// Without a comma or the end of a statement among them.
const EXPRESSION_TOKENS: usize = 8000;
pub(super) const EXPANDED_TOKENS: usize = 2_000_000;
const ARRAY_ELEMENTS: usize = 1_000_000;
const INLINED_TOKENS: usize = 20_000_000;

/// A limit that was passed, on a line that is counted from 0.
pub(super) struct Excess {
    pub line: usize,
    pub limit: usize,
    pub of_what: &'static str,
}

pub fn check(source: &Source, defines: &[Define]) -> Result<(), Refusal> {
    for part in source.parts() {
        check_part(part, defines).map_err(
            |Excess {
                 line,
                 limit,
                 of_what,
             }| {
                let problem = Problem::at(part, line, &format!("the limit is {limit} {of_what}"));
                Refusal {
                    is_gpu_limit: false,
                    heading: format!("{} is too large to compile", part.file),
                    problems: vec![problem.with_fix("split it up, or use a loop or a function")],
                }
            },
        )?;
    }
    Ok(())
}

/// For a shader that is only a part of its file.
pub(super) fn check_size(part: &Part) -> anyhow::Result<()> {
    let (file, line) = (&part.file, part.line_number(0));
    anyhow::ensure!(
        part.bytes.len() as u64 <= FILE_MIB << 20,
        "{file}:{line}: the shader is larger than the limit of {FILE_MIB} MiB"
    );
    Ok(())
}

fn check_part(part: &Part, defines: &[Define]) -> Result<(), Excess> {
    let directives: String = defines.iter().map(Define::directive).collect();
    let (directives, code) = (tokenize(&directives), tokenize(&part.cleaned));
    let tokens = expansion::expand(&directives, &code)?;
    check_expressions(&tokens)?;
    check_arrays(&tokens)?;
    check_inlining(&tokens)
}

fn check_arrays(tokens: &[Expanded]) -> Result<(), Excess> {
    let is_too_long = |pair: &&[Expanded]| {
        pair[0].text == "["
            && pair[1]
                .text
                .parse()
                .is_ok_and(|length: usize| length > ARRAY_ELEMENTS)
    };
    match tokens.windows(2).find(is_too_long) {
        Some(pair) => Err(Excess {
            line: pair[0].line,
            limit: ARRAY_ELEMENTS,
            of_what: "elements in an array",
        }),
        None => Ok(()),
    }
}

fn check_expressions(tokens: &[Expanded]) -> Result<(), Excess> {
    let (mut depth, mut run) = (0usize, 0);
    for Expanded { text, line } in tokens {
        match text.as_ref() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        run = if matches!(text.as_ref(), "," | ";") {
            0
        } else {
            run + 1
        };
        for (count, limit, of_what) in [
            (text.len(), NAME_CHARACTERS, "characters in a name"),
            (depth, NESTING, "levels of brackets"),
            (
                run,
                EXPRESSION_TOKENS,
                "tokens in an expression, with its macros expanded",
            ),
        ] {
            if count > limit {
                return Err(Excess {
                    line: *line,
                    limit,
                    of_what,
                });
            }
        }
    }
    Ok(())
}

/// Adds up the size of each function with all its calls written out. Of several overloads, a call
/// counts as the largest.
fn check_inlining(tokens: &[Expanded]) -> Result<(), Excess> {
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    let (mut function, mut size, mut braces) = ("", 0, 0usize);
    for pair in tokens.windows(2) {
        let (text, is_call) = (pair[0].text.as_ref(), pair[1].text == "(");
        match text {
            _ if braces == 0 && is_call => (function, size) = (text, 0),
            "{" => braces += 1,
            "}" => {
                braces = braces.saturating_sub(1);
                if braces == 0 {
                    let largest = sizes.entry(function).or_default();
                    *largest = size.max(*largest);
                }
            }
            // An overload that calls its own name mostly means the smallest of them.
            _ if is_call && text != function => size += sizes.get(text).unwrap_or(&1),
            _ => size += 1,
        }
        if size > INLINED_TOKENS {
            let of_what = "tokens in a function, with its calls written out";
            return Err(Excess {
                line: pair[0].line,
                limit: INLINED_TOKENS,
                of_what,
            });
        }
    }
    Ok(())
}
