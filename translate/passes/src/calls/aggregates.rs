//! Aggregates are passed and returned through private memory.
//!
//! Intel's GPU compiler crashes on a call that has an aggregate by value, unless that is a struct of scalars of one size.

use common::Result;
use llvm::{AddressSpace, Block, Builder, Function, Layout, Module, Opcode, Type, Value};
use rustc_hash::FxHashMap;

use crate::{
    Route,
    edit::{after, allow_any_access, at_start, detach, replace_call, set_signature, split_export},
};

fn needs_memory<'c>(ty: Type<'c>, layout: Layout<'c>) -> bool {
    let size = |field: Type<'c>| (field.is_pointer() || field.width() >= Some(8)).then(|| layout.alloc_size(field));
    let is_uniform = || {
        ty.is_struct() && ty.fields().all(|field| size(field).is_some() && size(field) == ty.member(0).and_then(size))
    };
    ty.is_aggregate() && ty.is_sized() && !is_uniform()
}

/// An export keeps its signature, so that it still links; the module's own calls go to its body.
pub fn pass_aggregates_in_memory(module: &Module<'_>, _: &Route) -> Result<()> {
    let layout = module.layout();
    let mut slots = Slots::default();
    for function in module.definitions().collect::<Vec<_>>() {
        // The result's address is one more parameter.
        let has_room = function.parameters().len() < spv::limits::MOST_PARAMETERS;
        let moves_result = has_room && needs_memory(function.signature().result(), layout);
        let moves_any = moves_result || function.parameters().any(|parameter| needs_memory(parameter.ty(), layout));
        if !moves_any || function.calls().is_empty() {
            continue;
        }
        let function = if analysis::is_closed(function) { function } else { split_export(module, function) };
        allow_any_access(function);
        let calls = function.calls();
        let function = rewrite_definition(module, function, moves_result);
        calls.into_iter().for_each(|call| rewrite_call(call, function, &mut slots));
    }
    Ok(())
}

fn rewrite_definition<'c>(module: &Module<'c>, function: Function<'c>, moves_result: bool) -> Function<'c> {
    let (context, layout) = (module.context(), module.layout());
    let (mut types, mut held) = (Vec::new(), Vec::new());
    for parameter in function.parameters() {
        let moves = needs_memory(parameter.ty(), layout);
        types.push(if moves { context.pointer(AddressSpace::DEFAULT) } else { parameter.ty() });
        held.push(moves.then(|| detach(function, parameter)));
    }
    types.extend(moves_result.then(|| context.pointer(AddressSpace::DEFAULT)));
    let result = if moves_result { context.void() } else { function.signature().result() };
    let function = set_signature(module, function, result.function(&types, false));
    for (address, held) in function.parameters().zip(held) {
        let Some(held) = held else { continue };
        held.replace_and_erase(Builder::before(held).load(held.ty(), address, layout.alignment(held.ty())));
    }
    if let Some(address) = function.parameters().next_back().filter(|_| moves_result) {
        for exit in function.blocks().filter_map(|block| block.terminator()).filter(|exit| exit.is(Opcode::Ret)) {
            let (builder, value) = (Builder::before(exit), exit.operand(0));
            builder.store(value, address, layout.alignment(value.ty()));
            builder.ret(None);
            exit.erase();
        }
    }
    function
}

fn rewrite_call<'c>(call: Value<'c>, callee: Function<'c>, slots: &mut Slots<'c>) {
    let builder = Builder::before(call);
    let mut arguments: Vec<_> = call.arguments().collect();
    for (position, (argument, parameter)) in arguments.iter_mut().zip(callee.parameters()).enumerate() {
        if argument.ty() != parameter.ty() {
            let slot = slots.get(call, argument.ty(), position);
            builder.store(*argument, slot, slot.alignment());
            *argument = slot;
        }
    }
    if call.ty() == callee.signature().result() {
        replace_call(call, callee, &arguments);
        return;
    }
    let slot = slots.get(call, call.ty(), arguments.len());
    arguments.push(slot);
    let result = after(call).load(call.ty(), slot, slot.alignment());
    call.replace_uses_with(result);
    result.take_name(call);
    replace_call(call, callee, &arguments);
}

/// The variables through which a function passes values. One is in use only during a call, so calls can share it.
///
/// A function is known by its entry block, which outlives a change of its signature.
#[derive(Default)]
struct Slots<'c>(FxHashMap<(Option<Block<'c>>, Type<'c>, usize), Value<'c>>);

impl<'c> Slots<'c> {
    fn get(&mut self, call: Value<'c>, ty: Type<'c>, position: usize) -> Value<'c> {
        let caller = call.block().function();
        *self.0.entry((caller.entry(), ty, position)).or_insert_with(|| at_start(caller).alloca(ty, None))
    }
}
