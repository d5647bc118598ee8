//! The one path from a target and its options to a finished canvas, and from there to the screen.

mod bindings;
mod effect;
pub mod effect_file;
mod fitting;
mod history;
mod input;
mod linking;
mod loading;
mod loop_guard;
mod option_values;
mod options;
mod pass;
mod plan;
mod precision;
mod report;
mod screen;
mod sprite;
mod sprite_resource;
mod target;
mod unused_options;

pub use bindings::{Binding, Feed, Origin};
pub use effect::Effect;
pub use linking::UnsupportedSampler;
pub use option_values::{ForPass, TextureOption, parse_time, quoted, quoted_option};
pub use options::Options;
pub use pass::Pass;
pub use precision::computes_in_16_bits;
pub use screen::{Display, Screen};
pub use target::Target;

use anyhow::Result;

use crate::base::frame::{FRAME_RATE, FrameInputs};
use crate::base::geometry::{Region, Size};
use crate::gl::{Device, Framebuffer, Timer};
use crate::painter::Renderer;
use crate::picture::Picture;
use crate::scenes;

/// How many frames of a run are tried for a loop that does not end, after the first.
const GUARDED_FRAMES: u32 = 3;

/// An effect, ready to draw.
pub struct Pipeline {
    pub effect: Effect,
    /// In the order of drawing, each over the canvas of the one before. There is at least one.
    pub passes: Vec<Pass>,
    /// The number of the frame that the passes' histories are ready for.
    history_step: Option<u64>,
    /// A pixel whose loops take more turns than this is refused.
    pub most_turns: u32,
}

impl Pipeline {
    /// Fails on an option that no pass takes.
    pub fn load(device: &Device, effect: &Effect) -> Result<Pipeline> {
        Ok(Pipeline::load_each(device, std::slice::from_ref(effect))?.remove(0))
    }

    /// One pipeline for each effect. An option that they share need only suit one of them.
    pub fn load_each(device: &Device, effects: &[Effect]) -> Result<Vec<Pipeline>> {
        let pipelines = effects
            .iter()
            .map(|effect| Pipeline::reload(device, effect, None));
        let pipelines = pipelines.collect::<Result<Vec<_>>>()?;
        unused_options::check(&pipelines)?;
        Ok(pipelines)
    }

    /// Takes what has not changed from `previous`, and lets an option that no pass takes go by: a
    /// shader that is being edited gains and loses uniforms.
    pub fn reload(
        device: &Device,
        effect: &Effect,
        previous: Option<&Pipeline>,
    ) -> Result<Pipeline> {
        let size = effect.canvas_size();
        let mut passes: Vec<Pass> = Vec::new();
        for plan in effect.plans() {
            let replaced = previous.and_then(|pipeline| pipeline.passes.get(plan.number));
            passes.push(Pass::load(device, plan, size, passes.last(), replaced)?);
        }
        Ok(Pipeline {
            passes,
            effect: effect.clone(),
            history_step: None,
            most_turns: loop_guard::MOST_TURNS,
        })
    }

    /// A black canvas.
    pub fn blank(device: &Device, size: Size) -> Result<Pipeline> {
        let options = Options {
            size: Some(size),
            ..Options::default()
        };
        Pipeline::load(device, &Effect::of(Target::Scene(&scenes::BLACK), options))
    }

    /// The inputs of the frame that comes `seconds` after `--time`.
    pub fn frame(&self, seconds: f64) -> FrameInputs {
        self.effect
            .options
            .frame(self.canvas().texture().size(), seconds)
    }

    /// Fails with a [`Refusal`](crate::shader::Refusal) if the driver cannot draw it, or a loop would not end.
    pub fn draw(&mut self, renderer: &Renderer, frame: &FrameInputs) -> Result<()> {
        let frame = self.run_up_to(renderer, frame)?;
        self.draw_timed(renderer, &frame, &mut Timer::off(renderer.device()))
    }

    /// Draws a frame that has had its [run-up](Pipeline::run_up_to), with one measurement a pass.
    pub fn draw_timed(
        &mut self,
        renderer: &Renderer,
        frame: &FrameInputs,
        timer: &mut Timer,
    ) -> Result<()> {
        for pass in &mut self.passes {
            timer.measure(|| {
                pass.prepare(renderer, frame)?;
                if pass.needs_guarding() {
                    pass.guard(renderer, self.most_turns)?;
                }
                match pass.diagnostics {
                    Some(_) => pass.draw(renderer),
                    None => pass.draw_first(renderer),
                }
            })?;
        }
        Ok(())
    }

    /// Tries the loops on a few frames of a run of these seconds from `--time`. Drawing tries them
    /// only on the first frame, and time may lengthen them.
    pub fn guard_run(&mut self, renderer: &Renderer, seconds: f64) -> Result<()> {
        if !self.passes.iter().any(Pass::may_loop) {
            return Ok(());
        }
        // Each pass must find a picture in the one below.
        self.draw(renderer, &self.frame(0.0))?;
        for step in 1..=GUARDED_FRAMES {
            let frame = self.frame(seconds * f64::from(step) / f64::from(GUARDED_FRAMES));
            for pass in self
                .passes
                .iter_mut()
                .filter(|pass| pass.loop_guard.is_some())
            {
                pass.prepare(renderer, &frame)?;
                pass.guard(renderer, self.most_turns)?;
            }
        }
        Ok(())
    }

    /// The frame that was last drawn, as it would be if the last shader drew nothing.
    pub fn background(&self, renderer: &Renderer) -> Result<Picture> {
        self.last_pass().draw_background(renderer)?;
        self.last_pass().read()
    }

    /// From now on draws only these regions of the last canvas, or with `None` all of it. They are
    /// of one size, and a picture has them one above the other.
    pub fn keep_to(&mut self, regions: Option<Vec<Region>>) {
        let last = self.passes.len() - 1;
        self.passes[last].regions = regions;
        self.passes[last].guarded_revision = None;
    }

    fn last_pass(&self) -> &Pass {
        &self.passes[self.passes.len() - 1]
    }

    /// What was last drawn.
    pub fn canvas(&self) -> &Framebuffer {
        self.last_pass().canvas()
    }

    pub fn picture(&mut self, renderer: &Renderer, frame: &FrameInputs) -> Result<Picture> {
        self.draw(renderer, frame)?;
        self.last_pass().read()
    }

    /// After how many seconds the frames repeat, if that is known.
    pub fn period(&self) -> Option<f64> {
        match &self.passes[..] {
            [pass] if !pass.has_motion() => (pass.scene.period)(self.frame(0.0).size),
            _ => None,
        }
    }

    /// Steps a second, if the picture changes only in steps.
    pub fn step_rate(&self) -> Option<f64> {
        match &self.passes[..] {
            _ if self.has_history() => Some(FRAME_RATE),
            [pass] if !pass.has_motion() => pass.scene.step_rate,
            _ => None,
        }
    }
}
