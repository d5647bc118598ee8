//! What the window shows, and what the keys do to it.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::clock::{Clock, ping_pong};
use super::document::Document;
use super::files;
use super::inspector::{Inspector, Row};
use super::live::Live;
use super::panels::{self, Panels};
use crate::base::color::Color;
use crate::base::frame::{Drag, FRAME_RATE, FrameInputs};
use crate::base::geometry::Point;
use crate::gl::Device;
use crate::picture;
use crate::pipeline::{Effect, Options, Screen};
use crate::platform::{Key, Modifiers, NamedKey};
use crate::scenes;
use crate::system::terminal;

/// How many earlier frames a shader that reads them may have to draw for one that is shown.
const MAX_CATCH_UP_FRAMES: f64 = 4.0;
const NOTICE_TIME: Duration = Duration::from_secs(3);

pub struct Player {
    pub live: Live,
    command_line: Options,
    /// While a scene is picked: what played before, which the key 0 goes back to.
    first_document: Option<Document>,
    clock: Clock,
    /// In canvas pixels, once it has moved over the window.
    pointer: Option<Point>,
    drag: Option<Drag>,
    /// A message, and since when it has been shown.
    notice: Option<(String, Instant)>,
    inspector: Option<Inspector>,
    shows_keys: bool,
    shows_graph: bool,
    /// Milliseconds from each of the last frames to the next.
    frame_times: VecDeque<f64>,
    last_frame: Option<Instant>,
}

impl Player {
    pub fn new(device: &Device, effect: &Effect, command_line: Options) -> Result<Player> {
        Ok(Player {
            live: Live::new(device, effect)?,
            command_line,
            first_document: None,
            clock: Clock::start(),
            pointer: None,
            drag: None,
            notice: None,
            inspector: None,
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
        format!("{} - quadfx{state}", self.live.document.effect.name())
    }

    pub fn frame(&self) -> FrameInputs {
        let pipeline = &self.live.pipeline;
        let needs_small_times = pipeline
            .passes
            .iter()
            .any(|pass| pass.scene.needs_small_times);
        let seconds = self.clock.seconds();
        let frame = pipeline.frame(if needs_small_times {
            ping_pong(seconds)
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
                .hold_back_to(drawn + MAX_CATCH_UP_FRAMES / FRAME_RATE);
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

    pub fn is_typing(&self) -> bool {
        let inspector = self.inspector.as_ref();
        inspector.is_some_and(|inspector| !inspector.typed.is_empty())
    }

    pub fn press(&mut self, key: Key, modifiers: Modifiers, repeat: bool) {
        if self.selected_row().is_some()
            && let Some(inspector) = &mut self.inspector
            && inspector.type_key(key)
        {
            return;
        }
        match key {
            Key::Character('.') => self
                .clock
                .step(1.0 / self.live.pipeline.step_rate().unwrap_or(FRAME_RATE)),
            Key::Named(NamedKey::ArrowUp) => self.select(-1),
            Key::Named(NamedKey::ArrowDown) => self.select(1),
            Key::Named(NamedKey::ArrowLeft) => self.step_value(-1.0, modifiers),
            Key::Named(NamedKey::ArrowRight) => self.step_value(1.0, modifiers),
            // The keys below act once, however long they are held.
            _ if repeat => {}
            Key::Named(NamedKey::Enter) => {
                if let Err(error) = self.set_typed() {
                    self.announce(Err(error));
                }
            }
            Key::Named(NamedKey::Backspace) => self.undo(),
            Key::Named(NamedKey::Space) => self.clock.toggle(),
            Key::Named(NamedKey::Tab) => {
                self.inspector = self.inspector.is_none().then(Inspector::default)
            }
            Key::Named(NamedKey::F1) => self.shows_keys = !self.shows_keys,
            Key::Named(NamedKey::F3) => self.shows_graph = !self.shows_graph,
            Key::Named(NamedKey::F12) => self.announce(self.save_canvas()),
            Key::Character('s') => {
                let saved = self.live.save();
                self.announce(saved);
            }
            Key::Character('r') => self.clock.restart(),
            Key::Character('0') => self.leave_scene(),
            Key::Character(digit @ '1'..='9') => self.pick_scene(digit as usize - '1' as usize),
            _ => {}
        }
    }

    fn pick_scene(&mut self, index: usize) {
        if let Some(scene) = scenes::ALL.get(index) {
            let first = self
                .first_document
                .get_or_insert_with(|| self.live.document.clone());
            self.live.show(first.with_scene(scene));
        }
    }

    fn leave_scene(&mut self) {
        if let Some(first) = self.first_document.take() {
            self.live.show(first);
        }
    }

    pub fn take_dropped(&mut self, dropped: Vec<OsString>) {
        if dropped.is_empty() {
            return;
        }
        let effect = files::after_drop(&self.live.document.effect, dropped, &self.command_line);
        match effect.and_then(|effect| Document::read(&effect)) {
            Ok(document) => {
                self.first_document = None;
                self.live.show(document);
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

    fn step_value(&mut self, direction: f64, modifiers: Modifiers) {
        if let Some(row) = self.selected_row() {
            let (pass, setting) = (row.pass, row.stepped(direction, modifiers));
            // A step past the end of a type, such as below 0 for a uint, does nothing.
            let _ = self.live.change(pass, setting);
        }
    }

    fn set_typed(&mut self) -> Result<()> {
        let Some(inspector) = &mut self.inspector else {
            return Ok(());
        };
        let typed = std::mem::take(&mut inspector.typed);
        match inspector.row(&self.live.pipeline) {
            Some(row) if !typed.is_empty() => {
                let (pass, setting) = (row.pass, row.with_typed(&typed)?);
                self.live.change(pass, setting)
            }
            _ => Ok(()),
        }
    }

    fn undo(&mut self) {
        if let Some(row) = self.selected_row() {
            let (pass, name) = (row.pass, row.uniform.name.clone());
            self.live.undo(pass, &name);
        }
    }

    /// Says in the window and on the terminal which file was saved, or what went wrong.
    fn announce(&mut self, saved: Result<PathBuf>) {
        let notice = match saved {
            Ok(path) => format!("saved {}", path.display()),
            Err(error) => format!("error: {error:#}"),
        };
        terminal::note(&notice);
        self.notice = Some((notice, Instant::now()));
    }

    fn save_canvas(&self) -> Result<PathBuf> {
        let name = self.live.document.effect.name();
        let path = files::free_path(&name, |stem, count| format!("quadfx-{stem}-{count:03}.png"))?;
        let canvas = self.live.pipeline.canvas().read()?;
        picture::save_png(&canvas, picture::png_output(&path, &[])?)?;
        Ok(path)
    }
}
