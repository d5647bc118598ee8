//! What the columns that draw have in common: values for the uniforms that have none, and a way
//! to show what was found.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::report::{Column, Verdict};
use crate::base::geometry::Size;
use crate::compare::{Pair, error, sheet};
use crate::painter::Renderer;
use crate::picture::{self, Picture};
use crate::pipeline::{Effect, ForPass, Options, Pipeline, quoted};
use crate::shader::Refusal;
use crate::shader::glsl::types::Scalar;
use crate::uniforms::setting::{Setting, Value};
use crate::uniforms::{Owner, Quantity, Uniform};

/// A moment at the start of a game. At time 0 itself, much is degenerate for one frame.
pub const START: f64 = 1.3;
/// A made-up value that gives loops more turns than this is not plausible.
const MOST_PLAUSIBLE_TURNS: u32 = 2000;
/// What the made-up numbers lie between: fractions, small factors, and pixels.
const PLAUSIBLE_RANGES: [(f64, f64); 3] = [(0.3, 0.8), (2.0, 6.0), (100.0, 400.0)];

pub type Values = Vec<ForPass<Setting>>;

/// One effect, being tried on one driver.
pub struct Trial<'a> {
    pub renderer: &'a Renderer,
    pub effect: Effect,
    pub diff_folder: Option<PathBuf>,
    /// What a command needs in front of it to get the same driver.
    pub environment: &'a str,
    /// A pipeline whose textures may be taken over.
    pub previous: &'a mut Option<Pipeline>,
    pub has_made_up_values: bool,
}

/// What one set of values has shown.
pub enum Outcome<Fault> {
    /// Nothing was drawn.
    Blank,
    /// One colour and no fault, which proves little.
    Flat,
    Sound,
    Faulty(Fault),
}

impl Trial<'_> {
    pub fn load(&self, effect: &Effect) -> Result<Pipeline> {
        Pipeline::reload(self.renderer.device(), effect, self.previous.as_ref())
    }

    /// The [`value_sets`] for a verdict on the picture, which must say that they are made up.
    pub fn make_up_values(&mut self, pipeline: &Pipeline) -> Vec<Values> {
        let sets = value_sets(pipeline);
        self.has_made_up_values |= !sets[0].is_empty();
        sets
    }

    /// The command that plays the effect with further options.
    pub fn command(&self, further: Options) -> String {
        let options = further.over(self.effect.given.clone()).to_words();
        let words = [vec![quoted(&self.effect.name())], options].concat();
        format!("{}quadfx {}", self.environment, words.join(" "))
    }

    /// Saves two pictures with these labels and their heat map, if the user has asked for that.
    pub fn save_diff(
        &self,
        column: Column,
        pictures: [&Picture; 2],
        labels: [&str; 2],
    ) -> Result<()> {
        let Some(folder) = &self.diff_folder else {
            return Ok(());
        };
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let name = self.effect.name().replace(['/', '\\', ':'], "_");
        let name = format!(
            "{}.{}.png",
            name.trim_start_matches(['.', '_']),
            column.name()
        );
        let pair = Pair {
            ours: pictures[0],
            theirs: pictures[1],
            tolerance: 8,
            ignored: &[],
        };
        let output = picture::png_output(&folder.join(name), &self.effect.files())?;
        picture::save_png(&sheet::draw(pair, &pair.measure(), labels), output)
    }
}

/// A few sets of plausible values for the uniforms that have none, or one empty set.
pub fn value_sets(pipeline: &Pipeline) -> Vec<Values> {
    let size = pipeline.frame(0.0).size;
    let mut sets = vec![Values::new(); PLAUSIBLE_RANGES.len()];
    for pass in &pipeline.passes {
        for (index, uniform) in pass.unset_uniforms().enumerate() {
            for (set, values) in sets.iter_mut().enumerate() {
                values.push(ForPass {
                    pass: pass.label,
                    value: plausible(uniform, index, set, size),
                });
            }
        }
    }
    sets.dedup();
    sets
}

fn plausible(uniform: &Uniform, index: usize, set: usize, canvas: Size) -> Setting {
    let kind = uniform.kind;
    let value = |component: usize| {
        // Steps of the golden ratio keep any two numbers apart, as a game's mostly are.
        let share = ((index * 5 + component + 1) as f64 * 0.618_034).fract();
        let between =
            |(least, most): (f64, f64)| ((least + (most - least) * share) * 100.0).round() / 100.0;
        let within = component % kind.components();
        match (kind.scalar, kind.rows, set) {
            (Scalar::Bool, ..) => f64::from(set != 1),
            (Scalar::Int | Scalar::Uint, ..) => [3.0, 1.0, 2.0][set],
            _ if kind.columns > 1 => f64::from(within / kind.rows == within % kind.rows),
            // A place on the canvas.
            (_, 2, 2) => (between(PLAUSIBLE_RANGES[0])
                * f64::from([canvas.width, canvas.height][within]))
            .round(),
            // Most are colours.
            (_, 3 | 4, 0 | 1) => between(PLAUSIBLE_RANGES[0]),
            _ => between(PLAUSIBLE_RANGES[set]),
        }
    };
    Setting {
        name: uniform.name.clone(),
        values: (0..uniform.values.len())
            .map(value)
            .map(Value::Fixed)
            .collect(),
    }
}

/// Gives made-up values to those of a pipeline's passes that have such uniforms.
pub fn apply(values: &Values, pipeline: &mut Pipeline) -> Result<()> {
    for setting in values {
        pipeline.passes[setting.pass.unwrap_or(0)]
            .uniforms
            .set(&setting.value)?;
        pipeline.most_turns = MOST_PLAUSIBLE_TURNS;
    }
    Ok(())
}

pub fn follows_time(pipeline: &Pipeline) -> bool {
    let mut uniforms = pipeline.passes.iter().flat_map(|pass| &pass.uniforms.all);
    uniforms.any(|uniform| match uniform.owner {
        Owner::Name(quantity) => quantity == Quantity::Time,
        Owner::Engine => uniform.name.to_lowercase().contains("time"),
        Owner::Scene => true,
        Owner::User => !uniform.motions.is_empty(),
        Owner::Nobody => false,
    })
}

/// The faults that each set of values has shown, if every set that draws a picture shows one.
/// Otherwise the verdict.
pub fn faults_with_all<Fault>(
    sets: &[Values],
    mut try_with: impl FnMut(&Values) -> Result<Outcome<Fault>>,
) -> Result<Result<Vec<Fault>, Verdict>> {
    let (mut faults, mut has_drawn) = (Vec::new(), false);
    for values in sets {
        match try_with(values) {
            Ok(Outcome::Sound) => return Ok(Err(Verdict::Yes)),
            Ok(Outcome::Faulty(fault)) => faults.push(fault),
            Ok(Outcome::Flat) => has_drawn = true,
            Ok(Outcome::Blank) => {}
            // These values make a loop endless, or very long.
            Err(error) if error.is::<Refusal>() && !values.is_empty() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(match (faults.is_empty(), has_drawn) {
        (false, _) => Ok(faults),
        (true, true) => Err(Verdict::Yes),
        (true, false) => Err(Verdict::NotTried(
            "it draws nothing; a .quadfx file gives it its real values and textures".into(),
        )),
    })
}

/// What to add to a finding that rests on these values.
pub fn caveat(values: &Values) -> &'static str {
    match values[..] {
        [] => "",
        _ => {
            ", with each of the values that were made up for its uniforms; a .quadfx file gives the real ones"
        }
    }
}

/// What a shader has added to its background in either of two pictures.
pub struct Drawn {
    pub pixels: usize,
    is_flat: bool,
}

impl Drawn {
    pub fn measure(pictures: [&Picture; 2], background: &Picture) -> Drawn {
        let [first, second, background] =
            [pictures[0], pictures[1], background].map(picture::pixels);
        let (mut pixels, mut is_flat, mut color) = (0, true, None);
        for ((first, second), behind) in first.iter().zip(second).zip(background) {
            if first != behind || second != behind {
                pixels += 1;
                is_flat = is_flat && error(*color.get_or_insert(*first), *first) <= 1;
            }
        }
        Drawn { pixels, is_flat }
    }

    /// The outcome where no fault has shown.
    pub fn outcome<Fault>(&self) -> Outcome<Fault> {
        match (self.pixels, self.is_flat) {
            (0, _) => Outcome::Blank,
            (_, true) => Outcome::Flat,
            (_, false) => Outcome::Sound,
        }
    }
}

/// A share from 0 to 1, for a person to read.
pub fn percent(share: f64) -> String {
    let digits = usize::from(share < 0.1);
    format!("{:.digits$}%", share * 100.0)
}
