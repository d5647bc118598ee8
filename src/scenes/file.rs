//! The scenes that show a user's shader file.

use super::Scene;
use crate::base::color::Color;
use crate::base::frame::FrameInputs;
use crate::base::geometry::Rect;
use crate::painter::{Coverage, Painter};
use crate::shader::dialects::Subject;

/// What a shader gets when it is given no texture.
pub static PICTURE: &[u8] = include_bytes!("../../assets/day.png");

static SPRITE: Scene = Scene {
    draw: |painter, frame| shade(painter, painter.image(0).size.snapped_to_centre(frame.size)),
    is_post_effect: true,
    ..Scene::BLANK
};
static CANVAS: Scene = Scene {
    draw: |painter, frame: &FrameInputs| shade(painter, frame.size.rect()),
    is_post_effect: true,
    ..Scene::BLANK
};

pub fn scene_for(subject: Subject) -> &'static Scene {
    match subject {
        Subject::Sprite => &SPRITE,
        Subject::Canvas | Subject::CanvasOnBlack => &CANVAS,
    }
}

fn shade(painter: &mut Painter, area: Rect) {
    painter.clear(Color::BLACK);
    painter.with_shader(|painter| painter.draw(0, area, Coverage::Whole));
}
