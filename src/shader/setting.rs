//! The `--set` and `-D` options as text.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::scanner::{clean, is_identifier};

/// A value from `--set NAME=V[,V...]`.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    pub name: String,
    pub values: Vec<f64>,
}

impl Setting {
    /// The option that gives this setting, ready for a shell.
    pub fn option(&self) -> String {
        if self.name.contains('[') {
            format!("--set \"{self}\"")
        } else {
            format!("--set {self}")
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let values: Vec<String> = self
            .values
            .iter()
            .map(|&value| format_value(value))
            .collect();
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
            .filter(|(name, _)| !name.trim().is_empty())
            .ok_or("expected NAME=VALUE, or NAME=X,Y,Z for a vector")?;
        let value = |value: &str| match value.trim() {
            "true" => Ok(1.0),
            "false" => Ok(0.0),
            number => parse_finite(number),
        };
        Ok(Setting {
            name: name.trim().into(),
            values: values.split(',').map(value).collect::<Result<_, _>>()?,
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

/// A macro from `-D NAME[=VALUE]`. It replaces the shader's own macro of that name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Define {
    pub name: String,
    pub value: String,
}

impl Define {
    pub fn directive(&self) -> String {
        format!("#define {} {}\n", self.name, self.value)
    }
}

impl FromStr for Define {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Define, Self::Err> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        if !is_identifier(name) {
            return Err("expected NAME or NAME=VALUE, where NAME is a GLSL identifier");
        }
        // Anything that could reach past the macro's own line.
        if clean(value) != value || value.contains(['\n', '\\', '#']) {
            return Err("a macro's value must be one line of ASCII, without comments, `#` or `\\`");
        }
        Ok(Define {
            name: name.into(),
            value: value.into(),
        })
    }
}
