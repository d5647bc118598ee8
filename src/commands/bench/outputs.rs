//! The files that `bench` writes.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Arguments;
use crate::bench::measure::Run;
use crate::bench::{plot, tables};
use crate::picture;
use crate::pipeline::{Effect, Options};
use crate::system::files;
use crate::system::output::Output;

pub struct Outputs {
    csv: Option<Output>,
    plot: Option<Output>,
}

impl Outputs {
    /// Fails now, before the measuring, if either cannot or must not be written.
    pub fn create(arguments: &Arguments, effects: &[Effect]) -> Result<Outputs> {
        let mut inputs: Vec<PathBuf> = effects.iter().flat_map(Effect::files).collect();
        inputs.extend(arguments.baseline.clone());
        let csv = arguments
            .csv
            .as_deref()
            .map(|path| csv_output(path, &inputs))
            .transpose()?;
        let plot = arguments
            .plot
            .as_deref()
            .map(|path| picture::png_output(path, &inputs))
            .transpose()?;
        if let (Some(csv), Some(plot)) = (&csv, &plot) {
            ensure!(
                !csv.collides_with(plot),
                "--csv and --plot name the same file"
            );
        }
        Ok(Outputs { csv, plot })
    }

    pub fn write(self, runs: &[Run]) -> Result<()> {
        if let Some(csv) = &self.csv {
            csv.write(|writer| tables::csv(runs, writer))?;
        }
        if let Some(plot) = &self.plot {
            plot.write(|writer| picture::write_png(&plot::draw(runs)?, writer))?;
        }
        Output::commit_all(self.csv.into_iter().chain(self.plot).collect())
    }
}

/// Refuses to overwrite a shader: in `bench --csv *.glsl`, the first one becomes the CSV's name.
fn csv_output(path: &Path, inputs: &[PathBuf]) -> Result<Output> {
    let output = Output::create(path, inputs)?;
    if path.is_file() && !files::has_extension(path, "csv") {
        let is_shader = || {
            Effect::parse(path.into(), &Options::default()).is_ok_and(|effect| {
                effect
                    .plans()
                    .flat_map(|plan| plan.shader())
                    .any(|shader| shader.has_entry_point)
            })
        };
        ensure!(
            !(crate::check::is_named_like_a_target(path) || picture::is_image(path) || is_shader()),
            "cannot write {}: it looks like a target, and --csv would replace it; give --csv a name of its own",
            path.display()
        );
    }
    Ok(output)
}
