//! Types.

use std::fmt;

use crate::{
    AddressSpace, Context, TypeKind,
    shim::{array, copied, handle, message, terminated},
};

handle! {
    /// A type. Equal types, other than named structs, have equal handles.
    Type: LLVMType
}

impl Context {
    pub fn void(&self) -> Type<'_> {
        Type::new(ffi!(LLVMVoidTypeInContext(self.raw())))
    }

    #[track_caller]
    pub fn int(&self, width: u32) -> Type<'_> {
        assert!((1..=1 << 23).contains(&width));
        Type::new(ffi!(LLVMIntTypeInContext(self.raw(), width)))
    }

    pub fn bool(&self) -> Type<'_> {
        self.int(1)
    }

    /// `half`, `float` or `double`.
    pub fn float(&self, width: u32) -> Option<Type<'_>> {
        Some(Type::new(match width {
            16 => ffi!(LLVMHalfTypeInContext(self.raw())),
            32 => ffi!(LLVMFloatTypeInContext(self.raw())),
            64 => ffi!(LLVMDoubleTypeInContext(self.raw())),
            _ => return None,
        }))
    }

    pub fn bfloat(&self) -> Type<'_> {
        Type::new(ffi!(LLVMBFloatTypeInContext(self.raw())))
    }

    pub fn pointer(&self, address_space: AddressSpace) -> Type<'_> {
        Type::new(ffi!(LLVMPointerTypeInContext(self.raw(), address_space.number())))
    }

    /// A literal struct.
    pub fn structure<'c>(&'c self, fields: &[Type<'c>], packed: bool) -> Type<'c> {
        Type::new(ffi!(LLVMStructTypeInContext(self.raw(), array(fields), fields.len() as u32, packed.into())))
    }

    /// A new struct that is opaque until [`Type::set_body`]. A name that is taken gets a suffix.
    pub fn named_struct(&self, name: &str) -> Type<'_> {
        Type::new(ffi!(LLVMStructCreateNamed(self.raw(), terminated(name).as_ptr())))
    }

    pub fn find_struct(&self, name: &str) -> Option<Type<'_>> {
        Type::nullable(ffi!(LLVMGetTypeByName2(self.raw(), terminated(name).as_ptr())))
    }

    /// `target("name", types..., integers...)`
    pub fn target_type<'c>(&'c self, name: &str, types: &[Type<'c>], integers: &[u32]) -> Type<'c> {
        let (name, count) = (terminated(name), types.len() as u32);
        let (ints, int_count) = (integers.as_ptr().cast_mut(), integers.len() as u32);
        Type::new(ffi!(LLVMTargetExtTypeInContext(self.raw(), name.as_ptr(), array(types), count, ints, int_count)))
    }
}

impl<'c> Type<'c> {
    pub fn context(self) -> &'c Context {
        Context::new(ffi!(LLVMGetTypeContext(self.raw())))
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::Void
    }

    pub fn is_int(self) -> bool {
        self.kind() == TypeKind::Integer
    }

    pub fn is_bool(self) -> bool {
        self.int_width() == Some(1)
    }

    pub fn is_float(self) -> bool {
        self.float_width().is_some()
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::Pointer
    }

    /// Whether this is a vector of fixed length.
    pub fn is_vector(self) -> bool {
        self.kind() == TypeKind::Vector
    }

    pub fn is_array(self) -> bool {
        self.kind() == TypeKind::Array
    }

    pub fn is_struct(self) -> bool {
        self.kind() == TypeKind::Struct
    }

    /// Whether this is a struct or an array.
    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Struct | TypeKind::Array)
    }

    pub fn is_sized(self) -> bool {
        ffi!(LLVMTypeIsSized(self.raw())) != 0
    }

    pub fn float_width(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Half | TypeKind::BFloat => Some(16),
            TypeKind::Float => Some(32),
            TypeKind::Double => Some(64),
            TypeKind::X86Fp80 => Some(80),
            TypeKind::Fp128 | TypeKind::PpcFp128 => Some(128),
            _ => None,
        }
    }

    /// The width of an integer or a floating-point type.
    pub fn width(self) -> Option<u32> {
        self.int_width().or_else(|| self.float_width())
    }

    /// The length of a vector.
    pub fn lanes(self) -> Option<u32> {
        self.is_vector().then(|| ffi!(LLVMGetVectorSize(self.raw())))
    }

    /// The element of a vector, or else the type itself.
    pub fn scalar(self) -> Self {
        if self.is_vector() { Self::new(ffi!(LLVMGetElementType(self.raw()))) } else { self }
    }

    /// `scalar`, in a vector as long as this type if this is one.
    pub fn with_scalar(self, scalar: Self) -> Self {
        self.lanes().map_or(scalar, |lanes| scalar.vector(lanes))
    }

    /// The element of an array or a vector.
    pub fn element(self) -> Option<Self> {
        matches!(self.kind(), TypeKind::Array | TypeKind::Vector)
            .then(|| Self::new(ffi!(LLVMGetElementType(self.raw()))))
    }

    /// The number of members of a struct, an array or a vector; 0 for any other type.
    pub fn member_count(self) -> u64 {
        match self.kind() {
            TypeKind::Struct => ffi!(LLVMCountStructElementTypes(self.raw())).into(),
            TypeKind::Array => ffi!(LLVMGetArrayLength2(self.raw())),
            TypeKind::Vector => ffi!(LLVMGetVectorSize(self.raw())).into(),
            _ => 0,
        }
    }

    /// A struct's field, or the element of an array or a vector whatever the index.
    pub fn member(self, index: u64) -> Option<Self> {
        if !self.is_struct() {
            return self.element();
        }
        (index < self.member_count()).then(|| Self::new(ffi!(LLVMStructGetTypeAtIndex(self.raw(), index as u32))))
    }

    /// A struct's fields; nothing for any other type.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        let count = if self.is_struct() { self.member_count() as u32 } else { 0 };
        (0..count).map(move |index| Self::new(ffi!(LLVMStructGetTypeAtIndex(self.raw(), index))))
    }

    pub fn is_packed(self) -> bool {
        self.is_struct() && ffi!(LLVMIsPackedStruct(self.raw())) != 0
    }

    pub fn is_opaque_struct(self) -> bool {
        self.is_struct() && ffi!(LLVMIsOpaqueStruct(self.raw())) != 0
    }

    /// The name of a struct or of a target extension type.
    pub fn name(self) -> Option<String> {
        let name = match self.kind() {
            TypeKind::Struct if ffi!(LLVMIsLiteralStruct(self.raw())) == 0 => ffi!(LLVMGetStructName(self.raw())),
            TypeKind::TargetExt => ffi!(LLVMGetTargetExtTypeName(self.raw())),
            _ => return None,
        };
        Some(copied(name)).filter(|name| !name.is_empty())
    }

    #[track_caller]
    pub fn set_body(self, fields: &[Self], packed: bool) {
        assert!(self.is_opaque_struct());
        ffi!(LLVMStructSetBody(self.raw(), array(fields), fields.len() as u32, packed.into()));
    }

    /// The type and integer parameters of a target extension type.
    pub fn target_parameters(self) -> Option<(Vec<Self>, Vec<u32>)> {
        (self.kind() == TypeKind::TargetExt).then(|| {
            let types = 0..ffi!(LLVMGetTargetExtTypeNumTypeParams(self.raw()));
            let integers = 0..ffi!(LLVMGetTargetExtTypeNumIntParams(self.raw()));
            (
                types.map(|index| Self::new(ffi!(LLVMGetTargetExtTypeTypeParam(self.raw(), index)))).collect(),
                integers.map(|index| ffi!(LLVMGetTargetExtTypeIntParam(self.raw(), index))).collect(),
            )
        })
    }

    #[track_caller]
    pub fn vector(self, lanes: u32) -> Self {
        assert!(lanes > 0);
        Self::new(ffi!(LLVMVectorType(self.raw(), lanes)))
    }

    pub fn array(self, length: u64) -> Self {
        Self::new(ffi!(LLVMArrayType2(self.raw(), length)))
    }

    /// The type of a function that returns this type.
    pub fn function(self, parameters: &[Self], variadic: bool) -> Self {
        Self::new(ffi!(LLVMFunctionType(self.raw(), array(parameters), parameters.len() as u32, variadic.into())))
    }

    #[track_caller]
    pub fn result(self) -> Self {
        assert_eq!(self.kind(), TypeKind::Function);
        Self::new(ffi!(LLVMGetReturnType(self.raw())))
    }

    #[track_caller]
    pub fn parameters(self) -> Vec<Self> {
        assert_eq!(self.kind(), TypeKind::Function);
        let mut raw = vec![std::ptr::null_mut(); ffi!(LLVMCountParamTypes(self.raw())) as usize];
        ffi!(LLVMGetParamTypes(self.raw(), raw.as_mut_ptr()));
        raw.into_iter().map(Self::new).collect()
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == TypeKind::Function && ffi!(LLVMIsFunctionVarArg(self.raw())) != 0
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) if self.is_struct() => write!(f, "%{name}"),
            _ => f.write_str(&message(ffi!(LLVMPrintTypeToString(self.raw())))),
        }
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
