//! What a frame is a function of.

use crate::base::geometry::{Point, Size, YAxis};

/// Frames a second, for a shader that counts them or builds on the one before. A fixed rate keeps
/// its picture a function of the time.
pub const FRAME_RATE: f64 = 60.0;

/// The last time that the mouse was pressed, and where it was moved while it was held.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Drag {
    pub from: Point,
    pub to: Point,
    pub is_held: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FrameInputs {
    pub size: Size,
    /// Seconds.
    pub time: f64,
    /// Canvas pixels, y down.
    pub mouse: Point,
    pub drag: Option<Drag>,
}

impl FrameInputs {
    /// How many whole steps have passed at `rate` steps a second.
    pub fn step(&self, rate: f64) -> f64 {
        // 4.1 * 30 is a hair under 123 in binary, and step 123 is meant.
        (self.time * rate + 1e-6).floor()
    }

    /// A point of the canvas, with its y counted in the given direction.
    pub fn along(&self, y_axis: YAxis, Point { x, y }: Point) -> [f64; 2] {
        match y_axis {
            YAxis::Down => [x, y],
            YAxis::Up => [x, f64::from(self.size.height) - y],
        }
    }

    pub fn resolution(&self) -> [f64; 2] {
        [self.size.width.into(), self.size.height.into()]
    }
}
