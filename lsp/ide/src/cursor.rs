//! What leads up to the cursor. It is read off the tokens, since the line being typed seldom parses.

use crate::Span;
use bhv_grammar::{Context, Terminal as T, Token, TokenKind, tokens};

/// Stands where the cursor is, so that there is a token there to find.
const DUMMY: &str = "x";

/// A token, or a whole pair of brackets under its closing one.
#[derive(Clone, Copy, Debug)]
pub struct Word<'t> {
    pub text: &'t str,
    pub kind: TokenKind,
    /// What the parser took it for, so that a name is never taken for the keyword that is spelt the same.
    pub terminal: T,
    pub span: Span,
}

/// The inside of a bracket that is open at the cursor, or the file itself.
#[derive(Debug, Default)]
pub struct Level<'t> {
    /// `None` for the file.
    pub bracket: Option<T>,
    /// What the parser took its lines for. `None` for the file, and where there is only a value.
    pub holds: Option<Context>,
    /// The last line so far, with a dotted name as one word.
    pub line: Vec<Word<'t>>,
    /// The first word of each earlier line.
    pub earlier: Vec<&'t str>,
}

pub struct Cursor<'t> {
    /// The name or tag that is being typed, which may be empty.
    pub word: Span,
    /// What sort of token the cursor is in.
    pub kind: TokenKind,
    /// The names before it, if it follows a dot.
    pub owner: Option<&'t str>,
    /// From the file inwards. Never empty.
    pub levels: Vec<Level<'t>>,
}

/// The arguments before the cursor, in a call.
pub struct Arguments<'t> {
    pub callee: &'t str,
    /// Which of [`Cursor::levels`] holds the callee.
    pub level: usize,
    pub by_position: usize,
    pub named: Vec<&'t str>,
    /// The name of the argument that the cursor is in.
    pub label: Option<&'t str>,
    /// Whether nothing of that argument has been written.
    pub is_at_start: bool,
}

impl Word<'_> {
    pub fn is_name(&self) -> bool {
        matches!(self.kind, TokenKind::Name | TokenKind::Keyword | TokenKind::Clause)
    }
}

impl<'t> Level<'t> {
    pub fn first_word(&self) -> &'t str {
        self.line.first().map_or("", |word| word.text)
    }

    pub fn first(&self) -> Option<T> {
        self.line.first().map(|word| word.terminal)
    }

    pub fn last(&self) -> Option<T> {
        self.line.last().map(|word| word.terminal)
    }

    pub fn has(&self, terminal: T) -> bool {
        self.has_any(&[terminal])
    }

    pub fn has_any(&self, terminals: &[T]) -> bool {
        self.line.iter().any(|word| terminals.contains(&word.terminal))
    }

    pub fn is_in_braces(&self) -> bool {
        self.bracket == Some(T::LBrace)
    }

    fn end_line(&mut self) {
        self.earlier.push(self.first_word());
        self.line.clear();
    }

    fn push(&mut self, word: Word<'t>, text: &'t str) {
        match self.line.last_mut() {
            Some(last)
                if last.is_name()
                    && last.span.end == word.span.start
                    && (word.terminal == T::Dot || last.text.ends_with('.') && word.is_name()) =>
            {
                last.span.end = word.span.end;
                last.text = &text[last.span.range()];
            }
            _ => self.line.push(word),
        }
    }
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str, offset: u32) -> Cursor<'t> {
        let at = text.floor_char_boundary(offset as usize);
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let start = text[..at].trim_end_matches(is_letter).len();
        let end = text.len() - text[at..].trim_start_matches(is_letter).len();
        let filler = if start == end { DUMMY } else { "" };
        let all = tokens_with_text_closed(&[&text[..at], filler, &text[at..end]].concat(), &text[end..]);
        let before = all.partition_point(|token| token.span.end as usize <= start);
        let current = all.get(before).filter(|token| token.span.start as usize <= start);

        let mut levels = vec![Level::default()];
        for token in &all[..before] {
            let Some(terminal) = token.terminal else { continue };
            let word = Word { text: &text[token.span.range()], kind: token.kind, terminal, span: token.span };
            if token.starts_line.is_some() {
                start_line(&mut levels, token.starts_line == Some(Context::File));
            }
            // What follows it is a declaration like any other.
            if terminal == T::Private {
                continue;
            }
            if token.kind == TokenKind::Open {
                levels.push(Level { bracket: Some(terminal), holds: token.holds, ..Level::default() });
                continue;
            }
            if token.kind == TokenKind::Close {
                close(&mut levels, terminal);
            }
            innermost(&mut levels).push(word, text);
        }
        let is_new_line = current.is_some_and(|token| token.starts_line.is_some());
        if is_new_line || innermost(&mut levels).last() == Some(T::Semicolon) {
            start_line(&mut levels, false);
        }

        let owner = innermost(&mut levels).line.pop_if(|word| word.is_name() && word.text.ends_with('.'));
        let word = match current {
            // A tag in quotes may hold anything.
            Some(token) if token.kind == TokenKind::Tag => {
                let is_closed =
                    text.get(at..token.span.end as usize - filler.len()).is_some_and(|rest| rest.ends_with('"'));
                Span::new(token.span.start, if is_closed { token.span.end - filler.len() as u32 } else { end as u32 })
            }
            _ => Span::new(start as u32, end as u32),
        };
        let kind = current.map_or(TokenKind::Error, |token| token.kind);
        Cursor { word, kind, owner: owner.map(|word| word.text.trim_end_matches('.')), levels }
    }

    pub fn innermost(&self) -> &Level<'t> {
        &self.levels[self.levels.len() - 1]
    }

    /// Those of the innermost call, looking out through lists and plain brackets.
    pub fn arguments(&self) -> Option<Arguments<'t>> {
        let inside = self.levels.iter().enumerate().skip(1).rev().take_while(|(_, level)| !level.is_in_braces());
        let is_callee = |word: &&Word| word.kind == TokenKind::Name || word.terminal == T::Wall;
        let (index, level, callee) = inside
            .filter(|(_, level)| level.bracket == Some(T::LParen))
            .find_map(|(index, level)| Some((index, level, self.levels[index - 1].line.last().filter(is_callee)?)))?;
        let mut written: Vec<&[Word]> = level.line.split(|word| word.terminal == T::Comma).collect();
        let current = written.pop().unwrap_or_default();
        let label =
            |words: &[Word<'t>]| matches!(words, [_, colon, ..] if colon.terminal == T::Colon).then(|| words[0].text);
        let named: Vec<&str> = written.iter().filter_map(|words| label(words)).collect();
        Some(Arguments {
            callee: callee.text,
            level: index - 1,
            by_position: written.len() - named.len(),
            named,
            label: label(current),
            is_at_start: current.is_empty() && index + 1 == self.levels.len(),
        })
    }

    /// The names that `as` binds in the lines that the cursor is in, which may be too broken to check.
    pub fn bound(&self) -> Vec<&'t str> {
        let pairs = self.levels.iter().skip(1).flat_map(|level| level.line.windows(2));
        pairs
            .filter(|pair| pair[0].terminal == T::As && pair[1].kind == TokenKind::Name)
            .map(|pair| pair[1].text)
            .collect()
    }
}

/// The tokens of the two together. If `before` ends inside a `{ }` of a text that is not whole yet, they are those of the
/// text as it will be.
fn tokens_with_text_closed(before: &str, after: &str) -> Vec<Token> {
    let all = tokens(&[before, after].concat());
    let broken = |all: &[Token]| {
        let last = all.iter().rfind(|token| (token.span.start as usize) < before.len())?;
        (last.kind == TokenKind::Error).then(|| &before[last.span.start as usize..])
    };
    let Some(text) = broken(&all).filter(|text| text.starts_with('"') && text.contains('{')) else { return all };
    let mut closers = vec!['"'];
    for letter in text.chars().skip_while(|&letter| letter != '{') {
        match letter {
            '{' => closers.push('}'),
            '(' if closers.len() > 1 => closers.push(')'),
            '[' if closers.len() > 1 => closers.push(']'),
            '}' | ')' | ']' if closers.last() == Some(&letter) => drop(closers.pop()),
            _ => {}
        }
    }
    let next_lines = after.find('\n').map_or("", |at| &after[at..]);
    tokens(&[before, &closers.iter().rev().collect::<String>(), next_lines].concat())
}

fn innermost<'l, 't>(levels: &'l mut [Level<'t>]) -> &'l mut Level<'t> {
    levels.last_mut().expect("the file's level is never closed")
}

/// No line starts inside `(` or `[`, and no declaration inside `{`, so any that are open were left so by mistake.
fn start_line(levels: &mut Vec<Level>, is_declaration: bool) {
    let depth = levels.iter().rposition(|level| level.is_in_braces() && !is_declaration).unwrap_or(0);
    levels.truncate(depth + 1);
    innermost(levels).end_line();
}

fn close(levels: &mut Vec<Level>, closer: T) {
    let opener = match closer {
        T::RParen => T::LParen,
        T::RBracket => T::LBracket,
        _ => T::LBrace,
    };
    if let Some(depth) = levels.iter().rposition(|level| level.bracket == Some(opener)) {
        levels.truncate(depth);
    }
}
