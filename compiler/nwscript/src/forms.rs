//! The lines of an extern's block that say how it is done in NWScript. `docs/nwscript.md` describes them.

use crate::code::Code;
use crate::emitter::Emitter;
use crate::error::{self, Error};
use crate::text;
use bhv_ir::{Extern, ExternKind, Form, Source};
use std::ops::RangeInclusive;

const MAIN: &str = "nwscript";
const MANY: RangeInclusive<usize> = 1..=usize::MAX;

/// A line's name, and how many texts it takes.
type Rule = (&'static str, RangeInclusive<usize>);

const ANYWHERE: &[Rule] = &[("nwscript.include", MANY), ("nwscript.code", MANY)];
pub const PLAIN: &[Rule] = &[(MAIN, MANY)];
const ACTION: &[Rule] = &[
    (MAIN, MANY),
    ("nwscript.reach", 1..=2),
    ("nwscript.fails", 1..=1),
    ("nwscript.done", 1..=1),
    ("nwscript.ends", 1..=1),
    ("nwscript.then", MANY),
    ("nwscript.combat", 1..=1),
];
const EVENT: &[Rule] = &[("nwscript.on", MANY), (MAIN, MANY), ("nwscript.arguments", MANY), ("nwscript.when", 1..=1)];

pub fn rules(kind: &ExternKind) -> &'static [Rule] {
    match kind {
        ExternKind::Action { .. } => ACTION,
        ExternKind::Event { .. } => EVENT,
        ExternKind::Const(_) | ExternKind::Question(_) | ExternKind::Command => PLAIN,
    }
}

pub fn named<'f>(forms: &'f [Form], name: &'static str) -> impl Iterator<Item = &'f Form> {
    forms.iter().filter(move |form| form.name == name)
}

/// Whether the line is meant for this target.
pub fn is_ours(form: &Form) -> bool {
    form.name.split('.').next() == Some(MAIN)
}

pub fn fights(action: &Extern) -> bool {
    named(&action.forms, "nwscript.combat").any(|form| form.texts != ["false"])
}

/// The includes and helper code that some forms ask for, each once.
#[derive(Clone, Debug, Default)]
pub struct Support {
    includes: Vec<String>,
    helpers: Vec<Vec<String>>,
}

impl Support {
    pub fn write(&self, code: &mut Code) {
        self.includes.iter().for_each(|name| code.line(format!("#include \"{name}\"")));
        code.line("");
        for helper in &self.helpers {
            helper.iter().for_each(|line| code.line(line));
            code.line("");
        }
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, new: T) {
    if !list.contains(&new) {
        list.push(new);
    }
}

/// A `/*` that this text does not close is kept, for a helper's later line may.
pub fn without_comments(text: &str) -> String {
    let (mut kept, mut in_string, mut escaped) = (String::new(), false, false);
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        let after_comment = if in_string {
            None
        } else if rest.starts_with("//") {
            Some(rest.find('\n').map_or("", |end| &rest[end..]))
        } else {
            rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")).map(|(_, after)| after)
        };
        kept.push(if after_comment.is_some() { ' ' } else { character });
        rest = after_comment.unwrap_or(&rest[character.len_utf8()..]);
        in_string ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
    }
    kept.trim_end().into()
}

/// A text as a statement.
pub fn statement(text: &str) -> String {
    let text = text.trim_end();
    if text.ends_with([';', '{', '}']) { text.into() } else { format!("{text};") }
}

impl Emitter<'_> {
    pub fn bad_form(&mut self, form: &Form, message: String, help: impl Into<String>) {
        self.report(Error::new(error::BAD_FORM, form.source, message).help(help));
    }

    pub fn no_form(&mut self, name: &str, source: Option<Source>, example: &str) {
        let message = format!("`{name}` does not say how it is done in NWScript");
        let help = format!("add a block after its declaration, such as `{{ {example} }}`");
        self.report(Error::new(error::NO_FORM, source, message).help(help));
    }

    /// Whether every line that is meant for this target is one of `rules`, with as many texts as it takes.
    pub fn check_forms(&mut self, owner: &str, forms: &[Form], rules: &[Rule]) -> bool {
        let (rules, mut valid) = (rules.iter().chain(ANYWHERE), true);
        for form in forms.iter().filter(|form| is_ours(form)) {
            match rules.clone().find(|(name, _)| *name == form.name) {
                Some((_, count)) if count.contains(&form.texts.len()) => continue,
                Some((name, count)) => {
                    let most = if *count.end() == 1 { "one text" } else { "one or two texts" };
                    let message = format!("`{name}` has {} texts here", form.texts.len());
                    self.bad_form(form, message, format!("it takes {most}"));
                }
                None => {
                    let names: Vec<String> = rules.clone().map(|(name, _)| format!("`{name}`")).collect();
                    let message = format!("`{}` is not a line that `{owner}` can have", form.name);
                    self.bad_form(form, message, format!("it can have {}", names.join(", ")));
                }
            }
            valid = false;
        }
        valid
    }

    pub fn gather_support(&mut self, forms: &[Form], support: &mut Support) {
        for form in named(forms, "nwscript.include") {
            for name in &form.texts {
                if (1..=16).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                    add_once(&mut support.includes, name.to_lowercase());
                } else {
                    let help = "a script's name is up to 16 letters, digits and `_`, with no `.nss`";
                    self.bad_form(form, format!("{name:?} cannot be the name of a script"), help);
                }
            }
        }
        for form in named(forms, "nwscript.code") {
            let lines = form.texts.iter().map(|text| self.fill(form, text, &[])).collect();
            add_once(&mut support.helpers, lines);
        }
    }

    /// The text with `$self` and each `$name` of `values` filled in. What stands in NWScript's own quotes is left
    /// alone, but for letters outside ASCII, which become escapes. Comments are dropped, as more may follow on the line.
    pub fn fill(&mut self, form: &Form, written: &str, values: &[(&str, String)]) -> String {
        let (mut filled, mut in_string, mut escaped) = (String::new(), false, false);
        let written = without_comments(written);
        let mut characters = written.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '$' if !in_string => {
                    let name: String =
                        std::iter::from_fn(|| characters.next_if(|&c| c.is_alphanumeric() || c == '_')).collect();
                    match values.iter().find(|(known, _)| *known == name) {
                        Some((_, value)) => filled += value,
                        None if name == "self" => filled += "OBJECT_SELF",
                        None => {
                            let known: String = values.iter().map(|(name, _)| format!("`${name}`, ")).collect();
                            let message = format!("there is no `${name}` here");
                            self.bad_form(form, message, format!("this line can use {known}`$self`"));
                        }
                    }
                }
                _ if character.is_ascii() => filled.push(character),
                _ if in_string => filled += self.string(&character.to_string(), Some(form.source)).trim_matches('"'),
                _ => filled += &text::identifier(&character.to_string()),
            }
            in_string ^= character == '"' && !escaped;
            escaped = character == '\\' && !escaped;
        }
        if in_string {
            self.bad_form(form, "a quotation mark in this NWScript is never closed".into(), "close it with `\\\"`");
        }
        filled
    }

    /// The texts of all the lines with this name, filled in.
    pub fn texts(&mut self, forms: &[Form], name: &'static str, values: &[(&str, String)]) -> Vec<String> {
        let texts = named(forms, name).flat_map(|form| form.texts.iter().map(move |text| (form, text)));
        texts.map(|(form, text)| self.fill(form, text, values)).collect()
    }
}
