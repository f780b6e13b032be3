//! Reads and writes operands, as bits.

use common::Result;
use llvm::{AddressSpace, Builder, Nvptx, Opcode, Value};
use ptx_text::{Operand, Type};

use super::{Body, scopes::Name};
use crate::{ADDRESS, instructions::special_register, invalid};

/// The pointer for an address of any width.
pub fn as_pointer<'c>(builder: &Builder<'c>, address: Value<'c>, address_space: AddressSpace) -> Value<'c> {
    let context = builder.context();
    let address = builder.resize(address, context.int(64), false);
    let pointer = builder.cast(Opcode::IntToPtr, address, context.pointer(address_space));
    if pointer.is_instruction() {
        pointer.set_metadata(ADDRESS, context.md_node(&[]));
    }
    pointer
}

impl<'t, 'c> Body<'_, 't, 'c> {
    pub(super) fn find(&self, name: &'t str) -> Option<Name<'t, 'c>> {
        let in_module = || match self.symbols.variable(name) {
            Some(variable) => Some(*variable),
            None => self.symbols.function(name).map(|callee| *callee.function),
        };
        self.scopes.find(name, |ty| self.alloca(ty)).or_else(|| in_module().map(Name::Variable))
    }

    /// A register's bits, or a variable's address in its own state space.
    pub(super) fn value_of(&self, name: &'t str) -> Result<Value<'c>> {
        let (builder, context) = (&self.builder, self.builder.context());
        let pointer = match self.find(name) {
            Some(Name::Register(place)) => return Ok(builder.load(place.allocated_type(), place, place.alignment())),
            Some(Name::Local(address) | Name::Parameter { address, .. }) => self.as_local(address),
            Some(Name::Variable(address)) => address,
            Some(Name::Prototype(_) | Name::Labels(_)) => return Err(invalid(format!("{name} has no value"))),
            None => return special_register(self.symbols.module, builder, name),
        };
        Ok(builder.cast(Opcode::PtrToInt, pointer, context.int(64)))
    }

    fn as_local(&self, address: Value<'c>) -> Value<'c> {
        self.builder.cast(Opcode::AddrSpaceCast, address, self.builder.context().pointer(Nvptx::LOCAL))
    }

    pub(super) fn read_predicate(&self, name: &'t str) -> Result<Value<'c>> {
        let value = self.value_of(name)?;
        if value.ty().is_bool() { Ok(value) } else { Err(invalid(format!("{name} is no predicate"))) }
    }

    /// A register that is wider than the type gives its low bits.
    pub(super) fn read(&self, operand: &Operand<'t>, ty: Type) -> Result<Value<'c>> {
        let (builder, int) = (&self.builder, self.builder.context().int(ty.bits()));
        match *operand {
            Operand::Name { name, .. } if ty == Type::PREDICATE => self.read_predicate(name),
            Operand::Negated(name) if ty == Type::PREDICATE => Ok(builder.not(self.read_predicate(name)?)),
            Operand::Name { name, offset } => {
                let value = self.value_of(name)?;
                if value.ty().int_width() < Some(ty.bits()) {
                    return Err(invalid(format!("{name} has fewer than {} bits", ty.bits())));
                }
                let value = builder.resize(value, int, false);
                Ok(if offset == 0 { value } else { builder.add(value, int.const_signed(offset)) })
            }
            Operand::Literal(literal) => match literal.bits(ty) {
                Some(bits) => Ok(int.const_int(bits)),
                None => Err(invalid("a literal does not suit the instruction's type")),
            },
            _ => Err(invalid("expected a register or a number")),
        }
    }

    /// A register that is wider than the value gets it extended.
    pub(super) fn write(&self, operand: &Operand<'t>, bits: Value<'c>, is_signed: bool) -> Result<()> {
        let name = match *operand {
            Operand::Sink => return Ok(()),
            Operand::Name { name, offset: 0 } => name,
            _ => return Err(invalid("expected a register to write")),
        };
        let Some(Name::Register(place)) = self.find(name) else {
            return Err(invalid(format!("{name} is no register")));
        };
        let ty = place.allocated_type();
        if ty.int_width() < bits.ty().int_width() || ty.is_bool() != bits.ty().is_bool() {
            return Err(invalid(format!("{name} cannot hold the result")));
        }
        let mut value = self.builder.resize(bits, ty, is_signed);
        if let Some(guard) = self.guard.get() {
            value = self.builder.select(guard, value, self.builder.load(ty, place, place.alignment()));
        }
        self.builder.store(value, place, place.alignment());
        Ok(())
    }

    /// The pointer for an access of `length` bytes. A variable that is named is addressed in its own space.
    pub(super) fn pointer(&self, operand: &Operand<'t>, address_space: AddressSpace, length: u64) -> Result<Value<'c>> {
        let (builder, context) = (&self.builder, self.builder.context());
        let Operand::Memory { base, offset } = *operand else { return Err(invalid("expected an address in brackets")) };
        let displacement = context.int(64).const_signed(offset);
        let address = match (base, base.and_then(|name| self.find(name))) {
            (Some(name), Some(Name::Parameter { address, size })) => {
                if u64::try_from(offset).ok().is_none_or(|offset| offset + length > size) {
                    return Err(invalid(format!("the access is not within the {size} bytes of {name}")));
                }
                return Ok(builder.offset(address, displacement));
            }
            (_, Some(Name::Local(address))) => return Ok(builder.offset(self.as_local(address), displacement)),
            (_, Some(Name::Variable(address))) => return Ok(builder.offset(address, displacement)),
            (Some(name), _) => {
                // The sum wraps at the register's width.
                let base = self.value_of(name)?;
                if offset == 0 { base } else { builder.add(base, base.ty().const_signed(offset)) }
            }
            (None, _) => displacement,
        };
        Ok(as_pointer(builder, address, address_space))
    }
}
