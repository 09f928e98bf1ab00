//! What the standard libraries offered at each release, they offer still.

use super::{Folder, folders};
use bhv_grammar::ast::{Body, EntryKind, ExprKind, Item, ItemKind, Response};
use std::collections::{BTreeMap, BTreeSet};

const KEPT: &str = "std.txt";

/// What a program can rely on in one declaration.
#[derive(Debug)]
struct Offer {
    /// Each as `name: Type`, and then ` =` if it has a default.
    params: Vec<String>,
    types: String,
    /// Fields, values, a role's `var`s, and the entries that `drop` and `adapt` can name.
    members: BTreeSet<String>,
}

impl Offer {
    fn read(line: &str) -> (&str, Offer) {
        let [name, params, types, members] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let list = |text: &str| text.split_terminator(", ").map(str::to_owned).collect::<Vec<_>>();
        (name, Offer { params: list(params), types: types.into(), members: list(members).into_iter().collect() })
    }

    fn written(&self) -> String {
        let members = Vec::from_iter(self.members.iter().map(String::as_str));
        format!("{} | {} | {}", self.params.join(", "), self.types, members.join(", ")).trim_end().into()
    }

    fn serves_for(&self, old: &Offer) -> bool {
        let Some((same, added)) = self.params.split_at_checked(old.params.len()) else { return false };
        same.iter().zip(&old.params).all(|(new, old)| new == old || new.strip_suffix(" =") == Some(old))
            && added.iter().all(|param| param.ends_with('='))
            && self.types == old.types
            && self.members.is_superset(&old.members)
    }
}

fn members(item: &Item, all: &[(&str, &str, Item)]) -> BTreeSet<String> {
    let entries = match &item.body {
        Body::Fields(fields) => return fields.iter().map(|field| field.name.text.clone()).collect(),
        Body::Variants(variants) => return variants.iter().map(|variant| variant.name.text.clone()).collect(),
        Body::Entries(entries) => entries,
        _ => return BTreeSet::new(),
    };
    let is_parent = |other: &&Item| {
        let parent = item.header.extends.as_ref().map(|call| call.callee.to_string());
        other.header.kind == item.header.kind && parent == Some(other.header.name.to_string())
    };
    let mut found = all.iter().map(|it| &it.2).find(is_parent).map(|parent| members(parent, all)).unwrap_or_default();
    for entry in entries {
        match &entry.kind {
            EntryKind::Drop(names) => found.retain(|member| names.iter().all(|name| name.text != *member)),
            EntryKind::Var(field) => _ = found.insert(format!("var {}", field.name.text)),
            EntryKind::Motivation(name) => _ = found.insert(format!("motivation {name}")),
            EntryKind::On(cue, Response::Instant(_)) => match &cue.source.kind {
                ExprKind::Call(call) => _ = found.insert(call.callee.last().text.clone()),
                ExprKind::Name(path) => _ = found.insert(path.last().text.clone()),
                _ => {}
            },
            EntryKind::Proactive(it)
            | EntryKind::Reactive(it)
            | EntryKind::Always(it)
            | EntryKind::On(_, Response::Do(it) | Response::Become(it))
            | EntryKind::While(_, Response::Do(it)) => {
                found.insert(it.label.as_ref().unwrap_or(it.call.callee.last()).text.clone());
            }
            _ => {}
        }
    }
    found
}

fn offers() -> BTreeMap<String, Offer> {
    let mut all = Vec::new();
    for file in bhv_stdlib::SOURCES {
        all.extend(bhv_grammar::parse(file.text).file.items.into_iter().map(|item| (file.library, file.text, item)));
    }
    let public = all.iter().filter(|(.., item)| item.header.kind != ItemKind::Use && !item.header.is_private);
    let offers = public.map(|(library, text, item)| {
        let header = &item.header;
        let written = |ty: &bhv_grammar::ast::Type| &text[item.absolute(ty.span).range()];
        let params = header.params.iter().map(|param| {
            format!("{}: {}{}", param.name.text, written(&param.ty), if param.default.is_some() { " =" } else { "" })
        });
        let types = header.types.iter().map(written).collect::<Vec<_>>().join(", ");
        let name = format!("{} {library}.{}", header.kind.keyword(), header.name);
        (name, Offer { params: params.collect(), types, members: members(item, &all) })
    });
    offers.collect()
}

pub fn write(folder: &Folder) {
    folder
        .write(KEPT, String::from_iter(offers().iter().map(|(name, offer)| format!("{name} | {}\n", offer.written()))));
}

#[test]
fn every_released_declaration_can_be_used_as_it_could() {
    let today = offers();
    let mut broken = Vec::new();
    for line in folders().iter().flat_map(|folder| folder.lines(KEPT)) {
        let (name, old) = Offer::read(&line);
        if !today.get(name).is_some_and(|new| new.serves_for(&old)) {
            broken.push(format!("was {line}\nis  {name} | {:?}", today.get(name).map(Offer::written)));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
