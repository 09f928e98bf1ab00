//! What the grammar's actions make nodes with.

use crate::MAX_DEPTH;
use crate::ast::*;
use crate::lexer::{has_blank_line, unescape};
use unicode_normalization::UnicodeNormalization;

/// What the grammar makes of one line.
pub enum Line {
    Item(Box<(Header, Body)>),
    Entry(Box<EntryKind>),
    Clause(Box<ClauseValue>),
    Stmt(Box<StmtKind>),
    Field(Box<Field>),
    Saying(Box<Saying>),
    Variants(Vec<Name>),
    Binding(Binding),
    SceneEntry(Box<SceneEntryKind>),
}

/// The lines of a block.
#[derive(Default)]
pub enum Lines {
    #[default]
    None,
    Items(Vec<Item>),
    Entries(Vec<Entry>),
    Clauses(Vec<Clause>),
    Stmts(Block),
    Fields(Vec<Field>),
    Sayings(Vec<Saying>),
    Variants(Vec<Variant>),
    Bindings(Vec<Binding>),
    Scene(Vec<SceneEntry>),
}

impl Lines {
    pub fn body(self) -> Body {
        match self {
            Self::Entries(entries) => Body::Entries(entries),
            Self::Stmts(block) => Body::Block(block),
            Self::Fields(fields) => Body::Fields(fields),
            Self::Sayings(sayings) => Body::Sayings(sayings),
            Self::Variants(variants) => Body::Variants(variants),
            _ => Body::Error,
        }
    }

    pub fn block(self, span: Span) -> Block {
        match self {
            Self::Stmts(block) => block,
            _ => Block { span, stmts: vec![Stmt { span, kind: StmtKind::Error }] },
        }
    }

    pub fn clauses(self) -> Vec<Clause> {
        if let Self::Clauses(clauses) = self { clauses } else { Vec::new() }
    }

    pub fn fields(self) -> Vec<Field> {
        if let Self::Fields(fields) = self { fields } else { Vec::new() }
    }

    pub fn bindings(self) -> Vec<Binding> {
        if let Self::Bindings(bindings) = self { bindings } else { Vec::new() }
    }

    pub fn scene_entries(self) -> Vec<SceneEntry> {
        if let Self::Scene(entries) = self { entries } else { Vec::new() }
    }
}

pub fn header(kind: ItemKind, name: impl Into<Path>) -> Header {
    let name = name.into();
    Header {
        doc: None,
        kind,
        name,
        params: Vec::new(),
        types: Vec::new(),
        extends: None,
        length: None,
        group: Vec::new(),
        has_fallback: false,
        is_private: false,
    }
}

/// With no key and no clauses.
pub fn field(span: Span, doc: Doc, name: Name, ty: Option<Type>, value: Expr) -> Field {
    Field { span, doc, name, keys: Vec::new(), ty, value, clauses: Vec::new() }
}

pub fn anybody(kind: Path, name: Option<Name>, within: Option<Expr>) -> ExprKind {
    ExprKind::Anybody(Box::new(Anybody { kind, name, within }))
}

pub fn binary(left: Expr, op: BinaryOp, op_span: Span, right: Expr) -> ExprKind {
    ExprKind::Binary { op, op_span, left: Box::new(left), right: Box::new(right) }
}

/// Every span and offset given to it counts from `base`.
pub struct Builder<'s> {
    pub source: &'s str,
    pub comments: &'s [Span],
    /// Where the present item begins in the file.
    pub base: u32,
    /// The blocks of the present line, in order, by where each begins.
    pub blocks: Vec<(u32, Lines)>,
    /// Whether the grammar may read around a mistake.
    pub recovering: bool,
    /// How many levels the present line's nodes may have, if it is long enough to have more.
    pub room: Option<usize>,
    pub too_deep: bool,
}

impl<'s> Builder<'s> {
    pub fn new(source: &'s str, comments: &'s [Span]) -> Self {
        Self { source, comments, base: 0, blocks: Vec::new(), recovering: false, room: None, too_deep: false }
    }

    /// Gets ready for a line of so many tokens, which lies `depth` levels down.
    pub fn begin_line(&mut self, blocks: Vec<(u32, Lines)>, depth: usize, tokens: usize) {
        self.blocks = blocks;
        self.room = (depth + tokens > MAX_DEPTH).then(|| MAX_DEPTH.saturating_sub(depth));
        self.too_deep = false;
    }

    fn slice(&self, span: Span) -> &'s str {
        &self.source[span.shifted(self.base).range()]
    }

    pub fn lines(&mut self, span: Span) -> Lines {
        let found = self.blocks.binary_search_by_key(&span.start, |(start, _)| *start);
        found.map(|index| std::mem::take(&mut self.blocks[index].1)).unwrap_or_default()
    }

    pub fn name(&self, span: Span) -> Name {
        Name { span, text: normalised(self.slice(span)) }
    }

    pub fn tag(&self, span: Span) -> Tag {
        let written = self.slice(span);
        let written = written.strip_prefix('@').unwrap_or(written);
        Tag { span, text: normalised(&if written.starts_with('"') { inside(written) } else { written.to_owned() }) }
    }

    pub fn plain_text(&self, span: Span) -> PlainText {
        PlainText { span, text: inside(self.slice(span)) }
    }

    /// `parts`, and then the literal piece at `span`.
    pub fn text_then(&self, span: Span, mut parts: Vec<TextPart>) -> Vec<TextPart> {
        let literal = inside(self.slice(span));
        if !literal.is_empty() {
            parts.push(TextPart::Literal(literal));
        }
        parts
    }

    pub fn text_and_insert(&self, span: Span, value: Expr, parts: Vec<TextPart>) -> Vec<TextPart> {
        let mut parts = self.text_then(span, parts);
        parts.push(TextPart::Insert(value));
        parts
    }

    pub fn number(&self, span: Span) -> ExprKind {
        let written = self.slice(span);
        let (digits, unit) = written.split_at(written.find(|c| !matches!(c, '0'..='9' | '.')).unwrap_or(written.len()));
        ExprKind::Number { digits: digits.to_owned(), unit: unit.to_owned() }
    }

    pub fn time(&self, span: Span) -> ExprKind {
        let (hour, minute) = self.slice(span).split_once(':').unwrap_or_default();
        ExprKind::Time { hour: hour.parse().unwrap_or(0), minute: minute.parse().unwrap_or(0) }
    }

    pub fn expr(&mut self, span: Span, kind: ExprKind) -> Expr {
        let fits = self.fits(|| expr_height(&kind));
        Expr { span, kind: if fits { kind } else { ExprKind::Error } }
    }

    pub fn ty(&mut self, span: Span, kind: TypeKind) -> Type {
        let fits = self.fits(|| type_height(&kind));
        Type { span, kind: if fits { kind } else { TypeKind::Error } }
    }

    fn fits(&mut self, height: impl FnOnce() -> usize) -> bool {
        self.too_deep = self.too_deep || self.room.is_some_and(|room| height() > room);
        !self.too_deep
    }

    /// The `///` lines straight above the token at `offset`.
    pub fn doc(&self, offset: u32) -> Doc {
        let mut next = (self.base + offset) as usize;
        let above = &self.comments[..self.comments.partition_point(|comment| (comment.start as usize) < next)];
        let mut lines = Vec::new();
        for comment in above.iter().rev() {
            let gap = &self.source[comment.end as usize..next];
            let before =
                self.source[..comment.start as usize].trim_end_matches(|c| is_filler(c) && !matches!(c, '\n' | '\r'));
            let has_own_line = before.is_empty() || before.ends_with(['\n', '\r']);
            if !has_own_line || !gap.trim_end_matches(is_filler).is_empty() || has_blank_line(gap) {
                break;
            }
            if let Some(line) = self.source[comment.range()].strip_prefix("///").filter(|line| !line.starts_with('/')) {
                lines.push(line.strip_prefix(' ').unwrap_or(line));
            }
            next = comment.start as usize;
        }
        lines.reverse();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

/// What the formatter may take away, and so must not decide what a doc comment belongs to.
fn is_filler(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | ';' | ',')
}

fn normalised(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}

/// What lies between the quotes or braces at the two ends of a piece of text.
fn inside(piece: &str) -> String {
    unescape(piece.get(1..piece.len().saturating_sub(1)).unwrap_or_default())
}

fn type_height(kind: &TypeKind) -> usize {
    match kind {
        TypeKind::Optional(inner) | TypeKind::List(inner) => 1 + type_height(&inner.kind),
        TypeKind::Named(_) | TypeKind::Error => 1,
    }
}

fn expr_height(kind: &ExprKind) -> usize {
    let height = |expr: &Expr| expr_height(&expr.kind);
    1 + match kind {
        ExprKind::Text(parts) => parts
            .iter()
            .map(|part| if let TextPart::Insert(value) = part { height(value) } else { 0 })
            .fold(0, usize::max),
        ExprKind::Call(call) => call.args.iter().map(|arg| height(&arg.value)).fold(0, usize::max),
        ExprKind::List(values) => values.iter().map(height).fold(0, usize::max),
        ExprKind::Unary { operand, .. } => height(operand),
        ExprKind::Anybody(anybody) => anybody.within.as_ref().map_or(0, height),
        ExprKind::Index { list: left, index: right }
        | ExprKind::Member { of: left, member: right }
        | ExprKind::Binary { left, right, .. } => height(left).max(height(right)),
        ExprKind::If { condition, then, otherwise } => {
            let (Condition::Test(tested) | Condition::Let { value: tested, .. }) = &**condition;
            height(tested).max(height(then)).max(height(otherwise))
        }
        _ => 0,
    }
}
