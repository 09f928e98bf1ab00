//! What the VM tells a host when something is wrong.

use crate::{Object, Text};
use std::fmt;

/// A call that was refused. It changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A bundle, save or table that is damaged, of another kind or from a newer version.
    Unreadable(String),
    /// One line for each extern that is missing or bound with other types.
    Externs(Vec<String>),
    /// The program has nothing of that name.
    UnknownName(String),
    /// A value of the wrong type, or out of range.
    WrongValue(String),
    /// The handle is of an object that has been removed.
    Gone,
    NotAnAgent,
    AlreadyAnAgent,
    /// The JIT is not in this build, or does not run on this machine.
    NoJit(String),
    /// A documented limit was reached.
    Limit(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Unreadable(message) | Error::UnknownName(message) => f.write_str(message),
            Error::WrongValue(message) | Error::Limit(message) => f.write_str(message),
            Error::Externs(lines) => write!(f, "the host does not match the program:\n  {}", lines.join("\n  ")),
            Error::Gone => f.write_str("that object has been removed, or never existed"),
            Error::NotAnAgent => f.write_str("that object is not an agent (a spawn takes effect in the next step)"),
            Error::AlreadyAnAgent => f.write_str("that object is already an agent; despawn it first"),
            Error::NoJit(why) => write!(f, "the JIT cannot be used ({why}); use the interpreter"),
        }
    }
}

impl std::error::Error for Error {}

/// A run-time warning, or something that did not survive an edit to the program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// The agent concerned, if there is one.
    pub who: Option<Object>,
    #[doc(hidden)]
    pub kind: NoticeKind,
    pub message: String,
}

/// What a notice is about, for bhv's own tools.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoticeKind {
    /// The program uses this tag, and no object has ever had it.
    MissingTag(Text),
    /// An object that a role was given as an argument has been removed.
    ArgumentRemoved,
    /// Something in a save did not survive an edit to the program.
    Lost,
    /// A later version may give these kinds of their own.
    Other,
}

impl Notice {
    pub(crate) fn lost(who: Option<Object>, message: String) -> Notice {
        Notice { who, kind: NoticeKind::Lost, message }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
