//! Entry points and their execution modes.

use common::{Result, Version};
use spirv::{ExecutionModel, Op, StorageClass};

use crate::{Builder, Id, Section};

impl Builder<'_> {
    /// `used` is what [`crate::References::reachable`] gives for the function, and its variables make the interface.
    /// Which of them are listed depends on the version, so that must be final.
    pub fn entry_point(&mut self, model: ExecutionModel, function: Id, name: &[u8], used: &[Id]) {
        let lists_all = self.features.version() >= Version::V1_4;
        let is_listed = |class| lists_all || matches!(class, StorageClass::Input | StorageClass::Output);
        let mut operands = Vec::new();
        spv::push_string(&mut operands, name);
        operands.extend(used.iter().filter(|id| self.variables.class(**id).is_some_and(is_listed)));
        self.section(Section::EntryPoints).push_parts(Op::EntryPoint, &[model as u32, function], &operands);
    }

    /// The caller asks for what the mode itself needs. `has_ids` says whether any operand is an id.
    pub fn execution_mode(&mut self, function: Id, mode: u32, operands: &[u32], has_ids: bool) -> Result<()> {
        if has_ids {
            self.features.need_version(Version::V1_2, "OpExecutionModeId")?;
        }
        let op = if has_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
        self.section(Section::ExecutionModes).push_parts(op, &[function, mode], operands);
        Ok(())
    }
}
