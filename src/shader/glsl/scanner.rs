//! Turns a shader into plain ASCII without comments, then into tokens. Lines keep their numbers.

/// Stands for a character that GLSL does not have. The driver rejects it unless `#if` skips it.
pub const FOREIGN: char = '$';

/// Removes comments, joins continued lines, and makes every kind of space and line end plain.
pub fn clean(text: &str) -> String {
    let text = unify_line_ends(text);
    let mut cleaned = String::with_capacity(text.len());
    // Line ends that would have split a directive or a token wait here for the line to finish.
    let mut deferred = 0;
    let (mut line_is_blank, mut in_directive) = (true, false);
    let mut rest = text.as_str();
    while let Some(character) = rest.chars().next() {
        if rest.starts_with("//") {
            // A backslash at its end carries a comment on into the next line.
            let mut line_ends = rest.match_indices('\n').map(|(index, _)| index);
            let end = line_ends
                .find(|&index| !rest[..index].ends_with('\\'))
                .unwrap_or(rest.len());
            deferred += rest[..end].matches('\n').count();
            rest = &rest[end..];
        } else if let Some(inside) = rest.strip_prefix("/*") {
            let (comment, after) = inside.split_once("*/").unwrap_or((inside, ""));
            deferred += comment.matches('\n').count();
            cleaned.push(' ');
            if !in_directive {
                line_is_blank |= deferred > 0;
                cleaned.extend(std::iter::repeat_n('\n', std::mem::take(&mut deferred)));
            }
            rest = after;
        } else if let Some(after) = rest.strip_prefix("\\\n") {
            deferred += 1;
            rest = after;
        } else {
            match character {
                '\n' => {
                    cleaned.extend(std::iter::repeat_n('\n', 1 + std::mem::take(&mut deferred)));
                    (line_is_blank, in_directive) = (true, false);
                }
                _ if is_space(character) => cleaned.push(' '),
                _ => {
                    in_directive |= line_is_blank && character == '#';
                    line_is_blank = false;
                    cleaned.push(if character.is_ascii_graphic() {
                        character
                    } else {
                        FOREIGN
                    });
                }
            }
            rest = &rest[character.len_utf8()..];
        }
    }
    cleaned.extend(std::iter::repeat_n('\n', deferred));
    cleaned
}

pub fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Drops each backslash that ends a line and is really the second byte of a Shift-JIS character,
/// which a compiler would take for a continued comment.
pub fn drop_half_characters(text: &str) -> String {
    if !text.contains(char::REPLACEMENT_CHARACTER) {
        return text.into();
    }
    let is_wide = |character: char| !character.is_ascii();
    let lines = text.split('\n').map(|line| {
        line.strip_suffix('\\')
            .filter(|start| start.ends_with(is_wide))
            .unwrap_or(line)
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Whether a character looks like a space and is not one of GLSL's.
pub fn is_odd_space(character: char) -> bool {
    is_space(character) && !matches!(character, ' ' | '\t'..='\r')
}

/// Web pages add no-break and zero-width spaces, and some tools end a file with NUL.
fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}' | '\0')
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// One character of anything else.
    Symbol,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The byte offset in the cleaned text.
    pub start: usize,
    /// Counted from 0.
    pub line: usize,
    pub in_directive: bool,
}

impl Token<'_> {
    /// The byte offset just after it.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// Splits the result of [`clean`].
pub fn tokenize(cleaned: &str) -> Vec<Token<'_>> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let bytes = cleaned.as_bytes();
    let mut tokens: Vec<Token> = Vec::new();
    let (mut start, mut line) = (0, 0);
    while let Some(&first) = bytes.get(start) {
        let mut end = start + 1;
        if !first.is_ascii_graphic() {
            line += usize::from(first == b'\n');
            start = end;
            continue;
        }
        let is_number = first.is_ascii_digit()
            || (first == b'.' && bytes.get(end).is_some_and(u8::is_ascii_digit));
        let kind = match first {
            _ if is_number => Kind::Number,
            _ if is_word(first) => Kind::Word,
            _ => Kind::Symbol,
        };
        while kind != Kind::Symbol && end < bytes.len() {
            let is_exponent_sign = matches!(bytes[end - 1..=end], [b'e' | b'E', b'+' | b'-']);
            if !(is_word(bytes[end]) || (is_number && (bytes[end] == b'.' || is_exponent_sign))) {
                break;
            }
            end += 1;
        }
        let earlier_on_line = tokens.last().filter(|token| token.line == line);
        let in_directive = earlier_on_line.map_or(first == b'#', |token| token.in_directive);
        tokens.push(Token {
            kind,
            text: &cleaned[start..end],
            start,
            line,
            in_directive,
        });
        start = end;
    }
    tokens
}

pub fn is_identifier(text: &str) -> bool {
    matches!(tokenize(text)[..], [Token { kind: Kind::Word, text: word, .. }] if word == text)
}
