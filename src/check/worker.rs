//! The columns that draw. A driver may crash or hang on a shader, so it runs in other processes.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::report::{Column, Row, Verdict};
use super::trial::Trial;
use super::{Request, defined, driver, mediump};
use crate::gl::{Driver, GlVersion};
use crate::painter::Renderer;
use crate::pipeline::{Effect, Options, Pipeline, UnsupportedSampler, computes_in_16_bits};
use crate::platform;
use crate::shader::{Problem, Refusal, Shader};
use crate::system::worker::{self, Failure, Pool};

/// The command that makes quadfx such a process.
pub const COMMAND: &str = "check-worker";
/// How long a driver may take over one question.
const TIMEOUT: Duration = Duration::from_secs(60);
const NO_16_BITS: &str =
    "no driver here computes in 16 bits; Mesa's llvmpipe does, and the manual says how to get it";

#[derive(Serialize, Deserialize)]
struct Question {
    column: Column,
    target: OsString,
    options: Vec<String>,
    diff_folder: Option<OsString>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    pub verdict: Verdict,
    pub notes: Vec<String>,
    pub instructions: Option<u32>,
    made_up_values: bool,
    driver: Option<Driver>,
}

impl From<Verdict> for Answer {
    fn from(verdict: Verdict) -> Answer {
        Answer {
            verdict,
            notes: Vec::new(),
            instructions: None,
            made_up_values: false,
            driver: None,
        }
    }
}

/// The other processes, as the first one sees them. Each has one GL context.
pub(super) struct Workers {
    on_this_driver: Pool,
    in_16_bits: Pool,
    diff_folder: Option<PathBuf>,
    /// Whether the user has asked for `mediump` by name, so that it must be answered.
    needs_16_bits: bool,
}

impl Workers {
    pub fn start(request: &Request, columns: &[Column], count: usize) -> Workers {
        let gl = request.options.gl_version().map_or("auto", GlVersion::name);
        let mut workers = Workers {
            on_this_driver: Pool::new(&[COMMAND, "--gl", gl]),
            in_16_bits: Pool::new(&[COMMAND, "--in-16-bits"]),
            diff_folder: request.diff_folder.clone(),
            needs_16_bits: request.columns.contains(&Column::Mediump),
        };
        // Each shader there draws only a few frames, and llvmpipe's optimiser costs more than it saves.
        workers.in_16_bits.environment = &[("GALLIVM_PERF", "nopt")];
        if columns.contains(&Column::Driver) || columns.contains(&Column::Defined) {
            workers.on_this_driver.start(count);
        }
        if columns.contains(&Column::Mediump) {
            workers.in_16_bits.start(count);
        }
        workers
    }

    /// Adds to the row whatever else the driver has to say.
    pub fn ask(
        &self,
        effect: &Effect,
        shaders: &[Shader],
        column: Column,
        row: &mut Row,
    ) -> Verdict {
        let pool = match column {
            Column::Mediump if !shaders.iter().any(|shader| shader.dialect.runs_on_phones()) => {
                return Verdict::NotTried(
                    "only LÖVE and GameMaker run at a phone's precision".into(),
                );
            }
            Column::Mediump => &self.in_16_bits,
            _ => &self.on_this_driver,
        };
        let arguments = effect.given.to_arguments().into_iter();
        let words = arguments.map(|(option, value)| match value {
            Some(value) => format!("{option}={value}"),
            None => option.into(),
        });
        let question = Question {
            column,
            target: effect.argument.clone(),
            options: words.collect(),
            diff_folder: self.diff_folder.clone().map(Into::into),
        };
        let answer: Answer = match pool.ask(&question, TIMEOUT) {
            Ok(answer) => answer,
            Err(failure @ Failure::Crashed(_)) if column == Column::Driver => {
                let problem = Problem::in_file(&row.path, &format!("the driver {failure}"));
                return Verdict::No(vec![problem]);
            }
            Err(failure) => {
                let (name, column) = (&row.path, column.name());
                return Verdict::Unanswered(format!("{name}: on `{column}`, the driver {failure}"));
            }
        };
        row.notes.extend(answer.notes);
        row.made_up_values |= answer.made_up_values;
        row.instructions = row.instructions.or(answer.instructions);
        row.driver = row.driver.take().or(answer.driver);
        if self.needs_16_bits
            && matches!(&answer.verdict, Verdict::NotTried(why) if why == NO_16_BITS)
        {
            row.errors.push(NO_16_BITS.into());
        }
        answer.verdict
    }
}

/// Is a worker on the driver that `--gl` gives.
pub fn serve(gl_version: Option<GlVersion>) -> Result<()> {
    let renderer = platform::headless(gl_version).and_then(|gl| Renderer::new(&gl.device));
    let mut previous = None;
    worker::serve(|question| match &renderer {
        Ok(renderer) => Answer {
            driver: Some(renderer.device().capabilities().driver.clone()),
            ..answer(renderer, "", &question, &mut previous)
        },
        Err(error) => {
            let advice = "To check without a driver, give --on 3.3,2.1,es3,es2,web.";
            Verdict::Unanswered(format!("{error:#}\n{advice}")).into()
        }
    })
}

/// Is a worker on an ES driver that computes in 16 bits: this machine's, or else Mesa's software.
pub fn serve_in_16_bits() -> Result<()> {
    let suitable = |context: Option<platform::Context>| {
        let renderer = Renderer::new(&context?.device).ok()?;
        computes_in_16_bits(&renderer).ok()?.then_some(renderer)
    };
    let found = [GlVersion::Es3, GlVersion::Es2]
        .into_iter()
        .find_map(
            |version| match suitable(platform::headless(Some(version)).ok()) {
                Some(renderer) => Some((renderer, "")),
                None => Some((
                    suitable(platform::headless_in_software(version))?,
                    IN_SOFTWARE,
                )),
            },
        );
    let mut previous = None;
    worker::serve(|question| match &found {
        Some((renderer, environment)) => answer(renderer, environment, &question, &mut previous),
        None => Verdict::NotTried(NO_16_BITS.into()).into(),
    })
}

/// What makes a window use Mesa's software driver, even beside NVIDIA's.
const IN_SOFTWARE: &str = "LIBGL_ALWAYS_SOFTWARE=1 __GLX_VENDOR_LIBRARY_NAME=mesa ";

/// `previous` is a pipeline whose textures may be taken over.
fn answer(
    renderer: &Renderer,
    environment: &str,
    question: &Question,
    previous: &mut Option<Pipeline>,
) -> Answer {
    let mut try_out = || {
        let options = Options::parse(question.options.iter().map(String::as_str))?;
        let mut trial = Trial {
            renderer,
            effect: Effect::parse(question.target.clone(), &options)?,
            diff_folder: question.diff_folder.clone().map(Into::into),
            environment,
            previous,
            has_made_up_values: false,
        };
        let answer = match question.column {
            Column::Defined => defined::check(&mut trial),
            Column::Mediump => mediump::check(&mut trial),
            _ => driver::check(&mut trial),
        }?;
        anyhow::Ok(Answer {
            made_up_values: trial.has_made_up_values,
            ..answer
        })
    };
    try_out().unwrap_or_else(
        |error| match (error.downcast::<Refusal>(), question.column) {
            (Ok(refusal), column) if column == Column::Driver || !refusal.is_verdict => {
                Verdict::from(refusal).into()
            }
            (Ok(_), _) => {
                let gl_version = renderer.device().capabilities().gl_version;
                Verdict::NotTried(format!("it is refused on {gl_version}")).into()
            }
            (Err(error), Column::Driver) if error.is::<UnsupportedSampler>() => Answer {
                notes: vec![format!("{error}; it compiles and links, and was not drawn")],
                ..Verdict::Yes.into()
            },
            (Err(error), _) if error.is::<UnsupportedSampler>() => {
                Verdict::NotTried("quadfx feeds plain 2D images only".into()).into()
            }
            (Err(error), _) => {
                Verdict::Unanswered(format!("{}: {error:#}", question.target.display())).into()
            }
        },
    )
}
