//! Each engine's rules and conventions. Bundled scenes and users' files both go through these.

mod gamemaker;
mod identify;
mod love;
mod plain;
mod platform;
mod sandbox;
mod shader;
mod shadertoy;
mod unity;

pub use platform::{Build, Compiler, Desktop, Platform};
pub use shader::{Arithmetic, Shader};

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::{Result, ensure};

use super::glsl::outline::Outline;
use super::glsl::scanner::{self, clean, drop_half_characters};
use super::glsl::{Glsl, Problem, Refusal};
use super::source::Part;
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};
use crate::system::terminal;

/// What a browser defines beside `__VERSION__`.
const WEBGL_MACROS: &str = "#define GL_ES 1
#define GL_FRAGMENT_PRECISION_HIGH 1
#define GL_OES_standard_derivatives 1
#define GL_EXT_shader_texture_lod 1
";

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
/// A fix, for a compiler's message that holds any of these phrases.
pub type Advice = (&'static [&'static str], &'static str);
/// The values of a uniform that the engine provides, if it has one of this name.
type BuiltIn = fn(&str, &UniformInputs) -> Option<Vec<f64>>;

pub struct Dialect {
    /// For `--dialect`.
    pub name: &'static str,
    pub title: &'static str,

    // How its files are read.
    /// Takes the outline of the live code, and all the words of the text.
    recognises: fn(&Outline, &HashSet<&str>) -> bool,
    /// Removes what the engine's tools remove before a compiler sees the text.
    tidy: fn(&str) -> String,
    /// Finds the stages in a file, and in the vertex shader beside it if there is one.
    arrange: fn(Option<Part>, Part) -> Result<Stages>,

    // How it is compiled.
    /// The names that it declares, from `glsl/prelude/`.
    prelude: &'static LazyLock<String>,
    /// Directives that go before the prelude.
    macros: fn(&Shader, Build) -> String,
    /// `None` where the shader reaches the driver as it is written.
    pub(super) port: Option<Port>,
    /// What an attribute of this name is given.
    pub(super) attribute: fn(&str) -> Option<Attribute>,
    /// Surrounds a bundled fragment shader so that LÖVE can run it.
    pub love_host: Option<&'static str>,

    // How it is judged.
    /// What the engine compiles on a platform, or why it does not get that far. Where there is
    /// nothing, no engine runs the dialect there, and only our translation counts.
    pub(super) builds: fn(&Shader, Platform) -> Result<Vec<Build>, Refusal>,
    /// What the engine refuses in the way that a file is saved, and we can read all the same.
    pub(super) encoding_problem: fn(&Part, Platform) -> Option<Problem>,
    /// An entry point that does nothing, with which a library of functions can be compiled.
    pub(super) empty_entry_point: &'static str,
    pub(super) advice: &'static [Advice],
    /// The line of a game's code that gives a uniform these values.
    pub(super) send_line: fn(&str, &str) -> Option<String>,
    warnings: fn(&Shader) -> Vec<String>,

    // How it is drawn.
    pub y_axis: YAxis,
    pub subject: Subject,
    /// The samplers that `--texture FILE` fills, before any that the shader declares.
    pub samplers: &'static [&'static str],
    pub spare_samplers: SpareSamplers,
    /// Whether its images repeat and have mipmaps, unless the user says otherwise.
    pub tiles_textures: bool,
    pub floors_mouse: bool,
    pub uniform: BuiltIn,
}

/// How a dialect's shaders are carried to a driver's GLSL.
#[derive(Clone, Copy)]
pub struct Port {
    /// The function that the prelude calls, or `None` if the shader has a `main` of its own.
    pub entry_point: Option<&'static str>,
    /// The `__VERSION__` that the shader sees, if it was written for a browser or for ANGLE.
    pub webgl_version: Option<u32>,
    /// Whether the prelude has a vertex stage. Otherwise a lone fragment shader gets one that
    /// fills its varyings by their names.
    pub has_vertex_stage: bool,
}

/// What a vertex carries, in the order of the locations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Position,
    TexCoord,
    Color,
}

/// What the uniforms that an engine provides depend on.
pub struct UniformInputs<'a> {
    pub frame: &'a FrameInputs,
    /// A texture that the shader does not read has no size.
    pub textures: &'a [Size],
    pub glsl: Glsl,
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
        recognises: |_, _| false,
        tidy: drop_half_characters,
        arrange: |_, fragment| stages_as_given(None, fragment),
        prelude: &plain::PRELUDE,
        macros: |_, _| String::new(),
        port: None,
        attribute: |_| None,
        love_host: None,
        builds: only_on_the_web,
        encoding_problem: |part, platform| odd_space(part).filter(|_| platform == Platform::Web),
        empty_entry_point: "void main() {}",
        advice: &[],
        send_line: |_, _| None,
        warnings: |_| Vec::new(),
        y_axis: YAxis::Up,
        subject: Subject::Canvas,
        samplers: &[],
        spare_samplers: SpareSamplers::BundledPicture,
        tiles_textures: false,
        floors_mouse: false,
        uniform: |_, _| None,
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

    pub fn love() -> &'static Dialect {
        &love::LOVE
    }

    pub fn is_love(&self) -> bool {
        *self == love::LOVE
    }

    pub fn is_gamemaker(&self) -> bool {
        *self == gamemaker::GAMEMAKER
    }

    /// Whether its engine runs on phones, at their precision. Websites promise 32 bits.
    pub fn runs_on_phones(&self) -> bool {
        self.is_love() || self.is_gamemaker()
    }

    /// Whether its variables start at zero wherever it runs, as they do in a browser. GameMaker's do
    /// only on some platforms.
    pub fn always_starts_at_zero(&self) -> bool {
        self.port.is_some_and(|port| port.webgl_version.is_some()) && !self.runs_on_phones()
    }

    fn prelude(&self) -> &str {
        self.prelude
    }

    /// A shader from a browser takes the `#if` branches that it took there, on any driver.
    fn predefined_macros(&self, shader: &Shader, build: Build) -> String {
        let has_version = shader.parts().any(|part| part.cleaned.contains("#version"));
        let is_as_in_browser = !has_version && !shader.is_desktop_glsl;
        let version = match (build.compiler, self.port) {
            (Compiler::Angle | Compiler::WebGl, _) => Some(100),
            (Compiler::Translator, Some(port)) if is_as_in_browser => port.webgl_version,
            _ => None,
        };
        let Some(version) = version else {
            return build.glsl.macros();
        };
        let mut macros = format!("#define __VERSION__ {version}\n{WEBGL_MACROS}");
        if build.glsl == Glsl::Es100Mediump {
            macros += "#undef GL_FRAGMENT_PRECISION_HIGH\n";
        }
        if build.compiler != Compiler::Translator && !self.is_love() {
            macros += "#undef GL_EXT_shader_texture_lod\n";
        }
        macros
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

/// The stages of a dialect that keeps each in a file of its own.
fn stages_as_given(vertex: Option<Part>, fragment: Part) -> Result<Stages> {
    let words = Outline::of(&fragment.cleaned).words();
    ensure!(
        vertex.is_some() || !words.contains("gl_Position"),
        "{} holds a vertex shader; put its fragment shader beside it as a .fsh file of the same \
         name (.frag beside .vert)",
        fragment.file
    );
    Ok((vertex, Some(fragment)))
}

/// For a dialect that we carry to every GL ourselves, so that only a browser has a say.
fn only_on_the_web(_: &Shader, platform: Platform) -> Result<Vec<Build>, Refusal> {
    Ok(match platform {
        Platform::Web => vec![Build::new(platform, Glsl::Es100, Compiler::WebGl)],
        _ => Vec::new(),
    })
}

/// An engine's refusal of a shader.
pub(super) fn refusal(shader: &Shader, platform: Platform, problems: Vec<Problem>) -> Refusal {
    let (engine, file, platform) = (shader.dialect.title, shader.file(), platform.title());
    Refusal::verdict(
        format!("{engine} would refuse {file} on {platform}"),
        problems,
    )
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
        part.problem(index, &message)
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
