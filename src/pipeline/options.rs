//! The options that go with a target, in every command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{OsStringValueParser, PossibleValue, TypedValueParser};
use clap::{Args, ValueEnum};

use super::Target;
use crate::base::frame::{Drag, FrameInputs};
use crate::base::geometry::{Point, Size};
use crate::gl::{Filter, Wrap};
use crate::shader::Define;
use crate::shader::dialects::Dialect;
use crate::shader::scanner::is_identifier;
use crate::shader::setting::{Setting, parse_finite};
use crate::shader::uniforms::root;

/// Over thirty years. Beyond it a frame's step would be lost in rounding.
const LATEST_TIME: f64 = 1e9;

#[derive(Args, Clone)]
#[command(next_help_heading = "Options for the target")]
pub struct Options {
    /// The moment to draw, or to start from
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = parse_time, allow_hyphen_values = true)]
    pub time: f64,

    /// The mouse in canvas pixels, y down [default: the centre]
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    pub mouse: Option<Point>,

    /// An image for the next slot, or for the slot or sampler NAME
    #[arg(long = "texture", value_name = "[NAME=]FILE", value_parser = OsStringValueParser::new().map(TextureOption::parse))]
    pub textures: Vec<TextureOption>,

    /// A uniform's value; it wins over one that the scene animates
    #[arg(long = "set", value_name = "NAME=V[,V...]")]
    pub settings: Vec<Setting>,

    /// A macro; it replaces the shader's own
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub defines: Vec<Define>,

    /// water-post or a shader file, run over the finished canvas; repeatable
    #[arg(long = "post", value_name = "TARGET", value_parser = OsStringValueParser::new().try_map(Target::parse))]
    pub posts: Vec<Target>,

    /// The size of the canvas
    #[arg(long, value_name = "WxH", default_value_t = Size::CANVAS)]
    pub size: Size,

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
}

impl Options {
    /// The frame that comes `seconds` after `--time`.
    pub fn frame(&self, seconds: f64) -> FrameInputs {
        FrameInputs {
            size: self.size,
            time: self.time + seconds,
            mouse: self.mouse.unwrap_or(self.size.rect().centre()),
            // `--mouse` stands for a click there too.
            drag: self.mouse.map(|at| Drag {
                from: at,
                to: at,
                is_held: false,
            }),
        }
    }

    /// The options that change a frame's work, as a command line would give them.
    pub fn describe(&self) -> Vec<String> {
        let choice = |option: &str, value: Option<PossibleValue>| {
            Some(format!("{option} {}", value?.get_name()))
        };
        let mut words = vec![
            format!("--size {}", self.size),
            format!("--time {}", self.time),
        ];
        words.extend(self.mouse.map(|Point { x, y }| format!("--mouse {x},{y}")));
        words.extend(
            self.textures
                .iter()
                .map(|TextureOption { name, path, .. }| match name {
                    Some(name) => format!("--texture {name}={}", path.display()),
                    None => format!("--texture {}", path.display()),
                }),
        );
        words.extend(self.settings.iter().map(Setting::option));
        words.extend(
            self.defines
                .iter()
                .map(|Define { name, value }| format!("-D {name}={value}")),
        );
        words.extend(self.posts.iter().map(|post| format!("--post {post}")));
        words.extend(self.no_text.then(|| "--no-text".into()));
        words.extend(choice(
            "--filter",
            self.filter.and_then(|filter| filter.to_possible_value()),
        ));
        words.extend(choice(
            "--wrap",
            self.wrap.and_then(|wrap| wrap.to_possible_value()),
        ));
        words.extend(
            self.dialect
                .map(|dialect| format!("--dialect {}", dialect.name)),
        );
        words
    }

    /// Reads a command line that holds only these options.
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Options, clap::Error> {
        let command = Options::augment_args(clap::Command::new("options").no_binary_name(true));
        clap::FromArgMatches::from_arg_matches(&command.try_get_matches_from(words)?)
    }
}

impl Default for Options {
    fn default() -> Options {
        Options::parse([]).expect("no option is required")
    }
}

pub fn parse_time(text: &str) -> Result<f64, String> {
    let time = parse_finite(text)?;
    if time.abs() <= LATEST_TIME {
        Ok(time)
    } else {
        Err(format!("the limit is {LATEST_TIME} seconds"))
    }
}

fn parse_point(text: &str) -> Result<Point, String> {
    let (x, y) = text
        .split_once(',')
        .filter(|(_, y)| !y.contains(','))
        .ok_or("expected two numbers, as in 320,240")?;
    Ok(Point::new(parse_finite(x)?, parse_finite(y)?))
}

#[derive(Debug, Clone, PartialEq)]
pub struct TextureOption {
    pub name: Option<String>,
    pub path: PathBuf,
    /// The file's contents, if they are part of the program.
    pub bundled: Option<&'static [u8]>,
}

impl TextureOption {
    /// A file that has `=` in its name stays a file.
    fn parse(text: OsString) -> TextureOption {
        let named = text.to_str().and_then(|text| text.split_once('='));
        match named.filter(|(name, _)| is_identifier(root(name)) && !Path::new(&text).exists()) {
            Some((name, path)) => TextureOption {
                name: Some(name.into()),
                path: path.into(),
                bundled: None,
            },
            None => TextureOption {
                name: None,
                path: text.into(),
                bundled: None,
            },
        }
    }
}
