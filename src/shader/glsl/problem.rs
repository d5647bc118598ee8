//! Why a shader is refused, in its author's own files, lines and names.

use std::fmt;

use serde::{Deserialize, Serialize};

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
    /// The command that puts a fault in the picture on screen.
    pub show: Option<String>,
}

impl Problem {
    pub fn in_file(file: &str, message: &str) -> Problem {
        Problem {
            file: file.into(),
            line: None,
            message: message.into(),
            quote: None,
            fix: None,
            show: None,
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
        if let Some(fix) = &self.fix {
            write!(formatter, "\n  fix: {fix}")?;
        }
        Ok(())
    }
}

/// The error for a shader that an engine, a driver or one of our limits refuses. Saving the shader
/// again may mend it, so a window waits for that.
#[derive(Debug)]
pub struct Refusal {
    pub heading: String,
    pub problems: Vec<Problem>,
    /// Whether this is a no. Otherwise the question went unanswered, as it does past our limits.
    pub is_verdict: bool,
}

impl Refusal {
    pub fn verdict(heading: String, problems: Vec<Problem>) -> Refusal {
        Refusal {
            heading,
            problems,
            is_verdict: true,
        }
    }

    pub fn unanswered(heading: String, problem: Problem) -> Refusal {
        Refusal {
            heading,
            problems: vec![problem],
            is_verdict: false,
        }
    }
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
