//! LLVM's types and values as text, and random choices of type.

use std::fmt::{self, Display};

use super::{Generator, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Int(u32),
    Float(u32),
    /// Only in initialisers: the host needs a library for its arithmetic.
    BFloat,
    Pointer(u32),
    Vector(u32, Box<Type>),
    Array(u32, Box<Type>),
    Struct {
        packed: bool,
        fields: Vec<Type>,
    },
}

pub const I1: Type = Type::Int(1);
pub const I8: Type = Type::Int(8);
pub const I32: Type = Type::Int(32);
pub const I64: Type = Type::Int(64);

/// The bits in the widest vector that loads whole from the input.
pub const WIDEST_VECTOR: u32 = 1024;

/// An operand. It displays with its type, and `text` is the rest.
#[derive(Clone, Debug)]
pub struct Value {
    pub ty: Type,
    pub text: String,
}

impl Type {
    pub fn vector(self, lanes: u32) -> Self {
        Self::Vector(lanes, self.into())
    }

    pub fn array(self, length: u32) -> Self {
        Self::Array(length, self.into())
    }

    pub fn record(fields: impl Into<Vec<Self>>) -> Self {
        Self::Struct { packed: false, fields: fields.into() }
    }

    pub fn scalar(&self) -> &Self {
        if let Self::Vector(_, element) = self { element } else { self }
    }

    pub fn lanes(&self) -> u32 {
        if let Self::Vector(lanes, _) = self { *lanes } else { 1 }
    }

    /// `scalar`, in a vector of this type's length if it has one.
    pub fn with_scalar(&self, scalar: Self) -> Self {
        if let Self::Vector(lanes, _) = self { scalar.vector(*lanes) } else { scalar }
    }

    /// The bits in a scalar or in one lane.
    pub fn width(&self) -> u32 {
        match self.scalar() {
            Self::Int(width) | Self::Float(width) => *width,
            Self::BFloat => 16,
            _ => 64,
        }
    }

    pub fn bits(&self) -> u32 {
        self.width() * self.lanes()
    }

    pub fn members(&self) -> Option<Vec<Self>> {
        match self {
            Self::Array(length, element) => Some(vec![(**element).clone(); *length as usize]),
            Self::Struct { fields, .. } => Some(fields.clone()),
            _ => None,
        }
    }

    pub fn has_pointers(&self) -> bool {
        matches!(self.scalar(), Self::Pointer(_)) || self.members().iter().flatten().any(Self::has_pointers)
    }

    pub fn value(&self, text: impl Display) -> Value {
        Value { ty: self.clone(), text: text.to_string() }
    }

    /// A constant with `literal` in every lane.
    pub fn splat(&self, literal: impl Display) -> Value {
        match self {
            Self::Vector(_, element) => self.value(format!("splat ({element} {literal})")),
            _ => self.value(literal),
        }
    }

    /// An integer constant, of which `bit` gives each bit.
    pub fn with_bits(&self, mut bit: impl FnMut(u32) -> bool) -> Value {
        let nibble = |at: u32| (0..4).filter(|i| at + i < self.width() && bit(at + i)).map(|i| 1 << i).sum::<u32>();
        let digits = (0..self.width()).step_by(4).rev().map(nibble).filter_map(|digit| char::from_digit(digit, 16));
        self.splat(format!("u0x{}", digits.collect::<String>()))
    }

    pub fn signed_minimum(&self) -> Value {
        self.with_bits(|bit| bit + 1 == self.width())
    }

    /// A floating-point constant, which must be exact in this type.
    pub fn real(&self, value: f64) -> Value {
        self.splat(format!("0x{:016X}", value.to_bits()))
    }

    /// A floating-point constant with these low bits.
    pub fn encoded(&self, bits: u64) -> Value {
        match self.scalar() {
            Self::BFloat => self.splat(format!("0xR{:04X}", bits as u16)),
            Self::Float(16) => self.splat(format!("0xH{:04X}", bits as u16)),
            // LLVM spells a float as a double. A conversion would make a signalling NaN quiet.
            Self::Float(32) => self.real(match f32::from_bits(bits as u32) {
                nan if nan.is_nan() => f64::from_bits((bits >> 31) << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29),
                number => number.into(),
            }),
            _ => self.real(f64::from_bits(bits)),
        }
    }

    /// A vector, array or struct constant.
    pub fn composite(&self, members: &[Value]) -> Value {
        let members = list(members);
        self.value(match self {
            Self::Vector(..) => format!("<{members}>"),
            Self::Struct { packed: true, .. } => format!("<{{ {members} }}>"),
            Self::Struct { .. } => format!("{{ {members} }}"),
            Self::Array(0, _) => "zeroinitializer".to_owned(),
            _ => format!("[{members}]"),
        })
    }
}

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(width) => write!(f, "i{width}"),
            Self::Float(16) => write!(f, "half"),
            Self::Float(32) => write!(f, "float"),
            Self::Float(_) => write!(f, "double"),
            Self::BFloat => write!(f, "bfloat"),
            Self::Pointer(0) => write!(f, "ptr"),
            Self::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Self::Vector(lanes, element) => write!(f, "<{lanes} x {element}>"),
            Self::Array(length, element) => write!(f, "[{length} x {element}]"),
            Self::Struct { packed: true, fields } => write!(f, "<{{ {} }}>", list(fields)),
            Self::Struct { fields, .. } => write!(f, "{{ {} }}", list(fields)),
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

impl Generator {
    pub fn integer_type(&self) -> Type {
        Type::Int(match if self.has(Kind::Integers) { self.below(12) } else { 0 } {
            0..3 => self.pick(&[8, 16, 32, 64]),
            3 => 1,
            4..7 => 2 + self.below(62),
            7 => self.pick(&[2, 3, 7, 9, 24, 31, 33, 40, 48, 56, 63]),
            8 => 128,
            9 => 65 + self.below(63),
            10 => self.pick(&[65, 96, 127, 129, 192, 256]),
            _ => 129 + self.below(172),
        })
    }

    pub fn float_type(&self) -> Type {
        Type::Float(if self.has(Kind::Floats) && self.one_in(8) { 16 } else { self.pick(&[32, 64]) })
    }

    pub fn number_type(&self) -> Type {
        if self.one_in(4) { self.float_type() } else { self.integer_type() }
    }

    /// `shape` with another scalar from `choose`, narrow enough for its length if one turns up.
    pub fn reshaped(&self, shape: &Type, choose: fn(&Self) -> Type) -> Type {
        let mut choices = (0..20).map(|_| shape.with_scalar(choose(self)));
        choices.find(|ty| ty.bits() <= WIDEST_VECTOR).unwrap_or_else(|| shape.with_scalar(choose(self)))
    }

    pub fn vector_of(&self, element: Type) -> Type {
        let lanes = match if self.has(Kind::Vectors) { self.below(10) } else { 0 } {
            0..3 => self.pick(&[2, 2, 3, 4, 4, 8]),
            3..9 => 1 + self.below(9),
            _ => self.pick(&[12, 16, 16, 17, 24, 32, 33]),
        };
        // Wide lanes are costly to expand and to compile, and two show what many would.
        let most = if element.width() > 64 { 2 } else { WIDEST_VECTOR / element.width() };
        element.vector(lanes.min(most))
    }

    pub fn maybe_vector(&self, scalar: Type) -> Type {
        if self.one_in(if self.has(Kind::Vectors) { 3 } else { 8 }) { self.vector_of(scalar) } else { scalar }
    }

    /// Any first-class type; aggregates only with [`Kind::Memory`].
    pub fn any_type(&self) -> Type {
        self.nested_type(if self.has(Kind::Memory) { self.below(3) } else { 0 })
    }

    /// A type that a calling convention could overlook: empty, with empty parts, or of no register's width.
    pub fn awkward_type(&self) -> Type {
        let odd = || Type::Int(self.pick(&[1, 2, 7, 9, 17, 24, 33, 48, 65, 96, 128, 129]));
        let empty =
            || self.pick(&[Type::record([]), odd().array(0), Type::record([]).array(2), Type::record([I32.array(0)])]);
        match self.below(8) {
            0..3 => empty(),
            3 => Type::Struct { packed: self.one_in(3), fields: vec![empty(), self.awkward_type(), empty(), odd()] },
            4 => self.pick(&[I1, I8, odd(), Type::Float(16)]).vector(self.pick(&[1, 3, 5])),
            5 => self.pick(&[I1, odd(), Type::Float(16)]).array(self.pick(&[1, 3])),
            _ => odd(),
        }
    }

    pub fn nested_type(&self, depth: u32) -> Type {
        let member = || self.nested_type(self.below(depth));
        match depth {
            0 if self.one_in(8) && self.has(Kind::Vectors) => self.maybe_vector(self.input().ty),
            0 if self.one_in(8) => self.input().ty,
            0 => self.maybe_vector(self.number_type()),
            _ if self.one_in(3) => member().array(self.below(4)),
            _ => Type::Struct { packed: self.one_in(3), fields: (0..self.below(5)).map(|_| member()).collect() },
        }
    }
}
