//! Tells a string that its program completes at run time from one that is simply wrong.

use crate::shader::glsl::Problem;

/// What a compiler says of a text that lacks its start or its end.
const SIGNS_OF_A_MISSING_PART: [&str; 6] = [
    "undeclared",
    "no matching overloaded function",
    "syntax error",
    "body",
    "#endif",
    "#if",
];

/// What a program does that could change one of its strings.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Completion {
    /// Whether the string is joined with another where it is written or given to `newShader`.
    pub(super) is_joined: bool,
    pub(super) calls_format: bool,
    /// The literal start of each pattern that the program gives to `gsub`.
    pub(super) replaced_texts: Vec<String>,
}

impl Completion {
    /// How the program completes the string, if that explains a compiler's complaint.
    pub fn explanation(&self, problem: &Problem) -> Option<&'static str> {
        let line = problem.quote.as_deref().unwrap_or_default();
        let lacks_a_part = SIGNS_OF_A_MISSING_PART
            .iter()
            .any(|sign| problem.message.contains(sign));
        if self.calls_format && line.split('%').skip(1).any(is_format_specifier) {
            Some("with `format`")
        } else if self.replaced_texts.iter().any(|text| line.contains(text)) {
            Some("with `gsub`")
        } else if self.is_joined && lacks_a_part {
            Some("by joining strings")
        } else {
            None
        }
    }
}

/// Takes what follows a `%`.
fn is_format_specifier(text: &str) -> bool {
    let letter = text.trim_start_matches(|digit: char| digit.is_ascii_digit() || digit == '.');
    let after = letter.strip_prefix(['d', 'e', 'f', 'g', 'i', 's']);
    text.is_empty() || after.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// The text that every match of a Lua pattern starts with, unless any line of GLSL might hold it.
pub(super) fn literal_start(pattern: &[u8]) -> Option<String> {
    let mut literal = String::new();
    let mut rest = pattern;
    loop {
        let (byte, after) = match rest {
            [b'%', byte, after @ ..] if byte.is_ascii_punctuation() => (byte, after),
            [byte, after @ ..] if !b"%^.[(*+-?".contains(byte) => (byte, after),
            _ => break,
        };
        literal.push(char::from(*byte));
        rest = after;
    }
    (literal.trim().len() > 1 || literal.contains(['$', '@'])).then_some(literal)
}
