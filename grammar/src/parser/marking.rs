//! Which words of a line are keywords. Everywhere else the same words are free to be names.

use super::{Context, Parser};
use crate::clauses::{self, Shape};
use crate::error::{SyntaxError, code};
use crate::keywords::{self, Table};
use crate::token::{Lexeme, T};
use std::ops::Range;

impl Parser<'_> {
    pub(super) fn mark_beginning(&mut self, context: Context, line: Range<usize>) {
        let first = line.start;
        let second = self.tokens[line.clone()].get(1).map(|token| token.kind);
        let word_follows = second.is_some_and(|kind| matches!(kind, T::Name | T::Tag | T::Text) || kind.is_reserved());
        match context {
            Context::File => {
                self.mark(first, keywords::DECLARATIONS, word_follows);
                match self.tokens[first].kind {
                    T::Extern if second.is_some() => {
                        let name_follows = self.tokens[line].get(2).is_some_and(|third| third.kind == T::Name);
                        self.mark(first + 1, keywords::EXTERNS, name_follows);
                    }
                    T::Demonstration if second.is_some() => self.mark(first + 1, &[("for", T::For)], false),
                    T::Agent | T::Object if second.is_some() => self.mark(first + 1, &[("var", T::Var)], false),
                    T::Scene => self.mark_from_module(line),
                    _ => {}
                }
            }
            Context::Entries(_) if second != Some(T::Colon) => {
                // `when` on a line of its own is more often a clause that has strayed than a mistake for `on`.
                let responds = line.clone().any(|index| matches!(self.word(index), "do" | "become"));
                let guess = word_follows && (responds || !matches!(self.word(first), "when" | "if"));
                self.mark(first, keywords::ENTRIES, guess && second.is_some_and(|_| self.word(first + 1) != "about"));
            }
            Context::Stmts if second.is_none() => self.mark(first, keywords::LONE_STATEMENTS, false),
            Context::Stmts if second == Some(T::LBrace) => self.mark(first, keywords::BLOCK_STATEMENTS, false),
            Context::Stmts if self.begins_wait_until(first) => {
                self.mark(first, keywords::WAIT_UNTIL, false);
                self.mark(first + 1, keywords::WAIT_UNTIL, false);
            }
            Context::Stmts if word_follows && self.tokens[first].kind == T::Name => {
                self.mark(first, keywords::STATEMENTS, true);
            }
            Context::Scene if second == Some(T::LParen) => self.mark(first, keywords::SCENERY, false),
            Context::Scene if second != Some(T::Assign) => self.mark(first, keywords::SCENE_ENTRIES, word_follows),
            Context::Clauses if self.tokens[first].kind == T::Name => {
                let defines = matches!(clauses::shape_of(self.word(first)), Some(Shape::Definition) | None);
                self.tokens[first].kind = if defines { T::DefiningClause } else { T::Clause };
                if self.word(first) == "shared" && self.tokens[line].get(2).is_some_and(|third| !third.kind.is_binary())
                {
                    self.mark(first + 1, keywords::SHARED_BY, false);
                }
            }
            _ => {}
        }
    }

    /// Whether a declaration follows the word on its line.
    pub(super) fn mark_private(&mut self, line: Range<usize>) -> bool {
        if self.tokens[line.clone()].get(1).is_some_and(|second| second.kind == T::Name) {
            self.mark(line.start, keywords::PRIVACY, false);
        }
        self.tokens[line.start].kind == T::Private
    }

    fn mark_from_module(&mut self, line: Range<usize>) {
        let after_name = line.start + 2;
        let has_settings = after_name < line.end && self.tokens[after_name].kind == T::LParen;
        let start = if has_settings { self.closers[after_name] + 1 } else { after_name };
        for (index, word) in (start..line.end).zip(keywords::FROM_MODULE.chunks(1)) {
            self.mark(index, word, index > start && self.tokens[start].kind == T::From);
        }
    }

    /// A token must follow the one at `first`.
    pub(super) fn begins_wait_until(&self, first: usize) -> bool {
        self.word(first) == "wait" && self.word(first + 1) == "until"
    }

    /// Marks the first of these tokens if a parameter follows it.
    pub(super) fn mark_parameter(&mut self, rest: Range<usize>) {
        if matches!(self.tokens[rest.clone()], [_, name, colon, ..] if name.kind == T::Name && colon.kind == T::Colon) {
            self.mark(rest.start, keywords::PARAMETERS, false);
        }
    }

    /// Marks a word that comes straight after a value.
    pub(super) fn mark_link(&mut self, index: usize, in_brackets: bool) {
        if !in_brackets {
            self.mark(index, keywords::LINKS, false);
        } else if self.tokens[index].kind == T::Name && self.tokens[index + 1].kind != T::Colon {
            self.mark(index, keywords::INNER_LINKS, false);
        }
    }

    /// Whether the declaration that starts here goes on as `Name(…) {`, as what other languages call a function does.
    fn has_statements(&self, first: usize) -> bool {
        let kind = |index: usize| self.tokens.get(index).map(|token| token.kind);
        let is_declaration = self.tokens[first].starts_line == Some(Context::File)
            || first.checked_sub(1).and_then(kind) == Some(T::Private);
        is_declaration && kind(first + 2) == Some(T::LParen) && kind(self.closers[first + 2] + 1) == Some(T::LBrace)
    }

    /// With `guess`, a word that is nearly in the table is reported and marked too.
    fn mark(&mut self, index: usize, table: Table, guess: bool) {
        let token = self.tokens[index];
        if token.kind != T::Name && !token.kind.is_reserved() {
            return;
        }
        let word = token.text(self.source);
        if let Some(kind) = keywords::find(table, word) {
            self.tokens[index].kind = kind;
        } else if guess
            && token.kind != T::Expect
            && !self.report.is_full()
            && keywords::find(keywords::DECLARATIONS, word).is_none()
            && let Some((keyword, kind)) = keywords::meant(table, word)
        {
            let (keyword, kind) =
                if kind == T::Fn && self.has_statements(index) { ("task", T::Task) } else { (keyword, kind) };
            let message = if word.eq_ignore_ascii_case(keyword) {
                format!("`{keyword}` is written in small letters")
            } else {
                format!("`{word}` has no meaning here; did you mean `{keyword}`?")
            };
            self.report_at(index, SyntaxError::new(code::UNKNOWN_KEYWORD, token.span, message).write(keyword));
            self.tokens[index] = Lexeme { kind, suspect: true, ..token };
        }
    }
}

/// What a block holds, given the tokens before it on its line. `None` if no block belongs there.
pub fn inner_context(outer: Context, before: &[Lexeme]) -> Option<Context> {
    let first = before.first()?.kind;
    Some(match (outer, first) {
        (Context::File, T::Task | T::Behaviour | T::Test) => Context::Stmts,
        (Context::File, T::Role | T::Performance | T::Encounter | T::Objective | T::Schedule | T::Circumstance) => {
            Context::Entries(first)
        }
        (Context::File, T::Topic | T::Motivation) => Context::Fields,
        (Context::File, T::Enum) => Context::Variants,
        (Context::File, T::Demonstration) => Context::Shown,
        (Context::File, T::Extern | T::Object) => Context::Bindings,
        (Context::File, T::Lines) => Context::Sayings,
        (Context::Fields | Context::Sayings, _) | (Context::File | Context::Scene, T::Cast) => Context::Clauses,
        (Context::File, T::Scene) | (Context::Scene, T::Area) => Context::Scene,
        (Context::Entries(_), T::On | T::While) => {
            // Two values in a row mean that the `do` between them is missing.
            let responds = before.windows(2).any(|pair| {
                matches!(pair[1].kind, T::Do | T::Become)
                    || ((pair[0].kind.ends_value() || pair[0].kind == T::Arrow) && pair[1].kind == T::Name)
            });
            if responds && before[before.len() - 1].kind != T::Do { Context::Clauses } else { Context::Stmts }
        }
        (Context::Entries(_), T::Motivation | T::Var | T::Drop) => return None,
        (Context::Entries(_), T::Proactive | T::Reactive) if before.len() == 1 => Context::Stmts,
        (Context::Entries(_), _) => Context::Clauses,
        (Context::Clauses | Context::Stmts, _) | (Context::Scene, T::Before) => Context::Stmts,
        _ => return None,
    })
}
