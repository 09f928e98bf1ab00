//! A file that takes its place only once it is whole and on the disk.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempPath;

/// In milliseconds. On Windows a virus scanner, an indexer or an editor may have a file open for a moment.
const PAUSES: [u64; 6] = [10, 30, 60, 150, 250, 500];

/// A hidden file beside the one that it will replace. Dropping it removes it.
pub struct Draft {
    writer: BufWriter<File>,
    written: Written,
}

/// A draft that is on the disk. It holds no file open, so any number can wait to be put in place together.
pub struct Written {
    temporary: TempPath,
    target: PathBuf,
}

impl Draft {
    /// The folder must exist. A link stays a link, and the file behind it keeps its permissions.
    pub fn of(path: &Path) -> io::Result<Draft> {
        let target = crate::real_path(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        // Opened here, since a temporary file is otherwise for its owner's eyes only.
        let create = |path: &Path| File::options().write(true).create_new(true).open(path);
        let (file, temporary) = tempfile::Builder::new().prefix(".bhvc-").make_in(folder, create)?.into_parts();
        if let Ok(earlier) = fs::metadata(&target) {
            file.set_permissions(earlier.permissions())?;
        }
        Ok(Draft { writer: BufWriter::with_capacity(1 << 16, file), written: Written { temporary, target } })
    }

    /// Where it is meanwhile.
    pub fn path(&self) -> &Path {
        &self.written.temporary
    }

    pub fn make_read_only(&self) -> io::Result<()> {
        let file = self.writer.get_ref();
        let mut permissions = file.metadata()?.permissions();
        permissions.set_readonly(true);
        file.set_permissions(permissions)
    }

    pub fn finish(self) -> io::Result<Written> {
        self.writer.into_inner()?.sync_all()?;
        Ok(self.written)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Written {
    /// On some disks this fails while the file is open, so the caller must have closed it.
    pub fn put_in_place(mut self) -> io::Result<()> {
        let mut pauses = PAUSES.iter();
        while let Err(error) = fs::rename(&self.temporary, &self.target) {
            if !self.is_held_open(&error) {
                return Err(error);
            }
            let Some(&pause) = pauses.next() else {
                let message = "another program has it open; close it there, and try again";
                return Err(io::Error::new(io::ErrorKind::ResourceBusy, message));
            };
            std::thread::sleep(Duration::from_millis(pause));
        }
        self.temporary.disable_cleanup(true);
        Ok(())
    }

    /// Windows gives one of its two errors for that to a read-only file and to a folder too.
    fn is_held_open(&self, error: &io::Error) -> bool {
        const ACCESS_DENIED: i32 = 5;
        const SHARING_VIOLATION: i32 = 32;
        cfg!(windows)
            && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
            && !fs::metadata(&self.target).is_ok_and(|found| found.is_dir() || found.permissions().readonly())
    }
}

/// Writes one file, and makes its folder. If anything fails, the file stays as it was.
pub fn replace(path: &Path, write: impl FnOnce(&mut Draft) -> io::Result<()>) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut draft = Draft::of(path)?;
    write(&mut draft)?;
    draft.finish()?.put_in_place()
}
