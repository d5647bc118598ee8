//! The `driver` column: does this machine's driver compile, link and draw it?

use anyhow::Result;

use super::report::Verdict;
use super::trial::{self, Trial};
use super::worker::Answer;
use crate::base::geometry::Size;
use crate::pipeline::Pass;
use crate::shader::Refusal;

/// Any picture shows that a shader draws, unless the user has given it one of their own.
const SMALL_CANVAS: Size = Size::new(64, 48);

pub fn check(trial: &mut Trial) -> Result<Answer> {
    let (renderer, mut effect) = (trial.renderer, trial.effect.clone());
    if effect.options.textures.is_empty() && effect.target.is_users_shader() {
        effect.options.size.get_or_insert(SMALL_CANVAS);
    }
    let mut pipeline = trial.load(&effect)?;
    // A loop may be endless only for want of a value.
    let most_turns = pipeline.most_turns;
    let mut drawn = Ok(());
    for values in trial::value_sets(&pipeline) {
        trial::apply(&values, &mut pipeline)?;
        pipeline.most_turns = most_turns;
        drawn = pipeline.draw(renderer, &pipeline.frame(0.0));
        if !drawn.as_ref().is_err_and(|error| error.is::<Refusal>()) {
            break;
        }
    }
    drawn?;
    renderer.device().finish();
    renderer.device().check()?;

    let passes = &trial.previous.insert(pipeline).passes;
    let users = passes.iter().filter(|pass| pass.target.is_users_shader());
    let said = passes.iter().flat_map(|pass| &pass.diagnostics);
    let mut answer = Answer::from(Verdict::Yes);
    answer.notes = users.flat_map(Pass::dropped_uniforms).collect();
    answer.instructions = said.filter_map(|said| said.instructions).max();
    Ok(answer)
}
