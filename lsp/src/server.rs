//! The protocol's methods. Each hands its work to the worker before it first waits, which is what keeps them in order.

use crate::capabilities::{capabilities, file_watching};
use crate::editor::Editor;
use crate::state::{State, View, disk_path};
use crate::worker::Worker;
use tokio::sync::mpsc::UnboundedReceiver;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

/// The protocol's code for a request that is well formed but cannot be carried out.
const REQUEST_FAILED: i64 = -32803;

pub struct Backend {
    client: Client,
    worker: Worker,
    can_watch_files: std::sync::OnceLock<bool>,
}

impl Backend {
    pub fn new(client: Client, worker: Worker, mut reports: UnboundedReceiver<PublishDiagnosticsParams>) -> Backend {
        let publisher = client.clone();
        tokio::spawn(async move {
            while let Some(report) = reports.recv().await {
                publisher.publish_diagnostics(report.uri, report.diagnostics, report.version).await;
            }
        });
        Backend { client, worker, can_watch_files: Default::default() }
    }

    /// `bhv/project`: the path to give `bhvc` for the project that a document is in.
    pub async fn project(&self, document: TextDocumentIdentifier) -> Result<Option<String>> {
        self.worker.ask(move |state| state.project_path(&disk_path(&document.uri))).await
    }

    /// `bhv/scenes`: the names of that project's scenes.
    pub async fn scenes(&self, document: TextDocumentIdentifier) -> Result<Option<Vec<String>>> {
        self.worker.ask(move |state| state.scenes(&disk_path(&document.uri))).await
    }

    /// `bhv/source`: where the file is that a trace of that project calls `name`.
    pub async fn source(&self, params: serde_json::Value) -> Result<Option<Url>> {
        let uri = params["uri"].as_str().and_then(|uri| Url::parse(uri).ok());
        let asked = uri.zip(params["name"].as_str().map(str::to_owned));
        let (uri, name) = asked.ok_or_else(|| Error::invalid_params("it takes a `uri` and a `name`"))?;
        self.worker.ask(move |state| state.source(&disk_path(&uri), &name)).await
    }

    /// The answer is `None` for a document that is in no project.
    async fn about<T: Send + 'static>(
        &self,
        document: TextDocumentIdentifier,
        question: impl FnOnce(&View) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.worker.ask(move |state| question(&state.view(&document.uri)?)).await
    }

    async fn at<T: Send + 'static>(
        &self,
        place: TextDocumentPositionParams,
        question: impl FnOnce(&View, u32) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.about(place.text_document, move |view| question(view, view.lines.offset(place.position))).await
    }
}

fn refusal(reason: String) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: reason.into(), data: None }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let editor = Editor::new(&params.capabilities);
        let capabilities = capabilities(&editor);
        let folders = params.workspace_folders.filter(|folders| !folders.is_empty());
        let roots = folders.map_or(Vec::from_iter(params.root_uri), |all| all.into_iter().map(|it| it.uri).collect());
        self.can_watch_files.get_or_init(|| editor.watches_files);
        self.worker.tell(move |state| {
            state.roots = roots.iter().map(disk_path).filter(|root| root.is_absolute()).collect();
            state.editor = editor;
        });
        let server_info = Some(ServerInfo { name: "bhv".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        Ok(InitializeResult { capabilities, server_info })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.worker.tell(State::disk_changed);
        if self.can_watch_files.get() == Some(&true)
            && self.client.register_capability(vec![file_watching()]).await.is_err()
        {
            self.worker.tell(|state| state.editor.watches_files = false);
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        self.worker.tell(move |state| state.open(uri, version, text));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        self.worker.edit(move |state| state.change(&uri, version, params.content_changes));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.worker.tell(move |state| state.close(&params.text_document.uri));
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.worker.tell(State::saved);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.worker.tell(move |state| {
            if params.changes.iter().any(|change| change.uri.to_file_path().is_ok_and(|path| state.may_matter(&path))) {
                state.disk_changed();
            }
        });
    }

    async fn did_change_configuration(&self, _: DidChangeConfigurationParams) {}

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.worker.tell(move |state| {
            state.roots.retain(|root| !params.event.removed.iter().any(|folder| disk_path(&folder.uri) == *root));
            state.roots.extend(
                params.event.added.iter().map(|folder| disk_path(&folder.uri)).filter(|root| root.is_absolute()),
            );
            state.disk_changed();
        });
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.at(params.text_document_position, |view, offset| view.completions(offset)).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.at(params.text_document_position_params, |view, offset| view.signature_help(offset)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.at(params.text_document_position_params, |view, offset| view.hover(offset)).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.at(params.text_document_position_params, |view, offset| Some(view.definitions(offset)?.into())).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let with_declaration = params.context.include_declaration;
        self.at(params.text_document_position, move |view, offset| Some(view.references(offset, with_declaration)))
            .await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        self.at(params.text_document_position_params, |view, offset| Some(view.highlights(offset))).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.at(params, |view, offset| Some(view.prepare_rename(offset))).await?.transpose().map_err(refusal)
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.worker
            .ask(move |state| state.rename(&params.text_document_position, &params.new_name))
            .await?
            .map_err(refusal)
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.about(params.text_document, |view| view.symbols()).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.worker.ask(move |state| Some(state.search_symbols(&params.query))).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.about(params.text_document, |view| Some(view.folds())).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.about(params.text_document, |view| Some(view.tokens().into())).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.about(params.text_document, |view| view.formatting()).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.about(params.text_document, move |view| Some(view.hints(params.range))).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.about(params.text_document, |view| view.lenses()).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let is_wanted = params.context.only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX));
        let fixes = move |state: &mut State| {
            (is_wanted && state.editor.code_actions).then(|| state.quick_fixes(&params.text_document.uri, params.range))
        };
        self.worker.ask(fixes).await
    }
}
