//! Execution modes.

use common::Result;
use llvm::{AddressSpace, Function, Metadata, Value};
use spirv::{ExecutionMode, NamedMaximumNumberOfRegisters, Op};

use crate::{
    entities::Entity,
    globals::Kernel,
    reader::{Reader, needs, require},
    source::{Inst, known},
};

/// What the kernels' modes add up to.
#[derive(Default)]
struct ModuleModes<'c> {
    forbids_contraction: bool,
    constructors: Vec<Vec<Value<'c>>>,
    destructors: Vec<Vec<Value<'c>>>,
    /// The operands of `!spirv.ExecutionMode`: the modes for which OpenCL has no metadata of its own.
    others: Vec<Metadata<'c>>,
}

impl<'c> Reader<'_, 'c> {
    pub(super) fn describe_execution_modes(&mut self) -> Result<()> {
        let (source, mut modes) = (self.source, ModuleModes::default());
        for Kernel { id, llvm: kernel } in self.kernels.all().to_vec() {
            for &inst in source.execution_modes.get(&id).into_iter().flatten() {
                self.execution_mode(kernel, inst, &mut modes)
                    .map_err(|error| source.locate(error, inst.raw).in_function(kernel.name()))?;
            }
        }
        if !modes.forbids_contraction {
            self.module.add_named_metadata("opencl.enable.FP_CONTRACT", &[]);
        }
        if !modes.others.is_empty() {
            self.module.add_named_metadata("spirv.ExecutionMode", &modes.others);
        }
        self.add_list("llvm.global_ctors", &modes.constructors);
        self.add_list("llvm.global_dtors", &modes.destructors);
        Ok(())
    }

    fn execution_mode(&mut self, kernel: Function<'c>, inst: Inst, modes: &mut ModuleModes<'c>) -> Result<()> {
        let (([_, number], words), context) = (inst.split()?, self.context);
        let mut operands = Vec::new();
        for &word in words {
            operands.push(match inst.op {
                Op::ExecutionMode => context.md_i32(word),
                _ if matches!(self.entity(word)?, Entity::Type(_)) => self.sized(word)?.poison().to_metadata(),
                _ => context.md_i32(self.integer(word)?.try_into().map_err(|_| needs("32-bit operands"))?),
            });
        }
        let attach = |name, count| {
            require(operands.len() == count, &format!("{count} operands"))?;
            kernel.set_metadata(name, context.md_node(&operands));
            Ok(())
        };
        let list_row = || vec![context.const_i32(65535), *kernel, context.pointer(AddressSpace::DEFAULT).zero()];
        let mode = ExecutionMode::from_u32(number);
        match mode {
            Some(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId) => attach("reqd_work_group_size", 3)?,
            Some(ExecutionMode::LocalSizeHint | ExecutionMode::LocalSizeHintId) => attach("work_group_size_hint", 3)?,
            Some(ExecutionMode::SubgroupSize) => attach("intel_reqd_sub_group_size", 1)?,
            Some(ExecutionMode::VecTypeHint) => {
                kernel.set_metadata("vec_type_hint", self.vector_hint(inst.take::<3>()?[2])?)
            }
            Some(ExecutionMode::Initializer) => modes.constructors.push(list_row()),
            Some(ExecutionMode::Finalizer) => modes.destructors.push(list_row()),
            _ => {
                match (mode, &mut operands[..]) {
                    (Some(ExecutionMode::MaximumRegistersIdINTEL), [count]) => *count = context.md_node(&[*count]),
                    (Some(ExecutionMode::NamedMaximumRegistersINTEL), [name]) => {
                        let named = known(NamedMaximumNumberOfRegisters::from_u32, words[0])?;
                        *name = context.md_string(format!("{named:?}"));
                    }
                    _ => {}
                }
                modes.forbids_contraction |= mode == Some(ExecutionMode::ContractionOff);
                let is_by_id = mode == Some(ExecutionMode::SubgroupsPerWorkgroupId);
                let number = if is_by_id { ExecutionMode::SubgroupsPerWorkgroup as u32 } else { number };
                operands.splice(0..0, [kernel.to_metadata(), context.md_i32(number)]);
                modes.others.push(context.md_node(&operands));
            }
        }
        Ok(())
    }

    /// The low half of the word is the component type, and the high half the number of components.
    fn vector_hint(&self, word: u32) -> Result<Metadata<'c>> {
        let scalar = match word & 0xffff {
            code @ 0..=3 => Some(self.context.int(8 << code)),
            code @ 4..=6 => self.context.float(16 << (code - 4)),
            _ => None,
        };
        let scalar = scalar.ok_or_else(|| needs("a known component type"))?;
        let ty = if word >> 16 > 1 { scalar.vector(word >> 16) } else { scalar };
        // SPIR-V does not say whether the type was signed.
        Ok(self.context.md_node(&[ty.poison().to_metadata(), self.context.md_i32(1)]))
    }
}
