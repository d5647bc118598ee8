//! Finds the options that change nothing, which are mostly typing mistakes.

use anyhow::{Result, bail};

use super::bindings::Feed;
use super::report::SEND_FAILS;
use super::{ForPass, Pipeline, TextureOption};
use crate::system::terminal;
use crate::uniforms::setting::Setting;
use crate::uniforms::{Applied, root};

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
        if !passes().any(|pass| pass.shader.mentions(&define.name)) {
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
    if options().any(|options| !options.prepends.is_empty())
        && !passes().any(|pass| pass.target.is_users_shader())
    {
        terminal::warn("--prepend changes nothing: it is for shader files");
    }
    for pipeline in pipelines {
        let options = &pipeline.effect.options;
        check_sprite_option(pipeline, "--background", &options.backgrounds, None);
        check_sprite_option(pipeline, "--blend", &options.blends, None);
        check_sprite_option(pipeline, "--scale", &options.scales, Some(0));
        check_sprite_option(pipeline, "--tint", &options.tints, Some(0));
    }
    Ok(())
}

/// `usual_pass` is the one that an entry without a number is for, unless it is for all.
fn check_sprite_option<T>(
    pipeline: &Pipeline,
    option: &str,
    entries: &[ForPass<T>],
    usual_pass: Option<usize>,
) {
    for entry in entries {
        let reached = match entry.pass.or(usual_pass) {
            Some(number) => &pipeline.passes[number..=number],
            None => &pipeline.passes,
        };
        if reached.iter().all(|pass| pass.sprite.is_none()) {
            let name = pipeline.effect.name();
            terminal::warn(&format!(
                "{option} changes nothing in {name}: it is for an image, or a LÖVE or GameMaker shader of your own"
            ));
        }
    }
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
        Applied::OptimisedAway => warn_of_unused(pipelines, name),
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
        (Some(binding), _) => warn_of_unused(pipelines, &binding.name),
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

fn warn_of_unused(pipelines: &[Pipeline], name: &str) {
    let mut passes = pipelines.iter().flat_map(|pipeline| &pipeline.passes);
    let is_loves = passes.any(|pass| {
        let prefix = format!("`{}`", root(name));
        pass.target.is_users_shader()
            && pass
                .dropped_uniforms()
                .iter()
                .any(|note| note.contains(&prefix))
    });
    terminal::warn(&match is_loves {
        true => format!("`{name}` changes nothing: it is unused, {SEND_FAILS}"),
        false => {
            format!("`{name}` changes nothing: the driver optimised it away, as unused or constant")
        }
    });
}

fn place<T>(option: &ForPass<T>) -> String {
    option
        .pass
        .map_or(String::new(), |number| format!(" in pass {number}"))
}
