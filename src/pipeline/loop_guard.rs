//! Refuses a loop that never ends, or that the driver cuts short, before the real shader is drawn.
//!
//! A draw cannot be stopped once the driver has it. So a copy of the shader that counts its turns
//! draws the frame first, and stops each pixel at a limit.

use anyhow::{Result, bail};
use image::Rgba;

use super::Pass;
use crate::base::color::Color;
use crate::base::geometry::Region;
use crate::gl::{Blend, Device, Framebuffer, Program, Sampling};
use crate::painter::{Call, Material, Renderer, Surface};
use crate::shader::Refusal;
use crate::shader::translate::loop_counter::{self, Loop};
use crate::system::terminal;
use crate::uniforms::Uniforms;

/// The most turns that all the loops of one pixel may take together.
pub const MOST_TURNS: u32 = 1_000_000;
/// The copy counts in batches of this many turns.
const BATCH: u32 = 500;
/// The least red of a pixel that went over the limit, and of one whose loop the driver cut short.
const OVER_THE_LIMIT: u8 = 64;
const CUT_SHORT: u8 = 192;

pub struct LoopGuard {
    program: Program,
    loops: Vec<Loop>,
    /// The values of the uniforms that the real program lacks, since only a dead loop uses them.
    uniforms: Uniforms,
}

impl LoopGuard {
    /// `None` where there is nothing to guard.
    pub(super) fn new(device: &Device, pass: &Pass) -> Result<Option<LoopGuard>> {
        let (shader, glsl) = (&pass.shader, device.capabilities().glsl);
        if !pass.may_loop() || !device.draws() {
            return Ok(None);
        }
        let counting = loop_counter::instrument(shader, &pass.linked.translation, glsl)?;
        let Some((translation, loops)) = counting else {
            return Ok(None);
        };
        let program = match Program::link(device, &translation) {
            Ok(program) if program.diagnostics.failure.is_none() => program,
            _ => {
                // Such a GPU has no loops at all, and its driver has unrolled the shader's.
                let file = shader.file();
                terminal::warn(&format!(
                    "this driver cannot count the turns of {file}'s loops"
                ));
                return Ok(None);
            }
        };
        program.assign_units(|sampler| pass.texture_unit(sampler));
        let mut uniforms = Uniforms::new(shader, glsl, &pass.linked.interface, program.uniforms());
        for setting in &pass.settings {
            // The real program's uniforms have reported any that is wrong.
            let _ = uniforms.set(setting);
        }
        Ok(Some(LoopGuard {
            program,
            loops,
            uniforms,
        }))
    }

    /// Fails if a pixel of the pass's prepared frame takes more than `most_turns`.
    ///
    /// A whole frame of endless loops would take minutes, so the limit for the frame starts low. It
    /// rises only after one of the pixels that went over it has finished by itself.
    pub(super) fn check(&self, renderer: &Renderer, pass: &Pass, most_turns: u32) -> Result<()> {
        let size = pass.canvas().texture().size();
        let y_axis = pass.shader.dialect.y_axis;
        let canvas = Framebuffer::new(renderer.device(), size, y_axis, Sampling::NEAREST)?;
        let regions = pass.regions.clone().unwrap_or(vec![size.region()]);
        let outcomes = |regions: &[Region], limit| {
            self.draw(renderer, pass, Surface::of(&canvas), regions, limit)?;
            canvas.read_regions(regions)
        };
        let (mut x, mut y, mut limit) = (size.width / 2, size.height / 2, BATCH);
        loop {
            let outcome = outcomes(
                &[Region {
                    x,
                    y,
                    width: 1,
                    height: 1,
                }],
                most_turns,
            )?[(0, 0)]
                .0;
            if outcome[0] >= OVER_THE_LIMIT {
                bail!(self.refusal(pass, outcome, most_turns));
            }
            let frame = outcomes(&regions, limit)?;
            let is_unfinished = |pixel: &(u32, u32, &Rgba<u8>)| pixel.2[0] >= OVER_THE_LIMIT;
            let unfinished = || frame.enumerate_pixels().filter(is_unfinished);
            let Some((column, row, outcome)) = unfinished().nth(unfinished().count() / 2) else {
                return Ok(());
            };
            if limit == most_turns {
                bail!(self.refusal(pass, outcome.0, most_turns));
            }
            let region = regions[(row / regions[0].height) as usize];
            (x, y) = (region.x + column, region.y + row % region.height);
            limit = most_turns.min(limit * 4);
        }
    }

    fn draw(
        &self,
        renderer: &Renderer,
        pass: &Pass,
        surface: Surface,
        regions: &[Region],
        limit: u32,
    ) -> Result<()> {
        let mut calls = vec![Call::Clear(Color::BLACK)];
        for (call, _) in pass
            .calls_with_shading()
            .filter(|(_, is_shaded)| *is_shaded)
        {
            calls.push(match call {
                Call::Shader(values) => Call::Shader(self.values(pass, values, limit)),
                other => other.clone(),
            });
        }
        let material = Material {
            program: Some(&self.program),
            blend: Blend::Off,
            ..pass.material()
        };
        renderer.play_in(regions, &calls, surface, &material)
    }

    /// The real program's values, in the copy's order.
    fn values(&self, pass: &Pass, real_values: &[Vec<f64>], limit: u32) -> Vec<Vec<f64>> {
        let mut all = Vec::new();
        for uniform in &self.uniforms.all {
            let mut values = uniform.values.clone();
            let mut real = pass.uniforms.all.iter().zip(real_values);
            if let Some((_, real)) = real.find(|(real, _)| real.name == uniform.name) {
                let shared = values.len().min(real.len());
                values[..shared].copy_from_slice(&real[..shared]);
            } else if uniform.name == "qfx_control" {
                values = vec![f64::from(limit / BATCH), 2.0];
            }
            all.push(values);
        }
        all
    }

    fn refusal(&self, pass: &Pass, [state, high, low, _]: [u8; 4], most_turns: u32) -> Refusal {
        let number = usize::from(u16::from_be_bytes([high, low]));
        let (stage, line) = self.loops[number.min(self.loops.len() - 1)];
        let message = if state >= CUT_SHORT {
            "the driver cut this short: it is a loop that never ends, or too long for this driver"
                .into()
        } else {
            format!("this is a loop that never ends, or takes over {most_turns} turns")
        };
        let mut fix = "step its counter towards the limit, or give it a `break`".to_owned();
        let unset = pass.unset_options();
        if !unset.is_empty() {
            fix += &format!("; these have no value yet: {}", unset.join(" "));
        }
        let part = pass
            .shader
            .part(stage)
            .expect("a default stage has no loop");
        let problem = part.problem(line, &message).with_fix(&fix);
        Refusal::verdict(format!("{} cannot be drawn", problem.file), vec![problem])
    }
}
