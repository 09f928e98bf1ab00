//! The learned tables that a project starts from.

use crate::manifest::WrittenPath;
use crate::{Document, Message, Place, Unsaved, Workspace};

use bhv_ir::{Program, Trained};
use std::path::Path;

pub(crate) struct Tables {
    trained: Trained,
    /// The setting that names them.
    setting: Place,
    pub document: Document,
}

impl Workspace {
    pub(crate) fn read_tables(&mut self, path: &Path, setting: &WrittenPath, unsaved: &Unsaved) -> Option<Tables> {
        if !unsaved.contains_key(path) && !self.files.exists(path) {
            let text = format!("`{}` does not exist yet, so learning starts from nothing", setting.path);
            self.problems.push(Message::warning("E0807", setting.place, text).help("`bhvc train` writes it"));
            return None;
        }
        let text = self.read(path, unsaved)?;
        let document = Document::Other(self.others.len());
        let starts: Vec<usize> = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let place = |line: usize| {
            let start = starts[line - 1];
            Place::new(document, start..start + text[start..].lines().next().map_or(0, str::len))
        };
        let trained = match Trained::parse_with_warnings(&text) {
            Ok((trained, doubts)) => {
                for doubt in doubts {
                    self.problems.push(Message::warning("E0807", place(doubt.line), doubt.message));
                }
                Some(trained)
            }
            Err(error) => {
                let message = Message::error("E0806", place(error.line), error.message);
                self.problems.push(message.help("mend the line, or delete the file and run `bhvc train` again"));
                None
            }
        };
        self.others.push((path.to_owned(), text));
        trained.map(|trained| Tables { trained, setting: setting.place, document })
    }
}

impl Tables {
    /// Gives a warning for each table that no longer fits.
    pub(crate) fn apply(&self, program: &mut Program) -> Vec<Message> {
        self.trained.apply(program).into_iter().map(|text| Message::warning("E0807", self.setting, text)).collect()
    }
}
