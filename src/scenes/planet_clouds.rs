//! The planet article's second version, rebuilt from its description.

use super::planet::{SECONDS_PER_TURN, SKY, phase, sphere};
use super::{BundledImage, Scene};
use crate::base::frame::FrameInputs;
use crate::base::geometry::Size;
use crate::painter::Painter;

const SURFACE: usize = 0;
const CLOUDS: usize = 1;
/// The clouds turn three times while the planet turns twice.
const PERIOD: f64 = 2.0 * SECONDS_PER_TURN;

pub static SCENE: Scene = Scene {
    name: "planet-clouds",
    about: "A planet under a layer of faster clouds",
    shader: &[glsl!("planet-clouds.glsl")],
    images: &[
        BundledImage {
            name: "surface",
            png: include_bytes!("../../assets/earth.png"),
        },
        BundledImage {
            name: "clouds",
            png: include_bytes!("../../assets/clouds.png"),
        },
    ],
    period: |_| Some(PERIOD),
    draw,
    ..Scene::BLANK
};

fn draw(painter: &mut Painter, frame: &FrameInputs) {
    painter.clear(SKY);
    sphere(
        painter,
        frame,
        SURFACE,
        Size::new(480, 480),
        [phase(frame, SECONDS_PER_TURN), 0.0],
    );
    sphere(
        painter,
        frame,
        CLOUDS,
        Size::new(496, 496),
        [phase(frame, PERIOD / 3.0), 0.0],
    );
}
