//! A copy of a shader that counts the turns of its loops, and stops them at a limit.

use std::collections::HashSet;

use super::{Translation, in_harness, live_stage};
use crate::shader::dialects::Shader;
use crate::shader::glsl::outline::Outline;
use crate::shader::glsl::rewrite::Rewriter;
use crate::shader::glsl::scanner::clean;
use crate::shader::glsl::{Glsl, Refusal, Stage, define_flags};

const HARNESS: &str = include_str!("../../../glsl/prelude/loop-counter.glsl");

/// A loop's stage, and its line in that stage's text, counted from 0.
pub type Loop = (Stage, usize);

/// The counting copy of a translation, with its loops by number. `None` if it has no loop.
pub fn instrument(
    shader: &Shader,
    translation: &Translation,
    glsl: Glsl,
) -> Result<Option<(Translation, Vec<Loop>)>, Refusal> {
    let mut loops = Vec::new();
    let vertex = live_stage(shader, glsl, Stage::Vertex)?;
    let vertex_body = count_turns(vertex.split()[1], Stage::Vertex, &mut loops);
    let counts_vertices = !loops.is_empty();
    let fragment = live_stage(shader, glsl, Stage::Fragment)?;
    let fragment_body = count_turns(fragment.split()[1], Stage::Fragment, &mut loops);
    if loops.is_empty() {
        return Ok(None);
    }
    let harness = define_flags(&[("QFX_COUNTS_VERTICES", counts_vertices)]) + &clean(HARNESS);
    let mut counting = translation.clone();
    counting.fragment = in_harness(&fragment, &fragment_body, &harness);
    if counts_vertices {
        counting.vertex = in_harness(&vertex, &vertex_body, &harness);
    }
    Ok(Some((counting, loops)))
}

fn count_turns(body: &str, stage: Stage, loops: &mut Vec<Loop>) -> String {
    let outline = Outline::of(body);
    let mut text = Rewriter::new(&outline);
    let mut tails_of_do = HashSet::new();
    for (position, token) in outline.tokens.iter().enumerate() {
        let head = match token.text {
            "for" => position + 1,
            "while" if !tails_of_do.contains(&position) => position + 1,
            "do" => {
                let tail = outline.statement_end(position + 1) + 1;
                tails_of_do.insert(tail);
                tail + 1
            }
            // A pixel that is discarded could not tell how its loops ended.
            "discard" => {
                text.replace(position, "qfx_is_discarded = true");
                continue;
            }
            _ => continue,
        };
        if outline.at(head) != "(" {
            continue;
        }
        // The tokens on both sides of the condition.
        let (before, after) = if token.text == "for" {
            let first = outline.find_outside_brackets(head + 1, &[";"]);
            (first, outline.find_outside_brackets(first + 1, &[";"]))
        } else {
            (head, outline.closing(head))
        };
        let number = loops.len();
        loops.push((stage, token.line));
        text.prepend(position, &format!("{{ float qfx_run{number} = 0.0; "));
        text.append(before, if before + 1 == after { "(true" } else { "(" });
        text.prepend(
            after,
            &format!(") && qfx_turn({number}.0, qfx_run{number})"),
        );
        text.append(outline.statement_end(position), " }");
    }
    text.finish()
}
