//! The uniforms that a shader declares, whether or not the driver keeps them.

use std::collections::HashSet;

use crate::shader::dialects::Build;
use crate::shader::glsl::builtins::restore_names;
use crate::shader::glsl::initial_values::plain_initials;
use crate::shader::glsl::outline::{Outline, Scope, Storage};
use crate::shader::glsl::types::is_sampler;
use crate::shader::{Glsl, Refusal, Shader, Stage};

#[derive(Debug, Clone, PartialEq)]
pub struct Declared {
    pub name: String,
    pub type_name: String,
    /// Its file and line, as in `glow.glsl:3`.
    pub place: String,
    pub is_array: bool,
    /// An array's length, where that is plain integer arithmetic.
    pub length: Option<usize>,
    pub has_initialiser: bool,
    /// The initial value, where it is certain without compiling.
    pub initial: Option<Vec<f64>>,
}

#[derive(Debug, Clone, Default)]
pub struct Interface {
    /// In the order of the source.
    pub uniforms: Vec<Declared>,
    /// The members of every struct.
    pub fields: HashSet<String>,
}

impl Interface {
    pub fn of(shader: &Shader, glsl: Glsl) -> Result<Interface, Refusal> {
        let mut interface = Interface::default();
        let mut seen = HashSet::new();
        for stage in [Stage::Fragment, Stage::Vertex] {
            let Some(part) = shader.part(stage) else {
                continue;
            };
            let live = shader.live_code(Build::for_drawing(glsl), stage)?;
            let outline = Outline::of(live.split()[1]);
            let mut initials = plain_initials(&outline);
            for uniform in outline.globals(Storage::Uniform) {
                let (file, line) = part.place(outline.line(uniform.position));
                let declared = Declared {
                    name: restore_names(uniform.name),
                    type_name: uniform.type_name.into(),
                    place: format!("{file}:{line}"),
                    is_array: uniform.array.is_some(),
                    length: uniform.length,
                    has_initialiser: uniform.initialiser.is_some(),
                    initial: initials.remove(uniform.name),
                };
                if seen.insert(declared.name.clone()) {
                    interface.uniforms.push(declared);
                }
            }
            for variable in &outline.variables {
                if matches!(variable.scope, Scope::Field(_)) {
                    interface.fields.insert(restore_names(variable.name));
                }
            }
        }
        Ok(interface)
    }

    /// What to say if the shader turns out to use a sampler that is not for a plain 2D image.
    pub fn odd_sampler(&self) -> Option<String> {
        let is_odd = |kind: &str| is_sampler(kind) && kind != "sampler2D";
        let odd = self
            .uniforms
            .iter()
            .find(|found| is_odd(&found.type_name))?;
        Some(format!(
            "{}: `{}` is a {}. quadfx feeds plain 2D images only, and has no cube, volume, array \
             or depth textures",
            odd.place, odd.name, odd.type_name
        ))
    }

    pub fn find(&self, name: &str) -> Option<&Declared> {
        self.uniforms.iter().find(|uniform| uniform.name == name)
    }
}
