//! Writes a run of frames as one PNG, a GIF or numbered PNGs, encoding on every core.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::gif::write_gif;
use super::{Picture, save_png, write_png};
use crate::base::geometry::Size;
use crate::system::files::has_extension;
use crate::system::output::Output;

/// There `%0` is the script's own name, so a pattern never reaches us as it was written.
const IN_A_BATCH_FILE: &str = if cfg!(windows) {
    ". In a .bat file, double the percent sign: f%%04d.png"
} else {
    ""
};

pub enum Destination {
    Still(Output),
    Gif(Output),
    /// With the inputs that none of its files may replace.
    Sequence(Numbering, Vec<PathBuf>),
}

impl Destination {
    pub fn open(path: &Path, frames: usize, inputs: Vec<PathBuf>) -> Result<Destination> {
        let name = path.display();
        if has_extension(path, "gif") {
            return Output::create(path, &inputs).map(Destination::Gif);
        }
        ensure!(
            has_extension(path, "png"),
            "cannot write {name}: give a name that ends in .png or .gif"
        );

        match Numbering::parse(path, frames) {
            Some(numbering) => Ok(Destination::Sequence(numbering, inputs)),
            None if frames == 1 => Output::create(path, &inputs).map(Destination::Still),
            None => bail!(
                "{name} cannot hold {frames} frames: name a .gif, or number the files as in f%04d.png{IN_A_BATCH_FILE}"
            ),
        }
    }

    /// Replaces nothing unless every frame was drawn and written.
    pub fn write(
        self,
        size: Size,
        fps: f64,
        mut frames: impl Iterator<Item = Result<Picture>>,
    ) -> Result<()> {
        match self {
            Destination::Still(output) => save_png(
                &frames.next().context("there is no frame to write")??,
                output,
            ),
            Destination::Gif(output) => {
                // The encoder's errors already quote their cause, which the chain would repeat.
                output.write(|writer| {
                    write_gif(writer, size, fps, frames).map_err(|error| anyhow!("{error}"))
                })?;
                output.commit()
            }
            Destination::Sequence(numbering, inputs) => {
                let encode = |index, picture| {
                    let output = Output::create(&numbering.path(index), &inputs)?;
                    output
                        .write(|writer| write_png(&picture, writer))
                        .map(|()| output)
                };
                let mut outputs = Vec::new();
                encode_in_order(frames, encode, |output| {
                    output.map(|output| outputs.push(output))
                })?;
                Output::commit_all(outputs)
            }
        }
    }
}

/// Encodes a few frames at a time on other threads, so memory does not grow with the run.
pub(super) fn encode_in_order<F: Send, T: Send>(
    frames: impl Iterator<Item = Result<F>>,
    encode: impl Fn(usize, F) -> T + Sync,
    mut accept: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let in_flight = thread::available_parallelism()
        .map_or(1, usize::from)
        .min(8);
    thread::scope(|scope| {
        let mut workers = VecDeque::new();
        let mut finish = |worker: thread::ScopedJoinHandle<T>| {
            accept(worker.join().expect("encoders do not panic"))
        };
        for (index, picture) in frames.enumerate() {
            let (picture, encode) = (picture?, &encode);
            let worker = thread::Builder::new().spawn_scoped(scope, move || encode(index, picture));
            workers.push_back(worker.context("cannot start a thread")?);
            if workers.len() > in_flight {
                workers.pop_front().map(&mut finish).transpose()?;
            }
        }
        workers.into_iter().try_for_each(finish)
    })
}

/// A file name with `%d` or `%04d` in it.
pub struct Numbering {
    pattern: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    fn parse(path: &Path, frames: usize) -> Option<Numbering> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(percent, _)| {
            let (width, after) = name[percent + 1..].split_once('d')?;
            // `50%done.png` and `my%20dog.png` are plain names, and so is `a%3d.png` for one frame.
            let digits = match width.as_bytes() {
                [] if !after.starts_with(char::is_alphabetic) => 0,
                [b'0', b'1'..=b'9'] | [b'0', b'1', b'0'..=b'9'] => width.parse().ok()?,
                [b'1'..=b'9'] if frames > 1 => width.parse().ok()?,
                _ => return None,
            };
            Some(Numbering {
                pattern: path.into(),
                before: name[..percent].into(),
                digits,
                after: after.into(),
            })
        })
    }

    fn path(&self, index: usize) -> PathBuf {
        let Numbering {
            pattern,
            before,
            digits,
            after,
        } = self;
        pattern.with_file_name(format!("{before}{index:0digits$}{after}"))
    }
}
