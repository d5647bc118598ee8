//! The one path from a target and its options to a finished canvas.

mod layer;
mod options;
mod slots;
mod target;

pub use layer::Layer;
pub use options::{Options, TextureOption, parse_time};
pub use slots::{Origin, Slot};
pub use target::Target;

use anyhow::{Result, bail};

use crate::frame::Frame;
use crate::gl::{Device, Framebuffer};
use crate::painter::{Renderer, Surface};
use crate::picture::Picture;
use crate::shader::uniforms::Applied;
use crate::terminal;

/// A target, and the post effects over it.
pub struct Stage {
    pub layers: Vec<Layer>,
}

impl Stage {
    /// Fails on an option that nothing on the stage takes.
    pub fn load(device: &Device, target: &Target, options: &Options) -> Result<Stage> {
        Ok(Stage::load_each(device, std::slice::from_ref(target), options)?.remove(0))
    }

    /// One stage for each target. An option need only suit one of them.
    pub fn load_each(device: &Device, targets: &[Target], options: &Options) -> Result<Vec<Stage>> {
        let load = |target| {
            let mut layers = vec![Layer::load(device, target, options, false, None)?];
            for post in &options.posts {
                layers.push(Layer::load(device, post, options, true, None)?);
            }
            Ok(Stage { layers })
        };
        let stages: Vec<Stage> = targets.iter().map(load).collect::<Result<_>>()?;
        check_options(&stages.iter().flat_map(|stage| &stage.layers).collect::<Vec<_>>(), options)?;
        Ok(stages)
    }

    pub fn draw(&mut self, renderer: &Renderer, frame: &Frame) -> Result<()> {
        let mut below: Option<&Framebuffer> = None;
        for layer in &mut self.layers {
            if let Some((canvas, input)) = below.zip(layer.input()) {
                renderer.present(canvas, Surface::of(input))?;
                renderer.device().make_opaque();
            }
            layer.draw(renderer, frame)?;
            below = Some(layer.canvas());
        }
        Ok(())
    }

    /// What was last drawn.
    pub fn canvas(&self) -> &Framebuffer {
        self.layers[self.layers.len() - 1].canvas()
    }

    pub fn picture(&mut self, renderer: &Renderer, frame: &Frame) -> Result<Picture> {
        self.draw(renderer, frame)?;
        self.canvas().read()
    }

    /// Tells the user how the uniforms of their own shaders get their values.
    pub fn report(&self) {
        self.layers.iter().flat_map(Layer::report).for_each(|line| terminal::note(&line));
    }
}

fn check_options(layers: &[&Layer], options: &Options) -> Result<()> {
    for (index, setting) in options.settings.iter().enumerate() {
        let name = &setting.name;
        match layers.iter().map(|layer| layer.applied[index]).max() {
            Some(Applied::Set) => {}
            Some(Applied::OptimisedAway) => terminal::warn(&unused(name)),
            _ => {
                let known = layers.iter().flat_map(|layer| layer.uniforms.names());
                bail!("there is no uniform `{name}` to --set; {}", terminal::suggest(name, known));
            }
        }
    }
    let slots = || layers.iter().flat_map(|layer| &layer.slots);
    for (index, TextureOption { name, path, .. }) in options.textures.iter().enumerate() {
        let mut takers = slots().filter(|slot| slot.given.contains(&index)).peekable();
        match (takers.peek().map(|slot| &slot.name), name) {
            (Some(name), _) if !takers.any(|slot| slot.is_read) => terminal::warn(&unused(name)),
            (Some(_), _) => {}
            (None, Some(name)) => {
                let known = slots().map(|slot| slot.name.as_str()).filter(|name| !name.is_empty());
                bail!("there is no texture `{name}` (the first needs no name); {}", terminal::suggest(name, known));
            }
            (None, None) => {
                let count = layers[0].slots.iter().filter(|slot| !slot.name.is_empty()).count();
                bail!("{} takes {count} texture(s), which leaves no place for {}", layers[0].target, path.display());
            }
        }
    }
    if options.dialect.is_some() && layers.iter().all(|layer| matches!(layer.target, Target::Scene(_))) {
        terminal::warn("--dialect changes nothing: it is for shader files");
    }
    for define in &options.defines {
        if !layers.iter().any(|layer| layer.source.mentions(&define.name)) {
            terminal::warn(&format!("-D {} changes nothing: no shader has that name in it", define.name));
        }
    }
    Ok(())
}

fn unused(name: &str) -> String {
    format!("`{name}` changes nothing: the driver optimised it away, as unused or constant")
}
