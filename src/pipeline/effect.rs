//! A target with its options, and the share of them that each pass gets.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::option_values::{Background, ForPass, Page, TextureOption};
use super::{Options, Target, effect_file};
use crate::base::geometry::Size;
use crate::gl::Blend;
use crate::picture;
use crate::scenes::Scene;
use crate::shader::Define;
use crate::shader::dialects::Subject;
use crate::shader::setting::Setting;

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
        let options = layers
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
        Ok(Effect {
            target: Target::parse(target)?,
            posts: options
                .posts
                .iter()
                .cloned()
                .map(Target::parse)
                .collect::<Result<_>>()?,
            argument,
            given: given.clone(),
            options,
            effect_files,
            stand_in: None,
        })
    }

    /// One target by itself. `options` have no posts.
    pub fn of(target: Target, options: Options) -> Effect {
        Effect {
            argument: target.argument(),
            given: options.clone(),
            target,
            posts: Vec::new(),
            options,
            effect_files: Vec::new(),
            stand_in: None,
        }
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
        [self.effect_files.clone(), shaders, self.options.images()].concat()
    }

    /// `--size`, or else that of an image, or of a user's sprite that would not fit. This needs no
    /// GL, so a window can open at it. A file that cannot be read is reported when it is loaded.
    pub fn canvas_size(&self) -> Size {
        let fitted = || match &self.target {
            Target::Image(path) => picture::size_on_disk(path).ok(),
            Target::Scene(_) => None,
            Target::File(_) | Target::Lua(..) => self
                .sprite_size()
                .filter(|size| !Size::CANVAS.rect().covers(size.rect())),
        };
        self.options.size.or_else(fitted).unwrap_or(Size::CANVAS)
    }

    fn sprite_size(&self) -> Option<Size> {
        let textures: Vec<&TextureOption> = self
            .plans()
            .next()?
            .textures()
            .map(|(_, texture)| texture)
            .collect();
        textures.first()?;
        let dialect = self.target.source(self.options.dialect).ok()?.dialect;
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
    ] {
        if let Some(number) = number.filter(|&number| number > last) {
            bail!(
                "{option} names pass {number}, and the last pass is {last}: the target is 0, and the first --post 1"
            );
        }
    }
    Ok(())
}

/// What one pass is made from.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub number: usize,
    /// The number to put in front of an option for this pass, unless it is the only one.
    pub label: Option<usize>,
    pub target: &'a Target,
    pub options: &'a Options,
    takes_values: bool,
}

impl<'a> Plan<'a> {
    pub fn is_post(self) -> bool {
        self.number > 0
    }

    pub fn is_last(self) -> bool {
        self.number == self.options.posts.len()
    }

    pub fn defines(self) -> &'a [Define] {
        if self.takes_values {
            &self.options.defines
        } else {
            &[]
        }
    }

    /// The `--set` options that reach this pass, each with its index among all of them.
    pub fn settings(self) -> impl Iterator<Item = (usize, &'a Setting)> {
        self.share_of(&self.options.settings)
    }

    /// The `--texture` options that reach this pass, each with its index among all of them.
    /// One with neither a name nor a number is for the target alone.
    pub fn textures(self) -> impl Iterator<Item = (usize, &'a TextureOption)> {
        let all = &self.options.textures;
        self.share_of(all).filter(move |(index, texture)| {
            !self.is_post() || texture.name.is_some() || all[*index].pass.is_some()
        })
    }

    pub fn background(self) -> Option<&'a Background> {
        self.share_of(&self.options.backgrounds)
            .last()
            .map(|(_, background)| background)
    }

    pub fn blend(self) -> Option<Blend> {
        self.share_of(&self.options.blends)
            .last()
            .map(|(_, blend)| *blend)
    }

    /// A post effect's sprite is the canvas below, which is on no page.
    pub fn page(self) -> Option<Page> {
        self.options
            .page
            .filter(|_| self.takes_values && !self.is_post())
    }

    fn share_of<T>(self, entries: &'a [ForPass<T>]) -> impl Iterator<Item = (usize, &'a T)> {
        let reaching = entries
            .iter()
            .enumerate()
            .filter(move |(_, entry)| self.takes_values && entry.reaches(self.number));
        reaching.map(|(index, entry)| (index, &entry.value))
    }
}
