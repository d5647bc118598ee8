//! Retells a driver's compile log in the shader's own files, lines and names.

use std::fmt::Write;

use super::rewrite::restore_names;
use super::scanner::FOREIGN;
use super::{Glsl, Part, Source, Stage, Translation};

/// Later errors mostly follow from the first.
const MOST_ERRORS: usize = 8;
const LONGEST_QUOTE: usize = 200;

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
/// ERROR: 0:12: 'x' : undeclared identifier              Intel, Apple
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

/// `stage` is `None` for a failure to link.
pub fn explain(
    log: &str,
    stage: Option<Stage>,
    source: &Source,
    translation: &Translation,
    glsl: Glsl,
) -> String {
    let log = restore_names(log);
    let part = stage.and_then(|stage| source.part(stage));
    let file = part.or(source.parts().next()).map_or("", |part| &part.file);
    let code = if stage == Some(Stage::Vertex) {
        &translation.vertex
    } else {
        &translation.fragment
    };
    let verb = if stage.is_some() { "compile" } else { "link" };
    let (dialect, version) = (source.dialect.title, glsl.version());
    let mut text = format!("{file} does not {verb} as a {dialect} shader in GLSL {version}");

    let errors: Vec<Entry> = log
        .lines()
        .filter_map(parse_entry)
        .filter(|entry| !entry.is_warning)
        .collect();
    if errors.is_empty() {
        log.lines()
            .take(MOST_ERRORS)
            .for_each(|line| _ = write!(text, "\n{file}: {}", line.trim()));
    }
    for group in errors.chunk_by(|a, b| a.line == b.line).take(MOST_ERRORS) {
        let Entry { line, message, .. } = group[0];
        match part.zip(line.checked_sub(code.prelude_lines + 1)) {
            Some((part, index)) => quote(&mut text, part, index, message),
            None => _ = write!(text, "\n{file}: {message}"),
        }
    }
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| log.contains(phrase));
    if glsl.is_es() && mentions(&["implicit", "same type", "type int", "'const int'"]) {
        text += "\nGLSL ES does not turn integers into floats: write `x * 2.0` for `x * 2`.";
    } else if glsl != Glsl::V330 && mentions(&["GLSL", "#version", "no function", "reserved"]) {
        text += "\nIf the shader needs a newer GLSL, `quadfx info` tells what this driver has.";
    }
    text
}

fn quote(text: &mut String, part: &Part, index: usize, message: &str) {
    // An unclosed brace is noticed only in the lines that follow the shader.
    let last = part.cleaned.trim_end().matches('\n').count();
    let place = if index > last {
        " (at or after the end of the file)"
    } else {
        ""
    };
    let index = index.min(last);
    let number = part.lines_before + index + 1;
    let line = part.original.lines().nth(index).unwrap_or_default();
    let is_foreign = part
        .cleaned
        .lines()
        .nth(index)
        .is_some_and(|cleaned| cleaned.contains(FOREIGN));
    let message = match line
        .chars()
        .find(|character| !character.is_ascii() && !character.is_whitespace())
    {
        Some(character) if is_foreign => {
            format!(
                "`{character}` (U+{:04X}) is not GLSL; retype it in ASCII",
                u32::from(character)
            )
        }
        _ => message.to_owned(),
    };
    let shown = line
        .trim_end()
        .chars()
        .take(LONGEST_QUOTE)
        .map(|c| if c.is_control() && c != '\t' { ' ' } else { c });
    let _ = write!(
        text,
        "\n{}:{number}: {message}{place}\n{number:5} | {}",
        part.file,
        String::from_iter(shown)
    );
}
