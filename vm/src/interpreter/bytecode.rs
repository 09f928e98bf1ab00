//! The interpreter's own form of the code: no labels, constants that lie ready in registers, and one choice to make
//! for each instruction.

use crate::code::{Binary, Candidates, Code, Op, Reg, Renewal, Space, Unary, Unit};
use crate::dispatch::{Work, work};
use crate::store::Pushed;
use bhv_ir::ExternId;

/// An index into the plan's registers. Each unit has its own, since none can be entered while it runs.
#[derive(Clone, Copy)]
pub struct Register(pub u32);

/// An index into the instructions.
#[derive(Clone, Copy)]
pub struct Address(pub u32);

/// The destination, and the two operands.
pub type Three = [Register; 3];

/// As the [`Op`]s of the same names.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Instruction {
    Move(Register, Register),
    LoadRecord(Register, u32),
    LoadArg(Register, u32),
    LoadGlobal(Register, u32),
    LoadFrame(Register, u32),
    StoreRecord(u32, Register),
    StoreGlobal(u32, Register),
    StoreFrame(u32, Register),
    Unary(Register, Unary, Register),
    /// The commonest operators have instructions of their own, which saves a second choice.
    Binary(Binary, Three),
    Add(Three),
    And(Three),
    Or(Three),
    Eq(Three),
    Ne(Three),
    Lt(Three),
    Le(Three),
    FloatLt(Three),
    FloatLe(Three),
    Select(Register, Three),
    Clamp(Register, Register, f32),
    AddToMotive(u32, Register),
    Watch {
        to: Register,
        state: u32,
        holds: Register,
        renewed: Register,
    },
    Jump(Address),
    JumpIf(Register, Address),
    JumpUnless(Register, Address),
    Pay(u32, Address),
    JumpIfPushed {
        to: Register,
        answers: Register,
        question: Pushed,
        address: Address,
    },
    /// The index, `self`, and then the candidate, its answers and its distance.
    NextCandidate(Register, Register, Three, Address),
    Host {
        to: Register,
        id: ExternId,
        args: [Register; Op::HOST_ARGS],
    },
    Service {
        to: Register,
        work: Work,
        detail: u32,
        args: [Register; 3],
    },
    Return(Register),
    Give(u32),
}

pub struct Bytecode {
    pub(super) instructions: Vec<Instruction>,
    /// By [`CodeId`](crate::code::CodeId). Meaningless for a function that was left out.
    pub(super) starts: Vec<Address>,
    /// As [`Code`] has them.
    pub(super) args_word: u32,
    pub(super) me: u32,
    pub(super) record_size: u32,
    /// The weights come first.
    first_registers: Vec<u32>,
}

impl Bytecode {
    pub fn new(code: &Code, is_wanted: impl Fn(&Unit) -> bool) -> Bytecode {
        // The one after the weights stays 0, and stands for an operand that is not there.
        let zero = Register(code.weights.len() as u32);
        let mut registers = vec![0; code.weights.len() + 1];
        let mut instructions = Vec::new();
        let mut addresses = vec![Address(0); code.labels.len()];
        for unit in code.units.iter().filter(|unit| is_wanted(unit)) {
            let first = registers.len() as u32;
            registers.resize(registers.len() + unit.registers.len(), 0);
            for op in &code.ops[unit.ops.clone()] {
                match *op {
                    Op::Const(to, bits) => registers[(first + to.0) as usize] = bits,
                    Op::Label(label) => addresses[label.0 as usize] = Address(instructions.len() as u32),
                    _ => instructions.extend(lower(op, |register| Register(first + register.0), zero)),
                }
            }
        }
        for instruction in &mut instructions {
            if let Instruction::Jump(address)
            | Instruction::JumpIf(_, address)
            | Instruction::JumpUnless(_, address)
            | Instruction::Pay(_, address)
            | Instruction::NextCandidate(.., address)
            | Instruction::JumpIfPushed { address, .. } = instruction
            {
                *address = addresses[address.0 as usize];
            }
        }
        Bytecode {
            instructions,
            starts: code.functions.iter().map(|function| addresses[function.label.0 as usize]).collect(),
            args_word: code.args_word,
            me: code.me,
            record_size: code.record_size,
            first_registers: registers,
        }
    }

    /// What the registers must hold before it first runs.
    pub fn first_registers(&self) -> &[u32] {
        &self.first_registers
    }
}

/// A jump still holds its label's number.
fn lower(op: &Op, at: impl Fn(Reg) -> Register, zero: Register) -> Option<Instruction> {
    let nth = |args: &[Reg], index: usize| args.get(index).map_or(zero, |&arg| at(arg));
    Some(match *op {
        Op::Const(..) | Op::Label(_) | Op::Seldom => return None,
        Op::Move(to, from) => Instruction::Move(at(to), at(from)),
        Op::Load(to, Space::Record, offset) => Instruction::LoadRecord(at(to), offset),
        Op::Load(to, Space::Args, offset) => Instruction::LoadArg(at(to), offset),
        Op::Load(to, Space::Globals, offset) => Instruction::LoadGlobal(at(to), offset),
        Op::Load(to, Space::Frame, offset) => Instruction::LoadFrame(at(to), offset),
        Op::Load(to, Space::Weights, offset) => Instruction::Move(at(to), Register(offset)),
        Op::Store(Space::Record, offset, from) => Instruction::StoreRecord(offset, at(from)),
        Op::Store(Space::Args, ..) => unreachable!("validation has checked that no parameter is assigned"),
        Op::Store(Space::Globals, offset, from) => Instruction::StoreGlobal(offset, at(from)),
        Op::Store(Space::Frame, offset, from) => Instruction::StoreFrame(offset, at(from)),
        Op::Store(Space::Weights, offset, from) => Instruction::Move(Register(offset), at(from)),
        Op::Unary(to, op, value) => Instruction::Unary(at(to), op, at(value)),
        Op::Binary(to, op, left, right) => {
            let three = [to, left, right].map(at);
            match op {
                Binary::Add => Instruction::Add(three),
                Binary::And => Instruction::And(three),
                Binary::Or => Instruction::Or(three),
                Binary::Eq => Instruction::Eq(three),
                Binary::Ne => Instruction::Ne(three),
                Binary::Lt => Instruction::Lt(three),
                Binary::Le => Instruction::Le(three),
                Binary::FloatLt => Instruction::FloatLt(three),
                Binary::FloatLe => Instruction::FloatLe(three),
                _ => Instruction::Binary(op, three),
            }
        }
        Op::Select(to, condition, then, otherwise) => Instruction::Select(at(condition), [to, then, otherwise].map(at)),
        Op::Clamp(to, value, most) => Instruction::Clamp(at(to), at(value), most),
        Op::AddToMotive(offset, amount) => Instruction::AddToMotive(offset, at(amount)),
        Op::Watch { to, state, holds, renewal } => {
            let renewed = match renewal {
                Renewal::Never => zero,
                Renewal::Always => at(holds),
                Renewal::If(renewed) => at(renewed),
            };
            Instruction::Watch { to: at(to), state, holds: at(holds), renewed }
        }
        Op::Jump(label) => Instruction::Jump(Address(label.0)),
        Op::JumpIf(condition, label) => Instruction::JumpIf(at(condition), Address(label.0)),
        Op::JumpUnless(condition, label) => Instruction::JumpUnless(at(condition), Address(label.0)),
        Op::Pay(price, label) => Instruction::Pay(price, Address(label.0)),
        Op::JumpIfPushed { to, answers, question, label } => {
            Instruction::JumpIfPushed { to: at(to), answers: at(answers), question, address: Address(label.0) }
        }
        Op::NextCandidate(Candidates { index, me, candidate, answers, distance }, label) => {
            Instruction::NextCandidate(at(index), at(me), [candidate, answers, distance].map(&at), Address(label.0))
        }
        Op::Host { to, id, ref args } => {
            Instruction::Host { to: at(to), id, args: std::array::from_fn(|index| nth(args, index)) }
        }
        Op::Service { to, service, detail, ref args } => {
            let args = std::array::from_fn(|index| nth(args, index));
            Instruction::Service { to: at(to), work: work(service), detail, args }
        }
        Op::Return(value) => Instruction::Return(at(value)),
        Op::Give(value) => Instruction::Give(value),
    })
}
