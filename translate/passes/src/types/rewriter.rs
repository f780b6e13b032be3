//! Rewrites a function one instruction at a time, and keeps the parts of each illegal value.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use common::{Error, Result};
use llvm::{Builder, Function, Opcode, Value};
use rustc_hash::FxHashMap;

use super::{legality::Types, scalars::Helpers};
use crate::{control_flow::order_function, edit::Growth};

/// The legal values that stand for one value. A value of a legal type is its own only part.
pub type Parts<'c> = Rc<[Value<'c>]>;

pub struct Rewriter<'a, 'c> {
    pub types: &'a Types<'c>,
    pub builder: &'a Builder<'c>,
    /// `None` in an initialiser, which can call nothing.
    pub helpers: Option<&'a Helpers<'a, 'c>>,
    pub known: RefCell<FxHashMap<Value<'c>, Parts<'c>>>,
    /// How many constants enclose the one in hand.
    pub depth: Cell<u32>,
}

/// Rewrites the body of `function`, and moves it to `successor` if the signature changes.
pub fn rewrite_body<'c>(
    types: &Types<'c>,
    helpers: &Helpers<'_, 'c>,
    growth: &Growth,
    function: Function<'c>,
    successor: Option<Function<'c>>,
) -> Result<()> {
    // Only a phi then comes before what it uses.
    order_function(function);
    let instructions: Vec<_> = function.instructions().collect();
    let Some(first) = instructions.first() else { return Ok(()) };
    let builder = Builder::before(*first);
    let rewriter = Rewriter::new(types, &builder, Some(helpers));
    if let Some(successor) = successor {
        successor.take_body(function);
        rewriter.receive_parameters(function, successor);
    }

    let (mut old, mut new) = (Vec::new(), Vec::new());
    for instruction in instructions.into_iter().filter(|instruction| !types.accepts(*instruction)) {
        let start = instruction.previous();
        builder.position_before(instruction);
        let lowered = growth.admit_replacement().and_then(|()| rewriter.lower(instruction));
        let parts = lowered.map_err(|error| error.at(instruction))?;
        if instruction.has_uses() {
            let built = std::iter::successors(instruction.previous(), |later| later.previous());
            let from = new.len();
            new.extend(built.take_while(|earlier| Some(*earlier) != start));
            new[from..].reverse();
        }
        if instruction.ty().is_void() {
            instruction.erase();
        } else {
            rewriter.define(instruction, parts);
            old.push(instruction);
        }
    }
    for phi in old.iter().filter(|instruction| instruction.is(Opcode::Phi)) {
        rewriter.complete_phi(*phi).map_err(|error| error.at(phi))?;
    }
    old.into_iter().rev().for_each(Value::erase);
    // Every part was computed, though often only some are wanted.
    let is_dead = |value: &Value<'c>| !value.has_uses() && !value.may_have_side_effects();
    new.into_iter().rev().filter(is_dead).for_each(Value::erase);
    Ok(())
}

impl<'a, 'c> Rewriter<'a, 'c> {
    pub fn new(types: &'a Types<'c>, builder: &'a Builder<'c>, helpers: Option<&'a Helpers<'a, 'c>>) -> Self {
        Self { types, builder, helpers, known: RefCell::default(), depth: Cell::new(0) }
    }

    pub fn parts(&self, value: Value<'c>) -> Result<Parts<'c>> {
        // Only an initialiser can hide something illegal in a value of a legal type.
        if self.helpers.is_some() && self.types.is_legal(value.ty()) {
            return Ok([value].into());
        }
        if let Some(parts) = self.known.borrow().get(&value) {
            return Ok(parts.clone());
        }
        assert!(value.is_constant(), "a value is used before it is rewritten");
        self.constant(value)
    }

    /// The only part of an aggregate, or of a value of a legal type.
    pub fn single(&self, value: Value<'c>) -> Result<Value<'c>> {
        Ok(self.parts(value)?[0])
    }

    /// Makes `parts` stand for an instruction or an argument.
    pub fn define(&self, old: Value<'c>, parts: Parts<'c>) {
        if let [only] = *parts
            && !only.is_constant()
            && only.name_bytes().is_empty()
        {
            only.take_name(old);
        }
        if self.types.is_legal(old.ty()) {
            old.replace_uses_with(parts[0]);
        } else {
            self.known.borrow_mut().insert(old, parts);
        }
    }

    /// Builds what an instruction or a constant expression does, and gives the parts of its result.
    pub fn lower(&self, operation: Value<'c>) -> Result<Parts<'c>> {
        use Opcode::*;
        operation.operands().chain([operation]).try_for_each(|value| self.types.check_splittable(value.ty()))?;
        match operation.opcode() {
            Some(Phi) => self.begin_phi(operation),
            Some(Select) if !operation.operand(0).ty().is_vector() => self.select(operation),
            Some(BitCast) => self.bitcast(operation),
            Some(ExtractElement) => self.extract_element(operation),
            Some(InsertElement) => self.insert_element(operation),
            Some(ShuffleVector) if operation.is_instruction() => self.shuffle(operation),
            Some(ExtractValue) => self.extract_value(operation),
            Some(InsertValue) => self.insert_value(operation),
            Some(Alloca) => self.alloca(operation),
            Some(Load) => self.load(operation),
            Some(Store) => self.store(operation),
            Some(Call) => self.call(operation),
            Some(Ret) => Ok([self.builder.ret(Some(self.encoded(operation.operand(0))?))].into()),
            Some(Switch) => self.switch(operation),
            Some(Select | ICmp | FCmp | FNeg | GetElementPtr) => self.each_lane(operation),
            Some(opcode) if opcode.is_binary() || opcode.is_cast() => self.each_lane(operation),
            _ => Err(self.indivisible(operation)),
        }
    }

    /// The error for an operation that cannot be done a part at a time.
    pub fn indivisible(&self, operation: Value<'c>) -> Error {
        let mut types = operation.operands().chain([operation]).map(Value::ty);
        let ty = types.find(|ty| !self.types.is_legal(*ty)).or(operation.accessed_type()).unwrap_or(operation.ty());
        Error::unsupported(format!(
            "{} has no type {ty}, and this operation cannot be split into smaller ones",
            self.types.name
        ))
        .with_help("use integers of 8, 16, 32 or 64 bits, and vectors of 2, 3, 4, 8 or 16 numbers")
    }

    fn begin_phi(&self, phi: Value<'c>) -> Result<Parts<'c>> {
        let shapes = self.parts(phi.ty().poison())?;
        Ok(shapes.iter().map(|shape| with_flags(self.builder.phi(shape.ty()), phi)).collect())
    }

    fn complete_phi(&self, phi: Value<'c>) -> Result<()> {
        let phis = self.parts(phi)?;
        for (value, from) in phi.incoming() {
            from.terminator().inspect(|end| self.builder.position_before(*end));
            phis.iter().zip(&*self.parts(value)?).for_each(|(phi, part)| phi.add_incoming(*part, from));
        }
        Ok(())
    }

    fn select(&self, select: Value<'c>) -> Result<Parts<'c>> {
        let (yes, no) = (self.parts(select.operand(1))?, self.parts(select.operand(2))?);
        let choose = |(yes, no)| with_flags(self.builder.select(select.operand(0), yes, no), select);
        Ok(yes.iter().copied().zip(no.iter().copied()).map(choose).collect())
    }
}

/// Gives what was just built the flags of the operation that it does on one lane.
pub fn with_flags<'c>(new: Value<'c>, old: Value<'c>) -> Value<'c> {
    if new.opcode() == old.opcode() {
        new.copy_flags_from(old);
    }
    new
}
