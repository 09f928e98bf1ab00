//! `bhvc install`, and `bhvc check` against a module.

use crate::support::{Folder, Ran, example, json_lines, repository};
use std::process::Command;

/// A folder with the guard, and with its module as `village.mod`, `folder` and `nasher`.
fn village() -> Folder {
    let folder = Folder::with(&[("guard.bhv", &std::fs::read_to_string(example("guard.bhv")).unwrap())]);
    modules(&folder, &["make", "."]);
    folder
}

/// Runs the `nwn` package's reader or writer.
fn modules(folder: &Folder, args: &[&str]) {
    let mut python = Command::new(std::env::var_os("BHV_PYTHON").unwrap_or("python3".into()));
    python.arg(repository().join("nwn/tests/modules.py")).args(args).current_dir(folder.path(""));
    Ran::from(python.output().unwrap()).exits(0);
}

const INSTALL: [&str; 6] = ["install", "guard.bhv", "--module", "village.mod", "--out", "live.mod"];

#[test]
fn tags_are_checked_against_each_form_of_a_module() {
    let folder = village();
    let cast = |cast: &str| format!("use std.world\nrole Keeper(of: Item) {{ proactive Listen() }}\n{cast}\n");
    folder.write("good/a.bhv", cast("cast @ghost as Keeper(@cloak)"));
    folder.write("bad/a.bhv", cast("cast @shraa as Keeper(@cloak)\ncast @thief as Keeper(@chest)"));
    for module in ["village.mod", "folder", "nasher"] {
        folder.bhvc(&["check", "good", "--module", module]).exits(0);
        let errors = json_lines(&folder.bhvc(&["check", "bad", "--module", module, "--format", "json"]).exits(1).out);
        let [misspelt, wrong_kind] = &errors[..] else { panic!("{errors:?}") };
        assert!(misspelt["line"] == 3 && misspelt.to_string().contains("@shara"), "{misspelt}");
        assert!(wrong_kind["line"] == 4 && wrong_kind.to_string().contains("Placeable"), "{wrong_kind}");
    }
    folder.bhvc(&["check", "bad"]).exits(0);
    folder.write("bad/bhv.toml", "module = \"../village.mod\"");
    folder.bhvc(&["check", "bad"]).exits(1).says("@shara");
    folder.bhvc(&["install", "bad", "--out", "live.mod"]).exits(1).says("@shara");
    assert!(!folder.path("live.mod").exists());
}

#[test]
fn one_command_makes_a_playable_module_and_a_second_changes_nothing() {
    let folder = village();
    let original = folder.bytes("village.mod");
    folder.bhvc(&INSTALL).exits(0).says("`old_load`, still runs").says("Compiled with");
    folder.bhvc(&["install", "guard.bhv", "--module", "live.mod", "--out", "again.mod"]).exits(0);
    assert!(folder.bytes("again.mod") == folder.bytes("live.mod") && folder.bytes("village.mod") == original);
    modules(&folder, &["unpack", "live.mod", "live"]);
    assert!(
        ["bhv_onload", "bhv_load"].iter().all(|name| folder.bytes(&format!("live/{name}.ncs")).starts_with(b"NCS "))
    );
}

#[test]
fn a_tag_that_only_a_scene_has_is_pointed_out() {
    let folder = village();
    assert!(!folder.bhvc(&INSTALL).exits(0).err.contains("warning"));
    folder.write("guard.bhv", folder.read("guard.bhv").replace("@bench", "@stool").replace("@shara", "@bors"));
    folder.bhvc(&INSTALL).exits(0).says("`@stool` is in a scene but not in the module").says("`@bors` is in a scene");
}

#[test]
fn a_nasher_project_is_added_to() {
    let folder = village();
    folder.bhvc(&["install", "guard.bhv", "--module", "nasher"]).exits(0).says("nasher pack");
    assert!(folder.read("nasher/src/module.ifo.json").contains("\"bhv_onload\""));
    folder.write("nasher/src/bhv_load.nss", "void main() {}");
    folder.bhvc(&["install", "guard.bhv", "--module", "nasher"]).exits(2).says("that bhvc did not write");
    assert_eq!(folder.read("nasher/src/bhv_load.nss"), "void main() {}");
}

/// Runs `bhvc` where the only tools are those in `bin`, and no game is installed.
fn bare(folder: &Folder, args: &[&str]) -> Ran {
    let mut command = without_game(folder, args);
    Ran::from(command.env("PATH", folder.path("bin")).env_remove("BHV_PYTHON").output().unwrap())
}

fn without_game(folder: &Folder, args: &[&str]) -> Command {
    let mut command = folder.command(args);
    command
        .env("HOME", folder.path(""))
        .env("ProgramFiles(x86)", folder.path(""))
        .env_remove("NWN_ROOT")
        .env_remove("NWN_HOME");
    command
}

#[cfg(unix)]
fn stand_in(folder: &Folder, tool: &str, body: &str) {
    use std::os::unix::fs::PermissionsExt;
    folder.write(&format!("bin/{tool}"), format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(folder.path(&format!("bin/{tool}")), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn a_builder_who_compiles_in_the_toolset_needs_no_other_compiler() {
    let folder = village();
    let in_place = ["install", "guard.bhv", "--module", "folder"];
    bare(&folder, &in_place).exits(0).says("not compiled").says("pip install nwn").says("Build Module");
    for built in ["bhv_load", "bhv_onload"] {
        folder.write(&format!("folder/{built}.ncs"), "NCS from the toolset");
    }
    bare(&folder, &in_place).exits(0).says("not compiled");
    assert!(folder.path("folder/bhv_load.nss").exists() && !folder.path("folder/bhv_load.ncs").exists());
}

#[test]
fn what_install_compiled_is_not_lost_for_want_of_a_compiler() {
    let folder = village();
    let in_place = ["install", "guard.bhv", "--module", "folder"];
    folder.bhvc(&INSTALL).exits(0);
    let playable = folder.bytes("live.mod");
    bare(&folder, &INSTALL).exits(2).says("would be lost");
    assert!(folder.bytes("live.mod") == playable);
    folder.bhvc(&in_place).exits(0);
    bare(&folder, &in_place).exits(2).says("pip install nwn").says("--no-compile");
    assert!(folder.path("folder/bhv_load.ncs").exists());
    bare(&folder, &["install", "guard.bhv", "--module", "nasher"]).exits(0).says("nasher pack");
    folder.bhvc(&[&in_place[..], &["--no-compile"]].concat()).exits(0).says("not compiled").says("Build Module");
    assert!(folder.path("folder/bhv_load.nss").exists() && !folder.path("folder/bhv_load.ncs").exists());
}

#[cfg(unix)]
#[test]
fn an_interrupted_probe_for_the_compiler_changes_nothing() {
    let folder = village();
    folder.write("live.mod", "MOD earlier");
    for ending in ["echo KeyboardInterrupt >&2; exit 1", "exit 130", "kill -INT $$"] {
        stand_in(&folder, "python3", ending);
        bare(&folder, &INSTALL).exits(2).says("interrupted");
        assert_eq!(folder.read("live.mod"), "MOD earlier");
    }
}

/// Each system ends a program in its own way.
#[test]
fn ctrl_c_while_the_scripts_compile_changes_nothing() {
    let folder = village();
    folder.write("live.mod", "MOD earlier");
    let ending = "os._exit(0xC000013A - 2**32) if os.name == 'nt' else os.kill(os.getpid(), signal.SIGTERM)";
    let start_up = format!("import os, signal, sys\nif '--include' in sys.orig_argv:\n    {ending}\n");
    folder.write("python/sitecustomize.py", start_up);
    run(folder.command(&INSTALL).env("PYTHONPATH", folder.path("python"))).exits(2).says("interrupted");
    assert_eq!(folder.read("live.mod"), "MOD earlier");
}

#[test]
fn a_packed_module_is_changed_where_it_is() {
    let folder = village();
    folder.bhvc(&INSTALL).exits(0);
    folder.bhvc(&[&INSTALL[..5], &["village.mod"]].concat()).exits(0);
    assert!(folder.bytes("village.mod") == folder.bytes("live.mod"));
    folder.bhvc(&["uninstall", "--module", "village.mod"]).exits(0).says("Took the scripts out");
}

/// A script stands in for the program, and asks of its arguments what that does.
#[cfg(unix)]
#[test]
fn nwn_script_comp_serves_when_python_does_not_and_needs_no_game() {
    let folder = village();
    stand_in(&folder, "nwn_script_comp", "echo 'E bhv_load.nss(1): ERROR: UNDEFINED'; exit 1");
    bare(&folder, &INSTALL).exits(2).says("UNDEFINED\n    // Generated by bhvc");
    assert!(!folder.path("live.mod").exists());
    let program = r#"keys=yes
        while [ $# -gt 0 ]; do
            case $1 in --root) root=$2 ;; --userdirectory) user=$2 ;; --dirs) dirs=$2 ;; -c) out=$2 ;; --no-keys) keys= ;; esac
            shift
        done
        [ -d "$user" ] && [ -d "$root/lang/en" ] && [ -z "$keys" ] || { echo 'game.nim(76) Could not locate NWN'; exit 1; }
        [ -f "${dirs#*,}/nwscript.nss" ] && [ -f "$out/bhv_load.nss" ] && printf stand-in > "$out/bhv_load.ncs""#;
    stand_in(&folder, "nwn_script_comp", program);
    let ran = bare(&folder, &INSTALL).exits(0).says("nwn_script_comp").says("NWN_ROOT");
    assert!(!ran.err.contains("game.nim"));
    modules(&folder, &["unpack", "live.mod", "live"]);
    assert_eq!(folder.read("live/bhv_load.ncs"), "stand-in");
}

/// A project in `town` whose line 3 is this block of an extern.
fn with_extern(block: &str) -> Folder {
    let folder = village();
    let role = "role Keeper() { on start { bless(self) } }\ncast @shara as Keeper()";
    folder.write("town/main.bhv", format!("use std.world\nextern command bless(who: Object) {{\n{block}\n}}\n{role}"));
    folder.write("full/nwscript.nss", bhv_nwn::declarations() + "void SetPlotFlag(object oTarget, int nPlotFlag);\n");
    folder
}

fn install_town(folder: &Folder, module: &str, more: &[&str]) -> Command {
    without_game(folder, &[&["install", "town", "--module", module], more].concat())
}

fn run(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

#[test]
fn a_function_that_only_the_game_knows_is_named_at_its_extern() {
    let folder = with_extern(r#"nwscript "SetPlotFlag($who, TRUE)""#);
    let install = |module, more: &[&str]| run(&mut install_town(&folder, module, more));
    let ran = install("folder", &[]).exits(1).says("main.bhv:3:").says("`bless` uses `SetPlotFlag`");
    ran.says("NWN_ROOT").says("--nwscript").says("--no-compile");
    assert!(!folder.path("folder/bhv_load.nss").exists());
    install("nasher", &[]).exits(0).says("main.bhv:3: `bless` uses `SetPlotFlag`").says("nasher pack");
    install("folder", &["--nwscript", "guard.bhv"]).exits(2).says("not the game's `nwscript.nss`");
    let ran = install("folder", &["--nwscript", "full/nwscript.nss"]).exits(0).says("Compiled with");
    assert!(!ran.err.contains("NWN_ROOT"));
}

#[test]
fn other_faults_of_an_extern_are_named_there_too() {
    for (block, cause) in [
        (r#"nwscript.include "my_lbi"; nwscript "Mine()""#, "includes `my_lbi`, which was not found"),
        (r#"nwscript "SpeakString($who) // é""#, "declaration does not match parameters"),
        (r#"nwscript "SetLocalInt($who, \"é\", NO_SUCH)""#, "a constant or variable"),
    ] {
        run(&mut install_town(&with_extern(block), "folder", &[])).exits(1).says("main.bhv:3:").says(cause);
    }
}

#[test]
fn the_game_is_where_the_setting_or_the_variable_says() {
    let folder = with_extern(r#"nwscript.include "nw_i0_plot"; nwscript "Bless($who)""#);
    folder.write("full/nw_i0_plot.nss", "void Bless(object o) { SetPlotFlag(o, TRUE); }");
    modules(&folder, &["game", "my game", "full/nwscript.nss", "full/nw_i0_plot.nss"]);
    run(&mut install_town(&folder, "folder", &[])).exits(1).says("NWN_ROOT");
    run(install_town(&folder, "folder", &[]).env("NWN_ROOT", "my game")).exits(0);
    folder.write("town/bhv.toml", "game = \"../full\"");
    run(&mut install_town(&folder, "folder", &[])).exits(2).says("the game is not there");
    folder.write("town/bhv.toml", "game = \"../my game\"");
    assert!(!run(&mut install_town(&folder, "folder", &[])).exits(0).err.contains("not found"));
}

#[test]
fn the_game_is_found_in_any_of_steams_libraries() {
    let folder = with_extern(r#"nwscript "SetPlotFlag($who, TRUE)""#);
    modules(&folder, &["game", "games/steamapps/common/Neverwinter Nights", "full/nwscript.nss"]);
    let library = folder.path("games").display().to_string().replace('\\', r"\\");
    let list = format!("\"libraryfolders\"\n{{\n\t\"1\"\n\t{{\n\t\t\"path\"\t\t\"{library}\"\n\t}}\n}}\n");
    for programs in [".", ".local/share", "Library/Application Support"] {
        folder.write(&format!("{programs}/Steam/steamapps/libraryfolders.vdf"), &list);
    }
    run(&mut install_town(&folder, "folder", &[])).exits(0);
}

#[test]
fn haks_are_found_in_the_games_user_folder() {
    let folder = Folder::with(&[("a.bhv", "role Idle() { }\ncast @wolf as Idle()")]);
    modules(&folder, &["haks", "user", "beasts"]);
    folder.write("work/in/village.mod", folder.bytes("user/modules/village.mod"));
    let check = || without_game(&folder, &["check", "a.bhv", "--module", "work/in/village.mod"]);
    run(&mut check()).exits(1).says("`beasts.hak`, which was not found").says("@wolf");
    run(check().env("NWN_HOME", "user")).exits(0);
    folder.write("moved/nwn.ini", "[Alias]\r\nHAK=../user/hak\r\n");
    run(check().env("NWN_HOME", "moved")).exits(0);
}

#[test]
fn text_is_written_in_the_projects_code_page() {
    let source = "use std.catalogue\ncast @\"żuk\" as Poser(text: \"Świeże!\")";
    let folder = Folder::with(&[("town/main.bhv", source)]);
    let emit = ["emit", "town", "--target", "nwscript", "--out", "out"];
    folder.bhvc(&emit).exits(1).says("E0902").says("code_page");
    for (setting, text, tag) in [
        ("1250", r"\x8Cwie\xBFe!", r"\xBFuk"),
        ("\"Windows-1250\"", r"\x8Cwie\xBFe!", r"\xBFuk"),
        ("\"UTF-8\"", r"\xC5\x9Awie\xC5\xBCe!", r"\xC5\xBCuk"),
    ] {
        folder.write("town/bhv.toml", format!("code_page = {setting}"));
        folder.bhvc(&emit).exits(0);
        assert!(folder.read("out/bhv_turn.nss").contains(text) && folder.read("out/bhv_load.nss").contains(tag));
    }
    folder.write("town/bhv.toml", "code_page = 866");
    folder.bhvc(&emit).exits(1).says("1251 (Russian)");
}

#[test]
fn a_wrong_call_or_a_damaged_module_leaves_the_output_alone() {
    let folder = village();
    folder.bhvc(&INSTALL[..2]).exits(2).says("--module");
    folder.bhvc(&INSTALL[..4]).exits(2).says("--out");
    folder.bhvc(&["install", "guard.bhv", "--module", "vilage.mod"]).exits(2).says("did you mean `village.mod`");
    folder.bhvc(&[&INSTALL[..5], &["guard.bhv/live.mod"]].concat()).exits(2).says("a file is where a folder should be");
    folder.write("live.mod", "MOD earlier");
    folder.write("village.mod", &folder.bytes("village.mod")[..900]);
    folder.bhvc(&INSTALL).exits(2).says("village.mod").says("cut off");
    assert_eq!(folder.read("live.mod"), "MOD earlier");
}
