//! The state of a translation, and how an id is had as a type or as an operand.

use common::{Error, Options, Result};
use llvm::{Context, Module, Type, Value};

use crate::{
    body::{Body, BuiltinCallees, Callees},
    entities::{Entities, Entity, Typed},
    extensions::Extensions,
    globals::{Folding, Kernels, PublicNames, Ty},
    limits,
    source::{Id, Inst, Source},
};

pub struct Reader<'m, 'c> {
    // These never change.
    pub source: &'m Source<'m>,
    pub options: &'m Options,
    pub context: &'c Context,
    pub module: &'m Module<'c>,

    // What SPIR-V's ids have become. Each part's fields are private to the module that declares it.
    pub entities: Entities<'m, 'c>,
    pub folding: Folding,
    pub public_names: PublicNames,
    pub kernels: Kernels<'c>,
    pub callees: Callees<'c>,
    pub builtin_callees: BuiltinCallees<'c>,
    pub extensions: Extensions<'c>,
    pub debug: Option<Box<debug::Reader<'m, 'c>>>,
    /// The function being read, once the globals are done. It is here, and not in a reader of its own, since constants
    /// and instructions share their translation, and any operand may have to be computed in the entry block.
    pub body: Option<Body<'m, 'c>>,

    /// The levels of [`Self::nested`] that are running.
    depth: u64,
}

impl<'m, 'c> Reader<'m, 'c> {
    pub fn new(source: &'m Source<'m>, module: &'m Module<'c>, options: &'m Options) -> Self {
        Self {
            source,
            options,
            context: module.context(),
            module,
            entities: Entities::new(&source.budget),
            folding: Folding::default(),
            public_names: PublicNames::default(),
            kernels: Kernels::default(),
            callees: Callees::default(),
            builtin_callees: BuiltinCallees::default(),
            extensions: Extensions::new(source),
            debug: None,
            body: None,
            depth: 0,
        }
    }

    /// What the id stands for. Globals are defined on first use, since initialisers may refer forwards.
    pub fn entity(&mut self, id: Id) -> Result<Entity<'c>> {
        self.source.budget.spend(0)?;
        match self.entities.peek(id) {
            Entity::Unset => {}
            Entity::Pending => return Err(Error::invalid(format!("%{id} is defined in terms of itself"))),
            entity => return Ok(entity),
        }
        let source = self.source;
        let entity = match (source.global(id), source.function(id)) {
            (Some(inst), _) => {
                self.entities.set(id, Entity::Pending);
                self.nested(inst, |this| this.define_global(inst))?
            }
            (_, Some(function)) => {
                self.entities.set(id, Entity::Pending);
                Entity::Function(self.nested(function.header, |this| this.declare_function(function))?)
            }
            _ => return Err(Error::invalid(format!("%{id} is used where it is not defined"))),
        };
        self.entities.set(id, entity);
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
