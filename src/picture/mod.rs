//! Pictures in memory and on disk. No GL.

pub mod animation;
pub mod font;
pub mod sketch;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader,
};

use crate::base::geometry::Size;
use crate::system::files::{self, Output};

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

/// Reads a PNG, JPEG or BMP, whatever its extension. A side over `max_side` is refused unread.
pub fn load(path: &Path, max_side: u32) -> Result<Picture> {
    File::open(path)
        .map_err(anyhow::Error::from)
        .and_then(|file| read(BufReader::new(file), max_side))
        .with_context(|| format!("cannot read the image {}", path.display()))
}

/// Whether a file is meant as an image, by its first bytes or else by its name.
pub fn is_image(path: &Path) -> bool {
    let format = ImageReader::open(path)
        .and_then(ImageReader::with_guessed_format)
        .map(|reader| reader.format());
    format.is_ok_and(|format| format.is_some()) || ImageFormat::from_path(path).is_ok()
}

pub fn decode(bytes: &[u8], max_side: u32) -> Result<Picture> {
    read(Cursor::new(bytes), max_side)
}

fn read(input: impl BufRead + Seek, max_side: u32) -> Result<Picture> {
    const DAMAGED: &str = "it is damaged, or not a PNG, JPEG or BMP file; export it again as PNG";
    let mut reader = ImageReader::new(input).with_guessed_format()?;
    if reader.format() == Some(ImageFormat::Jpeg) {
        let mut input = reader.into_inner();
        ensure!(is_whole_jpeg(&mut input)?, DAMAGED);
        input.rewind()?;
        reader = ImageReader::with_format(input, ImageFormat::Jpeg);
    }
    let mut decoder = reader.into_decoder().context(DAMAGED)?;
    let size = Size::from(decoder.dimensions());
    ensure!(size.pixels() > 0, DAMAGED);
    ensure!(
        size.longest_side() <= max_side,
        "it is {size}, and the limit is {max_side} pixels a side; scale it down"
    );
    ensure_memory(
        size,
        usize::from(decoder.color_type().bytes_per_pixel()) + 8,
    )?;
    let orientation = decoder.orientation().context(DAMAGED)?;
    let mut image = DynamicImage::from_decoder(decoder).context(DAMAGED)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

/// Whether the picture's data has an end marker. The decoder would fill a cut file up with grey.
fn is_whole_jpeg(input: &mut (impl BufRead + Seek)) -> io::Result<bool> {
    // Skip the application segments, where a thumbnail has an end marker of its own.
    let mut segment = [0; 4];
    input.seek_relative(2)?;
    while let (Ok(()), [0xff, 0xe0..=0xef, high, low]) = (input.read_exact(&mut segment), segment) {
        input.seek_relative(i64::from(u16::from_be_bytes([high, low])) - 2)?;
    }
    while input.skip_until(0xff)? > 0 {
        if input.fill_buf()?.first() == Some(&0xd9) {
            return Ok(true);
        }
    }
    Ok(false)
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

/// A PNG file whose destination is known to be writable before its picture exists.
pub struct PngFile(PathBuf);

impl PngFile {
    pub fn create(path: &Path) -> Result<PngFile> {
        ensure!(
            files::has_extension(path, "png"),
            "cannot write {}: give a name that ends in .png",
            path.display()
        );
        // Only a trial: Ctrl-C need not wait for a temporary file while the picture is made.
        Output::create(path).map(|_| PngFile(path.into()))
    }

    pub fn save(self, picture: &Picture) -> Result<()> {
        let output = Output::create(&self.0)?;
        output.write(|writer| write_png(picture, writer))?;
        output.commit()
    }
}
