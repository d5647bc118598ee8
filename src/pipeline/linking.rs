//! A shader's last steps: judge, translate, link.

use std::fmt;

use anyhow::{Result, bail};

use crate::gl::{Device, LinkFailure, Program};
use crate::shader::dialects::Platform;
use crate::shader::translate::{Translation, translate};
use crate::shader::{Shader, judge};
use crate::uniforms::interface::Interface;

/// The error for a shader that compiles and links, and reads a kind of texture that we do not have.
#[derive(Debug)]
pub struct UnsupportedSampler(pub String);

impl fmt::Display for UnsupportedSampler {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for UnsupportedSampler {}

pub struct Linked {
    pub program: Program,
    pub translation: Translation,
    pub interface: Interface,
}

/// A refusal quotes the shader's own lines.
pub fn link(device: &Device, shader: &Shader) -> Result<Linked> {
    let glsl = device.capabilities().glsl;
    if !shader.is_bundled {
        judge::ask_engine(shader, Platform::of(glsl))?;
    }
    let interface = Interface::of(shader, glsl)?;
    let translation = translate(shader, glsl)?;
    let program = Program::link(device, &translation).map_err(|LinkFailure { stage, log }| {
        anyhow::Error::new(judge::driver_refusal(
            &log,
            stage,
            shader,
            &translation,
            glsl,
        ))
    });
    match (program, interface.odd_sampler()) {
        (Ok(program), Some(message)) if program.has_odd_sampler => {
            bail!(UnsupportedSampler(message))
        }
        (Err(error), Some(message)) => Err(error.context(message)),
        (program, _) => Ok(Linked {
            program: program?,
            translation,
            interface,
        }),
    }
}
