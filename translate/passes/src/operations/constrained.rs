//! Constrained floating point.
//!
//! A device raises no exceptions and always rounds to nearest. A rounding argument only states which mode is in force,
//! so LLVM lets it be ignored; it is obeyed wherever SPIR-V has a way to ask.

use common::{Error, Features, Result};
use llvm::{FloatPredicate, Opcode, Type, Value, ValueKind};
use spirv::{FPRoundingMode, Op, OpenclStd100Op as Std};

use super::{
    Emitter,
    builtins::{has_bfloats, has_short_floats},
    conversions::{Rounding, narrow, rounded},
    emitter::{rounded_width, width},
    table::{Row, Rule::General, compute},
};

pub const ROWS: &[Row] = &[("experimental.constrained.*", General(constrained))];

fn constrained<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let name = e.name_after("llvm.experimental.constrained.");
    let (operands, notes) =
        arguments.split_at(arguments.iter().take_while(|it| it.kind() != ValueKind::Metadata).count());
    if let ("fcmp" | "fcmps", [a, b]) = (name, operands) {
        return Ok(e.flagged(e.fcmp(float_predicate(notes[0])?, *a, *b)));
    }
    let rounding = if let [rounding, _] = notes { Rounding::named(*rounding)? } else { Rounding::Dynamic };
    let can_round_quotient = !has_bfloats(ty) && e.has(Features::ROUNDED_DIVIDE_SQRT);
    Ok(match (name, rounding) {
        ("fptrunc", _) => narrow(e, operands[0], ty, rounding),
        ("sitofp" | "uitofp", Rounding::Stated(mode)) if width(operands[0].ty()) <= 64 => {
            from_int(e, name == "sitofp", operands[0], ty, mode)
        }
        ("fdiv", Rounding::Stated(mode)) if can_round_quotient => e.builtin(Op::FDiv, rounded(mode), ty, operands),
        ("sqrt", Rounding::Stated(mode)) if can_round_quotient && e.has(Features::MATHS_LIBRARY) => {
            e.builtin(Std::sqrt, rounded(mode), ty, operands)
        }
        _ => instruction_or_intrinsic(e, name, ty, operands)?,
    })
}

fn from_int<'c>(e: &Emitter<'_, 'c>, signed: bool, value: Value<'c>, ty: Type<'c>, mode: FPRoundingMode) -> Value<'c> {
    let (op, opcode) = if signed { (Op::ConvertSToF, Opcode::SIToFP) } else { (Op::ConvertUToF, Opcode::UIToFP) };
    let legal = e.resize(value, e.ints(ty, rounded_width(width(value.ty()))), signed);
    match (has_short_floats(ty), mode) {
        (false, _) => e.builtin(op, rounded(mode), ty, &[legal]),
        (true, FPRoundingMode::RTE) => e.cast(opcode, legal, ty),
        // Rounding twice in one direction is the same as rounding once.
        (true, _) => narrow(e, e.builtin(op, rounded(mode), e.singles(ty), &[legal]), ty, Rounding::Stated(mode)),
    }
}

/// The operation of this name, whether LLVM has it as an instruction or as an intrinsic.
pub fn instruction_or_intrinsic<'c>(
    e: &Emitter<'_, 'c>,
    name: &str,
    ty: Type<'c>,
    operands: &[Value<'c>],
) -> Result<Value<'c>> {
    use Opcode::*;
    #[rustfmt::skip]
    const OPCODES: &[(&str, Opcode)] = &[
        ("add", Add), ("sub", Sub), ("mul", Mul), ("udiv", UDiv), ("sdiv", SDiv), ("urem", URem), ("srem", SRem),
        ("shl", Shl), ("lshr", LShr), ("ashr", AShr), ("and", And), ("or", Or), ("xor", Xor), ("fneg", FNeg),
        ("fadd", FAdd), ("fsub", FSub), ("fmul", FMul), ("fdiv", FDiv), ("frem", FRem), ("trunc", Trunc),
        ("zext", ZExt), ("sext", SExt), ("fptoui", FPToUI), ("fptosi", FPToSI), ("uitofp", UIToFP), ("sitofp", SIToFP),
        ("fptrunc", FPTrunc), ("fpext", FPExt), ("ptrtoint", PtrToInt), ("inttoptr", IntToPtr),
    ];
    let opcode = OPCODES.iter().find(|row| row.0 == name).map(|row| row.1);
    Ok(match opcode.filter(|opcode| *opcode != Trunc || ty.scalar().is_int()) {
        None => compute(e, name, ty, operands)?,
        Some(FNeg) => e.flagged(e.fneg(operands[0])),
        Some(opcode) if opcode.is_cast() => e.flagged(e.cast(opcode, operands[0], ty)),
        Some(opcode) => e.flagged(e.binary(opcode, operands[0], operands[1])),
    })
}

pub fn float_predicate(argument: Value<'_>) -> Result<FloatPredicate> {
    use FloatPredicate::*;
    #[rustfmt::skip]
    const PREDICATES: &[(&str, FloatPredicate)] = &[
        ("oeq", Oeq), ("ogt", Ogt), ("oge", Oge), ("olt", Olt), ("ole", Ole), ("one", One), ("ord", Ord),
        ("ueq", Ueq), ("ugt", Ugt), ("uge", Uge), ("ult", Ult), ("ule", Ule), ("une", Une), ("uno", Uno),
    ];
    predicate(argument, PREDICATES)
}

/// Reads an argument such as `metadata !"oeq"`.
pub fn predicate<P: Copy>(argument: Value<'_>, names: &[(&str, P)]) -> Result<P> {
    let text = argument.to_metadata().bytes().unwrap_or_default();
    let row = names.iter().find(|row| row.0.as_bytes() == text);
    row.map(|row| row.1).ok_or_else(|| Error::invalid("the predicate is not one of LLVM's"))
}
