//! One walk finds the instructions that the writer does not take as they are.

use common::{Options, Result};
use llvm::{Function, Module, Opcode::*, Ordering, Value};
use spirv::OpenclStd100Op as Std;

use super::{Emitter, Helpers, atomics, bfloat, builtins::has_bfloats, freeze, locate, require_known_type};

#[derive(Default)]
struct Work<'c> {
    atomics: Vec<Value<'c>>,
    bfloats: Vec<Value<'c>>,
    remainders: Vec<Value<'c>>,
    freezes: Vec<Value<'c>>,
}

impl<'c> Work<'c> {
    fn of(module: &Module<'c>, options: &Options) -> Result<Self> {
        let mut work = Self::default();
        for instruction in module.definitions().flat_map(Function::instructions) {
            match instruction.opcode() {
                Some(Freeze) => work.freezes.push(instruction),
                Some(AtomicRmw | CmpXchg) => work.atomics.push(instruction),
                Some(Load | Store) if instruction.ordering() != Ordering::NotAtomic => work.atomics.push(instruction),
                Some(
                    FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp | FPTrunc | FPExt | FPToUI | FPToSI | UIToFP
                    | SIToFP,
                ) => {
                    let types = [instruction.ty(), instruction.operand(0).ty()];
                    types.into_iter().try_for_each(require_known_type).map_err(|error| locate(error, instruction))?;
                    if instruction.is(FRem) && options.use_opencl_std {
                        work.remainders.push(instruction);
                    } else if types.into_iter().any(has_bfloats) {
                        work.bfloats.push(instruction);
                    }
                }
                _ => {}
            }
        }
        Ok(work)
    }
}

/// Replaces `freeze`, `frem`, arithmetic on `bfloat`, and the atomic operations that SPIR-V or its drivers lack.
pub fn lower_instructions(module: &Module<'_>, options: &Options) -> Result<()> {
    let (helpers, mut work) = (Helpers::new(module, options), Work::of(module, options)?);
    let adds_bfloat_arithmetic = work.atomics.iter().chain(&work.remainders).any(|it| has_bfloats(it.ty()));
    for atomic in std::mem::take(&mut work.atomics) {
        atomics::lower(&Emitter::replacing(&helpers, atomic)).map_err(|error| locate(error, atomic))?;
    }
    // Intel's driver cannot link `OpFRem`.
    for remainder in std::mem::take(&mut work.remainders) {
        let e = Emitter::replacing(&helpers, remainder);
        e.finish(Some(e.maths(Std::fmod, remainder.ty(), &[remainder.operand(0), remainder.operand(1)])?));
    }
    if adds_bfloat_arithmetic {
        work = Work::of(module, options)?;
    }
    for instruction in work.bfloats {
        bfloat::lower(&Emitter::replacing(&helpers, instruction));
    }
    freeze::remove_all(&work.freezes);
    Ok(())
}
