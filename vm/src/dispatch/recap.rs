//! Tells a trace how things stand: which roles are live, and everybody's state where the trace has not seen it come about.

use super::{Machine, Side};
use crate::plan::{Class, Plan, link};
use crate::store::record::{Agent, flag, progress};
use crate::{Happened, Listed, Object, Text};
use bhv_ir::{Become, Deed, Target};

impl<'a> Machine<'a> {
    /// After a load, and when reasons are first wanted of a world that has been running.
    #[cold]
    pub fn trace_recap(&mut self) {
        let log = &mut self.stage.log;
        log.owes_recap = false;
        log.roles_listed.clear();
        log.roles_stirred.clear();
        log.said.values_mut().for_each(|said| said.begin_afresh());
        self.stage.trace(Object::GONE, Happened::Load);
        for agent in self.stage.agents().collect::<Vec<_>>() {
            let plan = self.plan(agent);
            self.trace_entries(plan, agent);
            self.trace_state(plan, agent);
        }
        self.stage.trace_all_memory();
    }

    #[cold]
    pub(super) fn trace_state(&mut self, plan: &'a Plan, agent: Agent) {
        let first = self.stage.log.events.len();
        self.retell(plan, agent);
        let lines = self.stage.log.events.drain(first..).map(|event| event.happened).collect();
        self.stage.note(agent, |_| Happened::State { lines });
    }

    fn retell(&mut self, plan: &'a Plan, agent: Agent) {
        for node in plan.live_nodes(&self.stage.records, agent).filter(|node| node.traced).collect::<Vec<_>>() {
            let role = Happened::Role { role: node.name.clone(), interlude: node.is_interlude, resumed: false };
            self.stage.note(agent, |_| role);
        }
        self.trace_roles(plan, agent);
        self.stage.trace_motives(agent);
        for &queue in self.stage.queues(plan, agent) {
            self.side(plan, agent, queue).into_iter().for_each(|side| self.retell_behaviour(side));
        }
        let records = &self.stage.records;
        let conditions = [
            (records.has(agent, flag::SUSPENDED), Happened::Suspend),
            (records.has(agent, flag::DEAD), Happened::Die),
            (self.stage.absentees.contains_key(&records.object(agent)), Happened::Absent),
        ];
        for (_, happened) in conditions.into_iter().filter(|(holds, _)| *holds) {
            self.stage.note(agent, |_| happened);
        }
    }

    fn retell_behaviour(&mut self, side: Side<'a>) {
        if self.with_party(side, |machine, party| machine.trace_start(side, party)).is_none() {
            self.trace_start(side, &[]);
        }
        self.trace_claim(side);
        if self.stage.records.running(side.agent) == Some(side.queue) {
            let point = self.stage.records[(side.agent, side.queue.point())];
            self.trace_task(side, side.plan.points[point as usize].task);
        }
        if self.phase(side).at_barrier() {
            self.trace_wait(side);
        }
        if self.stage.records[(side.agent, side.queue.progress())] & progress::BLOCKED != 0 {
            self.stage.note(side.agent, |stage| Happened::Block { run: stage.run_of(side) });
        }
    }

    #[cold]
    pub fn trace_entries(&mut self, plan: &Plan, agent: Agent) {
        let ir = self.ir;
        for node in &plan.nodes {
            if !self.stage.log.roles_listed.insert(node.role()) {
                continue;
            }
            let role = &ir[node.role()];
            let entries = role.entries.iter().map(|entry| Listed {
                name: entry.name.as_str().into(),
                kind: Class::of(entry).name(),
                source: self.stage.line(entry.source),
                topic: entry.behave().and_then(|behave| behave.about).map(|topic| ir[topic].name.as_str().into()),
                target: match &entry.deed {
                    Deed::Become(Become { target: Target::Role(enter), .. }) => {
                        Some(ir[enter.role].name.as_str().into())
                    }
                    _ => None,
                },
            });
            let (entries, source) = (entries.collect(), Some(self.stage.line(role.source)));
            let listing = Happened::Entries { role: node.name.clone(), source, untraced: !node.traced, entries };
            self.stage.note(agent, |_| listing);
        }
    }

    /// At the end of a step. Code assigns to a motive without telling the dispatcher, as it may in the middle of a task.
    #[cold]
    pub(super) fn trace_assigned_motives(&mut self) {
        if self.stage.gives_reasons() && self.plans.iter().any(|plan| plan.sets_motives_in_tasks) {
            self.stage.agents().collect::<Vec<_>>().into_iter().for_each(|agent| self.stage.trace_motives(agent));
        }
    }

    /// Once all role cues have been followed, since half-way through a change the links are not yet true.
    #[cold]
    pub(super) fn trace_stirred_roles(&mut self) {
        for object in std::mem::take(&mut self.stage.log.roles_stirred) {
            self.stage.agent(object).into_iter().for_each(|agent| self.trace_roles(self.plan(agent), agent));
        }
    }

    fn trace_roles(&mut self, plan: &Plan, agent: Agent) {
        let nodes = || plan.live_nodes(&self.stage.records, agent);
        let live: Vec<Text> = nodes().map(|node| node.name.clone()).collect();
        let aside: Vec<Text> = nodes()
            .filter(|node| self.interlude(plan, agent, node).is_some())
            .map(|node| self.link(agent, node, link::ASIDE) as usize)
            .filter(|&aside| aside != 0)
            .map(|aside| plan.nodes[aside].name.clone())
            .collect();
        let roles = Some(Happened::Roles { live, aside });
        let said = &mut self.stage.said(agent).roles;
        if *said != roles {
            said.clone_from(&roles);
            roles.into_iter().for_each(|roles| self.stage.note(agent, |_| roles));
        }
    }
}
