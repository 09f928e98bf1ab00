//! A project in memory is read just as the same one on a disk is.

use bhv_project::{Contents, MemoryFiles, Unsaved, Workspace};
use std::fs;
use std::path::Path;

const FILES: [(&str, &[u8]); 7] = [
    ("bhv.toml", b"beat = \"250ms\"\n[libraries]\nfolk = './shared/../folk'\n[languages]\nfr = 'locale\\fr.po'\n"),
    ("main.bhv", b"\xef\xbb\xbfuse folk\r\ncast @crier as Crier()\r\n"),
    ("more/b.BHV", b"use folk\ncast @echo as Crier()\n"),
    ("folk/crier.bhv", b"use std.world\nrole Crier() { proactive say(\"Hear ye\") }\n"),
    ("locale/fr.po", b""),
    (".hidden/c.bhv", b"nonsense"),
    ("target/d.bhv", b"nonsense"),
];

fn in_memory(files: &[(&str, &[u8])]) -> Workspace {
    let mut workspace = Workspace::unloaded_in(MemoryFiles::from_iter(files.iter().copied()), Path::new(""), true);
    workspace.reload(&Unsaved::new());
    workspace
}

#[test]
fn settings_libraries_and_translations_give_the_same_bundle() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in FILES {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let project = in_memory(&FILES).compile_plainly(Contents::Game).unwrap();
    assert_eq!((project.program.settings.beat, project.program.languages.len()), (250, 1));
    assert_eq!(Some(project.bundle()), bhv_project::compile_project(folder.path()).unwrap().bundle);
}

#[test]
fn nothing_is_looked_for_on_the_disk() {
    // `src` is in the folder in which tests run.
    let workspace = in_memory(&[("a.bhv", b""), ("bhv.toml", b"module = 'src'\n[libraries]\nfolk = 'src'\n")]);
    let told: Vec<_> = workspace.check().into_iter().map(|message| (message.is_error(), message.text)).collect();
    let module = (false, "a game module cannot be read here, so it is not used".into());
    assert_eq!(told, [module, (true, "the library `folk` cannot be found".into())]);
}
