//! The first look at a module: what has no meaning on a device, and constants that hide operations.

mod aliases;
mod bytes;
mod expressions;
mod optimizer;
mod refusals;
mod unused;

pub use aliases::resolve_aliases;
pub use bytes::replace_byte_types;
use common::{Error, Result};
use llvm::{Module, Opcode, ValueKind};
pub use optimizer::with_optimizer;
pub use unused::drop_unused;

use crate::{Route, control_flow::order_function, edit::has_parts};

pub fn check_layout(module: &Module<'_>, route: &Route) -> Result<()> {
    if !module.is_little_endian() || !matches!(route.source.pointer_width, 32 | 64) {
        return Err(Error::unsupported(format!("the data layout '{}' is not supported", module.layout_text()))
            .with_help("use a little-endian layout with pointers of 32 or 64 bits"));
    }
    Ok(())
}

/// Turns constant expressions in bodies into instructions, and refuses what has no meaning, unless nothing uses it.
pub fn admit_bodies(module: &Module<'_>, route: &Route) -> Result<()> {
    if scan(module, route).is_ok() {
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
    scan(module, route)
}

fn scan(module: &Module<'_>, route: &Route) -> Result<()> {
    refusals::check_symbols(module, route)?;
    let mut expander = expressions::Expander::new(module, route);
    for function in module.definitions() {
        expander.enter(function);
        for instruction in function.instructions() {
            let locate = |error: Error| error.in_function(function.name()).at(instruction);
            refusals::check_instruction(instruction, route).map_err(locate)?;
            for (index, operand) in instruction.operands().enumerate() {
                let kind = operand.kind();
                refusals::check_operand(kind, route).map_err(locate)?;
                if has_parts(kind) || kind == ValueKind::DataArray {
                    instruction.set_operand(index, expander.expand(operand));
                }
            }
        }
    }
    Ok(())
}
