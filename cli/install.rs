//! `bhvc install`.

use crate::failure::{Failure, Outcome};
use crate::game_module::{self, DryRun};
use crate::guard::{self, Guard};
use crate::language::LanguageChoice;
use crate::load::{self, ProjectPath};
use crate::output::{self, count};
use bhv_ir::Program;
use bhv_nwn::{Compilation, Compile, Mode, Refusal, Rejection, Scripts};
use bhv_nwscript::{Complaint, HEADER, LOAD_SCRIPT};
use bhv_project::{Contents, Workspace};
use std::path::PathBuf;

/// Put the scripts in a Neverwinter Nights module, ready to play
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bhvc install --module village.mod --out village_live.mod
  bhvc install guard.bhv --module my-nasher-project       adds to its sources
  bhvc install --module my-nasher-project --dry-run       only lists what would change

The module's own load script goes on working, and only scripts that bhvc wrote are ever replaced.
`bhvc uninstall` takes them out again.
The scripts are compiled with the Python package `nwn`, or else the program nwn_script_comp.")]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,
    /// A .mod file, a module's folder or a nasher project [default: `module` in bhv.toml]
    #[arg(long, value_name = "IN", value_hint = clap::ValueHint::AnyPath)]
    module: Option<PathBuf>,
    /// Where the copy goes. Without it, a folder or a nasher project is added to where it is
    #[arg(long, value_name = "OUT", value_hint = clap::ValueHint::AnyPath, value_parser = guard::output_path())]
    out: Option<PathBuf>,
    /// Make the scripts write the trace to the game's log
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    language: LanguageChoice,
    /// Compile against this copy of the game's nwscript.nss, where the game is not installed
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath, conflicts_with = "no_compile")]
    nwscript: Option<PathBuf>,
    /// Put only the scripts' sources in the module, for the toolset or nasher to compile
    #[arg(long)]
    no_compile: bool,
    #[command(flatten)]
    dry_run: DryRun,
}

/// Python's installer for Windows leaves `pip` off the PATH.
const PIP: &str = if cfg!(windows) { "py -m pip" } else { "pip" };

const COMPILER_GONE: &str = "\
no script compiler was found, and the compiled scripts of the last install would be lost, so nothing was written.
Install again when there is one; or pass --no-compile, and then build the module in the toolset.";

const NOT_COMPILED: &str = "\
the scripts are not compiled, so the module is not ready: its load script will not run until they are.
Open the module in the toolset and choose Build > Build Module, with Compile and Scripts ticked.";

const NO_GAME: &str = "\
The game was not found, so only the engine functions that `std.world` needs were known, which was enough.
For the others, say where it is with `game` in bhv.toml or the variable NWN_ROOT.";

pub fn run(args: Args) -> Outcome {
    let workspace = Workspace::open_with_module(&args.project.path, args.module.as_deref())?;
    workspace.module_warnings().iter().for_each(output::warning);
    let program = load::compile(&workspace, Contents::Game)?.program;
    let Some(module) = workspace.module_path() else {
        return Err(game_module::none_named());
    };
    let Some(out) = args.out.as_deref().or(Some(module).filter(|module| module.is_dir())) else {
        return Err(Failure::Call("say where the copy of the module goes, such as `--out village_live.mod`".into()));
    };
    // The module itself may be named, to install in place.
    let mut guard = Guard::of(&workspace);
    guard.reads(args.nwscript.as_deref(), "the file that --nwscript reads");
    guard.check(out)?;
    let scripts = crate::emit::scripts(&workspace, &program, args.trace, &args.language)?;
    let sources = scripts.iter().map(|script| (script.name.as_str(), script.text.as_str())).collect();
    let compile = match &args.nwscript {
        Some(file) => Compile::Against(file),
        None if args.no_compile => Compile::No,
        None => Compile::Yes,
    };
    let scripts = Scripts { sources, load_script: LOAD_SCRIPT, header: HEADER, compile };
    let mode = args.dry_run.mode();
    let installed =
        crate::staged::uninterrupted(|| bhv_nwn::install(module, out, &scripts, workspace.game_setup(), mode));
    let installed = installed.map_err(|refusal| failure(&workspace, &program, &refusal))?;

    game_module::print_changes(&installed.changed)?;
    let done = if mode == Mode::Write { "Installed" } else { "Nothing was written. It would install" };
    output::note(format_args!("{done} {} in {}.", count(installed.scripts, "script"), out.display()));
    if installed.changed.is_empty() {
        output::note(format_args!("They are the same as those that {} has.", module.display()));
    }
    if let Some(earlier) = installed.earlier_load_script {
        output::note(format_args!("The module's own load script, `{}`, still runs first.", earlier.escape_debug()));
    }
    match installed.compilation {
        Compilation::Done { tool, knew_few_functions } => {
            output::note(format_args!("Compiled with {tool}."));
            if knew_few_functions {
                output::note(NO_GAME);
            }
        }
        Compilation::LeftToNasher(unchecked) => {
            if let Some(rejection) = unchecked {
                warn_of_unchecked(&workspace, &program, &rejection);
            }
            if mode == Mode::Write {
                output::note("Run `nasher pack` to compile them and build the module.");
            }
        }
        Compilation::Skipped => output::warning(NOT_COMPILED),
        Compilation::NoCompiler => {
            output::warning(format_args!("{NOT_COMPILED}\nNo script compiler was found. {}", for_a_compiler()))
        }
    }
    Ok(())
}

fn for_a_compiler() -> String {
    format!("For one, run `{PIP} install nwn` (Python 3.11 or later) or put nwn_script_comp on the PATH.")
}

fn failure(workspace: &Workspace, program: &Program, refusal: &Refusal) -> Failure {
    match refusal {
        Refusal::NoCompiler => Failure::Call(format!("cannot install: {COMPILER_GONE}\n{}", for_a_compiler())),
        Refusal::Interrupted => Failure::Call(format!("cannot install: {refusal}")),
        Refusal::Rejected(rejection) => match blame(program, rejection) {
            errors if !errors.is_empty() => crate::emit::draw(workspace, program, errors),
            _ if rejection.had_game => Failure::Call(format!("cannot install: {rejection}")),
            _ => Failure::Call(format!(
                "cannot install: {rejection}\nThe game was not found. If the scripts need its functions or includes, \
                 say where it is with `game` in bhv.toml or the variable NWN_ROOT."
            )),
        },
        Refusal::File(error) => Failure::Call(format!("cannot install: {error}")),
    }
}

fn warn_of_unchecked(workspace: &Workspace, program: &Program, rejection: &Rejection) {
    let cause = match blame(program, rejection).first() {
        Some(bhv_nwscript::Error { source: Some(source), message, .. }) => {
            format!("{}: {message}", load::place(Some(workspace), &program.files[source.file as usize], source.line))
        }
        _ => rejection.to_string(),
    };
    output::warning(format_args!(
        "the scripts could not be checked without the game, which was not found. {cause}\n\
         nasher may know better. To check them here, set `game` in bhv.toml or the variable NWN_ROOT."
    ));
}

/// The externs' lines that the compiler's complaints are about.
fn blame(program: &Program, rejection: &Rejection) -> Vec<bhv_nwscript::Error> {
    let &Rejection { knew_few_functions, had_game, .. } = rejection;
    let mut errors = Vec::new();
    for bhv_nwn::Complaint { message, code } in &rejection.complaints {
        // One about the module's own script is shown as it is.
        let Some(code) = code.as_deref().filter(|_| is_about_ours(message)) else { continue };
        let error = bhv_nwscript::blame(program, &Complaint { message, code, knew_few_functions, had_game });
        errors.extend(error.filter(|error| !errors.contains(error)));
    }
    errors
}

fn is_about_ours(complaint: &str) -> bool {
    let script = complaint.split_once(".nss(").and_then(|(before, _)| before.rsplit([' ', '/', '\\']).next());
    script.is_some_and(|name| name.starts_with("bhv_"))
}
