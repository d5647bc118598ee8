//! Macros that come from outside a shader.

use std::fmt;
use std::str::FromStr;

use super::scanner::{clean, is_identifier};

/// A macro from `-D NAME[=VALUE]`. It replaces the shader's own macro of that name.
#[derive(Debug, Clone, PartialEq)]
pub struct Define {
    pub name: String,
    pub value: String,
}

impl Define {
    pub fn directive(&self) -> String {
        format!("#define {} {}\n", self.name, self.value)
    }
}

impl fmt::Display for Define {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}={}", self.name, self.value)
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

/// A `#define` for each flag that is set.
pub fn define_flags(flags: &[(&str, bool)]) -> String {
    let set = flags.iter().filter(|(_, is_set)| *is_set);
    set.map(|(flag, _)| format!("#define {flag} 1\n")).collect()
}
