//! `bhvc replay`.

use crate::failure::{Failure, Outcome};
use crate::guard::{self, Guard};
use crate::progress::Progress;
use crate::{follow, output, serve, summary};
use bhv_project::{Unreadable, Workspace};
use bhv_replay::{Log, PageOptions, Replay};
use std::fs::File;
use std::path::{Path, PathBuf};

/// Summarise a trace from a game or its log, and make a replay of it
#[derive(clap::Args)]
#[command(mut_group("serving", |group| group.requires("follow")))]
#[command(after_help = "\
Examples:
  bhvc replay run.jsonl --html run.html
  bhvc replay nwclientLog1.txt village --html run.html     with the lines of the project's source
  bhvc replay nwclientLog1.txt village --follow            watch the game while it runs")]
pub struct Args {
    /// A file of trace lines. Other lines, and whatever a log puts before each, are skipped
    trace: PathBuf,
    /// The .bhv file or project folder that the trace came from
    path: Option<PathBuf>,
    /// Write a replay to open in a browser
    #[arg(long, value_name = "F.html", value_parser = guard::output_path())]
    html: Option<PathBuf>,
    /// Which run to show, of a log that holds several [default: the last]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    run: Option<u32>,
    /// Open the replay in a browser, and show the trace as it grows
    #[arg(long, conflicts_with_all = ["html", "run"])]
    follow: bool,
    #[command(flatten)]
    serving: serve::Args,
}

pub fn run(args: Args) -> Outcome {
    let workspace = args.path.as_deref().map(Workspace::open).transpose()?;
    if args.follow {
        return follow::run(&args.trace, workspace.as_ref(), &args.serving);
    }
    let mut guard = workspace.as_ref().map(Guard::with_module).unwrap_or_default();
    guard.reads(Some(&args.trace), "the trace that is read");
    guard.writes(args.html.as_deref())?;
    let mut log = read(&args.trace, args.run)?;
    let replay = log.replay();
    let title = args.trace.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if let Some(path) = &args.html {
        let options = PageOptions { title: title.clone(), live: None };
        output::write_file(path, page(replay, workspace.as_ref(), &options))?;
    }
    output::print(summary::render(&title, &replay.summary(), workspace.as_ref()))
}

fn read(path: &Path, run: Option<u32>) -> Outcome<Log> {
    let progress = Progress::new("Reading", path.metadata().map_or(0, |metadata| metadata.len()));
    let mut log = Log::new(run);
    let take = |line: &str, bytes_read| {
        log.line(line);
        progress.set(bytes_read);
    };
    let guess = File::open(path).and_then(|file| bhv_files::read_lines(file, take));
    let guess = guess.map_err(|error| Unreadable::io(path, &error))?;
    drop(progress);
    if log.runs() == 0 {
        let reason = "it holds no trace; `bhvc sim --trace` writes one, and so do scripts from `bhvc emit --trace`";
        return Err(Unreadable::new(path, reason).into());
    }
    if let Some(run) = run.filter(|&run| run > log.runs()) {
        let runs = output::count(log.runs() as usize, "run");
        return Err(Failure::Call(format!("there is no run {run}: `{}` holds {runs}", path.display())));
    }
    log.notices().iter().for_each(output::warning);
    if let Some(guess) = guess {
        output::warning(format!("some of `{}` {guess}", path.display()));
    }
    Ok(log)
}

pub fn add_sources(replay: &mut Replay, workspace: Option<&Workspace>) {
    if let Some(workspace) = workspace {
        bhv_studio::play::add_sources(replay, workspace);
    }
}

/// The page, with the project's source in it.
pub fn page(replay: &mut Replay, workspace: Option<&Workspace>, options: &PageOptions) -> String {
    add_sources(replay, workspace);
    let page = replay.page(options);
    page.cut.iter().for_each(output::warning);
    page.html
}
