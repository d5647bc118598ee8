//! Retells a compiler's log in the shader's own files, lines and names.

use std::collections::HashSet;

use super::{advice, predict};
use crate::shader::dialects::{Platform, Shader};
use crate::shader::glsl::builtins::restore_names;
use crate::shader::glsl::log::{Entry, parse_entry};
use crate::shader::glsl::scanner::tokenize;
use crate::shader::glsl::{Code, Glsl, Problem, Refusal, Stage};
use crate::shader::translate::Translation;

const MOST_ERRORS: usize = 50;

/// The errors in the log of compiling one stage: the first on each line, unless it only follows
/// from an unknown name that has been reported.
pub(super) fn problems(log: &str, shader: &Shader, stage: Stage, code: &Code) -> Vec<Problem> {
    let log = restore_names(log);
    let entries = log.lines().filter_map(parse_entry);
    let errors: Vec<Entry> = entries.filter(|entry| !entry.is_warning).collect();
    if errors.is_empty() {
        return unplaced_problems(&log, shader);
    }
    let (mut problems, mut lines, mut unknown) = (Vec::new(), HashSet::new(), HashSet::new());
    for Entry { line, message, .. } in errors.into_iter().take(MOST_ERRORS * 10) {
        if problems.len() == MOST_ERRORS || !lines.insert(line) {
            continue;
        }
        let problem = shader.problem(stage, code, line.saturating_sub(1), message);
        let words = tokenize(problem.quote.as_deref().unwrap_or_default());
        if !words.iter().any(|word| unknown.contains(word.text)) {
            problems.push(problem);
        }
        if message.contains("undeclared") {
            unknown.extend(message.split(['\'', '`']).nth(1));
        }
    }
    problems
}

fn unplaced_problems(log: &str, shader: &Shader) -> Vec<Problem> {
    let lines = log.lines().map(str::trim).filter(|line| !line.is_empty());
    let problems = lines.map(|line| Problem::in_file(shader.file(), line));
    problems.take(MOST_ERRORS).collect()
}

/// `stage` is `None` for a failure to link.
pub fn driver_refusal(
    log: &str,
    stage: Option<Stage>,
    shader: &Shader,
    translation: &Translation,
    glsl: Glsl,
) -> Refusal {
    let mut problems = match stage {
        Some(stage) => problems(log, shader, stage, translation.code(stage)),
        // A linker's log names no line, and the judge may know it.
        None => match predict(shader, Platform::of(glsl)) {
            Err(refusal) if refusal.is_verdict => refusal.problems,
            _ => unplaced_problems(&restore_names(log), shader),
        },
    };
    advice::add_fixes(&mut problems, shader);
    let part = stage.and_then(|stage| shader.part(stage));
    let file = part.map_or(shader.file(), |part| &part.file);
    let verb = if stage.is_some() { "compile" } else { "link" };
    let (dialect, version) = (shader.dialect.title, glsl.version());
    let heading =
        format!("{file} does not {verb} as a {dialect} shader in this driver's GLSL {version}");
    Refusal::verdict(heading, problems)
}
