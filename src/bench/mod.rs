//! Measuring frame times, and reporting them.

pub mod baseline;
pub mod measure;
pub mod plot;
pub mod report;
pub mod tables;
pub mod yardstick;
