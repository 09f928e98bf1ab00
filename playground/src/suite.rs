//! The project's tests, run as `bhvc test` runs them.

use crate::{Answer, MEND_FIRST};
use bhv_ir::{Project, Scene, Test};
use bhv_project::{Document, Workspace};
use bhv_sandbox::{Outcome, USUAL_SEEDS};
use bhv_studio::testing::{Trial, story};
use bhv_vm::{Engine, Program};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const FIRST_SEED: u32 = 1;

pub struct Suite {
    program: Program,
    scenes: Vec<Scene>,
    tests: Vec<Test>,
}

impl Suite {
    pub fn kept_in<'s>(kept: &'s mut Option<Suite>, workspace: &Workspace) -> Result<&'s Suite, String> {
        if let Some(suite) = kept {
            return Ok(suite);
        }
        let Project { program, mut scenes, tests } = bhv_studio::check::compile(workspace).or(Err(MEND_FIRST))?.project;
        for scene in &mut scenes {
            workspace.set_stage(&program, scene, &[]);
        }
        let program = Program::from_ir(program, Engine::Interpreter).map_err(|error| error.to_string())?;
        Ok(kept.insert(Suite { program, scenes, tests }))
    }

    pub fn names(&self) -> Value {
        self.tests.iter().map(|test| test.name.as_str()).collect()
    }

    fn outcomes(&self, index: usize) -> Result<(Trial<'_>, Vec<Outcome>), String> {
        let test = self.tests.get(index).ok_or("That test is no longer there.")?;
        let trial = Trial { program: &self.program, scene: &self.scenes[test.scene], test };
        let outcomes = trial.run(FIRST_SEED, USUAL_SEEDS, &drop).map_err(|error| error.to_string())?;
        Ok((trial, outcomes))
    }

    pub fn run(&self, index: usize, workspace: &Workspace) -> Answer {
        let (_, outcomes) = self.outcomes(index)?;
        let warnings: BTreeSet<&String> = outcomes.iter().flat_map(|outcome| &outcome.warnings).collect();
        let failure = outcomes.last().and_then(|outcome| outcome.failure.as_ref()).map(|failure| {
            let file = workspace.file_named(&self.program.ir().files[failure.source.file as usize]);
            json!({
                "file": file.map(|file| workspace.display_path(Document::Source(file))),
                "line": failure.source.line,
                "story": story(failure, &self.program, workspace),
            })
        });
        Ok(json!({ "seeds": USUAL_SEEDS, "failure": failure, "warnings": warnings }))
    }

    /// The replay of the seed that fails, or else of the first.
    pub fn page(&self, index: usize, workspace: &Workspace) -> Answer {
        let (trial, outcomes) = self.outcomes(index)?;
        let replayed = match outcomes.last().and_then(|outcome| outcome.failure.as_ref()) {
            Some(failure) => trial.replay(failure.seed, &failure.concerned),
            None => trial.replay(FIRST_SEED, &[]),
        };
        let (mut replay, options) = replayed.map_err(|error| error.to_string())?;
        bhv_studio::play::add_sources(&mut replay, workspace);
        Ok(replay.page(&options).html.into())
    }
}
