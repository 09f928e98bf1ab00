//! Lays out a plan: its tree of roles, and the words that each needs.

use super::*;
use crate::code::{Builder, Layout, Op, Space, Tables, outcome};
use crate::store::record::{ALIGNMENT, Phase, QueueAt};
use crate::store::words;
use crate::{Engine, Error};
use bhv_ir::{Deed, Expr, ExprKind, Program, Stmt, Target, Var};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeSet;

pub(super) struct Planner<'a> {
    pub code: Builder<'a>,
    pub nodes: Vec<Node>,
    pub entries: Vec<Entry>,
    pub named: Vec<Named>,
    pub answers: Vec<Answer>,
    pub ears: Vec<Ear>,
    pub weight_words: usize,
    pub ranks: Option<usize>,
    arg_words: usize,
    /// Locals of the independent and of the latent queue. One behaviour at a time uses each.
    pub pools: [Vec<u32>; 2],
    /// By cast role, role and entry, so that a cooldown holds wherever in the tree its role is entered.
    pub cooldowns: FxHashMap<(usize, RoleId, usize), u32>,
    seen: FxHashMap<String, u32>,
}

impl Plan {
    pub fn new(
        ir: &Program,
        tables: &Tables,
        roles: &[RoleId],
        engine: Engine,
        used: &mut Used,
    ) -> Result<Plan, Error> {
        let mut planner = Planner {
            code: Builder::new(ir, tables),
            nodes: Vec::new(),
            entries: Vec::new(),
            named: Vec::new(),
            answers: Vec::new(),
            ears: Vec::new(),
            weight_words: 0,
            ranks: None,
            arg_words: 0,
            pools: Default::default(),
            cooldowns: FxHashMap::default(),
            seen: FxHashMap::default(),
        };
        let roots: Vec<usize> = roles.iter().map(|&role| planner.grow(role, None, Way::Cast)).collect();
        roots.windows(2).for_each(|pair| planner.nodes[pair[0]].sibling = Some(pair[1]));
        let entries = || planner.nodes.iter().flat_map(|node| &ir[node.role()].entries);
        let has_topics = entries().any(|entry| entry.behave().is_some_and(|behave| behave.about.is_some()));
        let directs = entries().filter_map(|entry| entry.behave()).any(|behave| directs(&ir[behave.run.routine].body));
        let proactives = || entries().filter(|entry| Class::of(entry) == Class::Proactive);
        planner.ranks = proactives().any(|entry| entry.rank.is_some()).then(|| proactives().count());
        let last_queue = if has_topics { QueueAt::COLLABORATIVE[1] } else { QueueAt::LATENT };
        planner.code.layout.take((last_queue.0 + QueueAt::WORDS) as usize);
        if directs {
            planner.code.layout.acting_as = Some(planner.name("self".into(), &Type::Object(KindId::OBJECT)));
        }
        let learners = planner.nodes.iter().filter_map(|node| ir[node.role()].learn.as_ref());
        planner.weight_words = learners.map(|learn| crate::code::LEARNER_LINES + learn.inputs.len()).max().unwrap_or(0);
        (0..planner.nodes.len()).for_each(|node| planner.lay_out(node));
        (0..planner.nodes.len()).for_each(|node| planner.write_node(node));
        planner.weight_words += planner.ranks.unwrap_or(0);
        planner.finish(roots, has_topics, engine, used)
    }
}

/// How a role comes to be played.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    /// Or `always`.
    Cast,
    Become,
    Interlude,
}

fn directs(body: &[Stmt]) -> bool {
    let mut found = false;
    body.iter().for_each(|stmt| stmt.walk(&mut |stmt| found |= matches!(stmt, Stmt::ActAs(_))));
    found
}

impl<'a> Planner<'a> {
    /// Numbers a key that has been used before.
    pub fn unique(&mut self, key: String) -> String {
        let count = self.seen.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 { key } else { format!("{key}#{count}") }
    }

    /// Takes words of the record that a save holds under `key`.
    pub fn name(&mut self, key: String, ty: &Type) -> u32 {
        let offset = self.code.layout.take_for(ty);
        self.named.push(Named { key, ty: ty.clone(), offset, first: None, entry: None, wording: None });
        offset
    }

    /// The same for a run of the dispatcher's own words.
    pub fn name_words(&mut self, key: &str, names: &[&str]) -> u32 {
        let first = self.code.layout.size;
        for name in names {
            self.name(format!("{key}.{name}"), &Type::Int);
        }
        first
    }

    fn grow(&mut self, id: RoleId, parent: Option<usize>, way: Way) -> usize {
        let role = &self.code.ir[id];
        let index = self.nodes.len();
        let under = parent.map_or("", |parent| &self.nodes[parent].key);
        let key = self.unique(format!("{under}{}{}", ["+", ">", "!>"][way as usize], role.name));
        let name = Text::from(&*role.name);
        self.nodes.push(Node {
            role: Some(id),
            name,
            key,
            traced: role.traced,
            parent,
            is_child: way != Way::Cast,
            is_interlude: way == Way::Interlude,
            has_interludes: role.entries.iter().any(|entry| entry.interlude().is_some()),
            ..Node::default()
        });
        let always: Vec<usize> =
            role.always.iter().map(|enter| self.grow(enter.role, Some(index), Way::Cast)).collect();
        always.windows(2).for_each(|pair| self.nodes[pair[0]].sibling = Some(pair[1]));
        self.nodes[index].first_always = always.first().copied();
        let mut grown = BTreeSet::new();
        for entry in &role.entries {
            let way = if entry.interlude().is_some() { Way::Interlude } else { Way::Become };
            if let Deed::Become(bhv_ir::Become { target: Target::Role(enter), .. }) = &entry.deed
                && grown.insert((enter.role, way))
            {
                let child = self.grow(enter.role, Some(index), way);
                self.nodes[index].children.push(child);
            }
        }
        index
    }

    fn always_live(&self, node: usize) -> bool {
        !self.nodes[node].is_child && self.nodes[node].parent.is_none_or(|parent| self.always_live(parent))
    }

    /// The scan of the only node that has one, if that is always live.
    fn sole_scan(&self) -> CodeId {
        let mut scanners = self.nodes.iter().enumerate().filter(|(_, node)| node.scan != 0);
        match (scanners.next(), scanners.next()) {
            (Some((index, node)), None) if self.always_live(index) => node.scan,
            _ => 0,
        }
    }

    /// Nodes are numbered in the order in which they are live, and of a role's children only one is.
    fn is_last(&self, index: usize) -> bool {
        let is_alone = |node: &Node| node.sibling.is_none() && node.is_child | self.has_no_child_beside(node);
        let node = &self.nodes[index];
        let mut above = std::iter::successors(Some(node), |node| Some(&self.nodes[node.parent?]));
        node.first_always.is_none() && node.children.is_empty() && above.all(is_alone)
    }

    fn has_no_child_beside(&self, node: &Node) -> bool {
        node.parent.is_none_or(|parent| self.nodes[parent].children.is_empty())
    }

    /// Gives places to a node's parameters and links.
    fn lay_out(&mut self, index: usize) {
        let ir = self.code.ir;
        let node = &self.nodes[index];
        let role = &ir[node.role()];
        let key = node.key.clone();
        let is_root = node.parent.is_none();
        let goes_back =
            |entry: &bhv_ir::Entry| matches!(&entry.deed, Deed::Become(to) if to.target == Target::Previous);
        let parent = node.parent.filter(|_| node.is_child && !node.is_interlude);
        let is_set_aside = parent.is_some_and(|parent| self.nodes[parent].has_interludes);
        let link_words = node.link_words();
        let is_kept = parent.is_some_and(|parent| ir[self.nodes[parent].role()].entries.iter().any(goes_back));
        let params = &role.fields[..role.params as usize];
        let start = if is_root { self.arg_words as u32 } else { self.code.layout.size };
        let mut fields = Vec::new();
        let first_param = self.named.len();
        for param in params {
            if is_root {
                fields.push(Place::at(Space::Args, self.arg_words as u32, &param.ty));
                self.arg_words += words::width(&param.ty);
            } else {
                fields.push(Place::at(Space::Record, self.name(format!("{key}:{}", param.name), &param.ty), &param.ty));
            }
        }
        self.named[first_param..].iter_mut().for_each(|named| named.wording = Some(Wording::of_name("argument")));
        self.nodes[index].first_param = first_param;
        let kept_params = is_kept.then_some(self.code.layout.size);
        for param in params.iter().filter(|_| is_kept) {
            self.name(format!("{key}:previous {}", param.name), &param.ty);
        }
        self.nodes[index].aside_params = is_set_aside.then_some(self.code.layout.size);
        for param in params.iter().filter(|_| is_set_aside) {
            self.name(format!("{key}:aside {}", param.name), &param.ty);
        }
        let changes = role.entries.iter().any(|entry| matches!(entry.deed, Deed::Become(_)));
        let child = changes.then(|| self.code.layout.take(link_words));
        let param_words = fields.iter().map(|place| place.0.len()).sum();
        let node = &mut self.nodes[index];
        (node.params, node.param_words, node.kept_params, node.fields, node.child) =
            (start, param_words, kept_params, fields, child);
        for &motive in &role.motives {
            self.code.layout.motive(ir, motive);
        }
    }

    /// Written last, when it is known which `agent var`s the rest of the code uses.
    fn first_values(&mut self) -> CodeId {
        let ir = self.code.ir;
        let mut pending: Vec<_> = self.code.layout.agent_vars.keys().copied().collect();
        let mut wanted: BTreeSet<_> = pending.iter().copied().collect();
        while let Some(id) = pending.pop() {
            let read = RefCell::new(Vec::new());
            ir[id].value.uses(ir, &|expr: &Expr| {
                if let ExprKind::Read(Var::Agent(other)) = expr.kind {
                    read.borrow_mut().push(other);
                }
                false
            });
            pending.extend(read.into_inner().into_iter().filter(|&other| wanted.insert(other)));
        }
        self.code.set_up(|code| {
            for id in wanted {
                let value = code.expr(&ir[id].value);
                let offset = code.layout.agent_var(ir, id);
                code.store(Space::Record, offset, &value);
            }
            code.emit(Op::Give(0));
        })
    }

    /// Names what the code took for itself as it was written.
    fn name_the_rest(&mut self) {
        let ir = self.code.ir;
        let layout = &self.code.layout;
        let mut name = |key: String, ty: &Type, offset| {
            self.named.push(Named { key, ty: ty.clone(), offset, first: None, entry: None, wording: None })
        };
        for (&id, &offset) in &layout.motives {
            name(format!("motive {}.{}", ir[id].motivation, ir[id].name), &Type::Float, offset);
            if ir[id].drift.is_some() {
                name(format!("drift {}.{}", ir[id].motivation, ir[id].name), &Type::Moment, offset + 1);
            }
        }
        for (&id, &offset) in &layout.agent_vars {
            name(format!("var {}", ir[id].name), &ir[id].value.ty, offset);
        }
        if let Some(home) = layout.home {
            name("home".into(), &Type::Location, home);
        }
        if let Some(aim) = layout.aim {
            name("aim.object".into(), &Type::Object(KindId::OBJECT), aim);
            name("aim.location".into(), &Type::Location, aim + Layout::AIM_LOCATION);
            name("aim.closest".into(), &Type::Distance, aim + Layout::AIM_CLOSEST);
        }
    }

    fn finish(mut self, roots: Vec<usize>, has_topics: bool, engine: Engine, used: &mut Used) -> Result<Plan, Error> {
        let first_values = self.first_values();
        self.name_the_rest();
        if self.arg_words > 0 {
            self.arg_words += 1;
            self.code.code.args_word = self.code.layout.take(1);
        }
        for index in 0..self.nodes.len() {
            self.nodes[index].is_last = self.is_last(index);
        }
        let scan = self.sole_scan();
        let Planner { code: Builder { ir, mut code, layout, mut routines, .. }, nodes, mut entries, .. } = self;
        code.record_size = layout.size.next_multiple_of(ALIGNMENT);
        code.me = layout.me();
        code.arg_words = self.arg_words as u32;
        let first_register = used.registers;
        used.admit(&mut code)?;
        code.weights = first_register..first_register + self.weight_words;
        for entry in &mut entries {
            let first_task = code.constant(entry.deed).filter(|first| first & outcome::KIND == outcome::NEXT);
            (entry.behave.first_point, entry.behave.first_progress) = match first_task {
                Some(task) if entry.behave.talk.is_none() => (task >> outcome::SHIFT, Phase::Fresh as u32),
                _ => (entry.deed, Phase::Begin as u32),
            };
        }
        let row = |id| {
            let (mut point, position) = routines.points.remove(&id).unwrap_or_default();
            point.known = code.constant(id);
            if !position.key.is_empty() {
                let behave = &entries[point.entry as usize].behave;
                point.talks = behave.talk.is_some();
                point.has_until = behave.until != 0;
                point.lets_go = behave.lets_go();
                point.update = behave.update;
                point.known_after = code.constant(point.after);
            }
            (point, position)
        };
        let (points, places): (Vec<Point>, _) = (0..code.functions.len() as CodeId).map(row).unzip();
        let bytecode = Bytecode::new(&code, |unit| engine == Engine::Interpreter || unit.is_interpreted);
        used.registers += bytecode.first_registers().len();
        let has_until_in = |queue| entries.iter().any(|entry| entry.behave.until != 0 && entry.can_be_in(queue));
        let watched = |indices: &[usize]| indices.iter().any(|&entry| entries[entry].cue.kind == CueKind::Watch);
        let early_beat =
            nodes.iter().any(|node| watched(&node.instants) || watched(&node.becomes) || node.has_interludes);
        let ends_episodes = |node: &Node| ir[node.role()].learn.as_ref().is_some_and(|learn| learn.until.is_some());
        let heard = entries.iter().filter_map(|entry| match entry.cue.kind {
            CueKind::Heard(subject) => Some(subject),
            _ => None,
        });
        let motives = layout.motives.iter().map(|(&id, &offset)| Motive {
            id,
            name: Text::from(&*ir[id].name),
            offset,
            drift: ir[id].drift,
        });
        Ok(Plan {
            #[cfg(feature = "jit")]
            native: match engine {
                Engine::Jit => crate::boundary::NativeCode::compile(&code)?,
                Engine::Interpreter => Default::default(),
            },
            registers: first_register..used.registers,
            bytecode,
            size: code.record_size,
            arg_words: self.arg_words,
            args_word: code.args_word,
            first_weight: nodes[0].weights,
            until_queues: QueueAt::all(has_topics).iter().copied().filter(|&queue| has_until_in(queue)).collect(),
            learns: nodes.iter().any(|node| node.observe != 0),
            ranks: self.ranks,
            awaits: points.iter().any(|point| point.awaits),
            has_timeouts: entries.iter().any(|entry| entry.behave.timeout.is_some()),
            has_groups: entries.iter().any(|entry| entry.behave.talk.is_some_and(|talk| talk.group.is_some())),
            answers: self.answers,
            ears: self.ears,
            motives: motives.collect(),
            sets_motives_in_tasks: layout.sets_motives_in_tasks,
            home: layout.home,
            aim: layout.aim,
            me: layout.me(),
            agent_vars: layout.agent_vars,
            tags: layout.tags.into_iter().collect(),
            subjects: heard.collect::<BTreeSet<_>>().into_iter().collect(),
            has_beat: early_beat
                || nodes.iter().any(|node| node.latents.len() + node.proactives.len() + node.reactives.len() > 0),
            busy_beat: (scan == 0 && nodes.iter().any(|node| node.scan != 0))
                || entries.iter().any(|entry| entry.behave.until != 0)
                || nodes.iter().any(ends_episodes),
            only_watches: scan != 0
                && entries.iter().all(|entry| entry.class != Class::Latent || entry.cue.kind == CueKind::Watch),
            named: self.named,
            locals: routines.locals,
            points,
            places,
            nodes,
            entries,
            roots,
            has_topics,
            first_values,
            early_beat,
            scan,
        })
    }
}
