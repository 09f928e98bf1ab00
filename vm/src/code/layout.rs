//! Hands out the words of a record. What no code asks for takes no room.

use crate::Text;
use crate::store::{record, words};
use bhv_ir::{AgentVarId, Drift, KindId, MotiveId, Program, Type};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
pub struct Motive {
    pub id: MotiveId,
    pub name: Text,
    pub offset: u32,
    pub drift: Option<Drift>,
}

impl Motive {
    /// One that drifts is followed by the time of its last assignment.
    pub fn words(drift: Option<Drift>) -> usize {
        if drift.is_some() { 3 } else { 1 }
    }
}

#[derive(Default)]
pub struct Layout {
    pub size: u32,
    pub motives: BTreeMap<MotiveId, u32>,
    /// Whether a behaviour's own code assigns to one, and not only instant entries and `update`s.
    pub sets_motives_in_tasks: bool,
    pub agent_vars: BTreeMap<AgentVarId, u32>,
    pub home: Option<u32>,
    /// What the action heads for: an object, a location, and the least distance so far.
    pub aim: Option<u32>,
    /// `self`, in a test that directs others.
    pub acting_as: Option<u32>,
    /// The tags that the code uses as one object, with the kind that it expects.
    pub tags: BTreeSet<(usize, KindId)>,
}

impl Layout {
    pub const AIM_LOCATION: u32 = 1;
    pub const AIM_CLOSEST: u32 = 6;
    pub const AIM_WORDS: usize = 7;

    pub fn take(&mut self, words: usize) -> u32 {
        self.size += words as u32;
        self.size - words as u32
    }

    pub fn take_for(&mut self, ty: &Type) -> u32 {
        self.take(words::width(ty))
    }

    pub fn me(&self) -> u32 {
        self.acting_as.unwrap_or(record::OBJECT)
    }

    pub fn motive(&mut self, ir: &Program, id: MotiveId) -> u32 {
        let offset = self.motives.get(&id).copied().unwrap_or_else(|| self.take(Motive::words(ir[id].drift)));
        *self.motives.entry(id).or_insert(offset)
    }

    pub fn agent_var(&mut self, ir: &Program, id: AgentVarId) -> u32 {
        let offset = self.agent_vars.get(&id).copied().unwrap_or_else(|| self.take_for(&ir[id].value.ty));
        *self.agent_vars.entry(id).or_insert(offset)
    }

    pub fn home(&mut self) -> u32 {
        let offset = self.home.unwrap_or_else(|| self.take_for(&Type::Location));
        *self.home.insert(offset)
    }

    pub fn aim(&mut self) {
        self.aim = Some(self.aim.unwrap_or_else(|| self.take(Layout::AIM_WORDS)));
    }
}
