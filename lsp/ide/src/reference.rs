//! A library's reference, in Markdown.

use crate::Database;
use crate::markdown::{code, prose, table};
use crate::signature::Signature;
use bhv_compiler::ide::is_role;
use bhv_grammar::ast::{ExternKind, Item, ItemKind};

/// The sections that follow the patterns.
const SECTIONS: [(&str, &[ItemKind]); 12] = [
    ("Behaviours and tasks", &[ItemKind::Behaviour, ItemKind::Task]),
    ("Actions", &[ItemKind::Extern(ExternKind::Action)]),
    ("Commands", &[ItemKind::Extern(ExternKind::Command)]),
    ("Questions", &[ItemKind::Extern(ExternKind::Fn)]),
    ("Functions", &[ItemKind::Fn]),
    ("Lines", &[ItemKind::Lines]),
    ("Events", &[ItemKind::Extern(ExternKind::Event)]),
    ("Cues and signals", &[ItemKind::Cue, ItemKind::Signal]),
    ("Topics and motivations", &[ItemKind::Topic, ItemKind::Motivation]),
    ("Variables", &[ItemKind::Var, ItemKind::AgentVar, ItemKind::ObjectVar]),
    ("Types", &[ItemKind::Enum, ItemKind::Extern(ExternKind::Type)]),
    ("Constants", &[ItemKind::Const, ItemKind::Extern(ExternKind::Const)]),
];

/// All that a library declares, or with `None` all that the project does, unless it is private.
pub fn reference(db: &Database, library: Option<&str>, title: &str) -> String {
    let files = db.files().filter(|&file| db.library(file) == library);
    let mut items: Vec<(&Item, Signature)> = files
        .flat_map(|file| db.syntax(file).file.items.iter().map(move |item| (item, Signature::of(db.text(file), item))))
        .filter(|(item, _)| !item.header.is_private)
        .collect();
    items.sort_by_cached_key(|(item, _)| item.header.name.to_string().to_lowercase());

    let mut parts = vec![format!("# {}", prose(title))];
    parts.extend(library.map(|library| format!("A file brings these in with `use {library}`.")));
    let patterns: Vec<_> = items.iter().filter(|(item, _)| is_role(item.header.kind)).collect();
    if !patterns.is_empty() {
        parts.push("## Patterns".into());
        parts.push(
            "Cast one with `cast @tag as Pattern(option: value)`. An option with no default must be given.".into(),
        );
        let row = |(item, signature): &&(&Item, Signature)| {
            let name = item.header.name.to_string();
            vec![
                format!("[{name}](#{})", name.to_lowercase()),
                prose(first_sentence(signature.doc.as_deref().unwrap_or_default())),
            ]
        };
        parts.push(table(&["Pattern", "What it does"], patterns.iter().map(row)));
        patterns.iter().for_each(|(item, signature)| pattern(&mut parts, item, signature));
    }
    for (heading, kinds) in SECTIONS {
        let rows: Vec<_> = items.iter().filter(|(item, _)| kinds.contains(&item.header.kind)).map(row).collect();
        if !rows.is_empty() {
            parts.extend([format!("## {heading}"), table(&["Declaration", "Meaning"], rows)]);
        }
    }
    parts.join("\n\n") + "\n"
}

fn first_sentence(doc: &str) -> &str {
    let end = doc.match_indices('.').map(|(at, _)| at + 1).find(|&end| doc[end..].starts_with(char::is_whitespace));
    &doc[..end.unwrap_or(doc.len())]
}

fn pattern(parts: &mut Vec<String>, item: &Item, signature: &Signature) {
    parts.push(format!("### {}", item.header.name));
    if item.header.kind != ItemKind::Role || !signature.tail.is_empty() {
        parts.push(code(&format!("{} {}{}", item.header.kind.keyword(), item.header.name, signature.tail)));
    }
    parts.extend(signature.doc.as_deref().map(prose));
    let rows = signature.params.iter().map(|param| {
        let default = param.default.as_deref().map(code);
        let doc = param.doc.as_deref().map(prose);
        vec![code(&param.name), code(&param.ty), default.unwrap_or_default(), doc.unwrap_or_default()]
    });
    parts.push(if signature.params.is_empty() {
        "It has no options.".into()
    } else {
        table(&["Option", "Type", "Default", "Meaning"], rows)
    });
}

fn row((_, signature): &(&Item, Signature)) -> Vec<String> {
    let params = signature
        .params
        .iter()
        .filter_map(|param| Some(format!("{}: {}", code(&param.name), prose(param.doc.as_ref()?))));
    let meaning: Vec<String> = signature.doc.as_deref().map(prose).into_iter().chain(params).collect();
    vec![code(signature.to_string().trim_start_matches("extern ")), meaning.join(" ")]
}
