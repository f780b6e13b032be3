//! Which flat pointers are known to point into one address space.
//!
//! Facts flow forwards from casts, `alloca`s and kernel parameters, through address arithmetic, phis and selects, and
//! through the parameters and results of closed functions. Each value changes at most twice, so the time is linear.

use llvm::{AddressSpace, Function, Module, Opcode, Place, Spir, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// A pointer, then each one that it is an offset from or a cast of. Only the nearest few, so that the time is linear.
pub fn origins(pointer: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    const LONGEST_TRAIL: usize = 32;
    let is_derived = |pointer: Value<'_>| pointer.is(Opcode::GetElementPtr) || pointer.is(Opcode::AddrSpaceCast);
    std::iter::successors(Some(pointer), move |at| is_derived(*at).then(|| at.operand(0))).take(LONGEST_TRAIL)
}

pub struct AddressSpaces<'c> {
    flat: AddressSpace,
    closed: FxHashSet<Function<'c>>,
    /// A function stands for its result. A value that is absent has been nothing but null so far.
    spaces: FxHashMap<Value<'c>, AddressSpace>,
    pending: Vec<Value<'c>>,
}

impl<'c> AddressSpaces<'c> {
    /// Looks at the pointers whose type has the address space `flat`.
    pub fn infer(module: &Module<'c>, flat: AddressSpace) -> Self {
        let closed = module.definitions().filter(|function| crate::is_closed(*function)).collect();
        let mut this = Self { flat, closed, spaces: FxHashMap::default(), pending: Vec::new() };
        module.functions().for_each(|function| this.seed(function));
        while let Some(value) = this.pending.pop() {
            let space = this.spaces[&value];
            match value.as_function() {
                Some(function) => function.calls().into_iter().for_each(|call| this.raise(call, space)),
                None => value.uses().for_each(|at| this.flow(at.user, at.index, space)),
            }
        }
        this
    }

    /// The one space of an instruction, a parameter or a function's result, if it is known and is not the flat one.
    pub fn of(&self, value: Value<'c>) -> Option<AddressSpace> {
        self.spaces.get(&value).copied().filter(|space| *space != self.flat)
    }

    /// Whether an operand is the pointer from which an instruction's own pointer is derived.
    pub fn derives(instruction: Value<'c>, index: usize) -> bool {
        instruction.ty().is_pointer()
            && match instruction.opcode() {
                Some(Opcode::GetElementPtr | Opcode::Freeze) => index == 0,
                Some(Opcode::Select) => index > 0,
                Some(Opcode::Phi) => true,
                _ => false,
            }
    }

    fn is_flat(&self, value: Value<'c>) -> bool {
        value.ty().address_space() == Some(self.flat)
    }

    fn closed_callee(&self, call: Value<'c>) -> Option<Function<'c>> {
        call.called_function().filter(|callee| self.closed.contains(callee))
    }

    fn seed(&mut self, function: Function<'c>) {
        for (index, parameter) in function.parameters().enumerate() {
            match self.is_flat(parameter) {
                true if function.has_attribute(Place::Parameter(index), "byval") => {
                    self.raise(parameter, Spir::PRIVATE);
                }
                true if function.is_kernel() && self.flat == Spir::GENERIC => self.raise(parameter, Spir::GLOBAL),
                true if !self.closed.contains(&function) => self.raise(parameter, self.flat),
                _ => {}
            }
        }
        for instruction in function.instructions() {
            for (index, operand) in instruction.operands().enumerate() {
                // An offset from null is a number, which only a flat pointer is sure to hold.
                let is_nothing = operand.is_undefined() || operand.kind() == ValueKind::Null;
                if operand.is_constant()
                    && self.is_flat(operand)
                    && (!is_nothing || instruction.is(Opcode::GetElementPtr))
                {
                    self.flow(instruction, index, self.flat);
                }
            }
            if !self.is_flat(instruction) {
                continue;
            }
            let source = match instruction.opcode() {
                Some(Opcode::Alloca) => Some(Spir::PRIVATE),
                Some(Opcode::AddrSpaceCast) => instruction.operand(0).ty().address_space(),
                Some(Opcode::GetElementPtr | Opcode::Freeze | Opcode::Select | Opcode::Phi) => continue,
                _ if self.closed_callee(instruction).is_some() => continue,
                _ => None,
            };
            self.raise(instruction, source.filter(|space| *space != Spir::GENERIC).unwrap_or(self.flat));
        }
    }

    fn flow(&mut self, user: Value<'c>, index: usize, space: AddressSpace) {
        let target = if Self::derives(user, index) {
            Some(user)
        } else if user.is(Opcode::Ret) {
            user.parent_function().filter(|function| self.closed.contains(function)).map(|function| *function)
        } else {
            let copies = |callee: &Function<'c>| callee.has_attribute(Place::Parameter(index), "byval");
            self.closed_callee(user).filter(|callee| !copies(callee)).and_then(|callee| callee.parameter(index))
        };
        target.into_iter().for_each(|target| self.raise(target, space));
    }

    fn raise(&mut self, value: Value<'c>, space: AddressSpace) {
        let before = self.spaces.get(&value).copied();
        let after = if before.is_none_or(|before| before == space) { space } else { self.flat };
        if before != Some(after) {
            self.spaces.insert(value, after);
            self.pending.push(value);
        }
    }
}
