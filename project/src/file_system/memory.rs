//! Files that are on no disk.

use super::{FileKind, FileSystem};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A folder is there if some file is in it.
#[derive(Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Arc<[u8]>>);

/// Each path counts from the top folder, and has no `.` or `..` in it.
impl<P: Into<PathBuf>, B: AsRef<[u8]>> FromIterator<(P, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> MemoryFiles {
        MemoryFiles(files.into_iter().map(|(path, bytes)| (path.into(), bytes.as_ref().into())).collect())
    }
}

impl FileSystem for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        match self.kind(path)? {
            FileKind::File => Ok(Box::new(Cursor::new(self.0[path].clone()))),
            _ => Err(io::ErrorKind::IsADirectory.into()),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        if self.0.contains_key(path) {
            Ok(FileKind::File)
        } else if path.as_os_str().is_empty() || self.0.keys().any(|file| file.starts_with(path)) {
            Ok(FileKind::Folder)
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.kind(folder)?;
        let mut entries = BTreeMap::new();
        for inner in self.0.keys().filter_map(|file| file.strip_prefix(folder).ok()) {
            let mut parts = inner.iter();
            if let Some(name) = parts.next() {
                entries.insert(name.to_owned(), if parts.next().is_some() { FileKind::Folder } else { FileKind::File });
            }
        }
        Ok(entries.into_iter().collect())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.kind(path).map(|_| path.to_owned())
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }

    fn is_read_only(&self, _: &Path) -> bool {
        false
    }

    fn holds_game_modules(&self) -> bool {
        false
    }
}
