//! The water as a Unity image effect.

use super::{BundledImage, LoopBound, Scene};
use crate::base::frame::FrameInputs;
use crate::painter::{Coverage, Painter};

pub static SCENE: Scene = Scene {
    name: "water-post",
    about: "The water over a picture, or over any scene with --post",
    shader: &[glsl!("water-post.frag")],
    images: &[BundledImage {
        name: "picture",
        png: include_bytes!("../../assets/pool.png"),
    }],
    // The shader divides by it, and on ES loops at most this far.
    ranges: &[("_MaxIter", 1.0..=256.0)],
    is_post_effect: true,
    needs_small_times: true,
    loop_bound: Some(LoopBound {
        uniform: "_MaxIter",
        usual: 8,
    }),
    draw,
    ..Scene::BLANK
};

fn draw(painter: &mut Painter, frame: &FrameInputs) {
    painter.with_shader(|painter| painter.draw(0, frame.size.rect(), Coverage::Whole));
}
