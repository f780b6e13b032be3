//! Gives flat pointers the address spaces that were inferred for them, and casts where a user needs another.

use analysis::AddressSpaces;
use llvm::{AddressSpace, Function, Module, Opcode, Place, Spir, Type, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::{after, at_start, redeclare, set_signature};

/// The intrinsics whose pointers may each be in any address space.
const ANY_SPACE: [&str; 6] =
    ["llvm.mem", "llvm.lifetime.", "llvm.invariant.", "llvm.prefetch", "llvm.masked.load", "llvm.masked.store"];

pub fn narrow(module: &Module<'_>, flat: AddressSpace) {
    let (context, spaces) = (module.context(), AddressSpaces::infer(module, flat));
    let inferred = |value| spaces.of(value).map(|space| context.pointer(space));
    let mut narrowed = FxHashSet::default();
    for instruction in module.definitions().flat_map(Function::instructions) {
        if let Some(ty) = inferred(instruction) {
            instruction.set_type(ty);
            narrowed.insert(instruction);
        }
    }
    let plans = module.functions().filter_map(|function| {
        let parameters: Vec<_> = function.parameters().map(|at| inferred(at).unwrap_or(at.ty())).collect();
        let result = inferred(*function).unwrap_or(function.signature().result());
        let signature = result.function(&parameters, function.signature().is_variadic());
        (signature != function.signature()).then_some((function, signature))
    });
    for (function, signature) in plans.collect::<Vec<_>>() {
        let (calls, old) = (function.calls(), function.signature().parameters());
        let function = set_signature(module, function, signature);
        narrowed.extend(function.parameters().zip(&old).filter(|(new, old)| new.ty() != **old).map(|(new, _)| new));
        for call in calls {
            call.set_operand_type(signature);
            (0..old.len()).for_each(|index| call.remove_attribute(Place::Parameter(index), "returned"));
        }
    }
    let flat = context.pointer(flat);
    for function in module.definitions() {
        Casts { function, flat, narrowed: &narrowed, made: FxHashMap::default() }.insert();
    }
    let is_spare = |function: &Function<'_>| function.intrinsic_name().is_some() && !function.has_uses();
    module.functions().filter(is_spare).for_each(|function| function.erase());
}

struct Casts<'a, 'c> {
    function: Function<'c>,
    flat: Type<'c>,
    narrowed: &'a FxHashSet<Value<'c>>,
    made: FxHashMap<(Value<'c>, Type<'c>), Value<'c>>,
}

impl<'c> Casts<'_, 'c> {
    fn insert(mut self) {
        let instructions: Vec<_> = self.function.instructions().collect();
        for &instruction in &instructions {
            let callee = instruction.called_function();
            let adapts = callee
                .and_then(Function::intrinsic_name)
                .is_some_and(|name| ANY_SPACE.iter().any(|prefix| name.starts_with(prefix)));
            if adapts && callee.is_some_and(|callee| redeclare(instruction, callee)) {
                continue;
            }
            let pointers = instruction.operands().enumerate().filter(|(_, operand)| operand.ty().is_pointer());
            let wanted: Vec<_> = pointers.map(|(index, at)| (index, at, self.wanted(instruction, index, at))).collect();
            for (index, operand, ty) in wanted {
                instruction.set_operand(index, self.convert(operand, ty));
            }
        }
        for cast in instructions.into_iter().filter(|at| at.is(Opcode::AddrSpaceCast) && at.ty() == at.operand(0).ty())
        {
            cast.replace_uses_with(cast.operand(0));
            cast.erase();
        }
    }

    fn wanted(&self, user: Value<'c>, index: usize, operand: Value<'c>) -> Type<'c> {
        let own = operand.ty();
        let former = if self.narrowed.contains(&operand) { self.flat } else { own };
        match user.opcode() {
            _ if AddressSpaces::derives(user, index) => user.ty(),
            _ if user.address_index() == Some(index) => own,
            Some(Opcode::Ret) => self.function.signature().result(),
            Some(Opcode::Call) => user.called_function().and_then(|at| at.parameter(index)).map_or(former, Value::ty),
            Some(Opcode::AddrSpaceCast)
                if [own.address_space(), Some(Spir::GENERIC)].contains(&user.ty().address_space()) =>
            {
                own
            }
            Some(Opcode::ICmp) => match user.operand(1 - index) {
                other if is_nothing(operand) => other.ty(),
                other if is_nothing(other) || other.ty() == own => own,
                _ => former,
            },
            _ => former,
        }
    }

    fn convert(&mut self, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        match value.kind() {
            _ if value.ty() == ty => value,
            ValueKind::Null => ty.zero(),
            ValueKind::Undef | ValueKind::Poison => ty.undef(),
            _ => {
                let from = if ty == self.flat { value } else { self.convert(value, self.flat) };
                *self.made.entry((from, ty)).or_insert_with(|| {
                    let builder = if from.is_constant() { at_start(self.function) } else { after(from) };
                    builder.cast(Opcode::AddrSpaceCast, from, ty)
                })
            }
        }
    }
}

fn is_nothing(pointer: Value<'_>) -> bool {
    pointer.is_undefined() || pointer.kind() == ValueKind::Null
}
