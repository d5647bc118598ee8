//! One shader with its values, textures and blending, and the canvas that it draws on.

use std::rc::Rc;

use anyhow::{Result, bail};

use super::bindings::{Binding, Feed};
use super::history::History;
use super::input::Input;
use super::linking::Linked;
use super::loop_guard::LoopGuard;
use super::sprite::Sprite;
use super::{Target, fitting};
use crate::base::color::Color;
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Region, Size};
use crate::gl::{Blend, Diagnostics, Framebuffer};
use crate::painter::{Call, ImageInfo, Material, Painter, Renderer, Surface};
use crate::picture::Picture;
use crate::scenes::Scene;
use crate::shader::Shader;
use crate::shader::dialects::Subject;
use crate::uniforms::setting::Setting;
use crate::uniforms::{Applied, Uniforms};

pub struct Pass {
    /// Its number, unless it is the only pass.
    pub label: Option<usize>,
    pub target: Target,
    pub scene: &'static Scene,
    pub shader: Shader,
    pub(super) linked: Rc<Linked>,
    /// What the driver has said of the program, once it has drawn with it.
    pub diagnostics: Option<Diagnostics>,

    pub uniforms: Uniforms,
    /// Each `--set` that reached the pass.
    pub(super) settings: Vec<Setting>,
    /// What became of each of them, by its index among the options.
    pub(super) applied: Vec<(usize, Applied)>,
    pub bindings: Vec<Binding>,
    /// Only a user's LÖVE or GameMaker shader, or an image, has one. It is drawn in the scene's place.
    pub(super) sprite: Option<Sprite>,
    pub blend: Blend,
    pub(super) shows_text: bool,
    /// Whether each pixel is drawn at most once, over black, and no later pass reads its alpha.
    pub(super) is_alone_on_black: bool,

    /// Made when it is first needed, if the shader has a loop.
    pub(super) loop_guard: Option<LoopGuard>,
    /// The revision of the uniforms with which its loops are known to end.
    pub(super) guarded_revision: Option<u64>,

    /// What was painted for the last frame.
    pub calls: Vec<Call>,
    pub(super) canvas: Rc<Framebuffer>,
    /// The parts of the canvas that are drawn, if not all of it is wanted.
    pub(super) regions: Option<Vec<Region>>,
    /// Every pass but the first has one.
    pub(super) input: Option<Input>,
    /// Only for a shader that reads the frame before.
    pub(super) history: Option<History>,
}

impl Pass {
    /// Whether the user has set a uniform to a range or to the mouse.
    pub fn has_motion(&self) -> bool {
        self.uniforms
            .all
            .iter()
            .any(|uniform| !uniform.motions.is_empty())
    }

    pub fn canvas(&self) -> &Framebuffer {
        &self.canvas
    }

    /// Whether the canvas is sure to have alpha 1 everywhere, as its background does.
    pub(super) fn is_opaque(&self) -> bool {
        self.history.is_some()
            || !matches!(self.blend, Blend::Multiply | Blend::Replace | Blend::Off)
    }

    pub(super) fn texture_unit(&self, sampler: &str) -> usize {
        let mut bindings = self.bindings.iter();
        bindings
            .position(|binding| binding.name == sampler)
            .unwrap_or(0)
    }

    /// Runs the scene and keeps its calls, without drawing them.
    pub fn paint(&mut self, frame: &FrameInputs) {
        let describe = |binding: &Binding| match &binding.feed {
            Feed::Image(image) => ImageInfo {
                size: image.size,
                uv: image.uv(),
                is_opaque: image.texture.is_opaque(),
            },
            Feed::CanvasBelow | Feed::FrameBefore => ImageInfo::whole(frame.size, false),
        };
        let images: Vec<ImageInfo> = self.bindings.iter().map(describe).collect();
        let texture_size = |binding: &Binding| match &binding.feed {
            _ if !binding.is_read => Size::new(0, 0),
            Feed::Image(image) => image.texture.size(),
            Feed::CanvasBelow | Feed::FrameBefore => frame.size,
        };
        let sizes: Vec<Size> = self.bindings.iter().map(texture_size).collect();
        self.uniforms.drive(frame, &sizes);
        let mut painter = Painter::new(&mut self.uniforms, &images);
        match &self.sprite {
            Some(sprite) => sprite.paint(&mut painter, frame.size),
            None => (self.scene.draw)(&mut painter, frame),
        }
        self.calls = painter.calls;
        if !self.shows_text {
            self.calls.retain(|call| !matches!(call, Call::Text { .. }));
        }
    }

    /// Gets ready to draw a frame, once the pass below has drawn it.
    pub(super) fn prepare(&mut self, renderer: &Renderer, frame: &FrameInputs) -> Result<()> {
        if let Some(input) = &self.input {
            input.update(renderer)?;
        }
        self.paint(frame);
        Ok(())
    }

    /// Whether it may have a loop whose length the user has a say in.
    pub(super) fn may_loop(&self) -> bool {
        let shader = &self.shader;
        (!shader.is_bundled || !shader.defines.is_empty())
            && (shader.mentions("for") || shader.mentions("while"))
    }

    /// Whether its loops have yet to be tried with the values that the user has given it.
    pub(super) fn needs_guarding(&self) -> bool {
        self.guarded_revision != Some(self.uniforms.revision)
    }

    /// Fails if a loop of the prepared frame would not end within `most_turns`.
    pub(super) fn guard(&mut self, renderer: &Renderer, most_turns: u32) -> Result<()> {
        if self.loop_guard.is_none() && self.guarded_revision.is_none() {
            self.loop_guard = LoopGuard::new(renderer.device(), self)?;
        }
        if let Some(guard) = &self.loop_guard {
            guard.check(renderer, self, most_turns)?;
        }
        self.guarded_revision = Some(self.uniforms.revision);
        Ok(())
    }

    /// Draws the prepared frame as the first, which is when a driver may find that it cannot run
    /// the shader.
    pub(super) fn draw_first(&mut self, renderer: &Renderer) -> Result<()> {
        let device = renderer.device();
        // Some drivers compile on another thread.
        let (drawn, said) = device.listen(|| self.draw(renderer).map(|()| device.finish()));
        let diagnostics = self.linked.program.diagnostics.clone().and(said);
        if let Some(reason) = &diagnostics.failure {
            bail!(fitting::refusal(self.shader.file(), reason));
        }
        self.diagnostics = drawn.is_ok().then_some(diagnostics);
        drawn
    }

    pub(super) fn draw(&self, renderer: &Renderer) -> Result<()> {
        self.play(renderer, &self.calls)?;
        match &self.history {
            Some(history) => {
                renderer.lay_on_black(history.now.texture(), Surface::of(&self.canvas))
            }
            None => Ok(()),
        }
    }

    /// Draws the prepared frame without what its shader adds.
    pub(super) fn draw_background(&self, renderer: &Renderer) -> Result<()> {
        let mut calls = vec![Call::Clear(Color::BLACK)];
        let unshaded = self
            .calls_with_shading()
            .filter(|(_, is_shaded)| !is_shaded);
        calls.extend(unshaded.map(|(call, _)| call.clone()));
        self.play(renderer, &calls)
    }

    /// Each call, and whether the shader is on from it.
    pub(super) fn calls_with_shading(&self) -> impl Iterator<Item = (&Call, bool)> {
        self.calls.iter().scan(false, |is_shaded, call| {
            match call {
                Call::Shader(_) => *is_shaded = true,
                Call::NoShader => *is_shaded = false,
                _ => {}
            }
            Some((call, *is_shaded))
        })
    }

    fn play(&self, renderer: &Renderer, calls: &[Call]) -> Result<()> {
        let history = self.history.as_ref();
        let canvas = history.map_or(&*self.canvas, |history| &history.now);
        let (surface, material) = (Surface::of(canvas), self.material());
        match &self.regions {
            Some(regions) => renderer.play_in(regions, calls, surface, &material),
            None => renderer.play(calls, surface, &material),
        }
    }

    /// What was last drawn.
    pub(super) fn read(&self) -> Result<Picture> {
        match &self.regions {
            Some(regions) => self.canvas.read_regions(regions),
            None => self.canvas.read(),
        }
    }

    pub(super) fn material(&self) -> Material<'_> {
        let textures = self
            .bindings
            .iter()
            .filter_map(|binding| match &binding.feed {
                Feed::Image(image) => Some(&*image.texture),
                Feed::CanvasBelow => self.input.as_ref().map(Input::texture),
                Feed::FrameBefore => self
                    .history
                    .as_ref()
                    .map(|history| history.before.texture()),
            });
        Material {
            program: Some(&self.linked.program),
            takes_pixels: self.shader.dialect.subject == Subject::Sprite,
            blend: if self.is_alone_on_black {
                self.blend.for_black_below()
            } else {
                self.blend
            },
            textures: textures.collect(),
        }
    }
}
