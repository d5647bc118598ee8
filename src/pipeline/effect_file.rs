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
use crate::shader::setting::Setting;
use crate::shader::uniforms::root;
use crate::system::files;
use crate::system::output::Output;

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
    let Contents {
        target,
        mut options,
    } = Contents::try_parse_from(words.into_iter().map(|word| word.text)).map_err(|error| {
        // The rest of clap's message is about command lines.
        let message = error.to_string();
        let cause = message
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        let advice = match error.kind() {
            ErrorKind::UnknownArgument if !cause.contains("'-") => {
                ". It holds one target: put --texture before an image and --post before a further shader, and a comment on a line of its own"
            }
            _ => "",
        };
        anyhow!(
            "{}: {}{advice}",
            path.display(),
            cause.split_whitespace().collect::<Vec<_>>().join(" ")
        )
    })?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let from_file = |written: &Path| -> PathBuf {
        folder.join(written.to_string_lossy().replace('\\', MAIN_SEPARATOR_STR))
    };
    options.change_paths(from_file);
    let is_scene = target.to_str().and_then(scenes::named).is_some();
    Ok((
        if is_scene {
            target
        } else {
            from_file(Path::new(&target)).into()
        },
        options,
    ))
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

/// Puts values into a file, and leaves all else in it as it was written.
pub fn update(path: &Path, settings: &[ForPass<Setting>]) -> Result<()> {
    let mut text = Text::read(path)?;
    for setting in settings {
        let words =
            split_words(&text.bytes).map_err(|error| anyhow!("{}:{error}", path.display()))?;
        let written = words.windows(2).filter_map(|pair| {
            let word = &pair[1];
            let (option, value) = match word.text.strip_prefix("--set=") {
                Some(value) => ("--set=", value),
                None if pair[0].text == "--set" => ("", &*word.text),
                None => return None,
            };
            Some(((word, option), value.parse::<ForPass<Setting>>().ok()?))
        });
        // The one that has the last word on this uniform in this pass.
        let (number, variable) = (setting.pass.unwrap_or(0), root(&setting.value.name));
        let rivals =
            written.filter(|(_, old)| old.reaches(number) && root(&old.value.name) == variable);
        match rivals.max_by_key(|(_, old)| old.pass.is_some()) {
            Some(((word, option), old))
                if old.value.name == setting.value.name
                    && (old.pass.is_some() || setting.pass.is_none()) =>
            {
                let new = ForPass {
                    pass: old.pass,
                    value: &setting.value,
                };
                text.bytes.splice(
                    word.range.clone(),
                    format!("{option}{}", quoted(&new.to_string())).into_bytes(),
                );
            }
            rival => {
                let pass = setting.pass.or(rival.and_then(|(_, old)| old.pass));
                text.append_line(&quoted_option(
                    "--set",
                    &ForPass {
                        pass,
                        value: &setting.value,
                    },
                ));
            }
        }
    }
    text.write(path)
}

/// A file's bytes, which stay undecoded so that comments in any encoding survive an update. Only
/// UTF-16 is turned into UTF-8 and back.
struct Text {
    bytes: Vec<u8>,
    utf16: Option<fn(u16) -> [u8; 2]>,
}

impl Text {
    fn read(path: &Path) -> Result<Text> {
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

    fn write(self, path: &Path) -> Result<()> {
        let bytes = match self.utf16 {
            Some(to_bytes) => format!("\u{feff}{}", files::decode_text(&self.bytes))
                .encode_utf16()
                .flat_map(to_bytes)
                .collect(),
            None => self.bytes,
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
