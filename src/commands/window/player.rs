//! What the window shows, and what the keys do to it.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::clock::{Clock, folded};
use super::files;
use super::inspector::{Inspector, Row};
use super::live::Live;
use super::panels::{self, Panels};
use crate::base::color::Color;
use crate::base::frame::{Drag, FRAME_RATE, FrameInputs};
use crate::base::geometry::Point;
use crate::gl::Device;
use crate::picture;
use crate::pipeline::{Effect, Screen, effect_file};
use crate::platform::{Key, Modifiers, NamedKey};
use crate::scenes;
use crate::system::terminal;

/// How many earlier frames a shader that reads them may have to draw for one that is shown.
const MOST_CATCHING_UP: f64 = 4.0;
const NOTICE_TIME: Duration = Duration::from_secs(3);

pub struct Player {
    pub live: Live,
    /// The effect on the command line, which the key 0 goes back to.
    first_effect: Effect,
    clock: Clock,
    /// In canvas pixels, once it has moved over the window.
    pointer: Option<Point>,
    drag: Option<Drag>,
    /// A message, and since when it has been shown.
    notice: Option<(String, Instant)>,
    inspector: Option<Inspector>,
    /// The `.quadfx` files that we have made, by the name of their target.
    saved_files: HashMap<String, PathBuf>,
    shows_keys: bool,
    shows_graph: bool,
    /// Milliseconds from each of the last frames to the next.
    frame_times: VecDeque<f64>,
    last_frame: Option<Instant>,
}

impl Player {
    pub fn new(device: &Device, effect: Effect) -> Result<Player> {
        Ok(Player {
            live: Live::new(device, effect.clone())?,
            first_effect: effect,
            clock: Clock::start(),
            pointer: None,
            drag: None,
            notice: None,
            inspector: None,
            saved_files: HashMap::new(),
            shows_keys: false,
            shows_graph: false,
            frame_times: VecDeque::new(),
            last_frame: None,
        })
    }

    pub fn title(&self) -> String {
        let state = if self.clock.is_running() {
            ""
        } else {
            " (paused)"
        };
        format!("{} - quadfx{state}", self.live.effect.name())
    }

    pub fn frame(&self) -> FrameInputs {
        let pipeline = &self.live.pipeline;
        let needs_small_times = pipeline
            .passes
            .iter()
            .any(|pass| pass.scene.needs_small_times);
        let seconds = self.clock.seconds();
        let frame = pipeline.frame(if needs_small_times {
            folded(seconds)
        } else {
            seconds
        });
        FrameInputs {
            mouse: self.pointer.unwrap_or(frame.mouse),
            drag: self.drag.or(frame.drag),
            ..frame
        }
    }

    /// A shader that reads the frame before must draw every frame. If it cannot keep up, or has
    /// just been loaded, the clock waits for it.
    fn wait_for_history(&mut self) {
        let pipeline = &self.live.pipeline;
        if pipeline.has_history() {
            let drawn = pipeline
                .history_time()
                .map_or(0.0, |time| time - pipeline.frame(0.0).time);
            self.clock
                .hold_back_to(drawn + MOST_CATCHING_UP / FRAME_RATE);
        }
    }

    /// Whether the window changes by itself.
    pub fn is_animating(&self) -> bool {
        self.clock.is_running() || self.has_old_notice()
    }

    fn has_old_notice(&self) -> bool {
        self.notice
            .as_ref()
            .is_some_and(|(_, since)| since.elapsed() > NOTICE_TIME)
    }

    pub fn point_at(&mut self, pointer: Point) {
        self.pointer = Some(pointer);
        if let Some(drag) = self.drag.as_mut().filter(|drag| drag.is_held) {
            drag.to = pointer;
        }
    }

    pub fn set_button(&mut self, is_down: bool) {
        if is_down {
            let at = self.frame().mouse;
            self.drag = Some(Drag {
                from: at,
                to: at,
                is_held: true,
            });
        } else if let Some(drag) = &mut self.drag {
            drag.is_held = false;
        }
    }

    pub fn draw(&mut self, screen: &mut Screen) -> Result<()> {
        self.note_frame_time();
        if self.has_old_notice() {
            self.notice = None;
        }
        self.wait_for_history();
        let frame = self.frame();
        self.live.draw(&screen.renderer, &frame)?;
        let pipeline = &self.live.pipeline;
        screen.show(pipeline, |painter, area| {
            let mut panels = Panels { painter, area };
            if let Some(error) = &self.live.error {
                panels.text(error, panels::ERROR);
            }
            if let Some((notice, _)) = &self.notice {
                panels.text(notice, Color::WHITE);
            }
            if self.shows_keys {
                panels.text(panels::KEYS, Color::WHITE);
            }
            if self.shows_graph {
                panels.graph(&self.frame_times);
            }
            if let Some(inspector) = &self.inspector {
                let lines = inspector.lines(pipeline, panels.free_lines());
                panels.text(&lines.join("\n"), Color::WHITE);
            }
        })
    }

    fn note_frame_time(&mut self) {
        if let Some(last_frame) = self.last_frame {
            self.frame_times
                .push_back(last_frame.elapsed().as_secs_f64() * 1000.0);
        }
        if self.frame_times.len() > panels::GRAPH_FRAMES {
            self.frame_times.pop_front();
        }
        self.last_frame = self.clock.is_running().then(Instant::now);
    }

    pub fn press(&mut self, key: Key, modifiers: Modifiers, repeat: bool) {
        match key {
            Key::Character('.') => self
                .clock
                .step(1.0 / self.live.pipeline.step_rate().unwrap_or(FRAME_RATE)),
            Key::Named(NamedKey::ArrowUp) => self.select(-1),
            Key::Named(NamedKey::ArrowDown) => self.select(1),
            Key::Named(NamedKey::ArrowLeft) => self.nudge(-1.0, modifiers),
            Key::Named(NamedKey::ArrowRight) => self.nudge(1.0, modifiers),
            // The keys below act once, however long they are held.
            _ if repeat => {}
            Key::Named(NamedKey::Backspace) => self.undo(),
            Key::Named(NamedKey::Space) => self.clock.toggle(),
            Key::Named(NamedKey::Tab) => {
                self.inspector = self.inspector.is_none().then(Inspector::default)
            }
            Key::Named(NamedKey::F1) => self.shows_keys = !self.shows_keys,
            Key::Named(NamedKey::F3) => self.shows_graph = !self.shows_graph,
            Key::Named(NamedKey::F12) => self.announce(self.save_canvas()),
            Key::Character('s') => {
                let saved = self.save_values();
                self.announce(saved);
            }
            Key::Character('r') => self.clock.restart(),
            Key::Character('0') => self.live.show(self.first_effect.clone()),
            Key::Character(digit @ '1'..='9') => self.pick_scene(digit as usize - '1' as usize),
            _ => {}
        }
    }

    fn pick_scene(&mut self, index: usize) {
        if let Some(scene) = scenes::ALL.get(index) {
            self.live.show(self.first_effect.clone().with_scene(scene));
        }
    }

    pub fn take_dropped(&mut self, dropped: Vec<OsString>) {
        if dropped.is_empty() {
            return;
        }
        match files::after_drop(&self.live.effect, dropped) {
            Ok(effect) => {
                // A file that we saved earlier holds what was playing then.
                self.saved_files.clear();
                self.first_effect = effect.clone();
                self.live.show(effect);
            }
            Err(error) => self.announce(Err(error)),
        }
    }

    fn select(&mut self, rows_down: isize) {
        if let Some(inspector) = &mut self.inspector {
            inspector.select(&self.live.pipeline, rows_down);
        }
    }

    fn selected_row(&self) -> Option<Row<'_>> {
        self.inspector.as_ref()?.row(&self.live.pipeline)
    }

    fn nudge(&mut self, direction: f64, modifiers: Modifiers) {
        if let Some(row) = self.selected_row() {
            let (pass, setting) = (row.pass, row.nudged(direction, modifiers));
            self.live.change(pass, setting);
        }
    }

    fn undo(&mut self) {
        if let Some(row) = self.selected_row() {
            let (pass, name) = (row.pass, row.uniform.name.clone());
            self.live.undo(pass, &name);
        }
    }

    /// Says in the window and on the terminal which file was saved, or why none was.
    fn announce(&mut self, saved: Result<PathBuf>) {
        let notice = match saved {
            Ok(path) => format!("saved {}", path.display()),
            Err(error) => format!("error: {error:#}"),
        };
        terminal::note(&notice);
        self.notice = Some((notice, Instant::now()));
    }

    /// The first path in the current folder that is free, of those that `name` makes from the
    /// effect's name and a count.
    fn free_path(&self, name: impl Fn(&str, u32) -> String) -> Result<PathBuf> {
        let effect = self.live.effect.name();
        let stem = Path::new(&effect)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let mut paths = (1..=u32::MAX).map(|count| PathBuf::from(name(&stem, count)));
        paths
            .find(|path| path.symlink_metadata().is_err())
            .context("every name is taken")
    }

    fn save_canvas(&self) -> Result<PathBuf> {
        let path = self.free_path(|stem, count| format!("quadfx-{stem}-{count:03}.png"))?;
        picture::save_png(
            &self.live.pipeline.canvas().read()?,
            picture::png_output(&path, &[])?,
        )?;
        Ok(path)
    }

    /// Saves into the `.quadfx` file that is playing. Without one, or if passes or images have
    /// been added to it, the first save makes a new file.
    fn save_values(&mut self) -> Result<PathBuf> {
        let effect = &self.live.effect;
        let name = effect.name();
        let mut options = if effect.has_stand_in() {
            effect.options.clone()
        } else {
            effect.given.clone()
        };
        if effect.has_stand_in() {
            (
                options.settings,
                options.textures,
                options.defines,
                options.page,
            ) = Default::default();
        }
        let mut settings = self.live.changes_on_show();
        let path = match self.saved_files.get(&name) {
            Some(path) if path.exists() => path.clone(),
            _ if effect_file::is_one(Path::new(&name))
                && options.posts.is_empty()
                && options.textures.is_empty() =>
            {
                settings.splice(..0, options.settings);
                PathBuf::from(&name)
            }
            _ => {
                let path = self.free_path(|stem, count| {
                    if count == 1 {
                        format!("{stem}.quadfx")
                    } else {
                        format!("{stem}-{count}.quadfx")
                    }
                })?;
                effect_file::create(&path, &name, &options)?;
                self.saved_files.insert(name, path.clone());
                path
            }
        };
        effect_file::update(&path, &settings)?;
        Ok(path)
    }
}
