//! What the window shows, and what the keys do to it.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::clock::Clock;
use super::inspector::Inspector;
use super::panels::{self, Panels};
use crate::color::Color;
use crate::frame::Frame;
use crate::geometry::Point;
use crate::gl::Device;
use crate::picture::PngFile;
use crate::platform::{Key, NamedKey};
use crate::screen::Screen;
use crate::shader::uniforms::{Applied, Setting};
use crate::stage::{Layer, Options, Stage, Target};
use crate::{scenes, terminal};

const FRAME_RATE: f64 = 60.0;
const NOTICE_TIME: Duration = Duration::from_secs(3);

pub struct Player {
    device: Device,
    /// The target on the command line, which its textures and uniforms are meant for.
    first_target: Target,
    options: Options,
    stage: Stage,
    clock: Clock,
    /// The values that the arrow keys gave, by target and uniform.
    changes: BTreeMap<String, BTreeMap<String, Setting>>,
    /// Why a layer's last save did not load, by the layer's index.
    errors: BTreeMap<usize, String>,
    notice: Option<(String, Instant)>,
    inspector: Option<Inspector>,
    shows_keys: bool,
    shows_graph: bool,
    frame_times: VecDeque<f64>,
    last_frame: Option<Instant>,
}

impl Player {
    pub fn new(device: &Device, target: Target, options: Options) -> Result<Player> {
        let stage = Stage::load(device, &target, &options)?;
        stage.report();
        Ok(Player {
            device: device.clone(),
            first_target: target,
            options,
            stage,
            clock: Clock::start(),
            changes: BTreeMap::new(),
            errors: BTreeMap::new(),
            notice: None,
            inspector: None,
            shows_keys: false,
            shows_graph: false,
            frame_times: VecDeque::new(),
            last_frame: None,
        })
    }

    pub fn title(&self) -> String {
        format!("{} - quadfx{}", self.stage.layers[0].target, if self.clock.is_running() { "" } else { " (paused)" })
    }

    pub fn frame(&self) -> Frame {
        self.options.frame(self.clock.seconds())
    }

    /// Whether the picture changes by itself.
    pub fn is_animating(&self) -> bool {
        self.clock.is_running() || self.notice.as_ref().is_some_and(|(_, since)| since.elapsed() > NOTICE_TIME)
    }

    pub fn point_at(&mut self, mouse: Point) {
        self.options.mouse = Some(mouse);
    }

    pub fn draw(&mut self, screen: &mut Screen) -> Result<()> {
        let before = std::mem::replace(&mut self.last_frame, self.clock.is_running().then(Instant::now));
        self.frame_times.extend(before.map(|before| before.elapsed().as_secs_f64() * 1000.0));
        self.frame_times.drain(..self.frame_times.len().saturating_sub(panels::GRAPH_FRAMES));
        self.notice.take_if(|(_, since)| since.elapsed() > NOTICE_TIME);

        let frame = self.frame();
        screen.draw(&mut self.stage, &frame, None, |painter, stage, area| {
            let mut panels = Panels { painter, area };
            self.errors.values().for_each(|error| panels.text(error, panels::ERROR));
            self.notice.iter().for_each(|(notice, _)| panels.text(notice, Color::WHITE));
            if self.shows_keys {
                panels.text(panels::KEYS, Color::WHITE);
            }
            if self.shows_graph {
                panels.graph(&self.frame_times);
            }
            if let Some(inspector) = &self.inspector {
                panels.text(&inspector.lines(stage, panels.free_lines()).join("\n"), Color::WHITE);
            }
        })
    }

    pub fn press(&mut self, key: Key, shift: bool, repeat: bool) {
        let steps = if shift { 10.0 } else { 1.0 };
        match key {
            Key::Character('.') => self.clock.step(1.0 / self.stage.layers[0].scene.step_rate.unwrap_or(FRAME_RATE)),
            Key::Named(NamedKey::ArrowUp) => self.inspector.iter_mut().for_each(|list| list.select(&self.stage, -1)),
            Key::Named(NamedKey::ArrowDown) => self.inspector.iter_mut().for_each(|list| list.select(&self.stage, 1)),
            Key::Named(NamedKey::ArrowLeft) => self.change(Some(-steps)),
            Key::Named(NamedKey::ArrowRight) => self.change(Some(steps)),
            _ if repeat => {}
            Key::Named(NamedKey::Backspace) => self.change(None),
            Key::Named(NamedKey::Space) => self.clock.toggle(),
            Key::Named(NamedKey::Tab) => self.inspector = self.inspector.is_none().then(Inspector::default),
            Key::Named(NamedKey::F1) => self.shows_keys ^= true,
            Key::Named(NamedKey::F3) => self.shows_graph ^= true,
            Key::Named(NamedKey::F12) => {
                let notice = self
                    .save()
                    .map_or_else(|error| format!("error: {error:#}"), |path| format!("saved {}", path.display()));
                terminal::note(&notice);
                self.notice = Some((notice, Instant::now()));
            }
            Key::Character('r') => self.clock.restart(),
            Key::Character('0') => self.load(0, self.first_target.clone()),
            Key::Character(digit @ '1'..='9') => {
                scenes::ALL.get(digit as usize - '1' as usize).inspect(|scene| self.load(0, Target::Scene(scene)));
            }
            _ => {}
        }
    }

    /// Moves the selected uniform, or with `None` takes its changes back.
    fn change(&mut self, steps: Option<f64>) {
        let Some(row) = self.inspector.as_ref().and_then(|inspector| inspector.row(&self.stage)) else { return };
        let (index, setting) = (row.layer, row.nudged(steps.unwrap_or_default()));
        let layer = &mut self.stage.layers[index];
        let changes = self.changes.entry(layer.target.to_string()).or_default();
        if steps.is_none() {
            changes.remove(&setting.name);
            self.reload(index);
        } else if layer.uniforms.set(&setting).is_ok() {
            changes.insert(setting.name.clone(), setting);
        }
    }

    /// Returns whether there were any.
    pub fn reload_saved_files(&mut self) -> bool {
        let is_saved =
            |layer: &mut Layer| layer.stamps.iter_mut().fold(false, |is_saved, stamp| stamp.refresh() | is_saved);
        let saved: Vec<usize> =
            (0..self.stage.layers.len()).filter(|&index| is_saved(&mut self.stage.layers[index])).collect();
        saved.iter().for_each(|&index| self.reload(index));
        !saved.is_empty()
    }

    fn reload(&mut self, index: usize) {
        self.load(index, self.stage.layers[index].target.clone());
    }

    /// Replaces a layer. If that fails, the old one stays and the error is shown.
    fn load(&mut self, index: usize, target: Target) {
        let (name, mut options) = (target.to_string(), self.options.clone());
        if index == 0 && name != self.first_target.to_string() {
            (options.textures, options.settings, options.defines) = Default::default();
        }
        let old = &self.stage.layers[index];
        match Layer::load(&self.device, &target, &options, index > 0, Some(old)) {
            Ok(mut layer) => {
                // A change to a uniform that the new text has dropped or retyped is forgotten.
                self.changes.entry(name.clone()).or_default().retain(|_, setting| {
                    layer.uniforms.set(setting).is_ok_and(|applied| applied != Applied::Undeclared)
                });
                if matches!(target, Target::File(_)) || name == old.target.to_string() {
                    terminal::note(&format!("reloaded {name}"));
                }
                let said = old.report();
                layer.report().iter().filter(|line| !said.contains(line)).for_each(|line| terminal::note(line));
                self.stage.layers[index] = layer;
                self.errors.remove(&index);
            }
            Err(error) => {
                terminal::note(&format!("error: {error:#}"));
                self.errors.insert(index, format!("{error:#}"));
            }
        }
    }

    fn save(&self) -> Result<PathBuf> {
        let target = self.stage.layers[0].target.to_string();
        let stem = Path::new(&target).file_stem().unwrap_or_default().display();
        let mut names = (1..=u32::MAX).map(|number| PathBuf::from(format!("quadfx-{stem}-{number:03}.png")));
        let path = names.find(|path| !path.exists()).context("every name is taken")?;
        PngFile::create(&path)?.save(&self.stage.canvas().read()?)?;
        Ok(path)
    }

    pub fn print_changes(&self) -> Result<()> {
        for (target, settings) in self.changes.iter().filter(|(_, settings)| !settings.is_empty()) {
            terminal::note(&format!("changed in {target}:"));
            terminal::result(&settings.values().map(Setting::option).collect::<Vec<_>>().join(" "))?;
        }
        Ok(())
    }
}
