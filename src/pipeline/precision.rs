//! Whether a driver computes `mediump` as a phone does.

use anyhow::Result;

use super::{Effect, Options, Pipeline, Target};
use crate::base::geometry::Size;
use crate::painter::Renderer;
use crate::scenes::file::PRECISION_PROBE;
use crate::shader::dialects::Arithmetic;
use crate::system::terminal;

/// A driver may use 32 bits whatever it says of its precisions, so this draws a pixel and looks.
pub fn computes_in_16_bits(renderer: &Renderer) -> Result<bool> {
    let device = renderer.device();
    if !device.capabilities().glsl.is_es() || !device.draws() {
        return Ok(false);
    }
    let options = Options {
        size: Some(Size::new(1, 1)),
        ..Options::default()
    };
    let effect = Effect::of(Target::Scene(&PRECISION_PROBE), options);
    let mut pipeline = Pipeline::load(device, &effect.with_arithmetic(Arithmetic::AsInEngine)?)?;
    Ok(pipeline.picture(renderer, &pipeline.frame(0.0))?[(0, 0)][0] < 64)
}

impl Pipeline {
    /// Whether a phone's precision is meant to show in its picture.
    pub fn has_phone_precision(&self) -> bool {
        let mut passes = self.passes.iter();
        self.canvas().device().capabilities().glsl.is_es()
            && passes
                .any(|pass| pass.target.is_users_shader() && pass.shader.dialect.runs_on_phones())
    }

    pub(super) fn warn_unless_precision_shows(&self) {
        let device = self.canvas().device();
        let lacks_it = || {
            let answer = Renderer::new(device).and_then(|renderer| computes_in_16_bits(&renderer));
            answer.is_ok_and(|has_it| !has_it)
        };
        if self.has_phone_precision() && device.draws() && lacks_it() {
            terminal::warn(
                "this driver computes mediump in 32 bits, so it cannot show a phone's precision; \
                 Mesa's llvmpipe can, and `quadfx check --on mediump` looks for it",
            );
        }
    }
}
