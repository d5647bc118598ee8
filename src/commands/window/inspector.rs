//! The list of uniforms behind Tab, one row for each component.

use std::collections::HashMap;

use anyhow::{Error, Result};

use crate::pipeline::Pipeline;
use crate::platform::{Key, Modifiers, NamedKey};
use crate::shader::glsl::types::Scalar;
use crate::uniforms::setting::{Setting, Value, format_value, parse_finite};
use crate::uniforms::{Owner, Uniform, root};

const HELP: [&str; 3] = [
    "Type a number; Enter sets it",
    "Arrows step; Shift x10; Ctrl finer",
    "Backspace undoes; S saves",
];

#[derive(Default)]
pub struct Inspector {
    selected: usize,
    /// The number that is being typed for the selected row.
    pub typed: String,
}

pub struct Row<'a> {
    pub pass: usize,
    pub uniform: &'a Uniform,
    component: usize,
}

fn rows(pipeline: &Pipeline) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for (pass, uniforms) in pipeline
        .passes
        .iter()
        .map(|pass| &pass.uniforms)
        .enumerate()
    {
        // The shader's own uniforms, in the order that it declares them.
        let order: HashMap<&str, usize> = uniforms
            .interface
            .uniforms
            .iter()
            .map(|declared| declared.name.as_str())
            .zip(0..)
            .collect();
        let mut listed: Vec<&Uniform> = uniforms
            .all
            .iter()
            .filter(|uniform| order.contains_key(root(&uniform.name)))
            .collect();
        listed.sort_by_key(|uniform| order[root(&uniform.name)]);
        for uniform in listed {
            rows.extend((0..uniform.values.len()).map(|component| Row {
                pass,
                uniform,
                component,
            }));
        }
    }
    rows
}

impl Inspector {
    pub fn select(&mut self, pipeline: &Pipeline, by: isize) {
        let count = rows(pipeline).len().max(1) as isize;
        self.selected = (self.selected as isize + by).rem_euclid(count) as usize;
    }

    /// Returns whether the key was taken for the number that is being typed.
    pub fn type_key(&mut self, key: Key) -> bool {
        use NamedKey::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, Escape};
        let is_typing = !self.typed.is_empty();
        match key {
            Key::Character(character @ ('0'..='9' | '.' | '-')) => self.typed.push(character),
            // The number pad's decimal key, on many layouts.
            Key::Character(',') => self.typed.push('.'),
            Key::Character('e') if is_typing => self.typed.push('e'),
            Key::Named(Backspace) if is_typing => self.typed.truncate(self.typed.len() - 1),
            Key::Named(Escape | ArrowUp | ArrowDown | ArrowLeft | ArrowRight) => {
                self.typed.clear();
                return false;
            }
            _ => return false,
        }
        true
    }

    pub fn row<'a>(&self, pipeline: &'a Pipeline) -> Option<Row<'a>> {
        rows(pipeline)
            .into_iter()
            .take(self.selected + 1)
            .next_back()
    }

    /// At most `height` lines, scrolled to the selected row.
    pub fn lines(&self, pipeline: &Pipeline, height: usize) -> Vec<String> {
        let rows = rows(pipeline);
        let Some(last) = rows.len().checked_sub(1) else {
            return vec!["This shader has no uniforms of its own.".into()];
        };
        let mut lines = Vec::new();
        let mut selected_line = 0;
        for (index, row) in rows.iter().enumerate() {
            let pass = &pipeline.passes[row.pass];
            if pass.label.is_some() && (index == 0 || rows[index - 1].pass != row.pass) {
                lines.push(format!("{}: {}", row.pass, pass.target));
            }
            let is_selected = index == self.selected.min(last);
            if is_selected {
                selected_line = lines.len();
            }
            let cursor = if is_selected { '>' } else { ' ' };
            let value = if is_selected && !self.typed.is_empty() {
                format!("{}_", self.typed)
            } else {
                format!("{:.12}", format_value(row.value()))
            };
            let mark = if row.uniform.owner == Owner::User {
                '*'
            } else {
                ' '
            };
            lines.push(format!("{cursor} {:<22} {value:>12}{mark}", row.label()));
        }
        let room = height.saturating_sub(HELP.len()).max(1);
        let shown = lines
            .into_iter()
            .skip((selected_line + 1).saturating_sub(room))
            .take(room);
        HELP.into_iter().map(String::from).chain(shown).collect()
    }
}

impl Row<'_> {
    fn value(&self) -> f64 {
        self.uniform.values[self.component]
    }

    fn label(&self) -> String {
        let Uniform {
            name, kind, values, ..
        } = self.uniform;
        let (element, within) = (
            self.component / kind.components(),
            self.component % kind.components(),
        );
        let element = if values.len() > kind.components() {
            format!("[{element}]")
        } else {
            String::new()
        };
        match (kind.columns, kind.rows) {
            (1, 1) => format!("{name}{element}"),
            (1, _) => format!("{name}{element}.{}", &"xyzw"[within..=within]),
            (_, rows) => format!("{name}{element}[{}][{}]", within / rows, within % rows),
        }
    }

    /// The uniform with this component moved one step. A float's step is its second digit, and at
    /// least 0.01. A fine step is its third digit, however small that is.
    pub fn stepped(&self, direction: f64, modifiers: Modifiers) -> Setting {
        let value = self.value();
        let steps = direction * if modifiers.shift { 10.0 } else { 1.0 };
        let moved = match self.uniform.kind.scalar {
            Scalar::Bool => 1.0 - value,
            Scalar::Int | Scalar::Uint => value + steps,
            Scalar::Float => {
                let (least, digit) = match modifiers.control {
                    true if value != 0.0 => (1e-5, 2.0),
                    true => (0.1, 2.0),
                    false => (0.1, 1.0),
                };
                let step = 10f64.powf(value.abs().max(least).log10().floor() - digit);
                // The driver keeps 32 bits, so 0.55 comes back from it as 0.55000001.
                let precision = step / 1000.0;
                ((value + steps * step) / precision).round() * precision
            }
        };
        let range = &self.uniform.range;
        self.with_value(moved.clamp(*range.start(), *range.end()))
    }

    /// The uniform with this component set to a number that the user has typed.
    pub fn with_typed(&self, text: &str) -> Result<Setting> {
        Ok(self.with_value(parse_finite(text).map_err(Error::msg)?))
    }

    fn with_value(&self, value: f64) -> Setting {
        let mut setting = self.uniform.setting();
        setting.values[self.component] = Value::Fixed(value);
        setting
    }
}
