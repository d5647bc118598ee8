//! Retells a compiler's log in the shader's own files, lines and names.

use super::judge::advice;
use super::problem::{Problem, Refusal};
use super::translation::Code;
use super::{Glsl, Source, Stage, Translation, restore_names};

/// Later errors mostly follow from the first.
const MOST_ERRORS: usize = 8;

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

/// The errors in the log of compiling `code`, which holds one stage of `source`.
pub(super) fn problems(log: &str, source: &Source, stage: Stage, code: &Code) -> Vec<Problem> {
    let log = restore_names(log);
    let errors: Vec<Entry> = log
        .lines()
        .filter_map(parse_entry)
        .filter(|entry| !entry.is_warning)
        .collect();
    if errors.is_empty() {
        return unplaced_problems(&log, source);
    }
    let first_on_each_line = errors
        .chunk_by(|a, b| a.line == b.line)
        .map(|group| &group[0]);
    let place = |Entry { line, message, .. }: &Entry| match (
        source.part(stage),
        line.checked_sub(code.prelude_lines + 1),
    ) {
        (Some(part), Some(index)) => Problem::at(part, index, message),
        _ => Problem::in_file(source.file(), message),
    };
    first_on_each_line.take(MOST_ERRORS).map(place).collect()
}

fn unplaced_problems(log: &str, source: &Source) -> Vec<Problem> {
    let lines = log
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .take(MOST_ERRORS);
    lines
        .map(|line| Problem::in_file(source.file(), line))
        .collect()
}

/// A driver's refusal. `stage` is `None` for a failure to link.
pub fn explain(
    log: &str,
    stage: Option<Stage>,
    source: &Source,
    translation: &Translation,
    glsl: Glsl,
) -> Refusal {
    let problems = match stage {
        Some(Stage::Vertex) => problems(log, source, Stage::Vertex, &translation.vertex),
        Some(Stage::Fragment) => problems(log, source, Stage::Fragment, &translation.fragment),
        None => unplaced_problems(&restore_names(log), source),
    };
    let file = stage
        .and_then(|stage| source.part(stage))
        .map_or(source.file(), |part| &part.file);
    let verb = if stage.is_some() { "compile" } else { "link" };
    let (dialect, version) = (source.dialect.title, glsl.version());
    Refusal {
        is_gpu_limit: stage.is_none(),
        heading: format!(
            "{file} does not {verb} as a {dialect} shader in this driver's GLSL {version}"
        ),
        problems: problems
            .into_iter()
            .map(|problem| advice::add_fix(problem, source.dialect))
            .collect(),
    }
}
