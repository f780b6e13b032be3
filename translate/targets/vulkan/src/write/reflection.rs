//! The module's interface, in `NonSemantic.ClspvReflection`. This is a stored format: docs/vulkan-interface.md states it.

use common::Result;
use llvm::Function;
use passes::interface::fixed_block_size;
use spirv::{NonsemanticClspvreflectionOp as Reflect, Op};
use spirv_builder::{Id, Operand, Section};

use super::{
    Writer,
    inputs::{BINDING, SET},
};
use crate::interface::{Area, Argument, Buffer, PRINTF_BYTES, Setting};

/// The bytes of data in one string, which has two digits for each.
const CHUNK: usize = 1 << 16;

const MAY_USE_PRINTF: u32 = 1;

impl<'c> Writer<'_, 'c> {
    /// Every operand is an id: `ids`, then constants for `numbers`.
    fn state(&mut self, op: Reflect, ids: &[Id], numbers: &[u32]) -> Id {
        let operands = [ids.to_vec(), self.words(numbers)].concat();
        let set = self.spirv.instruction_set(b"NonSemantic.ClspvReflection.5");
        let result = Operand { ty: self.spirv.declare_type(Op::TypeVoid, &[]), id: self.spirv.fresh() };
        self.spirv.section(Section::Definitions).push_value(
            Op::ExtInst,
            result,
            &[&[set, op as u32], &operands[..]].concat(),
        );
        result.id
    }

    fn words(&mut self, numbers: &[u32]) -> Vec<Id> {
        numbers.iter().map(|number| self.word(*number)).collect()
    }

    pub fn reflection(&mut self) -> Result<()> {
        self.spirv.features.need_non_semantic_sets();
        self.kernels().for_each(|kernel| self.describe_kernel(kernel));
        self.describe_settings();
        let interface = self.interface;
        for (buffer, offset) in interface.buffers() {
            match buffer {
                Buffer::Constants => {
                    self.describe_data(Reflect::ConstantDataPointerPushConstant, offset, &interface.constants.bytes)
                }
                Buffer::Variables => self.describe_data(
                    Reflect::ProgramScopeVariablePointerPushConstant,
                    offset,
                    &interface.variables.bytes,
                ),
                Buffer::Printf => {
                    _ = self.state(Reflect::PrintfBufferPointerPushConstant, &[], &[offset, 8, PRINTF_BYTES])
                }
            }
        }
        for relocation in &interface.variables.relocations {
            self.state(Reflect::ProgramScopeVariablePointerRelocation, &[], &[relocation.target, relocation.place, 8]);
        }
        for (string, id) in interface.printf_strings.iter().zip(1..) {
            let ids = [self.word(id), self.spirv.string(&string.text)];
            self.state(Reflect::PrintfInfo, &ids, &string.argument_sizes);
        }
        Ok(())
    }

    fn describe_kernel(&mut self, function: Function<'c>) {
        let arguments = &self.interface.kernels[function.name_bytes()].arguments;
        let flags = if self.interface.printf_strings.is_empty() { 0 } else { MAY_USE_PRINTF };
        let (name, attributes) = (self.spirv.string(function.name_bytes()), self.spirv.string(b""));
        let ids = [self.symbols[&*function], name, self.word(arguments.len() as u32), self.word(flags), attributes];
        let kernel = self.state(Reflect::Kernel, &ids, &[]);
        for (argument, ordinal) in arguments.iter().zip(0..) {
            let (op, numbers) = match *argument {
                Argument::Bytes { area: Area::Push, offset, size, is_pointer } => (
                    if is_pointer { Reflect::ArgumentPointerPushConstant } else { Reflect::ArgumentPodPushConstant },
                    vec![ordinal, offset, size],
                ),
                Argument::Bytes { area: Area::Uniform, offset, size, is_pointer } => (
                    if is_pointer { Reflect::ArgumentPointerUniform } else { Reflect::ArgumentPodUniform },
                    vec![ordinal, SET, BINDING, offset, size],
                ),
                Argument::Shared { slot } => {
                    (Reflect::ArgumentWorkgroup, vec![ordinal, self.inputs.spec_id(Setting::SharedBytes { slot }), 1])
                }
            };
            self.state(op, &[kernel], &numbers);
        }
        if let Some(size) = fixed_block_size(function) {
            self.state(Reflect::PropertyRequiredWorkgroupSize, &[kernel], &size);
        }
    }

    fn describe_settings(&mut self) {
        let groups = [
            (Reflect::SpecConstantWorkgroupSize, &[0, 1, 2].map(|axis| Setting::BlockSize { axis })[..]),
            (Reflect::SpecConstantGlobalOffset, &[0, 1, 2].map(|axis| Setting::GlobalOffset { axis })),
            (Reflect::SpecConstantWorkDim, &[Setting::Dimensions]),
        ];
        for (op, settings) in groups {
            if settings.iter().any(|setting| self.inputs.is_read(*setting)) {
                let ids: Vec<_> = settings.iter().map(|setting| self.inputs.spec_id(*setting)).collect();
                self.state(op, &[], &ids);
            }
        }
    }

    fn describe_data(&mut self, op: Reflect, offset: u32, bytes: &[u8]) {
        for chunk in bytes.chunks(CHUNK) {
            let ids = [self.word(offset), self.word(8), self.spirv.string(hex::encode(chunk).as_bytes())];
            self.state(op, &ids, &[]);
        }
    }
}
