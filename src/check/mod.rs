//! Says where each of many shaders will compile.

pub mod driver;
mod search;
pub mod text;

pub use search::is_named_like_a_target;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;
use serde::Serialize;

use self::driver::{Answer, Question, Worker};
use self::search::Found;
use crate::gl::{Driver, GlVersion};
use crate::pipeline::{Effect, Options};
use crate::shader::dialects::Dialect;
use crate::shader::judge::{self, Platform};
use crate::shader::problem::Problem;
use crate::shader::{Define, limits};
use crate::system::terminal;

/// One question about a shader, and a column of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(into = "&str")]
pub enum Column {
    #[value(name = "3.3")]
    Gl33,
    #[value(name = "2.1")]
    Gl21,
    Es2,
    Web,
    Driver,
}

impl Column {
    fn platform(self) -> Option<Platform> {
        match self {
            Column::Gl33 => Some(Platform::Gl33),
            Column::Gl21 => Some(Platform::Gl21),
            Column::Es2 => Some(Platform::Es2),
            Column::Web => Some(Platform::Web),
            Column::Driver => None,
        }
    }
}

impl From<Column> for &str {
    fn from(column: Column) -> &'static str {
        ["3.3", "2.1", "es2", "web", "driver"][column as usize]
    }
}

/// What to check, and how.
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub columns: Vec<Column>,
    pub dialect: Option<&'static Dialect>,
    pub defines: Vec<Define>,
    /// For the driver's column.
    pub gl_version: Option<GlVersion>,
}

/// All that `check` found, as its JSON has it.
#[derive(Serialize)]
pub struct Findings {
    /// Whether every answer is yes, and every question has one.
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
    pub dialect: &'static str,
    /// `None` where an error kept the question from being answered.
    pub verdicts: BTreeMap<Column, Option<bool>>,
    pub problems: Vec<Reason>,
    pub notes: Vec<String>,
    /// In the compiled fragment shader, where the driver tells.
    pub instructions: Option<u32>,
    #[serde(skip)]
    dialect_title: &'static str,
}

/// A problem, and the columns that say no because of it.
#[derive(Serialize)]
pub struct Reason {
    pub on: Vec<Column>,
    #[serde(flatten)]
    pub problem: Problem,
}

impl Row {
    fn new(found: &Found, columns: &[Column]) -> Row {
        Row {
            path: found.name.clone(),
            dialect: found.source.dialect.name,
            dialect_title: found.source.dialect.title,
            verdicts: columns.iter().map(|&column| (column, None)).collect(),
            problems: Vec::new(),
            notes: Vec::new(),
            instructions: None,
        }
    }

    /// Notes a column's answer, which is yes if it has no problems.
    fn answer(&mut self, column: Column, problems: Vec<Problem>) {
        self.verdicts.insert(column, Some(problems.is_empty()));
        for problem in problems {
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
    }

    pub fn has_a_no(&self) -> bool {
        self.verdicts
            .values()
            .any(|verdict| *verdict == Some(false))
    }
}

/// The name of each shader in a folder or file, with its effect or why it has none.
pub fn find_effects(path: &Path, options: &Options) -> Vec<(String, Result<Effect>)> {
    let search = search::find_shaders(&Request {
        paths: vec![path.into()],
        columns: Vec::new(),
        dialect: options.dialect,
        defines: options.defines.clone(),
        gl_version: None,
    });
    let mut effects = Vec::new();
    for found in search.shaders {
        effects.push((found.name, Effect::parse(found.effect.argument, options)));
    }
    for error in search.errors {
        effects.push((path.display().to_string(), Err(anyhow!(error))));
    }
    effects
}

pub fn run(request: &Request) -> Findings {
    let search = search::find_shaders(request);
    let (mut errors, mut fit) = (search.errors, Vec::new());
    let mut rows: Vec<Row> = search
        .shaders
        .iter()
        .map(|found| Row::new(found, &request.columns))
        .collect();
    for (found, row) in search.shaders.iter().zip(&mut rows) {
        match limits::check(&found.source, &found.effect.options.defines) {
            Ok(()) => fit.push((found, row)),
            Err(refusal) => errors.push(refusal.to_string()),
        }
    }

    let shaders: Vec<&Found> = fit.iter().map(|(found, _)| *found).collect();
    let asks_driver = request.columns.contains(&Column::Driver) && !shaders.is_empty();
    let progress = terminal::progress("checking", shaders.len() * (1 + usize::from(asks_driver)));
    // Before any thread is at work: an emulator can hang if it starts a process among busy threads.
    let worker = asks_driver.then(|| Worker::start(request.gl_version));
    let (predictions, from_driver) = thread::scope(|scope| {
        let from_driver =
            worker.map(|worker| scope.spawn(|| ask_driver(worker?, request, &shaders, &progress)));
        let predictions = predict_all(request, &shaders, &progress);
        (
            predictions,
            from_driver.map(|thread| thread.join().expect("asking does not panic")),
        )
    });

    for ((found, row), prediction) in fit.iter_mut().zip(predictions) {
        for (column, problems) in prediction {
            row.answer(column, problems);
        }
        // A fault in the way that the file is saved is both a remark and a problem.
        let is_said = |remark: &String| {
            row.problems
                .iter()
                .any(|reason| remark.ends_with(&reason.problem.message))
        };
        row.notes = found
            .source
            .remarks()
            .into_iter()
            .filter(|remark| !is_said(remark))
            .collect();
    }
    let mut driver = None;
    match from_driver {
        Some(Ok((asked, answers))) => {
            driver = Some(asked);
            for ((_, row), answer) in fit.iter_mut().zip(answers) {
                row.answer(Column::Driver, answer.problems);
                row.notes.extend(answer.note);
                row.instructions = answer.instructions;
            }
        }
        Some(Err(error)) => errors.push(format!(
            "{error:#}\nTo check without a driver, give --on 3.3,2.1,es2,web."
        )),
        None => {}
    }
    Findings {
        ok: errors.is_empty() && !rows.is_empty() && !rows.iter().any(Row::has_a_no),
        on: request.columns.clone(),
        driver,
        shaders: rows,
        passed_over: search.passed_over,
        errors,
    }
}

/// One shader's problems in each column that needs no GL.
type Prediction = Vec<(Column, Vec<Problem>)>;

/// Judges the shaders on every core, and returns the predictions in their order.
fn predict_all(request: &Request, shaders: &[&Found], progress: &ProgressBar) -> Vec<Prediction> {
    let predict = |found: &Found| -> Prediction {
        let on = |column: &Column| {
            let verdict = judge::predict(
                &found.source,
                &found.effect.options.defines,
                column.platform()?,
            );
            Some((
                *column,
                verdict
                    .err()
                    .map(|refusal| refusal.problems)
                    .unwrap_or_default(),
            ))
        };
        request.columns.iter().filter_map(on).collect()
    };
    let next = AtomicUsize::new(0);
    let work = || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(found) = shaders.get(index) else {
                return done;
            };
            done.push((index, predict(found)));
            progress.inc(1);
        }
    };
    let cores = thread::available_parallelism()
        .map_or(1, usize::from)
        .min(8);
    let mut all: Vec<(usize, Prediction)> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().expect("the judge does not panic"))
            .collect()
    });
    all.sort_by_key(|(index, _)| *index);
    all.into_iter().map(|(_, prediction)| prediction).collect()
}

fn ask_driver(
    mut worker: Worker,
    request: &Request,
    shaders: &[&Found],
    progress: &ProgressBar,
) -> Result<(Driver, Vec<Answer>)> {
    let mut answers = Vec::new();
    for found in shaders {
        let answer = match worker.ask(&Question::about(&found.effect)) {
            Ok(answer) => answer,
            Err(failure) => {
                worker = Worker::start(request.gl_version)?;
                Answer::no(Problem::in_file(found.source.file(), &failure))
            }
        };
        answers.push(answer);
        progress.inc(1);
    }
    Ok((worker.driver.clone(), answers))
}
