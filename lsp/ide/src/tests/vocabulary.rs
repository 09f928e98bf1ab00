//! What editors know of the language's words is held to the grammar's tables.

use crate::words;
use bhv_grammar::{clauses, keywords};
use std::collections::BTreeSet;

const TEXTMATE: &str = include_str!("../../../vscode/syntaxes/bhv.tmLanguage.json");

fn words_of(tables: &[keywords::Table]) -> BTreeSet<&'static str> {
    tables.iter().copied().flatten().map(|(word, _)| *word).collect()
}

/// The words of each `(one|other)` in the TextMate grammar.
fn coloured() -> Vec<BTreeSet<String>> {
    let text = TEXTMATE
        .replace("behaviou?r", "behaviour|behavior")
        .replace(r"agent\\s+var", "agent")
        .replace(r"object\\s+var", "object")
        .replace(r"from\\s+module", "from|module")
        .replace(r"wait\\s+until", "wait|until")
        .replace(r"\\blet\\b", "(let)");
    let groups = text.split('(').filter_map(|group| Some(group.split_once(')')?.0.trim_start_matches("?:")));
    let lists = groups.filter(|group| {
        !group.is_empty() && group.chars().all(|letter| letter.is_ascii_lowercase() || "|_".contains(letter))
    });
    lists.map(|list| list.split('|').map(str::to_owned).collect()).collect()
}

#[test]
fn textmate_colours_every_keyword_and_clause_and_nothing_else() {
    use keywords::*;
    let (of_clauses, others): (Vec<_>, Vec<_>) = coloured().into_iter().partition(|list| list.contains("weight"));
    assert_eq!(of_clauses, [clauses::words().map(str::to_owned).collect()]);

    let mut expected =
        words_of(&[RESERVED, DECLARATIONS, EXTERNS, ENTRIES, STATEMENTS, LONE_STATEMENTS, SCENE_ENTRIES, LINKS]);
    expected.extend(words_of(&[BLOCK_STATEMENTS, WAIT_UNTIL, PARAMETERS, FROM_MODULE, PRIVACY]));
    let values =
        bhv_compiler::ide::BUILTINS.iter().filter(|builtin| builtin.kind == bhv_compiler::ide::BuiltinKind::Value);
    expected.extend(values.map(|builtin| builtin.name).chain([bhv_ir::Search::CANDIDATE]));
    assert_eq!(others.iter().flatten().map(String::as_str).collect::<BTreeSet<_>>(), expected);
}

#[test]
fn every_keyword_that_starts_a_line_has_its_help() {
    let helped =
        |all: &[words::Keyword]| all.iter().flat_map(|keyword| keyword.word.split(' ')).collect::<BTreeSet<_>>();
    let without =
        |tables, others: &[&str]| words_of(tables).into_iter().filter(|word| !others.contains(word)).collect();
    assert_eq!(helped(words::DECLARATIONS), without(&[keywords::DECLARATIONS, keywords::PRIVACY], &["behavior"]));
    assert_eq!(helped(words::ENTRIES), without(&[keywords::ENTRIES, keywords::SCENE_ENTRIES], &["cast"]));
    let inside_a_line = ["else", "not", "and", "or", "true", "false", "none"];
    let statements = [
        keywords::RESERVED,
        keywords::STATEMENTS,
        keywords::LONE_STATEMENTS,
        keywords::BLOCK_STATEMENTS,
        keywords::WAIT_UNTIL,
    ];
    assert_eq!(helped(words::STATEMENTS), without(&statements, &inside_a_line));
}

#[test]
fn the_common_rates_are_rates() {
    use bhv_ir::Method;
    let rates: Vec<&str> =
        [Method::Alert, Method::Competence].iter().flat_map(|method| method.rates()).map(|rate| rate.name).collect();
    assert!(clauses::COMMON_RATES.iter().all(|name| rates.contains(name)));
}

#[test]
fn the_manual_has_every_clause() {
    let manual = [
        include_str!("../../../../docs/language.md"),
        include_str!("../../../../docs/schedules.md"),
        include_str!("../../../../docs/learning.md"),
    ];
    let code: BTreeSet<&str> =
        manual.iter().flat_map(|page| page.split('`')).filter_map(|code| code.split(' ').next()).collect();
    for clause in clauses::all() {
        assert!(code.contains(clause.name), "the manual does not mention `{}`", clause.name);
    }
}
