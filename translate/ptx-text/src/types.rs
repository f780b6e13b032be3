//! The types of operands and variables, and the bits that a literal has in each.

/// How the bits of a type are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Predicate,
    Bits,
    Unsigned,
    Signed,
    Float,
    BFloat,
}

/// A fundamental type such as `.u32`, or a packed one such as `.f16x2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub class: Class,
    /// The bits in one lane.
    pub width: u32,
    pub lanes: u32,
}

/// Each class's prefix, its widths, and the widths that also come in packed pairs.
const SPELLINGS: &[(&str, Class, &[u32], &[u32])] = &[
    ("bf", Class::BFloat, &[16], &[16]),
    ("b", Class::Bits, &[8, 16, 32, 64, 128], &[]),
    ("u", Class::Unsigned, &[8, 16, 32, 64], &[16]),
    ("s", Class::Signed, &[8, 16, 32, 64], &[16]),
    ("f", Class::Float, &[16, 32, 64], &[16, 32]),
];

impl Type {
    pub const PREDICATE: Self = Self::new(Class::Predicate, 1);
    pub const B32: Self = Self::new(Class::Bits, 32);
    pub const B64: Self = Self::new(Class::Bits, 64);
    pub const F32: Self = Self::new(Class::Float, 32);

    pub const fn new(class: Class, width: u32) -> Self {
        Self { class, width, lanes: 1 }
    }

    /// Reads a name without its dot.
    pub fn parse(name: &str) -> Option<Self> {
        if name == "pred" {
            return Some(Self::PREDICATE);
        }
        let &(prefix, class, widths, packed) = SPELLINGS.iter().find(|row| name.starts_with(row.0))?;
        let (digits, lanes, known) = match name[prefix.len()..].strip_suffix("x2") {
            Some(digits) => (digits, 2, packed),
            None => (&name[prefix.len()..], 1, widths),
        };
        let width = digits.parse().ok().filter(|width| known.contains(width))?;
        Some(Self { class, width, lanes })
    }

    /// The bits in all lanes.
    pub fn bits(self) -> u32 {
        self.width * self.lanes
    }

    pub fn lane(self) -> Self {
        Self::new(self.class, self.width)
    }

    pub fn is_float(self) -> bool {
        matches!(self.class, Class::Float | Class::BFloat)
    }

    pub fn is_signed(self) -> bool {
        self.class == Class::Signed
    }
}

/// A number in the text. Floating-point ones are kept as bits, so that a NaN keeps its payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Integer(u64),
    Single(u32),
    Double(u64),
}

impl Literal {
    /// Its bits as a value of this type, which are to be truncated to the type's width.
    ///
    /// `None` also for the pairings that `ptxas` takes but does not convert: it gives a `.b16` the low bits of a
    /// floating-point literal, and a `.f64` the 32 bits of a `0f` literal. No producer means either.
    pub fn bits(self, ty: Type) -> Option<u64> {
        let takes_floats = matches!(ty.class, Class::Float | Class::Bits) && ty.lanes == 1;
        match self {
            Self::Integer(value) if ty.class == Class::Predicate => Some((value != 0).into()),
            Self::Integer(value) => (!ty.is_float()).then_some(value),
            Self::Single(bits) if takes_floats && ty.width == 32 => Some(bits.into()),
            Self::Double(bits) if takes_floats && ty.width == 32 => {
                Some((f64::from_bits(bits) as f32).to_bits().into())
            }
            Self::Double(bits) if takes_floats && ty.width == 64 => Some(bits),
            Self::Single(_) | Self::Double(_) => None,
        }
    }
}
