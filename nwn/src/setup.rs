//! What a project says about the builder's copy of the game, and where that is otherwise to be found.

use std::path::{Path, PathBuf};
use std::{env, fs};

use encoding_rs::Encoding;

use crate::Error;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Setup {
    /// How the module's text is written, if not in Windows-1252.
    pub code_page: Option<&'static Encoding>,
    /// Where the game is installed, if not where `NWN_ROOT` says or Steam puts it.
    pub game: Option<PathBuf>,
}

impl Setup {
    pub(crate) fn encoding(&self) -> &'static Encoding {
        self.code_page.unwrap_or(encoding_rs::WINDOWS_1252)
    }

    /// The installed game, if there is one. It is an error if the project names a folder that is not it.
    pub(crate) fn find_game(&self) -> Result<Option<PathBuf>, Error> {
        const INDEX: &str = "data/nwn_base.key";
        match &self.game {
            Some(game) if game.join(INDEX).is_file() => Ok(Some(game.clone())),
            Some(game) => {
                let message =
                    format!("`game` in bhv.toml names this folder, but the game is not there: it has no `{INDEX}`");
                Err(Error::new(game, message))
            }
            None => {
                let in_steam = steam_libraries().into_iter().map(|it| it.join("steamapps/common/Neverwinter Nights"));
                Ok(variable("NWN_ROOT").into_iter().chain(in_steam).find(|game| game.join(INDEX).is_file()))
            }
        }
    }

    /// Where the game looks for hak packs, in order.
    pub(crate) fn hak_folders(&self) -> Vec<PathBuf> {
        let usual = documents().map(|documents| documents.join("Neverwinter Nights"));
        let user = variable("NWN_HOME").or_else(|| variable("NWN_USER_DIRECTORY")).or(usual);
        let mut folders = Vec::from_iter(user.map(|user| user.join(hak_alias(&user).unwrap_or("hak".into()))));
        folders.extend(self.find_game().ok().flatten().map(|game| game.join("data/hk")));
        folders
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Windows lets its user, or OneDrive, move this folder anywhere.
#[cfg(windows)]
fn documents() -> Option<PathBuf> {
    known_folders::get_known_folder_path(known_folders::KnownFolder::Documents)
}

#[cfg(not(windows))]
fn documents() -> Option<PathBuf> {
    Some(env::home_dir()?.join(if cfg!(target_os = "macos") { "Documents" } else { ".local/share" }))
}

/// Steam's own folder, and the others that it keeps games in, which are often on another drive.
fn steam_libraries() -> Vec<PathBuf> {
    let programs = if cfg!(windows) {
        variable("ProgramFiles(x86)")
    } else if cfg!(target_os = "macos") {
        env::home_dir().map(|home| home.join("Library/Application Support"))
    } else {
        env::home_dir().map(|home| home.join(".local/share"))
    };
    let Some(steam) = programs.map(|programs| programs.join("Steam")) else { return Vec::new() };
    let list = fs::read_to_string(steam.join("steamapps/libraryfolders.vdf")).unwrap_or_default();
    let others = list.lines().filter_map(|line| line.trim().strip_prefix("\"path\""));
    let mut libraries = vec![steam];
    libraries.extend(others.map(|quoted| quoted.trim().trim_matches('"').replace(r"\\", r"\").into()));
    libraries
}

/// The game's `nwn.ini` may move the folder of hak packs.
fn hak_alias(user: &Path) -> Option<String> {
    let bytes = fs::read(user.join("nwn.ini")).ok()?;
    let text = bhv_files::decode(&bytes).text;
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    settings.find(|(key, _)| key.trim().eq_ignore_ascii_case("HAK")).map(|(_, folder)| folder.trim().into())
}
