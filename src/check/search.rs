//! Finds the shaders among files and folders.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::pipeline::{Effect, Options, Target, effect_file};
use crate::shader::source::NotAShader;
use crate::shader::source::lua::LuaFile;
use crate::shader::{Shader, judge};
use crate::system::files;

/// A file with one of these is meant as a shader.
const SHADER_EXTENSIONS: &str =
    "glsl frag vert fsh vsh shader fs vs fp vp ps glslf glslv pixel fragment vertex glsles";
/// These hold shaders now and then.
const TEXT_EXTENSIONS: &str = "txt gl effect shadertoy";
/// These quote shaders, or have a `main` of another language.
const OTHER_EXTENSIONS: &str = "md html htm json js ts c cc cpp h hpp cs java py rs gml d dart";

/// What is plainly meant as a shader, or as a whole effect.
pub struct Found {
    pub name: String,
    /// The effect, and its shaders, of which there is at least one.
    pub contents: Result<(Effect, Vec<Shader>)>,
}

#[derive(Default)]
pub struct Search {
    pub found: Vec<Found>,
    pub passed_over: Vec<String>,
    pub errors: Vec<String>,
    options: Options,
    /// So that what is named twice, or by its partner, is found once.
    seen: HashSet<Identity>,
}

/// A target's real files, and its number in a Lua file or its name as a scene.
type Identity = (BTreeSet<PathBuf>, String);

/// `excluded` holds patterns as in `.gitignore`.
pub fn find_shaders(paths: &[PathBuf], excluded: &[String], options: &Options) -> Result<Search> {
    let mut search = Search {
        options: options.clone(),
        ..Search::default()
    };
    for path in paths {
        let path = match files::has_extension(path, "yyp") && path.is_file() {
            true => path.parent().unwrap_or(path),
            false => path,
        };
        // A pattern may start from the current folder, or from the one that is searched.
        let patterns = [
            patterns_from(Path::new(""), excluded)?,
            patterns_from(path, excluded)?,
        ];
        if Path::new(".").join(path).is_dir() {
            search.add_folder(path, patterns);
        } else if !is_excluded(path, &patterns[..1]) {
            search.add_named(path);
        }
    }
    Ok(search)
}

/// Each shader in a folder or a Lua file, or why it cannot be read.
pub fn find_effects(path: &Path, options: &Options) -> Vec<(String, Result<Effect>)> {
    let search =
        find_shaders(&[path.into()], &[], options).expect("there is no pattern to be wrong");
    let name = path.display().to_string();
    let errors = search
        .errors
        .into_iter()
        .map(|error| (name.clone(), Err(anyhow!(error))));
    let found = search.found.into_iter();
    let effects = found.map(|found| (found.name, found.contents.map(|(effect, _)| effect)));
    effects.chain(errors).collect()
}

pub fn is_named_like_a_target(path: &Path) -> bool {
    is_among(path, SHADER_EXTENSIONS) || is_among(path, "lua yy quadfx")
}

fn is_among(path: &Path, extensions: &str) -> bool {
    let mut extensions = extensions.split(' ');
    extensions.any(|extension| files::has_extension(path, extension))
}

fn patterns_from(root: &Path, patterns: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(root);
    for pattern in patterns {
        builder
            .add_line(None, pattern)
            .context("--exclude has a wrong pattern")?;
    }
    Ok(builder.build()?)
}

/// Whether the path itself matches, and no pattern with a `!` lets it back in.
fn matches(path: &Path, patterns: &[Gitignore]) -> bool {
    let is_folder = path.is_dir();
    let mut found = patterns
        .iter()
        .map(|patterns| patterns.matched(path, is_folder));
    found.clone().any(|found| found.is_ignore()) && !found.any(|found| found.is_whitelist())
}

fn is_excluded(path: &Path, patterns: &[Gitignore]) -> bool {
    path.ancestors().any(|path| matches(path, patterns))
}

fn identity(target: &Target) -> Identity {
    let files = target.files().into_iter();
    let variant = match target {
        Target::Scene(scene) => scene.name.into(),
        Target::Lua(_, number) => number.to_string(),
        Target::File(_) | Target::Image(_) => String::new(),
    };
    (
        files.flat_map(|file| file.canonicalize()).collect(),
        variant,
    )
}

impl Search {
    fn add_folder(&mut self, folder: &Path, patterns: [Gitignore; 2]) {
        let root = Path::new(".").join(folder);
        let mut walk = WalkBuilder::new(&root);
        walk.standard_filters(false).hidden(true).follow_links(true);
        walk.sort_by_file_name(|a, b| a.cmp(b));
        let entry_patterns = patterns.clone();
        walk.filter_entry(move |entry| !matches(plain(entry.path()), &entry_patterns));
        let mut paths = Vec::new();
        for entry in walk.build() {
            match entry {
                Ok(entry) => paths.push(plain(entry.path()).to_owned()),
                Err(error) => self.add_unreadable(&error, &patterns),
            }
        }
        // A shader that a `.quadfx` file plays is checked there, with its real values and passes.
        paths.sort_by_key(|path| !effect_file::is_one(path));
        for path in paths.iter().filter(|path| path.is_file()) {
            if effect_file::is_one(path) {
                self.add(path.into());
                if let Some(Found {
                    contents: Ok((effect, _)),
                    ..
                }) = self.found.last()
                {
                    self.seen
                        .extend(effect.plans().map(|plan| identity(plan.target)));
                }
            } else if [SHADER_EXTENSIONS, TEXT_EXTENSIONS, "lua love"]
                .iter()
                .any(|kind| is_among(path, kind))
            {
                self.add_named(path);
            }
        }
    }

    /// What cannot be read might have held shaders.
    fn add_unreadable(&mut self, error: &ignore::Error, patterns: &[Gitignore]) {
        match error {
            ignore::Error::WithDepth { err, .. } => self.add_unreadable(err, patterns),
            // The folder that the link leads back to is being searched.
            ignore::Error::Loop { .. } => {}
            ignore::Error::WithPath { path, err } => {
                let path = plain(path);
                let is_hidden = path
                    .file_name()
                    .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                if !is_hidden && !is_excluded(path, patterns) {
                    let cause = err
                        .io_error()
                        .map_or(err.to_string(), |io| io.kind().to_string());
                    self.add_failure(path, anyhow!("cannot read {}: {cause}", path.display()));
                }
            }
            _ => self.errors.push(error.to_string()),
        }
    }

    fn add_failure(&mut self, path: &Path, error: anyhow::Error) {
        self.found.push(Found {
            name: path.display().to_string(),
            contents: Err(error),
        });
    }

    fn add_named(&mut self, path: &Path) {
        if path.is_symlink() && !path.exists() {
            self.add_failure(path, anyhow!("{} is a link to nothing", path.display()));
        } else if is_among(path, "love") {
            let name = path.display();
            self.add_failure(
                path,
                anyhow!("{name} is a packed game; unzip it, and check the folder"),
            );
        } else if is_among(path, "lua") && path.exists() {
            match LuaFile::read(path) {
                Ok(lua) => {
                    for number in 1..=lua.shader_count() {
                        self.add(Target::Lua(path.into(), number).argument());
                    }
                }
                Err(error) => self.add_failure(path, error),
            }
        } else if !is_among(path, OTHER_EXTENSIONS) {
            self.add(path.into());
        }
    }

    fn add(&mut self, argument: std::ffi::OsString) {
        let path = PathBuf::from(&argument);
        let effect = match Effect::parse(argument, &self.options) {
            Ok(effect) => effect,
            Err(error) if error.is::<NotAShader>() => {
                return self.passed_over.push(error.to_string());
            }
            Err(error) if path.is_file() => return self.add_failure(&path, error),
            Err(error) => return self.errors.push(format!("{error:#}")),
        };
        let is_whole_effect = effect_file::is_one(&path);
        let name = match is_whole_effect {
            true => effect.name(),
            false => effect.target.to_string(),
        };
        let plans = effect
            .plans()
            .filter(|plan| !matches!(plan.target, Target::Image(_)));
        let shaders: Result<Vec<Shader>> = plans.map(|plan| plan.shader()).collect();
        // A file that is not named like a shader counts only if it turns out to be one.
        let must_prove_itself = matches!(effect.target, Target::File(_))
            && path.is_file()
            && !is_named_like_a_target(&path);
        let identity = match is_whole_effect {
            true => identity(&Target::File(path.clone())),
            false => identity(&effect.target),
        };
        match &shaders {
            Err(error) if !effect.target.files().iter().any(|file| file.exists()) && !is_whole_effect => {
                self.errors.push(format!("{error:#}"))
            }
            _ if !self.seen.insert(identity) => {}
            Ok(shaders) if shaders.is_empty() => {}
            Ok(shaders) if must_prove_itself && !shaders[0].has_entry_point => {}
            Err(_) if must_prove_itself => {}
            Err(error) if error.is::<NotAShader>() && !is_whole_effect => {
                self.passed_over.push(error.to_string())
            }
            Ok(shaders) if !is_whole_effect && is_library(&effect, &shaders[0]) => {
                self.passed_over.push(format!(
                    "{name} has no `effect`, `mainImage` or `main` function, and compiles as a library"
                ))
            }
            _ => {
                let contents = shaders.map(|shaders| (effect, shaders));
                self.found.push(Found { name, contents });
            }
        }
    }
}

fn is_library(effect: &Effect, shader: &Shader) -> bool {
    // A string is found only because LÖVE is to take it as it is.
    matches!(effect.target, Target::File(_))
        && !shader.has_entry_point
        && judge::is_sound_library(shader)
}

/// Without a leading `./`.
fn plain(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}
