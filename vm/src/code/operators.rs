//! Code for the IR's operators and built-ins.

use super::{Binary::*, Builder, Company, Op, Place, Reg, Service, Space, Unary, tables::with_plain_objects};
use crate::store::words;
use bhv_ir::{Expr, Op as Operator, Source, Type};

impl<'a> Builder<'a> {
    pub(super) fn operator(&mut self, op: Operator, operands: &'a [Expr], ty: &Type) -> Vec<Reg> {
        if let Operator::And | Operator::Or = op {
            let result = self.variable(false);
            let end = self.label();
            let left = self.word(&operands[0]);
            self.assign(&[result], &[left]);
            self.emit(if op == Operator::And { Op::JumpUnless(left, end) } else { Op::JumpIf(left, end) });
            let right = self.word(&operands[1]);
            self.assign(&[result], &[right]);
            self.place(end);
            return vec![result];
        }
        match op {
            Operator::Join(source) => return vec![self.join(operands, ty, source)],
            Operator::Without => return vec![self.without(&operands[0], &operands[1])],
            Operator::Since if let Some(since) = self.since_recalled(&operands[0]) => return vec![since],
            _ => {}
        }
        let args = self.exprs(operands);
        let first = operands.first().map_or(ty, |operand| &operand.ty);
        let item_width = first.inner().map_or(1, words::width);
        let result = match op {
            Operator::Retype => return args,
            Operator::Some => return [vec![self.int(1)], args].concat(),
            Operator::Unwrap => return args[1..].to_vec(),
            Operator::Home if !self.at_spawn => {
                let home = self.layout.home();
                return self.read(&Place::at(Space::Record, home, ty), ty);
            }
            Operator::Home => {
                let me = self.me();
                return self.location(&[me]);
            }
            Operator::Length => self.serve(Service::ListLength, item_width, &args),
            Operator::Index => self.serve(Service::ListItem, item_width, &args),
            Operator::Pick => self.serve(Service::ListPick, item_width, &args),
            Operator::Random if !first.is_float() => self.serve(Service::RandomInt, 0, &args),
            Operator::Around => self.serve_with(&args[..5], Service::Around, 0, &args[5..]),
            Operator::LocationOf => self.serve(Service::Location, 0, &args),
            Operator::Distance => match (*first == Type::Location, operands[1].ty == Type::Location) {
                (false, false) => self.serve(Service::DistanceOfObjects, 0, &args),
                (false, true) => self.serve_with(&args[1..], Service::DistanceToPlace, 0, &args[..1]),
                (true, false) => self.serve_with(&args[..5], Service::DistanceToPlace, 0, &args[5..]),
                (true, true) => self.serve_with(&args, Service::DistanceOfPlaces, 0, &[]),
            },
            Operator::Exists => self.serve(Service::Exists, 0, &args),
            Operator::Claimed => self.serve(Service::Claimed, 0, &args),
            Operator::Now => self.serve(Service::Now, 0, &[]),
            Operator::Day => self.serve(Service::Day, 0, &[]),
            Operator::Moment => self.serve(Service::Moment, 0, &[]),
            Operator::Since => self.serve(Service::Since, 0, &args),
            Operator::IsA(kind) => self.serve(Service::IsA, kind.index(), &args),
            Operator::Sqrt => self.serve(Service::SquareRoot, 0, &args),
            Operator::Contains => {
                let (item, list) = args.split_at(args.len() - 1);
                let item = self.comparable(item, first);
                self.serve_with(&item, Service::ListHas, item.len(), list)
            }
            Operator::Fresh => self.serve(Service::Fresh, self.tables.type_index(&with_plain_objects(first)), &args),
            Operator::Offset => self.serve_with(&args[..5], Service::Offset, 0, &args[5..]),
            Operator::Turned => self.serve_with(&args[..5], Service::Turned, 0, &args[5..]),
            Operator::Looking => self.serve_with(&args, Service::Looking, 0, &[]),
            Operator::AngleTo => self.serve_with(&args, Service::AngleTo, 0, &[]),
            Operator::Height => args[3],
            Operator::Members => self.members(),
            Operator::Place => match self.company {
                Company::Pair { is_initiator } => self.int((!is_initiator).into()),
                Company::Group(_) => {
                    let args = [self.members(), self.me()];
                    self.serve(Service::PlaceIn, 0, &args)
                }
            },
            Operator::Ahead | Operator::Slot => {
                let me = self.me();
                self.serve(if op == Operator::Ahead { Service::Ahead } else { Service::Slot }, 0, &[args[0], me])
            }
            Operator::Holders => self.serve(Service::Holders, 0, &args),
            Operator::Add if *ty == Type::Duration => self.binary(TimeAdd, args[0], args[1]),
            Operator::Sub if *ty == Type::Duration => self.binary(TimeSub, args[0], args[1]),
            Operator::Mul if *ty == Type::Duration => self.binary(TimeMul, args[0], args[1]),
            // A `Duration` that was scaled as a `Float` stops at the same limits.
            Operator::ToInt if *ty == Type::Duration => {
                let whole = self.unary(Unary::ToInt, args[0]);
                self.with_int(Max, whole, -i32::MAX as u32)
            }
            _ => self.in_line(op, &args, first),
        };
        self.with_rest(result, ty)
    }

    fn members(&mut self) -> Reg {
        let is_initiator = match self.company {
            Company::Group(members) => return self.load(Space::Record, members),
            Company::Pair { is_initiator } => is_initiator,
        };
        let mut both = [self.me(), self.load(Space::Record, self.partner)];
        both.rotate_left((!is_initiator).into());
        self.serve(Service::ListBegin, 0, &[]);
        self.serve_with(&both, Service::ListPush, both.len(), &[]);
        let args = self.whereabouts(self.source);
        self.serve(Service::ListEnd, 0, &args)
    }

    /// The operators that give one word and need no service. `ty` is the first operand's.
    fn in_line(&mut self, op: Operator, args: &[Reg], ty: &Type) -> Reg {
        let either = |int, float| if ty.is_float() { float } else { int };
        match op {
            Operator::Add => self.binary(either(Add, FloatAdd), args[0], args[1]),
            Operator::Sub => self.binary(either(Sub, FloatSub), args[0], args[1]),
            Operator::Mul => self.binary(either(Mul, FloatMul), args[0], args[1]),
            Operator::Min => self.binary(either(Min, FloatMin), args[0], args[1]),
            Operator::Max => self.binary(either(Max, FloatMax), args[0], args[1]),
            Operator::Lt => self.binary(either(Lt, FloatLt), args[0], args[1]),
            Operator::Le => self.binary(either(Le, FloatLe), args[0], args[1]),
            Operator::Gt => self.binary(either(Lt, FloatLt), args[1], args[0]),
            Operator::Ge => self.binary(either(Le, FloatLe), args[1], args[0]),
            Operator::Div(source) => self.divide(Div, ty.is_float(), args[0], args[1], source),
            Operator::Rem(source) => self.divide(Rem, ty.is_float(), args[0], args[1], source),
            Operator::Neg if ty.is_float() => self.unary(Unary::FloatNeg, args[0]),
            Operator::Neg => self.with_int(Mul, args[0], u32::MAX),
            Operator::Abs => self.unary(if ty.is_float() { Unary::FloatAbs } else { Unary::Abs }, args[0]),
            Operator::ToFloat => self.unary(Unary::ToFloat, args[0]),
            Operator::ToInt => self.unary(Unary::ToInt, args[0]),
            Operator::Not => self.with_int(Eq, args[0], 0),
            Operator::IsSome => args[0],
            Operator::Eq | Operator::Ne => {
                let (left, right) = args.split_at(args.len() / 2);
                let equal = self.equal(left, right, ty);
                if op == Operator::Eq { equal } else { self.with_int(Eq, equal, 0) }
            }
            Operator::Random => {
                let low = self.binary(FloatMin, args[0], args[1]);
                let high = self.binary(FloatMax, args[0], args[1]);
                let unit = self.serve(Service::RandomUnit, 0, &[]);
                let span = self.binary(FloatSub, high, low);
                let offset = self.binary(FloatMul, unit, span);
                self.binary(FloatAdd, low, offset)
            }
            Operator::Chance => {
                let unit = self.serve(Service::RandomUnit, 0, &[]);
                self.binary(FloatLt, unit, args[0])
            }
            Operator::Me => self.me(),
            Operator::Partner => self.load(Space::Record, self.partner),
            Operator::Between => {
                let now = self.serve(Service::Now, 0, &[]);
                let begun = self.binary(Le, args[0], now);
                let not_over = self.binary(Lt, now, args[1]);
                let both = self.binary(And, begun, not_over);
                let one = self.binary(Or, begun, not_over);
                let overnight = self.binary(Lt, args[1], args[0]);
                self.select(overnight, one, both)
            }
            _ => unreachable!("{op:?} is handled by the caller"),
        }
    }

    pub fn equal(&mut self, left: &[Reg], right: &[Reg], ty: &Type) -> Reg {
        let pairs = left.iter().zip(right).zip(words::floats(ty));
        let each: Vec<Reg> =
            pairs.map(|((&a, &b), float)| self.binary(if float { FloatEq } else { Eq }, a, b)).collect();
        each[1..].iter().fold(each[0], |all, &one| self.binary(And, all, one))
    }

    /// The location of an object, or a location as it is.
    pub fn location(&mut self, place: &[Reg]) -> Vec<Reg> {
        if place.len() > 1 {
            return place.to_vec();
        }
        let area = self.serve(Service::Location, 0, place);
        self.with_rest(area, &Type::Location)
    }

    fn divide(&mut self, op: super::Binary, of_floats: bool, left: Reg, right: Reg, source: Source) -> Reg {
        let result = self.variable(of_floats);
        let by_zero = self.label();
        let end = self.label();
        let is_zero = self.with_int(if of_floats { FloatEq } else { Eq }, right, 0);
        self.emit(Op::JumpIf(is_zero, by_zero));
        let quotient = if of_floats && op == Div {
            self.binary(FloatDiv, left, right)
        } else if of_floats {
            self.serve(Service::Remainder, 0, &[left, right])
        } else {
            // The least Int over -1 would trap, so both sides are negated first, which wraps.
            let minus_one = self.with_int(Eq, right, u32::MAX);
            let one = self.int(1);
            let sign = self.select(minus_one, right, one);
            let left = self.binary(Mul, left, sign);
            let right = self.binary(Mul, right, sign);
            self.binary(op, left, right)
        };
        self.assign(&[result], &[quotient]);
        self.emit(Op::Jump(end));
        self.place(by_zero);
        self.emit(Op::Seldom);
        let args = self.whereabouts(source);
        self.serve(Service::DividedByZero, 0, &args);
        self.assign_int(result, 0);
        self.place(end);
        result
    }
}
