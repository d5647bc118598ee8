//! Textures, and how they are sampled.

use anyhow::{Context, Error, Result, ensure};
use glow::{HasContext, PixelUnpackData};

use super::Device;
use crate::base::geometry::{Size, YAxis};
use crate::picture::{self, Picture};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Filter {
    Linear,
    Nearest,
    /// Linear, with mipmaps
    Mipmap,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Wrap {
    Clamp,
    Repeat,
    Mirror,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sampling {
    pub filter: Filter,
    pub wrap: Wrap,
}

impl Sampling {
    pub const NEAREST: Sampling = Sampling {
        filter: Filter::Nearest,
        wrap: Wrap::Clamp,
    };
}

/// How a texture's bytes are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// In the byte order of most windows, where the driver has that.
    Native,
    /// As LÖVE's canvases are. A driver may present it more slowly, and clip for it otherwise.
    Rgba,
    /// Made linear when it is read, and encoded when it is drawn into.
    Srgb,
}

impl Format {
    pub(super) fn is_bgra(self, device: &Device) -> bool {
        self == Format::Native && device.capabilities().bgra
    }
}

pub struct Texture {
    pub(super) device: Device,
    pub(super) handle: glow::Texture,
    size: Size,
    /// Whether the driver holds more than `size`, because it takes only powers of two. Such a
    /// texture can be drawn into and read back, but not sampled.
    pub is_padded: bool,
    /// Which way v runs in the picture.
    y_axis: YAxis,
    is_opaque: bool,
    pub format: Format,
}

impl Texture {
    pub fn from_picture(
        device: &Device,
        mut picture: Picture,
        y_axis: YAxis,
        sampling: Sampling,
        format: Format,
    ) -> Result<Texture> {
        if y_axis == YAxis::Up {
            picture::flip_rows(&mut picture);
        }
        if format.is_bgra(device) {
            for pixel in picture.as_chunks_mut::<4>().0 {
                pixel.swap(0, 2);
            }
        }
        device
            .capabilities()
            .check_sampling(picture::size(&picture), sampling)?;
        let texture = Texture::allocate(
            device,
            picture::size(&picture),
            Some(&picture),
            y_axis,
            format,
        )?;
        texture.set_sampling(sampling)?;
        Ok(texture)
    }

    /// A texture to draw into.
    pub(super) fn empty(
        device: &Device,
        size: Size,
        y_axis: YAxis,
        format: Format,
    ) -> Result<Texture> {
        match Texture::allocate(device, size, None, y_axis, format) {
            // ES 2.0 promises clamped textures of any size, but Mesa without OES_texture_npot has none.
            Err(_) if !device.capabilities().any_size_repeats => {
                let mut padded =
                    Texture::allocate(device, size.next_power_of_two(), None, y_axis, format)?;
                (padded.size, padded.is_padded) = (size, true);
                Ok(padded)
            }
            texture => texture,
        }
    }

    fn allocate(
        device: &Device,
        size: Size,
        data: Option<&Picture>,
        y_axis: YAxis,
        format: Format,
    ) -> Result<Texture> {
        let limit = device.capabilities().max_side;
        ensure!(
            size.longest_side() <= limit,
            "{size} is over this driver's limit of {limit} pixels a side"
        );
        ensure!(
            format != Format::Srgb || device.capabilities().srgb,
            "this driver has no sRGB textures, which gamma-correct drawing needs"
        );
        picture::ensure_memory(size, 4)?;
        let gl = device.gl();
        // SAFETY: the context is current.
        let handle = unsafe { gl.create_texture() }.map_err(Error::msg)?;
        let is_opaque = data.is_some_and(picture::is_opaque);
        let texture = Texture {
            device: device.clone(),
            handle,
            size,
            is_padded: false,
            y_axis,
            is_opaque,
            format,
        };
        texture.bind(0);
        let (stored, order) = match format {
            Format::Srgb if device.capabilities().gl_version.version() == (2, 0) => {
                (glow::SRGB_ALPHA, glow::SRGB_ALPHA)
            }
            Format::Srgb => (glow::SRGB8_ALPHA8, glow::RGBA),
            // An unsized format lets the driver store BGRA, which it can present without conversion.
            _ if format.is_bgra(device) => (glow::RGBA, glow::BGRA),
            _ => (glow::RGBA, glow::RGBA),
        };
        let (width, height) = (size.width as i32, size.height as i32);
        let bytes = PixelUnpackData::Slice(data.map(|picture| picture.as_raw().as_slice()));
        // SAFETY: the context is current, and `size` is the size of `data`, at four bytes a pixel.
        unsafe {
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                stored as i32,
                width,
                height,
                0,
                order,
                glow::UNSIGNED_BYTE,
                bytes,
            )
        };
        device
            .check()
            .with_context(|| format!("cannot make a {size} texture"))?;
        Ok(texture)
    }

    /// Mipmaps are made from what the texture holds now.
    pub fn set_sampling(&self, sampling: Sampling) -> Result<()> {
        self.device
            .capabilities()
            .check_sampling(self.size, sampling)?;
        let (smaller, larger) = match sampling.filter {
            Filter::Linear => (glow::LINEAR, glow::LINEAR),
            Filter::Nearest => (glow::NEAREST, glow::NEAREST),
            Filter::Mipmap => (glow::LINEAR_MIPMAP_LINEAR, glow::LINEAR),
        };
        let wrap = match sampling.wrap {
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
            Wrap::Repeat => glow::REPEAT,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
        };
        self.bind(0);
        let gl = self.device.gl();
        // SAFETY: the context is current, and whatever has framebuffers can make mipmaps.
        unsafe {
            for (name, value) in [
                (glow::TEXTURE_MIN_FILTER, smaller),
                (glow::TEXTURE_MAG_FILTER, larger),
                (glow::TEXTURE_WRAP_S, wrap),
                (glow::TEXTURE_WRAP_T, wrap),
            ] {
                gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32);
            }
            if sampling.filter == Filter::Mipmap {
                gl.generate_mipmap(glow::TEXTURE_2D);
            }
        }
        Ok(())
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn y_axis(&self) -> YAxis {
        self.y_axis
    }

    /// Whether it is known to have no transparency.
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    pub fn bind(&self, unit: usize) {
        // SAFETY: the context is current.
        unsafe {
            self.device
                .gl()
                .active_texture(glow::TEXTURE0 + unit as u32);
            self.device
                .gl()
                .bind_texture(glow::TEXTURE_2D, Some(self.handle));
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns the handle.
        unsafe { self.device.gl().delete_texture(self.handle) }
    }
}
