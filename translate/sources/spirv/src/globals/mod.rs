//! What stands outside functions.

mod constants;
mod functions;
mod symbols;
mod types;
mod variables;

use common::Result;
pub use constants::{Folding, literal};
pub use functions::{Kernel, Kernels};
use spirv::Op;
pub use symbols::PublicNames;
pub use types::{Shape, Ty};
pub use variables::alignment;

use crate::{entities::Entity, reader::Reader, source::Inst};

/// The layout of SPIR, after the size of its pointers.
macro_rules! layout {
    ($pointers:literal) => {
        concat!("e-", $pointers, "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1")
    };
}

impl<'m, 'c> Reader<'m, 'c> {
    pub fn define_globals(&mut self) -> Result<()> {
        let source = self.source;
        self.module.set_triple(if source.is_32_bit() { "spir-unknown-unknown" } else { "spir64-unknown-unknown" });
        self.module.set_layout(if source.is_32_bit() { layout!("p:32:32-") } else { layout!("") });
        self.check_spec_ids()?;
        self.public_names = PublicNames::of(source)?;
        for inst in source.globals.iter().chain(source.functions.iter().map(|function| &function.header)) {
            self.entity(inst.id)?;
        }
        for &inst in source.globals.iter().filter(|inst| is_variable(inst.op)) {
            self.initialise(inst).map_err(|error| source.locate(error, inst.raw))?;
        }
        Ok(())
    }

    pub fn define_global(&mut self, inst: Inst<'m>) -> Result<Entity<'c>> {
        match inst.op {
            op if is_variable(op) => self.declare_variable(inst),
            Op::ConstantPipeStorage => self.pipe_storage(inst).map(Entity::Value),
            Op::AsmTargetINTEL | Op::AsmINTEL => Ok(Entity::Deferred),
            _ if inst.ty == 0 => self.define_type(inst).map(Entity::Type),
            _ => self.define_constant(inst),
        }
    }
}

pub fn is_variable(op: Op) -> bool {
    matches!(op, Op::Variable | Op::UntypedVariableKHR)
}
