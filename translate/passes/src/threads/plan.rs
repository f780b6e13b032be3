//! Chooses the form of each kernel's warp operations.

use analysis::{Uniformity, Variation, with_callers};
use intrinsics::friendly::Instruction;
use llvm::{Function, MemoryAccess, Module, Place, Value};
use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Op};

use super::{WarpOperation, block_operation, polling::Polling};
use crate::{
    builtins::{name_of, work_items},
    interface::fixed_block_size,
};

/// The attribute of a kernel whose host makes each block's x size a multiple of 32.
pub const WHOLE_ROWS: &str = "rows-of-whole-warps";

/// The attribute of a kernel that must run in rounds, since its threads may part in ways that this plan would miss.
pub const DIVERGENT: &str = "threads-may-part";

pub(super) fn marked_divergent<'c>(module: &Module<'c>) -> impl Iterator<Item = Function<'c>> {
    module.definitions().filter(|function| function.has_attribute(Place::Function, DIVERGENT))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Native,
    Lockstep,
    Rounds,
}

/// Each set has the callers of its members too.
pub(super) struct Plan<'c> {
    /// The functions that use warps.
    pub users: FxHashSet<Function<'c>>,
    /// Those, and the functions with barriers or polls.
    pub waiters: FxHashSet<Function<'c>>,
    /// Those with a warp operation that only some threads may reach.
    divergent: FxHashSet<Function<'c>>,
    /// Those with a loop that may wait for another thread.
    spinners: FxHashSet<Function<'c>>,
    /// Those that ask about a block's second or third dimension.
    many_dimensional: FxHashSet<Function<'c>>,
}

impl<'c> Plan<'c> {
    /// With `counts_barriers`, a barrier that only some threads may reach counts as such a warp operation.
    pub fn new(module: &Module<'c>, sources: &[Function<'c>], counts_barriers: bool) -> Self {
        let owners = |calls: &[Value<'c>]| -> FxHashSet<_> {
            with_callers(calls.iter().filter_map(|call| call.parent_function()), |_| true).into_iter().collect()
        };
        let builtin_calls = || module.functions().filter(|at| analysis::is_builtin(*at)).flat_map(Function::calls);
        let uses: Vec<_> = sources.iter().flat_map(|source| source.calls()).collect();
        let barriers: Vec<_> = builtin_calls().filter(|call| block_operation(*call).is_some()).collect();

        let mut meetings: Vec<_> = uses.iter().copied().filter(|at| WarpOperation::called_by(*at).is_some()).collect();
        meetings.extend(barriers.iter().filter(|_| counts_barriers));
        meetings.extend(owners(&meetings).into_iter().flat_map(Function::calls));
        let uniformity = Uniformity::of(module, &variation);
        meetings.retain(|call| !uniformity.is_uniform(call.block()));

        let (mut divergent, polling) = (owners(&meetings), Polling::of(module));
        divergent.extend(marked_divergent(module));
        let users = &owners(&uses) | &divergent;
        Self {
            waiters: &(&users | &owners(&barriers)) | &polling.readers,
            many_dimensional: owners(&builtin_calls().filter(|call| reads_outer_axis(*call)).collect::<Vec<_>>()),
            spinners: polling.spinners,
            users,
            divergent,
        }
    }

    pub fn form(&self, kernel: Function<'c>, has_sub_groups: bool) -> Form {
        match self.divergent.contains(&kernel) {
            false if has_sub_groups && self.has_whole_rows(kernel) => Form::Native,
            false if !self.spinners.contains(&kernel) => Form::Lockstep,
            _ => Form::Rounds,
        }
    }

    /// Whether no warp runs across two rows. A kernel that never asks which row it is in is taken to have one.
    fn has_whole_rows(&self, kernel: Function<'c>) -> bool {
        match fixed_block_size(kernel) {
            Some([width, ..]) => width.is_multiple_of(work_items::WARP),
            None => kernel.has_attribute(Place::Function, WHOLE_ROWS) || !self.many_dimensional.contains(&kernel),
        }
    }
}

fn variable_of(call: Value<'_>) -> Option<BuiltIn> {
    match name_of(call.called_function()?)?.instruction {
        Instruction::Variable(variable) => Some(variable),
        _ => None,
    }
}

fn reads_outer_axis(call: Value<'_>) -> bool {
    matches!(variable_of(call), Some(BuiltIn::LocalInvocationId | BuiltIn::WorkgroupSize | BuiltIn::GlobalInvocationId))
        && !call.arguments().next().is_some_and(Value::is_zero)
}

fn variation(call: Value<'_>) -> Option<Variation> {
    use BuiltIn::*;
    let callee = call.called_function().filter(|callee| callee.is_declaration())?;
    Some(match (variable_of(call), name_of(callee).map(|name| name.instruction)) {
        (Some(WorkgroupId | WorkgroupSize | NumWorkgroups | GlobalSize | GlobalOffset | WorkDim), _) => {
            Variation::WithArguments
        }
        (Some(_), _) => Variation::Always,
        _ if matches!(block_operation(call), Some(Op::GroupAll | Op::GroupAny)) => Variation::Never,
        (_, Some(Instruction::Core(Op::SpecConstant))) => Variation::Never,
        _ if call.arguments().any(|argument| argument.ty().is_pointer()) => Variation::Always,
        (_, Some(Instruction::Std(_) | Instruction::Core(Op::SDot | Op::UDot | Op::SUDot))) => Variation::WithArguments,
        _ if callee.intrinsic_name().is_some() && callee.memory_access() == MemoryAccess::None => {
            Variation::WithArguments
        }
        _ => Variation::Always,
    })
}
