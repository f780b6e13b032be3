//! Gives the code of a `contract` or `fast_math` kernel those freedoms, in copies of the functions that it calls.

use common::Result;
use kernels_device::abi::Maths;
use llvm::{Builder, FastMath, Function, Module, Opcode, TypeKind, Value};
use passes::edit::{called_intrinsic, clone_function};
use rustc_hash::FxHashMap;

use crate::entries::Program;

/// None of these can make poison, which safe code must not reach.
const FAST: FastMath =
    FastMath::CONTRACT.union(FastMath::REASSOC).union(FastMath::ARCP).union(FastMath::AFN).union(FastMath::NSZ);

/// The functions of `f32` of which libdevice has a `__nv_fast_` form.
const APPROXIMATED: [&str; 7] = ["sinf", "cosf", "tanf", "expf", "logf", "log2f", "log10f"];

pub fn relax(module: &Module<'_>, program: &Program) -> Result<()> {
    for maths in [Maths::Contracted, Maths::Fast] {
        let kernels = program.kernels.iter().filter(|kernel| kernel.maths == maths);
        let mut pending: Vec<_> = kernels.flat_map(|kernel| kernel.entry_points(module)).collect();
        let mut copies = FxHashMap::default();
        while let Some(function) = pending.pop() {
            if maths == Maths::Fast {
                function.flush_subnormals();
            }
            for instruction in function.instructions().collect::<Vec<_>>() {
                let is_copied = |callee: &Function<'_>| !callee.is_declaration() && callee.linkage().is_local();
                match instruction.called_function().filter(is_copied) {
                    Some(callee) => instruction.retarget(*copies.entry(callee).or_insert_with(|| {
                        pending.push(clone_function(module, callee));
                        pending[pending.len() - 1]
                    })),
                    None => loosen(module, instruction, maths),
                }
            }
        }
    }
    Ok(())
}

fn loosen<'c>(module: &Module<'c>, instruction: Value<'c>, maths: Maths) {
    use Opcode::*;
    if !instruction.ty().scalar().is_float()
        || !matches!(instruction.opcode(), Some(FAdd | FSub | FMul | FDiv | FNeg | Call))
    {
        return;
    }
    instruction.add_fast_math(if maths == Maths::Fast { FAST } else { FastMath::CONTRACT });
    let Some(callee) = instruction.called_function().filter(|_| maths == Maths::Fast) else { return };
    // A Vulkan device may have to compute a true `fma` in software.
    if called_intrinsic(instruction) == Some("llvm.fma") {
        let operands: Vec<_> = instruction.arguments().collect();
        let loose = Builder::before(instruction).intrinsic("llvm.fmuladd", &[instruction.ty()], &operands);
        loose.add_fast_math(FAST);
        instruction.replace_and_erase(loose);
    } else if let Some(name) = callee.name().strip_prefix("__nv_").filter(|name| APPROXIMATED.contains(name))
        && instruction.ty().kind() == TypeKind::Float
    {
        let fast = module.import(&format!("__nv_fast_{name}"), callee.signature());
        fast.copy_properties_from(*callee);
        instruction.retarget(fast);
    }
}
