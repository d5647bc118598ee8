//! The only user of glslang. It aborts on some texts, so it runs in processes of its own.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use glslang::error::GlslangError;
use glslang::include::{IncludeHandler, IncludeResult, IncludeType};
use glslang::limits::{CompilerLimits, ResourceLimits};
use glslang::{CompilerOptions, ShaderInput, ShaderMessage, ShaderSource, ShaderStage, Target};
use serde::{Deserialize, Serialize};

use super::unit::Unit;
use super::{angle, drivers, retelling, words};
use crate::shader::dialects::Compiler;
use crate::shader::glsl::builtins::{RENAMED, restore_names};
use crate::shader::glsl::scanner::FOREIGN;
use crate::shader::glsl::{Code, Problem, Refusal, Stage};
use crate::system::worker::{self, Failure, Pool};

/// The command that makes quadfx such a process.
pub const WORKER_COMMAND: &str = "glslang-worker";
const TIMEOUT: Duration = Duration::from_secs(60);
/// glslang recurses once for each operator in an expression, and a thread's usual stack is small.
const STACK_BYTES: usize = 32 << 20;
/// Enough for the default vertex stages to stay among the texts of several shaders.
const CACHED_ANSWERS: usize = 128;

pub static WORKERS: LazyLock<Pool> = LazyLock::new(|| Pool::new(&[WORKER_COMMAND]));

/// All that glslang's answer depends on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Request {
    text: String,
    stage: Stage,
    /// Words that glslang must take as names.
    freed_words: Vec<String>,
    is_webgl: bool,
    draw_buffers: i32,
    goes_on_after_errors: bool,
}

#[derive(Serialize, Deserialize)]
struct Answer {
    is_compiled: bool,
    log: String,
    /// Linking a stage by itself finds recursion, and functions that have no body.
    link_log: Option<String>,
}

/// What glslang finds wrong with a stage, whose text for it is `code`.
pub(super) fn problems(unit: &Unit, code: &Code) -> Result<Vec<Problem>, Refusal> {
    let (shader, compiler) = (unit.shader, unit.build.compiler);
    let request = Request {
        text: without_strings(&code.text, compiler),
        stage: unit.stage,
        freed_words: freed_words(unit),
        is_webgl: compiler == Compiler::WebGl,
        draw_buffers: match compiler {
            Compiler::WebGl => 1,
            Compiler::Angle => 4,
            _ => 8,
        },
        goes_on_after_errors: true,
    };
    let answer = ask_once(request).map_err(|failure| {
        let message = format!("glslang, which judges it, {failure}");
        let problem = Problem::in_file(shader.file(), &message);
        Refusal::unanswered(format!("{} cannot be judged", shader.file()), problem)
    })?;

    let mut errors = String::new();
    let mut is_forgiven = false;
    for line in answer.log.lines() {
        if angle::forgives(unit.build, line) {
            is_forgiven = true;
        } else if drivers::refuses(unit, line) {
            errors += &(line.replacen("WARNING", "ERROR", 1) + "\n");
        } else if line.starts_with("ERROR") && !line.contains("compilation") {
            errors += &format!("{line}\n");
        }
    }
    Ok(match &answer.link_log {
        _ if !errors.is_empty() => {
            retelling::problems(&without_jargon(&errors), shader, unit.stage, code)
        }
        _ if !answer.is_compiled && !is_forgiven => {
            retelling::problems(&answer.log, shader, unit.stage, code)
        }
        Some(log) => vec![Problem::in_file(shader.file(), &link_error(log))],
        None => Vec::new(),
    })
}

/// glslang garbles strings and bytes that are not ASCII. Both are errors wherever they count, so
/// they become another character that is one. To LÖVE an open string is one even in dead code.
fn without_strings(text: &str, compiler: Compiler) -> String {
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let is_open = compiler == Compiler::Validator && line.matches('"').count() == 1;
        plain.extend(line.chars().map(|character| match character {
            '\0' => ' ',
            '"' if !is_open => FOREIGN,
            _ if !character.is_ascii() => FOREIGN,
            _ => character,
        }));
    }
    plain
}

fn freed_words(unit: &Unit) -> Vec<String> {
    let variables = unit.outline.variables.iter().map(|variable| variable.name);
    let names = variables.chain(unit.outline.global_names().map(|(name, _)| name));
    let freed: BTreeSet<&str> = names
        .filter(|name| words::is_free(name, unit.build))
        .collect();
    freed.into_iter().map(String::from).collect()
}

/// Most shaders have the same vertex stage, and several platforms the same text, so the latest
/// answers are kept.
fn ask_once(request: Request) -> Result<Arc<Answer>, Failure> {
    static LATEST: Mutex<Vec<(Request, Arc<Answer>)>> = Mutex::new(Vec::new());
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    {
        let mut latest = latest();
        if let Some(index) = latest.iter().position(|(asked, _)| *asked == request) {
            latest[..=index].rotate_right(1);
            return Ok(latest[0].1.clone());
        }
    }
    let answer: Arc<Answer> = Arc::new(WORKERS.ask(&request, TIMEOUT).or_else(|failure| {
        // Going on after an error is what mostly makes it crash.
        let first_error_only = Request {
            goes_on_after_errors: false,
            ..request.clone()
        };
        match failure {
            Failure::Crashed(_) => WORKERS.ask(&first_error_only, TIMEOUT),
            _ => Err(failure),
        }
    })?);
    let mut latest = latest();
    latest.insert(0, (request, answer.clone()));
    latest.truncate(CACHED_ANSWERS);
    Ok(answer)
}

/// Is the other process.
pub fn serve() -> Result<()> {
    let server = thread::Builder::new().stack_size(STACK_BYTES);
    let outcome = server.spawn(|| worker::serve(compile))?.join();
    outcome.unwrap_or_else(|_| anyhow::bail!("glslang failed"))
}

/// Without a handler of ours, glslang would read the files that a shader names.
struct NoIncludes;

impl IncludeHandler for NoIncludes {
    fn include(&mut self, _: IncludeType, _: &str, _: &str, _: usize) -> Option<IncludeResult> {
        None
    }
}

fn compile(request: Request) -> Answer {
    let compiler = glslang::Compiler::acquire().expect("glslang starts");
    // In the core profile glslang aborts on `texture2D` and its kin, which drivers take. What only
    // the compatibility profile has is refused in `drivers`.
    let text = (request.text).replacen("#version 330 core", "#version 330 compatibility", 1);
    let mut options = CompilerOptions {
        target: Target::None(None),
        ..CompilerOptions::default()
    };
    (options.messages).set(
        ShaderMessage::CASCADING_ERRORS,
        request.goes_on_after_errors,
    );
    let kind = match request.stage {
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Fragment => ShaderStage::Fragment,
    };
    let words = &request.freed_words;
    let new_names: Vec<String> = words
        .iter()
        .map(|word| format!("{RENAMED}{word}"))
        .collect();
    let renamings = words.iter().zip(&new_names);
    let macros: Vec<_> = renamings
        .map(|(word, name)| (word.as_str(), Some(name.as_str())))
        .collect();
    let (text, limits, mut includes) = (ShaderSource::from(text), limits(&request), NoIncludes);
    let compiled = ShaderInput::new_with_limits(
        &text,
        &limits,
        kind,
        &options,
        Some(&macros),
        Some(&mut includes),
    )
    .and_then(|prepared| compiler.create_shader(prepared));
    match compiled {
        Ok(shader) => {
            let mut program = compiler.create_program();
            program.add_shader(&shader);
            Answer {
                is_compiled: true,
                log: shader.get_log(),
                link_log: program.link().err().map(log_of),
            }
        }
        Err(error) => Answer {
            is_compiled: false,
            log: log_of(error),
            link_log: None,
        },
    }
}

fn log_of(error: GlslangError) -> String {
    match error {
        GlslangError::ParseError(logs) | GlslangError::LinkError(logs) => logs.log,
        other => other.to_string(),
    }
}

fn limits(input: &Request) -> ResourceLimits {
    let mut limits = ResourceLimits::default();
    limits.set_max_draw_buffers(input.draw_buffers);
    if input.is_webgl {
        // Appendix A of GLSL ES 1.00: the least that a GPU must do is all that a browser allows.
        *limits.compiler_limits_mut() = CompilerLimits {
            non_inductive_for_loops: false,
            while_loops: false,
            do_while_loops: false,
            general_uniform_indexing: input.stage == Stage::Vertex,
            general_attribute_matrix_vector_indexing: false,
            general_varying_indexing: false,
            general_sampler_indexing: false,
            general_variable_indexing: false,
            general_constant_matrix_vector_indexing: false,
        };
    }
    limits
}

fn without_jargon(log: &str) -> String {
    let errors = log
        .lines()
        .filter(|line| !line.contains("compilation terminated"));
    let lines = errors.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut text = lines.collect::<Vec<_>>().join("\n");
    for (jargon, plain) in [
        ("' temp ", "'"),
        ("' global ", "'"),
        ("' const ", "'"),
        ("' in ", "'"),
        ("' uniform ", "'"),
        ("' smooth in ", "'"),
        ("2-component vector of float", "vec2"),
        ("3-component vector of float", "vec3"),
        ("4-component vector of float", "vec4"),
        (" (or there is no acceptable conversion)", ""),
        ("'' : ", ""),
        (angle::ABSENT, ""),
    ] {
        text = text.replace(jargon, plain);
    }
    text
}

/// glslang continues a link error on the next line, with the function's name.
fn link_error(log: &str) -> String {
    let words: Vec<&str> = log
        .lines()
        .take(2)
        .flat_map(str::split_whitespace)
        .collect();
    restore_names(words.join(" ").trim_start_matches("ERROR: "))
}
