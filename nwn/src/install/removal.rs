//! Takes out of a module all that was installed in it.

use std::collections::BTreeSet;
use std::path::Path;

use super::changes::{Changed, Changes, Mode};
use super::{Files, hook, our_resources};
use crate::outline::Label;
use crate::rivals::without_comments;
use crate::source::{INFO, Source};
use crate::{Error, Setup, gff, json};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uninstalled {
    /// Empty if nothing was installed.
    pub changed: Vec<Changed>,
    /// The load script that the module has got back, which may be blank. `None` if ours was not attached.
    pub load_script: Option<String>,
    /// The module's own sources that include or execute one of the scripts that are gone.
    pub dependants: Vec<String>,
}

/// Changes the module where it is. Only the scripts whose sources start with `header` go.
pub fn uninstall(module: &Path, header: &str, setup: &Setup, mode: Mode) -> Result<Uninstalled, Error> {
    let source = Source::open(module, setup)?;
    let ours = our_resources(&source, header)?;
    let is_attached = source.outline(INFO)?.text(Label::LoadScript).eq_ignore_ascii_case(hook::NAME);
    let load_script = is_attached.then(|| hook::earlier(&source, &ours)).transpose()?;
    let mut written = Files::new();
    if let Some(earlier) = &load_script {
        let info = source.read(INFO)?;
        let info = match source.resources[INFO].is_json() {
            true => json::with_earlier_load_script(&info, hook::NAME, earlier),
            false => gff::with_earlier_load_script(&info, earlier).map_err(String::from),
        };
        written.insert(INFO.into(), info.map_err(|cause| source.damaged(INFO, cause))?);
    }
    let dependants = dependants(&source, &ours)?;
    let changes = Changes { written, removed: ours };
    let changed = changes.listed(&source)?;
    if !changed.is_empty() {
        let out = source.path.clone();
        changes.apply(source, &out, header, mode)?;
    }
    Ok(Uninstalled { changed, load_script, dependants })
}

fn dependants(source: &Source, ours: &BTreeSet<String>) -> Result<Vec<String>, Error> {
    let quoted: Vec<String> =
        ours.iter().filter_map(|name| Some(format!("\"{}\"", name.strip_suffix(".nss")?))).collect();
    let mut dependants = Vec::new();
    for name in source.resources.keys().filter(|name| name.ends_with(".nss") && !ours.contains(*name)) {
        let text = bhv_files::decode(&source.read(name)?).text.to_lowercase();
        let mentions = |text: &str| quoted.iter().any(|script| text.contains(script));
        if mentions(&text) && mentions(&without_comments(&text)) {
            dependants.push(name.clone());
        }
    }
    Ok(dependants)
}
