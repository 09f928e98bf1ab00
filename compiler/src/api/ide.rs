//! What an editor needs to know of names. Every span counts from the start of its file.

pub use super::draw::{Draw, Rival};
pub use crate::check::MemberKind;
pub use crate::input::def::{is_role, is_variable};
pub use crate::names::builtins::{BUILTINS, Builtin, BuiltinKind};

use super::Database;
use crate::check::fragment::Fragment;
use crate::check::{Referent, check, signature};
use crate::input::db::FileId;
use crate::input::def::{Def, absolute, file_decls};
use crate::names::{Lookup, Want, imports, names};
use crate::tree::types::{self, type_name};
use crate::tree::{Kind, Type, Variable};
use bhv_grammar::ast::{self, Span};
use bhv_ir::BUILT_IN_KINDS;
use std::collections::BTreeMap;

/// A declaration: `db.syntax(file).file.items[index]`, which has its docs, parameters and defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub file: FileId,
    pub index: usize,
}

/// What a name refers to. Two names are the same thing exactly when their symbols are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Item(Item),
    /// `span` is that of its name where it is declared, in `item`'s file.
    Member {
        item: Item,
        span: Span,
        kind: MemberKind,
    },
    /// One of [`BUILTINS`] or [`built_in_types`], or `it`.
    Builtin(&'static str),
    Tag(String),
    /// An entry's label. Tests know labels by name alone, so all of one name are one symbol.
    Label(String),
    Library(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// One word, except for a library's name, a tag with its `@`, and a declared name with a dot.
    pub span: Span,
    pub symbol: Symbol,
    /// As an author writes it, for values.
    pub ty: Option<String>,
    /// Whether it is declared here. A tag is declared where a scene places it.
    pub declares: bool,
}

/// A parameter, `let`, role's `var` or motive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Local {
    pub name: String,
    pub symbol: Symbol,
    pub ty: Option<String>,
}

impl Item {
    /// The drawing of a schedule's solved day.
    pub fn timeline(self, db: &Database) -> Option<String> {
        Some(check(db, self.def(db)).notes.outline.as_ref()?.timeline.to_string())
    }

    /// The names of a role's proactive entries, inherited ones too.
    pub fn proactive_entries(self, db: &Database) -> Vec<&str> {
        let Fragment::Role(role, _) = &check(db, self.def(db)).fragment else { return Vec::new() };
        let proactive = role.entries.iter().filter(|entry| entry.trigger == crate::tree::Trigger::Proactive);
        let mut names: Vec<&str> = proactive.map(|entry| entry.name.as_str()).collect();
        names.dedup();
        names
    }

    pub fn syntax(self, db: &Database) -> &ast::Item {
        &db.syntax(self.file).file.items[self.index]
    }

    fn def(self, db: &Database) -> Def {
        file_decls(db, self.file.0).decls[self.index].def(db)
    }

    fn of(db: &Database, def: Def) -> Option<Item> {
        let file = def.file(db);
        Some(Item { file: FileId(file), index: *file_decls(db, file).index.get(&def)? })
    }

    /// The type of a constant or variable, or what a function or question gives.
    pub fn ty(self, db: &Database) -> Option<String> {
        match &check(db, self.def(db)).fragment {
            Fragment::Const(value) | Fragment::Variable(Variable { value, .. }) => shown(db, &value.ty),
            Fragment::ObjectVar(item) => shown(db, &item.variable.value.ty),
            Fragment::Function(_) if self.syntax(db).header.kind == ast::ItemKind::Lines => shown(db, &Type::Text),
            Fragment::Function(_) | Fragment::Extern(_) => shown(db, signature(db, self.def(db)).types.first()?),
            _ => None,
        }
    }
}

fn shown(db: &Database, ty: &Type) -> Option<String> {
    (!ty.stored().is_invalid()).then(|| type_name(db, ty))
}

fn symbol(db: &Database, referent: &Referent) -> Option<Symbol> {
    Some(match referent {
        Referent::Item(def) => Symbol::Item(Item::of(db, *def)?),
        &Referent::Member(def, span, kind) => {
            Symbol::Member { item: Item::of(db, def)?, span: absolute(db, def, span), kind }
        }
        Referent::Builtin(name) => Symbol::Builtin(name),
        Referent::Tag(tag) => Symbol::Tag(tag.clone()),
        Referent::Label(label) => Symbol::Label(label.clone()),
        Referent::Library(name) => Symbol::Library(name.clone()),
    })
}

/// Every name in the file that refers to something, declarations too, in the order of the text.
pub fn occurrences(db: &Database, file: FileId) -> Vec<Occurrence> {
    let mut all = Vec::new();
    for decl in &file_decls(db, file.0).decls {
        all.extend(check(db, decl.def(db)).notes.occurrences.iter().filter_map(|found| {
            let span = found.span.shifted(decl.start(db));
            let ty = found.ty.as_ref().and_then(|ty| shown(db, ty));
            Some(Occurrence { span, symbol: symbol(db, &found.referent)?, ty, declares: found.declares })
        }));
    }
    all.sort_by_key(|found| found.span);
    all.dedup_by_key(|found| found.span);
    all
}

/// The declaration that the offset is in or at the end of, with the offset counted from its start.
fn item_at(db: &Database, file: FileId, offset: u32) -> Option<(Def, u32)> {
    let items = &db.syntax(file).file.items;
    let index = items.iter().rposition(|item| item.span.touches(offset))?;
    Some((Item { file, index }.def(db), offset - items[index].span.start))
}

/// The draw of the entry whose `weight` clause is at the offset.
pub fn draw_at(db: &Database, file: FileId, offset: u32) -> Option<Draw> {
    let (def, offset) = item_at(db, file, offset)?;
    super::draw::draw(db, def, offset)
}

/// The locals that can be used at the offset, without those that are hidden.
pub fn locals_at(db: &Database, file: FileId, offset: u32) -> Vec<Local> {
    let Some((def, offset)) = item_at(db, file, offset) else { return Vec::new() };
    let mut scopes: Vec<_> = check(db, def).notes.scopes.iter().filter(|(_, scope)| scope.touches(offset)).collect();
    scopes.sort_by_key(|(_, scope)| scope.start);
    let named = scopes.into_iter().map(|(local, _)| (&local.name, local)).filter(|(name, _)| !name.is_empty());
    let visible = named.collect::<BTreeMap<_, _>>().into_values();
    visible
        .filter_map(|local| {
            Some(Local { name: local.name.clone(), symbol: symbol(db, &local.referent)?, ty: shown(db, &local.ty) })
        })
        .collect()
}

/// The type that is wanted where an unknown name stands at the offset.
pub fn expected_at(db: &Database, file: FileId, offset: u32) -> Option<String> {
    let (def, offset) = item_at(db, file, offset)?;
    shown(db, &check(db, def).notes.expected.iter().find(|(span, _)| span.touches(offset))?.1)
}

/// The declarations that the file can name without their library, by name. Its own library's come first.
pub fn visible(db: &Database, file: FileId) -> Vec<(&str, Item)> {
    names(db).visible(imports(db, file.0)).flat_map(|library| declared(db, file, &library.name)).collect()
}

/// Those of a library's declarations that the file may name, by name. The project's name is empty.
pub fn declared<'db>(db: &'db Database, file: FileId, library: &str) -> Vec<(&'db str, Item)> {
    let table = names(db).library(library).into_iter().flat_map(|index| names(db).libraries[index].all(db));
    let named = table.flat_map(|(name, found)| found.iter().map(move |found| (name, found)));
    let named = named.filter(|(_, (_, kind))| Want::Anything.accepts(*kind) && *kind != ast::ItemKind::Error);
    let (names, imports) = (names(db), imports(db, file.0));
    let named = named.filter(|(_, (def, _))| names.shows(db, imports, *def));
    let mut all: Vec<_> = named.filter_map(|(name, (def, _))| Some((name, Item::of(db, *def)?))).collect();
    all.sort_by_key(|(name, item)| (*name, item.index));
    all
}

/// The names of the libraries.
pub fn libraries(db: &Database) -> impl Iterator<Item = &str> {
    names(db).libraries[1..].iter().map(|library| library.name.as_str())
}

/// The declaration that a name stands for in the file, if one does. [`occurrences`] is exact where several sorts of
/// thing share a name.
pub fn resolve(db: &Database, file: FileId, path: &ast::Path) -> Option<Item> {
    match names(db).lookup(db, imports(db, file.0), &path.names, Want::Anything) {
        Lookup::Found((def, _)) | Lookup::Ambiguous((def, _), _) => Item::of(db, def),
        Lookup::Missing => None,
    }
}

/// The tags of the project's scenes, its module and its `extern tag`s, each with the names of its kinds.
pub fn tags(db: &Database) -> BTreeMap<String, Vec<String>> {
    let files = db.files().filter(|&file| db.library(file).is_none());
    let scenes = files.flat_map(|file| &file_decls(db, file.0).decls).filter(|decl| {
        matches!(decl.header(db).kind, ast::ItemKind::Scene | ast::ItemKind::Extern(ast::ExternKind::Tag))
    });
    let facts = scenes.map(|decl| &check(db, decl.def(db)).notes.facts);
    let placed = facts.flat_map(|facts| facts.placed.iter().chain(&facts.promised)).map(|(tag, kind)| (tag, *kind));
    let module = db.module().into_iter().flat_map(|module| &module.tags);
    let module = module.flat_map(|(tag, objects)| objects.iter().map(move |object| (tag, Kind::BuiltIn(object.kind))));
    let mut all: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (tag, kind) in placed.chain(module) {
        let kinds = all.entry(tag.clone()).or_default();
        let name = types::kind_name(db, kind);
        if kinds.iter().all(|known| known != name) {
            kinds.push(name.to_owned());
        }
    }
    all
}

pub fn built_in_types() -> impl Iterator<Item = &'static str> {
    types::SIMPLE_TYPES.into_iter().chain(BUILT_IN_KINDS)
}
