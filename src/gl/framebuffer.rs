//! A texture that can be drawn into.

use anyhow::{Error, Result, ensure};
use glow::{HasContext, PixelPackData};

use super::{Device, Format, Sampling, Texture};
use crate::base::color::Color;
use crate::base::geometry::{Region, Size, YAxis};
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

    /// The picture, upright and opaque.
    pub fn read(&self) -> Result<Picture> {
        let mut picture = self.read_regions(&[self.texture.size().region()])?;
        if self.texture.y_axis() == YAxis::Up {
            picture::flip_rows(&mut picture);
        }
        Ok(picture)
    }

    /// Regions of one size in GL's own coordinates, stacked in one opaque picture in GL's order.
    pub fn read_regions(&self, regions: &[Region]) -> Result<Picture> {
        let texture = &self.texture;
        let Region { width, height, .. } = regions[0];
        let (device, size) = (
            &texture.device,
            Size::new(width, height * regions.len() as u32),
        );
        let is_bgra = texture.format.is_bgra(device);
        picture::ensure_memory(size, 12)?;
        let mut picture = Picture::new(size.width, size.height);
        device.draw_to(Some(self), texture.size());
        device.convert_srgb(false);
        // Reading in the order of storage is a plain copy.
        let order = if is_bgra { glow::BGRA } else { glow::RGBA };
        let parts = picture.chunks_exact_mut(width as usize * height as usize * 4);
        for (region, part) in regions.iter().zip(parts) {
            let [x, y, width, height] = [region.x, region.y, width, height].map(|side| side as i32);
            let bytes = PixelPackData::Slice(Some(part));
            // SAFETY: the context is current, and the part has four bytes for each pixel read.
            unsafe {
                device
                    .gl()
                    .read_pixels(x, y, width, height, order, glow::UNSIGNED_BYTE, bytes)
            };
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
        Ok(picture)
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns the handle.
        unsafe { self.texture.device.gl().delete_framebuffer(self.handle) }
    }
}
