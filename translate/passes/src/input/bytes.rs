//! LLVM 23's byte types, such as `b32`, become integers. They hold the same bits, and differ only in what an optimiser
//! may assume of poison and of pointers that they hold.

use common::Result;
use llvm::{Builder, Function, Module, Opcode, Type, Value};

use crate::{
    Route,
    edit::{Search, retype},
};

pub fn replace_byte_types<'c>(module: &Module<'c>, _: &Route) -> Result<()> {
    if !llvm::HAS_BYTE_TYPES || !has_any(module) {
        return Ok(());
    }
    let as_integer = |ty: Type<'c>| Some(module.context().int(ty.byte_width()?));
    retype(module, &as_integer, |variable| variable.address_space())?;
    // Only a byte type may be bitcast to or from a pointer.
    let casts = module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::BitCast));
    for cast in casts.collect::<Vec<_>>() {
        let (builder, source) = (Builder::before(cast), cast.operand(0));
        let bits =
            |pointer: Type<'c>| {
                Some(pointer.with_scalar(
                    module.context().int(module.layout().pointer_width(pointer.scalar().address_space()?)),
                ))
            };
        cast.replace_and_erase(match (bits(source.ty()), bits(cast.ty())) {
            (Some(bits), None) => builder.bitcast(builder.cast(Opcode::PtrToInt, source, bits), cast.ty()),
            (None, Some(bits)) => builder.cast(Opcode::IntToPtr, builder.bitcast(source, bits), cast.ty()),
            _ => builder.bitcast(source, cast.ty()),
        });
    }
    Ok(())
}

fn has_any<'c>(module: &Module<'c>) -> bool {
    let search = Search::new(|ty| ty.scalar().byte_width().is_some());
    let in_signature = |ty: Type<'c>| ty.parameters().into_iter().chain([ty.result()]).any(|it| search.finds_in(it));
    let in_instruction = |at: Value<'c>| match at.opcode() {
        Some(Opcode::Alloca) => search.finds_in(at.allocated_type()),
        Some(Opcode::GetElementPtr) => search.finds_in(at.gep_source_type()),
        _ => at.operands().chain([at]).any(|value| search.finds_in(value.ty())),
    };
    module.globals().any(|variable| search.finds_in(variable.value_type()))
        || module.functions().any(|function| in_signature(function.signature()))
        || module.definitions().flat_map(Function::instructions).any(in_instruction)
}
