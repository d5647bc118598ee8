//! The immediate-mode API. A [`Painter`] notes calls, which the [`Renderer`] gives to GL, or
//! [`crate::love`] to LÖVE.

mod batcher;
mod glyphs;
mod renderer;

pub use renderer::{Material, Renderer, Surface};

use crate::base::color::Color;
use crate::base::geometry::{Point, Rect, Size};
use crate::uniforms::Uniforms;

#[derive(Debug, Clone, PartialEq)]
pub enum Call {
    Clear(Color),
    /// Turns the shader on, with the value of each of its uniforms.
    Shader(Vec<Vec<f64>>),
    NoShader,
    Image {
        slot: usize,
        area: Rect,
        /// The part of the texture that fills `area`.
        uv: Rect,
        coverage: Coverage,
        tint: Color,
    },
    Text {
        text: String,
        at: Point,
        color: Color,
    },
    Fill {
        area: Rect,
        color: Color,
    },
}

/// Which parts of an image need drawing. A scene may leave out what it knows cannot show.
#[derive(Debug, Clone, PartialEq)]
pub enum Coverage {
    /// All of it, as the one quad that an engine draws.
    Whole,
    Patches(Vec<Patch>),
}

/// A part of an image, in canvas pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Patch {
    pub area: Rect,
    /// Whether every pixel comes out with alpha 1, so that blending it would change nothing.
    pub is_opaque: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct ImageInfo {
    pub size: Size,
    /// The part of its texture that it takes up, from 0 to 1.
    pub uv: Rect,
    pub is_opaque: bool,
}

impl ImageInfo {
    /// One that has a texture to itself.
    pub fn whole(size: Size, is_opaque: bool) -> ImageInfo {
        ImageInfo {
            size,
            uv: Rect::UNIT,
            is_opaque,
        }
    }

    /// Whether nothing in `area` shows through when the image is drawn at the origin.
    pub fn hides(self, area: Rect) -> bool {
        self.is_opaque && self.size.rect().covers(area)
    }
}

#[derive(Default)]
pub struct Painter<'a> {
    pub calls: Vec<Call>,
    uniforms: Option<&'a mut Uniforms>,
    images: &'a [ImageInfo],
}

impl<'a> Painter<'a> {
    /// A painter with one shader, and an image in each slot. The default one has neither.
    pub fn new(uniforms: &'a mut Uniforms, images: &'a [ImageInfo]) -> Painter<'a> {
        Painter {
            calls: Vec::new(),
            uniforms: Some(uniforms),
            images,
        }
    }

    pub fn image(&self, slot: usize) -> ImageInfo {
        self.images[slot]
    }

    pub fn image_count(&self) -> usize {
        self.images.len()
    }

    pub fn clear(&mut self, color: Color) {
        self.calls.push(Call::Clear(color));
    }

    /// Sets a uniform for the next [`Painter::with_shader`]. Returns the value that the shader
    /// will see, which is the user's if they have set one.
    pub fn send<const N: usize>(&mut self, name: &str, values: [f64; N]) -> [f64; N] {
        self.uniforms
            .as_mut()
            .map_or(values, |uniforms| uniforms.send(name, values))
    }

    pub fn with_shader(&mut self, draw: impl FnOnce(&mut Painter)) {
        let uniforms = self.uniforms.iter().flat_map(|uniforms| &uniforms.all);
        self.calls.push(Call::Shader(
            uniforms.map(|uniform| uniform.values.clone()).collect(),
        ));
        draw(self);
        self.calls.push(Call::NoShader);
    }

    pub fn draw(&mut self, slot: usize, area: Rect, coverage: Coverage) {
        self.calls.push(Call::Image {
            slot,
            area,
            uv: self.images[slot].uv,
            coverage,
            tint: Color::WHITE,
        });
    }

    /// Draws a whole image with another vertex colour than white.
    pub fn draw_tinted(&mut self, slot: usize, area: Rect, tint: Color) {
        self.calls.push(Call::Image {
            slot,
            area,
            uv: self.images[slot].uv,
            coverage: Coverage::Whole,
            tint,
        });
    }

    /// One line of text, from its top left corner.
    pub fn print(&mut self, text: &str, at: Point, color: Color) {
        self.calls.push(Call::Text {
            text: text.into(),
            at,
            color,
        });
    }

    pub fn fill(&mut self, area: Rect, color: Color) {
        self.calls.push(Call::Fill { area, color });
    }
}
