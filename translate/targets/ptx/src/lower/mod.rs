//! The passes that leave only what an NVVM code generator takes. docs/ptx.md says what that is.

mod aggregates;
mod atomics;
mod builtins;
mod constructors;
mod data;
mod detours;
mod floats;
mod freezes;
mod halves;
mod intrinsics;
mod lanes;
mod lifetimes;
mod lines;
mod masks;
mod matrices;
mod memory;
mod nulls;
mod odd_types;
mod optimised;
mod signatures;
mod spec_constants;
mod symbols;
mod transfers;

use common::{Description, Faults, Features, FpContract, Result, SpecConstant};
use llvm::Module;
use passes::{
    Pass::{Own, Shared},
    Passes, Pipeline, Route, Source, Target, calls, control_flow, input, interface, memory as objects, operations,
    types,
};

pub use self::{
    floats::{allows_contraction, flushes_subnormals},
    memory::{BUILT_IN_LAYOUT, LIBNVVM_LAYOUT},
    optimised::mend_optimised,
};
use crate::Options;

/// Who reads the legalised module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// The LLVM 7 inside libNVVM.
    Typed,
    /// The later LLVM inside libNVVM, which has opaque pointers but is older than ours.
    Opaque,
    /// Our own LLVM's NVPTX target.
    BuiltIn,
}

/// What the passes need to know of the code generator and of the caller's wishes.
#[derive(Clone)]
pub struct Ptx {
    route: Route,
    reader: Reader,
    contraction: FpContract,
    approximate: bool,
    flush_subnormals: bool,
    spec_constants: Vec<SpecConstant>,
}

impl Ptx {
    pub fn new(source: Source, reader: Reader, options: &Options) -> Self {
        let Options { fp_contract: contraction, approximate, flush_subnormals, .. } = *options;
        let mut features = FEATURES;
        features.set(Features::MAD, contraction != FpContract::Off);
        let route = Route { source, target: Description { faults: FAULTS, ..Description::new("NVVM IR", features) } };
        Self {
            route,
            reader,
            contraction,
            approximate,
            flush_subnormals,
            spec_constants: options.spec_constants.clone(),
        }
    }
}

/// The pass `builtins` supplies the maths library, so it and later passes do without.
const FEATURES: Features = Features::MATHS_LIBRARY
    .union(Features::LONG_CONSTANTS)
    .union(Features::LONG_VECTORS)
    .union(Features::CARRIES)
    .union(Features::BIT_INSTRUCTIONS)
    .union(Features::SIGNED_TEXELS)
    .union(Features::ATOMIC_FLOAT_ADD)
    .union(Features::ATOMIC_DOUBLE_ADD)
    .union(Features::DYNAMIC_ALLOCAS)
    .union(Features::FUNCTION_POINTERS)
    .union(Features::INLINE_ASSEMBLY);

/// Both generators compute `frem` inexactly. The passes of this target count on the other rewrites.
const FAULTS: Faults =
    Faults::FREM.union(Faults::HALF_VECTOR_CASTS).union(Faults::SATURATED_NAN).union(Faults::UNDERALIGNED_VECTORS);

/// A module that an NVVM code generator takes. Its kernels have the `ptx_kernel` convention.
pub type Legal<'c> = passes::Legal<'c, Ptx>;

impl Pipeline for Ptx {
    fn route(&self) -> &Route {
        &self.route
    }
}

impl Target for Ptx {
    const PASSES: Passes<Self> = &[
        // The module as a whole.
        ("target", Shared(input::check_layout)),
        ("nvptx-kernels", Shared(from_nvptx::mark_kernels)),
        ("symbols", Shared(symbols::check)),
        ("lines", Shared(lines::keep_only_lines)),
        ("aliases", Shared(input::resolve_aliases)),
        ("constant-expressions", Shared(input::admit_bodies)),
        ("block-order", Shared(control_flow::order_blocks)),
        ("entry-points", Shared(interface::separate_entry_points)),
        ("kernel-parameters", Shared(calls::legalize_kernel_parameters)),
        ("layout", Own(memory::adopt_layout)),
        ("byte-types", Shared(input::replace_byte_types)),
        ("shared-address-tables", Shared(objects::fill_shared_address_tables)),
        // Calls.
        ("builtin-variables", Shared(from_spir::read_builtin_variables)),
        ("opencl-builtins", Shared(from_spir::rename_builtins)),
        ("spec-constants", Own(spec_constants::specialise)),
        ("constructors", Shared(constructors::lower)),
        ("allocas", Shared(objects::bound_allocas)),
        ("library-calls", Shared(operations::lower_library_calls)),
        ("intrinsics", Own(intrinsics::lower_generic)),
        ("instructions", Own(lower_instructions)),
        ("types", Own(legalize_types)),
        // From here on, address spaces are NVVM's.
        ("address-spaces", Shared(memory::assign_address_spaces)),
        ("initialisers", Shared(objects::patch_initializers)),
        ("builtins", Shared(builtins::lower)),
        ("indirect-copies", Own(signatures::align_indirect_copies)),
        ("transfers", Own(transfers::lower)),
        ("aggregates", Own(aggregates::split_accesses)),
        ("detours", Own(detours::take)),
        ("null-pointers", Shared(nulls::keep_null)),
        ("atomic-loops", Shared(expand_atomics)),
        ("scoped-atomics", Own(atomics::lower)),
        ("shared-matrices", Shared(matrices::find_shared)),
        ("nvvm-intrinsics", Own(intrinsics::lower_nvvm)),
        ("empty-parameters", Shared(signatures::fill_empty)),
        ("masks", Shared(masks::pass_as_bytes)),
        ("lanes", Own(lanes::pass_as_arrays)),
        ("halves", Own(halves::pass_as_bits)),
        ("struct-arrays", Own(aggregates::flatten_variables)),
        ("lifetimes", Own(lifetimes::neutralise)),
        ("floating-point", Own(floats::apply_modes)),
        ("data", Shared(|module, _| data::flatten(module))),
        ("shared-memory", Shared(memory::settle_shared)),
        ("interface", Shared(symbols::finish)),
        ("verify", Shared(passes::verify)),
    ];
}

/// For the atomic operations that builtins have become.
fn expand_atomics(module: &Module<'_>, route: &Route) -> Result<()> {
    operations::lower_all_but_freeze(module, &route.without(Features::MATHS_LIBRARY), None).map(drop)
}

fn lower_instructions(module: &Module<'_>, target: &Ptx) -> Result<()> {
    let freezes = operations::lower_all_but_freeze(module, &target.route, None)?;
    if target.reader == Reader::Typed {
        freezes::remove(freezes);
    }
    Ok(())
}

fn legalize_types(module: &Module<'_>, target: &Ptx) -> Result<()> {
    if target.reader == Reader::BuiltIn && !odd_types::has_any(module) {
        return Ok(());
    }
    intrinsics::lower_generic(module, &Ptx { reader: Reader::Opaque, ..target.clone() })?;
    // The pass on types cannot split a `freeze`.
    let is_whole =
        |ty: llvm::Type<'_>| ty.is_pointer() || ty.is_float() || matches!(ty.int_width(), Some(1 | 8 | 16 | 32 | 64));
    let freezes = module.definitions().flat_map(llvm::Function::instructions).filter(|at| at.is(llvm::Opcode::Freeze));
    operations::remove_freezes(&freezes.filter(|freeze| !is_whole(freeze.ty())).collect::<Vec<_>>());
    types::legalize(module, &target.route)
}
