//! What a pass draws: a scene, a shader in one of the places where projects keep them, or an image.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::sprite_resource::first_frame;
use crate::picture;
use crate::scenes::{self, Scene};
use crate::shader::source::lua::LuaFile;
use crate::shader::source::{NotAShader, Source};
use crate::system::{files, terminal};

#[derive(Clone)]
pub enum Target {
    Scene(&'static Scene),
    /// A shader file, or either file of a pair.
    File(PathBuf),
    /// A Lua file, and which of the shaders in it, counted from 1.
    Lua(PathBuf, usize),
    Image(PathBuf),
}

impl Target {
    /// A scene wins over a file of the same name, which `./name` reaches.
    pub fn parse(text: OsString) -> Result<Target> {
        if let Some(scene) = text.to_str().and_then(scenes::named) {
            return Ok(Target::Scene(scene));
        }
        let (name, path) = (text.to_string_lossy().into_owned(), PathBuf::from(text));
        if let Some((file, number)) = name.rsplit_once(':')
            && files::has_extension(Path::new(file), "lua")
            && let Ok(number) = number.parse()
        {
            return Ok(Target::Lua(file.into(), number));
        }
        if !path.exists() && !name.contains(['.', '/', '\\']) {
            let known = scenes::ALL.iter().map(|scene| scene.name);
            bail!(
                "there is no scene or file named `{name}`; {}",
                terminal::suggest(&name, known)
            );
        }
        match first_frame(&path).unwrap_or(path) {
            folder if folder.is_dir() => Target::in_folder(&folder),
            lua if files::has_extension(&lua, "lua") => Ok(Target::Lua(lua, 1)),
            resource if files::has_extension(&resource, "yy") => Target::of_resource(&resource),
            image if picture::is_image(&image) => Ok(Target::Image(image)),
            shader => Ok(Target::File(shader)),
        }
    }

    /// A GameMaker shader's folder, or a LÖVE game's.
    fn in_folder(folder: &Path) -> Result<Target> {
        let paths = folder.read_dir()?.flatten().map(|entry| entry.path());
        let shaders: Vec<PathBuf> = paths
            .filter(|path| files::has_extension(path, "fsh"))
            .collect();
        match &shaders[..] {
            [shader] => Ok(Target::File(shader.clone())),
            [] if folder.join("main.lua").is_file() => Ok(Target::Lua(folder.join("main.lua"), 1)),
            _ => bail!(
                "{0} is a folder, and not that of one GameMaker shader; name a file in it. `quadfx check {0}` lists its shaders",
                folder.display()
            ),
        }
    }

    /// GameMaker keeps a shader's two files beside its `.yy`, under the same name.
    fn of_resource(resource: &Path) -> Result<Target> {
        match ["fsh", "FSH"]
            .map(|extension| resource.with_extension(extension))
            .into_iter()
            .find(|shader| shader.exists())
        {
            Some(shader) => Ok(Target::File(shader)),
            None => bail!(NotAShader(format!(
                "{} is not a GameMaker shader: no .fsh of its name is beside it",
                resource.display()
            ))),
        }
    }

    /// What [`Target::parse`] would take for this target.
    pub fn argument(&self) -> OsString {
        match self {
            Target::Scene(scene) => scene.name.into(),
            Target::File(path) | Target::Image(path) | Target::Lua(path, 1) => path.into(),
            Target::Lua(path, number) => format!("{}:{number}", path.display()).into(),
        }
    }

    /// The text of a shader of the user's.
    pub(super) fn source(&self) -> Result<Source> {
        match self {
            Target::File(path) => Source::read(path),
            Target::Lua(path, number) => LuaFile::read(path)?.source(*number),
            Target::Scene(_) | Target::Image(_) => bail!("{self} is no shader file"),
        }
    }

    /// The files that it may be read from, whether they exist or not.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Target::Scene(_) => Vec::new(),
            Target::File(path) => Source::paths(path),
            Target::Lua(path, _) | Target::Image(path) => vec![path.clone()],
        }
    }

    pub fn is_users_shader(&self) -> bool {
        matches!(self, Target::File(_) | Target::Lua(..))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.argument().display().fmt(formatter)
    }
}
