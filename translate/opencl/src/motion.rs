//! Intel's motion estimation.
//!
//! OpenCL C passes images and then one sampler, where SPIR-V pairs each image with it. OpenCL C also has each common
//! function for the types of each stage, where SPIR-V converts to the common type and back.

use intrinsics::{
    friendly::{Instruction, Name},
    opaque::Opaque,
    opencl::{Row, Slot, motion},
};
use llvm::Value;
use spirv::Op;

use crate::{
    Rewrite,
    call::Call,
    declaration::{Declaration, describe},
    images::{pair, unpair},
    rewrite,
};

/// A stage's type, the common type, and the conversions to that and back.
#[rustfmt::skip]
const CONVERSIONS: [(Op, Op, Op, Op); 6] = {
    use Op::*;
    [
        (TypeAvcImePayloadINTEL, TypeAvcMcePayloadINTEL,
            SubgroupAvcImeConvertToMcePayloadINTEL, SubgroupAvcMceConvertToImePayloadINTEL),
        (TypeAvcRefPayloadINTEL, TypeAvcMcePayloadINTEL,
            SubgroupAvcRefConvertToMcePayloadINTEL, SubgroupAvcMceConvertToRefPayloadINTEL),
        (TypeAvcSicPayloadINTEL, TypeAvcMcePayloadINTEL,
            SubgroupAvcSicConvertToMcePayloadINTEL, SubgroupAvcMceConvertToSicPayloadINTEL),
        (TypeAvcImeResultINTEL, TypeAvcMceResultINTEL,
            SubgroupAvcImeConvertToMceResultINTEL, SubgroupAvcMceConvertToImeResultINTEL),
        (TypeAvcRefResultINTEL, TypeAvcMceResultINTEL,
            SubgroupAvcRefConvertToMceResultINTEL, SubgroupAvcMceConvertToRefResultINTEL),
        (TypeAvcSicResultINTEL, TypeAvcMceResultINTEL,
            SubgroupAvcSicConvertToMceResultINTEL, SubgroupAvcMceConvertToSicResultINTEL),
    ]
};

fn is(slot: &Slot, ty: Op) -> bool {
    matches!(slot, Slot::Opaque { op, .. } if *op == ty)
}

fn sampler_index(row: &Row) -> Option<usize> {
    row.parameters.iter().position(|slot| is(slot, Op::TypeSampler))
}

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let row = motion::rows_named(name).find(|row| row.accepts(&callee.parameters, &callee.result))?;
    let Instruction::Core(op) = row.instruction else { return None };
    if motion::row_of(op)?.name != row.name {
        return rewrite(move |call| through_common_type(call, row));
    }
    rewrite(move |call| {
        let mut operands = call.arguments.clone();
        if let Some(sampler) = sampler_index(row).map(|index| operands.remove(index)) {
            for (image, _) in operands.iter_mut().zip(&row.parameters).filter(|(_, slot)| is(slot, Op::TypeImage)) {
                *image = pair(call, Op::VmeImageINTEL, *image, sampler)?;
            }
        }
        Some(call.spirv(op, call.ty(), &operands))
    })
}

fn through_common_type<'c>(call: &Call<'_, 'c>, row: &Row) -> Option<Value<'c>> {
    let (last, mut operands) = (row.parameters.last()?, call.arguments.clone());
    let &(own, common, to_common, back) = CONVERSIONS.iter().find(|row| is(last, row.0))?;
    let common = call.context().target_type(&Opaque::simple(common).target_name(), &[], &[]);
    let object = operands.last_mut()?;
    *object = call.spirv(to_common, common, &[*object]);
    Some(match is(&row.result, own) {
        true => call.spirv(back, call.ty(), &[call.spirv(row.instruction, common, &operands)]),
        false => call.spirv(row.instruction, call.ty(), &operands),
    })
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let Instruction::Core(op) = name.instruction else { return None };
    let (row, size_bits) = (motion::row_of(op)?, callee.size_bits());
    rewrite(move |call| {
        let mut arguments = call.arguments.clone();
        if let Some(index) = sampler_index(row).filter(|index| *index <= arguments.len()) {
            let (_, sampler) = unpair(*arguments.first()?)?;
            for (image, _) in arguments.iter_mut().zip(&row.parameters).filter(|(_, slot)| is(slot, Op::TypeImage)) {
                *image = unpair(*image).filter(|pair| pair.1 == sampler)?.0;
            }
            arguments.insert(index, sampler);
        }
        let types: Vec<_> = arguments.iter().map(|argument| describe(argument.ty())).collect();
        let spelling = row.spell(&types, &call.callee.result, size_bits)?;
        call.opencl_symbol(&spelling.symbol, call.ty(), &arguments, &spelling.parameters)
    })
}
