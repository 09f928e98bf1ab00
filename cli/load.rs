//! The steps that most commands begin with.

use crate::failure::{Failure, Outcome};
use crate::{output, render};
use bhv_project::{Compiled, Contents, Document, Workspace};
pub use bhv_studio::words::place;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct ProjectPath {
    /// A .bhv file or a project folder
    #[arg(default_value = ".", value_hint = clap::ValueHint::AnyPath)]
    pub path: PathBuf,
}

impl ProjectPath {
    pub fn open(&self) -> Outcome<Workspace> {
        Ok(Workspace::open(&self.path)?)
    }
}

/// Draws the errors and warnings, and fails if there is an error.
pub fn compile(workspace: &Workspace, contents: Contents) -> Outcome<bhv_ir::Project> {
    let Compiled { project, messages } = workspace.compile(contents);
    render::draw(workspace, &messages);
    if project.is_none() {
        mention_enclosing_project(workspace);
    }
    project.ok_or(Failure::Program)
}

/// A file that is checked on its own cannot see the rest of its project, which may be all that is wrong.
fn mention_enclosing_project(workspace: &Workspace) {
    let file = workspace.own_files().next().filter(|_| !workspace.is_folder());
    let path = file.and_then(|file| workspace.disk_path(Document::Source(file)));
    if let Some(folder) = path.and_then(bhv_project::enclosing_project) {
        let current = std::env::current_dir().unwrap_or_default();
        let shown = if folder == current { Path::new(".") } else { folder.strip_prefix(current).unwrap_or(&folder) };
        output::note(format_args!(
            "This file was read on its own. For its whole project, give the folder `{}`.",
            shown.display()
        ));
    }
}
