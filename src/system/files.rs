//! Reading text within a limit, replacing files only when complete, and noticing saves.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use tempfile::{Builder, TempPath};

use crate::system::interrupt::Deferral;

pub fn read_bytes(path: &Path, limit_mib: u64) -> Result<Vec<u8>> {
    let limit = limit_mib << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() as u64 <= limit,
        "{} is larger than the limit of {limit_mib} MiB",
        path.display()
    );
    Ok(bytes)
}

/// Decodes UTF-8, or UTF-16 with a byte order mark. Other bytes become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn read_text(path: &Path, limit_mib: u64) -> Result<String> {
    Ok(decode_text(&read_bytes(path, limit_mib)?))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// A file under construction beside its destination. Dropping it leaves the destination alone.
pub struct Output {
    name: PathBuf,
    /// The temporary file and the path that it will replace. A device or pipe has none.
    staged: Option<(TempPath, PathBuf)>,
    _deferral: Deferral,
}

impl Output {
    /// Fails now, before any long work, if `path` cannot be written.
    pub fn create(path: &Path) -> Result<Output> {
        let _deferral = Deferral::begin();
        let staged = stage(path).with_context(|| cannot_write(path))?;
        Ok(Output {
            name: path.to_owned(),
            staged,
            _deferral,
        })
    }

    pub fn write(&self, fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
        let write = || {
            let path = self
                .staged
                .as_ref()
                .map_or(self.name.as_path(), |(temporary, _)| temporary);
            let mut writer = BufWriter::new(File::options().write(true).open(path)?);
            fill(&mut writer)?;
            anyhow::Ok(writer.flush()?)
        };
        write().with_context(|| cannot_write(&self.name))
    }

    pub fn commit(self) -> Result<()> {
        let Some((temporary, destination)) = self.staged else {
            return Ok(());
        };
        temporary
            .persist(destination)
            .map_err(|failure| failure.error)
            .with_context(|| cannot_write(&self.name))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn stage(path: &Path) -> Result<Option<(TempPath, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    if let Some(existing) = &existing {
        ensure!(!existing.is_dir(), "it is a folder; give a file's name");
        if !existing.is_file() {
            return Ok(None);
        }
        // A rename would get past a read-only file.
        File::options().append(true).open(path)?;
    }
    // Write through a symbolic link, not over it.
    let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = destination.parent().context("it has no folder")?;
    ensure!(
        folder.is_dir(),
        "the folder {} does not exist; create it first",
        folder.display()
    );
    let create = |path: &Path| -> io::Result<File> { File::create_new(path) };
    let temporary = Builder::new()
        .prefix(".quadfx-")
        .make_in(folder, create)?
        .into_temp_path();
    if let Some(existing) = existing {
        fs::set_permissions(&temporary, existing.permissions())?;
    }
    Ok(Some((temporary, destination)))
}

/// A path and what its file looked like. Going by path, it sees saves by rename too.
#[derive(Debug, Clone, PartialEq)]
pub struct Stamp {
    pub path: PathBuf,
    state: Option<(u64, Option<SystemTime>, Option<SystemTime>)>,
}

impl Stamp {
    pub fn of(path: &Path) -> Stamp {
        let state = fs::metadata(path)
            .ok()
            .map(|file| (file.len(), file.modified().ok(), file.created().ok()));
        Stamp {
            path: path.to_owned(),
            state,
        }
    }

    /// Looks again, and tells whether the file has changed.
    pub fn is_outdated(&self) -> bool {
        Stamp::of(&self.path) != *self
    }
}
