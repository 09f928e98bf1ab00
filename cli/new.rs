//! `bhvc new`.

use crate::failure::{Failure, Outcome};
use crate::generated;
use crate::guard::{self, Guard};
use crate::output;
use bhv_studio::emit::Generated;
use std::path::PathBuf;

const TEMPLATE: [(&str, &str); 3] = [
    ("bhv.toml", include_str!("template/settings.toml")),
    ("main.bhv", include_str!("template/main.bhv")),
    ("scenes.bhv", include_str!("template/scenes.bhv")),
];

/// Make a small project that checks, simulates and passes its test
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bhvc new village")]
pub struct Args {
    /// The folder to make. It may be one that exists, if it is empty
    #[arg(value_hint = clap::ValueHint::DirPath, value_parser = guard::output_path())]
    name: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    let name = args.name.display().to_string();
    let is_visible = |entry: std::fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    if args.name.exists() && !args.name.read_dir().is_ok_and(|entries| !entries.flatten().any(is_visible)) {
        return Err(Failure::Call(format!("`{name}` already exists, and is not an empty folder; choose another name")));
    }
    let files = TEMPLATE.map(|(name, text)| Generated { name: name.into(), contents: text.into() });
    generated::write(&args.name, &files, None, &Guard::default())?;
    let path = output::quoted(&name);
    output::note(format_args!(
        "Made the project `{name}`. Its characters are in {}. Try:\n\n  bhvc sim {path} --html replay.html\n  bhvc test {path}",
        args.name.join("main.bhv").display()
    ));
    Ok(())
}
