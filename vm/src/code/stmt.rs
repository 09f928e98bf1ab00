//! Code for statements.

use super::*;
use crate::store::record::{self, flag};
use crate::store::words;
use bhv_ir::{Audience, Expr, ExprKind, ExternId, ExternKind, Op as Operator, Owner, SignalId, Stmt, Type, Var};

impl<'a> Builder<'a> {
    pub fn block(&mut self, body: &'a [Stmt]) {
        let (depth, mark) = (self.scope.len(), self.routines.mark());
        body.iter().for_each(|stmt| self.stmt(stmt));
        self.scope.truncate(depth);
        self.routines.release(mark);
    }

    /// A function for a block that starts no action.
    pub fn instant(&mut self, body: &'a [Stmt]) -> CodeId {
        if body.is_empty() {
            return 0;
        }
        self.function(|builder| {
            builder.block(body);
            builder.emit(Op::Give(outcome::END));
        })
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::Let { name, value } => {
                let values = self.expr(value);
                let place = self.new_local(name, &value.ty);
                self.write(&place, &values);
                self.scope.push((name, place));
            }
            Stmt::Set { var, value } => self.set(var, value),
            Stmt::If { condition, then, otherwise } => {
                self.branch(condition, |builder| builder.block(then), |builder| builder.block(otherwise));
            }
            Stmt::While { condition, body } => {
                let (top, end) = (self.label(), self.label());
                // A loop can bring an action after a command that is written below it.
                self.routines.may_be_halted = true;
                self.place(top);
                let bill = self.pay(0, |builder| builder.emit(Op::Give(outcome::OUT_OF_FUEL)));
                self.jump_on(false, condition, end);
                let fuel = self.load(Space::Frame, frame::FUEL);
                self.give_unless(fuel, outcome::OUT_OF_FUEL);
                let fuel = self.with_int(Binary::Sub, fuel, 1);
                self.store(Space::Frame, frame::FUEL, &[fuel]);
                self.block(body);
                self.emit(Op::Jump(top));
                self.settle(bill);
                self.place(end);
            }
            Stmt::Command(command, args) => self.command(*command, args),
            Stmt::Act(action, args) => self.act(*action, args),
            Stmt::Wait(time) => {
                let milliseconds = self.word(time);
                self.serve(Service::Wait, 0, &[milliseconds]);
                self.suspend("wait", std::slice::from_ref(time), None);
            }
            Stmt::Run(run) => self.run(run),
            Stmt::Call(run) => self.call_task(run),
            Stmt::Store { cell, value, source } => self.store_in(cell, value, *source),
            Stmt::Forget(cell) => self.forget(cell),
            Stmt::WaitUntil { condition, within } => self.wait_until(condition, within.as_ref()),
            Stmt::Try { body, otherwise } => self.attempt(body, otherwise),
            Stmt::Fail(_) => self.fail(outcome::FAILED),
            Stmt::Raise { signal, carried, to } => self.raise(*signal, carried, to),
            Stmt::Reward { entry, amount } => self.reward(entry, amount),
            Stmt::Stop => self.emit(Op::Give(outcome::STOP)),
            Stmt::ActAs(who) => {
                let who = self.word(who);
                if let Some(offset) = self.layout.acting_as {
                    self.store(Space::Record, offset, &[who]);
                }
            }
        }
    }

    /// One about an object that is gone is not given.
    fn command(&mut self, id: ExternId, args: &'a [Expr]) {
        let declared = &self.ir[id];
        let args = self.exprs(args);
        let end = self.label();
        if self.may_be_gone && declared.owner != Owner::Harness {
            let me = self.me();
            self.jump_if_gone(me, end);
        }
        self.jump_if_any_gone(declared, &args, end);
        let args = self.without_the_gone(declared, &args);
        let args = self.translated(declared, args);
        self.call_host(id, &args, false);
        self.place(end);
        self.routines.may_be_halted = true;
    }

    fn set(&mut self, var: &Var, value: &'a Expr) {
        self.layout.sets_motives_in_tasks |= matches!(var, Var::Motive(_)) && self.routines.pool.is_some();
        if let (Var::Motive(id), ExprKind::Op(op @ (Operator::Add | Operator::Sub), operands)) = (var, &value.kind)
            && matches!(&operands[0].kind, ExprKind::Read(read) if read == var)
            && self.ir[*id].drift.is_none()
        {
            let amount = self.signed(&operands[1], *op == Operator::Sub);
            let offset = self.layout.motive(self.ir, *id);
            return self.emit(Op::AddToMotive(offset, amount));
        }
        let mut values = self.expr(value);
        if let Var::Motive(id) = *var {
            values = vec![self.clamp(values[0], FULL_MOTIVE)];
            if self.ir[id].drift.is_some() {
                let now = self.serve(Service::Moment, 0, &[]);
                let now = self.with_rest(now, &Type::Moment);
                let offset = self.layout.motive(self.ir, id);
                self.store(Space::Record, offset + 1, &now);
            }
        }
        let place = self.place_of_var(var, &value.ty).unwrap_or_default();
        self.write(&place, &values);
        if let Var::Shared(..) = var {
            self.serve(Service::ShareFields, self.entry, &[]);
        }
    }

    fn signed(&mut self, float: &'a Expr, is_negated: bool) -> Reg {
        match self.tables.constant(float) {
            _ if !is_negated => self.word(float),
            Some(words) => self.float(-f32::from_bits(words[0])),
            None => {
                let value = self.word(float);
                self.unary(Unary::FloatNeg, value)
            }
        }
    }

    fn raise(&mut self, signal: SignalId, carried: &'a [Expr], to: &'a Audience) {
        let payload = self.list(carried);
        let (service, args) = match to {
            Audience::Me => (Service::RaiseTo, vec![payload, self.me()]),
            Audience::Everyone => (Service::RaiseToAll, vec![payload]),
            Audience::Within(range) => (Service::RaiseWithin, vec![payload, self.word(range), self.me()]),
            Audience::To(list @ Expr { ty: Type::List(_), .. }) => {
                (Service::RaiseToEach, vec![payload, self.word(list)])
            }
            Audience::To(object) => (Service::RaiseTo, vec![payload, self.word(object)]),
        };
        self.serve(service, signal.index(), &args);
    }

    /// An object is one word, and a location more.
    fn aim_at(&mut self, aim: &[Reg]) {
        self.layout.aim();
        if aim.len() > 1 {
            self.serve_with(aim, Service::AimAtPlace, 0, &[]);
        } else {
            let exists = self.serve(Service::AimAt, 0, aim);
            self.fail_unless(exists, outcome::GONE);
        }
    }

    /// Leaves the action's arguments in the frame. The dispatcher starts it.
    fn act(&mut self, id: ExternId, written: &'a [Expr]) {
        let declared = &self.ir[id];
        let args = self.exprs(written);
        if self.routines.may_be_halted {
            let state = self.load(Space::Record, record::STATE);
            let halted = self.with_int(Binary::And, state, flag::HALTED);
            let going = self.with_int(Binary::Eq, halted, 0);
            self.give_unless(going, outcome::HALTED);
        }
        let mut rest = &args[..];
        let mut aim = None;
        for param in &declared.params {
            let value;
            (value, rest) = rest.split_at(words::width(&param.ty));
            match param.ty {
                Type::Object(_) | Type::Location if aim.is_none() => aim = Some(value),
                Type::Object(_) => {
                    let exists = self.serve(Service::Exists, 0, value);
                    self.fail_unless(exists, outcome::GONE);
                }
                _ => {}
            }
        }
        if let Some(aim) = aim {
            self.aim_at(aim);
        }
        let stuck = self.ir.settings.stuck;
        let mut has_lasts = false;
        if let ExternKind::Action { lasts: Some(lasts) } = &declared.kind {
            let lasts = self.with_params(&declared.params, &args, |builder| builder.word(lasts));
            let lasts = self.with_int(Binary::Max, lasts, 0);
            let lasts = self.with_int(Binary::Min, lasts, i32::MAX as u32 - stuck);
            let in_all = self.with_int(Binary::Add, lasts, stuck);
            self.store(Space::Frame, frame::ALLOWED, &[in_all]);
            has_lasts = true;
        }
        let args = self.without_the_gone(declared, &args);
        let args = self.translated(declared, args);
        self.store(Space::Frame, 0, &args);
        self.suspend(
            &declared.name,
            written,
            Some(Action { id, arg_words: args.len() as u32, allowed: stuck, has_lasts }),
        );
    }
}
