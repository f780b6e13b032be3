//! One walk finds the instructions that the writer does not take as they are.

use common::{Options, Result};
use llvm::{Function, Module, Opcode::*, Ordering, Value};

use super::{Emitter, Helpers, atomics, bfloat, builtins::has_bfloats, freeze, locate, require_known_type};

#[derive(Default)]
struct Work<'c> {
    atomics: Vec<Value<'c>>,
    bfloats: Vec<Value<'c>>,
    freezes: Vec<Value<'c>>,
}

impl<'c> Work<'c> {
    fn survey(&mut self, function: Function<'c>) -> Result<()> {
        for instruction in function.instructions() {
            match instruction.opcode() {
                Some(Freeze) => self.freezes.push(instruction),
                Some(AtomicRmw | CmpXchg) => self.atomics.push(instruction),
                Some(Load | Store) if instruction.ordering() != Ordering::NotAtomic => self.atomics.push(instruction),
                Some(
                    FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp | FPTrunc | FPExt | FPToUI | FPToSI | UIToFP
                    | SIToFP,
                ) => {
                    let types = [instruction.ty(), instruction.operand(0).ty()];
                    types.into_iter().try_for_each(require_known_type).map_err(|error| locate(error, instruction))?;
                    if types.into_iter().any(has_bfloats) {
                        self.bfloats.push(instruction);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Replaces `freeze`, arithmetic on `bfloat`, and the atomic operations that SPIR-V or its drivers lack.
pub fn lower_instructions(module: &Module<'_>, options: &Options) -> Result<()> {
    let (helpers, mut work) = (Helpers::new(module, options), Work::default());
    module.definitions().try_for_each(|function| work.survey(function))?;
    for atomic in std::mem::take(&mut work.atomics) {
        atomics::lower(&Emitter::replacing(&helpers, atomic)).map_err(|error| locate(error, atomic))?;
    }
    // Their own atomics are legal, but they may compute with `bfloat`.
    helpers.functions().into_iter().try_for_each(|function| work.survey(function))?;
    for instruction in work.bfloats {
        bfloat::lower(&Emitter::replacing(&helpers, instruction));
    }
    freeze::remove_all(&work.freezes);
    Ok(())
}
