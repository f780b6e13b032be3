//! How much stack each kernel needs.

use llvm::{Function, Module, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// What a call costs besides the callee's variables. It stands for a return address and saved registers.
pub const CALL_BYTES: u64 = 16;

#[derive(Clone, Copy)]
pub struct StackNeed {
    /// The kernel's own frame.
    pub own: u64,
    /// Enough for all that it calls; `None` with recursion or `alloca`, where the context's limit holds.
    pub whole: Option<u64>,
}

/// Whether an `alloca` is in local memory. The others are parameters, which a GPU keeps in registers.
pub fn is_local(alloca: Value<'_>) -> bool {
    alloca.is(Opcode::Alloca) && alloca.users().any(|user| user.is(Opcode::AddrSpaceCast))
}

pub struct CallGraph<'c> {
    callees: FxHashMap<Function<'c>, Vec<Function<'c>>>,
    frames: FxHashMap<Function<'c>, u64>,
    unbounded: FxHashSet<Function<'c>>,
}

impl<'c> CallGraph<'c> {
    /// A call through a pointer may reach any function of its type whose address is taken.
    pub fn of(module: &Module<'c>) -> Self {
        let mut graph = Self { callees: Default::default(), frames: Default::default(), unbounded: Default::default() };
        let pointed_to: Vec<_> = module.definitions().filter(|at| at.uses().count() > at.calls().len()).collect();
        for function in module.definitions() {
            let (mut callees, mut frame) = (Vec::new(), CALL_BYTES);
            for instruction in function.instructions() {
                if is_local(instruction) {
                    match instruction.operand(0).as_u64() {
                        Some(count) if instruction.block() == function.entry().expect("a body") => {
                            let size = count * module.layout().alloc_size(instruction.allocated_type());
                            frame += size + u64::from(instruction.alignment());
                        }
                        _ => _ = graph.unbounded.insert(function),
                    }
                } else if let Some(callee) = instruction.called_function() {
                    callees.extend(Some(callee).filter(|callee| !callee.is_declaration()));
                } else if instruction.is(Opcode::Call) {
                    callees.extend(pointed_to.iter().filter(|at| at.signature() == instruction.call_signature()));
                }
            }
            graph.callees.insert(function, callees);
            graph.frames.insert(function, frame);
        }
        let edges = graph.callees.iter().flat_map(|(caller, callees)| callees.iter().map(|callee| (*caller, *callee)));
        graph.unbounded.extend(analysis::cycles(edges).into_iter().flatten());
        graph
    }

    pub fn need(&self, kernel: Function<'c>) -> StackNeed {
        let (mut reached, mut pending) = (FxHashSet::from_iter([kernel]), vec![kernel]);
        while let Some(function) = pending.pop() {
            pending.extend(self.callees[&function].iter().filter(|callee| reached.insert(**callee)));
        }
        let whole = reached.iter().map(|function| self.frames[function]).sum();
        StackNeed { own: self.frames[&kernel], whole: reached.is_disjoint(&self.unbounded).then_some(whole) }
    }
}
