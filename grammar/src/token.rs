//! Tokens as the lexer, parser and formatter see them.

use crate::ast::Span;
use crate::parser::Context;

/// A terminal of the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum T {
    Name, Number, Time, Tag,
    /// Text that inserts nothing.
    Text,
    /// `"a {`, `} b {` and `} c"`: the pieces of text around what it inserts.
    TextOpen, TextMiddle, TextClose,
    /// Stands for a value that could not be read, and has been reported.
    Hole,

    LParen, RParen, LBracket, RBracket, LBrace, RBrace, Comma, Colon, Semicolon, Dot, Question, Arrow,
    Assign, AddAssign, SubtractAssign, MultiplyAssign, DivideAssign,
    Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, OrElse, Plus, Minus, Star, Slash, Percent,

    If, Else, Let, Not, And, Or, True, False, None, Repeat, Expect, Direct,

    // The lexer gives these as `Name`; the parser marks them where they are keywords.
    Use, Const, Var, Agent, Object, Fn, Enum, Signal, Topic, Motivation, Cue, Task, Behaviour, Role, Performance,
    Encounter, Objective, Schedule, Circumstance, Cast, Export, Extern, Scene, Test, Lines, Demonstration, Private,
    Type, Command, Action, Event, TagWord,
    Proactive, Reactive, On, While, Always, Drop, Adapt, Learn, Otherwise, Area, Raise, Stop, For, Assume,
    Try, Before, Wait, Until, Spoken, Wall, From, Module,
    As, When, Do, Become, About, To, Within, Throughout, In, Extends, Of, Hours, Per, Up, Lasts, By,
    /// The first word of a clause.
    Clause,
    /// The first word of a clause that may go on with `name = value`.
    DefiningClause,

    /// A whole `{ }` block whose lines have been read already.
    Block,
    // One of these goes before each line, to tell the grammar what to read.
    ReadItem, ReadEntry, ReadClause, ReadStmt, ReadField, ReadVariants, ReadBinding, ReadSceneEntry, ReadSaying,
}

impl T {
    pub fn opens(self) -> bool {
        matches!(self, T::LParen | T::LBracket | T::LBrace | T::TextOpen)
    }

    pub fn closes(self) -> bool {
        matches!(self, T::RParen | T::RBracket | T::RBrace | T::TextClose)
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, T::Equal | T::NotEqual | T::Less | T::LessOrEqual | T::Greater | T::GreaterOrEqual)
    }

    pub fn is_binary(self) -> bool {
        self.is_comparison()
            || matches!(self, T::Or | T::And | T::OrElse | T::Plus | T::Minus | T::Star | T::Slash | T::Percent)
    }

    pub fn is_assignment(self) -> bool {
        matches!(self, T::Assign | T::AddAssign | T::SubtractAssign | T::MultiplyAssign | T::DivideAssign)
    }

    /// Whether a line goes on after this, even across a line break.
    pub fn continues_line(self) -> bool {
        self.is_binary() || self.is_assignment() || self == T::Comma
    }

    pub fn is_literal(self) -> bool {
        matches!(self, T::Number | T::Time | T::Tag | T::Text | T::Hole | T::True | T::False | T::None)
    }

    /// Whether a value or a type can end with this.
    pub fn ends_value(self) -> bool {
        self.is_literal() || self.closes() || matches!(self, T::Name | T::Question)
    }

    pub fn is_reserved(self) -> bool {
        (T::If as u8..=T::Direct as u8).contains(&(self as u8))
    }

    pub fn is_keyword(self) -> bool {
        (T::If as u8..=T::Lasts as u8).contains(&(self as u8))
    }

    pub fn is_clause(self) -> bool {
        matches!(self, T::Clause | T::DefiningClause)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub kind: T,
    /// Empty for a token that was put in to mend a mistake.
    pub span: Span,
    /// Its column, if it is the first token after a line break.
    pub indent: Option<u16>,
    /// A mistake here has been reported, so any more trouble in the same line probably follows from it.
    pub suspect: bool,
    /// If it is the first token of a declaration, entry, clause, statement or the like, which. Set by the parser.
    pub starts_line: Option<Context>,
    /// For a `{` that opens lines and not a value, what they are. Set by the parser.
    pub holds: Option<Context>,
}

impl Lexeme {
    pub fn new(kind: T, span: Span) -> Self {
        Self { kind, span, indent: None, suspect: false, starts_line: None, holds: None }
    }

    pub fn text<'s>(&self, source: &'s str) -> &'s str {
        &source[self.span.range()]
    }
}

/// For each opening bracket, the index of the one that closes it. The brackets must be balanced.
pub fn closers(tokens: &[Lexeme]) -> Vec<usize> {
    let mut closers = vec![0; tokens.len()];
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind.opens() {
            open.push(index);
        } else if token.kind.closes()
            && let Some(opener) = open.pop()
        {
            closers[opener] = index;
        }
    }
    closers
}
