//! The GLSL Sandbox original.

use super::Scene;
use crate::base::frame::FrameInputs;
use crate::painter::{Coverage, Painter};

/// Up to here a 32-bit float tells times half a millisecond apart.
const TURNING_POINT: f64 = 4096.0;
/// The seconds that the flow takes to slow down, and again to speed up the other way.
const EASING: f64 = 4.0;

pub static SCENE: Scene = Scene {
    name: "water",
    about: "Light on rippling water",
    shader: &[glsl!("water.frag")],
    draw,
    ..Scene::BLANK
};

fn draw(painter: &mut Painter, frame: &FrameInputs) {
    painter.send("time", [folded(frame.time)]);
    painter.with_shader(|painter| painter.draw(0, frame.size.rect(), Coverage::Whole));
}

/// The waves have no common period to wrap at, so time swings to and fro between the turning
/// points instead. It is unchanged until it first nears one.
pub fn folded(time: f64) -> f64 {
    if time.abs() <= TURNING_POINT - EASING {
        return time;
    }
    let swing = TURNING_POINT
        - ((time + TURNING_POINT).rem_euclid(4.0 * TURNING_POINT) - 2.0 * TURNING_POINT).abs();
    let into_easing = (swing.abs() - (TURNING_POINT - EASING)).max(0.0);
    swing - swing.signum() * into_easing.powi(2) / (2.0 * EASING)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folded_time_stays_small_and_never_jerks() {
        assert_eq!(folded(3600.0), 3600.0);
        let step = 0.1;
        let times: Vec<f64> = (0..900_000)
            .map(|index| folded(f64::from(index) * step))
            .collect();
        for three in times.windows(3) {
            let (speed, next_speed) = ((three[1] - three[0]) / step, (three[2] - three[1]) / step);
            assert!(
                three[0].abs() <= TURNING_POINT
                    && speed.abs() < 1.001
                    && (next_speed - speed).abs() < 0.03
            );
        }
    }
}
