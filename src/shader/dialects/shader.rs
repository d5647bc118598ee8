//! A shader in its dialect, and its text for each compiler.

use anyhow::Result;

use super::{Build, Compiler, Dialect, identify};
use crate::shader::glsl::outline::Outline;
use crate::shader::glsl::preprocessor::preprocess;
use crate::shader::glsl::rewrite::Rewriter;
use crate::shader::glsl::scanner::{clean, tokenize};
use crate::shader::glsl::{Code, Define, MARKER, Problem, Refusal, Stage, define_flags, limits};
use crate::shader::source::project::{GameMakerLanguage, LoveConfig};
use crate::shader::source::{Part, Source};

const AS_WRITTEN: &str = include_str!("../../../glsl/prelude/as-written.glsl");

/// A stage that is `None` is the dialect's default one.
#[derive(Clone, PartialEq)]
pub struct Shader {
    pub dialect: &'static Dialect,
    pub vertex: Option<Part>,
    pub fragment: Option<Part>,
    pub defines: Vec<Define>,
    /// Without one it is a library of functions, or a mistake.
    pub has_entry_point: bool,
    /// GameMaker's kind of shader for Mac and Linux only.
    pub is_desktop_glsl: bool,
    pub love_config: LoveConfig,
    /// Whether it is one of our own, which need no judging.
    pub is_bundled: bool,
    pub arithmetic: Arithmetic,
    /// Whether its variables start at zero, even if its engine leaves them undefined.
    pub is_zeroed: bool,
    /// Whether its vertices may have another colour than white.
    pub is_tinted: bool,
    pub is_gamma_correct: bool,
}

/// How a shader is to compute when it is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    AsInEngine,
    /// In 32 bits even on ES, whatever precisions it and its engine declare.
    FullPrecision,
    /// The same, as a copy in which a uniform picks the answers that GLSL leaves open.
    OpenAnswers,
}

impl Shader {
    /// `forced` is the dialect that the user has named. `prepended` goes before each stage.
    pub fn new(
        mut source: Source,
        forced: Option<&'static Dialect>,
        defines: &[Define],
        prepended: &[Part],
    ) -> Result<Shader> {
        let forced = forced.or(identify::by_project(&mut source));
        for part in source.vertex.iter_mut().chain([&mut source.main]) {
            for other in prepended.iter().rev() {
                part.prepend(other);
            }
        }
        let (dialect, has_entry_point) = identify::by_contents(&source, forced, defines)?;
        for part in source.vertex.iter_mut().chain([&mut source.main]) {
            let tidied = clean(&(dialect.tidy)(&part.original));
            part.cleaned = without_overridden_directives(&tidied, defines);
        }
        let (vertex, fragment) = (dialect.arrange)(source.vertex, source.main)?;
        Ok(Shader {
            dialect,
            vertex,
            fragment,
            defines: defines.into(),
            has_entry_point,
            is_desktop_glsl: dialect.is_gamemaker()
                && source.gamemaker_language == Some(GameMakerLanguage::DesktopGlsl),
            love_config: source.love_config,
            is_bundled: false,
            arithmetic: Arithmetic::AsInEngine,
            is_zeroed: false,
            is_tinted: false,
            is_gamma_correct: false,
        })
    }

    /// One of our own shaders, which draws the same on every GL. `files` are names and texts: one
    /// for both stages, or the vertex stage and then the fragment stage.
    pub fn bundled(files: &[(&str, &str)], defines: &[Define]) -> Result<Shader> {
        let part = |(name, text): (&str, &str)| Part::new(name, text);
        let source = match *files {
            [vertex, fragment] => Source::new(part(fragment), Some(part(vertex))),
            _ => Source::new(part(files[0]), None),
        };
        Ok(Shader {
            is_bundled: true,
            arithmetic: Arithmetic::FullPrecision,
            ..Shader::new(source, None, defines, &[])?
        })
    }

    pub fn part(&self, stage: Stage) -> Option<&Part> {
        match stage {
            Stage::Vertex => self.vertex.as_ref(),
            Stage::Fragment => self.fragment.as_ref(),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.fragment.iter().chain(&self.vertex)
    }

    /// The file to name in a message about the whole shader.
    pub fn file(&self) -> &str {
        self.parts().next().map_or("", |part| &part.file)
    }

    /// Whether a name stands anywhere in its code, live or not.
    pub fn mentions(&self, name: &str) -> bool {
        let mut tokens = self.parts().flat_map(|part| tokenize(&part.cleaned));
        tokens.any(|token| token.text == name)
    }

    /// Whether these letters stand anywhere in its code or in a `-D`.
    pub(super) fn contains(&self, letters: &str) -> bool {
        self.parts().any(|part| part.cleaned.contains(letters))
            || (self.defines.iter()).any(|define| define.value.contains(letters))
    }

    /// What the user should know of the shader even where it runs.
    pub fn warnings(&self) -> Vec<String> {
        (self.dialect.warnings)(self)
    }

    /// A stage's own text without its comments. A default stage has none.
    pub fn body(&self, stage: Stage) -> &str {
        self.part(stage).map_or("", |part| &part.cleaned)
    }

    /// Puts a stage's text after its dialect's prelude and the macros of `-D`.
    pub fn wrap(&self, build: Build, stage: Stage, body: &str) -> Code {
        let is_translated = build.compiler == Compiler::Translator;
        let is_ported = self.dialect.port.is_some();
        let mut prelude = String::new();
        // A port gets its version after it has been preprocessed.
        if !(is_ported && is_translated) {
            prelude += &format!("#version {}\n", build.glsl.version());
        }
        prelude += &define_flags(&[
            ("QFX_VERTEX", stage == Stage::Vertex),
            ("QFX_FRAGMENT", stage == Stage::Fragment),
            ("QFX_TRANSLATED", is_translated),
            ("QFX_IN_BROWSER", build.compiler == Compiler::WebGl),
            ("QFX_IN_ANGLE", build.compiler == Compiler::Angle),
        ]);
        prelude += &(self.dialect.macros)(self, build);
        if is_ported && !is_translated {
            prelude += &clean(AS_WRITTEN);
        }
        prelude += self.dialect.prelude();
        if self.part(stage).is_some() {
            let defines: String = self.defines.iter().map(Define::directive).collect();
            prelude = prelude.replace(MARKER, &(defines + MARKER));
        }
        Code::new(&prelude, body)
    }

    /// Only the code that is compiled, with its macros expanded. Fails past a limit.
    pub fn preprocess(&self, code: &Code, build: Build, stage: Stage) -> Result<Code, Refusal> {
        let predefined = self.dialect.predefined_macros(self, build);
        let live = preprocess(&predefined, &code.text)
            .and_then(|text| limits::check(&Outline::of(&text)).map(|()| text));
        live.map(|text| code.with_text(text)).map_err(|excess| {
            let problem = self.problem(stage, code, excess.line, &excess.message);
            Refusal::unanswered(
                format!("{} is too large to compile", problem.file),
                problem.with_fix("split it up, or use a loop or a function"),
            )
        })
    }

    /// A stage inside its prelude, preprocessed.
    pub fn live_code(&self, build: Build, stage: Stage) -> Result<Code, Refusal> {
        self.preprocess(&self.wrap(build, stage, self.body(stage)), build, stage)
    }

    /// A problem on a line of a stage's whole code, which is counted from 0.
    pub fn problem(&self, stage: Stage, code: &Code, line: usize, message: &str) -> Problem {
        match (self.part(stage), line.checked_sub(code.shader_lines.start)) {
            (Some(part), Some(index)) => part.problem(index, message),
            _ => Problem::in_file(self.file(), message),
        }
    }
}

/// Removes the macros that `-D` replaces, and each `#line`, so that errors name the lines of the
/// file. A malformed `#line` stays, for the compiler to refuse.
fn without_overridden_directives(cleaned: &str, defines: &[Define]) -> String {
    let outline = Outline::of(cleaned);
    let mut text = Rewriter::new(&outline);
    for directive in &outline.directives {
        let mut words = directive.tokens.clone().map(|at| outline.at(at));
        let is_overridden = match directive.name {
            "define" | "undef" => defines.iter().any(|given| given.name == directive.subject),
            "line" => !directive.subject.is_empty() && words.all(|word| word != "\""),
            _ => false,
        };
        if is_overridden {
            text.remove(directive.tokens.clone());
        }
    }
    text.finish()
}
