//! Tries each GL version from OpenGL 3.3 down, and takes the first that works.

use std::any::Any;
use std::rc::Rc;

use anyhow::{Result, anyhow, ensure};
use glutin::config::Config;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, NotCurrentContext, PossiblyCurrentContext, Robustness,
    Version,
};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use raw_window_handle::RawWindowHandle;

use super::library_failures;
use crate::gl::{Device, GlVersion};

/// A working context.
pub struct Context {
    pub device: Device,
    /// The system's GL interface, such as GLX or EGL.
    pub interface: String,
    pub has_window: bool,
    /// Why each earlier attempt failed.
    pub failures: Vec<String>,
}

/// A context that stops being current when dropped. EGL's would otherwise stay so, and shut GLX out.
pub struct Current(pub PossiblyCurrentContext);

impl Drop for Current {
    fn drop(&mut self) {
        let _ = self.0.make_not_current_in_place();
    }
}

pub struct Ladder {
    forced: Option<GlVersion>,
    failures: Vec<String>,
}

impl Ladder {
    pub fn new(forced: Option<GlVersion>) -> Result<Ladder> {
        ensure!(
            !Device::exists_on_this_thread(),
            "this thread already has a GL context"
        );
        Ok(Ladder {
            forced,
            failures: Vec::new(),
        })
    }

    /// Notes why a step failed.
    pub fn attempt<T>(&mut self, step: &str, work: impl FnOnce() -> Result<T>) -> Option<T> {
        let error = match library_failures::as_errors(work) {
            Ok(result) => return Some(result),
            Err(error) => error,
        };
        // Where the system has only one GL interface, it is tried twice.
        let failure = format!("{step}: {error:#}");
        if !self.failures.contains(&failure) {
            self.failures.push(failure);
        }
        None
    }

    /// `make_current` makes a context current on this thread, and returns what owns it.
    pub fn climb<T: Any>(
        &mut self,
        config: &Config,
        window: Option<RawWindowHandle>,
        make_current: impl Fn(NotCurrentContext) -> Result<T>,
    ) -> Option<(Context, Rc<T>)> {
        let display = config.display();
        let interface = display.version_string();
        let gl_versions = self
            .forced
            .map_or(GlVersion::LADDER.into(), |gl_version| vec![gl_version]);
        let (device, owner) = gl_versions.into_iter().find_map(|gl_version| {
            self.attempt(&format!("{gl_version} through {interface}"), || {
                let owner = Rc::new(make_current(create_context(config, window, gl_version)?)?);
                // SAFETY: `owner` holds the context that was just made current, and `Ladder::new`
                // refuses to start on a thread that has a device.
                let device = unsafe {
                    Device::new(
                        owner.clone(),
                        |name| display.get_proc_address(name),
                        gl_version,
                    )
                }?;
                Ok((device, owner))
            })
        })?;
        Some((
            Context {
                device,
                interface,
                has_window: window.is_some(),
                failures: std::mem::take(&mut self.failures),
            },
            owner,
        ))
    }

    pub fn into_error(self) -> anyhow::Error {
        let is_es = self.forced.is_some_and(GlVersion::is_es);
        let advice = match self.forced {
            Some(_) if cfg!(target_os = "macos") => {
                "On macOS quadfx gets only the core profile. Try --gl auto; `quadfx check` judges the older versions without a driver."
            }
            Some(_) if cfg!(windows) && is_es => {
                "Not every Windows driver has OpenGL ES. Try --gl auto; `quadfx check --on es2` needs no driver."
            }
            Some(_) if cfg!(windows) => "Try --gl auto.",
            None if cfg!(any(windows, target_os = "macos")) => "Install your GPU maker's driver.",
            Some(_) => {
                "Try --gl auto, or install a driver (Debian and Ubuntu: libgl1-mesa-dri libgl1 libegl1)."
            }
            None => {
                "Install a driver (Debian and Ubuntu: libgl1-mesa-dri libgl1 libegl1), or try LIBGL_ALWAYS_SOFTWARE=1."
            }
        };
        anyhow!(
            "no usable OpenGL driver:\n  {}\n{advice}",
            self.failures.join("\n  ")
        )
    }
}

fn create_context(
    config: &Config,
    window: Option<RawWindowHandle>,
    gl_version: GlVersion,
) -> Result<NotCurrentContext> {
    let (major, minor) = gl_version.version();
    let version = Some(Version::new(major, minor));
    let api = if gl_version.is_es() {
        ContextApi::Gles(version)
    } else {
        ContextApi::OpenGl(version)
    };
    let create = |robustness| {
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(api)
            .with_robustness(robustness)
            .build(window);
        // SAFETY: the window, if there is one, outlives the context: one struct owns both.
        unsafe { config.display().create_context(config, &attributes) }
    };
    // Only a robust context tells us of a GPU reset, but not every driver makes one.
    let context =
        create(Robustness::RobustLoseContextOnReset).or_else(|_| create(Robustness::NotRobust));
    context.map_err(|error| anyhow!("the driver does not offer it ({error})"))
}
