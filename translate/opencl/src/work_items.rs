//! The work-item functions that take a dimension, such as `get_global_id`.

use intrinsics::{friendly::Name, mangle::Type as CType, opencl::work_items::PER_DIMENSION};
use llvm::IntPredicate;

use crate::{
    Rewrite,
    declaration::{Declaration, is_int},
    rewrite,
};

fn fits(callee: &Declaration<'_, '_>) -> bool {
    matches!(callee.parameters[..], [CType::Int { bits: 8.., .. }]) && is_int(&callee.result)
}

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let &(_, variable, beyond) = PER_DIMENSION.iter().find(|row| row.0 == name && fits(callee))?;
    rewrite(move |call| {
        // OpenCL C defines the result for any dimension, but the variable has only three lanes.
        let dimension = call.arguments[0];
        let exists = call.icmp(IntPredicate::Ult, dimension, dimension.ty().const_int(3));
        let read = |lane| call.spirv(variable, call.ty(), &[call.resize(lane, call.int(), false)]);
        let beyond = call.ty().const_int(beyond);
        Some(match exists.as_u32() {
            Some(0) => beyond,
            Some(_) => read(dimension),
            None => call.select(exists, read(call.select(exists, dimension, dimension.ty().zero())), beyond),
        })
    })
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let &(name, ..) = PER_DIMENSION.iter().find(|row| name.instruction == row.1.into() && fits(callee))?;
    rewrite(move |call| {
        let value = call.opencl(name, call.callee.size_type(), &[(call.arguments[0], CType::uint(32))])?;
        Some(call.resize(value, call.ty(), false))
    })
}
