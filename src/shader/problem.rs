//! Why a shader is refused, in its author's own files, lines and names.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Part;
use super::scanner::{FOREIGN, is_odd_space};

const LONGEST_QUOTE: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub file: String,
    /// Counted from 1. A problem of the whole shader has none.
    pub line: Option<usize>,
    pub message: String,
    /// The text of that line.
    pub quote: Option<String>,
    /// What to write instead.
    pub fix: Option<String>,
}

impl Problem {
    pub fn in_file(file: &str, message: &str) -> Problem {
        Problem {
            file: file.into(),
            line: None,
            message: message.into(),
            quote: None,
            fix: None,
        }
    }

    /// `index` counts the part's lines from 0, and may lie past its end.
    pub fn at(part: &Part, index: usize, message: &str) -> Problem {
        // An unclosed brace is noticed only in the lines that follow the shader.
        let last = part.cleaned.trim_end().matches('\n').count();
        let place = if index > last {
            " (at or after the end of the file)"
        } else {
            ""
        };
        let index = index.min(last);
        let line = part.original.lines().nth(index).unwrap_or_default();
        let has_foreign_code = part
            .cleaned
            .lines()
            .nth(index)
            .is_some_and(|cleaned| cleaned.contains(FOREIGN));
        let foreign = line
            .chars()
            .find(|&character| !character.is_ascii() && !is_odd_space(character));
        let message = match foreign {
            Some(character) if has_foreign_code => {
                format!(
                    "`{character}` (U+{:04X}) is not GLSL; retype it in ASCII",
                    u32::from(character)
                )
            }
            _ => format!("{message}{place}"),
        };
        let printable = |character: char| {
            if character.is_control() && character != '\t' {
                ' '
            } else {
                character
            }
        };
        Problem {
            line: Some(part.line_number(index)),
            quote: Some(
                line.trim_end()
                    .chars()
                    .take(LONGEST_QUOTE)
                    .map(printable)
                    .collect(),
            ),
            ..Problem::in_file(&part.file, &message)
        }
    }

    pub fn with_fix(self, fix: &str) -> Problem {
        Problem {
            fix: Some(fix.into()),
            ..self
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Problem { file, message, .. } = self;
        match (self.line, &self.quote) {
            (Some(line), Some(quote)) => {
                write!(formatter, "{file}:{line}: {message}\n{line:5} | {quote}")?
            }
            _ => write!(formatter, "{file}: {message}")?,
        }
        match &self.fix {
            Some(fix) => write!(formatter, "\n  fix: {fix}"),
            None => Ok(()),
        }
    }
}

/// The error for a shader that an engine, a driver or one of our limits refuses. Saving the shader
/// again may mend it, so a window waits for that.
#[derive(Debug)]
pub struct Refusal {
    pub heading: String,
    pub problems: Vec<Problem>,
    /// Whether the shader compiles, and may only be too much for this GPU.
    pub is_gpu_limit: bool,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.heading)?;
        for problem in &self.problems {
            write!(formatter, "\n{problem}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Refusal {}
