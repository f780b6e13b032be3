//! The types that a builtin's overloads take and give.

use spirv::Op;

use crate::{mangle::Type, opaque::Opaque};

/// The element types that a builtin's `T` may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Float,
    Signed,
    Unsigned,
    /// Integers of either sign, which are written as signed.
    Int,
    /// Any number. Integers are written as signed.
    Number,
    /// Any number. Integers are written as unsigned.
    Bits,
}

impl Class {
    /// SPIR-V's integers have no sign, so it counts only if `signs` is set.
    pub(super) fn admits(self, ty: &Type, signs: bool) -> bool {
        match *element(ty) {
            Type::Int { bits: 8 | 16 | 32 | 64, signed } => match self {
                Self::Float => false,
                Self::Signed => signed || !signs,
                Self::Unsigned => !signed || !signs,
                Self::Int | Self::Number | Self::Bits => true,
            },
            Type::Half | Type::BFloat | Type::Float | Type::Double => {
                matches!(self, Self::Float | Self::Number | Self::Bits)
            }
            _ => false,
        }
    }

    pub(super) fn is_unsigned(self) -> bool {
        matches!(self, Self::Unsigned | Self::Bits)
    }
}

/// A parameter or a result, in terms of the builtin's generic type `T`. Each has its word in a signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    /// `T`
    Generic,
    /// `T1`: `T` or its element, which SPIR-V wants splatted.
    GenericOrElement,
    /// `E`: the element of `T`.
    Element,
    /// `Em`: a vector of any length with the element of `T`.
    AnyLength,
    /// `intn`: an `int` for each lane of `T`.
    Ints,
    /// `intn1`: that, or one `int`, which SPIR-V wants splatted.
    IntsOrInt,
    /// `bits` and `ubits`: integers of the shape of `T`.
    Bits { unsigned: bool },
    /// `wide`: integers twice as wide as `T`.
    Wide,
    /// `size_t`, which in SPIR-V may have any width.
    Size,
    /// `index`: a `uint`, which in SPIR-V may have any width.
    Index,
    /// `truth`: an `int`, which in SPIR-V is a Boolean.
    Truth,
    /// `test`: 1 in an `int` or -1 in each lane, which in SPIR-V is a Boolean for each lane.
    Test,
    /// A type by its name, such as `uint4`.
    Exact(Type),
    /// An opaque type by its name. `image` is any image; `rpipe` and `wpipe` are pipes with that access.
    Opaque { op: Op, access: Option<u32> },
    /// `X*`, perhaps after `const`, and after `generic` or `global` if OpenCL C takes no other address space.
    Pointer { to: Box<Slot>, is_const: bool, address_space: Option<u32> },
}

fn element(ty: &Type) -> &Type {
    match ty {
        Type::Vector(_, element) => element,
        _ => ty,
    }
}

fn width(ty: &Type) -> u32 {
    match element(ty) {
        Type::Int { bits, .. } => *bits,
        Type::Float => 32,
        Type::Double => 64,
        _ => 16,
    }
}

fn signless(ty: &Type) -> Type {
    ty.clone().with_unsigned(false)
}

impl Slot {
    /// Reads a signature such as `T(T, const E*)` into its result and parameters.
    pub(super) fn parse_signature(signature: &str) -> (Self, Vec<Self>) {
        let mut slots =
            signature.split(['(', ',', ')']).map(str::trim).filter(|word| !word.is_empty()).map(Self::parse);
        (slots.next().expect("the tables give each builtin a result"), slots.collect())
    }

    fn parse(word: &str) -> Self {
        if let Some(pointee) = word.strip_suffix('*') {
            let mut words = pointee.split(' ');
            let to = Box::new(Self::parse(words.next_back().unwrap_or_default()));
            let has = |qualifier| words.clone().any(|word| word == qualifier);
            let address_space = [("generic", 4), ("global", 1)].into_iter().find(|row| has(row.0)).map(|row| row.1);
            return Self::Pointer { to, is_const: has("const"), address_space };
        }
        match word {
            "T" => Self::Generic,
            "T1" => Self::GenericOrElement,
            "E" => Self::Element,
            "Em" => Self::AnyLength,
            "intn" => Self::Ints,
            "intn1" => Self::IntsOrInt,
            "bits" | "ubits" => Self::Bits { unsigned: word == "ubits" },
            "wide" => Self::Wide,
            "size_t" => Self::Size,
            "index" => Self::Index,
            "truth" => Self::Truth,
            "test" => Self::Test,
            "image" => Self::Opaque { op: Op::TypeImage, access: None },
            "rpipe" | "wpipe" => Self::Opaque { op: Op::TypePipe, access: Some(u32::from(word == "wpipe")) },
            _ => Type::from_opencl_name(word)
                .map(Self::Exact)
                .or_else(|| Some(Self::Opaque { op: Opaque::parse(word)?.op, access: None }))
                .expect("the tables name only known types"),
        }
    }

    /// The `T` that a value of this type gives away.
    pub(super) fn generic_in<'t>(&self, ty: &'t Type) -> Option<&'t Type> {
        match self {
            Self::Generic => Some(ty),
            Self::Pointer { to, .. } => to.generic_in(ty.addressed()?),
            _ => None,
        }
    }

    /// Whether OpenCL C's type for this slot can be `ty`. Pointees, and the signs of vectors, count if `exactly`.
    pub(super) fn fits(&self, generic: &Type, ty: &Type, exactly: bool) -> bool {
        let is = |expected: &Type| signless(expected) == signless(ty);
        match self {
            Self::GenericOrElement => is(generic) || is(element(generic)),
            Self::AnyLength => ty.lanes() > 1 && signless(element(ty)) == signless(element(generic)),
            Self::IntsOrInt => Self::Ints.fits(generic, ty, exactly) || is(&Type::int(32)),
            Self::Size | Self::Index => matches!(ty, Type::Int { .. }),
            Self::Exact(vector @ Type::Vector(..)) if exactly => vector == ty,
            Self::Opaque { op, access } => Opaque::of_parameter(ty).is_some_and(|found| {
                found.op == *op && (exactly || access.is_none_or(|access| access == found.access()))
            }),
            Self::Pointer { to, .. } => ty.addressed().is_some_and(|pointee| {
                !exactly
                    || matches!(**to, Self::Exact(Type::Void) | Self::Opaque { .. })
                    || to.fits(generic, pointee, false)
            }),
            _ => self.spell(generic, ty, 0).is_some_and(|expected| is(&expected)),
        }
    }

    /// OpenCL C's type for this slot, where SPIR-V has a value of type `ty`.
    pub(super) fn spell(&self, generic: &Type, ty: &Type, size_bits: u32) -> Option<Type> {
        let each_lane = |bits, unsigned: bool| Type::vector(Type::Int { bits, signed: !unsigned }, generic.lanes());
        Some(match self {
            Self::Generic => generic.clone(),
            Self::GenericOrElement | Self::AnyLength => Type::vector(element(generic).clone(), ty.lanes()),
            Self::Element => element(generic).clone(),
            Self::Ints => each_lane(32, false),
            Self::IntsOrInt => signless(ty),
            Self::Bits { unsigned } => each_lane(width(generic), *unsigned),
            Self::Wide => each_lane(2 * width(generic), generic.is_unsigned()),
            Self::Size => Type::uint(size_bits),
            Self::Index => Type::uint(32),
            Self::Test if generic.lanes() > 1 => each_lane(width(generic), false),
            Self::Truth | Self::Test => Type::int(32),
            Self::Exact(ty) => ty.clone(),
            Self::Opaque { op, .. } => Opaque::of_parameter(ty).unwrap_or(Opaque::simple(*op)).opencl_type()?,
            Self::Pointer { to, is_const, address_space } => {
                let Type::Pointer(pointer) = ty else { return None };
                let pointee = to.spell(generic, &Type::Void, size_bits)?;
                let ty = Type::pointer(pointee, address_space.unwrap_or(pointer.address_space));
                if *is_const { ty.constant() } else { ty }
            }
        })
    }
}
