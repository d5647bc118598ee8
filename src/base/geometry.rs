//! Sizes, points and rectangles, and how a canvas fits in a window.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A size in whole pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    /// The canvas of the original programs.
    pub const CANVAS: Size = Size::new(640, 480);
    /// The longest side of any canvas, window or picture.
    pub const MAX_SIDE: u32 = 16384;

    pub const fn new(width: u32, height: u32) -> Size {
        Size { width, height }
    }

    pub fn pixels(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn longest_side(self) -> u32 {
        self.width.max(self.height)
    }

    pub fn rect(self) -> Rect {
        Rect::new(0.0, 0.0, self.width.into(), self.height.into())
    }

    pub fn region(self) -> Region {
        let Size { width, height } = self;
        Region {
            x: 0,
            y: 0,
            width,
            height,
        }
    }

    /// A rectangle of this size in the middle of `outer`. Odd sizes land on half pixels.
    pub fn centred_in(self, outer: Size) -> Rect {
        let (inner, outer) = (self.rect(), outer.rect());
        Rect {
            x: (outer.width - inner.width) / 2.0,
            y: (outer.height - inner.height) / 2.0,
            ..inner
        }
    }

    /// Rounded up to whole pixels, and no larger than any canvas can be.
    pub fn scaled(self, factor: f64) -> Size {
        let [width, height] = [self.width, self.height]
            .map(|side| ((f64::from(side) * factor).ceil() as u32).min(Size::MAX_SIDE));
        Size { width, height }
    }

    /// The smallest size whose sides are powers of two and that holds this one.
    pub fn next_power_of_two(self) -> Size {
        Size::new(
            self.width.next_power_of_two(),
            self.height.next_power_of_two(),
        )
    }
}

impl From<(u32, u32)> for Size {
    fn from((width, height): (u32, u32)) -> Size {
        Size { width, height }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Size, String> {
        let side = |side: &str| {
            side.trim()
                .parse()
                .ok()
                .filter(|n| (1..=Size::MAX_SIDE).contains(n))
        };
        text.split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(Size::new(side(width)?, side(height)?)))
            .ok_or_else(|| {
                format!(
                    "expected a size such as 640x480, with sides from 1 to {}",
                    Size::MAX_SIDE
                )
            })
    }
}

/// A position in pixels, y down.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Point {
        Point { x, y }
    }
}

/// An area in pixels, y down, whose edges may fall inside pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    /// All of a texture.
    pub const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

    pub const fn new(x: f64, y: f64, width: f64, height: f64) -> Rect {
        Rect {
            x,
            y,
            width,
            height,
        }
    }

    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn scaled(self, factor: f64) -> Rect {
        Rect::new(self.x, self.y, self.width * factor, self.height * factor)
    }

    /// As near to the middle of `outer` as whole pixels allow, so that texels meet pixels.
    pub fn snapped_to_centre(self, outer: Size) -> Rect {
        Rect {
            x: ((f64::from(outer.width) - self.width) / 2.0).floor(),
            y: ((f64::from(outer.height) - self.height) / 2.0).floor(),
            ..self
        }
    }

    pub fn intersection(self, other: Rect) -> Option<Rect> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        );
        (right > x && bottom > y).then(|| Rect::new(x, y, right - x, bottom - y))
    }

    /// The part that lies in `bounds`, which is empty if there is none.
    pub fn within(self, bounds: Rect) -> Rect {
        self.intersection(bounds)
            .unwrap_or(Rect::new(0.0, 0.0, 0.0, 0.0))
    }

    /// This rectangle in units in which `whole` goes from 0 to 1 both ways.
    pub fn as_fraction_of(self, whole: Rect) -> Rect {
        let (x, y) = (
            (self.x - whole.x) / whole.width,
            (self.y - whole.y) / whole.height,
        );
        Rect::new(x, y, self.width / whole.width, self.height / whole.height)
    }

    pub fn starts_on_a_pixel(self) -> bool {
        self.x.fract() == 0.0 && self.y.fract() == 0.0
    }

    pub fn covers(self, other: Rect) -> bool {
        self.intersection(other) == Some(other)
    }
}

/// A block of whole pixels, y down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub fn contains(self, x: u32, y: u32) -> bool {
        x >= self.x && x - self.x < self.width && y >= self.y && y - self.y < self.height
    }
}

impl fmt::Display for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{},{},{},{}",
            self.x, self.y, self.width, self.height
        )
    }
}

impl FromStr for Region {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Region, Self::Err> {
        let numbers: Result<Vec<u32>, _> =
            text.split(',').map(|part| part.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[x, y, width, height]) if width > 0 && height > 0 => Ok(Region {
                x,
                y,
                width,
                height,
            }),
            _ => Err("expected X,Y,WIDTH,HEIGHT in whole pixels, such as 10,10,200,20"),
        }
    }
}

/// Which way `gl_FragCoord.y` and the texture coordinate v grow in the finished picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum YAxis {
    Down,
    Up,
}

/// A canvas scaled to fit a window and centred in it, by the planet article's formula.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Letterbox {
    pub scale: f64,
    /// Where the canvas lies in the window.
    pub area: Rect,
}

impl Letterbox {
    pub fn new(canvas: Size, window: Size) -> Letterbox {
        let (canvas, window) = (canvas.rect(), window.rect());
        let scale = (window.width / canvas.width).min(window.height / canvas.height);
        let (width, height) = (canvas.width * scale, canvas.height * scale);
        let area = Rect::new(
            (window.width - width) / 2.0,
            (window.height - height) / 2.0,
            width,
            height,
        );
        Letterbox { scale, area }
    }

    /// The canvas position under a window position. Over the bars it is outside the canvas.
    pub fn to_canvas(self, point: Point) -> Point {
        Point::new(
            (point.x - self.area.x) / self.scale,
            (point.y - self.area.y) / self.scale,
        )
    }

    pub fn to_window(self, rect: Rect) -> Rect {
        let Letterbox { scale, area } = self;
        Rect::new(
            area.x + rect.x * scale,
            area.y + rect.y * scale,
            rect.width * scale,
            rect.height * scale,
        )
    }
}
