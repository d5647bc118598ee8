//! Cuts a prelude down to what one shader needs, so that none of its names can get in the way.

use std::collections::HashSet;
use std::ops::Range;

use super::outline::Outline;
use super::rewrite::Rewriter;

/// Where a prelude takes the text that it surrounds.
pub const MARKER: &str = "#pragma shader";

/// Removes each top-level declaration that `shader` does not need, or that it makes itself.
pub fn trim(prelude: &mut Rewriter, shader: &Outline) {
    let outline = prelude.outline;
    // The shader's own `main` has been renamed.
    let taken: HashSet<&str> = shader
        .global_names()
        .map(|(name, _)| name)
        .filter(|&name| name != "main")
        .collect();
    // A shader's macro may be built on the variable that it hides, so it displaces only a macro.
    let macros: HashSet<&str> = shader.defines().map(|define| define.subject).collect();
    let defines = outline
        .defines()
        .map(|define| (define.subject, define.tokens.start));
    let declared: Vec<(&str, usize)> = outline.global_names().chain(defines).collect();
    let mut wanted = shader.words();
    wanted.insert("main");

    let mut unused: Vec<(Range<usize>, Option<&str>)> = Vec::new();
    for item in items(outline) {
        let name = declared
            .iter()
            .find(|(_, position)| item.contains(position))
            .map(|(name, _)| *name);
        let is_macro = outline.tokens[item.start].in_directive;
        if name.is_some_and(|name| taken.contains(name) || (is_macro && macros.contains(name))) {
            prelude.remove(item);
        } else {
            unused.push((item, name));
        }
    }
    // Keeping one item can make others necessary.
    loop {
        let kept: Vec<_> = unused
            .extract_if(.., |(_, name)| {
                name.is_none_or(|name| wanted.contains(name))
            })
            .collect();
        if kept.is_empty() {
            break;
        }
        wanted.extend(
            kept.into_iter()
                .flat_map(|(item, _)| item)
                .map(|position| outline.at(position)),
        );
    }
    for (item, _) in unused {
        prelude.remove(item);
    }
}

/// Each line, with the further lines that its braces enclose.
fn items(outline: &Outline) -> Vec<Range<usize>> {
    let mut items = Vec::new();
    let (mut start, mut depth) = (0, 0);
    for (position, token) in outline.tokens.iter().enumerate() {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        if depth == 0
            && outline
                .tokens
                .get(position + 1)
                .is_none_or(|next| next.line != token.line)
        {
            items.push(start..position + 1);
            start = position + 1;
        }
    }
    items
}
