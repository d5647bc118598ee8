//! LÖVE finds a stage by searching the raw text, comments and all, for the head of its function.

use super::Part;
use crate::shader::glsl::scanner::is_odd_space;

/// How LÖVE enters the pixel stage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PixelEntry {
    /// `vec4 effect(...)`.
    Returning,
    /// `void effect()`.
    Writing,
    /// `void effects(...)`, which only LÖVE 0.10 has.
    Old,
}

impl Part {
    pub fn pixel_entry(&self) -> Option<PixelEntry> {
        let heads = [
            ("vec4", "effect", PixelEntry::Returning),
            ("void", "effect", PixelEntry::Writing),
            ("void", "effects", PixelEntry::Old),
        ];
        heads
            .into_iter()
            .find(|(returns, name, _)| has_head(&self.original, returns, name))
            .map(|(.., entry)| entry)
    }

    pub fn has_vertex_entry(&self) -> bool {
        has_head(&self.original, "vec4", "position")
    }

    /// Whether it has a function that only LÖVE 12 looks for, which it does outside comments.
    pub fn has_love_12_entry(&self) -> bool {
        ["pixelmain", "vertexmain", "computemain"]
            .iter()
            .any(|name| has_head(&self.cleaned, "void", name))
    }
}

fn has_head(text: &str, returns: &str, name: &str) -> bool {
    let is_space = |character: char| character.is_whitespace() || is_odd_space(character);
    text.match_indices(returns).any(|(start, _)| {
        let after_type = text[start + returns.len()..].strip_prefix(is_space);
        let after_name =
            after_type.and_then(|rest| rest.trim_start_matches(is_space).strip_prefix(name));
        after_name.is_some_and(|rest| rest.trim_start_matches(is_space).starts_with('('))
    })
}
