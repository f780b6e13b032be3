//! `--spirv-print-report` and `--spec-const-info`, in the words of `llvm-spirv`, since clients parse them.

use std::fmt::Write;

use anyhow::Result;
use llvm_spirv_rs::flags::declared_spec_constants;
use spirv::Op;
use spv::{
    Module,
    grammar::{self, OperandKind},
};

fn name(kind: OperandKind, value: Option<&u32>) -> String {
    value.map_or_else(|| "none".to_owned(), |&value| grammar::enumerant_name(kind, value))
}

pub fn module(module: &Module) -> Result<String> {
    let models = module.operands_of(Op::MemoryModel).next().unwrap_or_default();
    let mut text = format!("SPIR-V module report:\n Version: {}\n", module.version());
    writeln!(text, " Memory model: {}", name(OperandKind::MemoryModel, models.get(1)))?;
    writeln!(text, " Addressing model: {}", name(OperandKind::AddressingModel, models.first()))?;
    let strings = |op, skipped| -> Result<Vec<String>> {
        module
            .operands_of(op)
            .map(|operands| Ok(spv::read_text(operands.get(skipped..).unwrap_or_default())?))
            .collect()
    };
    let capabilities =
        module.operands_of(Op::Capability).map(|operands| name(OperandKind::Capability, operands.first()));
    for (plural, singular, items) in [
        ("capabilities", "Capability", capabilities.collect()),
        ("extensions", "Extension", strings(Op::Extension, 0)?),
        ("extended instruction sets", "Extended Instruction Set", strings(Op::ExtInstImport, 1)?),
    ] {
        writeln!(text, " Number of {plural}: {}", items.len())?;
        items.iter().try_for_each(|item| writeln!(text, "  {singular}: {item}"))?;
    }
    Ok(text)
}

pub fn spec_constants(module: &Module) -> Result<String> {
    let constants = declared_spec_constants(module);
    let mut text = format!("Number of scalar specialization constants in the module = {}\n", constants.len());
    for constant in constants {
        writeln!(text, "Spec const id = {}, size in bytes = {}, type = {}", constant.id, constant.bytes, constant.ty)?;
    }
    Ok(text)
}
