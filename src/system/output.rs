//! Writing files so that nothing is lost: no input is replaced, and no old file before the new one
//! is complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::cleanup::{self, Temporary};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A file under construction beside its destination. Dropping it leaves the destination alone.
pub struct Output {
    name: PathBuf,
    /// The temporary file and the path that it will replace. A device or pipe has none.
    staged: Option<(Temporary, PathBuf)>,
}

impl Output {
    /// Fails now, before any long work, if `path` cannot be written or is one of the run's `inputs`.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Output> {
        let staged = stage(path, inputs).with_context(|| cannot_write(path))?;
        Ok(Output {
            name: path.to_owned(),
            staged,
        })
    }

    /// Whether two outputs would end up as one file.
    pub fn collides_with(&self, other: &Output) -> bool {
        matches!((&self.staged, &other.staged), (Some((_, first)), Some((_, second))) if first == second)
    }

    pub fn write(&self, fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
        let write = || {
            let path = self
                .staged
                .as_ref()
                .map_or(self.name.as_path(), |(temporary, _)| temporary.path());
            let mut writer = BufWriter::new(File::options().write(true).open(path)?);
            fill(&mut writer)?;
            anyhow::Ok(writer.flush()?)
        };
        write().with_context(|| cannot_write(&self.name))
    }

    pub fn commit(self) -> Result<()> {
        let Some((temporary, destination)) = &self.staged else {
            return Ok(());
        };
        fs::rename(temporary.path(), destination).with_context(|| cannot_write(&self.name))
    }

    /// Puts all the files in place, or none. Windows refuses to replace a file that another program
    /// holds open, and says so only when that is tried.
    pub fn commit_all(outputs: Vec<Output>) -> Result<()> {
        let mut renames = Vec::new();
        let mut backups = Vec::new();
        for output in &outputs {
            let Some((temporary, destination)) = &output.staged else {
                continue;
            };
            if destination.exists() {
                let backup =
                    temporary_beside(destination).with_context(|| cannot_write(&output.name))?;
                renames.push((destination.clone(), backup.path().to_owned(), &output.name));
                backups.push(backup);
            }
            renames.push((
                temporary.path().to_owned(),
                destination.clone(),
                &output.name,
            ));
        }
        cleanup::without_interruption(|| {
            for (index, (from, to, name)) in renames.iter().enumerate() {
                if let Err(error) = fs::rename(from, to) {
                    for (from, to, _) in renames[..index].iter().rev() {
                        let _ = fs::rename(to, from);
                    }
                    return Err(error).with_context(|| cannot_write(name));
                }
            }
            Ok(())
        })
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn stage(path: &Path, inputs: &[PathBuf]) -> Result<Option<(Temporary, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    if let Some(existing) = &existing {
        ensure!(!existing.is_dir(), "it is a folder; give a file's name");
        if !existing.is_file() {
            return Ok(None);
        }
        let is_this_file = |input: &&PathBuf| {
            input.is_file() && same_file::is_same_file(path, input).unwrap_or(false)
        };
        if let Some(input) = inputs.iter().find(is_this_file) {
            bail!(
                "that would replace {}, which this run reads; give another name",
                input.display()
            );
        }
        // A rename would get past a read-only file.
        File::options().append(true).open(path)?;
    }
    let destination = follow_links(path)?;
    let temporary = temporary_beside(&destination)?;
    if let Some(existing) = existing {
        fs::set_permissions(temporary.path(), existing.permissions())?;
    }
    Ok(Some((temporary, destination)))
}

/// Where writing to `path` ends up, even if it is a link to a file that does not exist yet.
fn follow_links(path: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (folder, name) = path
            .parent()
            .zip(path.file_name())
            .context("it has no folder")?;
        ensure!(
            folder.is_dir(),
            "the folder {} does not exist; create it first",
            folder.display()
        );
        path = match fs::read_link(&path) {
            Ok(target) => folder.join(target),
            Err(_) => return Ok(folder.canonicalize().unwrap_or(folder.into()).join(name)),
        };
    }
    bail!("it is a link that leads back to itself")
}

fn temporary_beside(path: &Path) -> io::Result<Temporary> {
    Temporary::new(path.parent().unwrap_or(path), ".quadfx-", |path| {
        File::create_new(path).map(drop)
    })
}
