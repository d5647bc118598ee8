//! winit, glutin and glow panic over a missing library or a dead connection. We want a message.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::{Result, anyhow};

thread_local! {
    static EXPECTED: Cell<bool> = const { Cell::new(false) };
}

pub fn as_errors<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !EXPECTED.get() {
                report(info);
            }
        }));
    });
    let outer = EXPECTED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    EXPECTED.set(outer);
    result.unwrap_or_else(|payload| {
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        Err(anyhow!("{}", message.unwrap_or("a system library failed")))
    })
}

/// Xlib ends the process with code 1 when its server goes away. To scripts, that means "different".
#[cfg(all(unix, not(target_os = "macos")))]
pub fn report_lost_x_server() {
    extern "C" fn exit(_: *mut x11_dl::xlib::Display) -> std::ffi::c_int {
        crate::system::cleanup::abort("the connection to the display was lost; start quadfx again")
    }
    if let Ok(xlib) = x11_dl::xlib::Xlib::open() {
        // SAFETY: the handler has the signature that Xlib wants and, as it must, never returns.
        unsafe { (xlib.XSetIOErrorHandler)(Some(exit)) };
    }
}

#[cfg(any(windows, target_os = "macos"))]
pub fn report_lost_x_server() {}
