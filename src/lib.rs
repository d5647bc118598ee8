//! The inside of the `quadfx` program; docs/architecture.md is the map.
//!
//! It is a library only for the sake of the tests and benchmarks, and promises no stable API. The
//! modules are private, so that the compiler reports whatever nothing uses.

mod base;
mod bench;
mod check;
mod commands;
mod compare;
mod gl;
mod love;
mod painter;
mod picture;
mod pipeline;
mod platform;
mod scenes;
mod shader;
mod system;
mod uniforms;

pub use commands::main;

// The rest is for the tests and benchmarks.
pub use base::geometry::{Letterbox, Point, Rect, Region, Size, YAxis};
pub use base::statistics::{Summary, histogram, median};
pub use bench::baseline;
pub use bench::measure::{Sample, Series};
pub use bench::report::{Benchmark, Figure, Timing, Trend};
pub use compare::reference::{Verdict, cases as reference_cases};
pub use compare::{Difference, Pair};
pub use gl::{Diagnostics, Framebuffer, Sampling};
pub use love::Game;
pub use painter::Coverage;
pub use picture::Picture;
pub use pipeline::{Display, Effect, Options, Pipeline, Screen, Target};
pub use platform::{has_display, headless};
pub use scenes::ALL as SCENES;
pub use scenes::disc::Disc;
pub use shader::dialects::ALL as DIALECTS;
pub use shader::glsl::log::parse_entry as parse_log_entry;
pub use shader::glsl::preprocessor::preprocess;
pub use shader::glsl::scanner::{clean, tokenize, unify_line_ends};
pub use shader::source::lua::LuaFile;
pub use shader::source::{Part, Source};
pub use shader::translate::translate;
pub use shader::{Define, Glsl, Shader};
pub use system::terminal::table;
pub use uniforms::interface::Interface;
pub use uniforms::setting::{Setting, Value};
