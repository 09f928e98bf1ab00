//! The editor's questions about one file: put to `bhv-ide`, and answered in the page's terms.

use crate::problems;
use crate::utf16::Offsets;
use bhv_grammar::TokenKind;
use bhv_ide::{Completion, Database, FileId, Kind, Span};
use bhv_project::{Document, Place, Workspace};
use serde_json::{Value, json};

pub struct View<'w> {
    workspace: &'w Workspace,
    db: &'w Database,
    file: FileId,
    offsets: Offsets<'w>,
}

/// The page has a colour and an icon for each.
fn class_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Keyword => "keyword",
        Kind::Tag => "tag",
        Kind::Role | Kind::Scene | Kind::Test => "role",
        Kind::Library | Kind::Type | Kind::Enum | Kind::Topic | Kind::Motivation => "type",
        Kind::Function | Kind::Behaviour | Kind::Cue => "deed",
        Kind::Variant | Kind::Constant => "value",
        Kind::Parameter | Kind::Variable | Kind::Field => "name",
    }
}

/// Of what `bhv_ide::tokens` leaves to an editor's own grammar.
fn class_of_token(kind: TokenKind) -> Option<&'static str> {
    match kind {
        TokenKind::Comment | TokenKind::DocComment => Some("comment"),
        TokenKind::Text => Some("text"),
        TokenKind::Number | TokenKind::Time => Some("value"),
        TokenKind::Tag => Some("tag"),
        _ => None,
    }
}

impl<'w> View<'w> {
    /// By its name in the project or, for the standard library, in the compiler. `None` if it is no source.
    pub fn of(workspace: &'w Workspace, name: &str) -> Option<View<'w>> {
        let db = workspace.db();
        let file = workspace.file_at(name.as_ref()).or_else(|| workspace.file_named(name))?;
        Some(View { workspace, db, file, offsets: Offsets::new(db.text(file)) })
    }

    pub fn text(&self) -> &str {
        self.db.text(self.file)
    }

    pub fn colours(&self) -> Value {
        let meant = bhv_ide::tokens(self.db, self.file).into_iter().map(|token| (token.span, class_of(token.kind)));
        let written = bhv_grammar::tokens(self.text()).into_iter();
        let written = written.filter_map(|token| Some((token.span, class_of_token(token.kind)?)));
        let mut all: Vec<(Span, &str)> = written.chain(meant).filter(|(span, _)| span.start < span.end).collect();
        all.sort_by_key(|(span, _)| span.start);
        all.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
        let units = |bytes| self.offsets.in_units(bytes);
        all.into_iter().map(|(span, class)| json!([units(span.start), units(span.end), class])).collect()
    }

    pub fn completions(&self, at: u32) -> Value {
        let found = bhv_ide::completions(self.db, self.file, self.offsets.in_bytes(at));
        let item = |item: Completion| {
            json!({
                "label": item.label,
                "kind": class_of(item.kind),
                "detail": item.detail,
                "note": item.note,
                "doc": item.doc,
                "text": item.text,
                "snippet": item.snippet,
                "filter": item.filter,
                "use": item.import.map(|import| self.offsets.change(&import)),
            })
        };
        let items: Value = found.items.into_iter().map(item).collect();
        json!({ "word": self.offsets.range(found.replaces), "items": items, "isCut": found.is_cut })
    }

    pub fn hover(&self, at: u32) -> Option<Value> {
        let (span, markdown) = bhv_ide::hover(self.db, self.file, self.offsets.in_bytes(at))?;
        Some(json!({ "word": self.offsets.range(span), "markdown": markdown }))
    }

    /// The option that is being given.
    pub fn signature(&self, at: u32) -> Option<Value> {
        let (signature, active) = bhv_ide::signature_help(self.db, self.file, self.offsets.in_bytes(at))?;
        let option = signature.params.get(active?)?;
        Some(json!({ "option": option.to_string(), "doc": option.doc }))
    }

    pub fn definition(&self, at: u32) -> Option<Value> {
        let found = bhv_ide::definitions(self.db, self.file, self.offsets.in_bytes(at)).into_iter().next()?;
        let place = Place { document: Document::Source(found.file), span: found.span };
        Some(problems::Places::new(self.workspace).of(place))
    }

    pub fn format(&self) -> Option<Value> {
        Some(bhv_ide::format(self.db, self.file)?.iter().map(|edit| self.offsets.change(edit)).collect())
    }
}
