//! A shader as its author saved it: one file or a pair, in one dialect.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::dialects::{self, Dialect};
use super::outline::Outline;
use super::scanner::{clean, tokenize};
use super::{Part, Stage};
use crate::system::files;

/// The extensions of a vertex and a fragment shader that belong together.
const PAIRS: [(&str, &str); 2] = [("vsh", "fsh"), ("vert", "frag")];

/// Why a file is not a whole shader in any dialect. `check` passes such a file over.
#[derive(Debug)]
pub struct NotAShader(pub String);

impl fmt::Display for NotAShader {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for NotAShader {}

/// A stage that is `None` is the dialect's default one.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub dialect: &'static Dialect,
    pub vertex: Option<Part>,
    pub fragment: Option<Part>,
    /// One of our own shaders draws the same on every GL, and so gets all the precision there is.
    pub is_bundled: bool,
}

impl Source {
    /// The files that may make up the shader at `path`, whether they exist or not.
    pub fn paths(path: &Path) -> Vec<PathBuf> {
        let mut paths = vec![path.to_owned()];
        paths.extend(partner(path).map(|(partner, _)| partner));
        paths
    }

    pub fn read(path: &Path, dialect: Option<&'static Dialect>) -> Result<Source> {
        let named = Part::read(path)?;
        match partner(path).filter(|(other, _)| other.exists()) {
            None => Source::from_text(named, dialect),
            Some((other, Stage::Vertex)) => Source::from_pair(Part::read(&other)?, named, dialect),
            Some((other, Stage::Fragment)) => {
                Source::from_pair(named, Part::read(&other)?, dialect)
            }
        }
    }

    /// A shader that is all in one file.
    pub fn from_text(part: Part, dialect: Option<&'static Dialect>) -> Result<Source> {
        for candidate in dialects::ALL {
            if let Some([vertex, fragment]) = (candidate.split_file)(&part) {
                return Source::from_pair(vertex, fragment, dialect.or(Some(candidate)));
            }
        }
        Source::assemble(None, part, dialect)
    }

    pub fn from_pair(
        vertex: Part,
        fragment: Part,
        dialect: Option<&'static Dialect>,
    ) -> Result<Source> {
        Source::assemble(Some(vertex), fragment, dialect)
    }

    /// One of our own shaders: a name and a text for both stages, or for the vertex stage and then
    /// the fragment stage.
    pub fn bundled(files: &[(&str, &str)]) -> Result<Source> {
        let part = |(name, text): (&str, &str)| Part::new(name, text);
        let source = match *files {
            [vertex, fragment] => Source::from_pair(part(vertex), part(fragment), None)?,
            _ => Source::from_text(part(files[0]), None)?,
        };
        Ok(Source {
            is_bundled: true,
            ..source
        })
    }

    fn assemble(
        mut vertex: Option<Part>,
        mut main: Part,
        forced: Option<&'static Dialect>,
    ) -> Result<Source> {
        let all_text = format!(
            "{}\n{}",
            vertex.as_ref().map_or("", |part| &part.original),
            main.original
        );
        let dialect = dialects::identify(&main.file, &all_text, forced)?;
        for part in vertex.iter_mut().chain([&mut main]) {
            part.cleaned = clean(&(dialect.tidy)(&part.original));
        }
        let (vertex, fragment) = (dialect.arrange)(vertex, main)?;
        Ok(Source {
            dialect,
            vertex,
            fragment,
            is_bundled: false,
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

    /// What a stage declares. A default stage declares nothing.
    pub(super) fn outline(&self, stage: Stage) -> Outline<'_> {
        let text = self.part(stage).map_or("", |part| &part.cleaned);
        Outline::with_aliases(text, self.dialect.aliases)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.parts().any(|part| {
            tokenize(&part.cleaned)
                .iter()
                .any(|token| token.text == name)
        })
    }

    /// What the user should know of the shader even where it runs.
    pub fn remarks(&self) -> Vec<String> {
        (self.dialect.remarks)(self)
    }
}

/// The stages of a dialect that keeps each in a file of its own.
pub(super) fn stages_as_given(
    vertex: Option<Part>,
    fragment: Part,
) -> Result<(Option<Part>, Option<Part>)> {
    if vertex.is_none()
        && Outline::of(&fragment.cleaned)
            .words()
            .contains("gl_Position")
    {
        bail!(NotAShader(format!(
            "{} holds a vertex shader; put its fragment shader beside it as a .fsh file of the \
             same name (.frag beside .vert)",
            fragment.file
        )));
    }
    Ok((vertex, Some(fragment)))
}

/// The other file of a pair, and its stage.
fn partner(path: &Path) -> Option<(PathBuf, Stage)> {
    let (extension, stage) = PAIRS.iter().find_map(|&(vertex, fragment)| match path {
        _ if files::has_extension(path, vertex) => Some((fragment, Stage::Fragment)),
        _ if files::has_extension(path, fragment) => Some((vertex, Stage::Vertex)),
        _ => None,
    })?;
    let upper_case = path.with_extension(extension.to_uppercase());
    let lower_case = path.with_extension(extension);
    let is_upper_case = !lower_case.exists() && upper_case.exists();
    Some((
        if is_upper_case {
            upper_case
        } else {
            lower_case
        },
        stage,
    ))
}
