//! The passes that leave only what an NVVM code generator takes. docs/ptx.md says what that is.

mod aggregates;
mod atomics;
mod builtins;
mod data;
mod detours;
mod floats;
mod halves;
mod intrinsics;
mod lanes;
mod lines;
mod masks;
mod matrices;
mod memory;
mod nulls;
mod odd_types;
mod optimised;
mod short_pointers;
mod signatures;
mod symbols;
mod transfers;

use common::{Error, ErrorKind, FpContract, Options, Result};
use llvm::Module;

pub use self::{
    floats::{allows_contraction, flushes_subnormals},
    memory::{BUILT_IN_LAYOUT, LIBNVVM_LAYOUT},
    optimised::mend_optimised,
};
use crate::{calls, control_flow, input, interface, memory as objects, operations, types};

/// NVVM's address spaces.
pub mod space {
    pub const GENERIC: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const SHARED: u32 = 3;
    pub const CONSTANT: u32 = 4;
}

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
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub reader: Reader,
    pub contraction: FpContract,
    pub approximate: bool,
    pub flush_subnormals: bool,
}

/// What NVVM can do beyond plain SPIR-V. The passes that both targets share know each by its extension's name.
const ABILITIES: &str = "+SPV_INTEL_inline_assembly,+SPV_INTEL_variable_length_array,+SPV_INTEL_long_composites,\
    +SPV_EXT_shader_atomic_float_add,+SPV_KHR_bit_instructions";

#[derive(Clone, Copy)]
enum Pass {
    /// Shared with SPIR-V. It may call OpenCL.std, for the pass on builtins to replace.
    Early(crate::Pass),
    /// Takes the same options, but comes too late to call OpenCL.std.
    Late(crate::Pass),
    Own(fn(&Module<'_>, Target, &Options) -> Result<()>),
}

const PASSES: &[(&str, Pass)] = {
    use Pass::{Early, Late, Own};
    &[
        // The module as a whole.
        ("target", Early(input::check_target)),
        ("symbols", Early(symbols::check)),
        ("lines", Early(lines::keep_only_lines)),
        ("aliases", Early(input::resolve_aliases)),
        ("constant-expressions", Early(input::admit_bodies)),
        ("block-order", Early(control_flow::order_blocks)),
        ("entry-points", Early(interface::separate_entry_points)),
        ("kernel-parameters", Early(calls::legalize_kernel_parameters)),
        ("layout", Own(memory::adopt_layout)),
        ("byte-types", Early(input::replace_byte_types)),
        ("shared-address-tables", Early(objects::fill_shared_address_tables)),
        // Calls.
        ("builtin-variables", Early(interface::read_builtin_variables)),
        ("opencl-builtins", Early(opencl::to_spirv_form)),
        ("allocas", Early(objects::bound_allocas)),
        ("library-calls", Early(operations::lower_library_calls)),
        ("intrinsics", Own(intrinsics::lower_generic)),
        ("instructions", Own(lower_instructions)),
        ("types", Own(legalize_types)),
        // From here on, address spaces are NVVM's.
        ("address-spaces", Early(memory::assign_address_spaces)),
        ("initialisers", Early(objects::patch_cycles)),
        ("builtins", Late(builtins::lower)),
        ("indirect-copies", Own(signatures::align_indirect_copies)),
        ("transfers", Own(transfers::lower)),
        ("aggregates", Own(aggregates::split_accesses)),
        ("detours", Own(detours::take)),
        ("null-pointers", Late(nulls::keep_null)),
        ("atomic-loops", Late(|module, options| operations::lower_all_but_freeze(module, options, None).map(drop))),
        ("scoped-atomics", Own(atomics::lower)),
        ("nvvm-intrinsics", Own(intrinsics::lower_nvvm)),
        ("empty-parameters", Own(signatures::fill_empty)),
        ("masks", Late(masks::pass_as_bytes)),
        ("lanes", Own(lanes::pass_as_arrays)),
        ("halves", Own(halves::pass_as_bits)),
        ("floating-point", Own(floats::apply_modes)),
        ("data", Late(data::flatten)),
        ("shared-memory", Late(memory::settle_shared)),
        ("interface", Late(symbols::finish)),
    ]
};

/// A module that has been through every pass. Its kernels have the `ptx_kernel` convention.
pub struct Legal<'c>(Module<'c>);

impl<'c> Legal<'c> {
    pub fn module(&self) -> &Module<'c> {
        &self.0
    }
}

/// Makes a verified module legal, or says why it cannot be.
pub fn legalize(module: Module<'_>, target: Target) -> Result<Legal<'_>> {
    let mut early = Options::default();
    early.extensions.apply(ABILITIES)?;
    early.fmuladd_as_mad = target.contraction != FpContract::Off;
    let mut late = early.clone();
    late.use_opencl_std = false;
    for (index, (name, pass)) in PASSES.iter().enumerate() {
        match *pass {
            Pass::Early(pass) => pass(&module, &early),
            Pass::Late(pass) => pass(&module, &late),
            Pass::Own(pass) => pass(&module, target, &early),
        }
        .map_err(reworded)?;
        if cfg!(debug_assertions) || index + 1 == PASSES.len() {
            module.verify().map_err(|problem| {
                Error::new(ErrorKind::Internal, format!("internal error: invalid IR after the pass {name}: {problem}"))
                    .with_help("please report this as a bug, with the input")
            })?;
        }
    }
    Ok(Legal(module))
}

/// The shared passes word their refusals for SPIR-V, and may suggest flags that only its translator has.
fn reworded(error: Error) -> Error {
    let mut new = Error::new(error.kind(), error.cause().replace("SPIR-V", "NVVM IR"));
    new = error.location().function.iter().fold(new, Error::in_function);
    new = error.location().instruction.iter().fold(new, Error::at);
    new = error.location().source.iter().fold(new, Error::in_source);
    let help = error.help().map(|help| if help.contains("--spirv-") { "use plain code instead" } else { help });
    help.into_iter().fold(new, Error::with_help)
}

fn lower_instructions(module: &Module<'_>, target: Target, options: &Options) -> Result<()> {
    let freezes = operations::lower_all_but_freeze(module, options, None)?;
    if target.reader == Reader::Typed {
        operations::remove_freezes(&freezes);
    }
    Ok(())
}

fn legalize_types(module: &Module<'_>, target: Target, options: &Options) -> Result<()> {
    if target.reader == Reader::BuiltIn && !odd_types::has_any(module) {
        return Ok(());
    }
    intrinsics::lower_generic(module, Target { reader: Reader::Opaque, ..target }, options)?;
    // The pass on types cannot split a `freeze`.
    let is_whole =
        |ty: llvm::Type<'_>| ty.is_pointer() || ty.is_float() || matches!(ty.int_width(), Some(1 | 8 | 16 | 32 | 64));
    let freezes = module.definitions().flat_map(llvm::Function::instructions).filter(|at| at.is(llvm::Opcode::Freeze));
    operations::remove_freezes(&freezes.filter(|freeze| !is_whole(freeze.ty())).collect::<Vec<_>>());
    types::legalize(module, options)
}
