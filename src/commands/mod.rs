//! The command line. Each command is thin, over the one path from a target to a frame.

mod bench;
mod check;
mod compare;
mod info;
mod list;
mod render;
mod verify;
mod window;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::gl::{GlChoice, GlVersion};
use crate::painter::Renderer;
use crate::pipeline::{Effect, Pipeline};
use crate::platform;
use crate::shader::judge::glslang;
use crate::system::{console, interrupt, memory, terminal};
use crate::uniforms::setting::parse_finite;

/// Written by `./dev licenses`.
const NOTICES: &str = include_str!("../../licenses/NOTICES.txt");

/// Runs the program's command line.
pub fn main() -> ExitCode {
    memory::share_one_heap();
    match interrupt::install().and_then(|()| CommandLine::read()?.run()) {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Worse) => ExitCode::from(1),
        Err(error) => {
            match error.downcast_ref::<clap::Error>() {
                Some(usage) => drop(usage.print()),
                None => terminal::note(&format!("error: {error:#}")),
            }
            // Files that are dropped on the program arrive without a command.
            if std::env::args_os()
                .nth(1)
                .is_none_or(|first| Path::new(&first).exists())
            {
                console::keep_open();
            }
            ExitCode::from(2)
        }
    }
}

/// Play, check, compare and benchmark LÖVE, GameMaker, GLSL Sandbox and Shadertoy shaders.
///
/// Without a command, this opens a window. Press F1 there for the keys.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Examples:
  quadfx
  quadfx circle --post water-post
  quadfx main.lua hero.png --set strength=0..1@2

Exit codes: 0 fine or same; 1 refused, different or slower; 2 any error."
)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the licences of all that is built in
    #[arg(long, exclusive = true)]
    licenses: bool,
    #[command(flatten)]
    window: window::Arguments,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    #[command(name = crate::check::worker::COMMAND, hide = true)]
    CheckWorker(check::WorkerArguments),
    #[command(name = glslang::WORKER_COMMAND, hide = true)]
    GlslangWorker,
    Render(render::Arguments),
    Compare(compare::Arguments),
    Verify(verify::Arguments),
    Bench(bench::Arguments),
    /// List the scenes with their textures and uniforms
    #[command(after_help = "Example:\n  quadfx list")]
    List,
    Info(info::Arguments),
}

/// How a command ended, short of an error.
pub enum Outcome {
    Fine,
    /// A verdict of no: refused, different, wrong or slower.
    Worse,
}

impl Outcome {
    fn fine_if(is_fine: bool) -> Outcome {
        if is_fine {
            Outcome::Fine
        } else {
            Outcome::Worse
        }
    }
}

impl CommandLine {
    /// Like clap's `parse`, but it sees when the command is misplaced, mistyped or left out.
    fn read() -> Result<CommandLine> {
        // Windows leaves it to the program to expand `*.glsl`.
        let parsed = match CommandLine::try_parse_from(wild::args_os()) {
            Err(help) if !help.use_stderr() => help.exit(),
            parsed => parsed,
        };
        let definition = CommandLine::command();
        let commands = || definition.get_subcommands().map(clap::Command::get_name);
        let words: Vec<String> = std::env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().into())
            .collect();
        // A window takes several files, so a command in the wrong place looks like one of them.
        let is_misplaced = |word: &str| {
            parsed.as_ref().map_or(true, |line| {
                line.window.names(word) && !Path::new(word).exists()
            })
        };
        let position = words
            .iter()
            .position(|word| commands().any(|command| command == word));
        let near_command = |word: &String| {
            commands()
                .find(|command| strsim::osa_distance(command, word) == 1 && is_misplaced(word))
        };
        match (position, words.first().and_then(near_command)) {
            (Some(0), _) => {}
            (Some(later), _) if is_misplaced(&words[later]) => bail!(
                "put the command first, and its options after it: quadfx {} ...",
                words[later]
            ),
            (_, Some(command)) => bail!(
                "there is no command `{}`; did you mean `{command}`?",
                words[0]
            ),
            _ if parsed.is_err() && words.iter().any(|word| word == "-o") => {
                bail!("a window saves no file; use `quadfx render` with -o")
            }
            _ => {}
        }
        Ok(parsed?)
    }

    fn run(self) -> Result<Outcome> {
        match self.command {
            None if self.licenses => terminal::result(NOTICES).map(|()| Outcome::Fine),
            None => window::run(self.window).map(|()| Outcome::Fine),
            Some(Command::Check(arguments)) => check::run(arguments),
            Some(Command::CheckWorker(arguments)) => {
                check::serve(arguments).map(|()| Outcome::Fine)
            }
            Some(Command::GlslangWorker) => glslang::serve().map(|()| Outcome::Fine),
            Some(Command::Render(arguments)) => render::run(arguments).map(|()| Outcome::Fine),
            Some(Command::Compare(arguments)) => compare::run(arguments),
            Some(Command::Verify(arguments)) => verify::run(arguments),
            Some(Command::Bench(arguments)) => bench::run(arguments),
            Some(Command::List) => list::run().map(|()| Outcome::Fine),
            Some(Command::Info(arguments)) => info::run(arguments).map(|()| Outcome::Fine),
        }
    }
}

/// `--gl`, for the commands that have no target.
#[derive(Args)]
struct GlOption {
    /// The OpenGL to use; auto takes the first of them that works
    #[arg(long, value_name = "VERSION", default_value = "auto")]
    gl: GlChoice,
}

impl GlOption {
    fn forced(&self) -> Option<GlVersion> {
        self.gl.0
    }
}

fn headless_renderer(forced: Option<GlVersion>) -> Result<Renderer> {
    Renderer::new(&platform::headless(forced)?.device)
}

/// Fails on a driver that compiles and does not draw, where reading pixels could hang. If that driver
/// also refuses one of the shaders, the refusal is the error, since it is the more useful one.
fn ensure_draws(renderer: &Renderer, effects: &[Effect]) -> Result<()> {
    let device = renderer.device();
    if !device.draws() {
        for effect in effects {
            let mut pipeline = Pipeline::load(device, effect)?;
            pipeline.draw(renderer, &pipeline.frame(0.0))?;
        }
    }
    device.ensure_draws()
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    Love,
}

/// A parser for numbers from `least` to `most`.
fn number_between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        Some(parse_finite(text)?)
            .filter(|number| (least..=most).contains(number))
            .ok_or(format!("expected {least} to {most}"))
    }
}
