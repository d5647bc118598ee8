//! The only user of glutin and winit: a context in a window, or without one.
#![allow(unsafe_code)]

mod headless;
mod input;
mod ladder;
mod library_failures;
mod window;

pub use headless::{headless, headless_in_software};
pub use input::{Event, Key, Modifiers, NamedKey};
pub use ladder::Context;
pub use window::{Window, WindowSettings};

/// Whether there is a desktop to open a window on.
pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
            .into_iter()
            .any(is_set)
}
