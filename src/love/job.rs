//! Writes a LÖVE game folder that draws what a pipeline draws. main.lua reads the lines of job.tsv.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::base::color::Color;
use crate::base::frame::FrameInputs;
use crate::base::geometry::Size;
use crate::gl::{Blend, Filter, Wrap};
use crate::painter::Call;
use crate::picture;
use crate::pipeline::{Binding, Feed, Options, Origin, Pass, Pipeline};
use crate::shader::Shader;
use crate::uniforms::Owner;

/// Fails if LÖVE cannot draw this pipeline.
pub fn check(pipeline: &Pipeline) -> Result<()> {
    for Pass { target, shader, .. } in &pipeline.passes {
        if !shader.is_bundled && !shader.dialect.is_love() {
            let title = shader.dialect.title;
            bail!(
                "{target} is a {title} shader, and --engine love takes LÖVE shaders and the bundled scenes"
            );
        }
    }
    Ok(())
}

pub struct Job<'a> {
    folder: &'a Path,
    lines: BufWriter<File>,
    file_count: usize,
}

impl Job<'_> {
    /// With a `window`, the game times its frames in it. Without, it captures the first one.
    pub fn begin<'a>(folder: &'a Path, window: Option<Size>, options: &Options) -> Result<Job<'a>> {
        let conf =
            include_str!("conf.lua").replace("GAMMA_CORRECT", &options.gamma_correct.to_string());
        fs::write(folder.join("conf.lua"), conf)?;
        fs::write(folder.join("main.lua"), include_str!("main.lua"))?;
        let mut job = Job {
            folder,
            lines: BufWriter::new(File::create(folder.join("job.tsv"))?),
            file_count: 0,
        };
        let (Size { width, height }, kind) =
            window.map_or((Size::new(64, 64), "capture"), |size| (size, "timed"));
        job.line(&[&"window", &width, &height, &kind, &!options.no_text])?;
        Ok(job)
    }

    pub fn finish(mut self) -> Result<()> {
        Ok(self.lines.flush()?)
    }

    /// Begins a pass with its canvas and its shader.
    pub fn add_pass(&mut self, size: Size, blend: Blend, shader: &Shader) -> Result<()> {
        let (mode, alpha_mode) = match blend {
            Blend::Alpha => ("alpha", "alphamultiply"),
            Blend::Premultiplied => ("alpha", "premultiplied"),
            Blend::Add => ("add", "alphamultiply"),
            Blend::Multiply => ("multiply", "premultiplied"),
            Blend::Replace => ("replace", "alphamultiply"),
            Blend::Off => ("replace", "premultiplied"),
        };
        self.line(&[&"pass", &size.width, &size.height, &mode, &alpha_mode])?;
        let mut names = Vec::new();
        for text in shader
            .texts_for_love()
            .context("LÖVE cannot run this dialect")?
        {
            let name = self.new_name("glsl");
            fs::write(self.folder.join(&name), text)?;
            names.push(name);
        }
        match &names[..] {
            [pixel, vertex] => self.line(&[&"program", vertex, pixel]),
            _ => self.line(&[&"program", &names[0]]),
        }
    }

    pub fn add_pipeline(&mut self, pipeline: &mut Pipeline, frames: &[FrameInputs]) -> Result<()> {
        let size = pipeline.frame(0.0).size;
        for pass in &pipeline.passes {
            self.add_pass(size, pass.blend, &pass.shader)?;
            for binding in &pass.bindings {
                self.add_binding(binding)?;
            }
        }
        // The values that LÖVE's shaders hold, so that only changes are sent.
        let mut sent: Vec<Vec<Vec<f64>>> = pipeline
            .passes
            .iter()
            .map(|pass| vec![Vec::new(); pass.uniforms.all.len()])
            .collect();
        for frame in frames {
            self.line(&[&"frame"])?;
            for (number, (pass, sent)) in pipeline.passes.iter_mut().zip(&mut sent).enumerate() {
                pass.paint(frame);
                self.line(&[&"target", &number])?;
                for call in &pass.calls {
                    self.add_call(call, pass, sent)?;
                }
            }
        }
        Ok(())
    }

    fn add_binding(&mut self, binding: &Binding) -> Result<()> {
        let filter = match binding.sampling.filter {
            Filter::Linear => "linear",
            Filter::Nearest => "nearest",
            Filter::Mipmap => "mipmap",
        };
        let wrap = match binding.sampling.wrap {
            Wrap::Clamp => "clamp",
            Wrap::Repeat => "repeat",
            Wrap::Mirror => "mirroredrepeat",
        };
        let image = match &binding.feed {
            Feed::Image(image) => image,
            Feed::CanvasBelow => return self.line(&[&"below", &filter, &wrap]),
            Feed::FrameBefore => bail!("LÖVE cannot give a shader the frame before"),
        };
        // LÖVE tells an image's format from its contents, and must decode the user's own bytes.
        let name = self.new_name("image");
        let path = self.folder.join(&name);
        match &image.origin {
            Origin::File(stamp) => fs::write(path, fs::read(&stamp.path)?)?,
            Origin::Bundled(png) => fs::write(path, png)?,
            Origin::White => picture::write_png(&image.origin.picture(1)?, File::create(path)?)?,
        }
        let page = image.page.map_or(String::new(), |page| page.to_string());
        self.line(&[&"image", &name, &filter, &wrap, &binding.name, &page])
    }

    fn add_call(&mut self, call: &Call, pass: &Pass, sent: &mut [Vec<f64>]) -> Result<()> {
        match call {
            Call::Clear(color) => {
                let [red, green, blue, alpha] = color.fractions();
                self.line(&[&"clear", &red, &green, &blue, &alpha])
            }
            Call::Shader(values) => {
                self.send_changes(pass, values, sent)?;
                self.line(&[&"shader", &"on"])
            }
            Call::NoShader => self.line(&[&"shader", &"off"]),
            Call::Image {
                slot, area, tint, ..
            } => {
                if *tint != Color::WHITE {
                    let [red, green, blue, alpha] = tint.fractions();
                    self.line(&[&"color", &red, &green, &blue, &alpha])?;
                }
                self.line(&[&"draw", slot, &area.x, &area.y, &area.width, &area.height])
            }
            Call::Text { text, at, color } => {
                let [red, green, blue, _] = color.fractions();
                self.line(&[&"print", text, &at.x, &at.y, &red, &green, &blue])
            }
            Call::Fill { .. } => bail!("{} fills a box, which main.lua cannot replay", pass.target),
        }
    }

    fn send_changes(
        &mut self,
        pass: &Pass,
        all_values: &[Vec<f64>],
        sent: &mut [Vec<f64>],
    ) -> Result<()> {
        let is_love = pass.shader.dialect.is_love();
        for ((uniform, values), sent) in pass.uniforms.all.iter().zip(all_values).zip(sent) {
            // LÖVE fills in its own built-in uniforms and initial values.
            let is_left_to_love =
                uniform.owner == Owner::Nobody || (is_love && uniform.owner == Owner::Engine);
            if is_left_to_love || sent == values {
                continue;
            }
            sent.clone_from(values);
            let (kind, scalar) = (uniform.kind, format!("{:?}", uniform.kind.scalar));
            let list = values
                .iter()
                .map(f64::to_string)
                .collect::<Vec<_>>()
                .join(",");
            self.line(&[
                &"send",
                &uniform.name,
                &scalar,
                &kind.columns,
                &kind.rows,
                &list,
            ])?;
        }
        Ok(())
    }

    /// Users' own file names never reach LÖVE.
    fn new_name(&mut self, extension: &str) -> String {
        self.file_count += 1;
        format!("{}.{extension}", self.file_count)
    }

    fn line(&mut self, fields: &[&dyn Display]) -> Result<()> {
        let fields: Vec<String> = fields
            .iter()
            .map(|field| field.to_string().replace(['\t', '\r', '\n'], " "))
            .collect();
        Ok(writeln!(self.lines, "{}", fields.join("\t"))?)
    }
}
