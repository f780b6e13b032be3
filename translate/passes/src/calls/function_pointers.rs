//! A function's address becomes a number, and a call through it a switch over the functions of that signature.

use std::hash::BuildHasher;

use common::{Error, Features, Need, Result};
use llvm::{AddressSpace, Builder, Function, Linkage, Module, Opcode, Place, Type, Use, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::variadics::starts_like;
use crate::{
    Route,
    control_flow::trap_block,
    edit::{is_compiler_data, map_constant, reaches_program, with_parts},
    input::drop_unused,
    operations::locate,
};

pub fn dispatch_function_pointers(module: &Module<'_>, route: &Route) -> Result<()> {
    let is_taken = |function: &Function<'_>| function.uses().any(takes_address);
    let is_needed = route.source.is_nvptx || module.functions().any(|function| is_taken(&function));
    if !is_needed || route.target.has(Features::FUNCTION_POINTERS) {
        return Ok(());
    }
    drop_unused(module);
    let calls = indirect_calls(module);
    let taken: Vec<_> = module.functions().filter(is_taken).collect();

    // Programs keep flags in the low bits of a function's address, so the numbers are as aligned as the functions.
    let stride = taken.iter().map(|function| function.alignment()).fold(16, u32::max);
    let first = first_ordinal(&taken) % u64::from((1 << 30) / stride).max(1);
    let word = module.context().int(module.layout().pointer_width(AddressSpace::DEFAULT));
    let mut addresses = FxHashMap::default();
    let mut targets: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (&function, ordinal) in taken.iter().zip(1..) {
        let number = word.const_int((first + ordinal) * u64::from(stride));
        addresses.extend(number.const_cast(Opcode::IntToPtr, function.ty()).map(|address| (*function, address)));
        targets.entry(function.signature()).or_default().push((number, function));
        for at in function.uses().filter(|at| at.user.is_instruction() && takes_address(*at)).collect::<Vec<_>>() {
            if let Some(import) = at.user.called_function().filter(|callee| callee.is_declaration()) {
                let what = format!("passing a function to {}, which is in another module,", import.name());
                let error = Error::unsupported(format!("{what} needs function pointers"))
                    .with_help("link the two modules first");
                return Err(locate((route.target.advise)(Need::FunctionPointers(&what), error), at.user));
            }
            at.user.set_operand(at.index, addresses[&*function]);
        }
    }
    for variable in module.globals().filter(|variable| !is_compiler_data(*variable)) {
        if let Some(old) = variable.initializer() {
            variable.set_initializer(map_constant(old, &mut addresses, |at, parts| with_parts(at, parts, |ty| ty))?);
        }
    }

    let variadic: Vec<_> = targets.keys().copied().filter(|signature| signature.is_variadic()).collect();
    let mut dispatchers = FxHashMap::default();
    for call in calls {
        let signature = call.call_signature();
        if signature.is_variadic() || variadic.iter().any(|import| starts_like(call, *import)) {
            let error = Error::unsupported("a call through a pointer may reach a variadic function of another module")
                .with_help("call it directly, or give it a prototype with a fixed list of parameters");
            return Err(locate(error, call));
        }
        let targets = targets.get(&signature).map_or(&[][..], Vec::as_slice);
        let callee = *dispatchers.entry(signature).or_insert_with(|| dispatcher(module, signature, word, targets));
        let builder = Builder::before(call);
        let number = builder.cast(Opcode::PtrToInt, call.callee(), word);
        call.replace_and_erase(builder.call(callee, &call.arguments().chain([number]).collect::<Vec<_>>()));
    }
    // A builtin whose address was taken has direct calls only now.
    if taken.iter().any(|function| function.is_declaration()) {
        opencl::to_spirv_form(module, &route.target)?;
    }
    drop_unused(module);
    crate::input::admit_bodies(module, route)
}

/// Modules start their numbers far apart, so that an address from another module stops the work-item instead of
/// calling the wrong function.
fn first_ordinal(functions: &[Function<'_>]) -> u64 {
    FxBuildHasher.hash_one(functions.iter().map(|function| function.name_bytes()).collect::<Vec<_>>())
}

/// Whether the program can see the address through this use. Builtins that enqueue a function name it directly.
fn takes_address(at: Use<'_>) -> bool {
    let is_builtin = |call: Value<'_>| {
        call.called_function().is_some_and(|callee| callee.intrinsic_name().is_some() || analysis::is_builtin(callee))
    };
    match at.user.opcode() {
        _ if !at.user.is_instruction() => reaches_program(at.user),
        Some(Opcode::Call) => at.index + 1 != at.user.operand_count() && !is_builtin(at.user),
        Some(Opcode::AddrSpaceCast) => !at.user.users().all(is_builtin),
        _ => true,
    }
}

/// The calls through pointers. Those through a mere cast of a function are made direct instead.
fn indirect_calls<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    let mut calls: Vec<_> =
        module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Call)).collect();
    calls.retain(|call| {
        let callee = call.callee();
        if callee.is(Opcode::AddrSpaceCast) && callee.operand(0).as_function().is_some() {
            call.set_operand(call.operand_count() - 1, callee.operand(0));
        }
        !matches!(call.callee().kind(), llvm::ValueKind::Function | llvm::ValueKind::InlineAsm)
    });
    calls
}

/// A function with the callee's number as an added last parameter. It traps on a number that it does not know.
fn dispatcher<'c>(
    module: &Module<'c>,
    signature: Type<'c>,
    word: Type<'c>,
    targets: &[(Value<'c>, Function<'c>)],
) -> Function<'c> {
    let parameters = [signature.parameters(), vec![word]].concat();
    let function = module.add_function("dispatch", signature.result().function(&parameters, false));
    function.set_linkage(Linkage::Internal);
    function.add_attribute(Place::Function, module.context().attribute("convergent", 0));
    let values: Vec<_> = function.parameters().collect();
    let (arguments, number) = (&values[..values.len() - 1], values[values.len() - 1]);
    let switch = Builder::at_end(function.append_block()).switch(number, trap_block(function));
    for &(number, target) in targets {
        let block = function.append_block();
        switch.add_case(number, block);
        let builder = Builder::at_end(block);
        let call = builder.call(target, arguments);
        for place in (0..arguments.len()).map(Place::Parameter) {
            let passing = ["byval", "sret", "align"].into_iter().filter_map(|name| target.attribute(place, name));
            passing.for_each(|attribute| call.add_attribute(place, attribute));
        }
        builder.ret(Some(call).filter(|call| !call.ty().is_void()));
    }
    function
}
