//! How a module is to differ from what it was.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Files, folder, packed, places};
use crate::Error;
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Write,
    /// Everything is checked, and nothing is written.
    DryRun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Added,
    Replaced,
    Removed,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Changed {
    pub change: Change,
    /// The resource's name or, in a folder, its file's path there.
    pub file: String,
}

pub(super) struct Changes {
    pub written: Files,
    /// What an earlier install left that is no longer wanted.
    pub removed: BTreeSet<String>,
}

impl Changes {
    /// Less what is written as it was already.
    pub fn listed(&self, source: &Source) -> Result<Vec<Changed>, Error> {
        let places = if source.archive.is_none() { places::choose(source, &self.written)? } else { Default::default() };
        let present =
            |name: &str| source.resources.contains_key(name).then(|| source.file(name).unwrap_or(name).to_owned());
        let mut list = Vec::from_iter(self.removed.iter().filter_map(|name| Some((Change::Removed, present(name)?))));
        for (name, bytes) in &self.written {
            let file = places.get(name.as_str()).unwrap_or(name).clone();
            match present(name) {
                Some(old) if old == file && source.read(name)? == *bytes => {}
                Some(old) if old == file => list.push((Change::Replaced, file)),
                Some(old) => list.extend([(Change::Removed, old), (Change::Added, file)]),
                None => list.push((Change::Added, file)),
            }
        }
        list.sort();
        Ok(list.into_iter().map(|(change, file)| Changed { change, file }).collect())
    }

    pub fn apply(&self, source: Source, out: &Path, header: &str, mode: Mode) -> Result<(), Error> {
        match source.archive {
            Some(archive) => packed::write(archive, self, out, mode),
            None => folder::write(&source, self, out, header, mode),
        }
    }
}
