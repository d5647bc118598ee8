//! A target with its options, and the share of them that each pass gets.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::{Options, Target, TextureOption};
use crate::shader::Define;
use crate::shader::setting::Setting;

/// All that decides what a pipeline draws.
#[derive(Clone)]
pub struct Effect {
    pub target: Target,
    pub options: Options,
    /// Whether the target stands in for the one that the options were given with, as a scene that
    /// is picked in the window does. It then takes no `--texture`, `--set` or `-D`.
    pub is_stand_in: bool,
}

impl Effect {
    pub fn new(target: Target, options: Options) -> Effect {
        Effect {
            target,
            options,
            is_stand_in: false,
        }
    }

    /// Reads a target as the command line gives it.
    pub fn parse(target: OsString, options: &Options) -> Result<Effect> {
        Ok(Effect::new(Target::parse(target)?, options.clone()))
    }

    /// As the user gave it.
    pub fn name(&self) -> String {
        self.target.to_string()
    }

    /// Every file that the effect may be read from.
    pub fn files(&self) -> Vec<PathBuf> {
        let shaders = self.plans().flat_map(|plan| plan.target.files());
        let images = self
            .options
            .textures
            .iter()
            .map(|texture| texture.path.clone());
        shaders.chain(images).collect()
    }

    /// The target's pass, then one for each `--post`.
    pub fn plans(&self) -> impl Iterator<Item = Plan<'_>> {
        let targets = [&self.target].into_iter().chain(&self.options.posts);
        targets.enumerate().map(|(number, target)| Plan {
            number,
            target,
            options: &self.options,
            takes_values: number > 0 || !self.is_stand_in,
        })
    }
}

/// What one pass is made from.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub number: usize,
    pub target: &'a Target,
    pub options: &'a Options,
    takes_values: bool,
}

impl<'a> Plan<'a> {
    pub fn is_post(self) -> bool {
        self.number > 0
    }

    pub fn defines(self) -> &'a [Define] {
        if self.takes_values {
            &self.options.defines
        } else {
            &[]
        }
    }

    /// The `--set` options that reach this pass, each with its index among all of them.
    pub fn settings(self) -> impl Iterator<Item = (usize, &'a Setting)> {
        self.options
            .settings
            .iter()
            .enumerate()
            .filter(move |_| self.takes_values)
    }

    /// The `--texture` options that reach this pass, each with its index among all of them.
    /// One without a name is for the target alone.
    pub fn textures(self) -> impl Iterator<Item = (usize, &'a TextureOption)> {
        let all = self.options.textures.iter().enumerate();
        all.filter(move |(_, texture)| {
            self.takes_values && (texture.name.is_some() || !self.is_post())
        })
    }
}
