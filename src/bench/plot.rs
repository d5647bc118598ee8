//! A picture of every frame's time, one panel for each target.

use anyhow::Result;

use super::measure::{Run, Series};
use crate::base::color::Color;
use crate::base::geometry::{Region, Size};
use crate::base::statistics::{Summary, percentile, sorted};
use crate::picture::font::{GLYPH_WIDTH, LINE_HEIGHT};
use crate::picture::{self, Picture, sketch};

const WIDTH: u32 = 1000;
const PANEL_HEIGHT: u32 = 240;
const OURS: Color = Color::rgb(90, 200, 255);
const LOVES: Color = Color::rgb(255, 110, 170);
const RULE: Color = Color::rgb(60, 64, 76);
const LABEL: Color = Color::rgb(170, 174, 186);

pub fn draw(runs: &[Run]) -> Result<Picture> {
    let size = Size::new(WIDTH, PANEL_HEIGHT * runs.len() as u32 + 10);
    picture::ensure_memory(size, 4)?;
    let mut sheet = sketch::sheet(size);
    for (index, run) in (0..).zip(runs) {
        panel(&mut sheet, run, index * PANEL_HEIGHT + 10);
    }
    Ok(sheet)
}

fn panel(sheet: &mut Picture, run: &Run, top: u32) {
    let left = 11 * GLYPH_WIDTH;
    let area = Region {
        x: left,
        y: top + 2 * LINE_HEIGHT,
        width: WIDTH - left - 20,
        height: PANEL_HEIGHT - 4 * LINE_HEIGHT,
    };
    let bottom = area.y + area.height;
    // One stall would flatten everything else, so the scale follows p99 and stalls sit on top.
    let tall = 1.2
        * percentile(
            &sorted(run.ours.frame_times().chain(run.love.frame_times())),
            99.0,
        );
    let unit = 10f64.powf(tall.log10().floor());
    let ceiling = (tall / unit).ceil() * unit;
    for half in 0..=2 {
        let y = bottom - area.height * half / 2;
        sketch::fill(
            sheet,
            Region {
                y,
                height: 1,
                ..area
            },
            RULE,
        );
        sketch::label(
            sheet,
            &format!("{:7.2} ms", ceiling * f64::from(half) / 2.0),
            0,
            y - LINE_HEIGHT / 2,
            LABEL,
        );
    }
    let frames = format!("frame {}", run.ours.samples().count());
    sketch::label(
        sheet,
        &frames,
        area.x + area.width - frames.len() as u32 * GLYPH_WIDTH,
        bottom + 4,
        LABEL,
    );
    sketch::label(sheet, &run.target, left, top, Color::WHITE);

    let mut legend_right = area.x + area.width;
    let mut series = |series: &Series, name: &str, color| {
        let Some(summary) = Summary::of(series.frame_times()) else {
            return;
        };
        let legend = format!("  {name} median {:.3} ms", summary.median_ms);
        legend_right -= legend.chars().count() as u32 * GLYPH_WIDTH;
        sketch::label(sheet, &legend, legend_right, top, color);
        let count = series.samples().count() as f64;
        for (index, time) in series.frame_times().enumerate() {
            let x = area.x + ((index as f64 + 0.5) / count * f64::from(area.width)) as u32;
            let y = bottom - ((time / ceiling).min(1.0) * f64::from(area.height)) as u32;
            sketch::fill(
                sheet,
                Region {
                    x: x - 1,
                    y: y - 1,
                    width: 3,
                    height: 3,
                },
                color,
            );
        }
    };
    series(&run.love, "LÖVE", LOVES);
    series(&run.ours, "quadfx", OURS);
}
