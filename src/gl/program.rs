//! Linked shader programs and their uniforms.

use std::cell::RefCell;

use glow::HasContext;

use super::{Device, Diagnostics};
use crate::shader::Stage;
use crate::shader::glsl::builtins::restore_names;
use crate::shader::glsl::types::{Scalar, ValueType};
use crate::shader::translate::Translation;
use crate::uniforms::Uniform;

const TYPES: [(u32, &str); 25] = [
    (glow::FLOAT, "float"),
    (glow::FLOAT_VEC2, "vec2"),
    (glow::FLOAT_VEC3, "vec3"),
    (glow::FLOAT_VEC4, "vec4"),
    (glow::INT, "int"),
    (glow::INT_VEC2, "ivec2"),
    (glow::INT_VEC3, "ivec3"),
    (glow::INT_VEC4, "ivec4"),
    (glow::UNSIGNED_INT, "uint"),
    (glow::UNSIGNED_INT_VEC2, "uvec2"),
    (glow::UNSIGNED_INT_VEC3, "uvec3"),
    (glow::UNSIGNED_INT_VEC4, "uvec4"),
    (glow::BOOL, "bool"),
    (glow::BOOL_VEC2, "bvec2"),
    (glow::BOOL_VEC3, "bvec3"),
    (glow::BOOL_VEC4, "bvec4"),
    (glow::FLOAT_MAT2, "mat2"),
    (glow::FLOAT_MAT3, "mat3"),
    (glow::FLOAT_MAT4, "mat4"),
    (glow::FLOAT_MAT2x3, "mat2x3"),
    (glow::FLOAT_MAT2x4, "mat2x4"),
    (glow::FLOAT_MAT3x2, "mat3x2"),
    (glow::FLOAT_MAT3x4, "mat3x4"),
    (glow::FLOAT_MAT4x2, "mat4x2"),
    (glow::FLOAT_MAT4x3, "mat4x3"),
];

pub struct LinkFailure {
    /// The stage that did not compile, if it was not the linking itself.
    pub stage: Option<Stage>,
    pub log: String,
}

pub struct Program {
    device: Device,
    handle: glow::Program,
    /// Each uniform that holds numbers, with the values that the driver has now.
    uniforms: RefCell<Vec<(glow::UniformLocation, Uniform)>>,
    /// The same uniforms as they were after linking.
    initial_uniforms: Vec<Uniform>,
    samplers: Vec<(glow::UniformLocation, String)>,
    /// Whether it reads a sampler that is not for a plain 2D image.
    pub has_odd_sampler: bool,
    /// What the driver said while linking. It may say more at the first draw.
    pub diagnostics: Diagnostics,
}

impl Program {
    pub fn link(device: &Device, translation: &Translation) -> Result<Program, LinkFailure> {
        let (program, diagnostics) =
            device.listen(|| Program::compile_and_link(device, translation));
        let mut program = program?;
        program.diagnostics = diagnostics;
        Ok(program)
    }

    fn compile_and_link(
        device: &Device,
        translation: &Translation,
    ) -> Result<Program, LinkFailure> {
        let gl = device.gl();
        let failure = |stage, log| LinkFailure { stage, log };
        // SAFETY: the context is current. Names are GLSL identifiers, so they hold no NUL.
        unsafe {
            let handle = gl.create_program().map_err(|log| failure(None, log))?;
            let mut program = Program {
                device: device.clone(),
                handle,
                uniforms: RefCell::default(),
                initial_uniforms: Vec::new(),
                samplers: Vec::new(),
                has_odd_sampler: false,
                diagnostics: Diagnostics::default(),
            };
            for (stage, kind, code) in [
                (
                    Stage::Fragment,
                    glow::FRAGMENT_SHADER,
                    &translation.fragment,
                ),
                (Stage::Vertex, glow::VERTEX_SHADER, &translation.vertex),
            ] {
                let shader = gl.create_shader(kind).map_err(|log| failure(None, log))?;
                gl.shader_source(shader, &code.text);
                gl.compile_shader(shader);
                let log =
                    (!gl.get_shader_compile_status(shader)).then(|| gl.get_shader_info_log(shader));
                gl.attach_shader(handle, shader);
                // An attached shader lives on until its program is deleted.
                gl.delete_shader(shader);
                if let Some(log) = log {
                    return Err(failure(Some(stage), log));
                }
            }
            for (location, name) in (0..)
                .zip(&translation.attributes)
                .take(device.capabilities().attributes)
            {
                if let Some(name) = name {
                    gl.bind_attrib_location(handle, location, name);
                }
            }
            gl.link_program(handle);
            if !gl.get_program_link_status(handle) {
                return Err(failure(None, gl.get_program_info_log(handle)));
            }
            program.find_uniforms();
            Ok(program)
        }
    }

    fn find_uniforms(&mut self) {
        let (gl, handle) = (self.device.gl(), self.handle);
        // SAFETY: the context is current and the program is linked. The names come from the driver.
        let locate = |name: &str| unsafe { gl.get_uniform_location(handle, name) };
        // SAFETY: as above.
        let all = unsafe {
            (0..gl.get_active_uniforms(handle))
                .filter_map(|index| gl.get_active_uniform(handle, index))
        };
        for active in all {
            let name = active.name.strip_suffix("[0]").unwrap_or(&active.name);
            let element = |index| {
                if active.size > 1 {
                    format!("{name}[{index}]")
                } else {
                    name.to_owned()
                }
            };
            let elements = (0..active.size)
                .map(element)
                .filter_map(|name| Some((locate(&name)?, name)));
            if active.utype == glow::SAMPLER_2D {
                self.samplers
                    .extend(elements.map(|(location, name)| (location, restore_names(&name))));
                continue;
            }
            let kind = TYPES
                .iter()
                .find(|(code, _)| *code == active.utype)
                .and_then(|(_, name)| ValueType::named(name));
            self.has_odd_sampler |= kind.is_none();
            let (Some(kind), Some(location)) = (kind, locate(name)) else {
                continue;
            };
            let initial = elements.flat_map(|(location, _)| {
                let mut components = [0.0; 16];
                // SAFETY: as above, and no type has more than 16 components.
                unsafe { gl.get_uniform_f32(handle, &location, &mut components) };
                components
                    .into_iter()
                    .take(kind.components())
                    .map(f64::from)
            });
            let uniform = Uniform::new(restore_names(name), kind, initial.collect());
            self.initial_uniforms.push(uniform.clone());
            self.uniforms.get_mut().push((location, uniform));
        }
    }

    /// The uniforms that hold numbers, in the order that [`Program::activate`] takes values.
    pub fn uniforms(&self) -> Vec<Uniform> {
        self.initial_uniforms.clone()
    }

    pub fn samplers(&self) -> impl Iterator<Item = &str> {
        self.samplers.iter().map(|(_, name)| name.as_str())
    }

    /// Points each sampler at a texture unit.
    pub fn assign_units(&self, unit_of: impl Fn(&str) -> usize) {
        self.activate(&[]);
        for (location, name) in &self.samplers {
            // SAFETY: the context is current, and the location is of the program in use.
            unsafe {
                self.device
                    .gl()
                    .uniform_1_i32(Some(location), unit_of(name) as i32)
            }
        }
    }

    /// Uses the program, and sends those of the values that have changed.
    pub fn activate(&self, values: &[Vec<f64>]) {
        // SAFETY: the context is current.
        unsafe { self.device.gl().use_program(Some(self.handle)) }
        for ((location, uniform), values) in self.uniforms.borrow_mut().iter_mut().zip(values) {
            if uniform.values != *values {
                uniform.values.clone_from(values);
                send(self.device.gl(), Some(location), uniform);
            }
        }
    }
}

fn send(
    gl: &glow::Context,
    location: Option<&glow::UniformLocation>,
    Uniform { kind, values, .. }: &Uniform,
) {
    let floats = || values.iter().map(|&value| value as f32).collect::<Vec<_>>();
    let ints = || values.iter().map(|&value| value as i32).collect::<Vec<_>>();
    let uints = || values.iter().map(|&value| value as u32).collect::<Vec<_>>();
    // SAFETY: the context is current, glow takes the count from the slice, and a driver that
    // reports a type has the function that sets it.
    unsafe {
        match (kind.scalar, kind.columns, kind.rows) {
            (Scalar::Float, 1, 1) => gl.uniform_1_f32_slice(location, &floats()),
            (Scalar::Float, 1, 2) => gl.uniform_2_f32_slice(location, &floats()),
            (Scalar::Float, 1, 3) => gl.uniform_3_f32_slice(location, &floats()),
            (Scalar::Float, 1, _) => gl.uniform_4_f32_slice(location, &floats()),
            (Scalar::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(location, false, &floats()),
            (Scalar::Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(location, false, &floats()),
            (Scalar::Float, 2, _) => gl.uniform_matrix_2x4_f32_slice(location, false, &floats()),
            (Scalar::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(location, false, &floats()),
            (Scalar::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(location, false, &floats()),
            (Scalar::Float, 3, _) => gl.uniform_matrix_3x4_f32_slice(location, false, &floats()),
            (Scalar::Float, _, 2) => gl.uniform_matrix_4x2_f32_slice(location, false, &floats()),
            (Scalar::Float, _, 3) => gl.uniform_matrix_4x3_f32_slice(location, false, &floats()),
            (Scalar::Float, _, _) => gl.uniform_matrix_4_f32_slice(location, false, &floats()),
            (Scalar::Int | Scalar::Bool, _, 1) => gl.uniform_1_i32_slice(location, &ints()),
            (Scalar::Int | Scalar::Bool, _, 2) => gl.uniform_2_i32_slice(location, &ints()),
            (Scalar::Int | Scalar::Bool, _, 3) => gl.uniform_3_i32_slice(location, &ints()),
            (Scalar::Int | Scalar::Bool, _, _) => gl.uniform_4_i32_slice(location, &ints()),
            (Scalar::Uint, _, 1) => gl.uniform_1_u32_slice(location, &uints()),
            (Scalar::Uint, _, 2) => gl.uniform_2_u32_slice(location, &uints()),
            (Scalar::Uint, _, 3) => gl.uniform_3_u32_slice(location, &uints()),
            (Scalar::Uint, _, _) => gl.uniform_4_u32_slice(location, &uints()),
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else owns the handle.
        unsafe { self.device.gl().delete_program(self.handle) }
    }
}
