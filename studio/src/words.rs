//! Times and places, as people are told them.

use bhv_project::{Document, Workspace};

/// In its two largest units.
pub fn time(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, 0, 0..10) => format!("{}s", (seconds * 10.0).round() / 10.0),
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, 0) => format!("{minutes}min"),
        (0, minutes, seconds) => format!("{minutes}min {seconds}s"),
        (hours, 0, _) => format!("{hours}h"),
        (hours, minutes, _) => format!("{hours}h {minutes}min"),
    }
}

/// `file:line` for a file as the compiled program names it, with the path by which the user can open it.
pub fn place(workspace: Option<&Workspace>, file: &str, line: u32) -> String {
    let path =
        workspace.and_then(|workspace| Some(workspace.display_path(Document::Source(workspace.file_named(file)?))));
    format!("{}:{line}", path.as_deref().unwrap_or(file))
}
