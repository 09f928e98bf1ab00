//! `bhvc play`.

use crate::engine::EngineChoice;
use crate::failure::{Failure, Outcome};
use crate::language::LanguageChoice;
use crate::load::{self, ProjectPath};
use crate::scene::AreaChoice;
use crate::{serve, staged};
use bhv_project::{Contents, Unsaved, Workspace};
use bhv_sandbox::play::{Edition, Play};
use bhv_studio::play::{Desk, Host, Table};
use serde_json::Value;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

/// How often the disk is looked at, at most. Unlike notifications, that works on every file system.
const GLANCE: Duration = Duration::from_millis(200);

/// Be the player in a scene, in a browser. Saving a source file reloads it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bhvc play village
  bhvc play village --scene Market --seed 7
  bhvc play village --area \"Town Square\"     a part of the game module
  bhvc play village --no-open                 only print the address")]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,
    /// The scene to play [default: the first, else the game module]
    #[arg(long, value_name = "S")]
    scene: Option<String>,
    #[command(flatten)]
    areas: AreaChoice,
    /// The same seed and the same deeds give the same run
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    #[command(flatten)]
    engine: EngineChoice,
    #[command(flatten)]
    language: LanguageChoice,
    #[command(flatten)]
    serve: serve::Args,
}

pub fn run(args: Args) -> Outcome {
    let mut workspace = args.project.open()?;
    let bhv_ir::Project { program, scenes, .. } = load::compile(&workspace, Contents::All)?;
    let language = args.language.among(&program)?;
    let scene = args.areas.scene(&workspace, &program, &scenes, args.scene.as_deref())?;
    let edition = Edition { program: args.engine.prepare(program)?, scenes };
    let play = Play::new(edition, &scene, args.seed, language).map_err(Failure::program)?;
    drop(scene);
    let mut machine = Machine { engine: args.engine, areas: args.areas };
    let table = Table::new(play, &mut Desk { workspace: &mut workspace, host: &mut machine });
    serve::run(&args.serve, &mut Watched { table, workspace, machine, next_glance: Instant::now() })
}

/// What a play needs of this machine.
struct Machine {
    engine: EngineChoice,
    areas: AreaChoice,
}

impl Host for Machine {
    fn load(&self, program: bhv_ir::Program) -> Result<bhv_vm::Program, bhv_vm::Error> {
        self.engine.load(program)
    }

    fn areas(&self, workspace: &Workspace) -> Vec<usize> {
        // An area that was chosen may since have left the module.
        self.areas.indices(workspace).unwrap_or_default()
    }

    fn create(&mut self, _: &Workspace, path: &Path, text: &str) -> io::Result<()> {
        staged::uninterrupted(|| write_new(path, text))
    }
}

/// Never through a link, nor over anything that is there.
fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| _ = fs::remove_file(path))
}

/// A play whose sources are on the disk.
struct Watched {
    table: Table,
    workspace: Workspace,
    machine: Machine,
    next_glance: Instant,
}

impl serve::Live for Watched {
    fn page(&mut self) -> String {
        self.table.page(self.workspace.name())
    }

    fn exchange(&mut self, request: Value) -> Value {
        let mut desk = Desk { workspace: &mut self.workspace, host: &mut self.machine };
        let began = Instant::now();
        if began >= self.next_glance {
            desk.workspace.reload(&Unsaved::new());
            // A large project is looked at more seldom, so that most of the time is left for playing.
            self.next_glance = Instant::now() + GLANCE.max(began.elapsed() * 10);
            self.table.take_edits(&mut desk);
        }
        self.table.exchange(request, &mut desk)
    }
}
