//! `SPV_EXT_float8`, `SPV_EXT_ocp_microscaling_types` and `SPV_INTEL_int4`: numbers that LLVM IR holds in integers.

use common::{Error, Result};
use intrinsics::mangle::{self, mangle};
use llvm::{Builder, Type, Value};
use mapping::small_numbers::{Conversion, Format, Kind};
use spirv::{Decoration, FPRoundingMode, Op};

use crate::{
    body::declare,
    reader::{Reader, require},
    source::{Id, Inst},
};

impl<'c> Reader<'_, 'c> {
    /// The integer that holds a float of this width and encoding, if it is one that LLVM lacks.
    pub fn small_float(&mut self, width: u32, encoding: Option<u32>) -> Option<Type<'c>> {
        Format::find(width, Kind::Float(encoding)).filter(|format| format.is_small_float())?;
        self.extensions.has_small_numbers = true;
        Some(self.context.int(width))
    }

    /// The format of a scalar type, or of the components of a vector or a matrix.
    fn format(&self, ty: Id) -> Option<Format> {
        let mut inst = self.source.global(ty)?;
        if matches!(inst.op, Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeCooperativeMatrixKHR) {
            inst = self.source.global(*inst.operands.first()?)?;
        }
        match (inst.op, inst.operands) {
            (Op::TypeInt, [width, ..]) => Format::find(*width, Kind::Integer),
            (Op::TypeFloat, [width, encoding @ ..]) => Format::find(*width, Kind::Float(encoding.first().copied())),
            _ => None,
        }
    }

    /// A conversion to or from a small number. Anything else that computes with a small float is refused, since it
    /// would be taken for an integer.
    pub(super) fn small_conversion(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Option<Value<'c>>> {
        use Op::*;
        let count = match inst.op {
            FConvert | ConvertSToF | ConvertFToS | ConvertUToF | ConvertFToU => 1,
            CooperativeMatrixMulAddKHR => 3,
            // A matrix of small floats and one of their bits are the same type in LLVM IR.
            Bitcast if !self.is_plain(inst.ty)? => {
                let (value, ty) = (self.value(inst.take::<1>()?[0])?, self.sized(inst.ty)?);
                return Ok(Some(value).filter(|value| value.ty() == ty));
            }
            _ => return Ok(None),
        };
        let operands = inst.operands.iter().take(count).map(|id| self.typed(*id)).collect::<Result<Vec<_>>>()?;
        let formats: Vec<_> = operands.iter().map(|it| it.ty).chain([inst.ty]).map(|ty| self.format(ty)).collect();
        let decorations = self.source.decorations(inst.id);
        let clamps = decorations.has(Decoration::SaturatedToLargestFloat8NormalConversionEXT);
        let usual =
            if matches!(inst.op, ConvertFToS | ConvertFToU) { FPRoundingMode::RTZ } else { FPRoundingMode::RTE };
        let is_plain = !decorations.has(Decoration::SaturatedConversion)
            && decorations.word(Decoration::FPRoundingMode).is_none_or(|mode| mode == usual as u32);
        let has_small_float = formats.iter().flatten().any(|format| format.is_small_float());
        let conversion = match formats[..] {
            [Some(from), Some(to)] if from.width.max(to.width) <= 16 || has_small_float => {
                Some(Conversion { from, to, clamps })
            }
            _ => None,
        };
        let is_named = |it: &Conversion| is_plain && it.op() == inst.op && it.from.width.min(it.to.width) <= 8;
        let Some(conversion) = conversion.filter(is_named) else {
            let refusal = || Error::unsupported("LLVM IR has no form for this use of a float of 4 or 8 bits");
            return if has_small_float { Err(refusal().with_help("convert it to or from half")) } else { Ok(None) };
        };
        let (source, result) = (operands[0], self.sized(inst.ty)?);
        require(source.value.ty().lanes() == result.lanes(), "as many components in its result as in its operand")?;
        // C has no integer of four bits, and the libraries that define these have `int` for it.
        let parameter = match source.value.ty().scalar().int_width() {
            Some(4) => mangle::Type::vector(mangle::Type::int(32), result.lanes().unwrap_or(1)),
            _ => self.mangled(source.ty)?,
        };
        let name = mangle(&conversion.to_string(), &[parameter]);
        let callee = declare(self.module, &name, result.function(&[source.value.ty()], false), self.is_plain(inst.ty)?);
        Ok(Some(builder.call(callee, &[source.value])))
    }
}
