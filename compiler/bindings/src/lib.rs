//! Typed bindings for a program's externs and object variables, so that a missing or mistyped one fails the host's build.

mod c;
mod names;
mod rust;

pub use c::c;
pub use names::identifier;
pub use rust::rust;

use bhv_ir::{EnumId, Extern, ExternKind, ObjectVar, Owner, Program, Type};

/// The types of what an extern gives or carries.
fn results(declared: &Extern) -> &[Type] {
    declared.kind.results()
}

/// Those that a host can read and set, which tables and private ones are not.
fn object_vars(program: &Program) -> impl Iterator<Item = &ObjectVar> {
    program.object_vars.iter().filter(|var| !var.is_private && !matches!(var.value.ty, Type::Table(..)))
}

/// Whether it only tells the sandbox what the program does, so that a game has no use for it.
fn is_for_the_sandbox(declared: &Extern) -> bool {
    declared.owner == Owner::Harness && declared.fallback.is_some()
}

fn is_event(declared: &Extern) -> bool {
    matches!(declared.kind, ExternKind::Event { .. })
}

/// The extern as its author wrote it, less `extern` and defaults.
fn declaration(program: &Program, declared: &Extern) -> String {
    let name = &declared.name;
    let params = joined(declared.params.iter().map(|param| format!("{}: {}", param.name, param.ty.name(program))));
    let gives = joined(results(declared).iter().map(|ty| ty.name(program)));
    match &declared.kind {
        ExternKind::Const(_) => format!("const {name}: {gives}"),
        ExternKind::Question(_) => format!("fn {name}({params}) -> {gives}"),
        ExternKind::Command => format!("command {name}({params})"),
        ExternKind::Action { .. } => format!("action {name}({params})"),
        ExternKind::Event { carries } if carries.is_empty() => format!("event {name}({params})"),
        ExternKind::Event { carries } if carries.len() == 1 => format!("event {name}({params}) -> {gives}"),
        ExternKind::Event { .. } => format!("event {name}({params}) -> ({gives})"),
    }
}

/// The extern's doc comment and declaration, as lines that hold nothing that a compiler would act on.
fn doc_lines(program: &Program, declared: &Extern) -> Vec<String> {
    let remark = if declared.fallback.is_some() { ", which has a fallback" } else { "" };
    comment_lines(&declared.doc, format!("`extern {}`{remark}", declaration(program, declared)))
}

fn var_doc_lines(program: &Program, var: &ObjectVar) -> Vec<String> {
    comment_lines(&var.doc, format!("`object var {}: {}`", var.name, var.value.ty.name(program)))
}

fn comment_lines(doc: &str, last: String) -> Vec<String> {
    let mut lines: Vec<String> = doc.lines().map(harmless).collect();
    if !lines.is_empty() {
        lines.push(String::new());
    }
    lines.push(last);
    lines
}

/// Compilers refuse the marks that change the direction of text, since those can disguise code.
fn harmless(line: &str) -> String {
    let plain = |c: char| match c {
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => format!("<U+{:04X}>", u32::from(c)),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    line.chars().map(plain).collect::<String>().trim_end().into()
}

/// The names and types of what a host's function takes, or of what it sends with an event.
fn inputs<'a>(declared: &'a Extern, names: &mut names::Names) -> Vec<(String, &'a Type)> {
    let params = declared.params.iter().map(|param| (param.name.as_str(), &param.ty));
    let carried = results(declared).iter().filter(|_| is_event(declared)).map(|ty| ("carried", ty));
    params.chain(carried).map(|(name, ty)| (names.fresh(name), ty)).collect()
}

fn enum_in(ty: &Type) -> Option<EnumId> {
    match ty {
        Type::Enum(id) => Some(*id),
        _ => enum_in(ty.inner()?),
    }
}

/// The enums that cross between the program and the host.
fn used_enums(program: &Program) -> Vec<EnumId> {
    let externs = program.externs.iter();
    let types = externs.flat_map(|declared| declared.params.iter().map(|param| &param.ty).chain(results(declared)));
    let mut ids: Vec<EnumId> = types.chain(object_vars(program).map(|var| &var.value.ty)).filter_map(enum_in).collect();
    ids.sort_by_key(|id| id.index());
    ids.dedup();
    ids
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(", ")
}
