//! The planet article's `main.lua`.

use super::disc::Disc;
use super::{BundledImage, Scene};
use crate::base::color::Color;
use crate::base::frame::FrameInputs;
use crate::base::geometry::Size;
use crate::painter::{Coverage, Painter};

pub const SKY: Color = Color::rgb(24, 64, 176);
/// The article scrolls by 0.1 a second.
pub const SECONDS_PER_TURN: f64 = 10.0;

pub static SCENE: Scene = Scene {
    name: "planet",
    about: "A grid wrapped round a turning sphere",
    shader: &[glsl!("planet.glsl")],
    images: &[BundledImage {
        name: "surface",
        png: include_bytes!("../../assets/grid.png"),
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
        [phase(frame, SECONDS_PER_TURN), 0.0],
    );
}

/// How far a texture has scrolled. The shader takes it modulo 1 too, but in 32 bits.
pub fn phase(frame: &FrameInputs, seconds_per_turn: f64) -> f64 {
    frame.time.rem_euclid(seconds_per_turn) / seconds_per_turn
}

pub fn sphere(
    painter: &mut Painter,
    frame: &FrameInputs,
    slot: usize,
    size: Size,
    [start_x, start_y]: [f64; 2],
) {
    let area = size.centred_in(frame.size);
    painter.send("start_x", [start_x]);
    painter.send("start_y", [start_y]);
    // An odd size puts pixels on the very edge, where `asin` may leave its range and the original
    // draws a stray line outside the disc.
    let coverage = if area.starts_on_a_pixel() {
        let visible = area.within(frame.size.rect());
        Disc::inscribed_in(area).strips(visible, painter.image(slot).is_opaque)
    } else {
        Coverage::Whole
    };
    painter.with_shader(|painter| painter.draw(slot, area, coverage));
}
