//! The `--set` option as text.

use std::fmt;
use std::str::FromStr;

use crate::base::color::Color;

/// One number in a `--set`, or a colour.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    Fixed(f64),
    /// Runs evenly from one to the other, and starts again.
    Range {
        from: f64,
        to: f64,
        seconds: f64,
    },
    MouseX,
    MouseY,
    /// Becomes three or four numbers, once the uniform's type is known.
    Color(Color),
}

impl Value {
    pub fn at(self, time: f64, [mouse_x, mouse_y]: [f64; 2]) -> f64 {
        match self {
            Value::Fixed(value) => value,
            Value::Range { from, to, seconds } => {
                // 0.3 / 0.1 is a hair under 3 in binary, and a new start is meant.
                let rounds = time / seconds;
                from + (to - from) * (rounds - (rounds + 1e-9).floor()).max(0.0)
            }
            Value::MouseX => mouse_x,
            Value::MouseY => mouse_y,
            Value::Color(_) => 0.0,
        }
    }

    /// The numbers that are written in it, without the seconds.
    pub fn numbers(self) -> Vec<f64> {
        match self {
            Value::Fixed(value) => vec![value],
            Value::Range { from, to, .. } => vec![from, to],
            Value::MouseX | Value::MouseY | Value::Color(_) => Vec::new(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Value::Fixed(value) => formatter.write_str(&format_value(value)),
            Value::Range { from, to, seconds } => write!(formatter, "{from}..{to}@{seconds}"),
            Value::MouseX => formatter.write_str("mouse.x"),
            Value::MouseY => formatter.write_str("mouse.y"),
            Value::Color(color) => color.fmt(formatter),
        }
    }
}

impl FromStr for Value {
    type Err = String;

    fn from_str(text: &str) -> Result<Value, String> {
        match text.trim() {
            "true" => Ok(Value::Fixed(1.0)),
            "false" => Ok(Value::Fixed(0.0)),
            "mouse.x" => Ok(Value::MouseX),
            "mouse.y" => Ok(Value::MouseY),
            color if color.starts_with('#') => Color::parse(color)
                .map(Value::Color)
                .ok_or_else(|| format!("`{color}` is not a colour; write #RRGGBB or #RRGGBBAA")),
            other if other.starts_with("mouse") => Err(format!("`{other}` is neither mouse.x nor mouse.y")),
            range if range.contains("..") || range.contains('@') => parse_range(range)
                .ok_or_else(|| format!("`{range}` is not a range; write FROM..TO@SECONDS, as in 0..1@2, with SECONDS above 0")),
            number => parse_finite(number).map(Value::Fixed),
        }
    }
}

fn parse_range(text: &str) -> Option<Value> {
    let (ends, seconds) = text.split_once('@')?;
    // In `0...5` the middle dot could belong to either number.
    let (from, to) = ends.split_once("..").filter(|_| !ends.contains("..."))?;
    let [from, to, seconds] = [from, to, seconds].map(|number| parse_finite(number).ok());
    Some(Value::Range {
        from: from?,
        to: to?,
        seconds: seconds.filter(|&seconds| seconds as f32 > 0.0)?,
    })
}

/// What `--set NAME=V[,V...]` gives a uniform.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    pub name: String,
    pub values: Vec<Value>,
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let values: Vec<String> = self.values.iter().map(Value::to_string).collect();
        write!(formatter, "{}={}", self.name, values.join(","))
    }
}

/// As few digits as give the shader the same value.
pub fn format_value(value: f64) -> String {
    if value.fract() == 0.0 {
        (value + 0.0).to_string()
    } else {
        (value as f32).to_string()
    }
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Setting, String> {
        let (name, values) = text
            .split_once('=')
            .filter(|(name, _)| !name.trim().is_empty() && !name.contains(char::is_control))
            .ok_or("expected NAME=VALUE, or NAME=X,Y,Z for a vector")?;
        Ok(Setting {
            name: name.trim().into(),
            values: values
                .split(',')
                .map(str::parse)
                .collect::<Result<_, _>>()?,
        })
    }
}

/// Parses a number that a shader can hold.
pub fn parse_finite(text: &str) -> Result<f64, String> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|&number: &f64| (number as f32).is_finite());
    number.ok_or_else(|| format!("`{text}` is not a finite number"))
}
