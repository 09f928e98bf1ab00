//! The editor's open documents, and the way from a URI to the compiler's file and back.

use crate::diagnostics::Published;
use crate::editor::Editor;
use crate::lines::Lines;
use crate::projects::Project;
use crate::standard;
use crate::text::Text;
use bhv_files::{as_on_disk, normalise_line_ends};
use bhv_ide::{Database, FileId, Interrupt};
use bhv_project::{Document, Unsaved, Workspace};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, Url};

#[derive(Default)]
pub struct State {
    /// The folders that the editor has open.
    pub roots: Vec<PathBuf>,
    pub editor: Editor,
    pub needs_publishing: bool,
    /// Raised while an edit waits in the queue.
    pub edit_waiting: Interrupt,
    pub documents: BTreeMap<PathBuf, Open>,
    /// The open documents' texts as the compiler takes them.
    pub unsaved: Unsaved,
    pub projects: Vec<Project>,
    /// Whether `projects` is up to date with the disk and the set of open documents.
    pub is_loaded: bool,
    pub published: HashMap<Url, Published>,
}

pub struct Open {
    /// As the editor spells it.
    pub uri: Url,
    pub version: i32,
    /// With the editor's own line ends.
    pub text: Text,
}

/// One file, in the project that it belongs to.
pub struct View<'s> {
    pub state: &'s State,
    pub project: &'s Project,
    /// Of the project, in [`State::projects`].
    pub index: usize,
    pub db: &'s Database,
    pub file: FileId,
    pub lines: Lines<'s>,
}

/// Spelt as on the disk, and so as in a project. A document that is no file, such as a new tab, gets a relative path,
/// which no file has.
pub fn disk_path(uri: &Url) -> PathBuf {
    match uri.to_file_path() {
        Ok(path) if uri.scheme() == "file" => as_on_disk(&path),
        _ => uri.as_str().replace(['/', '\\', ':'], "_").into(),
    }
}

impl State {
    /// As [`disk_path`], but an open document keeps its path until [`State::respell`].
    pub fn path_of(&self, uri: &Url) -> PathBuf {
        let open = self.documents.iter().find(|(_, open)| open.uri == *uri);
        open.map_or_else(|| disk_path(uri), |(path, _)| path.clone())
    }

    pub fn document(&self, uri: &Url) -> Option<&Open> {
        self.documents.values().find(|open| open.uri == *uri)
    }

    /// Follows open files and folders whose names have changed case on the disk.
    pub fn respell(&mut self) {
        for root in &mut self.roots {
            *root = as_on_disk(root);
        }
        for (earlier, open) in std::mem::take(&mut self.documents) {
            let path = disk_path(&open.uri);
            if let Some(text) = self.unsaved.remove(&earlier) {
                self.unsaved.insert(path.clone(), text);
            }
            self.documents.insert(path, open);
        }
    }

    pub fn open(&mut self, uri: Url, version: i32, text: String) {
        let path = self.path_of(&uri);
        self.published.remove(&uri);
        let text = Text::new(&text);
        self.unsaved.insert(path.clone(), normalise_line_ends(&text.decoded()));
        self.documents.insert(path, Open { uri, version, text });
        self.disk_changed();
    }

    pub fn change(&mut self, uri: &Url, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let path = self.path_of(uri);
        let Some(open) = self.documents.get_mut(&path) else { return };
        open.version = version;
        for change in changes {
            match change.range {
                Some(range) => open.text.replace(range, &change.text),
                None => open.text = Text::new(&change.text),
            }
        }
        let text = normalise_line_ends(&open.text.decoded());
        let mut is_source = false;
        self.projects.iter_mut().for_each(|project| is_source |= project.set_text(&path, &text));
        self.is_loaded &= is_source && !self.projects.iter().any(|project| project.workspace.db().is_worn());
        self.unsaved.insert(path, text);
        self.needs_publishing = true;
    }

    pub fn close(&mut self, uri: &Url) {
        let path = self.path_of(uri);
        self.documents.remove(&path);
        self.unsaved.remove(&path);
        self.saved();
    }

    pub fn saved(&mut self) {
        self.projects.iter_mut().for_each(Project::typing_has_ended);
        self.disk_changed();
    }

    pub fn disk_changed(&mut self) {
        self.is_loaded = false;
        self.needs_publishing = true;
    }

    /// After a panic, all is built again from the texts.
    pub fn forget_projects(&mut self) {
        self.projects.clear();
        self.is_loaded = false;
    }

    pub fn view(&mut self, uri: &Url) -> Option<View<'_>> {
        self.load();
        let path = self.path_of(uri);
        let found = self.projects.iter().enumerate().filter_map(|(index, project)| {
            let workspace = &project.workspace;
            Some((index, workspace.file_at(&path).or_else(|| workspace.file_named(standard::name_of(&path)?))?))
        });
        // A library that is open as a project of its own is best seen from there.
        let (index, file) =
            found.min_by_key(|&(index, file)| self.projects[index].workspace.db().library(file).is_some())?;
        let project = &self.projects[index];
        let db = project.workspace.db();
        Some(View { state: self, project, index, db, file, lines: Lines::new(db.text(file)) })
    }

    /// A file of the standard library is first written to disk, so that any editor can open it.
    pub fn uri_of(&self, workspace: &Workspace, document: Document) -> Option<Url> {
        match (workspace.disk_path(document), document) {
            (Some(path), _) => self.uri_of_path(path),
            (None, Document::Source(file)) => {
                self.uri_of_path(&standard::written(workspace.db().path(file), workspace.db().text(file))?)
            }
            (None, Document::Other(_)) => None,
        }
    }

    pub fn uri_of_path(&self, path: &std::path::Path) -> Option<Url> {
        self.documents.get(path).map(|open| open.uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }

    /// Text for an edit, with the line ends that the document has.
    pub fn with_line_ends(&self, uri: &Url, text: &str) -> String {
        let is_crlf = self.document(uri).is_some_and(|open| open.text.has_crlf());
        if is_crlf { text.replace('\n', "\r\n") } else { text.to_owned() }
    }
}
