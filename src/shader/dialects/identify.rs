//! Finds out which dialect a text is in.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail};

use super::gamemaker::{self, GAMEMAKER};
use super::love::LOVE;
use super::sandbox::SANDBOX;
use super::shadertoy::SHADERTOY;
use super::{ALL, Dialect};
use crate::shader::glsl::Define;
use crate::shader::glsl::outline::Outline;
use crate::shader::glsl::preprocessor::preprocess;
use crate::shader::glsl::scanner::{clean, drop_half_characters};
use crate::shader::source::{NotAShader, Source};
use crate::system::files;

/// Enough of the engines' macros to reach an entry point, and to read its parameters.
const MACROS: &str = "#define GL_ES 1\n#define PIXEL\n#define Image sampler2D\n";
/// A text without any of these is in some other language.
const GLSL_WORDS: &str = "vec2 vec3 vec4 mat2 mat3 mat4 sampler2D Image Texel uniform extern \
    varying gl_FragColor define number mediump highp";

/// GameMaker's own files leave no doubt. This also cuts Studio 1.4's single file in two.
pub fn by_project(source: &mut Source) -> Option<&'static Dialect> {
    if let Some([vertex, fragment]) = gamemaker::split_studio_file(&source.main) {
        (source.vertex, source.main) = (Some(vertex), fragment);
        return Some(&GAMEMAKER);
    }
    source.gamemaker_language.map(|_| &GAMEMAKER)
}

/// The dialect, and whether the text has an entry point.
pub fn by_contents(
    source: &Source,
    forced: Option<&'static Dialect>,
    defines: &[Define],
) -> Result<(&'static Dialect, bool)> {
    let parts = source.vertex.iter().chain([&source.main]);
    let texts: Vec<String> = parts
        .map(|part| clean(&drop_half_characters(&part.original)))
        .collect();
    let (file, whole) = (&source.main.file, texts.join("\n"));
    let written = Outline::of(&whole);
    let words = written.words();
    if let Some(language) = foreign_language(&written, &words) {
        bail!(NotAShader(format!(
            "{file} is {language}, which quadfx does not run; give it a file of plain GLSL"
        )));
    }

    let mut macros = MACROS.to_owned();
    macros.extend(defines.iter().map(Define::directive));
    // A text that is past a limit is refused when it is compiled.
    let live: Vec<String> = texts
        .iter()
        .map(|text| preprocess(&macros, text).unwrap_or_default())
        .collect();
    // An entry point may also stand in a branch that only another stage or host takes.
    let recognised = recognise(&Outline::of(&live.join("\n")), &words)
        .or_else(|| recognise(&written, &words))
        .or_else(|| source.main.pixel_entry().map(|_| &LOVE));

    let is_glsl = GLSL_WORDS.split(' ').any(|word| words.contains(word))
        || written.functions.iter().any(|found| found.body.is_some());
    match forced.or(recognised) {
        Some(dialect) => Ok((dialect, recognised.is_some())),
        None if is_glsl => Ok((likeliest(file, &words), false)),
        None => bail!(NotAShader(format!(
            "{file} has no `effect`, `mainImage` or `main` function, nor any other GLSL"
        ))),
    }
}

fn recognise(outline: &Outline, words: &HashSet<&str>) -> Option<&'static Dialect> {
    ALL.into_iter()
        .find(|dialect| (dialect.recognises)(outline, words))
}

/// For a text without an entry point.
fn likeliest(file: &str, words: &HashSet<&str>) -> &'static Dialect {
    if files::has_extension(Path::new(file), "fsh") || words.contains("gm_BaseTexture") {
        &GAMEMAKER
    } else if words.contains("iResolution") || words.contains("iTime") {
        &SHADERTOY
    } else if words.contains("gl_FragColor") {
        &SANDBOX
    } else {
        &LOVE
    }
}

/// The name of the text's language, if that is plainly not GLSL.
fn foreign_language(outline: &Outline, words: &HashSet<&str>) -> Option<&'static str> {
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
