//! What each id stands for, and what a mention of it takes from the budget.

use llvm::{Function, Type, Value};
use spirv::BuiltIn;

use crate::{
    budget::{Budget, Scales},
    globals::Ty,
    source::Id,
};

/// A value with its SPIR-V type, which knows pointees.
#[derive(Clone, Copy)]
pub struct Typed<'c> {
    pub value: Value<'c>,
    pub ty: Id,
    pub origin: Origin,
}

/// What is known of the object that a pointer was derived from.
#[derive(Clone, Copy)]
pub struct Origin {
    /// The most that an access which states no alignment may assume.
    pub alignment: u32,
    /// The object is a private copy of a read-only global, so the pointer is private whatever its type says.
    pub is_copy: bool,
    /// The type whose size the pointer last stepped by. It stands in for the pointee of an untyped pointer.
    pub element: Option<Id>,
}

impl Origin {
    pub const UNKNOWN: Self = Self { alignment: u32::MAX, is_copy: false, element: None };
}

impl<'c> Typed<'c> {
    pub fn new(value: Value<'c>, ty: Id) -> Self {
        Self { value, ty, origin: Origin::UNKNOWN }
    }
}

#[derive(Clone, Copy)]
pub enum Entity<'c> {
    Unset,
    /// A global that is being defined; to meet it again is a cycle.
    Pending,
    Type(Ty<'c>),
    Value(Typed<'c>),
    /// A constant that LLVM cannot express as one, or a variable that holds a constant sampler. Each function that
    /// uses it computes it.
    Deferred,
    /// A builtin variable that is read through calls.
    BuiltIn(BuiltIn, Id),
    Function(Function<'c>),
    /// The index of a block in the current function.
    Block(usize),
}

pub struct Entities<'m, 'c> {
    budget: &'m Budget,
    scales: Scales<'c>,
    by_id: Vec<Entity<'c>>,
    /// As long as `by_id`.
    weights: Vec<u32>,
}

impl<'m, 'c> Entities<'m, 'c> {
    pub fn new(budget: &'m Budget) -> Self {
        Self { budget, scales: Scales::default(), by_id: Vec::new(), weights: Vec::new() }
    }

    /// What the id stands for so far. This counts as a mention.
    pub fn peek(&self, id: Id) -> Entity<'c> {
        self.budget.charge(self.weight(id));
        self.by_id.get(id as usize).copied().unwrap_or(Entity::Unset)
    }

    /// `id` must be the result of an instruction, which `Source` has checked against the bound.
    pub fn set(&mut self, id: Id, entity: Entity<'c>) {
        if self.by_id.len() <= id as usize {
            self.by_id.resize(id as usize + 1, Entity::Unset);
            self.weights.resize(id as usize + 1, 0);
        }
        let weight = match entity {
            Entity::Type(ty) => self.scales.ty(ty.llvm),
            Entity::Value(typed) => self.scales.constant(typed.value).saturating_add(self.weight(typed.ty)),
            Entity::Function(function) => self.scales.constant(*function),
            _ => 0,
        };
        self.budget.charge(weight);
        self.by_id[id as usize] = entity;
        self.weights[id as usize] = weight.try_into().unwrap_or(u32::MAX);
    }

    pub fn weight(&self, id: Id) -> u64 {
        self.weights.get(id as usize).map_or(0, |&weight| weight.into())
    }

    pub fn weigh_type(&mut self, ty: Type<'c>) -> u64 {
        self.scales.ty(ty)
    }

    /// Without its own type.
    pub fn weigh_constant(&mut self, value: Value<'c>) -> u64 {
        self.scales.constant(value)
    }
}
