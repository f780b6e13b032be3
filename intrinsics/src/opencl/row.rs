//! A builtin that is one instruction.

use super::signature::{Class, Slot};
use crate::{
    friendly::Instruction,
    mangle::{Type, mangle},
};

/// Where an operand of the instruction comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Argument(usize),
    /// A vector of this many arguments, from this one on.
    Lanes {
        first: usize,
        count: usize,
    },
    /// A 32-bit constant, such as a scope, that the builtin's name implies.
    Literal(u32),
    /// 1, in the type of this argument.
    OneLike(usize),
}

/// The overloads of one name that are one instruction.
#[derive(Clone, Debug)]
pub struct Row {
    pub name: String,
    pub instruction: Instruction,
    pub result: Slot,
    pub parameters: Vec<Slot>,
    pub operands: Vec<Source>,
    class: Class,
    /// The length of `T`, if the name fixes it.
    lanes: Option<u32>,
}

/// The OpenCL C function that stands for an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelling {
    pub symbol: String,
    pub parameters: Vec<Type>,
    pub result: Type,
}

impl Row {
    /// A builtin whose arguments are the operands. [`Slot`] lists the words of a signature.
    pub(super) fn new(
        name: impl Into<String>,
        instruction: impl Into<Instruction>,
        class: Class,
        signature: &str,
    ) -> Self {
        let (result, parameters) = Slot::parse_signature(signature);
        let operands = (0..parameters.len()).map(Source::Argument).collect();
        Self { name: name.into(), instruction: instruction.into(), result, parameters, operands, class, lanes: None }
    }

    /// Puts literals before the operands.
    pub(super) fn after(mut self, literals: &[u32]) -> Self {
        self.operands.splice(0..0, literals.iter().copied().map(Source::Literal));
        self
    }

    /// Puts a literal, if there is one, after the operands.
    pub(super) fn then(mut self, literal: impl Into<Option<u32>>) -> Self {
        self.operands.extend(literal.into().map(Source::Literal));
        self
    }

    pub(super) fn with_operands(self, operands: impl IntoIterator<Item = Source>) -> Self {
        Self { operands: operands.into_iter().collect(), ..self }
    }

    pub(super) fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes: Some(lanes), ..self }
    }

    /// Whether the symbol is mangled. Those that clang itself calls, such as `__read_pipe_2`, are not.
    pub fn is_mangled(&self) -> bool {
        !self.name.starts_with("__")
    }

    /// Whether a function with these types is one of this row's overloads. The result's sign is ignored.
    pub fn accepts(&self, parameters: &[Type], result: &Type) -> bool {
        self.generic(parameters, result, true).is_some_and(|generic| {
            let result = match &self.result {
                Slot::Exact(ty) => result.clone().with_unsigned(ty.is_unsigned()),
                _ => result.clone(),
            };
            self.result.fits(generic, &result, true)
        })
    }

    /// The function for this row's instruction with operands of these types, provided that its literals agree.
    pub fn spell(&self, operands: &[Type], result: &Type, size_bits: u32) -> Option<Spelling> {
        let arguments = self.arguments(operands)?;
        let generic = self.generic(&arguments, result, false)?.clone().with_unsigned(self.class.is_unsigned());
        let result_fits = match self.result {
            Slot::Truth => *result == Type::Bool,
            Slot::Test => result.lanes() == generic.lanes() && result.is_booleans(),
            _ => self.result.fits(&generic, result, false),
        };
        let result = self.result.spell(&generic, result, size_bits).filter(|_| result_fits)?;
        let parameters = self.parameters.iter().zip(&arguments).map(|(slot, ty)| slot.spell(&generic, ty, size_bits));
        let parameters = parameters.collect::<Option<Vec<_>>>()?;
        let symbol = if self.is_mangled() { mangle(&self.name, &parameters) } else { self.name.clone() };
        Some(Spelling { symbol, parameters, result })
    }

    /// The types of the arguments that operands of these types come from.
    fn arguments(&self, operands: &[Type]) -> Option<Vec<Type>> {
        let mut arguments = vec![Type::Void; self.parameters.len()];
        for (source, ty) in self.operands.iter().zip(operands) {
            match *source {
                Source::Argument(index) if self.parameters[index] == Slot::Truth => {
                    arguments[index] = (*ty == Type::Bool).then_some(Type::int(32))?;
                }
                Source::Argument(index) => arguments[index] = ty.clone(),
                Source::Lanes { first, count } if ty.lanes() as usize == count => {
                    arguments[first..first + count].fill(ty.innermost().clone());
                }
                Source::Literal(_) => {}
                Source::Lanes { .. } | Source::OneLike(_) => return None,
            }
        }
        (operands.len() == self.operands.len()).then_some(arguments)
    }

    /// `T`, if the parameters fit; `void` for a builtin that has no `T`.
    fn generic<'t>(&self, parameters: &'t [Type], result: &'t Type, exactly: bool) -> Option<&'t Type> {
        let slots = || self.parameters.iter().zip(parameters);
        let generic = slots().chain([(&self.result, result)]).find_map(|(slot, ty)| slot.generic_in(ty));
        let admitted = generic
            .is_none_or(|ty| self.class.admits(ty, exactly) && self.lanes.is_none_or(|lanes| lanes == ty.lanes()));
        let generic = generic.unwrap_or(&Type::Void);
        (admitted
            && parameters.len() == self.parameters.len()
            && slots().all(|(slot, ty)| slot.fits(generic, ty, exactly)))
        .then_some(generic)
    }
}
