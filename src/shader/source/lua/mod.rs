//! Finds LÖVE shaders in the strings of a Lua file. No Lua is run.

mod completion;
mod scan;
pub(super) mod tokens;

pub use completion::Completion;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use self::scan::GlslString;
use super::project::LoveConfig;
use super::{Part, Source};
use crate::shader::glsl::limits;
use crate::shader::glsl::outline::{Outline, Storage};
use crate::system::files::{self, Stamp};

pub struct LuaFile {
    name: String,
    shaders: Vec<GlslString>,
    config: LoveConfig,
}

impl LuaFile {
    /// The shaders of one file are mostly asked for in a row, so the last file is kept.
    pub fn read(path: &Path) -> Result<Rc<LuaFile>> {
        thread_local! {
            static LAST: RefCell<Option<(Stamp, Rc<LuaFile>)>> = const { RefCell::new(None) };
        }
        let stamp = Stamp::of(path);
        if let Some((_, file)) = LAST
            .with_borrow(Clone::clone)
            .filter(|last| last.0 == stamp)
        {
            return Ok(file);
        }
        let lua = files::read_bytes(path, limits::LUA_FILE_MIB)?;
        let mut file = LuaFile::parse(&path.display().to_string(), &lua);
        if !file.shaders.is_empty() {
            file.config = LoveConfig::of_game_with(path);
        }
        let file = Rc::new(file);
        LAST.set(Some((stamp, file.clone())));
        Ok(file)
    }

    pub fn parse(name: &str, lua: &[u8]) -> LuaFile {
        let mut shaders = scan::find_strings(name, lua);
        shaders.retain(|GlslString { part, call, .. }| {
            let is_given_whole = call.is_some() && !part.completion.is_joined;
            has_entry(part) || part.has_love_12_entry() || is_given_whole
        });
        // Saved files name shaders by number, and long strings with an entry point count first.
        shaders.sort_by_key(|string| !(string.is_long && has_entry(&string.part)));
        LuaFile {
            name: name.into(),
            shaders,
            config: LoveConfig::default(),
        }
    }

    pub fn shader_count(&self) -> usize {
        self.shaders.len()
    }

    /// The shader of this number, which counts from 1.
    pub fn source(&self, number: usize) -> Result<Source> {
        let (name, count) = (&self.name, self.shaders.len());
        ensure!(count > 0, "{name} has no string that holds a LÖVE shader");
        let Some(string) = self.shaders.get(number.wrapping_sub(1)) else {
            bail!("{name} has {count} shader(s), numbered from 1, so there is no {name}:{number}");
        };
        ensure!(
            string.part.bytes.len() as u64 <= limits::FILE_MIB << 20,
            "{name}:{}: the shader is larger than the limit of {} MiB",
            string.part.lines_before + 1,
            limits::FILE_MIB
        );
        Ok(Source {
            love_config: self.config,
            ..Source::new(string.part.clone(), self.vertex_stage_for(string).cloned())
        })
    }

    /// `newShader` also takes the two stages as two strings. They belong together if one call takes
    /// both, or else if they share a varying.
    fn vertex_stage_for(&self, pixel: &GlslString) -> Option<&Part> {
        if pixel.part.has_vertex_entry() || pixel.part.pixel_entry().is_none() {
            return None;
        }
        let vertex_stages = self
            .shaders
            .iter()
            .filter(|other| other.part.has_vertex_entry() && other.part.pixel_entry().is_none());
        let wanted = varyings(&pixel.part);
        if pixel.call.is_some() {
            let mut candidates = vertex_stages.clone();
            if let Some(vertex) = candidates.find(|other| other.call == pixel.call) {
                return Some(&vertex.part);
            }
        }
        if wanted.is_empty() {
            return None;
        }
        vertex_stages
            .map(|vertex| &vertex.part)
            .filter(|part| varyings(part).iter().any(|name| wanted.contains(name)))
            .min_by_key(|part| part.lines_before.abs_diff(pixel.part.lines_before))
    }
}

fn has_entry(part: &Part) -> bool {
    part.has_vertex_entry() || part.pixel_entry().is_some()
}

fn varyings(part: &Part) -> Vec<&str> {
    let outline = Outline::of(&part.cleaned);
    let varyings = outline.globals(Storage::Varying);
    varyings.map(|varying| varying.name).collect()
}
