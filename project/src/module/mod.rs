//! The game module against which a project is checked.

mod events;
mod known;
mod spelt;
mod survey;
#[cfg(test)]
mod tests;
mod warnings;

use crate::Unreadable;
use bhv_compiler::{GameModule, ModuleArea, ModuleObject};
use bhv_ir::{BUILT_IN_KINDS, KindId};
use bhv_nwn::{Area, Module, Origin, Setup, Tagged};
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

pub(crate) fn read(path: &Path, setup: &Setup) -> Result<Module, Unreadable> {
    path.metadata().map_err(|error| Unreadable::io(path, &error))?;
    bhv_nwn::read(path, setup).map_err(|error| Unreadable::new(&error.path, error.message))
}

pub(crate) fn for_compiler(module: &Module) -> GameModule {
    let area =
        |area: &Area| ModuleArea { resref: area.resource.clone(), tag: area.tag.clone(), name: area.name.clone() };
    let areas = module.areas.iter().map(area).collect();
    let bearers = |alike: &[Tagged]| {
        let mut bearers = Vec::with_capacity(alike.iter().map(|object| object.count).sum());
        for object in alike {
            let area = if object.origin == Origin::Blueprint { None } else { area_of(module, &object.resource) };
            let found = ModuleObject { kind: kind_id(object.kind), name: object.name.clone(), area };
            bearers.extend(std::iter::repeat_n(found, object.count));
        }
        (alike[0].tag.clone(), bearers)
    };
    let tags = module.objects.chunk_by(|one, other| one.tag == other.tag).map(bearers).collect();
    GameModule { tags, areas, clock: Some(clock(module)) }
}

/// As [`GameModule::clock`].
pub(crate) fn clock(module: &Module) -> (u32, u32) {
    (module.start_hour * 60, module.minutes_per_hour.max(1) * 60_000)
}

fn area_of(module: &Module, resource: &str) -> Option<usize> {
    module.areas.binary_search_by(|area| area.resource.as_str().cmp(resource)).ok()
}

/// A store, an encounter, a sound or an area is only an `Object`.
pub(crate) fn kind_id(kind: bhv_nwn::Kind) -> KindId {
    let index = BUILT_IN_KINDS.iter().position(|&name| name == kind.name());
    index.map_or(KindId::OBJECT, |index| KindId(index as u32))
}

/// What `code_page` in `bhv.toml` means, as people write it: `1250`, `"cp1250"`, `"Windows-1250"`, `"UTF-8"`.
pub(crate) fn code_page(written: &str) -> Option<&'static encoding_rs::Encoding> {
    match written.to_lowercase().replace(['-', '_', ' '], "").trim_start_matches("windows").trim_start_matches("cp") {
        "1250" => Some(encoding_rs::WINDOWS_1250),
        "1251" => Some(encoding_rs::WINDOWS_1251),
        "1252" => Some(encoding_rs::WINDOWS_1252),
        "utf8" | "65001" => Some(encoding_rs::UTF_8),
        _ => None,
    }
}

/// A number that changes when the module does, or any file of a module that is a folder. A copy may bring an older date.
pub(crate) fn stamp(path: &Path) -> u64 {
    /// A nasher project may share its folder with the bhv project, and what that writes.
    const NO_RESOURCES: [&str; 8] = ["bhv", "toml", "po", "pot", "html", "jsonl", "md", "txt"];
    let mut stamp = 0_u64;
    let mut linked = HashSet::new();
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop() {
        let Ok(metadata) = path.metadata() else { continue };
        if !metadata.is_dir() {
            let mut hasher = DefaultHasher::new();
            (&path, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
            stamp = stamp.wrapping_add(hasher.finish());
        } else if !path.is_symlink() || bhv_files::real_path(&path).is_ok_and(|real| linked.insert(real)) {
            let is_ours =
                |inner: &Path| inner.extension().is_some_and(|it| NO_RESOURCES.iter().any(|ours| it == *ours));
            let entries = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            pending.extend(entries.filter(|inner| !crate::files::is_skipped(inner) && !is_ours(inner)));
        }
    }
    stamp
}
