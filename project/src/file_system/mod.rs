//! Where a project's files are kept: on a disk, or in memory.

mod disk;
mod memory;

pub use disk::Disk;
pub use memory::MemoryFiles;

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// Such as a pipe or a device.
    Other,
}

/// All that a [`Workspace`](crate::Workspace) asks about files. An empty path is the current folder.
pub trait FileSystem: Send + Sync {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// That of what a link leads to, so never [`FileKind::Link`].
    fn kind(&self, path: &Path) -> io::Result<FileKind>;

    /// The names in a folder, in any order. Links are not followed.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>>;

    /// The same for every path that leads to one file.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// With each name in the case that it has, where case is ignored. Links are not followed.
    fn spelling(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn is_link(&self, path: &Path) -> bool;

    fn is_read_only(&self, path: &Path) -> bool;

    /// Game modules are large, and `bhv-nwn` reads them straight from the disk.
    fn holds_game_modules(&self) -> bool;

    fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.kind(path).is_ok_and(|kind| kind == FileKind::File)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.kind(path).is_ok_and(|kind| kind == FileKind::Folder)
    }
}
