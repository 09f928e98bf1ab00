//! Quick fixes and renames. Each is tried on the project before the editor hears of it.

use crate::lines::Lines;
use crate::state::State;
use bhv_project::{Edits, Workspace};
use std::collections::HashMap;
use tower_lsp::lsp_types::*;

/// Trying a fix takes two checks.
const MOST_TRIED: usize = 8;

impl State {
    /// The fixes for the messages on the lines of the range, those at the range itself first.
    pub fn quick_fixes(&mut self, uri: &Url, range: Range) -> Vec<CodeActionOrCommand> {
        self.load();
        let path = self.path_of(uri);
        let document_in = |workspace: &Workspace| {
            workspace.documents().find(|&document| workspace.disk_path(document) == Some(&path))
        };
        let mut projects = self.projects.iter().enumerate();
        let Some((index, document)) = projects.find_map(|(index, it)| Some((index, document_in(&it.workspace)?)))
        else {
            return Vec::new();
        };
        let project = &mut self.projects[index];
        let lines = Lines::new(project.workspace.text(document));
        let mut near = Vec::new();
        for (number, message) in project.messages().iter().enumerate() {
            if message.place.document == document && message.fix.is_some() {
                let at = lines.range(message.place.span);
                let is_near = at.start.line <= range.end.line && range.start.line <= at.end.line;
                near.extend(is_near.then_some((number, at.start <= range.end && range.start <= at.end)));
            }
        }
        near.sort_by_key(|&(_, is_at_range)| !is_at_range);
        near.truncate(MOST_TRIED);
        near.retain(|&(number, _)| project.is_mended_by_its_fix(number));

        let project = &self.projects[index];
        let lines = Lines::new(project.workspace.text(document));
        let action = |(number, is_at_range): (usize, bool)| {
            let message = &project.messages()[number];
            let fix = message.fix.clone()?;
            Some(CodeActionOrCommand::CodeAction(CodeAction {
                title: fix.title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![self.diagnostic(&project.workspace, &lines, message)]),
                edit: Some(self.workspace_edit(&project.workspace, vec![(document, fix.edits)])?),
                is_preferred: Some(is_at_range),
                ..CodeAction::default()
            }))
        };
        near.into_iter().filter_map(action).collect()
    }

    pub fn rename(&mut self, place: &TextDocumentPositionParams, name: &str) -> Result<Option<WorkspaceEdit>, String> {
        // An edit to a file that is not open must fit what is on the disk now.
        self.look_at_disk();
        let Some(view) = self.view(&place.text_document.uri) else { return Ok(None) };
        let offset = view.lines.offset(place.position);
        let old = bhv_ide::prepare_rename(view.db, view.file, offset)?;
        let old = view.db.text(view.file)[old.range()].trim_start_matches('@').to_owned();
        let in_source = bhv_ide::rename(view.db, view.file, offset, name)?;
        let index = view.index;
        let workspace = &mut self.projects[index].workspace;
        let edits = workspace.complete_rename(&old, in_source, &self.unsaved)?;

        let by_path =
            edits.iter().filter_map(|(it, edits)| Some((workspace.disk_path(*it)?.to_owned(), edits.clone())));
        let by_path: Vec<_> = by_path.collect();
        for (_, other) in self.projects.iter_mut().enumerate().filter(|(other, _)| *other != index) {
            if let Some(error) = other.workspace.error_after(&by_path) {
                return Err(format!("The project `{}` uses this one, and would say: {error}.", other.workspace.name()));
            }
        }
        Ok(self.workspace_edit(&self.projects[index].workspace, edits))
    }

    /// An editor that can will refuse it, should a document have changed meanwhile.
    fn workspace_edit(&self, workspace: &Workspace, edits: Edits) -> Option<WorkspaceEdit> {
        let mut changes: Vec<(Url, Vec<TextEdit>)> = Vec::new();
        for (document, edits) in edits {
            let uri = self.uri_of(workspace, document)?;
            let lines = Lines::new(workspace.text(document));
            let edits = edits.iter().map(|it| TextEdit::new(lines.range(it.span), self.with_line_ends(&uri, &it.text)));
            changes.push((uri.clone(), edits.collect()));
        }
        if !self.editor.versioned_edits {
            return Some(WorkspaceEdit::new(HashMap::from_iter(changes)));
        }
        let versioned = |(uri, edits): (Url, Vec<TextEdit>)| TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier {
                version: self.document(&uri).map(|open| open.version),
                uri,
            },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        };
        let document_changes = Some(DocumentChanges::Edits(changes.into_iter().map(versioned).collect()));
        Some(WorkspaceEdit { document_changes, ..WorkspaceEdit::default() })
    }
}
