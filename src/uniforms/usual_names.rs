//! Uniforms whose names say what they want, such as `u_time` or `texelSize`.

use std::ops::RangeInclusive;

use crate::base::frame::FrameInputs;
use crate::base::geometry::Size;
use crate::shader::glsl::types::{Scalar, ValueType};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Time,
    Resolution,
    Mouse,
    TextureSize,
    TextureWidth,
    TextureHeight,
    TexelSize,
    TexelWidth,
    TexelHeight,
}

/// Each quantity with the numbers of components that may ask for it, and its names in lower case,
/// without underscores or a prefix such as `u_`.
const NAMES: [(Quantity, RangeInclusive<usize>, &str); 9] = [
    (
        Quantity::Time,
        1..=1,
        "time t timer globaltime elapsed elapsedtime currenttime totaltime seconds",
    ),
    (
        Quantity::Resolution,
        2..=3,
        "resolution res screen screensize screenres screenresolution canvassize windowsize outputsize",
    ),
    (
        Quantity::Mouse,
        2..=4,
        "mouse mousepos mouseposition mousecoord mousecoords",
    ),
    (
        Quantity::TextureSize,
        2..=2,
        "texturesize texsize imagesize imgsize inputsize textureresolution texres dimension dimensions",
    ),
    (
        Quantity::TextureWidth,
        1..=1,
        "texturewidth texwidth imagewidth",
    ),
    (
        Quantity::TextureHeight,
        1..=1,
        "textureheight texheight imageheight",
    ),
    (
        Quantity::TexelSize,
        2..=2,
        "texel texelsize pixelsize texelstep onepixel invtexsize invtexturesize",
    ),
    (
        Quantity::TexelWidth,
        1..=1,
        "texelw texelwidth pixelw pixelwidth",
    ),
    (
        Quantity::TexelHeight,
        1..=1,
        "texelh texelheight pixelh pixelheight",
    ),
];

impl Quantity {
    pub fn wanted_by(name: &str, kind: ValueType) -> Option<Quantity> {
        let name = name.to_lowercase().replace('_', "");
        let has_name = |usual: &str| {
            name.strip_suffix(usual).is_some_and(|prefix| match prefix {
                "" | "u" => true,
                "i" | "f" | "v" | "uf" | "uv" | "in" | "uni" => usual.len() > 3,
                _ => false,
            })
        };
        let mut known = NAMES
            .iter()
            .filter(|_| kind.scalar == Scalar::Float && kind.columns == 1);
        let found = known
            .find(|(_, rows, names)| rows.contains(&kind.rows) && names.split(' ').any(has_name));
        found.map(|(quantity, ..)| *quantity)
    }

    pub fn is_of_a_texture(self) -> bool {
        !matches!(
            self,
            Quantity::Time | Quantity::Resolution | Quantity::Mouse
        )
    }

    pub fn description(self) -> &'static str {
        match self {
            Quantity::Time => "seconds",
            Quantity::Resolution => "the canvas's size",
            Quantity::Mouse => "the mouse in pixels",
            Quantity::TextureSize => "the texture's size",
            Quantity::TextureWidth => "the texture's width",
            Quantity::TextureHeight => "the texture's height",
            Quantity::TexelSize => "a texel's size",
            Quantity::TexelWidth => "a texel's width",
            Quantity::TexelHeight => "a texel's height",
        }
    }

    /// `mouse` is as the dialect reports it, and `texture` is the size of the pass's first one.
    pub fn values(self, frame: &FrameInputs, mouse: [f64; 2], texture: Size) -> Vec<f64> {
        let [width, height] = [texture.width, texture.height].map(f64::from);
        match self {
            Quantity::Time => vec![frame.time],
            Quantity::Resolution => [&frame.resolution()[..], &[1.0]].concat(),
            Quantity::Mouse => mouse.into(),
            Quantity::TextureSize => vec![width, height],
            Quantity::TextureWidth => vec![width],
            Quantity::TextureHeight => vec![height],
            Quantity::TexelSize => vec![1.0 / width, 1.0 / height],
            Quantity::TexelWidth => vec![1.0 / width],
            Quantity::TexelHeight => vec![1.0 / height],
        }
    }
}
