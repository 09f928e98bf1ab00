//! The playground's WebAssembly: JSON requests in, JSON answers out. `page/engine/protocol.ts` is the other side.

mod editor;
mod exports;
mod problems;
mod suite;
mod utf16;
mod world;

use bhv_project::{Contents, MemoryFiles, Unsaved, Workspace, gettext, read_text};
use bhv_studio::emit::{self, ScriptOptions, Target};
use editor::View;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;
use suite::Suite;
use world::World;

#[derive(Deserialize)]
struct Request {
    /// The whole project, if it has changed since the last request.
    files: Option<Vec<File>>,
    #[serde(flatten)]
    question: Question,
}

#[derive(Deserialize, serde::Serialize)]
struct File {
    name: String,
    text: String,
}

/// Every offset counts UTF-16 units, as JavaScript does.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Question {
    Check,
    Colours { file: String },
    Complete { file: String, at: u32 },
    Hover { file: String, at: u32 },
    Signature { file: String, at: u32 },
    Definition { file: String, at: u32 },
    Format { file: String },
    Source { file: String },
    Explain { code: String },
    Decode { name: String, bytes: Vec<u8> },
    Emit { name: String, target: Download, language: Option<String> },
    Tests,
    Test { index: usize },
    Watch { index: usize },
    Start { language: Option<String> },
    Exchange { request: Value },
    Trace,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Download {
    Nwscript,
    Bundle,
}

/// An error is a sentence for the author.
type Answer = Result<Value, String>;

const MEND_FIRST: &str = "The program has errors. Mend those first.";

struct Playground {
    workspace: Workspace,
    /// Compiled when it is first wanted after an edit.
    suite: Option<Suite>,
    world: Option<World>,
}

impl Playground {
    fn new() -> Playground {
        let workspace = Workspace::unloaded_in(MemoryFiles::default(), Path::new(""), true);
        Playground { workspace, suite: None, world: None }
    }

    fn set_files(&mut self, files: Vec<File>) {
        self.workspace.set_file_system(MemoryFiles::from_iter(files.into_iter().map(|file| (file.name, file.text))));
        if self.workspace.db().is_worn() {
            self.workspace.forget_sources();
        }
        self.workspace.reload(&Unsaved::new());
        self.suite = None;
    }

    fn answer(&mut self, request: Request) -> Answer {
        let is_edited = request.files.map(|files| self.set_files(files)).is_some();
        if let Some(world) = self.world.as_mut().filter(|_| is_edited) {
            world.note_edit();
        }
        let workspace = &mut self.workspace;
        let view = |file: &str, ask: &dyn Fn(View) -> Option<Value>| Ok(View::of(workspace, file).and_then(ask).into());
        match request.question {
            Question::Colours { file } => view(&file, &|view| Some(view.colours())),
            Question::Complete { file, at } => view(&file, &|view| Some(view.completions(at))),
            Question::Hover { file, at } => view(&file, &|view| view.hover(at)),
            Question::Signature { file, at } => view(&file, &|view| view.signature(at)),
            Question::Definition { file, at } => view(&file, &|view| view.definition(at)),
            Question::Format { file } => view(&file, &|view| view.format()),
            Question::Source { file } => view(&file, &|view| Some(view.text().into())),
            Question::Check => Ok(problems::check(workspace)),
            Question::Explain { code } => Ok(bhv_studio::check::explanation(&code).map(|it| it.to_string()).into()),
            Question::Decode { name, bytes } => decode(&name, bytes),
            Question::Emit { name, target, language } => download(workspace, &name, target, language.as_deref()),
            Question::Tests => Ok(Suite::kept_in(&mut self.suite, workspace)?.names()),
            Question::Test { index } => Suite::kept_in(&mut self.suite, workspace)?.run(index, workspace),
            Question::Watch { index } => Suite::kept_in(&mut self.suite, workspace)?.page(index, workspace),
            Question::Start { language } => {
                self.world = None;
                Ok(self.world.insert(World::start(workspace, language.as_deref())?).page().into())
            }
            Question::Exchange { request } => Ok(self.world.as_mut().ok_or(NO_WORLD)?.exchange(request, workspace)),
            Question::Trace => self.world.as_ref().ok_or(NO_WORLD)?.trace().map(Value::from),
        }
    }
}

const NO_WORLD: &str = "Nothing is being played.";

/// Reads a file as `bhvc` would.
fn decode(name: &str, bytes: Vec<u8>) -> Answer {
    let path = Path::new(name);
    let is_translation = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("po"));
    let read = if is_translation { gettext::read } else { read_text };
    let typed = read(&MemoryFiles::from_iter([(path, bytes)]), path);
    let typed = typed.map_err(|unreadable| format!("`{name}` cannot be opened: {}.", unreadable.reason))?;
    let doubt = typed.guess.map(|guess| format!("`{name}` {guess}. Check that its letters look right."));
    Ok(json!({ "text": typed.text, "doubt": doubt }))
}

fn download(workspace: &Workspace, name: &str, download: Download, language: Option<&str>) -> Answer {
    let program = workspace.compile(Contents::Game).project.ok_or(MEND_FIRST)?.program;
    let target = match download {
        Download::Nwscript => Target::NwScript(ScriptOptions { trace: false, language }),
        Download::Bundle => Target::Bundle,
    };
    Ok(match emit::files(workspace, name, &program, target) {
        Ok(files) => {
            let files: Value = files.iter().map(|file| json!({ "name": file.name, "bytes": file.contents })).collect();
            json!({ "files": files })
        }
        Err(messages) => json!({ "problems": problems::shown(workspace, &messages) }),
    })
}
