//! A plan is what is shared by all agents that were cast in the same roles: the tree of roles that they can be in, the
//! layout of their records, and their code. It holds only what those roles use.

mod build;
mod entry_code;
mod node_code;
mod possible_code;
mod used;

pub use used::Used;

use crate::Text;
pub use crate::code::cue_state;
use crate::code::{CodeId, Local, Motive, Place, Point, Position, Wording};
use crate::host::Subject;
use crate::interpreter::Bytecode;
use crate::store::GridId;
use crate::store::record::{Agent, QueueAt, Records};
use bhv_ir::{AgentVarId, Deed, KindId, RoleId, TopicId, Trigger, Type};
use std::{collections::BTreeMap, ops::Range};

pub struct Plan {
    /// Each function is in one of these, unless what it gives is known.
    #[cfg(feature = "jit")]
    pub native: crate::boundary::NativeCode,
    pub bytecode: Bytecode,
    /// Its part of a world's [`registers`](crate::dispatch::Machine::registers): the weights, then the interpreter's.
    pub registers: Range<usize>,
    /// By [`CodeId`].
    pub points: Vec<Point>,
    pub places: Vec<Position>,
    pub nodes: Vec<Node>,
    pub entries: Vec<Entry>,
    /// The nodes of the roles that were cast. The first is node 0.
    pub roots: Vec<usize>,
    /// Words in a record, and in the shared arguments.
    pub size: u32,
    /// The last of those has a bit for each default that a host's `spawn_as` left it to take.
    pub arg_words: usize,
    /// The word that says where those start.
    pub args_word: u32,
    /// Where the entries' weights start, after what a learner observes.
    pub first_weight: usize,
    /// If a proactive entry has a `priority`: how far after its weight each entry's is.
    pub ranks: Option<usize>,
    pub learns: bool,
    /// Whether it has a `wait until`; and a `timeout`.
    pub awaits: bool,
    pub has_timeouts: bool,
    /// The queues that a behaviour with an `until` can be in.
    pub until_queues: Vec<QueueAt>,
    pub has_topics: bool,
    pub has_groups: bool,
    pub answers: Vec<Answer>,
    pub ears: Vec<Ear>,
    pub motives: Vec<Motive>,
    pub sets_motives_in_tasks: bool,
    pub agent_vars: BTreeMap<AgentVarId, u32>,
    pub home: Option<u32>,
    pub aim: Option<u32>,
    pub me: u32,
    /// Sets the `agent var`s.
    pub first_values: CodeId,
    /// The tags that the code uses as one object, with the kind that it expects.
    pub tags: Vec<(usize, KindId)>,
    pub subjects: Vec<Subject>,
    /// Whether a beat has anything to do; and cues to test before the latent ones.
    pub has_beat: bool,
    pub early_beat: bool,
    /// Whether a beat has `until`s to test, or watched cues that depend on the role. These are tested in spawn order.
    pub busy_beat: bool,
    /// When only one node has watched latent cues, and it is always live: its scan.
    pub scan: CodeId,
    /// Whether that tests every latent cue that the plan has.
    pub only_watches: bool,
    /// All that a save holds of a record, other than its header, queues and links.
    pub named: Vec<Named>,
    pub locals: Vec<Local>,
}

pub struct Named {
    pub key: String,
    pub ty: Type,
    pub offset: u32,
    /// What it holds when a save lacks it, if that needs no code.
    pub first: Option<Vec<u32>>,
    /// The entry with whose key its own starts.
    pub entry: Option<usize>,
    /// Of the code that gave it, unless it is a variable.
    pub wording: Option<Wording>,
}

/// A topic that the plan can react to.
pub struct Answer {
    pub topic: TopicId,
    pub grid: GridId,
    /// The word that says whether the agent is in that grid.
    pub listed: u32,
    /// Whether its reactions are possible or not whoever asks, and however often.
    pub is_impartial: bool,
    /// The entries, in the order that their roles are live in.
    pub reactions: Vec<usize>,
}

/// An event that the plan listens for within a range.
pub struct Ear {
    pub event: u32,
    /// The word that says which of the event's grids the agent is in.
    pub listed: u32,
}

/// The words that say what is under a node. A child is a node's index, and the entry that entered it is one more than
/// that entry's. 0 is none.
pub mod link {
    pub const CHILD: u32 = 0;
    pub const CHILD_BY: u32 = 1;
    pub const PREVIOUS: u32 = 2;
    pub const PREVIOUS_BY: u32 = 3;
    /// Only a node with interludes has the rest, which count only while its child is one. This is the role to follow.
    pub const PRESENT: u32 = 4;
    pub const PRESENT_BY: u32 = 5;
    pub const ASIDE: u32 = 6;
    /// Whether a role has been chosen since that one was set aside.
    pub const CHOSEN_ANEW: u32 = 7;
    /// The low 32 bits of the clock's minute.
    pub const ASIDE_SINCE: u32 = 8;
}

/// A role at one place in the tree.
#[derive(Default)]
pub struct Node {
    pub role: Option<RoleId>,
    pub name: Text,
    pub key: String,
    pub traced: bool,
    pub parent: Option<usize>,
    /// Whether it is entered by `become`, and not cast or `always`.
    pub is_child: bool,
    pub is_interlude: bool,
    pub has_interludes: bool,
    pub first_always: Option<usize>,
    /// Whether no live node ever comes after it.
    pub is_last: bool,
    /// The next cast role, or the next `always` role of its parent.
    pub sibling: Option<usize>,
    /// The first of its [`link`]s.
    pub child: Option<u32>,
    pub children: Vec<usize>,
    /// Where its parameters start: in the arguments for a cast role, else in the record.
    pub params: u32,
    pub param_words: usize,
    /// Where they are kept after it is left, if its parent can go back to it.
    pub kept_params: Option<u32>,
    /// Where they are kept while it is set aside, since it may be chosen again with others.
    pub aside_params: Option<u32>,
    pub fields: Vec<Place>,
    /// Indices into [`Plan::named`]: of its first parameter, if they are in the record; and after a field's own index,
    /// of each later field that is.
    pub first_param: usize,
    pub stored_fields: Vec<(usize, usize)>,
    /// Its entries by kind, in source order.
    pub instants: Vec<usize>,
    pub becomes: Vec<usize>,
    pub interludes: Vec<usize>,
    pub latents: Vec<usize>,
    pub proactives: Vec<usize>,
    pub reactives: Vec<usize>,
    /// For an `always` role: leaves its arguments in the frame.
    pub args: CodeId,
    pub set_fields: CodeId,
    /// Tests the watched latent cues, and says whether any is armed.
    pub scan: CodeId,
    /// Leaves each proactive entry's weight or [`refusal`] in the weights, from `weights` on.
    pub weigh: CodeId,
    pub weights: usize,
    /// Leaves what a learner observes at the start of the weights.
    pub observe: CodeId,
}

/// Why an entry is not possible: [`refusal::MARK`], a [`Why`](crate::Why), and above that a detail, such as a guard's index.
pub mod refusal {
    /// The sign bit, which no weight has.
    pub const MARK: u32 = 1 << 31;
    pub const DETAIL_SHIFT: u32 = 4;
    /// The claim is free, but one who comes earlier in the same collaboration would take it.
    pub const CLASH: u32 = of(crate::Why::Claimed) | 1 << DETAIL_SHIFT;
    pub const NO_PREVIOUS: u32 = of(crate::Why::From) | 1 << DETAIL_SHIFT;

    pub const fn of(why: crate::Why) -> u32 {
        MARK | why as u32
    }

    pub const fn of_guard(index: u32) -> u32 {
        of(crate::Why::When) | index << DETAIL_SHIFT
    }

    pub const fn beaten(why: crate::Why, by_entry: usize) -> u32 {
        of(why) | (by_entry as u32 + 1) << DETAIL_SHIFT
    }

    pub const fn detail(word: u32) -> usize {
        ((word & !MARK) >> DETAIL_SHIFT) as usize
    }
}

pub struct Entry {
    /// Its index in the plan.
    pub id: usize,
    pub node: usize,
    /// Its index in the role.
    pub index: usize,
    pub name: Text,
    pub key: String,
    /// Of all of it, and of its deed.
    pub fingerprints: [u32; 2],
    pub class: Class,
    pub cue: Cue,
    /// Gives a [`refusal`], or 0 with the weight and priority in the frame.
    pub possible: CodeId,
    /// An instant's block; a role change's arguments, left in the frame; or the start of a behaviour.
    pub deed: CodeId,
    /// The node that it becomes.
    pub target: Option<usize>,
    /// An interlude's.
    pub until: CodeId,
    /// For a role cue: the word that holds the priority with which it won; and, if it is watched and priorities matter,
    /// the word that says that it chose the present role and has held since.
    pub rank: Option<u32>,
    pub leads: Option<u32>,
    pub arg_wordings: Vec<Wording>,
    /// Where the names that it binds are kept.
    pub bound: Vec<Place>,
    pub behave: Behave,
}

impl Entry {
    pub fn can_be_in(&self, queue: QueueAt) -> bool {
        match self.class {
            Class::Proactive if self.behave.talk.is_none() => queue == QueueAt::INDEPENDENT,
            Class::Proactive => QueueAt::COLLABORATIVE.contains(&queue),
            Class::Reactive => QueueAt::COLLABORATIVE.contains(&queue) || queue == QueueAt::LATENT,
            Class::Latent => queue == QueueAt::LATENT,
            Class::Instant | Class::Become => false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Instant,
    Become,
    Latent,
    Proactive,
    Reactive,
}

impl Class {
    pub fn of(entry: &bhv_ir::Entry) -> Class {
        match (&entry.trigger, &entry.deed) {
            (_, Deed::Instant(_)) => Class::Instant,
            (_, Deed::Become(_)) => Class::Become,
            (Trigger::Proactive, _) => Class::Proactive,
            (Trigger::Reactive, _) => Class::Reactive,
            _ => Class::Latent,
        }
    }

    /// As traces and saves have it.
    pub fn name(self) -> &'static str {
        ["instant", "become", "latent", "proactive", "reactive"][self as usize]
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CueKind {
    #[default]
    None,
    Watch,
    Heard(Subject),
    Start,
    Leave,
    At,
    Every,
    After,
}

#[derive(Default)]
pub struct Cue {
    pub kind: CueKind,
    /// For a watched cue, tests it; for others, matches and filters the happening in the frame. Gives whether it fires.
    pub test: CodeId,
    /// The word that holds a [`cue_state`]. For a latent cue that can wait, the next holds the time until which it may.
    pub state: Option<u32>,
    /// Where what it carried is kept.
    pub carried: u32,
    pub carried_words: u32,
    /// Gives the time of a timed cue, which is kept in `timer`; the two words after that hold when it is next due.
    /// An event about anybody has its range there.
    pub timing: CodeId,
    pub timer: u32,
    pub named_timer: usize,
    /// For an event: to whom the agent must listen.
    pub listens: Option<Listens>,
}

#[derive(Clone, Copy)]
pub enum Listens {
    ToAll,
    To(crate::code::Word),
    /// The word is a list.
    ToEach(crate::code::Word),
    ToTagged(usize),
    ToAnybody {
        kind: KindId,
        is_ranged: bool,
    },
}

#[derive(Default)]
pub struct Behave {
    /// What its queue holds when it enters. With no statements before its first task, it is at that already.
    pub first_point: CodeId,
    pub first_progress: u32,
    /// For a reaction: whether it is possible whenever it is not queued, and nothing shows that it was asked.
    pub is_unconditional: bool,
    pub until: CodeId,
    pub update: CodeId,
    pub cancelled: CodeId,
    /// Gives the length of the cooldown.
    pub cooldown: CodeId,
    pub once: bool,
    /// The two words that hold when it is next possible.
    pub barred_until: Option<u32>,
    pub claim: Option<u32>,
    /// In a program with shared claims.
    pub share: Option<Share>,
    /// The word that holds its priority while it is queued, unless that is always `fixed_priority`.
    pub priority: Option<u32>,
    pub fixed_priority: i32,
    pub timeout: Option<Timeout>,
    /// Whether it has a claim or a timeout, which its start must see to.
    pub takes_hold: bool,
    pub talk: Option<Talk>,
}

/// A claim's further words start at `at`.
#[derive(Clone, Copy)]
pub struct Share {
    pub at: u32,
    /// Whether it has an `up to`.
    pub has_limit: bool,
}

impl Share {
    pub const LIMIT: u32 = 0;
    /// As in a [`Hold`](crate::store::Hold).
    pub const SLOT: u32 = 1;
    pub const TURN: u32 = 2;
}

/// The word at `at` holds its length.
#[derive(Clone, Copy)]
pub struct Timeout {
    pub at: u32,
    pub length: CodeId,
    /// That word's index in [`Plan::named`].
    pub named: usize,
}

impl Timeout {
    /// The two words that hold when the behaviour was queued.
    pub const QUEUED: u32 = 1;
}

impl Behave {
    pub fn lets_go(&self) -> bool {
        self.claim.is_some() || self.barred_until.is_some()
    }
}

/// One side of a collaboration. Its words start at `at`.
#[derive(Clone, Copy)]
pub struct Talk {
    pub topic: TopicId,
    pub reactive: bool,
    pub at: u32,
    pub field_words: usize,
    pub filler: CodeId,
    pub group: Option<Gathering>,
}

/// For a topic with `for`.
#[derive(Clone, Copy)]
pub struct Gathering {
    pub size: bhv_ir::Group,
    /// The word that holds the list of the members.
    pub members: u32,
}

impl Talk {
    pub const PARTNER: u32 = 0;
    /// The partner's entry, plus one, while they are paired.
    pub const PARTNER_ENTRY: u32 = 1;
    /// When this side reached the barrier.
    pub const ARRIVED: u32 = 2;
    /// On the initiator's side: whether neglect is mounting; and if so when it would have begun had it been unbroken,
    /// else how much there has been at this barrier.
    pub const NEGLECTED: u32 = 3;
    pub const NEGLECT: u32 = 4;
    /// Each side has a copy of the topic's fields.
    pub const FIELDS: u32 = 5;
}

impl Node {
    pub fn link_words(&self) -> usize {
        1 + if self.has_interludes { link::ASIDE_SINCE } else { link::PREVIOUS_BY } as usize
    }

    /// Where each parameter lies among the words of them all.
    pub fn param_ranges(&self, ir: &bhv_ir::Program) -> impl Iterator<Item = Range<usize>> {
        self.fields[..ir[self.role()].params as usize].iter().scan(0, |end, place| {
            *end += place.0.len();
            Some(*end - place.0.len()..*end)
        })
    }

    pub fn role(&self) -> RoleId {
        self.role.unwrap_or(RoleId(0))
    }

    #[inline]
    pub fn current_child(&self, records: &Records, agent: Agent) -> Option<usize> {
        Some(records[(agent, self.child?)] as usize).filter(|&child| child != 0)
    }

    /// The entries that have cues.
    pub fn cued(&self) -> impl Iterator<Item = usize> {
        self.instants.iter().chain(&self.becomes).chain(&self.interludes).chain(&self.latents).copied()
    }
}

impl Plan {
    /// The live node after this one: casts in order, and under each its `always` roles and then its child.
    #[inline(always)]
    pub fn next_live<'a>(&'a self, records: &Records, agent: Agent, node: &'a Node) -> Option<&'a Node> {
        if node.is_last {
            return None;
        }
        let under = node.first_always.or_else(|| node.current_child(records, agent));
        Some(&self.nodes[under.or_else(|| self.next_beside(records, agent, node))?])
    }

    /// The first live node that comes after all that is under this one.
    fn next_beside<'a>(&'a self, records: &Records, agent: Agent, mut node: &'a Node) -> Option<usize> {
        loop {
            if node.sibling.is_some() {
                return node.sibling;
            }
            let parent = &self.nodes[node.parent?];
            if let Some(child) = parent.current_child(records, agent).filter(|_| !node.is_child) {
                return Some(child);
            }
            node = parent;
        }
    }

    pub fn always_under(&self, node: &Node) -> impl Iterator<Item = usize> {
        std::iter::successors(node.first_always, |&node| self.nodes[node].sibling)
    }

    /// The [`link`] to what the node's ordinary role cues take for the present role.
    pub fn present_link(&self, records: &Records, agent: Agent, node: &Node) -> u32 {
        let in_interlude = node.current_child(records, agent).is_some_and(|child| self.nodes[child].is_interlude);
        if in_interlude { link::PRESENT } else { link::CHILD }
    }

    pub fn live_nodes(&self, records: &Records, agent: Agent) -> impl Iterator<Item = &Node> {
        std::iter::successors(self.nodes.first(), move |&node| self.next_live(records, agent, node))
    }

    #[inline(always)]
    pub fn is_live(&self, records: &Records, agent: Agent, mut node: usize) -> bool {
        while let Some(parent) = self.nodes[node].parent {
            if self.nodes[node].is_child && self.nodes[parent].current_child(records, agent) != Some(node) {
                return false;
            }
            node = parent;
        }
        true
    }

    /// The places at which each entry's behaviour can rest, in the order that they are written.
    pub fn places_by_entry(&self) -> Vec<Vec<CodeId>> {
        let mut places = vec![Vec::new(); self.entries.len()];
        for ((_, point), id) in
            self.places.iter().zip(&self.points).zip(0..).filter(|((place, _), _)| !place.key.is_empty())
        {
            places[point.entry as usize].push(id);
        }
        places
    }

    /// A local, and those before it in its scope.
    pub fn locals_from(&self, last: Option<usize>) -> impl Iterator<Item = &Local> {
        std::iter::successors(last, |&local| self.locals[local].previous).map(|local| &self.locals[local])
    }

    pub fn declared<'a>(&self, ir: &'a bhv_ir::Program, entry: &Entry) -> &'a bhv_ir::Entry {
        &ir[self.nodes[entry.node].role()].entries[entry.index]
    }
}
