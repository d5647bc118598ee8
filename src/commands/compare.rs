use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde::Serialize;

use super::{Engine, GlOption, Outcome, number_between};
use crate::base::frame::FrameInputs;
use crate::base::geometry::{Region, Size};
use crate::compare::cause::{self, Cause};
use crate::compare::moment::{self, Capture, Span};
use crate::compare::{Difference, Pair, screenshot, sheet};
use crate::love;
use crate::picture::{self, Picture, PngFile};
use crate::pipeline::{Effect, Options, Pipeline, Target};
use crate::shader::problem::Refusal;
use crate::system::terminal;

const NO_CAUSE: &str =
    "none of the usual ones; --diff FILE shows where, and a JPEG needs a higher --tolerance";

/// Compare a target or an image with another image, or with the installed LÖVE
#[derive(Args)]
#[command(after_help = "Examples:
  quadfx compare planet --engine love --time 2.5
  quadfx compare circle capture.png --find-time 0..22 --ignore 0,0,400,40
  quadfx compare a.png b.png --diff diff.png")]
pub struct Arguments {
    /// A scene's name, a shader file or an image
    a: OsString,

    /// An image. Against a target, it may be a screenshot of a window of any size
    #[arg(required_unless_present = "engine", conflicts_with = "engine")]
    b: Option<PathBuf>,

    /// Have this engine draw B
    #[arg(long)]
    engine: Option<Engine>,

    /// How far a channel may be off, of 255
    #[arg(long, value_name = "N", default_value_t = 1)]
    tolerance: u8,

    /// The percentage of pixels that may be over the tolerance
    #[arg(long, value_name = "P", default_value_t = 0.02, value_parser = number_between(0.0, 100.0))]
    max_percent: f64,

    /// Leave out this box, in B's pixels; repeatable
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
    gl: GlOption,
    #[command(flatten)]
    options: Options,
}

/// What is to be compared, at one size.
struct Sides {
    ours: Picture,
    theirs: Picture,
    their_name: String,
    /// When the target was drawn.
    time: Option<f64>,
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
    cause: Option<Cause>,
    explanation: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let Arguments {
        tolerance,
        max_percent,
        ..
    } = arguments;
    let a = Path::new(&arguments.a);
    let is_scene = |path: &Path| matches!(Target::parse(path.into()), Ok(Target::Scene(_)));
    if let Some(b) = arguments.b.as_ref().filter(|b| is_scene(b) && !b.exists()) {
        bail!(
            "B must be an image; put the scene first, as in `quadfx compare {} capture.png`",
            b.display()
        );
    }
    let sides = if !is_scene(a) && picture::is_image(a) {
        two_images(a, &arguments)?
    } else {
        draw_target(&arguments)?
    };
    let sheet_file = arguments.diff.as_deref().map(PngFile::create).transpose()?;

    let pair = Pair {
        ours: &sides.ours,
        theirs: &sides.theirs,
        tolerance,
        ignored: &arguments.ignore,
    };
    let difference = &pair.measure();
    ensure!(
        difference.pixels > 0,
        "--ignore covers the whole {} picture, which leaves nothing to compare",
        pair.size()
    );
    let same = difference.percent_over <= max_percent;
    let cause = if same {
        None
    } else {
        cause::find(pair, difference)
    };
    let (a, b) = (&*a.to_string_lossy(), &*sides.their_name);
    if let Some(file) = sheet_file {
        picture::ensure_memory(pair.size(), 48)?;
        file.save(&sheet::draw(pair, difference, [a, b]))?;
    }
    let explanation = cause.map(|cause| cause.to_string());
    let report = Comparison {
        same,
        a,
        b,
        size: pair.size(),
        time: sides.time,
        tolerance,
        max_percent,
        difference,
        cause,
        explanation,
    };
    if arguments.json {
        terminal::json(&report)
    } else {
        terminal::result(&text(&report))
    }?;
    Ok(Outcome::fine_if(same))
}

fn two_images(a: &Path, arguments: &Arguments) -> Result<Sides> {
    let needs_target = |option| {
        format!(
            "{option} needs a scene or a shader as A, and {} is an image",
            a.display()
        )
    };
    let b = arguments
        .b
        .as_ref()
        .with_context(|| needs_target("--engine"))?;
    ensure!(arguments.find_time.is_none(), needs_target("--find-time"));
    let (ours, theirs) = thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, || picture::load_upright(b))?;
        anyhow::Ok((
            picture::load_upright(a)?,
            other.join().expect("decoders do not panic")?,
        ))
    })?;
    let (our_size, their_size) = (picture::size(&ours), picture::size(&theirs));
    ensure!(
        our_size == their_size,
        "{} is {our_size} and {} is {their_size}; crop or scale one to match",
        a.display(),
        b.display()
    );
    Ok(Sides {
        ours,
        theirs,
        their_name: b.display().to_string(),
        time: None,
    })
}

fn draw_target(arguments: &Arguments) -> Result<Sides> {
    let Arguments { options, .. } = arguments;
    let effect = Effect::parse(arguments.a.clone(), options)?;
    let renderer = arguments.gl.headless()?;
    let capabilities = renderer.device().capabilities();
    let mut pipeline = match Pipeline::load(renderer.device(), &effect) {
        Err(error) if arguments.engine.is_some() && error.is::<Refusal>() => {
            bail!("{error:#}\n{}", love::second_opinion(capabilities, &effect));
        }
        loaded => loaded?,
    };
    pipeline.print_report();
    let mut frame = pipeline.frame(0.0);

    let Some(b) = &arguments.b else {
        let start = Instant::now();
        let ours = pipeline.picture(&renderer, &frame)?;
        let (theirs, about) = love::Game::new(capabilities, &mut pipeline, &[frame], None)?
            .capture(start.elapsed())?;
        about.check_driver(&capabilities.driver.renderer);
        return Ok(Sides {
            ours,
            theirs,
            their_name: format!("LÖVE {} on {}", about.version, about.gl),
            time: Some(frame.time),
        });
    };
    let theirs = picture::load_upright(b)?;
    if let Some(span) = arguments.find_time {
        let capture = Capture::new(&theirs, frame.size, &arguments.ignore);
        let (period, step_rate) = (pipeline.period(), pipeline.step_rate());
        let distance = |time| {
            Ok(capture.distance(&pipeline.picture(&renderer, &FrameInputs { time, ..frame })?))
        };
        frame.time = moment::find(span, period, step_rate, distance)?;
    }
    let mut ours = pipeline.picture(&renderer, &frame)?;
    if picture::size(&theirs) != frame.size {
        let size = picture::size(&theirs);
        terminal::note(&format!(
            "{} is {size}, so it is taken for a window that shows the {} canvas",
            b.display(),
            frame.size
        ));
        picture::ensure_memory(size, 4)?;
        ours = screenshot::scale_like(&ours, &theirs);
    }
    Ok(Sides {
        ours,
        theirs,
        their_name: b.display().to_string(),
        time: Some(frame.time),
    })
}

fn text(report: &Comparison) -> String {
    let Comparison {
        same,
        a,
        b,
        size,
        tolerance,
        max_percent,
        difference,
        ..
    } = report;
    let Difference {
        pixels,
        pixels_over,
        percent_over,
        ..
    } = difference;
    let facts = [
        ("time", report.time.map(|time| format!("{time} s"))),
        (
            "largest error",
            Some(format!("{} of 255", difference.max_error)),
        ),
        ("mean error", Some(format!("{:.4}", difference.mean_error))),
        (
            "over tolerance",
            Some(format!(
                "{pixels_over} of {pixels} pixels, {percent_over:.4}% ({max_percent}% may be over {tolerance})"
            )),
        ),
        (
            "PSNR",
            Some(
                difference
                    .psnr_db
                    .map_or("infinite".into(), |psnr| format!("{psnr:.1} dB")),
            ),
        ),
        (
            "box (X,Y,W,H)",
            difference.bounds.map(|bounds| bounds.to_string()),
        ),
        (
            "cause",
            (!same).then(|| report.explanation.clone().unwrap_or(NO_CAUSE.into())),
        ),
    ];
    let rows: Vec<_> = facts
        .into_iter()
        .filter_map(|(name, value)| Some(vec![format!("  {name}"), value?]))
        .collect();
    format!(
        "{}: A is {a}, B is {b}, at {size}\n{}",
        if *same { "same" } else { "different" },
        terminal::table(&rows, 2)
    )
}
