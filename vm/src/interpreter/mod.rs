//! The engine that runs everywhere, and the JIT's oracle.

mod bytecode;

pub use bytecode::Bytecode;

use crate::code::{Binary, CodeId, FULL_MOTIVE, Op, Request, Unary, clamp, cue_state, frame};
use crate::dispatch::Machine;
use crate::plan::Plan;
use crate::store::record::Agent;
use bytecode::{Instruction, Register, Three};
use std::cell::Cell;
use std::hint::select_unpredictable;

/// Runs a function for `count` neighbouring records, as [`Machine::sweep`] says.
#[inline(never)]
pub fn run_plan(machine: &mut Machine, plan: &Plan, id: CodeId, first: Agent, count: u32) -> u32 {
    run(machine, &plan.bytecode, machine.registers_of(plan), id, first, count)
}

#[inline(always)]
pub fn run(
    machine: &mut Machine,
    code: &Bytecode,
    registers: &[Cell<u32>],
    id: CodeId,
    mut agent: Agent,
    mut count: u32,
) -> u32 {
    let get = |register: Register| registers[register.0 as usize].get();
    let set = |register: Register, word: u32| registers[register.0 as usize].set(word);
    let instructions = &code.instructions[..];
    let start = code.starts[id as usize];
    let mut at = start.0 as usize;
    let mut results = 0;
    loop {
        let instruction = &instructions[at];
        at += 1;
        match *instruction {
            Instruction::Move(to, from) => set(to, get(from)),
            Instruction::LoadRecord(to, offset) => set(to, machine.stage.records[(agent, offset)]),
            Instruction::LoadArg(to, offset) => {
                let records = &machine.stage.records;
                set(to, records.words.shared()[(records[(agent, code.args_word)] + offset) as usize]);
            }
            Instruction::LoadGlobal(to, offset) => set(to, machine.stage.records.words.shared()[offset as usize]),
            Instruction::LoadFrame(to, offset) => set(to, machine.frame[offset as usize]),
            Instruction::StoreRecord(offset, from) => machine.stage.records[(agent, offset)] = get(from),
            Instruction::StoreGlobal(offset, from) => {
                machine.stage.records.words.shared_mut()[offset as usize] = get(from)
            }
            Instruction::StoreFrame(offset, from) => machine.frame[offset as usize] = get(from),
            Instruction::Unary(to, op, value) => set(to, unary(op, get(value))),
            Instruction::Binary(op, three) => apply(registers, op, three),
            Instruction::Add(three) => apply(registers, Binary::Add, three),
            Instruction::And(three) => apply(registers, Binary::And, three),
            Instruction::Or(three) => apply(registers, Binary::Or, three),
            Instruction::Eq(three) => apply(registers, Binary::Eq, three),
            Instruction::Ne(three) => apply(registers, Binary::Ne, three),
            Instruction::Lt(three) => apply(registers, Binary::Lt, three),
            Instruction::Le(three) => apply(registers, Binary::Le, three),
            Instruction::FloatLt(three) => apply(registers, Binary::FloatLt, three),
            Instruction::FloatLe(three) => apply(registers, Binary::FloatLe, three),
            Instruction::Select(condition, [to, then, otherwise]) => {
                set(to, select_unpredictable(get(condition) != 0, get(then), get(otherwise)));
            }
            Instruction::Clamp(to, value, most) => set(to, clamp(f32::from_bits(get(value)), most).to_bits()),
            Instruction::AddToMotive(offset, amount) => {
                let motive = &mut machine.stage.records[(agent, offset)];
                *motive = clamp(f32::from_bits(*motive) + f32::from_bits(get(amount)), FULL_MOTIVE).to_bits();
            }
            Instruction::Watch { to, state, holds, renewed } => {
                let state = &mut machine.stage.records[(agent, state)];
                let arms = (*state == cue_state::QUIET) | (get(renewed) != 0);
                let if_holding = select_unpredictable(arms, cue_state::ARMED, *state);
                *state = select_unpredictable(get(holds) != 0, if_holding, cue_state::QUIET);
                set(to, *state & cue_state::ARMED);
            }
            Instruction::Jump(address) => at = address.0 as usize,
            Instruction::JumpIf(condition, address) => {
                if get(condition) != 0 {
                    at = address.0 as usize;
                }
            }
            Instruction::JumpUnless(condition, address) => {
                if get(condition) == 0 {
                    at = address.0 as usize;
                }
            }
            Instruction::Pay(price, address) => {
                let left = &mut machine.frame[frame::WORK as usize];
                *left = left.wrapping_sub(price);
                if *left as i32 >= 0 {
                    at = address.0 as usize;
                }
            }
            Instruction::JumpIfPushed { to, answers, question, address } => {
                if let Some(answer) = question.read(get(answers)) {
                    set(to, answer.into());
                    at = address.0 as usize;
                }
            }
            Instruction::NextCandidate(index, me, [candidate, answers, distance], address) => loop {
                let place = (get(index) % frame::BATCH_WORDS) as usize;
                let next = machine.frame[frame::BATCH as usize + place];
                set(index, place as u32 + 1);
                set(candidate, next);
                if next == 0 {
                    at = address.0 as usize;
                    break;
                }
                if next != get(me) {
                    set(answers, machine.frame[frame::BATCH_ANSWERS as usize + place]);
                    set(distance, machine.frame[frame::BATCH_DISTANCES as usize + place]);
                    break;
                }
            },
            Instruction::Host { to, id, args: [first, second] } => {
                machine.frame[..Op::HOST_ARGS].copy_from_slice(&[get(first), get(second)]);
                set(to, machine.call_host(id, machine.stage.records[(agent, code.me)]));
            }
            Instruction::Service { to, work, detail, args: [first, second, third] } => {
                set(to, work(machine, agent, Request { detail, args: [get(first), get(second), get(third)] }));
            }
            Instruction::Return(value) => {
                results = results * 2 + get(value);
                count -= 1;
                if count == 0 {
                    return results;
                }
                agent.0 += code.record_size;
                at = start.0 as usize;
            }
            Instruction::Give(value) => return value,
        }
    }
}

#[inline(always)]
fn apply(registers: &[Cell<u32>], op: Binary, [to, left, right]: Three) {
    let at = |register: Register| &registers[register.0 as usize];
    at(to).set(binary(op, at(left).get(), at(right).get()));
}

fn unary(op: Unary, word: u32) -> u32 {
    match op {
        Unary::Abs => (word as i32).wrapping_abs() as u32,
        Unary::FloatAbs => f32::from_bits(word).abs().to_bits(),
        Unary::FloatNeg => (-f32::from_bits(word)).to_bits(),
        Unary::ToFloat => (word as i32 as f32).to_bits(),
        Unary::ToInt => f32::from_bits(word) as i32 as u32,
    }
}

#[inline(always)]
fn binary(op: Binary, left: u32, right: u32) -> u32 {
    let a = left as i32;
    let b = right as i32;
    let x = f32::from_bits(left);
    let y = f32::from_bits(right);
    match op {
        Binary::Add => left.wrapping_add(right),
        Binary::Sub => left.wrapping_sub(right),
        Binary::Mul => left.wrapping_mul(right),
        Binary::TimeAdd => a.saturating_add(b).max(-i32::MAX) as u32,
        Binary::TimeSub => a.saturating_sub(b).max(-i32::MAX) as u32,
        Binary::TimeMul => a.saturating_mul(b).max(-i32::MAX) as u32,
        Binary::Div => (a / b) as u32,
        Binary::Rem => (a % b) as u32,
        Binary::Min => a.min(b) as u32,
        Binary::Max => a.max(b) as u32,
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Eq => u32::from(a == b),
        Binary::Ne => u32::from(a != b),
        Binary::Lt => u32::from(a < b),
        Binary::Le => u32::from(a <= b),
        Binary::FloatAdd => (x + y).to_bits(),
        Binary::FloatSub => (x - y).to_bits(),
        Binary::FloatMul => (x * y).to_bits(),
        Binary::FloatDiv => (x / y).to_bits(),
        Binary::FloatMin => select_unpredictable(y < x, right, left),
        Binary::FloatMax => select_unpredictable(x < y, right, left),
        Binary::FloatEq => u32::from(x == y),
        Binary::FloatLt => u32::from(x < y),
        Binary::FloatLe => u32::from(x <= y),
    }
}
