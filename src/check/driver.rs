//! Asks this machine's driver about shaders.
//!
//! A driver may crash or hang on a shader, so it runs in one second process of our own, which is
//! started again only if that happens. The two talk in lines of JSON.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::gl::{Driver, GlVersion};
use crate::painter::Renderer;
use crate::pipeline::{CannotFeed, Effect, Options, Pipeline};
use crate::platform;
use crate::shader::Define;
use crate::shader::dialects::Dialect;
use crate::shader::problem::{Problem, Refusal};
use crate::system::terminal;

/// The command that makes quadfx the second process.
pub const WORKER_COMMAND: &str = "check-worker";
/// How long a driver may take over one shader.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
pub struct Question {
    target: OsString,
    dialect: Option<String>,
    defines: Vec<Define>,
}

impl Question {
    pub fn about(effect: &Effect) -> Question {
        Question {
            target: effect.target.argument(),
            dialect: effect.options.dialect.map(|dialect| dialect.name.into()),
            defines: effect.options.defines.clone(),
        }
    }
}

/// The driver takes the shader if there are no problems.
#[derive(Default, Serialize, Deserialize)]
pub struct Answer {
    pub problems: Vec<Problem>,
    pub note: Option<String>,
    pub instructions: Option<u32>,
}

impl Answer {
    pub fn no(problem: Problem) -> Answer {
        Answer {
            problems: vec![problem],
            ..Answer::default()
        }
    }
}

/// The second process, as the first one sees it.
pub struct Worker {
    pub driver: Driver,
    process: Process,
}

struct Process {
    child: Child,
    questions: ChildStdin,
    lines: Receiver<String>,
}

impl Worker {
    pub fn start(gl_version: Option<GlVersion>) -> Result<Worker> {
        // Under an emulator, this program cannot be started by its own path.
        let program = std::env::var_os("QUADFX_PROGRAM")
            .map_or_else(std::env::current_exe, |path| Ok(path.into()))?;
        let mut child = Command::new(program)
            .args([
                WORKER_COMMAND,
                "--gl",
                gl_version.map_or("auto", GlVersion::name),
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a process for the driver")?;
        let (questions, answers) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .context("it has no pipes")?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(answers)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let mut process = Process {
            child,
            questions,
            lines,
        };
        let greeting: Result<Driver, String> = process
            .receive()
            .map_err(|failure| anyhow!("{failure} on starting"))?;
        Ok(Worker {
            driver: greeting.map_err(anyhow::Error::msg)?,
            process,
        })
    }

    /// After a failure, which this describes, the worker is of no more use.
    pub fn ask(&mut self, question: &Question) -> Result<Answer, String> {
        let line = serde_json::to_string(question).map_err(|error| error.to_string())?;
        // If the process is gone, waiting for its answer says so.
        let _ = writeln!(self.process.questions, "{line}");
        self.process.receive()
    }
}

impl Process {
    fn receive<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => {
                    // Some drivers print lines of their own.
                    if let Ok(message) = serde_json::from_str(&line) {
                        return Ok(message);
                    }
                }
                Err(RecvTimeoutError::Timeout) => {
                    return Err(format!(
                        "the driver was still at work on it after {} seconds",
                        PATIENCE.as_secs()
                    ));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self
                        .child
                        .wait()
                        .map_or(String::new(), |status| format!(" ({status})"));
                    return Err(format!("the driver crashed or never finished{status}"));
                }
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

/// The second process: names its driver, then answers each line of standard input.
pub fn serve(gl_version: Option<GlVersion>) -> Result<()> {
    let renderer =
        platform::headless(gl_version).and_then(|context| Renderer::new(&context.device));
    let greeting = renderer
        .as_ref()
        .map(|renderer| &renderer.device().capabilities().driver);
    send(&greeting.map_err(|error| format!("{error:#}")))?;
    let renderer = renderer?;
    // Each pipeline takes over the textures of the one before.
    let mut previous = None;
    for line in io::stdin().lines() {
        let question: Question = serde_json::from_str(&line?)?;
        let name = question.target.display().to_string();
        let answer = match try_out(&renderer, question, &mut previous) {
            Ok(answer) => answer,
            Err(error) if error.is::<CannotFeed>() => Answer {
                note: Some(format!("{error}; it compiles and links, and was not drawn")),
                ..Answer::default()
            },
            Err(error) => match error.downcast::<Refusal>() {
                Ok(refusal) if !refusal.problems.is_empty() => Answer {
                    problems: refusal.problems,
                    ..Answer::default()
                },
                Ok(refusal) => Answer::no(Problem::in_file(&name, &refusal.heading)),
                Err(error) => Answer::no(Problem::in_file(&name, &format!("{error:#}"))),
            },
        };
        send(&answer)?;
    }
    Ok(())
}

fn try_out(
    renderer: &Renderer,
    question: Question,
    previous: &mut Option<Pipeline>,
) -> Result<Answer> {
    let dialect = question
        .dialect
        .as_deref()
        .map(Dialect::named)
        .transpose()
        .map_err(anyhow::Error::msg)?;
    let options = Options {
        dialect,
        defines: question.defines,
        ..Options::default()
    };
    let effect = Effect::parse(question.target, &options)?;
    let pipeline = Pipeline::reload(renderer.device(), &effect, previous.as_ref())?;
    let pipeline = previous.insert(pipeline);
    pipeline.draw(renderer, &pipeline.frame(0.0))?;
    renderer.device().finish();
    renderer.device().check()?;
    let instructions = pipeline.passes[0]
        .diagnostics
        .as_ref()
        .and_then(|said| said.instructions);
    Ok(Answer {
        instructions,
        ..Answer::default()
    })
}

fn send(message: &impl Serialize) -> Result<()> {
    // The line end in front parts it from whatever a driver has left unfinished.
    terminal::result(&format!("\n{}", serde_json::to_string(message)?))
}
