//! Arithmetic, logic and comparison: the instructions that compute the same in a function and in a constant.

use common::Result;
use llvm::{AddressSpace, Builder, FloatPredicate, IntPredicate, Opcode, Type, Value};
use spirv::Op;

use super::{carry, conversions};
use crate::{
    entities::{Entity, Typed},
    globals::Shape,
    reader::{Reader, needs, require},
    source::{Id, Inst},
};

/// What the scalars of an operand must be.
#[derive(Clone, Copy)]
pub(super) enum Class {
    Int,
    Float,
    Pointer,
}

impl Class {
    pub fn check(self, ty: Type) -> Result<()> {
        match self {
            Self::Int => require(ty.scalar().is_int(), "integer or Boolean operands"),
            Self::Float => require(ty.scalar().is_float(), "floating-point operands"),
            Self::Pointer => require(ty.scalar().is_pointer(), "pointer operands"),
        }
    }
}

enum Binary {
    Int(Opcode),
    Float(Opcode),
    Shift(Opcode),
    IntCompare(IntPredicate),
    PointerCompare(IntPredicate),
    FloatCompare(FloatPredicate),
}

fn binary(op: Op) -> Option<Binary> {
    use Binary::*;
    match op {
        Op::PtrEqual => return Some(PointerCompare(IntPredicate::Eq)),
        Op::PtrNotEqual => return Some(PointerCompare(IntPredicate::Ne)),
        Op::LessOrGreater => return Some(FloatCompare(FloatPredicate::One)),
        _ => {}
    }
    let operator = |opcode| match opcode {
        Opcode::FAdd | Opcode::FSub | Opcode::FMul | Opcode::FDiv | Opcode::FRem => Float(opcode),
        Opcode::Shl | Opcode::LShr | Opcode::AShr => Shift(opcode),
        _ => Int(opcode),
    };
    (mapping::BINARY.llvm(op).map(operator))
        .or_else(|| mapping::INT_COMPARISONS.llvm(op).or(mapping::LOGICAL_COMPARISONS.llvm(op)).map(IntCompare))
        .or_else(|| mapping::FLOAT_COMPARISONS.llvm(op).map(FloatCompare))
        .or_else(|| mapping::LOGICAL.llvm(op).map(Int))
}

impl<'m, 'c> Reader<'m, 'c> {
    /// The result, if the instruction is one that needs neither memory nor a call.
    pub fn operator(&mut self, builder: &Builder<'c>, inst: Inst<'m>) -> Result<Option<Typed<'c>>> {
        let value = match inst.op {
            Op::CopyObject => return Ok(Some(Typed { ty: inst.ty, ..self.address(inst.take::<1>()?[0])? })),
            op if super::memory::is_access_chain(op) => return self.access_chain(builder, inst).map(Some),
            op if conversions::is_conversion(op) => return self.conversion(builder, inst),
            Op::CompositeConstruct | Op::CompositeConstructReplicateEXT => self.construct(builder, inst)?,
            Op::CompositeExtract => self.extract(builder, inst)?,
            Op::CompositeInsert => self.insert(builder, inst)?,
            Op::VectorExtractDynamic | Op::VectorInsertDynamic => self.dynamic_lane(builder, inst)?,
            Op::VectorShuffle => self.shuffle(builder, inst)?,
            Op::CopyLogical => self.copy_logical(builder, inst)?,
            Op::Select => self.select(builder, inst)?,
            Op::PtrDiff => self.pointer_difference(builder, inst)?,
            Op::SizeOf => self.size_of(inst)?,
            _ if inst.ty == 0 || !self.is_plain(inst.ty)? => return Ok(None),
            _ => match self.arithmetic(builder, inst)? {
                Some(value) => value,
                None => return Ok(None),
            },
        };
        Ok(Some(Typed::new(value, inst.ty)))
    }

    /// Arithmetic on opaque types, such as cooperative matrices, is left to calls.
    pub fn is_plain(&mut self, ty: Id) -> Result<bool> {
        Ok(self.ty(ty)?.shape != Shape::Handle)
    }

    pub(super) fn operand(&mut self, id: Id, class: Class) -> Result<Value<'c>> {
        let value = self.value(id)?;
        class.check(value.ty()).map(|()| value)
    }

    /// Two operands of one type.
    pub(super) fn pair(&mut self, inst: Inst, class: Class) -> Result<(Value<'c>, Value<'c>)> {
        let [left, right] = inst.take()?;
        let left = self.operand(left, class)?;
        Ok((left, self.value_of(right, left.ty())?))
    }

    fn arithmetic(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Option<Value<'c>>> {
        if let Some(binary) = binary(inst.op) {
            let (left, right) = match binary {
                Binary::Int(_) | Binary::IntCompare(_) => self.pair(inst, Class::Int)?,
                Binary::Float(_) | Binary::FloatCompare(_) => self.pair(inst, Class::Float)?,
                Binary::PointerCompare(_) => self.pair(inst, Class::Pointer)?,
                Binary::Shift(_) => self.shift_operands(builder, inst)?,
            };
            return Ok(Some(match binary {
                Binary::Int(opcode) | Binary::Float(opcode) | Binary::Shift(opcode) => {
                    builder.binary(opcode, left, right)
                }
                Binary::IntCompare(predicate) | Binary::PointerCompare(predicate) => {
                    carry::flag(predicate, left, right).unwrap_or_else(|| builder.icmp(predicate, left, right))
                }
                Binary::FloatCompare(predicate) => builder.fcmp(predicate, left, right),
            }));
        }
        Ok(Some(match inst.op {
            Op::SNegate => builder.neg(self.operand(inst.take::<1>()?[0], Class::Int)?),
            Op::Not | Op::LogicalNot => builder.not(self.operand(inst.take::<1>()?[0], Class::Int)?),
            Op::FNegate => builder.fneg(self.operand(inst.take::<1>()?[0], Class::Float)?),
            // These remainders have the sign of the divisor, and LLVM's have that of the dividend.
            Op::SMod => {
                let (left, right) = self.pair(inst, Class::Int)?;
                let (rest, zero) = (builder.srem(left, right), left.ty().zero());
                let signs_differ = builder.icmp(IntPredicate::Slt, builder.xor(rest, right), zero);
                let is_wrong = builder.and(signs_differ, builder.icmp(IntPredicate::Ne, rest, zero));
                builder.select(is_wrong, builder.add(rest, right), rest)
            }
            Op::FMod => {
                let (left, right) = self.pair(inst, Class::Float)?;
                let (rest, zero) = (builder.binary(Opcode::FRem, left, right), left.ty().zero());
                let is_negative = |value| builder.fcmp(FloatPredicate::Olt, value, zero);
                let signs_differ = builder.xor(is_negative(rest), is_negative(right));
                let is_wrong = builder.and(signs_differ, builder.fcmp(FloatPredicate::One, rest, zero));
                builder.select(is_wrong, builder.fadd(rest, right), rest)
            }
            Op::VectorTimesScalar => {
                let [vector, scalar] = inst.take()?;
                let vector = self.operand(vector, Class::Float)?;
                let lanes = vector.ty().lanes().ok_or_else(|| needs("a vector"))?;
                builder.fmul(vector, builder.splat(self.value_of(scalar, vector.ty().scalar())?, lanes))
            }
            _ => return Ok(None),
        }))
    }

    /// The amount is unsigned, and may have any width.
    fn shift_operands(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<(Value<'c>, Value<'c>)> {
        let [base, amount] = inst.take()?;
        let (base, amount) = (self.operand(base, Class::Int)?, self.operand(amount, Class::Int)?);
        require(base.ty().lanes() == amount.ty().lanes(), "operands with equally many components")?;
        Ok((base, builder.resize(amount, base.ty(), false)))
    }

    fn select(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ([condition, yes, no], ty) = (inst.take()?, self.sized(inst.ty)?);
        let (condition, bool) = (self.value(condition)?, self.context.bool());
        require([bool, ty.with_scalar(bool)].contains(&condition.ty()), "one Boolean, or one for each component")?;
        Ok(builder.select(condition, self.value_of(yes, ty)?, self.value_of(no, ty)?))
    }

    /// The difference is in elements, or in bytes for untyped pointers.
    fn pointer_difference(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ((left, right), ty) = (self.pair(inst, Class::Pointer)?, self.sized(inst.ty)?);
        require(left.ty().is_pointer() && ty.is_int(), "two pointers and an integer result")?;
        let (layout, pointer_type) = (self.module.layout(), self.typed(inst.take::<1>()?[0])?.ty);
        let size = match self.ty(pointer_type)?.shape {
            Shape::Pointer(pointee) => layout.alloc_size(self.sized(pointee)?),
            _ => 1,
        };
        let address = self.context.int(layout.pointer_width(AddressSpace::DEFAULT));
        let [left, right] = [left, right].map(|pointer| builder.cast(Opcode::PtrToInt, pointer, address));
        Ok(builder.resize(builder.sdiv(builder.sub(left, right), address.const_int(size)), ty, true))
    }

    pub fn size_of(&mut self, inst: Inst) -> Result<Value<'c>> {
        let ([operand], ty) = (inst.take()?, self.sized(inst.ty)?);
        require(ty.is_int(), "an integer result")?;
        // The specification asks for a pointer. SPIRV-Tools and llvm-spirv take its type in its place.
        let pointer =
            if matches!(self.entity(operand)?, Entity::Type(_)) { operand } else { self.address(operand)?.ty };
        let pointee = self.pointee(pointer)?;
        Ok(ty.const_int(self.module.layout().alloc_size(self.sized(pointee)?)))
    }
}
