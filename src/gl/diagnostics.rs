//! What a driver says of a shader outside its compile log.
//!
//! Mesa's drivers for old GPUs link any shader. One that does not fit is swapped for a dummy, or
//! its draws are dropped, and only a line on standard error tells: see r300/r300_fs.c in Mesa.

use std::cell::Cell;
use std::sync::{Arc, Mutex, PoisonError};

use glow::HasContext;

use super::Device;
use crate::system::{stderr, terminal};

/// In lower case, from r300, nv30, nv50, vc4, v3d and lima.
const GIVING_UP: [&str; 14] = [
    "compiler error",
    "dummy shader",
    "too many ",
    "register index too high",
    "ran out of",
    "out of temps",
    "out of gpr",
    "failed to register allocate",
    "failed to compile",
    "shader translation failed",
    "invalid opcode",
    "unsupported opcode",
    "ppir:",
    "gpir:",
];
/// These only announce the line that has the reason.
const HEADINGS: [&str; 2] = ["compiler error", "dummy shader"];

thread_local! {
    static IS_LISTENING: Cell<bool> = const { Cell::new(false) };
}

/// The messages that the driver has sent through `KHR_debug`.
pub(super) type Messages = Arc<Mutex<Vec<String>>>;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Diagnostics {
    /// Why the driver gave up, if it did.
    pub failure: Option<String>,
    /// The size of the compiled fragment shader, if the driver tells.
    pub instructions: Option<u32>,
}

impl Diagnostics {
    /// Reads standard error and the debug messages.
    pub fn parse(printed: &str, messages: &[String]) -> Diagnostics {
        let has = |line: &str, phrases: &[&str]| {
            phrases
                .iter()
                .any(|phrase| line.to_lowercase().contains(phrase))
        };
        let complaints = printed.lines().filter(|line| has(line, &GIVING_UP));
        let reason = complaints.min_by_key(|line| has(line, &HEADINGS));
        // A reason may start with a place in the driver's own source.
        let failure =
            reason.map(|line| line.rsplit("(): ").next().unwrap_or(line).trim().to_owned());
        // The driver compiles small shaders of its own too, to clear with.
        Diagnostics {
            failure,
            instructions: messages
                .iter()
                .filter_map(|message| fragment_instructions(message))
                .max(),
        }
    }

    pub fn and(self, later: Diagnostics) -> Diagnostics {
        Diagnostics {
            failure: self.failure.or(later.failure),
            instructions: self.instructions.max(later.instructions),
        }
    }
}

/// From `FS shader: 36 inst, ...`, or from nouveau's `type: 1, ..., inst: 36, ...`.
fn fragment_instructions(message: &str) -> Option<u32> {
    let is_fragment = ["FS", "FRAGMENT", "type: 1,", "type: 4,"]
        .iter()
        .any(|mark| message.contains(mark));
    let field = message
        .split(',')
        .find(|field| field.contains("inst"))
        .filter(|_| is_fragment)?;
    field
        .split_whitespace()
        .rev()
        .find_map(|word| word.parse().ok())
}

/// Has the driver's debug messages collected, whenever they are turned on.
///
/// # Safety
/// The context must be current.
pub(super) unsafe fn collect_messages(gl: &mut glow::Context) -> Option<Messages> {
    if !gl.supported_extensions().contains("GL_KHR_debug") {
        return None;
    }
    let messages = Messages::default();
    let inbox = messages.clone();
    let keep = move |_, _, _, _, text: &str| {
        inbox
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(text.into())
    };
    // SAFETY: the context is current and has the extension.
    unsafe {
        gl.debug_message_callback(keep);
        gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
    }
    Some(messages)
}

impl Device {
    /// Does work that may make the driver compile, and listens to what it says meanwhile.
    pub fn listen<T>(&self, work: impl FnOnce() -> T) -> (T, Diagnostics) {
        // The painter links its own shaders in the middle of a first draw.
        if IS_LISTENING.replace(true) {
            return (work(), Diagnostics::default());
        }
        let (gl, messages) = (self.gl(), self.debug_messages());
        if messages.is_some() {
            // SAFETY: the context is current and has the extension.
            unsafe { gl.enable(glow::DEBUG_OUTPUT) };
        }
        let (result, printed) = stderr::catch(work);
        IS_LISTENING.set(false);
        let mut sent = Vec::new();
        if let Some(messages) = messages {
            // SAFETY: as above.
            unsafe { gl.disable(glow::DEBUG_OUTPUT) };
            sent.append(&mut messages.lock().unwrap_or_else(PoisonError::into_inner));
        }
        let diagnostics = Diagnostics::parse(&printed, &sent);
        if diagnostics.failure.is_none() && !printed.is_empty() {
            terminal::note(printed.trim_end());
        }
        (result, diagnostics)
    }
}
