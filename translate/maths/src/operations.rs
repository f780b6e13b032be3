//! The table of operations.

use llvm::Type;
use spirv::OpenclStd100Op;

use crate::{
    code::{Body, Int, Real},
    exact,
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
            Op::fma => Ternary(exact::fma),
            Op::fmod => Binary(exact::fmod),
            Op::ilogb => ToInt(exact::ilogb),
            Op::ldexp => WithInt(exact::ldexp),
            Op::logb => Unary(exact::logb),
            Op::remainder => Binary(exact::remainder),
            Op::sqrt => Unary(exact::sqrt),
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
