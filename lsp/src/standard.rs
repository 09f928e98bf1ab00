//! The standard library as read-only files, for an editor to show when the author goes to a definition.

use etcetera::BaseStrategy;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FOLDER: &str = concat!("bhv-std-", env!("CARGO_PKG_VERSION"));

/// The name that the compiler has for the file at this path, if it is one that was written here.
pub fn name_of(path: &Path) -> Option<&'static str> {
    let mut names = bhv_stdlib::SOURCES.iter().map(|source| source.path);
    names.find(|name| path.ends_with(Path::new(FOLDER).join(name)))
}

/// In the user's cache folder, or failing that the temporary one.
pub fn written(name: &str, text: &str) -> Option<PathBuf> {
    let cache = etcetera::choose_base_strategy().ok().map(|folders| folders.cache_dir());
    let mut paths = cache.into_iter().chain([env::temp_dir()]).map(|folder| folder.join(FOLDER).join(name));
    paths
        .find(|path| fs::read(path).is_ok_and(|found| found == text.as_bytes()) || write(path, text).is_ok())
        .map(|path| bhv_files::as_on_disk(&path))
}

/// Another editor's server may be reading or writing the same file.
fn write(path: &Path, text: &str) -> io::Result<()> {
    bhv_files::replace(path, |draft| {
        draft.write_all(text.as_bytes())?;
        draft.make_read_only()
    })
}
