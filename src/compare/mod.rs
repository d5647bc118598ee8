//! How two pictures differ, why, and at what moment they differ least.

pub mod cause;
mod difference;
pub mod moment;
pub mod reference;
pub mod screenshot;
pub mod sheet;

pub use difference::{Difference, Pair, error};
