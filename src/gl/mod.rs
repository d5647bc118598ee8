//! The only user of glow. Each object is freed on drop.
//!
//! Every `unsafe` block here is a GL call, and rests on what a [`Device`] guarantees: its context
//! is current on this thread for as long as any clone lives, and each object holds a clone.
//! Comments call that "the context is current", and add what else a call needs.
#![allow(unsafe_code)]

mod blend;
mod capabilities;
mod device;
mod diagnostics;
mod framebuffer;
mod program;
mod quads;
mod texture;
mod timer;

pub use blend::Blend;
pub use capabilities::{Capabilities, Driver, GlChoice, GlVersion};
pub use device::Device;
pub use diagnostics::Diagnostics;
pub use framebuffer::Framebuffer;
pub use program::{LinkFailure, Program};
pub use quads::{QuadBuffer, Vertex};
pub use texture::{Filter, Format, Sampling, Texture, Wrap};
pub use timer::Timer;
