//! Guesses what a Lua program does with one of its strings, from the tokens round it.

use std::collections::HashMap;

use super::tokens::Token;
use crate::shader::Part;

/// A string is given by its index among the tokens.
pub struct LuaProgram<'a> {
    lua: &'a [u8],
    tokens: &'a [Token],
    /// Each name's tokens, in order.
    mentions: HashMap<&'a [u8], Vec<usize>>,
}

impl<'a> LuaProgram<'a> {
    pub fn new(lua: &'a [u8], tokens: &'a [Token]) -> LuaProgram<'a> {
        let mut mentions: HashMap<&[u8], Vec<usize>> = HashMap::new();
        for (index, token) in tokens.iter().enumerate() {
            if let name @ [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] = &lua[token.range.clone()] {
                mentions.entry(name).or_default().push(index);
            }
        }
        LuaProgram {
            lua,
            tokens,
            mentions,
        }
    }

    /// Empty before the start and past the end.
    pub fn text(&self, index: usize) -> &'a [u8] {
        self.tokens
            .get(index)
            .map_or(&[], |token| &self.lua[token.range.clone()])
    }

    /// How the program changes a string before LÖVE sees it, if it does.
    pub fn completion(&self, string: usize, part: &Part) -> Option<&'static str> {
        let beside = |place: usize| {
            let before = [2, 1].map(|back| self.text(place.wrapping_sub(back)));
            completion_beside(before, [1, 2, 3].map(|ahead| self.text(place + ahead)))
        };
        self.places_of(string)
            .find_map(beside)
            .or_else(|| self.completion_inside(part))
    }

    /// The token of the first `newShader` that has a string as its first or second argument.
    pub fn call_that_takes(&self, string: usize) -> Option<usize> {
        self.places_of(string).find_map(|place| {
            match [4, 3, 2, 1].map(|back| self.text(place.wrapping_sub(back))) {
                [_, _, b"newShader", b"("] => Some(place - 2),
                [b"newShader", b"(", _, b","] => Some(place - 4),
                _ => None,
            }
        })
    }

    /// A string stands where it is written, and wherever the variable that it is put in is named,
    /// until that gets another string.
    fn places_of(&self, string: usize) -> impl Iterator<Item = usize> {
        let mentions = match [2, 1].map(|back| self.text(string.wrapping_sub(back))) {
            [variable, b"="] => self.mentions.get(variable).map_or(&[][..], Vec::as_slice),
            _ => &[],
        };
        let later = &mentions[mentions.partition_point(|&mention| mention < string)..];
        let is_refilled = |mention: usize| {
            let value = self.tokens.get(mention + 2);
            self.text(mention + 1) == b"=" && value.is_some_and(|token| token.long_string.is_some())
        };
        let uses = later
            .iter()
            .copied()
            .take_while(move |&mention| !is_refilled(mention));
        [string].into_iter().chain(uses)
    }

    fn names(&self, name: &[u8]) -> bool {
        self.mentions.contains_key(name)
    }

    /// Goes by the gaps in the string itself.
    fn completion_inside(&self, part: &Part) -> Option<&'static str> {
        let code = &part.cleaned;
        let is_placeholder = |after_percent: &str| {
            let letter = after_percent.trim_start_matches(|character: char| {
                character.is_ascii_digit() || character == '.'
            });
            letter
                .strip_prefix(['d', 'f', 'g', 'i', 's'])
                .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        if self.names(b"format") && code.split('%').skip(1).any(is_placeholder) {
            Some("with `format`")
        } else if self.names(b"gsub") && (code.contains(['$', '@']) || code.contains("{{")) {
            Some("with `gsub`")
        } else if self.names(b"concat") && code.matches('{').count() != code.matches('}').count() {
            Some("with `table.concat`")
        } else {
            None
        }
    }
}

/// Goes by the tokens on both sides of a string.
fn completion_beside(before: [&[u8]; 2], after: [&[u8]; 3]) -> Option<&'static str> {
    match (before, after) {
        ([_, b".."], _) | (_, [b"..", ..]) => Some("with `..`"),
        ([b"format", b"("], _) | (_, [b")", b":", b"format"] | [b":", b"format", _]) => {
            Some("with `format`")
        }
        ([b"gsub", b"("], _) | (_, [b")", b":", b"gsub"] | [b":", b"gsub", _]) => {
            Some("with `gsub`")
        }
        _ => None,
    }
}
