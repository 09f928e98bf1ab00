//! `bhvc emit`.

use crate::failure::{Failure, Outcome};
use crate::generated;
use crate::guard::{self, Guard};
use crate::language::LanguageChoice;
use crate::load::{self, ProjectPath};
use crate::output::{self, count};
use crate::render;
use bhv_ir::Program;
use bhv_nwscript::Script;
use bhv_project::{Contents, Message, Workspace};
use bhv_studio::emit::{self, ScriptOptions};
use std::path::PathBuf;

/// Write scripts for Neverwinter Nights, a bundle for the VM, or typed bindings for a host
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bhvc emit --target nwscript --out scripts
  bhvc emit guard.bhv --target bundle --out assets     writes assets/guard.bhvb
  bhvc emit guard.bhv --target rust --out src

Only files that bhvc generated are overwritten or removed.")]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,
    #[arg(long, value_enum, help = "What to write")]
    target: Target,
    /// The folder to write into, which is made if need be
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath, value_parser = guard::output_path())]
    out: PathBuf,
    /// Make the scripts write the trace to the game's log (nwscript only)
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    language: LanguageChoice,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// .nss scripts for Neverwinter Nights: Enhanced Edition
    Nwscript,
    /// One file that a game loads into the VM
    Bundle,
    /// A module with a trait for the program's externs
    Rust,
    /// A header with prototypes for the program's externs, for C and C++
    C,
}

pub fn run(args: Args) -> Outcome {
    if args.trace && args.target != Target::Nwscript {
        return Err(Failure::Call("--trace is for `--target nwscript`; in the VM, the host turns tracing on".into()));
    }
    if args.language.language.is_some() && args.target != Target::Nwscript {
        let why = "a bundle holds every language, and the host chooses among them";
        return Err(Failure::Call(format!("--language is for `--target nwscript`; {why}")));
    }
    let workspace = args.project.open()?;
    let program = load::compile(&workspace, Contents::Game)?.program;
    let target = match args.target {
        Target::Nwscript => {
            emit::Target::NwScript(ScriptOptions { trace: args.trace, language: args.language.among(&program)? })
        }
        Target::Bundle => emit::Target::Bundle,
        Target::Rust => emit::Target::Rust,
        Target::C => emit::Target::C,
    };
    let files = emit::files(&workspace, &workspace.name(), &program, target);
    let files = files.map_err(|messages| refuse(&workspace, &messages))?;
    let owned_extension = (args.target == Target::Nwscript).then_some("nss");
    generated::write(&args.out, &files, owned_extension, &Guard::with_module(&workspace))?;
    match &files[..] {
        [only] => output::note(format_args!("Wrote {}.", args.out.join(&only.name).display())),
        _ => output::note(format_args!("Wrote {} to {}.", count(files.len(), "file"), args.out.display())),
    }
    Ok(())
}

/// The program as NWScript. What the game cannot do is drawn at its place in the source.
pub fn scripts(
    workspace: &Workspace,
    program: &Program,
    trace: bool,
    language: &LanguageChoice,
) -> Outcome<Vec<Script>> {
    let options = ScriptOptions { trace, language: language.among(program)? };
    emit::scripts(workspace, program, options).map_err(|messages| refuse(workspace, &messages))
}

pub fn draw(workspace: &Workspace, program: &Program, errors: Vec<bhv_nwscript::Error>) -> Failure {
    refuse(workspace, &emit::placed(workspace, program, errors))
}

fn refuse(workspace: &Workspace, messages: &[Message]) -> Failure {
    render::draw(workspace, messages);
    Failure::Program
}
