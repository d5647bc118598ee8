//! Shaders as text: finding them, judging them as their engines would, and translating them for a
//! driver. No GL.

mod builtins;
pub mod dialects;
mod expansion;
mod globals;
pub mod interface;
pub mod judge;
pub mod limits;
pub mod log;
pub mod loops;
pub mod lua;
mod outline;
mod part;
mod portable;
mod prelude;
pub mod problem;
mod repairs;
mod rewrite;
pub mod scanner;
pub mod setting;
mod source;
mod translation;
pub mod types;
pub mod uniforms;
mod usual_names;
mod zeroing;

pub use part::Part;
pub use repairs::restore_names;
pub use setting::Define;
pub use source::{NotAShader, Source};
pub use translation::{Translation, translate};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
}

/// The GLSL that a driver is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Glsl {
    V330,
    V140,
    V120,
    Es100,
    /// GLSL ES 1.00 whose fragment stage has no `highp`.
    Es100Mediump,
}

impl Glsl {
    pub fn version(self) -> &'static str {
        match self {
            Glsl::V330 => "330 core",
            Glsl::V140 => "140",
            Glsl::V120 => "120",
            Glsl::Es100 | Glsl::Es100Mediump => "100",
        }
    }

    /// Whether it says `in`, `out` and `texture` for `attribute`, `varying` and `texture2D`.
    pub fn is_modern(self) -> bool {
        matches!(self, Glsl::V330 | Glsl::V140)
    }

    pub fn is_es(self) -> bool {
        matches!(self, Glsl::Es100 | Glsl::Es100Mediump)
    }
}
