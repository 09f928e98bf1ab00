//! A project whose files a game holds as texts.

use super::{Unsaved, Workspace};
use crate::files::{relative_name, written_path};
use crate::manifest::WrittenPath;
use crate::{MANIFEST, MemoryFiles, Message, is_source};
use bhv_files::normalise_line_ends;
use std::path::{Path, PathBuf};

fn path_of(name: &str) -> PathBuf {
    written_path(&MemoryFiles::default(), Path::new(""), name)
}

impl Workspace {
    pub(crate) fn from_files(files: &[(&str, &str)]) -> Result<Workspace, String> {
        let mut texts = Unsaved::new();
        for (name, text) in files {
            let text = normalise_line_ends(text.trim_start_matches('\u{feff}'));
            if texts.insert(path_of(name), text.to_string()).is_some() {
                return Err(format!("two files are called `{name}`"));
            }
        }
        // In the order of a folder's, so that the bundle is the same.
        let mut sources: Vec<_> = texts.iter().filter(|(path, _)| is_source(path)).collect();
        sources.sort();
        if sources.is_empty() {
            return Err("there is nothing to compile: no file's name ends in `.bhv`".into());
        }
        let mut workspace = Workspace::unloaded_in(MemoryFiles::default(), Path::new(""), true);
        if texts.contains_key(Path::new(MANIFEST)) {
            workspace.follow_manifest_among(&texts);
        }
        for (path, text) in sources {
            workspace.db.set_file(None, &relative_name(path, Path::new("")), text.as_str());
        }
        Ok(workspace)
    }

    fn follow_manifest_among(&mut self, texts: &Unsaved) {
        let manifest = self.read_manifest(Path::new(MANIFEST), texts);
        self.db.set_settings(manifest.settings);
        for (name, written) in manifest.libraries {
            let text = format!("the library `{name}` cannot be used in a project that is given as texts");
            let help = "compile the project from its folder, or give the library's files as the project's own";
            self.problems.push(Message::error("E0804", written.place, text).help(help));
        }
        if let Some(setting) = manifest.trained
            && self.is_among(texts, &setting, "E0807")
        {
            self.tables = self.read_tables(&path_of(&setting.path), &setting, texts);
        }
        for (name, setting) in manifest.languages {
            if self.is_among(texts, &setting, "W0801") {
                let translation = self.read_translation(name, &setting, texts);
                self.translations.push(translation);
            }
        }
    }

    /// Warns if it is not.
    fn is_among(&mut self, texts: &Unsaved, setting: &WrittenPath, code: &'static str) -> bool {
        let is_given = texts.contains_key(&path_of(&setting.path));
        if !is_given {
            let text = format!("`{}` is not among the files that were given, so it is not used", setting.path);
            self.problems.push(Message::warning(code, setting.place, text));
        }
        is_given
    }
}
