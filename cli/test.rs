//! `bhvc test`.

use crate::engine::EngineChoice;
use crate::failure::{Failure, Outcome};
use crate::guard::{self, Guard};
use crate::load::{self, ProjectPath};
use crate::output::{self, Colour, Stream, count};
use crate::progress::Progress;
use crate::replay;
use bhv_ir::Test;
use bhv_project::{Contents, Workspace};
use bhv_sandbox::USUAL_SEEDS;
use bhv_studio::testing::{Trial, story};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Run the project's tests, each with several seeds
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bhvc test
  bhvc test vault.bhv --seeds 50
  bhvc test --only \"robbed guard\" --seed 7 --html failure.html     see one failure again")]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,
    /// How many seeds to try [default: 10, or 1 with --seed]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    seeds: Option<u32>,
    /// The first seed [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    #[command(flatten)]
    engine: EngineChoice,
    /// Run only the test of this name, or else those whose names contain it
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    only: Option<String>,
    /// Write a replay of the first failure, to open in a browser
    #[arg(long, value_name = "F.html", num_args = 0..=1, default_missing_value = "failure.html")]
    #[arg(value_parser = guard::output_path())]
    html: Option<PathBuf>,
}

pub fn run(args: Args) -> Outcome {
    let workspace = args.project.open()?;
    Guard::with_module(&workspace).writes(args.html.as_deref())?;
    let mut project = load::compile(&workspace, Contents::All)?;
    project.scenes.iter_mut().for_each(|scene| workspace.set_stage(&project.program, scene, &[]));
    let tests = chosen(&project.tests, args.only.as_deref())?;
    if tests.is_empty() {
        return output::print("The project has no tests. One looks like: test \"name\" in Scene { expect .. }");
    }
    let program = args.engine.prepare(project.program)?;
    let seeds = args.seeds.unwrap_or(if args.seed.is_some() { 1 } else { USUAL_SEEDS });
    let threads = rayon::ThreadPoolBuilder::new().stack_size(crate::STACK_SIZE / 4).build();
    let threads =
        threads.map_err(|error| Failure::Call(format!("the threads that run tests cannot start: {error}")))?;
    let progress = Progress::new("Testing", tests.len() as u64 * u64::from(seeds));
    let mut failed = 0;
    let mut warned = BTreeSet::new();
    for (index, test) in tests.iter().enumerate() {
        let trial = Trial { program: &program, scene: &project.scenes[test.scene], test };
        let report = |done: u32| progress.set(index as u64 * u64::from(seeds) + u64::from(done));
        let outcomes =
            threads.install(|| trial.run(args.seed.unwrap_or(1), seeds, &report)).map_err(Failure::program)?;
        let warnings = outcomes.iter().flat_map(|outcome| &outcome.warnings);
        warnings.filter(|warning| warned.insert(warning.to_string())).for_each(output::warning);
        let Some(failure) = outcomes.last().and_then(|outcome| outcome.failure.as_ref()) else {
            output::print(format_args!("{}      {}", Stream::Results.paint(Colour::Green, "ok"), test.name))?;
            continue;
        };
        output::print(describe(&trial, failure, &workspace, &args.project.path))?;
        if let Some(path) = args.html.as_deref().filter(|_| failed == 0) {
            write_replay(&trial, failure, &workspace, path)?;
        }
        failed += 1;
    }
    let passed = tests.len() - failed;
    let seeds = count(seeds as usize, "seed");
    if failed == 0 {
        return output::print(format_args!("{} passed, with {seeds}.", count(passed, "test")));
    }
    output::print(format_args!("{} failed and {passed} passed, with {seeds}.", count(failed, "test")))?;
    Err(Failure::Program)
}

fn chosen<'t>(tests: &'t [Test], only: Option<&str>) -> Outcome<Vec<&'t Test>> {
    let Some(only) = only else { return Ok(tests.iter().collect()) };
    let mut found: Vec<&Test> = tests.iter().filter(|test| test.name == only).collect();
    if found.is_empty() {
        found.extend(tests.iter().filter(|test| test.name.to_lowercase().contains(&only.to_lowercase())));
    }
    if found.is_empty() {
        let names: String = tests.iter().map(|test| format!("\n  {}", test.name)).collect();
        return Err(Failure::Call(format!("no test has `{only}` in its name; there are {}{names}", tests.len())));
    }
    Ok(found)
}

/// For `bhvc sim --test`.
pub fn one_named<'t>(tests: &'t [Test], name: &str) -> Outcome<&'t Test> {
    match &chosen(tests, Some(name))?[..] {
        [only] => Ok(only),
        several => {
            let names: String = several.iter().map(|test| format!("\n  {}", test.name)).collect();
            Err(Failure::Call(format!("{} tests have `{name}` in their names; give more of one{names}", several.len())))
        }
    }
}

fn describe(trial: &Trial, failure: &bhv_sandbox::Failure, workspace: &Workspace, path: &Path) -> String {
    let mut story = story(failure, trial.program, workspace);
    let path = output::quoted(&path.display().to_string());
    let name = output::quoted(&trial.test.name);
    story += &format!("\nTo watch it: bhvc test {path} --only {name} --seed {} --html failure.html", failure.seed);
    let failed = Stream::Results.paint(Colour::Red, "FAILED");
    format!("{failed}  {}\n    {}\n", trial.test.name, story.replace('\n', "\n    "))
}

fn write_replay(trial: &Trial, failure: &bhv_sandbox::Failure, workspace: &Workspace, path: &Path) -> Outcome {
    let (mut replay, options) = trial.replay(failure.seed, &failure.concerned).map_err(Failure::program)?;
    output::write_file(path, replay::page(&mut replay, Some(workspace), &options))?;
    output::note(format_args!("Wrote the replay of seed {} to {}.", failure.seed, path.display()));
    Ok(())
}
