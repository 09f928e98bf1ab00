//! Running a test with several seeds, and telling of its failure.

use crate::words;
use bhv_ir::{Scene, Test};
use bhv_project::Workspace;
use bhv_replay::{PageOptions, Replay};
use bhv_sandbox::{Error, Failure, Line, Outcome, run_test};
use bhv_vm::{Program, Tracing};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// One test, with all that it takes to run it.
pub struct Trial<'a> {
    pub program: &'a Program,
    /// Ready to play.
    pub scene: &'a Scene,
    pub test: &'a Test,
}

impl Trial<'_> {
    /// The outcomes in the order of their seeds, up to the first failure. Seeds run on the threads of rayon's current pool.
    pub fn run(&self, first: u32, seeds: u32, report: &(dyn Fn(u32) + Sync)) -> Result<Vec<Outcome>, Error> {
        let first_failure = AtomicU32::new(u32::MAX);
        let done = AtomicU32::new(0);
        // A seed is skipped only after an earlier one has failed, so every seed before the first failure has its outcome.
        let wanted = (0..seeds).into_par_iter().filter(|&index| index < first_failure.load(Relaxed));
        let outcomes: Vec<_> = wanted
            .map(|index| {
                let outcome =
                    run_test(self.program, self.scene, self.test, first.wrapping_add(index), Tracing::Off, drop);
                if !outcome.as_ref().is_ok_and(|outcome| outcome.failure.is_none()) {
                    first_failure.fetch_min(index, Relaxed);
                }
                report(done.fetch_add(1, Relaxed));
                outcome
            })
            .collect();
        outcomes.into_iter().take((first_failure.into_inner() as usize).saturating_add(1)).collect()
    }

    /// Plays it again with one seed, for the replay page. `concerned` are those whom the page must not leave out.
    pub fn replay(&self, seed: u32, concerned: &[String]) -> Result<(Replay, PageOptions), Error> {
        let mut replay = Replay::new();
        replay.favour(concerned);
        let record = |line: Line| replay.append(&line.0);
        let outcome = run_test(self.program, self.scene, self.test, seed, Tracing::Reasons, record)?;
        replay.end_at(outcome.failure.map_or(outcome.time, |failure| failure.time) as f64 / 1000.0);
        Ok((replay, PageOptions { title: format!("\"{}\", seed {seed}", self.test.name), live: None }))
    }
}

/// Where and why a test failed, and what led up to it.
pub fn story(failure: &Failure, program: &Program, workspace: &Workspace) -> String {
    let place = words::place(Some(workspace), &program.ir().files[failure.source.file as usize], failure.source.line);
    let time = words::time(failure.time as f64 / 1000.0);
    let mut story = format!("{place}: {}\nseed {}, after {time}", failure.message, failure.seed);
    story.extend(failure.histories.iter().map(|history| format!("\n{history}")));
    story
}
