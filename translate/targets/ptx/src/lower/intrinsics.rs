//! Which intrinsics each reader has, and NVVM's own under the names that libNVVM knows.

use common::{Error, Result};
use llvm::{Builder, InlineAssembly, MemoryAccess, Module, Opcode, Place, Type, TypeKind, Value};
use passes::operations::{locate, lower_chosen, width};

use super::{Ptx, Reader, matrices};

/// What every reader has, for scalars of the usual widths.
const COMMON: &str = "assume trap memcpy memmove memset ctpop ctlz cttz bswap bitreverse";

/// What our own LLVM has besides, for any integers.
const BUILT_IN: &str = "experimental.noalias.scope.decl expect abs smax smin umax umin scmp ucmp fshl fshr \
    sadd.sat uadd.sat ssub.sat usub.sat sadd.with.overflow ssub.with.overflow uadd.with.overflow usub.with.overflow \
    smul.with.overflow umul.with.overflow";

/// The least and the greatest value of each special register.
const RANGES: &[(&[&str], u32, u32)] = &[
    (&["tid.x", "tid.y"], 0, 1023),
    (&["tid.z"], 0, 63),
    (&["ntid.x", "ntid.y"], 1, 1024),
    (&["ntid.z"], 1, 64),
    (&["ctaid.x"], 0, 0x7fff_fffe),
    (&["ctaid.y", "ctaid.z"], 0, 0xfffe),
    (&["nctaid.x"], 1, 0x7fff_ffff),
    (&["nctaid.y", "nctaid.z"], 1, 0xffff),
    (&["laneid"], 0, 31),
    (&["warpsize"], 32, 32),
];

/// The PTX for intrinsics that some libNVVM lacks.
const ASSEMBLY: &[(&str, &str)] = &[
    ("activemask", "activemask.b32 $0;"),
    ("nanosleep", "nanosleep.u32 $0;"),
    ("read.ptx.sreg.globaltimer", "mov.u64 $0, %globaltimer;"),
    ("read.ptx.sreg.dynamic_smem_size", "mov.u32 $0, %dynamic_smem_size;"),
    ("read.ptx.sreg.total_smem_size", "mov.u32 $0, %total_smem_size;"),
    ("barrier.cta.sync.aligned.all", "bar.sync $0;"),
    ("barrier.cta.sync.aligned.count", "bar.sync $0, $1;"),
    ("barrier.cta.sync.all", "barrier.sync $0;"),
    ("barrier.cta.sync.count", "barrier.sync $0, $1;"),
    ("barrier.cta.arrive.aligned.count", "bar.arrive $0, $1;"),
    ("barrier.cta.arrive.count", "barrier.arrive $0, $1;"),
    ("barrier.cluster.arrive", "barrier.cluster.arrive;"),
    ("barrier.cluster.arrive.aligned", "barrier.cluster.arrive.aligned;"),
    ("barrier.cluster.arrive.relaxed", "barrier.cluster.arrive.relaxed;"),
    ("barrier.cluster.arrive.relaxed.aligned", "barrier.cluster.arrive.relaxed.aligned;"),
    ("barrier.cluster.wait", "barrier.cluster.wait;"),
    ("barrier.cluster.wait.aligned", "barrier.cluster.wait.aligned;"),
    ("redux.sync.add", "redux.sync.add.s32 $0, $1, $2;"),
    ("redux.sync.min", "redux.sync.min.s32 $0, $1, $2;"),
    ("redux.sync.max", "redux.sync.max.s32 $0, $1, $2;"),
    ("redux.sync.umin", "redux.sync.min.u32 $0, $1, $2;"),
    ("redux.sync.umax", "redux.sync.max.u32 $0, $1, $2;"),
    ("redux.sync.and", "redux.sync.and.b32 $0, $1, $2;"),
    ("redux.sync.or", "redux.sync.or.b32 $0, $1, $2;"),
    ("redux.sync.xor", "redux.sync.xor.b32 $0, $1, $2;"),
];

/// Expands the target-independent intrinsics that the reader lacks.
pub(super) fn lower_generic(module: &Module<'_>, target: &Ptx) -> Result<()> {
    let is_usual = |ty: Type<'_>| ty.is_pointer() || matches!(ty.int_width(), Some(1 | 8 | 16 | 32 | 64));
    lower_chosen(module, &target.route, |name, declaration| {
        let is_in = |list: &str| list.split(' ').any(|known| known == name);
        !match target.reader {
            _ if declaration.name_bytes().starts_with(b"llvm.nvvm.") => true,
            Reader::BuiltIn => is_in(COMMON) || is_in(BUILT_IN),
            _ => {
                let signature = declaration.signature();
                is_in(COMMON) && !signature.result().is_bool() && signature.parameters().into_iter().all(is_usual)
            }
        }
    })
}

/// Gives registers their ranges, and respells what libNVVM would not know.
pub(super) fn lower_nvvm(module: &Module<'_>, target: &Ptx) -> Result<()> {
    if target.reader == Reader::BuiltIn {
        from_nvptx::respell_libnvvm_intrinsics(module);
    }
    for declaration in module.functions().filter(|at| at.name_bytes().starts_with(b"llvm.")).collect::<Vec<_>>() {
        let full_name = declaration.name().into_owned();
        let name = full_name.strip_prefix("llvm.nvvm.").unwrap_or_default();
        let register = name.strip_prefix("read.ptx.sreg.").unwrap_or_default();
        let range = RANGES.iter().find(|row| row.0.contains(&register));
        for call in declaration.calls() {
            match (declaration.intrinsic_name(), range) {
                (Some("llvm.var.annotation"), _) => call.erase(),
                (Some("llvm.ubsantrap" | "llvm.looptrap"), _) => {
                    call.replace_and_erase(Builder::before(call).intrinsic("llvm.trap", &[], &[]))
                }
                (Some("llvm.ptr.annotation"), _) => call.replace_and_erase(call.operand(0)),
                (Some(_), Some(&(_, least, greatest))) if call.metadata("range").is_none() => {
                    // The end is past the greatest value. For `nctaid.x` it reads as negative, and is right so.
                    let bounds = [least, greatest + 1].map(|bound| module.context().md_i32(bound));
                    call.set_metadata("range", module.context().md_node(&bounds));
                }
                _ if is_unsynchronised(name) => {
                    let error = Error::unsupported(format!("no GPU from sm_70 on has {full_name}"));
                    return Err(locate(
                        error.with_help("use its .sync form, which names the lanes that take part"),
                        call,
                    ));
                }
                (Some(base), _) if target.reader != Reader::BuiltIn => {
                    let as_matrix = matrices::respell(base.strip_prefix("llvm.nvvm.").unwrap_or_default(), call);
                    if as_matrix.is_none() {
                        respell(module, name, call);
                    }
                }
                (None, _) if target.reader == Reader::BuiltIn => {
                    let error = Error::unsupported(format!("LLVM's NVPTX target does not know {full_name}"));
                    return Err(locate(error.with_help("pass --backend libnvvm, or use inline PTX"), call));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn is_unsynchronised(name: &str) -> bool {
    matches!(name.split_once('.'), Some(("shfl" | "vote", rest)) if !rest.contains("sync"))
}

fn respell<'c>(module: &Module<'c>, name: &str, call: Value<'c>) {
    let (builder, context) = (Builder::before(call), module.context());
    let arguments: Vec<_> = call.arguments().collect();
    if name == "barrier.cta.sync.aligned.all" && arguments[0].is_zero() {
        let barrier = module.declare("llvm.nvvm.barrier0", context.void().function(&[], false));
        barrier.set_calling_convention(llvm::CallingConvention::C);
        barrier.add_attribute(Place::Function, context.attribute("convergent", 0));
        call.replace_and_erase(builder.call(barrier, &[]));
    } else if let Some(text) = dot_product(name, &arguments) {
        let operands = [arguments[0], arguments[1], arguments[arguments.len() - 1]];
        call.replace_and_erase(inline(&builder, &text, call.ty(), &operands, false));
    } else if let Some(text) = spelling(name) {
        let widened = |ty: Type<'c>| if ty.is_bool() { context.int(32) } else { ty };
        let arguments: Vec<_> = arguments.iter().map(|at| builder.cast(Opcode::ZExt, *at, widened(at.ty()))).collect();
        let new = assembly(&builder, &text, widened(call.ty()), &arguments);
        new.add_attribute(Place::Function, context.attribute("convergent", 0));
        call.replace_and_erase(builder.cast(Opcode::Trunc, new, call.ty()));
    }
}

/// The third argument of `idp2a` is a constant, and chooses the high bytes.
fn dot_product(name: &str, arguments: &[Value<'_>]) -> Option<String> {
    let (instruction, a, b) = match name.split('.').collect::<Vec<_>>()[..] {
        ["idp4a", a, b] => ("dp4a", a, b),
        ["idp2a", a, b] => (if arguments[2].is_zero() { "dp2a.lo" } else { "dp2a.hi" }, a, b),
        _ => return None,
    };
    Some(format!("{instruction}.{a}32.{b}32 $0, $1, $2, $3;"))
}

fn spelling(name: &str) -> Option<String> {
    let Some(reduction) = name.strip_prefix("barrier.cta.red.") else {
        return ASSEMBLY.iter().find(|row| row.0 == name).map(|row| row.1.into());
    };
    let (operation, form) = reduction.split_once('.')?;
    let barrier = if form.starts_with("aligned") { "bar" } else { "barrier" };
    let (count, condition) = if form.ends_with("count") { ("$2, ", "$3") } else { ("", "$2") };
    let reduce = match operation {
        "popc" => format!("{barrier}.red.popc.u32 $0, $1, {count}p;"),
        _ => format!("{barrier}.red.{operation}.pred p, $1, {count}p; selp.u32 $0, 1, 0, p;"),
    };
    Some(format!("{{ .reg .pred p; setp.ne.u32 p, {condition}, 0; {reduce} }}"))
}

/// Inline PTX that no access to memory moves across. Its operands and results are numbers of 32 or 64 bits.
pub(super) fn assembly<'c>(builder: &Builder<'c>, text: &str, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
    inline(builder, text, result, arguments, true)
}

/// Without side effects, it may be moved, merged and dropped like arithmetic.
fn inline<'c>(
    builder: &Builder<'c>,
    text: &str,
    result: Type<'c>,
    arguments: &[Value<'c>],
    has_side_effects: bool,
) -> Value<'c> {
    let class = |ty: Type<'c>| match (ty.kind(), width(ty)) {
        (TypeKind::Float, _) => "f,",
        (TypeKind::Double, _) => "d,",
        (_, 64) => "l,",
        _ => "r,",
    };
    let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
    let results = if result.is_void() || result.is_struct() { result.fields().collect() } else { vec![result] };
    let outputs = results.into_iter().flat_map(|ty| ["=", class(ty)]);
    let clobbers = has_side_effects.then_some("~{memory}");
    let constraints: String = outputs.chain(parameters.iter().copied().map(class)).chain(clobbers).collect();
    let constraints = constraints.trim_end_matches(',');
    let signature = result.function(&parameters, false);
    let callee = InlineAssembly { text: text.as_bytes(), constraints: constraints.as_bytes(), has_side_effects };
    let call = builder.call_indirect(signature, callee.callee(signature), arguments);
    if !has_side_effects {
        call.add_attribute(Place::Function, builder.context().memory_attribute(MemoryAccess::None));
    }
    call
}
