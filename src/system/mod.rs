//! The operating system: files, signals, memory and the terminal.

pub mod files;
pub mod interrupt;
pub mod memory;
pub mod terminal;
