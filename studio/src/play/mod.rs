//! What stands behind the page of `bhvc play`: the play, its record, and the sources that it follows.

mod desk;

pub use desk::Desk;

use bhv_project::{Unsaved, Workspace};
use bhv_replay::{Live, PageOptions, Replay, Seen};
use bhv_sandbox::Line;
use bhv_sandbox::play::{Answer, Command, Play};
use serde_json::{Value, json};
use std::io;
use std::path::Path;

/// What differs between a terminal and a browser.
pub trait Host {
    fn load(&self, program: bhv_ir::Program) -> Result<bhv_vm::Program, bhv_vm::Error>;

    /// Which of the game module's areas are played. None stands for all.
    fn areas(&self, _: &Workspace) -> Vec<usize> {
        Vec::new()
    }

    /// Adds a file to the project, or fails with [`io::ErrorKind::AlreadyExists`].
    fn create(&mut self, workspace: &Workspace, path: &Path, text: &str) -> io::Result<()>;

    /// The trace begins again, from time 0.
    fn begin_trace(&mut self) {}

    fn trace(&mut self, _: &Line) {}
}

pub struct Table {
    play: Play,
    /// Of the sources, as they were last compiled.
    fingerprint: u64,
    replay: Replay,
    /// Which of the play's histories the replay is of.
    history: Option<u32>,
    /// The paths and texts of the program that is running.
    sources: Vec<(String, String)>,
}

fn sources_of(workspace: &Workspace) -> impl Iterator<Item = (&str, &str)> {
    let db = workspace.db();
    db.files().map(|file| (db.path(file), db.text(file)))
}

/// Lets the page show the project's lines.
pub fn add_sources(replay: &mut Replay, workspace: &Workspace) {
    for (path, text) in sources_of(workspace) {
        replay.source(path, text);
    }
}

impl Table {
    /// The play is of the desk's sources as they now are.
    pub fn new(play: Play, desk: &mut Desk) -> Table {
        let fingerprint = desk.workspace.fingerprint();
        let mut table = Table { play, fingerprint, replay: Replay::new(), history: None, sources: Vec::new() };
        table.show_sources(desk.workspace);
        table.record(desk.host);
        table
    }

    fn show_sources(&mut self, workspace: &Workspace) {
        self.sources = sources_of(workspace).map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
        add_sources(&mut self.replay, workspace);
    }

    fn record(&mut self, host: &mut dyn Host) {
        if self.history != Some(self.play.history()) {
            self.history = Some(self.play.history());
            self.replay = Replay::new();
            for (path, text) in &self.sources {
                self.replay.source(path, text);
            }
            host.begin_trace();
        }
        for line in self.play.take_trace() {
            self.replay.append(&line.0);
            host.trace(&line);
        }
        self.replay.end_at(self.play.time() as f64 / 1000.0);
    }

    /// Goes on with the sources as the workspace last read them. False if they are as they were, or have errors.
    pub fn take_edits(&mut self, desk: &mut Desk) -> bool {
        let fingerprint = desk.workspace.fingerprint();
        if std::mem::replace(&mut self.fingerprint, fingerprint) == fingerprint {
            return false;
        }
        let is_taken = match desk.edition() {
            Ok(edition) => self.play.reload(edition),
            Err(mistakes) => {
                self.play.refuse_edit(mistakes);
                false
            }
        };
        if is_taken {
            self.show_sources(desk.workspace);
        }
        self.record(desk.host);
        is_taken
    }

    /// As [`Play::follow_scene`].
    pub fn follow_scene(&mut self, desk: &mut Desk) {
        self.play.follow_scene(desk);
        self.record(desk.host);
    }

    pub fn page(&self, title: String) -> String {
        self.replay.page(&PageOptions { title, live: Some(Live::Play) }).html
    }

    /// Answers the page: `LiveRequest` and `LiveReply` in its `protocol.d.ts`.
    pub fn exchange(&mut self, request: Value, desk: &mut Desk) -> Value {
        let Value::Object(mut request) = request else { return json!({ "error": "A request is a JSON object." }) };
        let commands = match request.remove("commands") {
            Some(Value::Array(commands)) => commands,
            None | Some(Value::Null) => Vec::new(),
            Some(_) => return json!({ "error": "`commands` is a list." }),
        };
        let answers: Vec<Answer> = commands.into_iter().map(|command| self.obey(command, desk)).collect();
        let history = self.play.history();
        let is_current = request.get("history").and_then(Value::as_u64) == Some(history.into());
        let seen =
            request.remove("seen").filter(|_| is_current).and_then(|seen| serde_json::from_value::<Seen>(seen).ok());
        json!({
            "history": history,
            "replay": self.replay.news(seen.as_ref()),
            "state": self.play.state(),
            "answers": answers,
        })
    }

    fn obey(&mut self, command: Value, desk: &mut Desk) -> Answer {
        let command = match serde_json::from_value(command) {
            Ok(command) => command,
            Err(error) => return Answer::Refused { error: format!("That is no command: {error}.") },
        };
        // What is kept must fit the files as they are now.
        if matches!(command, Command::DraftTest | Command::KeepTest { .. } | Command::KeepDemonstration) {
            desk.workspace.reload(&Unsaved::new());
            self.take_edits(desk);
        }
        let answer = self.play.obey(command, desk);
        self.record(desk.host);
        answer
    }
}
