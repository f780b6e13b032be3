//! The variables and the specialisation constants behind [`Input`].

use std::collections::BTreeSet;

use common::Result;
use intrinsics::friendly::Instruction;
use llvm::{Function, Module, Value};
use passes::builtins::name_of;
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};
use spirv_builder::{Id, Variable};

use super::{Writer, function::FunctionWriter, not_legal, types::literal};
use crate::{
    inputs::Input,
    interface::{Area, PART_ALIGNMENT, Part, Setting},
};

/// Where the uniform buffer is bound.
pub(super) const SET: u32 = 0;
pub(super) const BINDING: u32 = 0;

#[derive(Default)]
pub(super) struct Inputs<'c> {
    builtins: FxHashMap<BuiltIn, Id>,
    areas: FxHashMap<(Function<'c>, Area), Id>,
    settings: FxHashMap<Setting, Id>,
    /// The ids of the source's own specialisation constants.
    taken_ids: BTreeSet<u32>,
    source_constants: FxHashMap<(u32, Id), Id>,
}

impl<'c> Inputs<'c> {
    pub fn new(module: &Module<'c>) -> Self {
        let is_constant = |at: &Function<'c>| {
            name_of(*at).is_some_and(|name| name.instruction == Instruction::Core(Op::SpecConstant))
        };
        let calls = module.functions().filter(is_constant).flat_map(Function::calls);
        Self { taken_ids: calls.filter_map(|call| call.operand(0).as_u32()).collect(), ..Self::default() }
    }

    pub fn spec_id(&self, setting: Setting) -> u32 {
        self.taken_ids.iter().fold(setting.rank(), |id, taken| id + u32::from(*taken <= id))
    }

    pub fn is_read(&self, setting: Setting) -> bool {
        self.settings.contains_key(&setting)
    }
}

impl<'c> Writer<'_, 'c> {
    pub fn setting(&mut self, setting: Setting) -> Id {
        if let Some(id) = self.inputs.settings.get(&setting) {
            return *id;
        }
        let default = match setting {
            Setting::GlobalOffset { .. } | Setting::SharedBytes { .. } => 0,
            Setting::BlockSize { .. } => 1,
            Setting::Dimensions => 3,
        };
        let (ty, spec_id) = (self.word_type(), self.inputs.spec_id(setting));
        let id = self.spirv.spec_constant(Op::SpecConstant, ty, &[default], spec_id).id;
        self.inputs.settings.insert(setting, id);
        id
    }

    /// For a call of `__spirv_SpecConstant`.
    pub fn source_constant(&mut self, call: Value<'c>) -> Result<Id> {
        let (spec_id, default, ty) =
            (call.operand(0).as_u32().unwrap_or_default(), call.operand(1), self.ty(call.ty())?);
        let (op, literal) = match call.ty().is_bool() {
            true => (if default.is_zero() { Op::SpecConstantFalse } else { Op::SpecConstantTrue }, Vec::new()),
            false => (Op::SpecConstant, literal(default)),
        };
        Ok(*self
            .inputs
            .source_constants
            .entry((spec_id, ty))
            .or_insert_with(|| self.spirv.spec_constant(op, ty, &literal, spec_id).id))
    }

    fn specialised(&mut self, op: Op, a: Id, b: Id) -> Id {
        let ty = self.word_type();
        self.spirv.spec_operation(op, ty, &[a, b]).id
    }

    /// In a block whose size the host sets.
    pub fn thread_count(&mut self) -> Id {
        let [x, y, z] = [0, 1, 2].map(|axis| self.setting(Setting::BlockSize { axis }));
        let layer = self.specialised(Op::IMul, x, y);
        self.specialised(Op::IMul, layer, z)
    }

    /// The elements of `unit` bytes in an array that has `fixed` of them before its parts. No array may be empty.
    pub fn grown_length(&mut self, fixed: u32, unit: u32, parts: &[Part]) -> Id {
        let [zero, one, four, slack, step, per_step] =
            [0, 1, 4, PART_ALIGNMENT - 1, PART_ALIGNMENT, PART_ALIGNMENT / unit].map(|number| self.word(number));
        let mut length = self.word(fixed);
        for part in parts {
            let bytes = match *part {
                Part::Argument { slot } => self.setting(Setting::SharedBytes { slot }),
                Part::PerThread => {
                    let threads = self.thread_count();
                    self.specialised(Op::IMul, threads, four)
                }
            };
            let padded = self.specialised(Op::IAdd, bytes, slack);
            let steps = self.specialised(Op::UDiv, padded, step);
            let elements = self.specialised(Op::IMul, steps, per_step);
            length = self.specialised(Op::IAdd, length, elements);
        }
        let (boolean, word) = (self.spirv.declare_type(Op::TypeBool, &[]), self.word_type());
        let is_empty = self.spirv.spec_operation(Op::IEqual, boolean, &[length, zero]).id;
        self.spirv.spec_operation(Op::Select, word, &[is_empty, one, length]).id
    }

    fn plain_variable(&mut self, class: StorageClass, content: Id) -> Result<Id> {
        Ok(self.spirv.global_variable(class, Variable { content, initializer: None, is_untyped: false })?.id)
    }

    fn builtin_variable(&mut self, variable: BuiltIn, ty: Id) -> Result<Id> {
        if let Some(id) = self.inputs.builtins.get(&variable) {
            return Ok(*id);
        }
        let id = self.plain_variable(StorageClass::Input, ty)?;
        self.spirv.decorate(id, Decoration::BuiltIn, &[variable as u32]);
        self.inputs.builtins.insert(variable, id);
        Ok(id)
    }

    /// A block of words, or for the uniform buffer of rows of four, which every layout rule allows.
    fn area_variable(&mut self, kernel: Function<'c>, area: Area) -> Result<Id> {
        if let Some(id) = self.inputs.areas.get(&(kernel, area)) {
            return Ok(*id);
        }
        let (described, word) = (&self.interface.kernels[kernel.name_bytes()], self.word_type());
        let (fields, stride) = match area {
            Area::Push => (vec![word; described.push_bytes as usize / 4], 4),
            Area::Uniform => {
                (vec![self.spirv.vector_type(word, 4)?; described.uniform_bytes.div_ceil(16) as usize], 16)
            }
        };
        let block = self.spirv.struct_type(&fields)?;
        self.spirv.decorate(block, Decoration::Block, &[]);
        (0..fields.len() as u32)
            .for_each(|member| self.spirv.decorate_member(block, member, Decoration::Offset, &[member * stride]));
        let id = self.plain_variable(class_of(area), block)?;
        if area == Area::Uniform {
            self.spirv.decorate(id, Decoration::DescriptorSet, &[SET]);
            self.spirv.decorate(id, Decoration::Binding, &[BINDING]);
        }
        self.inputs.areas.insert((kernel, area), id);
        Ok(id)
    }
}

fn class_of(area: Area) -> StorageClass {
    if area == Area::Push { StorageClass::PushConstant } else { StorageClass::Uniform }
}

impl FunctionWriter<'_, '_, '_> {
    pub fn input(&mut self, input: Input) -> Result<Id> {
        let int = self.function.context().int(32);
        match input {
            Input::Setting(setting) => Ok(self.writer.setting(setting)),
            Input::BuiltIn { variable, axis } => {
                let is_of_sub_group = matches!(variable, BuiltIn::SubgroupLocalInvocationId | BuiltIn::SubgroupSize);
                if is_of_sub_group {
                    self.writer.spirv.features.assume(Capability::GroupNonUniform);
                }
                let is_scalar = is_of_sub_group || variable == BuiltIn::LocalInvocationIndex;
                let ty = self.writer.ty(if is_scalar { int } else { int.vector(3) })?;
                let id = self.writer.builtin_variable(variable, ty)?;
                self.writer.spirv.references.note(id);
                let whole = self.emit_typed(Op::Load, ty, &[id]);
                if is_scalar { Ok(whole) } else { self.emit(Op::CompositeExtract, int, &[whole, axis]) }
            }
            Input::Word { area, index } if self.function.is_kernel() => {
                let (variable, word) = (self.writer.area_variable(self.function, area)?, self.writer.word_type());
                self.writer.spirv.references.note(variable);
                let path = if area == Area::Push { vec![index] } else { vec![index / 4, index % 4] };
                let operands: Vec<_> =
                    [variable].into_iter().chain(path.into_iter().map(|step| self.writer.word(step))).collect();
                let pointer = self.writer.spirv.typed_pointer(class_of(area), word);
                let address = self.emit_typed(Op::AccessChain, pointer, &operands);
                Ok(self.emit_typed(Op::Load, word, &[address]))
            }
            Input::Pointer { area, index } => {
                let halves =
                    [self.input(Input::Word { area, index })?, self.input(Input::Word { area, index: index + 1 })?];
                let pair = self.emit(Op::CompositeConstruct, int.vector(2), &halves)?;
                self.emit(Op::Bitcast, int.context().int(64), &[pair])
            }
            _ => Err(not_legal("this input")),
        }
    }
}
