//! Temporary files and child processes, which go away however the program ends.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use super::{stderr, terminal};

struct Leftovers {
    paths: BTreeSet<PathBuf>,
    children: Vec<Child>,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers {
    paths: BTreeSet::new(),
    children: Vec::new(),
});

fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the program from any thread, with an error and exit code 2.
pub fn abort(message: &str) -> ! {
    // The lock is held to the end, so that no other thread makes or replaces a file meanwhile.
    let mut leftovers = leftovers();
    for child in &mut leftovers.children {
        stop(child);
    }
    for path in &leftovers.paths {
        remove(path);
    }
    stderr::release();
    terminal::note(&format!("error: {message}"));
    // A driver's exit handlers could wait for the frame that we are giving up on.
    #[cfg(unix)]
    signal_hook::low_level::exit(2);
    #[cfg(not(unix))]
    std::process::exit(2);
}

/// Runs `end` if there is nothing to clean up, and keeps it so until `end` returns.
#[cfg(unix)]
pub fn if_clean(end: impl FnOnce()) {
    let leftovers = leftovers();
    if leftovers.paths.is_empty() && leftovers.children.is_empty() {
        end();
    }
}

/// Does work that a signal must not cut short. It must not make or drop a [`Temporary`].
pub fn without_interruption<T>(work: impl FnOnce() -> T) -> T {
    let _lock = leftovers();
    work()
}

/// A file or a folder that is removed on drop.
pub struct Temporary(PathBuf);

impl Temporary {
    /// `create` makes it at a new path in `folder`, whose name starts with `prefix`.
    pub fn new(
        folder: &Path,
        prefix: &str,
        create: impl FnMut(&Path) -> io::Result<()>,
    ) -> io::Result<Temporary> {
        let mut leftovers = leftovers();
        let made = tempfile::Builder::new()
            .prefix(prefix)
            .disable_cleanup(true)
            .make_in(folder, create)?;
        leftovers.paths.insert(made.path().into());
        Ok(Temporary(made.path().into()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        remove(&self.0);
        leftovers.paths.remove(&self.0);
    }
}

fn remove(path: &Path) {
    // It is gone already if it has been renamed into place.
    let _ = if path.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    };
}

/// A child process that is stopped on drop.
pub struct Running(u32);

impl Running {
    pub fn new(child: Child) -> Running {
        let id = child.id();
        leftovers().children.push(child);
        Running(id)
    }

    /// `None` while it still runs.
    pub fn exit_status(&self) -> io::Result<Option<ExitStatus>> {
        let mut leftovers = leftovers();
        leftovers
            .children
            .iter_mut()
            .find(|child| child.id() == self.0)
            .map_or(Ok(None), Child::try_wait)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        for mut child in leftovers()
            .children
            .extract_if(.., |child| child.id() == self.0)
        {
            stop(&mut child);
        }
    }
}

fn stop(child: &mut Child) {
    if child.kill().is_ok() {
        let _ = child.wait();
    }
}
