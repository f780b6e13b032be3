//! Puts variables in shared and constant memory.

use common::{Error, Result};
use llvm::{AddressSpace, Function, Global, Module, Nvptx, Opcode, Type, Value};
use rustc_hash::FxHashMap;

/// More than any device has, and little enough to add up.
const LARGEST_ARRAY: u64 = 1 << 40;

pub fn place_variables(module: &Module<'_>) -> Result<()> {
    for variable in module.globals().collect::<Vec<_>>() {
        match &*variable.section() {
            // The first ABI's `shared!`.
            ".kernels.shared" => relocate(module, variable, Nvptx::SHARED, Some(variable.value_type().undef())),
            ".kernels.constant" => relocate(module, variable, Nvptx::CONSTANT, variable.initializer()),
            _ => {}
        }
    }
    let mut arrays = FxHashMap::default();
    for call in module.function("__kernels_shared_array").into_iter().flat_map(Function::calls) {
        // Each crate has its own copy of a `TypeId`, and the copies have one initialiser.
        let element = call.operand(1).as_global().and_then(Global::initializer);
        let (Some(element), Some(bytes), Some(alignment)) =
            (element, call.operand(2).as_u64(), call.operand(3).as_u32())
        else {
            return Err(Error::invalid("the type or the size of a `shared!` array is not a constant"));
        };
        let array = *arrays.entry((call.operand(0), element, bytes)).or_insert_with(|| {
            let ty = module.context().int(8).array(bytes.clamp(1, LARGEST_ARRAY));
            let array = module.add_global("shared", ty, Nvptx::SHARED);
            array.set_initializer(ty.undef());
            array.set_alignment(alignment);
            array
        });
        call.replace_and_erase(flat(array, call.ty()));
    }
    Ok(())
}

fn relocate<'c>(module: &Module<'c>, old: Global<'c>, space: AddressSpace, contents: Option<Value<'c>>) {
    let new = module.add_global("", old.value_type(), space);
    if let Some(contents) = contents {
        new.set_initializer(contents);
    }
    new.set_read_only(old.is_read_only());
    new.set_alignment(old.alignment());
    new.take_name(*old);
    old.replace_uses_with(flat(new, old.ty()));
    old.erase();
}

fn flat<'c>(variable: Global<'c>, pointer: Type<'c>) -> Value<'c> {
    variable.const_cast(Opcode::AddrSpaceCast, pointer).expect("a variable's address is a constant")
}
