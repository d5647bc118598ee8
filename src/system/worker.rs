//! Further processes of this program, for work that may crash or hang. Each reads a question from
//! a line of JSON, and answers in another.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, fmt, thread};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::terminal;

/// Why a question got no answer. It reads as the end of a sentence about the worker.
#[derive(Debug)]
pub enum Failure {
    DidNotStart(io::Error),
    Crashed(String),
    TimedOut(Duration),
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::DidNotStart(error) => write!(formatter, "got no process to run in ({error})"),
            Failure::Crashed(status) => write!(formatter, "crashed ({status})"),
            Failure::TimedOut(limit) => {
                write!(
                    formatter,
                    "was still at work after {} seconds",
                    limit.as_secs()
                )
            }
        }
    }
}

/// Workers of one kind, as many as there are threads that ask at once.
pub struct Pool {
    arguments: Vec<OsString>,
    pub environment: &'static [(&'static str, &'static str)],
    idle: Mutex<Vec<Worker>>,
}

impl Pool {
    pub fn new(arguments: &[&str]) -> Pool {
        Pool {
            arguments: arguments.iter().map(OsString::from).collect(),
            environment: &[],
            idle: Mutex::default(),
        }
    }

    /// Starts workers ahead of their questions. One that fails to start is tried again then.
    pub fn start(&self, count: usize) {
        let workers = (0..count).flat_map(|_| Worker::start(self));
        self.idle().extend(workers);
    }

    /// A worker that fails is stopped, and the next question gets a new one.
    pub fn ask<A: DeserializeOwned>(
        &self,
        question: &impl Serialize,
        timeout: Duration,
    ) -> Result<A, Failure> {
        let idle = self.idle().pop();
        let mut worker = match idle {
            Some(worker) => worker,
            None => Worker::start(self).map_err(Failure::DidNotStart)?,
        };
        let answer = worker.ask(question, timeout)?;
        self.idle().push(worker);
        Ok(answer)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Worker {
    child: Child,
    questions: ChildStdin,
    lines: Receiver<String>,
}

impl Worker {
    fn start(pool: &Pool) -> io::Result<Worker> {
        // Under an emulator, this program cannot be started by its own path.
        let program =
            env::var_os("QUADFX_PROGRAM").map_or_else(env::current_exe, |path| Ok(path.into()))?;
        let mut child = Command::new(program)
            .args(&pool.arguments)
            .envs(pool.environment.iter().copied())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (questions, answers) = pipes.expect("both are piped");
        // Only a channel can be waited on with a time limit.
        let (sender, lines) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut lines = BufReader::new(answers).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        })?;
        Ok(Worker {
            child,
            questions,
            lines,
        })
    }

    fn ask<A: DeserializeOwned>(
        &mut self,
        question: &impl Serialize,
        timeout: Duration,
    ) -> Result<A, Failure> {
        let line = serde_json::to_string(question).expect("questions are plain data") + "\n";
        // If the process is gone, waiting for its answer says so.
        let _ = self.questions.write_all(line.as_bytes());
        loop {
            match self.lines.recv_timeout(timeout) {
                Ok(line) => {
                    // Some drivers print lines of their own.
                    if let Ok(answer) = serde_json::from_str(&line) {
                        return Ok(answer);
                    }
                }
                Err(RecvTimeoutError::Timeout) => return Err(Failure::TimedOut(timeout)),
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.child.wait().map(|status| status.to_string());
                    return Err(Failure::Crashed(status.unwrap_or_default()));
                }
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

/// Is a worker: answers each line of standard input, until that ends.
pub fn serve<Q: DeserializeOwned, A: Serialize>(mut answer: impl FnMut(Q) -> A) -> Result<()> {
    for line in io::stdin().lines() {
        let answer = answer(serde_json::from_str(&line?)?);
        // The line end in front parts it from whatever a driver has left unfinished.
        terminal::result(&format!("\n{}", serde_json::to_string(&answer)?))?;
    }
    Ok(())
}
