//! The changes that make another version of GLSL read a shader as its engine or site did.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::shader::glsl::builtins::{self, RENAMED, variable_name};
use crate::shader::glsl::initial_values::plain_initials;
use crate::shader::glsl::outline::{Storage, Variable};
use crate::shader::glsl::rewrite::Rewriter;
use crate::shader::glsl::scanner::Kind;
use crate::shader::glsl::types::{Scalar, ValueType};
use crate::shader::glsl::{Glsl, Stage};

const PRECISIONS: [&str; 3] = ["lowp", "mediump", "highp"];

impl<'a> Rewriter<'a> {
    /// Renames what the shader declares under a name that the driver keeps for itself.
    ///
    /// On desktop GL one overload of a built-in function hides all the others, so this returns
    /// functions that give those back under the new name.
    pub fn rename_clashes(&mut self) -> String {
        let outline = self.outline;
        let variables: HashSet<&str> = outline
            .variables
            .iter()
            .map(|variable| variable.name)
            .collect();
        // Where each function or struct is first declared. An earlier call means the built-in.
        let mut callables: HashMap<&str, usize> = outline.structs.iter().copied().collect();
        let mut hidden = BTreeMap::new();
        for function in &outline.functions {
            if *callables.entry(function.name).or_insert(function.position) == function.position {
                let signatures = builtins::signatures(function.name);
                hidden.extend((!signatures.is_empty()).then_some((function.name, signatures)));
            }
            if let Some(signatures) = hidden.get_mut(function.name) {
                signatures.retain(|signature| signature[1..] != function.parameter_types);
            }
        }
        for (position, token) in outline.tokens.iter().enumerate() {
            if !builtins::is_newer(token.text) && !hidden.contains_key(token.text) {
                continue;
            }
            let callable = callables.get(token.text);
            let is_the_shaders = match outline.at(position + 1) {
                "(" => callable.is_some_and(|&declared| declared <= position),
                _ => {
                    builtins::is_newer(token.text)
                        && (callable.is_some() || variables.contains(token.text))
                }
            };
            if is_the_shaders {
                self.words[position] = format!("{RENAMED}{}", token.text).into();
            }
        }
        let forwarder = |name: &str, signature: &[&str]| {
            let arguments = &["a", "b", "c"][..signature.len() - 1];
            let parameters = signature[1..]
                .iter()
                .zip(arguments)
                .map(|(kind, name)| format!("{kind} {name}"));
            let (parameters, arguments) = (
                parameters.collect::<Vec<_>>().join(", "),
                arguments.join(", "),
            );
            format!(
                "{} {RENAMED}{name}({parameters}) {{ return {name}({arguments}); }}\n",
                signature[0]
            )
        };
        hidden
            .iter()
            .flat_map(|(name, all)| all.iter().map(|signature| forwarder(name, signature)))
            .collect()
    }

    /// Makes room for the prelude's `main`, which calls the shader's if that is its entry point.
    pub fn rename_main(&mut self, is_entry: bool) {
        if is_entry {
            self.rename("main", "qfx_main");
        } else {
            self.rename("main", &format!("{RENAMED}main"));
        }
    }

    /// Removes every precision, so that ES computes what desktop GL does.
    pub fn drop_precisions(&mut self) {
        let outline = self.outline;
        for position in
            (0..outline.tokens.len()).filter(|&position| PRECISIONS.contains(&outline.at(position)))
        {
            if outline.at(position.wrapping_sub(1)) == "precision"
                && outline.at(position + 2) == ";"
            {
                self.remove(position - 1..position + 3);
            } else {
                self.remove(position..position + 1);
            }
        }
    }

    /// Writes each keyword and texture function as `glsl` spells it.
    pub fn respell(&mut self, glsl: Glsl, stage: Stage) {
        let outline = self.outline;
        let (modern, is_vertex) = (glsl.is_modern(), stage == Stage::Vertex);
        for (position, token) in outline.tokens.iter().enumerate() {
            let is_call = outline.at(position + 1) == "(";
            let spelling = match token.text {
                _ if self.words[position] != token.text => continue,
                "gl_FragColor" => "qfx_Targets[0]",
                "gl_FragData" => "qfx_Targets",
                "attribute" if modern => "in",
                "varying" if modern && is_vertex => "out",
                "varying" if modern => "in",
                "texture2D" if modern => "texture",
                "texture2DProj" if modern => "textureProj",
                "texture2DLod" | "texture2DLodEXT" if modern => "textureLod",
                "texture2DGradEXT" if modern => "textureGrad",
                "texture" if !modern && is_call => "texture2D",
                "textureLod" | "texture2DLod" | "texture2DLodEXT" if !modern && is_call => {
                    "QFX_TEXTURE_LOD"
                }
                number
                    if token.kind == Kind::Number
                        && glsl.is_es()
                        && !number.contains(['x', 'X']) =>
                {
                    number.trim_end_matches(['f', 'F'])
                }
                _ => continue,
            };
            self.words[position] = spelling.into();
        }
    }

    /// Turns a fragment shader's own `out` variables into plain ones, and names the one shown.
    pub fn capture_output(&mut self) -> Option<String> {
        let outputs: Vec<_> = self.outline.globals(Storage::Out).collect();
        for (_, qualifier) in outputs.iter().flat_map(|output| output.storage) {
            self.replace(qualifier, "");
        }
        let outline = self.outline;
        // Without a version, an `out` variable beside `gl_FragColor` is a leftover of another host.
        if !outline.has_version() && outline.words().contains("gl_FragColor") {
            return None;
        }
        let location = |output: &&&Variable| {
            output
                .storage
                .and_then(|(_, qualifier)| outline.at(qualifier.checked_sub(2)?).parse::<u8>().ok())
        };
        let first = outputs
            .iter()
            .min_by_key(|output| location(output).unwrap_or(0))?;
        let name = variable_name(first.name) + if first.array.is_some() { "[0]" } else { "" };
        Some(if first.type_name == "vec3" {
            format!("vec4({name}, 1.0)")
        } else {
            name.into()
        })
    }

    /// Adapts the qualifiers and initialisers of inputs, outputs and uniforms to `glsl`.
    pub fn adapt_globals(&mut self, glsl: Glsl, stage: Stage, keeps_precisions: bool) {
        let outline = self.outline;
        let plain = plain_initials(outline);
        let formulas = outline
            .globals(Storage::Uniform)
            .filter(|uniform| uniform.initialiser.is_some() && !plain.contains_key(uniform.name));
        let fixed: HashSet<usize> = formulas
            .flat_map(|uniform| uniform.storage)
            .map(|(_, qualifier)| qualifier)
            .collect();
        for variable in &outline.variables {
            let Some((storage, qualifier)) = variable
                .storage
                .filter(|(storage, _)| variable.is_global(*storage))
            else {
                continue;
            };
            // Locations are ours to choose: this drops `layout(location = N)`.
            if let Some(layout) = qualifier
                .checked_sub(6)
                .filter(|&start| outline.at(start) == "layout")
            {
                self.remove(layout..qualifier);
            }
            match storage {
                Storage::In | Storage::Out
                    if !glsl.is_modern() && !self.words[qualifier].is_empty() =>
                {
                    let is_attribute = storage == Storage::In && stage == Stage::Vertex;
                    self.words[qualifier] =
                        if is_attribute { "attribute" } else { "varying" }.into();
                }
                // ES has no initial values. We send plain numbers ourselves; a formula stays fixed.
                Storage::Uniform if keeps_precisions => {}
                Storage::Uniform if glsl.is_es() && fixed.contains(&qualifier) => {
                    self.words[qualifier] = "".into()
                }
                Storage::Uniform if glsl.is_es() => {
                    self.remove(variable.initialiser.clone().unwrap_or_default());
                    // A matrix keeps its precision, because it places the vertices.
                    let kind = ValueType::named(variable.type_name);
                    if kind.is_some_and(|kind| kind.scalar != Scalar::Bool && kind.columns == 1) {
                        self.words[qualifier] = "uniform QFX_SHARED".into();
                    }
                }
                _ => {}
            }
        }
    }

    /// Removes the directives that cannot follow a prelude or are not for the driver, and returns the extensions asked for.
    pub fn lift_directives(&mut self) -> Vec<&'a str> {
        let mut extensions = Vec::new();
        for directive in &self.outline.directives {
            match (directive.name, directive.subject) {
                ("extension", name) if name.starts_with("GL_") => extensions.push(name),
                ("extension" | "version" | "line" | "pragma", _) => {}
                _ => continue,
            }
            self.remove(directive.tokens.clone());
        }
        extensions
    }
}
