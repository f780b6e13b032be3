//! One instruction, as the function that gives its meaning sees it.

use std::{cell::Cell, ops::Deref};

use common::Result;
use llvm::{AddressSpace, Builder, IntPredicate, Opcode, Value};
use ptx_text::{Class, Instruction, Operand, Type};

use super::Body;
use crate::{LINE, invalid, uncovered};

/// A builder that knows the instruction.
///
/// Asking for a modifier or an operand marks it as understood. One that is left unmarked is an error, so no form of an
/// instruction is taken for another.
pub struct Site<'b, 't, 'c> {
    pub(super) body: &'b Body<'b, 't, 'c>,
    pub(super) instruction: &'b Instruction<'t>,
    understood_modifiers: Cell<u64>,
    understood_operands: Cell<u64>,
}

impl<'c> Deref for Site<'_, '_, 'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        &self.body.builder
    }
}

fn bit(index: usize) -> u64 {
    1u64.checked_shl(index as u32).unwrap_or(0)
}

impl<'b, 't, 'c> Site<'b, 't, 'c> {
    pub(super) fn new(body: &'b Body<'b, 't, 'c>, instruction: &'b Instruction<'t>) -> Self {
        Self { body, instruction, understood_modifiers: Cell::new(0), understood_operands: Cell::new(0) }
    }

    pub(super) fn finish(&self) -> Result<()> {
        if let Some((_, modifier)) = self.modifiers().next() {
            return Err(uncovered(format!("`{}` with `.{modifier}`", self.opcode())));
        }
        match (0..self.operand_count()).find(|index| self.understood_operands.get() & bit(*index) == 0) {
            Some(_) => Err(uncovered(format!("`{}` with {} operands", self.opcode(), self.operand_count()))),
            None => Ok(()),
        }
    }

    pub fn opcode(&self) -> &'t str {
        self.instruction.opcode
    }

    pub fn is_in_kernel(&self) -> bool {
        self.body.function.calling_convention() == llvm::CallingConvention::PTX_KERNEL
    }

    /// Notes the line on an instruction that can fail when it runs.
    pub fn mark(&self, instruction: Value<'c>) -> Value<'c> {
        let context = self.context();
        if self.body.convention.is_some() {
            instruction.set_metadata(LINE, context.md_node(&[context.md_i32(self.instruction.line as u32)]));
        }
        instruction
    }

    // Modifiers.

    /// Those not yet understood, each with its position.
    fn modifiers(&self) -> impl Iterator<Item = (usize, &'t str)> {
        let all = self.instruction.modifiers.iter().copied().enumerate();
        all.filter(|(index, _)| self.understood_modifiers.get() & bit(*index) == 0)
    }

    /// Takes the first modifier that `read` knows.
    pub fn take<T>(&self, read: impl Fn(&'t str) -> Option<T>) -> Option<T> {
        let (index, meaning) = self.modifiers().find_map(|(index, text)| Some((index, read(text)?)))?;
        self.understood_modifiers.set(self.understood_modifiers.get() | bit(index));
        Some(meaning)
    }

    pub fn has(&self, modifier: &str) -> bool {
        self.one_of(&[modifier]).is_some()
    }

    pub fn one_of(&self, modifiers: &[&str]) -> Option<&'t str> {
        self.take(|text| modifiers.contains(&text).then_some(text))
    }

    pub fn lookup<T: Copy>(&self, table: &[(&str, T)]) -> Option<T> {
        self.take(|text| table.iter().find(|row| row.0 == text).map(|row| row.1))
    }

    /// The error for an instruction that lacks a modifier, or has a type that it cannot have.
    pub fn no_such_form(&self) -> common::Error {
        uncovered(format!("this form of `{}`", self.opcode()))
    }

    pub fn require<T>(&self, modifier: Option<T>) -> Result<T> {
        modifier.ok_or_else(|| self.no_such_form())
    }

    /// Takes the next type.
    pub fn ty(&self) -> Result<Type> {
        self.require(self.take(Type::parse))
    }

    /// Takes the next type, which must be a plain integer.
    pub fn integer_type(&self) -> Result<Type> {
        self.require(Some(self.ty()?).filter(|ty| !ty.is_float() && ty.lanes == 1 && (8..=64).contains(&ty.width)))
    }

    /// Whether the last type is a floating-point one. Nothing is taken.
    pub fn works_on_floats(&self) -> bool {
        self.instruction.modifiers.iter().rev().find_map(|text| Type::parse(text)).is_some_and(Type::is_float)
    }

    // Operands.

    pub fn operand_count(&self) -> usize {
        self.instruction.operands.len()
    }

    pub fn operand(&self, index: usize) -> Result<&'b Operand<'t>> {
        self.understood_operands.set(self.understood_operands.get() | bit(index));
        self.instruction.operands.get(index).ok_or_else(|| invalid("the instruction lacks an operand"))
    }

    /// A packed type is an integer.
    pub fn llvm_type(&self, ty: Type) -> llvm::Type<'c> {
        let context = self.context();
        match (ty.class, ty.lanes) {
            (Class::BFloat, 1) => context.bfloat(),
            (Class::Float, 1) => context.float(ty.width).expect("PTX has no other widths"),
            _ => context.int(ty.bits()),
        }
    }

    pub fn value(&self, operand: &Operand<'t>, ty: Type) -> Result<Value<'c>> {
        Ok(self.bitcast(self.body.read(operand, ty)?, self.llvm_type(ty)))
    }

    pub fn read(&self, index: usize, ty: Type) -> Result<Value<'c>> {
        self.value(self.operand(index)?, ty)
    }

    /// The operands that follow the destination.
    pub fn sources<const N: usize>(&self, ty: Type) -> Result<[Value<'c>; N]> {
        let values = (1..=N).map(|index| self.read(index, ty)).collect::<Result<Vec<_>>>()?;
        Ok(std::array::from_fn(|index| values[index]))
    }

    pub fn assign(&self, operand: &Operand<'t>, value: Value<'c>, is_signed: bool) -> Result<()> {
        self.body.write(operand, self.bits(value), is_signed)
    }

    /// Writes the first operand.
    pub fn set(&self, value: Value<'c>) -> Result<()> {
        self.assign(self.operand(0)?, value, false)
    }

    /// Writes a first operand of the form `d` or `d|p`.
    pub fn set_pair(&self, first: Value<'c>, second: impl FnOnce() -> Value<'c>) -> Result<()> {
        let Operand::Pair(pair) = self.operand(0)? else { return self.set(first) };
        self.assign(&pair[0], first, false)?;
        self.assign(&pair[1], second(), false)
    }

    pub fn pointer(&self, index: usize, address_space: AddressSpace, length: u64) -> Result<Value<'c>> {
        self.body.pointer(self.operand(index)?, address_space, length)
    }

    /// The registers of a list in braces. One register may stand without them.
    pub fn registers(&self, index: usize) -> Result<&'b [Operand<'t>]> {
        Ok(match self.operand(index)? {
            Operand::Vector(registers) => registers,
            single => std::slice::from_ref(single),
        })
    }

    pub fn keeps_tiles(&self) -> bool {
        self.body.symbols.keeps_tiles
    }

    /// The place of the carry flag.
    pub fn carry(&self) -> Value<'c> {
        let place = self.body.carry.get().unwrap_or_else(|| self.body.alloca(self.context().bool()));
        self.body.carry.set(Some(place));
        place
    }

    // Shorthands.

    /// A number as an integer of the same width.
    pub fn bits(&self, value: Value<'c>) -> Value<'c> {
        self.bitcast(value, self.context().int(value.ty().width().expect("a number")))
    }

    pub fn to_width(&self, value: Value<'c>, width: u32, is_signed: bool) -> Value<'c> {
        self.resize(value, self.context().int(width), is_signed)
    }

    /// Applies an operator to an integer and a constant.
    pub fn by(&self, opcode: Opcode, value: Value<'c>, constant: impl Into<u64>) -> Value<'c> {
        self.binary(opcode, value, value.ty().const_int(constant.into()))
    }

    pub fn is(&self, value: Value<'c>, predicate: IntPredicate, constant: impl Into<u64>) -> Value<'c> {
        self.icmp(predicate, value, value.ty().const_int(constant.into()))
    }

    pub fn module(&self) -> &llvm::Module<'c> {
        self.body.symbols.module
    }

    /// Calls one of NVVM's intrinsics that is not overloaded.
    pub fn nvvm(&self, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
        self.mark(self.intrinsic(&format!("llvm.nvvm.{name}"), &[], arguments))
    }

    pub fn int(&self, number: u32) -> Value<'c> {
        self.context().const_i32(number)
    }

    /// Calls an intrinsic that is overloaded on its first argument's type alone.
    pub fn apply(&self, intrinsic: &str, arguments: &[Value<'c>]) -> Value<'c> {
        self.intrinsic(intrinsic, &[arguments[0].ty()], arguments)
    }

    /// One of the equal parts of an integer, the lowest being 0.
    pub fn part(&self, whole: Value<'c>, index: u32, width: u32) -> Value<'c> {
        let shifted = if index == 0 { whole } else { self.by(Opcode::LShr, whole, index * width) };
        self.to_width(shifted, width, false)
    }

    /// The integer that has these parts, the lowest first.
    pub fn join(&self, parts: &[Value<'c>]) -> Value<'c> {
        let width = parts[0].ty().width().expect("a number");
        let widened = |part| self.to_width(self.bits(part), width * parts.len() as u32, false);
        let mut whole = widened(parts[0]);
        for (part, index) in parts.iter().zip(0..).skip(1) {
            whole = self.or(whole, self.by(Opcode::Shl, widened(*part), index * width));
        }
        whole
    }

    /// The lanes of a value of this type, the lowest first. A plain type has one.
    pub fn lanes(&self, value: Value<'c>, ty: Type) -> Vec<Value<'c>> {
        if ty.lanes == 1 {
            return vec![value];
        }
        (0..ty.lanes).map(|lane| self.bitcast(self.part(value, lane, ty.width), self.llvm_type(ty.lane()))).collect()
    }

    /// Sets the destination to what `compute` makes of the sources, lane by lane.
    pub fn set_by_lane<const N: usize>(
        &self,
        ty: Type,
        compute: impl Fn([Value<'c>; N]) -> Result<Value<'c>>,
    ) -> Result<()> {
        let sources = self.sources::<N>(ty)?.map(|source| self.lanes(source, ty));
        let results = (0..ty.lanes as usize).map(|lane| compute(sources.each_ref().map(|lanes| lanes[lane])));
        self.set(self.join(&results.collect::<Result<Vec<_>>>()?))
    }
}
