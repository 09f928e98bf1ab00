//! Gettext's `.po` files. The crates for them drop obsolete entries, cannot say where a mistake is, or panic on one.

mod parse;
mod pieces;
#[cfg(test)]
mod tests;
mod update;
mod write;

pub(crate) use pieces::pieces;
pub use update::Progress;

use crate::{FileSystem, Unreadable};
use bhv_compiler::Phrase;
use bhv_files::{TypedText, decode_typed};
use encoding_rs::{Encoding, UTF_8};
use std::ops::Range;
use std::path::Path;

/// A file holds all that a game says, and cannot be split.
const MAX_FILE_SIZE: u64 = 64 << 20;

#[derive(Debug, Default)]
pub struct Catalog {
    /// With the header, if there is one.
    pub(crate) entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    /// The translator's, as whole lines.
    pub comments: Vec<String>,
    /// What follows `#.`, `#:` and `#|` on each such line.
    pub notes: Vec<String>,
    pub places: Vec<String>,
    pub previous: Vec<String>,
    pub flags: Vec<String>,
    pub context: Option<String>,
    pub source: String,
    pub translation: String,
    /// `msgid_plural` and `msgstr[0]` and so on, with their texts. bhv has no use for them, but loses none.
    pub plurals: Vec<(String, String)>,
    pub is_obsolete: bool,
    pub source_span: Range<usize>,
    pub translation_span: Range<usize>,
}

#[derive(Debug)]
pub struct Mistake {
    pub span: Range<usize>,
    pub text: String,
    pub help: String,
}

/// What tells entries apart: the context and the source.
pub(crate) type Key<'a> = (Option<&'a str>, &'a str);

pub(crate) fn key_of(phrase: &Phrase) -> Key<'_> {
    (phrase.label.as_deref(), &phrase.msgid)
}

impl Entry {
    pub fn key(&self) -> Key<'_> {
        (self.context.as_deref(), &self.source)
    }

    pub fn is_header(&self) -> bool {
        self.key() == (None, "") && !self.is_obsolete
    }

    pub fn is_fuzzy(&self) -> bool {
        self.flags.iter().any(|flag| flag == "fuzzy")
    }

    /// Whether it is a translation that may be spoken.
    pub fn is_finished(&self) -> bool {
        !(self.translation.is_empty() || self.is_fuzzy() || self.is_obsolete || self.is_header())
    }
}

/// Reads a file in the encoding that its header names, unless it is plainly UTF-8 or UTF-16.
pub fn read(files: &dyn FileSystem, path: &Path) -> Result<TypedText, Unreadable> {
    let bytes = crate::files::read_bytes(files, path, MAX_FILE_SIZE)?;
    let named = charset(&bytes).filter(|&named| named != UTF_8 && str::from_utf8(&bytes).is_err());
    let decoded = named.map(|named| (named, named.decode_without_bom_handling_and_without_replacement(&bytes)));
    match decoded {
        None => decode_typed(&bytes),
        Some((_, Some(text))) => decode_typed(text.as_bytes()),
        Some((named, None)) => Err(format!("its header says {}, which it is not; save it as UTF-8", named.name())),
    }
    .map_err(|reason| Unreadable::new(path, reason))
}

fn charset(bytes: &[u8]) -> Option<&'static Encoding> {
    const FIELD: &[u8] = b"charset=";
    let rest = &bytes[bytes.windows(FIELD.len()).position(|window| window == FIELD)? + FIELD.len()..];
    Encoding::for_label(rest.split(|byte| b"\\\";".contains(byte)).next()?)
}
