//! One spelling for a path that has several.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// The absolute path with every link followed. Use it in place of `canonicalize`, which fails on some RAM disks and
/// mounted drives, and on Windows gives a `\\?\` that users do not know.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path).or_else(|_| followed(path))
}

fn followed(path: &Path) -> io::Result<PathBuf> {
    // This refuses links that go round in a circle.
    fs::metadata(path)?;
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        if let Ok(target) = fs::read_link(&real) {
            real.pop();
            real = followed(&real.join(target))?;
        }
    }
    Ok(as_on_disk(dunce::simplified(&real)))
}

/// The same path, with each name in the case that its folder lists. Links are not followed, and what does not exist
/// stays as it is.
pub fn as_on_disk(path: &Path) -> PathBuf {
    let mut spelt = PathBuf::new();
    for part in path.components() {
        let listed = match part {
            Component::Normal(name) => listed_name(&spelt, name),
            _ => None,
        };
        spelt.push(listed.as_deref().unwrap_or(part.as_os_str()));
    }
    spelt
}

fn listed_name(folder: &Path, name: &OsStr) -> Option<OsString> {
    let written = name.to_str()?;
    let lower = written.to_lowercase();
    let other_case = if written == lower { written.to_ascii_uppercase() } else { written.to_ascii_lowercase() };
    // Each disk decides whether case counts. Where it does, this spares listing the folder.
    for spelling in [other_case.as_str(), written] {
        fs::symlink_metadata(folder.join(spelling)).ok()?;
    }
    let mut found = None;
    for entry in fs::read_dir(Path::new(".").join(folder)).ok()?.flatten() {
        let listed = entry.file_name();
        if listed == name {
            return None;
        }
        if listed.to_string_lossy().to_lowercase() == lower {
            found = Some(listed);
        }
    }
    found
}
