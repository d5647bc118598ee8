//! Plain values that every other module shares.

pub mod color;
pub mod frame;
pub mod geometry;
pub mod statistics;
