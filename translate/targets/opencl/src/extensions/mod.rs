//! The extensions that need more than the grammar tells.

mod aliasing;
mod assembly;
mod auxiliary_data;
mod cache_controls;
mod matrices;
mod max_error;
mod pointer_vectors;
mod properties;
mod registers;
mod small_numbers;

use common::{Options, Result};
use intrinsics::mangle::base_name;
use llvm::{Function, Module, Place, Value};
use mapping::small_numbers::Conversion;
pub use matrices::need_matrix_component;
use spirv_builder::Operand;

use crate::instructions::FunctionWriter;

/// What the options allow, looked up once so that a module which uses none of it pays nothing.
#[derive(Clone, Copy)]
pub struct Enabled {
    pub untyped_pointers: bool,
    pub fast_math_mode: bool,
    /// Whether vectors of any length belong to `SPV_INTEL_vector_compute`, not to `SPV_EXT_long_vector`.
    pub prefers_vector_any: bool,
    aliasing: bool,
    cache_controls: bool,
    max_error: bool,
    has_attributes: bool,
}

impl Enabled {
    pub fn new(module: &Module, options: &Options) -> Self {
        let allows = |name| options.extensions.allows(name);
        let vector_compute = allows("SPV_INTEL_vector_compute");
        let is_vector_compute = |function: Function| function.has_attribute(Place::Function, "VCFunction");
        Self {
            untyped_pointers: allows("SPV_KHR_untyped_pointers"),
            fast_math_mode: allows("SPV_INTEL_fp_fast_math_mode"),
            prefers_vector_any: vector_compute
                && (!allows("SPV_EXT_long_vector") || module.functions().any(is_vector_compute)),
            aliasing: allows("SPV_INTEL_memory_access_aliasing"),
            cache_controls: allows("SPV_INTEL_cache_controls"),
            max_error: allows("SPV_INTEL_fp_max_error"),
            has_attributes: vector_compute || allows("SPV_INTEL_function_pointers"),
        }
    }
}

/// What extensions have declared outside functions.
#[derive(Default)]
pub struct Extensions<'c> {
    aliasing: aliasing::Declarations<'c>,
    assembly: assembly::Declarations<'c>,
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// Writes an instruction with those of its attachments that an allowed extension carries.
    pub fn annotated_instruction(&mut self, instruction: Value<'c>) -> Result<()> {
        let Enabled { aliasing, cache_controls, max_error, .. } = self.writer.enabled;
        if !(aliasing || cache_controls || max_error) || !instruction.has_metadata() {
            return self.instruction(instruction);
        }
        let first_new = self.writer.spirv.next_id();
        self.with_cache_controls(instruction)?;
        match self.values.get(instruction).map(|result| result.id).filter(|id| *id >= first_new) {
            Some(id) => {
                self.writer.permitted_error(instruction, id)?;
                self.writer.alias_decorations(instruction, id);
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// The result of a call of a declaration that is no `__spirv_*` function, if an extension has it.
    pub fn extension_call(&mut self, call: Value<'c>, callee: Function<'c>) -> Result<Option<Operand>> {
        let name = callee.name();
        match (name.strip_prefix("llvm.fpbuiltin."), Conversion::parse(base_name(&name))) {
            (Some(name), _) => self.bounded_operation(call, callee, name),
            (_, Some(conversion)) => self.small_conversion(call, &conversion).map(Some),
            _ => Ok(None),
        }
    }
}
