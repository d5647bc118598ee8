//! The window: waits for input, for a saved file or for the next frame, whichever comes first.

mod clock;
mod document;
mod files;
mod inspector;
mod live;
mod pacer;
mod panels;
mod player;

use std::ffi::OsString;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Args;

use self::pacer::{Pacer, Ticker};
use self::player::Player;
use crate::base::geometry::Letterbox;
use crate::pipeline::Options;
use crate::pipeline::{Display, Screen};
use crate::platform::{Event, Key, NamedKey, Window, WindowSettings};

/// How often files are checked for a save.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// How often the system is asked things that cost a round trip.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Args)]
pub struct Arguments {
    /// A scene's name (see `quadfx list`), a shader, a Lua file, an image or a .quadfx file. After
    /// it, images are its textures, and shaders run over it [default: planet]
    #[arg(value_name = "TARGET")]
    files: Vec<OsString>,
    #[command(flatten)]
    options: Options,
}

impl Arguments {
    pub fn names(&self, file: &str) -> bool {
        self.files.iter().any(|given| given == file)
    }
}

pub fn run(Arguments { files, options }: Arguments) -> Result<()> {
    let effect = files::effect_of(files, &options)?;
    let settings = WindowSettings {
        size: effect.canvas_size(),
        visible: true,
        interactive: true,
    };
    let (window, context) = Window::open(effect.options.gl_version(), settings)?;
    let mut screen = Screen::new(&context.device, Display::Window(window))?;
    let mut player = Player::new(&context.device, &effect, options)?;
    let result = play(&mut screen, &mut player);
    // Whatever ended the run, the user's tuning is not lost.
    player.live.print_changes().and(result)
}

fn play(screen: &mut Screen, player: &mut Player) -> Result<()> {
    let device = screen.renderer.device().clone();
    let (mut watch, mut poll) = (Ticker::new(WATCH_INTERVAL), Ticker::new(POLL_INTERVAL));
    let mut pacer = Pacer::new();
    loop {
        let window = screen.window().context("the screen is a window")?;
        if watch.tick() {
            pacer.needs_redraw |= player.live.reload_if_saved();
        }
        if poll.tick() {
            device.check()?;
            pacer.poll_window(window)?;
        }
        window.set_title(&player.title())?;

        let next_frame = pacer.schedule(window, player.is_animating())?;
        let wake = next_frame.map_or(watch.next, |next_frame| next_frame.min(watch.next));
        let events = window.events(wake.saturating_duration_since(Instant::now()))?;
        for event in &events {
            // While a number is being typed, Esc only cancels it.
            if *event == Event::Close || (event.is_quit() && !player.is_typing()) {
                return Ok(());
            }
            handle(event, window, player, &mut pacer)?;
        }
        // Files that are dropped together arrive one by one.
        let dropped = events.iter().filter_map(|event| match event {
            Event::Dropped(path) => Some(path.into()),
            _ => None,
        });
        player.take_dropped(dropped.collect());
        if events.contains(&Event::Redraw) && window.size().pixels() > 0 {
            pacer.begin_frame();
            player.draw(screen)?;
            screen.swap()?;
        }
    }
}

fn handle(event: &Event, window: &Window, player: &mut Player, pacer: &mut Pacer) -> Result<()> {
    pacer.needs_redraw |= *event != Event::Redraw;
    match *event {
        Event::Key {
            key: Key::Named(NamedKey::F11),
            repeat: false,
            ..
        } => window.toggle_fullscreen()?,
        Event::Key {
            key,
            modifiers,
            repeat,
        } => {
            // A key that follows an edit must act on the edited values.
            player.live.reload_if_saved();
            player.press(key, modifiers, repeat);
        }
        Event::Pointer(point) if window.size().pixels() > 0 => {
            player.point_at(Letterbox::new(player.frame().size, window.size()).to_canvas(point));
        }
        Event::Button { is_down } => player.set_button(is_down),
        Event::Occluded(is_occluded) => pacer.is_occluded = is_occluded,
        Event::Redraw => pacer.is_requested = false,
        Event::Close | Event::Dropped(_) | Event::Resized(_) | Event::Pointer(_) => {}
    }
    Ok(())
}
