//! How a user's own sprite is drawn: where, in what colour, and over what.

use super::bindings::{Binding, Feed, Origin};
use super::option_values::{Background, Scale};
use super::plan::Plan;
use crate::base::color::Color;
use crate::base::geometry::{Rect, Size};
use crate::painter::{Coverage, Painter};
use crate::scenes::file;

pub struct Sprite {
    area: Rect,
    tint: Color,
    /// If it is an image, that is the pass's last binding.
    pub background: Background,
}

impl Sprite {
    pub fn new(plan: Plan, image: &Binding, canvas: Size) -> Sprite {
        let (size, usual_scale) = match &image.feed {
            // The bundled picture stands for whatever the game would cover its screen with.
            Feed::Image(image) if image.origin == Origin::Bundled(file::PICTURE) => {
                (image.size, Scale::Fill)
            }
            Feed::Image(image) => (image.size, Scale::Times(1.0)),
            Feed::CanvasBelow | Feed::FrameBefore => (canvas, Scale::Times(1.0)),
        };
        let area = match plan.scale().unwrap_or(usual_scale) {
            Scale::Fill => canvas.rect(),
            Scale::Times(factor) => size.rect().scaled(factor).snapped_to_centre(canvas),
        };
        Sprite {
            area,
            tint: plan.tint().unwrap_or(Color::WHITE),
            background: (plan.background().cloned()).unwrap_or(Background::Color(Color::BLACK)),
        }
    }

    pub fn is_clipped_by(&self, canvas: Size) -> bool {
        !canvas.rect().covers(self.area)
    }

    pub fn paint(&self, painter: &mut Painter, canvas: Size) {
        match self.background {
            Background::Color(color) => painter.clear(color),
            Background::Image(_) => {
                let slot = painter.image_count() - 1;
                let area = painter.image(slot).size.rect().snapped_to_centre(canvas);
                painter.clear(Color::BLACK);
                painter.draw(slot, area, Coverage::Whole);
            }
        }
        painter.with_shader(|painter| painter.draw_tinted(0, self.area, self.tint));
    }
}
