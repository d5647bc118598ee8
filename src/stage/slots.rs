//! Decides which image each of a shader's samplers gets, and loads it.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::{Options, TextureOption};
use crate::files::Stamp;
use crate::geometry::YAxis;
use crate::gl::{Device, Program, Sampling, Texture, Wrap};
use crate::picture::{self, Picture};
use crate::scenes::{Scene, file};
use crate::shader::dialects::{Dialect, Subject};
use crate::shader::interface::Interface;
use crate::shader::uniforms::root;

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    Bundled(&'static [u8]),
    File(Stamp),
    White,
}

impl Origin {
    pub fn picture(&self, max_side: u32) -> Result<Picture> {
        match self {
            Origin::Bundled(png) => picture::decode(png, max_side).context("cannot use a bundled image"),
            Origin::File(stamp) => picture::load(&stamp.path, max_side),
            Origin::White => Ok(Picture::from_pixel(1, 1, image::Rgba([255; 4]))),
        }
    }
}

pub struct Slot {
    /// A scene's name for it, or a sampler's. Empty if a shader has no sampler at all.
    pub name: String,
    /// Whether the shader can see it.
    pub is_read: bool,
    /// The indices of the `--texture` options that name it. The last one counts.
    pub given: Vec<usize>,
    pub origin: Origin,
    pub sampling: Sampling,
    pub texture: Rc<Texture>,
}

/// All that decides a layer's slots.
pub struct Request<'a> {
    pub scene: &'a Scene,
    pub dialect: &'a Dialect,
    pub interface: &'a Interface,
    pub program: &'a Program,
    pub options: &'a Options,
    /// A post effect has the canvas below in its first slot, and takes textures only by name.
    pub is_post: bool,
}

impl Request<'_> {
    /// There is always a first slot. Textures that have not changed are taken over from `previous`.
    pub fn load(&self, device: &Device, previous: &[Slot]) -> Result<Vec<Slot>> {
        let Request { scene, dialect, options, .. } = *self;
        let names = self.names();
        let limit = device.capabilities().texture_units - usize::from(dialect.feedback_sampler.is_some());
        ensure!(names.len() <= limit, "the shader has {} samplers, and this driver's limit is {limit}", names.len());
        let default_wrap = if dialect.repeats_textures { Wrap::Repeat } else { Wrap::Clamp };
        let sampling =
            Sampling { filter: options.filter.unwrap_or(scene.filter), wrap: options.wrap.unwrap_or(default_wrap) };

        let mut unnamed = (0..options.textures.len()).filter(|&index| options.textures[index].name.is_none());
        let mut slots: Vec<Slot> = Vec::new();
        for (index, name) in names.into_iter().enumerate() {
            let is_canvas = self.is_post && index == 0;
            let answers_to = |given: &str| given == name || (index == 0 && dialect.samplers.first() == Some(&given));
            let named = (0..).zip(&options.textures).filter(|(_, own)| own.name.as_deref().is_some_and(answers_to));
            let mut given: Vec<usize> = named.map(|(index, _)| index).filter(|_| !is_canvas).collect();
            if given.is_empty() && !self.is_post && !name.is_empty() {
                given.extend(unnamed.next());
            }
            let is_drawn = index < scene.slots.len() || (index == 0 && dialect.subject == Subject::Sprite);
            let is_read = is_drawn || self.program.samplers().any(|sampler| sampler == name);
            let origin = match (given.last(), scene.slots.get(index)) {
                (Some(&option), _) => {
                    let TextureOption { path, bundled, .. } = &options.textures[option];
                    bundled.map_or_else(|| Origin::File(Stamp::of(path)), Origin::Bundled)
                }
                _ if is_canvas || !is_read || (index > 0 && scene.slots.is_empty() && dialect.blank_samplers) => {
                    Origin::White
                }
                (None, Some(slot)) => Origin::Bundled(slot.png),
                (None, None) => Origin::Bundled(file::PICTURE),
            };
            let is_same = |slot: &&Slot| {
                (&slot.origin, slot.sampling, slot.texture.y_axis()) == (&origin, sampling, dialect.y_axis)
            };
            let texture = match previous.iter().chain(&slots).find(is_same) {
                Some(slot) => slot.texture.clone(),
                None => upload(device, &origin, dialect.y_axis, sampling)?,
            };
            slots.push(Slot { name, is_read, given, origin, sampling, texture });
        }
        Ok(slots)
    }

    fn names(&self) -> Vec<String> {
        if !self.scene.slots.is_empty() {
            return self.scene.slots.iter().map(|slot| slot.name.into()).collect();
        }
        let mut names: Vec<String> = self.dialect.samplers.iter().map(|name| name.to_string()).collect();
        let declared = self.interface.uniforms.iter().filter(|own| own.type_name == "sampler2D" && !own.is_array);
        // Elements of arrays and members of structs are known only from the driver.
        let elements = self.program.samplers().filter(|name| self.interface.find(root(name)).is_some());
        let mut seen: std::collections::HashSet<&str> = self.dialect.samplers.iter().copied().collect();
        seen.extend(self.dialect.feedback_sampler);
        names.extend(
            declared.map(|own| own.name.as_str()).chain(elements).filter(|name| seen.insert(name)).map(String::from),
        );
        names.resize(names.len().max(1), String::new());
        names
    }
}

fn upload(device: &Device, origin: &Origin, y_axis: YAxis, sampling: Sampling) -> Result<Rc<Texture>> {
    let picture = origin.picture(device.capabilities().max_side)?;
    Texture::from_picture(device, picture, y_axis, sampling).map(Rc::new)
}
