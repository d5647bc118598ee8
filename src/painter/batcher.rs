//! Plays calls on one surface, and gathers neighbouring quads into one draw where it can.

use anyhow::{Result, ensure};

use super::{Call, Coverage, Material, Renderer, Surface, glyphs};
use crate::base::color::Color;
use crate::base::geometry::{Rect, YAxis};
use crate::gl::{Blend, Texture, Vertex};

/// What the quads of one draw have in common.
#[derive(Clone, Copy)]
struct Style<'a> {
    texture: &'a Texture,
    /// Whether the material's shader draws them, and not one of the painter's.
    is_shaded: bool,
    blend: Blend,
}

impl PartialEq for Style<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.texture, other.texture)
            && self.is_shaded == other.is_shaded
            && self.blend == other.blend
    }
}

pub struct Batcher<'a> {
    renderer: &'a Renderer,
    surface: Surface<'a>,
    material: &'a Material<'a>,
    is_shader_on: bool,
    batch: Option<(Style<'a>, Vec<[Vertex; 4]>)>,
}

impl<'a> Batcher<'a> {
    pub fn new(
        renderer: &'a Renderer,
        surface: Surface<'a>,
        material: &'a Material,
    ) -> Batcher<'a> {
        Batcher {
            renderer,
            surface,
            material,
            is_shader_on: false,
            batch: None,
        }
    }

    pub fn play_all(mut self, calls: &[Call]) -> Result<()> {
        for call in calls {
            self.play(call)?;
        }
        self.flush()
    }

    /// Draws a whole texture into `area`, without the material's shader.
    pub fn copy(mut self, texture: &'a Texture, area: Rect, blend: Blend) -> Result<()> {
        self.push(
            Style {
                texture,
                is_shaded: false,
                blend,
            },
            area,
            Rect::UNIT,
            Color::WHITE,
        )?;
        self.flush()
    }

    fn play(&mut self, call: &Call) -> Result<()> {
        match call {
            Call::Clear(color) => {
                self.flush()?;
                self.renderer.device().clear(*color);
            }
            Call::Shader(values) => {
                self.flush()?;
                if let Some(program) = self.material.program {
                    program.activate(values);
                }
                self.is_shader_on = true;
            }
            Call::NoShader => self.is_shader_on = false,
            Call::Image {
                slot,
                area,
                uv,
                coverage,
                tint,
            } => self.image(self.material.textures[*slot], *area, *uv, coverage, *tint)?,
            Call::Text { text, at, color } => {
                let style = self.text_style()?;
                for (area, uv) in glyphs::layout(text, *at) {
                    self.push(style, area, uv, *color)?;
                }
            }
            Call::Fill { area, color } => {
                self.push(self.text_style()?, *area, glyphs::solid(), *color)?
            }
        }
        Ok(())
    }

    fn text_style(&self) -> Result<Style<'a>> {
        Ok(Style {
            texture: self.renderer.atlas()?,
            is_shaded: self.is_shader_on,
            blend: Blend::Alpha,
        })
    }

    fn image(
        &mut self,
        texture: &'a Texture,
        area: Rect,
        uv: Rect,
        coverage: &Coverage,
        tint: Color,
    ) -> Result<()> {
        let is_shaded = self.is_shader_on;
        let style = |is_opaque: bool| {
            let blend = if is_shaded {
                self.material.blend
            } else {
                Blend::Alpha
            };
            let blend = if is_opaque {
                blend.for_opaque_source()
            } else {
                blend
            };
            Style {
                texture,
                is_shaded,
                blend,
            }
        };
        match coverage {
            Coverage::Whole if is_shaded && self.material.takes_pixels => {
                self.flush()?;
                let style = style(false);
                self.prepare(style)?;
                self.renderer
                    .quads
                    .draw_sprite(self.quad(style, area, uv, tint));
            }
            Coverage::Whole => self.push(
                style(texture.is_opaque() && !is_shaded),
                area,
                uv,
                Color::WHITE,
            )?,
            // Only scenes draw patches, and their images are on no page.
            Coverage::Patches(patches) => {
                let styles = [style(false), style(true)];
                for patch in patches {
                    let style = styles[usize::from(patch.is_opaque)];
                    self.push(
                        style,
                        patch.area,
                        patch.area.as_fraction_of(area),
                        Color::WHITE,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, style: Style<'a>, area: Rect, uv: Rect, color: Color) -> Result<()> {
        let quad = self.quad(style, area, uv, color);
        match &mut self.batch {
            Some((batch_style, quads)) if *batch_style == style => quads.push(quad),
            _ => {
                self.flush()?;
                self.batch = Some((style, vec![quad]));
            }
        }
        Ok(())
    }

    /// `area` and `uv` have y down, whichever way the surface and the texture are stored.
    fn quad(&self, style: Style, area: Rect, uv: Rect, color: Color) -> [Vertex; 4] {
        let Surface {
            size, y_axis, zoom, ..
        } = self.surface;
        let takes_pixels = style.is_shaded && self.material.takes_pixels;
        let corner = |x: f64, y: f64, u: f64, v: f64| {
            let clip = |at: f64, side: u32| at * zoom / f64::from(side) * 2.0 - 1.0;
            let position = match y_axis {
                _ if takes_pixels => [x, y],
                YAxis::Down => [clip(x, size.width), clip(y, size.height)],
                YAxis::Up => [clip(x, size.width), -clip(y, size.height)],
            };
            let v = if style.texture.y_axis() == YAxis::Up {
                1.0 - v
            } else {
                v
            };
            Vertex {
                position: position.map(|value| value as f32),
                uv: [u as f32, v as f32],
                color,
            }
        };
        [
            corner(area.x, area.y, uv.x, uv.y),
            corner(area.x, area.bottom(), uv.x, uv.bottom()),
            corner(area.right(), area.y, uv.right(), uv.y),
            corner(area.right(), area.bottom(), uv.right(), uv.bottom()),
        ]
    }

    fn flush(&mut self) -> Result<()> {
        if let Some((style, quads)) = self.batch.take() {
            self.prepare(style)?;
            self.renderer.quads.draw(&quads);
        }
        Ok(())
    }

    /// Sets GL up to draw in a style.
    fn prepare(&self, style: Style) -> Result<()> {
        let program = match self.material.program {
            Some(program) if style.is_shaded => program,
            _ => self
                .renderer
                .plain_program(style.blend, style.texture, self.surface)?,
        };
        ensure!(
            !style.texture.is_padded,
            "this driver reads only textures whose sides are powers of two; give such a --size"
        );
        program.activate(&[]);
        style.texture.bind(0);
        self.renderer.device().set_blend(style.blend);
        Ok(())
    }
}
