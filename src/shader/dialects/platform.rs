//! Where a game runs, and the compilers that its shaders go through there.

use crate::shader::glsl::Glsl;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Gl33,
    Gl21,
    Es3,
    Es2,
    /// ES 2.0 on a GPU without `highp`.
    Es2Mediump,
    Web,
}

impl Platform {
    /// Below 3.3 the engines use what 2.1 has.
    pub fn of(glsl: Glsl) -> Platform {
        match glsl {
            Glsl::V330 => Platform::Gl33,
            Glsl::V140 | Glsl::V120 => Platform::Gl21,
            Glsl::Es300 => Platform::Es3,
            Glsl::Es100 => Platform::Es2,
            Glsl::Es100Mediump => Platform::Es2Mediump,
        }
    }

    /// The newest GLSL that it has.
    pub fn glsl(self) -> Glsl {
        match self {
            Platform::Gl33 => Glsl::V330,
            Platform::Gl21 => Glsl::V120,
            Platform::Es3 => Glsl::Es300,
            Platform::Es2 | Platform::Web => Glsl::Es100,
            Platform::Es2Mediump => Glsl::Es100Mediump,
        }
    }

    /// The GLSL in which shaders of the older kind are written for it.
    pub fn oldest_glsl(self) -> Glsl {
        match self {
            Platform::Gl33 => Glsl::V120,
            Platform::Es3 => Glsl::Es100,
            _ => self.glsl(),
        }
    }

    pub fn is_desktop(self) -> bool {
        !self.glsl().is_es()
    }

    pub fn title(self) -> &'static str {
        match self {
            Platform::Gl33 => "OpenGL 3.3",
            Platform::Gl21 => "OpenGL 2.1",
            Platform::Es3 => "OpenGL ES 3.0",
            Platform::Es2 => "OpenGL ES 2.0",
            Platform::Es2Mediump => "OpenGL ES 2.0 without highp",
            Platform::Web => "WebGL 1",
        }
    }
}

/// Who reads a shader.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Compiler {
    /// The glslang inside an engine, which sees a shader before a driver does.
    Validator,
    /// A GL driver, which gets the engine's text.
    Driver,
    /// ANGLE, which translates GLSL ES for a desktop and allows any loop.
    Angle,
    /// ANGLE in a browser, with the limits of WebGL 1.
    WebGl,
    /// Our own translation, to draw with.
    Translator,
}

/// The desktops for which GameMaker defines different macros.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Desktop {
    Windows,
    MacAndLinux,
}

/// One compilation of a shader, and all that decides its text.
#[derive(Debug, Clone, Copy)]
pub struct Build {
    pub platform: Platform,
    pub glsl: Glsl,
    pub compiler: Compiler,
    /// `None` where it makes no difference.
    pub desktop: Option<Desktop>,
}

impl Build {
    pub fn new(platform: Platform, glsl: Glsl, compiler: Compiler) -> Build {
        Build {
            platform,
            glsl,
            compiler,
            desktop: None,
        }
    }

    /// For drawing on a driver with this GLSL. Most desktop games run on Windows.
    pub fn for_drawing(glsl: Glsl) -> Build {
        Build {
            desktop: (!glsl.is_es()).then_some(Desktop::Windows),
            ..Build::new(Platform::of(glsl), glsl, Compiler::Translator)
        }
    }
}
