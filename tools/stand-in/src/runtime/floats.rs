//! Floating-point arithmetic in any format and rounding mode, by LLVM's software implementation.
//!
//! An approximate instruction gets the host's result, rounded. That is within its bounds, but is not a GPU's bits.

use std::cmp::Ordering;

use llvm::{Type, TypeKind};
use rustc_apfloat::{
    Float, FloatConvert, Round,
    ieee::{BFloat, Double, Half, Quad, Single},
};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
}

const FORMATS: [Format; 4] = [Format::Half, Format::BFloat, Format::Single, Format::Double];

impl Format {
    pub fn of(ty: Type<'_>) -> Self {
        match ty.kind() {
            TypeKind::Half => Self::Half,
            TypeKind::BFloat => Self::BFloat,
            TypeKind::Float => Self::Single,
            _ => Self::Double,
        }
    }

    pub fn decode(self, bits: u64) -> f64 {
        let widen = |number: Double| f64::from_bits(number.to_bits() as u64);
        match self {
            Self::Half => widen(Half::from_bits(bits.into()).convert(&mut false).value),
            Self::BFloat => f32::from_bits((bits as u32) << 16).into(),
            Self::Single => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }

    fn encode(self, number: f64) -> u64 {
        let double = Double::from_bits(number.to_bits().into());
        match self {
            Self::Half => FloatConvert::<Half>::convert(double, &mut false).value.to_bits() as u64,
            Self::BFloat => FloatConvert::<BFloat>::convert(double, &mut false).value.to_bits() as u64,
            Self::Single => (number as f32).to_bits().into(),
            Self::Double => number.to_bits(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Rounding {
    Nearest,
    Zero,
    Down,
    Up,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    MultiplyAdd,
    Reciprocal,
    SquareRoot,
    /// To the format that the second operand numbers.
    Convert,
    FlushingAdd,
    Magnitude,
    RoundToEven,
    Truncate,
    Floor,
    Ceiling,
    Minimum,
    Maximum,
    MinimumNumber,
    MaximumNumber,
    QuickDivide,
    ReciprocalRoot,
    CoarseReciprocal,
    CoarseReciprocalRoot,
    Sine,
    Cosine,
    Log2,
    Exp2,
    Tanh,
}

/// The first argument of [`compute`], which the C calling convention passes as a word.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Description {
    operation: Operation,
    format: Format,
    rounding: Rounding,
}

pub fn describe(operation: Operation, format: Format, rounding: Rounding) -> u32 {
    u32::from_le_bytes([operation as u8, format as u8, rounding as u8, 0])
}

pub extern "C" fn compute(description: Description, a: u64, b: u64, c: u64) -> u64 {
    let Description { operation, format, rounding } = description;
    let (x, y) = (format.decode(a), format.decode(b));
    format.encode(match operation {
        Operation::MultiplyAdd if rounding == Rounding::Nearest && format == Format::Double => {
            x.mul_add(y, format.decode(c))
        }
        Operation::MultiplyAdd if rounding == Rounding::Nearest && format == Format::Single => {
            (x as f32).mul_add(y as f32, f32::from_bits(c as u32)).into()
        }
        Operation::SquareRoot => return square_root(format, rounding, x),
        Operation::Convert => return FORMATS[b as usize].encode(x),
        Operation::FlushingAdd => flushed(flushed(x as f32) + flushed(y as f32)).into(),
        Operation::Magnitude => x.abs(),
        Operation::RoundToEven => x.round_ties_even(),
        Operation::Truncate => x.trunc(),
        Operation::Floor => x.floor(),
        Operation::Ceiling => x.ceil(),
        Operation::Minimum | Operation::Maximum if x.is_nan() || y.is_nan() => f64::NAN,
        Operation::Minimum | Operation::MinimumNumber => extreme(x, y, Ordering::Less),
        Operation::Maximum | Operation::MaximumNumber => extreme(x, y, Ordering::Greater),
        Operation::QuickDivide if y.abs() > 2f64.powi(126) => x * 0f64.copysign(y),
        Operation::QuickDivide => x / y,
        Operation::ReciprocalRoot => x.sqrt().recip(),
        Operation::CoarseReciprocal => upper_half(upper_half(x).recip()),
        Operation::CoarseReciprocalRoot => upper_half(upper_half(x).sqrt().recip()),
        Operation::Sine => x.sin(),
        Operation::Cosine => x.cos(),
        Operation::Log2 => x.log2(),
        Operation::Exp2 => x.exp2(),
        Operation::Tanh => x.tanh(),
        _ => {
            return match format {
                Format::Half => rounded::<Half>(description, [a, b, c]),
                Format::BFloat => rounded::<BFloat>(description, [a, b, c]),
                Format::Single => rounded::<Single>(description, [a, b, c]),
                Format::Double => rounded::<Double>(description, [a, b, c]),
            };
        }
    })
}

fn rounded<F: Float>(description: Description, operands: [u64; 3]) -> u64 {
    let [a, b, c] = operands.map(|bits| F::from_bits(bits.into()));
    let round = match description.rounding {
        Rounding::Nearest => Round::NearestTiesToEven,
        Rounding::Zero => Round::TowardZero,
        Rounding::Down => Round::TowardNegative,
        Rounding::Up => Round::TowardPositive,
    };
    let result = match description.operation {
        Operation::Add => a.add_r(b, round),
        Operation::Subtract => a.sub_r(b, round),
        Operation::Multiply => a.mul_r(b, round),
        Operation::Divide => a.div_r(b, round),
        Operation::Reciprocal => F::from_u128(1).value.div_r(a, round),
        _ => a.mul_add_r(b, c, round),
    };
    result.value.to_bits() as u64
}

/// The nearest root's square is exact in 113 bits, and says on which side of the true root it lies.
fn square_root(format: Format, rounding: Rounding, x: f64) -> u64 {
    let nearest = format.encode(x.sqrt());
    if rounding == Rounding::Nearest {
        return nearest;
    }
    let quad = |number: f64| -> Quad { Double::from_bits(number.to_bits().into()).convert(&mut false).value };
    let root = quad(format.decode(nearest));
    match ((root * root).value.partial_cmp(&quad(x)), rounding) {
        (Some(Ordering::Less), Rounding::Up) => nearest + 1,
        (Some(Ordering::Greater), Rounding::Zero | Rounding::Down) => nearest - 1,
        _ => nearest,
    }
}

/// A NaN loses to a number, and -0 is below +0.
fn extreme(x: f64, y: f64, wanted: Ordering) -> f64 {
    if y.is_nan() || !x.is_nan() && x.total_cmp(&y) == wanted { x } else { y }
}

fn flushed(number: f32) -> f32 {
    if number.is_subnormal() { 0f32.copysign(number) } else { number }
}

fn upper_half(number: f64) -> f64 {
    if number.is_subnormal() { 0f64.copysign(number) } else { f64::from_bits(number.to_bits() >> 32 << 32) }
}
