//! The hak packs that a module names. Their resources count as its own.

use std::path::PathBuf;

use crate::outline::Label;
use crate::source::{INFO, Source, folder_of};
use crate::{Error, Setup};

#[derive(Default)]
pub struct Haks {
    /// In the game's order: an earlier one's resource hides a later one's, and the module's.
    pub found: Vec<Source>,
    /// Why the others were not read. The module is of use without them.
    pub warnings: Vec<String>,
    pub paths: Vec<PathBuf>,
}

impl Haks {
    pub fn of(module: &Source, setup: &Setup) -> Result<Haks, Error> {
        let mut haks = Haks::default();
        let info = module.outline(INFO)?;
        let names: Vec<&str> =
            info.list(Label::Haks).iter().chain([&info]).flat_map(|it| it.texts(Label::Hak)).collect();
        let folders = if names.is_empty() { Vec::new() } else { folders(module, setup) };
        for name in names.iter().filter(|name| !name.is_empty()) {
            let file = format!("{name}.hak");
            haks.paths.extend(folders.iter().map(|folder| folder.join(&file)).chain(find(&folders, &file)));
            let packed = || find(&folders, &file).map(|path| Source::open_hak(&path, setup));
            match module.sources_of(&file).or_else(packed) {
                Some(Ok(hak)) => haks.found.push(hak),
                Some(Err(error)) => haks.warnings.push(unread(&error)),
                None => haks.warnings.push(format!(
                    "the module uses `{}`, which was not found, so its tags and scripts are not known; \
                     set NWN_HOME to the folder that has the game's `hak` folder",
                    file.escape_debug()
                )),
            }
        }
        Ok(haks)
    }
}

pub fn unread(error: &Error) -> String {
    format!("a hak pack was not read, so its tags and scripts are not known: {error}")
}

/// The game keeps `hak` beside `modules`. A project may have it inside, or its packs beside the module.
fn folders(module: &Source, setup: &Setup) -> Vec<PathBuf> {
    let beside = folder_of(&bhv_files::real_path(&module.path).unwrap_or_else(|_| module.path.clone())).to_owned();
    let mut folders = vec![beside.join("../hak"), module.path.join("hak"), module.path.clone(), beside];
    folders.extend(setup.hak_folders());
    folders
}

fn find(folders: &[PathBuf], file: &str) -> Option<PathBuf> {
    let mut entries = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    entries.find(|entry| entry.file_name().eq_ignore_ascii_case(file)).map(|entry| entry.path())
}
