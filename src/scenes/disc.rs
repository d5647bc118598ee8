//! Cuts an area into strips round a disc, so that a draw can leave out what will not show.

use crate::base::geometry::{Point, Rect};
use crate::painter::{Coverage, Patch};

const STRIP_HEIGHT: f64 = 8.0;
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

/// Rectangles that tile an area without overlap.
#[derive(Debug, Default)]
pub struct Zones {
    /// Wholly in the solid part.
    pub inside: Vec<Rect>,
    pub rim: Vec<Rect>,
    /// Wholly beyond the feather.
    pub outside: Vec<Rect>,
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

    /// The parts of an image in `area` that lie on the disc, for a shader that shows nothing beyond
    /// it and keeps the image's alpha inside it.
    pub fn only_inside(self, area: Rect, is_image_opaque: bool) -> Coverage {
        let Zones { inside, rim, .. } = self.zones(area);
        Coverage::Patches(
            patches(inside, is_image_opaque)
                .chain(patches(rim, false))
                .collect(),
        )
    }

    /// The parts of an image in `area` that still show once the disc is drawn over it.
    pub fn only_outside(self, area: Rect, is_image_opaque: bool) -> Coverage {
        let Zones { outside, rim, .. } = self.zones(area);
        Coverage::Patches(patches([outside, rim].concat(), is_image_opaque).collect())
    }

    pub fn zones(self, area: Rect) -> Zones {
        // A shader finds the edge with less precision than we do.
        let margin = 0.5 + 0.003 * self.radius_x.max(self.radius_y).max(0.0);
        let mut zones = Zones::default();
        let mut top = (area.y / STRIP_HEIGHT).floor() * STRIP_HEIGHT;
        while top < area.bottom() {
            let (above, below) = (self.centre.y - top, top + STRIP_HEIGHT - self.centre.y);
            let (nearest, farthest) = ((-above).max(-below).max(0.0), above.max(below));
            let snap = |x: f64, round: fn(f64) -> f64| {
                (round(x / BLOCK) * BLOCK).clamp(area.x, area.right())
            };
            let outer = self.half_width(self.feather + margin, nearest);
            let inner = self.half_width(-margin, farthest);
            let (left, right) = match outer {
                Some(half) => (
                    snap(self.centre.x - half, f64::floor),
                    snap(self.centre.x + half, f64::ceil),
                ),
                None => (area.right(), area.right()),
            };
            let (solid_left, solid_right) = inner
                .map(|half| {
                    (
                        snap(self.centre.x - half, f64::ceil),
                        snap(self.centre.x + half, f64::floor),
                    )
                })
                .filter(|(from, to)| from < to)
                .unwrap_or((right, right));
            let strip = |from: f64, to: f64| {
                Rect::new(from, top, to - from, STRIP_HEIGHT).intersection(area)
            };
            add(
                &mut zones.outside,
                [strip(area.x, left), strip(right, area.right())],
            );
            add(
                &mut zones.rim,
                [strip(left, solid_left), strip(solid_right, right)],
            );
            add(&mut zones.inside, [strip(solid_left, solid_right), None]);
            top += STRIP_HEIGHT;
        }
        zones
    }

    /// Half the width of the ellipse, grown by `growth`, at a height `dy` from its centre.
    fn half_width(self, growth: f64, dy: f64) -> Option<f64> {
        let (radius_x, radius_y) = (self.radius_x + growth, self.radius_y + growth);
        (radius_x > 0.0 && dy < radius_y).then(|| radius_x * (1.0 - (dy / radius_y).powi(2)).sqrt())
    }
}

/// Adds one row's strips. Each quad has a cost, so one that continues the strip above joins it.
fn add(zone: &mut Vec<Rect>, strips: [Option<Rect>; 2]) {
    for strip in strips.into_iter().flatten() {
        let continues = |above: &&mut Rect| {
            (above.x, above.width, above.bottom()) == (strip.x, strip.width, strip.y)
        };
        match zone.iter_mut().rev().take(4).find(continues) {
            Some(above) => above.height += strip.height,
            None => zone.push(strip),
        }
    }
}

fn patches(areas: Vec<Rect>, is_opaque: bool) -> impl Iterator<Item = Patch> {
    areas.into_iter().map(move |area| Patch { area, is_opaque })
}
