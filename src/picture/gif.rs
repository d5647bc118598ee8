//! Writes a GIF. Each frame holds only the pixels that changed, in a palette made for just those.

use std::io::Write;

use anyhow::Result;

use super::animation::encode_in_order;
use super::palette::Palette;
use super::{Picture, pixels};
use crate::base::geometry::{Region, Size};
use crate::system::terminal;

/// In hundredths of a second. Players slow a shorter delay down to a tenth of a second.
const SHORTEST_DELAY: f64 = 2.0;
/// A pixel is not written again while it stays within this many levels of what was last written.
const UNSEEN_CHANGE: u8 = 1;

pub fn write_gif(
    writer: impl Write,
    size: Size,
    fps: f64,
    frames: impl Iterator<Item = Result<Picture>>,
) -> Result<()> {
    let hundredths = 100.0 / fps;
    if hundredths < SHORTEST_DELAY {
        terminal::warn(
            "a GIF plays 50 frames a second at most, so this one runs slow; use --fps 50",
        );
    }
    // Rounding each frame's start, not its delay, keeps the whole run's length right.
    let start = |index: usize| (index as f64 * hundredths.max(SHORTEST_DELAY)).round();
    let mut encoder = gif::Encoder::new(
        writer,
        u16::try_from(size.width)?,
        u16::try_from(size.height)?,
        &[],
    )?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let mut written = Picture::new(size.width, size.height);
    let changes = frames.map(|picture| Ok(only_changes(picture?, &mut written)));
    let encode = |index, changes: Picture| {
        let mut frame = frame_of(&changes);
        frame.delay = (start(index + 1) - start(index)) as u16;
        frame.make_lzw_pre_encoded();
        frame
    };
    encode_in_order(changes, encode, |frame| {
        Ok(encoder.write_lzw_pre_encoded_frame(&frame)?)
    })?;
    encoder.into_inner()?;
    Ok(())
}

/// Clears the pixels of an opaque picture that need no writing, and notes the others in `written`.
fn only_changes(mut picture: Picture, written: &mut Picture) -> Picture {
    let pairs = picture
        .as_chunks_mut::<4>()
        .0
        .iter_mut()
        .zip(written.as_chunks_mut::<4>().0);
    for (new, old) in pairs {
        let mut excess = [0; 4];
        for channel in 0..4 {
            let change = new[channel].abs_diff(old[channel]);
            excess[channel] = change.saturating_sub(UNSEEN_CHANGE);
        }
        (*new, *old) = if excess == [0; 4] {
            ([0; 4], *old)
        } else {
            (*new, *new)
        };
    }
    picture
}

fn frame_of(changes: &Picture) -> gif::Frame<'static> {
    let area = changed_area(changes);
    let rows = pixels(changes).chunks(changes.width() as usize);
    let rows: Vec<&[[u8; 4]]> = rows
        .skip(area.y as usize)
        .take(area.height as usize)
        .map(|row| &row[area.x as usize..][..area.width as usize])
        .collect();
    let (palette, indices) = Palette::reduce(&rows.concat());
    gif::Frame {
        left: area.x as u16,
        top: area.y as u16,
        width: area.width as u16,
        height: area.height as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: Some(Palette::TRANSPARENT),
        palette: Some(palette.0.into_flattened()),
        buffer: indices.into(),
        ..gif::Frame::default()
    }
}

/// The box round all that is not clear. A frame cannot be empty, so this is at least one pixel.
fn changed_area(changes: &Picture) -> Region {
    let width = changes.width() as usize;
    let (mut left, mut right, mut top, mut bottom) = (width, 0, None, 0);
    let is_changed = |pixel: &[u8; 4]| pixel[3] != 0;
    for (y, row) in (0..).zip(pixels(changes).chunks(width)) {
        let Some(first) = row.iter().position(is_changed) else {
            continue;
        };
        left = left.min(first);
        right = right.max(row.iter().rposition(is_changed).unwrap_or(first));
        top.get_or_insert(y);
        bottom = y;
    }
    match top {
        Some(y) => Region {
            x: left as u32,
            y,
            width: (right - left + 1) as u32,
            height: bottom - y + 1,
        },
        None => Region {
            x: 0,
            y: 0,
            width: 1,
            height: 1,
        },
    }
}
