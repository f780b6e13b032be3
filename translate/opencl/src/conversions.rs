//! `convert_<type>[_sat][_rt*]`.

use intrinsics::{
    friendly::{Instruction, Modifiers, Name},
    opencl::conversions,
};
use llvm::Opcode;
use spirv::Op;

use crate::{
    Rewrite,
    declaration::{Declaration, is_float},
    rewrite,
};

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let (to, Modifiers { saturated, rounding }) = conversions::parse(name)?;
    let [from] = &callee.parameters[..] else { return None };
    let op = conversions::op(from, &to)?;
    if to.clone().with_unsigned(false) != callee.result || saturated && is_float(&to) {
        return None;
    }
    let signed = !from.is_unsigned();
    rewrite(move |call| {
        let (value, ty) = (call.arguments[0], call.ty());
        let instruction = |saturated, rounding| {
            call.spirv_typed(op, Modifiers { saturated, rounding }, ty, &[value], vec![call.describe(value)])
        };
        Some(match op {
            // `fptosi` would promise that the value is in range.
            Op::ConvertFToS | Op::ConvertFToU => instruction(saturated, rounding),
            Op::FConvert if ty.scalar().width() >= value.ty().scalar().width() => call.cast(Opcode::FPExt, value, ty),
            Op::FConvert | Op::ConvertSToF | Op::ConvertUToF if rounding.is_some() => instruction(false, rounding),
            Op::FConvert => call.cast(Opcode::FPTrunc, value, ty),
            Op::ConvertSToF => call.cast(Opcode::SIToFP, value, ty),
            Op::ConvertUToF => call.cast(Opcode::UIToFP, value, ty),
            // Between integers nothing is rounded, and SPIR-V forbids saying otherwise.
            Op::SatConvertSToU | Op::SatConvertUToS if saturated => instruction(false, None),
            _ if saturated && ty != value.ty() => instruction(true, None),
            _ => call.resize(value, ty, signed),
        })
    })
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let (Instruction::Core(op), [from]) = (name.instruction, &callee.parameters[..]) else { return None };
    let cast = mapping::CASTS.llvm(op).filter(|_| name.modifiers == Modifiers::default());
    let (name, from) = conversions::spell(op, from, &callee.result, name.modifiers)?;
    rewrite(move |call| {
        let (value, ty) = (call.arguments[0], call.ty());
        // The module that defines the function, such as the library itself, gets a cast.
        call.opencl(&name, ty, &[(value, from.clone())]).or_else(|| {
            Some(match cast? {
                opcode @ (Opcode::ZExt | Opcode::SExt) => call.resize(value, ty, opcode == Opcode::SExt),
                Opcode::FPExt if ty.scalar().width() < value.ty().scalar().width() => {
                    call.cast(Opcode::FPTrunc, value, ty)
                }
                opcode => call.cast(opcode, value, ty),
            })
        })
    })
}
