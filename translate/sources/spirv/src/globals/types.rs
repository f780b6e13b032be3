//! Types.

use common::{BuiltinFormat, Error, Result};
use intrinsics::{mangle, opaque::Opaque};
use llvm::{AddressSpace, Spir, Type, TypeKind};
use spirv::{Decoration, FPEncoding, Op, StorageClass};
use spv::grammar::{self, OperandKind};

use crate::{
    entities::Entity,
    limits,
    reader::{Reader, needs, require},
    source::{Id, Inst, known},
};

/// A literal struct prints all its fields wherever it is named, so one with more parts than this gets a name.
const MOST_LITERAL_PARTS: u32 = 64;

/// How far a mangled name follows pointers, which may form a cycle.
const MOST_INDIRECTIONS: u32 = 16;

#[derive(Clone, Copy)]
pub struct Ty<'c> {
    pub llvm: Type<'c>,
    pub shape: Shape,
    pub is_sized: bool,
    depth: u32,
    /// The number of types in the printed form.
    parts: u32,
}

/// What the LLVM type does not tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Plain,
    /// A typed pointer, with its pointee.
    Pointer(Id),
    UntypedPointer,
    /// A vector or an array, with its element.
    Sequence(Id),
    /// A matrix, with its column.
    Matrix(Id),
    /// An image, an event or another type that only instructions can look into.
    Handle,
}

impl<'m, 'c> Reader<'m, 'c> {
    pub(super) fn define_type(&mut self, inst: Inst<'m>) -> Result<Ty<'c>> {
        let context = self.context;
        let (llvm, shape) = match inst.op {
            Op::TypeVoid => (context.void(), Shape::Plain),
            Op::TypeBool => (context.bool(), Shape::Plain),
            Op::TypeInt => {
                let [width] = inst.take()?;
                require(width > 0, "a width above zero")?;
                limits::INTEGER_WIDTH.check(width.into())?;
                (context.int(width), Shape::Plain)
            }
            Op::TypeFloat => (self.float_type(inst)?, Shape::Plain),
            Op::TypePointer => {
                let [class, pointee] = inst.take()?;
                let is_code = class == StorageClass::Function as u32
                    && self.source.global(pointee).is_some_and(|pointee| pointee.op == Op::TypeFunction);
                let class = if is_code { StorageClass::CodeSectionINTEL as u32 } else { class };
                (context.pointer(self.address_space(class)?), Shape::Pointer(pointee))
            }
            Op::TypeUntypedPointerKHR => {
                (context.pointer(self.address_space(inst.take::<1>()?[0])?), Shape::UntypedPointer)
            }
            Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => {
                return self.sequence_type(inst);
            }
            Op::TypeStruct => return self.struct_type(inst),
            Op::TypeOpaque => {
                (context.named_struct(&String::from_utf8_lossy(&spv::read_string(inst.operands)?.0)), Shape::Plain)
            }
            Op::TypeFunction => {
                let ([result], parameters) = inst.split()?;
                let result = self.ty(result)?;
                require(result.is_sized || result.llvm.is_void(), "a result type that is void or has a size")?;
                let parameters = parameters.iter().map(|&id| self.sized(id)).collect::<Result<Vec<_>>>()?;
                (result.llvm.function(&parameters, false), Shape::Plain)
            }
            // It stands for the address of the variable that `OpConstantPipeStorage` becomes.
            Op::TypePipeStorage => (context.pointer(Spir::GLOBAL), Shape::Handle),
            op if grammar::instruction(op).opname.starts_with("Type") => {
                let (element, opaque) = self.handle(inst)?;
                (context.target_type(&opaque.target_name(), element.as_slice(), &opaque.literals), Shape::Handle)
            }
            _ => return Err(Error::unsupported("the instruction has no translation outside a function")),
        };
        Ok(Ty { llvm, shape, is_sized: llvm.is_sized(), depth: 1, parts: 1 })
    }

    fn float_type(&mut self, inst: Inst) -> Result<Type<'c>> {
        let ([width], encoding) = inst.split()?;
        if let Some(holder) = self.small_float(width, encoding.first().copied()) {
            return Ok(holder);
        }
        match (width, encoding.first().map(|&word| known(FPEncoding::from_u32, word)).transpose()?) {
            (_, None) => self.context.float(width),
            (16, Some(FPEncoding::BFloat16KHR)) => Some(self.context.bfloat()),
            _ => None,
        }
        .ok_or_else(|| Error::unsupported("LLVM has no floating-point type of this width and encoding"))
    }

    /// In SPIR's numbering.
    pub(super) fn address_space(&self, class: u32) -> Result<AddressSpace> {
        Ok(match known(StorageClass::from_u32, class)? {
            StorageClass::Private => Spir::PRIVATE,
            StorageClass::CodeSectionINTEL if !self.options.code_address_space => AddressSpace::DEFAULT,
            StorageClass::Input if !self.keeps_builtin_variables() => Spir::PRIVATE,
            class => mapping::ADDRESS_SPACES
                .llvm(class)
                .ok_or_else(|| Error::unsupported(format!("kernels have no storage class {class:?}")))?,
        })
    }

    pub(super) fn keeps_builtin_variables(&self) -> bool {
        self.options.builtin_format == BuiltinFormat::Global && self.options.target_env == common::TargetEnv::SpirvIr
    }

    fn sequence_type(&mut self, inst: Inst) -> Result<Ty<'c>> {
        let [id] = inst.take()?;
        let (llvm, element) = (self.sized(id)?, self.ty(id)?);
        let length = match inst.op {
            Op::TypeRuntimeArray => 0,
            Op::TypeArray | Op::TypeVectorIdEXT => self.integer(inst.take::<2>()?[1])?,
            _ => inst.take::<2>()?[1].into(),
        };
        limits::TYPE_SIZE.check(self.module.layout().alloc_size(llvm).saturating_mul(length))?;
        limits::NESTING.check(element.depth.into())?;
        let (llvm, shape) = match inst.op {
            Op::TypeVector | Op::TypeVectorIdEXT => {
                require(length > 0 && (llvm.width().is_some() || llvm.is_pointer()), "one or more scalar components")?;
                limits::VECTOR_LENGTH.check(length)?;
                (llvm.vector(length as u32), Shape::Sequence(id))
            }
            Op::TypeMatrix => (llvm.array(length), Shape::Matrix(id)),
            _ => (llvm.array(length), Shape::Sequence(id)),
        };
        Ok(Ty { llvm, shape, is_sized: true, depth: element.depth + 1, parts: element.parts + 1 })
    }

    fn struct_type(&mut self, inst: Inst<'m>) -> Result<Ty<'c>> {
        let (mut fields, mut depth, mut parts, mut size) = (Vec::new(), 0, 1_u32, 0);
        for &id in self.source.members(inst).iter() {
            let field = self.ty(id)?;
            require(field.is_sized || field.llvm.is_struct(), "members that are objects")?;
            size += if field.is_sized { self.module.layout().alloc_size(field.llvm) } else { 0 };
            limits::TYPE_SIZE.check(size)?;
            (depth, parts) = (depth.max(field.depth), parts.saturating_add(field.parts));
            fields.push(field);
        }
        limits::NESTING.check(depth.into())?;
        let is_sized = fields.iter().all(|field| field.is_sized);
        let fields: Vec<_> = fields.iter().map(|field| field.llvm).collect();
        let packed = self.source.decorations(inst.id).has(Decoration::CPacked);
        let (llvm, parts) = match self.source.name(inst.id) {
            None if parts <= MOST_LITERAL_PARTS => (self.context.structure(&fields, packed), parts),
            name => {
                let named =
                    self.context.named_struct(&String::from_utf8_lossy(name.as_deref().unwrap_or(b"structtype")));
                named.set_body(&fields, packed);
                (named, 1)
            }
        };
        Ok(Ty { llvm, shape: Shape::Plain, is_sized, depth: depth + 1, parts })
    }

    /// The element type, if there is one, and the operands of an opaque type.
    fn handle(&mut self, inst: Inst) -> Result<(Option<Type<'c>>, Opaque)> {
        if let Op::TypeSampledImage | Op::TypeVmeImageINTEL = inst.op {
            let image = self.source.global(inst.take::<1>()?[0]).filter(|image| image.op == Op::TypeImage);
            let (element, image) = self.handle(image.ok_or_else(|| needs("an image type"))?)?;
            return Ok((element, Opaque { op: inst.op, ..image }));
        }
        let (mut element, mut opaque) = (None, Opaque::simple(inst.op));
        for (slot, &word) in grammar::instruction(inst.op).operands.iter().skip(1).zip(inst.operands) {
            if !grammar::is_id(slot.kind) {
                opaque.literals.push(word);
            } else if let (OperandKind::IdRef, Entity::Type(ty)) = (slot.kind, self.entity(word)?) {
                require(ty.llvm.is_void() || ty.llvm.width().is_some(), "a scalar or void component type")?;
                (element, opaque.element) = (Some(ty.llvm), Some(self.mangled(word)?));
            } else {
                opaque.literals.push(u32::try_from(self.integer(word)?).map_err(|_| needs("32-bit operands"))?);
            }
        }
        if inst.op == Op::TypeImage {
            require(element.is_some() && opaque.literals.len() >= 6, "all the operands of an image type")?;
            opaque.literals.resize(7, spirv::AccessQualifier::ReadOnly as u32);
        }
        Ok((element, opaque))
    }

    /// The description of a type whose shape is [`Shape::Handle`].
    pub fn opaque(&mut self, id: Id) -> Result<Option<Opaque>> {
        match (self.ty(id)?.shape, self.source.global(id)) {
            (Shape::Handle, Some(inst)) => Ok(Some(self.handle(inst)?.1)),
            _ => Ok(None),
        }
    }

    /// The type as a mangled name has it. Integers are signed, and untyped pointers point to `char`.
    pub fn mangled(&mut self, id: Id) -> Result<mangle::Type> {
        self.mangled_within(id, MOST_INDIRECTIONS)
    }

    fn mangled_within(&mut self, id: Id, levels: u32) -> Result<mangle::Type> {
        use mangle::Type as Mangled;
        let Ty { llvm, shape, .. } = self.ty(id)?;
        if let Some(opaque) = self.opaque(id)? {
            return Ok(opaque.friendly_type());
        }
        let inner = match shape {
            Shape::Pointer(inner) | Shape::Sequence(inner) | Shape::Matrix(inner) if levels > 0 => {
                self.mangled_within(inner, levels - 1)?
            }
            _ => Mangled::int(8),
        };
        Ok(match llvm.kind() {
            TypeKind::Integer if llvm.is_bool() => Mangled::Bool,
            TypeKind::Integer => Mangled::int(llvm.int_width().unwrap_or_default()),
            TypeKind::Half => Mangled::Half,
            TypeKind::BFloat => Mangled::BFloat,
            TypeKind::Float => Mangled::Float,
            TypeKind::Double => Mangled::Double,
            TypeKind::Pointer => Mangled::pointer(inner, llvm.address_space().unwrap_or_default().number()),
            TypeKind::Vector => Mangled::Vector(llvm.member_count() as u32, inner.into()),
            TypeKind::Array => Mangled::Array(llvm.member_count() as u32, inner.into()),
            TypeKind::Struct => {
                let name = llvm.name().unwrap_or_else(|| "structtype".to_owned());
                let bare = name.strip_prefix("struct.").unwrap_or(&name);
                Mangled::Named(bare.to_owned())
            }
            _ => Mangled::Void,
        })
    }

    /// What a typed pointer type points to.
    pub fn pointee(&mut self, pointer: Id) -> Result<Id> {
        match self.ty(pointer)?.shape {
            Shape::Pointer(pointee) => Ok(pointee),
            _ => Err(needs("a typed pointer")),
        }
    }
}
