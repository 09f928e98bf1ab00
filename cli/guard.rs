//! Keeps a command from writing over what it reads, whatever path or link leads there.

use crate::failure::{Failure, Outcome};
use bhv_project::Workspace;
use clap::builder::{PathBufValueParser, TypedValueParser};
use std::path::{Component, Path, PathBuf};

/// How the files of a Neverwinter Nights module end. In a nasher project, `.json` may follow.
const GAME_EXTENSIONS: [&str; 19] = [
    "mod", "nwm", "hak", "erf", "ifo", "are", "git", "nss", "ncs", "ndb", "utc", "utd", "ute", "uti", "utm", "utp",
    "uts", "utt", "utw",
];

/// Reads the path of an output. In `new/../old`, `new` would be made only after `old` had been looked for and missed.
pub fn output_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| {
        if !path.components().any(|part| part == Component::ParentDir) {
            return path;
        }
        let mut direct = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir && direct.file_name().is_some() && !direct.exists() {
                direct.pop();
            } else {
                direct.push(part);
            }
        }
        if direct.as_os_str().is_empty() { ".".into() } else { direct }
    })
}

/// The files that one command has a use for.
#[derive(Default)]
pub struct Guard {
    /// Each with what it is, in words.
    taken: Vec<(PathBuf, &'static str)>,
    has_module: bool,
}

impl Guard {
    /// Guards the project's sources, libraries, settings and learned tables.
    pub fn of(workspace: &Workspace) -> Guard {
        let paths = workspace.documents().filter_map(|document| workspace.disk_path(document));
        Guard { taken: paths.map(|path| (path.to_owned(), "one of the project's files")).collect(), has_module: false }
    }

    /// The same, and its game module.
    pub fn with_module(workspace: &Workspace) -> Guard {
        let mut guard = Guard::of(workspace);
        guard.reads(workspace.module_path(), "the project's game module");
        guard.has_module = workspace.module_path().is_some();
        guard
    }

    pub fn reads(&mut self, path: Option<&Path>, what: &'static str) {
        self.taken.extend(path.map(|path| (path.to_owned(), what)));
    }

    /// Refuses an output that is read, or is another output. One whose name the user chose may not be of a sort that
    /// projects are made of either, since a later command would read it.
    pub fn writes(&mut self, output: Option<&Path>) -> Outcome {
        let Some(output) = output.filter(|output| output.is_file() || !output.exists()) else { return Ok(()) };
        self.check(output)?;
        for path in [output, &real(output)] {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            if bhv_project::is_source(path) || name == bhv_project::MANIFEST {
                return Err(refusal(output, "the name of a project's file"));
            }
            if self.has_module && path.exists() && is_of_a_module(&name) {
                return Err(refusal(output, "a file of a game module"));
            }
        }
        self.taken.push((output.to_owned(), "another of this command's outputs"));
        Ok(())
    }

    /// Refuses an output that the command already has a use for.
    pub fn check(&self, output: &Path) -> Outcome {
        match self.taken.iter().find(|(path, _)| is_same_file(path, output)) {
            Some((_, what)) => Err(refusal(output, what)),
            None => Ok(()),
        }
    }
}

fn refusal(output: &Path, what: &str) -> Failure {
    Failure::Call(format!("`{}` is not written: it is {what}; choose another name", output.display()))
}

fn is_of_a_module(name: &str) -> bool {
    let extension = name.trim_end_matches(".json").rsplit_once('.').map(|(_, extension)| extension);
    name == "nasher.cfg" || extension.is_some_and(|extension| GAME_EXTENSIONS.contains(&extension))
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // Comparing two files opens them, which for a pipe would wait.
    match (a.is_file(), b.is_file()) {
        (true, true) => same_file::is_same_file(a, b).unwrap_or_else(|_| real(a) == real(b)),
        (false, false) => is_same_name(&real(a), &real(b)),
        _ => false,
    }
}

/// Of files that do not exist yet, so that the disk cannot be asked.
fn is_same_name(a: &Path, b: &Path) -> bool {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    a == b || ignores_case && a.to_string_lossy().to_lowercase() == b.to_string_lossy().to_lowercase()
}

/// With every link followed, as far as the path exists.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for known in path.ancestors() {
        if let (Ok(mut real), Ok(rest)) = (bhv_files::real_path(known), path.strip_prefix(known)) {
            real.extend(rest);
            return real;
        }
    }
    path
}
