//! An effect and its `.quadfx` files: notices the user's edits, and saves values without losing one.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::pipeline::effect_file::{self, Text};
use crate::pipeline::{Effect, ForPass, Options};
use crate::scenes::Scene;
use crate::uniforms::root;
use crate::uniforms::setting::Setting;

#[derive(Clone)]
pub struct Document {
    /// As the files were last read. A save does not change it, so a saved value can be undone.
    pub effect: Effect,
    /// The file that the user named comes first, then the one that it names, and so on.
    files: Vec<File>,
}

#[derive(Clone)]
struct File {
    path: PathBuf,
    /// The text that each save puts the tuned values into.
    base: Text,
    /// What we last read or wrote.
    on_disk: Text,
}

impl File {
    fn read(path: PathBuf) -> Result<File> {
        let text = Text::read(&path)?;
        Ok(File {
            path,
            base: text.clone(),
            on_disk: text,
        })
    }

    /// Compares the contents, since an edit may keep a file's size and time. A file that is gone
    /// holds nothing that a save could overwrite.
    fn is_edited(&self) -> bool {
        match Text::read(&self.path) {
            Ok(text) => text != self.on_disk,
            Err(_) => self.path.exists(),
        }
    }
}

impl Document {
    pub fn read(effect: &Effect) -> Result<Document> {
        let paths = effect.reread()?.files().into_iter();
        let files = paths
            .filter(|path| effect_file::is_one(path))
            .map(File::read)
            .collect::<Result<_>>()?;
        // Parsed after the texts were kept, so that an edit in between counts as a new one.
        let effect = effect.reread()?;
        Ok(Document { effect, files })
    }

    /// Writes a new file in the current folder, and opens it.
    pub fn create(path: &Path, target: &str, options: &Options) -> Result<Document> {
        effect_file::create(path, target, options)?;
        Document::read(&Effect::parse(path.into(), &Options::default())?)
    }

    pub fn with_scene(&self, scene: &'static Scene) -> Document {
        Document {
            effect: self.effect.clone().with_scene(scene),
            files: self.files.clone(),
        }
    }

    pub fn is_edited(&self) -> bool {
        self.files.iter().any(File::is_edited)
    }

    /// Reads the files again. Returns their values from before and after the edit.
    pub fn reread(&mut self) -> Result<Vec<ForPass<Setting>>> {
        let before = self.settings()?;
        let after = Document::read(&self.effect)?.settings()?;
        // The command line wins over a file, but not over a value that the user has just written.
        let mut effect = self.effect.clone();
        for written in after.iter().filter(|setting| !before.contains(setting)) {
            let variable = root(&written.value.name);
            let given = &mut effect.given.settings;
            given.retain(|setting| root(&setting.value.name) != variable);
        }
        *self = Document::read(&effect)?;
        Ok([before, after].concat())
    }

    fn settings(&self) -> Result<Vec<ForPass<Setting>>> {
        let mut settings = Vec::new();
        for file in &self.files {
            settings.extend(file.on_disk.settings()?);
        }
        Ok(settings)
    }

    /// Whether a `.quadfx` file is playing, with no scene, pass or image added to it.
    pub fn has_own_file(&self) -> bool {
        let given = &self.effect.given;
        !self.files.is_empty()
            && !self.effect.has_stand_in()
            && given.posts.is_empty()
            && given.textures.is_empty()
    }

    /// Puts the command line's values and the tuned ones into its [own file](Self::has_own_file).
    pub fn save(&mut self, tuned: &[ForPass<Setting>]) -> Result<PathBuf> {
        let file = &mut self.files[0];
        let base = file.base.with(&self.effect.given.settings)?;
        let text = base.with(tuned)?;
        ensure!(
            !file.is_edited(),
            "nothing was saved: {} has an edit that could not be loaded",
            file.path.display()
        );
        text.write(&file.path)?;
        (file.base, file.on_disk) = (base, text);
        // They are the file's values now.
        self.effect.given.settings.clear();
        Ok(file.path.clone())
    }
}
