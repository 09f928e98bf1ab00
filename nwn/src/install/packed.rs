//! Writing the result as a `.mod` file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::changes::{Changes, Mode};
use crate::erf::{Archive, Content};
use crate::error::{At, Error};
use crate::source::INFO;

pub fn write(archive: Archive, changes: &Changes, out: &Path, mode: Mode) -> Result<(), Error> {
    if out.exists() && !is_replaceable(out) {
        return Err(Error::new(out, "this exists and is not a `.mod` file; give another place for the copy"));
    }
    if mode == Mode::DryRun {
        return Ok(());
    }
    // Our scripts always go last, in order, so that a second install gives the same bytes.
    let mut contents = Vec::new();
    for &entry in &archive.entries {
        let name = entry.file_name();
        match changes.written.get(&name) {
            Some(bytes) if name == INFO => contents.push(Content::New(INFO, bytes)),
            None if !changes.removed.contains(&name) => contents.push(Content::Kept(entry)),
            _ => {}
        }
    }
    let scripts = changes.written.iter().filter(|(name, _)| *name != INFO);
    contents.extend(scripts.map(|(name, bytes)| Content::New(name, bytes)));
    bhv_files::replace(out, |draft| {
        let written = archive.write(&contents, draft);
        // It may be `out` itself, which on exFAT and some shares cannot be replaced while it is open.
        drop(archive);
        written
    })
    .at(out)
}

fn is_replaceable(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(4).read_to_end(&mut start)).is_ok()
        && matches!(&start[..], b"" | b"MOD " | b"NWM ")
}
