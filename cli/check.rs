//! `bhvc check`.

use crate::failure::{Failure, Outcome};
use crate::load::{self, ProjectPath};
use crate::output::{self, Colour, Stream, count};
use crate::render;
use bhv_project::{Contents, Unsaved, Workspace};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::time::Duration;

/// Show a project's errors and warnings
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bhvc check                          the project in the current folder
  bhvc check guard.bhv --watch        one file, again at every save
  bhvc check --module village.mod     also check every @tag against a game module
  bhvc check --format json            for other tools")]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,
    /// A Neverwinter Nights module to check tags against: a .mod file, a folder or a nasher project
    #[arg(long, value_name = "M")]
    module: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text, help = "How to show the messages")]
    format: Format,
    /// Check again whenever a file changes, until Ctrl-C
    #[arg(long)]
    watch: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people, on standard error
    Text,
    /// One object a line, on standard output
    Json,
}

pub fn run(args: Args) -> Outcome {
    let workspace = Workspace::open_with_module(&args.project.path, args.module.as_deref())?;
    if args.watch {
        watch(workspace, args.format)
    } else {
        // The process ends here, and a large module is slow to free piece by piece.
        check(&ManuallyDrop::new(workspace), args.format, Stream::Messages.is_terminal())
    }
}

fn check(workspace: &Workspace, format: Format, tell_success: bool) -> Outcome {
    workspace.module_warnings().iter().for_each(output::warning);
    match format {
        Format::Text => drop(load::compile(workspace, Contents::All)?),
        Format::Json => {
            let compiled = workspace.compile(Contents::All);
            render::json(workspace, &compiled.messages)?;
            compiled.project.ok_or(Failure::Program)?;
        }
    }
    if tell_success {
        let files = count(workspace.own_files().count(), "file");
        output::note(format_args!("{} {files}.", Stream::Messages.paint(Colour::Green, "Checked")));
    }
    Ok(())
}

/// Looks at the disk a few times a second, which unlike notifications works on every file system.
fn watch(mut workspace: Workspace, format: Format) -> Outcome {
    let mut checked = None;
    while !output::reader_has_gone() {
        let state = Some(workspace.fingerprint());
        if checked != state {
            checked = state;
            if format == Format::Text && Stream::Messages.is_terminal() {
                let _ = console::Term::stderr().clear_screen();
            }
            workspace.unreadable().iter().for_each(output::error);
            match check(&workspace, format, workspace.unreadable().is_empty()) {
                Ok(()) | Err(Failure::Program) => output::note("Watching for changes. Press Ctrl-C to stop."),
                Err(failure) => return Err(failure),
            }
        }
        std::thread::sleep(Duration::from_millis(250));
        workspace.reload(&Unsaved::new());
    }
    Ok(())
}
