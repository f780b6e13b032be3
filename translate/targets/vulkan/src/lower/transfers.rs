//! `memcpy` and `memset` become loads and stores where they stand.
//!
//! A shared helper would put all the objects that it serves in one array. And an object stays in registers only if every
//! offset into it is constant, so short transfers get no loop.

use common::Result;
use llvm::{Builder, Function, GepFlags, IntPredicate, Layout, Module, Opcode, Place, Spir, Value};
use passes::{
    Route,
    edit::{alignment_at, called_intrinsic},
};

use super::instructions;

const MOST_UNROLLED: u64 = 64;

/// Each access through a generic pointer may become a branch.
const MOST_UNROLLED_GENERIC: u64 = 8;

pub fn expand_transfers(module: &Module<'_>, _: &Route) -> Result<()> {
    let layout = module.layout();
    let is_large =
        |at: Value<'_>| at.operand(0).ty().is_aggregate() && layout.alloc_size(at.operand(0).ty()) > 4 * MOST_UNROLLED;
    instructions(module, |at| at.is(Opcode::Store) && is_large(at))
        .into_iter()
        .for_each(|store| store_in_bulk(module, store));

    let is_transfer =
        |name: &str| matches!(name, "llvm.memcpy" | "llvm.memcpy.inline" | "llvm.memset" | "llvm.memset.inline");
    if !module.functions().any(|function| function.intrinsic_name().is_some_and(is_transfer) && function.has_uses()) {
        return Ok(());
    }
    // From the end, so that splitting a block moves each instruction once.
    for call in instructions(module, |at| called_intrinsic(at).is_some_and(is_transfer)).into_iter().rev() {
        Transfer::of(call, layout).expand();
        call.erase();
    }
    Ok(())
}

/// A large aggregate that is constant, or that was loaded just to be stored, need not be in registers.
fn store_in_bulk<'c>(module: &Module<'c>, store: Value<'c>) {
    let (context, value, target, builder) =
        (module.context(), store.operand(0), store.operand(1), Builder::before(store));
    let length = context.int(64).const_int(module.layout().alloc_size(value.ty()));
    let transfer = |name, source: Value<'c>, source_alignment: Option<u32>, is_volatile: bool| {
        let overloads: Vec<_> =
            [target.ty()].into_iter().chain(source_alignment.map(|_| source.ty())).chain([length.ty()]).collect();
        let call = builder.intrinsic(name, &overloads, &[target, source, length, context.const_bool(is_volatile)]);
        for (index, bytes) in [store.alignment()].into_iter().chain(source_alignment).enumerate() {
            call.add_attribute(Place::Parameter(index), context.attribute("align", bytes.into()));
        }
        store.erase();
    };
    if value.is_zero() || value.is_undefined() {
        transfer("llvm.memset", context.int(8).zero(), None, store.is_volatile());
    } else if value.is_constant() {
        let source = passes::edit::add_variable(module, "constant", value, Spir::GLOBAL);
        source.set_read_only(true);
        transfer("llvm.memcpy", *source, Some(source.alignment()), store.is_volatile());
    } else if value.is(Opcode::Load) && value.uses().count() == 1 {
        // The copy in between keeps what was loaded, whatever is written before the store.
        let copy = passes::edit::at_start(store.block().function()).alloca(value.ty(), None);
        let (source, volatile) = (value.operand(0), context.const_bool(value.is_volatile()));
        let early = Builder::before(value).intrinsic(
            "llvm.memcpy",
            &[copy.ty(), source.ty(), length.ty()],
            &[copy, source, length, volatile],
        );
        early.add_attribute(Place::Parameter(0), context.attribute("align", copy.alignment().into()));
        early.add_attribute(Place::Parameter(1), context.attribute("align", value.alignment().into()));
        transfer("llvm.memcpy", copy, Some(copy.alignment()), store.is_volatile());
        value.erase();
    }
}

struct Transfer<'c> {
    call: Value<'c>,
    builder: Builder<'c>,
    target: Value<'c>,
    /// A pointer, or the byte to store.
    source: Value<'c>,
    length: Value<'c>,
    alignments: [u32; 2],
    is_volatile: bool,
}

impl<'c> Transfer<'c> {
    fn of(call: Value<'c>, layout: Layout<'c>) -> Self {
        let builder = Builder::before(call);
        let [target, source, length, volatile] = [0, 1, 2, 3].map(|index| call.operand(index));
        let length = builder.resize(length, call.context().int(layout.pointer_width(Spir::PRIVATE)), false);
        let alignment = |index| match call.operand(index).ty().is_pointer() {
            true => call.promised_alignment(index).unwrap_or(1).min(16) as u32,
            false => 16,
        };
        Self {
            call,
            builder,
            target,
            source,
            length,
            alignments: [0, 1].map(alignment),
            is_volatile: !volatile.is_zero(),
        }
    }

    /// Words move whatever the alignment. A later pass splits them on the side that needs it.
    fn expand(&self) {
        let (builder, size) = (&self.builder, self.length.ty());
        let unit: u64 = if self.alignments.iter().all(|bytes| *bytes >= 8) { 8 } else { 4 };
        let is_generic = [self.target, self.source].iter().any(|at| at.ty().address_space() == Some(Spir::GENERIC));
        let most = if is_generic { MOST_UNROLLED_GENERIC } else { MOST_UNROLLED };
        let Some(length) = self.length.as_u64().or(self.length.is_undefined().then_some(0)) else {
            let whole = builder.lshr(self.length, size.const_int(unit.ilog2().into()));
            self.repeat(size.zero(), whole, unit);
            return self.repeat(builder.and(self.length, size.const_int(!(unit - 1))), self.length, 1);
        };
        let mut done = 0;
        if length / unit > most {
            self.repeat(size.zero(), size.const_int(length / unit), unit);
            done = length / unit * unit;
        }
        while done < length {
            let piece = unit.min(1 << (length - done).ilog2());
            self.move_piece(size.const_int(done / piece), piece, done);
            done += piece;
        }
    }

    /// `offset` is the piece's, or has its alignment.
    fn move_piece(&self, index: Value<'c>, size: u64, offset: u64) {
        let (builder, ty) = (&self.builder, self.call.context().int(8 * size as u32));
        let place = |base| if index.is_zero() { base } else { builder.gep(ty, base, &[index], GepFlags::empty()) };
        let value = if self.source.ty().is_pointer() {
            let load = builder.load(ty, place(self.source), alignment_at(self.alignments[1], offset));
            load.set_volatile(self.is_volatile);
            load
        } else {
            builder.mul(builder.resize(self.source, ty, false), ty.const_int(u64::MAX / 0xff))
        };
        builder
            .store(value, place(self.target), alignment_at(self.alignments[0], offset))
            .set_volatile(self.is_volatile);
    }

    /// Moves the pieces from `start` up to `end`, in a loop just before the call.
    fn repeat(&self, start: Value<'c>, end: Value<'c>, size: u64) {
        let (builder, before) = (&self.builder, self.call.block());
        let (after, function): (_, Function<'c>) = (self.call.split_block_before(), before.function());
        let [head, body] = [(); 2].map(|()| function.append_block());
        head.move_after(before);
        body.move_after(head);
        before.terminator().into_iter().for_each(|branch| branch.set_successor(0, head));
        builder.position_at_end(head);
        let index = builder.phi(start.ty());
        builder.branch_if(builder.icmp(IntPredicate::Ult, index, end), body, after);
        builder.position_at_end(body);
        self.move_piece(index, size, size);
        index.add_incoming(start, before);
        index.add_incoming(builder.add(index, start.ty().const_int(1)), body);
        builder.branch(head);
        builder.position_before(self.call);
    }
}
