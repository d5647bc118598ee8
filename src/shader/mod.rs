//! Shaders as text. No GL.
//!
//! A shader is found, preprocessed, outlined, judged and translated. Each module here imports only
//! those that are named before it: `glsl`, `source`, `dialects`, `translate`, `judge`.

pub mod dialects;
pub mod glsl;
pub mod judge;
pub mod source;
pub mod translate;

pub use dialects::Shader;
pub use glsl::{Define, Glsl, Problem, Refusal, Stage};
