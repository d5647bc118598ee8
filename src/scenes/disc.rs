//! Finds the parts of an area that a disc covers, so that a draw can leave out what will not show.

use crate::base::geometry::{Point, Rect};
use crate::painter::{Coverage, Patch};

/// More would fit the disc better, and cost a fast GPU more in setting up than they save it.
const STRIPS: f64 = 20.0;
/// Rasterisers shade blocks of 2x2 or 4x4 pixels; a block that two strips share is shaded twice.
const BLOCK: f64 = 4.0;

/// An ellipse that is solid out to its radii and fades away over `feather` pixels beyond them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Disc {
    pub centre: Point,
    pub radius_x: f64,
    pub radius_y: f64,
    pub feather: f64,
}

impl Disc {
    pub fn inscribed_in(rect: Rect) -> Disc {
        Disc {
            centre: rect.centre(),
            radius_x: rect.width / 2.0,
            radius_y: rect.height / 2.0,
            feather: 0.0,
        }
    }

    /// The strips of an image in `area` that lie on the disc, for a shader that shows nothing
    /// beyond it and keeps the image's alpha inside it.
    pub fn strips(self, area: Rect, is_image_opaque: bool) -> Coverage {
        let height = up(area.height / STRIPS).max(BLOCK);
        // Kept apart, so that each kind goes in one draw.
        let (mut inside, mut rim) = (Vec::new(), Vec::new());
        let mut top = down(area.y);
        while top < area.bottom() {
            let strip = |from: f64, to: f64, is_opaque| {
                let area = Rect::new(from, top, to - from, height).intersection(area)?;
                Some(Patch { area, is_opaque })
            };
            if let Some((left, right)) = self.touched_span(top, top + height) {
                let (solid_left, solid_right) =
                    self.solid_span(top, top + height).unwrap_or((right, right));
                rim.extend(strip(left, solid_left, false));
                rim.extend(strip(solid_right, right, false));
                inside.extend(strip(solid_left, solid_right, is_image_opaque));
            }
            top += height;
        }
        Coverage::Patches([inside, rim].concat())
    }

    /// The same as one box, for a disc that moves: its quads must be sent again in every frame.
    pub fn bounds(self, area: Rect, is_image_opaque: bool) -> Coverage {
        let [reach_x, reach_y] =
            [self.radius_x, self.radius_y].map(|radius| radius + self.feather + self.margin());
        let (left, top) = (down(self.centre.x - reach_x), down(self.centre.y - reach_y));
        let (right, bottom) = (up(self.centre.x + reach_x), up(self.centre.y + reach_y));
        let is_solid = self
            .solid_span(area.y, area.bottom())
            .is_some_and(|(from, to)| from <= area.x && to >= area.right());
        let patch = Rect::new(left, top, right - left, bottom - top)
            .intersection(area)
            .map(|area| Patch {
                area,
                is_opaque: is_solid && is_image_opaque,
            });
        Coverage::Patches(patch.into_iter().collect())
    }

    /// From where to where the disc shows in any of the rows between two heights.
    fn touched_span(self, top: f64, bottom: f64) -> Option<(f64, f64)> {
        let nearest = (top - self.centre.y).max(self.centre.y - bottom).max(0.0);
        let half = self.half_width(self.feather + self.margin(), nearest)?;
        Some((down(self.centre.x - half), up(self.centre.x + half)))
    }

    /// From where to where it is solid in all of them.
    fn solid_span(self, top: f64, bottom: f64) -> Option<(f64, f64)> {
        let farthest = (self.centre.y - top).max(bottom - self.centre.y);
        let half = self.half_width(-self.margin(), farthest)?;
        Some((up(self.centre.x - half), down(self.centre.x + half))).filter(|(from, to)| from < to)
    }

    /// A shader finds the edge with less precision than we do.
    fn margin(self) -> f64 {
        0.5 + 0.003 * self.radius_x.max(self.radius_y).max(0.0)
    }

    /// Half the width of the ellipse, grown by `growth`, at a height `dy` from its centre.
    fn half_width(self, growth: f64, dy: f64) -> Option<f64> {
        let (radius_x, radius_y) = (self.radius_x + growth, self.radius_y + growth);
        (radius_x > 0.0 && dy < radius_y).then(|| radius_x * (1.0 - (dy / radius_y).powi(2)).sqrt())
    }
}

fn down(at: f64) -> f64 {
    (at / BLOCK).floor() * BLOCK
}

fn up(at: f64) -> f64 {
    (at / BLOCK).ceil() * BLOCK
}
