//! The operating system: files, signals, memory and the terminal.

pub mod cleanup;
pub mod console;
pub mod files;
pub mod interrupt;
pub mod memory;
pub mod output;
pub mod stderr;
pub mod terminal;
pub mod threads;
pub mod worker;
