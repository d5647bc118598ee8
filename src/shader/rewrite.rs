//! Replaces single tokens of a shader. No change adds or removes a line.

use std::borrow::Cow;
use std::ops::Range;

use super::Define;
use super::outline::Outline;

pub struct Rewriter<'a> {
    pub outline: &'a Outline<'a>,
    /// What to write for each token.
    pub words: Vec<Cow<'a, str>>,
}

impl<'a> Rewriter<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Rewriter<'a> {
        Rewriter {
            outline,
            words: outline
                .tokens
                .iter()
                .map(|token| token.text.into())
                .collect(),
        }
    }

    pub fn word(&self, position: usize) -> &str {
        &self.words[position]
    }

    pub fn append(&mut self, position: usize, text: &str) {
        self.words[position].to_mut().push_str(text);
    }

    pub fn replace(&mut self, position: usize, text: &'a str) {
        self.words[position] = text.into();
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.words[range].fill("".into());
    }

    pub fn finish(self) -> String {
        let text = self.outline.text;
        let mut written = String::with_capacity(text.len());
        let mut copied = 0;
        for (token, word) in self.outline.tokens.iter().zip(&self.words) {
            written.push_str(&text[copied..token.start]);
            written.push_str(word);
            copied = token.start + token.text.len();
        }
        written + &text[copied..]
    }

    /// Removes the macros that `-D` replaces.
    pub fn remove_defines(&mut self, defines: &[Define]) {
        for directive in &self.outline.directives {
            let is_replaced = defines
                .iter()
                .any(|define| define.name == directive.subject);
            if is_replaced && matches!(directive.name, "define" | "undef") {
                self.remove(directive.tokens.clone());
            }
        }
    }

    /// Removes each `#line`, so that errors name the lines of the file. One that is malformed
    /// stays, for the compiler to refuse.
    pub fn remove_line_numbers(&mut self) {
        for directive in &self.outline.directives {
            let arguments = self.outline.tokens[directive.tokens.clone()]
                .get(2..)
                .unwrap_or_default();
            let is_malformed =
                arguments.is_empty() || arguments.iter().any(|token| token.text == "\"");
            if directive.name == "line" && !is_malformed {
                self.remove(directive.tokens.clone());
            }
        }
    }

    /// Puts `new` for every token that is `old`.
    pub fn rename(&mut self, old: &str, new: &str) {
        for word in &mut self.words {
            if word == old {
                *word = new.to_owned().into();
            }
        }
    }
}
