mod capture;
mod drawing;
mod sides;

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;

use self::sides::Sides;
use super::{Engine, Outcome, number_between};
use crate::base::geometry::{Region, Size};
use crate::compare::cause::{self, Cause};
use crate::compare::moment::Span;
use crate::compare::{Difference, Pair, edge, patch, sheet};
use crate::picture;
use crate::pipeline::Options;
use crate::system::terminal;

/// The percentage of pixels that may differ by default, if they are scattered and faint or on an edge.
const SCATTERED_PERCENT: f64 = 0.02;
const NO_CAUSE: &str = "none of the usual ones; --diff FILE shows where";
const LOSSY: &str = "JPEG is lossy, which may be the whole difference; to be sure, capture a PNG";

/// Compare a target with an image, with another target, or with the installed LÖVE
#[derive(Args)]
#[command(after_help = "Examples:
  quadfx compare planet --engine love --time 2.5
  quadfx compare circle capture.png --find-time 0..22 --ignore 0,0,400,40
  quadfx compare old.glsl new.glsl --texture hero.png
  quadfx compare a.png b.png --diff diff.png")]
pub struct Arguments {
    /// A scene's name, a shader, a Lua file, a .quadfx file or an image
    a: OsString,

    /// Another target, which gets the same options, or an image. Against a target, an image may be
    /// a screenshot of a window of any size
    #[arg(required_unless_present = "engine", conflicts_with = "engine")]
    b: Option<PathBuf>,

    /// Have this engine draw B
    #[arg(long)]
    engine: Option<Engine>,

    /// How far a channel may be off, of 255
    #[arg(long, value_name = "N", default_value_t = 1)]
    tolerance: u8,

    /// The percentage of pixels that may be over the tolerance, wherever they lie
    /// [default: 0.02, and only if they are scattered, and faint or on an edge]
    #[arg(long, value_name = "P", value_parser = number_between(0.0, 100.0))]
    max_percent: Option<f64>,

    /// The part of B that is the window's contents
    #[arg(long, value_name = "X,Y,W,H", conflicts_with = "engine")]
    crop: Option<Region>,

    /// Leave out this box, in B's pixels after --crop; repeatable
    #[arg(long, value_name = "X,Y,W,H")]
    ignore: Vec<Region>,

    /// Write a PNG with A, B and a heat map
    #[arg(long, value_name = "FILE")]
    diff: Option<PathBuf>,

    /// Search these seconds for the moment that B shows
    #[arg(long, value_name = "FROM..TO", conflicts_with_all = ["engine", "time"], allow_hyphen_values = true)]
    find_time: Option<Span>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    options: Options,
}

#[derive(Serialize)]
struct Comparison<'a> {
    same: bool,
    a: &'a str,
    b: &'a str,
    size: Size,
    time: Option<f64>,
    tolerance: u8,
    max_percent: f64,
    #[serde(flatten)]
    difference: &'a Difference,
    /// Differing pixels that lie together, where their number alone would have passed.
    visible_patch: Option<Region>,
    /// How many visibly differ away from any edge, where their number alone would have passed.
    pixels_off_edge: Option<NonZero<usize>>,
    /// Whether either side is a JPEG.
    lossy: bool,
    cause: Option<Cause>,
    explanation: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let sides = Sides::of(&arguments)?;
    let inputs = [sides.a.files(), sides.b.files()].concat();
    let sheet_file = arguments
        .diff
        .as_deref()
        .map(|path| picture::png_output(path, &inputs))
        .transpose()?;
    let tolerance = arguments.tolerance;
    let pair = Pair {
        ours: &sides.a.picture,
        theirs: &sides.b.picture,
        tolerance,
        ignored: &arguments.ignore,
    };
    let difference = &pair.measure();
    ensure!(
        difference.pixels > 0,
        "--ignore covers the whole {} picture, which leaves nothing to compare",
        pair.size()
    );

    let max_percent = arguments.max_percent.unwrap_or(SCATTERED_PERCENT);
    let is_few = difference.percent_over <= max_percent;
    let (mut visible_patch, mut pixels_off_edge) = (None, None);
    if is_few && arguments.max_percent.is_none() && difference.pixels_over > 0 {
        visible_patch = patch::find_visible(pair, sides.zoom);
        pixels_off_edge = NonZero::new(edge::count_off_edge(pair, sides.zoom));
    }
    let same = is_few && visible_patch.is_none() && pixels_off_edge.is_none();
    let cause = if same {
        None
    } else if drawing::is_precision_the_cause(&sides, pair, difference) {
        Some(Cause::Precision)
    } else {
        cause::find(pair, difference)
    };

    let (a, b) = (sides.a.name.as_str(), sides.b.name.as_str());
    if let Some(file) = sheet_file {
        picture::ensure_memory(pair.size(), 48)?;
        picture::save_png(&sheet::draw(pair, difference, [a, b]), file)?;
    }
    let lossy = picture::is_jpeg(Path::new(&arguments.a))
        || arguments.b.as_deref().is_some_and(picture::is_jpeg);
    let explanation = match cause {
        Some(cause) => Some(cause.to_string()),
        None if lossy && !same => Some(LOSSY.into()),
        None => None,
    };
    let comparison = Comparison {
        same,
        a,
        b,
        size: pair.size(),
        time: sides.a.time(),
        tolerance,
        max_percent,
        difference,
        visible_patch,
        pixels_off_edge,
        lossy,
        cause,
        explanation,
    };
    if arguments.json {
        terminal::json(&comparison)?;
    } else {
        terminal::result(&text(&comparison))?;
    }
    Ok(Outcome::fine_if(same))
}

fn text(report: &Comparison) -> String {
    let difference = report.difference;
    let mut rows = Vec::new();
    let mut add = |name: &str, value: String| rows.push(vec![format!("  {name}"), value]);
    if let Some(time) = report.time {
        add("time", format!("{time} s"));
    }
    add("largest error", format!("{} of 255", difference.max_error));
    add("mean error", format!("{:.4}", difference.mean_error));
    add(
        "over tolerance",
        format!(
            "{} of {} pixels, {:.4}% ({}% may be over {})",
            difference.pixels_over,
            difference.pixels,
            difference.percent_over,
            report.max_percent,
            report.tolerance
        ),
    );
    match difference.psnr_db {
        Some(psnr) => add("PSNR", format!("{psnr:.1} dB")),
        None => add("PSNR", "infinite".into()),
    }
    if let Some(bounds) = difference.bounds {
        add("box (X,Y,W,H)", bounds.to_string());
    }
    if let Some(patch) = report.visible_patch {
        let why = "few pixels differ, but they lie together";
        add("visible patch", format!("{patch}: {why}"));
    }
    if let Some(count) = report.pixels_off_edge {
        let why = "one picture has a detail there that the other lacks";
        add("not on an edge", format!("{count} of them: {why}"));
    }
    if !report.same {
        let explanation = report.explanation.as_deref().unwrap_or(NO_CAUSE);
        add("cause", explanation.into());
    }
    let Comparison { a, b, size, .. } = report;
    let verdict = if report.same { "same" } else { "different" };
    let table = terminal::table(&rows, 2);
    format!("{verdict}: A is {a}, B is {b}, at {size}\n{table}")
}
