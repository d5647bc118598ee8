//! How two pictures differ, why, and at what moment they differ least.

pub mod beyond_rounding;
pub mod cause;
mod difference;
pub mod edge;
pub mod moment;
pub mod patch;
pub mod reference;
pub mod screenshot;
pub mod sheet;
mod smooth;

pub use difference::{Difference, Pair, error};
