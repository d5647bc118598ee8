//! One pass over a Lua file, which notes its strings of GLSL and the calls that take them.

use std::collections::HashMap;

use super::completion::{Completion, literal_start};
use super::tokens::{Token, Tokens};
use crate::shader::source::Part;

/// A string that may be a shader, or a piece of one.
pub struct GlslString {
    pub part: Part,
    pub is_long: bool,
    /// The `newShader` call that takes it, by that call's place in the file.
    pub call: Option<usize>,
}

/// A call of `newShader` or `table.concat` whose arguments are being read.
struct Call {
    start: usize,
    /// The depth of brackets outside it.
    depth: usize,
    /// Indices of the strings among its arguments.
    strings: Vec<usize>,
    joins: bool,
}

#[derive(Default)]
struct Scan<'a> {
    strings: Vec<GlslString>,
    /// The index of the string that each variable was last given.
    variables: HashMap<&'a [u8], usize>,
    call: Option<Call>,
    depth: usize,
    /// What holds for all the strings.
    completion: Completion,
    /// The three tokens before the current one.
    before: [&'a [u8]; 3],
    /// Line ends have been counted up to this byte.
    counted: usize,
    lines: usize,
}

pub fn find_strings(name: &str, lua: &[u8]) -> Vec<GlslString> {
    let mut scan = Scan::default();
    let mut tokens = Tokens::new(lua).peekable();
    while let Some(token) = tokens.next() {
        let next = tokens.peek().map_or(&[][..], |next| next.text);
        match token.string_value() {
            Some(value) => scan.string(name, lua, token, value, next),
            None => scan.code(token, next),
        }
        scan.before = [scan.before[1], scan.before[2], token.text];
    }
    for string in &mut scan.strings {
        string.part.completion = Completion {
            is_joined: string.part.completion.is_joined,
            ..scan.completion.clone()
        };
    }
    scan.strings
}

impl<'a> Scan<'a> {
    fn string(&mut self, name: &str, lua: &[u8], token: Token, value: Vec<u8>, next: &[u8]) {
        if let [_, b"gsub", b"("] = self.before {
            self.completion.replaced_texts.extend(literal_start(&value));
        }
        let has_type = value
            .windows(4)
            .any(|word| word == b"vec4" || word == b"void");
        if !has_type || !(token.is_long_string() || value.contains(&b'{')) {
            return;
        }
        self.lines += count_lines(&lua[self.counted..token.start]);
        self.counted = token.start;
        let mut part = Part::from_bytes(name, value);
        part.lines_before = self.lines;
        part.last_line = self.lines + count_lines(token.text) + 1;
        part.completion.is_joined = self.before[2] == b".." || next == b"..";

        let index = self.strings.len();
        self.strings.push(GlslString {
            part,
            is_long: token.is_long_string(),
            // A single string needs no brackets round it.
            call: (self.before[2] == b"newShader").then_some(token.start),
        });
        // A table that starts with it may be given to `table.concat`.
        if let [_, variable, b"="] | [variable, b"=", b"{"] = self.before {
            self.variables.insert(variable, index);
        }
        if let Some(call) = &mut self.call {
            call.strings.push(index);
        }
    }

    fn code(&mut self, token: Token<'a>, next: &[u8]) {
        match (token.text, &mut self.call) {
            (b"format", _) => self.completion.calls_format = true,
            (b"newShader" | b"concat", None) if next == b"(" => {
                self.call = Some(Call {
                    start: token.start,
                    depth: self.depth,
                    strings: Vec::new(),
                    joins: token.text == b"concat",
                });
            }
            (b".." | b"concat", Some(call)) => call.joins = true,
            (b"(", _) => self.depth += 1,
            (b")", _) => {
                self.depth = self.depth.saturating_sub(1);
                if let Some(call) = self.call.take_if(|call| call.depth == self.depth) {
                    for &index in &call.strings {
                        let string = &mut self.strings[index];
                        string.call = Some(call.start);
                        string.part.completion.is_joined |= call.joins;
                    }
                }
            }
            (name, Some(call)) => call.strings.extend(self.variables.get(name)),
            _ => {}
        }
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    let ends_line = |&index: &usize| match bytes[index..] {
        [b'\r', b'\n', ..] => false,
        [byte, ..] => byte == b'\n' || byte == b'\r',
        [] => false,
    };
    (0..bytes.len()).filter(ends_line).count()
}
