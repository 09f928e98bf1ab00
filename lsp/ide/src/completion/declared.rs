//! Completions that are declarations.

use super::{Completer, Completion};
use crate::names::items;
use crate::{Span, TextEdit};
use bhv_compiler::ide::{self, Item, Symbol};
use bhv_grammar::ast::ItemKind;

/// Describing each of a large project's thousands of tasks would make the list slow to appear.
const MOST_DECLARED: usize = 300;

impl Completer<'_> {
    /// The file's own project first, then the libraries that it uses, then those that it would have to.
    pub(super) fn declared(&self, is_wanted: &dyn Fn(ItemKind) -> bool) -> Vec<Completion> {
        let db = self.db;
        let offer = |mut all: Vec<(&str, Item)>| -> Vec<Completion> {
            all.retain(|(name, item)| !name.contains('.') && is_wanted(item.syntax(db).header.kind));
            if all.len() > MOST_DECLARED {
                let word = db.text(self.file)[self.cursor.word.range()].to_lowercase();
                all.retain(|(name, _)| name.to_lowercase().contains(&word));
                all.sort_by_cached_key(|(name, item)| {
                    (!name.to_lowercase().starts_with(&word), item.file != self.file)
                });
                all.truncate(MOST_DECLARED);
                self.is_cut.set(true);
            }
            all.into_iter().map(|(name, item)| self.symbol(name, &Symbol::Item(item), None)).collect()
        };
        if let Some(library) = self.cursor.owner {
            return [offer(ide::declared(db, self.file, library)), self.libraries()].concat();
        }
        let mut found = offer(ide::visible(db, self.file));
        let uses: Vec<_> =
            items(db, self.file).map(|item| item.syntax(db)).filter(|item| item.header.kind == ItemKind::Use).collect();
        let is_used = |library: &str| {
            db.library(self.file) == Some(library) || uses.iter().any(|item| item.header.name.to_string() == library)
        };
        for library in ide::libraries(db).filter(|library| !is_used(library)) {
            let import = self.import(library, uses.last().map(|item| item.span));
            found.extend(
                offer(ide::declared(db, self.file, library))
                    .into_iter()
                    .map(|completion| Completion { import: Some(import.clone()), ..completion }),
            );
        }
        found
    }

    /// After the last `use`, else after the comment that opens the file.
    fn import(&self, library: &str, last_use: Option<Span>) -> TextEdit {
        let text = self.db.text(self.file);
        if let Some(last) = last_use {
            let line_end = text[last.end as usize..].find('\n').map_or(text.len(), |at| last.end as usize + at);
            return TextEdit { span: Span::at(line_end as u32), text: format!("\nuse {library}") };
        }
        let is_comment = |line: &&str| line.starts_with("//") && !line.starts_with("///");
        let comment: usize = text.split_inclusive('\n').take_while(is_comment).map(str::len).sum();
        let start = if comment > 0 && text[comment..].starts_with('\n') { comment + 1 } else { 0 };
        TextEdit { span: Span::at(start as u32), text: format!("use {library}\n\n") }
    }
}
