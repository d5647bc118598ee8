//! Textures, and framebuffers that draw into them.

use anyhow::{Context, Error, Result, ensure};
use glow::{HasContext, PixelPackData, PixelUnpackData};

use super::Device;
use crate::base::color::Color;
use crate::base::geometry::{Size, YAxis};
use crate::picture::{self, Picture};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Filter {
    Linear,
    Nearest,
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

pub struct Texture {
    device: Device,
    handle: glow::Texture,
    size: Size,
    /// Which way v runs in the picture.
    y_axis: YAxis,
    is_opaque: bool,
    is_bgra: bool,
}

impl Texture {
    pub fn from_picture(
        device: &Device,
        mut picture: Picture,
        y_axis: YAxis,
        sampling: Sampling,
    ) -> Result<Texture> {
        if y_axis == YAxis::Up {
            picture::flip_rows(&mut picture);
        }
        let is_bgra = device.capabilities().bgra;
        if is_bgra {
            picture
                .as_chunks_mut::<4>()
                .0
                .iter_mut()
                .for_each(|pixel| pixel.swap(0, 2));
        }
        Texture::allocate(
            device,
            picture::size(&picture),
            Some(&picture),
            y_axis,
            sampling,
            is_bgra,
        )
    }

    fn allocate(
        device: &Device,
        size: Size,
        data: Option<&Picture>,
        y_axis: YAxis,
        sampling: Sampling,
        is_bgra: bool,
    ) -> Result<Texture> {
        let capabilities = device.capabilities();
        let limit = capabilities.max_side;
        ensure!(
            size.longest_side() <= limit,
            "{size} is over this driver's limit of {limit} pixels a side"
        );
        let can_repeat = capabilities.any_size_repeats || size.pixels().is_power_of_two();
        ensure!(
            can_repeat || sampling.wrap == Wrap::Clamp,
            "this driver repeats only textures whose sides are powers of two, not {size}; use --wrap clamp"
        );
        picture::ensure_memory(size, 4)?;
        let filter = if sampling.filter == Filter::Linear {
            glow::LINEAR
        } else {
            glow::NEAREST
        };
        let wrap = match sampling.wrap {
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
            Wrap::Repeat => glow::REPEAT,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
        };
        // An unsized format lets the driver store BGRA, which it can present without conversion.
        let order = if is_bgra { glow::BGRA } else { glow::RGBA };
        let gl = device.gl();
        // SAFETY: the context is current, and `size` is the size of `data`, at four bytes a pixel.
        let handle = unsafe {
            let handle = gl.create_texture().map_err(Error::msg)?;
            gl.bind_texture(glow::TEXTURE_2D, Some(handle));
            for (name, value) in [
                (glow::TEXTURE_MIN_FILTER, filter),
                (glow::TEXTURE_MAG_FILTER, filter),
                (glow::TEXTURE_WRAP_S, wrap),
                (glow::TEXTURE_WRAP_T, wrap),
            ] {
                gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32);
            }
            let (width, height) = (size.width as i32, size.height as i32);
            let bytes = PixelUnpackData::Slice(data.map(|picture| picture.as_raw().as_slice()));
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                glow::RGBA as i32,
                width,
                height,
                0,
                order,
                glow::UNSIGNED_BYTE,
                bytes,
            );
            handle
        };
        let texture = Texture {
            device: device.clone(),
            handle,
            size,
            y_axis,
            is_opaque: data.is_some_and(picture::is_opaque),
            is_bgra,
        };
        device
            .check()
            .with_context(|| format!("cannot make a {size} texture"))?;
        Ok(texture)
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

pub struct Framebuffer {
    handle: glow::Framebuffer,
    texture: Texture,
}

impl Framebuffer {
    /// Starts out all zero.
    pub fn new(
        device: &Device,
        size: Size,
        y_axis: YAxis,
        sampling: Sampling,
    ) -> Result<Framebuffer> {
        Framebuffer::over(Texture::allocate(
            device,
            size,
            None,
            y_axis,
            sampling,
            device.capabilities().bgra,
        )?)
    }

    /// Stored as LÖVE's canvases are. A driver may present it more slowly, and clip for it otherwise.
    pub fn rgba(
        device: &Device,
        size: Size,
        y_axis: YAxis,
        sampling: Sampling,
    ) -> Result<Framebuffer> {
        Framebuffer::over(Texture::allocate(
            device, size, None, y_axis, sampling, false,
        )?)
    }

    fn over(texture: Texture) -> Result<Framebuffer> {
        let (device, size) = (texture.device.clone(), texture.size);
        let gl = device.gl();
        // SAFETY: the context is current, and every GL version has framebuffer objects.
        let handle = unsafe { gl.create_framebuffer() }.map_err(Error::msg)?;
        let framebuffer = Framebuffer { handle, texture };
        device.draw_to(Some(&framebuffer), size);
        // SAFETY: as above.
        let status = unsafe {
            let texture = Some(framebuffer.texture.handle);
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                texture,
                0,
            );
            gl.check_framebuffer_status(glow::FRAMEBUFFER)
        };
        ensure!(
            status == glow::FRAMEBUFFER_COMPLETE,
            "the driver cannot draw into a {size} RGBA texture (status {status:#06x}); try a smaller --size or another --gl"
        );
        device.clear(Color::TRANSPARENT);
        device.check()?;
        Ok(framebuffer)
    }

    pub(super) fn handle(&self) -> glow::Framebuffer {
        self.handle
    }

    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    /// The picture, upright and opaque.
    pub fn read(&self) -> Result<Picture> {
        let Texture {
            ref device,
            size,
            y_axis,
            is_bgra,
            ..
        } = self.texture;
        picture::ensure_memory(size, 12)?;
        let mut picture = Picture::new(size.width, size.height);
        device.draw_to(Some(self), size);
        // Reading in the order of storage is a plain copy.
        let order = if is_bgra { glow::BGRA } else { glow::RGBA };
        // SAFETY: the context is current, and the picture has four bytes for each pixel read.
        unsafe {
            let bytes = PixelPackData::Slice(Some(&mut picture));
            device.gl().read_pixels(
                0,
                0,
                size.width as i32,
                size.height as i32,
                order,
                glow::UNSIGNED_BYTE,
                bytes,
            );
        }
        device.check()?;
        for pixel in picture.as_chunks_mut::<4>().0 {
            let read = u32::from_le_bytes(*pixel);
            let rgb = if is_bgra {
                read.swap_bytes() >> 8
            } else {
                read
            };
            *pixel = (rgb | 0xff00_0000).to_le_bytes();
        }
        if y_axis == YAxis::Up {
            picture::flip_rows(&mut picture);
        }
        Ok(picture)
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns the handle.
        unsafe { self.texture.device.gl().delete_framebuffer(self.handle) }
    }
}
