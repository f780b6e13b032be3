//! The data layout, address spaces and shared memory.

use common::{Error, Result};
use from_nvptx::ShortPointers;
use llvm::{Builder, Function, Module, Nvptx, Opcode, Place, Spir, Type, TypeKind};
use passes::{
    Route,
    edit::{at_start, is_compiler_data, retype, set_signature},
    input::admit_bodies,
    memory::change_layout,
};

use super::{Ptx, Reader, builtins::images};

/// From NVIDIA's specification of NVVM IR. libNVVM takes no other spelling.
pub const LIBNVVM_LAYOUT: &str = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-\
    f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64";
pub const BUILT_IN_LAYOUT: &str = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";

/// Enough for any vector that PTX can load.
const DYNAMIC_ALIGNMENT: u32 = 16;

pub(super) fn adopt_layout(module: &Module<'_>, target: &Ptx) -> Result<()> {
    // The host places an argument by this alignment, so it must outlive the types that imply it.
    let (context, layout) = (module.context(), module.layout());
    for function in module.functions() {
        for place in (0..function.parameters().len()).map(Place::Parameter) {
            let Some(ty) = function.attribute(place, "byval").and_then(|at| at.ty()) else { continue };
            for owner in function.calls().into_iter().chain([*function]).filter(|at| !at.has_attribute(place, "align"))
            {
                owner.add_attribute(place, context.attribute("align", layout.alignment(ty).into()));
            }
        }
    }
    for variable in module.globals().filter(|at| at.address_space() == Nvptx::SHARED && at.value_type().is_sized()) {
        variable.set_alignment(variable.alignment().max(layout.alignment(variable.value_type())));
    }
    let short_pointers = ShortPointers::of(module);
    change_layout(
        module,
        &target.route,
        if target.reader == Reader::BuiltIn { BUILT_IN_LAYOUT } else { LIBNVVM_LAYOUT },
    )?;
    short_pointers.widen(module)
}

/// OpenCL's private and generic pointers are both generic. Its constant memory is global, since a kernel's `constant`
/// parameter is an ordinary buffer. An event says nothing, since copies are done at once.
pub(super) fn assign_address_spaces<'c>(module: &Module<'c>, route: &Route) -> Result<()> {
    let (context, is_nvptx) = (module.context(), route.source.is_nvptx);
    let map = |space| match space {
        Spir::CONSTANT => Nvptx::GLOBAL,
        _ if is_nvptx => space,
        Spir::GLOBAL | Spir::GLOBAL_DEVICE | Spir::GLOBAL_HOST => Nvptx::GLOBAL,
        Spir::LOCAL => Nvptx::SHARED,
        _ => Nvptx::GENERIC,
    };
    let replace = |ty: Type<'c>| match ty.address_space() {
        Some(space) => Some(context.pointer(map(space))),
        None if ty.kind() != TypeKind::TargetExt => None,
        None if ty.name()? == "spirv.Event" => Some(context.pointer(Nvptx::GENERIC)),
        None => images::handle_type(ty),
    };
    images::note_types(module);
    retype(module, &replace, |variable| {
        Some(map(variable.address_space())).filter(|at| *at != Nvptx::GENERIC).unwrap_or(Nvptx::GLOBAL)
    })?;
    admit_bodies(module, route)?;
    if !is_nvptx {
        module.definitions().filter(|at| at.is_kernel()).for_each(|kernel| offset_local_parameters(module, kernel));
    }
    Ok(())
}

/// A CUDA launch gives one block of dynamic shared memory. A `local` parameter becomes a 32-bit offset into it.
fn offset_local_parameters<'c>(module: &Module<'c>, kernel: Function<'c>) {
    const OPENCL_ALIGNMENT: u32 = 128;
    let (context, old) = (module.context(), kernel.signature().parameters());
    let is_local = |ty: Type<'c>| ty.address_space() == Some(Nvptx::SHARED);
    if !old.iter().copied().any(is_local) {
        return;
    }
    let block = module.add_global("local_parameters", context.int(8).array(0), Nvptx::SHARED);
    block.set_alignment(OPENCL_ALIGNMENT);
    let mut held = Vec::new();
    for (index, parameter) in kernel.parameters().enumerate().filter(|(_, parameter)| is_local(parameter.ty())) {
        let stand_in = at_start(kernel).freeze(parameter.ty().poison());
        parameter.replace_uses_with(stand_in);
        held.push((index, stand_in));
    }
    let new: Vec<_> = old.iter().map(|ty| if is_local(*ty) { context.int(32) } else { *ty }).collect();
    let kernel = set_signature(module, kernel, kernel.signature().result().function(&new, false));
    kernel.remove_attribute(Place::Function, "memory");
    for (offset, stand_in) in held.into_iter().filter_map(|(index, at)| Some((kernel.parameter(index)?, at))) {
        let builder = Builder::before(stand_in);
        stand_in.replace_and_erase(builder.offset(*block, builder.cast(Opcode::ZExt, offset, context.int(64))));
    }
}

/// Only an external array of no length is dynamic in PTX. With any other type it would overlap the static ones.
pub(super) fn settle_shared(module: &Module<'_>, _: &Route) -> Result<()> {
    for variable in module.globals().filter(|variable| !is_compiler_data(*variable)) {
        match variable.address_space() {
            Nvptx::SHARED if variable.is_declaration() => {
                variable.set_value_type(module.context().int(8).array(0));
                variable.set_alignment(variable.alignment().max(DYNAMIC_ALIGNMENT));
            }
            Nvptx::SHARED => variable.set_initializer(variable.value_type().undef()),
            Nvptx::GLOBAL | Nvptx::CONSTANT => {}
            space => {
                return Err(Error::unsupported(format!("PTX has no variables in address space {space}"))
                    .with_help("use global, constant or shared memory")
                    .at(*variable));
            }
        }
    }
    Ok(())
}
