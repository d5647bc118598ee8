//! Opens the window that all targets are timed in, or the framebuffer that stands in for it.

use anyhow::{Result, bail};

use super::Arguments;
use crate::base::geometry::Size;
use crate::bench::measure;
use crate::pipeline::{Display, Effect, Screen};
use crate::platform::{self, Window, WindowSettings};
use crate::system::terminal;

/// There must be an effect.
pub fn open(arguments: &Arguments, effects: &[Effect]) -> Result<Screen> {
    let Arguments {
        window,
        headless,
        engine,
        ..
    } = *arguments;
    let (first, gl_version) = (&effects[0], effects[0].options.gl_version());
    if let Some(other) = effects
        .iter()
        .find(|effect| effect.options.gl_version() != gl_version)
    {
        bail!(
            "{} and {} ask for different GL versions; time them apart, or give --gl",
            first.name(),
            other.name()
        );
    }
    let largest_canvas = effects
        .iter()
        .map(Effect::canvas_size)
        .max_by_key(|size| size.pixels())
        .unwrap_or(Size::CANVAS);
    if headless || (window.is_none() && engine.is_none() && !platform::has_display()) {
        return Screen::offscreen(&platform::headless(gl_version)?.device, largest_canvas);
    }
    let size = window.unwrap_or(largest_canvas);
    let (window, context) = Window::open(
        gl_version,
        WindowSettings {
            size,
            visible: true,
            interactive: false,
        },
    )?;
    let mut screen = Screen::new(&context.device, Display::Window(window))?;
    // A window that the desktop has yet to show costs less to draw to.
    measure::wait_until_shown(&mut screen)?;
    if let Some(given) = screen
        .window()
        .map(|window| window.size())
        .filter(|&given| given != size)
    {
        terminal::warn(&format!("the desktop made the window {given}, not {size}"));
    }
    Ok(screen)
}
