//! Files that earlier releases wrote, which must open and go on as they did.
//!
//! `released/0.1` holds the sources, the first version of each format, and the traces that release 0.1 gave. A later
//! folder holds the same bundles and saves in later versions, which must give those same traces. To add one, run these
//! tests with `BHV_WRITE_RELEASED=FOLDER`. A file is never written again once its release is out.

mod additions;
mod camp;
mod census;
mod forms;
mod land;
mod names;

use crate::assert_same;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

/// The folder that has programs of its own, for what the formats have gained.
const ADDITIONS: &str = "additions";

pub struct Folder(PathBuf);

impl Folder {
    fn named(name: &str) -> Folder {
        Folder([env!("CARGO_MANIFEST_DIR"), "released", name].iter().collect())
    }

    fn first() -> Folder {
        Folder::named("0.1")
    }

    /// Its own file, or else the first release's.
    fn read(&self, name: &str) -> Vec<u8> {
        let folder = if self.0.join(name).exists() { self } else { &Folder::first() };
        fs::read(folder.0.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn lines(&self, name: &str) -> Vec<String> {
        self.text(name).lines().map(str::to_owned).collect()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.join(name), contents).unwrap();
    }

    #[track_caller]
    fn expect(&self, name: &str, lines: &[String]) {
        assert!(lines.len() > 3);
        assert_same(&format!("{name}, from the files of {}", self.0.display()), &self.lines(name), lines);
    }
}

fn folders() -> &'static [Folder] {
    static FOLDERS: LazyLock<Vec<Folder>> = LazyLock::new(|| {
        if let Ok(name) = std::env::var("BHV_WRITE_RELEASED") {
            let folder = Folder::named(&name);
            fs::create_dir_all(&folder.0).unwrap();
            camp::write(&folder);
            forms::write(&folder);
            land::write(&folder);
            names::write(&folder);
        }
        let paths = fs::read_dir(Folder::named("").0).unwrap().map(|entry| entry.unwrap().path());
        let folders: Vec<Folder> =
            paths.filter(|path| path.is_dir() && !path.ends_with(ADDITIONS)).map(Folder).collect();
        assert!(!folders.is_empty());
        folders
    });
    &FOLDERS
}
