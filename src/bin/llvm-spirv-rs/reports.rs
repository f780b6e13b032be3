//! `--spirv-print-report` and `--spec-const-info`, in the words of `llvm-spirv`, since clients parse them.

use std::fmt::Write;

use anyhow::Result;
use llvm_spirv_rs::flags::declared_spec_constants;
use spirv::Op;
use spv::{
    Module,
    grammar::{self, OperandKind},
};

/// The operands of each instruction with this opcode.
fn all(module: &Module, op: Op) -> impl Iterator<Item = &[u32]> {
    module.instructions().filter(move |instruction| instruction.opcode == op as u16).map(|it| it.operands)
}

fn name(kind: OperandKind, value: Option<&u32>) -> String {
    let Some(&value) = value else { return "none".to_owned() };
    grammar::enumerant(kind, value).map_or_else(|| value.to_string(), |known| spv::first_name(&known.to_string()))
}

pub fn module(module: &Module) -> Result<String> {
    let models = all(module, Op::MemoryModel).next().unwrap_or_default();
    let mut text = format!("SPIR-V module report:\n Version: {}\n", module.version());
    writeln!(text, " Memory model: {}", name(OperandKind::MemoryModel, models.get(1)))?;
    writeln!(text, " Addressing model: {}", name(OperandKind::AddressingModel, models.first()))?;
    let strings = |op, skipped| -> Result<Vec<String>> {
        let string = |operands: &[u32]| spv::read_string(operands.get(skipped..).unwrap_or_default()).map(|it| it.0);
        all(module, op).map(|operands| Ok(String::from_utf8_lossy(&string(operands)?).into_owned())).collect()
    };
    let capabilities = all(module, Op::Capability).map(|operands| name(OperandKind::Capability, operands.first()));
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
