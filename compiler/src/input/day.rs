//! The length of the world's day, which the settings or a schedule's `of 30 hours` give.

use super::db::{Db, Inputs, SourceFile};
use super::def::{Def, file_decls};
use bhv_grammar::ast::{self, ItemKind};
use bhv_ir::Settings;
use bhv_timetable::MAX_HOURS;

pub(crate) fn hours_in(length: &ast::Expr) -> Option<u32> {
    match &length.kind {
        ast::ExprKind::Number { digits, unit } if unit.is_empty() => {
            digits.parse().ok().filter(|hours| (1..=MAX_HOURS).contains(hours))
        }
        _ => None,
    }
}

/// The first schedule that gives a length, unless the settings give one.
#[salsa::tracked(returns(copy))]
pub(crate) fn first_length(db: &dyn Db) -> Option<(Def, u32)> {
    if Inputs::get(db).settings(db).hours_per_day != Settings::default().hours_per_day {
        return None;
    }
    Inputs::get(db).files(db).iter().find_map(|&file| first_length_in(db, file))
}

/// Every check needs the answer, so it reads only syntax.
#[salsa::tracked(returns(copy))]
fn first_length_in(db: &dyn Db, file: SourceFile) -> Option<(Def, u32)> {
    let decls = file_decls(db, file).decls.iter();
    let mut schedules = decls.filter(|decl| decl.header(db).kind == ItemKind::Schedule);
    schedules.find_map(|decl| Some((decl.def(db), hours_in(decl.header(db).length.as_ref()?)?)))
}

pub(crate) fn hours_per_day(db: &dyn Db) -> u32 {
    first_length(db).map_or(Inputs::get(db).settings(db).hours_per_day, |(_, hours)| hours)
}
