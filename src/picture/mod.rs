//! Pictures in memory and on disk. No GL.

pub mod animation;
pub mod font;
mod gif;
mod palette;
mod reading;
pub mod sketch;

pub use reading::{decode, is_image, is_jpeg, load, load_upright, size_on_disk};

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::base::geometry::Size;
use crate::system::files;
use crate::system::output::Output;

/// 8-bit RGBA with straight alpha, top row first.
pub type Picture = image::RgbaImage;

pub fn size(picture: &Picture) -> Size {
    picture.dimensions().into()
}

pub fn pixels(picture: &Picture) -> &[[u8; 4]] {
    picture.as_raw().as_chunks().0
}

pub fn is_opaque(picture: &Picture) -> bool {
    pixels(picture)
        .iter()
        .fold(255, |alpha, pixel| alpha & pixel[3])
        == 255
}

pub fn flip_rows(picture: &mut Picture) {
    let row_bytes = picture.width() as usize * 4;
    let mut rows = picture.chunks_exact_mut(row_bytes);
    while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
        top.swap_with_slice(bottom);
    }
}

/// Asks for the memory once in a way that can fail, where the real allocation would abort.
pub fn ensure_memory(size: Size, bytes_per_pixel: usize) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(size.pixels().saturating_mul(bytes_per_pixel));
    std::hint::black_box(&trial);
    reserved.ok().with_context(|| {
        format!("there is not enough memory for {size} pixels; use a smaller size")
    })
}

/// Writes RGB where there is no transparency, and RGBA otherwise.
pub fn write_png(picture: &Picture, writer: impl Write) -> Result<()> {
    let encoder = PngEncoder::new_with_quality(writer, CompressionType::Fast, FilterType::Adaptive);
    let (width, height) = picture.dimensions();
    if is_opaque(picture) {
        let rgb: Vec<[u8; 3]> = pixels(picture)
            .iter()
            .map(|&[red, green, blue, _]| [red, green, blue])
            .collect();
        encoder.write_image(rgb.as_flattened(), width, height, ExtendedColorType::Rgb8)?;
    } else {
        encoder.write_image(picture, width, height, ExtendedColorType::Rgba8)?;
    }
    Ok(())
}

/// An output whose name is fit for a PNG. It must not be one of the run's `inputs`.
pub fn png_output(path: &Path, inputs: &[PathBuf]) -> Result<Output> {
    ensure!(
        files::has_extension(path, "png"),
        "cannot write {}: give a name that ends in .png",
        path.display()
    );
    Output::create(path, inputs)
}

pub fn save_png(picture: &Picture, output: Output) -> Result<()> {
    output.write(|writer| write_png(picture, writer))?;
    output.commit()
}
