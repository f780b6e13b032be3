//! Constants and constant expressions. Variables are constants too, and are declared in the same order.

use common::{Error, Result};
use llvm::{GepFlags, Opcode, Type, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Op};
use spirv_builder::{Id, Operand, Words};

use crate::writer::{Writer, not_legal};

#[derive(Default)]
pub struct Constants<'c> {
    of_llvm: FxHashMap<Value<'c>, Operand>,
}

impl<'c> Constants<'c> {
    /// The id of a constant or a variable that has been declared.
    pub fn id(&self, constant: Value<'c>) -> Option<Id> {
        self.of_llvm.get(&constant).map(|operand| operand.id)
    }
}

/// The constants that must be declared before this one.
fn parts(constant: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let count = match constant.kind() {
        ValueKind::Array | ValueKind::Struct | ValueKind::Vector | ValueKind::Expression | ValueKind::Variable => {
            constant.operand_count()
        }
        _ => 0,
    };
    // `null` and `undef` pointers are declared at the type that their user needs.
    constant.operands().take(count).filter(|part| !is_typeless(*part))
}

fn is_typeless(value: Value<'_>) -> bool {
    matches!(value.kind(), ValueKind::Null | ValueKind::Undef | ValueKind::Poison)
}

impl<'c> Writer<'_, 'c> {
    pub fn constant(&mut self, constant: Value<'c>) -> Result<Operand> {
        let operand = match self.constants.of_llvm.get(&constant) {
            Some(operand) => *operand,
            None => self.declare_with_parts(constant)?,
        };
        self.spirv.references.note(operand.id);
        Ok(operand)
    }

    pub fn constant_u32(&mut self, value: u32) -> Result<Id> {
        Ok(self.constant(self.module.context().const_i32(value))?.id)
    }

    /// `null`, `undef` or `poison`, which can be had at any type without a cast.
    pub fn typeless_constant(&mut self, value: Value<'c>, ty: Id) -> Option<Id> {
        let op = if value.kind() == ValueKind::Null { Op::ConstantNull } else { Op::Undef };
        is_typeless(value).then(|| self.spirv.declare_constant(op, ty, &[]).id)
    }

    /// Chains of initialisers are as long as the input likes, so the walk keeps a stack of its own.
    fn declare_with_parts(&mut self, root: Value<'c>) -> Result<Operand> {
        let mut open = FxHashSet::default();
        let mut stack = smallvec::SmallVec::<[_; 2]>::from_elem((root, false), 1);
        while let Some((constant, is_ready)) = stack.pop() {
            if self.constants.of_llvm.contains_key(&constant) {
                continue;
            }
            if is_ready || parts(constant).next().is_none() {
                let outer = self.spirv.references.begin();
                let operand = self.new_constant(constant).map_err(|error| match constant.as_global() {
                    Some(_) => error.at(constant),
                    None => error,
                })?;
                self.spirv.references.end(outer, operand.id);
                self.constants.of_llvm.insert(constant, operand);
            } else if open.insert(constant) {
                stack.push((constant, true));
                let start = stack.len();
                stack.extend(parts(constant).map(|part| (part, false)));
                stack[start..].reverse();
            } else {
                return Err(Error::unsupported("an initialiser holds its own address, directly or through others")
                    .with_help("store the address from a kernel instead"));
            }
        }
        Ok(self.constants.of_llvm[&root])
    }

    fn new_constant(&mut self, constant: Value<'c>) -> Result<Operand> {
        let op = match constant.kind() {
            ValueKind::Variable => return self.variable(constant),
            ValueKind::Function => return self.function_pointer(constant),
            ValueKind::Expression => return self.expression(constant),
            ValueKind::Int if constant.ty().is_bool() => {
                if constant.is_zero() {
                    Op::ConstantFalse
                } else {
                    Op::ConstantTrue
                }
            }
            ValueKind::Int | ValueKind::Float if constant.ty().width().is_some() => {
                let ty = self.ty(constant.ty())?;
                return Ok(self.spirv.number(ty, &literal(constant)?));
            }
            ValueKind::Array | ValueKind::Struct | ValueKind::Vector | ValueKind::DataArray | ValueKind::DataVector => {
                return self.composite(constant);
            }
            ValueKind::Zero | ValueKind::Null | ValueKind::TargetNone => Op::ConstantNull,
            ValueKind::Undef | ValueKind::Poison => Op::Undef,
            _ => return Err(not_legal(format_args!("the constant {constant}"))),
        };
        let ty = self.ty(constant.ty())?;
        Ok(self.spirv.declare_constant(op, ty, &[]))
    }

    /// Read from the bytes, since it takes LLVM ten times as long to make a constant of each element.
    fn table(&mut self, ty: Type<'c>, element: Type<'c>, data: &[u8]) -> Result<Operand> {
        let (whole, size) = (self.ty(ty)?, data.len() / ty.member_count() as usize);
        let element = self.ty(element)?;
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte));
        let numbers = data.chunks(size).map(|bytes| bytes.chunks(4).map(word).collect::<Words>());
        let members: Vec<_> = numbers.map(|literal| self.spirv.number(element, &literal).id).collect();
        self.spirv.composite(whole, &members, false)
    }

    fn composite(&mut self, constant: Value<'c>) -> Result<Operand> {
        if let Some((data, element)) = constant.data().zip(constant.ty().element()) {
            return self.table(constant.ty(), element, data);
        }
        let (ty, mut members, mut is_special) = (self.ty(constant.ty())?, Vec::new(), false);
        for member in (0..constant.ty().member_count()).filter_map(|index| constant.member(index)) {
            let member_type = self.ty(member.ty())?;
            let id = self.constant_as(member, member_type)?;
            is_special |= self.spirv.references.is_special(id);
            members.push(id);
        }
        self.spirv.composite(ty, &members, is_special)
    }

    /// A constant at another SPIR-V type of the same LLVM type, which for a pointer may take a cast.
    pub fn constant_as(&mut self, constant: Value<'c>, ty: Id) -> Result<Id> {
        if let Some(id) = self.typeless_constant(constant, ty) {
            return Ok(id);
        }
        let operand = self.constant(constant)?;
        // Validators take an untyped variable as an operand of an operation, but not as a member.
        let is_usable = operand.ty == ty && !(self.enabled.untyped_pointers && constant.as_global().is_some());
        Ok(if is_usable { operand.id } else { self.spirv.spec_operation(Op::Bitcast, ty, &[operand.id]).id })
    }

    fn expression(&mut self, expression: Value<'c>) -> Result<Operand> {
        let opcode = expression.opcode().unwrap_or(Opcode::UserOp1);
        let refusal = || not_legal(format!("the constant expression {expression}"));
        match opcode {
            Opcode::GetElementPtr if expression.ty().is_pointer() => return self.constant_access_chain(expression),
            Opcode::AddrSpaceCast if expression.ty().is_pointer() => {
                let mut operand = self.constant(expression.operand(0))?;
                for (op, ty) in self.address_space_steps(operand.ty, expression.ty())? {
                    operand = self.spirv.spec_operation(op, ty, &[operand.id]);
                }
                return Ok(operand);
            }
            _ => {}
        }
        let op = mapping::CASTS.spirv(opcode).or(mapping::BINARY.spirv(opcode)).ok_or_else(refusal)?;
        if expression.operands().chain([expression]).any(|part| part.ty().scalar().is_bool()) {
            return Err(refusal());
        }
        let operands = expression.operands().map(|part| Ok(self.constant(part)?.id)).collect::<Result<Words>>()?;
        let ty = self.ty(expression.ty())?;
        Ok(self.spirv.spec_operation(op, ty, &operands))
    }

    /// Always typed: consumers do not take the untyped access chains in `OpSpecConstantOp`.
    fn constant_access_chain(&mut self, gep: Value<'c>) -> Result<Operand> {
        let class = self.storage_class(gep.ty().address_space().unwrap_or_default())?;
        let [base, ty] = [gep.gep_source_type(), gep.gep_result_type()].map(|pointee| {
            let pointee = self.ty(pointee)?;
            Ok(self.spirv.typed_pointer(class, pointee))
        });
        let op =
            if gep.gep_flags().contains(GepFlags::INBOUNDS) { Op::InBoundsPtrAccessChain } else { Op::PtrAccessChain };
        let mut operands = vec![self.constant_as(gep.operand(0), base?)?];
        for index in gep.operands().skip(1) {
            operands.push(self.constant(index)?.id);
        }
        // Not shared with an equal chain, which may have other flags.
        let result = self.spirv.distinct_spec_operation(op, ty?, &operands);
        self.marks.note(gep, result.id);
        Ok(result)
    }

    fn function_pointer(&mut self, function: Value<'c>) -> Result<Operand> {
        let what = format_args!("the address of {function}");
        self.spirv.features.need(Capability::FunctionPointersINTEL, what)?;
        let class = self.storage_class(function.ty().address_space().unwrap_or_default())?;
        let signature = self.signature(function.as_function().ok_or_else(|| not_legal(what))?)?;
        let ty = self.spirv.typed_pointer(class, signature.ty);
        self.spirv.references.note(signature.id);
        let result = self.spirv.declare_constant(Op::ConstantFunctionPointerINTEL, ty, &[signature.id]);
        self.spirv.references.mark_special(result.id);
        Ok(result)
    }
}

/// A number as SPIR-V's literals have it: the lowest word first, and the spare bits zero.
pub fn literal(number: Value<'_>) -> Result<Words> {
    let (words, width) =
        number.words().zip(number.ty().width()).ok_or_else(|| Error::invalid("expected a constant"))?;
    Ok(words.iter().flat_map(|word| [*word as u32, (word >> 32) as u32]).take(width.div_ceil(32) as usize).collect())
}
