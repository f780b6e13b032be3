//! The state of a translation, and what each id stands for.

use common::{Error, Options, Result};
use llvm::{Context, Function, Module, Type, Value};
use rustc_hash::FxHashSet;
use spirv::BuiltIn;

use crate::{
    body::{BodyState, Callees},
    budget::Scales,
    extensions::Extensions,
    globals::{Folding, Ty},
    limits,
    source::{Id, Inst, Source},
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

pub struct Reader<'m, 'c> {
    pub source: &'m Source<'m>,
    pub options: &'m Options,
    pub context: &'c Context,
    pub module: &'m Module<'c>,
    /// The function being translated, once the globals are done.
    pub body: Option<BodyState<'m, 'c>>,
    pub folding: Folding,
    pub extensions: Extensions<'c>,
    pub callees: Callees<'c>,
    /// The names that linkers and runtimes look for, which no internal symbol may take.
    pub public_names: FxHashSet<Vec<u8>>,
    pub kernel_names: FxHashSet<Vec<u8>>,
    /// Each kernel, with the function that it is or wraps.
    pub kernels: Vec<(Id, Function<'c>)>,
    pub debug: Option<Box<debug::Reader<'m, 'c>>>,
    pub scales: Scales<'c>,
    entities: Vec<Entity<'c>>,
    /// By id: what each mention takes from the budget.
    weights: Vec<u32>,
    depth: u64,
}

impl<'m, 'c> Reader<'m, 'c> {
    pub fn new(source: &'m Source<'m>, module: &'m Module<'c>, options: &'m Options) -> Self {
        Self {
            source,
            options,
            context: module.context(),
            module,
            body: None,
            folding: Folding::default(),
            extensions: Extensions::new(source),
            callees: Callees::default(),
            public_names: FxHashSet::default(),
            kernel_names: FxHashSet::default(),
            kernels: Vec::new(),
            debug: None,
            scales: Scales::default(),
            entities: Vec::new(),
            weights: Vec::new(),
            depth: 0,
        }
    }

    /// What the id stands for so far.
    pub fn peek(&self, id: Id) -> Entity<'c> {
        self.source.budget.charge(self.weight(id));
        self.entities.get(id as usize).copied().unwrap_or(Entity::Unset)
    }

    pub fn weight(&self, id: Id) -> u64 {
        self.weights.get(id as usize).map_or(0, |&weight| weight.into())
    }

    /// `id` must be the result of an instruction, which [`Source`] has checked against the bound.
    pub fn set(&mut self, id: Id, entity: Entity<'c>) {
        if self.entities.len() <= id as usize {
            self.entities.resize(id as usize + 1, Entity::Unset);
            self.weights.resize(id as usize + 1, 0);
        }
        let weight = match entity {
            Entity::Type(ty) => self.scales.ty(ty.llvm),
            Entity::Value(typed) => self.scales.constant(typed.value).saturating_add(self.weight(typed.ty)),
            Entity::Function(function) => self.scales.constant(*function),
            _ => 0,
        };
        self.source.budget.charge(weight);
        (self.entities[id as usize], self.weights[id as usize]) = (entity, weight.try_into().unwrap_or(u32::MAX));
    }

    /// What the id stands for. Globals are defined on first use, since initialisers may refer forwards.
    pub fn entity(&mut self, id: Id) -> Result<Entity<'c>> {
        self.source.budget.spend(0)?;
        match self.peek(id) {
            Entity::Unset => {}
            Entity::Pending => return Err(Error::invalid(format!("%{id} is defined in terms of itself"))),
            entity => return Ok(entity),
        }
        let source = self.source;
        let entity = match (source.global(id), source.function(id)) {
            (Some(inst), _) => {
                self.set(id, Entity::Pending);
                self.nested(inst, |this| this.define_global(inst))?
            }
            (_, Some(function)) => {
                self.set(id, Entity::Pending);
                Entity::Function(self.nested(function.header, |this| this.declare_function(function))?)
            }
            _ => return Err(Error::invalid(format!("%{id} is used where it is not defined"))),
        };
        self.set(id, entity);
        Ok(entity)
    }

    /// Runs one level of a recursion through definitions.
    pub fn nested<T>(&mut self, inst: Inst, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = limits::NESTING.check(self.depth).and_then(|()| step(self));
        self.depth -= 1;
        result.map_err(|error| self.source.locate(error, inst.raw))
    }

    pub fn ty(&mut self, id: Id) -> Result<Ty<'c>> {
        match self.entity(id)? {
            Entity::Type(ty) => Ok(ty),
            _ => Err(Error::invalid(format!("%{id} is not a type"))),
        }
    }

    /// The LLVM form of a type that objects can have.
    pub fn sized(&mut self, id: Id) -> Result<Type<'c>> {
        let ty = self.ty(id)?;
        require(ty.is_sized, "a type that has a size")?;
        Ok(ty.llvm)
    }

    /// An operand that is only accessed or offset, and so may be in another address space than its type says.
    pub fn address(&mut self, id: Id) -> Result<Typed<'c>> {
        let entity = self.entity(id)?;
        if let Entity::Value(typed) = entity {
            if self.body.is_none() {
                self.folding.note_use(id);
            }
            return Ok(typed);
        }
        let inst = self.source.global(id).filter(|_| matches!(entity, Entity::Deferred | Entity::BuiltIn(..)));
        let inst = inst.ok_or_else(|| Error::invalid(format!("%{id} is not a value")))?;
        if self.body.is_some() {
            return self.materialise(inst, entity);
        }
        self.folding.give_up();
        Ok(Typed::new(self.sized(inst.ty)?.poison(), inst.ty))
    }

    /// An operand, whose LLVM type is that of its SPIR-V type.
    pub fn typed(&mut self, id: Id) -> Result<Typed<'c>> {
        let typed = self.address(id)?;
        if typed.origin.is_copy { self.publish_copy(typed) } else { Ok(typed) }
    }

    pub fn value(&mut self, id: Id) -> Result<Value<'c>> {
        Ok(self.typed(id)?.value)
    }

    /// An operand that must have this type.
    pub fn value_of(&mut self, id: Id, ty: Type<'c>) -> Result<Value<'c>> {
        expect_type(id, self.value(id)?, ty)
    }

    /// The value of a constant integer.
    pub fn integer(&mut self, id: Id) -> Result<u64> {
        match self.entity(id)? {
            Entity::Value(typed) => typed.value.as_u64(),
            _ => None,
        }
        .ok_or_else(|| Error::invalid(format!("%{id} is not a constant integer")))
    }

    /// Checks what an instruction computed against the type that it declares.
    pub fn check_result(&mut self, typed: Typed<'c>) -> Result<Typed<'c>> {
        let (found, declared) = (typed.value.ty(), self.ty(typed.ty)?.llvm);
        if found != declared && !(typed.origin.is_copy && declared.is_pointer()) {
            return Err(Error::invalid(format!("the operands give the type {found}, but the result has {declared}")));
        }
        Ok(typed)
    }
}

pub fn expect_type<'c>(id: Id, value: Value<'c>, ty: Type<'c>) -> Result<Value<'c>> {
    if value.ty() != ty {
        return Err(Error::invalid(format!("%{id} has the type {}, where {ty} is needed", value.ty())));
    }
    Ok(value)
}

/// Refuses an instruction unless it has what it needs.
pub fn require(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(needs(what)) }
}

pub fn needs(what: &str) -> Error {
    Error::invalid(format!("the instruction needs {what}"))
}
