//! Where operands come from: earlier results, constants at the edges, and the input buffer.

use super::Generator;
use super::types::{I1, I8, I32, I64, Type, Value, WIDEST_VECTOR};

/// Exact in every floating-point type.
const REALS: &[f64] = &[
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -0.5,
    1.5,
    2.5,
    -3.5,
    127.5,
    -128.0,
    255.0,
    65504.0,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];

impl Generator {
    pub fn operand(&self, ty: &Type) -> Value {
        match self.below(8) {
            0 if !ty.has_pointers() => self.constant(ty),
            1..4 => self.in_scope(|other| other == ty).unwrap_or_else(|| self.variable(ty)),
            _ => self.variable(ty),
        }
    }

    /// A constant of a type that holds no pointer.
    pub fn constant(&self, ty: &Type) -> Value {
        let width = ty.width();
        match ty {
            _ if self.one_in(10) => ty.value("zeroinitializer"),
            Type::Vector(_, element) if self.one_in(3) => ty.splat(self.constant(element).text),
            Type::Vector(lanes, element) => {
                ty.composite(&(0..*lanes).map(|_| self.constant(element)).collect::<Vec<_>>())
            }
            Type::Float(_) if !self.one_in(3) => ty.real(self.pick(REALS)),
            Type::Float(_) | Type::BFloat => ty.encoded(self.float_bits(ty)),
            Type::Int(_) => {
                let place = self.pick(&[0, 1, width - 1, width, self.below(width), self.below(width)]);
                match self.below(5) {
                    0 => ty.with_bits(|bit| bit == place),
                    1 => ty.with_bits(|bit| bit < place),
                    2 => ty.with_bits(|bit| bit >= place),
                    3 => ty.with_bits(|bit| bit < place && self.one_in(2)),
                    _ => ty.with_bits(|_| self.one_in(2)),
                }
            }
            _ => ty.composite(&ty.members().iter().flatten().map(|member| self.constant(member)).collect::<Vec<_>>()),
        }
    }

    /// Noise, a subnormal number, or a NaN with a payload, which may be a signalling one.
    fn float_bits(&self, ty: &Type) -> u64 {
        let (width, exponent_bits) = match ty {
            Type::Float(16) => (16, 5),
            Type::Float(64) => (64, 11),
            _ => (ty.width(), 8),
        };
        let noise = (0..width / 16).fold(0, |bits, _| bits << 16 | u64::from(self.below(1 << 16)));
        let exponent = ((1 << exponent_bits) - 1) << (width - 1 - exponent_bits);
        self.pick(&[noise, noise & !exponent, noise | exponent, noise | exponent])
    }

    pub fn condition(&self) -> Value {
        self.compare("icmp slt", &self.variable(&I8), &I8.value(1))
    }

    /// Integers below `limit`, which is at most 256.
    pub fn index(&self, ty: &Type, limit: u32) -> Value {
        let bytes = self.read(&ty.with_scalar(I8));
        let reduced = match limit {
            _ if limit.is_power_of_two() => self.with_literal("and", &bytes, limit - 1),
            _ => self.with_literal("urem", &bytes, limit),
        };
        self.resize("zext", &reduced, ty)
    }

    /// An integer below `limit`, known at compile time or not.
    pub fn small(&self, limit: u32) -> Value {
        let ty = self.pick(&[I32, I64]);
        if self.one_in(3) { ty.value(self.below(limit)) } else { self.index(&ty, limit) }
    }

    /// A value that depends on the input.
    pub fn variable(&self, ty: &Type) -> Value {
        if let Some(members) = ty.members() {
            let start = ty.value(if members.is_empty() { "zeroinitializer" } else { "poison" });
            return (0..).zip(&members).fold(start, |aggregate, (index, member)| {
                self.emit(ty, format!("insertvalue {aggregate}, {}, {index}", self.operand(member)))
            });
        }
        let is_vector = matches!(ty, Type::Vector(..));
        match ty.scalar() {
            Type::Pointer(_) => self.step(&I8, &self.input(), &self.index(&ty.with_scalar(I64), 128)),
            _ if is_vector && (ty.bits() > WIDEST_VECTOR || ty.lanes() < 5 && self.one_in(4)) => self.lane_by_lane(ty),
            Type::Float(_) if self.one_in(2) => self.modest_real(ty),
            Type::Float(_) => self.read(ty),
            _ => self.integer(ty),
        }
    }

    /// Multiples of 1/4 up to 32 in size: noise is nearly always huge or tiny.
    pub fn modest_real(&self, ty: &Type) -> Value {
        self.binary("fmul", &self.cast("sitofp", &self.read(&ty.with_scalar(I8)), ty), &ty.real(0.25))
    }

    fn lane_by_lane(&self, ty: &Type) -> Value {
        (0..ty.lanes()).fold(ty.value("poison"), |vector, lane| {
            self.emit(ty, format!("insertelement {vector}, {}, i32 {lane}", self.operand(ty.scalar())))
        })
    }

    fn integer(&self, ty: &Type) -> Value {
        let related =
            |other: &Type| matches!(other.scalar(), Type::Int(_)) && other.with_scalar(I1) == ty.with_scalar(I1);
        if let Some(earlier) = self.in_scope(related).filter(|_| self.one_in(4)) {
            return self.resize(self.pick(&["zext", "sext"]), &earlier, ty);
        }
        // Loading a width that is not whole bytes is undefined, unless the same width was stored.
        let whole = ty.with_scalar(Type::Int(ty.width().next_multiple_of(8)));
        let value = self.cast("trunc", &self.read(&whole), ty);
        // Shorter values reach the other paths of division and overflow.
        if self.one_in(4) {
            self.with_literal(self.pick(&["lshr", "ashr"]), &value, self.below(ty.width()))
        } else {
            value
        }
    }

    /// Loads from anywhere in the input.
    fn read(&self, ty: &Type) -> Value {
        let align = self.pick(&[1, 1, 4, 8, 16]);
        let offset = self.below(257 - ty.bits() / 8) / align * align;
        self.load(ty, &self.offset(&self.input(), offset), align)
    }
}
