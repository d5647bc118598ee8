//! Measures the difference between two pictures of one size. Alpha counts like any channel.

use serde::Serialize;

use crate::base::geometry::{Region, Size};
use crate::picture::{self, Picture};

pub type Pixel = [u8; 4];

/// The largest difference in any channel.
pub fn error(a: Pixel, b: Pixel) -> u8 {
    (0..4)
        .map(|channel| a[channel].abs_diff(b[channel]))
        .fold(0, u8::max)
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

    /// Every pixel that is not identical and not ignored: x, y, ours and theirs.
    pub fn unequal(self) -> impl Iterator<Item = (u32, u32, Pixel, Pixel)> + 'a {
        let rows = |picture| picture::pixels(picture).chunks(self.ours.width() as usize);
        let rows = (0..)
            .zip(rows(self.ours).zip(rows(self.theirs)))
            .filter(|(_, (ours, theirs))| ours != theirs);
        rows.flat_map(move |(y, (ours, theirs))| {
            let pixels = (0..)
                .zip(ours.iter().zip(theirs))
                .map(move |(x, (&ours, &theirs))| (x, y, ours, theirs));
            pixels.filter(move |&(x, y, ours, theirs)| ours != theirs && !self.is_ignored(x, y))
        })
    }

    pub fn measure(self) -> Difference {
        assert_eq!(self.ours.dimensions(), self.theirs.dimensions());
        let Size { width, height } = self.size();
        let (mut max_error, mut errors, mut squares, mut pixels_over) = (0, 0u64, 0u64, 0);
        let (mut left, mut top, mut right, mut bottom) = (width, height, 0, 0);
        self.unequal().for_each(|(x, y, ours, theirs)| {
            let error = error(ours, theirs);
            max_error = max_error.max(error);
            errors += u64::from(error);
            squares += (0..4)
                .map(|channel| u64::from(ours[channel].abs_diff(theirs[channel])).pow(2))
                .sum::<u64>();
            if error > self.tolerance {
                pixels_over += 1;
                (left, top, right, bottom) =
                    (left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1));
            }
        });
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
