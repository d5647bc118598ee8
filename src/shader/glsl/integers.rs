//! Evaluates the integer expressions of `#if` and of array sizes.

use super::limits::NESTING;

/// From the loosest binding to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// `None` unless the tokens are one whole expression, all of whose names have a value.
pub fn evaluate(tokens: &[&str], value_of: &dyn Fn(&str) -> Option<i32>) -> Option<i32> {
    let mut parser = Parser { tokens, value_of };
    let value = parser.expression(0, 0)?;
    parser.tokens.is_empty().then_some(value)
}

struct Parser<'a> {
    /// Those that are still to be read. Each symbol is one character.
    tokens: &'a [&'a str],
    value_of: &'a dyn Fn(&str) -> Option<i32>,
}

impl<'a> Parser<'a> {
    /// Reads on while the operators bind at least as tightly as `least_precedence`.
    fn expression(&mut self, least_precedence: usize, depth: usize) -> Option<i32> {
        let mut left = self.operand(depth)?;
        while let Some((operator, precedence)) = self.peek_operator()
            && precedence >= least_precedence
        {
            self.tokens = &self.tokens[operator.len()..];
            let right = self.expression(precedence + 1, depth)?;
            left = apply(operator, left, right);
        }
        Some(left)
    }

    fn operand(&mut self, depth: usize) -> Option<i32> {
        if depth > NESTING {
            return None;
        }
        match self.next()? {
            "+" => self.operand(depth + 1),
            "-" => self.operand(depth + 1).map(i32::wrapping_neg),
            "~" => self.operand(depth + 1).map(|value| !value),
            "!" => self.operand(depth + 1).map(|value| (value == 0).into()),
            "(" => {
                let value = self.expression(0, depth + 1)?;
                (self.next()? == ")").then_some(value)
            }
            name if name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') => {
                (self.value_of)(name)
            }
            number => parse_literal(number),
        }
    }

    fn next(&mut self) -> Option<&'a str> {
        self.tokens.split_off_first().copied()
    }

    fn peek_operator(&self) -> Option<(&'static str, usize)> {
        [2, 1].into_iter().find_map(|length| {
            let text = self.tokens.get(..length)?.concat();
            OPERATORS.iter().zip(0..).find_map(|(level, precedence)| {
                let operator = level.iter().find(|operator| **operator == text)?;
                Some((*operator, precedence))
            })
        })
    }
}

fn parse_literal(text: &str) -> Option<i32> {
    let text = text.trim_end_matches(['u', 'U']);
    let value = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&text[2..], 16),
        [b'0', ..] => u32::from_str_radix(text, 8),
        _ => text.parse(),
    };
    value.ok().map(u32::cast_signed)
}

fn apply(operator: &str, left: i32, right: i32) -> i32 {
    match operator {
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "<<" => left.wrapping_shl(right.cast_unsigned()),
        ">>" => left.wrapping_shr(right.cast_unsigned()),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.saturating_mul(right),
        // A division by zero may stand where `&&` or `||` never reaches it.
        "/" => left.checked_div(right).unwrap_or(0),
        _ => left.checked_rem(right).unwrap_or(0),
    }
}
