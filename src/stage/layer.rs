//! One target, loaded and ready to draw on a canvas of its own.

use anyhow::{Context, Result, bail, ensure};

use super::slots::{Origin, Request, Slot};
use super::{Options, Target};
use crate::files::Stamp;
use crate::frame::Frame;
use crate::gl::{Device, Framebuffer, Program, Sampling, Texture};
use crate::painter::{self, Call, ImageInfo, Material, Painter, Renderer, Surface};
use crate::scenes::{self, Scene};
use crate::shader::Source;
use crate::shader::dialects::Subject;
use crate::shader::interface::Interface;
use crate::shader::uniforms::{Applied, Owner, Uniforms};

pub struct Layer {
    pub target: Target,
    pub scene: &'static Scene,
    pub source: Source,
    pub uniforms: Uniforms,
    pub slots: Vec<Slot>,
    /// What became of each `--set`.
    pub(super) applied: Vec<Applied>,
    /// The files that it was loaded from, as they were then.
    pub stamps: Vec<Stamp>,
    /// The calls of the last frame.
    pub calls: Vec<Call>,
    shows_text: bool,
    program: Program,
    canvas: Framebuffer,
    /// The frame before, if the shader reads it.
    feedback: Option<Framebuffer>,
    drawn_at: Option<f64>,
    /// A post effect's copy of the canvas below, stored the way up that its dialect wants.
    input: Option<Framebuffer>,
}

impl Layer {
    /// `previous` is the layer that this one replaces, whose unchanged textures it takes over.
    pub fn load(
        device: &Device,
        target: &Target,
        options: &Options,
        is_post: bool,
        previous: Option<&Layer>,
    ) -> Result<Layer> {
        let (mut stamps, source, scene) = match target {
            Target::Scene(scene) => (Vec::new(), scene.source()?, *scene),
            Target::File(path) => {
                // Stamped before it is read, so that a save in between is not missed.
                let stamps = Source::paths(path).iter().map(|path| Stamp::of(path)).collect();
                let source = Source::read(path, options.dialect)?;
                let scene = scenes::file::scene_for(source.dialect.subject);
                (stamps, source, scene)
            }
        };
        ensure!(
            !is_post || scene.is_post_effect,
            "{target} is not a post effect; --post takes water-post or a shader file"
        );
        let dialect = source.dialect;
        let interface = Interface::of(&source, &options.defines);
        let program = match (painter::link(device, &source, &options.defines), &interface.odd_sampler) {
            (Ok(program), Some(message)) if program.has_odd_sampler => bail!("{message}"),
            (Err(error), Some(message)) => bail!("{message}.\n{error}"),
            (linked, _) => linked?,
        };

        let request = Request { scene, dialect, interface: &interface, program: &program, options, is_post };
        let slots = request.load(device, previous.map_or(&[], |layer| &layer.slots))?;
        stamps.extend(slots.iter().filter_map(|slot| match &slot.origin {
            Origin::File(stamp) => Some(stamp.clone()),
            _ => None,
        }));
        let is_feedback = |sampler: &str| dialect.feedback_sampler == Some(sampler);
        program.assign_units(|sampler| match is_feedback(sampler) {
            true => slots.len(),
            false => slots.iter().position(|slot| slot.name == sampler).unwrap_or(0),
        });

        let mut uniforms = Uniforms::new(dialect, interface, program.uniforms());
        for (name, range) in scene.ranges {
            uniforms.all.iter_mut().filter(|own| own.name == *name).for_each(|own| own.range = range.clone());
        }
        let applied = options.settings.iter().map(|setting| uniforms.set(setting)).collect::<Result<_>>()?;

        // A sprite that is clipped interpolates to LÖVE's last bit only on a canvas like LÖVE's.
        let is_sprite_file = matches!(target, Target::File(_)) && dialect.subject == Subject::Sprite;
        let is_clipped = is_sprite_file && !options.size.rect().covers(slots[0].texture.size().rect());
        let framebuffer = if is_clipped { Framebuffer::rgba } else { Framebuffer::new };
        let canvas =
            |sampling| framebuffer(device, options.size, dialect.y_axis, sampling).context("cannot make the canvas");
        let feedback = program.samplers().any(is_feedback).then(|| canvas(Sampling::NEAREST)).transpose()?;
        Ok(Layer {
            target: target.clone(),
            canvas: canvas(Sampling::NEAREST)?,
            feedback,
            input: is_post.then(|| canvas(slots[0].sampling)).transpose()?,
            calls: Vec::new(),
            drawn_at: None,
            shows_text: !options.no_text,
            scene,
            source,
            uniforms,
            slots,
            applied,
            stamps,
            program,
        })
    }

    pub fn canvas(&self) -> &Framebuffer {
        &self.canvas
    }

    pub(super) fn input(&self) -> Option<&Framebuffer> {
        self.input.as_ref()
    }

    /// Runs the scene and keeps its calls, without drawing them.
    pub fn paint(&mut self, frame: &Frame) {
        let info = |texture: &Texture| ImageInfo { size: texture.size(), is_opaque: texture.is_opaque() };
        let images: Vec<ImageInfo> = self.textures().map(info).collect();
        self.uniforms.drive(frame, &images.iter().map(|image| image.size).collect::<Vec<_>>());
        let mut painter = Painter::new(&mut self.uniforms, &images);
        (self.scene.draw)(&mut painter, frame);
        self.calls = painter.calls;
        self.calls.retain(|call| self.shows_text || !matches!(call, Call::Text { .. }));
    }

    pub(super) fn draw(&mut self, renderer: &Renderer, frame: &Frame) -> Result<()> {
        // A paused window draws the same frame again whenever something happens to it.
        let is_new = self.drawn_at.replace(frame.time) != Some(frame.time);
        if let Some(feedback) = self.feedback.as_mut().filter(|_| is_new) {
            std::mem::swap(feedback, &mut self.canvas);
        }
        self.paint(frame);
        let blends = self.source.dialect.subject == Subject::Sprite;
        let material = Material { program: Some(&self.program), blends, textures: self.textures().collect() };
        renderer.play(&self.calls, Surface::of(&self.canvas), &material)
    }

    fn textures(&self) -> impl Iterator<Item = &Texture> {
        let loaded = self.slots.iter().skip(usize::from(self.input.is_some())).map(|slot| &*slot.texture);
        self.input.iter().map(Framebuffer::texture).chain(loaded).chain(self.feedback.iter().map(Framebuffer::texture))
    }

    /// For a shader file: the uniforms that are driven, and the options that would set the rest.
    pub fn report(&self) -> Vec<String> {
        if matches!(self.target, Target::Scene(_)) {
            return Vec::new();
        }
        let (mut driven, mut unset) = (Vec::new(), Vec::new());
        for uniform in &self.uniforms.all {
            match uniform.owner {
                Owner::Name(quantity) => driven.push(format!("{} ({})", uniform.name, quantity.name())),
                Owner::Engine if self.uniforms.interface.find(&uniform.name).is_some() => {
                    driven.push(uniform.name.clone())
                }
                Owner::Nobody => unset.push(uniform.setting().option()),
                _ => {}
            }
        }
        let empty_slots = self.slots.iter().skip(1).filter(|slot| slot.is_read && slot.given.is_empty());
        unset.extend(empty_slots.map(|slot| format!("--texture {}=FILE", slot.name)));
        let (target, title) = (&self.target, self.source.dialect.title);
        let lines = [
            (!driven.is_empty()).then(|| format!("{target} ({title}): driving {}", driven.join(", "))),
            (!unset.is_empty()).then(|| format!("{target} ({title}): not set: {}", unset.join(" "))),
        ];
        lines.into_iter().flatten().collect()
    }
}
