//! A scene's name, or the path of a shader file.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::scenes::{self, Scene};
use crate::shader::Source;
use crate::shader::dialects::Dialect;
use crate::system::terminal;

#[derive(Clone)]
pub enum Target {
    Scene(&'static Scene),
    File(PathBuf),
}

impl Target {
    /// A scene wins over a file of the same name, which `./name` reaches.
    pub fn parse(text: OsString) -> Result<Target> {
        if let Some(scene) = text.to_str().and_then(scenes::named) {
            return Ok(Target::Scene(scene));
        }
        let (name, path) = (text.to_string_lossy().into_owned(), PathBuf::from(text));
        if !path.exists() && !name.contains(['.', '/', '\\']) {
            let known = scenes::ALL.iter().map(|scene| scene.name);
            bail!(
                "there is no scene or file named `{name}`; {}",
                terminal::suggest(&name, known)
            );
        }
        Ok(Target::File(path))
    }

    /// What [`Target::parse`] would take for this target.
    pub fn argument(&self) -> OsString {
        match self {
            Target::Scene(scene) => scene.name.into(),
            Target::File(path) => path.into(),
        }
    }

    /// `dialect` is the one that the user has named for shader files, if any.
    pub fn source(&self, dialect: Option<&'static Dialect>) -> Result<Source> {
        match self {
            Target::Scene(scene) => scene.source(),
            Target::File(path) => Source::read(path, dialect),
        }
    }

    /// The files that it may be read from, whether they exist or not.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Target::Scene(_) => Vec::new(),
            Target::File(path) => Source::paths(path),
        }
    }
}

impl Default for Target {
    fn default() -> Target {
        Target::Scene(scenes::ALL[0])
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Target::Scene(scene) => formatter.write_str(scene.name),
            Target::File(path) => path.display().fmt(formatter),
        }
    }
}
