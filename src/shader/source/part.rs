//! The text of one stage of a shader, and where in which file each of its lines stands.

use std::path::Path;

use anyhow::{Result, bail};

use super::NotAShader;
use super::lua::Completion;
use crate::shader::glsl::scanner::{FOREIGN, clean, is_odd_space, unify_line_ends};
use crate::shader::glsl::{Problem, limits};
use crate::system::files;

const LONGEST_QUOTE: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub file: String,
    /// How many lines of the file stand before this text.
    pub lines_before: usize,
    /// The file's last line that it reaches. An escaped line end in Lua begins no line in the file.
    pub(super) last_line: usize,
    /// The files whose text has been put in front, each with its number of lines.
    prepended: Vec<(String, usize)>,
    /// What its Lua program may do to it before LÖVE sees it.
    pub completion: Completion,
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
            last_line: usize::MAX,
            prepended: Vec::new(),
            completion: Completion::default(),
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

    /// Puts another file's text and a line end in front.
    pub fn prepend(&mut self, other: &Part) {
        self.bytes = [&other.bytes[..], b"\n", &self.bytes].concat();
        self.original = format!("{}\n{}", other.original, self.original);
        self.cleaned = clean(&self.original);
        let lines = other.original.matches('\n').count() + 1;
        self.prepended.insert(0, (other.file.clone(), lines));
    }

    /// Puts another text on the same lines, as an edit of the file would.
    pub fn set_text(&mut self, text: String) {
        self.bytes = text.clone().into();
        self.cleaned = clean(&text);
        self.original = text;
    }

    /// The file and its own line number, for a line of this text that is counted from 0.
    pub fn place(&self, mut index: usize) -> (&str, usize) {
        for (file, lines) in &self.prepended {
            if index < *lines {
                return (file, index + 1);
            }
            index -= lines;
        }
        let line = self.lines_before + index + 1;
        (&self.file, line.min(self.last_line))
    }

    /// A problem on a line that is counted from 0, and may lie past the end.
    pub fn problem(&self, index: usize, message: &str) -> Problem {
        // An unclosed brace is noticed only in the lines that follow the shader.
        let last = self.cleaned.trim_end().matches('\n').count();
        let mut message = message.to_owned();
        if index > last {
            message += " (at or after the end of the file)";
        }
        let index = index.min(last);
        let [text, cleaned] =
            [&self.original, &self.cleaned].map(|text| text.lines().nth(index).unwrap_or_default());
        let foreign = text
            .chars()
            .find(|&character| !character.is_ascii() && !is_odd_space(character));
        if let Some(character) = foreign.filter(|_| cleaned.contains(FOREIGN)) {
            let code = u32::from(character);
            message = format!("`{character}` (U+{code:04X}) is not GLSL; retype it in ASCII");
        }
        let quote: String = text.trim_end().chars().take(LONGEST_QUOTE).collect();
        let (file, line) = self.place(index);
        Problem {
            line: Some(line),
            quote: Some(quote.replace(|other: char| other.is_control() && other != '\t', " ")),
            ..Problem::in_file(file, &message)
        }
    }
}
