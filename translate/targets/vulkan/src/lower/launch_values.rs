//! The block's size and the buffers' addresses, which only a kernel knows.
//!
//! It leaves them in private variables for the functions that it calls. Drivers inline those, and the variables vanish.

use common::Result;
use llvm::{Builder, Function, Module, Value};
use passes::{
    edit::{add_variable, at_start},
    interface::fixed_block_size,
};
use rustc_hash::FxHashMap;

use super::PRIVATE_ARRAY;
use crate::{
    inputs::Input,
    interface::{Area, Interface, Setting},
    pipeline::Vulkan,
};

pub fn pass_launch_values<'c>(module: &Module<'c>, target: &Vulkan) -> Result<()> {
    let interface = &*target.interface.borrow();
    let (mut variables, mut in_order) = (FxHashMap::default(), Vec::new());
    for (call, input) in Input::reads(module) {
        if !matches!(input, Input::Address(_) | Input::BlockSize { .. }) {
            continue;
        }
        let (function, builder) = (call.block().function(), Builder::before(call));
        if function.is_kernel() {
            call.replace_and_erase(in_kernel(module, interface, &builder, function, input));
            continue;
        }
        let variable = *variables.entry(input).or_insert_with(|| {
            let variable = *add_variable(module, "launch.value", call.ty().undef(), PRIVATE_ARRAY);
            in_order.push((input, variable));
            variable
        });
        call.replace_and_erase(builder.load(call.ty(), variable, variable.alignment()));
    }
    for (input, variable) in in_order {
        let readers = analysis::with_callers(variable.users().filter_map(Value::parent_function), |_| true);
        for kernel in readers.into_iter().filter(|function| function.is_kernel()) {
            let builder = at_start(kernel);
            builder.store(in_kernel(module, interface, &builder, kernel, input), variable, variable.alignment());
        }
    }
    Ok(())
}

fn in_kernel<'c>(
    module: &Module<'c>,
    interface: &Interface,
    builder: &Builder<'c>,
    kernel: Function<'c>,
    input: Input,
) -> Value<'c> {
    match (input, fixed_block_size(kernel)) {
        (Input::BlockSize { axis }, Some(size)) => module.context().const_i32(size[axis as usize]),
        (Input::BlockSize { axis }, None) => Input::Setting(Setting::BlockSize { axis }).read(module, builder),
        _ => {
            let (_, offset) = interface
                .buffers()
                .find(|(buffer, _)| input == Input::Address(*buffer))
                .expect("a buffer that is read is not empty");
            Input::Pointer { area: Area::Push, index: offset / 4 }.read(module, builder)
        }
    }
}
