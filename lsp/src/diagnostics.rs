//! Errors and warnings for the editor.

use crate::lines::Lines;
use crate::state::State;
use bhv_project::{Document, Message, Workspace};
use std::collections::HashMap;
use tower_lsp::lsp_types::*;

/// More would only slow the editor down.
const MOST_IN_A_FILE: usize = 1000;

/// What the editor was last told about a document, and for which version of it.
pub type Published = (Option<i32>, Vec<Diagnostic>);

impl State {
    /// The reports that differ from the last ones. If an edit comes meanwhile, the check is put off until after it.
    pub fn changed_diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        self.load();
        for project in &self.projects {
            if self.edit_waiting.guard(project.workspace.db(), || project.messages()).is_none() {
                self.needs_publishing = true;
                return Vec::new();
            }
        }
        let mut now: HashMap<Url, Vec<Diagnostic>> =
            self.documents.values().map(|open| (open.uri.clone(), Vec::new())).collect();
        for project in &self.projects {
            let workspace = &project.workspace;
            let mut by_document: HashMap<Document, Vec<&Message>> = HashMap::new();
            for message in project.messages() {
                by_document.entry(message.place.document).or_default().push(message);
            }
            for (document, messages) in by_document {
                let Some(uri) = self.uri_of(workspace, document) else { continue };
                let lines = Lines::new(workspace.text(document));
                let found =
                    messages.iter().take(MOST_IN_A_FILE).map(|message| self.diagnostic(workspace, &lines, message));
                // A library's mistakes are found by every project that uses it.
                let known = now.entry(uri).or_default();
                let new: Vec<Diagnostic> = found.filter(|diagnostic| !known.contains(diagnostic)).collect();
                known.extend(new);
            }
            for unreadable in workspace.unreadable() {
                let Some(uri) = self.uri_of_path(&unreadable.path) else { continue };
                let diagnostic =
                    Diagnostic::new_simple(Range::default(), format!("cannot be read: {}", unreadable.reason));
                now.insert(uri, vec![Diagnostic { severity: Some(DiagnosticSeverity::ERROR), ..diagnostic }]);
            }
        }

        let gone = self.published.extract_if(|uri, _| !now.contains_key(uri));
        let mut reports: Vec<_> = gone.map(|(uri, _)| PublishDiagnosticsParams::new(uri, Vec::new(), None)).collect();
        for (uri, diagnostics) in now {
            let current = (self.document(&uri).map(|open| open.version), diagnostics);
            if self.published.get(&uri) != Some(&current) {
                reports.push(PublishDiagnosticsParams::new(uri.clone(), current.1.clone(), current.0));
                self.published.insert(uri, current);
            }
        }
        reports
    }

    pub fn diagnostic(&self, workspace: &Workspace, lines: &Lines, message: &Message) -> Diagnostic {
        let related = message.labels.iter().filter(|_| self.editor.related_information).filter_map(|(place, text)| {
            let range = Lines::new(workspace.text(place.document)).range(place.span);
            let location = Location::new(self.uri_of(workspace, place.document)?, range);
            Some(DiagnosticRelatedInformation { location, message: text.clone() })
        });
        Diagnostic {
            range: lines.range(message.place.span),
            severity: Some(if message.is_error() { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
            code: Some(NumberOrString::String(message.code.into())),
            source: Some("bhv".into()),
            message: message.help.iter().fold(message.text.clone(), |text, help| format!("{text}\nhelp: {help}")),
            related_information: Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty()),
            ..Diagnostic::default()
        }
    }
}
