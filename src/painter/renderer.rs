//! Draws a painter's calls with GL, and shows finished canvases.

use std::cell::OnceCell;

use anyhow::{Result, anyhow};

use super::batcher::Batcher;
use super::{Call, glyphs};
use crate::base::color::Color;
use crate::base::geometry::{Letterbox, Region, Size, YAxis};
use crate::gl::{Blend, Device, Format, Framebuffer, Program, QuadBuffer, Sampling, Texture};
use crate::shader::Shader;
use crate::shader::translate::translate;

const COPY: [(&str, &str); 2] = [
    ("copy.vert", include_str!("../../glsl/painter/copy.vert")),
    ("copy.frag", include_str!("../../glsl/painter/copy.frag")),
];
const TINT: [(&str, &str); 2] = [
    ("tint.vert", include_str!("../../glsl/painter/tint.vert")),
    ("tint.frag", include_str!("../../glsl/painter/tint.frag")),
];
const ENCODE: [(&str, &str); 2] = [
    COPY[0],
    (
        "encode.frag",
        include_str!("../../glsl/painter/encode.frag"),
    ),
];

/// Something to draw on.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    framebuffer: Option<&'a Framebuffer>,
    pub size: Size,
    pub(super) y_axis: YAxis,
    accepts_blit: bool,
    /// Pixels to a unit of the painter's coordinates.
    pub(super) zoom: f64,
}

impl<'a> Surface<'a> {
    pub fn window(size: Size, is_multisampled: bool) -> Surface<'a> {
        Surface {
            framebuffer: None,
            size,
            y_axis: YAxis::Up,
            accepts_blit: !is_multisampled,
            zoom: 1.0,
        }
    }

    pub fn of(framebuffer: &'a Framebuffer) -> Surface<'a> {
        let texture = framebuffer.texture();
        Surface {
            framebuffer: Some(framebuffer),
            y_axis: texture.y_axis(),
            ..Surface::window(texture.size(), false)
        }
    }

    /// Whether a texture's colours must be encoded by a shader to look the same here.
    fn needs_encoding_of(self, texture: &Texture) -> bool {
        let format = self
            .framebuffer
            .map(|framebuffer| framebuffer.texture().format);
        texture.format == Format::Srgb && format != Some(Format::Srgb)
    }

    pub fn zoomed(self, zoom: f64) -> Surface<'a> {
        Surface { zoom, ..self }
    }
}

/// The shader and images that calls refer to.
#[derive(Default)]
pub struct Material<'a> {
    pub program: Option<&'a Program>,
    /// Whether the program's vertex stage takes positions in pixels, and not in clip space.
    pub takes_pixels: bool,
    /// How the program's output is drawn over what is there.
    pub blend: Blend,
    /// Slot n is on texture unit n, except that unit 0 takes whichever is being drawn.
    pub textures: Vec<&'a Texture>,
}

pub struct Renderer {
    device: Device,
    pub(super) quads: QuadBuffer,
    // Made on first use: a frame that is only saved needs none of these.
    copy: OnceCell<Program>,
    tint: OnceCell<Program>,
    encode: OnceCell<Program>,
    atlas: OnceCell<Texture>,
}

impl Renderer {
    pub fn new(device: &Device) -> Result<Renderer> {
        let (copy, tint, encode, atlas) = Default::default();
        Ok(Renderer {
            device: device.clone(),
            quads: QuadBuffer::new(device)?,
            copy,
            tint,
            encode,
            atlas,
        })
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn play(&self, calls: &[Call], surface: Surface, material: &Material) -> Result<()> {
        self.device.draw_to(surface.framebuffer, surface.size);
        for (unit, texture) in material.textures.iter().enumerate().skip(1) {
            texture.bind(unit);
        }
        Batcher::new(self, surface, material).play_all(calls)?;
        if cfg!(debug_assertions) {
            self.device.check()
        } else {
            Ok(())
        }
    }

    /// Changes only these regions, which are in GL's own coordinates.
    pub fn play_in(
        &self,
        regions: &[Region],
        calls: &[Call],
        surface: Surface,
        material: &Material,
    ) -> Result<()> {
        let play = || self.play(calls, surface, material);
        regions
            .iter()
            .try_for_each(|&region| self.device.with_scissor(region, play))
    }

    /// Shows a canvas scaled to fit, between black bars.
    pub fn present(&self, canvas: &Framebuffer, surface: Surface) -> Result<()> {
        let texture = canvas.texture();
        let Letterbox { scale, area } = Letterbox::new(texture.size(), surface.size);
        self.device.draw_to(surface.framebuffer, surface.size);
        if area != surface.size.rect() {
            self.device.clear(Color::BLACK);
        }
        // A blit that neither scales nor flips is a copy of memory, and a window keeps its top row
        // first. Any other blit is no faster than a quad, and picks other texels.
        let stored_like = if surface.framebuffer.is_some() {
            surface.y_axis
        } else {
            YAxis::Down
        };
        let is_copy = scale == 1.0
            && texture.format != Format::Srgb
            && area.starts_on_a_pixel()
            && texture.y_axis() == stored_like;
        if is_copy && surface.accepts_blit && self.device.capabilities().framebuffer_blit {
            self.device
                .blit(canvas, area, texture.y_axis() != surface.y_axis);
            return Ok(());
        }
        Batcher::new(self, surface, &Material::default()).copy(texture, area, Blend::Off)
    }

    /// Shows a texture of the surface's size by its alpha, over black.
    pub fn lay_on_black(&self, texture: &Texture, surface: Surface) -> Result<()> {
        self.device.draw_to(surface.framebuffer, surface.size);
        self.device.clear(Color::BLACK);
        Batcher::new(self, surface, &Material::default()).copy(
            texture,
            surface.size.rect(),
            Blend::Alpha,
        )
    }

    pub(super) fn atlas(&self) -> Result<&Texture> {
        once(&self.atlas, || {
            Texture::from_picture(
                &self.device,
                glyphs::atlas(),
                YAxis::Down,
                Sampling::NEAREST,
                Format::Native,
            )
        })
    }

    pub(super) fn plain_program(
        &self,
        blend: Blend,
        texture: &Texture,
        surface: Surface,
    ) -> Result<&Program> {
        let (cell, stages) = match blend {
            _ if surface.needs_encoding_of(texture) => (&self.encode, ENCODE),
            Blend::Off => (&self.copy, COPY),
            _ => (&self.tint, TINT),
        };
        once(cell, || {
            let glsl = self.device.capabilities().glsl;
            let translation = translate(&Shader::bundled(&stages, &[])?, glsl)?;
            Program::link(&self.device, &translation)
                .map_err(|failure| anyhow!("the driver refuses {}: {}", stages[1].0, failure.log))
        })
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
