//! What a lowered program holds, and how names reach across files and libraries.

use crate::examples::{GUARD, TAVERN};
use crate::{lowered, project};
use bhv_compiler::{Database, diagnostics, lower};
use bhv_ir::{Deed, ExprKind, Op, Owner, Stmt, Var};

fn codes(db: &Database) -> Vec<&'static str> {
    diagnostics(db).iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn a_program_holds_only_what_the_project_reaches() {
    let program = lowered(&project(&format!("{GUARD}\ntask Unused() {{ kill(self) }}"))).program;
    let named = program.externs.iter().map(|item| item.name.as_str()).zip(program.called_externs());
    let (mut externs, mut of_fallbacks) = (Vec::new(), Vec::new());
    for (name, is_called) in named {
        if is_called { &mut externs } else { &mut of_fallbacks }.push(name);
    }
    externs.sort_unstable();
    of_fallbacks.sort_unstable();
    assert_eq!(of_fallbacks, ["Animation.Idle", "Animation.Sit", "tag_of"]);
    let used = ["Animation.Talk", "animate", "close", "face", "go_to", "move_to", "name", "open", "say", "sit"];
    assert_eq!(externs, used);
    assert!(program.externs.iter().all(|item| item.owner == Owner::Standard));
    assert_eq!(program.roles.iter().map(|role| role.name.as_str()).collect::<Vec<_>>(), ["Sentry", "Thief"]);
    assert_eq!(program.place(program.roles[0].entries[0].source), "main.bhv:46");
    assert_eq!(program.filler, None);
}

#[test]
fn scenes_and_tests_can_be_left_out() {
    let project = lower(&project(TAVERN), false).unwrap();
    assert!(project.scenes.is_empty() && project.tests.is_empty());
    assert_eq!(project.program.casts.len(), 3);
    assert!(project.program.externs.iter().all(|item| item.owner != Owner::Harness));
}

#[test]
fn the_filler_comes_with_the_standard_world_even_through_another_library() {
    let talk = "topic chat\nrole Talker() { proactive wait(1s) about chat; reactive wait(1s) about chat }";
    let filler = |uses: &str| {
        let program = lowered(&project(&format!("{uses}\n{talk}"))).program;
        program.filler.map(|filler| program[filler].name.clone())
    };
    assert_eq!(filler(""), None);
    assert_eq!(filler("use std.world").as_deref(), Some("Listen"));
    assert_eq!(filler("use std.catalogue").as_deref(), Some("Listen"));
}

#[test]
fn a_name_of_the_project_hides_a_librarys_which_keeps_its_full_name() {
    let source = "use std.catalogue\nrole Loiterer() { }\ncast @a as Loiterer()\ncast @b as std.catalogue.Loiterer()";
    let program = lowered(&project(source)).program;
    let roles: Vec<&str> = program.casts.iter().map(|cast| program[cast.enter.role].name.as_str()).collect();
    assert_eq!(roles, ["Loiterer", "std.catalogue.Loiterer"]);
}

#[test]
fn a_flag_does_not_hide_an_action_or_lose_to_an_event() {
    let source = "use std.world\nvar open = false\nvar opened = false
        role Porter(door: Door) { on opened do open(door) { when open } }";
    let program = lowered(&project(source)).program;
    assert!(matches!(program.roles[0].entries[0].cue().unwrap().source, bhv_ir::CueSource::Watch { .. }));
}

#[test]
fn files_see_each_other_but_not_each_others_uses() {
    let mut db = project("use std.world\nrole Guard() { proactive Mutter() }");
    let other = db.set_file(None, "other.bhv", "task Mutter() { say(\"Hm.\") }");
    assert_eq!(diagnostics(&db).iter().map(|found| (found.code, found.file)).collect::<Vec<_>>(), [("E0101", other)]);
    db.remove_file(other);
    assert_eq!(codes(&db), ["E0100"]);
}

#[test]
fn a_project_adds_values_to_a_librarys_type() {
    let source = "use std.world\nextern const Animation.Juggle: Animation\nrole Fool() { proactive animate(Animation.Juggle, 2s) }";
    let program = lowered(&project(source)).program;
    let juggle = program.externs.iter().find(|item| item.name == "Animation.Juggle").unwrap();
    assert_eq!(juggle.owner, Owner::Project);
}

#[test]
fn a_librarys_tags_are_checked_only_where_the_project_uses_them() {
    let scene = "use town\nscene Keep { area yard { @ann = Creature(0, 0); @well = Placeable(1, 1) } }\ncast @ann as";
    let check = |role: &str| {
        let mut db = project(&format!("{scene} {role}"));
        let library =
            "role Idler(spot: Placeable = @bench) { }\nrole Priest() { proactive wait(1s) { claims @altar } }";
        db.set_file(Some("town"), "town/lib.bhv", library);
        codes(&db)
    };
    assert_eq!(check("Idler(@well)"), [""; 0]);
    assert_eq!(check("Idler()"), ["E0600"]);
    assert_eq!(check("Priest()"), ["E0600"]);
}

#[test]
fn a_performance_is_for_whatever_its_roles_are_for() {
    let source = "performance Shift() { on start become Loader() }\nrole Loader() for Crane { }
        extern type Crane: Robot\nextern type Robot: Object";
    let program = lowered(&project(source)).program;
    assert_eq!(program[program.roles[0].kind].name, "Crane");
}

#[test]
fn arguments_draw_their_random_numbers_in_the_order_written() {
    let source = "task T(a: Bool, b: Int) { }\nrole R() { proactive T(b: random(1, 6), a: chance(0.5)) }";
    let program = lowered(&project(source)).program;
    let Deed::Behave(behave) = &program.roles[0].entries[0].deed else { panic!("not a behaviour") };
    let draws =
        behave.run.args.exprs().filter_map(|value| if let ExprKind::Op(op, _) = value.kind { Some(op) } else { None });
    assert_eq!(draws.collect::<Vec<_>>(), [Op::Random, Op::Chance]);
}

#[test]
fn a_program_names_the_events_and_questions_that_it_leaves_out() {
    let unused = |uses: &str| {
        let own = "extern event rang()\nextern event knocked()\nextern fn is_wet() -> Bool\nextern command ring()";
        let bundle = lowered(&project(&format!("{uses}\n{own}\nrole R() {{ on knocked() {{ }} }}"))).bundle();
        bhv_ir::from_bundle(&bundle).unwrap().unused_externs.unwrap()
    };
    assert_eq!(unused(""), ["is_wet", "rang"]);
    let with_world = unused("use std.catalogue");
    assert!(with_world.is_sorted() && with_world.iter().any(|name| name == "died"), "{with_world:?}");
}

#[test]
fn only_the_slot_and_the_option_are_decisions() {
    let source = "role R() { }\nobjective O() { option: R() { when day() > 1 }; otherwise R() }";
    let program = lowered(&project(source)).program;
    let fields = &program.roles[1].fields;
    assert!(fields.iter().any(|field| field.name == "'option_failed"));
    let decisions = fields.iter().filter(|field| field.is_a_decision());
    assert_eq!(decisions.map(|field| field.name.split('_').next().unwrap()).collect::<Vec<_>>(), ["'slot", "'option"]);
}

#[test]
fn a_standard_name_gives_way_to_a_librarys() {
    let mut db = project("use std.catalogue\nuse town\ncast @a as Loiterer()");
    db.set_file(Some("town"), "town/lib.bhv", "role Loiterer() { var is_ours = true }");
    let program = lowered(&db).program;
    assert_eq!(program[program.casts[0].enter.role].fields[0].name, "is_ours");
}

#[test]
fn new_built_ins_and_dots_leave_older_meanings_alone() {
    let source = "use town
        enum Moment { Early }
        topic offer { food = 1 }
        object var food = 0
        const town = town.size
        fn best(moment: Moment) -> Bool = moment == Moment.Early
        task fail() { }
        task Haggle(offer: Object) { offer.food = town; if best(Moment.Early) { fail() } }
        role R() { proactive Haggle(self) about offer; reactive fail() about offer }
        scene S { area a { } }
        test \"t\" in S { expect called() }";
    let mut db = project(source);
    db.set_file(Some("town"), "town/lib.bhv", "const size = 3\nfn called() -> Bool = true");
    let program = lowered(&db).program;
    let haggle = program.routines.iter().find(|routine| routine.name == "Haggle").unwrap();
    assert!(matches!(haggle.body[0], Stmt::Set { var: Var::Shared(..), .. }));
    assert!(matches!(&haggle.body[1], Stmt::If { then, .. } if matches!(then[..], [Stmt::Run(_)])));
}

#[test]
fn exports_and_extern_tags_need_no_cast_or_scene() {
    let db = project(
        "export Ghost, std.catalogue.Loiterer\nextern tag @BOSS: Creature\nrole Ghost() { }\nrole Boss() { }
        cast @BOSS as Boss()\nscene S { area a { } }",
    );
    assert_eq!(codes(&db), [""; 0]);
    let program = lower(&db, false).unwrap().program;
    assert!(program.roles.iter().any(|role| role.name == "Loiterer"));
    assert_eq!(program.extern_tags, ["BOSS"]);
}

#[test]
fn a_look_into_an_agent_brings_in_no_role() {
    let mut db = project(
        "role R() { var laps = 0 }\nscene S { area a { @a = Creature(0, 0) } }\ntest \"t\" in S { @a.laps += 1 }",
    );
    db.set_file(Some("town"), "town/lib.bhv", "role Runner() { var laps = 0 }\nrole Cat() { var laps = true }");
    assert_eq!(lowered(&db).program.roles.len(), 2);
}

#[test]
fn an_exported_role_keeps_its_docs_and_its_defaults_as_written() {
    let source = "/// Stands about.\nrole Idler(\n    /// How far it strays.\n    range: Distance = 2 * 3m,\n    home: Object,\n) { }
        export Idler, Idler\nrole Other() { }";
    let program = lowered(&project(source)).program;
    let [export] = &program.exports[..] else { panic!("{:?}", program.exports) };
    assert_eq!((&*program[export.role].name, &*export.doc), ("Idler", "Stands about."));
    let options: Vec<_> = export.options.iter().map(|option| (&*option.doc, option.default.as_deref())).collect();
    assert_eq!(options, [("How far it strays.", Some("2 * 3m")), ("", None)]);
}

#[test]
fn each_wait_is_a_task_with_its_own_line() {
    let source = "task Inner() { wait until true }\nbehaviour B() {\n    wait(1s)\n    if true {\n        wait until false\n    }
        wait until true\n}\nrole R() {\n    proactive B()\n    proactive wait(5s)\n    proactive Inner()\n}";
    let program = lowered(&project(source)).program;
    let waits = program.routines.iter().filter(|routine| routine.name == "wait");
    let mut places: Vec<String> = waits.map(|routine| program.place(routine.source)).collect();
    places.sort();
    assert_eq!(places, ["main.bhv:11", "main.bhv:3", "main.bhv:5", "main.bhv:7"]);
}

#[test]
fn a_private_name_serves_its_own_library_alone() {
    let library = "private const pause = 2s
        private agent var naps = 0
        private object var creaks = 0
        private task Nap(time: Duration = pause) { wait(time); naps += 1; self.creaks += 1 }
        private role Dozer() { var turns = 0; proactive Nap() }
        role Sleeper(time: Duration = pause) extends Dozer() { proactive Doze: Nap(time) }";
    let codes_of = |source: &str| {
        let mut db = project(&format!("use town\ncast @a as Sleeper()\n{source}"));
        db.set_file(Some("town"), "town/lib.bhv", library);
        codes(&db)
    };
    assert_eq!(codes_of("role Light() extends Sleeper() { adapt Nap { weight 2 } }\nexport Light"), [""; 0]);
    assert_eq!(codes_of("const pause = \"mine\"\nconst word: Text = pause"), [""; 0]);
    for source in [
        "const long = pause",
        "const long = town.pause",
        "task T() { Nap() }",
        "task T() { naps = 1 }",
        "task T() { self.creaks = 1 }",
        "cast @b as Dozer()",
    ] {
        assert_eq!(codes_of(source), ["E0109"], "{source}");
    }
    let test = |line| format!("scene S {{ area a {{ @a = Creature(0, 0) }} }}\ntest \"t\" in S {{ expect {line} }}");
    assert_eq!(codes_of(&test("@a.turns == 0")), [""; 0]);
    assert_eq!(codes_of(&test("@a.naps == 0")).len(), 1);
    assert_eq!(codes_of(&test("in_role(@a, Dozer)")), ["E0109"]);
}

#[test]
fn a_private_name_is_no_rival_to_another_librarys() {
    let mut db = project("use farm\nuse town\nconst twice = 2 * size");
    db.set_file(Some("farm"), "farm/lib.bhv", "const size = 1");
    db.set_file(Some("town"), "town/lib.bhv", "const size = 2");
    assert_eq!(codes(&db), ["E0104"]);
    db.set_file(Some("town"), "town/lib.bhv", "private const size = 2");
    assert_eq!(codes(&db), [""; 0]);
}
