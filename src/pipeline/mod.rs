//! The one path from a target and its options to a finished canvas, and from there to the screen.

mod bindings;
mod effect;
pub mod effect_file;
mod fitting;
mod history;
mod input;
mod option_values;
mod options;
mod pass;
mod patience;
mod report;
mod screen;
mod target;
mod unused_options;

pub use bindings::{Binding, Feed, Origin};
pub use effect::Effect;
pub use option_values::{ForPass, TextureOption, parse_time, quoted_option};
pub use options::Options;
pub use pass::{CannotFeed, Pass};
pub use screen::{Display, Screen};
pub use target::Target;

use anyhow::Result;

use crate::base::frame::{FRAME_RATE, FrameInputs};
use crate::base::geometry::Size;
use crate::gl::{Device, Framebuffer, Timer};
use crate::painter::Renderer;
use crate::picture::Picture;
use crate::scenes;

/// An effect, ready to draw.
pub struct Pipeline {
    pub effect: Effect,
    /// In the order of drawing, each over the canvas of the one before. There is at least one.
    pub passes: Vec<Pass>,
    /// The number of the frame that the passes' histories are ready for.
    history_step: Option<u64>,
    /// Whether the frames to come are known to take a bearable time.
    is_vetted: bool,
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
            let pass = Pass::load(device, plan, size, passes.last(), replaced)
                .map_err(|error| fitting::with_advice(error, plan.target, device))?;
            passes.push(pass);
        }
        Ok(Pipeline {
            passes,
            effect: effect.clone(),
            history_step: None,
            is_vetted: false,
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

    /// Fails with a [`Refusal`](crate::shader::problem::Refusal) if the frame would take too long.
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
                if pass.diagnostics.is_none() {
                    let drawn = pass.draw_first(renderer, frame);
                    return drawn.map_err(|error| {
                        fitting::with_advice(error, &pass.target, renderer.device())
                    });
                }
                pass.prepare(renderer, frame)?;
                if !self.is_vetted {
                    pass.check_patience(renderer)?;
                }
                pass.draw(renderer)
            })?;
        }
        Ok(())
    }

    /// Makes sure now that none of these frames would take too long, so that drawing them later
    /// does nothing but draw.
    pub fn vet(&mut self, renderer: &Renderer, frames: &[FrameInputs]) -> Result<()> {
        // Each pass must find a picture in the one below.
        self.draw(renderer, &self.frame(0.0))?;
        for frame in frames {
            for pass in &mut self.passes {
                pass.prepare(renderer, frame)?;
                pass.check_patience(renderer)?;
            }
        }
        self.is_vetted = true;
        Ok(())
    }

    /// The frame that was last drawn, as it would be if the last shader drew nothing.
    pub fn background(&self, renderer: &Renderer) -> Result<Picture> {
        self.passes[self.passes.len() - 1].draw_background(renderer)?;
        self.canvas().read()
    }

    /// What was last drawn.
    pub fn canvas(&self) -> &Framebuffer {
        self.passes[self.passes.len() - 1].canvas()
    }

    pub fn picture(&mut self, renderer: &Renderer, frame: &FrameInputs) -> Result<Picture> {
        self.draw(renderer, frame)?;
        self.canvas().read()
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
