//! A whole program: the project's roles, and all that they use.

use crate::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub settings: Settings,
    /// Paths relative to the project, with `/`; a library's start with its name.
    pub files: Vec<String>,
    /// Starts with [`BUILT_IN_KINDS`]. A kind comes after its parent.
    pub kinds: Vec<Kind>,
    pub enums: Vec<Enum>,
    pub opaques: Vec<Opaque>,
    /// Only those that the program uses. Names are unique, as for [`Role::name`].
    pub externs: Vec<Extern>,
    /// Story flags. First values are constant, but may be tags, and may read earlier flags.
    pub globals: Vec<Variable>,
    /// First values are worked out at the spawn, and may read earlier ones.
    pub agent_vars: Vec<Variable>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub object_vars: Vec<ObjectVar>,
    pub motives: Vec<Motive>,
    pub signals: Vec<Signal>,
    pub topics: Vec<Topic>,
    pub functions: Vec<Function>,
    pub routines: Vec<Routine>,
    pub roles: Vec<Role>,
    pub casts: Vec<Cast>,
    /// The task with no parameters that a partner plays when it has run out of its own. Without one, the filler is
    /// called `Listen` and takes no time.
    pub filler: Option<RoutineId>,
    /// The sorted names of the `extern event`s and `extern fn`s that the project and its libraries declare, but that are
    /// not in `externs`. They tell a host's misspelt name from an unused one. A bundle of version 1 does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unused_externs: Option<Vec<String>>,
    /// The tags that the game gives at run time, sorted. That no object has one yet is no cause for a warning.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extern_tags: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub languages: Vec<Language>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exports: Vec<Export>,
}

/// What an editor shows of a role that the project `export`s.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub role: RoleId,
    pub doc: String,
    /// One for each parameter.
    pub options: Vec<ExportedOption>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportedOption {
    pub doc: String,
    /// As it was written.
    pub default: Option<String>,
}

/// Durations are in milliseconds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Settings {
    pub beat: u32,
    pub patience: u32,
    pub give_up: u32,
    pub stuck: u32,
    pub hours_per_day: u32,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { beat: 500, patience: 20_000, give_up: 40_000, stuck: 40_000, hours_per_day: 24 }
    }
}

/// A line, counted from 1, of one of [`Program::files`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Source {
    pub file: u32,
    pub line: u32,
    /// What a message about it marks, as a start and an end in bytes from the start of the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<(u32, u32)>,
}

impl Source {
    /// With no span.
    pub const fn line(file: u32, line: u32) -> Source {
        Source { file, line, span: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kind {
    pub name: String,
    /// A built-in kind has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// Only `Object` has none.
    pub parent: Option<KindId>,
    #[serde(default, skip_serializing)]
    pub forms: Vec<Form>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enum {
    pub name: String,
    pub variants: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opaque {
    pub name: String,
    #[serde(default, skip_serializing)]
    pub forms: Vec<Form>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extern {
    /// A named value of an opaque type has a dot in it: `Animation.Talk`.
    pub name: String,
    #[serde(default, skip_serializing)]
    pub doc: String,
    pub source: Source,
    pub owner: Owner,
    pub params: Vec<Param>,
    pub kind: ExternKind,
    #[serde(default, skip_serializing)]
    pub forms: Vec<Form>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback: Option<Fallback>,
    /// The indices of its `spoken` parameters, in order. They are `Text`s, of a command or an action.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spoken: Vec<u32>,
}

/// What serves where an extern has no binding or form: see [`Program::with_fallbacks`]. It has the extern's parameters,
/// and nothing else calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fallback {
    /// For a constant or a question. It is pure.
    Function(FunctionId),
    /// For a command or an action. A command's is such as [`Stmt::Call`] takes. `none` is an empty task.
    Task(RoutineId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Owner {
    /// `std.world`, which the sandbox implements.
    Standard,
    /// The project or one of its libraries: a stand-in in the sandbox.
    Project,
    /// Made by the compiler for a `test`: see [`Test`].
    Harness,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExternKind {
    Const(Type),
    Question(Type),
    Command,
    /// `lasts` is a `Duration` that may read the parameters as locals.
    Action {
        lasts: Option<Expr>,
    },
    Event {
        carries: Vec<Type>,
    },
}

impl ExternKind {
    /// The type of a constant or an answer, or those of what an event carries.
    pub fn results(&self) -> &[Type] {
        match self {
            ExternKind::Const(ty) | ExternKind::Question(ty) => std::slice::from_ref(ty),
            ExternKind::Command | ExternKind::Action { .. } => &[],
            ExternKind::Event { carries } => carries,
        }
    }
}

/// A line of an extern's block, such as `nwscript "GetIsPC($who)"`. Each back end reads its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    pub name: String,
    pub source: Source,
    pub texts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// Unique in its table.
    pub name: String,
    #[serde(default, skip_serializing)]
    pub doc: String,
    /// The first value, which gives the type.
    pub value: Expr,
}

/// Every object has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectVar {
    /// Unique in its table.
    pub name: String,
    #[serde(default, skip_serializing)]
    pub doc: String,
    pub source: Source,
    /// A constant with no tag in it, or an [`ExprKind::Table`] of one. It gives the type.
    pub value: Expr,
    #[serde(default, skip_serializing)]
    pub forms: Vec<Form>,
    /// Bindings leave it out.
    #[serde(default, skip_serializing)]
    pub is_private: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motive {
    pub motivation: String,
    pub name: String,
    pub first: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drift: Option<Drift>,
}

/// A motive changes by `amount` in each `per` milliseconds after its last assignment, or the spawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drift {
    pub amount: f32,
    pub per: u32,
}

impl Drift {
    /// The value so many milliseconds after it was `from`.
    pub fn after(self, from: f32, elapsed: u64) -> f32 {
        let change = f64::from(self.amount) * elapsed as f64 / f64::from(self.per);
        (f64::from(from) + change).clamp(0.0, 100.0) as f32
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signal {
    pub name: String,
    #[serde(default, skip_serializing)]
    pub doc: String,
    /// A bundle of version 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    pub params: Vec<Param>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub name: String,
    pub fields: Vec<Variable>,
    /// In milliseconds, with the program's settings filled in.
    pub patience: u32,
    pub give_up: u32,
    /// Its `for`. Without one it is for two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<Group>,
}

/// How many take part, with the initiator: from 2 to [`Group::LARGEST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    pub least: u32,
    pub most: u32,
}

impl Group {
    pub const LARGEST: usize = 16;
}

/// An object gets the roles of all its tag's casts that suit its kind, in order. Arguments are worked out at the spawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    pub tag: String,
    pub source: Source,
    /// The scene or test to which it is confined.
    pub scene: Option<String>,
    pub enter: Enter,
    /// A pure `Bool` that reads no agent variable. It is tested once, before the spawn, with the object as `self`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<Expr>,
}

impl Program {
    /// Whether `kind` is `wanted` or derived from it.
    pub fn is_a(&self, kind: KindId, wanted: KindId) -> bool {
        std::iter::successors(Some(kind), |&kind| self[kind].parent).any(|kind| kind == wanted)
    }

    /// The name and the first value of a variable that a [`Cell`] may name, in the code of `role`.
    pub fn declared<'a>(&'a self, var: &Var, role: Option<&'a Role>) -> Option<(&'a str, &'a Expr)> {
        let field = |role: &'a Role, index: u32| {
            let field = role.fields.get(index as usize)?;
            Some((field.name.as_str(), field.value.as_ref()?))
        };
        match *var {
            Var::Global(id) => Some((&self[id].name, &self[id].value)),
            Var::Agent(id) => Some((&self[id].name, &self[id].value)),
            Var::Object(id) => Some((&self[id].name, &self[id].value)),
            Var::Field(index) => field(role?, index),
            Var::FieldOf(role, index) => field(&self[role], index),
            Var::Local(_) | Var::Motive(_) | Var::Shared(..) => None,
        }
    }

    /// `file:line`, for messages.
    pub fn place(&self, source: Source) -> String {
        format!("{}:{}", self.files.get(source.file as usize).map_or("?", String::as_str), source.line)
    }
}
