//! What differs between systems and their disks.

use crate::support::*;

const TOWN: [(&str, &str); 4] = [
    ("town/bhv.toml", "[libraries]\r\nfolk = '..\\folk'\r\n"),
    ("town/people/ann.bhv", "use folk\r\nrole Ann() {\r\n    proactive wait(pause)\r\n}\r\ncast @ann as Ann()\r\n"),
    ("town/room.bhv", "scene Room { area room { @ann = Creature(0, 0) } }\r\n"),
    ("folk/times.bhv", "const pause = 2s\r\n"),
];

#[test]
fn what_is_stored_names_files_alike_on_every_system() {
    let folder = Folder::with(&TOWN);
    folder.bhvc(&["sim", "town", "--for", "5s", "--trace", "trace", "--reasons"]).exits(0);
    folder.bhvc(&["emit", "town", "--target", "bundle", "--out", "."]).exits(0);
    folder.bhvc(&["emit", "town", "--target", "nwscript", "--trace", "--out", "nss"]).exits(0);
    let trace = folder.read("trace");
    assert!(trace.contains("people/ann.bhv") && !trace.contains(['\\', '\r']), "{trace}");
    assert!(String::from_utf8_lossy(&folder.bytes("town.bhvb")).contains("people/ann.bhv"));
    assert!(folder.list("nss").iter().all(|name| !folder.read(&format!("nss/{name}")).contains("people\\")));
}

#[cfg(windows)]
#[test]
fn two_outputs_whose_names_differ_in_case_are_one_file() {
    let folder = Folder::with(&TOWN);
    folder.bhvc(&["sim", "town", "--trace", "out", "--save", "OUT"]).exits(2).says("another of this command's outputs");
}

/// As on some RAM disks and mounted drives.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_project_works_where_the_system_cannot_give_a_real_path() {
    use std::os::unix::fs::symlink;
    let folder = Folder::with(&TOWN);
    let tools = tempfile::tempdir().unwrap();
    let refuses = "#include <errno.h>\nchar *realpath(const char *path, char *out) { errno = ENOSYS; return 0; }";
    std::fs::write(tools.path().join("refuse.c"), refuses).unwrap();
    let mut cc = std::process::Command::new("cc");
    cc.args(["-shared", "-fPIC", "refuse.c", "-o", "refuse.so"]).current_dir(&tools);
    Ran::from(cc.output().unwrap()).exits(0);
    let bhvc = |args: &[&str]| {
        Ran::from(folder.command(args).env("LD_PRELOAD", tools.path().join("refuse.so")).output().unwrap())
    };
    // A circle, a second way to a source, and a way for an output to reach one.
    for (target, link) in [("..", "town/people/up"), ("people", "town/again"), ("town/again/ann.bhv", "link")] {
        symlink(target, folder.path(link)).unwrap();
    }
    bhvc(&["emit", "town", "--target", "bundle", "--out", "."]).exits(0).says("town.bhvb");
    bhvc(&["sim", "town", "--trace", "link"]).exits(2).says("is not written");
    folder.write(
        "module/module.ifo.json",
        "{\"__data_type\": \"IFO \", \"Mod_OnModLoad\": {\"type\": \"resref\", \"value\": \"\"}}",
    );
    folder.write("empty.bhv", "role Idle() { }");
    bhvc(&["install", "empty.bhv", "--module", "module", "--no-compile"]).exits(0);
    assert!(folder.path("module/bhv_load.nss").exists());
}
