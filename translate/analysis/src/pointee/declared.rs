//! What a function's declaration says of its pointers: in attributes, in kernel metadata, or in its mangled name.

use intrinsics::{
    mangle::{self, base_name, demangle},
    opaque::Opaque,
};
use llvm::{AddressSpace, Context, Function, Place, Type};

use super::Shape;

/// Whether the function stands for a SPIR-V instruction.
pub fn is_builtin(function: Function<'_>) -> bool {
    function.is_declaration() && base_name(&function.name()).starts_with("__spirv_")
}

/// One item for each parameter.
pub fn parameters<'c>(function: Function<'c>) -> impl Iterator<Item = Option<Shape<'c>>> {
    let hidden = usize::from(function.has_attribute(Place::Parameter(0), "sret"));
    let mangled = demangle(&function.name()).map(|signature| signature.parameters).unwrap_or_default();
    let named = mangled.iter().filter(|ty| **ty != mangle::Type::Varargs).count();
    let is_aligned = named + hidden == function.parameters().len();
    function.parameters().enumerate().map(move |(index, parameter)| {
        let address_space = parameter.ty().address_space()?;
        let carried = ["byval", "sret"].iter().find_map(|name| function.attribute(Place::Parameter(index), name)?.ty());
        let shape = match carried {
            Some(ty) => Some(Shape::Pointer { address_space, pointee: Box::new(Shape::Plain(ty)) }),
            None if function.is_kernel() => kernel_parameter(function, index, address_space),
            None => None,
        };
        shape.or_else(|| {
            mangled_shape(function.context(), mangled.get(index.checked_sub(hidden)?).filter(|_| is_aligned)?)
        })
    })
}

fn kernel_parameter<'c>(kernel: Function<'c>, index: usize, address_space: AddressSpace) -> Option<Shape<'c>> {
    let text = |kind: &str| kernel.metadata(kind)?.operand(index)?.text();
    let name = text("kernel_arg_base_type").or_else(|| text("kernel_arg_type"))?;
    let pointee = llvm_type(kernel.context(), &mangle::Type::from_opencl_name(name.strip_suffix('*')?.trim())?)?;
    Some(Shape::Pointer { address_space, pointee: Box::new(Shape::Plain(pointee)) })
}

/// The type that a mangled parameter gives a pointer. A struct's name alone gives none.
fn mangled_shape<'c>(context: &'c Context, ty: &mangle::Type) -> Option<Shape<'c>> {
    if let Some(opaque) = Opaque::of_parameter(ty) {
        return opaque_type(context, &opaque).map(Shape::Plain);
    }
    let mangle::Type::Pointer(pointer) = ty else { return llvm_type(context, ty).map(Shape::Plain) };
    let pointee = Box::new(mangled_shape(context, &pointer.pointee)?);
    Some(Shape::Pointer { address_space: AddressSpace::numbered(pointer.address_space), pointee })
}

fn opaque_type<'c>(context: &'c Context, opaque: &Opaque) -> Option<Type<'c>> {
    let element = opaque.element.as_ref().map(|element| llvm_type(context, element).unwrap_or(context.void()));
    Some(context.target_type(&opaque.target_name(), element.as_slice(), &opaque.literals))
}

/// The type in memory of a scalar or a vector that SPIR-V has without extensions.
fn llvm_type<'c>(context: &'c Context, ty: &mangle::Type) -> Option<Type<'c>> {
    use mangle::Type::{Atomic, Bool, Double, Float, Half, Int, Vector};
    match ty {
        Bool => Some(context.int(8)),
        Int { bits: bits @ (8 | 16 | 32 | 64), .. } => Some(context.int(*bits)),
        Half => context.float(16),
        Float => context.float(32),
        Double => context.float(64),
        Vector(lanes @ (2 | 3 | 4 | 8 | 16), element) => {
            Some(llvm_type(context, element).filter(|element| !element.is_vector())?.vector(*lanes))
        }
        Atomic(inner) => llvm_type(context, inner),
        _ => None,
    }
}
