//! The LLVM 7 of libNVVM silently fails to pass or return a `half`, and cannot load more than two at once from
//! read-only memory, or store eight at once. So their bits travel instead.

use common::Result;
use llvm::{
    Builder, Function, InlineAssembly, Linkage, MemoryAccess, Module, Nvptx, Opcode, Place, Type, TypeKind, Value,
};
use passes::edit::{Substitution, after};

use super::{Ptx, Reader, signatures::carry};

pub(super) fn pass_as_bits(module: &Module<'_>, target: &Ptx) -> Result<()> {
    if target.reader != Reader::Typed {
        return Ok(());
    }
    let bits = Substitution::new(bits_of_leaf);
    for instruction in module.definitions().flat_map(Function::instructions).collect::<Vec<_>>() {
        access_as_bits(instruction, &bits);
    }
    carry(module, &|ty| bits.apply(ty), false);
    if module.definitions().flat_map(Function::instructions).any(|at| bits.apply(at.ty()) != at.ty()) {
        keep_signatures(module);
    }
    Ok(())
}

/// The optimiser joins neighbouring accesses, and folds a cast into an access, so the cast must be hidden from it.
fn access_as_bits<'c>(at: Value<'c>, bits: &Substitution<'c>) {
    let ty = at.ty();
    if at.is(Opcode::Load) && bits.apply(ty) != ty {
        let uses: Vec<_> = at.uses().collect();
        at.set_type(bits.apply(ty));
        let halves = hidden_cast(&after(at), at, ty);
        uses.into_iter().for_each(|it| it.user.set_operand(it.index, halves));
    } else if at.is(Opcode::Store) {
        let value = at.operand(0);
        at.set_operand(0, hidden_cast(&Builder::before(at), value, bits.apply(value.ty())));
    } else if at.is(Opcode::BitCast) && bits.apply(ty) != ty {
        at.replace_and_erase(hidden_cast(&Builder::before(at), at.operand(0), ty));
    }
}

fn hidden_cast<'c>(builder: &Builder<'c>, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    if value.ty() == ty {
        return value;
    }
    if ty.is_aggregate() {
        let member = |at| Some(hidden_cast(builder, builder.extract(value, at as u32), ty.member(at)?));
        return builder.composite(ty, &(0..ty.member_count()).filter_map(member).collect::<Vec<_>>());
    }
    // Pairs stay in one register. `ptxas` removes the move.
    let lanes = ty.lanes().unwrap_or(1);
    let (width, text, constraints) =
        if lanes.is_multiple_of(2) { (32, "mov.b32 $0, $1;", "=r,r") } else { (16, "mov.b16 $0, $1;", "=h,h") };
    let (context, count) = (ty.context(), lanes * 16 / width);
    let (register, signature) = (context.int(width), context.int(width).function(&[context.int(width)], false));
    let assembly =
        InlineAssembly { text: text.as_bytes(), constraints: constraints.as_bytes(), has_side_effects: false };
    let moved = |part| {
        let call = builder.call_indirect(signature, assembly.callee(signature), &[part]);
        call.add_attribute(Place::Function, context.memory_attribute(MemoryAccess::None));
        call.add_attribute(Place::Function, context.attribute("nounwind", 0));
        call
    };
    if count == 1 {
        return builder.bitcast(moved(builder.bitcast(value, register)), ty);
    }
    let registers = builder.bitcast(value, register.vector(count));
    let parts: Vec<_> = (0..count).map(|index| moved(builder.extract(registers, index))).collect();
    builder.bitcast(builder.composite(registers.ty(), &parts), ty)
}

/// Its optimiser would pass a `half` in place of a pointer to one, but not to a function that `llvm.used` names.
fn keep_signatures(module: &Module<'_>) {
    let may_change = |at: &Function<'_>| at.linkage().is_local() && at.parameters().any(|it| it.ty().is_pointer());
    let mut members: Vec<_> = module.definitions().filter(may_change).map(|function| *function).collect();
    if members.is_empty() {
        return;
    }
    let pointer = module.context().pointer(Nvptx::GENERIC);
    if let Some(old) = module.global("llvm.used") {
        let generic =
            |at| if Value::ty(at) == pointer { Some(at) } else { at.const_cast(Opcode::AddrSpaceCast, pointer) };
        members.extend(old.initializer().into_iter().flat_map(Value::operands).filter_map(generic));
        old.erase();
    }
    let ty = pointer.array(members.len() as u64);
    let list = module.add_global("llvm.used", ty, Nvptx::GENERIC);
    list.set_initializer(ty.const_composite(&members));
    list.set_linkage(Linkage::Appending);
    list.set_section("llvm.metadata");
}

fn bits_of_leaf(ty: Type<'_>) -> Type<'_> {
    if ty.scalar().kind() == TypeKind::Half { ty.with_scalar(ty.context().int(16)) } else { ty }
}
