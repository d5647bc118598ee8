//! The `defined` column: is the picture free of what GLSL leaves to each GPU?
//!
//! A copy of the shader is drawn with the first answer at every site, and again with the second.
//! Where the pictures differ, halving the sites finds those that show.

use std::ops::Range;

use anyhow::Result;

use super::report::{Column, Verdict};
use super::trial::{self, Drawn, Outcome, START, Trial, Values};
use super::worker::Answer;
use crate::base::frame::FrameInputs;
use crate::compare::error;
use crate::gl::Filter;
use crate::painter::Renderer;
use crate::picture::{self, Picture};
use crate::pipeline::{Options, Pipeline};
use crate::shader::dialects::Arithmetic;
use crate::shader::translate::open_answers::{self, Site};
use crate::shader::{Problem, Shader, judge};

/// A pixel that is off by this much counts, and this share of those drawn can be seen.
const VISIBLE_ERROR: u8 = 16;
const VISIBLE_SHARE: f64 = 0.001;
/// A shader that follows the time is tried this long after the start too.
const LATER: [f64; 2] = [2.9, 7.7];
/// Without a site, only these can lead to a NaN, by way of an infinity.
const OVERFLOWING: [&str; 8] = ["exp", "exp2", "tan", "sinh", "cosh", "tanh", "for", "while"];
const MOST_SITES: usize = 8;

/// The sites that show in one frame, each with its share of the pixels. A NaN that comes from no
/// site has no number.
struct Fault {
    sites: Vec<(Option<usize>, f64)>,
    pictures: [Picture; 2],
    values: Values,
    time: f64,
}

pub fn check(trial: &mut Trial) -> Result<Answer> {
    if !trial.renderer.device().draws() {
        return Ok(Verdict::NotTried("this driver draws nothing".into()).into());
    }
    let (mut problems, mut notes, mut not_tried) = (Vec::new(), Vec::new(), None);
    let effect = trial.effect.clone();
    for plan in effect.plans() {
        let shader = plan.shader()?;
        let has_mipmaps = match plan.options.filter {
            Some(filter) => filter == Filter::Mipmap,
            None => shader.dialect.tiles_textures,
        };
        match check_pass(trial, plan.number, &shader, &mut notes)? {
            Verdict::No(found) => problems.extend(found),
            Verdict::Yes => {}
            other => not_tried = Some(other),
        }
        notes.extend(judge::divergent_derivative(&shader, has_mipmaps));
    }
    let mut answer = Answer::from(match problems[..] {
        [] => not_tried.unwrap_or(Verdict::Yes),
        _ => Verdict::No(problems),
    });
    answer.notes = notes;
    Ok(answer)
}

fn check_pass(
    trial: &mut Trial,
    number: usize,
    shader: &Shader,
    notes: &mut Vec<String>,
) -> Result<Verdict> {
    let copy = Shader {
        arithmetic: Arithmetic::OpenAnswers,
        ..shader.clone()
    };
    let mut pipeline = match trial.load(&trial.effect.clone().with_shader(number, copy.clone())) {
        Ok(pipeline) => pipeline,
        Err(error) => {
            trial.load(&trial.effect)?;
            anyhow::bail!("the copy that tries its undefined results fails: {error:#}");
        }
    };
    let (_, sites) = open_answers::instrument(&copy, trial.renderer.device().capabilities().glsl)?;
    if sites.is_empty() && !OVERFLOWING.iter().any(|word| shader.mentions(word)) {
        return Ok(Verdict::Yes);
    }
    let disputed = sites.partition_point(|site| !site.is_usually_agreed);
    let mut times = vec![trial.effect.options.time.unwrap_or(START)];
    // A shader that builds on its last frame would have to draw every frame up to then.
    if trial::follows_time(&pipeline) && !pipeline.has_history() {
        times.extend(LATER.map(|later| times[0] + later));
    }

    let mut agreed_site = None;
    let faults = trial::faults_with_all(&trial.make_up_values(&pipeline), |values| {
        trial::apply(values, &mut pipeline)?;
        let mut outcome = Outcome::Blank;
        for &time in &times {
            let mut frame = Frame::draw(trial.renderer, &mut pipeline, number, time, disputed)?;
            if let Some(fault) = frame.fault(disputed, values)? {
                return Ok(Outcome::Faulty(fault));
            }
            if time == times[0] {
                agreed_site = frame.sites_that_show(disputed..sites.len(), 1)?.pop();
            }
            if !matches!(outcome, Outcome::Sound) && frame.drawn.pixels > 0 {
                outcome = frame.drawn.outcome();
            }
        }
        Ok(outcome)
    })?;
    *trial.previous = Some(pipeline);

    if let Some((Some(site), _)) = agreed_site {
        let Problem {
            file,
            line,
            message,
            ..
        } = describe(shader, Some(&sites[site]));
        let (line, fix) = (line.unwrap_or(1), sites[site].fix);
        notes.push(format!(
            "{file}:{line}: {message}, which is undefined, though most GPUs agree; {fix}"
        ));
    }
    match faults {
        Ok(faults) => report(trial, shader, &sites, &faults),
        Err(verdict) => Ok(verdict),
    }
}

/// Reports the sites that show in all of the faults.
fn report(trial: &Trial, shader: &Shader, sites: &[Site], faults: &[Fault]) -> Result<Verdict> {
    let first = &faults[0];
    let command = trial.command(Options {
        time: Some(first.time),
        settings: first.values.clone(),
        ..Options::default()
    });
    let mut problems = Vec::new();
    for (site, share) in &first.sites {
        if faults
            .iter()
            .all(|fault| fault.sites.iter().any(|(other, _)| other == site))
        {
            let mut problem = describe(shader, site.map(|site| &sites[site]));
            let (share, caveat) = (trial::percent(*share), trial::caveat(&first.values));
            problem.message += &format!(", and that decides {share} of its pixels{caveat}");
            problem.show = Some(command.clone());
            problems.push(problem);
        }
    }
    if problems.is_empty() {
        return Ok(Verdict::Yes);
    }
    let labels = ["on one GPU", "on another, with NaN in magenta"];
    trial.save_diff(Column::Defined, first.pictures.each_ref(), labels)?;
    Ok(Verdict::No(problems))
}

fn describe(shader: &Shader, site: Option<&Site>) -> Problem {
    match (site, &shader.fragment) {
        (Some(site), Some(part)) => part.problem(site.line, &site.message).with_fix(site.fix),
        _ => Problem::in_file(shader.file(), "a NaN reaches the picture")
            .with_fix("look for a number that overflows, or a constant that is divided by zero"),
    }
}

/// One frame of the copy, which can be drawn with any answers.
struct Frame<'a> {
    renderer: &'a Renderer,
    pipeline: &'a mut Pipeline,
    pass: usize,
    inputs: FrameInputs,
    /// With the first answer everywhere, and a NaN left to the driver.
    first: Picture,
    /// With the second answer at every site that GPUs do not agree on, and a NaN shown.
    second: Picture,
    drawn: Drawn,
}

impl<'a> Frame<'a> {
    fn draw(
        renderer: &'a Renderer,
        pipeline: &'a mut Pipeline,
        pass: usize,
        time: f64,
        disputed: usize,
    ) -> Result<Frame<'a>> {
        let inputs = FrameInputs {
            time,
            ..pipeline.frame(0.0)
        };
        pick_answers(pipeline, pass, 0..0, false);
        let first = pipeline.picture(renderer, &inputs)?;
        pick_answers(pipeline, pass, 0..disputed, true);
        let second = pipeline.picture(renderer, &inputs)?;
        let drawn = Drawn::measure([&first, &second], &pipeline.background(renderer)?);
        Ok(Frame {
            renderer,
            pipeline,
            pass,
            inputs,
            first,
            second,
            drawn,
        })
    }

    fn fault(&mut self, disputed: usize, values: &Values) -> Result<Option<Fault>> {
        let Some(share) = self.visible_share(&self.second) else {
            return Ok(None);
        };
        let mut sites = match self.share_with(0..0)? {
            Some(share) => vec![(None, share)],
            None => self.sites_that_show(0..disputed, MOST_SITES)?,
        };
        if sites.is_empty() {
            // They show only together, so the one that makes up enough is named.
            let mut count = 1;
            while count < disputed && self.share_with(0..count)?.is_none() {
                count += 1;
            }
            sites.push((Some(count - 1), share));
        }
        Ok(Some(Fault {
            sites,
            pictures: [self.first.clone(), self.second.clone()],
            values: values.clone(),
            time: self.inputs.time,
        }))
    }

    /// At most `most` of these sites that show by themselves, each with its share of the pixels.
    fn sites_that_show(
        &mut self,
        sites: Range<usize>,
        most: usize,
    ) -> Result<Vec<(Option<usize>, f64)>> {
        if sites.is_empty() || most == 0 {
            return Ok(Vec::new());
        }
        let Some(share) = self.share_with(sites.clone())? else {
            return Ok(Vec::new());
        };
        if sites.len() == 1 {
            return Ok(vec![(Some(sites.start), share)]);
        }
        let middle = sites.start.midpoint(sites.end);
        let mut found = self.sites_that_show(sites.start..middle, most)?;
        found.extend(self.sites_that_show(middle..sites.end, most - found.len())?);
        Ok(found)
    }

    /// The share of the pixels that the second answer at these sites changes, if it can be seen.
    fn share_with(&mut self, sites: Range<usize>) -> Result<Option<f64>> {
        pick_answers(self.pipeline, self.pass, sites, true);
        let picture = self.pipeline.picture(self.renderer, &self.inputs)?;
        Ok(self.visible_share(&picture))
    }

    fn visible_share(&self, other: &Picture) -> Option<f64> {
        let pixels = picture::pixels(&self.first)
            .iter()
            .zip(picture::pixels(other));
        let count = pixels
            .filter(|(a, b)| a != b && error(**a, **b) >= VISIBLE_ERROR)
            .count();
        let share = count as f64 / self.drawn.pixels.max(count).max(1) as f64;
        (share >= VISIBLE_SHARE).then_some(share)
    }
}

/// Sets the uniforms of `open-answers.glsl`.
fn pick_answers(pipeline: &mut Pipeline, pass: usize, second: Range<usize>, shows_nan: bool) {
    let uniforms = &mut pipeline.passes[pass].uniforms;
    uniforms.send(
        "qfx_sites",
        [second.start as f64, second.end as f64, shows_nan.into()],
    );
    uniforms.send("qfx_numbers", [f64::NAN, 0.0, 1.0]);
}
