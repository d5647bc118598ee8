//! Puts a pipeline's frame on show. The window and the benchmark both go through here.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Pipeline;
use crate::base::color::Color;
use crate::base::geometry::{Letterbox, Point, Rect, Size, YAxis};
use crate::gl::{Device, Framebuffer, Sampling};
use crate::painter::{Call, Material, Painter, Renderer, Surface};
use crate::picture::font;
use crate::platform::Window;
use crate::system::threads;

/// Where the planet article prints it.
const FPS_AT: Point = Point::new(10.0, 10.0);

pub enum Display {
    Window(Window),
    /// Stands in for a window in a headless benchmark.
    Offscreen(Framebuffer),
}

pub struct Screen {
    pub display: Display,
    pub renderer: Renderer,
    fps: FpsCounter,
}

impl Screen {
    pub fn new(device: &Device, display: Display) -> Result<Screen> {
        threads::spread_pools_over_cores();
        let fps = FpsCounter {
            since: Instant::now(),
            frames: 0,
            rate: 0,
        };
        Ok(Screen {
            display,
            renderer: Renderer::new(device)?,
            fps,
        })
    }

    pub fn offscreen(device: &Device, size: Size) -> Result<Screen> {
        let framebuffer = Framebuffer::new(device, size, YAxis::Down, Sampling::NEAREST)?;
        Screen::new(device, Display::Offscreen(framebuffer))
    }

    /// A stand-in for a window has the size of the canvas that it shows.
    pub fn fit_offscreen_to(&mut self, size: Size) -> Result<()> {
        if let Display::Offscreen(framebuffer) = &mut self.display
            && framebuffer.texture().size() != size
        {
            *framebuffer =
                Framebuffer::new(self.renderer.device(), size, YAxis::Down, Sampling::NEAREST)?;
        }
        Ok(())
    }

    pub fn window(&mut self) -> Option<&mut Window> {
        match &mut self.display {
            Display::Window(window) => Some(window),
            Display::Offscreen(_) => None,
        }
    }

    /// Submits a pipeline's canvas, scaled to fit, and the text over it. `overlay` paints in the
    /// area that it is given, which is clear of the FPS text.
    pub fn show(
        &mut self,
        pipeline: &Pipeline,
        overlay: impl FnOnce(&mut Painter, Rect),
    ) -> Result<()> {
        let (renderer, canvas) = (&self.renderer, pipeline.canvas());
        let (surface, zoom, shows_alpha) = match &self.display {
            Display::Window(window) => {
                let surface = Surface::window(window.size(), window.is_multisampled);
                (
                    surface,
                    window.scale_factor().round().max(1.0),
                    window.shows_alpha,
                )
            }
            Display::Offscreen(framebuffer) => (Surface::of(framebuffer), 1.0, false),
        };
        let mut painter = Painter::default();
        let fps = self.fps.count();
        let at = clear_of_text(
            pipeline,
            Letterbox::new(canvas.texture().size(), surface.size),
            zoom,
        );
        if !pipeline.effect.options.no_text {
            painter.print(&format!("FPS: {fps}"), at, Color::WHITE);
        }
        let (window, top) = (surface.size.rect(), at.y + f64::from(font::LINE_HEIGHT));
        overlay(
            &mut painter,
            Rect::new(
                at.x,
                top,
                window.width / zoom - 2.0 * at.x,
                window.height / zoom - top - at.x,
            ),
        );

        renderer.present(canvas, surface)?;
        renderer.play(&painter.calls, surface.zoomed(zoom), &Material::default())?;
        if shows_alpha {
            renderer.device().make_opaque();
        }
        Ok(())
    }

    pub fn swap(&self) -> Result<()> {
        match &self.display {
            Display::Window(window) => window.swap(),
            Display::Offscreen(_) => Ok(()),
        }
    }
}

/// Where the FPS text goes: below any of the scene's own text that it would cover.
fn clear_of_text(pipeline: &Pipeline, letterbox: Letterbox, zoom: f64) -> Point {
    let Rect {
        x,
        y,
        width,
        height,
    } = font::bounds("FPS: 0000", FPS_AT);
    let fps_area = Rect::new(x * zoom, y * zoom, width * zoom, height * zoom);
    let calls = pipeline.passes.iter().flat_map(|pass| &pass.calls);
    let covered = calls.filter_map(|call| match call {
        Call::Text { text, at, .. } => Some(letterbox.to_window(font::bounds(text, *at))),
        _ => None,
    });
    let below = covered
        .filter(|text| text.intersection(fps_area).is_some())
        .map(|text| (text.bottom() / zoom).ceil());
    Point::new(FPS_AT.x, below.fold(FPS_AT.y, f64::max))
}

/// Frames over elapsed time, refreshed once a second, like `love.timer.getFPS`.
struct FpsCounter {
    since: Instant,
    frames: u32,
    rate: u32,
}

impl FpsCounter {
    fn count(&mut self) -> u32 {
        self.frames += 1;
        let elapsed = self.since.elapsed();
        if elapsed >= Duration::from_secs(1) {
            let rate = (f64::from(self.frames) / elapsed.as_secs_f64()).round() as u32;
            *self = FpsCounter {
                since: Instant::now(),
                frames: 0,
                rate,
            };
        }
        self.rate
    }
}
