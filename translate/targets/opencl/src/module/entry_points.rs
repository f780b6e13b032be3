//! Entry points, their interfaces and their execution modes.

use common::{Error, FpContract, Result, Version};
use llvm::{Function, Metadata, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{ExecutionMode, ExecutionModel};
use spirv_builder::{Id, is_text};
use spv::grammar::OperandKind;

use super::{decorations::Stated, variables::symbol_name};
use crate::writer::Writer;

/// Kernel metadata that is a mode, with the mode's number of operands. Missing ones are 1.
const MODES: &[(&str, ExecutionMode, usize)] = &[
    ("reqd_work_group_size", ExecutionMode::LocalSize, 3),
    ("work_group_size_hint", ExecutionMode::LocalSizeHint, 3),
    ("intel_reqd_sub_group_size", ExecutionMode::SubgroupSize, 1),
];

/// An execution mode, which the grammar has not yet checked.
pub struct Mode<'c> {
    pub number: u32,
    pub operands: Vec<Stated<'c>>,
}

impl<'c> Writer<'_, 'c> {
    pub fn entry_points(&mut self) -> Result<()> {
        let mut stated = FxHashMap::<Function<'c>, Vec<Metadata<'c>>>::default();
        for node in self.module.named_metadata("spirv.ExecutionMode") {
            if let Some(kernel) = node.operand(0).and_then(|first| first.value()?.as_function()) {
                stated.entry(kernel).or_default().push(node);
            }
        }
        let mut entries = Vec::new();
        for kernel in self.module.definitions().filter(|function| function.is_kernel()) {
            let id = self.signature(kernel)?.id;
            let used = self.spirv.references.reachable(id);
            self.execution_modes(kernel, id, &used, stated.get(&kernel).map_or(&[], Vec::as_slice))
                .map_err(|error| error.in_function(kernel.name()))?;
            self.argument_type_strings(kernel);
            entries.push((id, symbol_name(*kernel)?, used));
        }
        // The version is final only now.
        for (id, name, used) in entries {
            self.spirv.entry_point(ExecutionModel::Kernel, id, name, &used);
        }
        Ok(())
    }

    fn execution_modes(&mut self, kernel: Function<'c>, id: Id, used: &[Id], stated: &[Metadata<'c>]) -> Result<()> {
        let mut modes: Vec<Mode<'c>> = Vec::new();
        for node in stated {
            let mode = node.operand(1).and_then(Metadata::as_u32);
            let mode = mode.ok_or_else(|| Error::invalid("an entry of spirv.ExecutionMode has no mode"))?;
            modes.push(Mode { number: mode, operands: Stated::list(node.operands().skip(2))? });
        }
        for &(kind, mode, count) in MODES {
            let Some(node) = kernel.metadata(kind) else { continue };
            let mut operands = Stated::list(node.operands())?;
            operands.resize_with(count, || Stated::Number(1));
            modes.push(Mode { number: mode as u32, operands });
        }
        if let Some(hint) = kernel.metadata("vec_type_hint").and_then(vector_type_hint) {
            modes.push(Mode { number: ExecutionMode::VecTypeHint as u32, operands: vec![Stated::Number(hint)] });
        }
        modes.extend(self.kernel_properties(kernel)?);
        modes.extend(self.register_mode(kernel)?);
        // A default for fast-math flags speaks of contraction itself, and may not stand beside the older mode.
        let has_default = modes.iter().any(|mode| mode.number == ExecutionMode::FPFastMathDefault as u32);
        if self.forbids_contraction(used) && !has_default {
            modes.push(Mode { number: ExecutionMode::ContractionOff as u32, operands: Vec::new() });
        }

        let mut seen = FxHashSet::default();
        for Mode { number: mode, operands } in modes {
            let (words, has_ids) = self.enumerant_operands(OperandKind::ExecutionMode, mode, &operands)?;
            // The modes of floating-point control come once for each width; those of the core, once.
            if !seen.insert((mode, words.first().copied().filter(|_| mode > 1000))) {
                continue;
            }
            if [ExecutionMode::Initializer as u32, ExecutionMode::Finalizer as u32].contains(&mode) {
                self.spirv.features.need_version(Version::V1_1, "a global constructor or destructor")?;
            }
            self.spirv.execution_mode(id, mode, &words, has_ids)?;
        }
        Ok(())
    }

    /// SPIR-V lets a consumer fuse unless told not to, and LLVM forbids it unless told that it may.
    fn forbids_contraction(&self, used: &[Id]) -> bool {
        match self.options.fp_contract {
            FpContract::Off => true,
            FpContract::Fast => false,
            _ => used.iter().any(|id| self.functions.forbids_contraction(*id)),
        }
    }

    /// Writes strings such as `kernel_arg_type.name.float*,int,`.
    fn argument_type_strings(&mut self, kernel: Function<'c>) {
        for kind in ["kernel_arg_type", "kernel_arg_type_qual"] {
            let Some(node) = kernel.metadata(kind).filter(|_| self.options.kernel_arg_type_strings) else { continue };
            let mut text = [kind.as_bytes(), b".", kernel.name_bytes(), b"."].concat();
            text.extend(node.operands().flat_map(|item| item.bytes().unwrap_or_default().iter().chain(b",")));
            if is_text(&text) {
                self.spirv.string(&text);
            }
        }
    }
}

/// The lanes in the high half, and the number of the scalar type in the low.
fn vector_type_hint(node: Metadata<'_>) -> Option<u32> {
    const SCALARS: [(TypeKind, u32); 7] = [
        (TypeKind::Integer, 8),
        (TypeKind::Integer, 16),
        (TypeKind::Integer, 32),
        (TypeKind::Integer, 64),
        (TypeKind::Half, 16),
        (TypeKind::Float, 32),
        (TypeKind::Double, 64),
    ];
    let ty = node.operand(0)?.value()?.ty();
    let scalar = (ty.scalar().kind(), ty.scalar().width()?);
    Some(ty.lanes().unwrap_or(0) << 16 | SCALARS.iter().position(|row| *row == scalar)? as u32)
}
