//! The code that says whether an entry is possible, and what it weighs (rules 9 and 16).

use super::{entry_code::open, *};
use crate::Why;
use crate::code::{Binary, Builder, Candidates, Grids, Label, Op, Pool, Reg, Service, Space, clamp};
use bhv_ir::{ExprKind, FAR, Guard, MOST_ITEMS, Stream, Var, With};

/// Jumps to `label`, with a [`refusal`] in `reason` if anybody reads it.
#[derive(Clone, Copy)]
struct Refuse {
    reason: Option<Reg>,
    label: Label,
}

impl Refuse {
    fn with_reason(code: &mut Builder) -> (Refuse, Reg) {
        let reason = code.variable(false);
        (Refuse { reason: Some(reason), label: code.label() }, reason)
    }

    fn say(self, code: &mut Builder, reason: u32) {
        if let Some(register) = self.reason {
            code.assign_int(register, reason);
        }
    }

    fn unless(self, code: &mut Builder, condition: Reg, reason: u32) {
        self.say(code, reason);
        code.emit(Op::JumpUnless(condition, self.label));
    }
}

pub fn possible<'a>(code: &mut Builder<'a>, declared: &'a bhv_ir::Entry, entry: &Entry) {
    let (refuse, reason) = Refuse::with_reason(code);
    let weight = weigh(code, declared, entry, refuse);
    let priority = declared.behave().map(|behave| &behave.priority).or(declared.rank.as_ref());
    let priority = priority.map(|priority| code.word(priority)).unwrap_or_else(|| code.int(0));
    code.store(Space::Frame, 0, &[weight, priority]);
    code.emit(Op::Give(0));
    code.place(refuse.label);
    code.emit(Op::Return(reason));
}

/// A possible entry's priority is left at `rank_at` among the weights. That of one which has none stays 0.
pub fn weight_or_refusal<'a>(
    code: &mut Builder<'a>,
    declared: &'a bhv_ir::Entry,
    entry: &Entry,
    rank_at: Option<u32>,
) -> Reg {
    open(code, declared, entry.id, entry);
    let (refuse, reason) = Refuse::with_reason(code);
    let planned = &entry.behave;
    let is_at_hand = code.place_of(&declared.weight).is_some() && declared.rank.is_none();
    let only_guards = planned.talk.is_none() && planned.barred_until.is_none() && planned.claim.is_none();
    let weight = match declared.guards.split_last() {
        // A `when` is hard for the processor to guess, so the last is not a branch if nothing after it needs skipping.
        Some((last, earlier)) if is_at_hand && only_guards && planned.until == 0 && last.bind.is_none() => {
            guards(code, earlier, refuse);
            let holds = code.word(&last.value);
            let weight = bounded_weight(code, declared);
            let refusal = code.int(refusal::of_guard(earlier.len() as u32));
            code.select(holds, weight, refusal)
        }
        _ => weigh(code, declared, entry, refuse),
    };
    if let Some((rank, offset)) = declared.rank.as_ref().zip(rank_at) {
        let rank = code.word(rank);
        code.store(Space::Weights, offset, &[rank]);
    }
    code.assign(&[reason], &[weight]);
    code.place(refuse.label);
    code.scope.clear();
    reason
}

/// Rule 9, in the order that [`bhv_ir::Behave`] gives. The result is the weight.
fn weigh<'a>(code: &mut Builder<'a>, declared: &'a bhv_ir::Entry, entry: &Entry, refuse: Refuse) -> Reg {
    let planned = &entry.behave;
    let behave = declared.behave();
    if planned.talk.is_some() || planned.barred_until.is_some() {
        let reason = code.serve(Service::Barred, code.entry, &[]);
        code.assign(refuse.reason.as_slice(), &[reason]);
        code.emit(Op::JumpIf(reason, refuse.label));
    }
    let carried = declared
        .cue()
        .filter(|_| behave.is_some() || declared.interlude().is_some())
        .map_or(0, |cue| cue.carried.len());
    for (word, offset) in entry.bound[..carried].iter().flat_map(|place| &place.0).zip(entry.cue.carried..) {
        let value = code.load(Space::Record, offset);
        code.write(&Place(vec![*word]), &[value]);
    }
    match (behave, planned.talk) {
        (Some(behave), Some(talk)) => {
            for (field, place) in code.ir[talk.topic].fields.iter().zip(code.shared.clone()) {
                let value = code.expr(&field.value);
                code.write(&place, &value);
            }
            if talk.reactive {
                guards(code, &declared.guards, refuse);
            } else {
                let (once, for_each) = declared.split_guards(code.ir);
                guards(code, once, refuse);
                let partner = find_partner(code, declared, behave, (talk, planned), for_each);
                refuse.unless(code, partner, refusal::of(Why::NoPartner));
            }
        }
        _ => guards(code, &declared.guards, refuse),
    }
    if let Some(until) = behave.and_then(|behave| behave.until_at_start(code.ir)).or(declared.interlude()) {
        let over = code.word(until);
        let not_over = code.with_int(Binary::Eq, over, 0);
        refuse.unless(code, not_over, refusal::of(Why::Until));
    }
    if let Some(claim) = behave.and_then(|behave| claim(code, behave, planned)) {
        let free = code.serve(Service::ClaimFree, 0, &claim);
        refuse.unless(code, free, refusal::of(Why::Claimed));
    }
    bounded_weight(code, declared)
}

/// Works out what an entry claims and with how many, and keeps both in its words.
fn claim<'a>(code: &mut Builder<'a>, behave: &'a bhv_ir::Behave, planned: &Behave) -> Option<[Reg; 2]> {
    let object = code.word(behave.claims.as_ref()?);
    code.store(Space::Record, planned.claim?, &[object]);
    let Some((limit, share)) = behave.claim_limit.as_ref().zip(planned.share) else {
        return Some([object, code.int(1)]);
    };
    let limit = code.word(limit);
    let limit = code.with_int(Binary::Max, limit, 0);
    let limit = code.with_int(Binary::Min, limit, MOST_ITEMS as u32);
    code.store(Space::Record, share.at + Share::LIMIT, &[limit]);
    Some([object, limit])
}

fn bounded_weight<'a>(code: &mut Builder<'a>, declared: &'a bhv_ir::Entry) -> Reg {
    if let Some(words) = code.tables.constant(&declared.weight) {
        return code.float(clamp(f32::from_bits(words[0]), Stream::HEAVIEST));
    }
    let weight = code.word(&declared.weight);
    // A motive is within bounds already.
    if matches!(declared.weight.kind, ExprKind::Read(Var::Motive(_))) {
        weight
    } else {
        code.clamp(weight, Stream::HEAVIEST)
    }
}

fn guards<'a>(code: &mut Builder<'a>, guards: &'a [Guard], refuse: Refuse) {
    for (guard, index) in guards.iter().zip(0..) {
        let Some(name) = &guard.bind else {
            refuse.say(code, refusal::of_guard(index));
            code.jump_on(false, &guard.value, refuse.label);
            continue;
        };
        let value = code.expr(&guard.value);
        refuse.unless(code, value[0], refusal::of_guard(index));
        let place = code.place_of_var(&Var::Local(name.clone()), &guard.value.ty).unwrap_or_default();
        code.write(&place, &value[1..]);
    }
}

/// Rules 16 and 34. Leaves the partner in the entry's words, and gives it, or 0.
fn find_partner<'a>(
    code: &mut Builder<'a>,
    declared: &'a bhv_ir::Entry,
    behave: &'a bhv_ir::Behave,
    (talk, planned): (Talk, &Behave),
    for_each: &'a [Guard],
) -> Reg {
    let is_wanted = |code: &mut Builder<'a>, candidate: Reg, label: Label| {
        code.store(Space::Record, talk.at + Talk::PARTNER, &[candidate]);
        guards(code, for_each, Refuse { reason: None, label });
        // The reaction's claim must not clash with it.
        claim(code, behave, planned);
    };
    let test = |code: &mut Builder<'a>, Candidates { candidate, .. }, label: Label| {
        is_wanted(code, candidate, label);
        let answers = code.serve(Service::CanAnswer, code.entry, &[candidate]);
        code.emit(Op::JumpUnless(answers, label));
    };
    let pool = match &behave.with {
        With::Given(given) if matches!(given.ty, Type::List(_)) => Pool::List(code.word(given)),
        With::Given(given) => Pool::List(code.list(std::slice::from_ref(given))),
        With::Nearest | With::Any => Pool::Grid(Grids::of_topic(talk.topic)),
    };
    let me = code.me();
    let range = declared.partner_range().map(|range| code.word(range)).unwrap_or_else(|| code.float(FAR));
    // A reaction may search too.
    let begun = code.begin_search(pool, &[me], range, false);
    let partner = match (talk.group, behave.with == With::Any) {
        (None, false) => return code.first_candidate(begun, test),
        (None, true) => code.any_candidate(begun, With::ANY_OF, test),
        (Some(group), false) => {
            code.first_candidate(begun, |code, Candidates { candidate, .. }, next| {
                is_wanted(code, candidate, next);
                let others = code.serve(Service::Enlist, code.entry, &[candidate]);
                let has_room = code.with_int(Binary::Lt, others, group.size.most - 1);
                code.emit(Op::JumpIf(has_room, next));
            });
            code.serve(Service::CloseTheList, code.entry, &[])
        }
        (Some(_), true) => {
            code.keep_candidates(begun, With::ANY_OF, test);
            code.serve(Service::EnlistAny, code.entry, &[]);
            code.serve(Service::CloseTheList, code.entry, &[])
        }
    };
    let end = code.label();
    code.store(Space::Record, talk.at + Talk::PARTNER, &[partner]);
    if for_each.iter().any(|guard| guard.bind.is_some()) {
        // What the guards bound is still the last candidate's.
        code.emit(Op::JumpUnless(partner, end));
        guards(code, for_each, Refuse { reason: None, label: end });
    }
    code.place(end);
    partner
}
