//! State spaces, checked accesses and the stack.

use llvm::{AddressSpace, Builder, Function, Module, Nvptx, Opcode, Ordering, RmwOp, Value};

use super::Emitter;
use crate::{
    runtime::{
        self,
        floats::{Format, Operation, Rounding},
        memory::Purpose,
    },
    stack,
};

const SPACE_TESTS: [(&str, AddressSpace); 4] = [
    ("llvm.nvvm.isspacep.global", Nvptx::GLOBAL),
    ("llvm.nvvm.isspacep.shared", Nvptx::SHARED),
    ("llvm.nvvm.isspacep.const", Nvptx::CONSTANT),
    ("llvm.nvvm.isspacep.local", Nvptx::LOCAL),
];

fn space_of(pointer: Value<'_>) -> AddressSpace {
    pointer.ty().address_space().expect("a pointer")
}

/// Sends the address of an access through the runtime, which checks it and gives the host's.
pub fn check_access<'c>(module: &Module<'c>, access: Value<'c>) {
    let (Some(index), Some(ty)) = (access.address_index(), access.accessed_type()) else { return };
    let pointer = access.operand(index);
    let base = if pointer.is(Opcode::GetElementPtr) { pointer.operand(0) } else { pointer };
    // The reader has checked the accesses to a named parameter.
    if base.is(Opcode::Alloca) {
        return;
    }
    let purpose = match access.opcode() {
        Some(Opcode::Load) if access.is_volatile() || access.ordering() != Ordering::NotAtomic => Purpose::Poll,
        Some(Opcode::Load) => Purpose::Load,
        Some(Opcode::Store) => Purpose::Store,
        _ => Purpose::Update,
    };
    let (e, size) = (Emitter::before(access), module.layout().store_size(ty));
    let description = runtime::memory::describe(space_of(pointer), purpose, size, access.alignment());
    let host = e.call_runtime(runtime::memory::locate as _, &[pointer, e.word(description), e.line()]);
    access.set_operand(index, e.word_as(host, e.context().pointer(Nvptx::GENERIC)));
}

/// Moves a function's local variables to the thread's own stack, which has a GPU's size.
pub fn use_local_stack<'c>(module: &Module<'c>, function: Function<'c>) {
    let instructions: Vec<_> = function.instructions().collect();
    let top = Emitter::before(instructions[0]).call_runtime(runtime::memory::enter as _, &[]);
    for instruction in instructions {
        let e = Emitter::before(instruction);
        if stack::is_local(instruction) {
            let element = e.word(module.layout().alloc_size(instruction.allocated_type()));
            let size = e.mul(e.to_word(instruction.operand(0)), element);
            e.finish(e.call_runtime(runtime::memory::push as _, &[size, e.word(instruction.alignment())]));
        } else if instruction.is(Opcode::Ret) {
            e.call_runtime(runtime::memory::restore as _, &[top]);
        }
    }
}

/// Whether the site was one of this module's.
pub fn lower(e: &Emitter<'_>) -> bool {
    let site = e.site;
    let window = |space: AddressSpace| e.call_runtime(runtime::memory::window as _, &[e.word(space.number())]);
    match (site.opcode(), e.intrinsic_called()) {
        (Some(Opcode::AddrSpaceCast), _) => {
            let (address, from, to) = (e.to_word(site.operand(0)), space_of(site.operand(0)), space_of(site));
            e.finish(match (from, to) {
                (Nvptx::GLOBAL, _) | (_, Nvptx::GLOBAL) => address,
                (Nvptx::GENERIC, _) => e.sub(address, window(to)),
                _ => e.add(address, window(from)),
            });
        }
        (Some(Opcode::AtomicRmw), _) if site.rmw_op() == RmwOp::FAdd => add_float(e),
        (_, Some("llvm.stacksave")) => e.finish(e.call_runtime(runtime::memory::save as _, &[])),
        (_, Some("llvm.stackrestore")) => e.finish(e.call_runtime(runtime::memory::restore as _, &[site.operand(0)])),
        (_, Some(name)) => {
            let Some((_, space)) = SPACE_TESTS.iter().find(|row| row.0 == name) else { return false };
            e.finish(e.call_runtime(runtime::memory::is_in as _, &[site.operand(0), e.word(space.number())]));
        }
        _ => return false,
    }
    true
}

/// No other thread runs meanwhile, so a load and a store are atomic. In global memory, GPUs flush subnormal `float`s.
fn add_float(e: &Emitter<'_>) {
    let (address, addend, format) = (e.site.operand(0), e.site.operand(1), Format::of(e.site.ty()));
    let bits = e.context().int(e.site.ty().width().expect("a number"));
    let old = Builder::load(e, bits, address, 1);
    let mut operation = e.word(runtime::floats::describe(Operation::Add, format, Rounding::Nearest));
    if format == Format::Single {
        let is_global = e.call_runtime(runtime::memory::is_in as _, &[address, e.word(Nvptx::GLOBAL.number())]);
        let flushing = e.word(runtime::floats::describe(Operation::FlushingAdd, format, Rounding::Nearest));
        operation = e.select(e.word_as(is_global, e.context().bool()), flushing, operation);
    }
    let sum = e.call_runtime(runtime::floats::compute as _, &[operation, old, addend, e.word(0u32)]);
    e.store(e.word_as(sum, bits), address, 1);
    e.finish(e.to_word(old));
}
