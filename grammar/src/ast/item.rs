//! Top-level declarations.

use super::{Arg, Block, Call, Clause, Cue, Doc, Entry, Expr, Name, Path, Span, Tag, Type};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct File {
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    /// Where the item is in its file, from its first keyword. Its doc comment lies outside.
    pub span: Span,
    pub header: Header,
    pub body: Body,
}

impl Item {
    /// Where a span from inside this item is in the file.
    pub fn absolute(&self, span: Span) -> Span {
        span.shifted(self.span.start)
    }
}

/// All that comes before a declaration's `{` or `=`. An edit to the body leaves it equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Header {
    pub doc: Doc,
    pub kind: ItemKind,
    /// What is declared. It has dots only in `use` and `extern const`. A test's name is its text, that of a cast or
    /// an `extern tag` is its tag's, an `export`'s is that word, and a demonstration's is its role's.
    pub name: Path,
    /// Empty also when the brackets are left out. A table's is its key.
    pub params: Vec<Param>,
    /// The type after `:` (`const`, `var`, `extern const`, the parent of an `extern type`), after `->` (`fn`,
    /// `extern fn`) or after `for` (the type of `self`). Only `extern event` may have several.
    pub types: Vec<Type>,
    /// `extends Sentry(chest)`, on anything whose body is [`Body::Entries`].
    pub extends: Option<Call>,
    /// `lasts time` on an `extern action`; the number in `of 30 hours` on a `schedule`.
    pub length: Option<Expr>,
    /// The one or two numbers after a topic's `for`.
    pub group: Vec<Expr>,
    /// Whether it is an extern with `=`.
    pub has_fallback: bool,
    /// Whether only its own library may name it.
    pub is_private: bool,
}

/// Each kind names the [`Body`] that goes with it. Any of them may have [`Body::Error`] instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    /// [`Body::None`]
    Use,
    /// [`Body::Value`]
    Const,
    /// [`Body::Value`]
    Var,
    /// [`Body::Value`]
    AgentVar,
    /// [`Body::Bindings`], with a value.
    ObjectVar,
    /// [`Body::Value`]
    Fn,
    /// [`Body::Variants`]
    Enum,
    /// [`Body::None`]
    Signal,
    /// [`Body::Fields`], empty when there are no braces.
    Topic,
    /// [`Body::Fields`]
    Motivation,
    /// [`Body::Sayings`]
    Lines,
    /// [`Body::Cue`]
    Cue,
    /// [`Body::Block`]
    Task,
    /// [`Body::Block`]
    Behaviour,
    /// [`Body::Entries`]
    Role,
    /// [`Body::Entries`]
    Performance,
    /// [`Body::Entries`]
    Encounter,
    /// [`Body::Entries`]
    Objective,
    /// [`Body::Entries`]
    Schedule,
    /// [`Body::Entries`]
    Circumstance,
    /// [`Body::Cast`]
    Cast,
    /// [`Body::Variants`], which are the entries that it shows.
    Demonstration,
    /// [`Body::Names`]
    Export,
    /// [`Body::Bindings`], empty when there are no braces.
    Extern(ExternKind),
    /// [`Body::Scene`]
    Scene,
    /// [`Body::Test`]
    Test,
    /// The header could not be read. Its name is set if there seems to be one, so that uses of it need not be
    /// reported as well.
    Error,
}

impl ItemKind {
    /// The others have no name, or are shared with the game or between roles.
    pub fn may_be_private(self) -> bool {
        use ItemKind::*;
        matches!(self, Const | AgentVar | ObjectVar | Fn | Lines | Cue | Task | Behaviour)
            || matches!(self, Role | Performance | Encounter | Objective | Schedule | Circumstance)
    }

    /// The words that such a declaration starts with.
    pub fn keyword(self) -> &'static str {
        match self {
            ItemKind::Use => "use",
            ItemKind::Const => "const",
            ItemKind::Var => "var",
            ItemKind::AgentVar => "agent var",
            ItemKind::ObjectVar => "object var",
            ItemKind::Fn => "fn",
            ItemKind::Enum => "enum",
            ItemKind::Signal => "signal",
            ItemKind::Topic => "topic",
            ItemKind::Motivation => "motivation",
            ItemKind::Lines => "lines",
            ItemKind::Cue => "cue",
            ItemKind::Task => "task",
            ItemKind::Behaviour => "behaviour",
            ItemKind::Role => "role",
            ItemKind::Performance => "performance",
            ItemKind::Encounter => "encounter",
            ItemKind::Objective => "objective",
            ItemKind::Schedule => "schedule",
            ItemKind::Circumstance => "circumstance",
            ItemKind::Cast => "cast",
            ItemKind::Demonstration => "demonstration",
            ItemKind::Export => "export",
            ItemKind::Extern(ExternKind::Type) => "extern type",
            ItemKind::Extern(ExternKind::Const) => "extern const",
            ItemKind::Extern(ExternKind::Fn) => "extern fn",
            ItemKind::Extern(ExternKind::Command) => "extern command",
            ItemKind::Extern(ExternKind::Action) => "extern action",
            ItemKind::Extern(ExternKind::Event) => "extern event",
            ItemKind::Extern(ExternKind::Tag) => "extern tag",
            ItemKind::Scene => "scene",
            ItemKind::Test => "test",
            ItemKind::Error => "",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExternKind {
    Type,
    Const,
    Fn,
    Command,
    Action,
    Event,
    Tag,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Body {
    None,
    Value(Expr),
    Variants(Vec<Variant>),
    Fields(Vec<Field>),
    Sayings(Vec<Saying>),
    Cue(Cue),
    Block(Block),
    /// The parser accepts every kind of entry; which belong where is for the compiler to say.
    Entries(Vec<Entry>),
    Cast(Cast),
    Names(Vec<Path>),
    Bindings {
        /// An extern's fallback, or an object variable's constant.
        value: Option<Expr>,
        bindings: Vec<Binding>,
    },
    Scene(Scene),
    Test(Test),
    Error,
}

impl Body {
    /// What follows the declaration's `=`, unless that is a cue.
    pub fn value(&self) -> Option<&Expr> {
        match self {
            Body::Value(value) => Some(value),
            Body::Bindings { value, .. } => value.as_ref(),
            _ => None,
        }
    }
}

/// `time: Duration = 8s`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub span: Span,
    pub doc: Doc,
    pub name: Name,
    pub ty: Type,
    pub default: Option<Expr>,
    /// The word, if it is written.
    pub spoken: Option<Name>,
}

/// A line of a `lines` group: `soaked: "Wet again." { when raining }`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Saying {
    pub span: Span,
    pub label: Option<Name>,
    /// An [`ExprKind::Text`](super::ExprKind::Text), unless it is a mistake.
    pub text: Expr,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub doc: Doc,
    pub name: Name,
}

/// `accepted: Bool = false` or `duty = 40`: a motive, a topic's field or setting, a `var` or a `let`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub span: Span,
    pub doc: Doc,
    pub name: Name,
    /// Of a role's `var` that is a table.
    pub keys: Vec<Param>,
    pub ty: Option<Type>,
    pub value: Expr,
    /// Of a motive.
    pub clauses: Vec<Clause>,
}

/// `cast @shara as Sentry(@chest)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cast {
    pub tag: Tag,
    pub call: Call,
    pub clauses: Vec<Clause>,
}

/// A line of an extern's block: `nwscript.done "first", "second"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub span: Span,
    pub name: Path,
    /// At least one.
    pub texts: Vec<PlainText>,
}

/// Quoted text in which `{ }` inserts nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlainText {
    /// Includes the quotes.
    pub span: Span,
    /// Without quotes and escapes.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scene {
    /// `clock: 09:00`
    pub settings: Vec<Arg>,
    /// Where `from module` is written.
    pub from_module: Option<Span>,
    pub entries: Vec<SceneEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SceneEntry {
    pub span: Span,
    pub doc: Doc,
    pub kind: SceneEntryKind,
}

/// The parser accepts any nesting of these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SceneEntryKind {
    Area {
        name: Name,
        entries: Vec<SceneEntry>,
    },
    /// `@chest = Placeable(10, 10)`
    Object {
        tag: Tag,
        call: Call,
    },
    /// `Wall(0, 0, 10, 0)`
    Wall(Call),
    Cast(Cast),
    Before(Block),
    /// A broken line, with the tag that it begins with, if any.
    Error(Option<Tag>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub scene: Path,
    pub block: Block,
}
