//! A texture that can be drawn into.

use anyhow::{Error, Result, ensure};
use glow::{HasContext, PixelPackData};

use super::{Device, Format, Sampling, Texture};
use crate::base::color::Color;
use crate::base::geometry::{Size, YAxis};
use crate::picture::{self, Picture};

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
        Framebuffer::with_format(device, size, y_axis, sampling, Format::Native)
    }

    pub fn with_format(
        device: &Device,
        size: Size,
        y_axis: YAxis,
        sampling: Sampling,
        format: Format,
    ) -> Result<Framebuffer> {
        let texture = Texture::empty(device, size, y_axis, format)?;
        texture.set_sampling(sampling)?;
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

    pub fn erase(&self) {
        let device = &self.texture.device;
        device.draw_to(Some(self), self.texture.size());
        device.clear(Color::TRANSPARENT);
    }

    pub(super) fn handle(&self) -> glow::Framebuffer {
        self.handle
    }

    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    pub fn device(&self) -> &Device {
        &self.texture.device
    }

    /// Where GL keeps a row of the upright picture.
    pub fn stored_row(&self, row: u32) -> u32 {
        match self.texture.y_axis() {
            YAxis::Down => row,
            YAxis::Up => self.texture.size().height - 1 - row,
        }
    }

    /// The picture, upright and opaque.
    pub fn read(&self) -> Result<Picture> {
        let texture = &self.texture;
        let (device, size) = (&texture.device, texture.size());
        let is_bgra = texture.format.is_bgra(device);
        picture::ensure_memory(size, 12)?;
        let mut picture = Picture::new(size.width, size.height);
        device.draw_to(Some(self), size);
        device.convert_srgb(false);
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
        if texture.y_axis() == YAxis::Up {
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
