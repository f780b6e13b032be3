//! Constants and constant expressions. Variables are constants too, and are declared in the same order.

use common::{Error, Result};
use llvm::{GepFlags, Opcode, Type, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Op};

use crate::{
    output::Id,
    writer::{Operand, Words, Writer, not_legal},
};

#[derive(Default)]
pub struct Constants<'c> {
    pub of_llvm: FxHashMap<Value<'c>, Operand>,
    /// Keyed by the opcode, then the type and the operands.
    declared: FxHashMap<(Op, Words), Id>,
    /// Numbers of at most 64 bits, by their type and bits.
    numbers: FxHashMap<(Id, u64), Id>,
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
        self.references.note(operand.id);
        Ok(operand)
    }

    pub fn constant_u32(&mut self, value: u32) -> Result<Id> {
        Ok(self.constant(self.module.context().const_i32(value))?.id)
    }

    /// `null`, `undef` or `poison`, which can be had at any type without a cast.
    pub fn typeless_constant(&mut self, value: Value<'c>, ty: Id) -> Option<Id> {
        let op = if value.kind() == ValueKind::Null { Op::ConstantNull } else { Op::Undef };
        is_typeless(value).then(|| self.declare_constant(op, ty, &[]).id)
    }

    pub fn declare_constant(&mut self, op: Op, ty: Id, operands: &[u32]) -> Operand {
        let key = (op, [ty].iter().chain(operands).copied().collect());
        if let Some(&id) = self.constants.declared.get(&key) {
            return Operand { id, ty };
        }
        let constant = self.fresh_value(ty);
        self.out.globals.push_parts(op, &[ty, constant.id], operands);
        self.constants.declared.insert(key, constant.id);
        constant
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
                let outer = self.references.begin();
                let operand = self.new_constant(constant).map_err(|error| match constant.as_global() {
                    Some(_) => error.at(constant),
                    None => error,
                })?;
                self.references.end(outer, operand.id);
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
            ValueKind::Int | ValueKind::Float if constant.ty().width().is_some() => {
                let (op, ty, words) = self.number(constant, [Op::Constant, Op::ConstantFalse, Op::ConstantTrue])?;
                return Ok(match words.len() {
                    1 | 2 => Operand { id: self.short_number(ty, &words), ty },
                    _ => self.declare_constant(op, ty, &words),
                });
            }
            ValueKind::Array | ValueKind::Struct | ValueKind::Vector | ValueKind::DataArray | ValueKind::DataVector => {
                return self.composite(constant);
            }
            ValueKind::Zero | ValueKind::Null | ValueKind::TargetNone => Op::ConstantNull,
            ValueKind::Undef | ValueKind::Poison => Op::Undef,
            _ => return Err(not_legal(format_args!("the constant {constant}"))),
        };
        let ty = self.ty(constant.ty())?;
        Ok(self.declare_constant(op, ty, &[]))
    }

    /// The opcode, the type and the literal of a scalar. The opcodes are those for a number, false and true.
    pub fn number(&mut self, constant: Value<'c>, [number, no, yes]: [Op; 3]) -> Result<(Op, Id, Words)> {
        let ty = self.ty(constant.ty())?;
        Ok(match constant.ty().is_bool() {
            true => (if constant.is_zero() { no } else { yes }, ty, Words::new()),
            false => (number, ty, literal(constant)?),
        })
    }

    fn short_number(&mut self, ty: Id, literal: &[u32]) -> Id {
        let (bits, next) = (literal.iter().fold(0, |bits, word| bits << 32 | u64::from(*word)), self.next_id());
        let id = *self.constants.numbers.entry((ty, bits)).or_insert(next);
        if id == next {
            self.fresh_value(ty);
            self.out.globals.push_parts(Op::Constant, &[ty, id], literal);
        }
        id
    }

    /// Read from the bytes, since it takes LLVM ten times as long to make a constant of each element.
    fn table(&mut self, ty: Type<'c>, element: Type<'c>, data: &[u8]) -> Result<Operand> {
        let (whole, size) = (self.ty(ty)?, data.len() / ty.member_count() as usize);
        let element = self.ty(element)?;
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte));
        let numbers = data.chunks(size).map(|bytes| bytes.chunks(4).map(word).collect::<Words>());
        let members: Vec<_> = numbers.map(|literal| self.short_number(element, &literal)).collect();
        self.declare_composite(whole, &members, false)
    }

    fn composite(&mut self, constant: Value<'c>) -> Result<Operand> {
        if let Some((data, element)) = constant.data().zip(constant.ty().element()) {
            return self.table(constant.ty(), element, data);
        }
        let (ty, mut members, mut is_special) = (self.ty(constant.ty())?, Vec::new(), false);
        for member in (0..constant.ty().member_count()).filter_map(|index| constant.member(index)) {
            let member_type = self.ty(member.ty())?;
            let id = self.constant_as(member, member_type)?;
            is_special |= self.references.is_special(id);
            members.push(id);
        }
        self.declare_composite(ty, &members, is_special)
    }

    /// A composite is special if a member is a specialisation constant, an expression or an address.
    pub fn declare_composite(&mut self, ty: Id, members: &[Id], is_special: bool) -> Result<Operand> {
        let result = self.fresh_value(ty);
        let ops = match is_special {
            true => [Op::SpecConstantComposite, Op::SpecConstantCompositeContinuedINTEL],
            false => [Op::ConstantComposite, Op::ConstantCompositeContinuedINTEL],
        };
        self.push_composite(ops, &[ty, result.id], members)?;
        if is_special {
            self.references.mark_special(result.id);
        }
        Ok(result)
    }

    /// Like [`Self::id_as`], outside a function.
    pub fn constant_as(&mut self, constant: Value<'c>, ty: Id) -> Result<Id> {
        if let Some(id) = self.typeless_constant(constant, ty) {
            return Ok(id);
        }
        let operand = self.constant(constant)?;
        // Validators take an untyped variable as an operand of an operation, but not as a member.
        let is_usable = operand.ty == ty && !(self.types.untyped_pointers && constant.as_global().is_some());
        Ok(if is_usable { operand.id } else { self.special_operation(Op::Bitcast, ty, &[operand.id]).id })
    }

    fn special_operation(&mut self, op: Op, ty: Id, operands: &[u32]) -> Operand {
        let result = self.declare_constant(Op::SpecConstantOp, ty, &[&[op as u32], operands].concat());
        self.references.mark_special(result.id);
        result
    }

    fn expression(&mut self, expression: Value<'c>) -> Result<Operand> {
        let opcode = expression.opcode().unwrap_or(Opcode::UserOp1);
        let refusal = || not_legal(format!("the constant expression {expression}"));
        match opcode {
            Opcode::GetElementPtr if expression.ty().is_pointer() => return self.constant_access_chain(expression),
            Opcode::AddrSpaceCast if expression.ty().is_pointer() => {
                let mut operand = self.constant(expression.operand(0))?;
                for (op, ty) in self.address_space_steps(operand.ty, expression.ty())? {
                    operand = self.special_operation(op, ty, &[operand.id]);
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
        Ok(self.special_operation(op, ty, &operands))
    }

    /// Always typed: consumers do not take the untyped access chains in `OpSpecConstantOp`.
    fn constant_access_chain(&mut self, gep: Value<'c>) -> Result<Operand> {
        let class = self.storage_class(gep.ty().address_space().unwrap_or_default())?;
        let [base, ty] = [gep.gep_source_type(), gep.gep_result_type()].map(|pointee| {
            let pointee = self.ty(pointee)?;
            Ok(self.typed_pointer(class, pointee))
        });
        let op =
            if gep.gep_flags().contains(GepFlags::INBOUNDS) { Op::InBoundsPtrAccessChain } else { Op::PtrAccessChain };
        let mut operands = vec![op as u32, self.constant_as(gep.operand(0), base?)?];
        for index in gep.operands().skip(1) {
            operands.push(self.constant(index)?.id);
        }
        // Not shared with an equal chain, which may have other flags.
        let result = self.fresh_value(ty?);
        self.out.globals.push_parts(Op::SpecConstantOp, &[result.ty, result.id], &operands);
        self.references.mark_special(result.id);
        self.mark_flags(gep, result.id);
        Ok(result)
    }

    fn function_pointer(&mut self, function: Value<'c>) -> Result<Operand> {
        let what = format_args!("the address of {function}");
        self.features.need(Capability::FunctionPointersINTEL, what)?;
        let class = self.storage_class(function.ty().address_space().unwrap_or_default())?;
        let signature = self.signature(function.as_function().ok_or_else(|| not_legal(what))?)?;
        let ty = self.typed_pointer(class, signature.ty);
        self.references.note(signature.id);
        let result = self.declare_constant(Op::ConstantFunctionPointerINTEL, ty, &[signature.id]);
        self.references.mark_special(result.id);
        Ok(result)
    }
}

/// A number as SPIR-V's literals have it: the lowest word first, and the spare bits zero.
pub fn literal(number: Value<'_>) -> Result<Words> {
    let (words, width) =
        number.words().zip(number.ty().width()).ok_or_else(|| Error::invalid("expected a constant"))?;
    Ok(words.iter().flat_map(|word| [*word as u32, (word >> 32) as u32]).take(width.div_ceil(32) as usize).collect())
}
