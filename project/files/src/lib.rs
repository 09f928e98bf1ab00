//! Turns a file's bytes into text, finds a path's one spelling, and replaces a file whole or not at all.

mod decode;
mod draft;
mod lines;
mod paths;
mod typed;

pub use decode::{Decoded, Guess, decode};
pub use draft::{Draft, Written, replace};
pub use lines::read_lines;
pub use paths::{as_on_disk, real_path};
pub use typed::{Style, TypedText, decode_typed, normalise_line_ends};
