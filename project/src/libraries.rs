//! The libraries that a project names, and those that they name in turn.

use crate::files::{manifest_in, sources_in, written_path};
use crate::manifest::WrittenPath;
use crate::{Message, Unreadable, Unsaved, Workspace};
use std::collections::VecDeque;
use std::path::PathBuf;

pub(crate) struct Library {
    pub name: String,
    /// What its files' names count from.
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    real_path: PathBuf,
}

impl Workspace {
    pub(crate) fn find_libraries(&mut self, named: Vec<(String, WrittenPath)>, unsaved: &Unsaved) -> Vec<Library> {
        let system = self.files.clone();
        let project = system.real_path(self.folder()).unwrap_or_default();
        let mut pending: VecDeque<_> = named.into_iter().map(|library| (self.folder().to_owned(), library)).collect();
        let mut libraries: Vec<Library> = Vec::new();
        while let Some((base, (name, written))) = pending.pop_front() {
            let path = written_path(&*system, &base, &written.path);
            let refuse = |why: &str| Message::error("E0804", written.place, format!("the library `{name}` {why}"));
            let real_path = match system.real_path(&path) {
                Ok(real_path) => real_path,
                Err(error) => {
                    let reason = Unreadable::among(&*system, &path, &error).to_string();
                    self.problems.push(refuse("cannot be found").help(reason));
                    continue;
                }
            };
            if let Some(earlier) = libraries.iter().find(|library| library.name == name) {
                if earlier.real_path != real_path {
                    let help = format!("it is also `{}`; give one of them another name", earlier.real_path.display());
                    self.problems.push(refuse("is named twice, with different paths").help(help));
                }
                continue;
            }
            if real_path == project {
                self.problems.push(refuse("is the project itself").help("its files see each other with no library"));
                continue;
            }
            if !system.is_folder(&real_path) {
                let folder = path.parent().unwrap_or(&base).to_owned();
                libraries.push(Library { name, folder, files: vec![path], real_path });
                continue;
            }
            let (files, unreadable) = sources_in(&*system, &path);
            self.unreadable.extend(unreadable);
            if files.is_empty() {
                self.problems.push(refuse("has no .bhv files").help("the path counts from this file's folder"));
            }
            if let Some(manifest) = manifest_in(&*system, &path) {
                let inner = self.read_manifest(&manifest, unsaved).libraries;
                pending.extend(inner.into_iter().map(|library| (path.clone(), library)));
            }
            libraries.push(Library { name, folder: path, files, real_path });
        }
        libraries
    }
}
