//! A copy of a fragment shader in which a uniform picks between two legal answers, wherever GLSL
//! leaves the result open.

use std::collections::{BTreeSet, HashSet};

use super::initialising::{Constructors, initialise_variables};
use super::{in_harness, live_stage};
use crate::shader::dialects::Shader;
use crate::shader::glsl::builtins::restore_names;
use crate::shader::glsl::outline::{Outline, Scope, Storage, Variable};
use crate::shader::glsl::rewrite::Rewriter;
use crate::shader::glsl::scanner::{Kind, clean};
use crate::shader::glsl::{Code, Glsl, Refusal, Stage};

const HARNESS: &str = include_str!("../../../glsl/prelude/open-answers.glsl");

/// The built-in functions that have a domain, each with what lies outside it, and the fix.
const DOMAINS: [(&str, &str, &str); 9] = [
    (
        "pow",
        "a negative base, or 0 to the power 0",
        "write `pow(abs(x), y)` for an even power, or else `pow(max(x, 0.0001), y)`",
    ),
    ("sqrt", "a negative number", "write `sqrt(max(x, 0.0))`"),
    (
        "inversesqrt",
        "a number that is not above 0",
        "write `inversesqrt(max(x, 0.0001))`",
    ),
    ("log", "a negative number", "write `log(max(x, 0.0001))`"),
    ("log2", "a negative number", "write `log2(max(x, 0.0001))`"),
    (
        "asin",
        "a number beyond -1 to 1",
        "write `asin(clamp(x, -1.0, 1.0))`",
    ),
    (
        "acos",
        "a number beyond -1 to 1",
        "write `acos(clamp(x, -1.0, 1.0))`",
    ),
    (
        "atan",
        "0 and 0",
        "take another branch where both are 0, or add 0.0001 to x",
    ),
    (
        "normalize",
        "a vector of length 0",
        "write `v / max(length(v), 0.0001)`",
    ),
];

/// A place where GLSL leaves the result open. Its number is its index.
pub struct Site {
    /// In the fragment stage's own text, counted from 0.
    pub line: usize,
    pub message: String,
    pub fix: &'static str,
    /// Whether most GPUs agree on it all the same. Such sites come last.
    pub is_usually_agreed: bool,
}

pub fn instrument(shader: &Shader, glsl: Glsl) -> Result<(Code, Vec<Site>), Refusal> {
    let code = live_stage(shader, glsl, Stage::Fragment)?;
    let outline = Outline::of(code.split()[1]);
    let mut instrumenter = Instrumenter {
        text: Rewriter::new(&outline),
        sites: Vec::new(),
        used: BTreeSet::new(),
    };
    let computed = computed_positions(&outline);
    for &position in &computed {
        instrumenter.call(position);
        instrumenter.division(position);
    }
    instrumenter.function_ends();
    let unset_globals = match shader.dialect.always_starts_at_zero() {
        true => String::new(),
        false => instrumenter.variables(),
    };
    for &position in &computed {
        instrumenter.smoothstep(position);
    }

    let mut harness = format!("#define QFX_UNSET_GLOBALS {unset_globals}\n");
    for name in instrumenter.used {
        harness += &format!("#define QFX_USES_{name}\n");
    }
    harness += &clean(HARNESS);
    let body = instrumenter.text.finish();
    Ok((in_harness(&code, &body, &harness), instrumenter.sites))
}

/// The positions in functions, without those where a constant must stand.
fn computed_positions(outline: &Outline) -> Vec<usize> {
    let mut constant = HashSet::new();
    for variable in &outline.variables {
        constant.extend(variable.array.clone().unwrap_or_default());
        if matches!(variable.storage, Some((Storage::Const, _))) {
            constant.extend(variable.initialiser.clone().unwrap_or_default());
        }
    }
    let bodies = outline.functions.iter().map(|found| outline.body_of(found));
    let positions = bodies.flatten();
    positions.filter(|at| !constant.contains(at)).collect()
}

struct Instrumenter<'a> {
    text: Rewriter<'a>,
    sites: Vec<Site>,
    /// The harness's functions that are called, without their `qfx_`.
    used: BTreeSet<&'a str>,
}

impl<'a> Instrumenter<'a> {
    /// Returns the new site's number as GLSL.
    fn add_site(&mut self, position: usize, message: String, fix: &'static str) -> String {
        let line = self.text.outline.line(position);
        add_site(&mut self.sites, line, message, fix)
    }

    /// Whether a built-in function of this name is called here.
    fn is_call(&self, position: usize, name: &str) -> bool {
        let outline = self.text.outline;
        [outline.at(position), outline.at(position + 1)] == [name, "("]
            && outline.function(name).is_none()
    }

    fn redirect(&mut self, call: usize, site: &str) {
        self.used.insert(self.text.outline.at(call));
        self.text.append(call + 1, &format!("{site}, "));
        self.text.words[call] = format!("qfx_{}", self.text.outline.at(call)).into();
    }

    /// The comma after a call's first argument.
    fn first_comma(&self, call: usize) -> Option<usize> {
        let outline = self.text.outline;
        let end = outline.find_outside_brackets(call + 2, &[",", ")"]);
        (outline.at(end) == ",").then_some(end)
    }

    fn call(&mut self, position: usize) {
        let found = DOMAINS
            .iter()
            .find(|(name, ..)| self.is_call(position, name));
        let Some(&(name, outside, fix)) = found else {
            return;
        };
        if name != "atan" || self.first_comma(position).is_some() {
            let site = self.add_site(position, format!("`{name}` is given {outside}"), fix);
            self.redirect(position, &site);
        }
    }

    fn smoothstep(&mut self, position: usize) {
        if self.is_call(position, "smoothstep") {
            let message = "the first edge of `smoothstep` is above the second".into();
            let site = self.add_site(position, message, "write `1.0 - smoothstep(low, high, x)`");
            self.redirect(position, &site);
            let index = self.sites.len() - 1;
            self.sites[index].is_usually_agreed = true;
        }
    }

    fn division(&mut self, position: usize) {
        let outline = self.text.outline;
        // The token before the divisor, and the one after it.
        let (before, after) = match [outline.at(position), outline.at(position + 1)] {
            ["/", "="] => {
                let end = outline.find_outside_brackets(position + 2, &[";", ",", ")", "]", ":"]);
                (position + 1, end)
            }
            ["/", _] => (position, outline.operand_end(position + 1) + 1),
            _ if self.is_call(position, "mod") => match self.first_comma(position) {
                Some(comma) => (comma, outline.closing(position + 1)),
                None => return,
            },
            _ => return,
        };
        let is_literal =
            |at: usize| outline.tokens[at].kind != Kind::Word && outline.at(at).parse() != Ok(0.0);
        let is_stepped = [after, after + 1].map(|at| outline.at(at));
        if after >= outline.tokens.len()
            || (before + 1..after).all(is_literal)
            || matches!(is_stepped, ["+", "+"] | ["-", "-"])
        {
            return;
        }
        let message = "a division by zero gives a NaN or an infinity".into();
        let site = self.add_site(
            position,
            message,
            "divide by `max(x, 0.0001)`, or test for 0 first",
        );
        self.used.insert("divisor");
        self.text.append(before, &format!(" qfx_divisor({site}, "));
        self.text.append(after - 1, ")");
    }

    fn function_ends(&mut self) {
        let outline = self.text.outline;
        let constructors = Constructors::of(&self.text);
        for function in &outline.functions {
            let body = outline.body_of(function);
            let returns_array = outline.at(function.position - 1) == "]";
            if body.is_empty() || returns_array || ends_with_return(outline, body.start) {
                continue;
            }
            let (end, name) = (body.end - 1, restore_names(function.name));
            let value = constructors.filled(function.return_type, || {
                let message = format!("`{name}` ends without `return`");
                let site = self.add_site(end, message, "return a value on every path");
                format!("qfx_unset({site})")
            });
            if let Some(value) = value {
                self.text.prepend(end, &format!("return {value}; "));
            }
        }
    }

    /// Returns the calls that set the globals.
    fn variables(&mut self) -> String {
        let outline = self.text.outline;
        initialise_variables(&mut self.text, &mut |variable: &Variable| {
            let name = restore_names(variable.name);
            let (message, fix) = match variable.scope {
                Scope::Parameter(_) => (
                    format!("the `out` parameter `{name}` is read or returned before it is set"),
                    "write `inout` to keep the caller's value, or set it first",
                ),
                _ => (
                    format!("`{name}` is read before it is set"),
                    "give it a first value, such as 0",
                ),
            };
            let line = outline.line(variable.position);
            format!(
                "qfx_unset({})",
                add_site(&mut self.sites, line, message, fix)
            )
        })
    }
}

fn add_site(sites: &mut Vec<Site>, line: usize, message: String, fix: &'static str) -> String {
    sites.push(Site {
        line,
        message,
        fix,
        is_usually_agreed: false,
    });
    format!("{}.0", sites.len() - 1)
}

/// Whether one of a block's own statements is a `return`.
fn ends_with_return(outline: &Outline, brace: usize) -> bool {
    let mut start = brace + 1;
    while start < outline.closing(brace) && outline.at(start) != "return" {
        start = outline.statement_end(start).max(start) + 1;
    }
    outline.at(start) == "return"
}
