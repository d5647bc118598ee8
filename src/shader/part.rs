//! The text of one stage of a shader, and where in which file it stands.

use std::path::Path;

use anyhow::{Result, bail};

use super::scanner::{clean, unify_line_ends};
use super::{NotAShader, limits};
use crate::system::files;

#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub file: String,
    /// How many lines of the file stand before this text.
    pub lines_before: usize,
    /// Exactly what was saved, which is what an engine gets.
    pub bytes: Vec<u8>,
    /// The same as UTF-8 with plain line ends.
    pub original: String,
    /// The same again without comments, as [`clean`] leaves it.
    pub cleaned: String,
}

impl Part {
    pub fn new(file: &str, text: &str) -> Part {
        Part::from_bytes(file, text.into())
    }

    pub fn from_bytes(file: &str, bytes: Vec<u8>) -> Part {
        let original = unify_line_ends(&files::decode_text(&bytes));
        Part {
            file: file.into(),
            lines_before: 0,
            cleaned: clean(&original),
            original,
            bytes,
        }
    }

    pub fn read(path: &Path) -> Result<Part> {
        let name = path.display().to_string();
        let part = Part::from_bytes(&name, files::read_bytes(path, limits::FILE_MIB)?);
        if part.original.trim_end_matches('\0').contains('\0') {
            bail!(NotAShader(format!(
                "{name} is not a text file; save the shader as UTF-8"
            )));
        }
        Ok(part)
    }

    /// The file's own number for a line of this text, which is counted from 0.
    pub fn line_number(&self, index: usize) -> usize {
        self.lines_before + index + 1
    }
}
