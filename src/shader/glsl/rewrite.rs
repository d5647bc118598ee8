//! Replaces single tokens of a shader. No change adds or removes a line.

use std::borrow::Cow;
use std::ops::Range;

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

    /// Rewritten tokens on one line. Those that touched still do, as the two halves of `<=` must.
    pub fn text_of(&self, positions: Range<usize>) -> String {
        let tokens = &self.outline.tokens;
        let mut text = String::new();
        for position in positions {
            if !text.is_empty() && tokens[position - 1].end() < tokens[position].start {
                text.push(' ');
            }
            text += self.word(position);
        }
        text
    }

    pub fn append(&mut self, position: usize, text: &str) {
        self.words[position].to_mut().push_str(text);
    }

    pub fn prepend(&mut self, position: usize, text: &str) {
        self.words[position].to_mut().insert_str(0, text);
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
            copied = token.end();
        }
        written + &text[copied..]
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
