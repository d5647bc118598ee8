//! Finds the options that change nothing, which are mostly typing mistakes.

use anyhow::{Result, bail};

use super::bindings::Feed;
use super::{Pipeline, Target, TextureOption};
use crate::shader::setting::Setting;
use crate::shader::uniforms::Applied;
use crate::system::terminal;

/// Fails on a name that no shader has, and warns of one that is there and unused.
pub fn check(pipelines: &[Pipeline]) -> Result<()> {
    let passes = || pipelines.iter().flat_map(|pipeline| &pipeline.passes);
    let options = || pipelines.iter().map(|pipeline| &pipeline.effect.options);
    for setting in distinct(options().flat_map(|options| &options.settings)) {
        check_setting(pipelines, setting)?;
    }
    for texture in distinct(options().flat_map(|options| &options.textures)) {
        check_texture(pipelines, texture)?;
    }
    for define in distinct(options().flat_map(|options| &options.defines)) {
        if !passes().any(|pass| pass.source.mentions(&define.name)) {
            terminal::warn(&format!(
                "-D {} changes nothing: no shader has that name in it",
                define.name
            ));
        }
    }
    if options().any(|options| options.dialect.is_some())
        && passes().all(|pass| matches!(pass.target, Target::Scene(_)))
    {
        terminal::warn("--dialect changes nothing: it is for shader files");
    }
    Ok(())
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}

fn check_setting(pipelines: &[Pipeline], setting: &Setting) -> Result<()> {
    let mut best = Applied::Undeclared;
    for Pipeline { effect, passes, .. } in pipelines {
        for &(index, applied) in passes.iter().flat_map(|pass| &pass.applied) {
            if effect.options.settings[index] == *setting {
                best = best.max(applied);
            }
        }
    }
    let name = &setting.name;
    match best {
        Applied::Set => {}
        Applied::OptimisedAway => warn_of_unused(name),
        Applied::Undeclared => {
            let passes = pipelines.iter().flat_map(|pipeline| &pipeline.passes);
            let known = passes.flat_map(|pass| pass.uniforms.names());
            bail!(
                "there is no uniform `{name}` to --set; {}",
                terminal::suggest(name, known)
            );
        }
    }
    Ok(())
}

fn check_texture(pipelines: &[Pipeline], texture: &TextureOption) -> Result<()> {
    let (mut takers, mut known) = (Vec::new(), Vec::new());
    for Pipeline { effect, passes, .. } in pipelines {
        for binding in passes.iter().flat_map(|pass| &pass.bindings) {
            if binding
                .given
                .iter()
                .any(|&index| effect.options.textures[index] == *texture)
            {
                takers.push(binding);
            }
            if !binding.name.is_empty() && !matches!(binding.feed, Feed::CanvasBelow) {
                known.push(binding.name.as_str());
            }
        }
    }
    match (takers.first(), &texture.name) {
        (Some(_), _) if takers.iter().any(|binding| binding.is_read) => {}
        (Some(binding), _) => warn_of_unused(&binding.name),
        (None, Some(name)) => {
            bail!(
                "there is no texture `{name}` (the first needs no name); {}",
                terminal::suggest(name, known)
            );
        }
        (None, None) => bail!(
            "{} takes {} texture(s), which leaves no place for {}",
            pipelines[0].effect.target,
            pipelines[0].passes[0]
                .bindings
                .iter()
                .filter(|binding| !binding.given.is_empty())
                .count(),
            texture.path.display()
        ),
    }
    Ok(())
}

fn warn_of_unused(name: &str) {
    terminal::warn(&format!(
        "`{name}` changes nothing: the driver optimised it away, as unused or constant"
    ));
}
