//! One file under several spellings, where the disk ignores case.
#![cfg(any(windows, target_os = "macos"))]

use super::client::Editor;
use crate::support::Folder;
use serde_json::{Value, json};

const TOWN: [(&str, &str); 4] = [
    ("Town/BHV.toml", "[libraries]\nfolk = '../FOLK'"),
    ("Town/Café/Guard.bhv", "use folk\nconst a = b + c"),
    ("Town/b.bhv", "const b = 1"),
    ("Folk/c.bhv", "const c = 1"),
];

fn editor() -> Editor {
    Editor::able_to(json!({}), Folder::with(&TOWN), Some("tOWN"))
}

#[test]
fn a_file_opened_in_another_case_is_still_in_its_project() {
    let mut editor = editor();
    editor.open("town/CAFÉ/guard.BHV", TOWN[1].1);
    assert_eq!(editor.diagnostics("town/CAFÉ/guard.BHV"), [] as [Value; 0]);
    editor.open("town/bhv.toml", "nonsense = 1");
    editor.diagnostics_when("town/bhv.toml", |found| found.len() == 1);
}

#[test]
fn an_edit_to_a_library_counts_however_the_settings_spell_its_folder() {
    let mut editor = editor();
    editor.open("folk/C.bhv", "const d = 1");
    editor.diagnostics_when("Town/Café/Guard.bhv", |found| found.len() == 1);
}

#[test]
fn an_open_file_is_followed_when_its_name_changes_case() {
    let mut editor = editor();
    editor.open("Town/b.bhv", "const d = 1");
    editor.diagnostics_when("Town/Café/Guard.bhv", |found| found.len() == 1);
    for (from, to) in [("Town/b.bhv", "aside"), ("aside", "Town/B.bhv")] {
        std::fs::rename(editor.folder.path(from), editor.folder.path(to)).unwrap();
    }
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri("Town/b.bhv") } }));
    editor.edit("Town/b.bhv", 0..0, "const b = 1\nconst a = 2\n");
    let definition = editor.ask("definition", "Town/b.bhv", "const $b");
    assert_eq!(definition[0]["uri"], editor.uri("Town/b.bhv"));
    let project = editor.request("bhv/project", json!({ "uri": editor.uri("Town/b.bhv") }));
    assert_eq!(std::path::Path::new(project.as_str().unwrap()), editor.folder.path("Town"));
}
