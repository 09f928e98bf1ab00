//! What each release's header declared, today's declares still.

use crate::here;
use std::collections::BTreeSet;
use std::fs;

/// Each function, type and constant, without its comments and layout.
fn declarations(header: &str) -> BTreeSet<String> {
    let lines = header.split_once("*/").unwrap().1.lines().map(|line| line.split("//").next().unwrap().trim());
    let (directives, code): (Vec<&str>, Vec<&str>) = lines.partition(|line| line.starts_with('#'));
    let code = code.join(" ").replace("extern \"C\" {", "").replace('*', " * ");
    let mut found: BTreeSet<String> =
        directives.into_iter().filter(|line| line.starts_with("#define")).map(str::to_owned).collect();
    let mut depth = 0;
    let ends = |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ';' && depth == 0
    };
    found.extend(code.split(ends).map(|declaration| declaration.split_whitespace().collect::<Vec<_>>().join(" ")));
    found
}

#[test]
fn todays_header_has_all_that_each_release_had() {
    let read = |path| declarations(&fs::read_to_string(path).unwrap());
    let today = read(here("include/bhv.h"));
    for release in fs::read_dir(here("../../tests/hosts")).unwrap() {
        let released = read(release.unwrap().path().join("bhv.h"));
        assert!(released.len() > 50);
        assert_eq!(Vec::from_iter(released.difference(&today)), [""; 0]);
    }
}
