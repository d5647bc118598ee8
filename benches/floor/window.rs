//! A 640x480 window with a GL 3.3 context and no vsync. It takes no events.
#![allow(unsafe_code)]

use anyhow::{Context, Result, anyhow};
use glow::HasContext;
use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::{ContextAttributesBuilder, PossiblyCurrentContext};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use quadfx::Size;
use raw_window_handle::HasWindowHandle;
use winit::dpi::PhysicalSize;
use winit::event_loop::EventLoop;

/// The fields are in the order in which they must be dropped.
pub struct Window {
    pub gl: glow::Context,
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    _window: winit::window::Window,
    _events: EventLoop<()>,
}

impl Window {
    pub fn open() -> Result<Window> {
        let events = EventLoop::new()?;
        let size = PhysicalSize::new(Size::CANVAS.width, Size::CANVAS.height);
        let attributes = winit::window::Window::default_attributes().with_inner_size(size);
        let template = ConfigTemplateBuilder::new()
            .with_depth_size(0)
            .with_stencil_size(0);
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(attributes))
            .build(&events, template, plainest)
            .map_err(|error| anyhow!("{error}"))?;
        let window = window.context("the system made no window")?;
        let display = config.display();
        let for_context =
            ContextAttributesBuilder::new().build(Some(window.window_handle()?.as_raw()));
        let for_surface = window.build_surface_attributes(Default::default())?;
        // SAFETY: the window outlives both, and the context is current when its functions are loaded.
        unsafe {
            let surface = display.create_window_surface(&config, &for_surface)?;
            let context = display.create_context(&config, &for_context)?;
            let context = context.make_current(&surface)?;
            // As in quadfx, this may fail on a driver that has no vsync to turn off.
            let _ = surface.set_swap_interval(&context, SwapInterval::DontWait);
            Ok(Window {
                gl: glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)),
                context,
                surface,
                _window: window,
                _events: events,
            })
        }
    }

    pub fn swap_and_finish(&self) -> Result<()> {
        self.surface.swap_buffers(&self.context)?;
        // SAFETY: the context is current.
        unsafe { self.gl.finish() };
        Ok(())
    }
}

/// 8 bits a channel like the canvas, so that the blit is a plain copy.
fn plainest(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let extras = |config: &Config| {
        (
            config.num_samples(),
            config.alpha_size() != 8,
            config.supports_transparency(),
            config.depth_size(),
        )
    };
    configs.min_by_key(extras).expect("the driver has a config")
}
