//! Finding a shader's text: in a file, in a pair of files, or in a Lua string.

pub mod entry_points;
pub mod lua;
mod part;
pub mod project;

pub use part::Part;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use self::project::{GameMakerLanguage, LoveConfig};
use super::glsl::Stage;
use crate::system::files;

/// The extensions of a vertex and a fragment shader that belong together.
const PAIRS: [(&str, &str); 2] = [("vsh", "fsh"), ("vert", "frag")];

/// The error for a file in another language than GLSL. `check` passes such a file over.
#[derive(Debug)]
pub struct NotAShader(pub String);

impl fmt::Display for NotAShader {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for NotAShader {}

/// A shader as its author saved it, with what its project says of it.
#[derive(Clone)]
pub struct Source {
    /// The fragment stage of a pair, or else the only text.
    pub main: Part,
    pub vertex: Option<Part>,
    /// From the `.yy` beside it.
    pub gamemaker_language: Option<GameMakerLanguage>,
    pub love_config: LoveConfig,
}

impl Source {
    pub fn new(main: Part, vertex: Option<Part>) -> Source {
        Source {
            main,
            vertex,
            gamemaker_language: None,
            love_config: LoveConfig::default(),
        }
    }

    /// The files that may make up the shader at `path`, whether they exist or not.
    pub fn paths(path: &Path) -> Vec<PathBuf> {
        let mut paths = vec![path.to_owned()];
        paths.extend(partner(path).map(|(partner, _)| partner));
        paths
    }

    pub fn read(path: &Path) -> Result<Source> {
        let gamemaker_language = GameMakerLanguage::of_shader(path);
        if gamemaker_language == Some(GameMakerLanguage::Hlsl) {
            let name = path.with_extension("yy");
            bail!(NotAShader(format!(
                "{} is HLSL, which quadfx does not run",
                name.display()
            )));
        }
        let named = Part::read(path)?;
        let (main, vertex) = match partner(path).filter(|(other, _)| other.exists()) {
            None => (named, None),
            Some((other, stage)) => {
                // Opening a pipe that nobody named would wait for ever.
                ensure!(other.is_file(), "{} is not a plain file", other.display());
                match stage {
                    Stage::Vertex => (named, Some(Part::read(&other)?)),
                    Stage::Fragment => (Part::read(&other)?, Some(named)),
                }
            }
        };
        Ok(Source {
            main,
            vertex,
            gamemaker_language,
            love_config: LoveConfig::of_game_with(path),
        })
    }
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
