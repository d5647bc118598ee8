//! Talking to the user: results on standard output, all else on standard error.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

/// Prints a result. A reader that has left, such as `head`, is not an error.
pub fn result(text: &str) -> Result<()> {
    match writeln!(anstream::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn json(value: &impl Serialize) -> Result<()> {
    result(&serde_json::to_string_pretty(value)?)
}

/// Unlike `eprintln!`, this does not panic when standard error is closed.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(text: &str) {
    note(&format!("warning: {text}"));
}

/// A bar that shows only on a terminal and clears itself when dropped.
pub fn progress(label: &str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len}, {eta} left")
        .expect("the template is valid")
        .progress_chars("=> ");
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

#[derive(Clone, Copy)]
pub enum Tint {
    Red = 31,
    Green = 32,
}

impl Tint {
    /// [`result`] takes the colour out again unless it prints to a terminal.
    pub fn paint(self, text: &str) -> String {
        format!("\x1b[{}m{text}\x1b[0m", self as u8)
    }
}

fn visible_width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(str::width).sum()
}

/// Lines up rows of cells: the first `text_columns` on the left, the rest on the right.
pub fn table(rows: &[Vec<String>], text_columns: usize) -> String {
    let column_width = |column| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell: &String| visible_width(cell)).max()
    };
    let widths: Vec<usize> = (0..).map_while(column_width).collect();
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            // `format!` pads by characters, and a Japanese one takes two columns.
            let padding = " ".repeat(width - visible_width(cell));
            if column < text_columns {
                line += &format!("{cell}{padding}  ");
            } else {
                line += &format!("{padding}{cell}  ");
            }
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

/// The end of a message about an unknown name: the nearest known one, or else all of them.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let likeness = |name: &str| strsim::jaro(&unknown.to_lowercase(), &name.to_lowercase());
    match known
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        Some(nearest) if likeness(nearest) > 0.7 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("there are: {}", known[..known.len().min(20)].join(", ")),
        None => "there are none".to_owned(),
    }
}
