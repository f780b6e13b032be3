//! Conversions and casts.

use common::{Error, Result, TargetEnv};
use intrinsics::friendly::Modifiers;
use llvm::{Builder, Opcode, Type, Value};
use spirv::{Decoration, FPRoundingMode, Op};

use super::operators::Class;
use crate::{
    entities::Typed,
    reader::{Reader, require},
    source::{Id, Inst, known},
};

/// The classes of a conversion's operand and result, and the opcode that widens or converts.
fn rule(op: Op) -> Option<(Class, Class, Opcode)> {
    use Class::*;
    let opcode = mapping::CASTS.llvm(op)?;
    let (from, to) = match opcode {
        Opcode::ZExt | Opcode::SExt => (Int, Int),
        Opcode::FPExt => (Float, Float),
        Opcode::FPToUI | Opcode::FPToSI => (Float, Int),
        Opcode::UIToFP | Opcode::SIToFP => (Int, Float),
        Opcode::PtrToInt => (Pointer, Int),
        Opcode::IntToPtr => (Int, Pointer),
        Opcode::AddrSpaceCast => (Pointer, Pointer),
        _ => return None,
    };
    Some((from, to, opcode))
}

pub(super) fn is_conversion(op: Op) -> bool {
    op == Op::Bitcast || rule(op).is_some()
}

impl<'c> Reader<'_, 'c> {
    /// The saturation and rounding that decorate a conversion.
    pub(super) fn modifiers(&self, id: Id) -> Result<Modifiers> {
        let decorations = self.source.decorations(id);
        let rounding = decorations.word(Decoration::FPRoundingMode).map(|word| known(FPRoundingMode::from_u32, word));
        Ok(Modifiers { saturated: decorations.has(Decoration::SaturatedConversion), rounding: rounding.transpose()? })
    }

    /// OpenCL C cannot cast vectors, so its environments have `convert_*` for them. Not all have those of `half`.
    pub(super) fn is_library_conversion(&mut self, inst: Inst) -> Result<bool> {
        if self.options.target_env == TargetEnv::SpirvIr {
            return Ok(false);
        }
        let Some((from_class, to_class, _)) = rule(inst.op) else { return Ok(false) };
        let is_in_library = |ty: Type, class: Class| {
            let smallest = if ty.scalar().is_float() { 32 } else { 8 };
            matches!(ty.lanes(), Some(2 | 3 | 4 | 8 | 16))
                && ty.scalar().width().is_some_and(|bits| bits.is_power_of_two() && (smallest..=64).contains(&bits))
                && class.check(ty).is_ok()
        };
        let to = self.sized(inst.ty)?;
        if !is_in_library(to, to_class) || !self.is_plain(inst.ty)? {
            return Ok(false);
        }
        let from = self.value(inst.take::<1>()?[0])?.ty();
        Ok(is_in_library(from, from_class) && from.lanes() == to.lanes() && from != to)
    }

    /// `None` if the conversion is no LLVM cast, and so must be a call.
    pub(super) fn conversion(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Option<Typed<'c>>> {
        let ([operand], to) = (inst.take()?, self.sized(inst.ty)?);
        if self.modifiers(inst.id)? != Modifiers::default() || !self.is_plain(inst.ty)? {
            return Ok(None);
        }
        let source = self.address(operand)?;
        let rule = rule(inst.op);
        if source.value.ty().is_pointer() && to.is_pointer() && matches!(rule, None | Some((.., Opcode::AddrSpaceCast)))
        {
            let to = if source.origin.is_copy { source.value.ty() } else { to };
            let value = builder.cast(Opcode::AddrSpaceCast, source.value, to);
            return Ok(Some(Typed { value, ty: inst.ty, origin: source.origin }));
        }
        let value = self.value(operand)?;
        let value = match rule {
            None => self.bitcast(builder, value, to)?,
            Some((from_class, to_class, opcode)) => {
                from_class.check(value.ty())?;
                require(to_class.check(to).is_ok(), "another class of result type")?;
                require(value.ty().lanes() == to.lanes(), "as many components in its result as in its operand")?;
                match opcode {
                    Opcode::ZExt | Opcode::SExt => builder.resize(value, to, opcode == Opcode::SExt),
                    Opcode::FPExt => self.convert_float(builder, value, to),
                    _ => builder.cast(opcode, value, to),
                }
            }
        };
        Ok(Some(Typed::new(value, inst.ty)))
    }

    fn convert_float(&self, builder: &Builder<'c>, mut value: Value<'c>, to: Type<'c>) -> Value<'c> {
        let width = |ty: Type| ty.scalar().width();
        // `half` and `bfloat` have one width; `float` holds both exactly.
        if let Some(float) = self.context.float(32).filter(|_| value.ty() != to && width(value.ty()) == width(to)) {
            value = builder.cast(Opcode::FPExt, value, to.with_scalar(float));
        }
        builder.cast(if width(to) < width(value.ty()) { Opcode::FPTrunc } else { Opcode::FPExt }, value, to)
    }

    /// Unlike LLVM's, this cast may turn a pointer into numbers and back.
    fn bitcast(&self, builder: &Builder<'c>, value: Value<'c>, to: Type<'c>) -> Result<Value<'c>> {
        let (from, layout) = (value.ty(), self.module.layout());
        if from == to {
            return Ok(value);
        }
        let as_numbers = |ty: Type<'c>| match ty.scalar().address_space() {
            Some(space) => Some(ty.with_scalar(self.context.int(layout.pointer_width(space)))),
            None => ty.scalar().width().map(|_| ty),
        };
        let (from_numbers, to_numbers) = as_numbers(from)
            .zip(as_numbers(to))
            .filter(|&(from, to)| layout.bit_size(from) == layout.bit_size(to))
            .ok_or_else(|| Error::invalid(format!("{from} and {to} are not numbers or pointers of one size")))?;
        let bits = builder.bitcast(builder.cast(Opcode::PtrToInt, value, from_numbers), to_numbers);
        Ok(builder.cast(Opcode::IntToPtr, bits, to))
    }
}
