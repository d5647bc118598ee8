//! The GLSL types that hold numbers.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

/// A scalar, a vector or a matrix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ValueType {
    pub scalar: Scalar,
    pub columns: usize,
    pub rows: usize,
}

/// Each scalar with its name and the name of its vectors.
const NAMES: [(Scalar, &str, &str); 4] = [
    (Scalar::Float, "float", "vec"),
    (Scalar::Int, "int", "ivec"),
    (Scalar::Uint, "uint", "uvec"),
    (Scalar::Bool, "bool", "bvec"),
];

impl ValueType {
    pub fn named(name: &str) -> Option<ValueType> {
        let dimension = |digit: &str| {
            ["2", "3", "4"]
                .iter()
                .position(|known| *known == digit)
                .map(|index| index + 2)
        };
        if let Some(shape) = name.strip_prefix("mat") {
            let (columns, rows) = shape.split_once('x').unwrap_or((shape, shape));
            return Some(ValueType {
                scalar: Scalar::Float,
                columns: dimension(columns)?,
                rows: dimension(rows)?,
            });
        }
        NAMES.iter().find_map(|&(scalar, single, vector)| {
            let rows = if name == single {
                1
            } else {
                dimension(name.strip_prefix(vector)?)?
            };
            Some(ValueType {
                scalar,
                columns: 1,
                rows,
            })
        })
    }

    pub fn components(self) -> usize {
        self.columns * self.rows
    }

    /// Fails with what the type takes, if it cannot hold `value`.
    pub fn check(self, value: f64) -> Result<(), &'static str> {
        let (fits, takes) = match self.scalar {
            Scalar::Float => (
                (value as f32).is_finite(),
                "numbers that fit a 32-bit float",
            ),
            Scalar::Int => (
                f64::from(value as i32) == value,
                "whole numbers that fit 32 bits",
            ),
            Scalar::Uint => (
                f64::from(value as u32) == value,
                "whole numbers from 0 that fit 32 bits",
            ),
            Scalar::Bool => (value == 0.0 || value == 1.0, "true, false, 1 or 0"),
        };
        if fits { Ok(()) } else { Err(takes) }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (_, single, vector) = NAMES[self.scalar as usize];
        match (self.columns, self.rows) {
            (1, 1) => formatter.write_str(single),
            (1, rows) => write!(formatter, "{vector}{rows}"),
            (columns, rows) if columns == rows => write!(formatter, "mat{rows}"),
            (columns, rows) => write!(formatter, "mat{columns}x{rows}"),
        }
    }
}

pub fn is_sampler(name: &str) -> bool {
    let shape = name.trim_start_matches(['i', 'u']).strip_prefix("sampler");
    shape.is_some_and(|shape| {
        ["1D", "2D", "3D", "Cube", "Buffer"]
            .iter()
            .any(|known| shape.starts_with(known))
    })
}
