//! The words on which real compilers and glslang disagree.
//!
//! They were found by giving every word that glslang knows, as a variable's name, to LÖVE on Mesa
//! and to Chromium. A test does so again, with `tests/judges/words.txt`.

use crate::shader::dialects::{Build, Compiler};
use crate::shader::glsl::Glsl;

/// Keywords of later extensions, which glslang reserves even where those are off.
const FREE_EVERYWHERE: &str = "tileImageEXT devicecoherent nonprivate queuefamilycoherent \
    shadercallcoherent subgroupcoherent workgroupcoherent";
const FREE_IN_ANGLE: &str = "isamplerCubeArray samplerCubeArray samplerCubeArrayShadow \
    usamplerCubeArray active case common filter partition";
/// In LÖVE's older glslang.
const RESERVED_IN_VALIDATOR: &str = "dmat2 dmat2x2 dmat2x3 dmat2x4 dmat3 dmat3x2 dmat3x3 dmat3x4 \
    dmat4 dmat4x2 dmat4x3 dmat4x4";
const RESERVED_IN_MODERN_DRIVERS: &str = "iimage2DMS iimage2DMSArray iimageCubeArray image2DMS \
    image2DMSArray imageCubeArray uimage2DMS uimage2DMSArray uimageCubeArray";

/// Whether the real compiler takes as a name a word that glslang refuses.
pub fn is_free(word: &str, build: Build) -> bool {
    let is_angle = matches!(build.compiler, Compiler::Angle | Compiler::WebGl);
    // Drivers keep `shared` for themselves only inside `layout(...)`.
    let is_shared = word == "shared" && build.glsl.is_modern();
    is_shared || is_among(word, FREE_EVERYWHERE) || (is_angle && is_among(word, FREE_IN_ANGLE))
}

/// Whether the real compiler refuses as a name a word that glslang takes.
pub fn is_reserved(word: &str, build: Build) -> bool {
    match (build.compiler, build.glsl) {
        (Compiler::Validator, _) => is_among(word, RESERVED_IN_VALIDATOR),
        (Compiler::Angle | Compiler::WebGl, _) => word == "samplerExternalOES",
        (Compiler::Driver, Glsl::V330) if word == "row_major" => true,
        (Compiler::Driver, Glsl::V330 | Glsl::Es300) => is_among(word, RESERVED_IN_MODERN_DRIVERS),
        (Compiler::Driver, Glsl::Es100) => word == "sampler2DArray",
        _ => false,
    }
}

fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}
