use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::{GlOption, Outcome};
use crate::check::{self, Column, Request};
use crate::shader::Define;
use crate::shader::dialects::Dialect;
use crate::system::terminal;

/// Say where shaders will compile: GL 3.3, 2.1, ES 2.0, WebGL 1 and this machine's driver
#[derive(Args)]
#[command(after_help = "Examples:
  quadfx check glow.glsl
  quadfx check my-game/ --on es2,web --json")]
pub struct Arguments {
    /// Targets, or folders to search for shaders
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// What to ask; only `driver` needs GL
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        ignore_case = true,
        default_value = "3.3,2.1,es2,web,driver"
    )]
    on: Vec<Column>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// A macro; it replaces the shader's own
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<Define>,

    /// love, gamemaker, sandbox, shadertoy, unity or glsl [default: found from each file]
    #[arg(long, value_parser = Dialect::named)]
    dialect: Option<&'static Dialect>,

    #[command(flatten)]
    gl: GlOption,
}

pub fn run(
    Arguments {
        paths,
        mut on,
        json,
        defines,
        dialect,
        gl,
    }: Arguments,
) -> Result<Outcome> {
    on.sort();
    on.dedup();
    let findings = check::run(&Request {
        paths,
        columns: on,
        dialect,
        defines,
        gl_version: gl.forced(),
    });
    if findings.shaders.is_empty() {
        let reasons = [&findings.errors[..], &findings.passed_over[..]].concat();
        ensure!(
            reasons.is_empty(),
            "found no shader to check:\n{}",
            reasons.join("\n")
        );
        bail!("found no shader to check");
    }
    if json {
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
