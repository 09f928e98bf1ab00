//! Finds all that the project reaches, and puts it in order.

use super::piece::{Piece, unique_name};
use crate::check::fragment::Fragment;
use crate::input::db::Inputs;
use crate::input::def::Def;
use crate::names::{Imports, WORLD, Want, imports, names};
use crate::project::Graph;
use crate::tree::visit::{Reference, Table, Visit};
use bhv_grammar::ast::{ExternKind, ItemKind};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Gather<'a> {
    seen: FxHashSet<Reference>,
    /// In the order found. The first of them have their `pieces`.
    found: Vec<Reference>,
    pieces: Vec<Piece<'a>>,
}

impl Visit for Gather<'_> {
    fn reference(&mut self, reference: Reference) {
        if self.seen.insert(reference) {
            self.found.push(reference);
        }
    }
}

impl<'a> Gather<'a> {
    /// Follows all that has been found, and all that it leads to.
    pub fn close(&mut self, graph: &Graph<'a>) {
        while let Some(&reference) = self.found.get(self.pieces.len()) {
            let piece = Piece::new(graph, reference);
            self.kind(piece.self_kind);
            piece.fragment.visit(self);
            if let Fragment::Extern(item) = &*piece.fragment
                && let Some(fallback) = &item.fallback
            {
                self.reference(fallback.reference(item.site.def));
            }
            self.pieces.push(piece);
        }
    }

    /// `std.world`'s `Listen`, if there are topics and the project uses that library, directly or through another.
    pub fn add_filler(&mut self, graph: &Graph<'a>) -> Option<Def> {
        let db = graph.db;
        let world = names(db).library(WORLD)?;
        if !self.found.iter().any(|reference| reference.table() == Table::Topic) {
            return None;
        }
        let (listen, _) = names(db).libraries[world].find(db, &Imports::default(), "Listen", Want::Routine)?;
        let is_worlds = |found: &Reference| matches!(found, Reference::Item(_, def) if def.library(db) == WORLD);
        if !used_libraries(graph).contains(&world) && !self.found.iter().any(is_worlds) {
            return None;
        }
        self.reference(Reference::Item(Table::Routine, listen));
        self.close(graph);
        Some(listen)
    }

    /// See [`bhv_ir::Program::unused_externs`].
    pub fn unused_externs(&self, graph: &Graph) -> Vec<String> {
        let db = graph.db;
        let mut libraries: FxHashSet<&str> =
            used_libraries(graph).into_iter().map(|used| names(db).libraries[used].name.as_str()).collect();
        // A full name reaches a library with no `use`.
        for found in &self.found {
            if let Reference::Item(_, def) = found {
                libraries.insert(def.library(db));
            }
        }
        let mut unused = Vec::new();
        for node in &graph.nodes {
            if matches!(node.kind, ItemKind::Extern(ExternKind::Event | ExternKind::Fn))
                && libraries.contains(node.def.library(db))
                && !self.seen.contains(&Reference::Item(Table::Extern, node.def))
            {
                unused.push(unique_name(graph, node.def));
            }
        }
        unused.sort_unstable();
        unused
    }

    /// By table, and then in the order of the text, except that a kind or variable follows those that it needs.
    pub fn in_order(mut self, graph: &Graph) -> Vec<Piece<'a>> {
        self.pieces.sort_by_cached_key(|piece| {
            let table = piece.reference.table();
            let (def, part) = match piece.reference {
                Reference::Item(_, def) => (def, 0),
                Reference::Fallback(_, def) | Reference::Before(def) => (def, 1),
                Reference::Motive(motive) => (motive.motivation, motive.index),
                Reference::Harness(_) | Reference::Wait(_) => return (table, 0, usize::MAX, 0),
            };
            let follows_needs = matches!(table, Table::Kind | Table::Global | Table::AgentVar);
            let height = graph.node(def).filter(|_| follows_needs).map_or(0, |node| node.height);
            (table, height, graph.position(def).unwrap_or(usize::MAX), part)
        });
        self.pieces
    }
}

/// The project, the libraries that it uses, those that they use, and so on.
fn used_libraries(graph: &Graph) -> Vec<usize> {
    let db = graph.db;
    let edges: Vec<_> = Inputs::get(db).files(db).iter().map(|&file| imports(db, file)).collect();
    let mut used = vec![0];
    let mut next = 0;
    while let Some(&library) = used.get(next) {
        for &found in edges.iter().filter(|imports| imports.own == library).flat_map(|imports| &imports.used) {
            if !used.contains(&found) {
                used.push(found);
            }
        }
        next += 1;
    }
    used
}
