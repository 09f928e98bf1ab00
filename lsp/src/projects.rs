//! Which project each open document belongs to.

use crate::standard;
use crate::state::State;
use bhv_project::{Contents, MANIFEST, Message, Workspace, enclosing_project};
use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq)]
enum Key {
    Folder(PathBuf),
    File(PathBuf),
}

pub struct Project {
    key: Key,
    pub workspace: Workspace,
    /// `None` from an edit until the disk is next looked at.
    fingerprint: Option<u64>,
    /// From an edit until a save.
    is_being_typed: bool,
    messages: OnceCell<Vec<Message>>,
    /// By the index of each message whose fix has been tried, whether it works.
    fixes: HashMap<usize, bool>,
}

impl Project {
    fn new(key: Key, workspace: Workspace) -> Project {
        Project {
            key,
            workspace,
            fingerprint: None,
            is_being_typed: false,
            messages: OnceCell::new(),
            fixes: HashMap::new(),
        }
    }

    fn forget_messages(&mut self) {
        self.messages.take();
        self.fixes.clear();
    }

    pub fn typing_has_ended(&mut self) {
        if std::mem::take(&mut self.is_being_typed) {
            self.forget_messages();
        }
    }

    /// `number` is an index into [`Project::messages`].
    pub fn is_mended_by_its_fix(&mut self, number: usize) -> bool {
        let message = self.messages()[number].clone();
        *self.fixes.entry(number).or_insert_with(|| self.workspace.is_mended_by_its_fix(&message))
    }

    /// What `bhvc check` would say. Linking is too slow for each keystroke, so what only that shows waits for a save.
    pub fn messages(&self) -> &[Message] {
        self.messages.get_or_init(|| {
            if self.is_being_typed { self.workspace.check() } else { self.workspace.compile(Contents::All).messages }
        })
    }

    /// False if the project has no such source file.
    pub fn set_text(&mut self, path: &Path, text: &str) -> bool {
        let is_source = self.workspace.set_text(path, text);
        if is_source {
            self.fingerprint = None;
            self.is_being_typed = true;
            self.forget_messages();
        }
        is_source
    }
}

impl State {
    pub fn look_at_disk(&mut self) {
        self.disk_changed();
        self.load();
    }

    /// A build, or git, makes files by the thousand in folders that no project looks into.
    pub fn may_matter(&self, path: &Path) -> bool {
        let inner =
            self.roots.iter().filter_map(|root| path.strip_prefix(root).ok()).min_by_key(|inner| inner.iter().count());
        let is_noise = inner
            .is_some_and(|inner| inner.iter().any(|part| part == "target" || part == "node_modules" || part == ".git"));
        !is_noise || bhv_project::is_source(path)
    }

    /// Brings the projects up to date with the disk, keeping what the compiler knows of those that remain.
    pub fn load(&mut self) {
        if self.is_loaded {
            return;
        }
        self.respell();
        let mut earlier = std::mem::take(&mut self.projects);
        let mut refused = Vec::new();
        for root in self.roots.clone() {
            self.add_folder(&enclosing_project(&root.join(MANIFEST)).unwrap_or(root), &mut earlier, &mut refused);
        }
        let (standard, paths): (Vec<_>, Vec<_>) =
            self.documents.keys().cloned().partition(|path| standard::name_of(path).is_some());
        let with_manifest = paths.iter().filter(|path| path.is_absolute()).filter_map(|path| enclosing_project(path));
        for folder in with_manifest {
            self.add_folder(&folder, &mut earlier, &mut refused);
        }
        for path in
            paths.iter().filter(|path| !path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST)))
        {
            // With no bhv.toml, its project is the widest folder open in the editor that is one program, else itself.
            let mut folders: Vec<&Path> = path.ancestors().skip(1).collect();
            folders.retain(|folder| {
                bhv_project::is_source(path) && self.roots.iter().any(|root| folder.starts_with(root))
            });
            while !self.has(path) {
                match folders.pop() {
                    Some(folder) => self.add_folder(folder, &mut earlier, &mut refused),
                    None => self.projects.push(self.loaded(Key::File(path.clone()), &mut earlier)),
                }
            }
        }
        if self.projects.is_empty() && !standard.is_empty() {
            let key = Key::File(PathBuf::new());
            let kept = earlier.into_iter().find(|project| project.key == key);
            self.projects.push(kept.unwrap_or_else(|| Project::new(key, Workspace::from_text("", ""))));
        }
        self.is_loaded = true;
    }

    /// The project that has this source file or `bhv.toml`, or is this folder. It must be loaded.
    pub fn project_of(&self, path: &Path) -> Option<&Project> {
        let has_it = |Project { key, workspace, .. }: &&Project| {
            *key == Key::Folder(path.to_owned())
                || workspace.documents().any(|it| workspace.disk_path(it) == Some(path))
        };
        let is_borrowed = |project: &&Project| !path.starts_with(project.workspace.folder());
        self.projects.iter().filter(has_it).min_by_key(is_borrowed)
    }

    /// The folder or single file of that project, if it is on disk.
    pub fn project_path(&mut self, path: &Path) -> Option<String> {
        self.load();
        let (Key::Folder(path) | Key::File(path)) = &self.project_of(path)?.key;
        path.is_absolute().then(|| path.display().to_string())
    }

    fn has(&self, path: &Path) -> bool {
        self.projects.iter().any(|Project { key, workspace, .. }| {
            let is_unreadable = workspace.unreadable().iter().any(|unreadable| unreadable.path == path);
            matches!(key, Key::File(file) if file == path) || is_unreadable || workspace.file_at(path).is_some()
        })
    }

    fn add_folder(&mut self, folder: &Path, earlier: &mut Vec<Project>, refused: &mut Vec<Key>) {
        let key = Key::Folder(folder.to_owned());
        if refused.contains(&key) || self.projects.iter().any(|project| project.key == key) {
            return;
        }
        let project = self.loaded(key.clone(), earlier);
        let has_manifest = enclosing_project(&folder.join(MANIFEST)).is_some_and(|found| found == folder);
        if has_manifest || !bhv_ide::holds_separate_programs(project.workspace.db()) {
            self.projects.push(project);
        } else {
            refused.push(key);
        }
    }

    fn loaded(&self, key: Key, earlier: &mut Vec<Project>) -> Project {
        let mut project = match earlier.iter().position(|project| project.key == key) {
            Some(index) => earlier.swap_remove(index),
            None => {
                let (Key::Folder(path) | Key::File(path)) = &key;
                let workspace = Workspace::unloaded(path, matches!(key, Key::Folder(_)));
                Project::new(key, workspace)
            }
        };
        if project.workspace.db().is_worn() {
            project.workspace.forget_sources();
            project.fingerprint = None;
        }
        project.workspace.reload(&self.unsaved);
        let fingerprint = Some(project.workspace.fingerprint());
        if project.fingerprint != fingerprint {
            project.fingerprint = fingerprint;
            project.forget_messages();
        }
        project
    }
}
