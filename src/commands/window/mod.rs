//! The window: waits for input, for a saved file or for the next frame, whichever comes first.

mod clock;
mod inspector;
mod panels;
mod player;

use std::ffi::OsString;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Args;

use self::player::Player;
use super::GlOption;
use crate::geometry::{Letterbox, Size};
use crate::platform::{Event, Key, NamedKey, Window, WindowSettings};
use crate::screen::{Display, Screen};
use crate::stage::{Options, Target};

/// How often files are checked for a save.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// How often the system is asked things that cost a round trip.
const SURVEY_INTERVAL: Duration = Duration::from_millis(250);
/// Our timer runs this much ahead of the display, so that it never holds back a working vsync.
const PACE: f64 = 0.998;

#[derive(Args)]
pub struct Arguments {
    /// A scene's name (see `quadfx list`) or a shader file
    #[arg(default_value = "planet")]
    target: OsString,
    #[command(flatten)]
    gl: GlOption,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { target, gl, options }: Arguments) -> Result<()> {
    let target = Target::parse(target)?;
    let (window, context) =
        Window::open(gl.forced, WindowSettings { size: Size::CANVAS, visible: true, interactive: true })?;
    let mut screen = Screen::new(&context.device, Display::Window(window), !options.no_text)?;
    let mut player = Player::new(&context.device, target, options)?;
    let result = play(&mut screen, &mut player);
    // Whatever ended the run, the user's tuning is not lost.
    player.print_changes().and(result)
}

fn play(screen: &mut Screen, player: &mut Player) -> Result<()> {
    let (mut next_frame, mut next_watch, mut next_survey) = (Instant::now(), Instant::now(), Instant::now());
    let (mut is_stale, mut is_requested, mut is_occluded, mut is_minimised) = (true, false, false, false);
    let (mut period, mut title) = (Duration::ZERO, String::new());
    let device = screen.renderer.device().clone();
    loop {
        let window = screen.window().context("the screen is a window")?;
        let now = Instant::now();
        if now >= next_watch {
            is_stale |= player.reload_saved_files();
            next_watch = now + WATCH_INTERVAL;
        }
        if now >= next_survey {
            device.check()?;
            (is_minimised, period) = (window.is_minimised()?, Duration::from_secs_f64(PACE / window.refresh_rate()?));
            next_survey = now + SURVEY_INTERVAL;
        }
        if title != player.title() {
            title = player.title();
            window.set_title(&title)?;
        }
        let wants_frame = (is_stale || player.is_animating()) && !is_requested && !is_occluded && !is_minimised;
        if wants_frame && now >= next_frame {
            window.request_redraw()?;
            is_requested = true;
        }
        let wake = if wants_frame { next_watch.min(next_frame) } else { next_watch };

        let mut may_draw = false;
        for event in window.events(wake.saturating_duration_since(Instant::now()))? {
            is_stale |= event != Event::Redraw;
            match event {
                Event::Close | Event::Key { key: Key::Named(NamedKey::Escape), .. } => return Ok(()),
                Event::Key { key: Key::Named(NamedKey::F11), repeat: false, .. } => window.toggle_fullscreen()?,
                Event::Key { key, shift, repeat } => player.press(key, shift, repeat),
                Event::Pointer(point) if window.size().pixels() > 0 => {
                    player.point_at(Letterbox::new(player.frame().size, window.size()).to_canvas(point));
                }
                Event::Occluded(occluded) => is_occluded = occluded,
                Event::Redraw => (may_draw, is_requested) = (true, false),
                Event::Resized(_) | Event::Pointer(_) => {}
            }
        }
        if may_draw && window.size().pixels() > 0 {
            // After a stall this catches up by one frame at most.
            let now = Instant::now();
            next_frame = (next_frame + period).clamp(now, now + period);
            is_stale = false;
            player.draw(screen)?;
            screen.swap()?;
        }
    }
}
