//! The GL versions that quadfx runs on, and what a context on each may use.

use std::fmt;

use anyhow::{Result, ensure};
use glow::HasContext;
use serde::{Deserialize, Serialize};

use super::{Filter, Sampling, Wrap};
use crate::base::geometry::Size;
use crate::shader::Glsl;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GlVersion {
    Gl33,
    Gl31,
    Gl21,
    Es3,
    Es2,
    /// ES 2.0 as on a GPU without `highp`. Never chosen unasked: `Es2` finds that out itself.
    Es2Mediump,
}

impl GlVersion {
    /// From first choice to last.
    pub const LADDER: [GlVersion; 5] = [
        GlVersion::Gl33,
        GlVersion::Gl31,
        GlVersion::Gl21,
        GlVersion::Es3,
        GlVersion::Es2,
    ];

    /// For `--gl`.
    pub fn name(self) -> &'static str {
        match self {
            GlVersion::Gl33 => "3.3",
            GlVersion::Gl31 => "3.1",
            GlVersion::Gl21 => "2.1",
            GlVersion::Es3 => "es3",
            GlVersion::Es2 => "es2",
            GlVersion::Es2Mediump => "es2-mediump",
        }
    }

    pub fn is_es(self) -> bool {
        matches!(
            self,
            GlVersion::Es3 | GlVersion::Es2 | GlVersion::Es2Mediump
        )
    }

    pub fn version(self) -> (u8, u8) {
        match self {
            GlVersion::Gl33 => (3, 3),
            GlVersion::Gl31 => (3, 1),
            GlVersion::Gl21 => (2, 1),
            GlVersion::Es3 => (3, 0),
            GlVersion::Es2 | GlVersion::Es2Mediump => (2, 0),
        }
    }
}

impl fmt::Display for GlVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (major, minor) = self.version();
        write!(
            formatter,
            "OpenGL{} {major}.{minor}",
            if self.is_es() { " ES" } else { "" }
        )
    }
}

/// What `--gl` asks for: one version, or with `None` the first that works.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GlChoice(pub Option<GlVersion>);

impl clap::ValueEnum for GlChoice {
    fn value_variants<'a>() -> &'a [GlChoice] {
        use GlVersion::*;
        &[
            GlChoice(None),
            GlChoice(Some(Gl33)),
            GlChoice(Some(Gl31)),
            GlChoice(Some(Gl21)),
            GlChoice(Some(Es3)),
            GlChoice(Some(Es2)),
            GlChoice(Some(Es2Mediump)),
        ]
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.0.map_or("auto", GlVersion::name).into())
    }
}

/// What the driver calls itself, and the GL version that it runs on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Driver {
    pub vendor: String,
    pub renderer: String,
    pub version: String,
    /// As `--gl` names it. Saved benchmarks fix the key.
    #[serde(rename = "rung")]
    pub gl_version: String,
}

impl fmt::Display for Driver {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{}, {}, GL version {}",
            self.renderer, self.version, self.gl_version
        )
    }
}

/// A feature counts only if the GL version has it or an extension names it, whatever else the
/// driver's own version includes.
#[derive(Debug, Clone)]
pub struct Capabilities {
    pub gl_version: GlVersion,
    pub driver: Driver,
    pub glsl: Glsl,
    pub vertex_arrays: bool,
    pub timer_queries: bool,
    /// Textures can be stored in the byte order of most windows.
    pub bgra: bool,
    pub framebuffer_blit: bool,
    /// Textures can be stored as sRGB, and drawn into.
    pub(super) srgb: bool,
    pub(super) has_only_ext_framebuffers: bool,
    /// Textures repeat even if their sides are not powers of two.
    pub any_size_repeats: bool,
    /// The longest side of a texture or a canvas.
    pub max_side: u32,
    pub texture_units: usize,
    pub(super) attributes: usize,
}

impl Capabilities {
    /// Fails if a texture of this size cannot be sampled so.
    pub fn check_sampling(&self, size: Size, sampling: Sampling) -> Result<()> {
        let is_plain = sampling.wrap == Wrap::Clamp && sampling.filter != Filter::Mipmap;
        ensure!(
            is_plain || self.any_size_repeats || size == size.next_power_of_two(),
            "this driver repeats and mipmaps only textures whose sides are powers of two, not \
             {size}; use --wrap clamp and --filter linear"
        );
        Ok(())
    }

    /// Fails if the context is less than `gl_version` needs: drivers may give other than was asked.
    ///
    /// # Safety
    /// The context must be current.
    pub(super) unsafe fn of(gl: &glow::Context, gl_version: GlVersion) -> Result<Capabilities> {
        // SAFETY: the context is current, and every version has the names that are asked for.
        let text = |name| unsafe { gl.get_parameter_string(name) };
        // SAFETY: as above, or the version has been checked first. Each name gives one number.
        let number = |name| unsafe { gl.get_parameter_i32(name) }.max(0) as u32;
        let has = |extension: &str| gl.supported_extensions().contains(extension);

        let (version, given_version) = (
            text(glow::VERSION),
            (gl.version().major, gl.version().minor),
        );
        let (major, minor) = gl_version.version();
        let is_enough = given_version >= (major.into(), minor.into())
            && gl.version().is_embedded == gl_version.is_es();
        ensure!(is_enough, "the driver gave {version}");
        let language = text(glow::SHADING_LANGUAGE_VERSION);
        let has_language = |least: f32| {
            language
                .get(..4)
                .and_then(|number| number.trim().parse().ok())
                >= Some(least)
        };
        let has_framebuffers =
            gl_version.is_es() || given_version >= (3, 0) || has("GL_ARB_framebuffer_object");
        let glsl = match gl_version {
            GlVersion::Gl33 => has_language(3.3).then_some(Glsl::V330),
            GlVersion::Gl31 => has_language(1.4).then_some(Glsl::V140),
            GlVersion::Gl21 => {
                ensure!(
                    has_framebuffers || has("GL_EXT_framebuffer_object"),
                    "no GL_ARB_framebuffer_object or GL_EXT_framebuffer_object"
                );
                let profile = if given_version >= (3, 2) {
                    number(glow::CONTEXT_PROFILE_MASK)
                } else {
                    0
                };
                ensure!(
                    profile & glow::CONTEXT_CORE_PROFILE_BIT == 0,
                    "the driver gave a core profile"
                );
                has_language(1.2).then_some(Glsl::V120)
            }
            GlVersion::Es3 => Some(Glsl::Es300),
            GlVersion::Es2 => {
                // SAFETY: the context is current, and this call is part of ES 2.0.
                let highp = unsafe {
                    gl.get_shader_precision_format(glow::FRAGMENT_SHADER, glow::HIGH_FLOAT)
                };
                Some(if highp.is_some_and(|format| format.precision > 0) {
                    Glsl::Es100
                } else {
                    Glsl::Es100Mediump
                })
            }
            GlVersion::Es2Mediump => Some(Glsl::Es100Mediump),
        };
        let Some(glsl) = glsl else {
            anyhow::bail!("the driver has only GLSL {language}")
        };

        let mut viewport = [0; 2];
        // SAFETY: the context is current, and this name gives two numbers.
        unsafe { gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport) };
        let desktop = !gl_version.is_es();
        Ok(Capabilities {
            gl_version,
            driver: Driver {
                vendor: text(glow::VENDOR),
                renderer: text(glow::RENDERER),
                version,
                gl_version: gl_version.name().into(),
            },
            glsl,
            vertex_arrays: glsl.is_modern(),
            timer_queries: gl_version == GlVersion::Gl33
                || [
                    "GL_ARB_timer_query",
                    "GL_EXT_timer_query",
                    "GL_EXT_disjoint_timer_query",
                ]
                .into_iter()
                .any(has),
            bgra: desktop,
            framebuffer_blit: desktop && has_framebuffers,
            srgb: glsl.is_modern()
                || [
                    "GL_ARB_framebuffer_sRGB",
                    "GL_EXT_framebuffer_sRGB",
                    "GL_EXT_sRGB",
                ]
                .into_iter()
                .any(has),
            has_only_ext_framebuffers: !has_framebuffers,
            any_size_repeats: desktop || glsl.is_modern() || has("GL_OES_texture_npot"),
            max_side: number(glow::MAX_TEXTURE_SIZE).min(viewport[0].min(viewport[1]) as u32),
            texture_units: number(glow::MAX_TEXTURE_IMAGE_UNITS) as usize,
            attributes: number(glow::MAX_VERTEX_ATTRIBS) as usize,
        })
    }
}
