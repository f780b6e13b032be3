//! Builtins that are one instruction: maths, loads and stores, groups, pipes, events and the rest of the tables.

use intrinsics::{
    friendly::Name,
    opencl::{Row, Slot, Source, Spelling, rows_named, rows_of},
};
use llvm::Value;

use crate::{
    Rewrite,
    call::{Call, integer_type},
    declaration::Declaration,
    expansions, rewrite,
};

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let row = rows_named(name)
        .find(|row| row.is_mangled() == callee.is_mangled && row.accepts(&callee.parameters, &callee.result))?;
    rewrite(move |call| {
        let operands = row.operands.iter().map(|source| operand(call, row, *source)).collect::<Option<Vec<_>>>()?;
        let is_test = matches!(row.result, Slot::Truth | Slot::Test);
        let ty = if is_test { call.ty().with_scalar(call.context().bool()) } else { call.ty() };
        let result = expansions::expand(call, row.instruction, &operands)
            .unwrap_or_else(|| call.spirv(row.instruction, ty, &operands));
        Some(if is_test { call.resize(result, call.ty(), ty.is_vector()) } else { result })
    })
}

fn operand<'c>(call: &Call<'_, 'c>, row: &Row, source: Source) -> Option<Value<'c>> {
    Some(match source {
        Source::Literal(value) => call.literal(value),
        Source::OneLike(index) => operand(call, row, Source::Argument(index))?.ty().const_int(1),
        Source::Lanes { first, count: 1 } => call.arguments[first],
        Source::Lanes { first, count } => {
            let ty = call.arguments[first].ty();
            let lanes: Vec<_> = call.arguments[first..][..count].iter().map(|id| call.resize(*id, ty, false)).collect();
            call.composite(ty.vector(count as u32), &lanes)
        }
        Source::Argument(index) => {
            let argument = call.arguments[index];
            match (&row.parameters[index], call.ty().lanes()) {
                (Slot::Truth, _) => call.is_set(argument),
                (Slot::Size, _) => call.resize(argument, call.callee.size_type(), false),
                (Slot::GenericOrElement | Slot::IntsOrInt, Some(lanes)) if !argument.ty().is_vector() => {
                    call.splat(argument, lanes)
                }
                _ => argument,
            }
        }
    })
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    // Rows that differ only in a literal, such as the scope, are told apart at each call.
    let candidates: Vec<_> = rows_of(name.instruction)
        .filter_map(|row| Some((row, row.spell(&callee.parameters, &callee.result, callee.size_bits())?)))
        .collect();
    if candidates.is_empty() {
        return None;
    }
    rewrite(move |call| {
        let (row, spelling) = candidates.iter().find(|(row, _)| literals_agree(row, &call.arguments))?;
        call_row(call, row, spelling)
    })
}

fn literals_agree(row: &Row, operands: &[Value<'_>]) -> bool {
    row.operands.iter().zip(operands).all(|(source, operand)| match source {
        Source::Literal(value) => operand.as_u32() == Some(*value),
        _ => true,
    })
}

fn call_row<'c>(call: &Call<'_, 'c>, row: &Row, spelling: &Spelling) -> Option<Value<'c>> {
    let mut arguments = vec![call.instruction; row.parameters.len()];
    for (source, &operand) in row.operands.iter().zip(&call.arguments) {
        match *source {
            Source::Argument(index) | Source::Lanes { first: index, count: 1 } => arguments[index] = operand,
            Source::Lanes { first, count } => {
                (0..count).for_each(|lane| arguments[first + lane] = call.extract(operand, lane as u32));
            }
            Source::Literal(_) | Source::OneLike(_) => {}
        }
    }
    let ty = integer_type(call.context(), &spelling.result).unwrap_or(call.ty());
    let result = call.opencl_symbol(&spelling.symbol, ty, &arguments, &spelling.parameters)?;
    Some(match row.result {
        Slot::Truth | Slot::Test if call.ty().is_bool() => call.is_set(result),
        _ => call.resize(result, call.ty(), false),
    })
}
