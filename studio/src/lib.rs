//! What `bhvc` and the playground both do with a project: check it, test it, emit it and play it.
//!
//! Nothing here prints, reads a clock or touches a file but through its [`Workspace`](bhv_project::Workspace).

pub mod check;
pub mod emit;
pub mod play;
pub mod testing;
pub mod words;
