//! A current context, and the state that belongs to no object.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{CStr, CString, c_void};
use std::rc::{Rc, Weak};

use anyhow::{Result, bail, ensure};
use glow::HasContext;

use super::diagnostics::{self, Messages};
use super::{Capabilities, Format, Framebuffer, GlVersion, Sampling};
use crate::base::color::Color;
use crate::base::geometry::{Rect, Region, Size, YAxis};

type ResetStatus = unsafe extern "system" fn() -> u32;

thread_local! {
    static CURRENT: RefCell<Weak<Shared>> = const { RefCell::new(Weak::new()) };
}

struct Shared {
    gl: glow::Context,
    capabilities: Capabilities,
    reset_status: Option<ResetStatus>,
    debug_messages: Option<Messages>,
    draws: OnceCell<bool>,
    /// Whether colours are being encoded as sRGB on their way into the framebuffer.
    converts_srgb: Cell<bool>,
    _context: Rc<dyn Any>,
}

#[derive(Clone)]
pub struct Device(Rc<Shared>);

impl Device {
    /// Whether making another context current on this thread would strand a device.
    pub fn exists_on_this_thread() -> bool {
        CURRENT.with_borrow(|current| current.strong_count() > 0)
    }

    /// # Safety
    /// `context` must own the context that is current on this thread, and `load` must give its
    /// functions. No other context may be made current while [`Device::exists_on_this_thread`].
    pub unsafe fn new(
        context: Rc<dyn Any>,
        load: impl Fn(&CStr) -> *const c_void,
        gl_version: GlVersion,
    ) -> Result<Device> {
        // SAFETY: the caller has made the context current.
        let (gl, capabilities, debug_messages) = unsafe {
            let mut gl = glow::Context::from_loader_function_cstr(&load);
            let capabilities = Capabilities::of(&gl, gl_version)?;
            if capabilities.has_only_ext_framebuffers {
                gl = glow::Context::from_loader_function_cstr(|name| {
                    load(&with_ext_framebuffers(name))
                });
            }
            gl.disable(glow::DITHER);
            let debug_messages = diagnostics::collect_messages(&mut gl);
            (gl, capabilities, debug_messages)
        };
        let (extension, function) = match gl_version.is_es() {
            true => ("GL_EXT_robustness", c"glGetGraphicsResetStatusEXT"),
            false => ("GL_ARB_robustness", c"glGetGraphicsResetStatusARB"),
        };
        let address = if gl.supported_extensions().contains(extension) {
            load(function)
        } else {
            std::ptr::null()
        };
        // SAFETY: the extension gives the function this signature, and null becomes `None`.
        let reset_status =
            unsafe { std::mem::transmute::<*const c_void, Option<ResetStatus>>(address) };
        let shared = Rc::new(Shared {
            gl,
            capabilities,
            reset_status,
            debug_messages,
            draws: OnceCell::new(),
            converts_srgb: Cell::new(false),
            _context: context,
        });
        CURRENT.set(Rc::downgrade(&shared));
        Ok(Device(shared))
    }

    pub(super) fn gl(&self) -> &glow::Context {
        &self.0.gl
    }

    pub fn capabilities(&self) -> &Capabilities {
        &self.0.capabilities
    }

    pub(super) fn debug_messages(&self) -> Option<&Messages> {
        self.0.debug_messages.as_ref()
    }

    /// Whether drawing changes any pixel. Under a shim, which stands in for a GPU, a real driver
    /// compiles shaders and that is all. Asking may change which framebuffer is drawn to.
    pub fn draws(&self) -> bool {
        *self.0.draws.get_or_init(|| {
            let color = Color::rgb(51, 102, 153);
            let cleared = Framebuffer::new(self, Size::new(1, 1), YAxis::Down, Sampling::NEAREST)
                .and_then(|framebuffer| {
                    self.clear(color);
                    framebuffer.read()
                });
            // A failure says nothing here, and comes again where it has a cause to name.
            cleared.map_or(true, |picture| picture[(0, 0)][1].abs_diff(color.0[1]) < 16)
        })
    }

    /// Fails if there are no pixels or times to be had.
    pub fn ensure_draws(&self) -> Result<()> {
        ensure!(
            self.draws(),
            "this driver compiles shaders and draws nothing, as it does under a shim, so its pixels \
             and times mean nothing; `quadfx check` tells what it compiles"
        );
        Ok(())
    }

    /// Fails if the context is lost, or any call since the last check went wrong.
    pub fn check(&self) -> Result<()> {
        // SAFETY: the context is current.
        let (was_reset, error) = unsafe {
            (
                self.0.reset_status.is_some_and(|ask| ask() != 0),
                self.gl().get_error(),
            )
        };
        match error {
            _ if was_reset || error == glow::CONTEXT_LOST => {
                bail!(
                    "the driver reset the GPU, as it does when a shader runs too long; try a smaller --size"
                )
            }
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => {
                bail!("the driver is out of memory; use a smaller size or smaller textures")
            }
            code => {
                bail!("the driver reported GL error {code:#06x}; try another GL version with --gl")
            }
        }
    }

    /// Directs drawing to a framebuffer, or with `None` to the window.
    pub fn draw_to(&self, framebuffer: Option<&Framebuffer>, size: Size) {
        self.convert_srgb(framebuffer.is_some_and(|drawn| drawn.texture().format == Format::Srgb));
        // SAFETY: the context is current.
        unsafe {
            self.gl()
                .bind_framebuffer(glow::FRAMEBUFFER, framebuffer.map(Framebuffer::handle));
            // Rows that are stored top first mirror a quad, and engines keep their sprites facing us.
            let is_mirrored = framebuffer
                .is_some_and(|framebuffer| framebuffer.texture().y_axis() == YAxis::Down);
            self.gl()
                .front_face(if is_mirrored { glow::CW } else { glow::CCW });
            self.gl()
                .viewport(0, 0, size.width as i32, size.height as i32);
        }
    }

    /// ES has no switch for this, and always converts for an sRGB framebuffer.
    pub(super) fn convert_srgb(&self, is_on: bool) {
        if self.0.converts_srgb.replace(is_on) == is_on || self.capabilities().glsl.is_es() {
            return;
        }
        // SAFETY: the context is current, and has made an sRGB texture.
        unsafe {
            match is_on {
                true => self.gl().enable(glow::FRAMEBUFFER_SRGB),
                false => self.gl().disable(glow::FRAMEBUFFER_SRGB),
            }
        }
    }

    pub fn clear(&self, color: Color) {
        let [red, green, blue, alpha] = match self.0.converts_srgb.get() {
            true => color.linear_fractions(),
            false => color.fractions(),
        };
        // SAFETY: the context is current.
        unsafe {
            self.gl().clear_color(red, green, blue, alpha);
            self.gl().clear(glow::COLOR_BUFFER_BIT);
        }
    }

    /// Lets `draw` change only a region, in GL's own coordinates.
    pub fn with_scissor<T>(&self, region: Region, draw: impl FnOnce() -> T) -> T {
        let [x, y, width, height] =
            [region.x, region.y, region.width, region.height].map(|side| side as i32);
        // SAFETY: the context is current.
        unsafe {
            self.gl().enable(glow::SCISSOR_TEST);
            self.gl().scissor(x, y, width, height);
        }
        let result = draw();
        // SAFETY: the context is current.
        unsafe { self.gl().disable(glow::SCISSOR_TEST) };
        result
    }

    /// Sets alpha to 1 everywhere, and leaves the colours.
    pub fn make_opaque(&self) {
        // SAFETY: the context is current.
        let mask = |colors| unsafe { self.gl().color_mask(colors, colors, colors, true) };
        mask(false);
        self.clear(Color::BLACK);
        mask(true);
    }

    /// Copies a framebuffer to `area`, in GL's own coordinates, of what is being drawn to.
    pub fn blit(&self, source: &Framebuffer, area: Rect, flip: bool) {
        assert!(self.capabilities().framebuffer_blit);
        let Size { width, height } = source.texture().size();
        let [left, right, low, high] =
            [area.x, area.right(), area.y, area.bottom()].map(|edge| edge as i32);
        let (from, to) = if flip { (high, low) } else { (low, high) };
        // SAFETY: the context is current, and has the function.
        unsafe {
            let gl = self.gl();
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(source.handle()));
            let (width, height) = (width as i32, height as i32);
            gl.blit_framebuffer(
                0,
                0,
                width,
                height,
                left,
                from,
                right,
                to,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
        }
    }

    /// Waits until everything that was submitted has been drawn.
    pub fn finish(&self) {
        // Under some shims the wait would never end.
        let can_wait = self.draws();
        // SAFETY: the context is current.
        unsafe {
            if can_wait {
                self.gl().finish()
            } else {
                self.gl().flush()
            }
        }
    }

    /// Asks the driver how many objects have a name below `limit`, to find leaks.
    pub fn count_objects(&self, limit: u32) -> usize {
        let gl = self.gl();
        // SAFETY: the context is current, and these calls take any name.
        let kinds = |name| unsafe {
            [
                gl.is_texture(glow::NativeTexture(name)),
                gl.is_framebuffer(glow::NativeFramebuffer(name)),
                gl.is_buffer(glow::NativeBuffer(name)),
                gl.is_program(glow::NativeProgram(name)),
                gl.is_shader(glow::NativeShader(name)),
            ]
        };
        (1..limit)
            .filter_map(std::num::NonZero::new)
            .flat_map(kinds)
            .filter(|&exists| exists)
            .count()
    }
}

/// `EXT_framebuffer_object` has the same functions and numbers, under other names.
fn with_ext_framebuffers(name: &CStr) -> CString {
    let text = name.to_string_lossy();
    let is_its = text.contains("Framebuffer") || text == "glGenerateMipmap";
    CString::new(format!("{text}EXT"))
        .ok()
        .filter(|_| is_its)
        .unwrap_or(name.into())
}
