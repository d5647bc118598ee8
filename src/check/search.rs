//! Finds the shaders among files and folders.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::Request;
use crate::pipeline::{Effect, Options, Target, effect_file};
use crate::shader::lua::LuaFile;
use crate::shader::{NotAShader, Part, Source};
use crate::system::files;

/// A file with one of these is meant as a shader, so it is worth a word if it is not a whole one.
const SHADER_EXTENSIONS: &str =
    "glsl frag vert fsh vsh shader fs vs fp vp ps glslf glslv pixel fragment vertex glsles";
/// These hold shaders now and then.
const TEXT_EXTENSIONS: &str = "txt gl effect shadertoy";
/// These quote shaders, or have a `main` of another language.
const OTHER_EXTENSIONS: &str = "md html htm json js ts c cc cpp h hpp cs java py rs gml d dart";

pub struct Found {
    pub name: String,
    /// The shader by itself, with the options that it is checked with.
    pub effect: Effect,
    pub source: Source,
}

#[derive(Default)]
pub struct Search {
    pub shaders: Vec<Found>,
    pub passed_over: Vec<String>,
    pub errors: Vec<String>,
    /// Each shader by its real files and its first line, with its macros, so that one that is named
    /// twice, or by its partner, is checked once.
    seen: HashSet<(BTreeSet<(PathBuf, usize)>, String)>,
}

pub fn find_shaders(request: &Request) -> Search {
    let mut search = Search::default();
    let options = Options {
        dialect: request.dialect,
        defines: request.defines.clone(),
        ..Options::default()
    };
    for path in &request.paths {
        if let Err(error) = search.add_path(path, &options) {
            search.errors.push(format!("{error:#}"));
        }
    }
    search
}

fn is_among(path: &Path, extensions: &str) -> bool {
    extensions
        .split(' ')
        .any(|extension| files::has_extension(path, extension))
}

pub fn is_named_like_a_target(path: &Path) -> bool {
    is_among(path, SHADER_EXTENSIONS) || is_among(path, "lua yy quadfx")
}

impl Search {
    fn add_path(&mut self, path: &Path, options: &Options) -> Result<()> {
        if path.is_dir() {
            self.add_folder(path, options);
        } else if path.is_file() && !effect_file::is_one(path) {
            self.add_file(path, options);
        } else {
            let effect = Effect::parse(path.into(), options)?;
            let Options {
                dialect, defines, ..
            } = effect.options.clone();
            let options = Options {
                dialect,
                defines,
                ..Options::default()
            };
            for plan in effect
                .plans()
                .filter(|plan| !matches!(plan.target, Target::Image(_)))
            {
                self.add(plan.target.clone(), plan.target.source(dialect), &options);
            }
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, options: &Options) {
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            match entry {
                Ok(entry) => {
                    let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
                    let may_hold_shader = [SHADER_EXTENSIONS, TEXT_EXTENSIONS, "lua"]
                        .iter()
                        .any(|extensions| is_among(path, extensions));
                    if may_hold_shader && path.is_file() {
                        self.add_file(path, options);
                    }
                }
                Err(error) => self.errors.push(error.to_string()),
            }
        }
    }

    /// A file that is not named like a shader counts only if it turns out to be one.
    fn add_file(&mut self, path: &Path, options: &Options) {
        if is_among(path, "lua") {
            match LuaFile::read(path) {
                Ok(lua) => {
                    self.passed_over.extend(lua.quoted_shaders());
                    for number in 1..=lua.shader_count() {
                        self.add(
                            Target::Lua(path.into(), number),
                            lua.source(number),
                            options,
                        );
                    }
                }
                Err(error) => self.errors.push(format!("{error:#}")),
            }
        } else if is_among(path, SHADER_EXTENSIONS) {
            self.add(
                Target::File(path.into()),
                Source::read(path, options.dialect),
                options,
            );
        } else if let Ok(target @ Target::File(_)) = Target::parse(path.into())
            && !is_among(path, OTHER_EXTENSIONS)
            && target.source(None).is_ok()
        {
            let source = target.source(options.dialect);
            self.add(target, source, options);
        }
    }

    fn add(&mut self, target: Target, source: Result<Source>, options: &Options) {
        let place = |part: &Part| {
            (
                Path::new(&part.file)
                    .canonicalize()
                    .unwrap_or(part.file.clone().into()),
                part.lines_before,
            )
        };
        match source {
            Ok(source) => {
                // Two scenes may share a shader, and each is asked for by name.
                let scene = matches!(target, Target::Scene(_)).then(|| target.to_string());
                let variant = format!("{scene:?} {:?}", options.defines);
                if self
                    .seen
                    .insert((source.parts().map(place).collect(), variant))
                {
                    self.shaders.push(Found {
                        name: target.to_string(),
                        effect: Effect::of(target, options.clone()),
                        source,
                    });
                }
            }
            Err(error) => {
                let list = if error.is::<NotAShader>() {
                    &mut self.passed_over
                } else {
                    &mut self.errors
                };
                // The two files of a pair fail in the same words.
                let message = format!("{error:#}");
                if !list.contains(&message) {
                    list.push(message);
                }
            }
        }
    }
}
