//! Writes a LÖVE game folder that draws what a pass draws.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::base::frame::FrameInputs;
use crate::base::geometry::{Size, YAxis};
use crate::gl::{Filter, Wrap};
use crate::painter::Call;
use crate::picture;
use crate::pipeline::{Feed, Options, Pass, Pipeline, Target};
use crate::shader::dialects::Subject;
use crate::shader::uniforms::Owner;
use crate::shader::{self, hosted_in_love};

/// Fails if LÖVE cannot draw this pipeline.
pub fn check(pipeline: &Pipeline) -> Result<()> {
    let pass = &pipeline.passes[0];
    ensure!(
        pipeline.passes.len() == 1,
        "--engine love draws one target; leave out --post"
    );
    if let Target::File(_) = pass.target
        && !pass.source.dialect.is_love()
    {
        let (target, title) = (&pass.target, pass.source.dialect.title);
        bail!(
            "{target} is a {title} shader, and --engine love takes LÖVE shaders and the bundled scenes"
        );
    }
    Ok(())
}

/// With a `window`, the game times the frames in it. Without, it captures the first one.
pub fn write(
    folder: &Path,
    pass: &mut Pass,
    options: &Options,
    frames: &[FrameInputs],
    window: Option<Size>,
) -> Result<()> {
    fs::write(folder.join("conf.lua"), include_str!("conf.lua"))?;
    fs::write(folder.join("main.lua"), include_str!("main.lua"))?;
    let mut job = Lines(BufWriter::new(File::create(folder.join("job.tsv"))?));
    let (Size { width, height }, kind) =
        window.map_or((Size::new(64, 64), "capture"), |size| (size, "timed"));
    job.line(&[&"window", &width, &height, &kind, &!options.no_text])?;
    let dialect = pass.source.dialect;
    job.line(&[
        &"canvas",
        &options.size.width,
        &options.size.height,
        &(dialect.subject == Subject::Sprite),
    ])?;

    let mut files: Vec<&dyn Display> = vec![&"program"];
    for (stage, file) in &[
        (shader::Stage::Fragment, "pixel.glsl"),
        (shader::Stage::Vertex, "vertex.glsl"),
    ] {
        // Another dialect's host brings the vertex stage with it.
        let is_wanted = *stage == shader::Stage::Fragment || dialect.is_love();
        if is_wanted && pass.source.part(*stage).is_some() {
            let text = hosted_in_love(&pass.source, *stage, &options.defines)
                .context("LÖVE cannot run this dialect")?;
            fs::write(folder.join(file), text)?;
            files.push(file);
        }
    }
    job.line(&files)?;

    for (index, binding) in pass.bindings.iter().enumerate() {
        let Feed::Image { origin, .. } = &binding.feed else {
            continue;
        };
        let mut image = origin.picture(Size::MAX_SIDE)?;
        if dialect.y_axis == YAxis::Up {
            picture::flip_rows(&mut image);
        }
        let file = format!("image{index}.png");
        picture::write_png(&image, File::create(folder.join(&file))?)?;
        let filter = if binding.sampling.filter == Filter::Linear {
            "linear"
        } else {
            "nearest"
        };
        let wrap = match binding.sampling.wrap {
            Wrap::Clamp => "clamp",
            Wrap::Repeat => "repeat",
            Wrap::Mirror => "mirroredrepeat",
        };
        job.line(&[&"image", &file, &filter, &wrap, &binding.name])?;
    }

    let mut sent = vec![Vec::new(); pass.uniforms.all.len()];
    for frame in frames {
        pass.paint(frame);
        job.line(&[&"frame"])?;
        pass.calls
            .iter()
            .try_for_each(|call| job.call(call, pass, &mut sent))?;
    }
    Ok(job.0.flush()?)
}

struct Lines(BufWriter<File>);

impl Lines {
    fn line(&mut self, fields: &[&dyn Display]) -> Result<()> {
        let fields: Vec<String> = fields
            .iter()
            .map(|field| field.to_string().replace(['\t', '\r', '\n'], " "))
            .collect();
        Ok(writeln!(self.0, "{}", fields.join("\t"))?)
    }

    /// `sent` has the values that LÖVE's shader holds, so that only changes are sent.
    fn call(&mut self, call: &Call, pass: &Pass, sent: &mut [Vec<f64>]) -> Result<()> {
        match call {
            Call::Clear(color) => {
                let [red, green, blue, alpha] = color.fractions();
                self.line(&[&"clear", &red, &green, &blue, &alpha])
            }
            Call::Shader(all_values) => {
                let is_love = pass.source.dialect.is_love();
                for ((uniform, values), sent) in pass.uniforms.all.iter().zip(all_values).zip(sent)
                {
                    // LÖVE fills in its own built-in uniforms and initial values.
                    let is_loves = uniform.owner == Owner::Nobody
                        || (is_love && uniform.owner == Owner::Engine);
                    if !is_loves && sent != values {
                        sent.clone_from(values);
                        let (kind, list) = (
                            uniform.kind,
                            values
                                .iter()
                                .map(f64::to_string)
                                .collect::<Vec<_>>()
                                .join(","),
                        );
                        self.line(&[
                            &"send",
                            &uniform.name,
                            &format!("{:?}", kind.scalar),
                            &kind.columns,
                            &kind.rows,
                            &list,
                        ])?;
                    }
                }
                self.line(&[&"shader", &"on"])
            }
            Call::NoShader => self.line(&[&"shader", &"off"]),
            Call::Image { slot, area, .. } => {
                self.line(&[&"draw", slot, &area.x, &area.y, &area.width, &area.height])
            }
            Call::Text { text, at, color } => {
                let [red, green, blue, _] = color.fractions();
                self.line(&[&"print", text, &at.x, &at.y, &red, &green, &blue])
            }
            Call::Fill { .. } => bail!("{} fills a box, which main.lua cannot replay", pass.target),
        }
    }
}
