//! The scenes that show a user's own shader or image. A pass draws a sprite by itself.

use super::Scene;
use crate::base::color::Color;
use crate::base::frame::FrameInputs;
use crate::gl::Filter;
use crate::painter::{Coverage, Painter};

/// What a shader gets when it is given no texture.
pub static PICTURE: &[u8] = include_bytes!("../../assets/day.png");

pub static IMAGE: Scene = Scene {
    shader: &[glsl!("image.glsl")],
    filter: Filter::Nearest,
    ..Scene::BLANK
};
pub static SHADER: Scene = Scene {
    draw: draw_canvas,
    is_post_effect: true,
    ..Scene::BLANK
};
pub static PRECISION_PROBE: Scene = Scene {
    shader: &[glsl!("precision-probe.glsl")],
    draw: draw_canvas,
    ..Scene::BLANK
};

fn draw_canvas(painter: &mut Painter, frame: &FrameInputs) {
    painter.clear(Color::BLACK);
    painter.with_shader(|painter| painter.draw(0, frame.size.rect(), Coverage::Whole));
}
