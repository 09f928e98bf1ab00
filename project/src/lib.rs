//! Reads a bhv project from disk and compiles it.
//!
//! A game that compiles its behaviours itself uses [`compile_project`] or [`compile_files`]. The hidden items serve
//! `bhvc` and the language server, and may change in any release.

mod duration;
mod editing;
mod file_system;
mod files;
mod game;
#[doc(hidden)]
pub mod gettext;
mod languages;
mod libraries;
mod manifest;
mod message;
mod module;
mod staging;
mod trained;
mod workspace;

#[cfg(test)]
mod tests;

pub use game::{Compilation, CompilerMessage, SourcePlace, compile_files, compile_project};
#[doc(hidden)]
pub use {
    duration::parse_duration,
    editing::Edits,
    file_system::{Disk, FileKind, FileSystem, MemoryFiles},
    files::{MANIFEST, Unreadable, enclosing_project, is_source, read_text},
    message::{Document, Message, Place, line_and_column},
    staging::tags_left_out,
    workspace::{Compiled, Contents, Unsaved, Workspace},
};

use bhv_grammar::Explanation;
use std::path::Path;

/// Every code that reading and compiling a project can give.
#[doc(hidden)]
pub fn explanations() -> impl Iterator<Item = Explanation> {
    let own = Explanation::all_in(include_str!("explanations.md"));
    bhv_grammar::explanations().chain(bhv_compiler::explanations()).chain(own)
}

/// Compiles a `.bhv` file or a project folder, with its scenes and tests. An error is ready to print.
pub fn compile_path(path: impl AsRef<Path>) -> Result<bhv_ir::Project, String> {
    let workspace = Workspace::open(path.as_ref()).map_err(|unreadable| unreadable.to_string())?;
    let mut project = workspace.compile_plainly(Contents::All)?;
    project.scenes.iter_mut().for_each(|scene| workspace.set_stage(&project.program, scene, &[]));
    Ok(project)
}

/// Compiles one file's text, called `main.bhv`, with its scenes and tests. An error is ready to print.
pub fn compile_source(text: &str) -> Result<bhv_ir::Project, String> {
    Workspace::from_text("main.bhv", text).compile_plainly(Contents::All)
}
