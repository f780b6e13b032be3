//! Entry points, with their block sizes and their rules for floating point.

use common::{DeviceFeature, Error, Result};
use llvm::Function;
use passes::interface::fixed_block_size;
use spirv::{Capability, ExecutionMode, ExecutionModel};
use spirv_builder::{Id, is_text};

use super::Writer;
use crate::interface::Setting;

const SUBNORMALS: [(u32, DeviceFeature); 3] =
    [(16, DeviceFeature::Subnormals16), (32, DeviceFeature::Subnormals32), (64, DeviceFeature::Subnormals64)];

impl<'c> Writer<'_, 'c> {
    pub fn kernels(&self) -> impl Iterator<Item = Function<'c>> + use<'c> {
        self.module.definitions().filter(|function| function.is_kernel())
    }

    pub fn entry_points(&mut self) -> Result<()> {
        for kernel in self.kernels() {
            let (id, name) = (self.symbols[&*kernel], kernel.name_bytes());
            if name.is_empty() || !is_text(name) {
                let error = Error::unsupported("a kernel needs a name in UTF-8, without a NUL").with_help("rename it");
                return Err(error.in_function(kernel.name()));
            }
            let used = self.spirv.references.reachable(id);
            self.spirv.entry_point(ExecutionModel::GLCompute, id, name, &used);
            self.block_size(kernel, id)?;
            self.float_controls(kernel, id)?;
            if self.has(DeviceFeature::Reconvergence) {
                self.spirv.features.imply_extension("SPV_KHR_maximal_reconvergence");
                self.spirv.execution_mode(id, ExecutionMode::MaximallyReconvergesKHR as u32, &[], false)?;
            }
        }
        Ok(())
    }

    fn block_size(&mut self, kernel: Function<'c>, id: Id) -> Result<()> {
        let has_one_row = self.interface.has_one_row;
        if let Some(size) = fixed_block_size(kernel) {
            let size = if has_one_row { [size.iter().product(), 1, 1] } else { size };
            return self.spirv.execution_mode(id, ExecutionMode::LocalSize as u32, &size, false);
        }
        let size = match has_one_row {
            true => [self.thread_count(), self.word(1), self.word(1)],
            false => [0, 1, 2].map(|axis| self.setting(Setting::BlockSize { axis })),
        };
        self.spirv.execution_mode(id, ExecutionMode::LocalSizeId as u32, &size, true)
    }

    /// Unless it is told otherwise, a driver may round towards zero and assume that there are no NaNs or infinities.
    fn float_controls(&mut self, kernel: Function<'c>, id: Id) -> Result<()> {
        for (width, subnormals) in SUBNORMALS {
            if !self.types.float_widths.contains(&width) {
                continue;
            }
            let keeps_subnormals = self.has(subnormals) && !(width == 32 && kernel.flushes_subnormals());
            let modes = [
                (ExecutionMode::RoundingModeRTE, Capability::RoundingModeRTE),
                (ExecutionMode::SignedZeroInfNanPreserve, Capability::SignedZeroInfNanPreserve),
            ];
            let preserve = keeps_subnormals.then_some((ExecutionMode::DenormPreserve, Capability::DenormPreserve));
            for (mode, capability) in modes.into_iter().chain(preserve) {
                self.spirv.features.assume(capability);
                self.spirv.execution_mode(id, mode as u32, &[width], false)?;
            }
        }
        Ok(())
    }
}
