//! Expands a shader's macros with a bounded effort, to learn how large it really is.
//!
//! No `#if` is evaluated. Every branch is read, and a macro that branches define differently stands
//! for each of its definitions in turn, so the result is at least what any compiler would get.

use std::borrow::Cow;
use std::collections::HashMap;

use super::limits::{EXPANDED_TOKENS, Excess, NESTING};
use super::scanner::Token;

#[derive(Debug, Clone)]
pub struct Expanded<'a> {
    pub text: Cow<'a, str>,
    /// The line of the code that it came from, counted from 0.
    pub line: usize,
}

#[derive(Clone)]
struct Macro<'a> {
    /// `None` for a macro without brackets.
    parameters: Option<&'a [Token<'a>]>,
    body: &'a [Token<'a>],
    /// The number of the `#if` branch that defines it. Inner branches have higher numbers.
    branch: usize,
}

/// What is still to be read. The stack's top comes next.
enum Pending<'a> {
    Token(Expanded<'a>),
    /// The innermost open macro ends here.
    EndOfMacro,
}

#[derive(Default)]
struct Expander<'a> {
    macros: HashMap<&'a str, Vec<Macro<'a>>>,
    /// The macros being expanded, which do not expand again inside themselves.
    open: Vec<Cow<'a, str>>,
    /// How many arguments are being expanded, one inside the other.
    argument_depth: usize,
    effort: usize,
}

/// `defines` holds only directives, which are read first.
pub fn expand<'a>(
    defines: &'a [Token<'a>],
    code: &'a [Token<'a>],
) -> Result<Vec<Expanded<'a>>, Excess> {
    let same_run = |a: &Token, b: &Token| a.line == b.line || !(a.in_directive || b.in_directive);
    let mut expander = Expander::default();
    let mut result = Vec::new();
    let (mut branches, mut branch_count) = (vec![0], 0);
    for run in defines.chunk_by(same_run).chain(code.chunk_by(same_run)) {
        let directive = if run[0].in_directive {
            run.get(1).map_or("", |name| name.text)
        } else {
            "code"
        };
        if matches!(directive, "else" | "elif" | "endif") && branches.len() > 1 {
            branches.pop();
        }
        if matches!(directive, "if" | "ifdef" | "ifndef" | "else" | "elif") {
            branch_count += 1;
            branches.push(branch_count);
        }
        let branch = branches[branches.len() - 1];
        let tokens = run.iter().map(|token| Expanded {
            text: token.text.into(),
            line: token.line,
        });
        match (directive, run) {
            ("define", [_, _, name, rest @ ..]) => expander.define(name, rest, branch),
            ("undef", [_, _, name, ..]) => {
                // What another branch defined may still hold.
                expander
                    .macros
                    .entry(name.text)
                    .or_default()
                    .retain(|known| known.branch < branch);
            }
            ("code", _) => result.extend(expander.expand(tokens.collect())?),
            ("if" | "elif" | "line", _) => {
                result.extend(expander.expand(tokens.collect())?);
                result.push(Expanded {
                    text: ";".into(),
                    line: run[0].line,
                });
            }
            _ => {}
        }
    }
    Ok(result)
}

impl<'a> Expander<'a> {
    fn define(&mut self, name: &Token<'a>, rest: &'a [Token<'a>], branch: usize) {
        let touches_name =
            |token: &Token| token.text == "(" && token.start == name.start + name.text.len();
        let close = rest.iter().position(|token| token.text == ")");
        let (parameters, body) = match close {
            Some(close) if touches_name(&rest[0]) => (Some(&rest[1..close]), &rest[close + 1..]),
            _ => (None, rest),
        };
        let definitions = self.macros.entry(name.text).or_default();
        definitions.retain(|known| known.branch != branch);
        definitions.push(Macro {
            parameters,
            body,
            branch,
        });
    }

    fn expand(&mut self, tokens: Vec<Expanded<'a>>) -> Result<Vec<Expanded<'a>>, Excess> {
        let mut pending: Vec<Pending> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut result = Vec::new();
        while let Some(token) = self.next(&mut pending) {
            self.spend(1, token.line)?;
            let definitions = self
                .macros
                .get(token.text.as_ref())
                .filter(|_| !self.open.contains(&token.text));
            let definitions = definitions.cloned().unwrap_or_default();
            let wants_arguments = definitions
                .iter()
                .any(|definition| definition.parameters.is_some());
            let arguments = if wants_arguments {
                self.take_arguments(&mut pending)?
            } else {
                None
            };
            if definitions.is_empty() || (wants_arguments && arguments.is_none()) {
                result.push(token);
                continue;
            }
            let mut replacement = Vec::new();
            for (index, definition) in definitions.iter().enumerate() {
                if index > 0 {
                    replacement.push(Expanded {
                        text: ",".into(),
                        line: token.line,
                    });
                }
                self.spend(1, token.line)?;
                replacement.extend(self.substitute(
                    definition,
                    arguments.as_deref().unwrap_or(&[]),
                    token.line,
                )?);
            }
            self.open.push(token.text);
            pending.push(Pending::EndOfMacro);
            pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(result)
    }

    fn next(&mut self, pending: &mut Vec<Pending<'a>>) -> Option<Expanded<'a>> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOfMacro => self.open.pop(),
            };
        }
    }

    /// Takes the arguments of a call, expanded, if a call comes next.
    fn take_arguments(
        &mut self,
        pending: &mut Vec<Pending<'a>>,
    ) -> Result<Option<Vec<Vec<Expanded<'a>>>>, Excess> {
        let upcoming = pending
            .iter()
            .rev()
            .find(|item| matches!(item, Pending::Token(_)));
        if !matches!(upcoming, Some(Pending::Token(token)) if token.text == "(") {
            return Ok(None);
        }
        self.next(pending);
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        while let Some(token) = self.next(pending) {
            self.spend(1, token.line)?;
            if depth == 0 && matches!(token.text.as_ref(), "," | ")") {
                self.argument_depth += 1;
                arguments.push(self.expand(std::mem::take(&mut argument))?);
                self.argument_depth -= 1;
                if token.text == ")" {
                    break;
                }
            } else {
                depth += i32::from(token.text == "(") - i32::from(token.text == ")");
                argument.push(token);
            }
        }
        Ok(Some(arguments))
    }

    /// A macro's body with its arguments put in, and with the tokens on both sides of `##` joined.
    fn substitute(
        &mut self,
        definition: &Macro<'a>,
        arguments: &[Vec<Expanded<'a>>],
        line: usize,
    ) -> Result<Vec<Expanded<'a>>, Excess> {
        let names = definition
            .parameters
            .unwrap_or(&[])
            .iter()
            .step_by(2)
            .map(|name| name.text);
        let by_name: HashMap<&str, &Vec<Expanded>> = names.zip(arguments).collect();
        let mut result: Vec<Expanded> = Vec::new();
        let mut joins = false;
        for token in definition.body {
            if token.text == "#" {
                joins = true;
                continue;
            }
            let itself = [Expanded {
                text: token.text.into(),
                line,
            }];
            let mut tokens = by_name
                .get(token.text)
                .map_or(&itself[..], |argument| argument);
            if let (true, Some(left), [right, rest @ ..]) = (joins, result.last_mut(), tokens) {
                left.text.to_mut().push_str(&right.text);
                tokens = rest;
            }
            joins = false;
            // Joining can make one token as long as many.
            let long_names: usize = result
                .last()
                .into_iter()
                .chain(tokens)
                .map(|token| token.text.len() / 64)
                .sum();
            self.spend(tokens.len() + long_names, line)?;
            result.extend_from_slice(tokens);
        }
        Ok(result)
    }

    fn spend(&mut self, effort: usize, line: usize) -> Result<(), Excess> {
        self.effort += effort;
        if self.effort > EXPANDED_TOKENS {
            return Err(Excess {
                line,
                limit: EXPANDED_TOKENS,
                of_what: "tokens in expanding the macros",
            });
        }
        if self.open.len() + self.argument_depth > NESTING {
            return Err(Excess {
                line,
                limit: NESTING,
                of_what: "levels of macros",
            });
        }
        Ok(())
    }
}
