//! The share of an effect's options that one pass gets.

use anyhow::Result;

use super::option_values::{Background, ForPass, Page, Scale, TextureOption};
use super::{Options, Target};
use crate::base::color::Color;
use crate::gl::Blend;
use crate::scenes;
use crate::shader::dialects::Dialect;
use crate::shader::source::Part;
use crate::shader::{Define, Shader};
use crate::uniforms::setting::Setting;

/// What one pass is made from.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub number: usize,
    /// The number to put in front of an option for this pass, unless it is the only one.
    pub label: Option<usize>,
    pub target: &'a Target,
    pub options: &'a Options,
    pub(super) replacement: Option<&'a Shader>,
    pub(super) takes_values: bool,
}

impl<'a> Plan<'a> {
    /// Reads the pass's shader.
    pub fn shader(self) -> Result<Shader> {
        if let Some(replacement) = self.replacement {
            return Ok(replacement.clone());
        }
        let shader = match self.target {
            Target::Scene(scene) => Shader::bundled(scene.shader, self.defines())?,
            Target::Image(_) => Shader::bundled(scenes::file::IMAGE.shader, self.defines())?,
            Target::File(_) | Target::Lua(..) => {
                let dialect = match self.target {
                    Target::Lua(..) => Some(Dialect::love()),
                    _ => self.options.dialect,
                };
                let prepends = self.share_of(&self.options.prepends);
                let prepended: Vec<Part> = prepends
                    .map(|(_, path)| Part::read(path))
                    .collect::<Result<_>>()?;
                Shader::new(self.target.source()?, dialect, self.defines(), &prepended)?
            }
        };
        Ok(Shader {
            is_tinted: self.tint().is_some(),
            is_gamma_correct: self.options.gamma_correct,
            ..shader
        })
    }

    pub fn is_post(self) -> bool {
        self.number > 0
    }

    pub fn is_last(self) -> bool {
        self.number == self.options.posts.len()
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
        self.share_of(&self.options.settings)
    }

    /// The `--texture` options that reach this pass, each with its index among all of them.
    /// One with neither a name nor a number is for the target alone.
    pub fn textures(self) -> impl Iterator<Item = (usize, &'a TextureOption)> {
        let all = &self.options.textures;
        self.share_of(all).filter(move |(index, texture)| {
            !self.is_post() || texture.name.is_some() || all[*index].pass.is_some()
        })
    }

    pub fn background(self) -> Option<&'a Background> {
        self.share_of(&self.options.backgrounds)
            .last()
            .map(|(_, background)| background)
    }

    pub fn blend(self) -> Option<Blend> {
        self.share_of(&self.options.blends)
            .last()
            .map(|(_, blend)| *blend)
    }

    pub fn scale(self) -> Option<Scale> {
        self.of_own_sprite(&self.options.scales)
    }

    pub fn tint(self) -> Option<Color> {
        self.of_own_sprite(&self.options.tints)
    }

    /// Without a number, such an option is for the target alone: each pass would apply it again.
    fn of_own_sprite<T: Copy>(self, entries: &'a [ForPass<T>]) -> Option<T> {
        let own = (self.share_of(entries))
            .filter(|(index, _)| !self.is_post() || entries[*index].pass.is_some());
        own.last().map(|(_, value)| *value)
    }

    /// A post effect's sprite is the canvas below, which is on no page.
    pub fn page(self) -> Option<Page> {
        self.options
            .page
            .filter(|_| self.takes_values && !self.is_post())
    }

    fn share_of<T>(self, entries: &'a [ForPass<T>]) -> impl Iterator<Item = (usize, &'a T)> {
        let reaching = entries
            .iter()
            .enumerate()
            .filter(move |(_, entry)| self.takes_values && entry.reaches(self.number));
        reaching.map(|(index, entry)| (index, &entry.value))
    }
}
