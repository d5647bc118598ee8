//! Gets the two pictures that are to be compared, at one size.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Result, ensure};

use super::{Arguments, capture, drawing};
use crate::picture::{self, Picture};
use crate::pipeline::{Effect, Target};

/// Holds no GL context, so an effect can be drawn again in another.
pub struct Sides {
    pub a: Side,
    pub b: Side,
    /// The pictures' size over the canvas's, which is 1 unless B is a scaled screenshot.
    pub zoom: f64,
}

pub struct Side {
    pub name: String,
    pub picture: Picture,
    pub origin: Origin,
}

pub enum Origin {
    Image(PathBuf),
    /// We drew this effect's frame at this time.
    Drawn {
        effect: Box<Effect>,
        time: f64,
    },
    Engine,
}

impl Side {
    pub fn image(path: &Path, picture: Picture) -> Side {
        Side {
            name: path.display().to_string(),
            picture,
            origin: Origin::Image(path.into()),
        }
    }

    pub fn drawn(effect: &Effect, time: f64, picture: Picture) -> Side {
        Side {
            name: effect.name(),
            picture,
            origin: Origin::Drawn {
                effect: Box::new(effect.clone()),
                time,
            },
        }
    }

    pub fn time(&self) -> Option<f64> {
        match self.origin {
            Origin::Drawn { time, .. } => Some(time),
            Origin::Image(_) | Origin::Engine => None,
        }
    }

    /// All that it was read from.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.origin {
            Origin::Image(path) => vec![path.clone()],
            Origin::Drawn { effect, .. } => effect.files(),
            Origin::Engine => Vec::new(),
        }
    }
}

impl Sides {
    pub fn of(arguments: &Arguments) -> Result<Sides> {
        let effect_a = || Effect::parse(arguments.a.clone(), &arguments.options);
        match &arguments.b {
            None => drawing::against_love(&effect_a()?, arguments.tolerance),
            Some(b) if !picture::is_image(b) => two_targets(effect_a()?, b, arguments),
            Some(b) if is_plain_image(arguments) => two_images(b, arguments),
            Some(b) => capture::against(&effect_a()?, b, arguments),
        }
    }

    /// Two pictures that nothing has scaled.
    pub fn unscaled(a: Side, b: Side) -> Sides {
        Sides { a, b, zoom: 1.0 }
    }
}

/// Whether A is an image, with no option that draws it as a target.
fn is_plain_image(arguments: &Arguments) -> bool {
    let options = &arguments.options;
    let is_scene = matches!(Target::parse(arguments.a.clone()), Ok(Target::Scene(_)));
    !is_scene
        && picture::is_image(Path::new(&arguments.a))
        && options.posts.is_empty()
        && options.backgrounds.is_empty()
        && options.size.is_none()
}

fn two_images(b: &Path, arguments: &Arguments) -> Result<Sides> {
    let a = Path::new(&arguments.a);
    ensure!(
        arguments.find_time.is_none(),
        "--find-time needs a scene or a shader as A, and {} is an image",
        a.display()
    );
    let (ours, theirs) = thread::scope(|scope| {
        let reader =
            thread::Builder::new().spawn_scoped(scope, || capture::read(b, arguments.crop))?;
        let ours = picture::load_upright(a)?;
        let theirs = reader.join().expect("decoders do not panic")?;
        anyhow::Ok((ours, theirs))
    })?;
    let (our_size, their_size) = (picture::size(&ours), picture::size(&theirs));
    ensure!(
        our_size == their_size,
        "{} is {our_size} and {} is {their_size}; two images must be of one size, after any --crop",
        a.display(),
        b.display()
    );
    Ok(Sides::unscaled(
        Side::image(a, ours),
        Side::image(b, theirs),
    ))
}

fn two_targets(a: Effect, b: &Path, arguments: &Arguments) -> Result<Sides> {
    let b = Effect::parse(b.into(), &arguments.options)?;
    ensure!(
        arguments.find_time.is_none() && arguments.crop.is_none(),
        "--find-time and --crop need an image as B, and {} is a target",
        b.name()
    );
    let sides = drawing::both(&[a, b], arguments.tolerance)?;
    let Sides { a, b, .. } = &sides;
    let (our_size, their_size) = (picture::size(&a.picture), picture::size(&b.picture));
    ensure!(
        our_size == their_size,
        "{} is {our_size} and {} is {their_size}; give --size, or put a screenshot second",
        a.name,
        b.name
    );
    Ok(sides)
}
