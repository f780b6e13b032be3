//! Floating-point operations that the host's processor may lack. No 16-bit number is left in a register.

use llvm::{Builder, FastMath, Function, Opcode, Value};

use super::Emitter;
use crate::runtime::floats::{self, Format, Operation, Rounding};

const INTRINSICS: &[(&str, Operation)] = &[
    ("llvm.fma", Operation::MultiplyAdd),
    ("llvm.sqrt", Operation::SquareRoot),
    ("llvm.fabs", Operation::Magnitude),
    ("llvm.roundeven", Operation::RoundToEven),
    ("llvm.trunc", Operation::Truncate),
    ("llvm.floor", Operation::Floor),
    ("llvm.ceil", Operation::Ceiling),
    ("llvm.minimum", Operation::Minimum),
    ("llvm.maximum", Operation::Maximum),
    ("llvm.minimumnum", Operation::MinimumNumber),
    ("llvm.maximumnum", Operation::MaximumNumber),
    ("llvm.exp2", Operation::Exp2),
    ("llvm.tanh", Operation::Tanh),
    ("llvm.nvvm.div.approx.f", Operation::QuickDivide),
    ("llvm.nvvm.rcp.approx.ftz.d", Operation::CoarseReciprocal),
    ("llvm.nvvm.rsqrt.approx.ftz.d", Operation::CoarseReciprocalRoot),
];

/// By the word after `llvm.nvvm.`. A rounding mode may follow it.
const NVVM_FAMILIES: &[(&str, Operation)] = &[
    ("add", Operation::Add),
    ("mul", Operation::Multiply),
    ("fma", Operation::MultiplyAdd),
    ("div", Operation::Divide),
    ("rcp", Operation::Reciprocal),
    ("sqrt", Operation::SquareRoot),
    ("rsqrt", Operation::ReciprocalRoot),
    ("sin", Operation::Sine),
    ("cos", Operation::Cosine),
    ("lg2", Operation::Log2),
];

const ROUNDINGS: [(&str, Rounding); 3] = [("rz", Rounding::Zero), ("rm", Rounding::Down), ("rp", Rounding::Up)];

pub fn without_casts(mut value: Value<'_>) -> Value<'_> {
    while value.is(Opcode::BitCast) {
        value = value.operand(0);
    }
    value
}

/// Fuses every product and sum that allow it, as `ptxas` may. PTX that allows too much then gives other results.
pub fn fuse(function: Function<'_>) {
    let may_fuse = |value: Value<'_>| value.is_instruction() && value.fast_math().contains(FastMath::CONTRACT);
    for sum in function.instructions().filter(|at| (at.is(Opcode::FAdd) || at.is(Opcode::FSub)) && may_fuse(*at)) {
        let terms = [0, 1].map(|side| without_casts(sum.operand(side)));
        let Some(side) = terms.iter().position(|at| at.is(Opcode::FMul) && may_fuse(*at) && at.ty() == sum.ty()) else {
            continue;
        };
        let builder = Builder::before(sum);
        let mut operands = [terms[side].operand(0), terms[side].operand(1), sum.operand(1 - side)];
        if sum.is(Opcode::FSub) {
            let (subtracted, width) = (if side == 0 { 2 } else { 0 }, sum.ty().width().expect("a number"));
            let bits = builder.bitcast(operands[subtracted], sum.context().int(width));
            operands[subtracted] = builder.bitcast(builder.xor(bits, bits.ty().const_int(1 << (width - 1))), sum.ty());
        }
        sum.replace_and_erase(builder.intrinsic("llvm.fma", &[sum.ty()], &operands));
    }
}

fn of_intrinsic(name: &str) -> Option<(Operation, Rounding)> {
    if let Some((_, operation)) = INTRINSICS.iter().find(|row| row.0 == name) {
        return Some((*operation, Rounding::Nearest));
    }
    let mut words = name.strip_prefix("llvm.nvvm.")?.split('.');
    let (family, mode) = (words.next()?, words.next()?);
    let rounding = ROUNDINGS.iter().find(|row| row.0 == mode).map_or(Rounding::Nearest, |row| row.1);
    NVVM_FAMILIES.iter().find(|row| row.0 == family).map(|row| (row.1, rounding))
}

fn is_narrow(value: Value<'_>) -> bool {
    value.ty().float_width() == Some(16)
}

fn call<'c>(
    e: &Emitter<'c>,
    operation: Operation,
    format: Format,
    rounding: Rounding,
    operands: &[Value<'c>],
) -> Value<'c> {
    let mut arguments = vec![e.word(floats::describe(operation, format, rounding))];
    arguments.extend(operands);
    arguments.resize(4, e.word(0u32));
    e.call_runtime(floats::compute as _, &arguments)
}

fn convert<'c>(e: &Emitter<'c>, value: Value<'c>, to: Format) -> Value<'c> {
    call(e, Operation::Convert, Format::of(value.ty()), Rounding::Nearest, &[value, e.word(to as u32)])
}

/// Whether the site was one of this module's.
pub fn lower(e: &Emitter<'_>) -> bool {
    let site = e.site;
    if let Some((operation, rounding)) = e.intrinsic_called().and_then(of_intrinsic) {
        e.finish(call(e, operation, Format::of(site.ty()), rounding, &site.arguments().collect::<Vec<_>>()));
        return true;
    }
    if !is_narrow(site) && !site.operands().any(is_narrow) {
        return false;
    }
    let operands: Vec<_> = site.operands().collect();
    let nearest = |operation| call(e, operation, Format::of(site.ty()), Rounding::Nearest, &operands);
    match site.opcode() {
        Some(Opcode::FAdd) => e.finish(nearest(Operation::Add)),
        Some(Opcode::FSub) => e.finish(nearest(Operation::Subtract)),
        Some(Opcode::FMul) => e.finish(nearest(Operation::Multiply)),
        Some(Opcode::FDiv) => e.finish(nearest(Operation::Divide)),
        Some(Opcode::FPExt | Opcode::FPTrunc) => e.finish(convert(e, operands[0], Format::of(site.ty()))),
        Some(Opcode::Select) => e.finish(e.select(operands[0], e.to_word(operands[1]), e.to_word(operands[2]))),
        Some(Opcode::BitCast) if !is_narrow(site) => site.replace_and_erase(e.reinterpret(operands[0], site.ty())),
        Some(Opcode::FCmp) => {
            let double = e.context().float(64).expect("a width of floats");
            let [a, b] = [0, 1].map(|side| e.word_as(convert(e, operands[side], Format::Double), double));
            site.replace_and_erase(e.fcmp(site.float_predicate(), a, b));
        }
        _ => return false,
    }
    true
}

pub fn drop_unused_casts(function: Function<'_>) {
    let casts: Vec<_> = function.instructions().filter(|at| at.is(Opcode::BitCast)).collect();
    for cast in casts.into_iter().rev() {
        if !cast.has_uses() {
            cast.erase();
        }
    }
}
