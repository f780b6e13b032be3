//! What LLVM's optimiser can leave that its NVPTX target then gets wrong.

use common::Result;
use llvm::{Function, Module, Opcode, Value};

/// To be run between the two. The optimiser splits variables by the types that it finds loaded from them.
pub fn mend_optimised(module: &Module<'_>) -> Result<()> {
    // The target multiplies by a signed `1 << n` instead of shifting, and that is negative for the last bit.
    for shift in module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Shl)) {
        let last_bit = shift.ty().scalar().int_width().map(|width| width - 1);
        let is_by_less = shift.operand(1).splat_value().and_then(Value::as_u32).is_some_and(|by| Some(by) < last_bit);
        if shift.has_nsw() && !is_by_less {
            shift.set_no_wrap(false, shift.has_nuw());
        }
    }
    super::data::flatten(module)
}
