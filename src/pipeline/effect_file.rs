//! `.quadfx` files: a target and its options, written as on the command line.
//!
//! Users keep these files, so every option that one can hold must go on being read.

use std::ffi::OsString;
use std::io::Write;
use std::ops::Range;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use clap::Parser;
use clap::error::ErrorKind;

use super::Options;
use super::option_values::{ForPass, quoted, quoted_option};
use crate::scenes;
use crate::system::files;
use crate::system::output::Output;
use crate::uniforms::root;
use crate::uniforms::setting::Setting;

const LIMIT_MIB: u64 = 1;

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Contents {
    target: OsString,
    #[command(flatten)]
    options: Options,
}

pub fn is_one(path: &Path) -> bool {
    files::has_extension(path, "quadfx")
}

/// A file's target and options, with their paths made relative to the current folder.
pub fn read(path: &Path) -> Result<(OsString, Options)> {
    let text = Text::read(path)?;
    let words = split_words(&text.bytes).map_err(|error| anyhow!("{}:{error}", path.display()))?;
    let parsed = Contents::try_parse_from(words.into_iter().map(|word| word.text));
    let Contents {
        target,
        mut options,
    } = parsed.map_err(|error| anyhow!("{}: {}", path.display(), explain(&error)))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let from_file = |written: &Path| -> PathBuf {
        folder.join(written.to_string_lossy().replace('\\', MAIN_SEPARATOR_STR))
    };
    options.change_paths(from_file);
    if target.to_str().and_then(scenes::named).is_some() {
        return Ok((target, options));
    }
    Ok((from_file(Path::new(&target)).into(), options))
}

/// The first paragraph of clap's message, on one line. The rest is about command lines.
fn explain(error: &clap::Error) -> String {
    let message = error.to_string();
    let paragraph = message.split("\n\n").next().unwrap_or_default();
    let words: Vec<&str> = paragraph
        .trim_start_matches("error: ")
        .split_whitespace()
        .collect();
    let cause = words.join(" ");
    let is_option = cause.contains("'-");
    if error.kind() == ErrorKind::UnknownArgument && !is_option {
        return format!(
            "{cause}. It holds one target: put --texture before an image and --post before a further shader, and a comment on a line of its own"
        );
    }
    cause
}

/// Writes a new file in the current folder.
pub fn create(path: &Path, target: &str, options: &Options) -> Result<()> {
    let mut lines = vec![quoted(target)];
    lines.extend(options.to_words());
    ensure!(
        !lines.iter().any(|line| line.contains(['\n', '\r'])),
        "a .quadfx file cannot hold a name with a line end in it"
    );
    Text {
        bytes: (lines.join("\n") + "\n").into(),
        utf16: None,
    }
    .write(path)
}

/// A file's bytes, which stay undecoded so that comments in any encoding survive a save. Only
/// UTF-16 is turned into UTF-8 and back.
#[derive(Clone)]
pub struct Text {
    bytes: Vec<u8>,
    utf16: Option<fn(u16) -> [u8; 2]>,
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        self.bytes == other.bytes
    }
}

/// A `--set` option in a file.
struct SetOption {
    setting: ForPass<Setting>,
    /// The word that holds the value.
    range: Range<usize>,
    /// What stands before the value in that word: `--set=`, or nothing.
    prefix: &'static str,
}

impl Text {
    pub fn read(path: &Path) -> Result<Text> {
        let bytes = files::read_bytes(path, LIMIT_MIB)?;
        let utf16: fn(u16) -> [u8; 2] = match bytes[..] {
            [0xff, 0xfe, ..] => u16::to_le_bytes,
            [0xfe, 0xff, ..] => u16::to_be_bytes,
            _ => return Ok(Text { bytes, utf16: None }),
        };
        Ok(Text {
            bytes: files::decode_text(&bytes).into(),
            utf16: Some(utf16),
        })
    }

    pub fn settings(&self) -> Result<Vec<ForPass<Setting>>> {
        let options = self.set_options()?.into_iter();
        Ok(options.map(|option| option.setting).collect())
    }

    fn set_options(&self) -> Result<Vec<SetOption>> {
        let mut options = Vec::new();
        let mut follows_set = false;
        for Word { text, range } in split_words(&self.bytes)? {
            let prefix = if follows_set { "" } else { "--set=" };
            if let Some(Ok(setting)) = text.strip_prefix(prefix).map(str::parse) {
                options.push(SetOption {
                    setting,
                    range,
                    prefix,
                });
            }
            follows_set = text == "--set";
        }
        Ok(options)
    }

    /// A copy with these values in it, and all else as it was written.
    pub fn with(&self, settings: &[ForPass<Setting>]) -> Result<Text> {
        let mut text = self.clone();
        for setting in settings {
            text.set(setting)?;
        }
        Ok(text)
    }

    fn set(&mut self, new: &ForPass<Setting>) -> Result<()> {
        let (number, variable) = (new.pass.unwrap_or(0), root(&new.value.name));
        // Of the options for this uniform the last applies, and one for a pass before one for all.
        let current = self
            .set_options()?
            .into_iter()
            .filter(|old| old.setting.reaches(number) && root(&old.setting.value.name) == variable)
            .max_by_key(|old| old.setting.pass.is_some());
        let current_pass = current.as_ref().and_then(|old| old.setting.pass);
        let written = ForPass {
            pass: new.pass.or(current_pass),
            value: &new.value,
        };
        match current {
            Some(old)
                if old.setting.value.name == new.value.name && current_pass == written.pass =>
            {
                let word = format!("{}{}", old.prefix, quoted(&written.to_string()));
                self.bytes.splice(old.range, word.into_bytes());
            }
            _ => self.append_line(&quoted_option("--set", &written)),
        }
        Ok(())
    }

    fn append_line(&mut self, line: &str) {
        let line_end = match [b'\r', b'\n'].map(|byte| self.bytes.contains(&byte)) {
            [true, true] => "\r\n",
            [true, false] => "\r",
            [false, _] => "\n",
        };
        if !self.bytes.ends_with(b"\n") && !self.bytes.ends_with(b"\r") {
            self.bytes.extend(line_end.bytes());
        }
        self.bytes.extend(line.bytes().chain(line_end.bytes()));
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let bytes = match self.utf16 {
            Some(to_bytes) => format!("\u{feff}{}", files::decode_text(&self.bytes))
                .encode_utf16()
                .flat_map(to_bytes)
                .collect(),
            None => self.bytes.clone(),
        };
        let output = Output::create(path, &[])?;
        output.write(|writer| Ok(writer.write_all(&bytes)?))?;
        output.commit()
    }
}

struct Word {
    /// Without its quotes.
    text: String,
    /// Where it stands in the file, with them.
    range: Range<usize>,
}

/// Quotes of either kind hold spaces together. A backslash is itself, as it is in a Windows path.
/// An error starts with its line's number.
fn split_words(bytes: &[u8]) -> Result<Vec<Word>> {
    let mut words = Vec::new();
    let mut line_start = if bytes.starts_with("\u{feff}".as_bytes()) {
        3
    } else {
        0
    };
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    for (index, line) in bytes[line_start..]
        .split_inclusive(|&byte| byte == line_end)
        .enumerate()
    {
        let mut at = 0;
        let is_comment = line.trim_ascii_start().starts_with(b"#");
        while !is_comment && !line[at..].trim_ascii_start().is_empty() {
            let start = line.len() - line[at..].trim_ascii_start().len();
            let Some((unquoted, length)) = first_word(&line[start..]) else {
                bail!(
                    "{}: a quote is not closed; put a name that has one in it between quotes of the other kind",
                    index + 1
                );
            };
            let Ok(text) = String::from_utf8(unquoted) else {
                bail!(
                    "{}: this line is not UTF-8; save the file as UTF-8",
                    index + 1
                )
            };
            at = start + length;
            // A shell continues a line with one of these.
            if !(matches!(&line[start..at], b"\\" | b"^" | b"`")
                && line[at..].trim_ascii().is_empty())
            {
                words.push(Word {
                    text,
                    range: line_start + start..line_start + at,
                });
            }
        }
        line_start += line.len();
    }
    Ok(words)
}

/// The word at the start of a text without its quotes, and its length with them.
fn first_word(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let (mut word, mut open_quote) = (Vec::new(), None);
    for (index, &byte) in text.iter().enumerate() {
        match open_quote {
            None if byte.is_ascii_whitespace() => return Some((word, index)),
            None if matches!(byte, b'"' | b'\'') => open_quote = Some(byte),
            Some(quote) if byte == quote => open_quote = None,
            _ => word.push(byte),
        }
    }
    open_quote.is_none().then_some((word, text.len()))
}
