//! Finding and reading a project's files.

use crate::{Disk, FileKind, FileSystem};
use bhv_files::{TypedText, decode_typed};
use std::collections::HashSet;
use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The file that holds a project's settings.
pub const MANIFEST: &str = "bhv.toml";

/// The largest text file that is read, in bytes.
pub(crate) const MAX_FILE_SIZE: u64 = bhv_grammar::MAX_FILE_BYTES as u64;

/// A file or folder that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub path: PathBuf,
    pub reason: String,
}

impl Unreadable {
    pub fn new(path: &Path, reason: impl Into<String>) -> Unreadable {
        Unreadable { path: path.to_owned(), reason: reason.into() }
    }

    pub fn io(path: &Path, error: &io::Error) -> Unreadable {
        Unreadable::among(&Disk, path, error)
    }

    pub(crate) fn among(files: &dyn FileSystem, path: &Path, error: &io::Error) -> Unreadable {
        let reason = match error.kind() {
            io::ErrorKind::NotFound => match similar_name(files, path) {
                Some(name) => format!("there is no such file or folder; did you mean `{name}`?"),
                None => "there is no such file or folder".into(),
            },
            io::ErrorKind::PermissionDenied => "you do not have permission".into(),
            io::ErrorKind::IsADirectory => "it is a folder, and a file is wanted".into(),
            _ => error.to_string(),
        };
        Unreadable::new(path, reason)
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot read `{}`: {}", self.path.display(), self.reason)
    }
}

impl std::error::Error for Unreadable {}

/// The entry beside a missing path that was most likely meant.
fn similar_name(files: &dyn FileSystem, path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_string_lossy().to_lowercase();
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
        strsim::osa_distance(&name, &wanted).min(strsim::osa_distance(stem, &wanted))
    };
    let entries = files.list(path.parent()?).ok()?;
    let names = entries.into_iter().map(|(name, _)| name.to_string_lossy().into_owned());
    let (distance, name) = names.map(|name| (distance(&name), name)).min()?;
    let found = path.with_file_name(name);
    (distance <= wanted.len() / 5 && found != path).then(|| found.display().to_string())
}

/// Reads a file that a person typed.
pub fn read_text(files: &dyn FileSystem, path: &Path) -> Result<TypedText, Unreadable> {
    decode_typed(&read_bytes(files, path, MAX_FILE_SIZE)?).map_err(|reason| Unreadable::new(path, reason))
}

pub(crate) fn read_bytes(files: &dyn FileSystem, path: &Path, most: u64) -> Result<Vec<u8>, Unreadable> {
    let mut bytes = Vec::new();
    files
        .open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .map_err(|error| Unreadable::among(files, path, &error))?;
    if bytes.len() as u64 > most {
        let reason = format!("it is larger than {} MB, the limit for one file; split it", most >> 20);
        return Err(Unreadable::new(path, reason));
    }
    Ok(bytes)
}

/// Whether the name ends in `.bhv`, in either case.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bhv"))
}

/// The folder's `bhv.toml`, whose name may be in either case.
pub(crate) fn manifest_in(files: &dyn FileSystem, folder: &Path) -> Option<PathBuf> {
    [MANIFEST, "Bhv.toml", "BHV.toml", "bhv.TOML", "BHV.TOML"]
        .iter()
        .map(|name| folder.join(name))
        .find(|path| files.is_file(path))
        .map(|path| files.spelling(&path))
}

/// The nearest folder above a file that has a `bhv.toml` and counts the file as its own.
pub fn enclosing_project(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    let counted = file.ancestors().take_while(|part| !is_skipped(part));
    counted.filter_map(Path::parent).find(|folder| manifest_in(&Disk, folder).is_some()).map(Path::to_owned)
}

pub(crate) fn is_skipped(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"~$") || name == b"target" || name == b"node_modules"
}

/// The `.bhv` files in a folder and below it, sorted, and what could not be listed. Hidden files and folders,
/// `target`, `node_modules` and folders with a `bhv.toml` of their own are left out. What links lead to counts once.
pub(crate) fn sources_in(files: &dyn FileSystem, folder: &Path) -> (Vec<PathBuf>, Vec<Unreadable>) {
    let mut sources = Vec::new();
    let mut unreadable = Vec::new();
    let mut seen = HashSet::new();
    // Links wait until last, so that a file goes by its own name if it has one here.
    let mut plain = vec![folder.to_owned()];
    let mut linked = Vec::new();
    let real_root = files.real_path(folder).unwrap_or_default();
    while let Some(path) = plain.pop().or_else(|| linked.pop()) {
        let is_folder = files.is_folder(&path);
        if !is_folder && !is_source(&path) {
            continue;
        }
        let real = match files.real_path(&path) {
            Ok(real) => real,
            Err(error) => {
                unreadable.push(Unreadable::among(files, &path, &error));
                continue;
            }
        };
        let is_outside =
            path != folder && (real_root.starts_with(&real) || (is_folder && manifest_in(files, &path).is_some()));
        if is_outside || !seen.insert(real) {
            continue;
        }
        if !is_folder {
            sources.extend(files.is_file(&path).then_some(path));
            continue;
        }
        match files.list(&path) {
            Ok(mut entries) => {
                entries.sort_by(|(one, _), (other, _)| other.cmp(one));
                for (name, kind) in entries {
                    let inner = path.join(name);
                    match kind {
                        _ if is_skipped(&inner) => {}
                        FileKind::Link => linked.push(inner),
                        FileKind::File if !is_source(&inner) => {}
                        _ => plain.push(inner),
                    }
                }
            }
            Err(error) => unreadable.push(Unreadable::among(files, &path, &error)),
        }
    }
    sources.sort();
    (sources, unreadable)
}

/// A path from a folder, with `/` on every system.
pub(crate) fn relative_name(path: &Path, folder: &Path) -> String {
    let parts: Vec<_> = path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// A path written in `bhv.toml`, where `\` and `/` both separate folders.
pub(crate) fn written_path(files: &dyn FileSystem, folder: &Path, written: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for part in Path::new(&written.replace('\\', "/")).components() {
        let is_plain_folder = path.file_name().is_some() && !files.is_link(&path);
        match part {
            std::path::Component::CurDir => {}
            std::path::Component::ParentDir if is_plain_folder => drop(path.pop()),
            _ => path.push(part),
        }
    }
    files.spelling(&path)
}
