//! Builds hosts in C, C++ and C# against the libraries, and runs them. Needs `cc`, `c++` and Valgrind.
#![cfg(target_os = "linux")]
#![allow(clippy::disallowed_methods, reason = "the VM touches no files, but its tests do")]

mod csharp;
mod csharp_source;
mod fallbacks;
mod header;
mod large;
mod promises;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

const ROBOTS: &str = include_str!("../../../../examples/robots/robots.bhv");
const REPORTS: &str = include_str!("../../../../examples/robots/reports.txt");
const FIRST_RELEASE: &str = "../../tests/hosts/0.1";
const C: &[&str] = &["cc", "-std=c99"];
const CPP: &[&str] = &["c++", "-std=c++11", "-x", "c++"];

fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Cargo puts them beside this test.
fn libraries() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().to_owned()
}

fn run(command: &mut Command) -> Result<String, String> {
    let output =
        command.env("LD_LIBRARY_PATH", libraries()).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    if output.status.success() { Ok(out.into()) } else { Err(format!("{}\n{out}{err}", output.status)) }
}

fn succeed(command: &mut Command) -> String {
    run(command).unwrap_or_else(|output| panic!("{command:?}: {output}"))
}

/// A folder with bundles, their bindings and a host.
struct Workshop(TempDir);

impl Workshop {
    fn with(programs: &[(&str, &str)]) -> Workshop {
        let folder = TempDir::new().unwrap();
        for (name, source) in programs {
            let program = bhv_project::compile_source(source).unwrap_or_else(|errors| panic!("{errors}")).program;
            fs::write(folder.path().join(format!("{name}.bhvb")), bhv_ir::to_bundle(&program)).unwrap();
            fs::write(folder.path().join(format!("{name}.h")), bhv_bindings::c(&program, name)).unwrap();
        }
        Workshop(folder)
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.0.path());
        command
    }

    fn build(&self, compiler: &[&str], source: &Path, library: &str) -> Command {
        let mut command = self.command(compiler);
        command.args(["-Wall", "-Wextra", "-Werror", "-pedantic", "-I.", "-o", "host", "-I"]).arg(here("include"));
        command.arg(source).arg("-L").arg(libraries()).args([&format!("-l:{library}"), "-lm", "-lpthread", "-ldl"]);
        command
    }

    fn under_valgrind(&self, args: &[&str]) -> String {
        let known = format!("--suppressions={}", here("../../tests/valgrind.supp").display());
        let valgrind = ["valgrind", "-q", "--leak-check=full", "--error-exitcode=9", &known, "./host"];
        succeed(self.command(&valgrind).args(args))
    }
}

#[test]
fn the_c_host_runs_clean_with_the_static_library() {
    let workshop = Workshop::with(&[("robots", ROBOTS)]);
    succeed(&mut workshop.build(C, &here("../../examples/robots/c/main.c"), "libbhv.a"));
    assert_eq!(workshop.under_valgrind(&["robots.bhvb"]), REPORTS);
}

#[test]
fn the_c_host_is_also_cpp_and_runs_with_the_shared_library() {
    let workshop = Workshop::with(&[("robots", ROBOTS)]);
    succeed(&mut workshop.build(CPP, &here("../../examples/robots/c/main.c"), "libbhv.so"));
    assert_eq!(succeed(&mut workshop.command(&["./host", "robots.bhvb"])), REPORTS);
}

#[test]
fn a_missing_or_mistyped_extern_fails_the_build() {
    let missing = format!("{}\nextern command beep()", ROBOTS.replace("show(Light.Red)", "beep()"));
    let mistyped = ROBOTS.replace("charge(robot: Robot) -> Int", "charge(robot: Robot) -> Float");
    for (source, name) in [(missing, "robots_beep"), (mistyped, "robots_charge")] {
        let workshop = Workshop::with(&[("robots", &source)]);
        let errors = run(&mut workshop.build(C, &here("../../examples/robots/c/main.c"), "libbhv.so")).unwrap_err();
        assert!(errors.contains(name), "{errors}");
    }
}

#[test]
fn the_c_host_of_the_first_release_runs_with_its_own_header_and_with_todays() {
    for headers in [&["robots.h", "bhv.h"][..], &["robots.h"]] {
        let workshop = Workshop::with(&[]);
        for name in headers.iter().chain(&["main.c", "robots.bhvb"]) {
            fs::copy(here(FIRST_RELEASE).join(name), workshop.0.path().join(name)).unwrap();
        }
        succeed(&mut workshop.build(C, Path::new("main.c"), "libbhv.so"));
        assert_eq!(succeed(&mut workshop.command(&["./host", "robots.bhvb"])), first_reports());
    }
}

fn first_reports() -> String {
    fs::read_to_string(here(FIRST_RELEASE).join("reports.txt")).unwrap()
}

#[test]
fn the_catalogues_tavern_runs_on_the_outbox() {
    let workshop = Workshop::with(&[("inn", include_str!("../../../../examples/inn/inn.bhv"))]);
    succeed(&mut workshop.build(C, &here("../../examples/inn/main.c"), "libbhv.so"));
    let said = workshop.under_valgrind(&["inn.bhvb"]);
    // Each ends a collaboration of several tasks, with walks in it.
    for line in ["Here you are.", "There you go.", "Cheers.", "Old news."] {
        assert!(said.contains(line), "nobody said `{line}`:\n{said}");
    }
    let on_a_small_stack = ["sh", "-c", "ulimit -s 128 && ./host inn.bhvb"];
    assert_eq!(succeed(&mut workshop.command(&on_a_small_stack)), said);
}

#[test]
fn a_host_may_save_at_exit_forbid_making_code_and_read_from_several_threads() {
    let source = "var count = 0\nrole R() { on start { count += 1 } }\ncast @a as R()";
    let workshop = Workshop::with(&[("counter", source)]);
    succeed(&mut workshop.build(C, &here("tests/c/process.c"), "libbhv.so"));
    for case in ["exit", "no-code", "threads"] {
        assert_eq!(succeed(&mut workshop.command(&["./host", case])), "ok\n");
    }
}

#[test]
fn a_host_chooses_the_language_and_is_told_the_id_of_each_line() {
    let source = r#"extern command say(spoken text: Text)
        extern command note(text: Text)
        signal go
        lines Greet() { plain: "Hello." }
        role R() { on go { say(Greet()) }; on start { note("Hello.") } }
        cast @a as R()"#;
    let workshop = Workshop::with(&[("game", source)]);
    let folder = workshop.0.path();
    let french = "msgctxt \"Greet.plain\"\nmsgid \"Hello.\"\nmsgstr \"Bonjour.\"";
    for (name, text) in [("game.bhv", source), ("fr.po", french), ("bhv.toml", "[languages]\nfr = 'fr.po'")] {
        fs::write(folder.join(name), text).unwrap();
    }
    fs::write(folder.join("game.bhvb"), bhv_project::compile_path(folder).unwrap().bundle()).unwrap();
    succeed(workshop.build(C, &here("tests/c/languages.c"), "libbhv.so").arg("-Wno-unused-parameter"));
    let said = "Hello. [no id]\nfr\n0 `fr`: Bonjour. [Greet.plain]\n6 `fr`: Bonjour. [Greet.plain]\n0 ``: Hello. [Greet.plain]\n";
    assert_eq!(succeed(&mut workshop.command(&["./host"])), said);
}

#[test]
fn a_walk_of_the_stack_from_a_callback_passes_native_code() {
    let workshop = Workshop::with(&[("stack", include_str!("stack.bhv"))]);
    for library in ["libbhv.so", "libbhv.a"] {
        succeed(&mut workshop.build(C, &here("tests/c/stack.c"), library));
        assert_eq!(succeed(&mut workshop.command(&["./host"])), "ok\n");
    }
}

#[test]
fn the_shared_library_is_known_by_its_name_and_not_by_its_path() {
    let facts = succeed(Command::new("readelf").env("LC_ALL", "C").arg("-d").arg(libraries().join("libbhv.so")));
    assert!(facts.contains("soname: [libbhv.so]"), "{facts}");
}

fn probe() -> Workshop {
    let source = include_str!("probe.bhv");
    let workshop = Workshop::with(&[("probe", source), ("edited", &source.replace("Toil", "Labour"))]);
    succeed(&mut workshop.build(C, &here("tests/c/probe.c"), "libbhv.so"));
    workshop
}

#[test]
fn every_type_crosses_and_every_misuse_is_refused() {
    let workshop = probe();
    assert_eq!(workshop.under_valgrind(&["api"]), "ok\n");
    // Names that are keywords of C++ only.
    succeed(workshop.command(CPP).args(["-fsyntax-only", "-Wall", "-Werror", "probe.h", "-I"]).arg(here("include")));
}

#[test]
fn memory_stays_flat_over_reloads_and_spawns() {
    assert_eq!(succeed(&mut probe().command(&["./host", "memory"])), "ok\n");
}
