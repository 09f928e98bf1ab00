//! A game that an earlier release saved goes on under today's catalogue.

use crate::read;
use bhv_sandbox::Sandbox;
use bhv_vm::{Engine, Program, Tracing};

fn assert_opens_whole(source: &str, save: &[u8]) {
    let program = bhv_project::compile_source(&read(source)).unwrap().program;
    let program = Program::from_ir(program, Engine::Interpreter).unwrap();
    let (_, notices) = Sandbox::load(&program, save, Tracing::Off).unwrap();
    assert_eq!(notices, []);
}

#[test]
fn a_fight_goes_on_from_the_very_blow() {
    assert_opens_whole("released/0.1/brawl.bhv", include_bytes!("../../released/0.1/brawl.save"));
}

/// Saves name the catalogue's private tasks and variables too, so renaming one loses something.
#[test]
fn a_village_of_the_patterns_loses_nothing() {
    assert_opens_whole("released/0.2/village.bhv", include_bytes!("../../released/0.2/village.save"));
}
