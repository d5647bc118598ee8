//! Text and the frame-time graph over the window, stacked from the top.

use std::collections::VecDeque;

use crate::base::color::Color;
use crate::base::geometry::{Point, Rect};
use crate::base::statistics::Summary;
use crate::painter::Painter;
use crate::picture::font::{GLYPH_WIDTH, LINE_HEIGHT};

pub const KEYS: &str = "\
Esc    quit          1-6  pick a scene
F11    fullscreen    F12  save the canvas
Space  pause         .    step a frame
R      restart       F3   frame-time graph
Tab    uniforms      F1   these keys
S      save values   0    back to the first target";
pub const ERROR: Color = Color::rgb(255, 150, 140);
pub const GRAPH_FRAMES: usize = 200;

const BACKDROP: Color = Color([0, 0, 0, 200]);
const PADDING: f64 = 6.0;
const LINE: f64 = LINE_HEIGHT as f64;
const GRAPH_HEIGHT: f64 = 80.0;
const BAR_WIDTH: f64 = 2.0;

pub struct Panels<'a, 'b> {
    pub painter: &'a mut Painter<'b>,
    /// What is still free.
    pub area: Rect,
}

impl Panels<'_, '_> {
    pub fn free_lines(&self) -> usize {
        ((self.area.height - 3.0 * PADDING) / LINE) as usize
    }

    /// Long lines wrap, and what does not fit is left out.
    pub fn text(&mut self, text: &str, color: Color) {
        let columns =
            (((self.area.width - 2.0 * PADDING) / f64::from(GLYPH_WIDTH)) as usize).max(1);
        let lines: Vec<String> = text
            .lines()
            .flat_map(|line| wrap(line, columns))
            .take(self.free_lines())
            .collect();
        let Some(longest) = lines.iter().map(|line| line.chars().count()).max() else {
            return;
        };
        let at = self.open(
            longest as f64 * f64::from(GLYPH_WIDTH),
            lines.len() as f64 * LINE,
        );
        for (index, line) in lines.iter().enumerate() {
            self.painter
                .print(line, Point::new(at.x, at.y + index as f64 * LINE), color);
        }
    }

    /// One bar for the time from each frame to the next.
    pub fn graph(&mut self, milliseconds: &VecDeque<f64>) {
        let Some(Summary {
            median_ms,
            worst_ms,
            ..
        }) = Summary::of(milliseconds.iter().copied())
        else {
            return;
        };
        let at = self.open(GRAPH_FRAMES as f64 * BAR_WIDTH, LINE + GRAPH_HEIGHT);
        self.painter.print(
            &format!("median {median_ms:.1} ms, worst {worst_ms:.1} ms"),
            at,
            Color::WHITE,
        );
        for (index, time) in milliseconds.iter().enumerate() {
            let height = (time / (2.5 * median_ms)).min(1.0) * GRAPH_HEIGHT;
            let bar = Rect::new(
                at.x + index as f64 * BAR_WIDTH,
                at.y + LINE + GRAPH_HEIGHT - height,
                BAR_WIDTH,
                height,
            );
            self.painter.fill(
                bar,
                if *time > 1.5 * median_ms {
                    ERROR
                } else {
                    Color::rgb(110, 220, 140)
                },
            );
        }
    }

    /// Paints a backdrop for contents of this size, and returns their top left corner.
    fn open(&mut self, width: f64, height: f64) -> Point {
        let panel = Rect::new(
            self.area.x,
            self.area.y + PADDING,
            width + 2.0 * PADDING,
            height + 2.0 * PADDING,
        );
        self.painter.fill(panel, BACKDROP);
        self.area = Rect {
            y: panel.bottom(),
            height: self.area.bottom() - panel.bottom(),
            ..self.area
        };
        Point::new(panel.x + PADDING, panel.y + PADDING)
    }
}

/// Breaks after a space where there is one.
fn wrap(line: &str, columns: usize) -> Vec<String> {
    let mut rest = &line.chars().collect::<Vec<_>>()[..];
    let mut lines = Vec::new();
    while rest.len() > columns {
        let length = rest[..columns]
            .iter()
            .rposition(|&character| character == ' ')
            .map_or(columns, |space| space + 1);
        lines.push(String::from_iter(&rest[..length]));
        rest = &rest[length..];
    }
    lines.push(String::from_iter(rest));
    lines
}
