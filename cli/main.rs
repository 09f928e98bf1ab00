//! `bhvc`: arguments, files, rendering and exit codes. Each command has a file of its own.

mod check;
mod completions;
mod demonstrate;
mod doc;
mod emit;
mod engine;
mod explain;
mod failure;
mod fmt;
mod follow;
mod game_module;
mod generated;
mod guard;
mod install;
mod language;
mod load;
mod lsp;
mod new;
mod output;
mod play;
mod progress;
mod render;
mod replay;
mod scene;
mod schedule;
mod serve;
mod signals;
mod sim;
mod staged;
mod strings;
mod summary;
mod tags;
mod test;
mod train;
mod uninstall;

use clap::{Parser, Subcommand};
use failure::{Failure, Outcome};
use std::process::ExitCode;

/// Room for the deepest program within the limits, in a build with no optimisation.
const STACK_SIZE: usize = 64 << 20;

/// Checks, simulates and compiles the behaviour of game characters, written in .bhv files.
#[derive(Parser)]
#[command(
    name = "bhvc",
    version,
    arg_required_else_help = true,
    after_help = "\
Examples:
  bhvc new village                               start a project
  bhvc check village --watch                     show its mistakes at every save
  bhvc sim village --for 1h --html day.html      run it, and write a replay to open in a browser
  bhvc play village                              be the player in it, in a browser
  bhvc test village                              run its tests
  bhvc emit village --target nwscript --out nss  write scripts for Neverwinter Nights

Exit status: 0, all is well; 1, the program has errors or a test failed; 2, a wrong call or an unreadable file."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(new::Args),
    Check(check::Args),
    Sim(sim::Args),
    Play(play::Args),
    Test(test::Args),
    Replay(replay::Args),
    Emit(emit::Args),
    Install(install::Args),
    Uninstall(uninstall::Args),
    Tags(tags::Args),
    Fmt(fmt::Args),
    Schedule(schedule::Args),
    Train(train::Args),
    Demonstrate(demonstrate::Args),
    Strings(strings::Args),
    Explain(explain::Args),
    Doc(doc::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

fn run() -> Outcome {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(error) => return failure::of_arguments(&error),
    };
    signals::listen();
    match command {
        Command::New(args) => new::run(args),
        Command::Check(args) => check::run(args),
        Command::Sim(args) => sim::run(args),
        Command::Play(args) => play::run(args),
        Command::Test(args) => test::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Emit(args) => emit::run(args),
        Command::Install(args) => install::run(args),
        Command::Uninstall(args) => uninstall::run(args),
        Command::Tags(args) => tags::run(args),
        Command::Fmt(args) => fmt::run(args),
        Command::Schedule(args) => schedule::run(args),
        Command::Train(args) => train::run(args),
        Command::Demonstrate(args) => demonstrate::run(args),
        Command::Strings(args) => strings::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Doc(args) => doc::run(args),
        Command::Lsp(args) => lsp::run(args),
        Command::Completions(args) => completions::run(args),
    }
}

fn main() -> ExitCode {
    let outcome = match std::thread::Builder::new().name("bhvc".into()).stack_size(STACK_SIZE).spawn(run) {
        Ok(thread) => thread.join().unwrap_or(Err(Failure::Bug)),
        Err(error) => Err(Failure::Call(format!("there is not enough memory to start: {error}"))),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
