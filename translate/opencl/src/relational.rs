//! Comparisons, `any` and `all`, and the other builtins that LLVM has an instruction for.

use intrinsics::{
    friendly::{Instruction, Name},
    mangle::Type as CType,
};
use llvm::{FloatPredicate, IntPredicate, Opcode};
use spirv::Op;

use crate::{
    Rewrite,
    declaration::{Declaration, is_float, is_int, is_number},
    rewrite,
};

/// These have no reverse: SPIR-V's comparisons are read as `fcmp`.
const COMPARISONS: &[(&str, FloatPredicate)] = &[
    ("isequal", FloatPredicate::Oeq),
    ("isnotequal", FloatPredicate::Une),
    ("isgreater", FloatPredicate::Ogt),
    ("isgreaterequal", FloatPredicate::Oge),
    ("isless", FloatPredicate::Olt),
    ("islessequal", FloatPredicate::Ole),
    ("islessgreater", FloatPredicate::One),
    ("isordered", FloatPredicate::Ord),
    ("isunordered", FloatPredicate::Uno),
];

const REDUCTIONS: [(&str, Op); 2] = [("any", Op::Any), ("all", Op::All)];

fn is_integers(ty: &CType) -> bool {
    is_number(ty) && !is_float(ty)
}

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let result = &callee.result;
    match &callee.parameters[..] {
        [left, right] if left == right && is_float(left) => {
            // `OpDot` takes only vectors.
            if name == "dot" && result == left && left.lanes() == 1 {
                return rewrite(|call| Some(call.fmul(call.arguments[0], call.arguments[1])));
            }
            let &(_, predicate) = COMPARISONS.iter().find(|row| row.0 == name)?;
            (is_integers(result) && result.lanes() == left.lanes()).then_some(())?;
            rewrite(move |call| {
                let holds = call.fcmp(predicate, call.arguments[0], call.arguments[1]);
                Some(call.resize(holds, call.ty(), call.ty().is_vector()))
            })
        }
        [value] if is_integers(value) && is_int(result) => {
            let &(_, op) = REDUCTIONS.iter().find(|row| row.0 == name)?;
            rewrite(move |call| {
                let value = call.arguments[0];
                let signs = call.icmp(IntPredicate::Slt, value, value.ty().zero());
                let holds =
                    if value.ty().is_vector() { call.spirv(op, call.context().bool(), &[signs]) } else { signs };
                Some(call.resize(holds, call.ty(), false))
            })
        }
        _ => None,
    }
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let &(name, _) = REDUCTIONS.iter().find(|row| Instruction::Core(row.1) == name.instruction)?;
    let ([truths @ CType::Vector(lanes, _)], CType::Bool) = (&callee.parameters[..], &callee.result) else {
        return None;
    };
    let lanes = truths.is_booleans().then_some(*lanes)?;
    rewrite(move |call| {
        let truths = call.arguments[0];
        let signs = match truths.is(Opcode::SExt) && truths.operand(0).ty().scalar().is_bool() {
            true => truths,
            false => call.resize(call.is_set(truths), call.context().int(8).vector(lanes), true),
        };
        Some(call.is_set(call.opencl(name, call.int(), &[(signs, CType::vector(CType::int(8), lanes))])?))
    })
}
