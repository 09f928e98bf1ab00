//! What a host tells a world. Objects change at once; whatever makes an agent act waits for the next step, in the
//! order given. So all of it is as safe inside a command as between steps.

use super::{Happening, Stage, Subject, memory::refuse_table};
use crate::code::can_be_pushed;
use crate::store::record::{Agent, flag};
use crate::store::{GridId, SlotFlags, words};
use crate::{Error, Location, Object, Ticket, Value};
use bhv_ir::{ExternId, ExternKind, KindId, MotiveId, RoleId, Type};
use std::time::Duration;

/// A ticket, with the kind of report in its serial's top two bits.
#[derive(Clone, Copy)]
pub struct Report(pub Object, u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReportKind {
    Finished,
    Failed,
    Progress,
    /// Stands for the next of [`Stage::orders`].
    Order,
}

impl Report {
    pub const SERIAL: u32 = u32::MAX >> 2;

    #[inline(always)]
    pub fn new(ticket: Ticket, kind: ReportKind) -> Report {
        Report(ticket.agent, ticket.serial & Report::SERIAL | (kind as u32) << 30)
    }

    #[inline(always)]
    pub fn serial(self) -> u32 {
        self.1 & Report::SERIAL
    }

    #[inline(always)]
    pub fn says_finished(self, ticket: Ticket) -> bool {
        // That kind is 0.
        Ticket { agent: self.0, serial: self.1 }.to_bits() == ticket.to_bits()
    }

    pub fn is_order(self) -> bool {
        self.kind() == ReportKind::Order
    }

    #[inline(always)]
    pub fn kind(self) -> ReportKind {
        match self.1 >> 30 {
            0 => ReportKind::Finished,
            1 => ReportKind::Failed,
            2 => ReportKind::Progress,
            _ => ReportKind::Order,
        }
    }
}

#[derive(Clone)]
pub enum Order {
    /// With the index of its plan, unless the `when` of every cast has failed; and the role that the host named, if it did.
    Spawn(Option<u16>, Option<Box<Part>>),
    Despawn,
    Remove,
    Die,
    Revive,
    Suspend,
    Resume,
    GoAway,
    Return,
    SetMotive(MotiveId, f32),
}

impl Order {
    /// Whether it undoes whatever an earlier one did.
    pub fn outdates(&self, earlier: &Order) -> bool {
        match (self, earlier) {
            (Order::Suspend | Order::Resume, Order::Suspend | Order::Resume) => true,
            (Order::SetMotive(own, _), Order::SetMotive(other, _)) => own == other,
            _ => false,
        }
    }
}

/// A role that the host named.
#[derive(Clone)]
pub struct Part {
    pub role: RoleId,
    /// The arguments' words, then a word for each that says whether it was given.
    pub args: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hearers {
    All,
    One(Object),
}

fn on_the_map(at: Location) -> Result<Location, Error> {
    if at.is_on_the_map() {
        Ok(at)
    } else {
        Err(Error::WrongValue(format!("({}, {}, {}) facing {} is not a place", at.x, at.y, at.z, at.facing)))
    }
}

impl Stage {
    /// Adds an object of a built-in kind, such as `Creature`, or of one that the program declares.
    pub fn add_object(&mut self, kind: &str, tag: &str, at: Location) -> Result<Object, Error> {
        let kind = self.program.names().kinds.find(kind)?;
        self.objects.add(KindId(kind), |wanted| self.program.ir().is_a(KindId(kind), wanted), tag, on_the_map(at)?)
    }

    /// A carried item is where its holder is: the host moves it along.
    #[inline(always)]
    pub fn move_object(&mut self, object: Object, to: Location) -> Result<(), Error> {
        if to.is_on_the_map() && self.objects.nudge(object, &to) { Ok(()) } else { self.move_in_grids(object, to) }
    }

    #[inline(never)]
    fn move_in_grids(&mut self, object: Object, to: Location) -> Result<(), Error> {
        self.objects.get(object).ok_or(Error::Gone)?;
        let to = on_the_map(to)?;
        let agent = self.agent(object);
        let listed = agent.into_iter().flat_map(|agent| {
            let records = &self.records;
            let plan = &self.plans[self.records.plan(agent)];
            let answers = plan.answers.iter().filter(move |answer| records[(agent, answer.listed)] != 0);
            let ears = plan.ears.iter().filter_map(move |ear| records[(agent, ear.listed)].checked_sub(1));
            answers.map(|answer| answer.grid).chain(ears.map(|grid| GridId(grid as usize)))
        });
        self.objects.shift(object, to, listed);
        Ok(())
    }

    /// Pushes the answer to a question of yes or no about one object, such as `is_player`, so that the question's
    /// function is no longer called for that object. Push it again whenever it changes. A question that the program
    /// does not use is ignored.
    pub fn set_answer(&mut self, question: &str, object: Object, answer: bool) -> Result<(), Error> {
        self.objects.get(object).ok_or(Error::Gone)?;
        let Some(id) = self.find_extern(question).map(ExternId) else { return Ok(()) };
        if !can_be_pushed(&self.program.ir()[id]) {
            let needs = "only the answer to an `extern fn` that takes one object and gives a Bool can be pushed";
            return Err(Error::WrongValue(format!("`{question}` must be asked: {needs}")));
        }
        if let Some(pushed) = self.program.tables().grids.pushed(id) {
            self.objects.set_answer(object, pushed, answer);
        }
        Ok(())
    }

    /// The object is gone at once. If it is an agent, it is despawned.
    pub fn remove_object(&mut self, object: Object) -> Result<(), Error> {
        self.objects.get(object).ok_or(Error::Gone)?;
        self.halt(object);
        self.agent(object).into_iter().for_each(|agent| self.deafen(agent));
        self.warn_if_an_argument(object);
        self.forget_verdicts(object);
        self.own_beats.remove(&object);
        self.arrivals.remove(&object);
        for values in &mut self.object_vars {
            values.remove(&object);
        }
        self.objects.remove(object);
        self.order(object, Order::Remove);
        Ok(())
    }

    /// Makes the object an agent in the next step, as the program's `cast`s say. Gives `false` if none is for its
    /// tag and its kind. A cast's `when` is tested in that step: if none holds, the object does not become an agent.
    pub fn spawn(&mut self, object: Object) -> Result<bool, Error> {
        self.check_unspawned(object)?;
        self.forget_verdicts(object);
        self.spawn_by_cast(object)
    }

    pub(crate) fn spawn_by_cast(&mut self, object: Object) -> Result<bool, Error> {
        let roles = self.cast_roles(object);
        if roles.is_empty() {
            self.warn_if_miscast(object);
        } else {
            self.order_spawn(object, &roles, None)?;
        }
        self.objects.mark(object, SlotFlags::CAST, true);
        self.call_for_audition(object);
        Ok(!roles.is_empty())
    }

    /// Makes the object an agent in the next step, in a role or performance. Arguments left out take their defaults.
    pub fn spawn_as(&mut self, object: Object, role: &str, args: &[(&str, Value)]) -> Result<(), Error> {
        self.check_unspawned(object)?;
        let program = self.program.clone();
        let id = RoleId(program.names().roles.find(role)?);
        let params = &program.ir()[id].fields[..program.ir()[id].params as usize];
        if let Some((name, _)) = args.iter().find(|(name, _)| params.iter().all(|param| param.name != *name)) {
            return Err(Error::UnknownName(format!("`{role}` has no option `{name}`")));
        }
        let (mut values, mut were_given) = (Vec::new(), Vec::new());
        for param in params {
            let given = args.iter().find(|(name, _)| *name == param.name).map(|(_, value)| value);
            match given {
                Some(value) => self.encode(&param.name, &param.ty, value, &mut values)?,
                None if param.value.is_some() => values.resize(values.len() + words::width(&param.ty), 0),
                None => return Err(Error::WrongValue(format!("`{role}` needs a value for `{}`", param.name))),
            }
            were_given.push(given.is_some().into());
        }
        values.extend::<Vec<u32>>(were_given);
        self.order_spawn(object, &[id], Some(Box::new(Part { role: id, args: values })))?;
        self.objects.mark(object, SlotFlags::CAST, false);
        Ok(())
    }

    /// Cancels all that the agent has queued and forgets its state. The object stays.
    pub fn despawn(&mut self, object: Object) -> Result<(), Error> {
        self.check_spawned(object)?;
        self.halt(object);
        self.objects.mark(object, SlotFlags::SPAWNED | SlotFlags::CAST, false);
        self.order(object, Order::Despawn);
        Ok(())
    }

    /// A dead agent has all its behaviours cancelled. It keeps its state, and only its instant entries hear events.
    pub fn set_alive(&mut self, object: Object, alive: bool) -> Result<(), Error> {
        self.objects.get(object).ok_or(Error::Gone)?;
        if self.objects.has(object, SlotFlags::DEAD) == alive {
            self.objects.mark(object, SlotFlags::DEAD, !alive);
            if !alive {
                self.halt(object);
            }
            self.order(object, if alive { Order::Revive } else { Order::Die });
        }
        Ok(())
    }

    /// Interrupts the agent until [`Stage::resume`]; its task then starts again.
    pub fn suspend(&mut self, object: Object) -> Result<(), Error> {
        self.check_spawned(object).map(|()| self.order(object, Order::Suspend))
    }

    pub fn resume(&mut self, object: Object) -> Result<(), Error> {
        self.check_spawned(object).map(|()| self.order(object, Order::Resume))
    }

    /// Reports that an action has ended well. A report about an action that has already ended is ignored.
    #[inline]
    pub fn finish(&mut self, ticket: Ticket) {
        self.reports.push(Report::new(ticket, ReportKind::Finished));
    }

    /// Reports that an action cannot be done, which cancels its behaviour unless a `try` is round it.
    pub fn fail(&mut self, ticket: Ticket) {
        self.reports.push(Report::new(ticket, ReportKind::Failed));
    }

    /// [`fail`](Stage::fail), with words for the trace, such as "the door is locked". For bhv's own tools.
    #[doc(hidden)]
    pub fn fail_because(&mut self, ticket: Ticket, cause: &str) {
        let is_acting = |&agent: &Agent| self.gives_reasons() && self.records.header(agent).ticket() == ticket;
        if let Some(agent) = self.agent(ticket.agent).filter(is_acting) {
            self.said(agent).excuse.take_if(|(earlier, _)| *earlier != ticket);
            self.said(agent).excuse.get_or_insert_with(|| (ticket, cause.into()));
        }
        self.fail(ticket);
    }

    /// Reports that a long action is getting somewhere, so that it is not taken to be stuck.
    pub fn progress(&mut self, ticket: Ticket) {
        self.reports.push(Report::new(ticket, ReportKind::Progress));
    }

    /// Sends an `extern event`: its arguments, then what it carries. One that the program does not use is ignored.
    pub fn send_event(&mut self, name: &str, values: &[Value]) -> Result<(), Error> {
        let program = self.program.clone();
        let Some(id) = self.find_extern(name) else { return Ok(()) };
        let declared = &program.ir().externs[id as usize];
        let ExternKind::Event { carries } = &declared.kind else {
            return Err(Error::UnknownName(format!("`{name}` is not an event")));
        };
        let types = declared.params.iter().map(|param| &param.ty).chain(carries);
        self.post(name, Subject::Event(id), Hearers::All, types, values)
    }

    /// Raises a signal to one agent, or with `None` to all.
    pub fn raise(&mut self, signal: &str, values: &[Value], to: Option<Object>) -> Result<(), Error> {
        let program = self.program.clone();
        let id = program.names().signals.find(signal)?;
        let types = program.ir().signals[id as usize].params.iter().map(|param| &param.ty);
        self.post(signal, Subject::Signal(id), to.map_or(Hearers::All, Hearers::One), types, values)
    }

    /// Sets a story flag: a `var` at the top level.
    pub fn set_flag(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let program = self.program.clone();
        let id = program.names().globals.find(name)? as usize;
        refuse_table(name, &program.ir().globals[id].value.ty)?;
        let mut words = Vec::new();
        self.encode(name, &program.ir().globals[id].value.ty, &value.into(), &mut words)?;
        self.write_flag(id, &words);
        self.unset_globals.retain(|&unset| unset != id);
        Ok(())
    }

    /// The value is kept within 0 to 100.
    pub fn set_motive(&mut self, object: Object, name: &str, value: f32) -> Result<(), Error> {
        self.check_spawned(object)?;
        let value = if value > 0.0 { value.min(100.0) } else { 0.0 };
        if let Some(agent) = self.agent(object) {
            let motive = self.find_motive(agent, name)?.clone();
            self.assign_motive(agent, &motive, value);
            self.trace_motives(agent);
            return Ok(());
        }
        let program = self.program.clone();
        let mut named = program.ir().motives.iter().zip(0..).filter(|(motive, _)| motive.name == name).peekable();
        named.peek().ok_or_else(|| Error::UnknownName(format!("the program has no motive `{name}`")))?;
        named.for_each(|(_, id)| self.order(object, Order::SetMotive(MotiveId(id), value)));
        Ok(())
    }

    /// Sets the game clock: the day (from 0), and the minute of that day. The `at` cues that it passes fire in the next
    /// step; a clock that is set back is taken to have gone round to that time.
    pub fn set_clock(&mut self, day: u32, minute: u32) {
        self.clock.minute = u64::from(day) * self.clock.minutes_per_day + u64::from(minute);
        self.clock.fraction = 0;
    }

    /// How long a game hour lasts; 2 minutes at first. With zero, only [`Stage::set_clock`] moves the clock.
    pub fn set_hour_length(&mut self, length: Duration) {
        let old = u64::from(self.clock.hour);
        let new = words::milliseconds(length);
        self.clock.fraction = (u64::from(self.clock.fraction) * u64::from(new)).checked_div(old).unwrap_or(0) as u32;
        self.clock.hour = new;
    }

    pub(crate) fn write_flag(&mut self, id: usize, words: &[u32]) {
        let offset = self.program.tables().global_offsets[id] as usize;
        self.records.words.shared_mut()[offset..][..words.len()].copy_from_slice(words);
    }

    pub(crate) fn cast_roles(&self, object: Object) -> Vec<RoleId> {
        self.casts_of(object).map(|cast| self.program.ir().casts[cast].enter.role).collect()
    }

    /// Those of its tag that are for its kind, but for any whose `when` has failed.
    pub(crate) fn casts_of(&self, object: Object) -> impl Iterator<Item = usize> {
        let ir = self.program.ir();
        self.casts_of_tag(object).filter(move |&cast| {
            self.objects.is_a(ir, object, ir[ir.casts[cast].enter.role].kind)
                && self.verdict(object, cast) != Some(false)
        })
    }

    /// When none of them is for its kind, they may be meant for another object with the tag.
    fn warn_if_miscast(&mut self, object: Object) {
        let slot = self.objects.slots[object.index()];
        let is_alone = self.objects.tags[slot.tag as usize].living == 1;
        let Some(cast) = self
            .casts_of_tag(object)
            .next()
            .filter(|_| is_alone && self.casts_of_tag(object).all(|cast| self.verdict(object, cast).is_none()))
        else {
            return;
        };
        let ir = self.program.ir();
        let message = self.misfit(object, &ir[ir.casts[cast].enter.role]);
        self.warn(Some(object), message);
    }

    fn misfit(&self, object: Object, role: &bhv_ir::Role) -> String {
        let ir = self.program.ir();
        let found = &ir[KindId(self.objects.slots[object.index()].kind.into())].name;
        format!("`{}` is for a {}, but @{} is a {found}", role.name, ir[role.kind].name, self.name(object))
    }

    pub(crate) fn casts_of_tag(&self, object: Object) -> impl Iterator<Item = usize> {
        let casts = self.objects.tag_of(object).and_then(|tag| self.program.tables().casts_by_tag.get(tag));
        casts.into_iter().flatten().copied().filter(|&cast| {
            self.program.ir().casts[cast].scene.as_ref().is_none_or(|scene| self.options.scenes.contains(scene))
        })
    }

    pub(crate) fn plan_for(&mut self, object: Object, roles: &[RoleId]) -> Result<u16, Error> {
        let ir = self.program.ir();
        let kind = KindId(self.objects.slots[object.index()].kind.into());
        if let Some(role) = roles.iter().map(|&role| &ir[role]).find(|role| !ir.is_a(kind, role.kind)) {
            return Err(Error::WrongValue(self.misfit(object, role)));
        }
        if let Some(&index) = self.plan_ids.get(roles) {
            return Ok(index);
        }
        let too_many = |_| Error::Limit("a world holds at most 65,536 different combinations of roles".into());
        let index = u16::try_from(self.plans.len()).map_err(too_many)?;
        self.plans.push(self.program.plan(roles)?);
        self.plan_ids.insert(roles.to_vec(), index);
        Ok(index)
    }

    pub(crate) fn order_spawn(
        &mut self,
        object: Object,
        roles: &[RoleId],
        part: Option<Box<Part>>,
    ) -> Result<(), Error> {
        let plan = self.plan_for(object, roles)?;
        self.objects.mark(object, SlotFlags::SPAWNED, true);
        self.order(object, Order::Spawn(Some(plan), part));
        Ok(())
    }

    pub(crate) fn order(&mut self, object: Object, order: Order) {
        self.reports.push(Report::new(Ticket { agent: object, serial: 0 }, ReportKind::Order));
        self.orders.push_back(order);
    }

    /// Stops the agent from doing more in this step.
    pub(super) fn halt(&mut self, object: Object) {
        if let Some(agent) = self.agent(object) {
            self.records.set(agent, flag::HALTED);
            self.unlist(agent);
        }
    }

    fn check_spawned(&self, object: Object) -> Result<(), Error> {
        self.objects.get(object).ok_or(Error::Gone)?;
        if self.objects.has(object, SlotFlags::SPAWNED) { Ok(()) } else { Err(Error::NotAnAgent) }
    }

    fn check_unspawned(&self, object: Object) -> Result<(), Error> {
        match self.check_spawned(object) {
            Ok(()) => Err(Error::AlreadyAnAgent),
            Err(Error::NotAnAgent) => Ok(()),
            gone => gone,
        }
    }

    pub(crate) fn encode(&mut self, what: &str, ty: &Type, value: &Value, out: &mut Vec<u32>) -> Result<(), Error> {
        let start = out.len();
        let ir = self.program.ir();
        out.resize(start + words::width(ty), 0);
        words::from_value(ir, &mut self.heap, ty, value, &mut out[start..])
            .ok_or_else(|| Error::WrongValue(format!("`{what}` takes a {} where {value:?} was given", ty.name(ir))))?;
        self.vet(what, None, ty, &mut out[start..]);
        Ok(())
    }

    fn post<'a>(
        &mut self,
        name: &str,
        subject: Subject,
        hearers: Hearers,
        types: impl Iterator<Item = &'a Type> + Clone,
        values: &[Value],
    ) -> Result<(), Error> {
        let wanted = types.clone().count();
        if wanted != values.len() {
            return Err(Error::WrongValue(format!("`{name}` takes {wanted} values, not {}", values.len())));
        }
        let mut words = std::mem::take(&mut self.scratch.payload);
        words.clear();
        types.zip(values).try_for_each(|(ty, value)| self.encode(name, ty, value, &mut words))?;
        let payload = self.heap.add_list(&words);
        self.scratch.payload = words;
        let whereabouts = self.whereabouts_in(subject, payload);
        self.add_happening(Happening { subject, payload, hearers, whereabouts });
        Ok(())
    }
}
