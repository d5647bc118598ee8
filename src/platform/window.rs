//! A window with a context, whose events the caller asks for.

use std::cell::RefCell;
use std::num::NonZero;
use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::NotCurrentContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use glutin_winit::{ApiPreference, DisplayBuilder};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{Fullscreen, WindowId};

use super::input::{Event, Inbox};
use super::ladder::{Context, Current, Ladder};
use super::{has_display, library_failures};
use crate::base::geometry::Size;
use crate::gl::GlVersion;
use crate::system::terminal;

const LOST: &str = "the window or its GL context was lost; start quadfx again";

#[derive(Debug, Clone, Copy)]
pub struct WindowSettings {
    pub size: Size,
    pub visible: bool,
    /// With vsync, and sized in the desktop's scaled pixels. Otherwise neither.
    pub interactive: bool,
}

/// The fields drop in the order that drivers need. The device keeps this alive, so GL objects
/// always go first.
struct Parts {
    context: Current,
    surface: Surface<WindowSurface>,
    window: Rc<winit::window::Window>,
    events: Rc<RefCell<EventLoop<()>>>,
}

pub struct Window {
    parts: Rc<Parts>,
    inbox: Inbox,
    size: Size,
    title: String,
    /// Whether what is drawn must be made opaque, or the desktop would show through.
    pub shows_alpha: bool,
    pub is_multisampled: bool,
}

impl Window {
    /// A process can open one window in its life.
    pub fn open(forced: Option<GlVersion>, settings: WindowSettings) -> Result<(Window, Context)> {
        ensure!(
            has_display(),
            "there is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set.\n\
             `quadfx render -o frame.png` needs none, and `xvfb-run` makes a virtual one."
        );
        Window::open_with(Ladder::new(forced)?, settings)
    }

    pub(super) fn open_with(ladder: Ladder, settings: WindowSettings) -> Result<(Window, Context)> {
        let events = library_failures::as_errors(|| Ok(EventLoop::new()?)).map_err(|error| {
            // winit starts its messages with a place in its own source.
            let cause = error.to_string();
            let cause = cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map_or(&*cause, |s| s.1);
            anyhow!(
                "cannot reach the display: {cause}\nCheck DISPLAY or WAYLAND_DISPLAY, and that the window libraries are \
                 installed (Debian and Ubuntu: libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libwayland-egl1)."
            )
        })?;
        let events = Rc::new(RefCell::new(events));
        let mut opener = Opener {
            ladder,
            settings,
            events: events.clone(),
            is_done: false,
            opened: None,
        };
        while !opener.is_done {
            pump(&events, Duration::ZERO, &mut opener)?;
        }
        opener.opened.ok_or_else(|| opener.ladder.into_error())
    }

    /// Waits up to `timeout` for something to happen.
    pub fn events(&mut self, timeout: Duration) -> Result<Vec<Event>> {
        let timeout = if self.inbox.events.is_empty() {
            timeout
        } else {
            Duration::ZERO
        };
        let deadline = Instant::now() + timeout;
        pump(&self.parts.events, timeout, &mut self.inbox)?;
        // Wine can go on reporting a message to paint that never comes, and so ends every wait at once.
        if cfg!(windows) && self.inbox.events.is_empty() {
            thread::sleep(
                deadline
                    .saturating_duration_since(Instant::now())
                    .min(Duration::from_millis(16)),
            );
        }
        let events = std::mem::take(&mut self.inbox.events);
        if let Some(&Event::Resized(size)) = events
            .iter()
            .rfind(|event| matches!(event, Event::Resized(_)))
        {
            self.size = size;
            if let Some((width, height)) = NonZero::new(size.width).zip(NonZero::new(size.height)) {
                self.parts
                    .surface
                    .resize(&self.parts.context.0, width, height);
            }
        }
        Ok(events)
    }

    /// In physical pixels. Windows gives 0x0 while minimised.
    pub fn size(&self) -> Size {
        self.size
    }

    pub fn scale_factor(&self) -> f64 {
        self.parts.window.scale_factor()
    }

    pub fn is_minimised(&self) -> Result<bool> {
        self.ask(|window| self.size.pixels() == 0 || window.is_minimized() == Some(true))
    }

    /// The display's frames a second, or 60 if it does not tell.
    pub fn refresh_rate(&self) -> Result<f64> {
        let millihertz = self.ask(|window| window.current_monitor()?.refresh_rate_millihertz())?;
        Ok(millihertz
            .filter(|&rate| rate >= 10_000)
            .map_or(60.0, |rate| f64::from(rate) / 1000.0))
    }

    /// Asks for an [`Event::Redraw`]. Wayland holds it back while the window cannot be seen.
    pub fn request_redraw(&self) -> Result<()> {
        self.ask(|window| window.request_redraw())
    }

    pub fn set_title(&mut self, title: &str) -> Result<()> {
        if self.title == title {
            return Ok(());
        }
        self.title = title.into();
        self.ask(|window| window.set_title(title))
    }

    pub fn toggle_fullscreen(&self) -> Result<()> {
        self.ask(|window| {
            window.set_fullscreen(
                window
                    .fullscreen()
                    .is_none()
                    .then_some(Fullscreen::Borderless(None)),
            )
        })
    }

    fn ask<T>(&self, request: impl FnOnce(&winit::window::Window) -> T) -> Result<T> {
        library_failures::as_errors(|| Ok(request(&self.parts.window))).context(LOST)
    }

    pub fn swap(&self) -> Result<()> {
        self.parts.window.pre_present_notify();
        self.parts
            .surface
            .swap_buffers(&self.parts.context.0)
            .context(LOST)
    }
}

fn pump(
    events: &RefCell<EventLoop<()>>,
    timeout: Duration,
    handler: &mut impl ApplicationHandler,
) -> Result<()> {
    match library_failures::as_errors(|| {
        Ok(events.borrow_mut().pump_app_events(Some(timeout), handler))
    })
    .context(LOST)?
    {
        PumpStatus::Continue => Ok(()),
        PumpStatus::Exit(_) => bail!(LOST),
    }
}

/// winit makes windows only from inside its event loop.
struct Opener {
    ladder: Ladder,
    settings: WindowSettings,
    events: Rc<RefCell<EventLoop<()>>>,
    is_done: bool,
    opened: Option<(Window, Context)>,
}

impl ApplicationHandler for Opener {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if !std::mem::replace(&mut self.is_done, true) {
            // The system's own interface presents fastest, but some drivers have ES only in EGL.
            let interfaces = [ApiPreference::FallbackEgl, ApiPreference::PreferEgl];
            self.opened = interfaces
                .into_iter()
                .find_map(|interface| self.open(event_loop, interface));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        if let Some((window, _)) = &mut self.opened {
            window.inbox.window_event(event_loop, id, event);
        }
    }
}

impl Opener {
    fn open(
        &mut self,
        event_loop: &ActiveEventLoop,
        interface: ApiPreference,
    ) -> Option<(Window, Context)> {
        let WindowSettings {
            size: Size { width, height },
            visible,
            interactive,
        } = self.settings;
        let attributes = winit::window::Window::default_attributes()
            .with_title("quadfx")
            .with_visible(visible);
        let attributes = match interactive {
            true => attributes.with_inner_size(within_monitor(self.settings.size, event_loop)),
            false => attributes.with_inner_size(PhysicalSize::new(width, height)),
        };
        let (window, handle, config) = self.ladder.attempt("opening a window", || {
            let builder = DisplayBuilder::new()
                .with_preference(interface)
                .with_window_attributes(Some(attributes));
            let template = ConfigTemplateBuilder::new()
                .with_alpha_size(0)
                .with_depth_size(0)
                .with_stencil_size(0);
            let (window, config) = builder
                .build(event_loop, template, plainest)
                .map_err(|error| anyhow!("{error}"))?;
            let window = window.context("the system made no window")?;
            let handle = window.window_handle()?.as_raw();
            Ok((Rc::new(window), handle, config))
        })?;
        if matches!(handle, RawWindowHandle::Xlib(_)) {
            library_failures::report_lost_x_server();
        }
        let size = Size::new(window.inner_size().width, window.inner_size().height);
        let make_current = |context: NotCurrentContext| {
            let [width, height] = [size.width, size.height]
                .map(|side| NonZero::new(side).unwrap_or(NonZero::<u32>::MIN));
            let attributes =
                SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, width, height);
            // SAFETY: `Parts` keeps the window until the surface is gone.
            let surface = unsafe { config.display().create_window_surface(&config, &attributes) }?;
            let context = Current(context.make_current(&surface)?);
            Ok(Parts {
                context,
                surface,
                window: window.clone(),
                events: self.events.clone(),
            })
        };
        let (context, parts) = self.ladder.climb(&config, Some(handle), make_current)?;

        // Wayland paces us through redraw events, and its vsync would block while we are hidden.
        let waits = interactive && !matches!(handle, RawWindowHandle::Wayland(_));
        let interval = if waits {
            SwapInterval::Wait(NonZero::<u32>::MIN)
        } else {
            SwapInterval::DontWait
        };
        if parts
            .surface
            .set_swap_interval(&parts.context.0, interval)
            .is_err()
            && waits
        {
            terminal::warn("the driver has no vsync, so a timer paces the frames");
        }
        Some((
            Window {
                parts,
                inbox: Inbox::new(window.id()),
                size,
                title: String::new(),
                shows_alpha: shows_alpha(&config),
                is_multisampled: config.num_samples() > 0,
            },
            context,
        ))
    }
}

/// A size in the desktop's scaled pixels, shrunk in its own proportions if the monitor is smaller.
fn within_monitor(size: Size, event_loop: &ActiveEventLoop) -> LogicalSize<f64> {
    let wanted = size.rect();
    let monitor = event_loop
        .primary_monitor()
        .or_else(|| event_loop.available_monitors().next());
    let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    // Without a real monitor the system makes up a tiny one.
    let room = room.filter(|room| room.width > 1.0 && room.height > 1.0);
    let scale = room.map_or(1.0, |room| {
        (room.width / wanted.width)
            .min(room.height / wanted.height)
            .min(1.0)
    });
    LogicalSize::new(
        (wanted.width * scale).max(1.0),
        (wanted.height * scale).max(1.0),
    )
}

/// Whether the desktop may take the window's alpha for transparency.
fn shows_alpha(config: &Config) -> bool {
    config.alpha_size() > 0 && config.supports_transparency() != Some(false)
}

/// Prefers the canvas's own format, since a driver can copy between like formats without
/// converting, and nothing else. The sizes in a template are only minimums.
fn plainest(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let rgb8 = glutin::config::ColorBufferType::Rgb {
        r_size: 8,
        g_size: 8,
        b_size: 8,
    };
    let extras = |config: &Config| {
        let (is_software, is_odd) = (
            !config.hardware_accelerated(),
            config.color_buffer_type() != Some(rgb8),
        );
        (
            is_software,
            config.num_samples(),
            is_odd,
            shows_alpha(config),
            config.alpha_size() != 8,
            config.depth_size(),
            config.srgb_capable(),
        )
    };
    // The picker has no way to fail but this, which the ladder turns into an error.
    configs
        .min_by_key(extras)
        .expect("the driver has no usable config")
}
