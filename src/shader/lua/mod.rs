//! Finds LÖVE shaders in the long strings of a Lua file. No Lua is run.

mod program;
mod tokens;

use std::path::Path;

use anyhow::{Result, bail};

use self::program::LuaProgram;
use self::tokens::tokenize;
use super::dialects::{self, Dialect};
use super::outline::{Outline, Storage};
use super::{NotAShader, Part, Source, Stage, limits};
use crate::system::files;

/// A long string that holds a LÖVE shader, or a piece of one.
struct Candidate {
    part: Part,
    /// How its program changes it before LÖVE sees it, if it does.
    completion: Option<&'static str>,
    /// The `newShader` call that takes it, by the place of that call in the file.
    call: Option<usize>,
}

pub struct LuaFile {
    name: String,
    candidates: Vec<Candidate>,
    /// The lines of the shaders that are in quotes, counted from 0.
    quoted_lines: Vec<usize>,
}

impl LuaFile {
    pub fn read(path: &Path) -> Result<LuaFile> {
        Ok(LuaFile::parse(
            &path.display().to_string(),
            &files::read_bytes(path, limits::LUA_FILE_MIB)?,
        ))
    }

    pub fn parse(name: &str, lua: &[u8]) -> LuaFile {
        let tokens = tokenize(lua);
        let program = LuaProgram::new(lua, &tokens);
        let (mut candidates, mut quoted_lines) = (Vec::new(), Vec::new());
        let (mut counted, mut lines_before) = (0, 0);
        for (index, token) in tokens.iter().enumerate() {
            let contents = match (&token.long_string, program.text(index)) {
                (Some(contents), _) => contents.clone(),
                (None, quoted @ [b'"' | b'\'', ..]) if quoted.contains(&b'{') => {
                    token.range.clone()
                }
                _ => continue,
            };
            lines_before += count_lines(&lua[counted..contents.start]);
            counted = contents.start;
            let part = Part {
                lines_before,
                ..Part::from_bytes(name, lua[contents].into())
            };
            match token.long_string {
                _ if dialects::love_stages(&part) == [false; 2] => {}
                None => quoted_lines.push(lines_before),
                Some(_) => candidates.push(Candidate {
                    completion: program.completion(index, &part),
                    call: program.call_that_takes(index),
                    part,
                }),
            }
        }
        LuaFile {
            name: name.into(),
            candidates,
            quoted_lines,
        }
    }

    /// Why each shader that is not in a long string is left out.
    pub fn quoted_shaders(&self) -> impl Iterator<Item = String> {
        self.quoted_lines.iter().map(|index| {
            format!(
                "{}:{}: this shader is in quotes; quadfx reads those between [[ and ]]",
                self.name,
                index + 1
            )
        })
    }

    pub fn shader_count(&self) -> usize {
        self.candidates.len()
    }

    /// The shader in the string of this number, which counts from 1.
    pub fn source(&self, number: usize) -> Result<Source> {
        let (name, count) = (&self.name, self.candidates.len());
        let Some(Candidate {
            part,
            completion,
            call,
        }) = self.candidates.get(number.wrapping_sub(1))
        else {
            if count == 0 {
                bail!(NotAShader(format!(
                    "{name} has no long string, [[...]], that holds a LÖVE shader"
                )));
            }
            bail!("{name} has {count} shader(s), numbered from 1, so there is no {name}:{number}");
        };
        if let Some(how) = completion {
            bail!(NotAShader(format!(
                "{name}:{}: its program completes this shader at run time, {how}, and quadfx runs no Lua; \
                 print the finished text to a .glsl file, and give that",
                part.line_number(0)
            )));
        }
        limits::check_size(part)?;
        let love = Dialect::named("love").ok();
        match self.vertex_stage_for(part, *call) {
            Some(vertex) => Source::from_pair(vertex.clone(), part.clone(), love),
            None => Source::from_text(part.clone(), love),
        }
    }

    /// `newShader` also takes the two stages as two strings. They belong together if one call takes
    /// both, or else if they share a varying.
    fn vertex_stage_for(&self, pixel: &Part, call: Option<usize>) -> Option<&Part> {
        let varyings = |part: &Part| -> Vec<String> {
            Outline::of(&part.cleaned)
                .globals(Storage::Varying)
                .map(|varying| varying.name.into())
                .collect()
        };
        let has_only = |part: &Part, stage| {
            dialects::love_stages(part) == [stage == Stage::Vertex, stage == Stage::Fragment]
        };
        if !has_only(pixel, Stage::Fragment) {
            return None;
        }
        let whole = || {
            self.candidates
                .iter()
                .filter(|other| other.completion.is_none())
        };
        let is_vertex = |part: &&Part| has_only(part, Stage::Vertex);
        let in_call = whole().filter(|other| call.is_some() && other.call == call);
        let wanted = varyings(pixel);
        match in_call.map(|other| &other.part).find(is_vertex) {
            Some(vertex) => return Some(vertex),
            None if wanted.is_empty() => return None,
            None => {}
        }
        let fitting = whole()
            .map(|other| &other.part)
            .filter(is_vertex)
            .filter(|part| varyings(part).iter().any(|name| wanted.contains(name)));
        fitting.min_by_key(|part| part.lines_before.abs_diff(pixel.lines_before))
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    let ends_line = |(index, &byte): (usize, &u8)| {
        byte == b'\n' || (byte == b'\r' && bytes.get(index + 1) != Some(&b'\n'))
    };
    bytes
        .iter()
        .enumerate()
        .filter(|&pair| ends_line(pair))
        .count()
}
