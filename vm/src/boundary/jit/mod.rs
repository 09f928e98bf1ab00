//! The native engine: one block of code for each plan, with a function for each place that code is entered.

mod arithmetic;
mod calls;
mod image;
mod translate;
#[cfg_attr(all(windows, target_arch = "x86_64"), path = "unwind/windows.rs")]
#[cfg_attr(all(target_os = "linux", target_env = "gnu"), path = "unwind/linux.rs")]
mod unwind;

pub(super) use calls::Pointers;

use crate::Error;
use crate::code::{Code, Label, Op, Unit};
use crate::store::record::ALIGNMENT;
use cranelift_codegen::Context;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use image::{Image, Loaded};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::OnceLock;

fn unavailable(why: impl Display) -> Error {
    Error::NoJit(why.to_string())
}

fn this_machine() -> Result<OwnedTargetIsa, Error> {
    static ISA: OnceLock<Result<OwnedTargetIsa, Error>> = OnceLock::new();
    let detect = || {
        let mut flags = settings::builder();
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        let wanted = [("opt_level", "none"), ("is_pic", "false"), ("unwind_info", "true"), ("enable_verifier", verify)];
        // A huge function's spill slots must not step over the guard page.
        let probes = [("enable_probestack", "true"), ("probestack_strategy", "inline")];
        wanted.iter().chain(&probes).try_for_each(|(name, value)| flags.set(name, value)).map_err(unavailable)?;
        cranelift_native::builder().map_err(unavailable)?.finish(settings::Flags::new(flags)).map_err(unavailable)
    };
    ISA.get_or_init(detect).clone()
}

/// A plan's compiled functions.
#[derive(Default)]
pub struct NativeCode {
    /// By id. None for a function that is left to the interpreter, or only gives a constant.
    entrances: Vec<Option<Entrance>>,
    record_lines: usize,
    /// What the entrances point into.
    _loaded: Option<Loaded>,
}

#[derive(Clone, Copy)]
struct Entrance {
    function: calls::Function,
    /// A function is passed this plus the number of records, which is 1 unless it sweeps; one that sweeps has way 0.
    way: u32,
}

impl NativeCode {
    /// Whether this process may write code and run it. A sandbox or a security policy can forbid that.
    pub fn is_allowed() -> bool {
        static IS_ALLOWED: OnceLock<bool> = OnceLock::new();
        *IS_ALLOWED.get_or_init(|| NativeCode::compile(&Code::least()).is_ok())
    }

    pub fn compile(code: &Code) -> Result<NativeCode, Error> {
        assert!(code.record_size > 0 && code.record_size.is_multiple_of(ALIGNMENT));
        let isa = this_machine()?;
        let mut image = Image::new(isa.clone());
        let mut context = Context::new();
        let mut builder_context = FunctionBuilderContext::new();
        // By first instruction, which several ids may share: where the function starts, and which way in to take.
        let mut made: BTreeMap<usize, (usize, u32)> = BTreeMap::new();
        for unit in code.units.iter().filter(|unit| !unit.is_interpreted) {
            for ways_in in split(code, unit) {
                let labels: Vec<Label> = ways_in.iter().map(|&(_, label)| label).collect();
                context.clear();
                let out = FunctionBuilder::new(&mut context.func, &mut builder_context);
                translate::function(code, unit, &labels, isa.frontend_config(), out);
                let start = image.add(&mut context)?;
                made.extend(ways_in.iter().zip(0..).map(|(&(first_op, _), way)| (first_op, (start, way))));
            }
        }
        let loaded = image.load()?;
        let mut entrances = Vec::new();
        for id in 0..code.functions.len() as u32 {
            entrances.push(made.get(&code.first_op(id)).zip(loaded.as_ref()).map(|(&(start, way), loaded)| {
                let address = loaded.start().wrapping_add(start);
                // SAFETY: `translate` gave it this signature, in the platform's calling convention. It is called only
                // by `run`, which borrows what keeps it loaded.
                Entrance { function: unsafe { std::mem::transmute::<*const u8, calls::Function>(address) }, way }
            }));
        }
        Ok(NativeCode { entrances, record_lines: (code.record_size / ALIGNMENT) as usize, _loaded: loaded })
    }
}

/// Groups a unit's ways in into functions. One each is quickest to enter, but repeats the code that they share; when
/// that would be too much, they share one function that starts with a jump table.
fn split(code: &Code, unit: &Unit) -> Vec<Vec<(usize, Label)>> {
    let real = unit.functions.iter().filter(|&&id| code.constant(id).is_none());
    let ways: BTreeMap<usize, Label> = real.map(|&id| (code.first_op(id), code.functions[id as usize].label)).collect();
    let mut groups = Vec::<Vec<_>>::new();
    let mut covered = BTreeSet::new();
    let mut repeated = 0;
    for (&first_op, &label) in &ways {
        match groups.last_mut() {
            // A task's restart lies just past its arguments, so it costs its first start only a test.
            Some(group) if covered.contains(&(code.labels[label.0 as usize], label)) => group.push((first_op, label)),
            _ => {
                covered = reachable(code, &[label]);
                repeated += covered.iter().map(|&(start, _)| stretch(code, start).len()).sum::<usize>();
                groups.push(vec![(first_op, label)]);
            }
        }
        if repeated > 2 * unit.ops.len() {
            return vec![ways.into_iter().collect()];
        }
    }
    groups
}

/// The instructions after the label at `start`, up to and including the next label, jump or return.
fn stretch(code: &Code, start: usize) -> &[Op] {
    let ops = &code.ops[start + 1..];
    let last = ops.iter().position(|op| matches!(op, Op::Label(_) | Op::Jump(_) | Op::Return(_) | Op::Give(_)));
    &ops[..last.map_or(ops.len(), |last| last + 1)]
}

/// The labels that can be reached from these, in the code's order.
fn reachable(code: &Code, from: &[Label]) -> BTreeSet<(usize, Label)> {
    let mut found = BTreeSet::new();
    let mut pending = from.to_vec();
    while let Some(label) = pending.pop() {
        let start = code.labels[label.0 as usize];
        if found.insert((start, label)) {
            pending.extend(stretch(code, start).iter().filter_map(|op| match op {
                Op::Label(to) | Op::Jump(to) | Op::JumpIf(_, to) | Op::JumpUnless(_, to) => Some(*to),
                Op::JumpIfPushed { label, .. } | Op::NextCandidate(_, label) | Op::Pay(_, label) => Some(*label),
                _ => None,
            }));
        }
    }
    found
}
