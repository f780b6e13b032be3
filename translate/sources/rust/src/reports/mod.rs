//! Panics and printing. A kernel leaves the host only numbers: those of its values, and of texts in the bundle's table.

mod formatters;
mod messages;
mod panics;
mod template;
mod texts;

use analysis::with_callers;
use common::Result;
pub use formatters::simplify_but_formatters;
use kernels_host::bundle::FIRST_ABI;
use llvm::{AddressSpace, Function, Module, Value};
pub use messages::resolve_messages;
pub use panics::{merge_records, stop_threads};
use passes::edit::{allow_any_access, append_parameter};
use rustc_hash::FxHashMap;
pub use texts::{Texts, resolve_texts};

use crate::{entries::Program, is_ptx_kernel};

/// The device crate's functions, and those that it expects of us.
pub const RECORD: &str = "__kernels_record";
pub const RECORD_FORMATTED: &str = "__kernels_record_formatted";
pub const ABORT: &str = "__kernels_abort";
pub const BUFFER: &str = "__kernels_report";
pub const CLAIM: &str = "__kernels_claim";
const LAUNCH: &str = "__kernels_launch";
const TEXT: &str = "__kernels_text";
const PLACE: &str = "__kernels_place";
pub const LOOKUPS: [&str; 2] = [TEXT, PLACE];

/// Hands an entry point's last two parameters, the report's buffer and the launch's number, to all that asks for them.
pub fn pass_buffer<'c>(module: &Module<'c>, program: &Program) -> Result<()> {
    if program.abi == FIRST_ABI {
        return Ok(());
    }
    let context = module.context();
    for (name, ty, from_end) in [(BUFFER, context.pointer(AddressSpace::DEFAULT), 1), (LAUNCH, context.int(32), 0)] {
        let Some(source) = module.function(name) else { continue };
        let users = with_callers([source], |_| true).into_iter().filter(|function| *function != source);
        let with_parameter = |function: Function<'c>| match is_ptx_kernel(function) {
            true => (function, function.parameters().nth_back(from_end)),
            false => {
                let function = append_parameter(module, function, ty);
                (function, function.parameters().next_back())
            }
        };
        let own: FxHashMap<_, _> = users.map(with_parameter).collect();
        let of_caller = |call: Value<'c>| own[&call.block().function()].expect("each user has the parameter");
        for function in own.keys() {
            allow_any_access(*function);
            function.calls().into_iter().for_each(|call| call.set_operand(call.arguments().len() - 1, of_caller(call)));
        }
        source.calls().into_iter().for_each(|call| call.replace_and_erase(of_caller(call)));
    }
    // The optimiser found it unused.
    for kernel in module.definitions().filter(|function| is_ptx_kernel(*function)) {
        let place = llvm::Place::Parameter(kernel.parameters().len() - 2);
        kernel.attributes(place).into_iter().for_each(|attribute| kernel.remove_attribute(place, &attribute.name()));
    }
    Ok(())
}
