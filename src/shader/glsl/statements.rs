//! Where a statement or an operand ends.

use std::ops::Range;

use super::outline::{Function, Outline};

impl Outline<'_> {
    /// The bracket that closes the one at a position, or the last token if none does.
    pub fn closing(&self, open: usize) -> usize {
        let last = self.tokens.len().saturating_sub(1);
        self.brackets.get(&open).copied().unwrap_or(last)
    }

    /// From a function's opening brace to its closing one. It is empty for a prototype.
    pub fn body_of(&self, function: &Function) -> Range<usize> {
        let open = function
            .body
            .filter(|open| self.brackets.contains_key(open));
        open.map_or(0..0, |open| open..self.closing(open) + 1)
    }

    /// The last token of the statement that starts at a position.
    pub fn statement_end(&self, mut start: usize) -> usize {
        loop {
            match self.at(start) {
                "{" => return self.closing(start),
                "do" => {
                    return self.find_outside_brackets(self.statement_end(start + 1) + 1, &[";"]);
                }
                "for" | "while" | "switch" => start = self.closing(start + 1) + 1,
                "if" => {
                    let end = self.statement_end(self.closing(start + 1) + 1);
                    if self.at(end + 1) != "else" {
                        return end;
                    }
                    start = end + 2;
                }
                _ => return self.find_outside_brackets(start, &[";"]),
            }
        }
    }

    /// The first of these symbols from `start` on that is not inside further brackets.
    pub fn find_outside_brackets(&self, start: usize, symbols: &[&str]) -> usize {
        let mut position = start;
        while position + 1 < self.tokens.len() && !symbols.contains(&self.at(position)) {
            position = self.brackets.get(&position).unwrap_or(&position) + 1;
        }
        position.min(self.tokens.len() - 1)
    }

    /// The last token of the operand that starts at a position, such as `-a[1].x` or `f(b)`.
    pub fn operand_end(&self, mut position: usize) -> usize {
        while matches!(self.at(position), "+" | "-" | "!" | "~") {
            position += 1;
        }
        loop {
            position = *self.brackets.get(&position).unwrap_or(&position);
            match [self.at(position + 1), self.at(position + 2)] {
                ["(" | "[", _] => position += 1,
                [".", _] => position += 2,
                _ => return position,
            }
        }
    }
}
