//! The values of a linked shader's uniforms, and who decides each.

pub mod interface;
pub mod setting;
mod usual_names;

pub use usual_names::Quantity;

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};

use self::interface::{Declared, Interface};
use self::setting::{Setting, Value};
use crate::base::frame::FrameInputs;
use crate::base::geometry::Size;
use crate::shader::dialects::{Dialect, UniformInputs};
use crate::shader::glsl::types::{Scalar, ValueType};
use crate::shader::{Glsl, Shader};

/// Who decides a uniform's value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// Nobody: it keeps its initial value.
    Nobody,
    /// The dialect provides it.
    Engine,
    /// Its name says what it wants.
    Name(Quantity),
    Scene,
    /// `--set` or the arrow keys, which win over all the others.
    User,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Uniform {
    /// As `--set` takes it: `tint`, `weights` or `lights[0].colour`.
    pub name: String,
    pub kind: ValueType,
    /// The components of every element that the driver kept. Matrices go column by column.
    pub values: Vec<f64>,
    /// The components that the user has set to a range or to the mouse.
    pub motions: BTreeMap<usize, Value>,
    pub owner: Owner,
    pub range: RangeInclusive<f64>,
}

impl Uniform {
    pub fn new(name: String, kind: ValueType, values: Vec<f64>) -> Uniform {
        Uniform {
            name,
            kind,
            values,
            motions: BTreeMap::new(),
            owner: Owner::Nobody,
            range: f64::MIN..=f64::MAX,
        }
    }

    pub fn setting(&self) -> Setting {
        let value = |(index, &value)| {
            self.motions
                .get(&index)
                .copied()
                .unwrap_or(Value::Fixed(value))
        };
        Setting {
            name: self.name.clone(),
            values: self.values.iter().enumerate().map(value).collect(),
        }
    }

    fn follow_motions(&mut self, time: f64, mouse: [f64; 2]) {
        for (&component, motion) in &self.motions {
            let value = motion
                .at(time, mouse)
                .clamp(*self.range.start(), *self.range.end());
            self.values[component] = match self.kind.scalar {
                Scalar::Float => value,
                Scalar::Int | Scalar::Uint => (value + 1e-9).floor(),
                Scalar::Bool => f64::from(value >= 0.5),
            };
        }
    }

    /// Shaders declare built-in uniforms with more or fewer components than the engine's.
    fn fill(&mut self, values: &[f64]) {
        for (component, value) in self.values.iter_mut().zip(values) {
            *component = *value;
        }
    }
}

/// What became of a [`Setting`] that was not wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Applied {
    Undeclared,
    OptimisedAway,
    Set,
}

pub struct Uniforms {
    dialect: &'static Dialect,
    glsl: Glsl,
    /// Whether a colour is made linear, as by LÖVE's `sendColor`.
    is_gamma_correct: bool,
    /// Counts the values that the user has set.
    pub revision: u64,
    pub interface: Interface,
    /// In the order that they were given in.
    pub all: Vec<Uniform>,
}

impl Uniforms {
    pub fn new(
        shader: &Shader,
        glsl: Glsl,
        interface: &Interface,
        mut all: Vec<Uniform>,
    ) -> Uniforms {
        let dialect = shader.dialect;
        let any_frame = FrameInputs {
            size: Size::CANVAS,
            time: 0.0,
            mouse: Size::CANVAS.rect().centre(),
            drag: None,
        };
        let inputs = UniformInputs {
            frame: &any_frame,
            textures: &[],
            glsl,
        };
        let by_name: HashMap<_, _> = interface
            .uniforms
            .iter()
            .map(|declared| (declared.name.as_str(), declared))
            .collect();
        for uniform in &mut all {
            let declared = by_name.get(root(&uniform.name));
            if let Some(initial) = declared.and_then(|declared| declared.initial.as_ref()) {
                uniform.fill(initial);
            }
            uniform.owner = match declared {
                None => Owner::Engine,
                _ if (dialect.uniform)(&uniform.name, &inputs).is_some() => Owner::Engine,
                // A value that the author declared wins over a guess from the name.
                Some(declared) if declared.is_array || declared.has_initialiser => Owner::Nobody,
                Some(_) => Quantity::wanted_by(&uniform.name, uniform.kind)
                    .map_or(Owner::Nobody, Owner::Name),
            };
        }
        Uniforms {
            dialect,
            glsl,
            is_gamma_correct: shader.is_gamma_correct,
            revision: 0,
            interface: interface.clone(),
            all,
        }
    }

    /// Brings the uniforms that follow the frame up to date.
    pub fn drive(&mut self, frame: &FrameInputs, textures: &[Size]) {
        let mouse = self.dialect.mouse(frame);
        let texture = textures
            .first()
            .copied()
            .filter(|size| size.pixels() > 0)
            .unwrap_or(frame.size);
        let glsl = self.glsl;
        let inputs = UniformInputs {
            frame,
            textures,
            glsl,
        };
        for uniform in &mut self.all {
            match uniform.owner {
                Owner::Engine => {
                    uniform
                        .fill(&(self.dialect.uniform)(&uniform.name, &inputs).unwrap_or_default());
                }
                Owner::Name(quantity) => uniform.fill(&quantity.values(frame, mouse, texture)),
                Owner::User => uniform.follow_motions(frame.time, mouse),
                Owner::Nobody | Owner::Scene => {}
            }
        }
    }

    /// Sets a value for a scene, unless the user has set it. Returns the value that holds.
    pub fn send<const N: usize>(&mut self, name: &str, values: [f64; N]) -> [f64; N] {
        let Some(uniform) = self.all.iter_mut().find(|uniform| uniform.name == name) else {
            return values;
        };
        if uniform.owner != Owner::User {
            uniform.fill(&values);
            uniform.owner = Owner::Scene;
        }
        uniform.values[..].try_into().unwrap_or(values)
    }

    /// Gives a uniform the user's value. Fails if the uniform is declared and cannot take it.
    pub fn set(&mut self, setting: &Setting) -> Result<Applied> {
        let name = &setting.name;
        let (path, first_element) = split_element(name);
        let declared = self.interface.find(root(path));
        if let Some(declared) = declared {
            check_path(name, declared, &self.interface)?;
        }
        let active = self.all.iter_mut().find(|uniform| uniform.name == path);
        // Only the driver knows the type and length of a struct's member.
        let declaration = declared.filter(|_| !path.contains('.'));
        let kind = match (&active, declaration) {
            (Some(uniform), _) => uniform.kind,
            (None, Some(declaration)) => settable_type(name, declaration)?,
            (None, None) if declared.is_some() => return Ok(Applied::OptimisedAway),
            (None, None) => return Ok(Applied::Undeclared),
        };

        let kept = active
            .as_ref()
            .map_or(1, |uniform| uniform.values.len() / kind.components());
        // A driver may drop the unused end of an array, so trust the declaration where there is one.
        let length = match declaration {
            Some(array) if array.is_array => {
                array.length.map_or(usize::MAX, |length| length.max(kept))
            }
            _ => kept,
        };
        let values = &without_colors(setting, kind, self.is_gamma_correct)?;
        check_values(name, values, kind, length)?;

        let Some(uniform) = active.filter(|_| first_element < kept) else {
            return Ok(Applied::OptimisedAway);
        };
        let (least, most) = uniform.range.clone().into_inner();
        ensure!(
            values
                .iter()
                .flat_map(|value| value.numbers())
                .all(|number| uniform.range.contains(&number)),
            "`{name}` goes from {least} to {most}"
        );
        let components = first_element * kind.components()..uniform.values.len();
        for (component, &value) in components.zip(values) {
            if let Value::Fixed(number) = value {
                uniform.values[component] = number;
                uniform.motions.remove(&component);
            } else {
                uniform.motions.insert(component, value);
            }
        }
        uniform.owner = Owner::User;
        self.revision += 1;
        Ok(Applied::Set)
    }

    /// Every name that [`Uniforms::set`] knows.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let declared = self
            .interface
            .uniforms
            .iter()
            .map(|declared| declared.name.as_str());
        declared.chain(self.all.iter().map(|uniform| uniform.name.as_str()))
    }
}

/// `lights` in `lights[0].colour`.
pub fn root(name: &str) -> &str {
    name.split(['[', '.']).next().unwrap_or(name)
}

/// Splits `weights[2]` into `weights` and 2. A name without a last index starts at element 0.
fn split_element(name: &str) -> (&str, usize) {
    let element = name
        .strip_suffix(']')
        .and_then(|name| name.rsplit_once('['));
    element
        .and_then(|(array, index)| Some((array, index.parse().ok()?)))
        .unwrap_or((name, 0))
}

/// Fails if a name such as `lights[2].colour` has an index or a member that the shader lacks.
fn check_path(name: &str, declared: &Declared, interface: &Interface) -> Result<()> {
    let variable = root(name);
    for member in name.split('.').skip(1).map(root) {
        ensure!(
            interface.fields.contains(member),
            "`{variable}` has no member `{member}`"
        );
    }
    if let Some(rest) = name[variable.len()..].strip_prefix('[') {
        let index = rest.split(']').next().unwrap_or(rest);
        let length = if declared.is_array {
            declared.length.unwrap_or(usize::MAX)
        } else {
            0
        };
        ensure!(
            index.parse().is_ok_and(|index: usize| index < length),
            "`{variable}` has no element {index}"
        );
    }
    Ok(())
}

fn settable_type(name: &str, declared: &Declared) -> Result<ValueType> {
    match ValueType::named(&declared.type_name) {
        Some(kind) => Ok(kind),
        None if declared.type_name == "sampler2D" => {
            bail!("`{name}` is an image; use --texture {name}=FILE")
        }
        None => bail!("`{name}` is a struct; set its members one by one, as in {name}.MEMBER=1"),
    }
}

/// A setting's values, with each colour as the numbers of one `vec3` or `vec4`.
fn without_colors(setting: &Setting, kind: ValueType, is_linear: bool) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    for &value in &setting.values {
        let Value::Color(color) = value else {
            values.push(value);
            continue;
        };
        let name = &setting.name;
        match kind.to_string().as_str() {
            "vec4" => {}
            "vec3" => ensure!(
                color.is_opaque(),
                "`{name}` is a vec3, which has no alpha; write #RRGGBB"
            ),
            _ => bail!("`{name}` is a {kind}, and a colour is for a vec3 or a vec4"),
        }
        let fractions = if is_linear {
            color.linear_fractions()
        } else {
            color.fractions()
        };
        values.extend(
            fractions[..kind.rows]
                .iter()
                .map(|&part| Value::Fixed(part.into())),
        );
    }
    Ok(values)
}

/// Fails unless the values fit into `length` elements of type `kind`.
fn check_values(name: &str, values: &[Value], kind: ValueType, length: usize) -> Result<()> {
    let (path, first_element) = split_element(name);
    let (count, components) = (values.len(), kind.components());
    let room = length.saturating_sub(first_element);
    if length == 1 {
        ensure!(room == 1, "`{path}` has no element {first_element}");
        ensure!(
            count == components,
            "`{name}` is a {kind} and takes {components} value(s), not {count}"
        );
    }
    ensure!(
        count.is_multiple_of(components),
        "`{name}` takes {components} values for each {kind}, not {count}"
    );
    ensure!(
        count / components <= room,
        "`{name}` takes at most {} values, not {count}",
        room * components
    );
    for value in values.iter().flat_map(|value| value.numbers()) {
        if let Err(takes) = kind.check(value) {
            bail!("`{name}` is a {kind} and takes {takes}, not {value}");
        }
    }
    Ok(())
}
