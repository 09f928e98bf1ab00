//! The one table of keywords: which words mean something, and where. What editors know of them is tested against it.

use crate::token::T;

pub type Table = &'static [(&'static str, T)];

#[rustfmt::skip]
pub const RESERVED: Table = &[
    ("if", T::If), ("else", T::Else), ("let", T::Let), ("not", T::Not), ("and", T::And), ("or", T::Or), ("true", T::True),
    ("false", T::False), ("none", T::None), ("repeat", T::Repeat), ("expect", T::Expect), ("direct", T::Direct),
];

#[rustfmt::skip]
pub const DECLARATIONS: Table = &[
    ("use", T::Use), ("const", T::Const), ("var", T::Var), ("agent", T::Agent), ("fn", T::Fn), ("enum", T::Enum),
    ("signal", T::Signal), ("topic", T::Topic), ("motivation", T::Motivation), ("cue", T::Cue), ("task", T::Task),
    ("behaviour", T::Behaviour), ("behavior", T::Behaviour), ("role", T::Role), ("performance", T::Performance),
    ("encounter", T::Encounter), ("objective", T::Objective), ("schedule", T::Schedule),
    ("circumstance", T::Circumstance), ("cast", T::Cast), ("extern", T::Extern), ("scene", T::Scene),
    ("test", T::Test), ("object", T::Object), ("export", T::Export), ("lines", T::Lines),
    ("demonstration", T::Demonstration),
];

/// A keyword only before a declaration.
pub const PRIVACY: Table = &[("private", T::Private)];

#[rustfmt::skip]
pub const EXTERNS: Table = &[
    ("type", T::Type), ("const", T::Const), ("fn", T::Fn), ("command", T::Command), ("action", T::Action),
    ("event", T::Event), ("tag", T::TagWord),
];

#[rustfmt::skip]
pub const ENTRIES: Table = &[
    ("proactive", T::Proactive), ("reactive", T::Reactive), ("on", T::On), ("while", T::While), ("always", T::Always),
    ("drop", T::Drop), ("adapt", T::Adapt), ("learn", T::Learn), ("motivation", T::Motivation), ("var", T::Var),
    ("otherwise", T::Otherwise),
];

pub const STATEMENTS: Table = &[("raise", T::Raise), ("for", T::For), ("assume", T::Assume)];

/// A keyword only as a whole line.
pub const LONE_STATEMENTS: Table = &[("stop", T::Stop)];

/// Keywords only straight before a `{`.
pub const BLOCK_STATEMENTS: Table = &[("try", T::Try), ("before", T::Before)];

/// Keywords only together, at the start of a statement.
pub const WAIT_UNTIL: Table = &[("wait", T::Wait), ("until", T::Until)];

/// A keyword only before a parameter's name.
pub const PARAMETERS: Table = &[("spoken", T::Spoken)];

/// A keyword only at the start of a scene's line, and before a `(`.
pub(crate) const SCENERY: Table = &[("Wall", T::Wall)];

/// Keywords only after a scene's name and settings.
pub const FROM_MODULE: Table = &[("from", T::From), ("module", T::Module)];

/// A keyword only between the clause `shared` and a value.
pub const SHARED_BY: Table = &[("by", T::By)];

pub const SCENE_ENTRIES: Table = &[("area", T::Area), ("cast", T::Cast), ("before", T::Before)];

/// Keywords only straight after a value, where a name could never stand.
#[rustfmt::skip]
pub const LINKS: Table = &[
    ("as", T::As), ("when", T::When), ("do", T::Do), ("become", T::Become), ("about", T::About), ("to", T::To),
    ("within", T::Within), ("throughout", T::Throughout), ("in", T::In), ("for", T::For), ("extends", T::Extends),
    ("of", T::Of), ("hours", T::Hours), ("lasts", T::Lasts), ("per", T::Per), ("up", T::Up),
];

/// Those that are keywords inside brackets too, unless they name an option.
pub(crate) const INNER_LINKS: Table = &[("in", T::In), ("as", T::As), ("within", T::Within)];

/// What other languages, or plain English, call our keywords.
#[rustfmt::skip]
const SYNONYMS: &[(&str, &str)] = &[
    ("import", "use"), ("include", "use"), ("using", "use"), ("function", "fn"), ("func", "fn"), ("def", "fn"),
    ("let", "var"), ("when", "on"), ("if", "on"), ("else", "otherwise"), ("default", "otherwise"), ("foreach", "for"),
];

pub(crate) fn find(table: Table, word: &str) -> Option<T> {
    table.iter().find(|(text, _)| *text == word).map(|&(_, kind)| kind)
}

/// Whether `word` can never be a name.
pub fn is_reserved(word: &str) -> bool {
    find(RESERVED, word).is_some()
}

/// The keyword that `word` is probably a mistake for.
pub(crate) fn meant(table: Table, word: &str) -> Option<(&'static str, T)> {
    let lower = word.to_lowercase();
    let word = SYNONYMS.iter().find(|(theirs, _)| *theirs == lower).map_or(lower.as_str(), |(_, ours)| ours);
    let nearest = nearest(table.iter().map(|(text, _)| *text), word)?;
    Some((nearest, find(table, nearest)?))
}

pub(crate) fn nearest(candidates: impl Iterator<Item = &'static str>, word: &str) -> Option<&'static str> {
    candidates
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 2)
        .map(|candidate| (strsim::osa_distance(candidate, word), candidate))
        .filter(|(distance, candidate)| *distance <= (candidate.len() / 3).min(2))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Whether a line that begins with these two words can only be a declaration.
pub(crate) fn begin_declaration(first: &str, second: &str) -> bool {
    if find(PRIVACY, first).is_some() {
        return find(DECLARATIONS, second).is_some();
    }
    find(DECLARATIONS, first).is_some_and(|kind| !matches!(kind, T::Var | T::Motivation | T::Cast))
        && (first != "object" || second == "var")
        && second.starts_with(|c: char| c.is_alphabetic() || c == '_' || (c == '"' && first == "test"))
        && find(LINKS, second).is_some() == (first == "demonstration")
        && !is_reserved(second)
}
