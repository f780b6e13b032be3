//! Atomic operations and fences become PTX instructions that state their order and scope.
//!
//! Both code generators drop these from `atomicrmw`, and libNVVM refuses atomic loads, stores and fences. Earlier
//! passes have left only operations that PTX has, on 32 and 64 bits.

use common::Result;
use llvm::{AddressSpace, Function, IntPredicate, Module, Nvptx, Opcode, Ordering, RmwOp, Type, Value};
use passes::operations::{Emitter, Helpers, atomic_result, pair, width};

use super::{Ptx, flushes_subnormals, intrinsics::assembly};

/// Any other name is taken for the whole system, which is always right.
const SCOPES: [(&str, &[&str]); 2] = [
    ("cta", &["singlethread", "work_item", "subgroup", "sub_group", "wavefront", "workgroup", "block"]),
    ("gpu", &["cluster", "device", "agent"]),
];

/// The bits of 2^-101. A subnormal number is too small to change a sum with this, and no such sum is subnormal.
const LEAST_SAFE_ADDEND: u64 = 26 << 23;

pub(super) fn lower(module: &Module<'_>, target: &Ptx) -> Result<()> {
    let helpers = Helpers::new(module, &target.route);
    let may_flush = target.flush_subnormals || flushes_subnormals(module);
    let all = module.definitions().flat_map(Function::instructions);
    for site in all.filter(|at| at.ordering() != Ordering::NotAtomic).collect::<Vec<_>>() {
        let e = Emitter::replacing(&helpers, site);
        match site.address_index() {
            Some(index) => e.finish(access(&e, index, may_flush || site.block().function().flushes_subnormals())),
            None => {
                fence(&e);
                site.erase();
            }
        }
    }
    Ok(())
}

fn scope(site: Value<'_>) -> &'static str {
    SCOPES.iter().find(|row| row.1.contains(&&*site.sync_scope())).map_or("sys", |row| row.0)
}

fn fence(e: &Emitter<'_, '_>) {
    let order = if e.site().ordering() == Ordering::SeqCst { "sc" } else { "acq_rel" };
    let text = match &*e.site().sync_scope() {
        "singlethread" => String::new(),
        _ => format!("fence.{order}.{};", scope(e.site())),
    };
    assembly(e, &text, e.context().void(), &[]);
}

fn access<'c>(e: &Emitter<'_, 'c>, address_index: usize, may_flush: bool) -> Option<Value<'c>> {
    let site = e.site();
    let (address, ty) = (site.operand(address_index), site.accessed_type()?);
    let operands: Vec<_> = site.operands().enumerate().filter(|at| at.0 != address_index).map(|at| at.1).collect();
    let result = if site.is(Opcode::Store) { site.ty() } else { ty };
    let in_space = |space| e.cast(Opcode::AddrSpaceCast, address, e.context().pointer(space));
    let old = match known_space(address) {
        Some(space) => contended_access(e, ty, in_space(space), &operands, may_flush),
        // PTX has no atomic access to a thread's own memory, which needs none.
        None => {
            let operation = if site.is(Opcode::AtomicRmw) { format!("{:?}", site.rmw_op()) } else { String::new() };
            let order = if is_sequential(site) { "sc" } else { order(site) };
            let flushing = if may_flush && ty.is_float() { "_ftz" } else { "" };
            let name = format!("atomic_{}{operation}_{order}_{}{flushing}", mnemonic(site, ty).0, scope(site));
            e.helper(&name, result, &[&[in_space(Nvptx::GENERIC)], &operands[..]].concat(), |e, a| {
                let (own, others) = (e.block().function().append_block(), e.block().function().append_block());
                e.branch_if(e.intrinsic("llvm.nvvm.isspacep.local", &[], &a[..1]), own, others);
                e.position_at_end(own);
                e.ret(plain(e, ty, a[0], &a[1..]));
                e.position_at_end(others);
                Some(contended_access(e, ty, a[0], &a[1..], may_flush)).filter(|_| !result.is_void())
            })
        }
    };
    match site.opcode()? {
        Opcode::Store => None,
        Opcode::CmpXchg => Some(pair(e, [old, e.icmp(IntPredicate::Eq, old, operands[0])])),
        _ => Some(old),
    }
}

/// The space to address, if the memory is surely not the thread's own.
fn known_space(address: Value<'_>) -> Option<AddressSpace> {
    let is_kernel_parameter = |origin: Value<'_>| {
        let kernel = origin.parent_function().filter(|function| function.is_kernel());
        let index = kernel.and_then(|kernel| kernel.parameters().position(|parameter| parameter == origin));
        kernel.zip(index).is_some_and(|(kernel, index)| !kernel.has_attribute(llvm::Place::Parameter(index), "byval"))
    };
    analysis::origins(address).find_map(|origin| match origin.ty().address_space() {
        space @ Some(Nvptx::GLOBAL | Nvptx::SHARED) => space,
        _ => is_kernel_parameter(origin).then_some(Nvptx::GLOBAL),
    })
}

fn plain<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, address: Value<'c>, operands: &[Value<'c>]) -> Option<Value<'c>> {
    // A word may stand for a byte in a smaller object, which an optimiser must not see.
    let (alignment, is_hidden) = (width(ty) / 8, ty.int_width() == Some(32));
    let old = (!e.site().is(Opcode::Store)).then(|| match is_hidden {
        true => assembly(e, "ld.b32 $0, [$1];", ty, &[e.address(address)]),
        false => e.load(ty, address, alignment),
    });
    let new = match (old, operands) {
        (None, &[new]) => new,
        (Some(old), &[operand]) => atomic_result(e, e.site().rmw_op(), old, operand),
        (Some(old), &[expected, new]) => e.select(e.icmp(IntPredicate::Eq, old, expected), new, old),
        _ => return old,
    };
    match is_hidden {
        true => assembly(e, "st.b32 [$0], $1;", e.context().void(), &[e.address(address), new]),
        false => e.store(new, address, alignment),
    };
    old
}

fn orderings(site: Value<'_>) -> [Ordering; 2] {
    [site.ordering(), if site.is(Opcode::CmpXchg) { site.failure_ordering() } else { site.ordering() }]
}

fn is_sequential(site: Value<'_>) -> bool {
    orderings(site).contains(&Ordering::SeqCst)
}

fn order(site: Value<'_>) -> &'static str {
    let has = |half| orderings(site).iter().any(|at| [half, Ordering::AcqRel, Ordering::SeqCst].contains(at));
    match (has(Ordering::Acquire) && !site.is(Opcode::Store), has(Ordering::Release) && !site.is(Opcode::Load)) {
        (true, true) => "acq_rel",
        (true, false) => "acquire",
        (false, true) => "release",
        (false, false) => "relaxed",
    }
}

/// The instruction, and what follows its order, scope and space.
fn mnemonic(site: Value<'_>, ty: Type<'_>) -> (&'static str, String) {
    let (name, operation) = match site.opcode() {
        Some(Opcode::Load) => ("ld", "b"),
        Some(Opcode::Store) => ("st", "b"),
        Some(Opcode::CmpXchg) => ("atom", "cas.b"),
        _ => (
            "atom",
            match site.rmw_op() {
                RmwOp::Add | RmwOp::Sub => "add.u",
                RmwOp::FAdd => "add.f",
                RmwOp::And => "and.b",
                RmwOp::Or => "or.b",
                RmwOp::Xor => "xor.b",
                RmwOp::Max => "max.s",
                RmwOp::Min => "min.s",
                RmwOp::UMax => "max.u",
                RmwOp::UMin => "min.u",
                RmwOp::Xchg => "exch.b",
                other => unreachable!("an earlier pass has made a loop of {other:?}"),
            },
        ),
    };
    (name, format!("{operation}{}", width(ty)))
}

/// An access to memory that other threads may reach. In global memory, `atom.add.f32` flushes subnormal numbers, so an
/// addend that is small enough to meet one is added in a loop.
fn contended_access<'c>(
    e: &Emitter<'_, 'c>,
    ty: Type<'c>,
    address: Value<'c>,
    operands: &[Value<'c>],
    may_flush: bool,
) -> Value<'c> {
    let site = e.site();
    let adds_floats = site.is(Opcode::AtomicRmw) && site.rmw_op() == RmwOp::FAdd && width(ty) == 32;
    if !adds_floats || may_flush || address.ty().address_space() == Some(Nvptx::SHARED) {
        return instruction(e, ty, address, operands);
    }
    let name = format!("exact_add_{:?}_{}", site.ordering(), scope(site));
    e.helper(&name, ty, &[address, operands[0]], |e, a| {
        let (usual, small) = (e.block().function().append_block(), e.block().function().append_block());
        let size = e.by(Opcode::And, e.bitcast(a[1], e.ints(ty, 32)), i32::MAX as u32);
        e.branch_if(e.is(size, IntPredicate::Uge, LEAST_SAFE_ADDEND), usual, small);
        e.position_at_end(usual);
        e.ret(Some(instruction(e, ty, a[0], &a[1..])));
        e.position_at_end(small);
        Some(add_in_loop(e, a[0], a[1]))
    })
}

/// Gives the old value.
fn add_in_loop<'c>(e: &Emitter<'_, 'c>, address: Value<'c>, addend: Value<'c>) -> Value<'c> {
    let (site, word) = (e.site(), e.context().int(32));
    let address = e.address(e.cast(Opcode::AddrSpaceCast, address, e.context().pointer(Nvptx::GENERIC)));
    let (order, scope) = (order(site), scope(site));
    let sum = |old| e.bitcast(e.fadd(e.bitcast(old, addend.ty()), addend), word);
    fence_if_sequential(e);
    let first = assembly(e, &format!("ld.relaxed.{scope}.b32 $0, [$1];"), word, &[address]);
    // Zero is a common addend. Where it orders nothing, it need not contend.
    let is_idle =
        if order == "relaxed" { e.icmp(IntPredicate::Eq, sum(first), first) } else { e.context().const_bool(false) };
    let exchange = format!("atom.{order}.{scope}.cas.b32 $0, [$1], $2, $3;");
    let [old, _] = e.repeat_while(
        [first, is_idle],
        |[_, is_done]| e.not(is_done),
        |[old, _]| {
            let found = assembly(e, &exchange, word, &[address, old, sum(old)]);
            [found, e.icmp(IntPredicate::Eq, found, old)]
        },
    );
    e.bitcast(old, addend.ty())
}

fn fence_if_sequential(e: &Emitter<'_, '_>) {
    if is_sequential(e.site()) {
        assembly(e, &format!("fence.sc.{};", scope(e.site())), e.context().void(), &[]);
    }
}

fn instruction<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, address: Value<'c>, operands: &[Value<'c>]) -> Value<'c> {
    let (site, context) = (e.site(), e.context());
    let (name, operation) = mnemonic(site, ty);
    let space = match address.ty().address_space() {
        Some(Nvptx::GLOBAL) => ".global",
        Some(Nvptx::SHARED) => ".shared",
        _ => "",
    };
    fence_if_sequential(e);
    let negates = site.is(Opcode::AtomicRmw) && site.rmw_op() == RmwOp::Sub;
    let operands = operands.iter().map(|operand| if negates { e.neg(*operand) } else { *operand });
    let arguments: Vec<_> = [e.address(address)].into_iter().chain(operands).collect();
    let (result, places) = match (name, arguments.len()) {
        ("st", _) => (context.void(), "[$0], $1"),
        (_, 1) => (ty, "$0, [$1]"),
        (_, 2) => (ty, "$0, [$1], $2"),
        _ => (ty, "$0, [$1], $2, $3"),
    };
    assembly(e, &format!("{name}.{}.{}{space}.{operation} {places};", order(site), scope(site)), result, &arguments)
}
