//! Makes a pass from its plan.

use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::bindings::{Binder, Binding, Feed};
use super::history::History;
use super::input::Input;
use super::linking::{Linked, link};
use super::option_values::Background;
use super::plan::Plan;
use super::sprite::Sprite;
use super::{Pass, Target, fitting};
use crate::base::color::Color;
use crate::base::geometry::Size;
use crate::gl::{Blend, Device, Format, Framebuffer, Sampling};
use crate::scenes::{self, Scene};
use crate::shader::Shader;
use crate::shader::dialects::Subject;
use crate::uniforms::{Applied, Uniforms};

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
        let mut shader = plan.shader()?;
        let (scene, has_sprite) = scene_of(plan, &shader)?;
        let linked = link_or_reuse(device, plan, scene, &mut shader, previous)?;
        let binder = Binder {
            device,
            plan,
            scene,
            dialect: shader.dialect,
            interface: &linked.interface,
            program: &linked.program,
        };
        let loaded = previous.map_or(&[][..], |pass| &pass.bindings);
        let mut bindings = binder.bind_all(loaded)?;
        if has_sprite {
            bindings.extend(binder.bind_background(loaded)?);
        }
        let sprite = has_sprite.then(|| Sprite::new(plan, &bindings[0], size));
        let glsl = device.capabilities().glsl;
        let mut uniforms =
            Uniforms::new(&shader, glsl, &linked.interface, linked.program.uniforms());
        let applied = apply_settings(&mut uniforms, scene, plan, &shader)?;

        let canvas = new_canvas(device, size, &shader, sprite.as_ref())?;
        let history = reads_frame_before(&bindings).then(|| History::new(device, &canvas));
        let input = below.map(|below| Input::new(device, below, &canvas, bindings[0].sampling));
        let pass = Pass {
            label: plan.label,
            target: plan.target.clone(),
            scene,
            blend: blend_of(plan, &shader, has_sprite, history.is_some()),
            is_alone_on_black: is_alone_on_black(plan, &shader, sprite.as_ref()),
            shows_text: !plan.options.no_text,
            settings: plan.settings().map(|(_, given)| given.clone()).collect(),
            input: input.transpose().context("cannot make the canvas")?,
            history: history.transpose()?,
            canvas: Rc::new(canvas),
            regions: None,
            calls: Vec::new(),
            diagnostics: None,
            loop_guard: None,
            guarded_revision: None,
            shader,
            linked,
            bindings,
            sprite,
            uniforms,
            applied,
        };
        (pass.linked.program).assign_units(|sampler| pass.texture_unit(sampler));
        Ok(pass)
    }
}

/// The scene, and whether the pass draws a sprite of the user's. Fails if the plan does not suit it.
fn scene_of(plan: Plan, shader: &Shader) -> Result<(&'static Scene, bool)> {
    let (target, is_sprite) = (plan.target, shader.dialect.subject == Subject::Sprite);
    let (scene, has_sprite) = match target {
        Target::Scene(scene) => (*scene, false),
        Target::Image(_) => (&scenes::file::IMAGE, true),
        Target::File(_) | Target::Lua(..) => (&scenes::file::SHADER, is_sprite),
    };
    ensure!(
        !plan.is_post() || scene.is_post_effect,
        "{target} is not a post effect; --post takes water-post or a shader"
    );
    ensure!(
        has_sprite || plan.page().is_none(),
        "--page is for the sprite of a LÖVE or GameMaker shader, and {target} has none"
    );
    Ok((scene, has_sprite))
}

/// Where a GPU has no loops, this gives a scene's `shader` a constant bound.
fn link_or_reuse(
    device: &Device,
    plan: Plan,
    scene: &Scene,
    shader: &mut Shader,
    previous: Option<&Pass>,
) -> Result<Rc<Linked>> {
    // A driver says only once that it has given up on a program, so that one is not reused.
    if let Some(pass) = previous.filter(|pass| pass.shader == *shader && pass.diagnostics.is_some())
    {
        return Ok(pass.linked.clone());
    }
    let linked = link(device, shader).or_else(|error| {
        shader
            .defines
            .push(fitting::constant_bound(scene, plan).ok_or(error)?);
        link(device, shader)
    });
    linked.map(Rc::new)
}

/// Returns what became of each `--set`, by its index among the options.
fn apply_settings(
    uniforms: &mut Uniforms,
    scene: &Scene,
    plan: Plan,
    shader: &Shader,
) -> Result<Vec<(usize, Applied)>> {
    for uniform in &mut uniforms.all {
        if let Some((_, range)) = scene.ranges.iter().find(|(name, _)| *name == uniform.name) {
            uniform.range = range.clone();
        }
    }
    let has_constant_bound = shader.defines != plan.defines();
    let mut applied = Vec::new();
    for (index, setting) in plan.settings() {
        let outcome = match (uniforms.set(setting), plan.label) {
            (Ok(Applied::OptimisedAway), _) if has_constant_bound => Applied::Set,
            (Ok(outcome), _) => outcome,
            (Err(error), None) => return Err(error),
            (Err(error), Some(number)) => bail!(
                "in pass {number}, {}: {error}. A pass's number in front, as in --set {number}:{}=..., sets it there alone",
                plan.target,
                setting.name
            ),
        };
        applied.push((index, outcome));
    }
    Ok(applied)
}

fn new_canvas(
    device: &Device,
    size: Size,
    shader: &Shader,
    sprite: Option<&Sprite>,
) -> Result<Framebuffer> {
    let format = if shader.is_gamma_correct {
        Format::Srgb
    } else if sprite.is_some_and(|sprite| sprite.is_clipped_by(size)) {
        // A sprite that is clipped interpolates to LÖVE's last bit only on a canvas like LÖVE's.
        Format::Rgba
    } else {
        Format::Native
    };
    Framebuffer::with_format(
        device,
        size,
        shader.dialect.y_axis,
        Sampling::NEAREST,
        format,
    )
    .context("cannot make the canvas")
}

fn reads_frame_before(bindings: &[Binding]) -> bool {
    let mut feeds = bindings.iter().map(|binding| &binding.feed);
    feeds.any(|feed| matches!(feed, Feed::FrameBefore))
}

fn blend_of(plan: Plan, shader: &Shader, has_sprite: bool, has_history: bool) -> Blend {
    match shader.dialect.subject {
        Subject::Sprite => plan.blend().filter(|_| has_sprite).unwrap_or(Blend::Alpha),
        // Our own water is opaque, and a history must keep the colour as the shader gave it.
        Subject::CanvasOnBlack if !shader.is_bundled && !has_history => Blend::Alpha,
        Subject::Canvas | Subject::CanvasOnBlack => Blend::Off,
    }
}

fn is_alone_on_black(plan: Plan, shader: &Shader, sprite: Option<&Sprite>) -> bool {
    // A scene may draw more than one quad, and a vertex stage may fold one over itself.
    !matches!(plan.target, Target::Scene(_))
        && shader.vertex.is_none()
        && sprite.is_none_or(|sprite| sprite.background == Background::Color(Color::BLACK))
        && plan.is_last()
}
