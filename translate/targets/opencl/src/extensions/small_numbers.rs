//! `SPV_EXT_float8`, `SPV_EXT_ocp_microscaling_types` and `SPV_INTEL_int4`: conversions of numbers held in integers.

use common::{Error, Result};
use llvm::{Type, Value};
use mapping::small_numbers::{Conversion, FLOAT4_CAPABILITY, Format, Kind};
use spirv::{Capability, Decoration, Op};
use spirv_builder::{Id, Operand, Words};

use super::matrices::component;
use crate::{instructions::FunctionWriter, writer::Writer};

/// How many numbers of this format a value holds. Those of four bits may be packed into wider integers.
fn count(ty: Type<'_>, format: Format) -> Option<u32> {
    let bits = component(ty).unwrap_or(ty.scalar()).width()?.checked_mul(ty.lanes().unwrap_or(1))?;
    bits.is_multiple_of(format.width).then_some(bits / format.width)
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub(super) fn small_conversion(&mut self, call: Value<'c>, conversion: &Conversion) -> Result<Operand> {
        let Conversion { from, to, clamps } = *conversion;
        let source = call.arguments().next().filter(|source| {
            call.arguments().len() == 1 && component(source.ty()).is_some() == component(call.ty()).is_some()
        });
        let lanes = source.and_then(|it| count(it.ty(), from)).filter(|lanes| count(call.ty(), to) == Some(*lanes));
        let (Some(source), Some(lanes)) = (source, lanes) else {
            return Err(Error::unsupported(format!(
                "the operand and the result of {conversion} differ in their lanes"
            ))
            .with_help("if they hold i4, pass --spirv-ext=+SPV_INTEL_int4"));
        };
        let (from, to) =
            (self.writer.small_type(from, source.ty(), lanes)?, self.writer.small_type(to, call.ty(), lanes)?);
        let source = self.operand(source)?;
        let source = self.reinterpret(source, from);
        let result = self.emit(conversion.op(), to, &[source.id]);
        if clamps {
            self.writer.spirv.decorate(result.id, Decoration::SaturatedToLargestFloat8NormalConversionEXT, &[]);
        }
        let ty = self.writer.ty(call.ty())?;
        Ok(self.reinterpret(result, ty))
    }

    fn reinterpret(&mut self, operand: Operand, ty: Id) -> Operand {
        if operand.ty == ty { operand } else { self.emit(Op::Bitcast, ty, &[operand.id]) }
    }
}

impl<'c> Writer<'_, 'c> {
    /// The type of what `holder` holds.
    fn small_type(&mut self, format: Format, holder: Type<'c>, lanes: u32) -> Result<Id> {
        let (context, what) = (holder.context(), format_args!("the format {}", format.name));
        let scalar = match format.kind {
            Kind::Float(Some(encoding)) if format.is_small_float() => {
                match format.width {
                    8 => self.spirv.features.need(Capability::Float8EXT, what)?,
                    _ => {
                        self.spirv.features.need_unlisted(FLOAT4_CAPABILITY, "SPV_EXT_ocp_microscaling_types", what)?
                    }
                }
                self.spirv.declare_type(Op::TypeFloat, &[format.width, encoding])
            }
            Kind::Float(None) => self.ty(context.float(format.width).unwrap_or(holder))?,
            Kind::Float(Some(_)) => self.ty(context.bfloat())?,
            Kind::Integer => {
                self.spirv.features.need(Capability::Int4TypeINTEL, what)?;
                self.ty(context.int(format.width))?
            }
        };
        let Some((_, shape)) = holder.target_parameters() else {
            return if lanes == 1 && !holder.is_vector() { Ok(scalar) } else { self.vector_type(scalar, lanes) };
        };
        self.ty(holder)?;
        if format.width == 8 {
            self.spirv.features.need(Capability::Float8CooperativeMatrixEXT, what)?;
        }
        let shape = shape.into_iter().map(|number| self.constant_u32(number));
        let operands = [Ok(scalar)].into_iter().chain(shape).collect::<Result<Words>>()?;
        Ok(self.spirv.declare_type(Op::TypeCooperativeMatrixKHR, &operands))
    }
}
