//! Copying and filling memory, in the forms that the generators get right.

use common::Result;
use llvm::{Builder, Function, Module, Nvptx, Opcode, Place, Value};
use passes::operations::lower_chosen;

use super::{Ptx, Reader};

pub(super) fn lower(module: &Module<'_>, target: &Ptx) -> Result<()> {
    // Going backwards, libNVVM's `memmove` overwrites the last bytes before it has read them. LLVM drops one between
    // two address spaces, even if it inferred them itself.
    calls(module, &["llvm.memmove"]).into_iter().for_each(give_one_space);
    lower_chosen(module, &target.route, |name, _| name == "memmove")?;
    if target.reader != Reader::BuiltIn {
        calls(module, &["llvm.memcpy", "llvm.memset"]).into_iter().for_each(state_alignments);
    }
    Ok(())
}

fn calls<'c>(module: &Module<'c>, names: &[&str]) -> Vec<Value<'c>> {
    let is_named = |function: &Function<'c>| function.intrinsic_name().is_some_and(|name| names.contains(&name));
    module.functions().filter(is_named).flat_map(Function::calls).collect()
}

/// The expansion would tell which spaces overlap by SPIR-V's numbers.
fn give_one_space(call: Value<'_>) {
    if call.operand(0).ty() == call.operand(1).ty() {
        return;
    }
    let (builder, generic) = (Builder::before(call), call.context().pointer(Nvptx::GENERIC));
    let [target, source] = [0, 1].map(|index| builder.cast(Opcode::AddrSpaceCast, call.operand(index), generic));
    let arguments = [target, source, call.operand(2), call.operand(3)];
    let new = builder.intrinsic("llvm.memmove", &[generic, generic, arguments[2].ty()], &arguments);
    for place in [0, 1].map(Place::Parameter) {
        call.attribute(place, "align").into_iter().for_each(|alignment| new.add_attribute(place, alignment));
    }
    call.erase();
}

/// No alignment means 1, but LLVM 7 makes loads and stores of it that have their types' own.
fn state_alignments(call: Value<'_>) {
    for place in (0..2).filter(|index| call.operand(*index).ty().is_pointer()).map(Place::Parameter) {
        if !call.has_attribute(place, "align") {
            call.add_attribute(place, call.context().attribute("align", 1));
        }
    }
}
