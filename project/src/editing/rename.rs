//! What a rename does outside the source: learned tables and translations hold names too.

use super::{Edits, edited};
use crate::files::read_bytes;
use crate::gettext::{Catalog, Entry, key_of};
use crate::{Document, Place, Unsaved, Workspace};
use bhv_compiler::{FileId, Phrase, TextEdit};
use bhv_files::normalise_line_ends;
use bhv_ir::{Table, Trained};
use std::collections::HashMap;
use std::ops::Range;

/// What other files know the program's parts by. A rename leaves their order as it is.
struct Keys {
    /// A blank table for each role that learns.
    learners: Vec<(String, Table)>,
    phrases: Vec<Phrase>,
}

fn edit(range: Range<usize>, text: String) -> TextEdit {
    TextEdit { span: Place::new(Document::Other(0), range).span, text }
}

impl Workspace {
    /// All the edits of a rename of `old_name`, from those to the source; or why it cannot be made whole and safely.
    pub fn complete_rename(
        &mut self,
        old_name: &str,
        in_source: Vec<(FileId, Vec<TextEdit>)>,
        unsaved: &Unsaved,
    ) -> Result<Edits, String> {
        if let Some(unreadable) = self.unreadable.first() {
            return Err(format!("A file that may have this name in it is left out: {unreadable}."));
        }
        let mut edits = self.follow_rename(old_name, &in_source)?;
        edits.extend(in_source.into_iter().map(|(file, edits)| (Document::Source(file), edits)));
        edits.retain(|(_, edits)| !edits.is_empty());
        match edits.iter().find_map(|&(document, _)| Some((document, self.obstacle_to_editing(document, unsaved)?))) {
            Some((document, why)) => Err(format!("It is in {}, which {why}.", self.short_name(document))),
            None => Ok(edits),
        }
    }

    fn short_name(&self, document: Document) -> String {
        let path = self.disk_path(document).map(|path| path.strip_prefix(self.folder()).unwrap_or(path));
        path.map(|path| path.display().to_string()).unwrap_or_default()
    }

    fn follow_rename(&mut self, old_name: &str, in_source: &[(FileId, Vec<TextEdit>)]) -> Result<Edits, String> {
        let mentions = |text: &str| text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == old_name);
        let is_settings = |at: usize| self.others[at].0.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        let concerned = (0..self.others.len()).filter(|&at| !is_settings(at) && mentions(&self.others[at].1));
        let concerned: Vec<Document> = concerned.map(Document::Other).collect();
        let Some(&first) = concerned.first() else { return Ok(Edits::new()) };
        let texts = in_source.iter().map(|(file, edits)| (*file, edited(self.db.text(*file), edits))).collect();
        let after = self.with_texts(texts, Workspace::keys);
        let Some((before, after)) = self.keys().zip(after).filter(|_| !self.problems.iter().any(|it| it.is_error()))
        else {
            let name = self.short_name(first);
            return Err(format!(
                "It is in {name} too, which cannot follow while the project has errors. Mend those first."
            ));
        };
        let mut all = Edits::new();
        for document in concerned {
            let text = self.text(document);
            let catalog = self.translations.iter().flat_map(|it| &it.file).find(|(known, _)| *known == document);
            let edits = match catalog {
                Some((_, catalog)) => in_translations(text, catalog, &before.phrases, &after.phrases),
                None if self.tables.as_ref().is_some_and(|tables| tables.document == document) => {
                    in_tables(text, &before.learners, &after.learners)
                }
                None => None,
            };
            let clash = || format!("With that name, two entries of {} would be the same.", self.short_name(document));
            all.push((document, edits.ok_or_else(clash)?));
        }
        Ok(all)
    }

    fn keys(&self) -> Option<Keys> {
        let roles = bhv_compiler::lower(&self.db, false).ok()?.program.roles;
        let learners =
            roles.iter().filter_map(|role| Some((role.name.clone(), Table::blank(role, role.learn.as_ref()?))));
        Some(Keys { learners: learners.collect(), phrases: bhv_compiler::phrases(&self.db).ok()? })
    }

    /// The editor will read the file itself, count its lines in its own way, and save it as it read it.
    fn obstacle_to_editing(&self, document: Document, unsaved: &Unsaved) -> Option<&'static str> {
        const ENCODING: &str = "is not saved as UTF-8, so its accented letters could be lost. \
            Open it with its own encoding, such as Windows 1252, and save it as UTF-8 first";
        let path = self.disk_path(document)?;
        let is_open = unsaved.contains_key(path);
        let Ok(bytes) = read_bytes(&*self.files, path, u32::MAX.into()) else {
            return (!is_open).then_some("can no longer be read");
        };
        let marked = encoding_rs::Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let (as_editors_read_it, _, is_damaged) = marked.unwrap_or(encoding_rs::UTF_8).decode(&bytes);
        let ours = self.text(document);
        if self.files.is_read_only(path) {
            Some("is read-only")
        } else if is_open {
            (is_damaged && ours.contains(char::REPLACEMENT_CHARACTER)).then_some(ENCODING)
        } else if is_damaged || as_editors_read_it.contains('\0') {
            Some(ENCODING)
        } else {
            (normalise_line_ends(as_editors_read_it.trim_end_matches('\x1a')) != ours)
                .then_some("has just changed, or has unusual line ends. Open it and save it first")
        }
    }
}

/// `None` if the result would not be a sound file.
fn in_tables(text: &str, before: &[(String, Table)], after: &[(String, Table)]) -> Option<Vec<TextEdit>> {
    let mut edits = Vec::new();
    let mut learner = None;
    for line in text.lines() {
        let words: Vec<&str> = line.split("//").next()?.split_whitespace().collect();
        if let ["role", name, ..] = words[..] {
            learner = before.iter().zip(after).find(|((old, _), _)| old == name);
        }
        let (Some(((old_role, old), (new_role, new))), [heading, names @ ..]) = (learner, &words[..]) else { continue };
        let (names, old, new) = match *heading {
            "role" => (names.get(..1)?, std::slice::from_ref(old_role), std::slice::from_ref(new_role)),
            "entry" | "trend" => (names.get(..1)?, &old.actions[..], &new.actions[..]),
            "entries" => (names, &old.actions[..], &new.actions[..]),
            "features" => (names.split_last()?.1, &old.inputs[..], &new.inputs[..]),
            "senses" | "known" => (names, &old.inputs[..], &new.inputs[..]),
            _ => continue,
        };
        for &name in names {
            if let Some((_, renamed)) = old.iter().zip(new).find(|(old, new)| *old == name && old != new) {
                let start = name.as_ptr().addr() - text.as_ptr().addr();
                edits.push(edit(start..start + name.len(), renamed.clone()));
            }
        }
    }
    Trained::parse(&edited(text, &edits)).ok().map(|_| edits)
}

/// `None` if two entries would become one.
fn in_translations(text: &str, catalog: &Catalog, before: &[Phrase], after: &[Phrase]) -> Option<Vec<TextEdit>> {
    if before.len() != after.len() {
        return None;
    }
    let changed = before.iter().zip(after).filter(|(old, new)| key_of(old) != key_of(new));
    let changed: HashMap<_, _> = changed.map(|(old, new)| (key_of(old), (old, new))).collect();
    let mut edits = Vec::new();
    for entry in catalog.entries.iter().filter(|entry| !entry.is_obsolete && entry.plurals.is_empty()) {
        let Some((old, new)) = changed.get(&entry.key()) else { continue };
        let mut translation = entry.translation.clone();
        for ((old, _), (new, _)) in old.parts.iter().zip(&new.parts) {
            translation = translation.replace(&format!("{{{old}}}"), &format!("{{{new}}}"));
        }
        let renamed = Entry { context: new.label.clone(), source: new.msgid.clone(), translation, ..Entry::default() };
        let start = entry.source_span.start;
        let start = if entry.context.is_some() { text[..start].rfind("msgctxt")? } else { start };
        edits.push(edit(start..entry.translation_span.end, renamed.to_string().trim_end().to_owned()));
    }
    Catalog::parse(&edited(text, &edits)).ok().map(|_| edits)
}
