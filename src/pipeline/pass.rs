//! One shader with its values, textures and blending, and the canvas that it draws on.

use std::fmt;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::bindings::{Binder, Binding, Feed};
use super::effect::Plan;
use super::history::History;
use super::input::Input;
use super::option_values::Background;
use super::{Target, fitting, patience};
use crate::base::color::Color;
use crate::base::frame::FrameInputs;
use crate::base::geometry::Size;
use crate::gl::{Blend, Device, Diagnostics, Framebuffer, Program, Sampling};
use crate::painter::{self, Call, Coverage, ImageInfo, Material, Painter, Renderer, Surface};
use crate::scenes::{self, Scene};
use crate::shader::dialects::Subject;
use crate::shader::interface::Interface;
use crate::shader::uniforms::{Applied, Uniforms};
use crate::shader::{Define, Source, loops};

pub struct Pass {
    /// Its number, unless it is the only pass.
    pub label: Option<usize>,
    pub target: Target,
    pub scene: &'static Scene,
    pub source: Source,
    pub defines: Vec<Define>,
    pub uniforms: Uniforms,
    pub bindings: Vec<Binding>,
    pub blend: Blend,
    /// Only a user's sprite has one. If it is an image, that is the last binding.
    pub(super) background: Option<Background>,
    /// What became of each `--set` that reached the pass, by its index among the options.
    pub(super) applied: Vec<(usize, Applied)>,
    /// What the scene drew in the last frame.
    pub calls: Vec<Call>,
    shows_text: bool,
    /// Whether each pixel is drawn at most once, over black, and no later pass reads its alpha.
    is_alone_on_black: bool,
    /// Whether the shader has a loop whose length the user has a say in.
    may_be_endless: bool,
    program: Rc<Program>,
    /// What the driver has said of the program, once it has drawn with it.
    pub diagnostics: Option<Diagnostics>,
    canvas: Rc<Framebuffer>,
    /// Every pass but the first has one.
    input: Option<Input>,
    /// Only for a shader that reads the frame before.
    pub(super) history: Option<History>,
}

impl Pass {
    /// `below` is the pass whose canvas this one reads. `previous` is the pass that it replaces,
    /// whose program and textures are taken over if their files have not changed.
    pub fn load(
        device: &Device,
        plan: Plan,
        size: Size,
        below: Option<&Pass>,
        previous: Option<&Pass>,
    ) -> Result<Pass> {
        let Plan {
            target, options, ..
        } = plan;
        let source = target.source(options.dialect)?;
        let dialect = source.dialect;
        let scene = match target {
            Target::Scene(scene) => *scene,
            Target::Image(_) => &scenes::file::IMAGE,
            Target::File(_) | Target::Lua(..) => scenes::file::scene_for(dialect.subject),
        };
        let has_sprite = dialect.subject == Subject::Sprite && !matches!(target, Target::Scene(_));
        ensure!(
            !plan.is_post() || scene.is_post_effect,
            "{target} is not a post effect; --post takes water-post or a shader"
        );
        ensure!(
            has_sprite || plan.page().is_none(),
            "--page is for the sprite of a LÖVE or GameMaker shader, and {target} has none"
        );

        let mut defines = plan.defines().to_vec();
        let interface = Interface::of(&source, &defines);
        let program = match previous {
            // A driver says only once that it has given up on a program.
            Some(pass)
                if pass.source == source
                    && pass.defines == defines
                    && pass.diagnostics.is_some() =>
            {
                pass.program.clone()
            }
            _ => Rc::new(
                link(device, &source, &defines, &interface).or_else(|error| {
                    defines = fitting::with_constant_bound(scene, plan).ok_or(error)?;
                    link(device, &source, &defines, &interface)
                })?,
            ),
        };
        let binder = Binder {
            device,
            plan,
            scene,
            dialect,
            interface: &interface,
            program: &program,
        };
        let loaded = previous.map_or(&[][..], |pass| &pass.bindings);
        let mut bindings = binder.bind_all(loaded)?;
        program.assign_units(|sampler| {
            bindings
                .iter()
                .position(|binding| binding.name == sampler)
                .unwrap_or(0)
        });
        if has_sprite {
            bindings.extend(binder.bind_background(loaded)?);
        }
        let mut uniforms = Uniforms::new(dialect, interface, program.uniforms());
        let mut applied = apply_settings(&mut uniforms, scene, plan)?;
        if defines != plan.defines() {
            // The loop's bound has been set too, as a constant.
            for (_, outcome) in applied
                .iter_mut()
                .filter(|(_, outcome)| *outcome == Applied::OptimisedAway)
            {
                *outcome = Applied::Set;
            }
        }

        // A sprite that is clipped interpolates to LÖVE's last bit only on a canvas like LÖVE's.
        let is_clipped = has_sprite
            && matches!(&bindings[0].feed, Feed::Image(sprite) if !size.rect().covers(sprite.size.rect()));
        let new_framebuffer = if is_clipped {
            Framebuffer::rgba
        } else {
            Framebuffer::new
        };
        let canvas = new_framebuffer(device, size, dialect.y_axis, Sampling::NEAREST)
            .context("cannot make the canvas")?;
        let input = below.map(|below| {
            Input::new(
                device,
                below.canvas.clone(),
                below.is_opaque(),
                dialect.y_axis,
                bindings[0].sampling,
            )
        });
        let has_history = bindings
            .iter()
            .any(|binding| matches!(binding.feed, Feed::FrameBefore));
        let black = Background::Color(Color::BLACK);
        let background = has_sprite.then(|| plan.background().unwrap_or(&black).clone());
        // A scene may draw more than one quad, and a vertex stage may fold one over itself.
        let is_alone_on_black = !matches!(target, Target::Scene(_))
            && source.vertex.is_none()
            && background.as_ref().is_none_or(|given| *given == black)
            && plan.is_last();
        let has_loop = source.mentions("for") || source.mentions("while");
        let may_be_endless = !defines.is_empty() || (has_loop && !source.is_bundled);
        if may_be_endless && let Some(problem) = loops::find_endless(&source, &defines) {
            bail!(patience::refusal(problem));
        }
        Ok(Pass {
            label: plan.label,
            target: target.clone(),
            scene,
            uniforms,
            blend: match dialect.subject {
                Subject::Sprite => plan.blend().filter(|_| has_sprite).unwrap_or(Blend::Alpha),
                // Our own water is opaque, and a history must keep the colour as the shader gave it.
                Subject::CanvasOnBlack if !source.is_bundled && !has_history => Blend::Alpha,
                Subject::Canvas | Subject::CanvasOnBlack => Blend::Off,
            },
            background,
            applied,
            calls: Vec::new(),
            shows_text: !options.no_text,
            is_alone_on_black,
            may_be_endless,
            program,
            canvas: Rc::new(canvas),
            input: input.transpose().context("cannot make the canvas")?,
            history: has_history
                .then(|| History::new(device, size, dialect.y_axis))
                .transpose()?,
            diagnostics: None,
            defines,
            bindings,
            source,
        })
    }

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
    fn is_opaque(&self) -> bool {
        self.history.is_some() || !matches!(self.blend, Blend::Replace | Blend::Off)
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
        match &self.background {
            Some(Background::Color(color)) => painter.clear(*color),
            Some(Background::Image(_)) => {
                let slot = images.len() - 1;
                painter.clear(Color::BLACK);
                painter.draw(
                    slot,
                    images[slot].size.snapped_to_centre(frame.size),
                    Coverage::Whole,
                );
            }
            None => {}
        }
        (self.scene.draw)(&mut painter, frame);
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

    /// Fails if drawing the prepared frame would take too long.
    pub(super) fn check_patience(&self, renderer: &Renderer) -> Result<()> {
        if !self.may_be_endless || !renderer.device().draws() {
            return Ok(());
        }
        let draws: Vec<Call> = self
            .calls
            .iter()
            .filter(|call| !matches!(call, Call::Clear(_)))
            .cloned()
            .collect();
        let size = self.canvas.texture().size();
        patience::check(renderer.device(), size, self.source.file(), || {
            self.play(renderer, &draws)
        })
    }

    /// Draws the first frame, which is when a driver may find that it cannot run the shader.
    pub(super) fn draw_first(&mut self, renderer: &Renderer, frame: &FrameInputs) -> Result<()> {
        self.prepare(renderer, frame)?;
        let device = renderer.device();
        let (drawn, said) = device.listen(|| {
            self.check_patience(renderer)?;
            // Some drivers compile on another thread.
            self.draw(renderer).map(|()| device.finish())
        });
        let diagnostics = self.program.diagnostics.clone().and(said);
        if let Some(reason) = &diagnostics.failure {
            bail!(fitting::refusal(self.source.file(), reason));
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
        let mut is_shaded = false;
        for call in &self.calls {
            match call {
                Call::Shader(_) => is_shaded = true,
                Call::NoShader => is_shaded = false,
                _ if is_shaded => {}
                _ => calls.push(call.clone()),
            }
        }
        self.play(renderer, &calls)
    }

    fn play(&self, renderer: &Renderer, calls: &[Call]) -> Result<()> {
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
        let material = Material {
            program: Some(&self.program),
            takes_pixels: self.source.dialect.subject == Subject::Sprite,
            blend: if self.is_alone_on_black {
                self.blend.for_black_below()
            } else {
                self.blend
            },
            textures: textures.collect(),
        };
        let canvas = self
            .history
            .as_ref()
            .map_or(&*self.canvas, |history| &history.now);
        renderer.play(calls, Surface::of(canvas), &material)
    }
}

/// Returns what became of each `--set`, by its index among the options.
fn apply_settings(
    uniforms: &mut Uniforms,
    scene: &Scene,
    plan: Plan,
) -> Result<Vec<(usize, Applied)>> {
    for uniform in &mut uniforms.all {
        if let Some((_, range)) = scene.ranges.iter().find(|(name, _)| *name == uniform.name) {
            uniform.range = range.clone();
        }
    }
    let mut applied = Vec::new();
    for (index, setting) in plan.settings() {
        match (uniforms.set(setting), plan.label) {
            (Ok(outcome), _) => applied.push((index, outcome)),
            (Err(error), None) => return Err(error),
            (Err(error), Some(number)) => bail!(
                "in pass {number}, {}: {error}. A pass's number in front, as in --set {number}:{}=..., sets it there alone",
                plan.target,
                setting.name
            ),
        }
    }
    Ok(applied)
}

/// The error for a shader that compiles and links, and reads a kind of texture that we do not have.
#[derive(Debug)]
pub struct CannotFeed(pub String);

impl fmt::Display for CannotFeed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for CannotFeed {}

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
        (Ok(program), Some(message)) if program.has_odd_sampler => {
            bail!(CannotFeed(message.clone()))
        }
        (Err(error), Some(message)) => Err(error.context(message.clone())),
        (linked, _) => linked,
    }
}
