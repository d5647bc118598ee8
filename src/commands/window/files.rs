//! The window's files: what several mean together, given or dropped, and names for new ones.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::pipeline::{Effect, ForPass, Options, Target, TextureOption, effect_file};

/// The first that is no image plays, further shaders run over it, and the images are its textures.
/// Of images alone, the first is shown.
pub fn effect_of(files: Vec<OsString>, options: &Options) -> Result<Effect> {
    let (mut images, mut others) = sort(files);
    let target = match (others.is_empty(), images.is_empty()) {
        (false, _) => others.remove(0),
        (true, false) => images.remove(0).into(),
        (true, true) => "planet".into(),
    };
    let mut options = options.clone();
    options
        .textures
        .splice(..0, images.into_iter().map(as_texture));
    options.posts.splice(..0, others);
    Effect::parse(target, &options)
}

/// A dropped shader starts afresh, on the picture that is showing. A dropped image takes that
/// picture's place.
pub fn after_drop(
    current: &Effect,
    files: Vec<OsString>,
    command_line: &Options,
) -> Result<Effect> {
    let (images, others) = sort(files);
    let Some(first) = others.first() else {
        if matches!(current.target, Target::Image(_)) {
            return effect_of(
                images.into_iter().map(Into::into).collect(),
                &current.options,
            );
        }
        let dropped = Options {
            textures: images.into_iter().map(as_texture).collect(),
            ..Options::default()
        };
        return Effect::parse(current.name().into(), &dropped.over(current.given.clone()));
    };
    let mut options = Options {
        time: command_line.time,
        size: command_line.size,
        no_text: command_line.no_text,
        filter: command_line.filter,
        wrap: command_line.wrap,
        ..Options::default()
    };
    if images.is_empty() && !effect_file::is_one(Path::new(first)) {
        options.textures.extend(picture_of(current).map(as_texture));
    }
    effect_of(
        others
            .into_iter()
            .chain(images.into_iter().map(Into::into))
            .collect(),
        &options,
    )
}

/// The first path in the current folder that is free, of those that `name` makes from the target's
/// stem and a count.
pub fn free_path(target: &str, name: impl Fn(&str, u32) -> String) -> Result<PathBuf> {
    let stem = Path::new(target).file_stem().unwrap_or_default();
    (1..=u32::MAX)
        .map(|count| PathBuf::from(name(&stem.to_string_lossy(), count)))
        .find(|path| path.symlink_metadata().is_err())
        .context("every name is taken")
}

/// The images, and the rest. A vertex and a fragment file that belong together count once.
fn sort(files: Vec<OsString>) -> (Vec<PathBuf>, Vec<OsString>) {
    let (mut images, mut others, mut partners) = (Vec::new(), Vec::new(), Vec::<PathBuf>::new());
    for file in files {
        match Target::parse(file.clone()) {
            Ok(Target::Image(path)) => images.push(path),
            Ok(Target::File(path)) if partners.contains(&path) => {}
            Ok(target @ Target::File(_)) if target.files().len() > 1 => {
                partners.extend(target.files());
                others.push(file);
            }
            _ => others.push(file),
        }
    }
    (images, others)
}

fn picture_of(effect: &Effect) -> Option<PathBuf> {
    match &effect.target {
        Target::Image(path) => Some(path.clone()),
        _ => effect
            .options
            .textures
            .iter()
            .find(|texture| texture.value.name.is_none())
            .map(|texture| texture.value.path.clone()),
    }
}

fn as_texture(path: PathBuf) -> ForPass<TextureOption> {
    ForPass {
        pass: None,
        value: TextureOption::unnamed(path),
    }
}
