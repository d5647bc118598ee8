//! Cuts a prelude down to what one shader needs, so that none of its names can get in the way.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::shader::glsl::outline::Outline;
use crate::shader::glsl::rewrite::Rewriter;

/// Removes each declaration outside the shader's lines that it does not need, or makes itself.
pub fn trim(text: &mut Rewriter, shader_lines: &Range<usize>) {
    let outline = text.outline;
    let is_the_shaders = |position: usize| shader_lines.contains(&outline.line(position));
    let (mut own_names, mut prelude_names) = (HashSet::new(), HashMap::new());
    for (name, position) in outline.global_names() {
        if is_the_shaders(position) {
            own_names.insert(name);
        } else {
            prelude_names.insert(position, name);
        }
    }
    let (own, prelude): (Vec<usize>, Vec<usize>) =
        (0..outline.tokens.len()).partition(|&position| is_the_shaders(position));
    let mut wanted: HashSet<&str> = own.iter().map(|&position| outline.at(position)).collect();
    wanted.insert("qfx_main");

    // A declaration can use only those before it, so one pass from the end finds all that is needed.
    for declaration in declarations(outline, &prelude).into_iter().rev() {
        let name = declaration.clone().find_map(|at| prelude_names.get(&at));
        if name.is_some_and(|name| own_names.contains(name) || !wanted.contains(name)) {
            text.remove(declaration);
        } else {
            wanted.extend(declaration.map(|position| outline.at(position)));
        }
    }
}

/// Each line of a prelude, with the further lines that its braces enclose.
fn declarations(outline: &Outline, prelude: &[usize]) -> Vec<Range<usize>> {
    let mut declarations: Vec<Range<usize>> = Vec::new();
    let mut depth = 0;
    for &position in prelude {
        match declarations.last_mut() {
            Some(open) if depth > 0 || outline.line(open.end - 1) == outline.line(position) => {
                open.end = position + 1
            }
            _ => declarations.push(position..position + 1),
        }
        depth += i32::from(outline.at(position) == "{") - i32::from(outline.at(position) == "}");
    }
    declarations
}
