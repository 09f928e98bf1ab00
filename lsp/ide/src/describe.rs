//! The signature of whatever a name stands for, and of the call that the cursor is in.

use crate::cursor::{Arguments, Cursor};
use crate::names::{self, Names};
use crate::signature::{Parameter, Signature, written};
use crate::wanted::Block;
use crate::{Database, FileId, Span};
use bhv_compiler::ide::{self, Builtin, BuiltinKind, Item, MemberKind, Symbol, is_role, is_variable};
use bhv_compiler::written_tag;
use bhv_grammar::Terminal as T;
use bhv_grammar::ast::{Body, EntryKind, Field, ItemKind};
use bhv_ir::{BUILT_IN_KINDS, KindId, PLACEMENT_OPTIONS, Type};

#[rustfmt::skip]
const BUILT_IN_NAMES: [(&str, &str); 18] = [
    ("it", "The candidate of the search."),
    ("Bool", "`true` or `false`."),
    ("Int", "A whole number, such as `3`."),
    ("Float", "A number that may have a fraction, such as `0.5`."),
    ("Text", "Words in quotes. `{ }` inserts a value: `\"Halt, {name(who)}!\"`."),
    ("Lines", "A list of texts, or just one: `[\"Hm.\", \"Quiet night.\"]`."),
    ("Duration", "Time as the player feels it: `500ms`, `8s`, `2min`, `1h`."),
    ("Distance", "In metres: `5m`."),
    ("Time", "A time on the game clock: `08:30`."),
    ("Moment", "A point in time, from `moment()`, of which `since` tells how long ago it was."),
    ("Location", "An area, a position and a facing. Any object serves as one."),
    ("Object", "Anything in the world. A `@tag` names one."),
    ("Creature", "An object that can act."),
    ("Placeable", "A piece of furniture, a container or the like."),
    ("Item", "An object that can be carried."),
    ("Door", "A way through, which may be closed or locked."),
    ("Trigger", "A patch of ground that notices who enters it."),
    ("Waypoint", "An unseen marker of a place."),
];

/// The call that the cursor is in, and which of its parameters is being given.
pub fn signature_help(db: &Database, file: FileId, offset: u32) -> Option<(Signature, Option<usize>)> {
    let cursor = Cursor::new(db.text(file), offset);
    let arguments = cursor.arguments().filter(|_| !cursor.is_in_parameters())?;
    let signature = callee(&Names::new(db), file, &cursor, &arguments)?;
    let active = arguments.active(&signature);
    Some((signature, active))
}

impl Arguments<'_> {
    pub fn active(&self, signature: &Signature) -> Option<usize> {
        let mut params = signature.params.iter().enumerate();
        match self.label {
            Some(label) => params.find(|(_, param)| param.name == label),
            None => params.skip(self.by_position).find(|(_, param)| !self.named.contains(&param.name.as_str())),
        }
        .map(|(index, _)| index)
    }
}

pub fn callee(names: &Names, file: FileId, cursor: &Cursor, arguments: &Arguments) -> Option<Signature> {
    let db = names.db;
    let line = &cursor.levels[arguments.level];
    match cursor.block(arguments.level) {
        Block::Scene if line.first() == Some(T::Tag) => return Some(placement(db, file, arguments.callee)),
        Block::Scene if line.first() == Some(T::Wall) => return Some(wall()),
        Block::File if line.first() == Some(T::Scene) => return Some(scene_settings(arguments.callee)),
        _ => {}
    }
    let checked = names.at(file, line.line.last()?.span.end).map(|found| found.symbol);
    // The line may be too broken to have been checked. A role and a behaviour may share a name.
    let wants_role = line.has_any(&[T::As, T::Become, T::Always, T::Extends, T::Otherwise]) && !line.has(T::Do);
    let symbol = checked.or_else(|| {
        let is_meant = |name: &str, item: Item| match item.syntax(db).header.kind {
            ItemKind::ObjectVar => arguments.callee.rsplit('.').next() == Some(name),
            _ => arguments.callee == name,
        };
        let named =
            ide::visible(db, file).into_iter().filter(|&(name, item)| is_meant(name, item)).map(|(_, item)| item);
        let item = named.min_by_key(|item| is_role(item.syntax(db).header.kind) != wants_role);
        let item = item.or_else(|| ide::resolve(db, file, &names::path(arguments.callee)));
        item.map(Symbol::Item).or(Builtin::named(arguments.callee).map(|builtin| Symbol::Builtin(builtin.name)))
    })?;
    Some(describe(db, &symbol, None)).filter(|signature| signature.has_brackets)
}

/// `ty` is the type that the compiler found where the name stands.
pub fn describe(db: &Database, symbol: &Symbol, ty: Option<&str>) -> Signature {
    let plain =
        |head: String, doc: Option<&str>| Signature { head, doc: doc.map(String::from), ..Signature::default() };
    let typed = ty.map(|ty| format!(": {ty}")).unwrap_or_default();
    match symbol {
        Symbol::Item(item) => {
            let syntax = item.syntax(db);
            let mut signature = Signature::of(db.text(item.file), item.syntax(db));
            if (syntax.header.kind == ItemKind::Const || is_variable(syntax.header.kind))
                && syntax.header.types.is_empty()
                && let Some(ty) = item.ty(db)
            {
                signature.tail.insert_str(0, &format!(": {ty}"));
            }
            signature
        }
        Symbol::Member { item, span, kind } => member(db, *item, *span, *kind, &typed),
        Symbol::Builtin(name) => Builtin::named(name).map_or_else(
            || {
                plain(
                    format!("{name}{typed}"),
                    BUILT_IN_NAMES.iter().find(|(known, _)| known == name).map(|(_, doc)| *doc),
                )
            },
            builtin,
        ),
        Symbol::Tag(tag) => {
            let kinds = ide::tags(db).remove(tag).map(|kinds| format!(": {}", kinds.join(" or ")));
            plain(format!("{}{}", written_tag(tag), kinds.unwrap_or_default()), bearers(db, tag).as_deref())
        }
        Symbol::Label(label) => plain(format!("{label}{typed}"), ty.is_none().then_some("The label of an entry.")),
        Symbol::Library(name) => {
            let files = db.files().filter(|&file| db.library(file) == Some(name));
            let headers = files.flat_map(|file| &db.syntax(file).file.items).map(|item| &item.header);
            let count = headers.filter(|header| header.kind != ItemKind::Use && !header.is_private).count();
            plain(format!("use {name}"), Some(&format!("A library of {count} declarations.")))
        }
    }
}

fn builtin(builtin: &Builtin) -> Signature {
    let param = |text: &&str| {
        let (declared, default) =
            text.split_once(" = ").map_or((*text, None), |(declared, default)| (declared, Some(default.into())));
        let (name, ty) = declared.split_once(": ").unwrap_or((declared, ""));
        Parameter { name: name.into(), ty: ty.into(), default, ..Parameter::default() }
    };
    let has_brackets =
        !builtin.params.is_empty() || matches!(builtin.kind, BuiltinKind::Function | BuiltinKind::Command);
    let arrow = if has_brackets { " -> " } else { ": " };
    Signature {
        head: builtin.name.into(),
        has_brackets,
        params: builtin.params.iter().map(param).collect(),
        tail: if builtin.result.is_empty() { String::new() } else { format!("{arrow}{}", builtin.result) },
        doc: Some(builtin.doc.into()),
    }
}

/// The motive, topic's field or role's `var` whose name is at this span of the file.
pub fn field(db: &Database, item: Item, span: Span) -> Option<&Field> {
    let syntax = item.syntax(db);
    let is_it = |field: &&Field| syntax.absolute(field.name.span) == span;
    match &syntax.body {
        Body::Fields(fields) => fields.iter().find(is_it),
        Body::Entries(entries) => entries
            .iter()
            .filter_map(|entry| if let EntryKind::Var(field) = &entry.kind { Some(field) } else { None })
            .find(is_it),
        _ => None,
    }
}

fn member(db: &Database, item: Item, span: Span, kind: MemberKind, typed: &str) -> Signature {
    let text = db.text(item.file);
    let syntax = item.syntax(db);
    let name = &text[span.range()];
    let owner = &syntax.header.name;
    let field = field(db, item, span);
    let value = field.map(|field| format!(" = {}", written(text, syntax, field.value.span))).unwrap_or_default();
    let doc = field.and_then(|field| field.doc.clone());
    let (head, doc) = match (kind, &syntax.body) {
        (MemberKind::Parameter, _) => {
            let params = Signature::of(text, syntax).params.into_iter().zip(&syntax.header.params);
            let param =
                params.filter(|(_, param)| syntax.absolute(param.name.span) == span).map(|(shown, _)| shown).next();
            param.map_or((format!("{name}{typed}"), None), |param| (param.to_string(), param.doc))
        }
        (MemberKind::Variant, Body::Variants(variants)) => {
            let variant = variants.iter().find(|variant| syntax.absolute(variant.name.span) == span);
            (format!("{owner}.{name}"), variant.and_then(|variant| variant.doc.clone()))
        }
        (MemberKind::Variable, Body::Entries(entries)) => {
            let entry = entries.iter().find(|entry| syntax.absolute(entry.span).touches(span.start));
            let keys = field.map_or(&[][..], |field| &field.keys);
            return Signature {
                head: format!("var {name}"),
                has_brackets: !keys.is_empty(),
                params: keys.iter().map(|key| Parameter::of(text, syntax, key)).collect(),
                tail: format!("{typed}{value}"),
                doc: doc.or(entry.and_then(|entry| entry.doc.clone())),
            };
        }
        (MemberKind::Motive, _) => {
            let drift = field.and_then(|field| field.clauses.first());
            let drift =
                drift.map(|clause| format!(" {{ {} }}", written(text, syntax, clause.span))).unwrap_or_default();
            (
                format!("{name}: Float{value}{drift}"),
                doc.or(Some(format!("A motive of `{owner}`, kept from 0 to 100."))),
            )
        }
        (MemberKind::Field, _) => (format!("{owner}.{name}{typed}{value}"), doc),
        _ => (format!("{name}{typed}"), None),
    };
    Signature { head, doc, ..Signature::default() }
}

fn parameter(name: &str, ty: &str, default: Option<&str>, doc: &str) -> Parameter {
    Parameter {
        name: name.into(),
        ty: ty.into(),
        default: default.map(String::from),
        doc: Some(doc.into()),
        is_spoken: false,
    }
}

/// Of `@chest = Placeable(10, 10)` in a scene.
fn placement(db: &Database, file: FileId, kind: &str) -> Signature {
    let mut params =
        ["x", "y"].map(|name| parameter(name, "Float", None, "Its position in the area, in metres.")).to_vec();
    let is_declared = !BUILT_IN_KINDS.contains(&kind);
    for option in PLACEMENT_OPTIONS {
        if is_declared || option.kind == KindId::OBJECT || BUILT_IN_KINDS[option.kind.index()] == kind {
            let ty = if let Type::Object(kind) = option.ty {
                BUILT_IN_KINDS[kind.index()].into()
            } else {
                format!("{:?}", option.ty)
            };
            params.push(parameter(option.name, &ty, None, option.doc));
        }
    }
    for (name, item) in ide::visible(db, file) {
        let header = &item.syntax(db).header;
        if header.kind == ItemKind::ObjectVar && header.params.is_empty() && params.iter().all(|it| it.name != name) {
            let ty = item.ty(db).unwrap_or_default();
            params.push(Parameter { name: name.into(), ty, doc: header.doc.clone(), ..Parameter::default() });
        }
    }
    Signature { head: kind.into(), has_brackets: true, params, ..Signature::default() }
}

fn wall() -> Signature {
    let params = ["x1", "y1", "x2", "y2"].map(|name| parameter(name, "Float", None, "One end of the wall, in metres."));
    Signature { head: "Wall".into(), has_brackets: true, params: params.into(), ..Signature::default() }
}

fn scene_settings(name: &str) -> Signature {
    let params = vec![
        parameter("clock", "Time", None, "The time of day at which the scene begins."),
        parameter("hour", "Duration", Some("2min"), "How long a game hour lasts."),
        parameter("day", "Int", Some("0"), "What `day()` gives when the scene begins."),
    ];
    Signature { head: format!("scene {name}"), has_brackets: true, params, ..Signature::default() }
}

pub const MOST_BEARERS: usize = 8;

/// Who and what has this tag in the game module.
pub fn bearers(db: &Database, tag: &str) -> Option<String> {
    let module = db.module()?;
    let mut counted: Vec<(String, usize)> = Vec::new();
    for text in module.tags.get(tag)?.iter().map(|object| module.introduce(object)).filter(|text| !text.is_empty()) {
        match counted.iter_mut().find(|(known, _)| *known == text) {
            Some((_, count)) => *count += 1,
            None => counted.push((text, 1)),
        }
    }
    let line = |(text, count): &(String, usize)| if *count == 1 { text.clone() } else { format!("{text} ({count})") };
    let mut lines: Vec<String> = counted.iter().take(MOST_BEARERS).map(line).collect();
    lines.extend((counted.len() > MOST_BEARERS).then(|| format!("{} more", counted.len() - MOST_BEARERS)));
    (!lines.is_empty()).then(|| format!("In the module: {}.", lines.join("; ")))
}
