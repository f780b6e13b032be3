//! Operators, comparisons and `select`.

use common::{Result, Version};
use llvm::{FastMath, FloatPredicate, Opcode, Spir, Value};
use spirv::{Capability, Decoration, FPFastMathMode, Op};
use spirv_builder::{Features, Id, Operand};

use super::FunctionWriter;
use crate::writer::not_legal;

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub(super) fn binary(&mut self, instruction: Value<'c>, opcode: Opcode) -> Result<Operand> {
        let scalar = instruction.ty().scalar();
        let table = if scalar.is_bool() { &mapping::LOGICAL } else { &mapping::BINARY };
        let op = table.spirv(opcode).ok_or_else(|| not_legal("arithmetic on i1"))?;
        let result = self.operation(op, instruction)?;
        if scalar.is_float() {
            self.fast_math(instruction, result.id, Version::V1_0);
            let could_fuse = matches!(opcode, Opcode::FMul | Opcode::FAdd | Opcode::FSub);
            self.forbids_contraction |= could_fuse && !instruction.fast_math().contains(FastMath::CONTRACT);
        }
        for (promised, decoration) in
            [(instruction.has_nsw(), Decoration::NoSignedWrap), (instruction.has_nuw(), Decoration::NoUnsignedWrap)]
        {
            if promised && allows_no_wrap(&mut self.writer.spirv.features) {
                self.writer.spirv.decorate(result.id, decoration, &[]);
            }
        }
        Ok(result)
    }

    /// An instruction with the same operands and type as LLVM's.
    pub(super) fn operation(&mut self, op: Op, instruction: Value<'c>) -> Result<Operand> {
        let (ty, first) = (self.writer.ty(instruction.ty())?, self.id(instruction.operand(0))?);
        Ok(match instruction.operand_count() {
            1 => self.emit(op, ty, &[first]),
            _ => {
                let second = self.id(instruction.operand(1))?;
                self.emit(op, ty, &[first, second])
            }
        })
    }

    /// `since` is the version from which this kind of instruction may have the decoration.
    pub fn fast_math(&mut self, instruction: Value<'c>, id: Id, since: Version) {
        let flags = instruction.fast_math();
        let granted = mapping::FAST_MATH.0.iter().filter(|row| flags.contains(row.0));
        let mode = granted.fold(FPFastMathMode::NONE, |mode, row| mode | row.1);
        let extended = mapping::FAST_MATH_EXTENDED
            .0
            .iter()
            .filter(|row| self.writer.enabled.fast_math_mode && flags.contains(row.0));
        let extended: FPFastMathMode = extended.map(|row| row.1).collect();
        let mode = if mode.contains(FPFastMathMode::FAST) { FPFastMathMode::FAST } else { mode | extended };
        if !mode.is_empty() && self.writer.spirv.features.try_version(since) {
            if mode.intersects(extended) {
                self.writer.spirv.features.try_capability(Capability::FPFastMathModeINTEL);
            }
            self.writer.spirv.decorate_once(id, Decoration::FPFastMathMode, &[mode.bits()]);
        }
    }

    pub(super) fn negation(&mut self, instruction: Value<'c>) -> Result<Operand> {
        let result = self.operation(Op::FNegate, instruction)?;
        self.fast_math(instruction, result.id, Version::V1_6);
        Ok(result)
    }

    pub(super) fn int_comparison(&mut self, instruction: Value<'c>) -> Result<Operand> {
        let compared = instruction.operand(0).ty();
        let table = if compared.scalar().is_bool() { &mapping::LOGICAL_COMPARISONS } else { &mapping::INT_COMPARISONS };
        let op = table.spirv(instruction.int_predicate()).ok_or_else(|| not_legal("the order of i1"))?;
        let Some(address_space) = compared.scalar().address_space() else { return self.operation(op, instruction) };

        // As integers, since `OpPtrEqual` needs version 1.4 and has no ordered sibling.
        let integer = compared.with_scalar(compared.context().int(self.writer.layout.pointer_width(address_space)));
        let [left, right] = [0, 1].map(|index| match instruction.operand(index) {
            null if null.is_zero() && matches!(address_space, Spir::PRIVATE | Spir::GLOBAL) => self.id(integer.zero()),
            pointer => {
                let (ty, pointer) = (self.writer.ty(integer)?, self.id(pointer)?);
                Ok(self.emit(Op::ConvertPtrToU, ty, &[pointer]).id)
            }
        });
        let ty = self.writer.ty(instruction.ty())?;
        Ok(self.emit(op, ty, &[left?, right?]))
    }

    pub(super) fn float_comparison(&mut self, instruction: Value<'c>) -> Result<Operand> {
        let predicate = instruction.float_predicate();
        let Some(op) = mapping::FLOAT_COMPARISONS.spirv(predicate) else {
            return self.writer.constant(instruction.ty().const_int((predicate == FloatPredicate::True).into()));
        };
        let result = self.operation(op, instruction)?;
        self.fast_math(instruction, result.id, Version::V1_6);
        Ok(result)
    }

    pub(super) fn select(&mut self, instruction: Value<'c>) -> Result<Operand> {
        let (test, shape) = (instruction.operand(0), instruction.ty());
        let mut condition = self.id(test)?;
        if shape.is_aggregate() {
            self.writer.spirv.features.need_version(Version::V1_4, "a select of aggregates")?;
        } else if let (Some(lanes), false) = (shape.lanes(), test.ty().is_vector()) {
            let ty = self.writer.ty(test.ty().vector(lanes))?;
            condition = self.emit(Op::CompositeConstruct, ty, &vec![condition; lanes as usize]).id;
        }
        let ty = self.writer.chosen_type(instruction)?;
        let (yes, no) = (self.id_as(instruction.operand(1), ty)?, self.id_as(instruction.operand(2), ty)?);
        Ok(self.emit(Op::Select, ty, &[condition, yes, no]))
    }
}

fn allows_no_wrap(features: &mut Features) -> bool {
    features.version() >= Version::V1_4
        || features.try_extension("SPV_KHR_no_integer_wrap_decoration")
        || features.try_version(Version::V1_4)
}
