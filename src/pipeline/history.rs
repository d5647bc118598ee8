//! Shaders that read the frame before.
//!
//! Their picture depends on every earlier frame, so those are all drawn, at a fixed rate from time 0.

use anyhow::{Result, ensure};

use super::Pipeline;
use crate::base::frame::{FRAME_RATE, FrameInputs};
use crate::gl::{Device, Framebuffer, Sampling, Timer};
use crate::painter::Renderer;
use crate::system::terminal;

/// The most seconds of earlier frames that are drawn on the way to one frame.
const LONGEST_RUN_UP: f64 = 300.0;

/// A pass's last two frames, with the alpha that its shader gave them.
pub struct History {
    pub before: Framebuffer,
    pub now: Framebuffer,
}

impl History {
    pub fn new(device: &Device, canvas: &Framebuffer) -> Result<History> {
        let texture = canvas.texture();
        let (size, y_axis) = (texture.size(), texture.y_axis());
        let frame =
            || Framebuffer::with_format(device, size, y_axis, Sampling::NEAREST, texture.format);
        Ok(History {
            before: frame()?,
            now: frame()?,
        })
    }
}

impl Pipeline {
    pub fn has_history(&self) -> bool {
        self.passes.iter().any(|pass| pass.history.is_some())
    }

    /// The time of the frame that the histories are ready for, if any has been drawn.
    pub fn history_time(&self) -> Option<f64> {
        self.history_step.map(|step| step as f64 / FRAME_RATE)
    }

    /// Draws the frames that lead up to `frame`, if a pass builds on them. Returns the inputs to
    /// draw `frame` itself with, which can be done any number of times.
    pub fn run_up_to(&mut self, renderer: &Renderer, frame: &FrameInputs) -> Result<FrameInputs> {
        if !self.has_history() {
            return Ok(*frame);
        }
        let wanted = frame.step(FRAME_RATE).max(0.0) as u64;
        let at_step = |step: u64| FrameInputs {
            time: step as f64 / FRAME_RATE,
            ..*frame
        };
        let first = match self.history_step {
            Some(step) if step == wanted => return Ok(at_step(wanted)),
            Some(step) if step < wanted => step + 1,
            _ => 0,
        };
        ensure!(
            at_step(wanted - first).time <= LONGEST_RUN_UP,
            "the shader reads the frame before, so every frame from time 0 must be drawn, and the \
             limit for that is {LONGEST_RUN_UP} seconds; give an earlier time"
        );
        let is_long = at_step(wanted - first).time > 1.0;
        let progress =
            is_long.then(|| terminal::progress("earlier frames", (wanted - first) as usize));
        for step in first..=wanted {
            for history in self
                .passes
                .iter_mut()
                .filter_map(|pass| pass.history.as_mut())
            {
                std::mem::swap(&mut history.before, &mut history.now);
                if step == 0 {
                    history.before.erase();
                }
            }
            self.history_step = Some(step);
            if step < wanted {
                self.draw_timed(renderer, &at_step(step), &mut Timer::off(renderer.device()))?;
            }
            if let Some(progress) = &progress {
                progress.inc(1);
            }
        }
        Ok(at_step(wanted))
    }
}
