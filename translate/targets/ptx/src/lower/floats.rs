//! Contraction, precision and subnormal numbers.

use common::{FpContract, Result};
use llvm::{Builder, FastMath, Function, Module, Opcode, TypeKind, Value};
use passes::edit::called_intrinsic;

use super::{Ptx, Reader};

fn can_be_fused(instruction: &Value<'_>) -> bool {
    matches!(instruction.opcode(), Some(Opcode::FMul | Opcode::FAdd | Opcode::FSub))
}

/// Writes the caller's wishes into the IR, so that the IR alone speaks from here on.
pub(super) fn apply_modes(module: &Module<'_>, target: &Ptx) -> Result<()> {
    for function in module.definitions() {
        if target.flush_subnormals {
            function.flush_subnormals();
        }
        for instruction in function.instructions() {
            match target.contraction {
                FpContract::Off => instruction.remove_fast_math(FastMath::CONTRACT | FastMath::REASSOC),
                FpContract::Fast if can_be_fused(&instruction) => instruction.add_fast_math(FastMath::CONTRACT),
                _ => {}
            }
            if target.approximate && instruction.ty().scalar().kind() == TypeKind::Float {
                approximate(instruction, target);
            }
        }
    }
    if target.reader == Reader::Typed {
        protect_strict_products(module);
    }
    Ok(())
}

/// LLVM 7 fuses a product whenever the sum allows it. So where any product forbids that, we fuse and no sum allows it.
fn protect_strict_products(module: &Module<'_>) {
    let may_fuse = |at: Value<'_>| at.fast_math().contains(FastMath::CONTRACT);
    let arithmetic = module.definitions().flat_map(Function::instructions).filter(can_be_fused);
    let (products, sums): (Vec<_>, Vec<_>) = arithmetic.partition(|at| at.is(Opcode::FMul));
    if products.into_iter().all(may_fuse) {
        return;
    }
    for sum in sums {
        let is_product = |side: &usize| sum.operand(*side).is(Opcode::FMul) && may_fuse(sum.operand(*side));
        let has_fma = matches!(sum.ty().kind(), TypeKind::Float | TypeKind::Double);
        let Some(side) = (0..2).find(is_product).filter(|_| has_fma && may_fuse(sum)) else {
            sum.remove_fast_math(FastMath::CONTRACT | FastMath::REASSOC);
            continue;
        };
        let (builder, product) = (Builder::before(sum), sum.operand(side));
        let mut terms = [product.operand(0), product.operand(1), sum.operand(1 - side)];
        if sum.is(Opcode::FSub) {
            let subtracted = if side == 0 { 2 } else { 0 };
            terms[subtracted] = builder.fneg(terms[subtracted]);
        }
        sum.replace_and_erase(builder.intrinsic("llvm.fma", &[sum.ty()], &terms));
    }
}

fn approximate(instruction: Value<'_>, target: &Ptx) {
    if instruction.is(Opcode::FDiv) {
        instruction.add_fast_math(FastMath::AFN);
    } else if called_intrinsic(instruction) == Some("llvm.sqrt") {
        // The later libNVVM heeds neither the flag nor its own option here.
        let name = if target.flush_subnormals { "llvm.nvvm.sqrt.approx.ftz.f" } else { "llvm.nvvm.sqrt.approx.f" };
        instruction.replace_and_erase(Builder::before(instruction).intrinsic(name, &[], &[instruction.operand(0)]));
    }
}

/// Whether the module has arithmetic, and all of it may be fused.
pub fn allows_contraction(module: &Module<'_>) -> bool {
    let mut arithmetic = module.definitions().flat_map(Function::instructions).filter(can_be_fused).peekable();
    arithmetic.peek().is_some() && arithmetic.all(|at| at.fast_math().contains(FastMath::CONTRACT))
}

/// Whether subnormal `float`s may be flushed throughout. Our own helpers have no say.
pub fn flushes_subnormals(module: &Module<'_>) -> bool {
    let is_helper = |at: Function<'_>| [b"expanded.", b"expanded$"].iter().any(|it| at.name_bytes().starts_with(*it));
    let mut own = module.definitions().filter(|function| !is_helper(*function)).peekable();
    own.peek().is_some() && own.all(Function::flushes_subnormals)
}
