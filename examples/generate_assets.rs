//! Paints the pictures in `assets/` from fixed seeds: `cargo run --release --example generate_assets`.
//!
//! The planet textures wrap both ways, and are painted flat: the shader adds the curvature.

use std::f64::consts::TAU;
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, Rgba, RgbaImage};

type Rgb = [f64; 3];
/// Gives the colour, from 0 to 255, and the alpha, from 0 to 1, at (u, v).
type Paint = fn(f64, f64) -> (Rgb, f64);

fn main() -> anyhow::Result<()> {
    let pictures: [(&str, u32, u32, Paint); 7] = [
        ("grid", 480, 480, grid),
        ("earth", 480, 480, earth),
        ("clouds", 496, 496, clouds),
        ("moon", 480, 480, moon),
        ("day", 640, 480, |u, v| landscape(u, v, &DAY)),
        ("dusk", 640, 480, |u, v| landscape(u, v, &DUSK)),
        ("pool", 640, 480, pool),
    ];
    for (name, width, height, paint) in pictures {
        let picture = RgbaImage::from_fn(width, height, |x, y| {
            let (color, alpha) = paint(
                (f64::from(x) + 0.5) / f64::from(width),
                (f64::from(y) + 0.5) / f64::from(height),
            );
            Rgba([color[0], color[1], color[2], alpha * 255.0].map(|channel| channel.round() as u8))
        });
        let is_opaque = picture.pixels().all(|pixel| pixel[3] == 255);
        let picture = DynamicImage::from(picture);
        let picture = if is_opaque {
            picture.to_rgb8().into()
        } else {
            picture
        };
        let file = std::fs::File::create(
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("assets/{name}.png")),
        )?;
        picture.write_with_encoder(PngEncoder::new_with_quality(
            file,
            CompressionType::Best,
            FilterType::Adaptive,
        ))?;
    }
    Ok(())
}

fn grid(u: f64, v: f64) -> (Rgb, f64) {
    let (column, row) = ((u * 12.0).floor(), (v * 12.0).floor());
    let hue =
        [0.0, 1.0, 2.0].map(|third| 170.0 + 80.0 * (TAU * (column / 12.0 - third / 3.0)).cos());
    let tile = mix(
        hue,
        [255.0; 3],
        if (column + row) % 2.0 == 0.0 {
            0.0
        } else {
            0.45
        },
    );
    let from_line =
        |along: f64, cells: f64| ((along * cells + 0.5).fract() - 0.5).abs() * 480.0 / cells;
    let line = |cells| 1.0 - ramp(0.6, 1.4, from_line(u, cells).min(from_line(v, cells)));
    (
        mix(tile, [24.0, 28.0, 56.0], line(12.0).max(0.12 * line(48.0))),
        1.0,
    )
}

fn earth(u: f64, v: f64) -> (Rgb, f64) {
    let height_at = |u: f64, v: f64| {
        fractal(
            u + 0.07 * fractal(u, v, 4, 3, 2),
            v + 0.07 * fractal(u, v, 4, 3, 3),
            3,
            7,
            11,
        ) - 0.02
    };
    let height = height_at(u, v);
    let sea = gradient(
        height,
        &[
            (-0.35, [8.0, 34.0, 84.0]),
            (-0.07, [16.0, 78.0, 140.0]),
            (0.0, [58.0, 160.0, 184.0]),
        ],
    );
    let plain = mix(
        [52.0, 122.0, 58.0],
        [196.0, 170.0, 104.0],
        ramp(-0.05, 0.3, fractal(u, v, 3, 5, 4)),
    );
    let land = gradient(
        height,
        &[
            (0.0, [214.0, 200.0, 146.0]),
            (0.025, plain),
            (0.2, scale(plain, 0.8)),
            (0.33, [120.0, 104.0, 88.0]),
            (0.44, [240.0; 3]),
        ],
    );
    let relief = 1.0 + (height - height_at(u - 0.002, v - 0.002)) * 22.0 * ramp(0.0, 0.25, height);
    let ice = ramp(0.42, 0.435, (v - 0.5).abs() + 0.09 * fractal(u, v, 6, 5, 5));
    (
        mix(
            mix(sea, scale(land, relief), ramp(-0.004, 0.004, height)),
            [232.0, 240.0, 248.0],
            ice,
        ),
        1.0,
    )
}

fn clouds(u: f64, v: f64) -> (Rgb, f64) {
    let density = fractal(
        u + 0.16 * fractal(u, v, 3, 3, 21),
        2.0 * v + 0.2 * fractal(u, v, 3, 3, 22),
        3,
        6,
        23,
    );
    // A faint haze everywhere shows as an atmosphere round the planet.
    (
        mix([190.0, 220.0, 255.0], [255.0; 3], ramp(0.0, 0.15, density)),
        0.1 + 0.82 * ramp(0.02, 0.36, density),
    )
}

fn moon(u: f64, v: f64) -> (Rgb, f64) {
    let height_at = |u: f64, v: f64| {
        let craters = |cells: i64| {
            let bowl = |spot: Spot| {
                let radius = 0.1 + 0.36 * spot.chance.powi(3);
                let reach = spot.distance / radius;
                radius
                    * (0.3 * (-((reach - 1.0) / 0.25).powi(2)).exp()
                        - 0.55 * (1.0 - ramp(0.45, 1.0, reach)))
            };
            spots(u * cells as f64, v * cells as f64, cells, 30 + cells as u64)
                .map(bowl)
                .sum::<f64>()
                / cells as f64
        };
        craters(4) * 0.7 + craters(9) + craters(21) * 0.7 + 0.012 * fractal(u, v, 12, 5, 31)
    };
    let slope = (height_at(u + 0.001, v + 0.001) - height_at(u - 0.001, v - 0.001)) / 0.003;
    let ground = mix(
        [112.0, 114.0, 122.0],
        [190.0, 186.0, 176.0],
        ramp(-0.2, 0.08, fractal(u, v, 3, 6, 32)),
    );
    (scale(ground, 1.0 + 0.36 * slope.clamp(-1.3, 0.9)), 1.0)
}

struct Light {
    zenith: Rgb,
    horizon: Rgb,
    sun: Rgb,
    sun_height: f64,
    cloud: Rgb,
    far: Rgb,
    near: Rgb,
}

const DAY: Light = Light {
    zenith: [96.0, 176.0, 240.0],
    horizon: [222.0, 242.0, 250.0],
    sun: [255.0, 250.0, 214.0],
    sun_height: 0.2,
    cloud: [255.0; 3],
    far: [150.0, 190.0, 214.0],
    near: [120.0, 190.0, 72.0],
};
// Both are light enough for the circle's red, green and blue text.
const DUSK: Light = Light {
    zenith: [226.0, 168.0, 214.0],
    horizon: [255.0, 204.0, 128.0],
    sun: [255.0, 240.0, 200.0],
    sun_height: 0.44,
    cloud: [255.0, 214.0, 196.0],
    far: [240.0, 150.0, 130.0],
    near: [150.0, 84.0, 140.0],
};

fn landscape(u: f64, v: f64, light: &Light) -> (Rgb, f64) {
    const PIXEL: f64 = 1.0 / 480.0;
    let mut color = mix(light.zenith, light.horizon, ramp(0.0, 0.6, v));
    let from_sun = ((u - 0.74) * 4.0 / 3.0).hypot(v - light.sun_height);
    color = mix(
        color,
        light.sun,
        (1.0 - ramp(0.075, 0.075 + 2.0 * PIXEL, from_sun)).max(0.6 * (-from_sun * 7.0).exp()),
    );
    color = mix(
        color,
        light.cloud,
        0.8 * ramp(0.06, 0.3, fractal(u, v * 3.0, 3, 5, 41)),
    );
    for ridge in 0..5 {
        let nearness = f64::from(ridge) / 4.0;
        let crest = 0.5
            + 0.37 * nearness
            + (0.2 - 0.1 * nearness) * fractal(u, 0.37, 3, 6 - ridge, 50 + u64::from(ridge));
        let slope = mix(
            mix(light.far, light.near, nearness),
            light.horizon,
            0.4 * ramp(0.0, 0.2, v - crest) * (1.0 - nearness),
        );
        color = mix(
            color,
            scale(slope, 1.0 - 0.08 * nearness),
            ramp(-PIXEL, PIXEL, v - crest),
        );
    }
    (color, 1.0)
}

/// A pool's tiled floor, whose straight lines show how the water bends them. It is dark, because
/// the water effect adds its own light.
fn pool(u: f64, v: f64) -> (Rgb, f64) {
    let (x, y) = (u * 20.0 + 0.5, v * 15.0 + 0.5);
    let is_lane = (y.floor() as i64) % 5 == 2 && x > 3.0;
    let tile = if is_lane {
        [0.0, 14.0, 52.0]
    } else {
        mix(
            [6.0, 66.0, 116.0],
            [22.0, 104.0, 140.0],
            random(x as i64, y as i64, 61) * 0.5,
        )
    };
    let from_joint = |along: f64| ((along + 0.5).fract() - 0.5).abs() * 32.0;
    let joint = 1.0 - ramp(0.6, 1.8, from_joint(x).min(from_joint(y)));
    // Deeper water, towards the top right, lets less light through.
    (
        scale(
            mix(tile, [52.0, 130.0, 160.0], joint),
            1.15 - 0.4 * u - 0.25 * (1.0 - v),
        ),
        1.0,
    )
}

struct Spot {
    distance: f64,
    chance: f64,
}

/// One random spot in each of the nine cells round a point, on a grid that wraps after `cells`.
fn spots(x: f64, y: f64, cells: i64, seed: u64) -> impl Iterator<Item = Spot> {
    (0..9).map(move |index| {
        let (column, row) = (
            x.floor() as i64 + index % 3 - 1,
            y.floor() as i64 + index / 3 - 1,
        );
        let random = |stream| {
            random(
                column.rem_euclid(cells),
                row.rem_euclid(cells),
                seed * 3 + stream,
            )
        };
        let (dx, dy) = (
            column as f64 + 0.1 + 0.8 * random(0) - x,
            row as f64 + 0.1 + 0.8 * random(1) - y,
        );
        Spot {
            distance: dx.hypot(dy),

            chance: random(2),
        }
    })
}

/// Octaves of gradient noise that wrap at 1, mostly within ±0.5.
fn fractal(u: f64, v: f64, cells: i64, octaves: u32, seed: u64) -> f64 {
    let octave = |octave: u32| {
        let cells = cells << octave;
        let (x, y) = (u * cells as f64, v * cells as f64);
        let corner = |right: f64, down: f64| {
            let (column, row) = (x.floor() + right, y.floor() + down);
            let angle = TAU
                * random(
                    (column as i64).rem_euclid(cells),
                    (row as i64).rem_euclid(cells),
                    seed * 16 + u64::from(octave),
                );
            let weight = (1.0 - ramp(0.0, 1.0, (x - column).abs()))
                * (1.0 - ramp(0.0, 1.0, (y - row).abs()));
            weight * (angle.cos() * (x - column) + angle.sin() * (y - row))
        };
        (corner(0.0, 0.0) + corner(1.0, 0.0) + corner(0.0, 1.0) + corner(1.0, 1.0))
            * 0.52f64.powi(octave as i32)
    };
    0.8 * (0..octaves).map(octave).sum::<f64>()
}

/// A hash, from 0 to 1.
fn random(x: i64, y: i64, seed: u64) -> f64 {
    let stir = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (stir(stir(stir(stir(seed) ^ x as u64) ^ y as u64)) >> 11) as f64 / (1u64 << 53) as f64
}

fn ramp(from: f64, to: f64, value: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn mix(a: Rgb, b: Rgb, amount: f64) -> Rgb {
    [0, 1, 2].map(|channel| a[channel] + (b[channel] - a[channel]) * amount)
}

fn scale(color: Rgb, factor: f64) -> Rgb {
    color.map(|channel| channel * factor)
}

fn gradient(value: f64, stops: &[(f64, Rgb)]) -> Rgb {
    stops.windows(2).fold(stops[0].1, |color, pair| {
        mix(color, pair[1].1, ramp(pair[0].0, pair[1].0, value))
    })
}
