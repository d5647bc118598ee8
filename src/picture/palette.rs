//! Picks up to 255 colours for a picture, by cutting the most varied group of its colours in two
//! again and again.

use std::ops::Range;

const COLORS: usize = 255;
/// The squared error that rounding to 8 bits has already given a pixel: 1/12 in each channel.
/// More colours than it takes to get down to this would only make the file larger.
const ROUNDING_ERROR: f64 = 0.25;

pub struct Palette(pub Vec<[u8; 3]>);

/// The pixels of one colour.
#[derive(Clone, Copy)]
struct Bin {
    /// In the order that the bins were found.
    number: u32,
    color: [u8; 3],
    count: u32,
}

/// Neighbouring bins that get one colour.
struct Group {
    bins: Range<usize>,
    mean: [f64; 3],
    /// The sum of the squared errors in each channel.
    errors: [f64; 3],
}

impl Palette {
    pub const TRANSPARENT: u8 = 0;

    /// A palette, and each pixel's index in it. A pixel whose alpha is 0 is transparent.
    pub fn reduce(pixels: &[[u8; 4]]) -> (Palette, Vec<u8>) {
        let (mut bins, numbers) = count(pixels);
        let mut groups = vec![Group::of(&bins, 0..bins.len())];
        let shown: u32 = bins.iter().map(|bin| bin.count).sum();
        let is_close = |groups: &[Group]| {
            groups.iter().map(Group::error).sum::<f64>() <= ROUNDING_ERROR * f64::from(shown)
        };
        while groups.len() < COLORS && !is_close(&groups) {
            let divisible = groups
                .iter()
                .enumerate()
                .filter(|(_, group)| group.bins.len() > 1);
            let Some((index, _)) =
                divisible.max_by(|(_, a), (_, b)| a.error().total_cmp(&b.error()))
            else {
                break;
            };
            let halves = groups.swap_remove(index).split(&mut bins);
            groups.extend(halves);
        }

        let mut palette = vec![[0; 3]];
        let mut index_of_number = vec![Palette::TRANSPARENT; bins.len() + 1];
        for group in groups {
            for bin in &bins[group.bins] {
                index_of_number[bin.number as usize] = palette.len() as u8;
            }
            palette.push(group.mean.map(|channel| channel.round() as u8));
        }
        (
            Palette(palette),
            numbers
                .into_iter()
                .map(|number| index_of_number[number as usize])
                .collect(),
        )
    }
}

/// The bins, and each pixel's bin by its number. Numbers start at 1, and 0 is for transparent pixels.
fn count(pixels: &[[u8; 4]]) -> (Vec<Bin>, Vec<u32>) {
    // A table of all colours would take 64 MB. So the high bits lead to a block of numbers, which
    // is made when it is first needed, and the low two bits of each channel to one number in it.
    let mut block_of_key = vec![0u32; 1 << 18];
    let mut blocks = vec![[0u32; 64]];
    let mut bins: Vec<Bin> = Vec::new();
    let number_of = |&[red, green, blue, alpha]: &[u8; 4]| {
        if alpha == 0 {
            return 0;
        }
        let color = [red, green, blue];
        let (high, low) = color.iter().fold((0, 0), |(high, low), &channel| {
            (
                high << 6 | usize::from(channel >> 2),
                low << 2 | usize::from(channel & 3),
            )
        });
        if block_of_key[high] == 0 {
            block_of_key[high] = blocks.len() as u32;
            blocks.push([0; 64]);
        }
        let number = &mut blocks[block_of_key[high] as usize][low];
        if *number == 0 {
            *number = bins.len() as u32 + 1;
            bins.push(Bin {
                number: *number,
                color,
                count: 0,
            });
        }
        bins[*number as usize - 1].count += 1;
        *number
    };
    let numbers = pixels.iter().map(number_of).collect();
    (bins, numbers)
}

impl Group {
    fn of(all: &[Bin], bins: Range<usize>) -> Group {
        let (mut count, mut sums, mut squares) = (0u64, [0u64; 3], [0u64; 3]);
        for bin in &all[bins.clone()] {
            count += u64::from(bin.count);
            for channel in 0..3 {
                let level = u64::from(bin.color[channel]);
                sums[channel] += level * u64::from(bin.count);
                squares[channel] += level * level * u64::from(bin.count);
            }
        }
        let mean = sums.map(|sum| sum as f64 / count.max(1) as f64);
        let errors = std::array::from_fn(|channel| {
            squares[channel] as f64 - sums[channel] as f64 * mean[channel]
        });
        Group { bins, mean, errors }
    }

    fn error(&self) -> f64 {
        self.errors.iter().sum()
    }

    /// Cuts at the mean of the channel that varies most.
    fn split(self, all: &mut [Bin]) -> [Group; 2] {
        let channel = (0..3)
            .max_by(|&a, &b| self.errors[a].total_cmp(&self.errors[b]))
            .unwrap_or(0);
        let mut middle = self.bins.start;
        for index in self.bins.clone() {
            if f64::from(all[index].color[channel]) < self.mean[channel] {
                all.swap(index, middle);
                middle += 1;
            }
        }
        // Rounding may have put the mean on the edge.
        let middle = middle.clamp(self.bins.start + 1, self.bins.end - 1);
        [
            Group::of(all, self.bins.start..middle),
            Group::of(all, middle..self.bins.end),
        ]
    }
}
