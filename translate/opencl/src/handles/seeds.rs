//! The values that names and metadata declare to be handles, though their types do not.

use intrinsics::{
    friendly::{Name, Variant},
    mangle::{base_name, demangle},
    opaque::Opaque,
    opencl::{Slot, motion, rows_named},
};
use llvm::{Function, Module, POINTEES, Type};
use spirv::Op;

use super::flow::Node;
use crate::images::SAMPLER_INITIALIZER;

/// Kernels' parameters come first: their metadata gives the access that old manglings leave out.
pub(super) fn find<'c>(module: &Module<'c>) -> Vec<(Node<'c>, Opaque)> {
    let mut seeds = Vec::new();
    for kernel in module.definitions().filter(|function| function.is_kernel()) {
        for (index, parameter) in kernel.parameters().enumerate() {
            let opaque = kernel_parameter(kernel, index).filter(|opaque| stands_for(parameter.ty(), opaque));
            seeds.extend(opaque.map(|opaque| (Node::Value(parameter), opaque)));
        }
    }
    for function in module.functions() {
        for (index, (parameter, opaque)) in function.parameters().zip(parameters(function)).enumerate() {
            let Some(opaque) = opaque.filter(|opaque| stands_for(parameter.ty(), opaque)) else { continue };
            match function.is_declaration() {
                true => {
                    seeds.extend(function.calls().into_iter().map(|call| (Node::operand(call, index), opaque.clone())))
                }
                false => seeds.push((Node::Value(parameter), opaque)),
            }
        }
    }
    for function in module.functions().filter(|at| at.is_declaration() && at.signature().result().is_pointer()) {
        if let Some(opaque) = result(&function.name()) {
            seeds.extend(function.calls().into_iter().map(|call| (Node::Value(call), opaque.clone())));
        }
    }
    seeds
}

/// Whether older IR would have written this type for that one.
fn stands_for(ty: Type<'_>, opaque: &Opaque) -> bool {
    match opaque.op {
        Op::TypeSampler => ty.is_pointer() || ty.int_width() == Some(32),
        Op::TypeImage | Op::TypeSampledImage => ty.is_pointer() && opaque.literals.len() >= 6,
        Op::TypePipe => ty.is_pointer() && opaque.literals.len() == 1,
        Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeQueue | Op::TypeReserveId => ty.is_pointer(),
        _ => ty.is_pointer() && opaque.is_for_motion(),
    }
}

fn kernel_parameter(kernel: Function<'_>, index: usize) -> Option<Opaque> {
    let text = |kind| kernel.metadata(kind)?.operand(index)?.text();
    let mut opaque = match text("kernel_arg_type_qual") {
        Some(qualifiers) if qualifiers.contains("pipe") => Opaque::parse("ocl_pipe")?,
        _ => Opaque::parse(&text("kernel_arg_base_type").or_else(|| text("kernel_arg_type"))?)?,
    };
    let access = text("kernel_arg_access_qual");
    let access = ["read_only", "write_only", "read_write"].iter().position(|name| Some(*name) == access.as_deref());
    if let (Some(access), Some(last)) = (access, opaque.literals.last_mut()) {
        *last = access as u32;
    }
    Some(opaque)
}

fn of_slot(slot: &Slot) -> Option<Opaque> {
    let &Slot::Opaque { op, access } = slot else { return None };
    Some(Opaque { literals: access.into_iter().collect(), ..Opaque::simple(op) })
}

/// Takes away the record of typed pointers, which is not for the output.
fn parameters(function: Function<'_>) -> Vec<Option<Opaque>> {
    let stated = function.metadata(POINTEES).map(|names| {
        function.set_metadata(POINTEES, None);
        (0..function.parameters().len()).map(|index| of_struct(&names.operand(index)?.text()?)).collect::<Vec<_>>()
    });
    stated.filter(|handles| handles.iter().any(Option::is_some)).unwrap_or_else(|| parameters_by_name(function))
}

fn of_struct(name: &str) -> Option<Opaque> {
    // Linking numbers the copies of a struct.
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('.').unwrap_or(name);
    (name.starts_with("opencl.") || name.starts_with("spirv.")).then(|| Opaque::parse(unnumbered))?
}

fn parameters_by_name(function: Function<'_>) -> Vec<Option<Opaque>> {
    let symbol = function.name();
    if symbol.starts_with("__enqueue_kernel_") {
        return vec![Some(Opaque::simple(Op::TypeQueue))];
    }
    if symbol.starts_with("__") && symbol.contains("_pipe") {
        return rows_named(&symbol).take(1).flat_map(|row| &row.parameters).map(of_slot).collect();
    }
    // Demangling is slow, and most of a library's functions have such words in their own names only.
    let types = symbol.split_once(base_name(&symbol)).map_or(&*symbol, |(_, types)| types);
    let mangled = (types.contains("ocl_") || types.contains("__spirv_")).then(|| demangle(&symbol)).flatten();
    let mangled =
        mangled.map(|signature| signature.parameters).filter(|types| types.len() == function.parameters().len());
    mangled.iter().flatten().map(Opaque::of_parameter).collect()
}

fn result(symbol: &str) -> Option<Opaque> {
    match base_name(symbol) {
        SAMPLER_INITIALIZER => Some(Opaque::simple(Op::TypeSampler)),
        "__spirv_SampledImage" => {
            let image = Opaque::of_parameter(demangle(symbol)?.parameters.first()?)?;
            (image.op == Op::TypeImage).then_some(Opaque { op: Op::TypeSampledImage, ..image })
        }
        name if name.starts_with("__spirv_CreatePipeFromPipeStorage") => match Name::parse(name)?.variant? {
            Variant::Access(access) => Some(Opaque { literals: vec![access], ..Opaque::simple(Op::TypePipe) }),
            _ => None,
        },
        name if name != symbol || name.contains("_pipe") => {
            of_slot(&rows_named(name).chain(motion::rows_named(name)).next()?.result)
        }
        _ => None,
    }
}
