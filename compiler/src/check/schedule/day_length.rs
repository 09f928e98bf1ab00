//! A schedule's `of 30 hours`, which must be the length of the world's day.

use crate::check::Checker;
use crate::input::day::{first_length, hours_in, hours_per_day};
use bhv_grammar::ast;
use bhv_timetable::MAX_HOURS;

pub(super) fn check_length(checker: &mut Checker, header: &ast::Header) {
    let db = checker.db;
    let world = hours_per_day(checker.db);
    let Some(length) = header.length.as_ref().filter(|length| length.kind != ast::ExprKind::Error) else {
        if !(1..=MAX_HOURS).contains(&world) {
            checker
                .error("E0705", header.name.span(), format!("a schedule cannot fill a day of {world} hours"))
                .help(format!("Set `hours_per_day` in `bhv.toml` to at most {MAX_HOURS}."));
        }
        return;
    };
    match hours_in(length) {
        None => {
            checker
                .error("E0705", length.span, format!("a day is a whole number of hours, from 1 to {MAX_HOURS}"))
                .help("Write the number out, as in `of 30 hours`.");
        }
        Some(hours) if hours != world => {
            let problem =
                checker.error("E0705", length.span, format!("a day in this world has {world} hours, not {hours}"));
            match first_length(db).and_then(|(def, _)| Some((def, def.decl(db)?.header(db).length.as_ref()?.span))) {
                Some((def, span)) => {
                    problem.label(def, span, "set here").help("There is one clock, so all schedules share one length.")
                }
                None => problem.help("`hours_per_day` in `bhv.toml` says so. Change one of the two."),
            };
        }
        Some(_) => {}
    }
}
