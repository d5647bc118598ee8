//! What a project's own files say of its shaders.

use std::path::Path;

use super::lua::tokens::Tokens;
use crate::system::files;

const LIMIT_MIB: u64 = 1;

/// The settings in a LÖVE game's `conf.lua` that matter to a shader.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LoveConfig {
    pub is_gamma_correct: bool,
    pub wants_love_12: bool,
}

impl LoveConfig {
    /// The game is the nearest folder above the file that has a `conf.lua` or a `main.lua`.
    pub fn of_game_with(file: &Path) -> LoveConfig {
        let file = file.canonicalize().unwrap_or_default();
        let game = file
            .ancestors()
            .find(|folder| folder.join("conf.lua").is_file() || folder.join("main.lua").is_file());
        let lua = game.and_then(|game| files::read_bytes(&game.join("conf.lua"), LIMIT_MIB).ok());
        LoveConfig::parse(&lua.unwrap_or_default())
    }

    fn parse(lua: &[u8]) -> LoveConfig {
        let words: Vec<&[u8]> = Tokens::new(lua).map(|token| token.text).collect();
        let mut config = LoveConfig::default();
        for assignment in words.windows(4) {
            match assignment {
                [b".", b"gammacorrect", b"=", value] => config.is_gamma_correct = *value == b"true",
                [b".", b"version", b"=", value] => {
                    config.wants_love_12 = value[1..].starts_with(b"12")
                }
                _ => {}
            }
        }
        config
    }
}

/// The `type` in a GameMaker shader's `.yy`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GameMakerLanguage {
    GlslEs,
    /// For Mac and Linux only.
    DesktopGlsl,
    Hlsl,
}

impl GameMakerLanguage {
    pub fn of_shader(shader: &Path) -> Option<GameMakerLanguage> {
        let resource = shader.with_extension("yy");
        if !resource.is_file() {
            return None;
        }
        // It is JSON with trailing commas, which a JSON parser refuses.
        let text = files::read_text(&resource, LIMIT_MIB).ok()?;
        let (_, after_key) = text.split_once("\"type\"")?;
        match after_key.trim_start_matches([':', ' ']).chars().next()? {
            '1' => Some(GameMakerLanguage::GlslEs),
            '2' => Some(GameMakerLanguage::DesktopGlsl),
            '3' | '4' => Some(GameMakerLanguage::Hlsl),
            _ => None,
        }
    }
}
