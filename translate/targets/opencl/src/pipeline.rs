//! The passes that leave only what the writer can express. docs/legaliser.md says what that is.

use common::{Options, Result};
use intrinsics::friendly::Instruction;
use llvm::{Function, Module, Opcode, Ordering, Spir, Value};
use passes::{
    Pass::{Own, Shared},
    Passes, Pipeline, Route, Source, Target, Watch,
    builtins::name_of,
    calls, control_flow, input, interface, memory, operations,
    pointers::is_space_query,
    threads, types,
};

use spirv::SourceLanguage;

use crate::{core_profile, description::describe, loops};

pub struct OpenCl {
    route: Route,
    promotes_allocas: bool,
    is_core: bool,
}

impl OpenCl {
    fn new(module: &Module<'_>, options: &Options) -> Result<Self> {
        let source = Source::of(module)?;
        let route = Route { source, target: describe(options, source) };
        Ok(Self {
            route,
            promotes_allocas: options.promote_allocas,
            is_core: options.target == common::Target::OpenClCore,
        })
    }

    fn if_core(&self, module: &Module<'_>, pass: fn(&Module<'_>, &Route) -> Result<()>) -> Result<()> {
        if self.is_core { pass(module, &self.route) } else { Ok(()) }
    }

    fn unless_core(&self, module: &Module<'_>, pass: fn(&Module<'_>, &Route) -> Result<()>) -> Result<()> {
        if self.is_core { Ok(()) } else { pass(module, &self.route) }
    }
}

impl Pipeline for OpenCl {
    fn route(&self) -> &Route {
        &self.route
    }
}

impl Target for OpenCl {
    const PASSES: Passes<Self> = &[
        // The module as a whole.
        ("target", Shared(input::check_layout)),
        ("nvptx-kernels", Shared(from_nvptx::mark_kernels)),
        ("host-access", Own(|module, target| target.unless_core(module, from_nvptx::add_copying_kernels))),
        ("mem2reg", Own(promote_allocas)),
        ("nvptx-shifts", Shared(from_nvptx::clamp_shifts)),
        ("inline-ptx", Shared(from_nvptx::lift_ptx)),
        ("aliases", Shared(input::resolve_aliases)),
        ("constant-expressions", Shared(input::admit_bodies)),
        ("block-order", Shared(control_flow::order_blocks)),
        ("variadics", Shared(calls::fix_variadic_signatures)),
        ("entry-points", Shared(interface::separate_entry_points)),
        ("kernel-parameters", Shared(calls::legalize_kernel_parameters)),
        ("layout", Shared(from_nvptx::adopt_layout)),
        ("byte-types", Shared(input::replace_byte_types)),
        ("shared-address-tables", Shared(memory::fill_shared_address_tables)),
        ("integer-addresses", Shared(from_nvptx::recover_pointers)),
        // Calls.
        ("builtin-variables", Shared(from_spir::read_builtin_variables)),
        ("opencl-builtins", Shared(from_spir::rename_builtins)),
        ("function-pointers", Shared(calls::dispatch_function_pointers)),
        ("nvvm-builtins", Shared(from_nvptx::lower_builtins)),
        ("recursion", Shared(calls::remove_recursion)),
        ("allocas", Shared(memory::bound_allocas)),
        ("traps", Shared(control_flow::return_from_traps)),
        // Pointers.
        ("flat-intrinsics", Shared(operations::lower_flat_intrinsics)),
        ("dynamic-shared-memory", Shared(from_nvptx::pass_dynamic_shared_memory)),
        ("nvptx-address-spaces", Shared(from_nvptx::assign_address_spaces)),
        ("address-spaces", Shared(from_spir::assign_address_spaces)),
        ("kernel-values", Shared(interface::wrap_kernel_values)),
        ("constant-space", Own(|module, target| target.if_core(module, core_profile::move_to_constant_space))),
        ("host-variables", Shared(memory::make_host_variables_writable)),
        ("variable-count", Shared(memory::limit_variables)),
        ("initialisers", Shared(memory::patch_initializers)),
        // Intrinsics and other operations.
        ("library-calls", Shared(operations::lower_library_calls)),
        ("intrinsics", Shared(operations::lower_intrinsics)),
        ("generic-pointers", Own(tag_generic_pointers)),
        ("constructors", Shared(interface::construct_on_first_use)),
        ("warps", Shared(threads::lower_warps)),
        ("reducible-loops", Own(|module, target| loops::make_reducible(module, target.is_core))),
        ("local-variables", Shared(memory::pass_local_variables)),
        ("atomic-builtins", Shared(operations::lower_atomic_builtins)),
        ("instructions", Shared(operations::lower_instructions)),
        ("source-language", Shared(state_source_language)),
        // Signatures and types. The pass on types keeps `i1` out of memory, and makes aggregates of its own.
        ("parameter-count", Shared(calls::limit_parameters)),
        ("aggregate-signatures", Shared(calls::pass_aggregates_in_memory)),
        ("types", Shared(types::legalize)),
        ("stored-signatures", Shared(calls::pass_aggregates_in_memory)),
        // Memory and control flow.
        ("long-constants", Shared(memory::split_long_constants)),
        ("aggregates", Shared(memory::settle_allocas_and_selects)),
        ("control-flow", Shared(control_flow::legalize)),
        ("verify-debug-info", Shared(verify_debug_info)),
    ];
}

fn promote_allocas(module: &Module<'_>, target: &OpenCl) -> Result<()> {
    // A pointer that stays out of memory needs no tag.
    if target.promotes_allocas || target.is_core {
        module.definitions().for_each(Function::promote_allocas);
    }
    from_nvptx::promote_unoptimised(module, &target.route)
}

/// On a CPU's driver a generic pointer points into every memory at once, and CUDA's headers act on the answer.
fn tag_generic_pointers(module: &Module<'_>, target: &OpenCl) -> Result<()> {
    if target.is_core || target.route.source.is_nvptx && module.functions().any(asks_for_space) {
        core_profile::replace_generic_pointers(module, &target.route)?;
    }
    Ok(())
}

fn asks_for_space(function: Function<'_>) -> bool {
    matches!(name_of(function).map(|name| name.instruction), Some(Instruction::Core(op)) if is_space_query(op))
}

/// Without a build option, Intel's driver has atomic operations on generic pointers only for a source in C++.
fn state_source_language(module: &Module<'_>, route: &Route) -> Result<()> {
    let is_generic_atomic = |at: Value<'_>| {
        let is_generic = |index| at.operand(index).ty().address_space() == Some(Spir::GENERIC);
        at.address_index().is_some_and(is_generic) && (at.is(Opcode::CmpXchg) || at.ordering() != Ordering::NotAtomic)
    };
    if route.source.is_nvptx && module.definitions().flat_map(Function::instructions).any(is_generic_atomic) {
        let source = [SourceLanguage::OpenCL_CPP as u32, 100_000].map(|number| module.context().md_i32(number));
        module.add_named_metadata("spirv.Source", &[module.context().md_node(&source)]);
    }
    Ok(())
}

/// The writer trusts debug info, and the verifier drops any that a pass has broken.
fn verify_debug_info(module: &Module<'_>, route: &Route) -> Result<()> {
    if module.has_named_metadata("llvm.dbg.cu") { passes::verify(module, route) } else { Ok(()) }
}

pub type Legal<'c> = passes::Legal<'c, OpenCl>;

/// Makes a verified module legal, or says why it cannot be.
pub fn legalize<'c>(module: Module<'c>, options: &Options) -> Result<Legal<'c>> {
    let target = OpenCl::new(&module, options)?;
    let legal = Legal::new(module, &target, &options.print_after)?;
    if let Some(warnings) = &options.warnings {
        interface::warn_of_imports(legal.module(), target.route.source, |_| false, warnings);
    }
    Ok(legal)
}

/// Runs the passes, as far as `last`, with LLVM's verifier after each.
pub fn run_verified(module: &Module<'_>, options: &Options, last: Option<&str>) -> Result<()> {
    let passes = last.map_or(Ok(OpenCl::PASSES), |last| passes::up_to(OpenCl::PASSES, last))?;
    let watch = Watch { print_after: &options.print_after, verify_each: true };
    passes::run(passes, module, &OpenCl::new(module, options)?, watch)
}

pub fn pass_names() -> impl Iterator<Item = &'static str> {
    passes::names(OpenCl::PASSES)
}
