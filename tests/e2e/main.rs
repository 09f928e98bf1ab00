//! Runs the real `bhvc` as its users do.

mod check;
mod docs;
mod emit;
mod examples;
mod imitation;
mod install;
mod lsp;
mod module_scenes;
mod module_tools;
mod platforms;
mod play;
mod running;
mod safety;
mod schedules;
mod strings;
mod support;
mod tools;
mod training;
