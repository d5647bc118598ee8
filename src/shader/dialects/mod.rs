//! Each engine's conventions. Bundled scenes and users' files both go through these.

mod gamemaker;
mod love;
mod sandbox;
mod shadertoy;
pub mod unity;

pub use gamemaker::GAMEMAKER;
use love::LOVE;

use super::outline::Outline;
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};
use crate::system::terminal;

/// In the order that they are tried on a file.
pub static ALL: [&Dialect; 5] = [
    &LOVE,
    &shadertoy::SHADERTOY,
    &unity::UNITY,
    &GAMEMAKER,
    &sandbox::SANDBOX,
];

pub struct Dialect {
    /// For `--dialect`.
    pub name: &'static str,
    pub title: &'static str,
    pub(super) recognises: fn(&Outline) -> bool,
    pub(super) prelude: &'static str,
    /// Macros that fit the prelude to one fragment shader.
    pub(super) glue: fn(&Outline) -> String,
    pub(super) starts_at_main: bool,
    pub(super) vertex_stage: VertexStage,
    /// The `__VERSION__` that the shader sees, if its engine runs in a browser.
    pub(super) webgl_version: Option<&'static str>,
    /// Surrounds a fragment shader so that LÖVE can run it.
    pub(super) love_host: Option<&'static str>,
    pub y_axis: YAxis,
    pub subject: Subject,
    /// The samplers that `--texture FILE` fills, before any that the shader declares.
    pub samplers: &'static [&'static str],
    /// The sampler that holds the previous frame.
    pub feedback_sampler: Option<&'static str>,
    /// Whether a sampler that was given no image reads white, not the bundled picture.
    pub blank_samplers: bool,
    pub repeats_textures: bool,
    pub floors_mouse: bool,
    /// The value of a built-in uniform, given the frame and the sizes of the textures.
    pub(super) uniform: fn(&str, &FrameInputs, &[Size]) -> Option<Vec<f64>>,
}

/// What a shader is drawn on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// An image, blended over the canvas by its alpha.
    Sprite,
    /// The whole canvas, without blending.
    Canvas,
}

/// Where a shader's own vertex stage is.
#[derive(Debug, Clone, Copy)]
pub(super) enum VertexStage {
    /// It cannot have one.
    Fixed,
    OwnFile,
    /// It may share a file. The function tells whether a text has a vertex and a fragment stage.
    Shared(fn(&Outline) -> (bool, bool)),
}

impl Dialect {
    /// A shader that covers the canvas, y up, and is given nothing.
    const BARE: Dialect = Dialect {
        name: "",
        title: "",
        recognises: |_| false,
        prelude: "",
        glue: |_| String::new(),
        starts_at_main: false,
        vertex_stage: VertexStage::Fixed,
        webgl_version: None,
        love_host: None,
        y_axis: YAxis::Up,
        subject: Subject::Canvas,
        samplers: &[],
        feedback_sampler: None,
        blank_samplers: false,
        repeats_textures: false,
        floors_mouse: false,
        uniform: |_, _, _| None,
    };

    pub fn named(name: &str) -> Result<&'static Dialect, String> {
        let found = ALL
            .into_iter()
            .find(|dialect| dialect.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            format!(
                "unknown dialect; {}",
                terminal::suggest(name, ALL.map(|dialect| dialect.name))
            )
        })
    }

    pub fn is_love(&self) -> bool {
        std::ptr::eq(self, &LOVE)
    }

    /// The mouse in pixels, as the engine reports it.
    pub fn mouse(&self, frame: &FrameInputs) -> [f64; 2] {
        frame.mouse_along(self.y_axis).map(|value| {
            if self.floors_mouse {
                value.floor()
            } else {
                value
            }
        })
    }
}

pub(super) fn detect(outline: &Outline) -> Option<&'static Dialect> {
    ALL.into_iter()
        .find(|dialect| (dialect.recognises)(outline))
}

/// The name of the shader's language, if that is plainly not GLSL.
pub(super) fn foreign_language(outline: &Outline) -> Option<&'static str> {
    let words = outline.words();
    let has = |names: &[&str]| names.iter().any(|name| words.contains(name));
    if has(&["SubShader", "CGPROGRAM", "HLSLPROGRAM"]) {
        Some("Unity ShaderLab")
    } else if outline.at(0) == "shader_type" {
        Some("Godot's shading language")
    } else if has(&["newShader"]) && has(&["love"]) {
        Some("Lua")
    } else if has(&["float4", "half4", "fixed4"]) && !has(&["vec4"]) {
        Some("HLSL")
    } else {
        None
    }
}

/// A matrix, column by column, that scales and then moves.
fn scale_and_move([x, y, z]: [f64; 3], [right, down, away]: [f64; 3]) -> Vec<f64> {
    [
        [x, 0.0, 0.0, 0.0],
        [0.0, y, 0.0, 0.0],
        [0.0, 0.0, z, 0.0],
        [right, down, away, 1.0],
    ]
    .concat()
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Dialect) -> bool {
        self.name == other.name
    }
}
