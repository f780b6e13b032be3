//! The extensions that need more than the grammar tells.

mod aliasing;
mod assembly;
mod auxiliary_data;
mod matrices;
mod pointer_vectors;
mod properties;
mod small_numbers;

use common::Result;
use llvm::{Builder, Opcode, Place, Value};
use spirv::{Capability, Decoration, Op};

use crate::{
    reader::Reader,
    source::{Id, Inst, Source},
};

pub struct Extensions<'c> {
    has_matrices: bool,
    /// Whether the module has floats of 4 or 8 bits, or the integers of `SPV_INTEL_int4`.
    has_small_numbers: bool,
    aliasing: aliasing::Declarations<'c>,
}

impl Extensions<'_> {
    pub fn new(source: &Source) -> Self {
        Self {
            has_matrices: source.capabilities.contains(&Capability::CooperativeMatrixKHR),
            has_small_numbers: source.capabilities.contains(&Capability::Int4TypeINTEL),
            aliasing: aliasing::Declarations::default(),
        }
    }
}

impl<'m, 'c> Reader<'m, 'c> {
    /// The result, if an extension gives the instruction a meaning of its own.
    pub fn extension(&mut self, builder: &Builder<'c>, inst: Inst<'m>) -> Result<Option<Value<'c>>> {
        use Op::*;
        match inst.op {
            AsmCallINTEL => self.assembly_call(builder, inst).map(Some),
            MaskedGatherINTEL | MaskedScatterINTEL => self.masked_access(builder, inst).map(Some),
            AccessChain | InBoundsAccessChain | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR
                if self.extensions.has_matrices =>
            {
                self.matrix_component(builder, inst)
            }
            _ if self.extensions.has_small_numbers => self.small_conversion(builder, inst),
            _ => Ok(None),
        }
    }

    /// Carries the decorations of extensions to an instruction that was made for `id`.
    pub fn extension_decorations(&mut self, value: Value<'c>, id: Id) {
        let decorations = self.source.decorations(id);
        self.attach_alias_scopes(value, mapping::properties::ALIASING.map(|row| decorations.word(row.2)));
        let bound = decorations.word(Decoration::FPMaxErrorDecorationINTEL).map(f32::from_bits);
        let Some(bound) = bound.filter(|bound| bound.is_normal() && *bound > 0.0) else { return };
        let context = self.context;
        if value.is(Opcode::Call) {
            let attribute = context.string_attribute(mapping::properties::MAX_ERROR, &format!("{bound:.6}"));
            value.add_attribute(Place::Function, attribute);
        } else if let Some(float) = context.float(32).filter(|_| value.ty().scalar().is_float()) {
            value.set_metadata("fpmath", context.md_node(&[float.const_float(bound.into()).to_metadata()]));
        }
    }
}
