//! Which names each library declares, and which of them a file sees.

pub(crate) mod builtins;
pub(crate) mod cycles;

use crate::input::db::{Db, Inputs, SourceFile};
use crate::input::def::{Def, Interned, file_decls, is_role, is_variable};
use crate::messages::spelling::Dictionary;
use bhv_grammar::ast::{self, ExternKind, ItemKind};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use salsa::plumbing::{AsId, FromId};
use std::hash::BuildHasher;

pub(crate) const WORLD: &str = "std.world";

pub(crate) type Named = (Def, ItemKind);

/// Into how many parts a library's names are split, by their hash. A check reads only the parts that hold the names in
/// it, so adding, removing or renaming a declaration leaves nearly every check alone.
const SHARDS: usize = 256;

/// Has no spans, and so outlives every edit that adds, removes or renames no declaration.
type Declared = FxHashMap<String, Vec<Named>>;

#[derive(PartialEq)]
pub(crate) struct Names {
    /// By name, so the project, whose name is empty, is first.
    pub libraries: Vec<Library>,
}

#[derive(PartialEq)]
pub(crate) struct Library {
    pub name: String,
    /// Its place in [`Names::libraries`].
    index: usize,
    /// The first stands for the whole library too.
    shards: Vec<ShardId>,
}

#[salsa::interned(revisions = usize::MAX)]
struct Shard<'db> {
    library: String,
    #[returns(copy)]
    index: usize,
}

#[derive(Clone, Copy, PartialEq)]
struct ShardId(salsa::Id);

impl ShardId {
    fn interned<'db>(self) -> Shard<'db> {
        Shard::from_id(self.0)
    }
}

/// What is wanted of all libraries at once.
#[derive(Default, PartialEq)]
pub(crate) struct Overview {
    pub motivations: Vec<Def>,
    /// The last word of each name that follows an `extends`.
    pub extended: FxHashSet<String>,
    /// The same for `demonstration for`.
    pub demonstrated: FxHashSet<String>,
}

/// Indices into [`Names::libraries`].
#[derive(Default, PartialEq)]
pub(crate) struct Imports {
    pub own: usize,
    pub used: Vec<usize>,
    /// Whether a `use` is wrong, so that any unknown name may be that library's.
    pub broken: bool,
}

/// What a place in the text calls for. A name that is declared as something else does not hide one that fits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Want {
    Value,
    Function,
    /// What stands before a dot.
    Owner,
    /// What stands after an object and a dot.
    ObjectVar,
    Type,
    Cue,
    Routine,
    Role,
    Topic,
    Motivation,
    Raisable,
    Question,
    Scene,
    Anything,
}

pub(crate) enum Lookup {
    Found(Named),
    /// Two libraries that the file uses both declare it, and both or neither are standard.
    Ambiguous(Named, Named),
    Missing,
}

/// Declarations in one of these sets cannot share a name.
#[derive(PartialEq, Eq)]
pub(crate) enum Namespace {
    Types,
    Roles,
    Topics,
    Motivations,
    Scenes,
    Tests,
    Code,
}

fn declares_a_name(kind: ItemKind) -> bool {
    use ItemKind::*;
    !matches!(kind, Use | Cast | Export | Demonstration | Extern(ExternKind::Tag))
}

impl Namespace {
    pub fn of(kind: ItemKind) -> Option<Namespace> {
        Some(match kind {
            ItemKind::Error => return None,
            kind if !declares_a_name(kind) => return None,
            ItemKind::Enum | ItemKind::Extern(ExternKind::Type) => Namespace::Types,
            ItemKind::Topic => Namespace::Topics,
            ItemKind::Motivation => Namespace::Motivations,
            ItemKind::Scene => Namespace::Scenes,
            ItemKind::Test => Namespace::Tests,
            kind if is_role(kind) => Namespace::Roles,
            _ => Namespace::Code,
        })
    }
}

impl Want {
    pub fn accepts(self, kind: ItemKind) -> bool {
        use {ExternKind as X, ItemKind::*};
        match self {
            Want::Value => matches!(kind, Const | Var | AgentVar | Cue | Lines | Extern(X::Const)),
            Want::Function => matches!(kind, Fn | Cue | Lines | Extern(X::Fn)),
            Want::Owner => matches!(kind, Enum | Topic | Motivation | Extern(X::Type)),
            Want::ObjectVar => kind == ObjectVar,
            Want::Type => matches!(kind, Enum | Extern(X::Type)),
            Want::Cue => matches!(kind, Cue | Signal | Extern(X::Event)),
            Want::Routine => matches!(kind, Task | Behaviour | Extern(X::Action | X::Command)),
            Want::Role => is_role(kind),
            Want::Topic => kind == Topic,
            Want::Motivation => kind == Motivation,
            Want::Raisable => matches!(kind, Signal | Extern(X::Event)),
            Want::Question => kind == Extern(X::Fn),
            Want::Scene => kind == Scene,
            Want::Anything => kind != Test,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Want::Value => "value",
            Want::Function => "function",
            Want::Owner => "enum or topic",
            Want::ObjectVar => "object variable",
            Want::Type => "type",
            Want::Cue => "cue",
            Want::Routine => "task, behaviour or action",
            Want::Role => "role",
            Want::Topic => "topic",
            Want::Motivation => "motivation",
            Want::Raisable => "signal",
            Want::Question => "question",
            Want::Scene => "scene",
            Want::Anything => "name",
        }
    }
}

#[derive(PartialEq)]
struct FileNames {
    declared: Vec<Named>,
    extended: Vec<String>,
    demonstrated: Vec<String>,
}

#[salsa::tracked]
fn file_names(db: &dyn Db, file: SourceFile) -> FileNames {
    let mut names = FileNames { declared: Vec::new(), extended: Vec::new(), demonstrated: Vec::new() };
    for decl in &file_decls(db, file).decls {
        let header = decl.header(db);
        if declares_a_name(header.kind) && !header.name.is_broken() {
            names.declared.push((decl.def(db), header.kind));
        }
        if header.kind == ItemKind::Demonstration {
            names.demonstrated.push(header.name.last().text.clone());
        }
        names.extended.extend(header.extends.iter().map(|call| call.callee.last().text.clone()));
    }
    names
}

#[salsa::tracked]
pub(crate) fn names(db: &dyn Db) -> Names {
    let mut libraries = vec![""];
    libraries.extend(Inputs::get(db).files(db).iter().map(|file| file.library(db).as_str()));
    libraries.dedup();
    let library = |(index, name): (usize, &str)| Library {
        name: name.to_owned(),
        index,
        shards: (0..SHARDS).map(|index| ShardId(Shard::new(db, name.to_owned(), index).as_id())).collect(),
    };
    Names { libraries: libraries.into_iter().enumerate().map(library).collect() }
}

#[salsa::tracked]
pub(crate) fn overview(db: &dyn Db) -> Overview {
    let mut overview = Overview::default();
    for &file in Inputs::get(db).files(db) {
        let found = file_names(db, file);
        overview
            .motivations
            .extend(found.declared.iter().filter(|named| named.1 == ItemKind::Motivation).map(|named| named.0));
        overview.extended.extend(found.extended.iter().cloned());
        overview.demonstrated.extend(found.demonstrated.iter().cloned());
    }
    overview
}

fn shard_of(name: &str) -> usize {
    (FxBuildHasher.hash_one(name) % SHARDS as u64) as usize
}

#[salsa::tracked]
fn tables<'db>(db: &'db dyn Db, first_shard: Shard<'db>) -> Vec<Declared> {
    let library = first_shard.library(db);
    let mut tables = vec![Declared::default(); SHARDS];
    for &file in Inputs::get(db).files(db).iter().filter(|file| file.library(db) == library) {
        for &(def, kind) in &file_names(db, file).declared {
            tables[shard_of(def.name(db))].entry(def.name(db).to_owned()).or_default().push((def, kind));
        }
    }
    tables
}

#[salsa::tracked]
fn shard<'db>(db: &'db dyn Db, shard: Shard<'db>) -> Declared {
    tables(db, Shard::new(db, shard.library(db).clone(), 0))[shard.index(db)].clone()
}

#[salsa::tracked]
fn spellings<'db>(db: &'db dyn Db, first_shard: Shard<'db>) -> Dictionary {
    Dictionary::new(tables(db, first_shard).iter().flat_map(Declared::keys).map(String::as_str))
}

#[salsa::tracked]
pub(crate) fn imports(db: &dyn Db, file: SourceFile) -> Imports {
    let names = names(db);
    let mut imports = Imports { own: names.library(file.library(db)).unwrap_or(0), ..Imports::default() };
    for decl in &file_decls(db, file).decls {
        let header = decl.header(db);
        if header.kind == ItemKind::Use {
            match names.library(&header.name.to_string()).filter(|_| !header.name.is_broken()) {
                Some(index) if index == imports.own || imports.used.contains(&index) => {}
                Some(index) => imports.used.push(index),
                None => imports.broken = true,
            }
        } else if header.kind == ItemKind::Error {
            imports.broken |= decl.text(db).split_whitespace().next() == Some("use");
        }
    }
    imports
}

#[salsa::tracked(returns(copy))]
pub(crate) fn is_private<'db>(db: &'db dyn Db, def: Interned<'db>) -> bool {
    Def::of(def).decl(db).is_some_and(|decl| decl.header(db).is_private)
}

pub(crate) fn is_standard(library: &str) -> bool {
    library.starts_with("std.")
}

pub(crate) fn dotted(names: &[ast::Name]) -> String {
    names.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(".")
}

impl Library {
    /// Every declaration of this name, in the order of the text.
    pub fn declared<'db>(&self, db: &'db dyn Db, name: &str) -> &'db [Named] {
        shard(db, self.shards[shard_of(name)].interned()).get(name).map_or(&[], Vec::as_slice)
    }

    fn shows(&self, db: &dyn Db, to: &Imports, def: Def) -> bool {
        to.own == self.index || !is_private(db, def.interned())
    }

    /// A declaration too broken to have a kind serves as whatever is wanted.
    pub fn find(&self, db: &dyn Db, from: &Imports, name: &str, want: Want) -> Option<Named> {
        let found = self.declared(db, name);
        let first = |fits: &dyn Fn(ItemKind) -> bool| {
            found.iter().copied().find(|&(def, kind)| fits(kind) && self.shows(db, from, def))
        };
        first(&|kind| want.accepts(kind)).or_else(|| first(&|kind| kind == ItemKind::Error))
    }

    /// In no order. A check that calls this is redone whenever any name in the library changes.
    pub fn all<'db>(&self, db: &'db dyn Db) -> impl Iterator<Item = (&'db str, &'db [Named])> + use<'db> {
        tables(db, self.shards[0].interned()).iter().flatten().map(|(name, found)| (name.as_str(), found.as_slice()))
    }

    /// The names of its constants with a dot, such as `Animation.Talk`. They are externs, so none is private.
    pub fn dotted_names<'db>(&self, db: &'db dyn Db) -> impl Iterator<Item = &'db str> + use<'db> {
        let is_value = |(_, kind): &Named| Want::Value.accepts(*kind);
        self.all(db).filter(move |(name, found)| name.contains('.') && found.iter().any(is_value)).map(|(name, _)| name)
    }

    /// The name that `word` is most likely a misspelling of.
    pub fn nearest<'db>(&self, db: &'db dyn Db, from: &Imports, word: &str, want: Want) -> Option<&'db str> {
        let fits = |name: &str| self.find(db, from, name, want).is_some_and(|(_, kind)| want.accepts(kind));
        spellings(db, self.shards[0].interned()).nearest(word, fits)
    }
}

impl Names {
    pub fn library(&self, name: &str) -> Option<usize> {
        self.libraries.iter().position(|library| library.name == name)
    }

    /// Whether a file with these imports may name the declaration.
    pub fn shows(&self, db: &dyn Db, to: &Imports, def: Def) -> bool {
        self.library(def.library(db)).is_some_and(|index| self.libraries[index].shows(db, to, def))
    }

    /// The file's own library, then those that it uses.
    pub fn visible<'a>(&'a self, imports: &'a Imports) -> impl Iterator<Item = &'a Library> {
        std::iter::once(&imports.own).chain(&imports.used).map(|&index| &self.libraries[index])
    }

    /// The library that a full name starts with, and how many words its name takes.
    pub fn prefix(&self, path: &[ast::Name]) -> Option<(&Library, usize)> {
        let words = |library: &Library| library.name.split('.').count();
        let starts = |library: &&Library| {
            words(library) < path.len() && library.name.split('.').zip(path).all(|(word, name)| word == name.text)
        };
        self.libraries[1..].iter().filter(starts).map(|library| (library, words(library))).max_by_key(|found| found.1)
    }

    pub fn lookup(&self, db: &dyn Db, imports: &Imports, path: &[ast::Name], want: Want) -> Lookup {
        let joined;
        let name = match path {
            [only] => &only.text,
            _ => {
                joined = dotted(path);
                &joined
            }
        };
        if let Some(found) = self.libraries[imports.own].find(db, imports, name, want) {
            return Lookup::Found(found);
        }
        let mut used = imports.used.iter().filter_map(|&index| self.libraries[index].find(db, imports, name, want));
        match (used.next(), used.next()) {
            (Some(first), Some(second)) => {
                // So that the standard libraries can gain names.
                let all = [first, second].into_iter().chain(used);
                let others: Vec<Named> = all.filter(|(def, _)| !is_standard(def.library(db))).collect();
                match others[..] {
                    [] => Lookup::Ambiguous(first, second),
                    [only] => Lookup::Found(only),
                    [first, second, ..] => Lookup::Ambiguous(first, second),
                }
            }
            (Some(only), None) => Lookup::Found(only),
            _ if path.len() == 1 => Lookup::Missing,
            _ => {
                let found = self
                    .prefix(path)
                    .and_then(|(library, words)| library.find(db, imports, &dotted(&path[words..]), want));
                found.map_or(Lookup::Missing, Lookup::Found)
            }
        }
    }

    /// The story flag or agent variable with a key that a call of this name means, unless a function has first claim.
    pub fn table(&self, db: &dyn Db, imports: &Imports, path: &[ast::Name]) -> Option<Named> {
        let find = |want| match self.lookup(db, imports, path, want) {
            Lookup::Found(found) | Lookup::Ambiguous(found, _) => Some(found),
            Lookup::Missing => None,
        };
        let (def, kind) = find(Want::Value).filter(|(_, kind)| is_variable(*kind))?;
        let rank = |def: Def| (def.library(db) != self.libraries[imports.own].name, is_standard(def.library(db)));
        let has_key = !def.decl(db)?.header(db).params.is_empty();
        (has_key && find(Want::Function).is_none_or(|(function, _)| rank(def) < rank(function))).then_some((def, kind))
    }

    /// The name by which the trace, saves and hosts know a declaration: its full name if another has first claim.
    pub fn unique(&self, db: &dyn Db, (def, kind): Named) -> String {
        let name = def.name(db);
        let own = def.library(db);
        let rank = |library: &'_ str| (is_standard(library), library != WORLD, library.to_owned());
        let rival = |library: &Library| {
            let mut found = library.declared(db, name).iter();
            found.any(|(_, other)| Namespace::of(*other) == Namespace::of(kind)) && rank(&library.name) < rank(own)
        };
        if !own.is_empty() && self.libraries.iter().any(rival) { format!("{own}.{name}") } else { name.to_owned() }
    }
}
