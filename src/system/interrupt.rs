//! Ctrl-C ends the process at once, except while there are temporary files to remove.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static NOTHING_TO_REMOVE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

pub fn install() -> Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, NOTHING_TO_REMOVE.clone())?;
        // A second signal does not wait for a frame that never ends.
        flag::register_conditional_default(signal, REQUESTED.clone())?;
        flag::register(signal, REQUESTED.clone())?;
    }
    Ok(())
}

/// Fails if a signal came during a [`Deferral`]. Long work calls this between its steps.
pub fn check() -> Result<()> {
    ensure!(!REQUESTED.load(SeqCst), "interrupted");
    Ok(())
}

/// While one lives, a signal only makes [`check`] fail, so that destructors get to run.
pub struct Deferral(());

impl Deferral {
    pub fn begin() -> Deferral {
        DEFERRALS.fetch_add(1, SeqCst);
        NOTHING_TO_REMOVE.store(false, SeqCst);
        Deferral(())
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        NOTHING_TO_REMOVE.store(DEFERRALS.fetch_sub(1, SeqCst) == 1, SeqCst);
    }
}
