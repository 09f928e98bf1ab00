//! The language server, over standard input and output. What it answers is tested at length in `lsp/ide`.

mod client;
mod features;
mod renaming;
mod spelling;
mod surviving;

use crate::support::*;
use client::{Editor, decoded};
use serde_json::{Value, json};
use std::fs;

const METHODS: [&str; 15] = [
    "completion",
    "signatureHelp",
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "documentSymbol",
    "foldingRange",
    "semanticTokens/full",
    "formatting",
    "inlayHint",
    "codeLens",
    "codeAction",
];

/// Every request gets an answer, or for a rename a refusal.
fn ask_everything(editor: &mut Editor, name: &str, offset: usize) {
    for method in METHODS {
        let response = editor.attempt(&format!("textDocument/{method}"), editor.params(name, offset));
        let is_sound = response["error"].is_null() || response["error"]["code"] == -32803;
        assert!(is_sound, "{method} at {offset}: {response}\n{}", editor.text(name));
    }
}

#[test]
fn it_leaves_when_told_to_though_its_input_stays_open() {
    for (is_shut_down, status) in [(true, 0), (false, 1)] {
        let mut editor = Editor::on(&[]);
        if is_shut_down {
            editor.request("shutdown", Value::Null);
        }
        editor.notify("exit", Value::Null);
        let _input = editor.server.stdin.take();
        assert_eq!(editor.server.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn a_file_with_no_project_and_a_new_tab_are_served_alone() {
    let mut editor = Editor::start(Folder::with(&[("other.bhv", "const b = 1")]), false, true);
    for name in ["alone.bhv", "untitled:Untitled-1"] {
        editor.open(name, "const a = b");
        assert_eq!(editor.diagnostics(name).len(), 1);
        editor.edit(name, 0..0, "const b = 2\n");
        assert_eq!(editor.diagnostics(name), [] as [Value; 0]);
    }
}

#[test]
fn whole_programs_in_one_folder_are_kept_apart() {
    let [guard, vault] = ["guard.bhv", "vault.bhv"].map(|name| fs::read_to_string(example(name)).unwrap());
    let mut editor = Editor::on(&[("guard.bhv", &guard), ("vault.bhv", &vault)]);
    editor.open("guard.bhv", &guard);
    assert_eq!(editor.diagnostics("guard.bhv"), [] as [Value; 0]);
    let project = editor.request("bhv/project", json!({ "uri": editor.uri("guard.bhv") }));
    assert_eq!(std::path::Path::new(project.as_str().unwrap()), editor.folder.path("guard.bhv"));
}

#[test]
fn it_follows_the_disk_with_and_without_the_editors_help() {
    for watches_files in [true, false] {
        let mut editor =
            Editor::start(Folder::with(&[("bhv.toml", ""), ("a.bhv", "const a = b")]), true, watches_files);
        let report = |editor: &mut Editor| {
            if watches_files {
                editor.notify(
                    "workspace/didChangeWatchedFiles",
                    json!({ "changes": [{ "uri": editor.uri("b.bhv"), "type": 2 }] }),
                );
            }
        };
        editor.open("a.bhv", "const a = b");
        editor.diagnostics_when("a.bhv", |found| found.len() == 1);
        editor.folder.write("b.bhv", "const b = 1\nconst c = d");
        report(&mut editor);
        editor.diagnostics_when("a.bhv", <[_]>::is_empty);
        editor.diagnostics_when("b.bhv", |found| found.len() == 1);

        fs::rename(editor.folder.path("b.bhv"), editor.folder.path("c.bhv")).unwrap();
        report(&mut editor);
        editor.diagnostics_when("b.bhv", <[_]>::is_empty);
        let definition = editor.ask("definition", "a.bhv", "= $b");
        assert_eq!(decoded(definition[0]["uri"].as_str().unwrap()), decoded(&editor.uri("c.bhv")));

        fs::remove_file(editor.folder.path("c.bhv")).unwrap();
        report(&mut editor);
        editor.diagnostics_when("a.bhv", |found| found.len() == 1);
    }
}

#[test]
fn closing_a_file_unsaved_goes_back_to_the_disk() {
    let mut editor = Editor::on(&[("a.bhv", "const a = b"), ("b.bhv", "const b = 1")]);
    editor.open("b.bhv", "const c = 1");
    editor.diagnostics_when("a.bhv", |found| found.len() == 1);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("b.bhv") } }));
    editor.diagnostics_when("a.bhv", <[_]>::is_empty);
}

#[test]
fn the_settings_are_checked_as_they_are_typed() {
    let mut editor = Editor::on(&[("bhv.toml", ""), ("a.bhv", "")]);
    editor.open("bhv.toml", "beet = \"1s\"");
    assert_eq!(editor.diagnostics("bhv.toml")[0]["code"], "E0801");
    assert_eq!(editor.ask("codeAction", "bhv.toml", "$beet")[0]["title"], "Change to `beat`");
    editor.edit("bhv.toml", 2..3, "a");
    assert_eq!(editor.diagnostics("bhv.toml"), [] as [Value; 0]);
}

#[test]
fn what_only_the_linked_program_shows_comes_with_a_save() {
    let table =
        "bhv-trained 1\n\nrole Learner linear\nsteps 1\nepsilon 0.1\nfeatures (always) alpha\nentry wait 0 0.1\n";
    let source = "role Learner() { learn sarsa { reward 1 }; proactive wait(1s) }";
    let mut editor = Editor::on(&[("bhv.toml", "trained = 'trained.txt'"), ("trained.txt", table), ("a.bhv", source)]);
    editor.open("bhv.toml", "trained = 'trained.txt'");
    editor.open("a.bhv", source);
    assert_eq!(editor.diagnostics("bhv.toml"), [] as [Value; 0]);
    editor.edit("a.bhv", 5..12, "Pupil");
    assert_eq!(editor.diagnostics("a.bhv"), [] as [Value; 0]);
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri("a.bhv") } }));
    editor.diagnostics_when("bhv.toml", |found| found.len() == 1 && found[0]["code"] == "E0807");
}

#[test]
fn endless_nesting_does_not_overflow_the_stack() {
    let mut editor = Editor::on(&[]);
    let text = format!("const a = {}1\ntask T() {}", "f([".repeat(3_000), "{ if true ".repeat(3_000));
    editor.open("a.bhv", &text);
    assert!(!editor.diagnostics("a.bhv").is_empty());
    [9_000, text.len()].into_iter().for_each(|offset| ask_everything(&mut editor, "a.bhv", offset));
}

#[test]
fn after_bursts_of_random_edits_it_agrees_with_a_fresh_check() {
    const PIECES: [&str; 16] =
        ["", "", " ", "\r\n", "(", ")", "{", "}", "\"", "🙂", "é", "@", ".", "x", " weight 2", "// "];
    let vault = fs::read_to_string(example("vault.bhv")).unwrap().replace('\n', "\r\n");
    let (first, second) = vault.split_at(vault.find("role Sentry").unwrap());
    let files = [("a.bhv", first), ("b.bhv", &format!("use std.world\r\n{second}"))];
    let mut editor = Editor::on(&files);
    let mut random = fastrand::Rng::with_seed(6);
    files.iter().for_each(|(name, text)| editor.open(name, text));
    for round in 0..12 {
        for (name, original) in files {
            // Now and then all is undone, so that some rounds get past the parser.
            if round % 3 == 0 {
                editor.edit(name, 0..editor.text(name).len(), original);
            }
            for _ in 0..=round % 3 * 10 {
                let text = editor.text(name);
                let boundary = |at: usize| {
                    Some(text.floor_char_boundary(at)).map(|at| at - usize::from(text[..at].ends_with('\r'))).unwrap()
                };
                let start = boundary(random.usize(..=text.len()));
                editor.edit(name, start..boundary(start + random.usize(..4)), PIECES[random.usize(..PIECES.len())]);
            }
        }
        let fresh = Folder::with(&files.map(|(name, _)| (name, editor.text(name))));
        let checked = json_lines(&fresh.bhvc(&["check", "--format", "json"]).out);
        for (name, _) in files {
            let text = editor.text(name).to_owned();
            let as_checked = |found: &Value| {
                let at = client::offset(&text, &found["range"]["start"]);
                let column = text[..at].rsplit('\n').next().unwrap().chars().count() + 1;
                let message = found["message"].as_str().unwrap().split("\nhelp: ").next();
                json!([found["code"], found["range"]["start"]["line"].as_u64().unwrap() + 1, column, message])
            };
            let expected = checked
                .iter()
                .filter(|it| it["file"] == name)
                .map(|it| json!([it["code"], it["line"], it["column"], it["message"]]));
            let expected: Vec<Value> = expected.collect();
            editor.diagnostics_when(name, |found| found.iter().map(as_checked).eq(expected.iter().cloned()));
            ask_everything(&mut editor, name, text.floor_char_boundary(random.usize(..=text.len())));
        }
    }
}
