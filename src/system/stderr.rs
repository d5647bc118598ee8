//! Catching what a library writes to standard error. Some drivers say only there that they have
//! given up on a shader.
#![allow(unsafe_code)]

#[cfg(unix)]
mod unix {
    use std::io::{self, Read, Seek};
    use std::os::fd::{AsFd, AsRawFd, OwnedFd};
    use std::sync::{Mutex, PoisonError};

    /// Drivers can repeat one complaint for every instruction.
    const MOST_BYTES: u64 = 64 << 10;

    /// The real standard error, while a file stands in for it.
    static REAL: Mutex<Option<OwnedFd>> = Mutex::new(None);

    /// Without a temporary file, the work is done all the same and nothing is caught.
    pub fn catch<T>(work: impl FnOnce() -> T) -> (T, String) {
        let (Ok(mut file), Ok(real)) = (
            tempfile::tempfile(),
            io::stderr().as_fd().try_clone_to_owned(),
        ) else {
            return (work(), String::new());
        };
        *REAL.lock().unwrap_or_else(PoisonError::into_inner) = Some(real);
        redirect_to(&file);
        let result = work();
        release();
        let mut bytes = Vec::new();
        let _ = file
            .rewind()
            .and_then(|()| file.take(MOST_BYTES).read_to_end(&mut bytes));
        (result, String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Puts standard error back, if it is being caught.
    pub fn release() {
        if let Some(real) = REAL.lock().unwrap_or_else(PoisonError::into_inner).take() {
            redirect_to(&real);
        }
    }

    fn redirect_to(file: &impl AsRawFd) {
        // SAFETY: both descriptors are open, and standard error stays open throughout.
        unsafe { libc::dup2(file.as_raw_fd(), libc::STDERR_FILENO) };
    }
}

#[cfg(unix)]
pub use unix::{catch, release};

/// The drivers that write there exist only on Unix.
#[cfg(not(unix))]
pub fn catch<T>(work: impl FnOnce() -> T) -> (T, String) {
    (work(), String::new())
}

#[cfg(not(unix))]
pub fn release() {}
