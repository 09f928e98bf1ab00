//! Runs bhv programs inside a game.
//!
//! Load a [`Program`], bind its externs in [`Bindings`], make a [`World`], put objects on its [`Stage`], and call
//! [`World::step`] once a frame. The VM reads no clock, touches no file and has no globals: a world is a plain value,
//! and many can share one program, on any threads.

mod boundary;
mod code;
mod dispatch;
mod error;
mod host;
mod interpreter;
mod learn;
mod plan;
mod program;
mod save;
mod store;
mod trace;
mod value;
mod world;

#[doc(hidden)]
pub use error::NoticeKind;
pub use error::{Error, Notice};
pub use host::{AgentState, Description, RoleInfo, SignalInfo, VariableInfo};
pub use host::{Arguments, Bindings, Call, Data, Posted, Stage, Untyped};
pub use program::{Engine, ExternInfo, ExternKind, Program};
pub use trace::{Choice, Event, Happened, Line, Listed, Origin, Pairing, Queue, Refusal, Tracing, Why};
#[doc(hidden)]
pub use trace::{Sighting, Spot};
pub use value::{Location, Object, Text, Ticket, Value, Variant};
pub use world::{Options, World};
