//! How a draw is mixed with what the canvas already holds.

use std::fmt;
use std::str::FromStr;

use glow::{DST_COLOR, HasContext, ONE, ONE_MINUS_SRC_ALPHA, SRC_ALPHA, ZERO};

use super::Device;

/// All but `Off` are what `love.graphics.setBlendMode` does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Blend {
    /// Over it, by the alpha.
    #[default]
    Alpha,
    /// The same, for a colour that is already multiplied by its alpha.
    Premultiplied,
    /// The colour times its alpha is added.
    Add,
    /// It is multiplied by the colour, whatever the alpha.
    Multiply,
    /// The colour times its alpha takes its place.
    Replace,
    /// The colour takes its place, whatever the alpha.
    Off,
}

const NAMES: [(Blend, &str); 5] = [
    (Blend::Alpha, "alpha"),
    (Blend::Premultiplied, "premultiplied"),
    (Blend::Add, "add"),
    (Blend::Multiply, "multiply"),
    (Blend::Replace, "replace"),
];

impl Blend {
    /// The cheapest blend that gives the same result where the source has alpha 1.
    pub fn for_opaque_source(self) -> Blend {
        match self {
            Blend::Add | Blend::Multiply => self,
            _ => Blend::Off,
        }
    }

    /// A blend that gives the same colours over black, without reading what is below.
    pub fn for_black_below(self) -> Blend {
        match self {
            Blend::Alpha | Blend::Add | Blend::Replace => Blend::Replace,
            Blend::Premultiplied | Blend::Off => Blend::Off,
            Blend::Multiply => Blend::Multiply,
        }
    }
}

impl FromStr for Blend {
    type Err = String;

    fn from_str(text: &str) -> Result<Blend, String> {
        let found = NAMES
            .into_iter()
            .find(|(_, name)| name.eq_ignore_ascii_case(text));
        found
            .map(|(blend, _)| blend)
            .ok_or("expected alpha, premultiplied, add, multiply or replace".into())
    }
}

impl fmt::Display for Blend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(
            NAMES
                .iter()
                .find(|(blend, _)| blend == self)
                .map_or("off", |(_, name)| name),
        )
    }
}

impl Device {
    pub fn set_blend(&self, blend: Blend) {
        let gl = self.gl();
        // Engines differ in how they blend alpha itself, but a canvas's alpha is never shown.
        let [color, alpha, below] = match blend {
            Blend::Alpha => [SRC_ALPHA, ONE, ONE_MINUS_SRC_ALPHA],
            Blend::Premultiplied => [ONE, ONE, ONE_MINUS_SRC_ALPHA],
            Blend::Add => [SRC_ALPHA, ZERO, ONE],
            Blend::Multiply => [DST_COLOR, DST_COLOR, ZERO],
            Blend::Replace => [SRC_ALPHA, ONE, ZERO],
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
