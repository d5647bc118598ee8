//! The GameMaker article's Draw and Draw GUI events.

use super::disc::Disc;
use super::{BundledImage, Scene};
use crate::base::color::Color;
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Point, Size};
use crate::gl::Filter;
use crate::painter::{Coverage, Painter};

const UNDER: usize = 0;
const OVER: usize = 1;
const ROOM_SPEED: f64 = 30.0;

pub static SCENE: Scene = Scene {
    name: "circle",
    about: "One picture opening over another, in a circle round the mouse",
    shader: &[glsl!("circle.vsh"), glsl!("circle.fsh")],
    images: &[
        BundledImage {
            name: "under",
            png: include_bytes!("../../assets/dusk.png"),
        },
        BundledImage {
            name: "over",
            png: super::file::PICTURE,
        },
    ],
    // Texels meet pixels one to one, so filtering would only cost time.
    filter: Filter::Nearest,
    period: |room| Some((peak(room) + 2.0) / ROOM_SPEED),
    step_rate: Some(ROOM_SPEED),
    draw,
    ..Scene::BLANK
};

fn draw(painter: &mut Painter, frame: &FrameInputs) {
    let (room, step) = (frame.size.rect(), frame.step(ROOM_SPEED));
    let [x, y, radius] = painter.send(
        "u_Param",
        [
            frame.mouse.x.floor(),
            frame.mouse.y.floor(),
            length(step, frame.size),
        ],
    );
    let [offset] = painter.send("offset", [1.0]);
    let circle = Disc {
        centre: Point::new(x, y),
        radius_x: radius,
        radius_y: radius,
        feather: offset.max(0.0),
    };

    let (under, over) = (painter.image(UNDER), painter.image(OVER));
    if !under.hides(room) {
        painter.clear(Color::BLACK);
    }
    painter.draw(UNDER, under.size.rect(), Coverage::Whole);
    painter.with_shader(|painter| {
        let area = over.size.rect();
        painter.draw(OVER, area, circle.bounds(area.within(room), over.is_opaque));
        painter.print(
            "Hello Hello Hello World!",
            Point::new(40.0, 140.0),
            Color::rgb(255, 0, 0),
        );
    });

    painter.print(
        "Shader SH_transition_circle_Rev2",
        Point::new(10.0, 10.0),
        Color::rgb(0, 128, 0),
    );
    let status = format!("length =  {:.5}", length(step + 1.0, frame.size));
    painter.print(
        &status,
        Point::new(10.0, room.height - 100.0),
        Color::rgb(0, 0, 255),
    );
}

/// The article's `Length` before a step. It moves by 2, and turns only once it is past 0 or
/// `room_width`: 0, 2, ... 640, 642, 640, ... 0, -2, 0.
fn length(step: f64, room: Size) -> f64 {
    let travelled = 2.0 * step.rem_euclid(peak(room) + 2.0);
    travelled.min(2.0 * peak(room) - travelled) + 0.0
}

fn peak(room: Size) -> f64 {
    f64::from(room.width / 2 * 2 + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_follows_a_run_of_the_articles_logic() {
        for room_width in [640, 641, 100, 1] {
            let (mut expected, mut time) = (0.0, 2.0);
            for step in 0..3000 {
                assert_eq!(
                    length(step.into(), Size::new(room_width, 480)),
                    expected,
                    "step {step} of {room_width}"
                );
                if expected < 0.0 || expected > f64::from(room_width) {
                    time *= -1.0;
                }
                expected += time;
            }
        }
    }
}
