//! Objects in memory: their layout, their place in a function, and their initial values.

mod allocas;
mod image;
mod initializers;
mod layout;
mod local_variables;
mod long_constants;
mod selects;
mod shared_tables;
mod stand_in;
mod variable_count;

pub use allocas::bound_allocas;
pub(crate) use allocas::hoist_allocas;
use common::Result;
pub use image::{Address, Evaluator, Image, Relocation};
pub use initializers::{patch_initializers, patch_unrelocatable, references};
pub use layout::{adopt_spir_layout, change_layout, spir_layout};
use llvm::{Module, Opcode};
pub use local_variables::pass_local_variables;
pub use long_constants::split_long_constants;
pub(crate) use long_constants::{is_long, splits_long};
pub use shared_tables::fill_shared_address_tables;
pub use variable_count::limit_variables;

use crate::Route;

/// A `constant` that the host may write before a launch has no known value, which is what SPIR-V's constants promise.
pub fn make_host_variables_writable(module: &Module<'_>, _: &Route) -> Result<()> {
    let by_host = module.globals().filter(|variable| variable.is_externally_initialized());
    by_host.for_each(|variable| variable.set_read_only(false));
    Ok(())
}

/// Splits selects of aggregates, and hoists the `alloca`s that earlier passes left outside the entry block.
pub fn settle_allocas_and_selects(module: &Module<'_>, _: &Route) -> Result<()> {
    for function in module.definitions() {
        let (mut aggregates, mut has_strays) = (Vec::new(), false);
        for instruction in function.instructions() {
            match instruction.opcode() {
                Some(Opcode::Select) if selects::needs_splitting(instruction.ty()) => aggregates.push(instruction),
                Some(Opcode::Alloca) => has_strays |= !allocas::is_settled(instruction),
                _ => {}
            }
        }
        // From the end, so that splitting a block moves each instruction once.
        for select in aggregates.into_iter().rev() {
            has_strays |= selects::split(select);
        }
        if has_strays {
            hoist_allocas(function);
        }
    }
    Ok(())
}
