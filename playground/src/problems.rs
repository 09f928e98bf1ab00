//! Errors and warnings, with their fixes.

use crate::utf16::Offsets;
use bhv_project::{Contents, Document, Message, Place, Workspace, line_and_column};
use serde_json::{Value, json};
use std::collections::HashMap;

/// More would only slow the page down.
const MOST_SHOWN: usize = 100;
/// Trying a fix takes two checks.
const MOST_FIXES_TRIED: usize = 6;

pub struct Places<'w> {
    workspace: &'w Workspace,
    offsets: HashMap<Document, Offsets<'w>>,
}

impl<'w> Places<'w> {
    pub fn new(workspace: &'w Workspace) -> Places<'w> {
        Places { workspace, offsets: HashMap::new() }
    }

    fn offsets(&mut self, document: Document) -> &Offsets<'w> {
        self.offsets.entry(document).or_insert_with(|| Offsets::new(self.workspace.text(document)))
    }

    pub fn of(&mut self, Place { document, span }: Place) -> Value {
        let mut place = self.offsets(document).range(span);
        place["file"] = self.workspace.display_path(document).into();
        place["line"] = line_and_column(self.workspace.text(document), span.start).0.into();
        place
    }
}

/// What `bhvc check` says, errors first, and the languages that the project has.
pub fn check(workspace: &mut Workspace) -> Value {
    let mut messages = workspace.compile(Contents::All).messages;
    messages.sort_by_key(|message| !message.is_error());
    messages.truncate(MOST_SHOWN);
    for (tried, message) in messages.iter_mut().filter(|message| message.fix.is_some()).enumerate() {
        if tried >= MOST_FIXES_TRIED || !workspace.is_mended_by_its_fix(message) {
            message.fix = None;
        }
    }
    let unreadable = workspace.unreadable().iter().map(|unreadable| {
        let place = json!({ "file": unreadable.path, "line": 1, "from": 0, "to": 0 });
        json!({ "severity": "error", "message": unreadable.to_string(), "place": place, "labels": [] })
    });
    let problems: Value = unreadable.chain(shown(workspace, &messages)).collect();
    let languages: Value = workspace.languages().map(|(name, _)| name).collect();
    json!({ "problems": problems, "languages": languages })
}

pub fn shown(workspace: &Workspace, messages: &[Message]) -> Vec<Value> {
    let mut places = Places::new(workspace);
    let show = |message: &Message| {
        let label = |(place, text): &(Place, String)| json!({ "place": places.of(*place), "text": text });
        let labels: Value = message.labels.iter().map(label).collect();
        let fix = message.fix.as_ref().map(|fix| {
            let offsets = places.offsets(message.place.document);
            let changes: Value = fix.edits.iter().map(|edit| offsets.change(edit)).collect();
            json!({ "title": fix.title, "changes": changes })
        });
        json!({
            "severity": message.severity_name(),
            "code": message.code,
            "message": message.text,
            "help": message.help,
            "place": places.of(message.place),
            "labels": labels,
            "fix": fix,
        })
    };
    messages.iter().take(MOST_SHOWN).map(show).collect()
}
