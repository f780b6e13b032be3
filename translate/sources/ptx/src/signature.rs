//! How a function's parameters and result are passed in the IR.

use common::Result;
use llvm::{Context, Nvptx, Place, Type, Value};
use ptx_text::{Signature, Variable};

use crate::uncovered;

/// A scalar travels as an integer. An array travels by its address, as `byval` or `sret`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Scalar { width: u32 },
    Array { size: u64, alignment: u32 },
}

impl Passing {
    fn of(variable: &Variable<'_>) -> Self {
        match variable.is_array {
            true => Self::Array { size: variable.size, alignment: variable.alignment },
            false => Self::Scalar { width: variable.ty.bits() },
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Convention {
    pub result: Option<Passing>,
    pub parameters: Vec<Passing>,
}

impl Convention {
    pub fn of(signature: &Signature<'_>) -> Result<Self> {
        if signature.results.len() > 1 {
            return Err(uncovered("functions with several results"));
        }
        if signature.parameters.iter().chain(&signature.results).any(|variable| variable.size == 0) {
            return Err(uncovered("parameters of no stated length"));
        }
        let parameters = signature.parameters.iter().map(Passing::of).collect();
        Ok(Self { result: signature.results.first().map(Passing::of), parameters })
    }

    /// Whether the IR function has a first parameter for the result.
    pub fn returns_array(&self) -> bool {
        matches!(self.result, Some(Passing::Array { .. }))
    }

    /// The IR function's parameters, each with the attribute that it has if it is an array.
    fn slots(&self) -> impl Iterator<Item = (Passing, &'static str)> {
        let result = self.result.filter(|_| self.returns_array()).map(|passing| (passing, "sret"));
        result.into_iter().chain(self.parameters.iter().map(|passing| (*passing, "byval")))
    }

    pub fn function_type<'c>(&self, context: &'c Context) -> Type<'c> {
        let ty = |passing| match passing {
            Passing::Scalar { width } => context.int(width),
            Passing::Array { .. } => context.pointer(Nvptx::GENERIC),
        };
        let parameters: Vec<_> = self.slots().map(|(passing, _)| ty(passing)).collect();
        self.result.filter(|_| !self.returns_array()).map_or(context.void(), ty).function(&parameters, false)
    }

    /// Gives a function or a call its attributes.
    pub fn describe(&self, owner: Value<'_>) {
        let context = owner.context();
        owner.add_attribute(Place::Function, context.attribute("convergent", 0));
        for (index, (passing, name)) in self.slots().enumerate() {
            if let Passing::Array { size, alignment } = passing {
                owner.add_attribute(Place::Parameter(index), context.type_attribute(name, context.int(8).array(size)));
                owner.add_attribute(Place::Parameter(index), context.attribute("align", alignment.into()));
            }
        }
    }
}
