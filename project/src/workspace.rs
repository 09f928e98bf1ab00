//! A project, loaded into the compiler's database.

mod in_memory;

use crate::files::{is_skipped, manifest_in, relative_name, sources_in, written_path};
use crate::languages::Translation;
use crate::manifest::{self, Manifest, WrittenPath};
use crate::trained::Tables;
use crate::*;
use bhv_compiler::{Database, FileId};
use bhv_files::{Guess, TypedText, normalise_line_ends};
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An editor's texts, which stand in for the files on disk. Their line ends are `\n`.
pub type Unsaved = HashMap<PathBuf, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// What a game needs: no scenes and no tests.
    Game,
    All,
}

pub struct Compiled {
    /// `None` when any message is an error.
    pub project: Option<bhv_ir::Project>,
    pub messages: Vec<Message>,
}

type ModuleReader = fn(&Path, &bhv_nwn::Setup) -> Result<bhv_nwn::Module, Unreadable>;

pub struct Workspace {
    pub(crate) db: Database,
    pub(crate) files: Arc<dyn FileSystem>,
    /// `None` where the files hold no modules. It is a pointer so that the playground need not carry the reader.
    module_reader: Option<ModuleReader>,
    /// The folder, or the single file.
    path: PathBuf,
    is_folder: bool,
    on_disk: HashMap<FileId, PathBuf>,
    /// The paths and texts of [`Document::Other`].
    pub(crate) others: Vec<(PathBuf, String)>,
    /// What is wrong with those.
    pub(crate) problems: Vec<Message>,
    pub(crate) unreadable: Vec<Unreadable>,
    /// The files whose encoding had to be guessed.
    guesses: Vec<(PathBuf, Guess)>,
    /// A module that counts in place of the one in `bhv.toml`.
    chosen_module: Option<PathBuf>,
    /// The module whose tags the database has, with a stamp of its files.
    module: Option<(PathBuf, u64)>,
    /// Those of its hak packs.
    hak_stamps: Vec<u64>,
    game_setup: bhv_nwn::Setup,
    game_module: Option<bhv_nwn::Module>,
    trained_path: Option<PathBuf>,
    pub(crate) tables: Option<Tables>,
    pub(crate) translations: Vec<Translation>,
}

fn module_reader(files: &impl FileSystem) -> Option<ModuleReader> {
    if files.holds_game_modules() { Some(crate::module::read) } else { None }
}

fn standard_database() -> Database {
    let mut db = Database::new();
    for source in bhv_stdlib::SOURCES {
        db.set_file(Some(source.library), source.path, source.text);
    }
    db
}

impl Workspace {
    /// Reads a `.bhv` file on its own, or a project folder (which its `bhv.toml` also names).
    pub fn open(path: &Path) -> Result<Workspace, Unreadable> {
        Workspace::open_with_module(path, None)
    }

    /// `module` is a game module whose tags count in place of those of the one in `bhv.toml`.
    pub fn open_with_module(path: &Path, module: Option<&Path>) -> Result<Workspace, Unreadable> {
        let is_folder = Disk.kind(path).map_err(|error| Unreadable::io(path, &error))? == FileKind::Folder;
        let mut workspace = match path.parent() {
            Some(folder) if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST)) => {
                Workspace::unloaded(folder, true)
            }
            _ => Workspace::unloaded(path.strip_prefix(".").unwrap_or(path), is_folder),
        };
        workspace.chosen_module = module.map(Path::to_owned);
        workspace.reload(&Unsaved::new());
        if let Some(unreadable) = workspace.unreadable.first() {
            return Err(unreadable.clone());
        }
        if workspace.own_files().next().is_none() {
            return Err(Unreadable::new(path, "there are no .bhv files in it; `bhvc new NAME` makes a project"));
        }
        Ok(workspace)
    }

    /// A project of one file that is not on disk.
    pub fn from_text(name: &str, text: &str) -> Workspace {
        let mut workspace = Workspace::unloaded(Path::new(name), false);
        workspace.db.set_file(None, name, normalise_line_ends(text.trim_start_matches('\u{feff}')));
        workspace
    }

    /// A project that has only the standard library until [`Workspace::reload`].
    pub fn unloaded(path: &Path, is_folder: bool) -> Workspace {
        Workspace::unloaded_in(Disk, path, is_folder)
    }

    /// The same, among other files than the disk's.
    pub fn unloaded_in(files: impl FileSystem + 'static, path: &Path, is_folder: bool) -> Workspace {
        Workspace {
            db: standard_database(),
            module_reader: module_reader(&files),
            files: Arc::new(files),
            path: path.to_owned(),
            is_folder,
            on_disk: HashMap::new(),
            others: Vec::new(),
            problems: Vec::new(),
            unreadable: Vec::new(),
            guesses: Vec::new(),
            chosen_module: None,
            module: None,
            hak_stamps: Vec::new(),
            game_setup: Default::default(),
            game_module: None,
            trained_path: None,
            tables: None,
            translations: Vec::new(),
        }
    }

    /// From the next [`Workspace::reload`] on, the project is read from these.
    pub fn set_file_system(&mut self, files: impl FileSystem + 'static) {
        self.module_reader = module_reader(&files);
        self.files = Arc::new(files);
    }

    pub fn file_system(&self) -> &dyn FileSystem {
        &*self.files
    }

    /// Of a setting in the project's own `bhv.toml`.
    pub(crate) fn path_of(&self, written: &WrittenPath) -> PathBuf {
        written_path(&*self.files, self.folder(), &written.path)
    }

    /// Frees all that the compiler holds, and every [`FileId`] with it. [`Workspace::reload`] must follow.
    pub fn forget_sources(&mut self) {
        let module = self.db.module().cloned();
        self.db = standard_database();
        self.db.set_module(module);
        self.on_disk.clear();
    }

    /// Reads everything again. The compiler redoes only what has changed. See [`Workspace::unreadable`] afterwards.
    pub fn reload(&mut self, unsaved: &Unsaved) {
        self.others.clear();
        self.problems.clear();
        self.unreadable.clear();
        self.guesses.clear();
        let folder = self.folder().to_owned();
        let manifest = manifest_in(&*self.files, &folder).filter(|_| self.is_folder);
        let manifest = manifest.map(|path| self.read_manifest(&path, unsaved)).unwrap_or_default();
        self.db.set_settings(manifest.settings);
        let game = manifest.game.map(|written| self.path_of(&written));
        self.read_module(manifest.module, bhv_nwn::Setup { code_page: manifest.code_page, game });
        self.trained_path = manifest.trained.as_ref().map(|written| self.path_of(written));
        let trained = self.trained_path.clone().zip(manifest.trained);
        self.tables = trained.and_then(|(path, setting)| self.read_tables(&path, &setting, unsaved));
        let languages = manifest.languages.into_iter();
        self.translations = languages.map(|(name, setting)| self.read_translation(name, &setting, unsaved)).collect();

        let earlier = std::mem::take(&mut self.on_disk);
        let mut of_libraries = HashSet::new();
        for library in self.find_libraries(manifest.libraries, unsaved) {
            for path in library.files {
                let name = format!("{}/{}", library.name, relative_name(&path, &library.folder));
                of_libraries.extend(self.files.real_path(&path));
                self.read_source(Some(&library.name), &name, path, unsaved);
            }
        }
        for path in self.find_own_files(unsaved) {
            if of_libraries.is_empty() || !self.files.real_path(&path).is_ok_and(|real| of_libraries.contains(&real)) {
                self.read_source(None, &relative_name(&path, &folder), path, unsaved);
            }
        }
        for file in earlier.into_keys().filter(|file| !self.on_disk.contains_key(file)) {
            self.db.remove_file(file);
        }
    }

    fn find_own_files(&mut self, unsaved: &Unsaved) -> Vec<PathBuf> {
        if !self.is_folder {
            return vec![self.path.clone()];
        }
        let (mut files, unreadable) = sources_in(&*self.files, &self.path);
        self.unreadable.extend(unreadable);
        files.extend(unsaved.keys().filter(|path| !self.files.exists(path) && self.would_own(path)).cloned());
        files
    }

    /// Whether a file at this path would be one of the folder's, whether or not it exists.
    pub fn would_own(&self, path: &Path) -> bool {
        let mut inner = path.ancestors().take_while(|&part| part != self.path);
        is_source(path)
            && path.starts_with(&self.path)
            && inner.all(|part| !is_skipped(part) && manifest_in(&*self.files, part).is_none())
    }

    pub(crate) fn read(&mut self, path: &Path, unsaved: &Unsaved) -> Option<String> {
        self.read_with(read_text, path, unsaved)
    }

    pub(crate) fn read_with(
        &mut self,
        read: fn(&dyn FileSystem, &Path) -> Result<TypedText, Unreadable>,
        path: &Path,
        unsaved: &Unsaved,
    ) -> Option<String> {
        if let Some(text) = unsaved.get(path) {
            return Some(text.clone());
        }
        let typed = read(&*self.files, path).map_err(|error| self.unreadable.push(error)).ok()?;
        self.guesses.extend(typed.guess.map(|guess| (path.to_owned(), guess)));
        Some(typed.text)
    }

    /// What was found in reading the files, before any is compiled.
    fn reading_messages(&self) -> Vec<Message> {
        let mut messages = self.problems.clone();
        for (path, guess) in &self.guesses {
            let Some(document) = self.documents().find(|&document| self.disk_path(document) == Some(path)) else {
                continue;
            };
            let first = self.text(document).char_indices().find(|(_, letter)| !letter.is_ascii());
            let place = Place::new(document, first.map_or(0..0, |(at, letter)| at..at + letter.len_utf8()));
            let warning = Message::warning("W0800", place, format!("this file {guess}"));
            messages.push(warning.help("check that its letters look right here, and save it as UTF-8"));
        }
        messages
    }

    fn read_source(&mut self, library: Option<&str>, name: &str, path: PathBuf, unsaved: &Unsaved) {
        if let Some(text) = self.read(&path, unsaved) {
            self.on_disk.insert(self.db.set_file(library, name, text), path);
        }
    }

    pub(crate) fn read_manifest(&mut self, path: &Path, unsaved: &Unsaved) -> Manifest {
        let text = manifest::tidy(self.read(path, unsaved).unwrap_or_default());
        let mut manifest = manifest::parse(&text, Document::Other(self.others.len()));
        self.others.push((path.to_owned(), text));
        self.problems.append(&mut manifest.messages);
        manifest
    }

    fn read_module(&mut self, written: Option<WrittenPath>, setup: bhv_nwn::Setup) {
        let mut written = written.filter(|_| self.chosen_module.is_none());
        if let Some(written) = written.take_if(|_| self.module_reader.is_none()) {
            let warning =
                Message::warning("E0805", written.place, "a game module cannot be read here, so it is not used");
            self.problems.push(warning.help("`bhvc` on your own machine checks tags against it, and plays its areas"));
        }
        let path = written.as_ref().map(|written| self.path_of(written));
        let module = path.or(self.chosen_module.clone()).map(|path| {
            let changed = crate::module::stamp(&path);
            (path, changed)
        });
        if module == self.module && setup == self.game_setup && self.hak_stamps == self.stamp_haks() {
            return;
        }
        self.game_setup = setup;
        let read =
            module.as_ref().zip(self.module_reader).map(|((path, _), read)| read(path, &self.game_setup)).transpose();
        self.module = module.filter(|_| read.is_ok());
        self.game_module = read.unwrap_or_else(|unreadable| {
            match written {
                Some(written) => self.problems.push(
                    Message::error("E0805", written.place, "the game module cannot be read")
                        .help(unreadable.to_string()),
                ),
                None => self.unreadable.push(unreadable),
            }
            None
        });
        self.hak_stamps = self.stamp_haks();
        self.db.set_module(self.game_module.as_ref().map(crate::module::for_compiler));
    }

    fn stamp_haks(&self) -> Vec<u64> {
        self.game_module.iter().flat_map(|module| &module.hak_paths).map(|path| crate::module::stamp(path)).collect()
    }

    /// Changes a source file's text, without reading anything else again. False if the project has no such file.
    pub fn set_text(&mut self, path: &Path, text: &str) -> bool {
        let Some(file) = self.file_at(path) else { return false };
        let (library, name) = (self.db.library(file).map(str::to_owned), self.db.path(file).to_owned());
        self.db.set_file(library.as_deref(), &name, text);
        self.guesses.retain(|(guessed, _)| guessed != path);
        true
    }

    /// The messages of [`Workspace::compile`], less the few that only the linked program shows. After an edit, it takes
    /// time in proportion to the edit and not to the project, unless that has translations or a game module.
    pub fn check(&self) -> Vec<Message> {
        let mut messages = self.reading_messages();
        if !messages.iter().any(Message::is_error) {
            messages.extend(bhv_compiler::diagnostics(&self.db).into_iter().map(Message::from));
            self.translate(&mut messages);
        }
        if self.game_module.is_some()
            && !messages.iter().any(Message::is_error)
            && let Ok(project) = bhv_compiler::lower(&self.db, false)
        {
            messages.extend(self.warnings_for_the_game(&project.program));
        }
        messages
    }

    /// The errors and warnings, and the program if there is no error.
    pub fn compile(&self, contents: Contents) -> Compiled {
        let mut messages = self.reading_messages();
        // With a library or setting missing, the sources would get errors that are not their own.
        if messages.iter().any(Message::is_error) {
            return Compiled { project: None, messages };
        }
        let lowered = bhv_compiler::lower(&self.db, contents == Contents::All);
        let diagnostics = lowered.as_ref().err().cloned().unwrap_or_else(|| bhv_compiler::diagnostics(&self.db));
        messages.extend(diagnostics.into_iter().map(Message::from));
        let mut project = lowered.ok();
        if let Some(program) = project.as_mut().map(|project| &mut project.program) {
            program.languages = self.translate(&mut messages);
            messages.extend(self.tables.iter().flat_map(|tables| tables.apply(program)));
            messages.extend(self.warnings_for_the_game(program));
            messages.extend(bhv_ir::validate(program).err().map(|invalid| self.invalid(program, &invalid)));
        }
        Compiled { project: project.filter(|_| !messages.iter().any(Message::is_error)), messages }
    }

    /// Has one more source file of its own, which is on no disk, for as long as `work` lasts.
    pub fn with_file<T>(&mut self, name: &str, text: &str, work: impl FnOnce(&Workspace) -> T) -> T {
        let file = self.db.set_file(None, name, text);
        let result = work(self);
        self.db.remove_file(file);
        result
    }

    /// As [`Workspace::compile`], with errors as plain text and warnings dropped.
    pub fn compile_plainly(&self, contents: Contents) -> Result<bhv_ir::Project, String> {
        let Compiled { project, messages } = self.compile(contents);
        project.ok_or_else(|| self.render_plainly(&messages))
    }

    fn invalid(&self, program: &bhv_ir::Program, invalid: &bhv_ir::Invalid) -> Message {
        let place = self.place_of(program, invalid.source, None);
        if invalid.past_limit {
            Message::error("E0810", place, format!("the program is past a limit {invalid}"))
                .help("make it smaller, or split it up; `bhvc explain E0810` lists the limits")
        } else {
            Message::error("E0899", place, format!("bhvc made a mistake {invalid}"))
                .help("this is a fault in bhvc and not in your program; please report it, with this file")
        }
    }

    /// A number that changes when anything that was read does.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.documents().for_each(|document| (self.disk_path(document), self.text(document)).hash(&mut hasher));
        self.unreadable.iter().for_each(|unreadable| unreadable.to_string().hash(&mut hasher));
        (&self.module, &self.hak_stamps, self.problems.len(), self.guesses.len()).hash(&mut hasher);
        hasher.finish()
    }

    pub fn db(&self) -> &Database {
        &self.db
    }

    /// The project's folder, or the one that holds its single file. It is empty for the current folder.
    pub fn folder(&self) -> &Path {
        if self.is_folder { &self.path } else { self.path.parent().unwrap_or(Path::new("")) }
    }

    pub fn is_folder(&self) -> bool {
        self.is_folder
    }

    /// The name of the folder, or of the single file without its extension.
    pub fn name(&self) -> String {
        let path = self.files.real_path(&self.path).unwrap_or(self.path.clone());
        let name = if self.is_folder { path.file_name() } else { self.path.file_stem() };
        name.map_or("project".into(), |name| name.to_string_lossy().into_owned())
    }

    /// What `bhv.toml` says of the builder's copy of Neverwinter Nights.
    pub fn game_setup(&self) -> &bhv_nwn::Setup {
        &self.game_setup
    }

    /// What of the game module was not read, or was read on a guess.
    pub fn module_warnings(&self) -> &[String] {
        self.module().map_or(&[], |module| &module.warnings)
    }

    /// The game module, as it was last read.
    pub fn module(&self) -> Option<&bhv_nwn::Module> {
        self.game_module.as_ref()
    }

    /// The game module that tags are checked against.
    pub fn module_path(&self) -> Option<&Path> {
        self.module.as_ref().map(|(path, _)| path.as_path())
    }

    /// The file of learned tables that `bhv.toml` names, which need not exist yet.
    pub fn trained_path(&self) -> Option<&Path> {
        self.trained_path.as_deref()
    }

    /// What the last [`Workspace::reload`] had to leave out.
    pub fn unreadable(&self) -> &[Unreadable] {
        &self.unreadable
    }

    /// Those that are not a library's.
    pub fn own_files(&self) -> impl Iterator<Item = FileId> {
        self.db.files().filter(|&file| self.db.library(file).is_none())
    }

    pub fn documents(&self) -> impl Iterator<Item = Document> {
        self.db.files().map(Document::Source).chain((0..self.others.len()).map(Document::Other))
    }

    pub fn file_at(&self, path: &Path) -> Option<FileId> {
        self.on_disk.iter().find(|(_, known)| *known == path).map(|(&file, _)| file)
    }

    /// By its name in [`bhv_ir::Program::files`].
    pub fn file_named(&self, name: &str) -> Option<FileId> {
        self.db.files().find(|&file| self.db.path(file) == name)
    }

    pub fn text(&self, document: Document) -> &str {
        match document {
            Document::Source(file) => self.db.text(file),
            Document::Other(index) => &self.others[index].1,
        }
    }

    /// `None` for the standard library.
    pub fn disk_path(&self, document: Document) -> Option<&Path> {
        match document {
            Document::Source(file) => self.on_disk.get(&file).map(PathBuf::as_path),
            Document::Other(index) => Some(&self.others[index].0),
        }
    }

    /// The path by which the user can open it from the current folder.
    pub fn display_path(&self, document: Document) -> String {
        match (self.disk_path(document), document) {
            (None, Document::Source(file)) => self.db.path(file).to_owned(),
            (path, _) => path.unwrap_or(&self.path).display().to_string(),
        }
    }
}
