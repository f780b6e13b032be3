//! IR-to-IR passes that leave only what the SPIR-V writer can express. docs/legaliser.md says what that is.

mod calls;
mod control_flow;
mod edit;
mod flat;
mod input;
mod interface;
mod memory;
mod nvvm;
mod operations;
pub mod ptx;
mod types;

use common::{Error, ErrorKind, Options, Result};
use llvm::Module;

pub use edit::append_parameter;
pub use operations::intrinsic_table;

type Pass = fn(&Module<'_>, &Options) -> Result<()>;

/// Each pass may create work for later ones only, and returns early from a module that does not need it.
const PASSES: &[(&str, Pass)] = &[
    // The module as a whole.
    ("target", input::check_target),
    ("mem2reg", promote_allocas),
    ("aliases", input::resolve_aliases),
    ("constant-expressions", input::admit_bodies_for_spirv),
    ("block-order", control_flow::order_blocks),
    ("variadics", calls::fix_variadic_signatures),
    ("entry-points", interface::separate_entry_points),
    ("kernel-parameters", calls::legalize_kernel_parameters),
    ("layout", memory::adopt_layout),
    ("byte-types", input::replace_byte_types),
    ("shared-address-tables", memory::fill_shared_address_tables),
    // Calls.
    ("builtin-variables", interface::read_builtin_variables),
    ("opencl-builtins", opencl::to_spirv_form),
    ("function-pointers", calls::dispatch_function_pointers),
    ("nvvm-builtins", nvvm::lower),
    ("recursion", calls::remove_recursion),
    ("allocas", memory::bound_allocas),
    ("traps", control_flow::return_from_traps),
    // Pointers.
    ("flat-intrinsics", operations::lower_flat_intrinsics),
    ("dynamic-shared-memory", flat::pass_dynamic_shared_memory),
    ("address-spaces", flat::assign_address_spaces),
    ("kernel-values", interface::wrap_kernel_values),
    ("host-variables", memory::make_host_variables_writable),
    ("variable-count", memory::limit_variables),
    ("initialisers", memory::patch_initializers),
    // Intrinsics and other operations.
    ("library-calls", operations::lower_library_calls),
    ("intrinsics", operations::lower_intrinsics),
    ("constructors", interface::construct_on_first_use),
    ("local-variables", memory::pass_local_variables),
    ("atomic-builtins", operations::lower_atomic_builtins),
    ("instructions", operations::lower_instructions),
    // Signatures and types. The pass on types keeps `i1` out of memory, and makes aggregates of its own.
    ("parameter-count", calls::limit_parameters),
    ("aggregate-signatures", calls::pass_aggregates_in_memory),
    ("types", types::legalize),
    ("stored-signatures", calls::pass_aggregates_in_memory),
    // Memory and control flow.
    ("long-constants", memory::split_long_constants),
    ("aggregates", memory::settle_allocas_and_selects),
    ("control-flow", control_flow::legalize),
];

fn promote_allocas(module: &Module<'_>, options: &Options) -> Result<()> {
    module.definitions().take_while(|_| options.promote_allocas).for_each(llvm::Function::promote_allocas);
    Ok(())
}

/// A module that has been through every pass.
pub struct Legal<'c>(Module<'c>);

impl<'c> Legal<'c> {
    pub fn module(&self) -> &Module<'c> {
        &self.0
    }
}

/// Makes a verified module legal, or says why it cannot be.
pub fn legalize<'c>(module: Module<'c>, options: &Options) -> Result<Legal<'c>> {
    if cfg!(debug_assertions) {
        run_verified(&module, options, None)?;
    } else {
        PASSES.iter().try_for_each(|(_, pass)| pass(&module, options))?;
        // The writer trusts debug info, and the verifier drops any that a pass has broken.
        if module.has_named_metadata("llvm.dbg.cu") {
            module.verify().map_err(|problem| Error::new(ErrorKind::Internal, format!("internal error: {problem}")))?;
        }
    }
    Ok(Legal(module))
}

/// Runs just these passes, for a compiler that must see their results before either back end does.
pub fn run_only(module: &Module<'_>, options: &Options, names: &[&str]) -> Result<()> {
    names.iter().try_for_each(|name| PASSES[position(name)?].1(module, options))
}

fn position(name: &str) -> Result<usize> {
    let found = pass_names().position(|known| known == name);
    found.ok_or_else(|| Error::new(ErrorKind::InvalidOption, format!("there is no pass named '{name}'")))
}

pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|(name, _)| *name)
}

/// Runs the passes, as far as `stop_after`, with LLVM's verifier after each.
pub fn run_verified(module: &Module<'_>, options: &Options, stop_after: Option<&str>) -> Result<()> {
    let count = stop_after.map(position).transpose()?.map_or(PASSES.len(), |index| index + 1);
    PASSES[..count].iter().try_for_each(|(name, pass)| {
        pass(module, options)?;
        module.verify().map_err(|problem| {
            Error::new(ErrorKind::Internal, format!("internal error: the pass {name} wrote invalid IR: {problem}"))
                .with_help("please report this as a bug, with the input")
        })
    })
}
