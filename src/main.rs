use std::process::ExitCode;

use quadfx::commands::{CommandLine, Outcome};
use quadfx::{interrupt, terminal};

fn main() -> ExitCode {
    match interrupt::install().and_then(|()| CommandLine::read()?.run()) {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Worse) => ExitCode::from(1),
        Err(error) => {
            terminal::note(&format!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
