//! `wmma` for 16 by 16 matrices with `half` factors and `float` sums, as NVVM's intrinsics, which a device may have.

use common::Result;
use llvm::Value;
use ptx_text::{Class, Item, Module, Operand, Statement, Type};

use super::memory::stated_space;
use crate::{body::Site, invalid};

const SHAPE: &str = "m16n16k16";
const SIDE: u32 = 16;
const REGISTERS: usize = 8;

/// Whether each `wmma` of the module is one of those.
pub fn has_only_common_tiles(module: &Module<'_>) -> bool {
    let is_common = |words: &[&str]| {
        let types: Vec<_> = words.iter().copied().filter(|word| Type::parse(word).is_some()).collect();
        let is_factor = words.contains(&"a") || words.contains(&"b");
        words.contains(&SHAPE) && if is_factor { types == ["f16"] } else { types == ["f32"] || types == ["f32"; 2] }
    };
    let bodies =
        module.items.iter().filter_map(|item| if let Item::Function(it) = item { it.body.as_ref() } else { None });
    bodies.flatten().all(|statement| match statement {
        Statement::Instruction(instruction) => instruction.opcode != "wmma" || is_common(&instruction.modifiers),
        _ => true,
    })
}

pub fn as_intrinsic(site: &Site<'_, '_, '_>) -> Result<()> {
    let word = |choices: &[&str]| site.require(site.one_of(choices));
    word(&["sync"])?;
    word(&["aligned"])?;
    word(&[SHAPE])?;
    let (action, layout) = (word(&["load", "store", "mma"])?, word(&["row", "col"])?);
    let call = |name: String, overloads: &[_], arguments: &[_]| {
        site.mark(site.intrinsic(&format!("llvm.nvvm.wmma.{SHAPE}.{action}.{name}"), overloads, arguments))
    };
    if action == "mma" {
        let name = [layout, word(&["row", "col"])?, word(&["f32"])?, word(&["f32"])?].join(".");
        let fragments = [read(site, 1, "f16")?, read(site, 2, "f16")?, read(site, 3, "f32")?];
        return write(site, call(name, &[], &fragments.concat()));
    }
    let is_load = action == "load";
    let matrix = word(if is_load { &["a", "b", "c"] } else { &["d"] })?;
    let element = word(if matches!(matrix, "a" | "b") { &["f16"] } else { &["f32"] })?;
    let address = site.pointer(is_load.into(), stated_space(site), 0)?;
    let stride = if site.operand_count() > 2 { site.read(2, Type::B32)? } else { site.context().const_i32(SIDE) };
    let fragment = if is_load { Vec::new() } else { read(site, 1, element)? };
    let arguments = [vec![address], fragment, vec![stride]].concat();
    let result = call(format!("{matrix}.{layout}.stride.{element}"), &[address.ty()], &arguments);
    if is_load { write(site, result) } else { Ok(()) }
}

fn registers<'b, 't>(site: &Site<'b, 't, '_>, index: usize) -> Result<&'b [Operand<'t>]> {
    match site.operand(index)? {
        Operand::Vector(registers) if registers.len() == REGISTERS => Ok(registers),
        _ => Err(invalid(format!("expected {REGISTERS} registers"))),
    }
}

fn read<'c>(site: &Site<'_, '_, 'c>, index: usize, element: &str) -> Result<Vec<Value<'c>>> {
    let halves = site.llvm_type(Type::new(Class::Float, 16)).vector(2);
    let member = |register| match element {
        "f16" => Ok(site.bitcast(site.value(register, Type::B32)?, halves)),
        _ => site.value(register, Type::new(Class::Float, 32)),
    };
    registers(site, index)?.iter().map(member).collect()
}

fn write<'c>(site: &Site<'_, '_, 'c>, fragment: Value<'c>) -> Result<()> {
    let bits = |index| site.bitcast(site.extract(fragment, index), site.context().int(32));
    registers(site, 0)?.iter().zip(0..).try_for_each(|(register, index)| site.assign(register, bits(index), false))
}
