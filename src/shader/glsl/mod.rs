//! The language, with no engine in it.

pub mod builtins;
mod code;
mod define;
pub mod initial_values;
mod integers;
pub mod limits;
pub mod log;
mod macros;
pub mod outline;
pub mod preprocessor;
mod problem;
pub mod rewrite;
pub mod scanner;
mod statements;
pub mod types;

pub use code::{Code, MARKER};
pub use define::{Define, define_flags};
pub use problem::{Problem, Refusal};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Vertex,
    Fragment,
}

/// A version of the language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Glsl {
    V330,
    V140,
    V120,
    Es300,
    Es100,
    /// GLSL ES 1.00 whose fragment stage has no `highp`.
    Es100Mediump,
}

impl Glsl {
    /// What follows `#version`.
    pub fn version(self) -> &'static str {
        match self {
            Glsl::V330 => "330 core",
            Glsl::V140 => "140",
            Glsl::V120 => "120",
            Glsl::Es300 => "300 es",
            Glsl::Es100 | Glsl::Es100Mediump => "100",
        }
    }

    /// Whether it says `in`, `out` and `texture` for `attribute`, `varying` and `texture2D`.
    pub fn is_modern(self) -> bool {
        matches!(self, Glsl::V330 | Glsl::V140 | Glsl::Es300)
    }

    pub fn is_es(self) -> bool {
        matches!(self, Glsl::Es300 | Glsl::Es100 | Glsl::Es100Mediump)
    }

    /// The macros that a usual driver defines, as directives.
    pub fn macros(self) -> String {
        let is_es100 = matches!(self, Glsl::Es100 | Glsl::Es100Mediump);
        let flags = define_flags(&[
            ("GL_ES", self.is_es()),
            ("GL_core_profile", self == Glsl::V330),
            (
                "GL_FRAGMENT_PRECISION_HIGH",
                !matches!(self, Glsl::V120 | Glsl::Es100Mediump),
            ),
            ("GL_OES_standard_derivatives", is_es100),
            ("GL_OES_texture_3D", is_es100),
            ("GL_ARB_shader_texture_lod", !self.is_es()),
            ("GL_EXT_texture_array", !self.is_es()),
        ]);
        format!("#define __VERSION__ {}\n{flags}", &self.version()[..3])
    }
}
