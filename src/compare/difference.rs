//! Measures the difference between two pictures of one size. Alpha counts like any channel.

use serde::Serialize;

use crate::base::geometry::{Region, Size};
use crate::picture::{self, Picture};

pub type Pixel = [u8; 4];

/// The largest difference in any channel.
#[inline]
pub fn error(a: Pixel, b: Pixel) -> u8 {
    (0..4)
        .map(|channel| a[channel].abs_diff(b[channel]))
        .fold(0, u8::max)
}

fn largest_of_each_pixel(channel_errors: &[u8]) -> Vec<u8> {
    channel_errors
        .as_chunks()
        .0
        .iter()
        .map(|&pixel| error(pixel, [0; 4]))
        .collect()
}

/// Two pictures of one size, and the rules for comparing them.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub ours: &'a Picture,
    pub theirs: &'a Picture,
    pub tolerance: u8,
    pub ignored: &'a [Region],
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Difference {
    /// How many pixels were compared.
    pub pixels: usize,
    pub max_error: u8,
    /// The mean over pixels of each one's largest channel error.
    pub mean_error: f64,
    pub pixels_over: usize,
    pub percent_over: f64,
    /// Over the four channels. `None` stands for infinity: the pictures are identical.
    pub psnr_db: Option<f64>,
    /// Holds every pixel that is over the tolerance.
    #[serde(rename = "box")]
    pub bounds: Option<Region>,
}

impl<'a> Pair<'a> {
    pub fn size(self) -> Size {
        picture::size(self.ours)
    }

    pub fn is_ignored(self, x: u32, y: u32) -> bool {
        self.ignored.iter().any(|region| region.contains(x, y))
    }

    /// Every row that is not identical: y, ours and theirs.
    fn unequal_rows(self) -> impl Iterator<Item = (u32, (&'a [Pixel], &'a [Pixel]))> {
        let rows = |picture| picture::pixels(picture).chunks(self.ours.width() as usize);
        (0..)
            .zip(rows(self.ours).zip(rows(self.theirs)))
            .filter(|(_, (ours, theirs))| ours != theirs)
    }

    /// Every pixel that is not identical and not ignored: x, y, ours and theirs.
    pub fn unequal(self) -> impl Iterator<Item = (u32, u32, Pixel, Pixel)> + 'a {
        self.unequal_rows().flat_map(move |(y, (ours, theirs))| {
            let pixels = (0..)
                .zip(ours.iter().zip(theirs))
                .map(move |(x, (&ours, &theirs))| (x, y, ours, theirs));
            pixels.filter(move |&(x, y, ours, theirs)| ours != theirs && !self.is_ignored(x, y))
        })
    }

    /// How far each channel of a row is off, with 0 for the pixels that are ignored.
    fn channel_errors(self, y: u32, ours: &[Pixel], theirs: &[Pixel]) -> Vec<u8> {
        let channels = ours.as_flattened().iter().zip(theirs.as_flattened());
        let mut channel_errors: Vec<u8> = channels
            .map(|(ours, theirs)| ours.abs_diff(*theirs))
            .collect();
        for region in self
            .ignored
            .iter()
            .filter(|region| region.contains(region.x, y))
        {
            let pixels = channel_errors.as_chunks_mut::<4>().0.iter_mut();
            for pixel in pixels.skip(region.x as usize).take(region.width as usize) {
                *pixel = [0; 4];
            }
        }
        channel_errors
    }

    /// Where every `step`th pixel is, of those that are over the tolerance.
    pub fn sample_over_tolerance(self, step: usize) -> Vec<(u32, u32)> {
        let (mut sample, mut to_skip) = (Vec::new(), 0);
        for (y, (ours, theirs)) in self.unequal_rows() {
            for (x, error) in
                (0..).zip(largest_of_each_pixel(&self.channel_errors(y, ours, theirs)))
            {
                if error > self.tolerance {
                    if to_skip == 0 {
                        sample.push((x, y));
                        to_skip = step;
                    }
                    to_skip -= 1;
                }
            }
        }
        sample
    }

    pub fn measure(self) -> Difference {
        assert_eq!(self.ours.dimensions(), self.theirs.dimensions());
        let Size { width, height } = self.size();
        let (mut max_error, mut errors, mut squares, mut pixels_over) = (0, 0u64, 0u64, 0);
        let (mut left, mut top, mut right, mut bottom) = (width, height, 0, 0);
        // Each sum has a loop of its own over the row, which the compiler can vectorise.
        for (y, (ours, theirs)) in self.unequal_rows() {
            let channel_errors = self.channel_errors(y, ours, theirs);
            let row = largest_of_each_pixel(&channel_errors);
            let is_over = |error: &u8| *error > self.tolerance;
            max_error = row.iter().copied().fold(max_error, u8::max);
            errors += u64::from(row.iter().map(|&error| u32::from(error)).sum::<u32>());
            squares += channel_errors
                .iter()
                .map(|&error| u64::from(u16::from(error).pow(2)))
                .sum::<u64>();
            pixels_over += row
                .iter()
                .map(|error| u32::from(is_over(error)))
                .sum::<u32>() as usize;
            if let Some((first, last)) = row
                .iter()
                .position(is_over)
                .zip(row.iter().rposition(is_over))
            {
                (left, right) = (left.min(first as u32), right.max(last as u32 + 1));
                (top, bottom) = (top.min(y), y + 1);
            }
        }
        let pixels = match self.ignored {
            [] => self.size().pixels(),
            _ => (0..height)
                .map(|y| (0..width).filter(|&x| !self.is_ignored(x, y)).count())
                .sum(),
        };
        let count = pixels.max(1) as f64;
        Difference {
            pixels,
            max_error,
            mean_error: errors as f64 / count,
            pixels_over,
            percent_over: 100.0 * pixels_over as f64 / count,
            psnr_db: (squares > 0)
                .then(|| 10.0 * (255.0 * 255.0 * 4.0 * count / squares as f64).log10()),
            bounds: (pixels_over > 0).then(|| Region {
                x: left,
                y: top,
                width: right - left,
                height: bottom - top,
            }),
        }
    }
}
