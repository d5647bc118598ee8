//! Writes a GIF. Each frame holds only the pixels that changed, in a palette made for just those.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;

use super::animation::encode_in_order;
use super::palette::Palette;
use super::{Picture, pixels};
use crate::base::geometry::{Region, Size};
use crate::system::terminal;

/// In hundredths of a second. Players slow a shorter delay down to a tenth of a second.
const SHORTEST_DELAY: f64 = 2.0;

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

    let mut last = None;
    let with_previous = frames.map(|picture| {
        let picture = Arc::new(picture?);
        Ok((last.replace(picture.clone()), picture))
    });
    let encode = |index, (previous, picture): (Option<Arc<Picture>>, Arc<Picture>)| {
        let mut frame = changes(previous.as_deref(), &picture);
        frame.delay = (start(index + 1) - start(index)) as u16;
        frame.make_lzw_pre_encoded();
        frame
    };
    encode_in_order(with_previous, encode, |frame| {
        Ok(encoder.write_lzw_pre_encoded_frame(&frame)?)
    })?;
    encoder.into_inner()?;
    Ok(())
}

/// The frame that turns `previous` into `picture`.
fn changes(previous: Option<&Picture>, picture: &Picture) -> gif::Frame<'static> {
    let area = previous.map_or(
        Region {
            x: 0,
            y: 0,
            width: picture.width(),
            height: picture.height(),
        },
        |previous| changed_area(previous, picture),
    );
    let mut colors = Vec::with_capacity(area.width as usize * area.height as usize);
    for y in area.y..area.y + area.height {
        let start = y as usize * picture.width() as usize + area.x as usize;
        let row = start..start + area.width as usize;
        match previous {
            Some(previous) => {
                let pairs = pixels(picture)[row.clone()]
                    .iter()
                    .zip(&pixels(previous)[row]);
                colors.extend(pairs.map(|(new, old)| if new == old { [0; 4] } else { *new }));
            }
            None => colors.extend(&pixels(picture)[row]),
        }
    }
    let (palette, indices) = Palette::reduce(&colors);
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

/// The box round all that differs. A frame cannot be empty, so this is at least one pixel.
fn changed_area(previous: &Picture, picture: &Picture) -> Region {
    let width = picture.width() as usize;
    let (mut left, mut right, mut top, mut bottom) = (width, 0, None, 0);
    let rows = pixels(previous)
        .chunks(width)
        .zip(pixels(picture).chunks(width));
    for (y, (old, new)) in (0..).zip(rows).filter(|(_, (old, new))| old != new) {
        left = (0..left).find(|&x| old[x] != new[x]).unwrap_or(left);
        right = (right..width).rfind(|&x| old[x] != new[x]).unwrap_or(right);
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
