//! A shader as its author saved it: one file or a pair, in one dialect.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::dialects::{self, Dialect, VertexStage};
use super::outline::Outline;
use super::scanner::{self, clean};
use super::{Stage, limits};
use crate::system::files;

/// Studio 1.4 keeps both stages in one file, with this between them.
const STUDIO_MARKER: &str =
    "//######################_==_YOYO_SHADER_MARKER_==_######################@~";
/// The extensions of a vertex and a fragment shader that belong together.
const PAIRS: [(&str, &str); 2] = [("vsh", "fsh"), ("vert", "frag")];

/// The text of one stage.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub file: String,
    /// How many lines of the file stand before this text.
    pub lines_before: usize,
    pub original: String,
    pub cleaned: String,
}

impl Part {
    pub fn new(file: &str, text: &str) -> Part {
        Part {
            file: file.into(),
            lines_before: 0,
            original: scanner::unify_line_ends(text),
            cleaned: clean(text),
        }
    }

    fn read(path: &Path) -> Result<Part> {
        let text = files::read_text(path, limits::FILE_MIB)?;
        let name = path.display().to_string();
        ensure!(
            !text.trim_end_matches('\0').contains('\0'),
            "{name} is not a text file; save the shader as UTF-8"
        );
        let part = Part::new(&name, &text);
        limits::check(&part).map(|()| part)
    }
}

/// A stage that is `None` is the dialect's default one.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub dialect: &'static Dialect,
    pub vertex: Option<Part>,
    pub fragment: Option<Part>,
}

impl Source {
    /// The files that may make up the shader at `path`, whether they exist or not.
    pub fn paths(path: &Path) -> Vec<PathBuf> {
        [
            Some(path.to_owned()),
            partner(path).map(|(partner, _)| partner),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    pub fn read(path: &Path, dialect: Option<&'static Dialect>) -> Result<Source> {
        let named = Part::read(path)?;
        let Some((other, stage)) = partner(path).filter(|(other, _)| other.exists()) else {
            return Source::from_text(named, dialect);
        };
        let other = Part::read(&other)?;
        let [vertex, fragment] = if stage == Stage::Vertex {
            [other, named]
        } else {
            [named, other]
        };
        Source::from_pair(vertex, fragment, dialect)
    }

    /// A shader that is all in one file.
    pub fn from_text(part: Part, dialect: Option<&'static Dialect>) -> Result<Source> {
        if let Some((vertex, fragment)) = part.original.split_once(STUDIO_MARKER) {
            let fragment = Part {
                lines_before: vertex.matches('\n').count(),
                ..Part::new(&part.file, fragment)
            };
            return Source::from_pair(
                Part::new(&part.file, vertex),
                fragment,
                dialect.or(Some(&dialects::GAMEMAKER)),
            );
        }
        let outline = Outline::of(&part.cleaned);
        let dialect = identify(&part.file, &outline, dialect)?;
        let (has_vertex, has_fragment) = match dialect.vertex_stage {
            VertexStage::Shared(stages) => {
                let (has_vertex, has_fragment) = stages(&outline);
                // With neither, a macro may hide the fragment stage's function.
                (has_vertex, has_fragment || !has_vertex)
            }
            _ if outline.words().contains("gl_Position") => bail!(
                "{} holds a vertex shader; put its fragment shader beside it as a .fsh file of the same name",
                part.file
            ),
            _ => (false, true),
        };
        Ok(Source {
            dialect,
            vertex: has_vertex.then(|| part.clone()),
            fragment: has_fragment.then_some(part),
        })
    }

    pub fn from_pair(
        vertex: Part,
        fragment: Part,
        dialect: Option<&'static Dialect>,
    ) -> Result<Source> {
        let both = format!("{}\n{}", vertex.cleaned, fragment.cleaned);
        let dialect = identify(&fragment.file, &Outline::of(&both), dialect)?;
        Ok(match dialect.vertex_stage {
            VertexStage::Fixed => Source {
                dialect,
                vertex: None,
                fragment: Some(fragment),
            },
            _ => Source {
                dialect,
                vertex: Some(vertex),
                fragment: Some(fragment),
            },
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

    pub fn mentions(&self, name: &str) -> bool {
        self.parts().any(|part| {
            scanner::tokenize(&part.cleaned)
                .iter()
                .any(|token| token.text == name)
        })
    }
}

fn identify(
    file: &str,
    outline: &Outline,
    forced: Option<&'static Dialect>,
) -> Result<&'static Dialect> {
    if let Some(language) = dialects::foreign_language(outline) {
        bail!("{file} is {language}, which quadfx does not run; give it a file of plain GLSL");
    }
    forced.or_else(|| dialects::detect(outline)).with_context(|| {
        format!("{file} has no `effect`, `mainImage` or `main` function; if a macro hides it, give --dialect")
    })
}

/// The other file of a pair, and its stage.
fn partner(path: &Path) -> Option<(PathBuf, Stage)> {
    let (extension, stage) = PAIRS.iter().find_map(|&(vertex, fragment)| match path {
        _ if files::has_extension(path, vertex) => Some((fragment, Stage::Fragment)),
        _ if files::has_extension(path, fragment) => Some((vertex, Stage::Vertex)),
        _ => None,
    })?;
    let upper_case = path.with_extension(extension.to_uppercase());
    Some((
        if upper_case.exists() {
            upper_case
        } else {
            path.with_extension(extension)
        },
        stage,
    ))
}

/// A macro from `-D NAME[=VALUE]`. It replaces the shader's own macro of that name.
#[derive(Debug, Clone, PartialEq)]
pub struct Define {
    pub name: String,
    pub value: String,
}

impl Define {
    pub fn directive(&self) -> String {
        format!("#define {} {}\n", self.name, self.value)
    }
}

impl FromStr for Define {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Define, Self::Err> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        if !scanner::is_identifier(name) {
            return Err("expected NAME or NAME=VALUE, where NAME is a GLSL identifier");
        }
        // Anything that could reach past the macro's own line.
        if clean(value) != value || value.contains(['\n', '\\', '#']) {
            return Err("a macro's value must be one line of ASCII, without comments, `#` or `\\`");
        }
        Ok(Define {
            name: name.into(),
            value: value.into(),
        })
    }
}
