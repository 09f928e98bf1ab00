//! Completions after a dot.

use super::{Completer, Completion, is_routine};
use crate::names::{self, items};
use crate::{Kind, entries};
use bhv_compiler::ide::{self, Item, MemberKind, Symbol, is_role};
use bhv_grammar::ast::{Body, EntryKind, ItemKind, Name};

impl Completer<'_> {
    /// What may follow `owner.`: the values of a type, the fields of a topic, or what a library declares.
    pub(super) fn members(&self, owner: &str) -> Vec<Completion> {
        let db = self.db;
        let mut found = Vec::new();
        let visible = ide::visible(db, self.file);
        let owners = visible.iter().filter(|(name, _)| *name == owner).map(|&(_, item)| item);
        for item in owners.chain(ide::resolve(db, self.file, &names::path(owner))) {
            let syntax = item.syntax(db);
            let member = |name: &Name, kind| {
                self.symbol(&name.text, &Symbol::Member { item, span: syntax.absolute(name.span), kind }, None)
            };
            match &syntax.body {
                Body::Variants(variants) => {
                    found.extend(variants.iter().map(|variant| member(&variant.name, MemberKind::Variant)))
                }
                Body::Fields(fields) if syntax.header.kind == ItemKind::Topic => {
                    let fields = fields.iter().filter(|field| {
                        crate::words::TOPIC_SETTINGS.iter().all(|setting| setting.word != field.name.text)
                    });
                    found.extend(fields.map(|field| member(&field.name, MemberKind::Field)));
                }
                Body::Fields(fields) => {
                    found.extend(fields.iter().map(|field| member(&field.name, MemberKind::Motive)))
                }
                _ => {}
            }
        }
        let in_library = owner.rsplit_once('.').map(|(library, ty)| (ide::declared(db, self.file, library), ty));
        let (constants, ty) = in_library.unwrap_or((visible, owner));
        for (name, item) in constants {
            let value = name.strip_prefix(ty).and_then(|rest| rest.strip_prefix('.'));
            found.extend(
                value.map(|value| Completion { kind: Kind::Variant, ..self.symbol(value, &Symbol::Item(item), None) }),
            );
        }
        if self.cursor.owner.is_some() {
            let is_statement = matches!(self.cursor.wanted(), crate::wanted::Wanted::Line(_));
            found.extend(self.declared(&|kind| is_statement || !is_routine(kind)));
        }
        found
    }

    /// What may follow an object and a dot. `owner` is the dotted name straight before the dot, if there is one.
    pub(super) fn variables_after(&self, owner: Option<&str>) -> Vec<Completion> {
        let db = self.db;
        let of_kind = |kind| {
            let named = ide::visible(db, self.file).into_iter().filter(|(_, item)| item.syntax(db).header.kind == kind);
            named.map(|(name, item)| self.symbol(name, &Symbol::Item(item), None)).collect::<Vec<_>>()
        };
        let mut found = of_kind(ItemKind::ObjectVar);
        if !self.cursor.is_in_test() {
            return found;
        }
        let is_played = |item: &Item| is_role(item.syntax(db).header.kind);
        let last = owner.and_then(|owner| owner.rsplit('.').next());
        let mut named = ide::visible(db, self.file).into_iter().filter(|(name, _)| Some(*name) == last);
        if let Some((_, role)) = named.find(|(_, item)| is_played(item)) {
            return self.names.lineage(role).into_iter().flat_map(|role| self.vars_of(role)).collect();
        }
        found.extend(of_kind(ItemKind::AgentVar));
        found.extend(self.motives());
        let roles = db.files().flat_map(|file| items(db, file)).filter(is_played);
        found.extend(roles.flat_map(|role| self.vars_of(role)));
        found
    }

    fn vars_of(&self, role: Item) -> Vec<Completion> {
        let syntax = role.syntax(self.db);
        let mut found = Vec::new();
        for entry in entries::written(syntax) {
            if let EntryKind::Var(field) = &entry.kind {
                let span = syntax.absolute(field.name.span);
                let symbol = Symbol::Member { item: role, span, kind: MemberKind::Variable };
                found.push(self.symbol(&field.name.text, &symbol, None));
            }
        }
        found
    }
}
