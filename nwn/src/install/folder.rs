//! Writing the result as a folder: the module's own, or a copy of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::Path;

use bhv_files::{Draft, real_path};

use super::changes::{Changes, Mode};
use super::{hook, our_resources, places};
use crate::Setup;
use crate::error::{At, Error};
use crate::source::{INFO, Source, files_under, folder_of};

/// What a file is to hold: these bytes, or those of the module's file at the same path.
type Plan<'a> = BTreeMap<String, Option<&'a [u8]>>;

pub fn write(source: &Source, changes: &Changes, out: &Path, header: &str, mode: Mode) -> Result<(), Error> {
    let places = places::choose(source, &changes.written)?;
    let place = |name: &String| &places[name.as_str()];
    let mut plan: Plan = changes.written.iter().map(|(name, bytes)| (place(name).clone(), Some(&bytes[..]))).collect();
    // What is not wanted any more, or not where it is.
    let present = changes.removed.iter().chain(changes.written.keys()).filter_map(|name| source.file(name));
    let mut removed: BTreeSet<String> = present.filter(|path| !plan.contains_key(*path)).map(String::from).collect();
    let hook = places.get(format!("{}.nss", hook::NAME).as_str()).map_or("", String::as_str);

    let root = real_path(&source.path).at(&source.path)?;
    if real_path(out).is_ok_and(|out| out == root) {
        // Scripts that the project's patterns leave out are not resources, but they are somebody's.
        let taken = |name: &&String| source.file(name) != Some(place(name)) && out.join(place(name)).exists();
        if let Some(name) = changes.written.keys().find(taken) {
            return Err(Error::new(&out.join(place(name)), "this file is in the way, and is not part of the module"));
        }
        plan.retain(|path, bytes| fs::read(out.join(path)).ok().as_deref() != *bytes);
    } else {
        check_destination(&root, out, &plan)?;
        for path in files_under(&root, "", true)?.into_iter().filter(|path| !removed.contains(path)) {
            plan.entry(path).or_insert(None);
        }
        removed = leftovers(source, out, hook, &plan, header)?;
    }
    if mode == Mode::DryRun {
        return Ok(());
    }
    apply(&root, out, &plan, hook)?;
    removed.iter().try_for_each(|path| fs::remove_file(out.join(path)).at(&out.join(path)))
}

fn check_destination(root: &Path, out: &Path, plan: &Plan) -> Result<(), Error> {
    let absolute = std::path::absolute(out).at(out)?;
    let is_inside =
        absolute.ancestors().find_map(|folder| real_path(folder).ok()).is_some_and(|it| it.starts_with(root));
    let looks_packed = out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mod"));
    let problem = if out.is_file() || looks_packed && !out.is_dir() {
        "the module is a folder, so its copy is one too; give a folder, or pack the module first"
    } else if is_inside {
        "the copy cannot be inside the module; give a folder outside it, or the module's own to add the scripts there"
    } else if plan.keys().any(|path| path.starts_with('/') || path.contains("../")) {
        "the project has sources outside its folder, so it cannot be copied; give its own folder to add the scripts there"
    } else {
        return Ok(());
    };
    Err(Error::new(out, problem))
}

/// Checks that `out` is new, or an earlier copy that nobody has edited since. Returns our scripts that it should lose.
fn leftovers(source: &Source, out: &Path, hook: &str, plan: &Plan, header: &str) -> Result<BTreeSet<String>, Error> {
    if !out.exists() || files_under(out, "", true)?.is_empty() {
        return Ok(BTreeSet::new());
    }
    let modified = |path: &str| fs::metadata(out.join(path)).and_then(|file| file.modified()).ok();
    let (Some(installed), Ok(copy)) = (modified(hook), Source::open(out, &Setup::default())) else {
        return Err(Error::new(out, "this folder is not empty, and is not an earlier copy; give a new folder"));
    };
    let ours: BTreeSet<&str> = our_resources(&copy, header)?.iter().filter_map(|name| copy.file(name)).collect();
    for (path, bytes) in plan.iter().filter(|(path, _)| !ours.contains(path.as_str())) {
        let wanted = || bytes.map(Vec::from).or_else(|| fs::read(source.path.join(path)).ok());
        let is_suspect = modified(path).is_some_and(|edited| edited > installed || path == hook);
        if is_suspect && fs::read(out.join(path)).ok() != wanted() {
            let message = "this was edited after the last install, and would be overwritten; move or remove it first";
            return Err(Error::new(&out.join(path), message));
        }
    }
    Ok(ours.into_iter().filter(|path| !plan.contains_key(*path)).map(String::from).collect())
}

/// Writes every file aside before it moves any into place, so that a full disk changes nothing. The hook is written
/// last, which dates the install.
fn apply(root: &Path, out: &Path, plan: &Plan, hook: &str) -> Result<(), Error> {
    let mut files: Vec<_> = plan.iter().collect();
    files.sort_by_key(|(path, _)| *path == hook);
    let mut drafts = Vec::new();
    for (name, bytes) in files {
        let bytes = bytes.map_or_else(|| fs::read(root.join(name)).at(&root.join(name)), |bytes| Ok(bytes.into()))?;
        let path = out.join(name);
        let mut draft = fs::create_dir_all(folder_of(&path)).and_then(|()| Draft::of(&path)).at(&path)?;
        drafts.push((name, draft.write_all(&bytes).and_then(|()| draft.finish()).at(&path)?));
    }
    // The module is attached only once all that it needs is there.
    drafts.sort_by_key(|(name, _)| name.to_lowercase().contains(INFO));
    drafts.into_iter().try_for_each(|(name, draft)| draft.put_in_place().at(&out.join(name)))
}
