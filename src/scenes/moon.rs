//! The planet article's last version, which scrolls from pole to pole.

use super::planet::{SECONDS_PER_TURN, SKY, phase, sphere};
use super::{BundledImage, Scene};
use crate::base::frame::FrameInputs;
use crate::painter::Painter;

pub static SCENE: Scene = Scene {
    name: "moon",
    about: "The same sphere with craters, scrolling upwards",
    shader: &[glsl!("planet.glsl")],
    images: &[BundledImage {
        name: "surface",
        png: include_bytes!("../../assets/moon.png"),
    }],
    period: |_| Some(SECONDS_PER_TURN),
    draw,
    ..Scene::BLANK
};

fn draw(painter: &mut Painter, frame: &FrameInputs) {
    painter.clear(SKY);
    sphere(
        painter,
        frame,
        0,
        painter.image(0).size,
        [0.0, phase(frame, SECONDS_PER_TURN)],
    );
}
