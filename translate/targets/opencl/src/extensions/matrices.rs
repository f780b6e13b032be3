//! `SPV_KHR_cooperative_matrix`.

use analysis::Shape;
use common::{Error, Result};
use llvm::{Opcode, Type, TypeKind, Value};
use spirv::{Capability, Op};
use spirv_builder::{Features, Operand};

use crate::instructions::FunctionWriter;

/// The type of a cooperative matrix's components.
pub(super) fn component(ty: Type<'_>) -> Option<Type<'_>> {
    let is_matrix = ty.kind() == TypeKind::TargetExt && ty.name()? == "spirv.CooperativeMatrixKHR";
    ty.target_parameters().filter(|_| is_matrix)?.0.first().copied()
}

/// Declares what a matrix type needs for its components.
pub fn need_matrix_component(features: &mut Features, ty: Type) -> Result<()> {
    let capability = match component(ty).map(|component| (component.kind(), component.int_width())) {
        Some((TypeKind::BFloat, _)) => Capability::BFloat16CooperativeMatrixKHR,
        Some((_, Some(4))) => Capability::Int4CooperativeMatrixINTEL,
        _ => return Ok(()),
    };
    features.need(capability, format_args!("the type {ty}"))
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// `__spirv_AccessChain(matrix, index)`, the address of a component. `None` if the call is no such thing.
    pub fn matrix_component(&mut self, call: Value<'c>, declared: Option<Shape<'c>>) -> Result<Option<Operand>> {
        let [base, index] = call.arguments().collect::<Vec<_>>()[..] else { return Ok(None) };
        let mut object = base;
        while object.is(Opcode::AddrSpaceCast) {
            object = object.operand(0);
        }
        let defined = match object.opcode() {
            Some(Opcode::Alloca) => Some(object.allocated_type()),
            Some(Opcode::GetElementPtr) => Some(object.gep_result_type()),
            _ => None,
        };
        let inferred = declared.into_iter().chain([self.writer.pointees.shape(base)]).filter_map(|shape| match shape {
            Shape::Pointer { pointee, .. } => match *pointee {
                Shape::Plain(ty) => Some(ty),
                _ => None,
            },
            _ => None,
        });
        let found = defined.into_iter().chain(inferred).find_map(first_matrix);
        let Some((matrix, component)) = found else { return Ok(None) };
        let space = base.ty().address_space().filter(|_| call.ty() == base.ty() && index.ty().is_int());
        let space = space.ok_or_else(|| Error::invalid("the address of a component takes a pointer and an integer"))?;
        let (class, matrix, component) =
            (self.writer.storage_class(space)?, self.writer.ty(matrix)?, self.writer.ty(component)?);
        let (base, index, ty) =
            (self.pointer_to(base, matrix)?, self.id(index)?, self.writer.pointer_type(class, component));
        Ok(Some(match self.writer.enabled.untyped_pointers {
            true => self.emit(Op::UntypedAccessChainKHR, ty, &[matrix, base, index]),
            false => self.emit(Op::AccessChain, ty, &[base, index]),
        }))
    }
}

/// The matrix that an object starts with, and the type of its components. C++ libraries wrap it in a class.
fn first_matrix(mut ty: Type<'_>) -> Option<(Type<'_>, Type<'_>)> {
    while ty.is_aggregate() {
        ty = ty.member(0)?;
    }
    Some((ty, component(ty)?))
}
