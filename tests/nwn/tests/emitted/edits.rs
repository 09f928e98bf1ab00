//! What a saved game keeps when it is opened under other scripts: those of a later release, or of an edited program.

use super::*;
use bhv_nwn_tests::compile::Compiled;
use bhv_nwn_tests::{Id, Reload};

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/released");

fn kept(name: &str) -> String {
    std::fs::read_to_string(format!("{RELEASED}/{name}")).unwrap()
}

fn town_with(more: &str) -> Build {
    let by_hand = [
        ("report", "#include \"bhv_inc\"\nvoid main() { bhv_Raise_report(GetObjectByTag(\"ann\")); }"),
        ("my_open", "void main() { PrintString(\"mine\"); }"),
    ];
    build_with(&(kept("town.bhv") + more), &by_hand)
}

/// The scripts of the release that had this layout of state.
fn released_scripts(layout: u32) -> Vec<Compiled> {
    let files = std::fs::read_dir(format!("{RELEASED}/{layout}")).unwrap().map(|entry| entry.unwrap().path());
    let bytecode = |path: std::path::PathBuf| {
        let name = path.file_name()?.to_str()?.strip_suffix(".ncs")?.into();
        Some(Compiled { name, bytecode: std::fs::read(&path).unwrap(), symbols: String::new() })
    };
    files.filter_map(bytecode).collect()
}

/// Plays up to the moment of the kept saves.
fn played_with(scripts: &[Compiled], build: &Build) -> Game {
    let mut game = build.stage(1);
    game.load_scripts(scripts).unwrap();
    the(&mut game, "chest").scripts.insert(9008, "my_open".into());
    game.start();
    play(&mut game, 2 * MINUTE + 1300);
    game
}

/// Every weight and rate that the module and the cat have learned.
fn learned(game: &Game) -> std::collections::BTreeMap<(Id, &[u8]), f32> {
    let fields = |owner: Id| game[owner].locals.floats.0.iter().map(move |(name, value)| ((owner, &name[..]), *value));
    let all = [Id::MODULE, game.find("cat")].into_iter().flat_map(fields);
    all.filter(|((_, name), _)| name.starts_with(b"bhv_learned.")).collect()
}

fn assert_the_town_carries_on(mut game: Game, runs_load_script: bool) -> Game {
    let weights: Vec<f32> = learned(&game).into_values().collect();
    assert!(weights.iter().filter(|&&weight| weight > 0.5).count() >= 4, "{weights:?}");
    game.log.clear();
    game.reload(Reload { loses_commands: false, runs_load_script });
    // The mayor would set the flags again a second after she starts.
    assert!(game.play_until(7 * SECOND, |game| game.events("role").iter().any(|line| line["who"] == "ann")));
    game.execute("report", Id::MODULE);
    play(&mut game, 300);
    assert_eq!(speech(&game, "ann"), "true -7 2.5 café: 1+1 Crown 21:30 1500ms 4m bob 30 post, post a, b:c (10, 0)");

    game.set_open(game.find("hero"), game.find("chest"), true);
    play(&mut game, 20 * SECOND);
    assert!(speech(&game, "ann").ends_with("(10, 0) opened by hero"));
    assert_eq!(game.logged().iter().filter(|line| **line == "mine").count(), 1);
    for learner in ["cat", "dan"] {
        let guesses = said(&lines(&game.trace()), learner);
        let wrong = guesses[..12].iter().filter(|guess| *guess == "false").count();
        assert!(wrong <= 1, "{learner} has forgotten: {guesses:?}");
    }
    assert!(game.events("finish").iter().any(|line| line["who"] == "bob"));
    assert_eq!(game.warnings(), [""; 0]);
    game
}

#[test]
fn the_state_that_release_1_saved_carries_on() {
    let build = town_with("");
    for runs_load_script in [false, true] {
        let mut game = build.stage(1);
        game.restore(&kept("1/saved.jsonl"));
        assert_the_town_carries_on(game, runs_load_script);
    }
}

/// A saved game also holds its delayed commands and queued actions, each with the code that made it.
#[test]
fn the_commands_that_release_1_left_waiting_do_no_harm() {
    let build = town_with("");
    for runs_load_script in [false, true] {
        let mut game = played_with(&released_scripts(1), &build);
        game.load_scripts(&build.compiled).unwrap();
        assert_the_town_carries_on(game, runs_load_script);
    }
}

/// With `BHV_WRITE_RELEASED` set, it first writes that layout's files if there are none.
#[test]
fn the_state_and_the_waiting_commands_of_layout_2_carry_on() {
    let memory = kept("2/memory.bhv");
    if std::env::var_os("BHV_WRITE_RELEASED").is_some() && released_scripts(2).is_empty() {
        let build = town_with(&memory);
        std::fs::write(format!("{RELEASED}/2/saved.jsonl"), played_with(&build.compiled, &build).save()).unwrap();
        for script in build.compiled.iter().filter(|script| script.name.starts_with("bhv_")) {
            std::fs::write(format!("{RELEASED}/2/{}.ncs", script.name), &script.bytecode).unwrap();
        }
    }
    // Edited, so that the scripts differ as a later release's would.
    let build = town_with(&memory.replace("on recall {", "on start {"));
    let mut restored = build.stage(1);
    restored.restore(&kept("2/saved.jsonl"));
    let mut upgraded = played_with(&released_scripts(2), &build);
    upgraded.load_scripts(&build.compiled).unwrap();
    for (game, runs_load_script) in [(restored, false), (upgraded, true)] {
        let game = assert_the_town_carries_on(game, runs_load_script);
        assert_eq!(speech(&game, "bob"), "5 cat 2 Crown chest 2 2 0");
    }
}

#[test]
fn motives_and_agent_vars_are_kept_by_name_and_type() {
    let before = r#"enum Side { Red, Blue, Grey }
        motivation Mood { calm = 40; wild = 10 }
        agent var count = 3
        agent var side = Side.Red
        agent var dropped_side = Side.Red
        agent var retyped = 0
        agent var friend: Object? = none
        agent var names: [Text] = []
        role Old() {
            motivation Mood
            on start {
                calm = 0; count = 0; side = Side.Blue; dropped_side = Side.Grey
                retyped = 5; friend = @chest; names = ["a"]
            }
        }
        cast @ann as Old()"#;
    let after = r#"enum Side { Green, Red, DarkBlue, Blue }
        motivation Mood { bold = 7; wild = 99; calm = 40 }
        agent var fresh = 2
        agent var names: [Text] = []
        agent var friend: Creature? = none
        agent var retyped = false
        agent var dropped_side = Side.Green
        agent var side = Side.Green
        agent var count = 3
        role New() {
            motivation Mood
            on start { say("{calm} {wild} {bold} {count} {side} {dropped_side} {retyped} {friend} {names} {fresh}") }
        }
        cast @ann as New()"#;
    let mut game = build(&in_yard(before)).start(1);
    play(&mut game, SECOND);
    let copy = the(&mut game, "ann").clone();
    game.load_scripts(&build(&in_yard(after)).compiled).unwrap();
    play(&mut game, 7 * SECOND);
    assert_eq!(speech(&game, "ann"), "0 10 7 0 Blue Green false none a 2");

    let place = game.location(game.find("bob"));
    let twin = game.spawn(bhv_nwn_tests::Object::new(copy.kind, "ann"), place);
    game[twin].locals = copy.locals;
    play(&mut game, 7 * SECOND);
    assert_eq!(speech(&game, "ann#2"), "40 99 7 3 Green Green false none  2", "a copy is somebody else");
}

#[test]
fn a_fighter_that_an_edit_finds_in_a_fight_fights_again() {
    let source = |range| format!("use std.catalogue\n{}", in_yard(&format!("cast @ann as Combatant(range: {range}m)")));
    let mut game = build(&source(10)).stage(1);
    the(&mut game, "bob").faction = "hostile".into();
    for who in ["ann", "bob"] {
        the(&mut game, who).hit_points = 1000;
    }
    game.start();
    play(&mut game, 5 * SECOND);
    game.load_scripts(&build(&source(12)).compiled).unwrap();
    play(&mut game, 7 * SECOND);
    assert_eq!(field(&lines(&game.trace()), "ann", "role", "role"), ["Fighter", "Fighter"]);
}

#[test]
fn object_variables_and_tables_are_kept_by_name_and_type() {
    let before = r#"enum Side { Red, Blue, Grey }
        object var food = 1
        object var side = Side.Red
        object var retyped = 0
        object var knows(who: Creature) = false
        var price(of: Side) = 10
        agent var backs(name: Text) = Side.Red
        agent var rekeyed(n: Int) = 0
        role Old() {
            on start {
                @chest.food = 5; @chest.side = Side.Blue; @chest.retyped = 3; @bob.knows(@cat) = true
                price(Side.Grey) = 1; price(Side.Blue) = 2; price(Side.Red) = 20
                backs("x") = Side.Grey; backs("y") = Side.Blue; rekeyed(1) = 1
            }
        }
        cast @ann as Old()"#;
    let after = r#"enum Side { Green, Red, DarkBlue, Blue }
        agent var rekeyed(n: Text) = 0
        agent var backs(name: Text) = Side.Green
        var price(of: Side) = 20
        object var knows(who: Creature) = false
        object var retyped = 0.5
        object var side = Side.Red
        object var food = 2
        role New() {
            on start {
                say("{@chest.food} {@bob.food} {@chest.side} {@chest.retyped} {keys(@bob.knows)}")
                say("{keys(price)} {price(Side.Blue)} {keys(backs)} {backs("x")} {backs("y")} {length(keys(rekeyed))}")
            }
        }
        cast @ann as New()"#;
    let mut game = build(&in_yard(before)).start(1);
    play(&mut game, SECOND);
    game.reload(Reload { loses_commands: true, runs_load_script: true });
    game.load_scripts(&build(&in_yard(after)).compiled).unwrap();
    play(&mut game, 7 * SECOND);
    assert_eq!(speech(&game, "ann"), "5 2 Blue 0.5 cat Blue 2 y Green Blue 0");
}

#[test]
fn a_motive_drifts_at_its_old_rate_up_to_an_edit() {
    let with = |drift: &str| {
        build(&in_yard(&format!(
            r#"motivation Needs {{ hunger = 0 {drift} }}
            role Eater() {{ motivation Needs; on start {{ say("{{round(hunger / 10)}}") }} }}
            cast @ann as Eater()"#
        )))
    };
    let mut game = with("{ drifts 1 per 1s }").start(1);
    for next in ["{ drifts -1 per 3s }", "{ drifts 2 per 1s }", "", "{ drifts 1 per 1s }"] {
        play(&mut game, 30 * SECOND);
        game.load_scripts(&with(next).compiled).unwrap();
        game.reload(Reload { loses_commands: false, runs_load_script: true });
    }
    play(&mut game, SECOND);
    // The program with no drift takes the value that was last read.
    assert_eq!(speech(&game, "ann"), "0 3 2 2 2");
}
