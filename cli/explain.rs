//! `bhvc explain`.

use crate::failure::{Failure, Outcome};
use crate::output;
use bhv_studio::check::explanation;

/// Say what an error or warning means, with a wrong and a right example
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bhvc explain E0801")]
pub struct Args {
    /// The code in the message, such as E0801
    code: String,
}

pub fn run(args: Args) -> Outcome {
    let typed = args.code.trim().trim_matches(['[', ']']).to_uppercase();
    let (letter, digits) = typed.split_at(usize::from(typed.starts_with(['E', 'W'])));
    let letters = if letter.is_empty() { &["E", "W"][..] } else { &[letter] };
    let found = letters.iter().find_map(|letter| explanation(&format!("{letter}{digits:0>4}")));
    let unknown =
        || format!("there is no code `{}`; a code stands in brackets before a message, as in [E0801]", args.code);
    output::print(found.ok_or_else(|| Failure::Call(unknown()))?.to_string().trim_end())
}
