//! `bhvc strings`.

use crate::failure::{Failure, Outcome};
use crate::guard::{self, Guard};
use crate::load::ProjectPath;
use crate::staged::{self, Staged};
use crate::{output, render};
use bhv_project::gettext::{self, Catalog, Progress};
use bhv_project::{Compiled, Contents, Unreadable, Workspace};
use std::path::{Path, PathBuf};

/// Write or update a gettext file with every text that can be spoken
#[derive(clap::Args)]
#[command(after_help = "\
Translations are kept. One whose original has been edited is marked fuzzy, and is not spoken until a translator has
looked at it. With `fr = \"locale/fr.po\"` under `[languages]` in bhv.toml, the project speaks that language too.

Examples:
  bhvc strings --out locale/fr.po        start a translation, or update it
  bhvc strings                           update every language in bhv.toml
  bhvc strings --out locale/game.pot     a template, for Weblate or msgmerge")]
pub struct Args {
    #[command(flatten)]
    project: ProjectPath,
    /// Where to write [default: each file under `[languages]` in bhv.toml]
    #[arg(long, value_name = "F.po", value_parser = guard::output_path())]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Outcome {
    let workspace = args.project.open()?;
    let mut files: Vec<(&str, &Path)> = workspace.languages().collect();
    let mut is_listed = true;
    if let Some(out) = &args.out {
        files.retain(|(_, path)| guard::is_same_file(path, out));
        is_listed = !files.is_empty();
        if !is_listed {
            Guard::with_module(&workspace).writes(Some(out))?;
            files.push((language_of(out), out));
        }
    }
    let phrases = phrases(&workspace)?;
    if files.is_empty() {
        return Err(Failure::Call(
            "the project has no `[languages]` yet; name a file, as in `--out locale/fr.po`".into(),
        ));
    }

    let mut staged = Vec::new();
    let mut reports = Vec::new();
    for &(language, path) in &files {
        let (mut catalog, line_end) = read(path)?;
        let Progress { translated, fuzzy, untranslated } = catalog.update(&phrases, &workspace.name(), language);
        staged.push(Staged::holding(path, catalog.to_string().replace('\n', line_end).as_bytes())?);
        reports
            .push(format!("{}: {translated} translated, {fuzzy} fuzzy, {untranslated} untranslated", path.display()));
    }
    staged::commit(staged)?;
    reports.iter().try_for_each(output::print)?;
    if let [(language, path)] = files[..]
        && !is_listed
        && !language.is_empty()
    {
        let relative = path.strip_prefix(workspace.folder()).unwrap_or(path);
        output::note(format_args!(
            "To speak it, put `{language} = {relative:?}` under `[languages]` in the project's bhv.toml."
        ));
    }
    Ok(())
}

fn phrases(workspace: &Workspace) -> Outcome<Vec<bhv_compiler::Phrase>> {
    let Compiled { project, mut messages } = workspace.compile(Contents::All);
    // That a file is missing or out of date is what this command mends.
    messages.retain(|message| message.code != "W0801");
    render::draw(workspace, &messages);
    project.and_then(|_| bhv_compiler::phrases(workspace.db()).ok()).ok_or(Failure::Program)
}

/// Empty for a template.
fn language_of(path: &Path) -> &str {
    let is_template = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pot"));
    path.file_stem().and_then(|stem| stem.to_str()).filter(|_| !is_template).unwrap_or_default()
}

/// What the file holds already, and how its lines end. One that is anything else is never written over.
fn read(path: &Path) -> Outcome<(Catalog, &'static str)> {
    if !path.is_file() {
        return Ok((Catalog::default(), "\n"));
    }
    let typed = gettext::read(&bhv_project::Disk, path)?;
    // Written back as UTF-8, wrongly guessed letters would stay wrong, and nothing would warn of them again.
    if let Some(guess) = typed.guess {
        return Err(Unreadable::new(path, format!("it {guess}; check its letters, and save it as UTF-8")).into());
    }
    let catalog = Catalog::parse(&typed.text).map_err(|mistake| {
        let (line, _) = bhv_project::line_and_column(&typed.text, mistake.span.start as u32);
        Unreadable::new(path, format!("line {line}: {}; {}", mistake.text, mistake.help))
    })?;
    Ok((catalog, typed.style.line_end()))
}
