//! The list of uniforms behind Tab, one row for each component.

use std::collections::HashMap;

use crate::pipeline::Pipeline;
use crate::shader::setting::{Setting, format_value};
use crate::shader::types::Scalar;
use crate::shader::uniforms::{Owner, Uniform, root};

#[derive(Default)]
pub struct Inspector {
    selected: usize,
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
        self.selected =
            (self.selected as isize + by).rem_euclid(rows(pipeline).len().max(1) as isize) as usize;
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
        let (selected, room) = (self.selected.min(last), height.saturating_sub(1).max(1));
        let shown = rows
            .iter()
            .enumerate()
            .skip((selected + 1).saturating_sub(room))
            .take(room);
        let lines = shown.map(|(index, row)| {
            let (cursor, value) = (
                if index == selected { '>' } else { ' ' },
                format_value(row.value()),
            );
            let mark = if row.uniform.owner == Owner::User {
                '*'
            } else {
                ' '
            };
            format!("{cursor} {:<22} {value:>12.12}{mark}", row.label())
        });
        ["Arrows change; Shift x10; Backspace undoes".into()]
            .into_iter()
            .chain(lines)
            .collect()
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

    /// The uniform with this component moved by `steps`. A float's step is its second digit.
    pub fn nudged(&self, steps: f64) -> Setting {
        let value = self.value();
        let moved = match self.uniform.kind.scalar {
            Scalar::Bool => 1.0 - value,
            Scalar::Int | Scalar::Uint => value + steps,
            Scalar::Float => {
                let step = 10f64.powf(value.abs().max(0.1).log10().floor() - 1.0);
                ((value + steps * step) * 1e6).round() / 1e6
            }
        };
        let mut setting = self.uniform.setting();
        setting.values[self.component] =
            moved.clamp(*self.uniform.range.start(), *self.uniform.range.end());
        setting
    }
}
