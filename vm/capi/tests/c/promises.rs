//! What each release's header declared, today's declares still.

use crate::here;
use std::collections::BTreeSet;
use std::fs;

/// Each function, type and constant, without its comments and layout.
fn declarations(header: &str) -> BTreeSet<String> {
    let lines = header.split_once("*/").unwrap().1.lines().map(|line| line.split("//").next().unwrap().trim());
    let (directives, code): (Vec<&str>, Vec<&str>) = lines.partition(|line| line.starts_with('#'));
    let code = code.join(" ").replace("extern \"C\" {", "");
    let mut found: BTreeSet<String> =
        directives.into_iter().filter(|line| line.starts_with("#define")).map(str::to_owned).collect();
    let mut depth = 0;
    let ends = |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ';' && depth == 0
    };
    // A structure may be named with or without the word.
    let plain = |declaration: &str| declaration.replace("struct ", "").split_whitespace().collect::<String>();
    found.extend(code.split(ends).map(plain));
    found
}

#[test]
fn todays_header_has_all_that_each_release_had() {
    let read = |path| declarations(&fs::read_to_string(path).unwrap());
    let today = read(here("include/bhv.h"));
    let kept = fs::read_dir(here("../../tests/hosts")).unwrap().map(|entry| entry.unwrap().path());
    for release in kept.filter(|path| path.is_dir()) {
        let released = read(release.join("bhv.h"));
        assert!(released.len() > 50);
        // It alone may gain fields at its end, as a host neither makes one nor indexes an array of them.
        let has_grown = |old: &str| {
            old.strip_suffix("}bhv_call").is_some_and(|start| today.iter().any(|new| new.starts_with(start)))
        };
        assert_eq!(Vec::from_iter(released.difference(&today).filter(|old| !has_grown(old))), [""; 0]);
    }
}
