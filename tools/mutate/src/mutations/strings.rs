//! Changes names, above all those that the translator gives a meaning.

use rspirv::grammar::OPENCL_STD_100_INSTRUCTION_TABLE;
use spirv::{BuiltIn, Op};
use spv::grammar::OperandKind;

use super::{Mutator, invented, literals, pick};
use crate::draft::Operand;

/// Pieces of mangled names.
const PARAMETERS: &str = "v b c h s i j l m f d Dh DF16b z P PK PU3AS1 PU3AS4V PU3AS9 Dv2_ Dv3_ Dv16_ Dv0_ Dv4294967295_ \
    A2_ DB1_ DB0_ DU99999999_ S_ S0_ T_ IiE FvvE U7_Atomic U13block_pointerFvvE 9ocl_event 11ocl_sampler 9ocl_queue \
    14ocl_image2d_ro 14ocl_image3d_wo 8ocl_pipe 9ndrange_t 12memory_order 12memory_scope P13__spirv_Event \
    PU3AS133__spirv_Image__void_1_0_0_0_0_0_0 P13__spirv_Image P20__spirv_SampledImage P12__spirv_Pipe";

const SUFFIXES: &str = "_Rint _Ruint2 _Rfloat4 _Rhalf _Rchar0 _Rlong4294967295 _R _sat _rte _rtn _1D _3D _ToGlobal .1";

/// Names that mean something to the reader, to LLVM, or to the way back.
const SPECIAL: &str = "llvm.memcpy.p0.p0.i64 llvm.memset.p0.i64 llvm.fabs.f32 llvm.ctpop.i32 llvm.lifetime.start.p0 \
    llvm.uadd.with.overflow.i32 llvm.dbg.declare llvm.dbg.value llvm.assume llvm.trap llvm.global_ctors llvm.used \
    llvm.global.annotations llvm. spirv.llvm_memset_p0_i32 __translate_sampler_initializer printf __to_global \
    __read_pipe_2 __write_pipe_4 __enqueue_kernel_basic __get_kernel_work_group_size_impl barrier get_global_id \
    get_work_dim read_imagef write_imagei get_image_dim atomic_add atomic_fetch_add_explicit atomic_init \
    atomic_compare_exchange_strong async_work_group_copy convert_int4_sat vload4 vstore_half ndrange_2D any isnan dot \
    work_group_broadcast sub_group_reduce_add opencl.image2d_ro_t opencl.event_t spirv.Image struct.ndrange_t \
    kernel_arg_type. OpenCL.std OpenCL.DebugInfo.100 SPIRV.debug NonSemantic.Shader.DebugInfo.100 \
    NonSemantic.Shader.DebugInfo.200 NonSemantic.AuxData dbg range prof type associated absolute_symbol \
    kcfi_type callback section_prefix vcall_visibility implicit.ref align memory noinline naked jumptable builtin \
    target-features frame-pointer alloc-family denormal-fp-math modular-format";

pub fn is_string(operand: &Operand) -> bool {
    operand.kind == OperandKind::LiteralString
}

fn one_of(mutator: &mut Mutator, words: &'static str) -> &'static str {
    pick(mutator.rng, words.split(' ')).unwrap_or_default()
}

/// A string from either module, or one with a meaning.
pub fn any(mutator: &mut Mutator) -> Option<Vec<u8>> {
    let source = match mutator.rng.u8(..3) {
        0 => return Some(one_of(mutator, SPECIAL).into()),
        1 => &*mutator.draft,
        _ => mutator.donor,
    };
    pick(mutator.rng, source.instructions.iter().flat_map(|it| &it.operands).filter(|it| is_string(it)))
        .map(Operand::text)
}

pub fn change(mutator: &mut Mutator) -> Option<()> {
    let with_debug_names = mutator.rng.u8(..4) == 0;
    let place = mutator.operand(|it, operand| is_string(operand) && (with_debug_names || it.op != Op::Name))?;
    let mut text = mutator.at(place).text();
    let start = mutator.rng.usize(..=text.len());
    let end = text.len().min(start + mutator.rng.usize(..3));
    match mutator.rng.u8(..6) {
        0 => text.truncate(start),
        1 => text.clear(),
        2 => _ = text.splice(start..end, [mutator.rng.u8(1..)]),
        3 => _ = text.splice(start..end, one_of(mutator, PARAMETERS).bytes()),
        _ => text = any(mutator)?,
    }
    *mutator.at(place) = Operand::string(&text);
    Some(())
}

/// Gives a function or a variable the name of a builtin that has another type.
pub fn name_as_builtin(mutator: &mut Mutator) -> Option<()> {
    let place = mutator.operand(|it, operand| it.op == Op::Decorate && is_string(operand))?;
    let mut name = match mutator.rng.u8(..8) {
        0..4 => format!("__spirv_{:?}", invented::kernel_opcode(mutator.rng)),
        4 => format!(
            "__spirv_ocl_{}",
            pick(mutator.rng, OPENCL_STD_100_INSTRUCTION_TABLE.iter().collect::<Vec<_>>().into_iter())?.opname
        ),
        5 => format!("__spirv_BuiltIn{:?}", BuiltIn::from_u32(literals::enumerant(OperandKind::BuiltIn, mutator.rng))?),
        _ => one_of(mutator, SPECIAL).to_owned(),
    };
    if mutator.rng.u8(..4) == 0 {
        name += one_of(mutator, SUFFIXES);
    }
    if !name.starts_with("llvm.") && mutator.rng.u8(..4) > 0 {
        let parameters: String = (0..mutator.rng.u8(1..8)).map(|_| one_of(mutator, PARAMETERS)).collect();
        name = format!("_Z{}{name}{parameters}", name.len());
    }
    *mutator.at(place) = Operand::string(name.as_bytes());
    Some(())
}
