//! Changes names, above all those that the translator gives a meaning.

use fastrand::Rng;
use spirv::Op;
use spv::grammar::OperandKind;

use super::{Mutator, imports, pick};
use crate::draft::Operand;

/// Names that mean something to the reader, to LLVM, or to the way back.
pub const SPECIAL: &str = "llvm.memcpy.p0.p0.i64 llvm.memset.p0.i64 llvm.fabs.f32 llvm.ctpop.i32 llvm.lifetime.start.p0 \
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

pub fn one_of(rng: &mut Rng, words: &'static str) -> &'static str {
    pick(rng, words.split(' ')).unwrap_or_default()
}

/// A string from either module, or one with a meaning.
pub fn any(mutator: &mut Mutator) -> Option<Vec<u8>> {
    let source = match mutator.rng.u8(..3) {
        0 => return Some(one_of(mutator.rng, SPECIAL).into()),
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
        3 => _ = text.splice(start..end, imports::mangled_type(mutator.rng).into_bytes()),
        _ => text = any(mutator)?,
    }
    *mutator.at(place) = Operand::string(&text);
    Some(())
}
