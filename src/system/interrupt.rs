//! Ctrl-C, a closed terminal and their like end the program at once, and leave nothing behind.
#![allow(unsafe_code)]

use anyhow::Result;

use super::cleanup;

#[cfg(unix)]
pub fn install() -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    // `nohup` asks for a signal to be ignored, and that must hold.
    let is_heeded = |&signal: &i32| {
        // SAFETY: all zeroes is a valid `sigaction`, and without a new action the call only reads.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            signal != SIGHUP || action.sa_sigaction != libc::SIG_IGN
        }
    };
    let mut signals = signal_hook::iterator::Signals::new(
        [SIGINT, SIGTERM, SIGHUP, SIGQUIT]
            .into_iter()
            .filter(is_heeded),
    )?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // Dying of the signal tells a shell to stop its loop too.
            cleanup::if_clean(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
            cleanup::abort("interrupted");
        }
    })?;
    Ok(())
}

#[cfg(windows)]
pub fn install() -> Result<()> {
    // Windows calls this on a thread of its own, for Ctrl-C and for a console that is closed.
    unsafe extern "system" fn handle(_event: u32) -> i32 {
        cleanup::abort("interrupted")
    }
    // SAFETY: the handler has the signature that Windows wants, and lives as long as the program.
    unsafe { windows_sys::Win32::System::Console::SetConsoleCtrlHandler(Some(handle), 1) };
    Ok(())
}
