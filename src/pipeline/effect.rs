//! A target with its options.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::option_values::{Scale, TextureOption};
use super::plan::Plan;
use super::sprite_resource::first_frame;
use super::{ForPass, Options, Target, effect_file};
use crate::base::geometry::Size;
use crate::picture;
use crate::scenes::Scene;
use crate::shader::Shader;
use crate::shader::dialects::{Arithmetic, Subject};
use crate::shader::source::project::LoveConfig;

/// How many `.quadfx` files may name each other in a row.
const DEEPEST_FILES: usize = 16;

/// All that decides what a pipeline draws.
#[derive(Clone)]
pub struct Effect {
    /// The target as the user gave it, which may be a `.quadfx` file, and the options beside it.
    pub argument: OsString,
    pub given: Options,
    pub target: Target,
    pub posts: Vec<Target>,
    /// The given options over those of the `.quadfx` files.
    pub options: Options,
    effect_files: Vec<PathBuf>,
    /// A scene that is shown in the target's place. It takes none of the target's values.
    stand_in: Option<&'static Scene>,
    /// Shaders that take the place of the files' own, by the number of their pass.
    replacements: BTreeMap<usize, Shader>,
}

impl Effect {
    /// Reads a target as the command line gives it.
    pub fn parse(argument: OsString, given: &Options) -> Result<Effect> {
        let (mut target, mut layers, mut effect_files) =
            (argument.clone(), vec![given.clone()], Vec::<PathBuf>::new());
        while effect_file::is_one(Path::new(&target)) {
            let path = PathBuf::from(target);
            let is_this =
                |earlier: &PathBuf| same_file::is_same_file(earlier, &path).unwrap_or(false);
            ensure!(
                !effect_files.iter().any(is_this),
                "{} names itself as its target; name a scene, a shader or an image",
                path.display()
            );
            ensure!(
                effect_files.len() < DEEPEST_FILES,
                "the limit is {DEEPEST_FILES} .quadfx files that name each other"
            );
            let options;
            (target, options) = effect_file::read(&path)?;
            layers.push(options);
            effect_files.push(path);
        }
        let mut options = layers
            .into_iter()
            .rfold(Options::default(), |under, layer| layer.over(under));
        if let Some(post) = options
            .posts
            .iter()
            .find(|post| effect_file::is_one(Path::new(post)))
        {
            bail!(
                "--post takes a shader, and {} is a whole effect, which can only be the target",
                post.display()
            );
        }
        check_pass_numbers(&options)?;
        for image in options.images_mut() {
            *image = first_frame(image).unwrap_or(image.clone());
        }
        let posts = options.posts.iter().cloned().map(Target::parse);
        Ok(Effect {
            posts: posts.collect::<Result<_>>()?,
            argument,
            given: given.clone(),
            effect_files,
            ..Effect::of(Target::parse(target)?, options)
        })
    }

    /// One target by itself. `options` have no posts.
    pub fn of(target: Target, mut options: Options) -> Effect {
        let given = options.clone();
        if let Target::Lua(path, _) = &target {
            options.gamma_correct |= LoveConfig::of_game_with(path).is_gamma_correct;
        }
        Effect {
            argument: target.argument(),
            given,
            target,
            posts: Vec::new(),
            options,
            effect_files: Vec::new(),
            stand_in: None,
            replacements: BTreeMap::new(),
        }
    }

    /// The same, with another shader in one pass.
    pub fn with_shader(mut self, pass: usize, shader: Shader) -> Effect {
        self.replacements.insert(pass, shader);
        self
    }

    /// The same, with every shader computing in this way.
    pub fn with_arithmetic(&self, arithmetic: Arithmetic) -> Result<Effect> {
        let mut effect = self.clone();
        for plan in self.plans() {
            let shader = plan.shader()?;
            effect = effect.with_shader(
                plan.number,
                Shader {
                    arithmetic,
                    ..shader
                },
            );
        }
        Ok(effect)
    }

    /// The same, from its `.quadfx` files as they are now.
    pub fn reread(&self) -> Result<Effect> {
        let effect = Effect::parse(self.argument.clone(), &self.given)?;
        Ok(match self.stand_in {
            Some(scene) => effect.with_scene(scene),
            None => effect,
        })
    }

    /// The same post effects, over a scene.
    pub fn with_scene(self, scene: &'static Scene) -> Effect {
        match self.target {
            Target::Scene(target) if target.name == scene.name => self,
            _ => Effect {
                target: Target::Scene(scene),
                stand_in: Some(scene),
                ..self
            },
        }
    }

    pub fn has_stand_in(&self) -> bool {
        self.stand_in.is_some()
    }

    /// As the user gave it.
    pub fn name(&self) -> String {
        self.stand_in.map_or_else(
            || self.argument.display().to_string(),
            |scene| scene.name.into(),
        )
    }

    /// Every file that the effect may be read from.
    pub fn files(&self) -> Vec<PathBuf> {
        let shaders = self.plans().flat_map(|plan| plan.target.files()).collect();
        [self.effect_files.clone(), shaders, self.options.files()].concat()
    }

    /// `--size`, or else that of an image, or of a user's sprite that would not fit. This needs no
    /// GL, so a window can open at it. A file that cannot be read is reported when it is loaded.
    pub fn canvas_size(&self) -> Size {
        self.options
            .size
            .or_else(|| self.fitted_size())
            .unwrap_or(Size::CANVAS)
    }

    fn fitted_size(&self) -> Option<Size> {
        let size = match &self.target {
            Target::Image(path) => picture::size_on_disk(path).ok()?,
            Target::Scene(_) => return None,
            Target::File(_) | Target::Lua(..) => self.sprite_size()?,
        };
        let is_image = matches!(self.target, Target::Image(_));
        let size = match self.plans().next()?.scale() {
            Some(Scale::Times(factor)) => size.scaled(factor),
            Some(Scale::Fill) if !is_image => return None,
            _ => size,
        };
        (is_image || !Size::CANVAS.rect().covers(size.rect())).then_some(size)
    }

    fn sprite_size(&self) -> Option<Size> {
        let textures: Vec<&TextureOption> = self
            .plans()
            .next()?
            .textures()
            .map(|(_, texture)| texture)
            .collect();
        textures.first()?;
        let dialect = self.plans().next()?.shader().ok()?.dialect;
        let by_name = textures.iter().rfind(|texture| {
            texture.name.is_some() && texture.name.as_deref() == dialect.samplers.first().copied()
        });
        let sprite = by_name.or_else(|| textures.iter().find(|texture| texture.name.is_none()))?;
        picture::size_on_disk(&sprite.path)
            .ok()
            .filter(|_| dialect.subject == Subject::Sprite)
    }

    /// The target's pass, then one for each `--post`.
    pub fn plans(&self) -> impl Iterator<Item = Plan<'_>> {
        let targets = [&self.target].into_iter().chain(&self.posts);
        targets.enumerate().map(|(number, target)| Plan {
            number,
            label: (!self.posts.is_empty()).then_some(number),
            target,
            options: &self.options,
            replacement: self.replacements.get(&number),
            takes_values: number > 0 || self.stand_in.is_none(),
        })
    }
}

fn check_pass_numbers(options: &Options) -> Result<()> {
    fn highest<T>(entries: &[ForPass<T>]) -> Option<usize> {
        entries.iter().filter_map(|entry| entry.pass).max()
    }
    let last = options.posts.len();
    for (option, number) in [
        ("--set", highest(&options.settings)),
        ("--texture", highest(&options.textures)),
        ("--blend", highest(&options.blends)),
        ("--background", highest(&options.backgrounds)),
        ("--scale", highest(&options.scales)),
        ("--tint", highest(&options.tints)),
        ("--prepend", highest(&options.prepends)),
    ] {
        if let Some(number) = number.filter(|&number| number > last) {
            bail!(
                "{option} names pass {number}, and the last pass is {last}: the target is 0, and the first --post 1"
            );
        }
    }
    Ok(())
}
