//! `bhvc fmt`.

use crate::failure::{Failure, Outcome};
use crate::load::ProjectPath;
use crate::output::{self, count};
use crate::render;
use crate::staged::{self, Staged};
use bhv_grammar::MAX_FILE_BYTES;
use bhv_project::{Disk, Document, Message, Place, read_text};

/// Lay out a project's files in the one standard way
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bhvc fmt
  bhvc fmt guard.bhv --check

A file keeps its encoding and line ends. One with a syntax error, or that would grow past the size
limit, is left alone.")]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,
    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args) -> Outcome {
    let workspace = args.project.open()?;
    let mut changed = Vec::new();
    let mut errors = Vec::new();
    for document in workspace.own_files().map(Document::Source) {
        let Some(path) = workspace.disk_path(document) else { continue };
        let bhv_files::TypedText { text, style, .. } = read_text(&Disk, path)?;
        match bhv_grammar::format(&text) {
            Ok(formatted) if formatted == text => {}
            Ok(formatted) => {
                let bytes = style.encode(&formatted);
                // The limit holds on the disk, and again once the text is decoded.
                if bytes.len().max(formatted.len()) > MAX_FILE_BYTES {
                    errors.push(too_large(document));
                } else {
                    changed.push((path, bytes));
                }
            }
            Err(found) => errors.extend(found.into_iter().map(|error| Message {
                help: error.help,
                ..Message::error(error.code, Place { document, span: error.span }, error.message)
            })),
        }
    }
    render::draw(&workspace, &errors);
    if args.check {
        changed.iter().try_for_each(|(path, _)| output::print(path.display()))?;
    } else {
        staged::commit(changed.iter().map(|(path, bytes)| Staged::holding(path, bytes)).collect::<Outcome<_>>()?)?;
    }
    match (count(changed.len(), "file"), args.check) {
        _ if changed.is_empty() => {}
        (files, true) => output::note(format_args!("`bhvc fmt` would change {files}.")),
        (files, false) => output::note(format_args!("Formatted {files}.")),
    }
    if errors.is_empty() && (changed.is_empty() || !args.check) { Ok(()) } else { Err(Failure::Program) }
}

fn too_large(document: Document) -> Message {
    let text = format!("this file is left as it is: laid out, it would pass the limit of {} MB", MAX_FILE_BYTES >> 20);
    Message::error("E0029", Place { document, span: Default::default() }, text).help("split it into several files")
}
