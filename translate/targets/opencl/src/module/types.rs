//! LLVM's types as SPIR-V's.

use analysis::Shape;
use common::{Error, Result};
use intrinsics::opaque::Opaque;
use llvm::{AddressSpace, Type, TypeKind};
use rustc_hash::FxHashMap;
use spirv::{AccessQualifier, Capability, Decoration, Dim, FPEncoding, Op, StorageClass};
use spirv_builder::{Id, Section, Words, nested_too_deep};
use spv::{
    grammar::{self, OperandKind, OperandQuantifier},
    limits::DEEPEST_NESTING,
};

use crate::{
    extensions::need_matrix_component,
    writer::{Writer, not_legal},
};

#[derive(Default)]
pub struct Types<'c> {
    of_llvm: FxHashMap<Type<'c>, Id>,
    /// How many types are waiting for their members.
    depth: usize,
}

impl<'c> Writer<'_, 'c> {
    /// The type in which any pointer points to bytes.
    pub fn ty(&mut self, ty: Type<'c>) -> Result<Id> {
        if let Some(id) = self.types.of_llvm.get(&ty) {
            return Ok(*id);
        }
        if self.types.depth > DEEPEST_NESTING {
            return Err(nested_too_deep());
        }
        self.types.depth += 1;
        let id = self.new_type(ty);
        self.types.depth -= 1;
        self.types.of_llvm.insert(ty, id.clone()?);
        id
    }

    pub fn shape_type(&mut self, shape: &Shape<'c>) -> Result<Id> {
        match shape {
            Shape::Plain(ty) => self.ty(*ty),
            Shape::Pointer { address_space, .. } if self.enabled.untyped_pointers => {
                self.ty(self.module.context().pointer(*address_space))
            }
            Shape::Pointer { address_space, pointee } => {
                let (class, pointee) = (self.storage_class(*address_space)?, self.shape_type(pointee)?);
                Ok(self.spirv.typed_pointer(class, pointee))
            }
        }
    }

    /// The type that the analysis chose for a value.
    pub fn chosen_type(&mut self, value: llvm::Value<'c>) -> Result<Id> {
        let ty = value.ty();
        if ty.is_pointer() { self.shape_type(&self.pointees.shape(value)) } else { self.ty(ty) }
    }

    /// A pointer type, which is untyped if pointers may be.
    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        if self.enabled.untyped_pointers {
            self.spirv.untyped_pointer(class)
        } else {
            self.spirv.typed_pointer(class, pointee)
        }
    }

    pub fn storage_class(&mut self, address_space: AddressSpace) -> Result<StorageClass> {
        let class = mapping::ADDRESS_SPACES.spirv(address_space).ok_or_else(|| {
            Error::unsupported(format!("address space {address_space} has no storage class"))
                .with_help("use OpenCL's numbers: private 0, global 1, constant 2, local 3, generic 4")
        })?;
        match class {
            StorageClass::Generic => self.spirv.features.need(Capability::GenericPointer, "a generic pointer")?,
            StorageClass::CodeSectionINTEL => {
                self.spirv.features.need(Capability::FunctionPointersINTEL, "a code pointer")?
            }
            // Both are parts of global memory.
            StorageClass::DeviceOnlyALTERA | StorageClass::HostOnlyALTERA
                if !self.spirv.features.try_capability(Capability::USMStorageClassesALTERA) =>
            {
                return Ok(StorageClass::CrossWorkgroup);
            }
            _ => {}
        }
        Ok(class)
    }

    fn new_type(&mut self, ty: Type<'c>) -> Result<Id> {
        let what = format_args!("the type {ty}");
        match (ty.kind(), ty.width().unwrap_or(0)) {
            (TypeKind::Void, _) => Ok(self.spirv.declare_type(Op::TypeVoid, &[])),
            (TypeKind::Integer, 1) => Ok(self.spirv.declare_type(Op::TypeBool, &[])),
            (TypeKind::Integer, width) => self.spirv.int_type(width, what),
            (TypeKind::Half, width) => {
                self.spirv.features.need(Capability::Float16Buffer, what)?;
                self.spirv.float_type(width, what)
            }
            (TypeKind::BFloat, width) => {
                self.spirv.features.need(Capability::BFloat16TypeKHR, what)?;
                Ok(self.spirv.declare_type(Op::TypeFloat, &[width, FPEncoding::BFloat16KHR as u32]))
            }
            (TypeKind::Float | TypeKind::Double, width) => self.spirv.float_type(width, what),
            (TypeKind::Pointer, _) => self.byte_pointer(ty),
            (TypeKind::Vector | TypeKind::Array, _) => self.sequence(ty),
            (TypeKind::Struct, _) => self.structure(ty),
            (TypeKind::TargetExt, _) => self.opaque(ty),
            (TypeKind::Function, _) if !ty.is_variadic() => {
                let result = self.ty(ty.result())?;
                let parameters = ty.parameters().into_iter().map(|part| self.ty(part)).collect::<Result<Words>>()?;
                self.spirv.function_type(result, &parameters)
            }
            _ => Err(not_legal(what)),
        }
    }

    fn byte_pointer(&mut self, ty: Type<'c>) -> Result<Id> {
        let class = self.storage_class(ty.address_space().unwrap_or_default())?;
        if self.enabled.untyped_pointers {
            return Ok(self.spirv.untyped_pointer(class));
        }
        let byte = self.ty(ty.context().int(8))?;
        Ok(self.spirv.typed_pointer(class, byte))
    }

    fn sequence(&mut self, ty: Type<'c>) -> Result<Id> {
        let what = format_args!("the type {ty}");
        let (element, length) = (ty.element().unwrap_or(ty), ty.member_count());
        let element_id = self.ty(element)?;
        if ty.is_vector() {
            if element.is_pointer() {
                self.spirv.features.need(Capability::MaskedGatherScatterINTEL, what)?;
            }
            self.vector_type(element_id, length as u32)
        } else if length == 0 {
            Err(not_legal(what))
        } else {
            let width = if length > i32::MAX as u64 { 64 } else { 32 };
            let length = self.constant(ty.context().int(width).const_int(length))?;
            self.spirv.array_type(element_id, length.id)
        }
    }

    pub fn vector_type(&mut self, element: Id, lanes: u32) -> Result<Id> {
        let what = format_args!("a vector of {lanes} lanes");
        match lanes {
            2..=4 => {}
            8 | 16 => self.spirv.features.need(Capability::Vector16, what)?,
            _ if self.enabled.prefers_vector_any => self.spirv.features.need(Capability::VectorAnyINTEL, what)?,
            _ => self.spirv.features.need(Capability::LongVectorEXT, what)?,
        }
        self.spirv.vector_type(element, lanes)
    }

    fn structure(&mut self, ty: Type<'c>) -> Result<Id> {
        let fields = ty.fields().map(|field| self.ty(field)).collect::<Result<Words>>()?;
        let name = ty.name().unwrap_or_default();
        if ty.is_opaque_struct() {
            let id = self.spirv.fresh();
            self.spirv.section(Section::Globals).push_text(Op::TypeOpaque, &[id], name.as_bytes());
            return Ok(id);
        }
        let id = self.spirv.struct_type(&fields)?;
        self.spirv.name(id, name.as_bytes());
        if ty.is_packed() {
            self.spirv.decorate(id, Decoration::CPacked, &[]);
        }
        Ok(id)
    }

    /// `target("spirv.Name", types..., integers...)` has the operands of `OpTypeName`, with the types first.
    fn opaque(&mut self, ty: Type<'c>) -> Result<Id> {
        let malformed = || not_legal(format!("the type {ty}"));
        let name = ty.name().unwrap_or_default().replace("SignedImage", "Image");
        let op = Opaque::parse(&name).filter(|_| name.starts_with("spirv.")).ok_or_else(malformed)?.op;
        let (types, integers) = ty.target_parameters().unwrap_or_default();
        if matches!(op, Op::TypeSampledImage | Op::TypeVmeImageINTEL) {
            self.spirv.features.need_op(op)?;
            let image = self.ty(ty.context().target_type("spirv.Image", &types, &integers))?;
            return Ok(self.spirv.declare_type(op, &[image]));
        }
        if (Op::TypeVoid as u32..=Op::TypeFunction as u32).contains(&(op as u32))
            && !matches!(op, Op::TypeImage | Op::TypeSampler)
        {
            return Err(malformed());
        }
        let mut operands = types.into_iter().map(|part| self.ty(part)).collect::<Result<Words>>()?;
        let mut integers = integers.into_iter();
        for slot in grammar::instruction(op).operands.iter().skip(1 + operands.len()) {
            match (integers.next(), slot.kind) {
                (None, _) if slot.quantifier == OperandQuantifier::One => return Err(malformed()),
                (None, _) => break,
                (Some(value), kind) if grammar::is_id(kind) => operands.push(self.constant_u32(value)?),
                (Some(value), kind) => {
                    if !matches!(kind, OperandKind::LiteralInteger | OperandKind::Dim) {
                        self.spirv.features.need_enumerant(kind, value)?;
                    }
                    operands.push(value);
                }
            }
        }
        if integers.next().is_some() {
            return Err(malformed());
        }
        self.spirv.features.need_op(op)?;
        need_matrix_component(&mut self.spirv.features, ty)?;
        if op == Op::TypeImage {
            self.need_image(&operands)?;
        }
        Ok(self.spirv.declare_type(op, &operands))
    }

    fn need_image(&mut self, operands: &[u32]) -> Result<()> {
        let wanted = [
            (true, Capability::ImageBasic),
            (operands[1] == Dim::Dim1D as u32, Capability::Sampled1D),
            (operands[1] == Dim::DimBuffer as u32, Capability::SampledBuffer),
            (operands.get(7) == Some(&(AccessQualifier::ReadWrite as u32)), Capability::ImageReadWrite),
        ];
        wanted.into_iter().filter(|row| row.0).try_for_each(|row| self.spirv.features.need(row.1, "an image"))
    }
}
