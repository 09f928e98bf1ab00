//! Object variables, tables, waiting, fallbacks, and a test's look into an agent.

use super::*;

#[test]
fn completion_knows_the_place() {
    assert_offers(&[
        ("object $", "var", &[], &["role"]),
        ("export Sentry, $", "Sentry", &["Guard"], &["Sit"]),
        ("extern tag @BOSS: $", "Object", &["Creature"], &["Int"]),
        ("extern command nod() = $", "none", &["say"], &["animate", "wait"]),
        ("extern action nod() = $", "none", &["animate", "wait"], &["name"]),
        ("motivation M { hunger = 1 { $ } }", "drifts", &[], &["weight"]),
        ("motivation M { hunger = 1 { drifts 2 $ } }", "per", &[], &[]),
        ("task T(fridge: Object) {\n    fridge.$\n}", "food", &["knows"], &["opinion", "say", "duty"]),
        ("task T() {\n    if @bench.f$ > 0 { }\n}", "food", &["knows"], &["self"]),
        ("task T() {\n    forget($)\n}", "opinion", &[], &["table"]),
        ("task T() {\n    wait until is_day() $\n}", "within", &[], &[]),
        ("task T() {\n    try { } $\n}", "else", &[], &[]),
        ("task T(thing: Object) {\n    if let who: $\n}", "Bool", &["Creature"], &["thing"]),
        ("fn f() -> Object? = best(Object, by: $)", "it", &["self"], &[]),
        ("role R() {\n    var met(who: $) = 0\n}", "Bool", &["Creature"], &["self"]),
        ("role R() {\n    on died($) { }\n}", "victim", &["Creature", "self"], &[]),
        ("scene S() { area a { @x = Door(1, 1, $) } }", "count", &["food"], &["knows"]),
        ("test \"t\" in Yard {\n    expect @ann.$\n}", "food", &["opinion", "duty", "laps"], &["self"]),
        ("test \"t\" in Yard {\n    expect @ann.Sentry.$\n}", "laps", &[], &["food", "duty"]),
        ("test \"t\" in Yard {\n    expect called(@ann, $)\n}", "animate", &["say"], &["Sit", "what"]),
    ]);
}

#[test]
fn what_is_private_is_offered_only_to_its_own_library() {
    assert_offers(&[
        ("private $", "cast", &["task", "fn"], &["say"]),
        ("private agent $", "var", &[], &["role"]),
        ("private task Zzz() { }\nprivate task T() {\n    Zz$\n}", "mood", &["Zzz"], &["Reach"]),
        ("task T() {\n    std.catalogue.$\n}", "Ambush", &["RunFrom"], &["Reach"]),
    ]);
    assert!(hovered("/// Naps.\nprivate task Z$zz() { }").contains("private task Zzz()"));
}

#[test]
fn hover_shows_keys_types_and_fallbacks() {
    for (source, expected) in [
        ("task T() { @ann.fo$od = 1 }", "object var food: Int = 0"),
        ("task T() { opi$nion(self) = 1 }", "agent var opinion(of: Creature): Int = 0"),
        ("test \"t\" in Yard { expect @ann.la$ps(@ann) > 1 }", "var laps(spot: Object): Int = 0"),
        ("extern fn we$t() -> Bool = false", "extern fn wet() -> Bool = false"),
        ("motivation M { hun$ger = 1 { drifts 2 per 1s } }", "hunger: Float = 1 { drifts 2 per 1s }"),
        ("extern tag @BOSS: Creature\nconst boss = @BO$SS", "@BOSS: Creature"),
        ("use std.world\nrole R() { on died(Creature as victim) { kill(vic$tim) } }", "victim: Creature"),
        ("task T() { wa$it until true }", "Waits for a condition"),
    ] {
        assert!(hovered(source).contains(expected), "{}", hovered(source));
    }
}

#[test]
fn signature_help_shows_a_tables_key() {
    for (source, key) in [
        ("task T() { opinion($) }", "of"),
        ("task T() { self.knows($\n}", "thief"),
        ("task T() { @ann.knows($) = true }", "thief"),
    ] {
        let (db, file, offset) = project(source);
        let (signature, active) = signature_help(&db, file, offset).expect(source);
        assert_eq!(signature.params[active.unwrap()].name, key);
    }
}

#[test]
fn variables_and_keys_are_renamed_wherever_they_stand() {
    for (source, count) in [
        ("task T(a: Object) { a.fo$od = @ann.food }\nscene S { area a { @x = Door(1, 1, food: 2) } }", 4),
        ("task T() { opinion(o$f: self) = 1 }", 2),
        ("test \"t\" in Yard { @ann.Sentry.la$ps(@ann) = length(keys(@ann.laps)) }", 3),
        ("export Sen$try\ntest \"t\" in Yard { forget(@ann.Sentry.laps) }", 3),
    ] {
        let (db, file, offset) = project(source);
        let edits = rename(&db, file, offset, "other").expect(source);
        assert_eq!(edits.iter().map(|(_, edits)| edits.len()).sum::<usize>(), count, "{source}");
    }
}

#[test]
fn only_entries_of_one_priority_share_the_chance() {
    let text = hovered(
        "role R() { proactive a: wait(1s) { wei$ght 3 }; proactive b: wait(1s); proactive wait(1s) { priority 1 } }",
    );
    assert!(text.ends_with("| `a` | 3 | 75% |\n| `b` | 1 | 25% |"), "{text}");
}

#[test]
fn waits_and_tries_are_numbered_as_tasks() {
    let (db, file, _) = project(
        "behaviour Ask() { forget(opinion); wait until true; try { wait(1s) } else { wait(2s) }; wait(3s) }
        role R() { proactive Ask() about offer }",
    );
    assert_eq!(hints(&db, file).into_iter().map(|hint| hint.label).collect::<Vec<_>>(), ["1", "2", "3", "3+"]);
}
