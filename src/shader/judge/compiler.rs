//! The only user of glslang.

use std::sync::{Arc, Mutex, PoisonError};

use glslang::error::GlslangError;
use glslang::include::{IncludeHandler, IncludeResult, IncludeType};
use glslang::limits::{CompilerLimits, ResourceLimits};
use glslang::{Compiler, CompilerOptions, ShaderInput, ShaderSource, ShaderStage, Target};

use super::preprocessed::Preprocessed;
use super::{Exam, Rules, browser, drivers, linking};
use crate::shader::problem::Problem;
use crate::shader::{Source, Stage, log, restore_names};

/// Enough for the default vertex stages to stay among the texts of a few shaders.
const REMEMBERED: usize = 32;

/// All that glslang's answer depends on.
#[derive(PartialEq)]
struct StageText {
    text: String,
    stage: Stage,
    is_webgl: bool,
}

/// A stage that glslang has taken.
struct Compiled {
    preprocessed: String,
    warnings: String,
    /// Linking a stage by itself finds recursion, and functions that have no body.
    link_error: Option<String>,
}

/// The error is glslang's log.
type Compilation = Result<Arc<Compiled>, String>;

pub fn examine(exam: &Exam, source: &Source) -> Result<(), Vec<Problem>> {
    let vertex = exam.vertex.as_ref().map(|code| (Stage::Vertex, code));
    let mut compiled = Vec::new();
    for (stage, code) in [(Stage::Fragment, &exam.fragment)]
        .into_iter()
        .chain(vertex)
    {
        let problems = |log: &str| log::problems(&tidy(log), source, stage, code);
        let input = StageText {
            text: code.text.clone(),
            stage,
            is_webgl: exam.rules == Rules::WebGl,
        };
        let answer = compile_once(input).map_err(|log| problems(&log))?;
        // Of all its warnings, this one is an error to a driver.
        let conversion = answer
            .warnings
            .lines()
            .find(|line| line.contains("type conversion on return values"));
        if let Some(warning) = conversion
            && exam.rules == Rules::Driver
        {
            return Err(problems(&warning.replacen("WARNING", "ERROR", 1)));
        }
        compiled.push((stage, code, answer));
    }

    let mut stages = Vec::new();
    for (stage, code, answer) in &compiled {
        if let Some(log) = &answer.link_error {
            return Err(vec![Problem::in_file(source.file(), &link_error(log))]);
        }
        let preprocessed =
            Preprocessed::new(&answer.preprocessed, code.prelude_lines, source, *stage);
        match exam.rules {
            Rules::Driver => drivers::check(&preprocessed),
            Rules::Validator => Ok(()),
            Rules::Phone => drivers::check_as_any_compiler(&preprocessed),
            Rules::Angle | Rules::WebGl => browser::check(&preprocessed, exam.rules),
        }
        .map_err(|problem| vec![problem])?;
        stages.push(preprocessed);
    }
    match &stages[..] {
        [fragment, vertex] if exam.rules != Rules::Validator => {
            linking::check(vertex, fragment, exam.rules).map_err(|problem| vec![problem])
        }
        _ => Ok(()),
    }
}

/// Without a handler of ours, glslang would read the files that a shader names.
struct NoIncludes;

impl IncludeHandler for NoIncludes {
    fn include(&mut self, _: IncludeType, _: &str, _: &str, _: usize) -> Option<IncludeResult> {
        None
    }
}

/// Most shaders have the same vertex stage, and several platforms the same text, so the latest
/// answers are kept.
fn compile_once(input: StageText) -> Compilation {
    static LATEST: Mutex<Vec<(StageText, Compilation)>> = Mutex::new(Vec::new());
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    {
        let mut latest = latest();
        if let Some(index) = latest.iter().position(|(asked, _)| *asked == input) {
            latest[..=index].rotate_right(1);
            return latest[0].1.clone();
        }
    }
    let answer = compile(&input);
    let mut latest = latest();
    latest.insert(0, (input, answer.clone()));
    latest.truncate(REMEMBERED);
    answer
}

fn compile(input: &StageText) -> Compilation {
    let compiler = Compiler::acquire().ok_or("glslang did not start")?;
    // In the core profile glslang aborts on `texture2D` and its kin, which drivers take. What only
    // the compatibility profile has is refused in `drivers`.
    let text = input
        .text
        .replacen("#version 330 core", "#version 330 compatibility", 1);
    let text = ShaderSource::from(text.replace('\0', " "));
    let options = CompilerOptions {
        target: Target::None(None),
        ..CompilerOptions::default()
    };
    let kind = if input.stage == Stage::Vertex {
        ShaderStage::Vertex
    } else {
        ShaderStage::Fragment
    };
    let limits = limits(input);
    // glslang keeps `shared` for itself in 3.30, and drivers only inside `layout(...)`.
    let frees_shared = input.text.starts_with("#version 330") && !input.text.contains("(shared");
    let macros = frees_shared.then_some([("shared", Some("qfxu_shared"))].as_slice());
    let mut includes = NoIncludes;
    let shader =
        ShaderInput::new_with_limits(&text, &limits, kind, &options, macros, Some(&mut includes))
            .and_then(|prepared| compiler.create_shader(prepared))
            .map_err(log_of)?;
    let (preprocessed, warnings) = (shader.get_preprocessed_code(), shader.get_log());
    let mut program = compiler.create_program();
    program.add_shader(&shader);
    let link_error = program.link().err().map(log_of);
    Ok(Arc::new(Compiled {
        preprocessed,
        warnings,
        link_error,
    }))
}

fn log_of(error: GlslangError) -> String {
    match error {
        GlslangError::ParseError(logs) | GlslangError::LinkError(logs) => logs.log,
        other => other.to_string(),
    }
}

fn limits(input: &StageText) -> ResourceLimits {
    let mut limits = ResourceLimits::default();
    limits.set_max_draw_buffers(8);
    if input.is_webgl {
        limits.set_max_draw_buffers(1);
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

/// Keeps a log's first error, since the rest only say that it stopped, and drops glslang's jargon.
fn tidy(log: &str) -> String {
    let first = log
        .lines()
        .find(|line| line.starts_with("ERROR"))
        .unwrap_or(log);
    let mut text = first.split_whitespace().collect::<Vec<_>>().join(" ");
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
        (browser::ABSENT, ""),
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
