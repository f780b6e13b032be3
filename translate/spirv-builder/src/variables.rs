//! Variables, within the limits on their number.

use common::Result;
use rustc_hash::FxHashMap;
use spirv::{Op, StorageClass};
use spv::limits::{MOST_GLOBAL_VARIABLES, MOST_LOCAL_VARIABLES};

use crate::{Builder, Id, Instructions, Operand, Section, Words, past_limit};

/// A variable that is to be declared.
#[derive(Clone, Copy)]
pub struct Variable {
    /// The type of what it holds.
    pub content: Id,
    pub initializer: Option<Id>,
    /// Whether its address is an untyped pointer.
    pub is_untyped: bool,
}

impl Variable {
    fn push(self, instructions: &mut Instructions, class: StorageClass, address: Operand) {
        let (op, content) = match self.is_untyped {
            true => (Op::UntypedVariableKHR, Some(self.content)),
            false => (Op::Variable, None),
        };
        let operands: Words = [class as u32].into_iter().chain(content).chain(self.initializer).collect();
        instructions.push_value(op, address, &operands);
    }
}

#[derive(Default)]
pub(crate) struct Variables {
    globals: FxHashMap<Id, StorageClass>,
    /// Of all functions together.
    local_count: usize,
}

impl Variables {
    /// `None` for an id that is no global variable.
    pub fn class(&self, id: Id) -> Option<StorageClass> {
        self.globals.get(&id).copied()
    }
}

impl Builder<'_> {
    pub fn global_variable(&mut self, class: StorageClass, variable: Variable) -> Result<Operand> {
        admit(self.variables.globals.len(), MOST_GLOBAL_VARIABLES, "global variables in a module")?;
        let address = self.fresh_address(class, variable);
        variable.push(self.section(Section::Globals), class, address);
        self.variables.globals.insert(address.id, class);
        self.references.mark_special(address.id);
        Ok(address)
    }

    /// `code` must end among the variables that open a function's first block.
    pub fn local_variable(&mut self, code: &mut Instructions, variable: Variable) -> Result<Operand> {
        admit(self.variables.local_count, MOST_LOCAL_VARIABLES, "local variables in a module")?;
        self.variables.local_count += 1;
        let address = self.fresh_address(StorageClass::Function, variable);
        variable.push(code, StorageClass::Function, address);
        Ok(address)
    }

    fn fresh_address(&mut self, class: StorageClass, variable: Variable) -> Operand {
        let ty =
            if variable.is_untyped { self.untyped_pointer(class) } else { self.typed_pointer(class, variable.content) };
        self.fresh_value(ty)
    }
}

fn admit(count: usize, limit: usize, what: &str) -> Result<()> {
    if count < limit { Ok(()) } else { Err(past_limit(limit, what, "gather them in arrays")) }
}
