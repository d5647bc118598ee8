//! The bundled scenes. Each is one file, and sees only the painter.

use std::ops::RangeInclusive;

use crate::base::color::Color;
use crate::base::frame::FrameInputs;
use crate::base::geometry::Size;
use crate::gl::Filter;
use crate::painter::Painter;

/// Embeds a file from `glsl/` with its name.
macro_rules! glsl {
    ($name:literal) => {
        (
            concat!("glsl/", $name),
            include_str!(concat!("../../glsl/", $name)),
        )
    };
}

mod circle;
pub mod disc;
pub mod file;
mod moon;
mod planet;
mod planet_clouds;
mod water;
mod water_post;

/// In the order of the number keys. The first is the default.
pub static ALL: &[&Scene] = &[
    &planet::SCENE,
    &planet_clouds::SCENE,
    &moon::SCENE,
    &circle::SCENE,
    &water::SCENE,
    &water_post::SCENE,
];

pub fn named(name: &str) -> Option<&'static Scene> {
    ALL.iter().copied().find(|scene| scene.name == name)
}

/// Draws nothing but black.
pub static BLACK: Scene = Scene {
    shader: &[("nothing", "void main() {}")],
    draw: |painter, _| painter.clear(Color::BLACK),
    ..Scene::BLANK
};

pub struct Scene {
    pub name: &'static str,
    pub about: &'static str,
    /// File names and texts: one for both stages, or a vertex and then a fragment shader.
    pub shader: &'static [(&'static str, &'static str)],
    /// The images that `draw` refers to by index, and that `--texture` replaces.
    pub images: &'static [BundledImage],
    pub filter: Filter,
    pub draw: fn(&mut Painter, &FrameInputs),
    /// After how many seconds the animation repeats on a canvas of this size.
    pub period: fn(Size) -> Option<f64>,
    /// Steps a second, if the animation moves in steps.
    pub step_rate: Option<f64>,
    /// Whether the animation never repeats and its time is a 32-bit float, which grows too coarse
    /// to be smooth after hours. A window then keeps its clock small.
    pub needs_small_times: bool,
    pub loop_bound: Option<LoopBound>,
    /// The uniforms that take only some values.
    pub ranges: &'static [(&'static str, RangeInclusive<f64>)],
    /// Whether `--post` may put a finished canvas in the first slot.
    pub is_post_effect: bool,
}

/// The uniform that bounds a shader's loop, unless `-D MAX_ITER` puts a constant in its place.
#[derive(Clone, Copy)]
pub struct LoopBound {
    pub uniform: &'static str,
    pub usual: u32,
}

pub struct BundledImage {
    pub name: &'static str,
    pub png: &'static [u8],
}

impl Scene {
    pub const BLANK: Scene = Scene {
        name: "",
        about: "",
        shader: &[],
        images: &[],
        filter: Filter::Linear,
        draw: |_, _| {},
        period: |_| None,
        step_rate: None,
        needs_small_times: false,
        loop_bound: None,
        ranges: &[],
        is_post_effect: false,
    };
}
