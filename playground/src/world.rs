//! The scene that is being played.

use crate::File;
use bhv_project::Workspace;
use bhv_sandbox::Line;
use bhv_sandbox::play::{Play, Studio};
use bhv_studio::play::{Desk, Host, Table};
use bhv_vm::{Engine, Program};
use serde_json::{Value, json};
use std::fmt::Write;
use std::path::Path;
use std::{io, mem};

/// In bytes.
const LONGEST_TRACE: usize = 64 << 20;

pub struct World {
    table: Table,
    browser: Browser,
    is_edited: bool,
}

struct Browser {
    /// Files that the page has yet to add to the project.
    added: Vec<File>,
    /// As JSON lines. `None` once it is too long to keep.
    trace: Option<String>,
}

impl Host for Browser {
    fn load(&self, program: bhv_ir::Program) -> Result<Program, bhv_vm::Error> {
        Program::from_ir(program, Engine::Interpreter)
    }

    fn create(&mut self, workspace: &Workspace, path: &Path, text: &str) -> io::Result<()> {
        let name = path.display().to_string();
        if workspace.file_system().exists(path) || self.added.iter().any(|file| file.name == name) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        self.added.push(File { name, text: text.into() });
        Ok(())
    }

    fn begin_trace(&mut self) {
        self.trace = Some(String::new());
    }

    fn trace(&mut self, line: &Line) {
        self.trace.take_if(|trace| trace.len() > LONGEST_TRACE || writeln!(trace, "{line}").is_err());
    }
}

impl World {
    /// Plays the first scene, or one that is made up, with seed 1.
    pub fn start(workspace: &mut Workspace, language: Option<&str>) -> Result<World, String> {
        let mut browser = Browser { added: Vec::new(), trace: None };
        let mut desk = Desk { workspace, host: &mut browser };
        let edition = desk.edition().map_err(|mistakes| match mistakes.first() {
            Some(mistake) if mistake.line == 0 => format!("The program cannot be played: {mistake}"),
            _ => "The world begins as soon as the errors are mended.".into(),
        })?;
        if edition.scenes.is_empty() && edition.program.ir().casts.is_empty() {
            return Err("The world begins as soon as somebody is in it: `cast @villager as Loiterer()`".into());
        }
        let scene = desk.stage(edition.program.ir(), edition.scenes.first());
        let play = Play::new(edition, &scene, 1, language);
        let table = Table::new(play.map_err(|error| format!("The scene cannot be played: {error}"))?, &mut desk);
        Ok(World { table, browser, is_edited: false })
    }

    pub fn page(&self) -> String {
        self.table.page(String::new())
    }

    pub fn note_edit(&mut self) {
        self.is_edited = true;
    }

    pub fn exchange(&mut self, request: Value, workspace: &mut Workspace) -> Value {
        let mut desk = Desk { workspace, host: &mut self.browser };
        if mem::take(&mut self.is_edited) && self.table.take_edits(&mut desk) {
            self.table.follow_scene(&mut desk);
        }
        let reply = self.table.exchange(request, &mut desk);
        json!({ "reply": reply, "added": mem::take(&mut self.browser.added) })
    }

    pub fn trace(&self) -> Result<&str, String> {
        let too_long =
            || format!("The trace of this run is over {} MB. Restart for a shorter one.", LONGEST_TRACE >> 20);
        self.browser.trace.as_deref().ok_or_else(too_long)
    }
}
