//! Just enough of Lua's syntax to tell its strings from its code and comments.

use std::ops::Range;

pub struct Token {
    pub range: Range<usize>,
    /// What stands between the brackets of a long string.
    pub long_string: Option<Range<usize>>,
}

/// Splits Lua into names, strings and symbols, and leaves out its comments.
pub fn tokenize(lua: &[u8]) -> Vec<Token> {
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
