//! Puts scripts in a module, and attaches them through its load script.

mod changes;
mod compile;
mod folder;
mod hook;
mod includes;
mod packed;
mod places;
mod removal;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fmt, fs, io};

pub use changes::{Change, Changed, Mode};
pub use compile::{Complaint, Rejection};
pub use includes::declarations;
pub use removal::{Uninstalled, uninstall};

use self::changes::Changes;
use crate::error::At;
use crate::haks::Haks;
use crate::outline::Label;
use crate::source::{INFO, Source};
use crate::{Error, Setup, gff, json};

pub struct Scripts<'a> {
    /// Each script's name, in lower case and without an extension, and its text.
    pub sources: Vec<(&'a str, &'a str)>,
    /// The script that is to run when the module loads.
    pub load_script: &'a str,
    /// How every source starts. Only a script that starts so is ever replaced or removed.
    pub header: &'a str,
    pub compile: Compile<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Compile<'a> {
    /// Against the engine's declarations from the module, else from the game, else from [`declarations`].
    Yes,
    /// Against this `nwscript.nss`.
    Against(&'a Path),
    No,
}

/// Why nothing was installed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    File(Error),
    /// There is none now, and the scripts that one made for an earlier install would be lost.
    NoCompiler,
    /// The compiler, or the search for one, was cut short.
    Interrupted,
    Rejected(Rejection),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::File(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Refusal::File(error) => error.fmt(out),
            Refusal::NoCompiler => out.write_str("no script compiler was found"),
            Refusal::Interrupted => out.write_str("the script compiler was interrupted"),
            Refusal::Rejected(rejection) => rejection.fmt(out),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Installed {
    /// How many sources the module now has from us.
    pub scripts: usize,
    pub compilation: Compilation,
    /// The module's own load script, which still runs first.
    pub earlier_load_script: Option<String>,
    /// How the result differs from the module that was given.
    pub changed: Vec<Changed>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Compilation {
    /// The bytecode is in the module.
    Done {
        tool: &'static str,
        /// Whether the tool had only [`declarations`] to go by.
        knew_few_functions: bool,
    },
    /// A nasher project holds only sources, and `nasher pack` compiles them. It may manage what could not be compiled
    /// here for want of the game.
    LeftToNasher(Option<Rejection>),
    /// Only the sources are in the module, as was asked. It will not work until they are compiled.
    Skipped,
    /// The same, for want of a compiler.
    NoCompiler,
}

/// Files by their names in the module.
type Files = BTreeMap<String, Vec<u8>>;

/// Writes a copy of `module` to `out`, which may be the module itself. On an error, `out` is left as it was.
pub fn install(module: &Path, out: &Path, scripts: &Scripts, setup: &Setup, mode: Mode) -> Result<Installed, Refusal> {
    let source = Source::open(module, setup)?;
    let ours = our_resources(&source, scripts.header)?;
    let present = source.outline(INFO)?.text(Label::LoadScript).to_owned();
    let is_attached = present.eq_ignore_ascii_case(hook::NAME);
    let earlier = if is_attached { hook::earlier(&source, &ours)? } else { present };
    let earlier = Some(earlier).filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case(scripts.load_script));

    let hook = hook::source(scripts, earlier.as_deref());
    let sources = scripts.sources.iter().copied().chain([(hook::NAME, hook.as_str())]);
    let mut written: Files = sources.map(|(name, text)| (format!("{name}.nss"), text.into())).collect();
    let count = written.len();
    refuse_to_overwrite(&source, &written, &ours)?;

    // nasher compiles for itself, but a script that does not compile is better found now.
    let is_nasher = source.resources[INFO].is_json();
    let compilation = match compile(&source, &written, scripts.compile, setup) {
        Err(Refusal::Rejected(rejection)) if is_nasher && rejection.may_be_for_want_of_the_game() => {
            Compilation::LeftToNasher(Some(rejection))
        }
        Ok(_) | Err(Refusal::NoCompiler) if is_nasher => Compilation::LeftToNasher(None),
        Ok(Some(compile::Compiled { tool, bytecode, knew_few_functions })) => {
            written.extend(bytecode);
            hook::mark_compiled(&mut written);
            Compilation::Done { tool, knew_few_functions }
        }
        Ok(None) => Compilation::Skipped,
        // Some builders have only the toolset's compiler.
        Err(Refusal::NoCompiler) if !Source::open(out, setup).is_ok_and(|out| hook::was_compiled(&out)) => {
            Compilation::NoCompiler
        }
        Err(refusal) => return Err(refusal),
    };
    if !is_attached {
        let info = source.read(INFO)?;
        let info = match is_nasher {
            true => json::with_load_script(&info, hook::NAME),
            false => gff::with_load_script(&info, hook::NAME).map_err(String::from),
        };
        written.insert(INFO.into(), info.map_err(|cause| source.damaged(INFO, cause))?);
    }

    let changes = Changes { removed: ours.into_iter().filter(|name| !written.contains_key(name)).collect(), written };
    let changed = changes.listed(&source)?;
    let out = if out == module { source.path.clone() } else { out.to_owned() };
    changes.apply(source, &out, scripts.header, mode)?;
    Ok(Installed { scripts: count, compilation, earlier_load_script: earlier, changed })
}

/// `None` if that is not wanted.
fn compile(
    module: &Source,
    scripts: &Files,
    how: Compile,
    setup: &Setup,
) -> Result<Option<compile::Compiled>, Refusal> {
    if let Compile::No = how {
        return Ok(None);
    }
    let haks = Haks::of(module, setup)?;
    let places: Vec<&Source> = haks.found.iter().chain([module]).collect();
    let mut includes = includes::gather(scripts, &places)?;
    if let Compile::Against(file) = how {
        let text = fs::read(file).at(file)?;
        if !bhv_files::decode(&text).text.contains("ENGINE_NUM_STRUCTURES") {
            return Err(Error::new(file, "this is not the game's `nwscript.nss`, which declares its functions").into());
        }
        includes.insert(includes::DECLARATIONS.into(), text);
    }
    let game = setup.find_game()?.map(|game| std::path::absolute(&game).at(&game)).transpose()?;
    let job = compile::Job { scripts, includes, game: game.as_deref() };
    let outcome = job.compile().map_err(|cause| match cause.kind() {
        io::ErrorKind::Interrupted => Refusal::Interrupted,
        _ => Error::new(&module.path, format!("cannot use a temporary folder: {cause}")).into(),
    })?;
    outcome.ok_or(Refusal::NoCompiler)?.map(Some).map_err(Refusal::Rejected)
}

/// A script's source, bytecode and debugging symbols.
fn relatives(source_name: &str) -> [String; 3] {
    ["nss", "ncs", "ndb"].map(|extension| format!("{}.{extension}", source_name.trim_end_matches(".nss")))
}

/// The sources that start with the header, and what was compiled from them.
fn our_resources(source: &Source, header: &str) -> Result<BTreeSet<String>, Error> {
    let mut ours = BTreeSet::new();
    for name in source.resources.keys().filter(|name| name.starts_with(hook::PREFIX) && name.ends_with(".nss")) {
        if bhv_files::decode(&source.read(name)?).text.starts_with(header) {
            ours.extend(relatives(name).into_iter().filter(|name| source.resources.contains_key(name)));
        }
    }
    Ok(ours)
}

fn refuse_to_overwrite(source: &Source, sources: &Files, ours: &BTreeSet<String>) -> Result<(), Error> {
    let mut wanted = sources.keys().flat_map(|name| relatives(name));
    match wanted.find(|name| source.resources.contains_key(name) && !ours.contains(name)) {
        Some(name) => Err(Error::new(
            &source.path,
            format!("the module has a script `{name}` that bhvc did not write; rename or remove it, and install again"),
        )),
        None => Ok(()),
    }
}
