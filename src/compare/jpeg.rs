//! Tells whether a JPEG's own noise explains how it differs from another picture.
//!
//! The other picture is compressed the same way. If it is what the JPEG was made from, the two then
//! have nearly the same noise, and what is left between them is no more than that noise.

use std::path::Path;

use image::imageops;
use jpeg_encoder::{ColorType, Encoder, QuantizationTableType, SamplingFactor};

use super::difference::Pair;
use crate::picture::{self, Picture};

/// The side of the largest block that JPEG codes.
const BLOCK: u32 = 16;
/// Encoders round differently, by about this many levels.
const ROUNDING: f64 = 2.0;

/// How a JPEG file was compressed.
pub struct Compression {
    /// For brightness and for colour, row by row.
    tables: [[u16; 64]; 2],
    sampling: SamplingFactor,
}

impl Compression {
    /// `None` if the file is not a JPEG.
    pub fn of(path: &Path) -> Option<Compression> {
        if !picture::is_jpeg(path) {
            return None;
        }
        let file = std::fs::read(path).ok()?;
        let mut compression = Compression {
            tables: [[1; 64]; 2],
            sampling: SamplingFactor::F_1_1,
        };
        let mut rest = &file[2..];
        // Each segment has a marker and a length, until the picture's data starts at 0xda.
        while let [0xff, marker, high, low, after @ ..] = rest
            && *marker != 0xda
        {
            let length = usize::from(u16::from_be_bytes([*high, *low])).saturating_sub(2);
            let Some((segment, next)) = after.split_at_checked(length) else {
                break;
            };
            match (marker, segment) {
                (0xdb, _) => compression.read_tables(segment),
                (0xc0..=0xc2, [_, _, _, _, _, _, _, factors, ..]) => {
                    compression.sampling = SamplingFactor::from_factors(factors >> 4, factors & 15)
                        .unwrap_or(SamplingFactor::F_1_1);
                }
                _ => {}
            }
            rest = next;
        }
        Some(compression)
    }

    /// Each table is its number, then its steps in zigzag order.
    fn read_tables(&mut self, segment: &[u8]) {
        let mut zigzag: Vec<usize> = (0..64).collect();
        zigzag.sort_by_key(|index| {
            let (row, column) = (index / 8, index % 8);
            (
                row + column,
                if (row + column) % 2 == 1 { row } else { column },
            )
        });
        for stored in segment.chunks_exact(65) {
            if let Some(table) = self.tables.get_mut(usize::from(stored[0])) {
                for (&index, &step) in zigzag.iter().zip(&stored[1..]) {
                    table[index] = step.into();
                }
            }
        }
    }

    /// `pair.theirs` was cut from `whole`, the picture of this JPEG, at `left` and `top`.
    pub fn explains(&self, pair: Pair, whole: &Picture, [left, top]: [u32; 2]) -> bool {
        // The blocks lie on the whole picture's grid.
        let mut pasted = whole.clone();
        for (x, y, pixel) in pair
            .ours
            .enumerate_pixels()
            .filter(|(x, y, _)| !pair.is_ignored(*x, *y))
        {
            pasted[(left + x, top + y)] = *pixel;
        }
        let Some(compressed) = self.apply(&pasted) else {
            return false;
        };
        let (width, height) = pair.ours.dimensions();
        let compressed = imageops::crop_imm(&compressed, left, top, width, height).to_image();
        let mut corners = (0..height)
            .step_by(BLOCK as usize)
            .flat_map(|y| (0..width).step_by(BLOCK as usize).map(move |x| (x, y)));
        corners.all(|corner| {
            let noise = block_distance(pair, pair.ours, &compressed, corner);
            block_distance(pair, pair.theirs, &compressed, corner) <= noise + ROUNDING
        })
    }

    fn apply(&self, picture: &Picture) -> Option<Picture> {
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, 50);
        let [brightness, colour] = self
            .tables
            .map(|table| QuantizationTableType::Custom(Box::new(table)));
        encoder.set_quantization_tables(brightness, colour);
        encoder.set_sampling_factor(self.sampling);
        encoder.set_chroma_subsampling_method(jpeg_encoder::ChromaSubsamplingMethod::Average);
        encoder
            .encode(
                picture,
                picture.width() as u16,
                picture.height() as u16,
                ColorType::Rgba,
            )
            .ok()?;
        Some(image::load_from_memory(&bytes).ok()?.into_rgba8())
    }
}

/// The root mean square of the difference in one block, without the pixels that the pair ignores.
fn block_distance(pair: Pair, first: &Picture, second: &Picture, (left, top): (u32, u32)) -> f64 {
    let (mut squares, mut count) = (0, 0);
    for y in top..first.height().min(top + BLOCK) {
        for x in (left..first.width().min(left + BLOCK)).filter(|&x| !pair.is_ignored(x, y)) {
            for channel in 0..3 {
                squares +=
                    u32::from(first[(x, y)][channel].abs_diff(second[(x, y)][channel])).pow(2);
                count += 1;
            }
        }
    }
    (f64::from(squares) / f64::from(count.max(1))).sqrt()
}
