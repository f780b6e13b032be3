//! Constant expressions, and aggregates that hold them or addresses, become instructions.
//!
//! None can trap, so each is computed once per function, in the entry block. That also serves phis.

use llvm::{Builder, Function, Linkage, Module, Opcode, Spir, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Route, edit::has_parts, memory};

pub(super) struct Expander<'m, 'c> {
    module: &'m Module<'c>,
    splits_long: bool,
    function: Option<Function<'c>>,
    builder: Option<Builder<'c>>,
    /// The instructions of the current function.
    expanded: FxHashMap<Value<'c>, Value<'c>>,
    /// Aggregates of numbers only, which stay.
    plain: FxHashSet<Value<'c>>,
}

impl<'m, 'c> Expander<'m, 'c> {
    pub(super) fn new(module: &'m Module<'c>, route: &Route) -> Self {
        let (expanded, plain) = Default::default();
        Self { module, splits_long: memory::splits_long(route), function: None, builder: None, expanded, plain }
    }

    pub(super) fn enter(&mut self, function: Function<'c>) {
        self.function = Some(function);
        if self.builder.take().is_some() {
            self.expanded = FxHashMap::default();
        }
    }

    pub(super) fn expand(&mut self, root: Value<'c>) -> Value<'c> {
        let mut stack = vec![(root, false)];
        while let Some((constant, parts_done)) = stack.pop() {
            if self.plain.contains(&constant) || self.expanded.contains_key(&constant) {
                continue;
            }
            if parts_done {
                self.build(constant);
            } else {
                stack.push((constant, true));
                let may_change = |part: &Value<'c>| has_parts(part.kind()) || part.kind() == ValueKind::DataArray;
                let parts = constant.operands().rev().filter(may_change).filter(|_| !self.is_long(constant));
                stack.extend(parts.map(|part| (part, false)));
            }
        }
        self.expanded.get(&root).copied().unwrap_or(root)
    }

    /// Too long for one instruction. Only a variable's type can be changed to split it, so it is loaded from one.
    fn is_long(&self, constant: Value<'c>) -> bool {
        self.splits_long && memory::is_long(constant.ty())
    }

    fn build(&mut self, constant: Value<'c>) {
        let is_long = self.is_long(constant);
        let is_address = |part: Value<'c>| matches!(part.kind(), ValueKind::Function | ValueKind::Variable);
        let expanded = &self.expanded;
        let computed = |part: Value<'c>| expanded.get(&part).copied().or(is_address(part).then_some(part));
        let is_expression = constant.kind() == ValueKind::Expression;
        if !is_expression && !is_long && constant.operands().all(|part| computed(part).is_none()) {
            self.plain.insert(constant);
            return;
        }
        let function = self.function;
        let builder = self.builder.get_or_insert_with(|| {
            let is_fixed = |at: &Value<'_>| at.is(Opcode::Alloca) && at.operand(0).kind() == ValueKind::Int;
            let start = function.and_then(|function| function.instructions().find(|at| !is_fixed(at)));
            Builder::before(start.expect("a function with a body has a terminator"))
        });
        let parts = || constant.operands().enumerate().filter_map(|(index, part)| Some((index, computed(part)?)));
        let result = if is_long {
            let variable = self.module.add_global("constant", constant.ty(), Spir::GLOBAL);
            variable.set_initializer(constant);
            variable.set_linkage(Linkage::Private);
            variable.set_read_only(true);
            builder.load(constant.ty(), *variable, 1)
        } else if is_expression {
            let instruction = builder.expand(constant);
            parts().for_each(|(index, part)| instruction.set_operand(index, part));
            instruction
        } else {
            let known = |part: Value<'c>| if computed(part).is_some() { part.ty().poison() } else { part };
            let rest = constant.ty().const_composite(&constant.operands().map(known).collect::<Vec<_>>());
            // The builder would fold an address back into the constant, so it is shown a stand-in.
            parts().fold(rest, |partial, (index, part)| {
                let stand_in = builder.freeze(part);
                let inserted = builder.insert(partial, stand_in, index as u32);
                stand_in.replace_uses_with(part);
                stand_in.erase();
                inserted
            })
        };
        self.expanded.insert(constant, result);
    }
}
