//! Builtin variables, read through `__spirv_BuiltIn*` calls.
//!
//! A load of the whole variable becomes calls. Any other use of its address gets that of a private copy.

use common::{Error, Result};
use intrinsics::{
    friendly::{self, Modifiers},
    mangle,
};
use llvm::{Builder, Function, Module, Opcode, Spir, Type, Value};
use rustc_hash::FxHashMap;
use spirv::BuiltIn;

use crate::{
    entities::{Entity, Origin, Typed},
    reader::{Reader, require},
    source::Inst,
};

/// Whether a builtin vector has one component for each dimension, and so is read by index.
fn is_indexed(builtin: BuiltIn) -> bool {
    use BuiltIn::*;
    !matches!(builtin, SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask)
}

/// The declarations made so far, by builtin and signature.
#[derive(Default)]
pub struct BuiltinCallees<'c>(FxHashMap<(BuiltIn, Type<'c>), Function<'c>>);

impl<'c> BuiltinCallees<'c> {
    /// The signature's only parameter, if it has one, is the index of a component.
    fn declare(&mut self, module: &Module<'c>, builtin: BuiltIn, signature: Type<'c>) -> Function<'c> {
        *self.0.entry((builtin, signature)).or_insert_with(|| {
            let index = signature.parameters().first().map(|_| mangle::Type::int(32).into());
            let name = friendly::symbol(builtin.into(), &mangle::Type::Void, index.as_slice(), Modifiers::default());
            super::calls::declare(module, &name, signature, true)
        })
    }
}

impl<'c> Reader<'_, 'c> {
    pub(super) fn read_builtin(&mut self, builder: &Builder<'c>, builtin: BuiltIn, ty: Type<'c>) -> Result<Value<'c>> {
        require(ty.scalar().is_int(), "a builtin variable that holds integers")?;
        let Some(lanes) = ty.lanes().filter(|_| is_indexed(builtin)) else {
            return Ok(self.call_builtin(builder, builtin, ty, None));
        };
        require(lanes <= 4, "a builtin variable with a component for each dimension")?;
        let (mut vector, mut steps) = (ty.poison(), Vec::new());
        for lane in 0..lanes {
            let call = self.call_builtin(builder, builtin, ty.scalar(), Some(self.context.const_i32(lane)));
            vector = builder.insert(vector, call, lane);
            steps.extend([call, vector]);
        }
        self.current_body().scaffolding.add_builtin_vector(vector, builtin, steps);
        Ok(vector)
    }

    /// One call for a component of a loaded builtin vector, which most often leaves the vector unused.
    pub(super) fn builtin_lane(
        &mut self,
        builder: &Builder<'c>,
        vector: Value<'c>,
        lane: Value<'c>,
    ) -> Option<Value<'c>> {
        let builtin = self.body.as_mut()?.scaffolding.bypass_builtin_vector(vector)?;
        let lane = builder.resize(lane, self.context.int(32), false);
        Some(self.call_builtin(builder, builtin, vector.ty().scalar(), Some(lane)))
    }

    fn call_builtin(
        &mut self,
        builder: &Builder<'c>,
        builtin: BuiltIn,
        ty: Type<'c>,
        lane: Option<Value<'c>>,
    ) -> Value<'c> {
        let signature = ty.function(lane.map(Value::ty).as_slice(), false);
        builder.call(self.builtin_callees.declare(self.module, builtin, signature), lane.as_slice())
    }

    /// A private copy of a builtin variable, or of one that holds a constant sampler.
    pub(super) fn copy_variable(&mut self, builder: &Builder<'c>, inst: Inst, entity: Entity) -> Result<Typed<'c>> {
        let variable = self.variable(inst)?;
        let copy = self.temporary(variable.data_type)?;
        let content = match entity {
            Entity::BuiltIn(builtin, _) => self.read_builtin(builder, builtin, variable.llvm)?,
            _ => self.value_of(variable.initialiser.unwrap_or_default(), variable.llvm)?,
        };
        builder.store(content, copy, copy.alignment());
        Ok(Typed {
            value: copy,
            ty: inst.ty,
            origin: Origin { alignment: copy.alignment(), is_copy: true, element: None },
        })
    }

    /// A pointer into a copy, in the address space that its type says.
    pub fn publish_copy(&mut self, pointer: Typed<'c>) -> Result<Typed<'c>> {
        let ty = self.sized(pointer.ty)?;
        if !matches!(ty.address_space(), Some(Spir::PRIVATE | Spir::GENERIC)) {
            return Err(Error::unsupported(
                "a builtin or sampler variable is read through calls, but its address escapes",
            )
            .with_help("for a builtin, pass --spirv-target-env=SPV-IR --spirv-builtin-format=global"));
        }
        // Just after the pointer, the cast dominates any use, that by a phi too.
        let builder = pointer.value.next().map_or_else(|| Builder::at_end(pointer.value.block()), Builder::before);
        Ok(Typed::new(builder.cast(Opcode::AddrSpaceCast, pointer.value, ty), pointer.ty))
    }
}
