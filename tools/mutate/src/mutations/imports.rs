//! Imports whose names are those of builtins, while their types and manglings say something else.

use fastrand::Rng;
use spirv::{BuiltIn, Decoration, LinkageType, Op};
use spv::grammar::{self, OperandKind};

use super::{Mutator, invented, literals, strings};
use crate::draft::{Instruction, Operand};

/// What may stand before a type in a mangled name.
const WRAPPERS: &str = "P P PK PU3AS1 PU3AS3 PU3AS4V PU3AS9 Dv2_ Dv3_ Dv16_ Dv0_ Dv4294967295_ A2_ A0_ U7_Atomic";

const TYPES: &str = "v b c h s i i j j l m f f d Dh DF16b z DB1_ DB0_ DU99999999_ S_ S0_ FvvE U13block_pointerFvvE \
    9ocl_event 11ocl_sampler 9ocl_queue 14ocl_image2d_ro 14ocl_image3d_wo 8ocl_pipe 9ndrange_t 12memory_order \
    12memory_scope 13__spirv_Event 33__spirv_Image__void_1_0_0_0_0_0_0 13__spirv_Image 20__spirv_SampledImage \
    12__spirv_Pipe";

const SUFFIXES: &str = "_Rint _Ruint2 _Rfloat4 _Rhalf _Rchar0 _Rlong4294967295 _R _sat _rte _rtn _1D _3D _ToGlobal";

pub fn mangled_type(rng: &mut Rng) -> String {
    let wrappers: String = (0..rng.u8(..3)).map(|_| strings::one_of(rng, WRAPPERS)).collect();
    wrappers + strings::one_of(rng, TYPES)
}

fn symbol(rng: &mut Rng, mut name: String, parameters: usize) -> Operand {
    if rng.u8(..3) == 0 {
        name += strings::one_of(rng, SUFFIXES);
    }
    if !name.starts_with("llvm.") && rng.u8(..4) > 0 {
        name = format!("_Z{}{name}", name.len());
        (0..parameters.max(1)).for_each(|_| name += &mangled_type(rng));
    }
    Operand::string(name.as_bytes())
}

fn library_name(number: u32) -> Option<String> {
    Some(format!("__spirv_ocl_{}", grammar::opencl_std(number)?.opname))
}

/// Gives a function or a variable the name of a builtin.
pub fn rename(mutator: &mut Mutator) -> Option<()> {
    let place = mutator.operand(|it, operand| it.op == Op::Decorate && strings::is_string(operand))?;
    let rng = &mut *mutator.rng;
    let name = match rng.u8(..8) {
        0..3 => format!("__spirv_{:?}", invented::kernel_opcode(rng)),
        3 => library_name(rng.u32(..210))?,
        4 => format!("__spirv_BuiltIn{:?}", BuiltIn::from_u32(literals::enumerant(OperandKind::BuiltIn, rng))?),
        _ => strings::one_of(rng, strings::SPECIAL).to_owned(),
    };
    let parameters = rng.usize(..6);
    let symbol = symbol(rng, name, parameters);
    *mutator.at(place) = symbol;
    Some(())
}

/// Writes an instruction as a call of the import that has its name. Its literals become any constant.
pub fn call_instead(mutator: &mut Mutator) -> Option<()> {
    let is_control_flow = |op: Op| (Op::Phi as u32..=Op::LifetimeStop as u32).contains(&(op as u32));
    let is_builtin = |op: Op| op == Op::ExtInst || op as u32 >= Op::SampledImage as u32 && !is_control_flow(op);
    let at = mutator.instruction(|it| is_builtin(it.op) && !it.op.is_type() && !it.op.is_debug())?;
    let globals_end = Some(mutator.draft.globals_end()).filter(|&end| end < at)?;
    let old = mutator.draft.instructions[at].clone();
    let (name, skipped) = match old.op {
        Op::ExtInst => (library_name(old.operands.get(3)?.words[0])?, 4),
        op => (format!("__spirv_{op:?}"), if old.ty().is_some() { 2 } else { 0 }),
    };
    let argument = |operand: &Operand| match operand.is_reference() && mutator.rng.u8(..16) > 0 {
        true => Some(operand.words[0]),
        false => mutator.visible(at, |it| it.op == Op::Constant),
    };
    let arguments = old.operands.iter().skip(skipped).map(argument).collect::<Option<Vec<_>>>()?;
    let types = arguments.iter().map(|&id| mutator.draft.definition(id)?.ty()).collect::<Option<Vec<_>>>()?;
    let result = old.ty().or_else(|| mutator.visible(at, |it| it.op == Op::TypeVoid))?;

    let draft = &mut *mutator.draft;
    let [signature, function, unused] = [(); 3].map(|()| draft.fresh_id());
    let call = [&[result, old.id().unwrap_or(unused), function][..], &arguments].concat();
    draft.instructions[at] = of_ids(Op::FunctionCall, &call);
    let linkage = vec![
        Operand::word(OperandKind::IdRef, function),
        Operand::word(OperandKind::Decoration, Decoration::LinkageAttributes as u32),
        symbol(mutator.rng, name, types.len()),
        Operand::word(OperandKind::LinkageType, LinkageType::Import as u32),
    ];
    let declaration = [
        Instruction { op: Op::Decorate, operands: linkage },
        of_ids(Op::TypeFunction, &[&[signature, result][..], &types].concat()),
        of_ids(Op::Function, &[result, function, 0, signature]),
        of_ids(Op::FunctionEnd, &[]),
    ];
    draft.instructions.splice(globals_end..globals_end, declaration);
    Some(())
}

/// Words past the grammar's list of operands are ids.
fn of_ids(op: Op, words: &[u32]) -> Instruction {
    let kinds = grammar::instruction(op).operands.iter().map(|slot| slot.kind);
    let kinds = kinds.chain(std::iter::repeat(OperandKind::IdRef));
    Instruction { op, operands: kinds.zip(words).map(|(kind, &word)| Operand::word(kind, word)).collect() }
}
