//! The types of parameters.

/// A parameter's type, as a mangled name gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Bool,
    Int {
        bits: u32,
        signed: bool,
    },
    Half,
    BFloat,
    Float,
    Double,
    Vector(u32, Box<Type>),
    Array(u32, Box<Type>),
    /// A pointer, or a C++ reference.
    Pointer(Box<Pointer>),
    Atomic(Box<Type>),
    /// A struct, an enum or an opaque type, without its namespaces and template arguments.
    Named(String),
    /// The result, then the parameters.
    Function(Vec<Type>),
    /// A block, which holds its [`Type::Function`].
    Block(Box<Type>),
    /// The `...` that ends a parameter list.
    Varargs,
}

/// What a pointer points to, with the qualifiers of that object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub pointee: Type,
    /// In SPIR's numbering: private 0, global 1, constant 2, local 3, generic 4.
    pub address_space: u32,
    pub is_const: bool,
    pub is_volatile: bool,
}

/// Each scalar with its mangling and its OpenCL C name. Where a type has several rows, the first is written.
pub(super) const SCALARS: &[(Type, &str, &str)] = &[
    (Type::Void, "v", "void"),
    (Type::Bool, "b", "bool"),
    (Type::int(8), "c", "char"),
    (Type::uint(8), "h", "uchar"),
    (Type::int(16), "s", "short"),
    (Type::uint(16), "t", "ushort"),
    (Type::int(32), "i", "int"),
    (Type::uint(32), "j", "uint"),
    (Type::int(64), "l", "long"),
    (Type::uint(64), "m", "ulong"),
    (Type::Half, "Dh", "half"),
    (Type::Float, "f", "float"),
    (Type::Double, "d", "double"),
    (Type::BFloat, "DF16b", ""),
    (Type::int(128), "n", ""),
    (Type::uint(128), "o", ""),
    (Type::Varargs, "z", ""),
    (Type::int(8), "a", ""),
    (Type::int(64), "x", ""),
    (Type::uint(64), "y", ""),
    (Type::Half, "DF16_", ""),
    (Type::BFloat, "u6__bf16", ""),
];

impl Type {
    /// A signed integer, which also stands for LLVM's signless one.
    pub const fn int(bits: u32) -> Self {
        Self::Int { bits, signed: true }
    }

    pub const fn uint(bits: u32) -> Self {
        Self::Int { bits, signed: false }
    }

    /// A vector of `lanes` elements, or the element itself for one lane.
    pub fn vector(element: Self, lanes: u32) -> Self {
        if lanes == 1 { element } else { Self::Vector(lanes, Box::new(element)) }
    }

    pub fn pointer(pointee: Self, address_space: u32) -> Self {
        Self::Pointer(Box::new(Pointer { pointee, address_space, is_const: false, is_volatile: false }))
    }

    /// This pointer with a `const` pointee. Other types are unchanged.
    pub fn constant(mut self) -> Self {
        if let Self::Pointer(pointer) = &mut self {
            pointer.is_const = true;
        }
        self
    }

    /// This pointer with a `volatile` pointee. Other types are unchanged.
    pub fn volatile(mut self) -> Self {
        if let Self::Pointer(pointer) = &mut self {
            pointer.is_volatile = true;
        }
        self
    }

    pub fn pointee(&self) -> Option<&Self> {
        match self {
            Self::Pointer(pointer) => Some(&pointer.pointee),
            _ => None,
        }
    }

    /// The number of a vector's elements; 1 for any other type.
    pub fn lanes(&self) -> u32 {
        match self {
            Self::Vector(lanes, _) => *lanes,
            _ => 1,
        }
    }

    /// The type that remains under all pointers, vectors, arrays and `_Atomic`.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Vector(_, inner) | Self::Array(_, inner) | Self::Atomic(inner) => inner.innermost(),
            Self::Pointer(pointer) => pointer.pointee.innermost(),
            _ => self,
        }
    }

    /// Whether the [innermost](Self::innermost) type is an unsigned integer.
    pub fn is_unsigned(&self) -> bool {
        matches!(self.innermost(), Self::Int { signed: false, .. })
    }

    /// Whether a friendly call could mean Booleans by this type. It may have a `char` for each lane of a vector.
    pub fn is_booleans(&self) -> bool {
        match self {
            Self::Vector(_, element) => matches!(**element, Self::Bool | Self::Int { bits: 8, .. }),
            _ => *self == Self::Bool,
        }
    }

    /// This type with its [innermost](Self::innermost) integer, if it has one, made unsigned or signed.
    pub fn with_unsigned(mut self, unsigned: bool) -> Self {
        let mut at = &mut self;
        loop {
            match at {
                Self::Vector(_, inner) | Self::Array(_, inner) | Self::Atomic(inner) => at = inner,
                Self::Pointer(pointer) => at = &mut pointer.pointee,
                Self::Int { signed, .. } => break *signed = !unsigned,
                _ => break,
            }
        }
        self
    }

    /// OpenCL C's name for a scalar or a vector, such as `uint4`.
    pub fn opencl_name(&self) -> Option<String> {
        let scalar = |ty: &Self| SCALARS.iter().find(|row| row.0 == *ty && !row.2.is_empty()).map(|row| row.2);
        match self {
            Self::Vector(lanes, element) => Some(format!("{}{lanes}", scalar(element)?)),
            _ => scalar(self).map(str::to_owned),
        }
    }

    /// The inverse of [`Self::opencl_name`].
    pub fn from_opencl_name(name: &str) -> Option<Self> {
        let (scalar, lanes) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let element = SCALARS.iter().find(|row| row.2 == scalar && !scalar.is_empty())?.0.clone();
        Some(if lanes.is_empty() { element } else { Self::vector(element, lanes.parse().ok()?) })
    }
}
