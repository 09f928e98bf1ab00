//! A project's sources, as a play compiles them and adds to them.

use super::Host;
use crate::check::compile;
use bhv_ir::{Program, Scene};
use bhv_project::Workspace;
use bhv_sandbox::play::{Edition, Mistake, Studio, Trial};
use std::io;

const LONGEST_STEM: usize = 48;

pub struct Desk<'a> {
    pub workspace: &'a mut Workspace,
    pub host: &'a mut dyn Host,
}

impl Desk<'_> {
    /// Of the sources as they were last read.
    pub fn edition(&self) -> Result<Edition, Vec<Mistake>> {
        let project = compile(self.workspace)?.project;
        let program = self.host.load(project.program).map_err(|error| vec![Mistake::nowhere(error)])?;
        Ok(Edition { program, scenes: project.scenes })
    }
}

impl Studio for Desk<'_> {
    fn stage(&self, program: &Program, scene: Option<&Scene>) -> Scene {
        let scene = scene.cloned().or_else(|| self.workspace.module_scene(program));
        let mut scene = scene.unwrap_or_else(|| bhv_sandbox::improvise_scene(program));
        self.workspace.set_stage(program, &mut scene, &self.host.areas(self.workspace));
        scene
    }

    fn compile_with(&mut self, name: &str, text: &str) -> Result<Trial, Vec<Mistake>> {
        let Trial { mut project, warnings } = self.workspace.with_file(name, text, compile)?;
        project.scenes.iter_mut().for_each(|scene| self.workspace.set_stage(&project.program, scene, &[]));
        Ok(Trial { project, warnings })
    }

    fn format(&self, text: &str) -> String {
        bhv_grammar::format(text).unwrap_or_else(|_| text.into())
    }

    fn add_file(&mut self, stem: &str, text: &str) -> Result<Option<String>, String> {
        if !self.workspace.is_folder() {
            return Ok(None);
        }
        let words: Vec<&str> =
            stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut stem = words.join("_").to_lowercase();
        stem.truncate(LONGEST_STEM);
        let mut name = format!("{stem}.bhv");
        for number in 2.. {
            let path = self.workspace.folder().join(&name);
            match self.host.create(self.workspace, &path, text) {
                Ok(()) => break,
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => name = format!("{stem}_{number}.bhv"),
                Err(error) => return Err(format!("`{}` cannot be written: {error}.", path.display())),
            }
        }
        Ok(Some(name))
    }
}
