//! Turns the targets on the command line into effects: a folder or a Lua file may hold many.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::bench::baseline::Baseline;
use crate::bench::report::Failure;
use crate::check;
use crate::pipeline::{Effect, Options};
use crate::scenes;
use crate::system::{files, terminal};

#[derive(Default)]
pub struct Targets {
    /// What each argument means to every other command, such as the first shader of `main.lua`.
    /// Scripts and baselines rely on the names and the order of these.
    named: Vec<Effect>,
    /// The other shaders in the folders and Lua files.
    found: Vec<Effect>,
    pub failures: Vec<Failure>,
}

impl Targets {
    /// No arguments mean every scene.
    pub fn find(arguments: &[OsString], options: &Options) -> Result<Targets> {
        let mut targets = Targets::default();
        if arguments.is_empty() {
            for scene in scenes::ALL {
                targets.add(scene.name.into(), options)?;
            }
        }
        for argument in arguments {
            targets.add(argument.clone(), options)?;
        }
        // `main.lua main.lua:2` reaches the second shader twice.
        let mut seen: HashSet<String> = targets.named.iter().map(Effect::name).collect();
        targets.found.retain(|effect| seen.insert(effect.name()));
        Ok(targets)
    }

    fn add(&mut self, argument: OsString, options: &Options) -> Result<()> {
        let path = Path::new(&argument);
        let is_scene = argument.to_str().and_then(scenes::named).is_some();
        let is_folder = path.is_dir() && !is_scene;
        let is_lua_file = path.is_file() && files::has_extension(path, "lua");
        let shaders = if is_folder || is_lua_file {
            check::find_effects(path, options)
        } else {
            Vec::new()
        };
        if shaders.is_empty() {
            ensure!(!is_folder, "found no shader in {}", path.display());
            self.named.push(Effect::parse(argument, options)?);
            return Ok(());
        }

        // Most folders stand for no single shader.
        let mut named = Effect::parse(argument, options).ok();
        for (name, effect) in shaders {
            match effect {
                Ok(effect) => match named.take_if(|named| is_same_shader(named, &effect)) {
                    Some(named) => self.named.push(named),
                    None => self.found.push(effect),
                },
                Err(error) => self.failures.push(Failure::new(name, &error)),
            }
        }
        Ok(())
    }

    /// The named ones first.
    pub fn effects(&self) -> Vec<Effect> {
        [&self.named[..], &self.found[..]].concat()
    }

    /// A target that is compared with nothing would always pass, so that is an error. A shader that
    /// was only found gets a warning: folders gain shaders.
    pub fn check_against(&self, baseline: &Baseline) -> Result<()> {
        let lacking = |effects: &[Effect]| -> Vec<String> {
            let names = effects.iter().map(Effect::name);
            names
                .filter(|name| baseline.entry(name).is_none())
                .collect()
        };
        let (named, found) = (lacking(&self.named), lacking(&self.found));
        let compares_nothing = self.named.is_empty() && found.len() == self.found.len();
        let missing = if compares_nothing { &found } else { &named };
        let results = baseline.saved.results.iter();
        let saved: Vec<&str> = results.map(|entry| entry.target.as_str()).collect();
        ensure!(
            missing.is_empty(),
            "the baseline has no result for {}; it has: {}",
            missing.join(", "),
            saved.join(", ")
        );
        for name in found {
            terminal::warn(&format!(
                "{name} is not in the baseline, so it is only timed"
            ));
        }
        Ok(())
    }
}

/// However the two paths are spelled. `main.lua:2` is no file's name, so it never matches.
fn is_same_shader(named: &Effect, found: &Effect) -> bool {
    same_file::is_same_file(named.target.argument(), found.target.argument()).unwrap_or(false)
}
