//! The instructions that only compute.

use common::{DeviceFeature, Error, FpContract, Result};
use llvm::{FastMath, FloatPredicate, Opcode, Spir, Type, Value};
use spirv::{Decoration, Op};
use spirv_builder::{Id, Words};

use super::{function::FunctionWriter, no_doubles, not_legal};

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub fn compute(&mut self, instruction: Value<'c>, opcode: Opcode) -> Result<Id> {
        use Opcode::*;
        let ty = instruction.ty();
        let a = instruction.operands().map(|operand| self.value(operand)).collect::<Result<Words>>()?;
        if matches!(opcode, FAdd | FSub | FMul | FDiv | FCmp | FPTrunc | FPExt | FPToUI | FPToSI | UIToFP | SIToFP) {
            [ty, instruction.operand(0).ty()].into_iter().try_for_each(|ty| self.admit_arithmetic(ty))?;
        }
        match opcode {
            Freeze => Ok(a[0]),
            FNeg => self.change_sign(instruction, a[0], SignChange::Negate),
            // Vulkan leaves `OpSRem` undefined for negative operands.
            SRem => {
                let quotient = self.emit(Op::SDiv, ty, &a)?;
                let product = self.emit(Op::IMul, ty, &[quotient, a[1]])?;
                self.emit(Op::ISub, ty, &[a[0], product])
            }
            _ if opcode.is_binary() => self.binary(instruction, opcode, &a),
            _ if opcode.is_cast() => self.cast(instruction, opcode, a[0]),
            ICmp => {
                let is_logical = instruction.operand(0).ty().scalar().is_bool();
                let table = if is_logical { mapping::LOGICAL_COMPARISONS } else { mapping::INT_COMPARISONS };
                self.emit(table.spirv(instruction.int_predicate()).ok_or_else(|| not_legal("this comparison"))?, ty, &a)
            }
            FCmp => self.compare_floats(instruction.float_predicate(), ty, &a),
            Select => self.emit(Op::Select, ty, &a),
            ExtractValue => self.emit(Op::CompositeExtract, ty, &[&a[..], instruction.indices()].concat()),
            InsertValue => self.emit(Op::CompositeInsert, ty, &[&[a[1], a[0]], instruction.indices()].concat()),
            ExtractElement => match fixed_lane(instruction, 1) {
                Some(lane) => self.emit(Op::CompositeExtract, ty, &[a[0], lane]),
                None => {
                    let lane = self.lane_in_range(instruction, 1, a[1])?;
                    self.emit(Op::VectorExtractDynamic, ty, &[a[0], lane])
                }
            },
            InsertElement => match fixed_lane(instruction, 2) {
                Some(lane) => self.emit(Op::CompositeInsert, ty, &[a[1], a[0], lane]),
                None => {
                    let lane = self.lane_in_range(instruction, 2, a[2])?;
                    self.emit(Op::VectorInsertDynamic, ty, &[a[0], a[1], lane])
                }
            },
            ShuffleVector => {
                let lanes = instruction.shuffle_mask().map(|lane| lane.unwrap_or(0));
                self.emit(Op::VectorShuffle, ty, &a.into_iter().chain(lanes).collect::<Words>())
            }
            _ => Err(not_legal("this instruction")),
        }
    }

    /// A lane past the end gives only poison in LLVM, but a driver may write there.
    fn lane_in_range(&mut self, instruction: Value<'c>, index: usize, lane: Id) -> Result<Id> {
        let (ty, lanes) = (instruction.operand(index).ty(), instruction.operand(0).ty().lanes().unwrap_or(1));
        let (count, first) = (self.value(ty.const_int(lanes.into()))?, self.value(ty.zero())?);
        let is_within = self.emit(Op::ULessThan, ty.context().bool(), &[lane, count])?;
        self.emit(Op::Select, ty, &[is_within, lane, first])
    }

    pub fn admit_arithmetic(&self, ty: Type<'c>) -> Result<()> {
        if self.lacks(ty) { Err(no_doubles()) } else { Ok(()) }
    }

    fn lacks(&self, ty: Type<'c>) -> bool {
        ty.scalar().float_width() == Some(64) && !self.writer.has(DeviceFeature::Float64)
    }

    fn binary(&mut self, instruction: Value<'c>, opcode: Opcode, operands: &[Id]) -> Result<Id> {
        let ty = instruction.ty();
        let table = if ty.scalar().is_bool() { mapping::LOGICAL } else { mapping::BINARY };
        let id = self.emit(table.spirv(opcode).ok_or_else(|| not_legal("this operator"))?, ty, operands)?;
        if ty.scalar().is_float() && opcode != Opcode::FDiv {
            self.keep_exact(instruction, id);
        }
        for (is_promised, promise) in
            [(instruction.has_nsw(), Decoration::NoSignedWrap), (instruction.has_nuw(), Decoration::NoUnsignedWrap)]
        {
            if is_promised {
                self.writer.spirv.decorate(id, promise, &[]);
            }
        }
        Ok(id)
    }

    /// Without the decoration, a driver may both fuse and reorder.
    pub fn keep_exact(&mut self, instruction: Value<'c>, id: Id) {
        let is_free = match self.writer.options.fp_contract {
            FpContract::Off => false,
            FpContract::Fast => instruction.fast_math().contains(FastMath::REASSOC),
            _ => instruction.fast_math().contains(FastMath::REASSOC | FastMath::CONTRACT),
        };
        if !is_free {
            self.writer.spirv.decorate(id, Decoration::NoContraction, &[]);
        }
    }

    /// Vulkan's own instructions may flush a subnormal or change a NaN, which only further arithmetic would hide.
    pub fn change_sign(&mut self, instruction: Value<'c>, value: Id, change: SignChange) -> Result<Id> {
        let ty = instruction.ty();
        let is_arithmetic = |user: Value<'c>| {
            matches!(user.opcode(), Some(Opcode::FAdd | Opcode::FSub | Opcode::FMul | Opcode::FDiv | Opcode::FCmp))
                || matches!(
                    passes::edit::called_intrinsic(user),
                    Some("llvm.fmuladd" | "llvm.fma" | "llvm.maxnum" | "llvm.minnum")
                )
        };
        if instruction.users().all(is_arithmetic) && !self.lacks(ty) {
            return match change {
                SignChange::Negate => self.emit(Op::FNegate, ty, &[value]),
                SignChange::Clear => self.extended(spirv::GlslStd450Op::FAbs, ty, &[value]),
            };
        }
        let width = ty.scalar().width().unwrap_or(0);
        let (bits, sign) = (ty.with_scalar(ty.context().int(width)), 1 << (width - 1));
        let (op, mask) = if change == SignChange::Negate { (Op::BitwiseXor, sign) } else { (Op::BitwiseAnd, sign - 1) };
        let operands = [self.reinterpret(value, ty, bits)?, self.value(bits.const_int(mask))?];
        let changed = self.emit(op, bits, &operands)?;
        self.reinterpret(changed, bits, ty)
    }

    pub fn reinterpret(&mut self, value: Id, from: Type<'c>, to: Type<'c>) -> Result<Id> {
        if self.writer.ty(from)? == self.writer.ty(to)? { Ok(value) } else { self.emit(Op::Bitcast, to, &[value]) }
    }

    /// Between integers or pointers of any widths.
    pub fn resize(&mut self, value: Id, from: Type<'c>, to: Type<'c>, op: Op) -> Result<Id> {
        if self.writer.ty(from)? == self.writer.ty(to)? { Ok(value) } else { self.emit(op, to, &[value]) }
    }

    /// A device's addresses have 64 bits, so a module with fewer can keep them only as the pointers that they are.
    pub fn admit_pointer_from_bits(&self, pointer: Type<'c>) -> Result<()> {
        let space = pointer.address_space().unwrap_or_default();
        if self.writer.module.layout().pointer_width(space) == 64 || matches!(space, Spir::PRIVATE | Spir::LOCAL) {
            return Ok(());
        }
        Err(Error::unsupported("an address in Vulkan's global memory does not fit in this module's 32-bit pointers")
            .with_help("compile for spir64 or nvptx64"))
    }

    fn cast(&mut self, instruction: Value<'c>, opcode: Opcode, value: Id) -> Result<Id> {
        use Opcode::*;
        let (from, to) = (instruction.operand(0).ty(), instruction.ty());
        match opcode {
            _ if from.scalar().is_bool() => {
                let yes = match opcode {
                    ZExt => to.const_int(1),
                    SExt => to.all_ones(),
                    _ => to.const_float(if opcode == SIToFP { -1.0 } else { 1.0 }),
                };
                let operands = [value, self.value(yes)?, self.value(to.zero())?];
                self.emit(Op::Select, to, &operands)
            }
            Trunc if to.scalar().is_bool() => {
                let one = self.value(from.const_int(1))?;
                let bit = self.emit(Op::BitwiseAnd, from, &[value, one])?;
                self.emit(Op::IEqual, to, &[bit, one])
            }
            BitCast | AddrSpaceCast => self.reinterpret(value, from, to),
            IntToPtr => self.admit_pointer_from_bits(to).and_then(|()| self.resize(value, from, to, Op::UConvert)),
            PtrToInt | PtrToAddr => self.resize(value, from, to, Op::UConvert),
            _ => {
                let id =
                    self.emit(mapping::CASTS.spirv(opcode).ok_or_else(|| not_legal("this cast"))?, to, &[value])?;
                // Otherwise Mesa takes a conversion and its inverse for nothing.
                if from.scalar().is_float() || to.scalar().is_float() {
                    self.keep_exact(instruction, id);
                }
                Ok(id)
            }
        }
    }

    fn compare_floats(&mut self, predicate: FloatPredicate, ty: Type<'c>, operands: &[Id]) -> Result<Id> {
        use FloatPredicate::*;
        match predicate {
            False | True => self.value(ty.const_int((predicate == True).into())),
            // Only kernels have instructions for these two.
            Ord | Uno => {
                let tests = [self.emit(Op::IsNan, ty, &operands[..1])?, self.emit(Op::IsNan, ty, &operands[1..])?];
                let either = self.emit(Op::LogicalOr, ty, &tests)?;
                if predicate == Uno { Ok(either) } else { self.emit(Op::LogicalNot, ty, &[either]) }
            }
            _ => self.emit(
                mapping::FLOAT_COMPARISONS.spirv(predicate).ok_or_else(|| not_legal("this comparison"))?,
                ty,
                operands,
            ),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SignChange {
    Negate,
    Clear,
}

/// A lane past the end gives poison, for which any lane will do.
fn fixed_lane(instruction: Value<'_>, operand: usize) -> Option<u32> {
    Some((instruction.operand(operand).as_u64()? % instruction.operand(0).ty().member_count()) as u32)
}
