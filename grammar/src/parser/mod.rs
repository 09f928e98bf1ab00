//! Tokens to the syntax tree, one block and one line at a time.

mod attempt;
mod collect;
mod marking;
mod nodes;
mod splitting;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused)]
    line,
    "/parser/line.rs"
);

use crate::ast::{File, Item, ItemKind, Span};
use crate::error::{Report, SyntaxError, code};
use crate::token::{Lexeme, T, closers};
use crate::{MAX_DEPTH, MAX_LIST_LENGTH};
use nodes::{Builder, Lines};
use std::collections::BTreeMap;
use std::ops::Range;

/// What the lines of a block are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Context {
    File,
    /// With the keyword of the declaration that they are in.
    Entries(T),
    Clauses,
    Stmts,
    Fields,
    /// Of a `lines` group.
    Sayings,
    Variants,
    /// The entries of a demonstration.
    Shown,
    Bindings,
    Scene,
}

/// From the offset of the `if` of each `else if` to that of the `{` that ends its condition.
pub type IfBodies = BTreeMap<u32, u32>;

/// The brackets must be balanced. Marks the keywords among `tokens`, and those that start a line.
pub fn parse_file(source: &str, tokens: &mut [Lexeme], comments: &[Span], report: &mut Report) -> (File, IfBodies) {
    let all = 0..tokens.len();
    let builder = Builder::new(source, comments);
    let mut parser = Parser {
        source,
        closers: closers(tokens),
        tokens,
        report,
        builder,
        too_deep_in: None,
        if_bodies: IfBodies::new(),
    };
    let file = match parser.block(Context::File, all, Span::default(), 0) {
        Lines::Items(items) => File { items },
        _ => File::default(),
    };
    (file, parser.if_bodies)
}

struct Parser<'a> {
    source: &'a str,
    tokens: &'a mut [Lexeme],
    closers: Vec<usize>,
    report: &'a mut Report,
    builder: Builder<'a>,
    /// Where the last item that was reported as too deep begins.
    too_deep_in: Option<u32>,
    if_bodies: IfBodies,
}

/// A line as the grammar takes it.
#[derive(Default)]
struct Flattened {
    tokens: Vec<Lexeme>,
    blocks: Vec<(u32, Lines)>,
    /// How many `else if`s it has: each lies one level deeper in the tree.
    chain: usize,
}

impl Parser<'_> {
    fn block(&mut self, context: Context, inside: Range<usize>, span: Span, depth: usize) -> Lines {
        let mut lines = collect::empty(context, self.relative(span));
        let ranges = self.split(context, inside);
        let misfits = self.statements_among_clauses(context, &ranges);
        for (range, misfit) in ranges.into_iter().zip(misfits) {
            let first = self.tokens[range.start];
            self.tokens[range.start].starts_line = Some(context);
            if context == Context::File {
                self.builder.base = first.span.start;
            }
            let is_private = context == Context::File && self.mark_private(range.clone());
            let rest = range.start + usize::from(is_private)..range.end;
            let line = if misfit { None } else { self.line(context, rest.clone(), depth) };
            self.collect(&mut lines, line, rest);
            if let (true, Lines::Items(items)) = (is_private, &mut lines)
                && let Some(item) = items.last_mut()
            {
                self.make_private(item, range.start);
            }
        }
        lines
    }

    /// Joins the `private` at `index` to the declaration after it.
    fn make_private(&mut self, item: &mut Item, index: usize) {
        let (word, kind) = (self.tokens[index].span, item.header.kind);
        let before_item = Span::new(word.start, item.span.start);
        item.span.start = word.start;
        item.header.doc = self.builder.doc(0);
        item.header.is_private = true;
        if !kind.may_be_private() && kind != ItemKind::Error {
            let message = format!("`private` cannot stand before `{}`", kind.keyword());
            let error = SyntaxError::new(code::UNEXPECTED, word, message)
                .help("it is for a library's constants, functions, cues, lines, tasks, behaviours, roles, `agent var`s and `object var`s");
            self.report_at(index, error.fix("Delete `private`", &[(before_item, "")]));
        }
    }

    fn line(&mut self, context: Context, range: Range<usize>, depth: usize) -> Option<nodes::Line> {
        self.mark_beginning(context, range.clone());
        let errors_before = self.report.count();
        let flat = self.flatten(context, range, depth)?;
        let first = flat.tokens[0];
        self.builder.begin_line(flat.blocks, depth + flat.chain, flat.tokens.len());
        let line = self.attempt(context, flat.tokens, errors_before);
        if self.builder.too_deep {
            self.too_deep(first.span);
        }
        line
    }

    /// Marks the keywords of a line and reads its blocks. `None` if it is past a limit.
    fn flatten(&mut self, context: Context, range: Range<usize>, depth: usize) -> Option<Flattened> {
        let mut flat = Flattened::default();
        // For each open bracket, where it is and how many things it holds.
        let mut open: Vec<(Span, usize)> = Vec::new();
        // The `if`s whose `{` is still to come: those that give a value, and the one that is a statement.
        let mut value_ifs = Vec::new();
        let mut statement_if = None;
        let mut index = range.start;
        while index < range.end {
            match flat.tokens.last().map(|previous| previous.kind) {
                Some(kind) if kind.ends_value() || kind == T::Up => self.mark_link(index, !open.is_empty()),
                Some(T::LParen | T::Comma) if context == Context::File => self.mark_parameter(index..range.end),
                _ => {}
            }
            let mut token = self.tokens[index];
            let after_else = |kind| matches!(flat.tokens[..], [.., a, b] if a.kind == kind && b.kind == T::Else);
            match token.kind {
                T::If if after_else(T::Block) => {
                    flat.chain += 1;
                    statement_if = Some(index);
                }
                T::If if index > range.start || context == Context::Clauses => value_ifs.push(index),
                T::LBrace if after_else(T::RBrace) => {}
                T::LBrace if !value_ifs.is_empty() => self.note_body(value_ifs.pop(), token),
                T::LBrace if open.is_empty() => {
                    self.note_body(statement_if.take(), token);
                    token.kind = T::Block;
                }
                _ => {}
            }
            if depth + flat.chain + open.len() >= MAX_DEPTH {
                self.too_deep(token.span);
                return None;
            }
            if token.kind == T::Block {
                let closer = self.closers[index];
                token.span.end = self.tokens[closer].span.end;
                self.tokens[index].holds = marking::inner_context(context, &flat.tokens);
                if let Some(inner) = self.tokens[index].holds {
                    let lines = self.block(inner, index + 1..closer, token.span, depth + flat.chain + 1);
                    flat.blocks.push((self.relative(token.span).start, lines));
                }
                index = closer;
            } else if token.kind.opens() {
                open.push((token.span, 1));
            } else if token.kind.closes() {
                open.pop();
            } else if token.kind == T::Comma
                && let Some((opener, length)) = open.last_mut()
                && !self.tokens[index + 1].kind.closes()
            {
                *length += 1;
                if *length > MAX_LIST_LENGTH {
                    self.report.add(too_long(*opener));
                    return None;
                }
            }
            flat.tokens.push(token);
            index += 1;
        }
        Some(flat)
    }

    fn note_body(&mut self, of_if: Option<usize>, brace: Lexeme) {
        if let Some(at) = of_if
            && self.tokens[at - 1].kind == T::Else
        {
            self.if_bodies.insert(self.tokens[at].span.start, brace.span.start);
        }
    }

    fn too_deep(&mut self, span: Span) {
        if self.too_deep_in.replace(self.builder.base) != Some(self.builder.base) {
            self.report.add(too_deep(span));
        }
    }

    fn relative(&self, span: Span) -> Span {
        Span::new(span.start - self.builder.base, span.end - self.builder.base)
    }

    fn word(&self, index: usize) -> &str {
        self.tokens[index].text(self.source)
    }

    /// Reports an error at a token, unless it follows from another.
    fn report_at(&mut self, index: usize, error: SyntaxError) {
        if !self.tokens[index].suspect {
            self.report.add(error);
        }
    }
}

fn too_deep(span: Span) -> SyntaxError {
    SyntaxError::new(code::TOO_DEEP, span, format!("this is nested or chained more than {MAX_DEPTH} levels deep"))
        .help("give parts of it names of their own, with `let`, `const`, `fn` or `task`")
}

fn too_long(span: Span) -> SyntaxError {
    SyntaxError::new(code::LIST_TOO_LONG, span, format!("this list holds more than {MAX_LIST_LENGTH} things"))
        .help("split it into several lists")
}
