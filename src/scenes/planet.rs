//! The planet article's `main.lua`.

use super::{Scene, Slot};
use crate::color::Color;
use crate::disc::Disc;
use crate::frame::Frame;
use crate::geometry::Size;
use crate::painter::{Hint, Painter};

pub const SKY: Color = Color::rgb(24, 64, 176);
/// The article scrolls by 0.1 a second.
pub const SECONDS_PER_TURN: f64 = 10.0;

pub static SCENE: Scene = Scene {
    name: "planet",
    about: "A grid wrapped round a turning sphere",
    shader: &[glsl!("planet.glsl")],
    slots: &[Slot { name: "surface", png: include_bytes!("../../assets/grid.png") }],
    period: |_| Some(SECONDS_PER_TURN),
    draw,
    ..Scene::BLANK
};

fn draw(painter: &mut Painter, frame: &Frame) {
    painter.clear(SKY);
    sphere(painter, frame, 0, painter.image(0).size, [phase(frame, SECONDS_PER_TURN), 0.0]);
}

/// How far a texture has scrolled. The shader takes it modulo 1 too, but in 32 bits.
pub fn phase(frame: &Frame, seconds_per_turn: f64) -> f64 {
    frame.time.rem_euclid(seconds_per_turn) / seconds_per_turn
}

pub fn sphere(painter: &mut Painter, frame: &Frame, slot: usize, size: Size, [start_x, start_y]: [f64; 2]) {
    let area = size.centred_in(frame.size);
    painter.send("start_x", [start_x]);
    painter.send("start_y", [start_y]);
    // An odd size puts pixels on the very edge, where `asin` may leave its range and the original
    // draws a stray line outside the disc.
    let hint = if area.starts_on_a_pixel() { Hint::ShowsOnly(Disc::inscribed_in(area)) } else { Hint::None };
    painter.with_shader(|painter| painter.draw(slot, area, hint));
}
