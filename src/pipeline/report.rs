//! Tells the user how the uniforms of their own shaders get their values.

use std::collections::HashSet;

use super::option_values::{ForPass, quoted_option};
use super::{Feed, Pass, Pipeline};
use crate::system::terminal;
use crate::uniforms::{Owner, Uniform, root};

pub(super) const SEND_FAILS: &str =
    "so the driver drops it, and LÖVE's `send` to it would stop the game; ask `hasUniform` first";

impl Pipeline {
    pub fn report(&self) -> Vec<String> {
        self.passes
            .iter()
            .filter(|pass| pass.target.is_users_shader())
            .flat_map(Pass::report)
            .collect()
    }

    pub fn print_report(&self) {
        for line in self.report() {
            terminal::note(&line);
        }
        self.warn_unless_precision_shows();
    }
}

impl Pass {
    /// Those that nothing gives a value, not even their declaration.
    pub fn unset_uniforms(&self) -> impl Iterator<Item = &Uniform> {
        self.uniforms.all.iter().filter(|uniform| {
            let declared = self.uniforms.interface.find(root(&uniform.name));
            uniform.owner == Owner::Nobody
                && declared.is_none_or(|declared| !declared.has_initialiser)
        })
    }

    /// The options that would give a value to each uniform and sampler that has none.
    pub fn unset_options(&self) -> Vec<String> {
        let option = |option, value: String| {
            quoted_option(
                option,
                &ForPass {
                    pass: self.label,
                    value,
                },
            )
        };
        let mut options: Vec<String> = self
            .unset_uniforms()
            .map(|uniform| option("--set", uniform.setting().to_string()))
            .collect();
        for binding in &self.bindings[1..] {
            if binding.is_read && binding.given.is_empty() && matches!(binding.feed, Feed::Image(_))
            {
                options.push(option("--texture", format!("{}=FILE", binding.name)));
            }
        }
        options
    }

    /// A note on each uniform that the driver has dropped, where that matters to the game.
    pub fn dropped_uniforms(&self) -> Vec<String> {
        let values = self
            .uniforms
            .all
            .iter()
            .map(|uniform| uniform.name.as_str());
        let kept: HashSet<&str> = values
            .chain(self.linked.program.samplers())
            .map(root)
            .collect();
        let declared = self.uniforms.interface.uniforms.iter();
        let dropped = declared
            .filter(|uniform| self.shader.dialect.is_love() && !kept.contains(&*uniform.name));
        let notes = dropped.map(|uniform| {
            format!(
                "{}: `{}` is unused, {SEND_FAILS}",
                uniform.place, uniform.name
            )
        });
        notes.collect()
    }

    /// Warnings, the uniforms that are driven, and the options that would set the rest.
    fn report(&self) -> Vec<String> {
        let has_several_textures = self.bindings[1..].iter().any(|binding| binding.is_read);
        let mut driven = Vec::new();
        for uniform in &self.uniforms.all {
            match uniform.owner {
                Owner::Name(quantity) if quantity.is_of_a_texture() && has_several_textures => {
                    let (description, first) = (quantity.description(), &self.bindings[0].name);
                    driven.push(format!("{} ({description}, from {first})", uniform.name))
                }
                Owner::Name(quantity) => {
                    driven.push(format!("{} ({})", uniform.name, quantity.description()))
                }
                Owner::Engine if self.uniforms.interface.find(&uniform.name).is_some() => {
                    driven.push(uniform.name.clone())
                }
                _ => {}
            }
        }
        let warnings = self.shader.warnings().into_iter();
        let mut lines: Vec<String> = warnings.map(|text| format!("warning: {text}")).collect();
        let heading = format!("{} ({})", self.target, self.shader.dialect.title);
        if !driven.is_empty() {
            lines.push(format!("{heading}: driving {}", driven.join(", ")));
        }
        let unset = self.unset_options();
        if !unset.is_empty() {
            lines.push(format!("{heading}: not set: {}", unset.join(" ")));
        }
        lines
    }
}
