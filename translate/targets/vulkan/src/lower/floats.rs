//! Floating-point operations that Vulkan computes more loosely than LLVM, unless their flags allow that.
//!
//! After this pass, an `fdiv` or a maths intrinsic is an estimate, and carries `afn`.

use common::{DeviceFeature, Error, FpContract, Result};
use intrinsics::friendly::Instruction;
use llvm::{FastMath, FloatPredicate, Module, Opcode::*, Value};
use maths::{Library, Operation};
use passes::{
    Pipeline,
    builtins::name_of,
    edit::called_intrinsic,
    operations::{Emitter, Helpers, Neighbours, compute, locate, width},
};
use spirv::OpenclStd100Op as Std;

use super::instructions;
use crate::pipeline::Vulkan;

/// The error of Vulkan's division, in units in the last place.
const DIVISION_ERROR: f32 = 2.5;

pub fn lower_floats(module: &Module<'_>, target: &Vulkan) -> Result<()> {
    let route = target.route().without(common::Features::MATHS_LIBRARY);
    let helpers = Helpers::new(module, &route);
    let floats = Floats { target, library: Library::new(module, target.device.has(DeviceFeature::Fma)) };
    let is_candidate = |at: Value<'_>| match at.opcode() {
        Some(FAdd | FSub | FDiv | FRem | FPTrunc | FPExt | FPToSI | FPToUI | SIToFP | UIToFP) => true,
        Some(Call) => at.arguments().next().is_some_and(|first| first.ty().is_float()),
        Some(FMul) => is_normalising(at),
        _ => false,
    };
    for instruction in instructions(module, is_candidate) {
        let e = Emitter::replacing(&helpers, instruction);
        if let Some(result) = floats.lower(&e).map_err(|error| locate(error, instruction))? {
            e.finish(Some(result));
        }
    }
    Ok(())
}

struct Floats<'m, 'c> {
    target: &'m Vulkan,
    library: Library<'m, 'c>,
}

impl<'c> Floats<'_, 'c> {
    fn lower(&self, e: &Emitter<'_, 'c>) -> Result<Option<Value<'c>>> {
        let site = e.site();
        let has_doubles = [site, site.operand(0)].iter().any(|value| value.ty().scalar().float_width() == Some(64));
        if has_doubles && !self.target.device.has(DeviceFeature::Float64) && is_arithmetic(site) {
            return Err(crate::write::no_doubles());
        }
        Ok(match e.opcode() {
            FAdd | FSub => self.fuse(e),
            FMul => self.normalise(e),
            FDiv => Some(by_lane(e, |a| self.divide(e, a[0], a[1]))),
            FRem => Some(by_lane(e, |a| self.call(e, Operation::Std(Std::fmod), a))),
            Call => return self.function(e),
            _ => convert_through_float(e),
        })
    }

    /// `half` is computed in `float`, which has enough bits for a quotient or a root to round the same.
    fn call(&self, e: &Emitter<'_, 'c>, operation: Operation, arguments: &[Value<'c>]) -> Value<'c> {
        in_float(e, arguments, |wide| {
            e.call(self.library.function(operation, wide[0].ty()).expect("the library has the exact operations"), wide)
        })
    }

    fn function(&self, e: &Emitter<'_, 'c>) -> Result<Option<Value<'c>>> {
        let (site, arguments) = (e.site(), e.site().arguments().collect::<Vec<_>>());
        let is_loose = e.fast_math.contains(FastMath::AFN) && width(site.ty()) == 32;
        Ok(match called_intrinsic(site) {
            Some("llvm.sqrt") if !is_loose => Some(self.call(e, Operation::Std(Std::sqrt), &arguments)),
            Some("llvm.fma") if e.fast_math.contains(FastMath::REASSOC) => Some(multiply_add(e, &arguments)),
            Some("llvm.fma") if width(site.ty()) == 16 => Some(compute(e, "fma", site.ty(), &arguments)?),
            Some("llvm.fma") if self.target.device.has(DeviceFeature::Fma) => None,
            Some("llvm.fma") => Some(self.call(e, Operation::Std(Std::fma), &arguments)),
            _ => match site.called_function().and_then(name_of).map(|name| name.instruction) {
                Some(Instruction::Std(op)) => {
                    let missing = || {
                        Error::unsupported(format!("{op:?} has no translation for Vulkan"))
                            .with_help("use plain code instead")
                    };
                    Some(e.call(
                        self.library.function(Operation::Std(op), arguments[0].ty()).ok_or_else(missing)?,
                        &arguments,
                    ))
                }
                _ => None,
            },
        })
    }

    fn divide(&self, e: &Emitter<'_, 'c>, dividend: Value<'c>, divisor: Value<'c>) -> Value<'c> {
        let estimate = |a: &[Value<'c>]| {
            let quotient = e.flagged(e.fdiv(a[0], a[1]));
            quotient.add_fast_math(FastMath::AFN);
            quotient
        };
        if let Some(reciprocal) = exact_reciprocal(e, divisor) {
            return e.flagged(e.fmul(dividend, reciprocal));
        }
        if e.fast_math.contains(FastMath::AFN) && width(divisor.ty()) < 64 {
            return in_float(e, &[dividend, divisor], estimate);
        }
        let allowed = e.site().metadata("fpmath").and_then(|node| node.operand(0)?.value()?.words());
        let is_loose = allowed.is_some_and(|bits| f32::from_bits(bits[0] as u32) >= DIVISION_ERROR);
        if !is_loose || width(divisor.ty()) != 32 || self.target.device.has(DeviceFeature::Subnormals32) {
            return self.call(e, Operation::Divide, &[dividend, divisor]);
        }
        // Vulkan's bound does not hold for the largest divisors, whose reciprocals are subnormal.
        let number = |exponent| divisor.ty().const_float(2f64.powi(exponent));
        let size = if divisor.is_constant() {
            compute(e, "fabs", divisor.ty(), &[divisor]).unwrap_or(divisor)
        } else {
            e.intrinsic("llvm.fabs", &[divisor.ty()], &[divisor])
        };
        let scale = e.select(e.fcmp(FloatPredicate::Ogt, size, number(96)), number(-32), number(0));
        let scaled = |value| if scale == number(0) { value } else { e.fmul(value, scale) };
        scaled(estimate(&[dividend, scaled(divisor)]))
    }

    /// libdevice's `fmod` counts an integer's leading zeros by scaling it as a subnormal number, whatever its operands are.
    fn normalise(&self, e: &Emitter<'_, 'c>) -> Option<Value<'c>> {
        let (number, shift) = (e.site().operand(0), e.context().const_i32(NORMALISING_SHIFT));
        (!self.target.device.has(DeviceFeature::Subnormals64))
            .then(|| self.call(e, Operation::Std(Std::ldexp), &[number, shift]))
    }

    /// Vulkan cannot allow fusing without allowing reordering too, so sums that may be fused are fused here.
    fn fuse(&self, e: &Emitter<'_, 'c>) -> Option<Value<'c>> {
        let may_fuse = |value: Value<'c>| match self.target.contraction {
            FpContract::Off => false,
            FpContract::Fast => true,
            _ => value.fast_math().contains(FastMath::CONTRACT),
        };
        let site = e.site();
        (may_fuse(site)
            && !e.fast_math.contains(FastMath::REASSOC)
            && site.ty().lanes().is_none_or(|lanes| lanes <= 4 && lanes > 1))
        .then_some(())?;
        let side = (0..2).find(|side| {
            site.operand(*side).is(FMul) && site.operand(*side).is_instruction() && may_fuse(site.operand(*side))
        })?;
        let (product, addend) = (site.operand(side), site.operand(1 - side));
        let negated_if = |condition, value| if condition && site.is(FSub) { e.fneg(value) } else { value };
        Some(multiply_add(
            e,
            &[negated_if(side == 1, product.operand(0)), product.operand(1), negated_if(side == 0, addend)],
        ))
    }
}

/// It makes every subnormal `double` normal.
const NORMALISING_SHIFT: u32 = 54;

fn is_normalising(product: Value<'_>) -> bool {
    let ty = product.ty();
    ty.float_width() == Some(64) && product.operand(1) == ty.const_float((1u64 << NORMALISING_SHIFT) as f64)
}

fn is_arithmetic(site: Value<'_>) -> bool {
    site.called_function().is_none_or(|callee| callee.is_declaration())
}

fn multiply_add<'c>(e: &Emitter<'_, 'c>, arguments: &[Value<'c>]) -> Value<'c> {
    e.flagged(e.intrinsic("llvm.fmuladd", &[arguments[0].ty()], arguments))
}

/// That of a power of two, if both are normal.
fn exact_reciprocal<'c>(e: &Emitter<'_, 'c>, divisor: Value<'c>) -> Option<Value<'c>> {
    let (bits, fraction_bits) = (
        divisor.words()?[0],
        match width(divisor.ty()) {
            16 => 10,
            32 => 23,
            _ => 52,
        },
    );
    let greatest = (1 << (width(divisor.ty()) - 1 - fraction_bits)) - 1;
    let is_exact =
        bits.trailing_zeros() >= fraction_bits && (1..greatest - 1).contains(&(bits >> fraction_bits & greatest));
    is_exact.then(|| e.fdiv(divisor.ty().const_float(1.0), divisor))
}

fn by_lane<'c>(e: &Emitter<'_, 'c>, scalar: impl Fn(&[Value<'c>]) -> Value<'c>) -> Value<'c> {
    let operands = [0, 1].map(|index| e.site().operand(index));
    let Some(lanes) = e.site().ty().lanes() else { return scalar(&operands) };
    let results: Vec<_> = (0..lanes).map(|lane| scalar(&operands.map(|vector| e.extract(vector, lane)))).collect();
    e.composite(e.site().ty(), &results)
}

fn in_float<'c>(
    e: &Emitter<'_, 'c>,
    arguments: &[Value<'c>],
    wide: impl FnOnce(&[Value<'c>]) -> Value<'c>,
) -> Value<'c> {
    let ty = arguments[0].ty();
    if width(ty) != 16 {
        return wide(arguments);
    }
    e.cast(FPTrunc, wide(&arguments.iter().map(|at| e.cast(FPExt, *at, e.singles(ty))).collect::<Vec<_>>()), ty)
}

/// Hardware converts `half` to and from `float` only, and drivers round twice on the way from `double`.
fn convert_through_float<'c>(e: &Emitter<'_, 'c>) -> Option<Value<'c>> {
    let (value, ty) = (e.site().operand(0), e.site().ty());
    let float_width = |ty: llvm::Type<'c>| ty.scalar().float_width();
    match (float_width(value.ty()), float_width(ty)) {
        (Some(64), Some(16)) => Some(e.cast(FPTrunc, Neighbours::of(e, value, e.singles(ty)).odd(e), ty)),
        // An integer that a `float` must round is past every `half`.
        (None, Some(16)) => Some(e.cast(FPTrunc, e.cast(e.opcode(), value, e.singles(ty)), ty)),
        (Some(16), None | Some(64)) => Some(e.cast(e.opcode(), e.cast(FPExt, value, e.singles(ty)), ty)),
        _ => None,
    }
}
