//! The console that Windows opens for a program that is started from Explorer.
#![allow(unsafe_code)]

use std::io::{self, IsTerminal};

use super::terminal;

/// Waits for Enter if the console would otherwise close with the program, and take its last
/// message with it.
pub fn keep_open() {
    if is_ours_alone() && io::stdin().is_terminal() && io::stderr().is_terminal() {
        terminal::note("Press Enter to close this window.");
        let _ = io::stdin().read_line(&mut String::new());
    }
}

#[cfg(windows)]
fn is_ours_alone() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the list has room for as many processes as the call is told.
    unsafe {
        windows_sys::Win32::System::Console::GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1
    }
}

#[cfg(not(windows))]
fn is_ours_alone() -> bool {
    false
}
