//! The inside of the `quadfx` program. It is a library for the sake of the tests and benchmarks,
//! and promises no stable API. docs/architecture.md is the map.

pub mod bench;
pub mod color;
pub mod commands;
pub mod compare;
pub mod disc;
pub mod files;
pub mod font;
pub mod frame;
pub mod geometry;
pub mod gl;
pub mod interrupt;
pub mod love;
pub mod painter;
pub mod picture;
pub mod platform;
pub mod scenes;
pub mod screen;
pub mod shader;
pub mod stage;
pub mod statistics;
pub mod terminal;
