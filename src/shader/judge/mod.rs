//! Says whether an engine would take a shader on a platform, without asking any driver.
//!
//! Khronos's glslang reads the GLSL. Each dialect says what its engine would hand to a compiler, and
//! `drivers`, `browser` and `linking` add the few rules that real compilers have and glslang lacks.

pub mod advice;
mod browser;
mod compiler;
mod drivers;
mod linking;
mod preprocessed;

use std::thread;

pub(super) use browser::angle_body;

use super::outline::{Directive, Outline};
use super::problem::{Problem, Refusal};
use super::translation::Code;
use super::{Define, Glsl, Part, Source, translate};

/// glslang recurses once for each operator in an expression, and a thread's usual stack is small.
const STACK_BYTES: usize = 32 << 20;

/// Where a game runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Gl33,
    Gl21,
    Es2,
    Web,
}

impl Platform {
    /// Below 3.3 the engines use what 2.1 has.
    pub fn of(glsl: Glsl) -> Platform {
        match glsl {
            Glsl::V330 => Platform::Gl33,
            Glsl::V140 | Glsl::V120 => Platform::Gl21,
            Glsl::Es100 | Glsl::Es100Mediump => Platform::Es2,
        }
    }

    pub fn glsl(self) -> Glsl {
        match self {
            Platform::Gl33 => Glsl::V330,
            Platform::Gl21 => Glsl::V120,
            Platform::Es2 | Platform::Web => Glsl::Es100,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Platform::Gl33 => "OpenGL 3.3",
            Platform::Gl21 => "OpenGL 2.1",
            Platform::Es2 => "OpenGL ES 2.0",
            Platform::Web => "WebGL 1",
        }
    }
}

/// Whose reading of GLSL counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    /// glslang's own, for an engine that validates a shader before a driver gets it.
    Validator,
    /// The specification's, as a GL driver applies it.
    Driver,
    /// The same, for an engine that moves each `#extension` to the top.
    Phone,
    /// ANGLE's, which translates GLSL ES for a desktop and allows any loop.
    Angle,
    /// ANGLE's in a browser, with the limits of WebGL 1.
    WebGl,
}

/// A text that must compile and link.
pub struct Exam {
    /// `None` where the vertex stage is not known, which leaves nothing to link.
    pub vertex: Option<Code>,
    pub fragment: Code,
    pub rules: Rules,
}

/// What the engine itself would say before a driver sees the shader. The driver has the last word.
pub fn ask_engine(source: &Source, defines: &[Define], platform: Platform) -> Result<(), Refusal> {
    let problems = match (source.dialect.exams)(source, defines, platform) {
        Ok(exams) => sit(&exams, source),
        Err(problem) => vec![problem],
    };
    verdict(problems, source, platform)
}

/// The whole verdict, with glslang in the driver's place too, on the files exactly as they are saved.
pub fn predict(source: &Source, defines: &[Define], platform: Platform) -> Result<(), Refusal> {
    let faults = source
        .parts()
        .filter_map(|part| (source.dialect.saving_fault)(part, platform));
    verdict(faults.take(1).collect(), source, platform)?;
    ask_engine(source, defines, platform)?;
    if platform == Platform::Web || !source.dialect.driver_may_refuse {
        return Ok(());
    }
    let translation = translate(source, defines, platform.glsl());
    let [vertex, fragment] =
        [translation.vertex, translation.fragment].map(drivers::hide_overloaded_builtins);
    let exam = Exam {
        vertex: Some(vertex),
        fragment,
        rules: Rules::Driver,
    };
    verdict(sit(&[exam], source), source, platform)
}

/// The problems in the first exam that has any.
fn sit(exams: &[Exam], source: &Source) -> Vec<Problem> {
    if exams.is_empty() {
        return Vec::new();
    }
    let work = || {
        exams
            .iter()
            .find_map(|exam| compiler::examine(exam, source).err())
            .unwrap_or_default()
    };
    thread::scope(|scope| {
        match thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work)
        {
            Ok(worker) => worker.join().expect("the judge does not panic"),
            Err(_) => work(),
        }
    })
}

fn verdict(problems: Vec<Problem>, source: &Source, platform: Platform) -> Result<(), Refusal> {
    if problems.is_empty() {
        return Ok(());
    }
    let problems = match source.parts().find_map(include) {
        Some(include) => vec![include],
        None => problems,
    };
    let (engine, file, platform) = (source.dialect.title, source.file(), platform.title());
    Err(Refusal {
        is_gpu_limit: false,
        heading: format!("{engine} would refuse {file} on {platform}"),
        problems: problems
            .into_iter()
            .map(|problem| advice::add_fix(problem, source.dialect))
            .collect(),
    })
}

/// Some projects paste files together before the engine sees them. The shader is then not whole,
/// and that explains whatever else is wrong with it.
fn include(part: &Part) -> Option<Problem> {
    let outline = Outline::of(&part.cleaned);
    let is_include = |directive: &&Directive| {
        directive.name == "include" || (directive.name, directive.subject) == ("pragma", "include")
    };
    let line = outline.tokens[outline.directives.iter().find(is_include)?.tokens.start].line;
    let message = "GLSL has no include: your program completes this shader at run time, and quadfx does not run it";
    Some(
        Problem::at(part, line, message)
            .with_fix("paste the included text in, or save the finished shader to a file"),
    )
}
