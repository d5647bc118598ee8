//! Just enough of Lua's syntax to tell its strings from its code and comments.

#[derive(Clone, Copy, Default)]
pub struct Token<'a> {
    pub text: &'a [u8],
    /// Its byte offset in the file.
    pub start: usize,
}

impl Token<'_> {
    pub fn is_long_string(self) -> bool {
        self.text.len() > 1 && self.text[0] == b'['
    }

    /// What a string stands for. Any other token has no value.
    pub fn string_value(self) -> Option<Vec<u8>> {
        match self.text {
            [b'"' | b'\'', quoted @ .., _] => Some(unescape(quoted)),
            text => long_bracket(text).map(|(inside, _)| inside.into()),
        }
    }
}

/// Names, strings and symbols, one at a time: a file of data has millions.
pub struct Tokens<'a> {
    lua: &'a [u8],
    start: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(lua: &'a [u8]) -> Tokens<'a> {
        Tokens { lua, start: 0 }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        loop {
            let rest = self.lua[self.start..].trim_ascii_start();
            let start = self.lua.len() - rest.len();
            let length = match rest {
                [] => return None,
                [b'-', b'-', comment @ ..] => {
                    self.start = start + 2 + comment_length(comment);
                    continue;
                }
                [b'"' | b'\'', ..] => quoted_length(rest),
                [b'.', b'.', ..] => 2,
                [b'[', ..] => long_bracket(rest).map_or(1, |(_, length)| length),
                _ => rest.iter().take_while(is_name).count().max(1),
            };
            self.start = start + length;
            let text = &rest[..length];
            return Some(Token { text, start });
        }
    }
}

/// Of what follows `--`.
fn comment_length(text: &[u8]) -> usize {
    match long_bracket(text) {
        Some((_, length)) => length,
        None => text
            .iter()
            .take_while(|byte| !b"\r\n".contains(byte))
            .count(),
    }
}

/// If `[[` or `[==[` starts here: its contents, and its length with both brackets.
fn long_bracket(text: &[u8]) -> Option<(&[u8], usize)> {
    let after_bracket = text.strip_prefix(b"[")?;
    let level = after_bracket.iter().take_while(|&&b| b == b'=').count();
    let inside = after_bracket[level..].strip_prefix(b"[")?;
    let closing = [b"]", &after_bracket[..level], b"]"].concat();
    let mut windows = inside.windows(closing.len());
    Some(match windows.position(|window| window == closing) {
        Some(length) => (&inside[..length], length + 2 * closing.len()),
        None => (inside, text.len()),
    })
}

/// The length of the string that starts with this quote. One that is left open ends with its line.
fn quoted_length(text: &[u8]) -> usize {
    let mut rest = &text[1..];
    loop {
        rest = match rest {
            [b'\\', b'z', after @ ..] => after.trim_ascii_start(),
            [b'\\', b'\r', b'\n', after @ ..] | [b'\\', _, after @ ..] => after,
            [byte, after @ ..] if *byte != text[0] && *byte != b'\n' => after,
            _ => return text.len() - rest.len().saturating_sub(1),
        }
    }
}

fn unescape(mut rest: &[u8]) -> Vec<u8> {
    let mut value = Vec::new();
    while !rest.is_empty() {
        let (byte, after) = match rest {
            [b'\\', b'z', after @ ..] => (None, after.trim_ascii_start()),
            [b'\\', b'x', after @ ..] => numbered_byte(after, 16, 2),
            [b'\\', b'0'..=b'9', ..] => numbered_byte(&rest[1..], 10, 3),
            [b'\\', b'n', after @ ..] => (Some(b'\n'), after),
            [b'\\', b'r', after @ ..] => (Some(b'\r'), after),
            [b'\\', b't' | b'v' | b'f', after @ ..] => (Some(b'\t'), after),
            [b'\\', byte, after @ ..] => (Some(*byte), after),
            _ => (Some(rest[0]), &rest[1..]),
        };
        value.extend(byte);
        rest = after;
    }
    value
}

/// The byte that up to `most_digits` digits give, and what follows them.
fn numbered_byte(text: &[u8], radix: u32, most_digits: usize) -> (Option<u8>, &[u8]) {
    let start = text.iter().take(most_digits);
    let digits: Vec<u32> = start
        .map_while(|&byte| char::from(byte).to_digit(radix))
        .collect();
    let number = digits.iter().fold(0, |sum, digit| sum * radix + digit);
    (number.try_into().ok(), &text[digits.len()..])
}
