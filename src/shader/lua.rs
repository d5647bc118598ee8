//! Finds LÖVE shaders in the long strings of a Lua file. No Lua is run.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};

use super::dialects::{self, Dialect};
use super::outline::{Outline, Storage};
use super::{NotAShader, Part, Source, Stage, limits};
use crate::system::files;

/// A long string that holds a LÖVE shader, or a piece of one.
struct Candidate {
    part: Part,
    /// How its program changes it before LÖVE sees it, if it does.
    completion: Option<&'static str>,
}

pub struct LuaFile {
    name: String,
    candidates: Vec<Candidate>,
}

impl LuaFile {
    pub fn read(path: &Path) -> Result<LuaFile> {
        Ok(LuaFile::parse(
            &path.display().to_string(),
            &files::read_bytes(path, limits::LUA_FILE_MIB)?,
        ))
    }

    pub fn parse(name: &str, lua: &[u8]) -> LuaFile {
        let tokens = tokenize(lua);
        let text = |index: usize| {
            tokens
                .get(index)
                .map_or(&b""[..], |token| &lua[token.range.clone()])
        };
        let calls =
            |function: &str| (0..tokens.len()).any(|index| text(index) == function.as_bytes());
        let program = Program {
            formats: calls("format"),
            substitutes: calls("gsub"),
            joins: calls("concat"),
        };
        let (mut candidates, mut counted, mut lines_before) = (Vec::new(), 0, 0);
        for (index, token) in tokens.iter().enumerate() {
            let Some(contents) = token.long_string.clone() else {
                continue;
            };
            lines_before += count_lines(&lua[counted..contents.start]);
            counted = contents.start;
            let part = Part {
                lines_before,
                ..Part::from_bytes(name, lua[contents].into())
            };
            if dialects::love_stages(&part) != [false; 2] {
                let before = [2, 1].map(|back| text(index.wrapping_sub(back)));
                let after = [1, 2, 3].map(|ahead| text(index + ahead));
                let completion =
                    completion_beside(before, after).or_else(|| program.completion_inside(&part));
                candidates.push(Candidate { part, completion });
            }
        }
        LuaFile {
            name: name.into(),
            candidates,
        }
    }

    pub fn shader_count(&self) -> usize {
        self.candidates.len()
    }

    /// The shader in the string of this number, which counts from 1.
    pub fn source(&self, number: usize) -> Result<Source> {
        let (name, count) = (&self.name, self.candidates.len());
        let Some(Candidate { part, completion }) = self.candidates.get(number.wrapping_sub(1))
        else {
            if count == 0 {
                bail!(NotAShader(format!(
                    "{name} has no long string, [[...]], that holds a LÖVE shader"
                )));
            }
            bail!("{name} has {count} shader(s), numbered from 1, so there is no {name}:{number}");
        };
        if let Some(how) = completion {
            bail!(NotAShader(format!(
                "{name}:{}: its program completes this shader at run time, {how}, and quadfx runs no Lua; \
                 print the finished text to a .glsl file, and give that",
                part.line_number(0)
            )));
        }
        limits::check_size(part)?;
        let love = Dialect::named("love").ok();
        match self.vertex_stage_for(part) {
            Some(vertex) => Source::from_pair(vertex.clone(), part.clone(), love),
            None => Source::from_text(part.clone(), love),
        }
    }

    /// `newShader` also takes the two stages as two strings. They belong together if they share a
    /// varying.
    fn vertex_stage_for(&self, pixel: &Part) -> Option<&Part> {
        let varyings = |part: &Part| -> Vec<String> {
            Outline::of(&part.cleaned)
                .globals(Storage::Varying)
                .map(|varying| varying.name.into())
                .collect()
        };
        let has_only = |part: &Part, stage| {
            dialects::love_stages(part) == [stage == Stage::Vertex, stage == Stage::Fragment]
        };
        let wanted = varyings(pixel);
        if wanted.is_empty() || !has_only(pixel, Stage::Fragment) {
            return None;
        }
        let whole = self
            .candidates
            .iter()
            .filter(|other| other.completion.is_none())
            .map(|other| &other.part);
        let fitting = whole.filter(|part| {
            has_only(part, Stage::Vertex) && varyings(part).iter().any(|name| wanted.contains(name))
        });
        fitting.min_by_key(|part| part.lines_before.abs_diff(pixel.lines_before))
    }
}

/// What a program does to strings anywhere.
struct Program {
    formats: bool,
    substitutes: bool,
    joins: bool,
}

impl Program {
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
        if self.formats && code.split('%').skip(1).any(is_placeholder) {
            Some("with `format`")
        } else if self.substitutes && (code.contains(['$', '@']) || code.contains("{{")) {
            Some("with `gsub`")
        } else if self.joins && code.matches('{').count() != code.matches('}').count() {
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
        ([b"format", b"("], _) | (_, [b")", b":", b"format"]) => Some("with `format`"),
        ([b"gsub", b"("], _) | (_, [b")", b":", b"gsub"]) => Some("with `gsub`"),
        _ => None,
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    let ends_line = |(index, &byte): (usize, &u8)| {
        byte == b'\n' || (byte == b'\r' && bytes.get(index + 1) != Some(&b'\n'))
    };
    bytes
        .iter()
        .enumerate()
        .filter(|&pair| ends_line(pair))
        .count()
}

struct Token {
    range: Range<usize>,
    /// What stands between the brackets of a long string.
    long_string: Option<Range<usize>>,
}

/// Splits Lua into names, strings and symbols, and leaves out its comments.
fn tokenize(lua: &[u8]) -> Vec<Token> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = lua.get(start) {
        let rest = &lua[start..];
        if rest.starts_with(b"--") {
            let line_length = || {
                rest.iter()
                    .position(|byte| matches!(byte, b'\n' | b'\r'))
                    .unwrap_or(rest.len())
            };
            start += long_bracket(&rest[2..]).map_or_else(line_length, |(_, length)| 2 + length);
            continue;
        }
        let (length, long_string) = match long_bracket(rest) {
            Some((inside, length)) => (length, Some(start + inside.start..start + inside.end)),
            None if matches!(first, b'"' | b'\'') => (quoted_length(rest), None),
            None if is_name(first) => (rest.iter().take_while(|byte| is_name(byte)).count(), None),
            None if rest.starts_with(b"..") => (2, None),
            None => (1, None),
        };
        if !first.is_ascii_whitespace() {
            tokens.push(Token {
                range: start..start + length,
                long_string,
            });
        }
        start += length;
    }
    tokens
}

/// If `[[` or `[==[` starts here: where its contents are, and its length with the closing bracket.
fn long_bracket(text: &[u8]) -> Option<(Range<usize>, usize)> {
    let level = text
        .strip_prefix(b"[")?
        .iter()
        .take_while(|&&byte| byte == b'=')
        .count();
    let start = level + 2;
    if text.get(start - 1) != Some(&b'[') {
        return None;
    }
    let closing = [b"]", &text[1..start - 1], b"]"].concat();
    match text[start..]
        .windows(closing.len())
        .position(|window| window == closing)
    {
        Some(length) => Some((start..start + length, start + length + closing.len())),
        None => Some((start..text.len(), text.len())),
    }
}

/// The length of the string that starts with this quote.
fn quoted_length(text: &[u8]) -> usize {
    let mut index = 1;
    while let Some(&byte) = text.get(index) {
        if byte == text[0] || byte == b'\n' {
            return index + 1;
        }
        index += if byte == b'\\' { 2 } else { 1 };
    }
    text.len()
}
