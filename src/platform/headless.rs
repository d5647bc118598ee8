//! A context that shows nothing: an EGL device where there is one, or else a hidden window.

use anyhow::Result;

use super::ladder::{Context, Ladder};
use super::{Window, WindowSettings, has_display};
use crate::base::geometry::Size;
use crate::gl::GlVersion;

pub fn headless(forced: Option<GlVersion>) -> Result<Context> {
    let mut ladder = Ladder::new(forced)?;
    if let Some(context) = on_egl_device(&mut ladder, false) {
        return Ok(context);
    }
    if !has_display() {
        return Err(ladder.into_error());
    }
    let settings = WindowSettings {
        size: Size::new(64, 64),
        visible: false,
        interactive: false,
    };
    Window::open_with(ladder, settings).map(|(_, context)| context)
}

/// A context on Mesa's software device, whatever GPU the machine has.
pub fn headless_in_software(gl_version: GlVersion) -> Option<Context> {
    on_egl_device(&mut Ladder::new(Some(gl_version)).ok()?, true)
}

/// Devices come with real GPUs first, so an old GPU on a low GL version wins over software on a high one.
#[cfg(all(unix, not(target_os = "macos")))]
fn on_egl_device(ladder: &mut Ladder, only_software: bool) -> Option<Context> {
    use anyhow::{Context as _, bail};
    use glutin::api::egl;
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::{NotCurrentContext, PossiblyCurrentContext};
    use glutin::display::{Display, GlDisplay};

    use super::ladder::Current;

    let devices = ladder.attempt("EGL", || {
        let devices: Vec<_> = egl::device::Device::query_devices()?.collect();
        if devices.is_empty() {
            bail!("it lists no device")
        } else {
            Ok(devices)
        }
    })?;
    devices.iter().enumerate().find_map(|(index, device)| {
        if only_software && !device.extensions().contains("EGL_MESA_device_software") {
            return None;
        }
        let config = ladder.attempt(&format!("EGL device {index}"), || {
            // The default template asks for a window, and matches nothing here.
            let template = ConfigTemplateBuilder::new()
                .with_surface_type(ConfigSurfaceTypes::empty())
                .build();
            // SAFETY: neither call is given a native handle that could dangle.
            unsafe {
                let display = Display::Egl(egl::display::Display::with_device(device, None)?);
                display
                    .find_configs(template)?
                    .next()
                    .context("it has no usable config")
            }
        })?;
        let make_current = |context| match context {
            NotCurrentContext::Egl(context) => Ok(Current(PossiblyCurrentContext::Egl(
                context.make_current_surfaceless()?,
            ))),
            _ => bail!("it is not an EGL context"),
        };
        ladder
            .climb(&config, None, make_current)
            .map(|(context, _)| context)
    })
}

#[cfg(any(windows, target_os = "macos"))]
fn on_egl_device(_: &mut Ladder, _: bool) -> Option<Context> {
    None
}
