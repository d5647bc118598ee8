use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::{GlOption, Outcome};
use crate::compare::cause::{self, Cause};
use crate::compare::reference::{self, Case, Verdict};
use crate::compare::{Difference, Pair};
use crate::gl::Driver;
use crate::painter::Renderer;
use crate::pipeline::{Effect, Pipeline};
use crate::system::terminal;

/// Check this machine's driver against frames from the original engines
#[derive(Args)]
#[command(after_help = "Example:\n  quadfx verify --gl es2")]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gl: GlOption,
}

#[derive(Serialize)]
struct Verification<'a> {
    driver: &'a Driver,
    /// The worst of the cases' verdicts.
    verdict: Verdict,
    cases: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    engine: &'static str,
    case: &'static str,
    verdict: Verdict,
    tolerance: u8,
    max_percent: f64,
    #[serde(flatten)]
    difference: Difference,
    cause: Option<Cause>,
}

pub fn run(Arguments { json, gl }: Arguments) -> Result<Outcome> {
    let renderer = super::headless_renderer(gl.forced())?;
    let cases = reference::cases()?;
    let effects: Vec<Effect> = cases.iter().map(Case::effect).collect::<Result<_>>()?;
    super::ensure_draws(&renderer, &effects)?;
    let progress = terminal::progress("verifying", cases.len());
    let cases: Vec<Row> = progress
        .wrap_iter(cases.iter().zip(&effects))
        .map(|(case, effect)| check(&renderer, case, effect))
        .collect::<Result<_>>()?;
    let verdict = cases
        .iter()
        .map(|row| row.verdict)
        .max()
        .unwrap_or(Verdict::Wrong);
    let report = Verification {
        driver: &renderer.device().capabilities().driver,
        verdict,
        cases,
    };
    if json {
        terminal::json(&report)
    } else {
        terminal::result(&text(&report))
    }?;
    Ok(Outcome::fine_if(verdict != Verdict::Wrong))
}

fn check(renderer: &Renderer, case: &Case, effect: &Effect) -> Result<Row> {
    let mut pipeline = Pipeline::load(renderer.device(), effect)?;
    let ours = &pipeline.picture(renderer, &pipeline.frame(0.0))?;
    let theirs = &case.reference()?;
    let (difference, verdict) = case.judge(ours, theirs);
    let Case {
        tolerance,
        max_percent,
        ..
    } = *case;
    let cause = (verdict == Verdict::Wrong).then(|| {
        cause::find(
            Pair {
                ours,
                theirs,
                tolerance,
                ignored: &[],
            },
            &difference,
        )
    });
    let (engine, case) = case.names();
    Ok(Row {
        engine,
        case,
        verdict,
        tolerance,
        max_percent,
        difference,
        cause: cause.flatten(),
    })
}

fn text(report: &Verification) -> String {
    let mut rows = vec![
        ["engine", "case", "largest error", "pixels off", "verdict"]
            .map(String::from)
            .to_vec(),
    ];
    let mut causes = String::new();
    for Row {
        engine,
        case,
        verdict,
        difference,
        cause,
        ..
    } in &report.cases
    {
        let (error, share) = (
            difference.max_error.to_string(),
            format!("{:.3}%", difference.percent_over),
        );
        rows.push(vec![
            engine.to_string(),
            case.to_string(),
            error,
            share,
            format!("{verdict:?}").to_lowercase(),
        ]);
        causes.extend(cause.map(|cause| format!("{case} (A is ours, B the reference): {cause}\n")));
    }
    let conclusion = match report.verdict {
        Verdict::Match => "This driver draws what the originals drew.",
        Verdict::Rounding => "This driver draws the originals' pictures, with its own rounding.",
        Verdict::Wrong => {
            "This driver draws some frames wrong. Try another GL version with --gl, or a newer driver."
        }
    };
    format!(
        "{}\n\n{}\n{causes}{conclusion}",
        report.driver,
        terminal::table(&rows, 2)
    )
}
