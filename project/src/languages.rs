//! The translations that `bhv.toml` names.

use crate::gettext::{self, Catalog, Mistake, key_of};
use crate::manifest::WrittenPath;
use crate::{Document, Message, Place, Unsaved, Workspace};
use bhv_compiler::Phrase;
use bhv_ir::Language;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(crate) struct Translation {
    name: String,
    path: PathBuf,
    /// None if the file is missing or cannot be read.
    pub file: Option<(Document, Catalog)>,
}

fn error(code: &'static str, document: Document, mistake: Mistake) -> Message {
    Message::error(code, Place::new(document, mistake.span), mistake.text).help(mistake.help)
}

impl Workspace {
    pub(crate) fn read_translation(&mut self, name: String, setting: &WrittenPath, unsaved: &Unsaved) -> Translation {
        let path = self.path_of(setting);
        if !self.files.exists(&path) && !unsaved.contains_key(&path) {
            let text = format!("`{}` does not exist yet, so nothing is translated into `{name}`", setting.path);
            self.problems.push(Message::warning("W0801", setting.place, text).help("`bhvc strings` writes it"));
            return Translation { name, path, file: None };
        }
        let file = self.read_with(gettext::read, &path, unsaved).and_then(|text| {
            let document = Document::Other(self.others.len());
            let parsed = Catalog::parse(&text).map_err(|mistake| self.problems.push(error("E0808", document, mistake)));
            self.others.push((path.clone(), text));
            Some((document, parsed.ok()?))
        });
        Translation { name, path, file }
    }

    /// Each language's name and file, which need not exist yet.
    pub fn languages(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.translations.iter().map(|translation| (translation.name.as_str(), translation.path.as_path()))
    }

    /// None are given while the sources have errors.
    pub(crate) fn translate(&self, messages: &mut Vec<Message>) -> Vec<Language> {
        if self.translations.is_empty() || messages.iter().any(Message::is_error) {
            return Vec::new();
        }
        let Ok(phrases) = bhv_compiler::phrases(self.db()) else { return Vec::new() };
        let by_key = phrases.iter().map(|phrase| (key_of(phrase), phrase)).collect();
        self.translations.iter().map(|translation| self.language(translation, &by_key, messages)).collect()
    }

    fn language(
        &self,
        translation: &Translation,
        phrases: &HashMap<gettext::Key, &Phrase>,
        messages: &mut Vec<Message>,
    ) -> Language {
        let mut language = Language { name: translation.name.clone(), phrases: Default::default() };
        let Some((document, catalog)) = &translation.file else { return language };
        let mut stale = Vec::new();
        for entry in catalog.entries.iter().filter(|entry| entry.is_finished()) {
            let Some(phrase) = phrases.get(&entry.key()) else {
                stale.push(entry);
                continue;
            };
            match gettext::pieces(entry, phrase, self.text(*document)) {
                Ok(pieces) => _ = language.phrases.insert(phrase.id.clone(), pieces),
                Err(mistake) => messages.push(error("E0809", *document, mistake)),
            }
        }
        if let Some(first) = stale.first() {
            let more = if stale.len() > 1 {
                format!(", and the same goes for {} more", stale.len() - 1)
            } else {
                String::new()
            };
            let text = format!("the program does not say this, so its translation is not used{more}");
            let warning = Message::warning("W0801", Place::new(*document, first.source_span.clone()), text);
            messages.push(warning.help("if the text has been edited, `bhvc strings` carries its translation over"));
        }
        language
    }
}
