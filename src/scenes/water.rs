//! The GLSL Sandbox original.

use super::Scene;
use crate::base::frame::FrameInputs;
use crate::painter::{Coverage, Painter};

pub static SCENE: Scene = Scene {
    name: "water",
    about: "Light on rippling water",
    shader: &[glsl!("water.frag")],
    needs_small_times: true,
    draw,
    ..Scene::BLANK
};

fn draw(painter: &mut Painter, frame: &FrameInputs) {
    painter.with_shader(|painter| painter.draw(0, frame.size.rect(), Coverage::Whole));
}
