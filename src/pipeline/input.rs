//! The canvas of one pass, as the next pass reads it: opaque, and the way up that its dialect has.

use std::rc::Rc;

use anyhow::Result;

use super::Pass;
use crate::gl::{Device, Filter, Framebuffer, Sampling, Texture};
use crate::painter::{Renderer, Surface};

pub struct Input {
    canvas: Rc<Framebuffer>,
    /// Whether the pass before leaves alpha 1 everywhere.
    is_opaque: bool,
    /// Only where the two passes disagree on which way is up.
    flipped: Option<Framebuffer>,
    sampling: Sampling,
}

impl Input {
    /// `reader` is the canvas of the pass that reads `below`.
    pub fn new(
        device: &Device,
        below: &Pass,
        reader: &Framebuffer,
        sampling: Sampling,
    ) -> Result<Input> {
        let (texture, y_axis) = (below.canvas.texture(), reader.texture().y_axis());
        let flipped = (texture.y_axis() != y_axis)
            .then(|| {
                Framebuffer::with_format(device, texture.size(), y_axis, sampling, texture.format)
            })
            .transpose()?;
        let input = Input {
            canvas: below.canvas.clone(),
            is_opaque: below.is_opaque(),
            flipped,
            sampling,
        };
        input.texture().set_sampling(sampling)?;
        Ok(input)
    }

    pub fn texture(&self) -> &Texture {
        self.framebuffer().texture()
    }

    /// Takes up what the pass before has just drawn.
    pub fn update(&self, renderer: &Renderer) -> Result<()> {
        if let Some(flipped) = &self.flipped {
            renderer.present(&self.canvas, Surface::of(flipped))?;
        }
        if !self.is_opaque {
            let device = renderer.device();
            device.draw_to(Some(self.framebuffer()), self.texture().size());
            device.make_opaque();
        }
        if self.sampling.filter == Filter::Mipmap {
            self.texture().set_sampling(self.sampling)?;
        }
        Ok(())
    }

    fn framebuffer(&self) -> &Framebuffer {
        self.flipped.as_ref().unwrap_or(&self.canvas)
    }
}
