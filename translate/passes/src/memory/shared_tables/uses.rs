//! Where the addresses of tables go within functions.

use common::{Error, Result};
use llvm::{AddressSpace, Global, Opcode, Type, Use, Value};
use rustc_hash::FxHashSet;

use crate::edit::{called_intrinsic, reaches_program, redeclare};

#[derive(Default)]
pub(super) struct Uses<'c> {
    /// The offsets, casts, phis and selects of the addresses.
    derived: Vec<Step<'c>>,
    /// The loads from them, and the calls that copy from them.
    reads: Vec<Value<'c>>,
    /// Every other use.
    escapes: Vec<Step<'c>>,
}

/// A use of an address that comes from a table.
#[derive(Clone, Copy)]
struct Step<'c> {
    table: Global<'c>,
    at: Use<'c>,
}

impl<'c> Uses<'c> {
    pub(super) fn of(tables: &[Global<'c>]) -> Self {
        let (mut uses, mut seen) = (Self::default(), FxHashSet::default());
        let mut pending: Vec<_> = tables.iter().map(|table| (*table, **table)).collect();
        while let Some((table, address)) = pending.pop() {
            for at in address.uses().filter(|at| reaches_program(at.user)) {
                if derives(at) {
                    if seen.insert(at.user) {
                        uses.derived.push(Step { table, at });
                        pending.push((table, at.user));
                    }
                } else if reads(at) {
                    uses.reads.push(at.user);
                } else {
                    uses.escapes.push(Step { table, at });
                }
            }
        }
        uses
    }

    pub(super) fn has_escapes(&self) -> bool {
        !self.escapes.is_empty()
    }

    /// For tables that are not `constant`. No copy would see what is stored to another.
    pub(super) fn refuse_escapes(&self) -> Result<()> {
        let Some(step) = self.escapes.first() else { return Ok(()) };
        Err(step.refusal("may be written", "start it as null, and store the address from a kernel"))
    }

    /// Gives the addresses that are not generic the type of those of the copies, from which they now come.
    pub(super) fn move_to(self, pointer: Type<'c>, generic: AddressSpace) -> Result<()> {
        let is_specific = |address: Value<'c>| address.ty().address_space() != Some(generic);
        for step in self.derived.iter().filter(|step| is_specific(step.at.user)) {
            step.at.user.set_type(pointer);
        }
        let is_mixed = |step: &&Step<'c>| {
            let user = step.at.user;
            !user.is(Opcode::AddrSpaceCast) && user.operands().any(|at| at.ty().is_pointer() && at.ty() != user.ty())
        };
        let is_lost = |step: &&Step<'c>| is_specific(step.at.user.operand(step.at.index));
        if let Some(step) = self.derived.iter().find(is_mixed).or_else(|| self.escapes.iter().find(is_lost)) {
            return Err(step.refusal("must leave its address space", "use it through a generic pointer"));
        }
        for read in self.reads {
            read.set_metadata("invariant.load", None);
            if let Some(copy) = read.called_function() {
                redeclare(read, copy);
            }
        }
        for cast in self.derived.iter().map(|step| step.at.user).filter(|user| user.is(Opcode::AddrSpaceCast)) {
            if cast.ty() == cast.operand(0).ty() {
                cast.replace_and_erase(cast.operand(0));
            }
        }
        Ok(())
    }
}

impl Step<'_> {
    fn refusal(&self, fault: &str, help: &str) -> Error {
        let cause =
            format!("@{} starts with an address that differs for each work-group, and {fault}", self.table.name());
        let error = Error::unsupported(cause).with_help(help);
        match self.at.user.parent_function() {
            Some(function) => error.in_function(function.name()).at(self.at.user),
            None => error.at(*self.table),
        }
    }
}

fn derives(at: Use<'_>) -> bool {
    let is_cast = at.user.is(Opcode::AddrSpaceCast);
    at.user.is_instruction() && (is_cast || analysis::AddressSpaces::derives(at.user, at.index))
}

fn reads(at: Use<'_>) -> bool {
    let is_copy = matches!(called_intrinsic(at.user), Some("llvm.memcpy" | "llvm.memcpy.inline" | "llvm.memmove"));
    at.user.is(Opcode::Load) || is_copy && at.index == 1
}
