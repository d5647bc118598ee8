//! Turns one run of calls on one surface into batches of quads.

use anyhow::Result;

use super::{Call, Hint, Material, Renderer, Surface, glyphs};
use crate::color::Color;

use crate::geometry::{Rect, YAxis};
use crate::gl::{Texture, Vertex};

const WHOLE_TEXTURE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// What the quads of one draw have in common.
#[derive(Clone, Copy)]
struct Style<'a> {
    texture: &'a Texture,
    is_shaded: bool,
    blends: bool,
}

pub struct Pass<'a> {
    renderer: &'a Renderer,
    surface: Surface<'a>,
    material: &'a Material<'a>,
    is_shaded: bool,
    batch: Option<(Style<'a>, Vec<[Vertex; 4]>)>,
}

impl<'a> Pass<'a> {
    pub fn run(renderer: &Renderer, surface: Surface, material: &Material, calls: &[Call]) -> Result<()> {
        let mut pass = Pass { renderer, surface, material, is_shaded: false, batch: None };
        calls.iter().try_for_each(|call| pass.play(call))?;
        pass.flush()
    }

    /// Draws a texture without blending, whatever its alpha.
    pub fn copy(renderer: &Renderer, surface: Surface, texture: &Texture, area: Rect) -> Result<()> {
        let mut pass = Pass { renderer, surface, material: &Material::default(), is_shaded: false, batch: None };
        pass.push(Style { texture, is_shaded: false, blends: false }, area, WHOLE_TEXTURE, Color::WHITE)?;
        pass.flush()
    }

    fn play(&mut self, call: &Call) -> Result<()> {
        let Pass { renderer, is_shaded, .. } = *self;
        let text_style = || renderer.atlas().map(|texture| Style { texture, is_shaded, blends: true });
        match *call {
            Call::Clear(color) => {
                self.flush()?;
                renderer.device().clear(color);
            }
            Call::Shader(ref values) => {
                self.flush()?;
                self.material.program.inspect(|program| program.activate(values));
                self.is_shaded = true;
            }
            Call::NoShader => self.is_shaded = false,
            Call::Image { slot, area, hint } => self.image(self.material.textures[slot], area, hint)?,
            Call::Text { ref text, at, color } => {
                let style = text_style()?;
                glyphs::layout(text, at).try_for_each(|(area, uv)| self.push(style, area, uv, color))?;
            }
            Call::Fill { area, color } => self.push(text_style()?, area, glyphs::solid(), color)?,
        }
        Ok(())
    }

    fn image(&mut self, texture: &'a Texture, area: Rect, hint: Hint) -> Result<()> {
        let plain = Style { texture, is_shaded: false, blends: !texture.is_opaque() };
        let style =
            if self.is_shaded { Style { texture, is_shaded: true, blends: self.material.blends } } else { plain };
        let (Hint::ShowsOnly(disc) | Hint::ClipsTo(disc) | Hint::HiddenBy(disc)) = hint else {
            return self.push(style, area, WHOLE_TEXTURE, Color::WHITE);
        };
        let Some(zones) = area.intersection(self.surface.size.rect()).map(|visible| disc.zones(visible)) else {
            return Ok(());
        };
        let bulk = match hint {
            Hint::ShowsOnly(_) => (zones.inside, Style { blends: plain.blends, ..style }),
            Hint::ClipsTo(_) => (zones.inside, plain),
            _ => (zones.outside, style),
        };
        for (strips, style) in [bulk, (zones.rim, style)] {
            for strip in strips {
                let (u, v) = ((strip.x - area.x) / area.width, (strip.y - area.y) / area.height);
                let uv = Rect::new(u, v, strip.width / area.width, strip.height / area.height);
                self.push(style, strip, uv, Color::WHITE)?;
            }
        }
        Ok(())
    }

    /// `area` and `uv` have y down, whichever way the surface and the texture are stored.
    fn push(&mut self, style: Style<'a>, area: Rect, uv: Rect, color: Color) -> Result<()> {
        let key = |style: &Style| (std::ptr::from_ref(style.texture), style.is_shaded, style.blends);
        if self.batch.as_ref().is_some_and(|(own, _)| key(own) != key(&style)) {
            self.flush()?;
        }
        let Surface { size, y_axis, zoom, .. } = self.surface;
        let corner = |x: f64, y: f64, u: f64, v: f64| {
            let clip = |at: f64, side: u32| at * zoom / f64::from(side) * 2.0 - 1.0;
            // An engine's vertex stage takes pixels; ours takes clip space.
            let position = match y_axis {
                _ if style.is_shaded => [x, y],
                YAxis::Down => [clip(x, size.width), clip(y, size.height)],
                YAxis::Up => [clip(x, size.width), -clip(y, size.height)],
            };
            let v = if style.texture.y_axis() == YAxis::Up { 1.0 - v } else { v };
            Vertex { position: position.map(|value| value as f32), uv: [u as f32, v as f32], color }
        };
        self.batch.get_or_insert_with(|| (style, Vec::new())).1.push([
            corner(area.x, area.y, uv.x, uv.y),
            corner(area.x, area.bottom(), uv.x, uv.bottom()),
            corner(area.right(), area.y, uv.right(), uv.y),
            corner(area.right(), area.bottom(), uv.right(), uv.bottom()),
        ]);
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let Some((Style { texture, is_shaded, blends }, quads)) = self.batch.take() else { return Ok(()) };
        let program = self.material.program.filter(|_| is_shaded);
        program.map_or_else(|| self.renderer.plain_program(blends), Ok)?.activate(&[]);
        texture.bind(0);
        self.renderer.device().set_blending(blends);
        match quads[..] {
            [sprite] if is_shaded && blends => self.renderer.quads.draw_like_an_engine(sprite),
            _ => self.renderer.quads.draw(&quads),
        }
        Ok(())
    }
}
