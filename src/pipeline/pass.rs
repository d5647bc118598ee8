//! One shader with its values, textures and blending, and the canvas that it draws on.

use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::Target;
use super::bindings::{Binder, Binding, Feed};
use super::effect::Plan;
use crate::base::frame::FrameInputs;
use crate::gl::{Blend, Device, Framebuffer, Program, Sampling};
use crate::painter::{self, Call, ImageInfo, Material, Painter, Renderer, Surface};
use crate::scenes::{self, Scene};
use crate::shader::dialects::Subject;
use crate::shader::interface::Interface;
use crate::shader::uniforms::{Applied, Owner, Uniforms};
use crate::shader::{Define, Source};

pub struct Pass {
    pub target: Target,
    pub scene: &'static Scene,
    pub source: Source,
    pub defines: Vec<Define>,
    pub uniforms: Uniforms,
    pub bindings: Vec<Binding>,
    pub blend: Blend,
    /// What became of each `--set` that reached the pass, by its index among the options.
    pub(super) applied: Vec<(usize, Applied)>,
    /// What the scene drew in the last frame.
    pub calls: Vec<Call>,
    shows_text: bool,
    program: Rc<Program>,
    canvas: Framebuffer,
    /// A copy of the canvas below, stored the way up that this pass's dialect wants.
    canvas_below: Option<Framebuffer>,
    /// What this pass drew in the frame before, if its shader reads that.
    frame_before: Option<Framebuffer>,
    drawn_at: Option<f64>,
}

impl Pass {
    /// `previous` is the pass that this one replaces. Its program and textures are taken over if
    /// their files have not changed.
    pub fn load(device: &Device, plan: Plan, previous: Option<&Pass>) -> Result<Pass> {
        let Plan {
            target, options, ..
        } = plan;
        let (source, scene) = match target {
            Target::Scene(scene) => (scene.source()?, *scene),
            Target::File(path) => {
                let source = Source::read(path, options.dialect)?;
                let scene = scenes::file::scene_for(source.dialect.subject);
                (source, scene)
            }
        };
        ensure!(
            !plan.is_post() || scene.is_post_effect,
            "{target} is not a post effect; --post takes water-post or a shader file"
        );
        let (dialect, defines) = (source.dialect, plan.defines());
        let interface = Interface::of(&source, defines);
        let program = match previous {
            Some(pass) if pass.source == source && pass.defines == defines => pass.program.clone(),
            _ => Rc::new(link(device, &source, defines, &interface)?),
        };

        let binder = Binder {
            device,
            plan,
            scene,
            dialect,
            interface: &interface,
            program: &program,
        };
        let bindings = binder.bind_all(previous.map_or(&[], |pass| &pass.bindings))?;
        program.assign_units(|sampler| {
            bindings
                .iter()
                .position(|binding| binding.name == sampler)
                .unwrap_or(0)
        });

        let mut uniforms = Uniforms::new(dialect, interface, program.uniforms());
        for uniform in &mut uniforms.all {
            if let Some((_, range)) = scene.ranges.iter().find(|(name, _)| *name == uniform.name) {
                uniform.range = range.clone();
            }
        }
        let mut applied = Vec::new();
        for (index, setting) in plan.settings() {
            applied.push((index, uniforms.set(setting)?));
        }

        // A sprite that is clipped interpolates to LÖVE's last bit only on a canvas like LÖVE's.
        let is_sprite_file =
            matches!(target, Target::File(_)) && dialect.subject == Subject::Sprite;
        let is_clipped = is_sprite_file
            && matches!(&bindings[0].feed, Feed::Image { texture, .. } if !options.size.rect().covers(texture.size().rect()));
        let new_framebuffer = if is_clipped {
            Framebuffer::rgba
        } else {
            Framebuffer::new
        };
        let new_canvas = |sampling| {
            new_framebuffer(device, options.size, dialect.y_axis, sampling)
                .context("cannot make the canvas")
        };
        let (mut canvas_below, mut frame_before) = (None, None);
        for binding in &bindings {
            match binding.feed {
                Feed::CanvasBelow => canvas_below = Some(new_canvas(binding.sampling)?),
                Feed::FrameBefore => frame_before = Some(new_canvas(binding.sampling)?),
                Feed::Image { .. } => {}
            }
        }
        Ok(Pass {
            target: target.clone(),
            scene,
            source,
            defines: defines.into(),
            uniforms,
            bindings,
            blend: if dialect.subject == Subject::Sprite {
                Blend::Alpha
            } else {
                Blend::Replace
            },
            applied,
            calls: Vec::new(),
            shows_text: !options.no_text,
            program,
            canvas: new_canvas(Sampling::NEAREST)?,
            canvas_below,
            frame_before,
            drawn_at: None,
        })
    }

    pub fn canvas(&self) -> &Framebuffer {
        &self.canvas
    }

    /// Runs the scene and keeps its calls, without drawing them.
    pub fn paint(&mut self, frame: &FrameInputs) {
        let describe = |binding: &Binding| match &binding.feed {
            Feed::Image { texture, .. } => ImageInfo {
                size: texture.size(),
                is_opaque: texture.is_opaque(),
            },
            Feed::CanvasBelow | Feed::FrameBefore => ImageInfo {
                size: frame.size,
                is_opaque: false,
            },
        };
        let images: Vec<ImageInfo> = self.bindings.iter().map(describe).collect();
        let sizes: Vec<_> = images.iter().map(|image| image.size).collect();
        self.uniforms.drive(frame, &sizes);
        let mut painter = Painter::new(&mut self.uniforms, &images);
        (self.scene.draw)(&mut painter, frame);
        self.calls = painter.calls;
        if !self.shows_text {
            self.calls.retain(|call| !matches!(call, Call::Text { .. }));
        }
    }

    /// `below` is the canvas of the pass before this one.
    pub(super) fn draw(
        &mut self,
        renderer: &Renderer,
        frame: &FrameInputs,
        below: Option<&Framebuffer>,
    ) -> Result<()> {
        if let (Some(below), Some(copy)) = (below, &self.canvas_below) {
            renderer.present(below, Surface::of(copy))?;
            renderer.device().make_opaque();
        }
        // A paused window draws the same frame again whenever something happens to it.
        let is_new_frame = self.drawn_at.replace(frame.time) != Some(frame.time);
        if is_new_frame && let Some(frame_before) = &mut self.frame_before {
            std::mem::swap(frame_before, &mut self.canvas);
        }
        self.paint(frame);
        let textures = self
            .bindings
            .iter()
            .filter_map(|binding| match &binding.feed {
                Feed::Image { texture, .. } => Some(&**texture),
                Feed::CanvasBelow => self.canvas_below.as_ref().map(Framebuffer::texture),
                Feed::FrameBefore => self.frame_before.as_ref().map(Framebuffer::texture),
            });
        let material = Material {
            program: Some(&self.program),
            takes_pixels: self.source.dialect.subject == Subject::Sprite,
            blend: self.blend,
            textures: textures.collect(),
        };
        renderer.play(&self.calls, Surface::of(&self.canvas), &material)
    }

    /// For a shader file: the uniforms that are driven, and the options that would set the rest.
    pub fn report(&self) -> Vec<String> {
        if matches!(self.target, Target::Scene(_)) {
            return Vec::new();
        }
        let (mut driven, mut unset) = (Vec::new(), Vec::new());
        for uniform in &self.uniforms.all {
            match uniform.owner {
                Owner::Name(quantity) => {
                    driven.push(format!("{} ({})", uniform.name, quantity.name()))
                }
                Owner::Engine if self.uniforms.interface.find(&uniform.name).is_some() => {
                    driven.push(uniform.name.clone())
                }
                Owner::Nobody => unset.push(uniform.setting().option()),
                _ => {}
            }
        }
        for binding in &self.bindings[1..] {
            if binding.is_read
                && binding.given.is_empty()
                && matches!(binding.feed, Feed::Image { .. })
            {
                unset.push(format!("--texture {}=FILE", binding.name));
            }
        }
        let heading = format!("{} ({})", self.target, self.source.dialect.title);
        let mut lines = Vec::new();
        if !driven.is_empty() {
            lines.push(format!("{heading}: driving {}", driven.join(", ")));
        }
        if !unset.is_empty() {
            lines.push(format!("{heading}: not set: {}", unset.join(" ")));
        }
        lines
    }
}

/// Also fails if the shader reads a kind of texture that we cannot give it.
fn link(
    device: &Device,
    source: &Source,
    defines: &[Define],
    interface: &Interface,
) -> Result<Program> {
    match (
        painter::link(device, source, defines),
        &interface.odd_sampler,
    ) {
        (Ok(program), Some(message)) if program.has_odd_sampler => bail!("{message}"),
        (Err(error), Some(message)) => bail!("{message}.\n{error}"),
        (linked, _) => linked,
    }
}
