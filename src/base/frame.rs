//! What a frame is a function of.

use crate::base::geometry::{Point, Size, YAxis};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FrameInputs {
    pub size: Size,
    /// Seconds.
    pub time: f64,
    /// Canvas pixels, y down.
    pub mouse: Point,
}

impl FrameInputs {
    /// How many whole steps have passed at `rate` steps a second.
    pub fn step(&self, rate: f64) -> f64 {
        // 4.1 * 30 is a hair under 123 in binary, and step 123 is meant.
        (self.time * rate + 1e-6).floor()
    }

    pub fn mouse_along(&self, y_axis: YAxis) -> [f64; 2] {
        match y_axis {
            YAxis::Down => [self.mouse.x, self.mouse.y],
            YAxis::Up => [self.mouse.x, f64::from(self.size.height) - self.mouse.y],
        }
    }

    pub fn resolution(&self) -> [f64; 2] {
        [self.size.width.into(), self.size.height.into()]
    }
}
