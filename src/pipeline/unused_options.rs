//! Finds the options that change nothing, which are mostly typing mistakes.

use anyhow::{Result, bail};

use super::bindings::Feed;
use super::{ForPass, Pipeline, TextureOption};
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
        && !passes().any(|pass| pass.target.is_users_shader())
    {
        terminal::warn("--dialect changes nothing: it is for shader files");
    }
    for pipeline in pipelines {
        let options = &pipeline.effect.options;
        let backgrounds = options
            .backgrounds
            .iter()
            .map(|background| ("--background", background.pass));
        for (option, number) in
            backgrounds.chain(options.blends.iter().map(|blend| ("--blend", blend.pass)))
        {
            let mut reached = pipeline
                .passes
                .iter()
                .enumerate()
                .filter(|(index, _)| number.is_none_or(|number| number == *index));
            if !reached.any(|(_, pass)| pass.background.is_some()) {
                let name = pipeline.effect.name();
                terminal::warn(&format!(
                    "{option} changes nothing in {name}: it is for an image, or a LÖVE or GameMaker shader of your own"
                ));
            }
        }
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

fn check_setting(pipelines: &[Pipeline], setting: &ForPass<Setting>) -> Result<()> {
    let mut best = Applied::Undeclared;
    for Pipeline { effect, passes, .. } in pipelines {
        for &(index, applied) in passes.iter().flat_map(|pass| &pass.applied) {
            if effect.options.settings[index] == *setting {
                best = best.max(applied);
            }
        }
    }
    let name = &setting.value.name;
    match best {
        Applied::Set => {}
        Applied::OptimisedAway => warn_of_unused(name),
        Applied::Undeclared => {
            let passes = pipelines
                .iter()
                .flat_map(|pipeline| pipeline.passes.iter().enumerate());
            let known = passes
                .filter(|(number, _)| setting.reaches(*number))
                .flat_map(|(_, pass)| pass.uniforms.names());
            bail!(
                "there is no uniform `{name}` to --set{}; {}",
                place(setting),
                terminal::suggest(name, known)
            );
        }
    }
    Ok(())
}

fn check_texture(pipelines: &[Pipeline], texture: &ForPass<TextureOption>) -> Result<()> {
    let (mut takers, mut known) = (Vec::new(), Vec::new());
    for Pipeline { effect, passes, .. } in pipelines {
        let reached = passes
            .iter()
            .enumerate()
            .filter(|(number, _)| texture.reaches(*number));
        for binding in reached.flat_map(|(_, pass)| &pass.bindings) {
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
    match (takers.first(), &texture.value.name) {
        (Some(_), _) if takers.iter().any(|binding| binding.is_read) => {}
        (Some(binding), _) => warn_of_unused(&binding.name),
        (None, Some(name)) => {
            bail!(
                "there is no texture `{name}`{} (the first needs no name); {}",
                place(texture),
                terminal::suggest(name, known)
            );
        }
        (None, None) => {
            let mut passes = pipelines
                .iter()
                .filter_map(|pipeline| pipeline.passes.get(texture.pass.unwrap_or(0)));
            let pass = passes.next().unwrap_or(&pipelines[0].passes[0]);
            let count = pass
                .bindings
                .iter()
                .filter(|binding| !binding.given.is_empty())
                .count();
            bail!(
                "{} takes {count} texture(s), which leaves no place for {}",
                pass.target,
                texture.value
            );
        }
    }
    Ok(())
}

fn warn_of_unused(name: &str) {
    terminal::warn(&format!(
        "`{name}` changes nothing: the driver optimised it away, as unused or constant"
    ));
}

fn place<T>(option: &ForPass<T>) -> String {
    option
        .pass
        .map_or(String::new(), |number| format!(" in pass {number}"))
}
