//! Says whether an engine would take a shader on a platform, without asking any driver.
//!
//! Khronos's glslang reads the GLSL. Each dialect says which compilers its engine hands a shader
//! to, and `drivers`, `angle` and `linking` add the rules that those have and glslang lacks.

mod advice;
mod angle;
mod drivers;
pub mod glslang;
mod linking;
mod notes;
mod retelling;
mod unit;
mod words;

pub use notes::{divergent_derivative, portability_notes};
pub use retelling::driver_refusal;

use self::unit::Unit;
use super::dialects::{self, Build, Compiler, Desktop, Platform, Shader};
use super::glsl::outline::{Outline, Storage};
use super::glsl::scanner::{clean, is_odd_space};
use super::glsl::{Code, Problem, Refusal, Stage};
use super::source::Part;
use super::translate::{Translation, translate};

/// What the engine itself would say before a driver sees the shader. A modern driver has the last
/// word, and an old one is held to its specification, since ours may be more lenient.
pub fn ask_engine(shader: &Shader, platform: Platform) -> Result<(), Refusal> {
    let mut builds = builds(shader, platform)?;
    builds.retain(|build| build.compiler != Compiler::Driver || !build.glsl.is_modern());
    verdict(shader, platform, compile_all(shader, &builds)?)
}

/// The whole verdict, with glslang in the driver's place too, on the files exactly as they are saved.
pub fn predict(shader: &Shader, platform: Platform) -> Result<(), Refusal> {
    let mut builds = builds(shader, platform)?;
    if builds.is_empty() {
        builds.push(Build::for_drawing(platform.glsl()));
    }
    let encoding_problem = shader.dialect.encoding_problem;
    let mut problems = Vec::new();
    problems.extend(
        shader
            .parts()
            .find_map(|part| encoding_problem(part, platform)),
    );
    problems.extend(compile_all(shader, &builds)?);
    verdict(shader, platform, problems)
}

/// Whether a text without an entry point is a library of functions that compiles, and not a shader
/// whose entry point is misspelt.
pub fn is_sound_library(shader: &Shader) -> bool {
    let Some(library) = shader.parts().next() else {
        return false;
    };
    let outline = Outline::of(&library.cleaned);
    let words = outline.words();
    let outputs = [
        "gl_FragColor",
        "gl_FragData",
        "love_PixelColor",
        "love_Canvases",
    ];
    // The outline does not know LÖVE's `Image` for a type.
    let ends_like_a_shader = outline.functions.last().is_some_and(|last| {
        matches!(
            (last.return_type, &last.parameter_types[..]),
            (
                _,
                ["vec4", "vec2", "vec2"] | ["vec4", "sampler2D", "vec2", "vec2"] | ["mat4", "vec4"]
            ) | ("void", ["vec4", "vec2"])
        )
    });
    if ends_like_a_shader || outputs.iter().any(|output| words.contains(output)) {
        return false;
    }
    ["", "#pragma language glsl3\n"].into_iter().any(|start| {
        let entry_point = shader.dialect.empty_entry_point;
        let text = format!("{start}{}\n{entry_point}", library.cleaned);
        let whole = Shader {
            fragment: Some(Part::new(&library.file, &text)),
            has_entry_point: true,
            ..shader.clone()
        };
        predict(&whole, Platform::Gl33).is_ok()
    })
}

fn builds(shader: &Shader, platform: Platform) -> Result<Vec<Build>, Refusal> {
    if shader.has_entry_point {
        return (shader.dialect.builds)(shader, platform);
    }
    let message = "it has no `effect`, `mainImage` or `main` function";
    let fix = "check its name and the brackets before it; give a file that your game puts before \
        a shader to --prepend, or leave it out with --exclude";
    let problems = shader
        .parts()
        .take(1)
        .map(|part| part.problem(0, message).with_fix(fix));
    Err(dialects::refusal(shader, platform, problems.collect()))
}

/// The problems of all the builds, one for each line.
fn compile_all(shader: &Shader, builds: &[Build]) -> Result<Vec<Problem>, Refusal> {
    let by_build = builds.iter().map(|build| compile(shader, *build));
    let by_build: Vec<Vec<Problem>> = by_build.collect::<Result<_, _>>()?;
    let mut problems: Vec<Problem> = Vec::new();
    for (build, found) in builds.iter().zip(&by_build) {
        let known = problems.len();
        for mut problem in found.iter().cloned() {
            let is_everywhere = by_build.iter().all(|others| others.contains(&problem));
            problem.message += match build.desktop {
                Some(Desktop::Windows) if !is_everywhere => ", on Windows",
                Some(Desktop::MacAndLinux) if !is_everywhere => ", on Mac and Linux",
                _ => "",
            };
            let is_on_its_line =
                |other: &Problem| (&other.file, other.line) == (&problem.file, problem.line);
            if !problems[..known].iter().any(is_on_its_line) {
                problems.push(problem);
            }
        }
    }
    Ok(problems)
}

fn compile(shader: &Shader, build: Build) -> Result<Vec<Problem>, Refusal> {
    let translation = match build.compiler {
        Compiler::Translator => Some(translate(shader, build.glsl)?),
        _ => None,
    };
    let mut codes = vec![stage_codes(
        shader,
        build,
        translation.as_ref(),
        Stage::Fragment,
    )?];
    // An engine's default vertex stage is sound, and matters only to a varying that it lacks.
    let has_default = shader.dialect.port.is_none_or(|port| port.has_vertex_stage);
    let has_inputs = || {
        let own = Outline::of(codes[0].2.split()[1]);
        own.globals(Storage::Varying)
            .chain(own.globals(Storage::In))
            .next()
            .is_some()
    };
    if shader.vertex.is_some() || translation.is_some() || (has_default && has_inputs()) {
        codes.push(stage_codes(
            shader,
            build,
            translation.as_ref(),
            Stage::Vertex,
        )?);
    }

    let (mut units, mut problems) = (Vec::new(), Vec::new());
    for (stage, code, live) in &codes {
        let unit = Unit::new(shader, build, *stage, live);
        let hidden = drivers::with_builtins_hidden(&unit);
        let own = [drivers::problems(&unit), angle::problems(&unit)].concat();
        let found = match glslang::problems(&unit, hidden.as_ref().unwrap_or(code)) {
            // What it crashes on may be wrong in a way that we can see.
            Err(_) if !own.is_empty() => Vec::new(),
            found => found?,
        };
        // After a syntax error the outline means little.
        let is_parsed = !found
            .iter()
            .any(|problem| problem.message.contains("syntax error"));
        problems.extend(found);
        if is_parsed {
            problems.extend(own);
            units.push(unit);
        }
    }
    if let [fragment, vertex] = &units[..] {
        problems.extend(linking::problems(vertex, fragment));
    }
    Ok(problems)
}

/// A stage's text for glslang, and the same preprocessed. The preprocessor comes first, since it
/// knows when to stop and glslang does not.
fn stage_codes(
    shader: &Shader,
    build: Build,
    translation: Option<&Translation>,
    stage: Stage,
) -> Result<(Stage, Code, Code), Refusal> {
    if let Some(translation) = translation {
        let code = translation.code(stage);
        let for_driver = Build {
            compiler: Compiler::Driver,
            ..build
        };
        return Ok((
            stage,
            code.clone(),
            shader.preprocess(code, for_driver, stage)?,
        ));
    }
    let body = engine_body(shader, build, stage);
    let live = shader.preprocess(&shader.wrap(build, stage, &clean(&body)), build, stage)?;
    Ok((stage, shader.wrap(build, stage, &body), live))
}

/// A stage as the engine would give it to a compiler.
fn engine_body(shader: &Shader, build: Build, stage: Stage) -> String {
    match (shader.part(stage), build.compiler) {
        (None, _) => String::new(),
        (Some(part), _) if build.glsl.is_es() && shader.dialect.port.is_some() => {
            angle::for_glslang(&part.cleaned, shader, build)
        }
        (Some(part), Compiler::WebGl) => angle::for_glslang(&part.cleaned, shader, build),
        // LÖVE's glslang reads comments and backslashes otherwise than a driver does.
        (Some(part), compiler)
            if shader.dialect.is_love()
                && (compiler == Compiler::Validator || !part.original.contains('\\'))
                && clean(&part.original) == part.cleaned =>
        {
            part.original.replace(is_odd_space, " ")
        }
        (Some(part), _) => part.cleaned.clone(),
    }
}

fn verdict(shader: &Shader, platform: Platform, mut problems: Vec<Problem>) -> Result<(), Refusal> {
    if problems.is_empty() {
        return Ok(());
    }
    let explained = problems.iter().find_map(|problem| {
        let mut completions = shader.parts().map(|part| &part.completion);
        Some((
            problem,
            completions.find_map(|completion| completion.explanation(problem))?,
        ))
    });
    if let Some((first, how)) = explained {
        let message = format!("its program completes this shader at run time, {how}");
        let fix = "quadfx runs no Lua: give the text that goes before it to --prepend, or print \
            the finished text to a .glsl file";
        let problem = Problem {
            message,
            ..first.clone()
        }
        .with_fix(fix);
        return Err(Refusal::unanswered(
            format!("{} is not whole", shader.file()),
            problem,
        ));
    }
    if let Some(include) = shader.parts().find_map(include) {
        problems = vec![include];
    }
    problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    problems.dedup();
    advice::add_fixes(&mut problems, shader);
    Err(dialects::refusal(shader, platform, problems))
}

/// Some projects paste files together before the engine sees them. The shader is then not whole,
/// and that explains whatever else is wrong with it.
fn include(part: &Part) -> Option<Problem> {
    let outline = Outline::of(&part.cleaned);
    let directive = outline.directives.iter().find(|directive| {
        matches!(
            (directive.name, directive.subject),
            ("include", _) | ("pragma", "include")
        )
    })?;
    let message = "GLSL has no include: your program completes this shader at run time, and quadfx \
        does not run it";
    let fix = "paste the included text in, or save the finished shader to a file";
    Some(
        part.problem(outline.line(directive.tokens.start), message)
            .with_fix(fix),
    )
}
