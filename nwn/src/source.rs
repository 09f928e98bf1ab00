//! A module's resources, however they are stored.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use bhv_files::real_path;
use encoding_rs::Encoding;

use crate::erf::{Archive, Entry, Expected};
use crate::error::{At, Error};
use crate::nasher::{self, Target};
use crate::outline::Outline;
use crate::{Setup, gff, json};

/// The resource that makes a module of a set of files.
pub const INFO: &str = "module.ifo";

pub enum Resource {
    Packed(Entry),
    /// Relative to the module's folder, with `/`.
    File(String),
}

impl Resource {
    pub fn is_json(&self) -> bool {
        matches!(self, Resource::File(path) if path.to_lowercase().ends_with(".json"))
    }
}

pub struct Source {
    /// The `.mod` or `.hak` file, or the folder.
    pub path: PathBuf,
    pub archive: Option<Archive>,
    /// The targets of the folder's `nasher.cfg` that pack this `module.ifo`. The resources are those of the first.
    pub targets: Vec<Target>,
    other_targets: Vec<Target>,
    /// By lower-case name, such as `module.ifo`.
    pub resources: BTreeMap<String, Resource>,
    /// About `nasher.cfg`.
    pub warning: Option<String>,
    code_page: &'static Encoding,
}

impl Source {
    pub fn open(path: &Path, setup: &Setup) -> Result<Source, Error> {
        let metadata = fs::metadata(path).at(path)?;
        let name = resource_name(&path.file_name().unwrap_or_default().to_string_lossy());
        let source = if metadata.is_dir() {
            Source::open_folder(path, setup)?
        } else if name == INFO || name == nasher::CONFIG {
            Source::open_folder(folder_of(path), setup)?
        } else if metadata.is_file() {
            Source::open_archive(path, Expected::Module, setup)?
        } else {
            return Err(Error::new(path, "this is not a module: it is neither a file nor a folder"));
        };
        if source.resources.contains_key(INFO) {
            return Ok(source);
        }
        let packed = source.resources.iter().find(|(name, _)| name.ends_with(".mod"));
        Err(Error::new(
            path,
            match packed {
                _ if source.resources.contains_key("module.ifo.nwnt") => {
                    "this project is stored as NWNT, which cannot be read; pack it, and give the `.mod` file".into()
                }
                Some((_, Resource::File(file))) => format!("this folder is not a module; did you mean `{file}` in it?"),
                _ => format!("this is not a module: there is no `{INFO}` or `{INFO}.json` in it"),
            },
        ))
    }

    pub fn open_hak(path: &Path, setup: &Setup) -> Result<Source, Error> {
        if !path.is_file() {
            return Err(Error::new(path, "it is not a file"));
        }
        Source::open_archive(path, Expected::Hak, setup)
    }

    /// The sources of the project's target that builds this file, if it has one.
    pub fn sources_of(&self, file: &str) -> Option<Result<Source, Error>> {
        let target = self.other_targets.iter().find(|target| target.file.eq_ignore_ascii_case(file))?;
        Some(selected_files(&self.path, target).map(|files| Source::of_files(&self.path, files, self.code_page)))
    }

    /// Of files that share a name, the one that is least deep counts.
    fn of_files(folder: &Path, files: BTreeSet<String>, code_page: &'static Encoding) -> Source {
        let mut files = Vec::from_iter(files);
        files.sort_by_key(|file| Reverse(file.matches('/').count()));
        Source {
            path: folder.into(),
            archive: None,
            targets: Vec::new(),
            other_targets: Vec::new(),
            resources: files.into_iter().map(|file| (resource_name(&file), Resource::File(file))).collect(),
            warning: None,
            code_page,
        }
    }

    fn open_archive(path: &Path, expected: Expected, setup: &Setup) -> Result<Source, Error> {
        let archive = File::open(path).and_then(|file| Archive::open(file, expected)).at(path)?;
        let resources = archive.entries.iter().map(|&entry| (entry.file_name(), Resource::Packed(entry))).collect();
        Ok(Source { archive: Some(archive), resources, ..Source::of_files(path, BTreeSet::new(), setup.encoding()) })
    }

    fn open_folder(folder: &Path, setup: &Setup) -> Result<Source, Error> {
        let (mut all_targets, mut warning) = (Vec::new(), None);
        if let Some(config) =
            files_under(folder, "", false)?.iter().find(|file| file.eq_ignore_ascii_case(nasher::CONFIG))
        {
            let config = folder.join(config);
            let bytes = fs::read(&config).at(&config)?;
            let decoded = bhv_files::decode(&bytes);
            all_targets = nasher::targets(&decoded.text);
            warning = decoded.guess.map(|guess| format!("`{}` {guess}", config.display()));
        }
        for target in &all_targets {
            let files = selected_files(folder, target)?;
            if let Some(info) = only_info(folder, &files)? {
                let (targets, other_targets) = all_targets.iter().cloned().partition(|target| target.selects(info));
                return Ok(Source {
                    targets,
                    other_targets,
                    warning,
                    ..Source::of_files(folder, files, setup.encoding())
                });
            }
        }
        let mut files = files_under(folder, "", true)?;
        if files.iter().any(|file| file.eq_ignore_ascii_case(INFO)) {
            // A module below this one, such as a backup, is no part of it.
            let others: Vec<String> = files.iter().filter(is_info).map(|file| parent(file).into()).collect();
            files.retain(|file| others.iter().all(|other| other.is_empty() || !file.starts_with(other)));
        }
        only_info(folder, &files)?;
        Ok(Source { warning, ..Source::of_files(folder, files, setup.encoding()) })
    }

    /// Empty if there is no such resource.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Error> {
        match (self.resources.get(name), &self.archive) {
            (Some(Resource::Packed(entry)), Some(archive)) => archive.read(entry).at(&self.path),
            (Some(Resource::File(file)), _) => fs::read(self.path.join(file)).at(&self.path.join(file)),
            _ => Ok(Vec::new()),
        }
    }

    pub fn outline(&self, name: &str) -> Result<Outline, Error> {
        let bytes = self.read(name)?;
        if self.resources.get(name).is_some_and(Resource::is_json) {
            json::outline(&bytes).map_err(|cause| self.damaged(name, cause))
        } else {
            gff::outline(&bytes, self.code_page).map_err(|cause| self.damaged(name, cause))
        }
    }

    /// The resource's file, if it has one of its own.
    pub fn file(&self, name: &str) -> Option<&str> {
        match self.resources.get(name)? {
            Resource::File(path) => Some(path),
            Resource::Packed(_) => None,
        }
    }

    pub fn damaged(&self, name: &str, cause: impl std::fmt::Display) -> Error {
        match self.resources.get(name) {
            Some(Resource::File(file)) => {
                Error::new(&self.path.join(file), format!("the file is cut off or damaged: {cause}"))
            }
            _ => Error::new(&self.path, format!("`{}` in the module is damaged: {cause}", name.escape_debug())),
        }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The folder of a file that is named with `/`: empty, or ending in `/`.
pub fn parent(file: &str) -> &str {
    &file[..file.rfind('/').map_or(0, |slash| slash + 1)]
}

fn is_info(file: &&String) -> bool {
    resource_name(file) == INFO
}

fn only_info<'f>(folder: &Path, files: &'f BTreeSet<String>) -> Result<Option<&'f String>, Error> {
    let mut found = files.iter().filter(is_info);
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => {
            let message = format!("there are several modules here (`{first}` and `{second}`); give the folder of one");
            Err(Error::new(folder, message))
        }
        (only, _) => Ok(only),
    }
}

fn resource_name(file: &str) -> String {
    let name = file.rsplit('/').next().unwrap_or_default().to_lowercase();
    name.strip_suffix(".json").unwrap_or(&name).into()
}

fn selected_files(project: &Path, target: &Target) -> Result<BTreeSet<String>, Error> {
    let folders: BTreeSet<String> = target.includes.iter().map(|glob| glob.folder(project)).collect();
    let mut files = BTreeSet::new();
    // A stray slash at the start of a pattern would have the whole disk searched.
    let is_searched =
        |folder: &&String| real_path(&project.join(folder)).is_ok_and(|it| it.is_dir() && it.parent().is_some());
    for folder in folders.iter().filter(is_searched) {
        files.extend(files_under(project, folder, true)?.into_iter().filter(|file| target.selects(file)));
    }
    Ok(files)
}

/// The files in `root`'s subfolder `start` (empty, or ending in `/`), relative to `root`. Hidden ones, such as
/// nasher's cache, are left out, and a folder that is linked to twice is read once.
pub fn files_under(root: &Path, start: &str, deep: bool) -> Result<BTreeSet<String>, Error> {
    let (mut files, mut seen, mut open) = (BTreeSet::new(), BTreeSet::new(), vec![start.to_string()]);
    while let Some(prefix) = open.pop() {
        let folder = root.join(&prefix);
        if !seen.insert(real_path(&folder).at(&folder)?) {
            continue;
        }
        for entry in fs::read_dir(&folder).at(&folder)? {
            let entry = entry.at(&folder)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            match fs::metadata(entry.path()) {
                _ if name.starts_with('.') => {}
                Ok(found) if found.is_file() => drop(files.insert(format!("{prefix}{name}"))),
                Ok(found) if found.is_dir() && deep => open.push(format!("{prefix}{name}/")),
                _ => {}
            }
        }
    }
    Ok(files)
}
