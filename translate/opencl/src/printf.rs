//! `printf`.

use intrinsics::{friendly::Name, mangle::Type as CType};
use llvm::{AddressSpace, Spir};
use spirv::OpenclStd100Op as Std;

use crate::{Rewrite, declaration::Declaration, rewrite};

fn format_space(callee: &Declaration<'_, '_>) -> Option<AddressSpace> {
    callee.function.parameter(0)?.ty().address_space().filter(|_| callee.result == CType::int(32))
}

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    format_space(callee).filter(|_| name == "printf")?;
    rewrite(|call| Some(call.spirv(Std::printf, call.ty(), &call.arguments)))
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    format_space(callee).filter(|space| name.instruction == Std::printf.into() && *space == Spir::CONSTANT)?;
    rewrite(|call| {
        let printf = call.declare("printf", call.ty().function(&[call.arguments[0].ty()], true), &[])?;
        Some(call.call(printf, &call.arguments))
    })
}
