//! The values that the options for a target take, as text and back.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::base::color::Color;
use crate::base::geometry::{Point, Size};
use crate::shader::glsl::scanner::is_identifier;
use crate::uniforms::root;
use crate::uniforms::setting::parse_finite;

/// Over thirty years. Beyond it a frame's step would be lost in rounding.
const LATEST_TIME: f64 = 1e9;

pub fn parse_time(text: &str) -> Result<f64, String> {
    let time = parse_finite(text)?;
    if time.abs() <= LATEST_TIME {
        Ok(time)
    } else {
        Err(format!("the limit is {LATEST_TIME} seconds"))
    }
}

pub fn parse_point(text: &str) -> Result<Point, String> {
    let (x, y) = text
        .split_once(',')
        .filter(|(_, y)| !y.contains(','))
        .ok_or("expected two numbers, as in 320,240")?;
    Ok(Point::new(parse_finite(x)?, parse_finite(y)?))
}

/// A value that may have a pass's number in front, as in `2:radius=3`.
#[derive(Debug, Clone, PartialEq)]
pub struct ForPass<T> {
    /// `None` stands for every pass.
    pub pass: Option<usize>,
    pub value: T,
}

impl<T> ForPass<T> {
    pub fn reaches(&self, pass: usize) -> bool {
        self.pass.is_none_or(|number| number == pass)
    }

    /// A file whose own name starts like a number for a pass stays a file.
    pub fn parse(
        text: OsString,
        parse: impl Fn(OsString) -> Result<T, String>,
    ) -> Result<ForPass<T>, String> {
        let looks_like_number = |start: &str| {
            !start.is_empty() && start.chars().all(|digit| "0123456789-.".contains(digit))
        };
        let numbered = text.to_str().and_then(|text| text.split_once(':'));
        match numbered.filter(|(start, _)| looks_like_number(start) && !Path::new(&text).exists()) {
            Some((number, rest)) => {
                let wrong = |_| {
                    format!(
                        "`{number}` is not the number of a pass; the target is 0, and the first --post 1"
                    )
                };
                Ok(ForPass {
                    pass: Some(number.parse().map_err(wrong)?),
                    value: parse(rest.into())?,
                })
            }
            None => Ok(ForPass {
                pass: None,
                value: parse(text)?,
            }),
        }
    }
}

impl<T: FromStr<Err = String>> FromStr for ForPass<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<ForPass<T>, String> {
        ForPass::parse(text.into(), |value| value.to_string_lossy().parse())
    }
}

impl<T: fmt::Display> fmt::Display for ForPass<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.pass {
            Some(pass) => write!(formatter, "{pass}:{}", self.value),
            None => self.value.fmt(formatter),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct TextureOption {
    pub name: Option<String>,
    pub path: PathBuf,
    /// The file's contents, if they are part of the program.
    pub bundled: Option<&'static [u8]>,
}

impl TextureOption {
    pub fn unnamed(path: PathBuf) -> TextureOption {
        TextureOption {
            name: None,
            path,
            bundled: None,
        }
    }

    /// A file that has `=` in its name stays a file.
    pub fn parse(text: OsString) -> Result<TextureOption, String> {
        let named = text.to_str().and_then(|text| text.split_once('='));
        Ok(
            match named.filter(|(name, _)| is_identifier(root(name)) && !Path::new(&text).exists())
            {
                Some((name, path)) => TextureOption {
                    name: Some(name.into()),
                    ..TextureOption::unnamed(path.into())
                },
                None => TextureOption::unnamed(text.into()),
            },
        )
    }
}

impl fmt::Display for TextureOption {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.name {
            Some(name) => write!(formatter, "{name}={}", self.path.display()),
            None => self.path.display().fmt(formatter),
        }
    }
}

/// What a sprite is drawn over.
#[derive(Debug, Clone, PartialEq)]
pub enum Background {
    Color(Color),
    Image(PathBuf),
}

impl Background {
    pub fn parse(text: OsString) -> Result<Background, String> {
        match text.to_str() {
            Some(color) if color.starts_with('#') && !Path::new(color).exists() => {
                let opaque = Color::parse(color).filter(|_| color.len() == "#RRGGBB".len());
                let wrong = "expected an image, or a colour such as '#1840B0'";
                Ok(Background::Color(opaque.ok_or(wrong)?))
            }
            _ => Ok(Background::Image(text.into())),
        }
    }
}

impl fmt::Display for Background {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Background::Color(color) => color.fmt(formatter),
            Background::Image(path) => path.display().fmt(formatter),
        }
    }
}

pub fn parse_tint(text: OsString) -> Result<Color, String> {
    let color = text.to_str().and_then(Color::parse);
    color.ok_or("expected a colour such as '#FF8000', or '#FF800080' with alpha".into())
}

/// How large a sprite is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    Times(f64),
    /// Over the whole canvas.
    Fill,
}

impl FromStr for Scale {
    type Err = String;

    fn from_str(text: &str) -> Result<Scale, String> {
        match text.parse() {
            _ if text.eq_ignore_ascii_case("fill") => Ok(Scale::Fill),
            Ok(factor) if (0.001..=1000.0).contains(&factor) => Ok(Scale::Times(factor)),
            _ => Err("expected `fill`, or a number from 0.001 to 1000".into()),
        }
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Scale::Times(factor) => factor.fmt(formatter),
            Scale::Fill => formatter.write_str("fill"),
        }
    }
}

/// A texture page, and where on it the sprite's top left corner is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Page {
    pub size: Size,
    pub x: u32,
    pub y: u32,
}

impl FromStr for Page {
    type Err = String;

    fn from_str(text: &str) -> Result<Page, String> {
        let page = || match text.split('+').collect::<Vec<_>>()[..] {
            [size, x, y] => Some(Page {
                size: size.parse().ok()?,
                x: x.parse().ok()?,
                y: y.parse().ok()?,
            }),
            _ => None,
        };
        page().ok_or(format!(
            "expected WxH+X+Y, as in 2048x2048+64+0, with sides from 1 to {}",
            Size::MAX_SIDE
        ))
    }
}

impl fmt::Display for Page {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}+{}+{}", self.size, self.x, self.y)
    }
}

/// An option with its value, quoted as a shell and a `.quadfx` file both read it.
pub fn quoted_option(option: &str, value: &dyn fmt::Display) -> String {
    format!("{option} {}", quoted(&value.to_string()))
}

pub fn quoted(word: &str) -> String {
    let is_plain =
        |character: char| character.is_alphanumeric() || "_-+=.,:/@%".contains(character);
    match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
        _ if !word.contains(['"', '$', '`']) => format!("\"{word}\""),
        _ => format!("'{}'", word.replace('\'', "'\"'\"'")),
    }
}
