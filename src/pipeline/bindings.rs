//! Decides what each of a shader's samplers reads, and loads the images.

use std::collections::HashSet;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use image::imageops::{self, FilterType};

use super::Target;
use super::option_values::{Background, Page};
use super::plan::Plan;
use crate::base::geometry::{Rect, Size};
use crate::gl::{Device, Filter, Format, Program, Sampling, Texture, Wrap};
use crate::picture::{self, Picture};
use crate::scenes::{Scene, file};
use crate::shader::dialects::{Dialect, SpareSamplers, Subject};
use crate::system::files::Stamp;
use crate::uniforms::interface::Interface;
use crate::uniforms::root;

/// The usual name for the frame before. It gets an image only if `--texture` names it.
const BACKBUFFER: &str = "backbuffer";

/// Where an image comes from.
#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    Bundled(&'static [u8]),
    File(Stamp),
    White,
}

impl Origin {
    pub fn picture(&self, max_side: u32) -> Result<Picture> {
        match self {
            Origin::Bundled(png) => {
                picture::decode(png, max_side).context("cannot use a bundled image")
            }
            Origin::File(stamp) => picture::load(&stamp.path, max_side),
            Origin::White => Ok(Picture::from_pixel(1, 1, image::Rgba([255; 4]))),
        }
    }
}

#[derive(Clone)]
pub struct Image {
    pub origin: Origin,
    /// The page that it is on, if it is not a texture by itself.
    pub page: Option<Page>,
    /// Its own size, without the page.
    pub size: Size,
    pub texture: Rc<Texture>,
}

impl Image {
    /// The part of the texture that it takes up, from 0 to 1.
    pub fn uv(&self) -> Rect {
        let (x, y) = self.page.map_or((0, 0), |page| (page.x, page.y));
        Rect {
            x: x.into(),
            y: y.into(),
            ..self.size.rect()
        }
        .as_fraction_of(self.texture.size().rect())
    }
}

/// What a sampler reads.
pub enum Feed {
    Image(Image),
    /// What the pass before this one drew.
    CanvasBelow,
    /// What this pass drew in the frame before.
    FrameBefore,
}

/// A sampler, or one of a scene's images, and what it reads. A pass's first binding is the image
/// that it draws, and each binding's index is its texture unit.
pub struct Binding {
    /// Empty if the shader has no sampler at all.
    pub name: String,
    /// Whether the shader can see it.
    pub is_read: bool,
    /// The indices of the `--texture` options that are meant for it. The last one counts.
    pub given: Vec<usize>,
    pub sampling: Sampling,
    pub feed: Feed,
}

/// All that decides a pass's bindings.
pub struct Binder<'a> {
    pub device: &'a Device,
    pub plan: Plan<'a>,
    pub scene: &'a Scene,
    pub dialect: &'a Dialect,
    pub interface: &'a Interface,
    pub program: &'a Program,
}

impl Binder<'_> {
    /// There is always a first binding. Images that have not changed are taken from `previous`.
    pub fn bind_all(&self, previous: &[Binding]) -> Result<Vec<Binding>> {
        let names = self.names();
        let limit = self.device.capabilities().texture_units;
        ensure!(
            names.len() <= limit,
            "the shader has {} samplers, and this driver's limit is {limit}",
            names.len()
        );

        let unnamed = self
            .plan
            .textures()
            .filter(|(_, option)| option.name.is_none());
        let mut unnamed = unnamed.map(|(index, _)| index);
        let mut bindings = Vec::new();
        for (unit, name) in names.into_iter().enumerate() {
            let is_read = self.is_read(unit, &name);
            let is_canvas_below = self.plan.is_post() && unit == 0;
            let mut given = Vec::new();
            if !is_canvas_below {
                given = self.options_that_name(unit, &name);
                let takes_unnamed = !name.is_empty()
                    && name != BACKBUFFER
                    && !matches!(self.plan.target, Target::Image(_));
                if given.is_empty() && takes_unnamed {
                    given.extend(unnamed.next());
                }
            }
            let (feed, sampling) = match self.origin(unit, is_read, &given) {
                _ if is_canvas_below => (Feed::CanvasBelow, self.sampling(false)),
                None => (Feed::FrameBefore, Sampling::NEAREST),
                Some(origin) => {
                    let sampling = self.sampling(self.dialect.tiles_textures);
                    let page = self.plan.page().filter(|_| unit == 0);
                    (
                        Feed::Image(self.image(
                            origin,
                            page,
                            sampling,
                            previous.iter().chain(&bindings),
                        )?),
                        sampling,
                    )
                }
            };
            bindings.push(Binding {
                name,
                is_read,
                given,
                sampling,
                feed,
            });
        }
        Ok(bindings)
    }

    /// The binding for a `--background` image, which no sampler reads.
    pub fn bind_background(&self, previous: &[Binding]) -> Result<Option<Binding>> {
        let Some(Background::Image(path)) = self.plan.background() else {
            return Ok(None);
        };
        let sampling = Sampling::NEAREST;
        let feed = Feed::Image(self.image(
            Origin::File(Stamp::of(path)),
            None,
            sampling,
            previous.iter(),
        )?);
        Ok(Some(Binding {
            name: String::new(),
            is_read: false,
            given: Vec::new(),
            sampling,
            feed,
        }))
    }

    /// The scene's images, or else the dialect's samplers and then those that the shader declares.
    fn names(&self) -> Vec<String> {
        if !self.scene.images.is_empty() {
            return self
                .scene
                .images
                .iter()
                .map(|image| image.name.into())
                .collect();
        }
        let declared = self
            .interface
            .uniforms
            .iter()
            .filter(|uniform| uniform.type_name == "sampler2D" && !uniform.is_array);
        // Elements of arrays and members of structs are known only from the driver.
        let elements = self
            .program
            .samplers()
            .filter(|name| self.interface.find(root(name)).is_some());
        let all = self.dialect.samplers.iter().copied();
        let all = all
            .chain(declared.map(|uniform| uniform.name.as_str()))
            .chain(elements);
        let mut seen = HashSet::new();
        let (mut names, feedback): (Vec<&str>, Vec<&str>) = all
            .filter(|name| seen.insert(*name))
            .partition(|name| *name != BACKBUFFER);
        if names.is_empty() {
            names.push("");
        }
        names
            .into_iter()
            .chain(feedback)
            .map(String::from)
            .collect()
    }

    fn is_read(&self, unit: usize, name: &str) -> bool {
        let is_sprite = unit == 0 && self.dialect.subject == Subject::Sprite;
        is_sprite
            || !self.scene.images.is_empty()
            || self.program.samplers().any(|sampler| sampler == name)
    }

    fn sampling(&self, is_tiled: bool) -> Sampling {
        let (filter, wrap) = if is_tiled {
            (Filter::Mipmap, Wrap::Repeat)
        } else {
            (self.scene.filter, Wrap::Clamp)
        };
        let options = self.plan.options;
        Sampling {
            filter: options.filter.unwrap_or(filter),
            wrap: options.wrap.unwrap_or(wrap),
        }
    }

    /// A scene's first image also answers to its dialect's name for it, such as `MainTex`.
    fn options_that_name(&self, unit: usize, name: &str) -> Vec<usize> {
        let answers_to = |given: &str| {
            given == name || (unit == 0 && self.dialect.samplers.first() == Some(&given))
        };
        let named = self
            .plan
            .textures()
            .filter(|(_, option)| option.name.as_deref().is_some_and(answers_to));
        named.map(|(index, _)| index).collect()
    }

    /// The image for a texture unit, or `None` for the frame before.
    fn origin(&self, unit: usize, is_read: bool, given: &[usize]) -> Option<Origin> {
        if let Some(&index) = given.last() {
            let option = &self.plan.options.textures[index].value;
            return Some(
                option
                    .bundled
                    .map_or_else(|| Origin::File(Stamp::of(&option.path)), Origin::Bundled),
            );
        }
        if let Target::Image(path) = self.plan.target {
            return Some(Origin::File(Stamp::of(path)));
        }
        if let Some(image) = self.scene.images.get(unit) {
            return Some(Origin::Bundled(image.png));
        }
        match self.dialect.spare_samplers {
            _ if !is_read => Some(Origin::White),
            SpareSamplers::FrameBefore => None,
            SpareSamplers::White if unit > 0 => Some(Origin::White),
            _ => Some(Origin::Bundled(file::PICTURE)),
        }
    }

    /// Loads an image, unless one of the `loaded` bindings already has it.
    fn image<'a>(
        &self,
        origin: Origin,
        page: Option<Page>,
        sampling: Sampling,
        loaded: impl Iterator<Item = &'a Binding>,
    ) -> Result<Image> {
        let y_axis = self.dialect.y_axis;
        let format = match self.plan.options.gamma_correct {
            true => Format::Srgb,
            false => Format::Native,
        };
        for binding in loaded {
            if let Feed::Image(image) = &binding.feed
                && (
                    &image.origin,
                    image.page,
                    binding.sampling,
                    image.texture.y_axis(),
                    image.texture.format,
                ) == (&origin, page, sampling, y_axis, format)
            {
                return Ok(image.clone());
            }
        }
        let capabilities = self.device.capabilities();
        let mut picture = origin.picture(capabilities.max_side)?;
        // Where only powers of two can tile, a shader that expects tiles gets its image stretched.
        if self.dialect.tiles_textures
            && capabilities
                .check_sampling(picture::size(&picture), sampling)
                .is_err()
        {
            let Size { width, height } = picture::size(&picture).next_power_of_two();
            picture = imageops::resize(&picture, width, height, FilterType::Triangle);
        }
        let size = picture::size(&picture);
        if let Some(page) = page {
            picture = put_on_page(&picture, page)?;
        }
        let texture = Rc::new(Texture::from_picture(
            self.device,
            picture,
            y_axis,
            sampling,
            format,
        )?);
        Ok(Image {
            origin,
            page,
            size,
            texture,
        })
    }
}

fn put_on_page(sprite: &Picture, page: Page) -> Result<Picture> {
    let size = picture::size(sprite);
    let area = Rect {
        x: page.x.into(),
        y: page.y.into(),
        ..size.rect()
    };
    ensure!(
        page.size.rect().covers(area),
        "the {size} sprite does not fit on --page {page}; make the page larger"
    );
    picture::ensure_memory(page.size, 8)?;
    let mut picture = Picture::new(page.size.width, page.size.height);
    imageops::replace(&mut picture, sprite, page.x.into(), page.y.into());
    Ok(picture)
}
