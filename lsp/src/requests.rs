//! Each question about a document: put to `bhv-ide`, and answered in the protocol's terms.

use crate::lines::Lines;
use crate::state::{State, View};
use crate::translate;
use bhv_ide::{FileId, Runnable};
use bhv_project::Document;
use std::path::Path;
use tower_lsp::lsp_types::*;

const MOST_SYMBOLS: usize = 500;

/// Each a title, and a command that the editor carries out.
const TEST_LENSES: &[(&str, &str)] = &[("Run test", "bhv.runTest")];
const SCENE_LENSES: &[(&str, &str)] = &[("Simulate scene", "bhv.simulateScene"), ("Play scene", "bhv.playScene")];

impl View<'_> {
    fn uri(&self, file: FileId) -> Option<Url> {
        self.state.uri_of(&self.project.workspace, Document::Source(file))
    }

    /// The places come grouped by file.
    fn locations(&self, places: &[bhv_ide::Location]) -> Vec<Location> {
        let mut locations = Vec::new();
        for group in places.chunk_by(|a, b| a.file == b.file) {
            let Some(uri) = self.uri(group[0].file) else { continue };
            let lines = Lines::new(self.db.text(group[0].file));
            locations.extend(group.iter().map(|place| Location::new(uri.clone(), lines.range(place.span))));
        }
        locations
    }

    fn edit(&self, uri: &Url, edit: &bhv_ide::TextEdit) -> TextEdit {
        TextEdit::new(self.lines.range(edit.span), self.state.with_line_ends(uri, &edit.text))
    }

    pub fn completions(&self, offset: u32) -> Option<CompletionResponse> {
        let uri = self.uri(self.file)?;
        let found = bhv_ide::completions(self.db, self.file, offset);
        let range = self.lines.range(found.replaces);
        let editor = &self.state.editor;
        let item = |(rank, item): (usize, bhv_ide::Completion)| {
            let snippet = item.snippet.filter(|_| editor.snippets);
            CompletionItem {
                kind: Some(editor.completion_kind(translate::completion_kind(item.kind))),
                detail: item.detail,
                label_details: item
                    .note
                    .filter(|_| editor.completion_notes)
                    .map(|note| CompletionItemLabelDetails { detail: None, description: Some(note) }),
                documentation: item.doc.map(|doc| editor.completion.documentation(doc)),
                sort_text: Some(format!("{rank:05}")),
                filter_text: item.filter,
                insert_text_format: Some(if snippet.is_some() {
                    InsertTextFormat::SNIPPET
                } else {
                    InsertTextFormat::PLAIN_TEXT
                }),
                text_edit: Some(TextEdit::new(range, snippet.unwrap_or(item.text)).into()),
                additional_text_edits: item.import.map(|import| vec![self.edit(&uri, &import)]),
                label: item.label,
                ..CompletionItem::default()
            }
        };
        let items: Vec<CompletionItem> = found.items.into_iter().enumerate().map(item).collect();
        Some(if found.is_cut { CompletionList { is_incomplete: true, items }.into() } else { items.into() })
    }

    pub fn signature_help(&self, offset: u32) -> Option<SignatureHelp> {
        let (signature, active) = bhv_ide::signature_help(self.db, self.file, offset)?;
        let editor = &self.state.editor;
        let label = signature.to_string();
        let units = |offset: usize| label[..offset].encode_utf16().count() as u32;
        let parameters =
            signature.params.iter().zip(signature.param_ranges()).map(|(param, range)| ParameterInformation {
                label: if editor.parameter_offsets {
                    ParameterLabel::LabelOffsets([units(range.start), units(range.end)])
                } else {
                    ParameterLabel::Simple(label[range].to_owned())
                },
                documentation: param.doc.clone().map(|doc| editor.signature.documentation(doc)),
            });
        let parameters = Some(parameters.collect());
        // A number past the end marks no parameter, where none would mark the first.
        let active_parameter = Some(active.unwrap_or(signature.params.len()) as u32);
        let documentation = signature.doc.map(|doc| editor.signature.documentation(doc));
        let signatures = vec![SignatureInformation { label, documentation, parameters, active_parameter }];
        Some(SignatureHelp { signatures, active_signature: Some(0), active_parameter })
    }

    pub fn hover(&self, offset: u32) -> Option<Hover> {
        let (span, text) = bhv_ide::hover(self.db, self.file, offset)?;
        Some(Hover {
            contents: HoverContents::Markup(self.state.editor.hover.content(text)),
            range: Some(self.lines.range(span)),
        })
    }

    pub fn definitions(&self, offset: u32) -> Option<Vec<Location>> {
        Some(self.locations(&bhv_ide::definitions(self.db, self.file, offset))).filter(|found| !found.is_empty())
    }

    pub fn references(&self, offset: u32, with_declaration: bool) -> Vec<Location> {
        let mut found = bhv_ide::references(self.db, self.file, offset);
        found.retain(|reference| with_declaration || !reference.declares);
        self.locations(&found.iter().map(|reference| reference.location).collect::<Vec<_>>())
    }

    pub fn highlights(&self, offset: u32) -> Vec<DocumentHighlight> {
        let highlight = |reference: bhv_ide::Reference| DocumentHighlight {
            range: self.lines.range(reference.location.span),
            kind: Some(if reference.declares { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ }),
        };
        bhv_ide::highlights(self.db, self.file, offset).into_iter().map(highlight).collect()
    }

    pub fn prepare_rename(&self, offset: u32) -> Result<PrepareRenameResponse, String> {
        bhv_ide::prepare_rename(self.db, self.file, offset)
            .map(|span| PrepareRenameResponse::Range(self.lines.range(span)))
    }

    pub fn symbols(&self) -> Option<DocumentSymbolResponse> {
        let editor = &self.state.editor;
        let symbols = bhv_ide::symbols(self.db, self.file);
        if editor.nested_symbols {
            let nested = symbols.into_iter().map(|symbol| translate::symbol(symbol, &self.lines, editor));
            return Some(DocumentSymbolResponse::Nested(nested.collect()));
        }
        let uri = self.uri(self.file)?;
        let mut flat = Vec::new();
        let mut pending: Vec<_> = symbols.into_iter().rev().map(|symbol| (symbol, None)).collect();
        while let Some((mut symbol, container)) = pending.pop() {
            pending.extend(symbol.children.drain(..).rev().map(|child| (child, Some(symbol.name.clone()))));
            let location = Location::new(uri.clone(), self.lines.range(symbol.span));
            flat.push(translate::symbol_information(symbol, location, container, editor));
        }
        Some(DocumentSymbolResponse::Flat(flat))
    }

    pub fn folds(&self) -> Vec<FoldingRange> {
        let folds = bhv_ide::folds(self.db, self.file).into_iter().map(|fold| {
            let Range { start, end } = self.lines.range(fold.span);
            let kind = fold.is_comment.then_some(FoldingRangeKind::Comment);
            FoldingRange { start_line: start.line, end_line: end.line, kind, ..FoldingRange::default() }
        });
        folds.collect()
    }

    pub fn tokens(&self) -> SemanticTokens {
        SemanticTokens { result_id: None, data: translate::tokens(&bhv_ide::tokens(self.db, self.file), &self.lines) }
    }

    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let uri = self.uri(self.file)?;
        // What stands for half a character here must not be written back.
        if self.state.document(&uri).is_some_and(|open| open.text.has_halves()) {
            return None;
        }
        Some(bhv_ide::format(self.db, self.file)?.iter().map(|edit| self.edit(&uri, edit)).collect())
    }

    pub fn hints(&self, range: Range) -> Vec<InlayHint> {
        let span = self.lines.span(range);
        let hints = bhv_ide::hints(self.db, self.file).into_iter().filter(|hint| span.touches(hint.offset));
        let hint = |hint: bhv_ide::Hint| InlayHint {
            position: self.lines.position(hint.offset),
            label: hint.label.into(),
            kind: None,
            text_edits: None,
            tooltip: Some(hint.tooltip.into()),
            padding_left: None,
            padding_right: Some(true),
            data: None,
        };
        hints.map(hint).collect()
    }

    pub fn lenses(&self) -> Option<Vec<CodeLens>> {
        let uri = self.uri(self.file)?;
        let mut lenses = Vec::new();
        for Runnable { name, is_test, span } in bhv_ide::runnables(self.db, self.file) {
            for &(title, command) in if is_test { TEST_LENSES } else { SCENE_LENSES } {
                let arguments = vec![uri.as_str().into(), name.clone().into()];
                let command = Some(Command::new(title.into(), command.into(), Some(arguments)));
                lenses.push(CodeLens { range: self.lines.range(span), command, data: None });
            }
        }
        Some(lenses)
    }
}

impl State {
    pub fn scenes(&mut self, path: &Path) -> Option<Vec<String>> {
        self.look_at_disk();
        let workspace = &self.project_of(path)?.workspace;
        let runnables = workspace.own_files().flat_map(|file| bhv_ide::runnables(workspace.db(), file));
        Some(runnables.filter(|runnable| !runnable.is_test).map(|scene| scene.name).collect())
    }

    pub fn source(&mut self, path: &Path, name: &str) -> Option<Url> {
        self.load();
        let workspace = &self.project_of(path)?.workspace;
        self.uri_of(workspace, Document::Source(workspace.file_named(name)?))
    }

    pub fn search_symbols(&mut self, query: &str) -> Vec<SymbolInformation> {
        self.load();
        let mut found = Vec::new();
        for workspace in self.projects.iter().map(|project| &project.workspace) {
            let db = workspace.db();
            for file in db.files().filter(|&file| workspace.disk_path(Document::Source(file)).is_some()) {
                let Some(uri) = self.uri_of(workspace, Document::Source(file)) else { continue };
                let lines = Lines::new(db.text(file));
                for (symbol, container) in
                    bhv_ide::search_symbols(db, file, query).into_iter().take(MOST_SYMBOLS - found.len())
                {
                    let location = Location::new(uri.clone(), lines.range(symbol.name_span));
                    found.push(translate::symbol_information(symbol, location, container, &self.editor));
                }
            }
        }
        found
    }
}
