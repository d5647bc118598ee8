//! The two stages that a compiler is given: a shader, inside its dialect's prelude.

use std::collections::BTreeSet;

use super::outline::{Outline, Storage};
use super::prelude::MARKER;
use super::{Define, Glsl, Source, Stage};

pub struct Translation {
    pub vertex: Code,
    pub fragment: Code,
    /// Attribute names by location. Those from 3 on get no data, and read (0, 0, 0, 1).
    pub attributes: Vec<Option<String>>,
}

#[derive(Clone)]
pub struct Code {
    pub text: String,
    /// How many lines stand before the shader's own.
    pub prelude_lines: usize,
}

/// What a vertex carries, in the order of the locations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Position,
    TexCoord,
    Color,
}

/// The text that a driver with this GLSL is given.
pub fn translate(source: &Source, defines: &[Define], glsl: Glsl) -> Translation {
    let code = |stage| (source.dialect.translate)(source, defines, glsl, stage);
    let (vertex, fragment) = (code(Stage::Vertex), code(Stage::Fragment));
    let attributes = locate_attributes(&Outline::of(&vertex.text), source.dialect.attribute);
    Translation {
        vertex,
        fragment,
        attributes,
    }
}

impl Code {
    /// Puts `body` where the prelude has its marker, after the macros of `-D`.
    pub(super) fn new(prelude: &str, defines: &[Define], body: &str) -> Code {
        let (before, after) = prelude
            .split_once(MARKER)
            .expect("every prelude has the marker");
        let mut text = format!("{before}\n");
        text.extend(defines.iter().map(Define::directive));
        let prelude_lines = text.lines().count();
        text.extend([body, "\n", after]);
        Code {
            text,
            prelude_lines,
        }
    }
}

/// A `#define` for each flag that is set.
pub(super) fn define_flags(flags: &[(&str, bool)]) -> String {
    let set = flags.iter().filter(|(_, is_set)| *is_set);
    set.map(|(flag, _)| format!("#define {flag} 1\n")).collect()
}

fn locate_attributes(
    vertex: &Outline,
    meaning: fn(&str) -> Option<Attribute>,
) -> Vec<Option<String>> {
    let inputs = vertex
        .globals(Storage::Attribute)
        .chain(vertex.globals(Storage::In));
    let mut locations = vec![None; 3];
    let mut seen = BTreeSet::new();
    for name in inputs
        .map(|input| input.name)
        .filter(|name| seen.insert(*name))
    {
        // Our own vertex stages have the same names in every dialect.
        let attribute = match name {
            "qfx_Position" => Some(Attribute::Position),
            "qfx_TexCoord" => Some(Attribute::TexCoord),
            "qfx_Color" => Some(Attribute::Color),
            _ => meaning(name),
        };
        match attribute.map(|attribute| attribute as usize) {
            Some(location) if locations[location].is_none() => {
                locations[location] = Some(name.into())
            }
            _ => locations.push(Some(name.into())),
        }
    }
    locations
}
