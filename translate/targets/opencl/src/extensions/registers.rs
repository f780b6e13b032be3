//! `!RegisterAllocMode`, which limits the registers of a function.

use common::Result;
use llvm::{Function, Metadata};
use spirv::{Capability, ExecutionMode};
use spirv_builder::Id;

use crate::{
    module::{Mode, Stated},
    writer::Writer,
};

fn limit(function: Function<'_>) -> Option<Metadata<'_>> {
    function.metadata("RegisterAllocMode")?.operand(0)
}

impl<'c> Writer<'_, 'c> {
    fn has_register_mode(&mut self, function: Function<'c>) -> bool {
        function.is_kernel() && self.spirv.features.try_capability(Capability::RegisterLimitsINTEL)
    }

    /// The mode of `SPV_INTEL_maximum_registers`: for a number, a node that holds one, or a policy's name.
    pub fn register_mode(&mut self, kernel: Function<'c>) -> Result<Option<Mode<'c>>> {
        let Some(limit) = limit(kernel).filter(|_| self.has_register_mode(kernel)) else { return Ok(None) };
        let mode = match limit.bytes() {
            Some(_) => ExecutionMode::NamedMaximumRegistersINTEL,
            None if limit.is_node() => ExecutionMode::MaximumRegistersIdINTEL,
            None => ExecutionMode::MaximumRegistersINTEL,
        };
        Ok(Some(Mode { number: mode as u32, operands: Stated::list([limit].into_iter())? }))
    }

    /// Without that mode, Intel's GPU compiler reads the choice of register file from an annotation.
    pub fn register_annotation(&mut self, function: Function<'c>, id: Id) {
        const THREADS_BY_MODE: [u32; 3] = [0, 8, 4];
        let threads = limit(function).and_then(|mode| THREADS_BY_MODE.get(mode.as_u32()? as usize));
        if let Some(threads) = threads.filter(|_| !self.has_register_mode(function)) {
            self.user_semantic(id, &format!("num-thread-per-eu {threads}"));
        }
    }
}
