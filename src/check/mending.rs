//! The edits that may give a shader its precision back, each with the advice that describes it.

use crate::shader::glsl::outline::{Outline, Scope, Variable};
use crate::shader::glsl::rewrite::Rewriter;
use crate::shader::source::Part;
use crate::shader::{Problem, Shader};
use crate::uniforms::{Owner, Quantity, Uniforms};

const DEFAULT_HIGHP: &str = "#ifdef GL_ES\nprecision highp float;\n#endif\n";

pub struct Mend {
    /// With the edit made.
    pub shader: Shader,
    /// The line that it is about, with the advice as its fix.
    place: Problem,
}

impl Mend {
    pub fn problem(self, message: &str) -> Problem {
        Problem {
            message: message.into(),
            ..self.place
        }
    }
}

/// A shader's fragment text while it is being edited.
struct Edit<'a> {
    text: Rewriter<'a>,
    advice: Vec<String>,
    /// The position of the first token that is changed.
    first_change: Option<usize>,
}

/// From the smallest edit to the largest. `is_late` says that only time brings the fault out.
pub fn candidates(shader: &Shader, uniforms: &Uniforms, is_late: bool) -> Vec<Mend> {
    let Some(part) = &shader.fragment else {
        return Vec::new();
    };
    let outline = Outline::of(&part.cleaned);
    let new_edit = || Edit {
        text: Rewriter::new(&outline),
        advice: Vec::new(),
        first_change: None,
    };
    let (mut small, mut whole) = (new_edit(), new_edit());
    if is_late {
        small.raise_time(uniforms);
    } else if shader.dialect.is_love() {
        small.raise_coordinates();
    }
    whole.raise_default(shader.dialect.is_love());
    [small, whole]
        .into_iter()
        .filter_map(|edit| edit.finish(shader, part))
        .collect()
}

impl<'a> Edit<'a> {
    fn raise_time(&mut self, uniforms: &Uniforms) {
        let outline = self.text.outline;
        let times = uniforms
            .all
            .iter()
            .filter(|uniform| uniform.owner == Owner::Name(Quantity::Time));
        for name in times.map(|uniform| &uniform.name) {
            let is_declaration = |at: &usize| {
                matches!(outline.at(*at), "float" | "number") && outline.at(at + 1) == name
            };
            if let Some(position) = (0..outline.tokens.len()).find(is_declaration) {
                self.set_precision(position, "highp");
                self.advice.push(format!(
                    "declare `{name}` as `highp {}`",
                    outline.at(position)
                ));
            }
        }
    }

    /// LÖVE's `effect` takes its coordinates in mediump, so they are read again from their source.
    fn raise_coordinates(&mut self) {
        let outline = self.text.outline;
        let Some((brace, parameters)) = self.effect() else {
            return;
        };
        let coordinates = parameters
            .iter()
            .filter(|parameter| parameter.type_name == "vec2");
        for (parameter, source) in coordinates.zip(["VaryingTexCoord.xy", "love_PixelCoord"]) {
            let name = parameter.name;
            if (brace..outline.closing(brace)).any(|position| outline.at(position) == name) {
                let statement = format!("highp vec2 {name} = {source};");
                self.text.prepend(parameter.position, "unused_");
                self.text.append(brace, &statement);
                self.advice.push(format!(
                    "rename the parameter `{name}`, and start `effect` with `{statement}`"
                ));
                self.first_change.get_or_insert(parameter.position);
            }
        }
    }

    fn raise_default(&mut self, is_love: bool) {
        let outline = self.text.outline;
        let is_statement =
            |at: &usize| outline.at(*at) == "precision" && outline.at(at + 2) == "float";
        match (0..outline.tokens.len()).rfind(is_statement) {
            Some(statement) => {
                self.set_precision(statement + 2, "highp");
                self.advice.push("make it `precision highp float;`".into());
            }
            None => {
                // The directives at the top, such as `#pragma language`, stay there.
                let is_heading = |at: &usize| {
                    let mut directives = outline.directives.iter();
                    directives.any(|found| {
                        found.tokens.contains(at) && matches!(found.name, "pragma" | "extension")
                    })
                };
                let first = (0..outline.tokens.len())
                    .find(|at| !is_heading(at))
                    .unwrap_or(0);
                self.text.prepend(first, DEFAULT_HIGHP);
                self.advice
                    .push("start with `precision highp float;` inside `#ifdef GL_ES`".into());
            }
        }
        let entry = outline.function(if is_love { "effect" } else { "main" });
        self.first_change = entry.map(|entry| entry.position).or(Some(0));
        if is_love && let Some((_, parameters)) = self.effect() {
            let vectors = parameters
                .iter()
                .filter(|parameter| parameter.type_name.starts_with("vec"));
            for name in vectors
                .map(|parameter| parameter.position)
                .chain(self.first_change)
            {
                self.set_precision(name - 1, "mediump");
            }
            self.advice
                .push("write `mediump` before `vec4 effect` and each of its vectors".into());
            self.raise_coordinates();
        }
    }

    /// The opening brace and the parameters of a `vec4 effect`.
    fn effect(&self) -> Option<(usize, Vec<&'a Variable<'a>>)> {
        let outline = self.text.outline;
        let index = outline.functions.iter().position(|function| {
            (function.return_type, function.name) == ("vec4", "effect") && function.body.is_some()
        })?;
        let parameters = outline
            .variables
            .iter()
            .filter(|found| found.scope == Scope::Parameter(index));
        Some((outline.functions[index].body?, parameters.collect()))
    }

    fn set_precision(&mut self, type_position: usize, precision: &'a str) {
        let before = type_position.wrapping_sub(1);
        if matches!(self.text.outline.at(before), "lowp" | "mediump" | "highp") {
            self.text.replace(before, precision);
        } else {
            let word = self.text.outline.at(type_position);
            let with_precision = self
                .text
                .word(type_position)
                .strip_suffix(word)
                .map(|start| format!("{start}{precision} {word}"));
            self.text.words[type_position] = with_precision.unwrap_or_default().into();
        }
        self.first_change.get_or_insert(type_position);
    }

    fn finish(self, original: &Shader, part: &Part) -> Option<Mend> {
        let line = self.text.outline.line(self.first_change?);
        let place = part.problem(line, "").with_fix(&self.advice.join("; "));
        let (text, mut shader) = (self.text.finish(), original.clone());
        // One file may hold both stages.
        for stage in shader.fragment.iter_mut().chain(&mut shader.vertex) {
            if stage == part {
                stage.set_text(text.clone());
            }
        }
        Some(Mend { shader, place })
    }
}
