//! `bhvc train`.

use crate::failure::{Failure, Outcome};
use crate::guard::{self, Guard};
use crate::load::{self, ProjectPath};
use crate::progress::Progress;
use crate::scene::AreaChoice;
use crate::staged::{self, Staged};
use crate::{output, sim};
use bhv_ir::{Method, Scene, Trained};
use bhv_project::{Contents, Unreadable};
use bhv_sandbox::{STEP, Sandbox};
use bhv_vm::{Engine, Program, Tracing};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Play a scene again and again, and write down what its roles learn
#[derive(clap::Args)]
#[command(after_help = "\
Each run starts the scene afresh, with the next seed and all that has been learned so far. Training goes on from the
file, if there is one. With `trained = \"trained.txt\"` in bhv.toml, the project starts from it too.

Examples:
  bhvc train --scene Arena --runs 500 --for 2min     five hundred fights
  bhvc train --runs 1 --for 20h                      one long life
  bhvc train --fresh                                 forget what these roles had learned")]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,
    /// The scene to play [default: the first]
    #[arg(long, value_name = "S")]
    scene: Option<String>,
    /// How many times to play it
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// How long each run lasts, as the player feels it: 90s, 10min, 2h
    #[arg(long = "for", value_name = "TIME", default_value = "5min", value_parser = sim::length_of_run)]
    time: u64,
    /// The first run's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Where to write [default: the `trained` of bhv.toml, else trained.txt in the project's folder]
    #[arg(long, value_name = "F", value_parser = guard::output_path())]
    out: Option<PathBuf>,
    /// Start from nothing
    #[arg(long)]
    fresh: bool,
}

pub fn run(args: Args) -> Outcome {
    let workspace = args.project.open()?;
    let named = args.out.as_deref().or(workspace.trained_path());
    let path = named.map_or_else(|| workspace.folder().join("trained.txt"), Path::to_owned);
    let is_the_projects = workspace.trained_path().is_some_and(|trained| guard::is_same_file(trained, &path));
    if !is_the_projects {
        Guard::with_module(&workspace).writes(Some(&path))?;
    }
    let bhv_ir::Project { mut program, scenes, .. } = load::compile(&workspace, Contents::All)?;
    let methods: Vec<Method> = program.roles.iter().flat_map(|role| &role.learn).map(|learn| learn.method).collect();
    if methods.iter().all(|&method| method == Method::Imitation) {
        let reason = match methods[..] {
            [] => "no role in use has a `learn` block",
            _ => "`learn imitation` learns from the demonstrations whenever the project is compiled",
        };
        return Err(Failure::Call(format!("there is nothing to train: {reason}")));
    }
    let (mut file, doubts) = read(&path)?;
    // Those of the project's own file have just been drawn.
    if !is_the_projects {
        doubts.iter().for_each(output::warning);
    }
    if args.fresh {
        program.roles.iter_mut().flat_map(|role| &mut role.learn).for_each(bhv_ir::Learn::forget_training);
    } else {
        file.apply(&mut program);
    }
    let scene = AreaChoice::default().scene(&workspace, &program, &scenes, args.scene.as_deref())?;
    // Opened now, so that a wrong path does not cost a long run.
    let mut out = Staged::new(&path)?;

    let learned = train(program, &scene, &args)?;
    if learned.tables.iter().all(|(_, table)| table.steps == 0) {
        let reason = "nobody in it took a step in a role with a `learn` block, so no file is written";
        return Err(Failure::Call(format!("nothing was learned in the scene `{}`: {reason}", scene.name)));
    }
    for (role, table) in &learned.tables {
        output::print(format_args!("{role} has learned from {}.", output::count(table.steps as usize, "step")))?;
    }
    merge(&mut file, learned);
    out.write(file.to_string().as_bytes())?;
    staged::commit(vec![out])?;
    output::note(format_args!("Wrote `{}`.", path.display()));
    if workspace.trained_path().is_none() {
        let relative = path.strip_prefix(workspace.folder()).unwrap_or(&path);
        output::note(format_args!("To start from it, put `trained = {relative:?}` in the project's bhv.toml."));
    }
    Ok(())
}

/// What the file holds already, and the warnings about it. One that is anything else is never written over.
fn read(path: &Path) -> Outcome<(Trained, Vec<String>)> {
    if !path.is_file() {
        return Ok(Default::default());
    }
    let bhv_files::TypedText { text, guess, .. } = bhv_project::read_text(&bhv_project::Disk, path)?;
    if text.trim().is_empty() {
        return Ok(Default::default());
    }
    let (trained, doubts) =
        Trained::parse_with_warnings(&text).map_err(|error| Unreadable::new(path, error.to_string()))?;
    let name = path.display();
    let guess = guess.map(|guess| format!("`{name}` {guess}"));
    let doubts = doubts.iter().map(|doubt| format!("{name}:{}: {}", doubt.line, doubt.message));
    Ok((trained, guess.into_iter().chain(doubts).collect()))
}

/// Every run has a program of its own, so the interpreter is the quicker engine.
fn prepare(ir: &bhv_ir::Program) -> Outcome<Program> {
    Program::from_ir(ir.clone(), Engine::Interpreter).map_err(Failure::program)
}

fn train(mut ir: bhv_ir::Program, scene: &Scene, args: &Args) -> Outcome<Trained> {
    let steps = args.time.div_ceil(STEP.into());
    let progress = Progress::new("Training", steps * u64::from(args.runs));
    let mut learned = Trained::default();
    let mut warned = BTreeSet::new();
    for run in 0..args.runs {
        let seed = args.seed.wrapping_add(run);
        let mut sandbox = Sandbox::new(&prepare(&ir)?, scene, seed, Tracing::Off).map_err(Failure::program)?;
        for step in 0..steps {
            sandbox.step();
            progress.set(u64::from(run) * steps + step);
        }
        sandbox.take_warnings().iter().filter(|warning| warned.insert(warning.to_string())).for_each(output::warning);
        let trained = Trained::parse(&sandbox.stage().trained()).map_err(Failure::program)?;
        trained.apply(&mut ir);
        merge(&mut learned, trained);
    }
    Ok(learned)
}

fn merge(old: &mut Trained, new: Trained) {
    old.tables.retain(|(role, _)| new.tables.iter().all(|(replaced, _)| replaced != role));
    old.tables.extend(new.tables);
    old.tables.sort_by(|a, b| a.0.cmp(&b.0));
}
