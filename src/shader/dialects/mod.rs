//! Each engine's rules and conventions. Bundled scenes and users' files both go through these.

mod gamemaker;
mod love;
mod plain;
mod sandbox;
mod shadertoy;
mod unity;

pub(super) use love::stages as love_stages;
pub use love::text_for_love;

use anyhow::{Result, bail};

use super::judge::advice::Advice;
use super::judge::{Exam, Platform};
use super::outline::Outline;
use super::problem::Problem;
use super::scanner::{self, clean, drop_half_characters};
use super::source::stages_as_given;
use super::translation::{Attribute, Code};
use super::{Define, Glsl, NotAShader, Part, Source, Stage};
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};
use crate::system::terminal;

/// In the order that they are tried on a file.
pub static ALL: [&Dialect; 6] = [
    &love::LOVE,
    &shadertoy::SHADERTOY,
    &unity::UNITY,
    &gamemaker::GAMEMAKER,
    &plain::PLAIN,
    &sandbox::SANDBOX,
];

/// A vertex and a fragment stage. `None` is the dialect's default one.
type Stages = (Option<Part>, Option<Part>);
/// The texts that an engine would compile, or why it would not get that far.
type Exams = Result<Vec<Exam>, Problem>;

pub struct Dialect {
    /// For `--dialect`.
    pub name: &'static str,
    pub title: &'static str,

    // How its files are read.
    pub(super) recognises: fn(&Outline) -> bool,
    /// Its own words for GLSL's types and qualifiers.
    pub(super) aliases: &'static [(&'static str, &'static str)],
    /// Cuts a file that holds a vertex and then a fragment shader in two.
    pub(super) split_file: fn(&Part) -> Option<[Part; 2]>,
    /// Removes what the engine's tools remove before a compiler sees the text.
    pub(super) tidy: fn(&str) -> String,
    /// Finds the stages in a file, and in the vertex shader beside it if there is one.
    pub(super) arrange: fn(Option<Part>, Part) -> Result<Stages>,

    // How it is judged.
    pub(super) exams: fn(&Source, &[Define], Platform) -> Exams,
    /// Whether a shader that passes its exams still has to suit the GLSL of the platform's driver.
    pub(super) driver_may_refuse: bool,
    /// What the engine refuses in the way that a file is saved, and we can read all the same.
    pub(super) saving_fault: fn(&Part, Platform) -> Option<Problem>,
    pub(super) advice: &'static [Advice],
    pub(super) remarks: fn(&Source) -> Vec<String>,

    // How it is compiled.
    pub(super) translate: fn(&Source, &[Define], Glsl, Stage) -> Code,
    /// What an attribute of this name is given.
    pub(super) attribute: fn(&str) -> Option<Attribute>,
    /// Surrounds a bundled fragment shader so that LÖVE can run it.
    pub(super) love_host: Option<&'static str>,

    // How it is drawn.
    pub y_axis: YAxis,
    pub subject: Subject,
    /// The samplers that `--texture FILE` fills, before any that the shader declares.
    pub samplers: &'static [&'static str],
    pub spare_samplers: SpareSamplers,
    /// Whether its images repeat and have mipmaps, unless the user says otherwise.
    pub tiles_textures: bool,
    pub floors_mouse: bool,
    /// The value of a built-in uniform, given the frame and the sizes of the textures. A texture
    /// that the shader does not read has no size.
    pub(super) uniform: fn(&str, &FrameInputs, &[Size]) -> Option<Vec<f64>>,
}

/// What a shader is drawn on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// An image, blended over the background by its alpha.
    Sprite,
    /// The whole canvas. Its alpha is ignored.
    Canvas,
    /// The whole canvas, which lies on a black web page that shows through it.
    CanvasOnBlack,
}

/// What a sampler reads that was given no image, other than a sprite's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpareSamplers {
    BundledPicture,
    White,
    FrameBefore,
}

impl Dialect {
    /// What holds unless a dialect says otherwise: a fragment shader that covers the canvas, y up.
    const USUAL: Dialect = Dialect {
        name: "",
        title: "",
        recognises: |_| false,
        aliases: &[],
        split_file: |_| None,
        tidy: drop_half_characters,
        arrange: |_, fragment| stages_as_given(None, fragment),
        exams: |_, _, _| Ok(Vec::new()),
        driver_may_refuse: true,
        saving_fault: |part, platform| odd_space(part).filter(|_| platform == Platform::Web),
        advice: &[],
        remarks: |_| Vec::new(),
        translate: plain::translate,
        attribute: |_| None,
        love_host: None,
        y_axis: YAxis::Up,
        subject: Subject::Canvas,
        samplers: &[],
        spare_samplers: SpareSamplers::BundledPicture,
        tiles_textures: false,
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
        *self == love::LOVE
    }

    /// The mouse in pixels, as the engine reports it.
    pub fn mouse(&self, frame: &FrameInputs) -> [f64; 2] {
        let mouse = frame.along(self.y_axis, frame.mouse);
        if self.floors_mouse {
            mouse.map(f64::floor)
        } else {
            mouse
        }
    }
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Dialect) -> bool {
        self.name == other.name
    }
}

/// The dialect of a shader's whole text, which is `forced` if the user has named one.
pub(super) fn identify(
    file: &str,
    text: &str,
    forced: Option<&'static Dialect>,
) -> Result<&'static Dialect> {
    let cleaned = clean(&drop_half_characters(text));
    let plain_outline = Outline::of(&cleaned);
    if let Some(language) = foreign_language(&plain_outline) {
        bail!(NotAShader(format!(
            "{file} is {language}, which quadfx does not run; give it a file of plain GLSL"
        )));
    }
    let is_its = |dialect: &&Dialect| match dialect.aliases {
        [] => (dialect.recognises)(&plain_outline),
        aliases => (dialect.recognises)(&Outline::with_aliases(&cleaned, aliases)),
    };
    match forced.or_else(|| ALL.into_iter().find(is_its)) {
        Some(dialect) => Ok(dialect),
        None => bail!(NotAShader(format!(
            "{file} has no `effect`, `mainImage` or `main` function; if a macro hides it, give --dialect"
        ))),
    }
}

/// The name of the shader's language, if that is plainly not GLSL.
fn foreign_language(outline: &Outline) -> Option<&'static str> {
    let words = outline.words();
    let has = |names: &[&str]| names.iter().any(|name| words.contains(name));
    if has(&["SubShader", "CGPROGRAM", "HLSLPROGRAM"]) {
        Some("Unity ShaderLab")
    } else if outline.at(0) == "shader_type" {
        Some("Godot's shading language")
    } else if has(&["newShader"]) && has(&["love"]) {
        Some("Lua without a .lua name")
    } else if has(&["float4", "half4", "fixed4"]) && !has(&["vec4"]) {
        Some("HLSL")
    } else {
        None
    }
}

/// The first no-break or other odd space outside the comments. We read it as a space.
fn odd_space(part: &Part) -> Option<Problem> {
    let character = part
        .original
        .chars()
        .find(|&character| scanner::is_odd_space(character))?;
    let marked = clean(&part.original.replace(scanner::is_odd_space, "`"));
    let index = marked.lines().position(|line| line.contains('`'))?;
    let message = format!(
        "this line has an invisible character that is not GLSL, such as U+{:04X}",
        u32::from(character)
    );
    Some(
        Problem::at(part, index, &message)
            .with_fix("retype the line's spaces; text from a web page often has these"),
    )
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
