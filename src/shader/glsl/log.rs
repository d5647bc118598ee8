//! Reads a compiler's log.

#[derive(Debug, PartialEq)]
pub struct Entry<'a> {
    /// Counted from 1 in the text that the driver compiled.
    pub line: usize,
    pub is_warning: bool,
    pub message: &'a str,
}

/// Reads one line of a log in any of these forms:
///
/// ```text
/// 0:12(5): error: `x' undeclared                        Mesa
/// 0(12) : error C1503: undefined variable "x"           NVIDIA
/// ERROR: 0:12: error(#143) Undeclared identifier: x     AMD
/// ERROR: 0:12: 'x' : undeclared identifier              Intel, Apple, glslang
/// ```
pub fn parse_entry(text: &str) -> Option<Entry<'_>> {
    let is_digit = |character: char| character.is_ascii_digit();
    let text = text.trim();
    let place = ["ERROR:", "WARNING:"]
        .iter()
        .find_map(|label| text.strip_prefix(label))
        .unwrap_or(text)
        .trim_start();
    let from_line = place
        .trim_start_matches(is_digit)
        .strip_prefix([':', '('])?;
    let after_line = from_line.trim_start_matches(is_digit);
    let line = from_line[..from_line.len() - after_line.len()]
        .parse()
        .ok()?;
    let message = after_line.split_once(':')?.1.trim();
    let is_warning = text.starts_with("WARNING") || message.starts_with("warning");
    Some(Entry {
        line,
        is_warning,
        message: message.strip_prefix("error: ").unwrap_or(message),
    })
}
