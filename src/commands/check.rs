use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::{GlOption, Outcome};
use crate::check::{self, Column, Request, worker};
use crate::pipeline::Options;
use crate::system::terminal;

/// Say where shaders will compile, and whether they will look the same there
#[derive(Args)]
#[command(after_help = "Examples:
  quadfx check glow.glsl
  quadfx check my-game/ --exclude lib/ --on es3,web --json
  quadfx check glow.quadfx --on defined,mediump --diff faults/")]
pub struct Arguments {
    /// Targets, or folders to search for shaders
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// What to ask; the last three need GL [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    on: Vec<Column>,

    /// Leave out the files and folders that match, as in .gitignore; repeatable
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,

    /// Save both pictures and their heat map for each no in `defined` or `mediump`
    #[arg(long, value_name = "FOLDER")]
    diff: Option<PathBuf>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let findings = check::run(&Request {
        paths: arguments.paths,
        excluded: arguments.exclude,
        columns: arguments.on,
        options: arguments.options,
        diff_folder: arguments.diff,
    })?;
    if findings.shaders.is_empty() {
        let reasons = [&findings.errors[..], &findings.passed_over[..]].concat();
        ensure!(
            reasons.is_empty(),
            "found no shader to check:\n{}",
            reasons.join("\n")
        );
        bail!("found no shader to check");
    }
    if arguments.json {
        terminal::json(&findings)?;
    } else {
        terminal::result(&check::text::describe(&findings))?;
    }
    ensure!(
        findings.errors.is_empty(),
        "{}",
        findings.errors.join("\nerror: ")
    );
    Ok(Outcome::fine_if(findings.ok))
}

#[derive(Args)]
pub struct WorkerArguments {
    #[arg(long)]
    in_16_bits: bool,
    #[command(flatten)]
    gl: GlOption,
}

pub fn serve(arguments: WorkerArguments) -> Result<()> {
    if arguments.in_16_bits {
        worker::serve_in_16_bits()
    } else {
        worker::serve(arguments.gl.forced())
    }
}
