//! All that `check` finds, as its JSON has it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::gl::Driver;
use crate::shader::dialects::{Dialect, Platform};
use crate::shader::{Problem, Refusal};

/// One question about a shader, and a column of the table.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Column {
    #[value(name = "3.3")]
    #[serde(rename = "3.3")]
    Gl33,
    #[value(name = "2.1")]
    #[serde(rename = "2.1")]
    Gl21,
    Es3,
    Es2,
    Web,
    Driver,
    Defined,
    Mediump,
}

impl Column {
    pub fn name(self) -> &'static str {
        [
            "3.3", "2.1", "es3", "es2", "web", "driver", "defined", "mediump",
        ][self as usize]
    }

    /// `None` for a column that draws.
    pub fn platform(self) -> Option<Platform> {
        match self {
            Column::Gl33 => Some(Platform::Gl33),
            Column::Gl21 => Some(Platform::Gl21),
            Column::Es3 => Some(Platform::Es3),
            Column::Es2 => Some(Platform::Es2),
            Column::Web => Some(Platform::Web),
            Column::Driver | Column::Defined | Column::Mediump => None,
        }
    }
}

/// The answer to one column's question.
#[derive(Serialize, Deserialize)]
pub enum Verdict {
    Yes,
    No(Vec<Problem>),
    /// With the error that kept it from being answered.
    Unanswered(String),
    /// A column that draws had nothing to try, for this reason.
    NotTried(String),
}

impl From<Refusal> for Verdict {
    fn from(refusal: Refusal) -> Verdict {
        if refusal.is_verdict {
            Verdict::No(refusal.problems)
        } else {
            Verdict::Unanswered(refusal.to_string())
        }
    }
}

#[derive(Serialize)]
pub struct Findings {
    /// Whether the exit code is 0.
    pub ok: bool,
    pub on: Vec<Column>,
    pub driver: Option<Driver>,
    pub shaders: Vec<Row>,
    /// Why files that are named like shaders were not checked.
    pub passed_over: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Serialize)]
pub struct Row {
    pub path: String,
    /// `None` for a file that could not be read.
    pub dialect: Option<&'static str>,
    #[serde(skip)]
    pub dialect_title: &'static str,
    /// `None` where the question went unanswered, or there was nothing to try.
    pub verdicts: BTreeMap<Column, Option<bool>>,
    /// Why, for each column that had nothing to try.
    pub not_tried: BTreeMap<Column, String>,
    pub problems: Vec<Reason>,
    pub notes: Vec<String>,
    /// Whether `defined` or `mediump` drew it with values that are not the game's.
    pub made_up_values: bool,
    /// In the compiled fragment shader, where the driver tells.
    pub instructions: Option<u32>,
    /// The driver that gave its `driver` or `defined` verdict.
    #[serde(skip)]
    pub driver: Option<Driver>,
    #[serde(skip)]
    pub errors: Vec<String>,
}

/// A problem, and the columns that say no because of it.
#[derive(Serialize)]
pub struct Reason {
    pub on: Vec<Column>,
    #[serde(flatten)]
    pub problem: Problem,
}

impl Row {
    pub fn new(path: &str, dialect: Option<&'static Dialect>) -> Row {
        Row {
            path: path.into(),
            dialect: dialect.map(|dialect| dialect.name),
            dialect_title: dialect.map_or("", |dialect| dialect.title),
            verdicts: BTreeMap::new(),
            not_tried: BTreeMap::new(),
            problems: Vec::new(),
            notes: Vec::new(),
            made_up_values: false,
            instructions: None,
            driver: None,
            errors: Vec::new(),
        }
    }

    pub fn add(&mut self, column: Column, verdict: Verdict) {
        let cell = match verdict {
            Verdict::Yes => Some(true),
            Verdict::No(problems) => {
                for problem in problems {
                    self.add_problem(column, problem);
                }
                Some(false)
            }
            Verdict::Unanswered(error) => {
                self.errors.push(error);
                None
            }
            Verdict::NotTried(reason) => {
                self.not_tried.insert(column, reason);
                None
            }
        };
        self.verdicts.insert(column, cell);
    }

    fn add_problem(&mut self, column: Column, problem: Problem) {
        // Compilers word one fault in several ways, and then it has one place and one fix.
        let is_the_same = |reason: &&mut Reason| {
            let known = &reason.problem;
            let has_its_fix = known.fix.is_some() && known.fix == problem.fix;
            (&known.file, known.line) == (&problem.file, problem.line)
                && (has_its_fix || known.message == problem.message)
        };
        match self.problems.iter_mut().find(is_the_same) {
            Some(reason) if reason.on.contains(&column) => {}
            Some(reason) => reason.on.push(column),
            None => self.problems.push(Reason {
                on: vec![column],
                problem,
            }),
        }
    }

    pub fn has(&self, verdict: bool) -> bool {
        self.verdicts.values().any(|cell| *cell == Some(verdict))
    }
}
