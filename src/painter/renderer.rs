//! Turns a painter's calls into batches of quads.

use std::cell::OnceCell;

use anyhow::{Result, anyhow};

use super::{Call, Hint, glyphs};
use crate::color::Color;
use crate::geometry::{Letterbox, Rect, Size, YAxis};
use crate::gl::{Device, Framebuffer, LinkFailure, Program, QuadBuffer, Sampling, Texture, Vertex};
use crate::shader::dialects::GAMEMAKER;
use crate::shader::{self, Define, Part, Source};

const WHOLE_TEXTURE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// Translates and links a shader. An error quotes the shader's own lines.
pub fn link(device: &Device, source: &Source, defines: &[Define]) -> Result<Program> {
    let glsl = device.capabilities().glsl;
    let translation = shader::translate(source, defines, glsl);
    Program::link(device, &translation)
        .map_err(|LinkFailure { stage, log }| anyhow!(shader::log::explain(&log, stage, source, &translation, glsl)))
}

/// Something to draw on.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    framebuffer: Option<&'a Framebuffer>,
    pub size: Size,
    y_axis: YAxis,
    accepts_blit: bool,
    /// Pixels to a unit of the painter's coordinates.
    zoom: f64,
}

impl<'a> Surface<'a> {
    pub fn window(size: Size, is_multisampled: bool) -> Surface<'a> {
        Surface { framebuffer: None, size, y_axis: YAxis::Up, accepts_blit: !is_multisampled, zoom: 1.0 }
    }

    pub fn of(framebuffer: &'a Framebuffer) -> Surface<'a> {
        let texture = framebuffer.texture();
        Surface { framebuffer: Some(framebuffer), y_axis: texture.y_axis(), ..Surface::window(texture.size(), false) }
    }

    pub fn zoomed(self, zoom: f64) -> Surface<'a> {
        Surface { zoom, ..self }
    }
}

/// The shader and images that calls refer to.
#[derive(Default)]
pub struct Material<'a> {
    pub program: Option<&'a Program>,
    /// Whether the shader's output is blended by its alpha.
    pub blends: bool,
    /// Slot n is on texture unit n, except that unit 0 takes whichever is being drawn.
    pub textures: Vec<&'a Texture>,
}

/// Quads that can go in one draw.
struct Batch<'a> {
    texture: &'a Texture,
    is_shaded: bool,
    blends: bool,
    quads: Vec<[Vertex; 4]>,
}

pub struct Renderer {
    device: Device,
    quads: QuadBuffer,
    // Made on first use: a frame that is only saved needs none of these.
    copy: OnceCell<Program>,
    tint: OnceCell<Program>,
    atlas: OnceCell<Texture>,
}

impl Renderer {
    pub fn new(device: &Device) -> Result<Renderer> {
        let (copy, tint, atlas) = Default::default();
        Ok(Renderer { device: device.clone(), quads: QuadBuffer::new(device)?, copy, tint, atlas })
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn play(&self, calls: &[Call], surface: Surface, material: &Material) -> Result<()> {
        self.device.draw_to(surface.framebuffer, surface.size);
        material.textures.iter().enumerate().skip(1).for_each(|(unit, texture)| texture.bind(unit));
        let mut pass = Pass { renderer: self, surface, material, is_shaded: false, batch: None };
        for call in calls {
            pass.play(call)?;
        }
        pass.flush()?;
        if cfg!(debug_assertions) { self.device.check() } else { Ok(()) }
    }

    /// Shows a canvas scaled to fit, between black bars.
    pub fn present(&self, canvas: &Framebuffer, surface: Surface) -> Result<()> {
        let texture = canvas.texture();
        let Letterbox { scale, area } = Letterbox::new(texture.size(), surface.size);
        self.device.draw_to(surface.framebuffer, surface.size);
        if area != surface.size.rect() {
            self.device.clear(Color::BLACK);
        }
        // Unscaled, a blit is a copy of memory. Scaled, drivers pick other texels than a quad does.
        let is_copy = scale == 1.0 && area.x.fract() == 0.0 && area.y.fract() == 0.0;
        if is_copy && surface.accepts_blit && self.device.capabilities().framebuffer_blit {
            self.device.blit(canvas, area, texture.y_axis() != surface.y_axis);
            return Ok(());
        }
        let material = Material::default();
        let mut pass = Pass { renderer: self, surface, material: &material, is_shaded: false, batch: None };
        pass.push(texture, false, area, WHOLE_TEXTURE, Color::WHITE)?;
        pass.flush()
    }

    fn atlas(&self) -> Result<&Texture> {
        once(&self.atlas, || Texture::from_picture(&self.device, glyphs::atlas(), YAxis::Down, Sampling::NEAREST))
    }

    fn plain_program(&self, blends: bool) -> Result<&Program> {
        let (cell, fragment) = match blends {
            true => (&self.tint, include_str!("../../glsl/painter/tint.fsh")),
            false => (&self.copy, include_str!("../../glsl/painter/copy.fsh")),
        };
        once(cell, || {
            let vertex = Part::new("plain.vsh", include_str!("../../glsl/painter/plain.vsh"));
            let fragment = Part::new("the painter's shader", fragment);
            link(&self.device, &Source::from_pair(vertex, fragment, Some(&GAMEMAKER))?, &[])
        })
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// One run of calls on one surface.
struct Pass<'a> {
    renderer: &'a Renderer,
    surface: Surface<'a>,
    material: &'a Material<'a>,
    is_shaded: bool,
    batch: Option<Batch<'a>>,
}

impl<'a> Pass<'a> {
    fn play(&mut self, call: &Call) -> Result<()> {
        match *call {
            Call::Clear(color) => {
                self.flush()?;
                self.renderer.device.clear(color);
            }
            Call::Shader(ref values) => {
                self.flush()?;
                self.material.program.inspect(|program| program.activate(values));
                self.is_shaded = true;
            }
            Call::NoShader => self.is_shaded = false,
            Call::Image { slot, area, hint } => self.image(self.material.textures[slot], area, hint)?,
            Call::Text { ref text, at, color } => {
                for (area, uv) in glyphs::layout(text, at) {
                    self.push(self.renderer.atlas()?, true, area, uv, color)?;
                }
            }
            Call::Fill { area, color } => self.push(self.renderer.atlas()?, true, area, glyphs::solid(), color)?,
        }
        Ok(())
    }

    fn image(&mut self, texture: &'a Texture, area: Rect, hint: Hint) -> Result<()> {
        let is_translucent = !texture.is_opaque();
        let blends = if self.is_shaded { self.material.blends } else { is_translucent };
        let (Hint::ShowsOnly(disc) | Hint::HiddenBy(disc)) = hint else {
            return self.push(texture, blends, area, WHOLE_TEXTURE, Color::WHITE);
        };
        let zones = area.intersection(self.surface.size.rect()).map(|visible| disc.zones(visible)).unwrap_or_default();
        let parts = match hint {
            Hint::ShowsOnly(_) => [(zones.inside, is_translucent), (zones.rim, blends)],
            _ => [(zones.outside, blends), (zones.rim, blends)],
        };
        for (strips, blends) in parts {
            for strip in strips {
                let (u, v) = ((strip.x - area.x) / area.width, (strip.y - area.y) / area.height);
                let uv = Rect::new(u, v, strip.width / area.width, strip.height / area.height);
                self.push(texture, blends, strip, uv, Color::WHITE)?;
            }
        }
        Ok(())
    }

    /// `area` and `uv` have y down, whichever way the surface and the texture are stored.
    fn push(&mut self, texture: &'a Texture, blends: bool, area: Rect, uv: Rect, color: Color) -> Result<()> {
        let Pass { is_shaded, surface, .. } = *self;
        let joins = |batch: &Batch| {
            std::ptr::eq(batch.texture, texture) && (batch.is_shaded, batch.blends) == (is_shaded, blends)
        };
        if !self.batch.as_ref().is_some_and(joins) {
            self.flush()?;
        }
        let corner = |x: f64, y: f64, u: f64, v: f64| {
            let Rect { width, height, .. } = surface.size.rect();
            let (clip_x, clip_y) = (x * surface.zoom / width * 2.0 - 1.0, y * surface.zoom / height * 2.0 - 1.0);
            // An engine's vertex stage takes pixels; ours takes clip space.
            let position = match surface.y_axis {
                _ if is_shaded => [x, y],
                YAxis::Down => [clip_x, clip_y],
                YAxis::Up => [clip_x, -clip_y],
            };
            let v = if texture.y_axis() == YAxis::Up { 1.0 - v } else { v };
            Vertex { position: position.map(|value| value as f32), uv: [u as f32, v as f32], color }
        };
        self.batch.get_or_insert_with(|| Batch { texture, is_shaded, blends, quads: Vec::new() }).quads.push([
            corner(area.x, area.y, uv.x, uv.y),
            corner(area.x, area.bottom(), uv.x, uv.bottom()),
            corner(area.right(), area.y, uv.right(), uv.y),
            corner(area.right(), area.bottom(), uv.right(), uv.bottom()),
        ]);
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let Some(Batch { texture, is_shaded, blends, quads }) = self.batch.take() else { return Ok(()) };
        let program = self.material.program.filter(|_| is_shaded);
        program.map_or_else(|| self.renderer.plain_program(blends), Ok)?.activate(&[]);
        texture.bind(0);
        self.renderer.device.set_blending(blends);
        self.renderer.quads.draw(&quads);
        Ok(())
    }
}
