//! Reads image files to the same pixels as the engines do.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};

use super::{Picture, ensure_memory};
use crate::base::geometry::Size;
use crate::system::files;

const DAMAGED: &str = "it is damaged, or not a PNG, JPEG, BMP or TGA file; export it again as PNG";

/// Reads an image as it is stored, whatever its extension and its EXIF rotation. A side over
/// `max_side` is refused unread.
pub fn load(path: &Path, max_side: u32) -> Result<Picture> {
    Ok(read_file(path, max_side)?.0.into_rgba8())
}

/// Reads an image as a viewer shows it, turned as its EXIF data says.
pub fn load_upright(path: &Path) -> Result<Picture> {
    let (mut image, orientation) = read_file(path, Size::MAX_SIDE)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

pub fn decode(png: &[u8], max_side: u32) -> Result<Picture> {
    Ok(read(Cursor::new(png), ImageFormat::Png, max_side)?
        .0
        .into_rgba8())
}

/// Whether a file is meant as an image, by its first bytes or else by its name.
pub fn is_image(path: &Path) -> bool {
    // Looking at the first bytes of a pipe would use them up.
    (path.is_file() && format_of(path).is_ok()) || ImageFormat::from_path(path).is_ok()
}

/// Reads only the header.
pub fn size_on_disk(path: &Path) -> Result<Size> {
    let reader = ImageReader::with_format(BufReader::new(File::open(path)?), format_of(path)?);
    Ok(reader.into_dimensions()?.into())
}

pub fn is_jpeg(path: &Path) -> bool {
    format_of(path).is_ok_and(|format| format == ImageFormat::Jpeg)
}

fn format_of(path: &Path) -> Result<ImageFormat> {
    let by_contents = ImageReader::new(BufReader::new(File::open(path)?))
        .with_guessed_format()?
        .format();
    // TGA has no magic number, and its first bytes may look like an icon's.
    let readable = by_contents.filter(|format| format.reading_enabled());
    readable
        .or(files::has_extension(path, "tga").then_some(ImageFormat::Tga))
        .context(DAMAGED)
}

fn read_file(path: &Path, max_side: u32) -> Result<(DynamicImage, Orientation)> {
    let read = || {
        read(
            BufReader::new(File::open(path)?),
            format_of(path)?,
            max_side,
        )
    };
    read().with_context(|| format!("cannot read the image {}", path.display()))
}

fn read(
    mut input: impl BufRead + Seek,
    format: ImageFormat,
    max_side: u32,
) -> Result<(DynamicImage, Orientation)> {
    if format == ImageFormat::Jpeg {
        ensure!(is_whole_jpeg(&mut input)?, DAMAGED);
        input.rewind()?;
    }
    let mut decoder = ImageReader::with_format(&mut input, format)
        .into_decoder()
        .context(DAMAGED)?;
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
    let mut image = decode_pixels(decoder).context(DAMAGED)?;
    if format == ImageFormat::Bmp {
        image = with_bitmap_alpha(image.into_rgba8(), &mut input)
            .context(DAMAGED)?
            .into();
    }
    Ok((image, orientation))
}

/// Screenshots are mostly RGB. Widening that in place saves a second buffer, whose fresh memory
/// costs about as much as the decoding.
fn decode_pixels(decoder: impl ImageDecoder) -> ImageResult<DynamicImage> {
    if decoder.color_type() != ColorType::Rgb8 {
        return DynamicImage::from_decoder(decoder);
    }
    let (width, height) = decoder.dimensions();
    let mut picture = Picture::new(width, height);
    let bytes: &mut [u8] = &mut picture;
    let pixels = bytes.len() / 4;
    decoder.read_image(&mut bytes[..3 * pixels])?;
    for pixel in (0..pixels).rev() {
        bytes.copy_within(3 * pixel..3 * pixel + 4, 4 * pixel);
        bytes[4 * pixel + 3] = 255;
    }
    Ok(picture.into())
}

/// The fourth byte of a plain 32-bit bitmap is officially unused, and the decoder drops it. Image
/// editors keep alpha there, and LÖVE reads it unless it is zero everywhere.
fn with_bitmap_alpha(
    mut picture: Picture,
    input: &mut (impl BufRead + Seek),
) -> io::Result<Picture> {
    let mut file = Vec::new();
    input.rewind()?;
    input.read_to_end(&mut file)?;
    let field = |at: usize| {
        file.get(at..at + 4).map_or(0, |bytes| {
            i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
        })
    };
    let (start, header_size, height, bits, compression) =
        (field(10), field(14), field(22), field(26) >> 16, field(30));
    let stored = file
        .get(start as usize..)
        .and_then(|rest| rest.get(..picture.len()))
        .unwrap_or_default();
    let has_alpha = stored.iter().skip(3).step_by(4).any(|&alpha| alpha > 0);
    if header_size >= 40 && bits == 32 && compression == 0 && has_alpha {
        let (width, last_row) = (picture.width(), picture.height() - 1);
        for (index, pixel) in (0..).zip(stored.chunks_exact(4)) {
            // A positive height means that the bottom row comes first.
            let row = if height > 0 {
                last_row - index / width
            } else {
                index / width
            };
            picture[(index % width, row)][3] = pixel[3];
        }
    }
    Ok(picture)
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
