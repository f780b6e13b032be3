//! Types. Each is declared once, except that named structs keep their identity.

use analysis::Shape;
use common::{Error, Options, Result};
use intrinsics::opaque::Opaque;
use llvm::{Type, TypeKind};
use rustc_hash::FxHashMap;
use spirv::{AccessQualifier, Capability, Decoration, Dim, FPEncoding, Op, StorageClass};
use spv::{
    grammar::{self, OperandKind, OperandQuantifier},
    limits::{DEEPEST_NESTING, MOST_FIELDS, MOST_PARAMETERS},
};

use crate::{
    output::{Id, MOST_OPERANDS},
    writer::{Words, Writer, not_legal, past_limit},
};

#[derive(Clone, Copy)]
pub struct Pointer {
    pub class: StorageClass,
    /// `None` for an untyped pointer.
    pub pointee: Option<Id>,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    pointer: Option<Pointer>,
    holds_half: bool,
    /// The levels of structs, arrays and vectors, which bounds the indices that lead into the type.
    nesting: usize,
}

fn nested_too_deep() -> Error {
    past_limit(DEEPEST_NESTING, "levels of nested types", "flatten the type")
}

pub struct Types<'c> {
    pub untyped_pointers: bool,
    of_llvm: FxHashMap<Type<'c>, Id>,
    declared: FxHashMap<(Op, Words), Id>,
    /// By storage class and pointee. Every access asks for one.
    pointers: FxHashMap<(StorageClass, Id), Id>,
    facts: FxHashMap<Id, Facts>,
    has_half: bool,
    depth: usize,
}

impl Types<'_> {
    pub fn new(options: &Options) -> Self {
        Self {
            untyped_pointers: options.extensions.allows("SPV_KHR_untyped_pointers"),
            of_llvm: FxHashMap::default(),
            declared: FxHashMap::default(),
            pointers: FxHashMap::default(),
            facts: FxHashMap::default(),
            has_half: false,
            depth: 0,
        }
    }

    pub fn pointer(&self, ty: Id) -> Option<Pointer> {
        self.facts.get(&ty)?.pointer
    }

    /// Whether a value of this type needs `Float16`. A pointer to `half` needs only `Float16Buffer`.
    pub fn holds_half(&self, ty: Id) -> bool {
        self.has_half && self.facts.get(&ty).is_some_and(|facts| facts.holds_half)
    }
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
            Shape::Pointer { address_space, .. } if self.types.untyped_pointers => {
                self.ty(self.module.context().pointer(*address_space))
            }
            Shape::Pointer { address_space, pointee } => {
                let (class, pointee) = (self.storage_class(*address_space)?, self.shape_type(pointee)?);
                Ok(self.typed_pointer(class, pointee))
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
        if self.types.untyped_pointers { self.untyped_pointer(class) } else { self.typed_pointer(class, pointee) }
    }

    pub fn typed_pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        if let Some(id) = self.types.pointers.get(&(class, pointee)) {
            return *id;
        }
        let id = self.declare_type(Op::TypePointer, &[class as u32, pointee]);
        self.types.pointers.insert((class, pointee), id);
        self.types.facts.entry(id).or_default().pointer = Some(Pointer { class, pointee: Some(pointee) });
        id
    }

    fn untyped_pointer(&mut self, class: StorageClass) -> Id {
        self.features.try_capability(Capability::UntypedPointersKHR);
        let id = self.declare_type(Op::TypeUntypedPointerKHR, &[class as u32]);
        self.types.facts.entry(id).or_default().pointer = Some(Pointer { class, pointee: None });
        id
    }

    pub fn storage_class(&mut self, address_space: u32) -> Result<StorageClass> {
        let class = mapping::ADDRESS_SPACES.spirv(address_space).ok_or_else(|| {
            Error::unsupported(format!("address space {address_space} has no storage class"))
                .with_help("use OpenCL's numbers: private 0, global 1, constant 2, local 3, generic 4")
        })?;
        match class {
            StorageClass::Generic => self.features.need(Capability::GenericPointer, "a generic pointer")?,
            StorageClass::CodeSectionINTEL => {
                self.features.need(Capability::FunctionPointersINTEL, "a code pointer")?
            }
            // Both are parts of global memory.
            StorageClass::DeviceOnlyALTERA | StorageClass::HostOnlyALTERA
                if !self.features.try_capability(Capability::USMStorageClassesALTERA) =>
            {
                return Ok(StorageClass::CrossWorkgroup);
            }
            _ => {}
        }
        Ok(class)
    }

    pub fn declare_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let key = (op, Words::from_slice(operands));
        if let Some(id) = self.types.declared.get(&key) {
            return *id;
        }
        let id = self.fresh();
        self.out.globals.push_parts(op, &[id], operands);
        self.types.declared.insert(key, id);
        id
    }

    fn new_type(&mut self, ty: Type<'c>) -> Result<Id> {
        let what = format_args!("the type {ty}");
        let (capability, op, operands): (_, _, &[u32]) = match (ty.kind(), ty.width().unwrap_or(0)) {
            (TypeKind::Void, _) => (None, Op::TypeVoid, &[]),
            (TypeKind::Integer, 1) => (None, Op::TypeBool, &[]),
            (TypeKind::Integer, 8) => (Some(Capability::Int8), Op::TypeInt, &[8, 0]),
            (TypeKind::Integer, 16) => (Some(Capability::Int16), Op::TypeInt, &[16, 0]),
            (TypeKind::Integer, 32) => (None, Op::TypeInt, &[32, 0]),
            (TypeKind::Integer, 64) => (Some(Capability::Int64), Op::TypeInt, &[64, 0]),
            (TypeKind::Integer, 4) if self.features.try_capability(Capability::Int4TypeINTEL) => {
                (None, Op::TypeInt, &[4, 0])
            }
            (TypeKind::Integer, width) => {
                (Some(Capability::ArbitraryPrecisionIntegersALTERA), Op::TypeInt, &[width, 0])
            }
            (TypeKind::Half, _) => (Some(Capability::Float16Buffer), Op::TypeFloat, &[16]),
            (TypeKind::BFloat, _) => {
                (Some(Capability::BFloat16TypeKHR), Op::TypeFloat, &[16, FPEncoding::BFloat16KHR as u32])
            }
            (TypeKind::Float, _) => (None, Op::TypeFloat, &[32]),
            (TypeKind::Double, _) => (Some(Capability::Float64), Op::TypeFloat, &[64]),
            (TypeKind::Pointer, _) => return self.byte_pointer(ty),
            (TypeKind::Vector | TypeKind::Array, _) => return self.sequence(ty),
            (TypeKind::Struct, _) => return self.structure(ty),
            (TypeKind::TargetExt, _) => return self.opaque(ty),
            (TypeKind::Function, _) if !ty.is_variadic() => {
                let result = self.ty(ty.result())?;
                let parameters = ty.parameters().into_iter().map(|part| self.ty(part)).collect::<Result<Words>>()?;
                return self.function_type(result, &parameters);
            }
            _ => return Err(not_legal(what)),
        };
        capability.map_or(Ok(()), |capability| self.features.need(capability, what))?;
        let id = self.declare_type(op, operands);
        self.note_half(id, ty.kind() == TypeKind::Half);
        Ok(id)
    }

    pub fn function_type(&mut self, result: Id, parameters: &[Id]) -> Result<Id> {
        if parameters.len() > MOST_PARAMETERS {
            return Err(past_limit(MOST_PARAMETERS, "parameters", "gather them in a struct"));
        }
        Ok(self.declare_type(Op::TypeFunction, &[&[result], parameters].concat()))
    }

    /// Records what a composite type inherits from its members.
    fn note_members(&mut self, id: Id, members: &[Id]) -> Result<()> {
        let deepest = members.iter().filter_map(|member| self.types.facts.get(member)).map(|facts| facts.nesting).max();
        let nesting = deepest.unwrap_or(0) + 1;
        self.types.facts.entry(id).or_default().nesting = nesting;
        self.note_half(id, members.iter().any(|member| self.types.holds_half(*member)));
        if nesting > DEEPEST_NESTING { Err(nested_too_deep()) } else { Ok(()) }
    }

    fn note_half(&mut self, id: Id, holds_half: bool) {
        if holds_half {
            self.types.has_half = true;
            self.types.facts.entry(id).or_default().holds_half = true;
        }
    }

    fn byte_pointer(&mut self, ty: Type<'c>) -> Result<Id> {
        let class = self.storage_class(ty.address_space().unwrap_or_default())?;
        if self.types.untyped_pointers {
            return Ok(self.untyped_pointer(class));
        }
        let byte = self.ty(ty.context().int(8))?;
        Ok(self.typed_pointer(class, byte))
    }

    fn sequence(&mut self, ty: Type<'c>) -> Result<Id> {
        let what = format_args!("the type {ty}");
        let (element, length) = (ty.element().unwrap_or(ty), ty.member_count());
        let element_id = self.ty(element)?;
        let id = if ty.is_vector() {
            if element.is_pointer() {
                self.features.need(Capability::MaskedGatherScatterINTEL, what)?;
            }
            self.vector_type(element_id, length as u32)?
        } else if length == 0 {
            return Err(not_legal(what));
        } else {
            let width = if length > i32::MAX as u64 { 64 } else { 32 };
            let length = self.constant(ty.context().int(width).const_int(length))?;
            self.declare_type(Op::TypeArray, &[element_id, length.id])
        };
        self.note_members(id, &[element_id])?;
        Ok(id)
    }

    pub fn vector_type(&mut self, element: Id, lanes: u32) -> Result<Id> {
        let what = format_args!("a vector of {lanes} lanes");
        match lanes {
            2..=4 => {}
            8 | 16 => self.features.need(Capability::Vector16, what)?,
            _ if self.extensions.prefers_vector_any => self.features.need(Capability::VectorAnyINTEL, what)?,
            _ => self.features.need(Capability::LongVectorEXT, what)?,
        }
        let id = self.declare_type(Op::TypeVector, &[element, lanes]);
        self.note_half(id, self.types.holds_half(element));
        Ok(id)
    }

    fn structure(&mut self, ty: Type<'c>) -> Result<Id> {
        let fields = ty.fields().map(|field| self.ty(field)).collect::<Result<Words>>()?;
        let (id, name) = (self.fresh(), ty.name().unwrap_or_default());
        if ty.is_opaque_struct() {
            self.out.globals.push_text(Op::TypeOpaque, &[id], name.as_bytes());
            return Ok(id);
        }
        let is_continued = fields.len() >= MOST_OPERANDS && self.options.extensions.allows("SPV_INTEL_long_composites");
        if fields.len() > MOST_FIELDS && !is_continued {
            return Err(past_limit(
                MOST_FIELDS,
                "members in a struct",
                "keep it in memory, and access its members there",
            ));
        }
        self.push_composite([Op::TypeStruct, Op::TypeStructContinuedINTEL], &[id], &fields)?;
        self.name(id, name.as_bytes());
        if ty.is_packed() {
            self.decorate(id, Decoration::CPacked, &[]);
        }
        self.note_members(id, &fields)?;
        Ok(id)
    }

    /// Declares a struct or a composite constant. Members that do not fit go in instructions of the second kind.
    pub fn push_composite(&mut self, [op, continued]: [Op; 2], head: &[u32], members: &[Id]) -> Result<()> {
        let (first, rest) = members.split_at(members.len().min(MOST_OPERANDS - head.len()));
        self.out.globals.push_parts(op, head, first);
        for chunk in rest.chunks(MOST_OPERANDS) {
            self.features.need(Capability::LongCompositesINTEL, format_args!("a composite of {}", members.len()))?;
            self.out.globals.push(continued, chunk);
        }
        Ok(())
    }

    /// `target("spirv.Name", types..., integers...)` has the operands of `OpTypeName`, with the types first.
    fn opaque(&mut self, ty: Type<'c>) -> Result<Id> {
        let malformed = || not_legal(format!("the type {ty}"));
        let name = ty.name().unwrap_or_default().replace("SignedImage", "Image");
        let op = Opaque::parse(&name).filter(|_| name.starts_with("spirv.")).ok_or_else(malformed)?.op;
        let (types, integers) = ty.target_parameters().unwrap_or_default();
        if matches!(op, Op::TypeSampledImage | Op::TypeVmeImageINTEL) {
            self.features.need_op(op)?;
            let image = self.ty(ty.context().target_type("spirv.Image", &types, &integers))?;
            return Ok(self.declare_type(op, &[image]));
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
                        self.features.need_enumerant(kind, value)?;
                    }
                    operands.push(value);
                }
            }
        }
        if integers.next().is_some() {
            return Err(malformed());
        }
        self.features.need_op(op)?;
        self.need_matrix_component(ty)?;
        if op == Op::TypeImage {
            self.need_image(&operands)?;
        }
        Ok(self.declare_type(op, &operands))
    }

    fn need_image(&mut self, operands: &[u32]) -> Result<()> {
        let wanted = [
            (true, Capability::ImageBasic),
            (operands[1] == Dim::Dim1D as u32, Capability::Sampled1D),
            (operands[1] == Dim::DimBuffer as u32, Capability::SampledBuffer),
            (operands.get(7) == Some(&(AccessQualifier::ReadWrite as u32)), Capability::ImageReadWrite),
        ];
        wanted.into_iter().filter(|row| row.0).try_for_each(|row| self.features.need(row.1, "an image"))
    }
}
