//! Reading files within a limit, and noticing saves.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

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
