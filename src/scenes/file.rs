//! The scenes that show a user's own shader or image.

use super::Scene;
use crate::base::color::Color;
use crate::base::frame::FrameInputs;
use crate::gl::Filter;
use crate::painter::{Coverage, Painter};
use crate::shader::dialects::Subject;

/// What a shader gets when it is given no texture.
pub static PICTURE: &[u8] = include_bytes!("../../assets/day.png");

pub static IMAGE: Scene = Scene {
    shader: &[glsl!("image.glsl")],
    filter: Filter::Nearest,
    draw: draw_sprite,
    ..Scene::BLANK
};
static SPRITE: Scene = Scene {
    draw: draw_sprite,
    is_post_effect: true,
    ..Scene::BLANK
};
static CANVAS: Scene = Scene {
    draw: draw_canvas,
    is_post_effect: true,
    ..Scene::BLANK
};

pub fn scene_for(subject: Subject) -> &'static Scene {
    match subject {
        Subject::Sprite => &SPRITE,
        Subject::Canvas | Subject::CanvasOnBlack => &CANVAS,
    }
}

/// The pass has drawn the background.
fn draw_sprite(painter: &mut Painter, frame: &FrameInputs) {
    let area = painter.image(0).size.snapped_to_centre(frame.size);
    painter.with_shader(|painter| painter.draw(0, area, Coverage::Whole));
}

fn draw_canvas(painter: &mut Painter, frame: &FrameInputs) {
    painter.clear(Color::BLACK);
    painter.with_shader(|painter| painter.draw(0, frame.size.rect(), Coverage::Whole));
}
