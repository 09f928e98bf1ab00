//! Runs whichever build of the official compiler is installed. It is GPL, so it is only ever an outside tool.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus, Output, Stdio};
use std::{fmt, fs, io};

use super::Files;
use super::includes::{DECLARATIONS, declarations};

const DRIVER: &str = include_str!("../../compile/compile.py");

/// The folders of one attempt: what is to be compiled, what that includes, and a stand-in for the game's folders.
const SCRIPTS: &str = "scripts";
const INCLUDES: &str = "includes";
const EMPTY: &str = "empty";

pub struct Job<'a> {
    pub scripts: &'a Files,
    pub includes: Files,
    /// The installed game, as an absolute path.
    pub game: Option<&'a Path>,
}

pub struct Compiled {
    pub tool: &'static str,
    pub bytecode: Files,
    pub knew_few_functions: bool,
}

/// Why a compiler would not have the scripts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub tool: &'static str,
    /// Each line that it printed.
    pub complaints: Vec<Complaint>,
    /// Whether it had only [`declarations`] to go by.
    pub knew_few_functions: bool,
    /// Whether it had the game's own includes.
    pub had_game: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Complaint {
    pub message: String,
    /// The line of the script that it is about, as the user has no copy of that.
    pub code: Option<String>,
}

impl Rejection {
    /// Whether nothing may be wrong but that the game is not here.
    pub(super) fn may_be_for_want_of_the_game(&self) -> bool {
        let says = |words| self.complaints.iter().any(|complaint| complaint.message.contains(words));
        let lacks_name = says("UNDEFINED IDENTIFIER") || says("VARIABLE DEFINED WITHOUT TYPE");
        self.knew_few_functions && lacks_name || !self.had_game && says("FILE NOT FOUND")
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} could not compile the scripts:", self.tool)?;
        for Complaint { message, code } in &self.complaints {
            write!(out, "\n{message}")?;
            if let Some(code) = code {
                write!(out, "\n    {code}")?;
            }
        }
        Ok(())
    }
}

/// A run of a tool that is there.
struct Run {
    /// What it printed, if it failed.
    failure: Option<String>,
    had_game: bool,
}

type Tool = fn(&Job, &Path) -> io::Result<Option<Run>>;
const TOOLS: [(&str, Tool); 2] = [("the `nwn` Python package", with_python), ("nwn_script_comp", with_program)];

impl Job<'_> {
    /// `None` if there is no compiler. It is an error if a temporary folder cannot be used, or on Ctrl-C.
    pub fn compile(&self) -> io::Result<Option<Result<Compiled, Rejection>>> {
        let mut first_rejection = None;
        for (name, tool) in TOOLS {
            match self.attempt(name, tool)? {
                Some(Ok(compiled)) => return Ok(Some(Ok(compiled))),
                Some(Err(rejection)) => first_rejection = first_rejection.or(Some(rejection)),
                None => {}
            }
        }
        Ok(first_rejection.map(Err))
    }

    fn attempt(&self, name: &'static str, tool: Tool) -> io::Result<Option<Result<Compiled, Rejection>>> {
        let folder = tempfile::tempdir()?;
        for (inner, files) in [(SCRIPTS, self.scripts), (INCLUDES, &self.includes)] {
            let inner = folder.path().join(inner);
            fs::create_dir(&inner)?;
            files.iter().try_for_each(|(name, bytes)| fs::write(inner.join(name), bytes))?;
        }
        let Some(Run { failure, had_game }) = tool(self, folder.path())? else { return Ok(None) };
        let read = |name: String| Some((name.clone(), fs::read(folder.path().join(SCRIPTS).join(name)).ok()?));
        let bytecode: Files = self.scripts.keys().map(|name| name.replace(".nss", ".ncs")).filter_map(read).collect();
        let knew_few_functions = !had_game && !self.includes.contains_key(DECLARATIONS);
        let report = match failure {
            Some(report) => report,
            None if bytecode.is_empty() => "it reported no error, but wrote nothing".into(),
            None => return Ok(Some(Ok(Compiled { tool: name, bytecode, knew_few_functions }))),
        };
        let complaints =
            report.lines().map(|line| Complaint { message: line.into(), code: self.quote(line) }).collect();
        Ok(Some(Err(Rejection { tool: name, complaints, knew_few_functions, had_game })))
    }

    /// The line that a `name.nss(12): …` means.
    fn quote(&self, complaint: &str) -> Option<String> {
        let (name, rest) = complaint.split_once(".nss(")?;
        let name = format!("{}.nss", name.rsplit([' ', '/', '\\']).next()?.to_lowercase());
        let script = self.scripts.get(&name).or(self.includes.get(&name))?;
        let number: usize = rest.split_once(')')?.0.parse().ok()?;
        let line = script.split(|&byte| byte == b'\n').nth(number.checked_sub(1)?)?;
        Some(bhv_files::decode(line).text.trim().into())
    }

    fn declare_without_the_game(&self, folder: &Path) -> io::Result<()> {
        if self.includes.contains_key(DECLARATIONS) {
            return Ok(());
        }
        fs::write(folder.join(INCLUDES).join(DECLARATIONS), declarations())
    }
}

fn with_python(job: &Job, folder: &Path) -> io::Result<Option<Run>> {
    let chosen = std::env::var_os("BHV_PYTHON").map(|python| vec![python]);
    let pythons = chosen.unwrap_or_else(|| ["python3", "python", "py"].map(OsString::from).into());
    let Some(python) = first_with_package(&pythons)? else { return Ok(None) };
    let driver = folder.join("compile.py");
    fs::write(&driver, DRIVER)?;
    let mut command = Command::new(python);
    command.arg(driver).arg(folder.join(SCRIPTS)).arg("--include").arg(folder.join(INCLUDES));
    match job.game {
        Some(game) => _ = command.arg("--game").env("NWN_ROOT", game),
        None => job.declare_without_the_game(folder)?,
    }
    // On Windows it would otherwise print in the system's code page.
    run(command.env("PYTHONIOENCODING", "utf-8"), job.game.is_some())
}

fn first_with_package(pythons: &[OsString]) -> io::Result<Option<&OsString>> {
    for python in pythons {
        // Without -P, a folder named `nwn` in the current one would be taken for the package.
        let probe = Command::new(python).args(["-P", "-c", "import nwn.nwscript.comp"]).stdin(Stdio::null()).output();
        match probe {
            Ok(probe) if probe.status.success() => return Ok(Some(python)),
            Ok(probe) if was_interrupted(&probe) => return Err(io::ErrorKind::Interrupted.into()),
            _ => {}
        }
    }
    Ok(None)
}

/// Python, as it starts up, and `nwn_script_comp` answer Ctrl-C with the code of any failure, but name the cause.
fn was_interrupted(output: &Output) -> bool {
    const IN_A_SHELL: i32 = 130;
    const ON_WINDOWS: i32 = 0xC000_013A_u32.cast_signed();
    let said = String::from_utf8_lossy(&output.stderr);
    let names_it = |line: &str| line.starts_with("KeyboardInterrupt") || line.starts_with("SIGINT");
    matches!(output.status.code(), Some(IN_A_SHELL | ON_WINDOWS))
        || was_told_to_end(output.status)
        || !output.status.success() && said.lines().any(names_it)
}

/// By SIGHUP, SIGINT or SIGTERM. Any other signal is a crash.
#[cfg(unix)]
fn was_told_to_end(status: ExitStatus) -> bool {
    matches!(std::os::unix::process::ExitStatusExt::signal(&status), Some(1 | 2 | 15))
}

#[cfg(not(unix))]
fn was_told_to_end(_: ExitStatus) -> bool {
    false
}

fn with_program(job: &Job, folder: &Path) -> io::Result<Option<Run>> {
    fs::create_dir_all(folder.join(EMPTY).join("lang/en"))?;
    // Its folders are named from within, as `--dirs` would split a path at a comma.
    let command = || {
        let mut command = Command::new("nwn_script_comp");
        command.current_dir(folder).args(["--userdirectory", EMPTY, "--dirs", &format!("{SCRIPTS},{INCLUDES}")]);
        command
    };
    let mut with_game = command();
    if let Some(game) = job.game {
        with_game.arg("--root").arg(game);
    }
    // It knows of places for the game that we do not.
    let first = run(with_game.args(["-c", SCRIPTS]), true)?;
    if job.game.is_some()
        || !first.as_ref().and_then(|run| run.failure.as_ref()).is_some_and(|report| lacks_game(report))
    {
        return Ok(first);
    }
    job.declare_without_the_game(folder)?;
    run(command().args(["--root", EMPTY, "--no-keys", "--no-ovr", "-c", SCRIPTS]), false)
}

/// Its failure is about no script.
fn lacks_game(report: &str) -> bool {
    !report.contains(".nss(")
}

/// `None` if the tool is not there.
fn run(command: &mut Command, had_game: bool) -> io::Result<Option<Run>> {
    let Ok(output) = command.stdin(Stdio::null()).output() else { return Ok(None) };
    if was_interrupted(&output) {
        return Err(io::ErrorKind::Interrupted.into());
    }
    let printed = [&output.stdout[..], &output.stderr].concat();
    let report = match bhv_files::decode(&printed).text.trim_end() {
        "" => format!("it ended with {}", output.status),
        text => text.into(),
    };
    Ok(Some(Run { failure: (!output.status.success()).then_some(report), had_game }))
}
