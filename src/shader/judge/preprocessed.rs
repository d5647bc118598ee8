//! A stage that glslang has taken, for the rules that glslang lacks to look at.

use crate::shader::outline::Outline;
use crate::shader::problem::Problem;
use crate::shader::{Source, Stage, restore_names};

/// One stage after the preprocessor, which leaves each line where it was.
pub struct Preprocessed<'a> {
    pub outline: Outline<'a>,
    source: &'a Source,
    stage: Stage,
    prelude_lines: usize,
    /// The position of each `precision` keyword.
    precision_statements: Vec<usize>,
}

impl<'a> Preprocessed<'a> {
    pub fn new(
        text: &'a str,
        prelude_lines: usize,
        source: &'a Source,
        stage: Stage,
    ) -> Preprocessed<'a> {
        let outline = Outline::of(text);
        let precision_statements = (0..outline.tokens.len())
            .filter(|&position| outline.at(position) == "precision")
            .collect();
        Preprocessed {
            outline,
            source,
            stage,
            prelude_lines,
            precision_statements,
        }
    }

    /// Whether the token at a position is from the shader, and not from the prelude before it.
    pub fn is_the_users(&self, position: usize) -> bool {
        self.outline.tokens[position].line >= self.prelude_lines
    }

    /// The number after `#version`.
    pub fn version(&self) -> u32 {
        let directive = self
            .outline
            .directives
            .iter()
            .find(|directive| directive.name == "version");
        directive
            .and_then(|directive| directive.subject.parse().ok())
            .unwrap_or(100)
    }

    /// On ES, the precision of the type at a position: the one written before it, or else the
    /// default there. Anything that has none gives an empty string.
    pub fn precision(&self, type_position: usize) -> &str {
        let outline = &self.outline;
        let stage_default = if self.stage == Stage::Vertex {
            "highp"
        } else {
            "mediump"
        };
        let (scalar, default) = match outline.at(type_position) {
            _ if self.version() != 100 => return "",
            name if name.starts_with("sampler") => (name, "lowp"),
            "int" | "ivec2" | "ivec3" | "ivec4" => ("int", stage_default),
            "float" | "vec2" | "vec3" | "vec4" | "mat2" | "mat3" | "mat4" => {
                ("float", stage_default)
            }
            _ => return "",
        };
        if let written @ ("lowp" | "mediump" | "highp") = outline.at(type_position.wrapping_sub(1))
        {
            return written;
        }
        let last_before = self
            .precision_statements
            .iter()
            .rfind(|&&statement| statement < type_position && outline.at(statement + 2) == scalar);
        last_before.map_or(default, |statement| outline.at(statement + 1))
    }

    /// A problem with the token at a position.
    pub fn problem(&self, position: usize, message: &str) -> Problem {
        let message = restore_names(message);
        let index = self.outline.tokens[position]
            .line
            .checked_sub(self.prelude_lines);
        match (self.source.part(self.stage), index) {
            (Some(part), Some(index)) => Problem::at(part, index, &message),
            _ => Problem::in_file(self.source.file(), &message),
        }
    }
}
