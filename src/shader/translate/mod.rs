//! The text for a driver.

mod globals;
mod initialising;
pub mod loop_counter;
pub mod open_answers;
mod portable;
mod prelude;
mod repairs;

use super::dialects::{Arithmetic, Attribute, Build, Shader};
use super::glsl::outline::{Outline, Storage, Variable};
use super::glsl::rewrite::Rewriter;
use super::glsl::{Code, Glsl, MARKER, Refusal, Stage};

#[derive(Clone)]
pub struct Translation {
    pub vertex: Code,
    pub fragment: Code,
    /// Attribute names by location. Those from 3 on get no data, and read (0, 0, 0, 1).
    pub attributes: Vec<Option<String>>,
}

impl Translation {
    pub fn code(&self, stage: Stage) -> &Code {
        match stage {
            Stage::Vertex => &self.vertex,
            Stage::Fragment => &self.fragment,
        }
    }
}

/// The text that a driver with this GLSL is given.
pub fn translate(shader: &Shader, glsl: Glsl) -> Result<Translation, Refusal> {
    let vertex = stage_code(shader, glsl, Stage::Vertex)?;
    let fragment = match shader.arithmetic {
        Arithmetic::OpenAnswers => open_answers::instrument(shader, glsl)?.0,
        _ => stage_code(shader, glsl, Stage::Fragment)?,
    };
    Ok(Translation {
        attributes: locate_attributes(&Outline::of(&vertex.text), shader),
        vertex,
        fragment,
    })
}

fn stage_code(shader: &Shader, glsl: Glsl, stage: Stage) -> Result<Code, Refusal> {
    match shader.dialect.port {
        Some(port) => portable::translate(shader, port, glsl, stage),
        // LÖVE would use 1.20 on 3.1, and a real GPU without `highp` has no macro for it.
        None if matches!(glsl, Glsl::V140 | Glsl::Es100Mediump) || shader.is_zeroed => {
            live_stage(shader, glsl, stage)
        }
        None => Ok(shader.wrap(Build::for_drawing(glsl), stage, shader.body(stage))),
    }
}

/// Like [`stage_code`], but the shader's own lines are sure to be preprocessed.
fn live_stage(shader: &Shader, glsl: Glsl, stage: Stage) -> Result<Code, Refusal> {
    if shader.dialect.port.is_some() {
        return stage_code(shader, glsl, stage);
    }
    let build = Build::for_drawing(glsl);
    let live = shader.live_code(build, stage)?;
    let outline = Outline::of(live.split()[1]);
    let mut body = Rewriter::new(&outline);
    // GLSL 1.40 keeps more names for itself than 1.20 does.
    let forwarders = match glsl {
        Glsl::V140 => body.rename_clashes().replace('\n', " "),
        _ => String::new(),
    };
    if shader.is_zeroed {
        initialising::initialise_variables(&mut body, &mut |_| "0".into());
    }
    let mut code = shader.wrap(build, stage, &format!("{forwarders}\n{}", body.finish()));
    code.shader_lines.start += 1;
    Ok(code)
}

/// A copy of `code` with another body, inside a harness whose `main` calls the code's own.
fn in_harness(code: &Code, body: &str, harness: &str) -> Code {
    let [before, _, after] = code.split();
    let (version, before) = before.split_once('\n').unwrap_or_default();
    let (start, end) = harness.split_once(MARKER).unwrap_or_default();
    let macros = "#define QFX_INSTRUMENTED\n#define main qfx_shader_main";
    let prelude = format!("{version}\n{macros}\n{before}{start}{MARKER}{after}{end}");
    Code::new(&prelude, body)
}

fn locate_attributes(vertex: &Outline, shader: &Shader) -> Vec<Option<String>> {
    let inputs = vertex
        .globals(Storage::Attribute)
        .chain(vertex.globals(Storage::In));
    let mut locations = vec![None; 3];
    let mut others: Vec<&Variable> = Vec::new();
    for input in inputs {
        // Our own vertex stages have the same names in every dialect.
        let attribute = match input.name {
            "qfx_Position" => Some(Attribute::Position),
            "qfx_TexCoord" => Some(Attribute::TexCoord),
            "qfx_Color" => Some(Attribute::Color),
            name => (shader.dialect.attribute)(name),
        };
        match attribute.map(|attribute| &mut locations[attribute as usize]) {
            Some(free @ None) => *free = Some(input.name.to_owned()),
            _ => others.push(input),
        }
    }
    // Where the names do not tell, the position comes first and the coordinates next. LÖVE gives
    // a sprite's attributes by their names alone.
    if shader.vertex.is_some() && !shader.dialect.is_love() {
        let is_free = |input: &&Variable| {
            let name = input.name.to_lowercase();
            !name.contains("norm") && !name.contains("col") && !name.contains("tangent")
        };
        for location in locations[..2].iter_mut().filter(|name| name.is_none()) {
            let index = others.iter().position(is_free);
            *location = index.map(|index| others.remove(index).name.to_owned());
        }
    }
    locations.extend(others.iter().map(|input| Some(input.name.to_owned())));
    locations
}
