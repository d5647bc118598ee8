//! Finds the picture in a GameMaker sprite.

use std::path::{Path, PathBuf};

use crate::system::files;

const LIMIT_MIB: u64 = 16;

/// The first frame of the sprite with this folder or `.yy`. Any other path has none.
pub fn first_frame(path: &Path) -> Option<PathBuf> {
    let resource = match path {
        folder if folder.is_dir() => files_in(folder, "yy").next()?,
        file if files::has_extension(file, "yy") => file.into(),
        _ => return None,
    };
    // Each frame is a PNG beside the `.yy`, which lists their names in order.
    let text = files::read_text(&resource, LIMIT_MIB).ok()?;
    let (_, frames) = text.split_once("\"frames\"")?;
    let listed = files_in(resource.parent()?, "png")
        .filter_map(|picture| Some((frames.find(picture.file_stem()?.to_str()?)?, picture)));
    listed.min().map(|(_, picture)| picture)
}

fn files_in(folder: &Path, extension: &str) -> impl Iterator<Item = PathBuf> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten();
    let paths = entries
        .flatten()
        .map(|entry| folder.join(entry.file_name()));
    paths.filter(|path| files::has_extension(path, extension))
}
