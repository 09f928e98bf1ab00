//! Objectives, schedules and circumstances, as they are lived.

use crate::support::*;
use bhv_ir::Project;
use bhv_model_tests::{Checker, Limits};
use bhv_sandbox::Sandbox;
use bhv_vm::{Engine, Program, Tracing};
use std::collections::BTreeSet;

const ENGINES: [Engine; 2] = [Engine::Jit, Engine::Interpreter];

const ROLES: &str = "
role Sleep() { proactive wait(5s) }
role Work() { proactive wait(5s) }
role Eat() { proactive wait(5s) }
role Other() { proactive wait(5s) }
scene Home(clock: 00:00, hour: 30s) { area home { @npc = Creature(0, 0) } }
cast @npc as Day()
";

const FIGURE_4: &str = "
schedule Day() {
    Sleep() { hours 9; at 03:00, 22:00 }
    Work() { hours 3, 5; at 06:00; early 1 }
    Eat() { hours 1, 1; apart }
    otherwise Other()
}";

fn compile(schedule: &str, engine: Engine) -> (Program, Project) {
    let project =
        bhv_project::compile_source(&format!("{ROLES}{schedule}")).unwrap_or_else(|errors| panic!("{errors}"));
    (Program::from_ir(project.program.clone(), engine).unwrap(), project)
}

fn start(schedule: &str, engine: Engine) -> Sandbox {
    let (program, project) = compile(schedule, engine);
    Sandbox::new(&program, &project.scenes[0], 1, Tracing::Off).unwrap()
}

/// For each of the next game minutes, the first letter of the role that is played at its end.
fn live(sandbox: &mut Sandbox, minutes: usize) -> String {
    let minute = |_| {
        (0..4).for_each(|_| sandbox.step());
        let roles = sandbox.stage().roles(sandbox.tagged("npc")[0]).unwrap();
        let letter = roles.last().unwrap().chars().next().unwrap();
        sandbox.step();
        letter
    };
    (0..minutes).map(minute).collect()
}

/// The role in the middle of each hour.
fn by_the_hour(minutes: &str) -> String {
    minutes.chars().skip(30).step_by(60).collect()
}

#[test]
fn the_rules_hold_on_both_engines() {
    let folder = Folder::with(&[("rules.bhv", include_str!("rules.bhv"))]);
    for engine in ["jit", "interp"] {
        folder.bhvc(&["test", "--seeds", "5", "--engine", engine]).exits(0).says("W0700");
    }
}

#[test]
fn figure_4_is_lived_with_every_constraint_met() {
    for engine in ENGINES {
        let day = by_the_hour(&live(&mut start(&FIGURE_4.replace("; early 1", ""), engine), 24 * 60));
        let lengths = |letter| {
            let from_the_evening = format!("{}{}", &day[20..], &day[..20]);
            from_the_evening.split(|it| it != letter).map(str::len).filter(|&it| it > 0).collect::<Vec<_>>()
        };
        assert_eq!((lengths('S'), lengths('W'), lengths('E')), (vec![9], vec![3, 5], vec![1, 1]), "{day}");
        assert_eq!([&day[3..4], &day[22..23], &day[6..7]], ["S", "S", "W"]);
    }
}

#[test]
fn an_early_start_varies_from_day_to_day_and_takes_only_its_hour() {
    let weeks = ENGINES.map(|engine| live(&mut start(FIGURE_4, engine), 7 * 24 * 60));
    assert_eq!(weeks[0], weeks[1]);
    let mut starts = BTreeSet::new();
    for day in (0..7).map(|day| &weeks[0][day * 1440..][..1440]) {
        starts.insert(day.find('W').unwrap());
        let hours: String =
            by_the_hour(day).char_indices().map(|(at, it)| if at == 5 || at == 10 { '_' } else { it }).collect();
        assert_eq!(hours, "SSSSS_WWWE_WWWWWEOOOOSSS");
    }
    assert!(starts.len() >= 5 && starts.iter().all(|start| (300..=361).contains(start)), "{starts:?}");
}

#[test]
fn an_early_start_crosses_midnight_and_spans_but_no_at() {
    let schedule = "schedule Day() {
        Eat() { during 00:30 to 02:00; early 1 }
        Work() { during 02:00 to 04:00; early 1 }
        Sleep() { hours 19; at 04:00, 22:00 }
        otherwise Other() { early 1 }
    }";
    let lived = live(&mut start(schedule, Engine::Jit), 6 * 1440 - 120);
    let changes: Vec<(usize, u8)> =
        lived.bytes().enumerate().skip(121).filter(|&(at, it)| lived.as_bytes()[at - 1] != it).collect();
    let order: String = changes.iter().map(|&(_, letter)| letter as char).collect();
    assert_eq!(order, "SOEW".repeat(5) + "S");
    let starts = |letter| changes.iter().filter(move |it| it.1 == letter).map(|it| it.0 % 1440);
    assert!(starts(b'E').any(|start| start > 1400) && starts(b'W').any(|start| start < 110));
    assert!(starts(b'O').all(|start| start >= 23 * 60));
}

#[test]
fn a_day_may_have_30_hours() {
    let schedule = "schedule Day() of 30 hours {
        Sleep() { hours 10; at 26:00, 05:00 }
        Work() { during 22:00 to 25:00 }
        otherwise Other()
    }";
    for engine in ENGINES {
        let lived = by_the_hour(&live(&mut start(schedule, engine), 60 * 60));
        assert_eq!(lived, "SSSSSSOOOOOOOOOOOOOOOOWWWOSSSS".repeat(2));
    }
}

#[test]
fn a_day_has_up_to_100_hours() {
    let day =
        |hours| format!("schedule Day() of {hours} hours {{ Sleep() {{ hours 2; at 99:00 }}; otherwise Other() }}");
    for engine in ENGINES {
        let lived = by_the_hour(&live(&mut start(&day(100), engine), 102 * 60));
        assert_eq!(lived, format!("S{}SSO", "O".repeat(98)));
    }
    for hours in [0, 101] {
        let errors = bhv_project::compile_source(&format!("{ROLES}{}", day(hours))).unwrap_err().to_string();
        assert!(errors.contains("a day is a whole number of hours, from 1 to 100"), "{errors}");
    }
}

#[test]
fn a_load_goes_on_exactly_and_follows_an_edited_schedule() {
    for engine in ENGINES {
        let mut sandbox = start(FIGURE_4, engine);
        live(&mut sandbox, 7 * 60);
        let save = sandbox.save();
        let load = |schedule: &str| Sandbox::load(&compile(schedule, engine).0, &save, Tracing::Off).unwrap().0;
        assert_eq!(live(&mut load(FIGURE_4), 1440), live(&mut sandbox, 1440));
        // The same entries in the same order, but each for another role.
        let swapped = FIGURE_4.replace("Work()", "Was()").replace("Eat()", "Work()").replace("Was()", "Eat()");
        assert_eq!(&live(&mut load(&swapped), 3)[1..], "EE");
    }
}

#[test]
fn options_are_drawn_by_weight() {
    let day = "objective Pick(more: Float) { Sleep() { weight 0 }; Work() { weight more }; Eat(); Other() { when day() < 0 } }
        schedule Day() { Pick(3) { hours 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 }; otherwise Pick(3.001) }";
    let lived = by_the_hour(&live(&mut start(day, Engine::Jit), 400 * 60));
    let [work, eat] = ['W', 'E'].map(|letter| lived.matches(letter).count());
    assert!(work + eat == 400 && (270..330).contains(&work), "{lived}");
}

#[test]
fn a_thousand_townsfolk_live_a_week() {
    let source = "use std.catalogue
        objective Eat() { Diner(@table) { weight 3 }; Diner(@inn) { when day() != 3 }; otherwise Poser() }
        schedule Workday() {
            Sleeper(@bed) { hours 9; at 03:00, 22:00 }
            Worker(@stall) { hours 3, 5; at 06:00; early 1 }
            Eat() { hours 1, 1; apart }
            otherwise Visitor(@inn)
        }
        schedule Restday() { Sleeper(@bed) { hours 10; at 22:00, 07:00 }; Eat() { total 3 }; otherwise Visitor(@stall) }
        circumstance Week() { Workday() { when day() % 7 < 5 }; otherwise Restday() }
        cast @folk as Week()";
    let street = |number| {
        let things =
            "@bed = Placeable(0, 0); @table = Placeable(5, 0); @stall = Placeable(0, 5); @inn = Placeable(5, 5)";
        format!("area street{number} {{ {things}; @folk = Creature(3, 3, count: 10, spread: 3m) }}\n")
    };
    let source =
        format!("{source}\nscene Town(clock: 00:00, hour: 5s) {{\n{}}}", (0..100).map(street).collect::<String>());
    let project = bhv_project::compile_source(&source).unwrap_or_else(|errors| panic!("{errors}"));
    let program = Program::from_ir(project.program, Engine::Jit).unwrap();
    let mut sandbox = Sandbox::new(&program, &project.scenes[0], 1, Tracing::Events).unwrap();
    let mut checker = Checker::new(Limits::default());
    for hour in 0..7 * 24 {
        for step in 0..50 {
            sandbox.step();
            sandbox.take_trace().for_each(|line| checker.line(&line.to_string()).unwrap());
            let due = match (hour / 24 < 5, hour % 24) {
                (true, 0..=4 | 21..) | (false, 0..8 | 22..) => "Sleeper",
                (true, 6..=8 | 11..=15) => "Worker",
                (true, 9 | 16) | (false, 8..11) => "Diner",
                (true, 17..21) | (false, 11..22) => "Visitor",
                _ => continue,
            };
            for &who in sandbox.tagged("folk").iter().filter(|_| step == 25) {
                assert_eq!(sandbox.stage().roles(who).unwrap().last(), Some(&due), "in hour {hour}");
            }
        }
    }
    assert_eq!((sandbox.tagged("folk").len(), sandbox.take_warnings()), (1000, Vec::new()));
    checker.finish().unwrap();
}

#[test]
fn the_command_draws_the_day() {
    let folder = Folder::with(&[("day.bhv", &format!("{ROLES}{FIGURE_4}"))]);
    let expected = "\
schedule Day
       00    03    06    09    12    15    18    21
Sleep  ████████████······························██████  21:00 to 06:00
Work   ··········░░██████··░░██████████················  06:00 to 09:00 and 11:00 to 16:00, up to 60 minutes early
Eat    ··················██············██··············  09:00 to 10:00 and 16:00 to 17:00
Other  ····················██············████████······  10:00 to 11:00 and 17:00 to 21:00
";
    assert_eq!(folder.bhvc(&["schedule"]).exits(0).out, expected);
    let spans =
        "schedule Day() { Eat() { during 01:00 to 02:00 when day() > 1; during 03:00 to 04:00 }; otherwise Work() }";
    folder.write("day.bhv", format!("{ROLES}{spans}"));
    folder.bhvc(&["schedule"]).exits(0).prints("··  03:00 to 04:00\nEat   ··▒▒··").prints("to 02:00, when day() > 1\n");
    folder.bhvc(&["schedule", "--only", "Night"]).exits(2).says("the project has `Day`");
}

#[test]
fn an_impossible_day_names_only_the_clauses_that_clash() {
    let schedule = "schedule Day() {
        Work() { hours 4; at 14:00 }
        Sleep() {
            hours 8
            at 00:00, 09:00
        }
        otherwise Other()
    }";
    let source = format!("{ROLES}{schedule}");
    let workspace = bhv_project::Workspace::from_text("day.bhv", &source);
    let [error] = &bhv_compiler::diagnostics(workspace.db())[..] else { panic!("one error") };
    assert_eq!(error.message, "8 unbroken hours of Sleep cannot include both 00:00 and 09:00");
    let marked: Vec<&str> =
        error.labels.iter().map(|it| it.span).chain([error.span]).map(|it| &source[it.range()]).collect();
    assert_eq!(marked, ["hours 8", "at 00:00, 09:00"]);
}

#[test]
fn each_mistake_gets_one_message() {
    let cases = [
        ("Sleep() { hours 8 }", "`Day` has nothing to do from 08:00 to 24:00"),
        ("Sleep() { during 06:10 to 05:45 }", "`Day` has nothing to do from 05:45 to 06:10"),
        ("Sleep() { hours 8h }", "a schedule counts in game hours, which are written with no unit"),
        ("Sleep() { hours 1.5 }", "the solver places whole hours, from 1 up"),
        ("Sleep() { hours 0 }", "the solver places whole hours, from 1 up"),
        ("Sleep() { hours 2000000000, 2000000000, 2000000000 }", "4294967295 hours of Sleep cannot fit in a day of 24"),
        ("Sleep() { hours day() }", "a number of hours"),
        ("Sleep() { huors 8 }", "there is no clause called `huors`"),
        ("Sleep() { hours 8; hours 9 }", "`hours` is given twice"),
        ("Sleep() { hours 8; when day() > 1 }", "`when` cannot switch solved hours on and off"),
        ("Sleep() { hours 8; weight 2 }", "`weight` means nothing for"),
        ("Sleep() { at 01:00 to 02:00 }", "`at` takes single times, and this is a span"),
        ("Sleep() { during 01:00 }", "`during` takes two times"),
        ("Sleep() { at 27:00 }", "there is no 27:00 in a day of 24 hours"),
        ("Sleep() { hours 24; early -1 }", "`early` cannot be less than 0"),
        ("Sleep()", "this does not say when `Sleep` happens"),
        ("Slep() { hours 24 }", "Slep"),
        ("otherwise Sleep(); otherwise Work()", "a schedule can have only one `otherwise`"),
        ("otherwise Sleep() { hours 3 }", "`hours` means nothing for `otherwise`"),
        ("on start become Work()", "a schedule cannot have `on`"),
        ("otherwise Day()", "`Day` uses itself"),
        ("", "`Day` has nothing in it"),
        (&"Sleep() { during 01:00 to 02:00 };".repeat(101), "`Day` has more than 100 lines or spans"),
    ];
    for (body, expected) in cases {
        let workspace = bhv_project::Workspace::from_text("day.bhv", &format!("{ROLES}schedule Day() {{ {body} }}"));
        let errors = bhv_compiler::diagnostics(workspace.db()).into_iter().filter(|it| it.code.starts_with('E'));
        let messages: Vec<String> = errors.map(|it| it.message).collect();
        assert!(matches!(&messages[..], [only] if only.contains(expected)), "{body}: {messages:?}");
    }
}

#[test]
fn a_circumstance_sees_an_edit_to_a_schedule_in_another_file() {
    let main = format!("{ROLES}circumstance Day() {{ Usual() }}");
    let folder = Folder::with(&[("main.bhv", &main), ("usual.bhv", "schedule Usual() { otherwise Work() }")]);
    let mut workspace = bhv_project::Workspace::open(&folder.path("")).unwrap();
    let mut role_at_midnight = || {
        workspace.reload(&bhv_project::Unsaved::new());
        let project = workspace.compile_plainly(bhv_project::Contents::All).unwrap();
        let program = Program::from_ir(project.program, Engine::Interpreter).unwrap();
        live(&mut Sandbox::new(&program, &project.scenes[0], 1, Tracing::Off).unwrap(), 1)
    };
    assert_eq!(role_at_midnight(), "W");
    folder.write("usual.bhv", "schedule Usual() { otherwise Sleep() }");
    assert_eq!(role_at_midnight(), "S");
}
