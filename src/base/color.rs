//! An 8-bit colour with straight alpha.

use std::fmt;

use bytemuck::{Pod, Zeroable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const BLACK: Color = Color::rgb(0, 0, 0);
    pub const WHITE: Color = Color::rgb(255, 255, 255);
    pub const TRANSPARENT: Color = Color([0; 4]);

    pub const fn rgb(red: u8, green: u8, blue: u8) -> Color {
        Color([red, green, blue, 255])
    }

    /// Reads `#RRGGBB` or `#RRGGBBAA`.
    pub fn parse(text: &str) -> Option<Color> {
        let digits = text.strip_prefix('#')?;
        let is_hex = digits.chars().all(|digit| digit.is_ascii_hexdigit());
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?;
        match digits.len() {
            6 => Some(Color((number << 8 | 0xff).to_be_bytes())),
            8 => Some(Color(number.to_be_bytes())),
            _ => None,
        }
    }

    pub fn is_opaque(self) -> bool {
        self.0[3] == 255
    }

    /// Like [`Color::fractions`], with the colour taken from sRGB to linear light.
    pub fn linear_fractions(self) -> [f32; 4] {
        let mut fractions = self.fractions();
        for channel in &mut fractions[..3] {
            *channel = srgb_to_linear((*channel).into()) as f32;
        }
        fractions
    }

    /// Red, green, blue and alpha from 0 to 1.
    pub fn fractions(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / 255.0)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(formatter, "#{red:02X}{green:02X}{blue:02X}")?;
        if !self.is_opaque() {
            write!(formatter, "{alpha:02X}")?;
        }
        Ok(())
    }
}

pub fn srgb_to_linear(level: f64) -> f64 {
    if level < 0.040_45 {
        level / 12.92
    } else {
        ((level + 0.055) / 1.055).powf(2.4)
    }
}
