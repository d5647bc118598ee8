//! The pipeline on show, kept up with its files and with the values that the user changes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::document::Document;
use super::files;
use crate::base::frame::FrameInputs;
use crate::gl::Device;
use crate::painter::Renderer;
use crate::pipeline::{Effect, ForPass, Options, Pipeline, Target, quoted_option};
use crate::shader::Refusal;
use crate::system::files::Stamp;
use crate::system::terminal;
use crate::uniforms::setting::Setting;
use crate::uniforms::{Applied, Owner, root};

pub struct Live {
    device: Device,
    /// What the user asked for, which the pipeline shows unless it failed to load.
    pub document: Document,
    /// The last one that loaded.
    pub pipeline: Pipeline,
    /// The pipeline before it, which comes back if the new one's first frame is refused.
    fallback: Option<Pipeline>,
    /// Whether the pipeline has refused a frame, so that its last picture stays until a change.
    is_halted: bool,
    /// Whether the pipeline's loops have been tried a moment ahead, where time may lengthen them.
    has_looked_ahead: bool,
    /// Why the last attempt to load or draw failed.
    pub error: Option<String>,
    /// The effect's files, as they were just before they were read.
    stamps: Vec<Stamp>,
    /// The values that were tuned in the panel, by a pass's number and target, then by uniform.
    changes: BTreeMap<(usize, String), BTreeMap<String, Setting>>,
}

impl Live {
    /// A shader that is refused is no error here: the window shows why, and waits for a save.
    pub fn new(device: &Device, effect: &Effect) -> Result<Live> {
        let stamps = stamp_files(effect);
        let document = Document::read(effect)?;
        let (pipeline, error) = match Pipeline::load(device, &document.effect) {
            Ok(pipeline) => (pipeline, None),
            Err(error) if error.is::<Refusal>() => {
                (Pipeline::blank(device, effect.canvas_size())?, Some(error))
            }
            Err(error) => return Err(error),
        };
        pipeline.print_report();
        let mut live = Live {
            device: device.clone(),
            document,
            pipeline,
            fallback: None,
            is_halted: false,
            has_looked_ahead: false,
            error: None,
            stamps,
            changes: BTreeMap::new(),
        };
        if let Some(error) = error {
            live.show_error(&error);
        }
        Ok(live)
    }

    /// A frame that is refused leaves the last picture, under the reason.
    pub fn draw(&mut self, renderer: &Renderer, frame: &FrameInputs) -> Result<()> {
        if self.is_halted {
            return Ok(());
        }
        let mut drawn = Ok(());
        if !std::mem::replace(&mut self.has_looked_ahead, true) {
            let elapsed = frame.time - self.pipeline.frame(0.0).time;
            drawn = self.pipeline.guard_run(renderer, elapsed + 1.0);
        }
        match (
            drawn.and_then(|()| self.pipeline.draw(renderer, frame)),
            self.fallback.take(),
        ) {
            (Err(error), fallback) if error.is::<Refusal>() => {
                self.show_error(&error);
                self.is_halted = fallback.is_none();
                if let Some(fallback) = fallback {
                    self.pipeline = fallback;
                }
                Ok(())
            }
            (drawn, _) => drawn,
        }
    }

    fn show_error(&mut self, error: &anyhow::Error) {
        terminal::note(&format!("error: {error:#}"));
        self.error = Some(format!("{error:#}"));
    }

    /// Returns whether a file had changed.
    pub fn reload_if_saved(&mut self) -> bool {
        let saved = self.stamps.iter().find(|stamp| stamp.is_outdated());
        let Some(name) = saved.map(|stamp| stamp.path.display().to_string()) else {
            return false;
        };
        self.reload();
        if self.error.is_none() {
            terminal::note(&format!("reloaded {name}"));
        }
        true
    }

    pub fn show(&mut self, document: Document) {
        self.document = document;
        self.reload();
    }

    /// If this fails, the old pipeline stays and the error is shown over it.
    fn reload(&mut self) {
        match self.load() {
            Ok(pipeline) => self.replace_pipeline(pipeline),
            Err(error) => self.show_error(&error),
        }
    }

    fn load(&mut self) -> Result<Pipeline> {
        let files = self.document.effect.files();
        self.stamps = stamp_files(&self.document.effect);
        if self.document.is_edited() {
            // The file wins, also where the edit has taken a value out of it.
            for setting in self.document.reread()? {
                self.forget_changes_to(&setting);
            }
            // It may name other files now.
            if self.document.effect.files() != files {
                self.stamps = stamp_files(&self.document.effect);
            }
        }
        Pipeline::reload(&self.device, &self.document.effect, Some(&self.pipeline))
    }

    fn forget_changes_to(&mut self, setting: &ForPass<Setting>) {
        for ((number, _), changes) in &mut self.changes {
            if setting.reaches(*number) {
                changes.retain(|name, _| root(name) != root(&setting.value.name));
            }
        }
    }

    fn replace_pipeline(&mut self, mut pipeline: Pipeline) {
        for (number, pass) in pipeline.passes.iter_mut().enumerate() {
            // A change to a uniform that the new text has dropped or retyped is forgotten.
            self.changes_in(number, &pass.target).retain(|_, setting| {
                pass.uniforms
                    .set(setting)
                    .is_ok_and(|applied| applied != Applied::Undeclared)
            });
        }
        let already_said = self.pipeline.report();
        for line in pipeline.report() {
            if !already_said.contains(&line) {
                terminal::note(&line);
            }
        }
        let replaced = std::mem::replace(&mut self.pipeline, pipeline);
        if !self.is_halted {
            self.fallback.get_or_insert(replaced);
        }
        (self.error, self.is_halted, self.has_looked_ahead) = (None, false, false);
    }

    /// Gives a uniform of one pass a new value. Fails if it cannot take it.
    pub fn change(&mut self, pass_number: usize, setting: Setting) -> Result<()> {
        let pass = &mut self.pipeline.passes[pass_number];
        pass.uniforms.set(&setting)?;
        let target = pass.target.clone();
        self.changes_in(pass_number, &target)
            .insert(setting.name.clone(), setting);
        // The new value may be one that can be drawn.
        if std::mem::take(&mut self.is_halted) {
            self.error = None;
        }
        Ok(())
    }

    /// Takes back the changes to a uniform of one pass.
    pub fn undo(&mut self, pass_number: usize, name: &str) {
        let target = self.pipeline.passes[pass_number].target.clone();
        self.changes_in(pass_number, &target).remove(name);
        self.reload();
    }

    fn changes_in(
        &mut self,
        pass_number: usize,
        target: &Target,
    ) -> &mut BTreeMap<String, Setting> {
        self.changes
            .entry((pass_number, target.to_string()))
            .or_default()
    }

    /// Saves into the `.quadfx` file that is playing. Without one, or if passes or images have been
    /// added to it, this makes a new file, which plays from then on.
    pub fn save(&mut self) -> Result<PathBuf> {
        if self.document.is_edited() {
            self.reload();
        }
        if !self.document.has_own_file() {
            let name = self.document.effect.name();
            let path = files::free_path(&name, |stem, count| match count {
                1 => format!("{stem}.quadfx"),
                _ => format!("{stem}-{count}.quadfx"),
            })?;
            self.show(Document::create(&path, &name, &self.options_to_save())?);
        }
        self.document.save(&self.changes_on_show())
    }

    /// The options for a new file, whose target is the effect's name.
    fn options_to_save(&self) -> Options {
        let effect = &self.document.effect;
        if !effect.has_stand_in() {
            return effect.given.clone();
        }
        // A scene takes none of the first target's values, but the post effects keep theirs.
        let mut settings = Vec::new();
        for pass in &self.pipeline.passes[1..] {
            let uniforms = pass.uniforms.all.iter();
            for uniform in uniforms.filter(|uniform| uniform.owner == Owner::User) {
                settings.push(ForPass {
                    pass: pass.label,
                    value: uniform.setting(),
                });
            }
        }
        Options {
            settings,
            textures: Vec::new(),
            defines: Vec::new(),
            page: None,
            ..effect.options.clone()
        }
    }

    /// The changes to the passes on show.
    fn changes_on_show(&self) -> Vec<ForPass<Setting>> {
        let mut settings = Vec::new();
        for (number, pass) in self.pipeline.passes.iter().enumerate() {
            let changes = self
                .changes
                .get(&(number, pass.target.to_string()))
                .into_iter()
                .flat_map(BTreeMap::values);
            settings.extend(changes.map(|setting| ForPass {
                pass: pass.label,
                value: setting.clone(),
            }));
        }
        settings
    }

    /// Prints the changes as options, ready to paste.
    pub fn print_changes(&self) -> Result<()> {
        for ((number, target), settings) in self
            .changes
            .iter()
            .filter(|(_, settings)| !settings.is_empty())
        {
            let pass = (*number > 0 || self.pipeline.passes.len() > 1).then_some(*number);
            let options: Vec<String> = settings
                .values()
                .map(|value| quoted_option("--set", &ForPass { pass, value }))
                .collect();
            terminal::note(&format!("changed in {target}:"));
            terminal::result(&options.join(" "))?;
        }
        Ok(())
    }
}

fn stamp_files(effect: &Effect) -> Vec<Stamp> {
    effect.files().iter().map(|path| Stamp::of(path)).collect()
}
