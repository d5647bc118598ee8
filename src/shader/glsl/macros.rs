//! Expands macros by C's rules, with a bounded effort.

use std::borrow::Cow;
use std::collections::HashMap;

use super::limits::{EXPANDED_TOKENS, Excess, NESTING};
use super::scanner::Token;

/// A token on its way through the preprocessor.
#[derive(Clone)]
pub struct Piece<'a> {
    pub text: Cow<'a, str>,
    /// Counted from 0. What a macro expands to is on the line of its name.
    pub line: usize,
    /// Whether a space goes before it. The two characters of `<=` have none between them.
    pub is_spaced: bool,
    /// A macro's name that was met inside that macro is never expanded again.
    is_final: bool,
}

impl<'a> Piece<'a> {
    pub fn all(tokens: &[Token<'a>]) -> Vec<Piece<'a>> {
        let mut end_of_last = usize::MAX;
        let mut pieces = Vec::with_capacity(tokens.len());
        for token in tokens {
            pieces.push(Piece {
                text: token.text.into(),
                line: token.line,
                is_spaced: token.start != end_of_last,
                is_final: false,
            });
            end_of_last = token.end();
        }
        pieces
    }
}

#[derive(Clone, Copy)]
struct Macro<'a> {
    /// With the commas between them. `None` for a macro without brackets.
    parameters: Option<&'a [Token<'a>]>,
    body: &'a [Token<'a>],
}

/// What is still to be read. The stack's top comes next.
enum Pending<'a> {
    Piece(Piece<'a>),
    /// The innermost open macro ends here.
    EndOfMacro,
}

#[derive(Default)]
pub struct Macros<'a> {
    by_name: HashMap<&'a str, Macro<'a>>,
    /// The macros that are being expanded.
    open: Vec<Cow<'a, str>>,
    /// How many arguments are being expanded, one inside the other.
    argument_depth: usize,
    effort: usize,
}

impl<'a> Macros<'a> {
    pub fn define(&mut self, name: &Token<'a>, rest: &'a [Token<'a>]) {
        let close = rest.iter().position(|token| token.text == ")");
        let (parameters, body) = match close {
            Some(close) if rest[0].text == "(" && rest[0].start == name.end() => {
                (Some(&rest[1..close]), &rest[close + 1..])
            }
            _ => (None, rest),
        };
        self.by_name.insert(name.text, Macro { parameters, body });
    }

    pub fn undefine(&mut self, name: &str) {
        self.by_name.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn expand(&mut self, pieces: Vec<Piece<'a>>) -> Result<Vec<Piece<'a>>, Excess> {
        let mut result = Vec::with_capacity(pieces.len());
        let mut pending: Vec<Pending> = pieces.into_iter().rev().map(Pending::Piece).collect();
        while let Some(mut piece) = self.next(&mut pending) {
            self.spend(1, piece.line)?;
            let definition = self.by_name.get(&*piece.text).copied();
            piece.is_final |= definition.is_some() && self.open.contains(&piece.text);
            let Some(definition) = definition.filter(|_| !piece.is_final) else {
                result.push(piece);
                continue;
            };
            let arguments = match definition.parameters {
                Some(parameters) => self.take_arguments(&mut pending, parameters)?,
                None => Some(Vec::new()),
            };
            let Some(arguments) = arguments else {
                result.push(piece);
                continue;
            };
            let replacement = self.substitute(definition, arguments, piece.line)?;
            // `-X-` with an empty X must not become `--`.
            if let Some(following) = upcoming(&mut pending) {
                following.is_spaced = true;
            }
            self.open.push(piece.text);
            pending.push(Pending::EndOfMacro);
            pending.extend(replacement.into_iter().rev().map(Pending::Piece));
        }
        Ok(result)
    }

    fn next(&mut self, pending: &mut Vec<Pending<'a>>) -> Option<Piece<'a>> {
        loop {
            match pending.pop()? {
                Pending::Piece(piece) => return Some(piece),
                Pending::EndOfMacro => self.open.pop(),
            };
        }
    }

    /// Takes the arguments of a call, if one with the right number of them comes next. Any other
    /// call is left for the compiler to refuse.
    fn take_arguments(
        &mut self,
        pending: &mut Vec<Pending<'a>>,
        parameters: &[Token],
    ) -> Result<Option<Vec<Vec<Piece<'a>>>>, Excess> {
        if upcoming(pending).is_none_or(|piece| piece.text != "(") {
            return Ok(None);
        }
        let (mut arguments, mut argument) = (Vec::new(), Vec::new());
        let mut depth = 0;
        for index in (0..pending.len()).rev() {
            let Pending::Piece(piece) = &pending[index] else {
                continue;
            };
            self.spend(1, piece.line)?;
            match (&*piece.text, depth) {
                ("(", 0) => {}
                ("," | ")", 1) => arguments.push(std::mem::take(&mut argument)),
                _ => argument.push(piece.clone()),
            }
            depth += i32::from(piece.text == "(") - i32::from(piece.text == ")");
            if depth == 0 {
                if arguments.len() != parameters.len() / 2 + 1 {
                    break;
                }
                while pending.len() > index {
                    self.next(pending);
                }
                return Ok(Some(arguments));
            }
        }
        Ok(None)
    }

    /// A macro's body with its arguments put in, and with the tokens on both sides of `##` joined.
    fn substitute(
        &mut self,
        definition: Macro<'a>,
        arguments: Vec<Vec<Piece<'a>>>,
        line: usize,
    ) -> Result<Vec<Piece<'a>>, Excess> {
        let names = definition.parameters.unwrap_or(&[]).iter().step_by(2);
        let by_name: HashMap<&str, Vec<Piece>> =
            names.map(|name| name.text).zip(arguments).collect();
        let body = Piece::all(definition.body);
        let is_hash = |index: usize| body.get(index).is_some_and(|piece| piece.text == "#");
        let mut result: Vec<Piece> = Vec::new();
        let mut follows_argument = false;
        for (index, piece) in body.iter().enumerate() {
            if is_hash(index) {
                continue;
            }
            let joins_left = is_hash(index.wrapping_sub(1));
            let argument = by_name.get(&*piece.text);
            let mut pieces = match argument {
                None => vec![piece.clone()],
                Some(argument) if joins_left || is_hash(index + 1) => argument.clone(),
                Some(argument) => {
                    self.argument_depth += 1;
                    let expanded = self.expand(argument.clone())?;
                    self.argument_depth -= 1;
                    expanded
                }
            };
            self.spend(pieces.len(), line)?;
            if let Some(first) = pieces.first_mut() {
                first.is_spaced |= argument.is_some() || follows_argument;
                if joins_left && let Some(left) = result.last_mut() {
                    left.text.to_mut().push_str(&pieces.remove(0).text);
                    // Joining can make one token as long as many.
                    let length = left.text.len();
                    self.spend(length, line)?;
                }
            }
            follows_argument = argument.is_some();
            result.extend(pieces.into_iter().map(|piece| Piece { line, ..piece }));
        }
        Ok(result)
    }

    fn spend(&mut self, effort: usize, line: usize) -> Result<(), Excess> {
        self.effort += effort;
        let depth = self.open.len() + self.argument_depth;
        let tokens = "tokens in expanding the macros";
        Excess::check(line, self.effort, EXPANDED_TOKENS, tokens)?;
        Excess::check(line, depth, NESTING, "levels of macros")
    }
}

fn upcoming<'a, 'b>(pending: &'b mut [Pending<'a>]) -> Option<&'b mut Piece<'a>> {
    pending.iter_mut().rev().find_map(|item| match item {
        Pending::Piece(piece) => Some(piece),
        Pending::EndOfMacro => None,
    })
}
