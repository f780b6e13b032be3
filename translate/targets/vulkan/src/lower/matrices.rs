//! NVVM's `wmma` intrinsics become operations on cooperative matrices.
//!
//! In a sub-group of 32, each lane has 8 elements of a sum, as in a fragment. So a sum is plain `float`s between the
//! operations. Devices differ in how many elements of a factor a lane has, so it must come straight from its load.

use common::{Error, Result};
use intrinsics::{
    mangle::mangle,
    nvvm::tiles::{Operation, PREFIX, REGISTERS, Role, SIDE},
};
use llvm::{Builder, Function, Module, Opcode, Place, Type, Value};
use passes::{Route, edit::called_intrinsic, operations::locate};
use rustc_hash::FxHashMap;
use spirv::Op;

use crate::matrices::matrix_type;

pub fn lower_matrices(module: &Module<'_>, _: &Route) -> Result<()> {
    let declarations: Vec<_> = module.functions().filter(|at| at.name_bytes().starts_with(PREFIX.as_bytes())).collect();
    let classified = |call| Some((call, Operation::named(called_intrinsic(call)?)?));
    let calls = declarations.iter().copied().flat_map(Function::calls).filter_map(classified);
    let (loads, others): (Vec<_>, Vec<_>) =
        calls.partition(|(_, operation)| matches!(operation, Operation::Load(Role::A | Role::B, _)));

    let mut factors = FxHashMap::default();
    for &(call, operation) in loads.iter().chain(&others) {
        let site = Site { module, builder: Builder::before(call), arguments: call.arguments().collect() };
        match site.lower(operation, &factors).map_err(|error| locate(error, call))? {
            _ if call.ty().is_void() => call.erase(),
            sum if sum.ty() == matrix_type(call.context(), Role::Sum) => site.replace_with_elements(call, sum),
            factor => _ = factors.insert(call, factor),
        }
    }
    for (load, _) in loads {
        for user in load.users().collect::<Vec<_>>() {
            if !user.is(Opcode::ExtractValue) || user.has_uses() {
                return Err(locate(indirect_factor(), load));
            }
            user.erase();
        }
        load.erase();
    }
    declarations.into_iter().filter(|at| !at.has_uses()).for_each(|at| at.erase());
    Ok(())
}

fn indirect_factor() -> Error {
    Error::unsupported(
        "on Vulkan, a fragment of A or B must go whole from its wmma load to wmma products, and nowhere else",
    )
    .with_help("load it in the function that multiplies it, with no phi, memory or arithmetic between")
}

/// One call's arguments, and a builder before it.
struct Site<'m, 'c> {
    module: &'m Module<'c>,
    builder: Builder<'c>,
    arguments: Vec<Value<'c>>,
}

impl<'c> Site<'_, 'c> {
    /// `factors` has the matrix for each load of A or B.
    fn lower(&self, operation: Operation, factors: &FxHashMap<Value<'c>, Value<'c>>) -> Result<Value<'c>> {
        let (context, count) = (self.module.context(), REGISTERS as usize);
        let stride = |index| self.arguments.get(index).copied().unwrap_or(context.const_i32(SIDE));
        Ok(match operation {
            Operation::Load(role, layout) => {
                let operands = [self.arguments[0], context.const_i32(layout as u32), stride(1)];
                self.call(Op::CooperativeMatrixLoadKHR, matrix_type(context, role), &operands)
            }
            Operation::Store(layout) => {
                let sum = self.sum(&self.arguments[1..=count]);
                let operands = [self.arguments[0], sum, context.const_i32(layout as u32), stride(count + 1)];
                self.call(Op::CooperativeMatrixStoreKHR, context.void(), &operands)
            }
            Operation::Multiply(_) => {
                let fragments: Vec<_> = self.arguments.chunks(count).collect();
                let [a, b] = [Role::A, Role::B].map(|role| {
                    let factor = factors.get(&whole(fragments[role as usize])?).copied();
                    factor.filter(|factor| factor.ty() == matrix_type(context, role))
                });
                let (a, b) = a.zip(b).ok_or_else(indirect_factor)?;
                let sum = self.sum(fragments[2]);
                self.call(Op::CooperativeMatrixMulAddKHR, sum.ty(), &[a, b, sum])
            }
        })
    }

    fn sum(&self, elements: &[Value<'c>]) -> Value<'c> {
        let (context, ty) = (self.module.context(), matrix_type(self.module.context(), Role::Sum));
        elements.iter().zip(0..).fold(ty.poison(), |sum, (element, index)| {
            self.call(Op::CompositeInsert, ty, &[*element, sum, context.const_i32(index)])
        })
    }

    fn replace_with_elements(&self, call: Value<'c>, sum: Value<'c>) {
        let element = |(ty, index)| self.call(Op::CompositeExtract, ty, &[sum, call.context().const_i32(index)]);
        let elements: Vec<_> = call.ty().fields().zip(0..).map(element).collect();
        for user in call.users().filter(|user| user.is(Opcode::ExtractValue)).collect::<Vec<_>>() {
            user.replace_and_erase(elements[user.indices()[0] as usize]);
        }
        call.replace_and_erase(self.builder.composite(call.ty(), &elements));
    }

    fn call(&self, op: Op, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        // Later passes add overloads, and only a mangled name can be read past several counters.
        let function = self.module.import(&mangle(&format!("__spirv_{op:?}"), &[]), result.function(&types, false));
        function.add_attribute(Place::Function, result.context().attribute("convergent", 0));
        self.builder.call(function, arguments)
    }
}

/// The aggregate whose members these are, in order.
fn whole<'c>(members: &[Value<'c>]) -> Option<Value<'c>> {
    let source = |(member, index): (&Value<'c>, u32)| {
        (member.is(Opcode::ExtractValue) && member.indices() == [index]).then(|| member.operand(0))
    };
    members.iter().zip(0..).map(source).reduce(|one, other| one.filter(|_| one == other))?
}
