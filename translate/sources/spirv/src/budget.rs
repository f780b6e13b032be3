//! Keeps the IR in proportion to the module.
//!
//! An id takes one word, but what it stands for may be a long name, or a constant that LLVM walks and prints as a tree.
//! So each mention is charged by weight, and so is any instruction that becomes many. The unit is about a byte of IR.

use std::cell::Cell;

use common::{Error, ErrorKind, Result};
use llvm::{Type, TypeKind, Value, ValueKind};
use rustc_hash::FxHashMap;

const FOR_ANY_MODULE: u64 = 32 << 20;
const FOR_EACH_BYTE: u64 = 100;

/// The weight of an instruction, without its operands.
pub const INSTRUCTION: u64 = 100;
/// The weight of an operand in memory, or of an entry in a list.
pub const OPERAND: u64 = 32;
/// The weight of a scalar type or constant.
const SCALAR: u64 = 4;

pub struct Budget {
    allowed: u64,
    spent: Cell<u64>,
}

impl Budget {
    pub fn new(module: &spv::Module) -> Self {
        Self { allowed: FOR_ANY_MODULE + FOR_EACH_BYTE * size_of_val(module.words()) as u64, spent: Cell::new(0) }
    }

    /// For callers that cannot fail. The next [`Self::spend`] notices.
    pub fn charge(&self, weight: u64) {
        self.spent.set(self.spent.get().saturating_add(weight));
    }

    pub fn spend(&self, weight: u64) -> Result<()> {
        self.charge(weight);
        if self.spent.get() <= self.allowed { Ok(()) } else { Err(self.refusal()) }
    }

    /// LLVM copies a list of attributes whenever one is added.
    pub fn spend_on_attributes(&self, added: usize, length: usize) -> Result<()> {
        self.spend(4 * added as u64 * length as u64)
    }

    #[cold]
    fn refusal(&self) -> Error {
        Error::new(ErrorKind::Limit, format!("the limit of {} bytes of IR for this module is passed", self.allowed))
            .with_help("it repeats large types, constants, names or decorations very often")
    }
}

/// Weighs types and constants, each once. The limit on their nesting bounds the recursion.
#[derive(Default)]
pub struct Scales<'c> {
    types: FxHashMap<Type<'c>, u64>,
    constants: FxHashMap<Value<'c>, u64>,
}

impl<'c> Scales<'c> {
    pub fn ty(&mut self, ty: Type<'c>) -> u64 {
        if let Some(&weight) = self.types.get(&ty) {
            return weight;
        }
        let parts = match (ty.kind(), ty.name()) {
            (_, Some(name)) => name.len() as u64,
            (TypeKind::Struct, _) => ty.fields().map(|field| self.ty(field)).sum(),
            (TypeKind::Array, _) => ty.element().map_or(0, |element| self.ty(element)),
            // Folding and masks go lane by lane.
            (TypeKind::Vector, _) => ty.member_count(),
            (TypeKind::Function, _) => ty.parameters().into_iter().map(|it| OPERAND + self.ty(it)).sum(),
            _ => 0,
        };
        *self.types.entry(ty).or_insert(SCALAR + parts)
    }

    /// Without its own type.
    pub fn constant(&mut self, value: Value<'c>) -> u64 {
        match value.kind() {
            ValueKind::Function | ValueKind::Variable => value.name_bytes().len() as u64,
            ValueKind::DataArray | ValueKind::DataVector => 2 * SCALAR * value.ty().member_count(),
            ValueKind::Array | ValueKind::Struct | ValueKind::Vector | ValueKind::Expression => self.tree(value),
            // Multiplying takes time quadratic in the width, and printing in the length of the number.
            ValueKind::Int | ValueKind::Zero => match u64::from(value.ty().scalar().int_width().unwrap_or(0) / 64) {
                ..=1 => SCALAR,
                words if value.is_zero() || value.as_u64().is_some() => {
                    (8 * words + words * words / 4) * u64::from(value.ty().lanes().unwrap_or(1))
                }
                words => 16 * words * words,
            },
            _ => 0,
        }
    }

    fn tree(&mut self, value: Value<'c>) -> u64 {
        if let Some(&weight) = self.constants.get(&value) {
            return weight;
        }
        let operands = value.operands().map(|operand| self.constant(operand).saturating_add(self.ty(operand.ty())));
        let weight = operands.fold(SCALAR, u64::saturating_add);
        *self.constants.entry(value).or_insert(weight)
    }
}
