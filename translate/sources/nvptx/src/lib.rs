//! The conventions of modules for `nvptx`, from CUDA compilers and rustc. docs/flat-pointers.md is the manual.
//!
//! Each pass leaves a module from another source alone.

mod address_spaces;
mod assertions;
mod dynamic_shared;
mod host_access;
mod inline_ptx;
mod integer_addresses;
mod intrinsics;
mod libnvvm_intrinsics;
mod outlining;
mod shifts;
mod short_pointers;

pub use address_spaces::assign_address_spaces;
use common::{Error, Result};
pub use dynamic_shared::pass_dynamic_shared_memory;
pub use host_access::add_copying_kernels;
pub use inline_ptx::{describe_call, lift_ptx};
pub use integer_addresses::recover_pointers;
pub use libnvvm_intrinsics::respell_libnvvm_intrinsics;
use llvm::{CallingConvention, Function, Linkage, Module, Nvptx, Place, Value};
use passes::{Route, input::drop_unused, memory::adopt_spir_layout};
pub use shifts::{clamp_shifts, clamp_shifts_from};
pub use short_pointers::ShortPointers;

pub use self::intrinsics::lower as lower_builtins;

/// Empty objects of clang's headers, which nothing defines. At -O0 their addresses are passed as `this`.
const POSITIONS: [&str; 4] = ["threadIdx", "blockIdx", "blockDim", "gridDim"];

/// Gives kernels the calling convention by which the passes know them, and settles the quirks of CUDA's compilers.
pub fn mark_kernels(module: &Module<'_>, route: &Route) -> Result<()> {
    if !route.source.is_nvptx {
        return Ok(());
    }
    drop_unused(module);
    // Intel's driver aborts on a constant without a value, such as an empty object of C++.
    for variable in module.globals().filter(|it| it.is_read_only() && it.address_space() != Nvptx::SHARED) {
        if variable.initializer().is_some_and(Value::is_undefined) {
            variable.set_initializer(variable.value_type().zero());
        }
    }
    for variable in POSITIONS.into_iter().filter_map(|name| module.global(name)) {
        if variable.linkage() == Linkage::ExternalWeak && variable.value_type().is_sized() {
            variable.set_initializer(variable.value_type().zero());
            variable.set_linkage(Linkage::Internal);
        }
    }
    for kernel in module.functions().filter(|at| at.calling_convention() == CallingConvention::PTX_KERNEL) {
        for value in kernel.calls().into_iter().chain([*kernel]) {
            value.set_calling_convention(CallingConvention::SPIR_KERNEL);
        }
    }
    Ok(())
}

/// At -O0 clang keeps every pointer and counter in memory, where no analysis can follow it.
pub fn promote_unoptimised(module: &Module<'_>, route: &Route) -> Result<()> {
    let is_unoptimised = |function: &Function<'_>| function.has_attribute(Place::Function, "optnone");
    if route.source.is_nvptx {
        module.definitions().filter(is_unoptimised).for_each(Function::promote_allocas);
    }
    Ok(())
}

/// Gives any module SPIR's layout, in which all pointers have one width.
pub fn adopt_layout(module: &Module<'_>, route: &Route) -> Result<()> {
    let short_pointers = (route.source.is_nvptx && route.source.pointer_width == 64).then(|| ShortPointers::of(module));
    adopt_spir_layout(module, route)?;
    short_pointers.map_or(Ok(()), |pointers| pointers.widen(module))
}

/// Most of CUDA's features are inlined from its headers, so the source line is that of the outermost caller.
fn locate(error: Error, call: Value<'_>) -> Error {
    let error = call.outermost_source().into_iter().fold(error, Error::in_source);
    let line = call.metadata(from_ptx::LINE).and_then(|node| node.operand(0)?.as_u32());
    passes::operations::locate(line.into_iter().fold(error, |error, line| error.at_line(line as usize)), call)
}
