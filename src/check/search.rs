//! Finds the shaders among files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::Request;
use crate::pipeline::{Effect, Options, Target};
use crate::shader::{NotAShader, Source};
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
    /// So that a file that is named twice, or by its partner, is checked once.
    seen: HashSet<PathBuf>,
}

pub fn find_shaders(request: &Request) -> Search {
    let mut search = Search::default();
    for path in &request.paths {
        if let Err(error) = search.add_path(path, request) {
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
    is_among(path, SHADER_EXTENSIONS)
}

impl Search {
    fn add_path(&mut self, path: &Path, request: &Request) -> Result<()> {
        if path.is_dir() {
            self.add_folder(path, request);
        } else if !(path.exists() && is_among(path, OTHER_EXTENSIONS)) {
            self.add_target(Target::parse(path.into())?, request);
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, request: &Request) {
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
                    if path.is_file()
                        && (is_among(path, SHADER_EXTENSIONS) || is_among(path, TEXT_EXTENSIONS))
                    {
                        self.add_target(Target::File(path.into()), request);
                    }
                }
                Err(error) => self.errors.push(error.to_string()),
            }
        }
    }

    fn add_target(&mut self, target: Target, request: &Request) {
        let files = target.files();
        let real_paths: Vec<PathBuf> = files
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        if real_paths.iter().any(|path| self.seen.contains(path)) {
            return;
        }
        self.seen.extend(real_paths);
        let is_meant_as_shader = files
            .iter()
            .any(|path| is_among(path, SHADER_EXTENSIONS) || !path.exists());
        let dialect = request.dialect.filter(|_| is_meant_as_shader);
        match target.source(dialect) {
            Ok(source) => {
                let options = Options {
                    dialect,
                    defines: request.defines.clone(),
                    ..Options::default()
                };
                self.shaders.push(Found {
                    name: target.to_string(),
                    effect: Effect::new(target, options),
                    source,
                });
            }
            Err(_) if !is_meant_as_shader => {}
            Err(error) if error.is::<NotAShader>() => self.passed_over.push(error.to_string()),
            Err(error) => self.errors.push(format!("{error:#}")),
        }
    }
}
