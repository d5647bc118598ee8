//! Evaluates `#if` and expands macros, so that all later steps see only the code that is compiled.
//!
//! Each token stays on its line. Directives that are meant for the compiler stay too, and one that
//! makes no sense becomes an `#error`, so that a compiler reports it in its place.

use super::integers;
use super::limits::Excess;
use super::macros::{Macros, Piece};
use super::scanner::{Token, tokenize};

/// Both texts are [cleaned](super::scanner::clean), and `predefined` holds only `#define` lines.
pub fn preprocess(predefined: &str, text: &str) -> Result<String, Excess> {
    let (predefined, tokens) = (tokenize(predefined), tokenize(text));
    let mut preprocessor = Preprocessor::default();
    // A run is one directive, or all the code between two.
    let same_run = |a: &Token, b: &Token| a.line == b.line || !(a.in_directive || b.in_directive);
    for run in predefined
        .chunk_by(same_run)
        .chain(tokens.chunk_by(same_run))
    {
        if run[0].in_directive {
            preprocessor.directive(run)?;
        } else if preprocessor.is_live() {
            let expanded = preprocessor.macros.expand(Piece::all(run))?;
            preprocessor.write(&expanded);
        }
    }
    preprocessor.move_to(text.matches('\n').count());
    if !preprocessor.conditions.is_empty() {
        preprocessor.output += "\n#error an #if has no #endif\n";
    }
    Ok(preprocessor.output)
}

/// The state of an open `#if`.
#[derive(Clone, Copy, PartialEq)]
enum Condition {
    /// The current branch is the one that counts.
    Live,
    /// No branch has been taken yet.
    Waiting,
    /// An earlier branch was taken, or the whole `#if` is in dead code.
    Done,
}

#[derive(Default)]
struct Preprocessor<'a> {
    macros: Macros<'a>,
    conditions: Vec<Condition>,
    output: String,
    /// The output's last line, counted from 0.
    line: usize,
}

impl<'a> Preprocessor<'a> {
    fn is_live(&self) -> bool {
        matches!(self.conditions.last(), None | Some(Condition::Live))
    }

    fn directive(&mut self, tokens: &'a [Token<'a>]) -> Result<(), Excess> {
        let [hash, name, arguments @ ..] = tokens else {
            return Ok(());
        };
        match (name.text, arguments) {
            ("if" | "ifdef" | "ifndef", _) => {
                let condition = if self.is_live() {
                    self.test(name, arguments)?
                } else {
                    Condition::Done
                };
                self.conditions.push(condition);
            }
            ("elif" | "else" | "endif", _) => match (name.text, self.conditions.pop()) {
                (_, None) => self.error(hash.line, &format!("#{} has no #if", name.text)),
                ("endif", _) => {}
                ("else", Some(Condition::Waiting)) => self.conditions.push(Condition::Live),
                (_, Some(Condition::Waiting)) => {
                    let condition = self.test(name, arguments)?;
                    self.conditions.push(condition);
                }
                _ => self.conditions.push(Condition::Done),
            },
            _ if !self.is_live() => {}
            ("define", [name, rest @ ..]) => self.macros.define(name, rest),
            ("undef", [name, ..]) => self.macros.undefine(name.text),
            _ => self.write(&Piece::all(tokens)),
        }
        Ok(())
    }

    fn test(&mut self, directive: &Token, arguments: &'a [Token<'a>]) -> Result<Condition, Excess> {
        let is_true = match (directive.text, arguments) {
            ("ifdef", [name, ..]) => Some(self.macros.is_defined(name.text)),
            ("ifndef", [name, ..]) => Some(!self.macros.is_defined(name.text)),
            _ => {
                let resolved = self.resolve_defined(Piece::all(arguments));
                let expanded = self.macros.expand(resolved)?;
                let words: Vec<&str> = expanded.iter().map(|piece| &*piece.text).collect();
                // A name that is no macro counts as zero.
                integers::evaluate(&words, &|_| Some(0)).map(|value| value != 0)
            }
        };
        if is_true.is_none() {
            self.error(
                directive.line,
                "this condition is not an integer expression",
            );
        }
        Ok(match is_true {
            Some(true) => Condition::Live,
            _ => Condition::Waiting,
        })
    }

    /// Puts 1 or 0 for each `defined NAME` and `defined(NAME)`.
    fn resolve_defined(&self, pieces: Vec<Piece<'a>>) -> Vec<Piece<'a>> {
        let mut resolved = Vec::new();
        let mut pieces = pieces.into_iter().peekable();
        while let Some(mut piece) = pieces.next() {
            if piece.text == "defined" {
                let has_brackets = pieces.next_if(|next| next.text == "(").is_some();
                let name = pieces.next();
                pieces.next_if(|next| has_brackets && next.text == ")");
                let is_defined = name.is_some_and(|name| self.macros.is_defined(&name.text));
                piece.text = if is_defined { "1" } else { "0" }.into();
            }
            resolved.push(piece);
        }
        resolved
    }

    fn write(&mut self, pieces: &[Piece]) {
        for piece in pieces {
            if piece.line > self.line {
                self.move_to(piece.line);
            } else if piece.is_spaced && !self.output.is_empty() {
                self.output.push(' ');
            }
            self.output += &piece.text;
        }
    }

    fn error(&mut self, line: usize, message: &str) {
        self.move_to(line);
        self.output += &format!("#error {message}");
    }

    fn move_to(&mut self, line: usize) {
        while self.line < line {
            self.output.push('\n');
            self.line += 1;
        }
    }
}
