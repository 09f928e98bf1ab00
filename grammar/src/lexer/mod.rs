//! Text to tokens. A mistake is reported, and becomes the token that was probably meant or else a `Hole`.

mod number;
mod raw;
mod text;

pub use text::unescape;

use crate::ast::Span;
use crate::error::{Report, SyntaxError, code};
use crate::keywords;
use crate::token::{Lexeme, T};
use logos::Logos;
use raw::Raw;
use unicode_normalization::char::is_combining_mark;

/// The tokens and the comments.
pub fn lex(source: &str, report: &mut Report) -> (Vec<Lexeme>, Vec<Span>) {
    let mut lexer = Lexer {
        source,
        report,
        tokens: Vec::with_capacity(source.len() / 5),
        comments: Vec::new(),
        at: 0,
        indent: Some(0),
        zone: Zone::Elsewhere,
        spoilt_until: 0,
    };
    lexer.run(source.len());
    (lexer.tokens, lexer.comments)
}

/// Whether `text` can be used as a name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(is_word_part)
        && !keywords::is_reserved(text)
}

pub fn has_blank_line(gap: &str) -> bool {
    let line_break = if gap.contains('\n') { '\n' } else { '\r' };
    let mut lines = gap.split(line_break);
    lines.next();
    lines.next_back();
    lines.any(|line| line.trim().is_empty())
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || (!c.is_ascii() && is_combining_mark(c))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn span(start: usize, end: usize) -> Span {
    Span::new(start as u32, end as u32)
}

/// Text in an extern's block inserts nothing, so the lexer has to know when it is in one.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Elsewhere,
    /// Within so many brackets, and with so many `if`s whose `{` is still to come.
    ExternHeader {
        depth: u32,
        ifs: u32,
    },
    ExternBlock,
}

struct Lexer<'a> {
    source: &'a str,
    report: &'a mut Report,
    tokens: Vec<Lexeme>,
    comments: Vec<Span>,
    at: usize,
    /// The width of the blanks so far, while this line has no token yet.
    indent: Option<u16>,
    zone: Zone,
    /// The end of the last line with broken text. Nothing before it is searched again, which keeps the time linear.
    spoilt_until: usize,
}

impl<'a> Lexer<'a> {
    fn run(&mut self, end: usize) {
        while self.at < end {
            let start = self.at;
            let mut patterns = Raw::lexer(&self.source[start..end]);
            let Some(Ok(raw)) = patterns.next() else {
                self.other_character();
                continue;
            };
            self.at += patterns.span().end;
            match raw {
                Raw::Space => self.blanks(start),
                Raw::LineBreak => self.indent = Some(0),
                Raw::Comment => self.comment(start),
                Raw::HashComment => self.hash(start),
                Raw::BlockComment => self.block_comment(start, end),
                Raw::Word => self.word(start),
                Raw::Number => self.number(start),
                Raw::Time => self.time(start),
                Raw::At => self.tag(start),
                Raw::Quote => self.text(start),
                Raw::WrongQuote => self.wrongly_quoted(start, end),
                Raw::Sign(T::Minus) if self.indent.is_some() && self.rest().starts_with("- ") => {
                    self.at += 1;
                    self.foreign_comment(start);
                }
                Raw::Sign(T::Slash) if self.indent.is_some() && self.is_prose() => self.foreign_comment(start),
                Raw::Sign(kind) => self.sign(kind, start),
                Raw::Foreign(kind) => self.foreign_operator(kind, start),
            }
        }
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn skip_while(&mut self, wanted: impl Fn(char) -> bool) {
        self.at += self.rest().find(|c| !wanted(c)).unwrap_or(self.rest().len());
    }

    fn line_end(&self) -> usize {
        self.at + self.rest().find(['\n', '\r']).unwrap_or(self.rest().len())
    }

    fn push(&mut self, kind: T, start: usize) {
        self.tokens.push(Lexeme { indent: self.indent.take(), ..Lexeme::new(kind, span(start, self.at)) });
    }

    fn push_suspect(&mut self, kind: T, start: usize) {
        let token = Lexeme::new(kind, span(start, self.at));
        self.tokens.push(Lexeme { indent: self.indent.take(), suspect: true, ..token });
    }

    fn blanks(&mut self, start: usize) {
        if let Some(indent) = &mut self.indent {
            for c in self.source[start..self.at].chars().filter(|c| c.is_whitespace()) {
                *indent = indent.saturating_add(if c == '\t' { 4 } else { 1 });
            }
        }
    }

    fn comment(&mut self, start: usize) {
        self.at = self.line_end();
        self.comments.push(span(start, start + self.source[start..self.at].trim_end().len()));
    }

    fn word(&mut self, start: usize) {
        self.skip_while(is_word_part);
        let word = &self.source[start..self.at];
        let previous = self.tokens.last();
        let begins_line = self.indent.is_some() || previous.is_some_and(|token| token.kind == T::Semicolon);
        if word == "extern" && begins_line && self.rest().trim_start().starts_with(char::is_alphabetic) {
            self.zone = Zone::ExternHeader { depth: 0, ifs: 0 };
        } else if let ("if", Zone::ExternHeader { depth: 0, ifs }) = (word, &mut self.zone) {
            *ifs += 1;
        } else if self.indent.is_some()
            && !matches!(self.zone, Zone::Elsewhere)
            && [keywords::DECLARATIONS, keywords::PRIVACY].iter().any(|table| keywords::find(table, word).is_some())
            && !self.rest().trim_start().starts_with([':', '.'])
            && (word != "object" || self.rest().trim_start().starts_with("var"))
        {
            self.zone = Zone::Elsewhere;
        }
        self.push(keywords::find(keywords::RESERVED, word).unwrap_or(T::Name), start);
    }

    fn sign(&mut self, kind: T, start: usize) {
        let follows_else = self.tokens.last().is_some_and(|token| token.kind == T::Else);
        self.zone = match (self.zone, kind) {
            (Zone::ExternHeader { depth: 0, ifs: 0 }, T::LBrace) if !follows_else => Zone::ExternBlock,
            (Zone::ExternHeader { depth: 0, ifs }, T::LBrace) if !follows_else => {
                Zone::ExternHeader { depth: 1, ifs: ifs - 1 }
            }
            (Zone::ExternHeader { depth, ifs }, T::LParen | T::LBrace) => Zone::ExternHeader { depth: depth + 1, ifs },
            (Zone::ExternHeader { depth, ifs }, T::RParen | T::RBrace) => {
                Zone::ExternHeader { depth: depth.saturating_sub(1), ifs }
            }
            (Zone::ExternHeader { depth: 0, .. }, T::Semicolon) | (Zone::ExternBlock, T::RBrace) => Zone::Elsewhere,
            (place, _) => place,
        };
        self.push(kind, start);
    }

    fn tag(&mut self, start: usize) {
        if self.rest().starts_with('"') {
            self.at += 1;
            return self.plain_text(T::Tag, start);
        }
        let name_start = self.at;
        self.skip_while(|c| c == ' ');
        let gap = span(name_start, self.at);
        self.skip_while(is_word_part);
        if gap.end as usize == self.at {
            self.at = name_start;
            let error = SyntaxError::new(code::BAD_TAG, span(start, self.at), "this `@` has no tag after it");
            self.report.add(error.help("write the object's tag, as in `@chest` or `@\"Old Chest\"`"));
            return self.push_suspect(T::Hole, start);
        }
        if gap.start != gap.end {
            let error = SyntaxError::new(code::BAD_TAG, span(start, self.at), "a tag follows its `@` with no space");
            self.report.add(error.write(&format!("@{}", &self.source[gap.end as usize..self.at])));
            return self.push_suspect(T::Hole, start);
        }
        self.push(T::Tag, start);
    }

    fn foreign_operator(&mut self, kind: T, start: usize) {
        let ours = match kind {
            T::And => "and",
            T::Or => "or",
            T::Not => "not",
            T::Equal => "==",
            T::NotEqual => "!=",
            T::LessOrEqual => "<=",
            T::GreaterOrEqual => ">=",
            T::Star => "*",
            T::Slash => "/",
            T::Minus => "-",
            T::Arrow => "->",
            _ => "=",
        };
        let here = span(start, self.at);
        let previous = self.tokens.last().filter(|token| token.span.end == here.start);
        let follows_value = previous.is_some_and(|token| token.kind.ends_value());
        let theirs = &self.source[here.range()];
        if kind == T::Not && follows_value && !self.rest().starts_with(|c| is_word_part(c) || c == '(') {
            return self.stray(start);
        }
        let is_word = kind.is_reserved();
        let before = if is_word && follows_value { " " } else { "" };
        let after = if is_word && !self.rest().starts_with(is_blank) { " " } else { "" };
        let message = if theirs.is_ascii() {
            format!("`{theirs}` is written `{ours}` in this language")
        } else {
            format!("`{theirs}` is a typographic sign, where a plain `{ours}` is needed")
        };
        let error = SyntaxError::new(code::FOREIGN_OPERATOR, here, message).help(format!("write `{ours}`"));
        self.report.add(error.fix(format!("Write `{ours}`"), &[(here, &format!("{before}{ours}{after}"))]));
        self.push_suspect(kind, start);
    }

    fn hash(&mut self, start: usize) {
        if self.indent.is_none() && !self.rest().starts_with(is_blank) {
            return self.stray(start);
        }
        self.foreign_comment(start);
    }

    /// Whether the rest of the line, which follows a `/`, cannot be something to divide by.
    fn is_prose(&self) -> bool {
        let line = self.source[self.at..self.line_end()].trim();
        let is_word = |word: &str| is_name(word) && keywords::find(keywords::LINKS, word).is_none();
        let mut words = line.split_whitespace().map(|word| word.trim_end_matches(['.', ',', '!', ':']));
        let is_sentence = words.next().is_some_and(is_name) && words.next().map_or(line.ends_with('.'), is_word);
        is_sentence || !self.tokens.last().is_some_and(|token| token.kind.ends_value())
    }

    fn foreign_comment(&mut self, start: usize) {
        let message = format!("a comment begins with `//`, not `{}`", &self.source[start..self.at]);
        self.report.add(SyntaxError::new(code::FOREIGN_COMMENT, span(start, self.at), message).write("//"));
        self.at = self.line_end();
    }

    fn block_comment(&mut self, start: usize, end: usize) {
        let opener = span(start, self.at);
        let mut error = SyntaxError::new(code::FOREIGN_COMMENT, opener, "there are no `/* */` comments")
            .help("begin each line of the comment with `//`");
        let close = self.source[self.at..end].find("*/").map(|length| self.at + length);
        let inside = &self.source[self.at..close.unwrap_or(end)];
        self.at = close.map_or(end, |close| close + 2);
        if close.is_some() && self.rest().trim_start_matches([' ', '\t']).chars().next().is_none_or(char::is_control) {
            let comment = format!("//{}", inside.trim_end().replace('\n', "\n//"));
            error = error.fix("Use `//`", &[(span(start, self.at), &comment)]);
        }
        if inside.contains('\n') {
            self.indent = self.indent.or(Some(0));
        }
        self.report.add(error);
    }

    /// A character that begins none of the patterns.
    fn other_character(&mut self) {
        let start = self.at;
        let Some(c) = self.rest().chars().next() else { return };
        self.at += c.len_utf8();
        if is_blank(c) {
            self.blanks(start);
        } else if c.is_alphabetic() {
            self.word(start);
        } else {
            self.stray(start);
        }
    }

    fn stray(&mut self, start: usize) {
        if let Some(last) = self.tokens.last_mut().filter(|last| last.suspect && last.span.end as usize == start) {
            last.span.end = self.at as u32;
            last.kind = if last.kind == T::TextOpen || last.kind == T::TextMiddle { last.kind } else { T::Hole };
            return;
        }
        let c = self.source[start..].chars().next().unwrap_or_default();
        let (message, help) = if c.is_control() || c.escape_debug().len() > 2 {
            (format!("there is an invisible character here (U+{:04X})", u32::from(c)), "delete it")
        } else {
            (format!("`{c}` has no meaning here"), "delete it, or put it inside quotes if it is part of a text")
        };
        self.report.add(SyntaxError::new(code::STRAY_CHARACTER, span(start, self.at), message).help(help));
        self.push_suspect(T::Hole, start);
    }
}
