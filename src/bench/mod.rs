//! Measuring frame times, and reporting them.

pub mod baseline;
pub mod calibration;
pub mod measure;
pub mod plot;
pub mod report;
pub mod tables;
