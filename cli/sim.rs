//! `bhvc sim`.

use crate::engine::EngineChoice;
use crate::failure::{Failure, Outcome};
use crate::guard::{self, Guard};
use crate::language::LanguageChoice;
use crate::load::{self, ProjectPath};
use crate::progress::Progress;
use crate::scene::AreaChoice;
use crate::staged::{self, Staged};
use crate::{output, replay, summary, test};
use bhv_ir::Project;
use bhv_project::{Contents, Unreadable};
use bhv_replay::{PageOptions, Replay};
use bhv_sandbox::{Audience, Line, STEP, Sandbox, TestRun};
use bhv_studio::{testing, words};
use bhv_vm::{Happened, Program, Sighting, Tracing};
use std::io::Read;
use std::path::{Path, PathBuf};

/// In milliseconds: 10,000 hours.
const LONGEST_RUN: u64 = 10_000 * 3_600_000;
const USUAL_RUN: u64 = 3_600_000;
const LARGEST_SAVE: u64 = 1 << 30;

/// Run a scene, and show who spent their time on what
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  bhvc sim guard.bhv --for 1h
  bhvc sim --scene Tavern --html tavern.html     a replay to open in a browser
  bhvc sim --test robbed --html robbed.html      watch a test, whether or not it passes
  bhvc sim --area \"Town Square\" --area smithy    a part of the game module
  bhvc sim --for 10min --save morning.sav
  bhvc sim --for 10min --load morning.sav        the next ten minutes")]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,
    /// The scene to play [default: the first, else the game module]
    #[arg(long, value_name = "S")]
    scene: Option<String>,
    #[command(flatten)]
    areas: AreaChoice,
    /// Play the test of this name, or else the one whose name contains it, in its own scene
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, conflicts_with_all = ["scene", "load"])]
    test: Option<String>,
    /// How long to play, as the player feels it: 90s, 10min, 2h [default: 1h, or to the end of a test]
    #[arg(long = "for", value_name = "TIME", value_parser = length_of_run)]
    time: Option<u64>,
    /// The same seed gives the same run [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    #[command(flatten)]
    engine: EngineChoice,
    #[command(flatten)]
    language: LanguageChoice,
    /// Write all that happened to this file, one JSON object a line
    #[arg(long, value_name = "F.jsonl", value_parser = guard::output_path())]
    trace: Option<PathBuf>,
    /// Also put in the trace why it happened, and where everything was
    #[arg(long, requires = "trace")]
    reasons: bool,
    /// Write a replay to open in a browser
    #[arg(long, value_name = "F.html", value_parser = guard::output_path())]
    html: Option<PathBuf>,
    /// Write the whole state at the end
    #[arg(long, value_name = "F", value_parser = guard::output_path())]
    save: Option<PathBuf>,
    /// Go on from a state written by --save, which has its own scene and random numbers
    #[arg(long, value_name = "F", conflicts_with = "areas")]
    load: Option<PathBuf>,
}

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Start<'a> {
    Scene(Sandbox),
    /// With the test's name.
    Test(&'a str, TestRun),
}

pub fn length_of_run(text: &str) -> Result<u64, String> {
    Some(bhv_project::parse_duration(text)?).filter(|&time| time <= LONGEST_RUN).ok_or("the most is `10000h`".into())
}

pub fn run(args: Args) -> Outcome {
    let workspace = args.project.open()?;
    let mut guard = Guard::with_module(&workspace);
    guard.writes(args.save.as_deref())?;
    // Only the new save may take the old one's place.
    guard.reads(args.load.as_deref(), "the save that --load reads");
    guard.writes(args.trace.as_deref())?;
    guard.writes(args.html.as_deref())?;
    let Project { program, scenes, tests } = load::compile(&workspace, Contents::All)?;
    let audience = Audience { tracing: Tracing::Reasons, language: args.language.among(&program)? };
    let program = args.engine.prepare(program)?;
    let seed = args.seed.unwrap_or(1);
    let start = match (&args.load, &args.test) {
        (Some(path), _) => Start::Scene(resume(&program, path, args.scene.as_deref(), audience)?),
        (None, Some(name)) => {
            let test = test::one_named(&tests, name)?;
            let scene = args.areas.staged(&workspace, program.ir(), scenes[test.scene].clone())?;
            let run = TestRun::new(&program, &scene, test, seed, audience);
            Start::Test(&test.name, run.map_err(Failure::program)?)
        }
        (None, None) => {
            let scene = args.areas.scene(&workspace, program.ir(), &scenes, args.scene.as_deref())?;
            Start::Scene(Sandbox::new(&program, &scene, seed, audience).map_err(Failure::program)?)
        }
    };
    // Opened now, so that a wrong path does not cost a long run.
    let [trace, html, save] =
        [&args.trace, &args.html, &args.save].map(|path| path.as_deref().map(Staged::new).transpose());
    let mut trace = trace?;
    let mut html = html?;
    let mut save = save?;

    let mut recording = Recording::new(&args, trace.as_mut());
    let mut verdict = None;
    let (sandbox, subject) = match start {
        Start::Scene(mut sandbox) => {
            recording.play(&mut sandbox, args.time.unwrap_or(USUAL_RUN))?;
            let scene = sandbox.scene().to_owned();
            (sandbox, scene)
        }
        Start::Test(name, mut run) => {
            recording.play_test(&mut run, args.time.unwrap_or(LONGEST_RUN))?;
            let is_over = run.is_over();
            let (outcome, mut sandbox) = run.leave();
            outcome.warnings.iter().for_each(output::warning);
            recording.play(&mut sandbox, args.time.unwrap_or(0).saturating_sub(outcome.time))?;
            let time = words::time(outcome.time as f64 / 1000.0);
            verdict = Some(match &outcome.failure {
                Some(failure) => {
                    format!(
                        "The test fails.\n    {}",
                        testing::story(failure, &program, &workspace).replace('\n', "\n    ")
                    )
                }
                None if is_over => format!("The test passes, after {time}."),
                None => format!("The test had not ended after {time}."),
            });
            (sandbox, format!("\"{name}\""))
        }
    };
    let mut replay = recording.replay;
    let origin = if args.load.is_some() { "from the save".into() } else { format!("seed {seed}") };
    let options = PageOptions { title: format!("{subject}, {origin}"), live: None };
    if let Some(html) = &mut html {
        html.write(replay::page(&mut replay, Some(&workspace), &options).as_bytes())?;
    }
    if let Some(save) = &mut save {
        save.write(&sandbox.save())?;
    }
    output::print(summary::render(&options.title, &replay.summary(), Some(&workspace)))?;
    if let Some(verdict) = verdict {
        output::print(format_args!("\n{verdict}"))?;
    }
    staged::commit([trace, html, save].into_iter().flatten().collect())
}

fn resume(program: &Program, path: &Path, scene: Option<&str>, audience: Audience) -> Outcome<Sandbox> {
    let mut save = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_SAVE).read_to_end(&mut save))
        .map_err(|error| Unreadable::io(path, &error))?;
    let (sandbox, notices) =
        Sandbox::load(program, &save, audience).map_err(|error| Unreadable::new(path, error.to_string()))?;
    if let Some(name) = scene.filter(|name| name.to_lowercase() != sandbox.scene().to_lowercase()) {
        return Err(Failure::Call(format!("the save is of the scene `{}`, not `{name}`", sandbox.scene())));
    }
    notices.iter().for_each(output::warning);
    Ok(sandbox)
}

/// Where the lines of a run go.
struct Recording<'a> {
    replay: Replay,
    trace: Option<&'a mut Staged>,
    with_reasons: bool,
}

impl<'a> Recording<'a> {
    fn new(args: &Args, trace: Option<&'a mut Staged>) -> Recording<'a> {
        let replay = if args.html.is_some() { Replay::new() } else { Replay::for_summary() };
        Recording { replay, trace, with_reasons: args.reasons }
    }

    fn play(&mut self, sandbox: &mut Sandbox, milliseconds: u64) -> Outcome {
        let steps = milliseconds.div_ceil(STEP.into());
        let progress = Progress::new("Simulating", steps);
        for step in 0..=steps {
            if step > 0 {
                sandbox.step();
            }
            self.record(sandbox.take_trace())?;
            sandbox.take_warnings().iter().for_each(output::warning);
            progress.set(step);
        }
        self.replay.end_at(sandbox.stage().time() as f64 / 1000.0);
        Ok(())
    }

    fn play_test(&mut self, run: &mut TestRun, longest: u64) -> Outcome {
        for _ in 0..longest.div_ceil(STEP.into()) {
            if run.is_over() {
                break;
            }
            run.step();
            self.record(run.take_trace())?;
        }
        self.record(run.take_trace())
    }

    fn record(&mut self, lines: impl Iterator<Item = Line>) -> Outcome {
        for Line(event) in lines {
            self.replay.append(&event);
            let Some(trace) = &mut self.trace else { continue };
            // The summary needs the reasons, so they are always on, and are taken out of a trace that did not ask for them.
            let is_kept = self.with_reasons || matches!(event.happened, Happened::Map(Sighting::Call { .. }));
            if let Some(event) = if is_kept { Some(event) } else { event.without_reasons() } {
                trace.write(format!("{}\n", Line(event)).as_bytes())?;
            }
        }
        Ok(())
    }
}
