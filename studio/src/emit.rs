//! The files that a game is given.

use bhv_ir::Program;
use bhv_nwscript::Script;
use bhv_project::{Message, Workspace};

#[derive(Clone, Copy)]
pub enum Target<'a> {
    NwScript(ScriptOptions<'a>),
    Bundle,
    Rust,
    C,
}

#[derive(Clone, Copy)]
pub struct ScriptOptions<'a> {
    /// Whether the scripts write the trace to the game's log.
    pub trace: bool,
    pub language: Option<&'a str>,
}

pub struct Generated {
    pub name: String,
    pub contents: Vec<u8>,
}

/// `name` is the project's, and the program is its [`Contents::Game`](bhv_project::Contents::Game).
pub fn files(
    workspace: &Workspace,
    name: &str,
    program: &Program,
    target: Target,
) -> Result<Vec<Generated>, Vec<Message>> {
    let (file_name, contents) = match target {
        Target::NwScript(options) => {
            let file =
                |script: Script| Generated { name: format!("{}.nss", script.name), contents: script.text.into() };
            return Ok(scripts(workspace, program, options)?.into_iter().map(file).collect());
        }
        Target::Bundle => (format!("{name}.bhvb"), bhv_ir::to_bundle(program)),
        Target::Rust => (format!("{}.rs", bhv_bindings::identifier(name)), bhv_bindings::rust(program, name).into()),
        Target::C => {
            // `bhv.h` is the library's own, which this includes.
            let stem = if name.eq_ignore_ascii_case("bhv") { "game" } else { name };
            (format!("{stem}.h"), bhv_bindings::c(program, name).into())
        }
    };
    Ok(vec![Generated { name: file_name, contents }])
}

/// The program as NWScript, or what the game cannot do.
pub fn scripts(workspace: &Workspace, program: &Program, options: ScriptOptions) -> Result<Vec<Script>, Vec<Message>> {
    let options = bhv_nwscript::Options {
        trace: options.trace,
        language: options.language.map(String::from),
        code_page: workspace.game_setup().code_page,
        ..Default::default()
    };
    bhv_nwscript::emit(program, &options).map_err(|errors| placed(workspace, program, errors))
}

/// Each at its place in the source, in order.
pub fn placed(workspace: &Workspace, program: &Program, errors: Vec<bhv_nwscript::Error>) -> Vec<Message> {
    let message = |error: bhv_nwscript::Error| {
        let place = workspace.place_of(program, error.source, error.near.as_deref());
        error.help.into_iter().fold(Message::error(error.code, place, error.message), Message::help)
    };
    let mut messages: Vec<Message> = errors.into_iter().map(message).collect();
    messages.sort_by_key(|message| (workspace.display_path(message.place.document), message.place.span.start));
    messages
}
