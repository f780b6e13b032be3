//! Branches, calls and returns.

use common::Result;
use llvm::{Nvptx, Opcode, Value};
use ptx_text::{Class, Operand, Type};

use super::{Site, scopes::Name};
use crate::{invalid, signature::Passing};

impl<'t, 'c> Site<'_, 't, 'c> {
    /// What follows a terminator starts a block, which only a label can make reachable.
    pub fn end_block(&self) {
        self.body.continue_in(self.body.function.append_block());
    }

    fn name(&self, index: usize) -> Result<&'t str> {
        match self.operand(index)? {
            Operand::Name { name, offset: 0 } => Ok(name),
            _ => Err(invalid("expected a name")),
        }
    }

    pub fn jump(&self) -> Result<()> {
        self.branch(self.body.scopes.label(self.name(0)?)?);
        self.end_block();
        Ok(())
    }

    /// An index past the list is undefined. It traps.
    pub fn jump_by_index(&self) -> Result<()> {
        let Some(Name::Labels(labels)) = self.body.find(self.name(1)?) else {
            return Err(invalid("expected a list of branch targets"));
        };
        let (index, beyond) = (self.read(0, Type::B32)?, self.body.function.append_block());
        let switch = self.switch(index, beyond);
        for (label, number) in labels.iter().zip(0..) {
            switch.add_case(index.ty().const_int(number), self.body.scopes.label(label)?);
        }
        self.body.continue_in(beyond);
        self.stop("llvm.trap");
        Ok(())
    }

    /// Calls an intrinsic that never returns.
    pub fn stop(&self, intrinsic: &str) {
        self.mark(self.intrinsic(intrinsic, &[], &[]));
        self.unreachable();
        self.end_block();
    }

    pub fn leave(&self) -> Result<()> {
        self.body.ret()?;
        self.end_block();
        Ok(())
    }

    /// Builds code that runs only if a condition holds.
    pub fn when(&self, condition: Value<'c>, build: impl FnOnce() -> Result<()>) -> Result<()> {
        let (guarded, after) = (self.body.function.append_block(), self.body.function.append_block());
        self.branch_if(condition, guarded, after);
        self.body.continue_in(guarded);
        build()?;
        self.branch(after);
        self.body.continue_in(after);
        Ok(())
    }

    /// Builds a loop that takes `step` from one state to the next, for each index below `count`. Gives the last state.
    ///
    /// It counts down, since PoCL mishandles loops that count up to a bound that all threads share.
    pub fn repeat(
        &self,
        count: u32,
        initial: &[Value<'c>],
        step: impl FnOnce(Value<'c>, &[Value<'c>]) -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        let (before, head, after) =
            (self.block(), self.body.function.append_block(), self.body.function.append_block());
        self.branch(head);
        self.body.continue_in(head);
        let count = self.context().const_i32(count);
        let (left, state): (_, Vec<_>) = (self.phi(count.ty()), initial.iter().map(|at| self.phi(at.ty())).collect());
        let next = step(self.sub(count, left), &state);
        let fewer = self.by(Opcode::Sub, left, 1u32);
        for ((phi, first), next) in state.iter().zip(initial).zip(&next).chain([((&left, &count), &fewer)]) {
            phi.add_incoming(*first, before);
            phi.add_incoming(*next, self.block());
        }
        self.branch_if(self.is(fewer, llvm::IntPredicate::Ne, 0u32), head, after);
        self.body.continue_in(after);
        next
    }

    /// The list at an operand, if one stands there.
    fn list(&self, index: usize) -> Result<Option<&[Operand<'t>]>> {
        if !matches!(self.instruction.operands.get(index), Some(Operand::List(_))) {
            return Ok(None);
        }
        Ok(if let Operand::List(members) = self.operand(index)? { Some(members) } else { None })
    }

    /// `call (result), callee, (arguments), prototype`, in which only the callee is always there.
    pub fn call_function(&self) -> Result<()> {
        let results = self.list(0)?;
        let callee_index = usize::from(results.is_some());
        let (name, arguments) = (self.name(callee_index)?, self.list(callee_index + 1)?);
        let (callee, convention) = match (self.body.find(name), self.body.symbols.function(name)) {
            (Some(Name::Register(_)), _) => {
                let prototype = self.name(callee_index + 1 + usize::from(arguments.is_some()))?;
                let Some(Name::Prototype(convention)) = self.body.find(prototype) else {
                    return Err(invalid(format!("{prototype} is no prototype")));
                };
                let address = self.read(callee_index, Type::B64)?;
                (self.cast(Opcode::IntToPtr, address, self.context().pointer(Nvptx::GENERIC)), convention)
            }
            (_, Some(callee)) if callee.function.calling_convention() == llvm::CallingConvention::C => {
                (*callee.function, callee.convention.clone())
            }
            _ => return Err(invalid(format!("{name} is no function that can be called"))),
        };
        let (results, arguments) = (results.unwrap_or_default(), arguments.unwrap_or_default());
        if arguments.len() != convention.parameters.len() || results.len() != usize::from(convention.result.is_some()) {
            return Err(invalid("the call and its callee differ in the number of arguments or results"));
        }

        let mut values = Vec::new();
        if let (Some(passing @ Passing::Array { .. }), [result]) = (convention.result, results) {
            values.push(self.argument(result, passing)?);
        }
        for (argument, passing) in arguments.iter().zip(&convention.parameters) {
            values.push(self.argument(argument, *passing)?);
        }
        let call = self.mark(self.call_indirect(convention.function_type(self.context()), callee, &values));
        convention.describe(call);
        if let (Some(Passing::Scalar { width }), [result]) = (convention.result, results) {
            match self.parameter_block(result, width.div_ceil(8).into())? {
                Some(address) => _ = self.store(call, address, address.alignment()),
                None => self.body.write(result, call, false)?,
            }
        }
        Ok(())
    }

    fn argument(&self, operand: &Operand<'t>, passing: Passing) -> Result<Value<'c>> {
        match passing {
            Passing::Scalar { width } => match self.parameter_block(operand, width.div_ceil(8).into())? {
                Some(address) => Ok(self.load(self.context().int(width), address, address.alignment())),
                None if width == 1 => self.body.read(operand, Type::PREDICATE),
                None => self.body.read(operand, Type::new(Class::Bits, width)),
            },
            Passing::Array { size, alignment } => {
                let address = self.parameter_block(operand, size)?;
                let address = address.ok_or_else(|| invalid("an array is passed in a .param variable"))?;
                address.set_alignment(address.alignment().max(alignment));
                Ok(address)
            }
        }
    }

    /// The `.param` variable that an operand names, if it names one.
    fn parameter_block(&self, operand: &Operand<'t>, wanted: u64) -> Result<Option<Value<'c>>> {
        let Operand::Name { name, offset: 0 } = *operand else { return Ok(None) };
        match self.body.find(name) {
            Some(Name::Parameter { address, size }) if size == wanted => Ok(Some(address)),
            Some(Name::Parameter { size, .. }) => {
                Err(invalid(format!("{name} has {size} bytes, and the callee declares {wanted}")))
            }
            _ => Ok(None),
        }
    }
}
