//! The only user of glslang.

use glslang::error::GlslangError;
use glslang::include::{IncludeHandler, IncludeResult, IncludeType};
use glslang::limits::{CompilerLimits, ResourceLimits};
use glslang::{Compiler, CompilerOptions, Shader, ShaderInput, ShaderSource, ShaderStage, Target};

use super::preprocessed::Preprocessed;
use super::{Exam, Rules, browser, drivers, linking};
use crate::shader::problem::Problem;
use crate::shader::translation::Code;
use crate::shader::{Source, Stage, log, restore_names};

pub fn examine(exam: &Exam, source: &Source) -> Result<(), Vec<Problem>> {
    let Some(compiler) = Compiler::acquire() else {
        return Err(vec![Problem::in_file(
            source.file(),
            "glslang did not start",
        )]);
    };
    let vertex = exam.vertex.as_ref().map(|code| (Stage::Vertex, code));
    let mut compiled = Vec::new();
    for (stage, code) in [(Stage::Fragment, &exam.fragment)]
        .into_iter()
        .chain(vertex)
    {
        let shader = compile(compiler, code, stage, exam.rules)
            .map_err(|log| log::problems(&tidy(&log), source, stage, code))?;
        compiled.push((stage, code, shader.get_preprocessed_code(), shader));
    }

    let mut stages = Vec::new();
    for (stage, code, text, shader) in &compiled {
        let preprocessed = Preprocessed::new(text, code.prelude_lines, source, *stage);
        // Linking a stage by itself finds recursion, and functions that have no body.
        link(compiler, shader)
            .map_err(|log| vec![Problem::in_file(source.file(), &link_error(&log))])?;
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

/// Fails with glslang's log.
fn compile<'a>(
    compiler: &'a Compiler,
    code: &Code,
    stage: Stage,
    rules: Rules,
) -> Result<Shader<'a>, String> {
    // In the core profile glslang aborts on `texture2D` and its kin, which drivers take. What only
    // the compatibility profile has is refused in `drivers`.
    let text = code
        .text
        .replacen("#version 330 core", "#version 330 compatibility", 1);
    let text = ShaderSource::from(text.replace('\0', " "));
    let options = CompilerOptions {
        target: Target::None(None),
        ..CompilerOptions::default()
    };
    let kind = if stage == Stage::Vertex {
        ShaderStage::Vertex
    } else {
        ShaderStage::Fragment
    };
    let limits = limits(rules, stage);
    // glslang keeps `shared` for itself in 3.30, and drivers only inside `layout(...)`.
    let frees_shared = code.text.starts_with("#version 330") && !code.text.contains("(shared");
    let macros = frees_shared.then_some([("shared", Some("qfxu_shared"))].as_slice());
    let mut includes = NoIncludes;
    let shader =
        ShaderInput::new_with_limits(&text, &limits, kind, &options, macros, Some(&mut includes))
            .and_then(|input| compiler.create_shader(input))
            .map_err(log_of)?;
    // Of all its warnings, this one is an error to a driver.
    match shader
        .get_log()
        .lines()
        .find(|line| line.contains("type conversion on return values"))
    {
        Some(warning) if rules == Rules::Driver => Err(warning.replacen("WARNING", "ERROR", 1)),
        _ => Ok(shader),
    }
}

fn link(compiler: &Compiler, shader: &Shader) -> Result<(), String> {
    let mut program = compiler.create_program();
    program.add_shader(shader);
    program.link().map_err(log_of)
}

fn log_of(error: GlslangError) -> String {
    match error {
        GlslangError::ParseError(logs) | GlslangError::LinkError(logs) => logs.log,
        other => other.to_string(),
    }
}

fn limits(rules: Rules, stage: Stage) -> ResourceLimits {
    let mut limits = ResourceLimits::default();
    limits.set_max_draw_buffers(8);
    if rules == Rules::WebGl {
        limits.set_max_draw_buffers(1);
        // Appendix A of GLSL ES 1.00: the least that a GPU must do is all that a browser allows.
        *limits.compiler_limits_mut() = CompilerLimits {
            non_inductive_for_loops: false,
            while_loops: false,
            do_while_loops: false,
            general_uniform_indexing: stage == Stage::Vertex,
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
