//! `bhvc strings`, and the files that it writes. Some tests need gettext's `msgfmt` and `msgmerge`.

use crate::support::*;
use std::io::Write;
use std::process::Command;

const MARKET: &str = r#"use std.world
use std.catalogue

lines Cries(wares: Text) {
    /// Shouted across the square.
    fresh: "Fresh {wares}, \"cheap\" at {2 + day()} a pound!"
    "Two lines,\nand a \{brace}." { when is_night() }
}

role Seller() {
    on start { say(Cries("apples")) }
    on after(1s) { say("Thank you kindly."); spawn_item("apple_01") }
}

scene Square {
    area square {
        @seller = Creature(0, 0)
        @beggar = Creature(50, 0)
    }
}

cast @seller as Seller()
cast @beggar as Beseecher()
"#;

fn market() -> Folder {
    Folder::with(&[("my market.bhv", MARKET), ("bhv.toml", "[languages]\nfr = \"locale/fr.po\"\n")])
}

/// Fills in the entries whose `msgid` lines end so.
fn translate(folder: &Folder, translations: &[(&str, &str)]) {
    let mut text = folder.read("locale/fr.po");
    for (end, translation) in translations {
        let empty = format!("{end}\"\nmsgstr \"\"");
        assert!(text.contains(&empty), "{text}");
        text = text.replace(&empty, &format!("{end}\"\nmsgstr \"{translation}\""));
    }
    folder.write("locale/fr.po", text);
}

fn translated_market() -> Folder {
    let folder = market();
    folder.bhvc(&["strings"]).exits(0);
    let cry = "À {2 + day()} la livre, mes {wares} !";
    translate(&folder, &[("a pound!", cry), ("apples", "pommes"), ("kindly.", "Merci bien.")]);
    folder
}

const IN_FRENCH: [&str; 2] = ["À 2 la livre, mes pommes !", "Merci bien."];

fn spoken(folder: &Folder) -> Vec<String> {
    folder.bhvc(&["sim", "--for", "2s", "--language", "fr", "--engine", "interp", "--trace", "t.jsonl"]).exits(0);
    let lines = json_lines(&folder.read("t.jsonl"));
    let said = lines.iter().filter(|line| line["event"] == "say" && line["who"] == "seller");
    said.map(|line| line["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn it_lists_what_can_be_spoken_with_its_place_its_comment_and_its_id() {
    let folder = Folder::with(&[("my market.bhv", MARKET)]);
    folder.bhvc(&["strings"]).exits(2).says("--out locale/fr.po");
    folder.bhvc(&["strings", "--out", "locale/fr.po"]).exits(0).prints("0 translated, 0 fuzzy").says("[languages]");
    let file = folder.read("locale/fr.po");
    let cry = "#. Shouted across the square.\n#. id: Cries.fresh\n#: \u{2068}my market.bhv\u{2069}:6\nmsgctxt \"Cries.fresh\"\n\
               msgid \"Fresh {wares}, \\\"cheap\\\" at {2 + day()} a pound!\"\nmsgstr \"\"\n";
    for wanted in
        [cry, "\"Language: fr\\n\"", "\"Two lines,\\n\"\n\"and a \\\\{brace}.\"", "msgid \"apples\"", "#: std"]
    {
        assert!(file.contains(wanted), "{wanted} is not in:\n{file}");
    }
    assert!(!file.contains("apple_01") && !file.contains("\"seller\""), "{file}");
}

#[test]
fn a_translation_is_spoken_until_its_original_is_edited_and_again_once_it_has_been_looked_at() {
    let folder = translated_market();
    assert_eq!(spoken(&folder), IN_FRENCH);
    let before = folder.read("locale/fr.po");
    folder.bhvc(&["strings"]).exits(0).prints("3 translated, 0 fuzzy");
    assert_eq!(folder.read("locale/fr.po"), before);

    folder.write("my market.bhv", MARKET.replace("you kindly", "you most kindly"));
    folder.bhvc(&["check"]).exits(0).says("W0801").says("bhvc strings");
    assert_eq!(folder.bhvc(&["strings", "--out", "./locale/fr.po"]).exits(0).prints("2 translated, 1 fuzzy").err, "");
    assert_eq!(spoken(&folder)[1], "Thank you most kindly.");
    folder.write("locale/fr.po", folder.read("locale/fr.po").replace("#, fuzzy\n", ""));
    assert_eq!(spoken(&folder), IN_FRENCH);
}

#[test]
fn a_mistake_is_an_error_at_its_line_and_the_file_is_left_alone() {
    for (right, wrong, code) in [("mes {wares}", "mes {denrées}", "E0809"), ("Merci bien.\"", "Merci bien.", "E0808")]
    {
        let folder = translated_market();
        let text = folder.read("locale/fr.po").replace(right, wrong);
        folder.write("locale/fr.po", &text);
        let line = 1 + text.lines().position(|line| line.contains(wrong)).unwrap();
        for command in ["check", "strings"] {
            folder.bhvc(&[command]).exits(1).says(code).says(&format!("fr.po:{line}:"));
        }
        assert_eq!(folder.read("locale/fr.po"), text);
    }
}

#[test]
fn it_writes_over_nothing_but_a_gettext_file() {
    let folder = market();
    folder.write("notes.txt", "Buy milk.\n");
    folder.bhvc(&["strings", "--out", "notes.txt"]).exits(2).says("line 1");
    folder.bhvc(&["strings", "--out", "my market.bhv"]).exits(2);
    assert_eq!([folder.read("notes.txt"), folder.read("my market.bhv")], ["Buy milk.\n", MARKET]);
}

#[test]
fn files_are_read_as_translators_tools_save_them() {
    let folder = translated_market();
    let plain = folder.read("locale/fr.po");
    let fields = "\"Plural-Forms: nplurals=2; plural=(n > 1);\\n\"\n\"X-Generator: Poedit 3.4\\n\"\n\"MIME";
    let wrapped = plain.replace("\"MIME", fields).replace("msgstr \"À {2 + ", "msgstr \"\"\n\"À {2 + \"\n\"");
    let latin: Vec<u8> = plain
        .replace(['\u{2068}', '\u{2069}'], "")
        .replace("UTF-8", "ISO-8859-15")
        .chars()
        .map(|letter| letter as u8)
        .collect();
    let on_windows = format!("\u{feff}{}", wrapped.replace('\n', "\r\n"));
    for file in [latin, wrapped.into_bytes(), on_windows.into_bytes()] {
        folder.write("locale/fr.po", file);
        assert_eq!(spoken(&folder), IN_FRENCH);
        assert_eq!(folder.bhvc(&["strings"]).exits(0).prints("3 translated").err, "");
        assert!(folder.read("locale/fr.po").contains("charset=UTF-8"));
    }
    assert!(folder.read("locale/fr.po").contains("\"X-Generator: Poedit 3.4\\n\"\r\n"));
}

#[test]
#[cfg_attr(windows, ignore = "gettext is tried on Linux")]
fn gettext_accepts_the_files_and_a_round_through_msgmerge_loses_nothing() {
    if Command::new("msgfmt").arg("--version").output().is_err() && std::env::var_os("BHV_NO_SKIP").is_none() {
        // `eprintln!` is not shown for a test that passes.
        let _ = writeln!(std::io::stderr(), "skipped: this test needs gettext's msgfmt and msgmerge");
        return;
    }
    let folder = translated_market();
    let gettext = |words: &[&str]| {
        let ran: Ran = Command::new(words[0]).args(&words[1..]).current_dir(folder.path("")).output().unwrap().into();
        assert_eq!(ran.exits(0).err, "", "{words:?}");
    };
    // With one entry fuzzy and one obsolete.
    translate(&folder, &[("{brace}.", "Deux lignes,\\net une \\\\{accolade}.")]);
    folder.write("locale/fr.po", folder.read("locale/fr.po") + "\nmsgid \"Gone.\"\nmsgstr \"Parti.\"\n");
    folder.write("my market.bhv", MARKET.replace("Two lines", "Two whole lines"));
    folder.bhvc(&["strings"]).exits(0).prints("3 translated, 1 fuzzy");
    folder.bhvc(&["strings", "--out", "game.pot"]).exits(0);
    gettext(&["msgfmt", "--check", "-o", "fr.mo", "locale/fr.po"]);

    let before = folder.read("locale/fr.po");
    gettext(&["msgmerge", "--quiet", "--previous", "--width=30", "-o", "merged.po", "locale/fr.po", "game.pot"]);
    assert_ne!(folder.read("merged.po"), before);
    folder.write("locale/fr.po", folder.read("merged.po"));
    assert_eq!(spoken(&folder), IN_FRENCH);
    folder.bhvc(&["strings"]).exits(0).prints("3 translated, 1 fuzzy");
    let entries =
        |file: &str| file.lines().filter(|line| line.starts_with("msg") || line.starts_with("#~")).collect::<String>();
    assert_eq!(entries(&folder.read("locale/fr.po")), entries(&before));
}
