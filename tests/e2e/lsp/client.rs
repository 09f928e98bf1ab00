//! Plays the editor, over the real server's standard input and output.

use crate::support::Folder;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Only so that a server that never answers fails the test, and does not hang it.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub folder: Folder,
    pub server: Child,
    messages: Receiver<Value>,
    last_id: u64,
    /// The open documents' versions and texts, by name.
    documents: HashMap<String, (i64, String)>,
    /// The latest report on each file, by its decoded URI.
    reports: HashMap<String, Value>,
}

pub fn decoded(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    parts.for_each(|part| {
        bytes.extend([u8::from_str_radix(&part[..2], 16).unwrap()].into_iter().chain(part[2..].bytes()))
    });
    // VS Code takes a drive's letter in either case.
    if bytes.get("file:///c".len()) == Some(&b':') {
        bytes["file:///".len()].make_ascii_lowercase();
    }
    String::from_utf8(bytes).unwrap()
}

pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

pub fn offset(text: &str, wanted: &Value) -> usize {
    let line = wanted["line"].as_u64().unwrap() as usize;
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    (start..=text.len()).find(|&at| text.is_char_boundary(at) && position(text, at) == *wanted).unwrap()
}

pub fn edited(text: &str, edits: &Value) -> String {
    let range = |edit: &Value| offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
    let mut edits: Vec<_> =
        edits.as_array().unwrap().iter().map(|edit| (range(edit), edit["newText"].as_str().unwrap())).collect();
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = text.to_owned();
    edits.into_iter().for_each(|(range, new)| text.replace_range(range, new));
    text
}

impl Editor {
    /// With the folder open, and reporting changes on disk itself.
    pub fn on(files: &[(&str, &str)]) -> Editor {
        Editor::start(Folder::with(files), true, true)
    }

    pub fn start(folder: Folder, opens_folder: bool, watches_files: bool) -> Editor {
        let formats = ["markdown", "plaintext"];
        let capabilities = json!({
            "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": watches_files } },
            "textDocument": {
                "hover": { "contentFormat": formats },
                "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
            },
        });
        Editor::able_to(capabilities, folder, opens_folder.then_some(""))
    }

    /// `root` is the folder that it has open, within `folder`.
    pub fn able_to(capabilities: Value, folder: Folder, root: Option<&str>) -> Editor {
        let mut command = folder.command(&["lsp"]);
        command.envs(["XDG_CACHE_HOME", "LOCALAPPDATA"].map(|name| (name, folder.path(".cache"))));
        command.stdin(Stdio::piped()).stderr(Stdio::inherit());
        let mut server = command.spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            loop {
                let headers: Vec<_> =
                    output.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let Some(length) = headers.iter().find_map(|line| line.strip_prefix("Content-Length: ")) else {
                    return;
                };
                let _ = sender.send(serde_json::from_reader(output.by_ref().take(length.parse().unwrap())).unwrap());
            }
        });
        let mut editor =
            Editor { folder, server, messages, last_id: 0, documents: HashMap::new(), reports: HashMap::new() };
        editor.request(
            "initialize",
            json!({ "rootUri": root.map(|root| editor.uri(root)), "capabilities": capabilities }),
        );
        editor.notify("initialized", json!({}));
        editor
    }

    /// As VS Code writes it, which on Windows is `file:///c%3A/`.
    pub fn uri(&self, name: &str) -> String {
        if name.starts_with("untitled:") || name.starts_with("file:") {
            return name.into();
        }
        let mut path = self.folder.path(name).display().to_string().replace('\\', "/");
        path[..1].make_ascii_lowercase();
        let escape = |byte: u8| {
            if byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte) {
                char::from(byte).into()
            } else {
                format!("%{byte:02X}")
            }
        };
        format!("file:///{}", path.trim_matches('/').bytes().map(escape).collect::<String>())
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_body(message.to_string().as_bytes());
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    pub fn receive(&mut self) -> Value {
        let message =
            self.messages.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no more came after {:#?}", self.reports));
        if message["method"] == "textDocument/publishDiagnostics" {
            self.reports.insert(decoded(message["params"]["uri"].as_str().unwrap()), message["params"].clone());
        } else if message["method"].is_string() && !message["id"].is_null() {
            self.send(json!({ "id": message["id"], "result": null }));
        }
        message
    }

    /// The whole response, which may hold an error.
    pub fn attempt(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({ "id": id, "method": method, "params": params }));
        std::iter::repeat_with(|| self.receive())
            .find(|message| message["id"] == id && message["method"].is_null())
            .unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let response = self.attempt(method, params.clone());
        assert!(response["error"].is_null(), "{method} {params}: {response}");
        response["result"].clone()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.documents.insert(name.into(), (1, text.into()));
        let document = json!({ "uri": self.uri(name), "languageId": "bhv", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn text(&self, name: &str) -> &str {
        &self.documents[name].1
    }

    pub fn edit(&mut self, name: &str, range: std::ops::Range<usize>, new: &str) {
        let uri = self.uri(name);
        let (version, text) = self.documents.get_mut(name).unwrap();
        let change =
            json!({ "range": { "start": position(text, range.start), "end": position(text, range.end) }, "text": new });
        text.replace_range(range, new);
        *version += 1;
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] });
        self.notify("textDocument/didChange", params);
    }

    /// The parameters of a request at an offset, with all that any sort of request needs besides.
    pub fn params(&self, name: &str, offset: usize) -> Value {
        let at = position(self.text(name), offset);
        json!({
            "textDocument": { "uri": self.uri(name) },
            "position": at,
            "range": { "start": position("", 0), "end": position(self.text(name), self.text(name).len()) },
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
            "options": { "tabSize": 4, "insertSpaces": true },
            "newName": "Renamed",
        })
    }

    /// Asks at the `$` in `around`, a piece of the document.
    pub fn ask(&mut self, method: &str, name: &str, around: &str) -> Value {
        let offset = self.text(name).find(&around.replace('$', "")).expect(around) + around.find('$').unwrap();
        self.request(&format!("textDocument/{method}"), self.params(name, offset))
    }

    /// Waits for a report on the file's present version that passes the test.
    pub fn diagnostics_when(&mut self, name: &str, test: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let uri = decoded(&self.uri(name));
        let version = self.documents.get(name).map(|(version, _)| *version);
        loop {
            let report = self.reports.get(&uri).filter(|report| report["version"].as_i64() == version);
            match report.map(|report| report["diagnostics"].as_array().unwrap()) {
                Some(diagnostics) if test(diagnostics) => return diagnostics.clone(),
                _ => self.receive(),
            };
        }
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.diagnostics_when(name, |_| true)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
