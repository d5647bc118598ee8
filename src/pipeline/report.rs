//! Tells the user how the uniforms of their own shaders get their values.

use super::option_values::{ForPass, quoted_option};
use super::{Feed, Pass, Pipeline};
use crate::shader::uniforms::Owner;
use crate::system::terminal;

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
    }
}

impl Pass {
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
        let unset = self
            .uniforms
            .all
            .iter()
            .filter(|uniform| uniform.owner == Owner::Nobody);
        let mut options: Vec<String> = unset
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

    /// Warnings, the uniforms that are driven, and the options that would set the rest.
    fn report(&self) -> Vec<String> {
        let mut driven = Vec::new();
        for uniform in &self.uniforms.all {
            match uniform.owner {
                Owner::Name(quantity) => {
                    driven.push(format!("{} ({})", uniform.name, quantity.description()))
                }
                Owner::Engine if self.uniforms.interface.find(&uniform.name).is_some() => {
                    driven.push(uniform.name.clone())
                }
                _ => {}
            }
        }
        let remarks = self.source.remarks().into_iter();
        let mut lines: Vec<String> = remarks.map(|remark| format!("warning: {remark}")).collect();
        let heading = format!("{} ({})", self.target, self.source.dialect.title);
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
