//! Says where each of many shaders will compile, and whether it will look the same there.

mod defined;
mod driver;
mod mediump;
mod mending;
mod report;
mod search;
pub mod text;
mod trial;
pub mod worker;

pub use report::Column;
pub use search::{find_effects, is_named_like_a_target};

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use rayon::prelude::*;

use self::report::{Findings, Row, Verdict};
use self::search::Found;
use self::worker::Workers;
use crate::pipeline::Options;
use crate::shader::dialects::Platform;
use crate::shader::{Shader, judge};
use crate::system::terminal;

/// Each thread keeps several processes, and each of those a driver with threads of its own.
const MOST_THREADS: usize = 16;

/// What to check, and how.
pub struct Request {
    pub paths: Vec<PathBuf>,
    /// Patterns as in `.gitignore`.
    pub excluded: Vec<String>,
    /// Those that the user has named, or none for all.
    pub columns: Vec<Column>,
    pub options: Options,
    /// Where the pictures of a fault go.
    pub diff_folder: Option<PathBuf>,
}

pub fn run(request: &Request) -> Result<Findings> {
    let mut columns = Column::value_variants().to_vec();
    columns.retain(|column| request.columns.is_empty() || request.columns.contains(column));
    let search = search::find_shaders(&request.paths, &request.excluded, &request.options)?;

    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(MOST_THREADS).min(search.found.len()).max(1);
    // Before any thread is at work: an emulator can hang if it starts a process among busy threads.
    judge::glslang::WORKERS.start(threads);
    let workers = Workers::start(request, &columns, threads);
    let progress = terminal::progress("checking", search.found.len());
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()?;
    let rows: Vec<Row> = pool.install(|| {
        let rows = search.found.par_iter().with_max_len(1);
        let rows = rows.map(|found| check(found, &columns, &workers));
        rows.inspect(|_| progress.inc(1)).collect()
    });

    let mut errors = search.errors;
    errors.extend(rows.iter().flat_map(|row| row.errors.clone()));
    let mut seen = HashSet::new();
    errors.retain(|error| seen.insert(error.clone()));
    Ok(Findings {
        ok: errors.is_empty() && !rows.is_empty() && !rows.iter().any(|row| row.has(false)),
        on: columns,
        driver: rows.iter().find_map(|row| row.driver.clone()),
        shaders: rows,
        passed_over: search.passed_over,
        errors,
    })
}

fn check(found: &Found, columns: &[Column], workers: &Workers) -> Row {
    let (effect, shaders) = match &found.contents {
        Ok(contents) => contents,
        Err(error) => {
            let mut row = Row::new(&found.name, None);
            for &column in columns {
                row.add(column, Verdict::Unanswered(format!("{error:#}")));
            }
            return row;
        }
    };
    let mut row = Row::new(&found.name, Some(shaders[0].dialect));
    let mut passed = Vec::new();
    for &column in columns {
        let verdict = match column.platform() {
            Some(platform) => predict(shaders, platform),
            None => workers.ask(effect, shaders, column, &mut row),
        };
        passed.extend(
            column
                .platform()
                .filter(|_| matches!(verdict, Verdict::Yes)),
        );
        row.add(column, verdict);
    }
    for shader in shaders {
        // A fault in the way that the file is saved is both a warning and a problem.
        let mut warnings = shader.warnings();
        warnings.retain(|text| {
            !(row.problems.iter()).any(|said| text.ends_with(&said.problem.message))
        });
        row.notes.extend(warnings);
        row.notes.extend(judge::portability_notes(shader, &passed));
    }
    row
}

/// An effect passes if all of its shaders do.
fn predict(shaders: &[Shader], platform: Platform) -> Verdict {
    let mut problems = Vec::new();
    for shader in shaders {
        match judge::predict(shader, platform) {
            Ok(()) => {}
            Err(refusal) if refusal.is_verdict => problems.extend(refusal.problems),
            Err(refusal) => return refusal.into(),
        }
    }
    if problems.is_empty() {
        Verdict::Yes
    } else {
        Verdict::No(problems)
    }
}
