//! How a draw is mixed with what the canvas already holds.

use glow::HasContext;

use super::Device;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Blend {
    /// Over it, by the alpha.
    #[default]
    Alpha,
    /// In its place, whatever the alpha.
    Off,
}

impl Blend {
    /// The cheapest blend that gives the same result where the source has alpha 1.
    pub fn for_opaque_source(self) -> Blend {
        Blend::Off
    }
}

impl Device {
    pub fn set_blend(&self, blend: Blend) {
        let gl = self.gl();
        // Engines differ in how they blend alpha itself, but a canvas's alpha is never shown.
        let [color, alpha, below] = match blend {
            Blend::Alpha => [glow::SRC_ALPHA, glow::ONE, glow::ONE_MINUS_SRC_ALPHA],
            // SAFETY: the context is current.
            Blend::Off => return unsafe { gl.disable(glow::BLEND) },
        };
        // SAFETY: the context is current.
        unsafe {
            gl.enable(glow::BLEND);
            gl.blend_func_separate(color, below, alpha, below);
        }
    }
}
