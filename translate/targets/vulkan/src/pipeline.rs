//! The passes that leave only what the writer can express. docs/writing-shaders.md says what that is.

use std::cell::RefCell;

use common::{Description, Device, DeviceFeature, Error, Features, FpContract, Need, Options, Result};
use intrinsics::nvvm::tiles;
use llvm::{Module, Spir};
use passes::{
    Pass::{Own, Shared},
    Passes, Pipeline, Route, Source, Target, Watch, calls, control_flow, input, interface, memory, operations,
    pointers, threads, types,
};

use crate::{interface::Interface, lower};

pub struct Vulkan {
    route: Route,
    pub device: Device,
    pub contraction: FpContract,
    pub interface: RefCell<Interface>,
}

impl Vulkan {
    fn new(module: &Module<'_>, options: &Options) -> Result<Self> {
        let route = Route { source: Source::of(module)?, target: describe(options) };
        Ok(Self { route, device: options.device, contraction: options.fp_contract, interface: RefCell::default() })
    }
}

fn describe(options: &Options) -> Description {
    // The passes `builtins` and `floating-point` supply the maths library. Signed texels spare images a refusal that
    // would give the wrong advice.
    let mut features =
        Features::MATHS_LIBRARY | Features::LONG_CONSTANTS | Features::BIT_INSTRUCTIONS | Features::SIGNED_TEXELS;
    features.insert(Features::INTEGER_DOT_PRODUCT);
    features.set(Features::MAD, options.fp_contract != FpContract::Off);
    features.set(Features::ATOMIC_FLOAT_ADD, options.device.has(DeviceFeature::FloatAtomics));
    features.set(Features::WARPS | Features::WIDE_WARPS, options.device.has(DeviceFeature::Warps));
    features.set(Features::TILES, options.device.has(DeviceFeature::CooperativeMatrix));
    // The pass `matrices` translates those that are left.
    let imported_intrinsics = vec![tiles::PREFIX.into()];
    Description { stack_size: options.stack_size, imported_intrinsics, advise, ..Description::new("Vulkan", features) }
}

fn advise(need: Need<'_>, error: Error) -> Error {
    match need {
        Need::StackBeyond(bytes) => error.with_help(format!("pass a --spirv-stack-size larger than {bytes}")),
        Need::FunctionPointers(_) => error.with_help("pass the module that defines it too"),
        _ => error,
    }
}

impl Pipeline for Vulkan {
    fn route(&self) -> &Route {
        &self.route
    }
}

impl Target for Vulkan {
    const PASSES: Passes<Self> = &[
        // The module as a whole.
        ("target", Shared(input::check_layout)),
        ("nvptx-kernels", Shared(from_nvptx::mark_kernels)),
        ("host-access", Shared(from_nvptx::add_copying_kernels)),
        ("whole-program", Shared(lower::internalise)),
        ("nvptx-shifts", Shared(from_nvptx::clamp_shifts)),
        ("inline-ptx", Shared(from_nvptx::lift_ptx)),
        ("aliases", Shared(input::resolve_aliases)),
        ("constant-expressions", Shared(input::admit_bodies)),
        ("block-order", Shared(control_flow::order_blocks)),
        ("mem2reg", Shared(lower::promote_allocas)),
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
        ("recursion", Shared(lower::remove_recursion)),
        ("by-value", Shared(lower::copy_by_value_parameters)),
        ("allocas", Shared(memory::bound_allocas)),
        ("traps", Shared(control_flow::return_from_traps)),
        // Address spaces.
        ("flat-intrinsics", Shared(operations::lower_flat_intrinsics)),
        ("dynamic-shared-memory", Shared(from_nvptx::pass_dynamic_shared_memory)),
        ("nvptx-address-spaces", Shared(from_nvptx::assign_address_spaces)),
        ("address-spaces", Shared(lower::assign_address_spaces)),
        ("kernel-values", Shared(interface::wrap_kernel_values)),
        ("host-variables", Shared(memory::make_host_variables_writable)),
        ("initialisers", Shared(memory::patch_unrelocatable)),
        // Intrinsics, builtins and other operations.
        ("library-calls", Shared(operations::lower_library_calls)),
        ("transfers", Shared(lower::expand_transfers)),
        ("intrinsics", Shared(lower::lower_intrinsics)),
        ("constructors", Shared(interface::construct_on_first_use)),
        ("imports", Shared(lower::refuse_imports)),
        ("printf", Own(lower::lower_printf)),
        ("instructions", Own(lower::lower_instructions)),
        ("builtins", Own(lower::lower_builtins)),
        ("matrices", Shared(lower::lower_matrices)),
        ("atomic-builtins", Own(lower::lower_instructions)),
        ("floating-point", Own(lower::lower_floats)),
        ("bits", Shared(lower::count_bits_in_words)),
        ("warps", Shared(|module, route| threads::lower_warps_on(module, route, &lower::Shader))),
        ("rows", Own(lower::launch_as_one_row)),
        ("parameter-count", Shared(calls::limit_parameters)),
        ("types", Shared(types::legalize)),
        // Memory.
        ("late-transfers", Shared(lower::expand_transfers)),
        ("aggregates", Shared(lower::split_aggregate_accesses)),
        ("variables", Own(lower::move_variables_to_buffers)),
        ("arguments", Own(lower::read_arguments)),
        ("specialise", Shared(pointers::specialise_functions)),
        ("generic-pointers", Shared(dispatch_generic_accesses)),
        ("alignment", Shared(lower::split_unaligned_accesses)),
        ("arrays", Own(lower::move_objects_to_arrays)),
        ("idle-loads", Own(lower::mask_idle_loads)),
        ("launch-values", Own(lower::pass_launch_values)),
        // Control flow.
        ("dead-code", Shared(lower::remove_dead_code)),
        ("subroutines", Shared(lower::merge_subroutines)),
        ("control-flow", Shared(control_flow::legalize)),
    ];
}

fn dispatch_generic_accesses(module: &Module<'_>, route: &Route) -> Result<()> {
    let tagging = pointers::Tagging { tagged: &[Spir::PRIVATE, Spir::LOCAL], foreign: &[Spir::GLOBAL] };
    pointers::dispatch_generic_accesses(module, route, &tagging)
}

/// A legal module, and what its host must know.
pub struct Legal<'c> {
    legal: passes::Legal<'c, Vulkan>,
    pub(crate) interface: Interface,
}

impl<'c> Legal<'c> {
    pub fn module(&self) -> &Module<'c> {
        self.legal.module()
    }
}

/// Makes a verified module legal, or says why it cannot be.
pub fn legalize<'c>(module: Module<'c>, options: &Options) -> Result<Legal<'c>> {
    let target = Vulkan::new(&module, options)?;
    let legal = passes::Legal::new(module, &target, &options.print_after)?;
    Ok(Legal { legal, interface: target.interface.into_inner() })
}

/// Runs the passes, as far as `last`, with LLVM's verifier after each.
pub fn run_verified(module: &Module<'_>, options: &Options, last: Option<&str>) -> Result<()> {
    let passes = last.map_or(Ok(Vulkan::PASSES), |last| passes::up_to(Vulkan::PASSES, last))?;
    let watch = Watch { print_after: &options.print_after, verify_each: true };
    passes::run(passes, module, &Vulkan::new(module, options)?, watch)
}

pub fn pass_names() -> impl Iterator<Item = &'static str> {
    passes::names(Vulkan::PASSES)
}
