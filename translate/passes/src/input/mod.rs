//! The first look at a module: what it is for, what has no meaning on a device, and constants that hide operations.

mod aliases;
mod bytes;
mod expressions;
mod refusals;
mod target;
mod unused;

pub use aliases::resolve_aliases;
pub use bytes::replace_byte_types;
use common::{Options, Result};
use llvm::{Module, Opcode, ValueKind};
pub(crate) use target::Source;
pub use target::check_target;
pub(crate) use unused::drop_unused;

use crate::{control_flow::order_function, edit::has_parts};

/// [`admit_bodies`] for SPIR-V, whose only assembly is Intel's. That of a module for NVPTX is PTX.
pub fn admit_bodies_for_spirv(module: &Module<'_>, options: &Options) -> Result<()> {
    let mut options = options.clone();
    if Source::of(module)?.is_nvptx {
        options.extensions.apply(&format!("-{}", refusals::ASSEMBLY))?;
    }
    admit_bodies(module, &options)
}

/// Turns constant expressions in bodies into instructions, and refuses what has no meaning, unless nothing uses it.
pub fn admit_bodies(module: &Module<'_>, options: &Options) -> Result<()> {
    if scan(module, options).is_ok() {
        return Ok(());
    }
    for function in module.definitions() {
        for terminator in function.blocks().filter_map(|block| block.terminator()) {
            if terminator.is(Opcode::Invoke) {
                terminator.invoke_to_call();
            }
        }
        order_function(function);
        function.remove_personality();
    }
    drop_unused(module);
    unused::drop_unread_argument_lists(module);
    scan(module, options)
}

fn scan(module: &Module<'_>, options: &Options) -> Result<()> {
    refusals::check_symbols(module)?;
    let source = Source::of(module)?;
    let mut expander = expressions::Expander::new(module, options);
    for function in module.definitions() {
        expander.enter(function);
        for instruction in function.instructions() {
            let locate = |error: common::Error| error.in_function(function.name()).at(instruction);
            refusals::check_instruction(instruction).map_err(locate)?;
            for (index, operand) in instruction.operands().enumerate() {
                let kind = operand.kind();
                refusals::check_operand(kind, source, options).map_err(locate)?;
                if has_parts(kind) || kind == ValueKind::DataArray {
                    instruction.set_operand(index, expander.expand(operand));
                }
            }
        }
    }
    Ok(())
}
