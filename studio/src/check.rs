//! A project's mistakes, as a page that plays it is told them, and what their codes mean.

use bhv_grammar::Explanation;
use bhv_project::{Compiled, Contents, Document, Workspace, line_and_column};
use bhv_sandbox::play::{Mistake, Trial};

const MOST_ERRORS: usize = 200;

/// With its scenes and tests.
pub fn compile(workspace: &Workspace) -> Result<Trial, Vec<Mistake>> {
    if !workspace.unreadable().is_empty() {
        return Err(workspace.unreadable().iter().map(Mistake::nowhere).collect());
    }
    let Compiled { project, messages } = workspace.compile(Contents::All);
    // The errors if there are any, and else the warnings.
    let wanted = messages.into_iter().filter(|message| message.is_error() == project.is_none());
    let mistakes = wanted.map(|message| {
        let document = message.place.document;
        Mistake {
            file: match document {
                Document::Source(file) => workspace.db().path(file).to_owned(),
                Document::Other(_) => workspace.display_path(document),
            },
            line: line_and_column(workspace.text(document), message.place.span.start).0 as u32,
            message: message.text,
            help: message.help,
        }
    });
    let mut mistakes: Vec<Mistake> = mistakes.collect();
    match project {
        Some(project) => Ok(Trial { project, warnings: mistakes }),
        None => {
            mistakes.truncate(MOST_ERRORS);
            Err(mistakes)
        }
    }
}

pub fn explanation(code: &str) -> Option<Explanation> {
    let mut all = bhv_project::explanations().chain(Explanation::all_in(bhv_nwscript::EXPLANATIONS));
    all.find(|known| known.code == code)
}
