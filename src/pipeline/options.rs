//! The options that go with a target, in every command and in a `.quadfx` file.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::option_values::{
    Background, ForPass, Page, Scale, TextureOption, parse_point, parse_time, parse_tint, quoted,
};
use crate::base::color::Color;
use crate::base::frame::{Drag, FrameInputs};
use crate::base::geometry::{Point, Size};
use crate::gl::{Blend, Filter, GlChoice, GlVersion, Wrap};
use crate::scenes;
use crate::shader::Define;
use crate::shader::dialects::Dialect;
use crate::uniforms::setting::Setting;

/// Nothing here has a default, so that what is given can win over a `.quadfx` file.
#[derive(Args, Clone, Default)]
#[command(
    next_help_heading = "Options for the target (PASS is 0 for the target, 1 for the first --post)"
)]
pub struct Options {
    /// The moment to draw, or to start from [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, allow_hyphen_values = true)]
    pub time: Option<f64>,

    /// The mouse in canvas pixels, y down [default: the centre]
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    pub mouse: Option<Point>,

    /// An image for the next slot, or for the slot or sampler NAME
    #[arg(long = "texture", value_name = "[PASS:][NAME=]FILE", value_parser = for_pass(TextureOption::parse))]
    pub textures: Vec<ForPass<TextureOption>>,

    /// A uniform's value. Each V is a number, FROM..TO@SECONDS, mouse.x, mouse.y or #RRGGBB[AA]
    #[arg(long = "set", value_name = "[PASS:]NAME=V[,V...]")]
    pub settings: Vec<ForPass<Setting>>,

    /// A macro; it replaces the shader's own
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub defines: Vec<Define>,

    /// Text that the game puts before the shader; repeatable
    #[arg(long = "prepend", value_name = "[PASS:]FILE", value_parser = for_pass(|path| Ok(PathBuf::from(path))))]
    pub prepends: Vec<ForPass<PathBuf>>,

    /// water-post or a shader, run over the finished canvas; repeatable
    #[arg(long = "post", value_name = "TARGET")]
    pub posts: Vec<OsString>,

    /// What a sprite is drawn over [default: black]
    #[arg(long = "background", value_name = "[PASS:]FILE|#RRGGBB", value_parser = for_pass(Background::parse))]
    pub backgrounds: Vec<ForPass<Background>>,

    /// alpha, premultiplied, add, multiply or replace: how a sprite is blended, as in LÖVE [default: alpha]
    #[arg(long = "blend", value_name = "[PASS:]MODE")]
    pub blends: Vec<ForPass<Blend>>,

    /// Draw the target's sprite N times its size, or over the whole canvas
    #[arg(
        long = "scale",
        value_name = "[PASS:]N|fill",
        allow_hyphen_values = true
    )]
    pub scales: Vec<ForPass<Scale>>,

    /// The vertex colour of the target's sprite, as LÖVE's setColor gives it [default: white]
    #[arg(long = "tint", value_name = "[PASS:]#RRGGBB[AA]", value_parser = for_pass(parse_tint))]
    pub tints: Vec<ForPass<Color>>,

    /// Draw as LÖVE does with t.gammacorrect [default: as a Lua target's conf.lua says]
    #[arg(long)]
    pub gamma_correct: bool,

    /// Put the sprite at X,Y on a transparent texture page of this size
    #[arg(long, value_name = "WxH+X+Y")]
    pub page: Option<Page>,

    /// The size of the canvas [default: 640x480, or that of an image or of a larger sprite]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,

    /// Leave out all text
    #[arg(long)]
    pub no_text: bool,

    /// How textures are filtered [default: linear, but mipmap for Shadertoy]
    #[arg(long)]
    pub filter: Option<Filter>,

    /// What lies beyond a texture's edge [default: clamp, but repeat for Shadertoy]
    #[arg(long)]
    pub wrap: Option<Wrap>,

    /// love, gamemaker, sandbox, shadertoy, unity or glsl [default: found from the file]
    #[arg(long, value_parser = Dialect::named)]
    pub dialect: Option<&'static Dialect>,

    /// The OpenGL to use [default: auto, the first of them that works]
    #[arg(long, value_name = "VERSION")]
    pub gl: Option<GlChoice>,
}

fn for_pass<T: Clone + Send + Sync + 'static>(
    parse: fn(OsString) -> Result<T, String>,
) -> impl TypedValueParser<Value = ForPass<T>> {
    OsStringValueParser::new().try_map(move |text| ForPass::parse(text, parse))
}

impl Options {
    /// Reads a command line that holds only these options.
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Options, clap::Error> {
        let command = Options::augment_args(clap::Command::new("options").no_binary_name(true));
        clap::FromArgMatches::from_arg_matches(&command.try_get_matches_from(words)?)
    }

    /// The version that `--gl` forces, if any.
    pub fn gl_version(&self) -> Option<GlVersion> {
        self.gl.and_then(|choice| choice.0)
    }

    /// The inputs of the frame that comes `seconds` after `--time`, on a canvas of this size.
    pub fn frame(&self, size: Size, seconds: f64) -> FrameInputs {
        FrameInputs {
            size,
            time: self.time.unwrap_or(0.0) + seconds,
            mouse: self.mouse.unwrap_or(size.rect().centre()),
            // `--mouse` stands for a click there too.
            drag: self.mouse.map(|at| Drag {
                from: at,
                to: at,
                is_held: false,
            }),
        }
    }

    /// These options, filled up from `others`. In the lists of the result the last entry wins, so
    /// ours come last, and a value for one pass after one for all.
    pub fn over(mut self, mut others: Options) -> Options {
        fn join<T>(mut first: Vec<ForPass<T>>, mut last: Vec<ForPass<T>>) -> Vec<ForPass<T>> {
            last.sort_by_key(|entry| entry.pass.is_some());
            first.append(&mut last);
            first
        }
        // Images without a name go by their order, so ours take the places of the first of theirs.
        let is_unnamed = |texture: &ForPass<TextureOption>| {
            texture.pass.is_none() && texture.value.name.is_none()
        };
        for theirs in others
            .textures
            .iter_mut()
            .filter(|texture| is_unnamed(texture))
        {
            if let Some(index) = self.textures.iter().position(is_unnamed) {
                *theirs = self.textures.remove(index);
            }
        }
        others
            .defines
            .retain(|theirs| self.defines.iter().all(|ours| ours.name != theirs.name));
        Options {
            time: self.time.or(others.time),
            mouse: self.mouse.or(others.mouse),
            textures: join(others.textures, self.textures),
            settings: join(others.settings, self.settings),
            defines: [others.defines, self.defines].concat(),
            posts: [others.posts, self.posts].concat(),
            backgrounds: join(others.backgrounds, self.backgrounds),
            blends: join(others.blends, self.blends),
            scales: join(others.scales, self.scales),
            tints: join(others.tints, self.tints),
            prepends: [others.prepends, self.prepends].concat(),
            gamma_correct: self.gamma_correct || others.gamma_correct,
            page: self.page.or(others.page),
            size: self.size.or(others.size),
            no_text: self.no_text || others.no_text,
            filter: self.filter.or(others.filter),
            wrap: self.wrap.or(others.wrap),
            dialect: self.dialect.or(others.dialect),
            gl: self.gl.or(others.gl),
        }
    }

    /// The images that these options name.
    pub fn images_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let backgrounds = self
            .backgrounds
            .iter_mut()
            .filter_map(|entry| match &mut entry.value {
                Background::Image(path) => Some(path),
                Background::Color(_) => None,
            });
        let textures = self.textures.iter_mut().map(|entry| &mut entry.value.path);
        textures.chain(backgrounds)
    }

    /// The images and the texts that they name.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = self.clone().images_mut().map(|path| path.clone()).collect();
        files.extend(self.prepends.iter().map(|entry| entry.value.clone()));
        files
    }

    pub fn change_paths(&mut self, change: impl Fn(&Path) -> PathBuf) {
        for path in self.images_mut() {
            *path = change(path);
        }
        for entry in &mut self.prepends {
            entry.value = change(&entry.value);
        }
        for post in self
            .posts
            .iter_mut()
            .filter(|post| post.to_str().and_then(scenes::named).is_none())
        {
            *post = change(Path::new(post)).into();
        }
    }

    /// Each option that is given, as it is typed in a shell or a `.quadfx` file.
    pub fn to_words(&self) -> Vec<String> {
        let typed = self
            .to_arguments()
            .into_iter()
            .map(|(option, value)| match value {
                Some(value) => format!("{option} {}", quoted(&value)),
                None => option.into(),
            });
        typed.collect()
    }

    /// Each option that is given, with its value unless it is a flag.
    pub fn to_arguments(&self) -> Vec<Argument> {
        fn each<T: Display>(
            option: &'static str,
            values: impl IntoIterator<Item = T>,
        ) -> Vec<Argument> {
            let values = values.into_iter();
            values
                .map(|value| (option, Some(value.to_string())))
                .collect()
        }
        fn flag(option: &'static str, is_given: bool) -> Vec<Argument> {
            Vec::from_iter(is_given.then_some((option, None)))
        }
        fn name(choice: Option<impl ValueEnum>) -> Option<String> {
            Some(choice?.to_possible_value()?.get_name().into())
        }
        let prepends = self.prepends.iter().map(|entry| ForPass {
            pass: entry.pass,
            value: entry.value.display(),
        });
        [
            each("--size", self.size),
            each("--time", self.time),
            each(
                "--mouse",
                self.mouse.map(|Point { x, y }| format!("{x},{y}")),
            ),
            each("--texture", &self.textures),
            each("--set", &self.settings),
            each("-D", &self.defines),
            each("--prepend", prepends),
            each("--post", self.posts.iter().map(|post| post.display())),
            each("--background", &self.backgrounds),
            each("--blend", &self.blends),
            each("--scale", &self.scales),
            each("--tint", &self.tints),
            flag("--gamma-correct", self.gamma_correct),
            each("--page", self.page),
            flag("--no-text", self.no_text),
            each("--filter", name(self.filter)),
            each("--wrap", name(self.wrap)),
            each("--dialect", self.dialect.map(|dialect| dialect.name)),
            each("--gl", name(self.gl)),
        ]
        .concat()
    }
}

type Argument = (&'static str, Option<String>);
