//! The table of operations.

use llvm::Type;
use spirv::OpenclStd100Op;

use crate::{
    code::{Body, Int, Real},
    error_function, exact, exponentials, gamma, hyperbolic, inverse_trigonometry, logarithms, powers, roots,
    trigonometry,
};

/// What a function of the library computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Divide,
    Std(OpenclStd100Op),
}

/// An algorithm, by its signature.
#[derive(Clone, Copy)]
pub(crate) enum Definition {
    Unary(fn(Real) -> Real),
    Binary(for<'a> fn(Real<'a>, Real<'a>) -> Real<'a>),
    Ternary(for<'a> fn(Real<'a>, Real<'a>, Real<'a>) -> Real<'a>),
    WithInt(for<'a> fn(Real<'a>, Int<'a>) -> Real<'a>),
    ToInt(fn(Real) -> Int),
}

impl Operation {
    pub(crate) fn name(self) -> String {
        match self {
            Self::Divide => "divide".into(),
            Self::Std(operation) => format!("{operation:?}"),
        }
    }

    pub(crate) fn definition(self) -> Option<Definition> {
        use Definition::*;
        use OpenclStd100Op as Op;
        let Self::Std(operation) = self else { return Some(Binary(exact::divide)) };
        Some(match operation {
            Op::acos => Unary(inverse_trigonometry::acos),
            Op::acosh => Unary(hyperbolic::acosh),
            Op::asin => Unary(inverse_trigonometry::asin),
            Op::asinh => Unary(hyperbolic::asinh),
            Op::atan => Unary(inverse_trigonometry::atan),
            Op::atan2 => Binary(inverse_trigonometry::atan2),
            Op::atanh => Unary(hyperbolic::atanh),
            Op::cbrt => Unary(roots::cbrt),
            Op::cos => Unary(trigonometry::cos),
            Op::cosh => Unary(hyperbolic::cosh),
            Op::cospi => Unary(trigonometry::cospi),
            Op::erf => Unary(error_function::erf),
            Op::erfc => Unary(error_function::erfc),
            Op::exp => Unary(exponentials::exp),
            Op::exp10 => Unary(exponentials::exp10),
            Op::exp2 => Unary(exponentials::exp2),
            Op::expm1 => Unary(exponentials::expm1),
            Op::fdim => Binary(exact::fdim),
            Op::fma => Ternary(exact::fma),
            Op::fmod => Binary(exact::fmod),
            Op::hypot => Binary(roots::hypot),
            Op::ilogb => ToInt(exact::ilogb),
            Op::ldexp => WithInt(exact::ldexp),
            Op::lgamma => Unary(gamma::lgamma),
            Op::log => Unary(logarithms::log),
            Op::log10 => Unary(logarithms::log10),
            Op::log1p => Unary(logarithms::log1p),
            Op::log2 => Unary(logarithms::log2),
            Op::logb => Unary(exact::logb),
            Op::pow => Binary(powers::pow),
            Op::pown => WithInt(powers::pown),
            Op::remainder => Binary(exact::remainder),
            Op::rootn => WithInt(powers::rootn),
            Op::rsqrt => Unary(roots::rsqrt),
            Op::sin => Unary(trigonometry::sin),
            Op::sinh => Unary(hyperbolic::sinh),
            Op::sinpi => Unary(trigonometry::sinpi),
            Op::sqrt => Unary(exact::sqrt),
            Op::tan => Unary(trigonometry::tan),
            Op::tanh => Unary(hyperbolic::tanh),
            Op::tgamma => Unary(gamma::tgamma),
            _ => return None,
        })
    }
}

impl Definition {
    pub fn signature(self, real: Type) -> Type {
        let int = real.context().int(32);
        match self {
            Self::Unary(_) => real.function(&[real], false),
            Self::Binary(_) => real.function(&[real; 2], false),
            Self::Ternary(_) => real.function(&[real; 3], false),
            Self::WithInt(_) => real.function(&[real, int], false),
            Self::ToInt(_) => int.function(&[real], false),
        }
    }

    pub fn build<'a>(self, body: &'a Body<'a>) {
        let x = body.parameter(0);
        match self {
            Self::Unary(build) => body.finish(build(x)),
            Self::Binary(build) => body.finish(build(x, body.parameter(1))),
            Self::Ternary(build) => body.finish(build(x, body.parameter(1), body.parameter(2))),
            Self::WithInt(build) => body.finish(build(x, body.parameter(1))),
            Self::ToInt(build) => body.finish(build(x)),
        }
    }
}
