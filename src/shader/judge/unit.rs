//! One stage as one compiler sees it, for the rules that glslang lacks to look at.

use crate::shader::dialects::{Build, Shader};
use crate::shader::glsl::builtins::restore_names;
use crate::shader::glsl::outline::{Outline, Scope, Variable};
use crate::shader::glsl::types::ValueType;
use crate::shader::glsl::{Code, Problem, Stage};

/// A translation unit: a stage inside its prelude, preprocessed.
pub struct Unit<'a> {
    pub shader: &'a Shader,
    pub build: Build,
    pub stage: Stage,
    pub code: &'a Code,
    pub outline: Outline<'a>,
    /// The position of each `precision` keyword.
    precision_statements: Vec<usize>,
}

impl<'a> Unit<'a> {
    pub fn new(shader: &'a Shader, build: Build, stage: Stage, code: &'a Code) -> Unit<'a> {
        let outline = Outline::of(&code.text);
        let precision_statements = (0..outline.tokens.len())
            .filter(|&position| outline.at(position) == "precision")
            .collect();
        Unit {
            shader,
            build,
            stage,
            code,
            outline,
            precision_statements,
        }
    }

    /// Whether the token at a position is from the shader, and not from the prelude.
    pub fn is_the_users(&self, position: usize) -> bool {
        (self.code.shader_lines).contains(&self.outline.line(position))
    }

    /// The positions of the shader's own code, without its directives.
    pub fn users_code(&self) -> impl Iterator<Item = usize> {
        (0..self.outline.tokens.len())
            .filter(|&at| self.is_the_users(at) && !self.outline.tokens[at].in_directive)
    }

    /// The members of the struct of this name. Any other type has none.
    pub fn members(&self, type_name: &str) -> impl Iterator<Item = &Variable<'a>> {
        let mut structs = self.outline.structs.iter();
        let scope = structs
            .position(|(name, _)| *name == type_name)
            .map(Scope::Field);
        let candidates = scope.map_or(&[][..], |_| &self.outline.variables);
        candidates
            .iter()
            .filter(move |member| Some(member.scope) == scope)
    }

    /// How many vectors of four a variable takes up, if small ones are packed as well as can be.
    pub fn vectors(&self, variable: &Variable) -> f64 {
        let each = match ValueType::named(variable.type_name) {
            Some(kind) if kind.rows > 2 => kind.columns as f64,
            Some(kind) => kind.components() as f64 / 4.0,
            // A member can only be of an earlier struct.
            None => (self.members(variable.type_name))
                .filter(|member| member.position < variable.position)
                .map(|member| self.vectors(member))
                .sum(),
        };
        each * variable.length.unwrap_or(1) as f64
    }

    /// On ES, the precision of the type at a position: the one written before it, or else the
    /// default there. Anything that has none gives an empty string.
    pub fn precision(&self, type_position: usize) -> &str {
        let outline = &self.outline;
        let stage_default = match self.stage {
            Stage::Vertex => "highp",
            Stage::Fragment => "mediump",
        };
        let (scalar, default) = match outline.at(type_position) {
            _ if !self.build.glsl.is_es() => return "",
            name if name.starts_with("sampler") => (name, "lowp"),
            "int" | "ivec2" | "ivec3" | "ivec4" | "uint" | "uvec2" | "uvec3" | "uvec4" => {
                ("int", stage_default)
            }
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
        let line = self.outline.line(position);
        (self.shader).problem(self.stage, self.code, line, &restore_names(message))
    }
}
