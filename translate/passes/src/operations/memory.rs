//! Copying and filling memory, and arithmetic on pointers.

use common::Result;
use llvm::{AddressSpace, GepFlags, IntPredicate::Ugt, Opcode, Place, Spir, Type, Value};

use super::{
    Emitter,
    builtins::has_legal_ints,
    table::{Row, Rule::*},
};
use crate::edit::alignment_at;

pub const ROWS: &[Row] = &[
    ("lifetime.start", Native),
    ("lifetime.end", Native),
    ("stacksave", ForPass("allocas")),
    ("stackrestore", ForPass("allocas")),
    ("memcpy", NativeIf(has_legal_length, &Effect(|e, a| transfer(e, a, copy)))),
    ("memcpy.inline", Effect(|e, a| transfer(e, a, copy))),
    ("memmove", Effect(|e, a| transfer(e, a, copy_overlapping))),
    ("memset", Effect(|e, a| transfer(e, a, fill))),
    ("memset.inline", Effect(|e, a| transfer(e, a, fill))),
    ("experimental.memset.pattern", Effect(|e, a| transfer(e, a, fill_with_pattern))),
    ("ptrmask", Binary(mask_pointer)),
    ("load.relative", Binary(load_relative)),
    ("threadlocal.address", Unary(|_, variable| variable)),
];

/// An operation of constant length that needs no more accesses than this gets no loop.
const MOST_UNROLLED: u64 = 16;

/// The arguments of `memcpy`, `memmove` or `memset`.
#[derive(Clone, Copy)]
pub struct Transfer<'c> {
    target: Value<'c>,
    /// A pointer, or the value to store.
    source: Value<'c>,
    length: Value<'c>,
    volatile: bool,
    alignments: [u32; 2],
}

fn has_legal_length(call: Value<'_>) -> bool {
    let length = call.operand(2);
    has_legal_ints(length.ty()) && !length.is_zero() && !length.is_undefined()
}

/// Expands a call whose arguments are a target, a source, a length and perhaps whether it is volatile.
pub fn transfer<'c>(
    e: &Emitter<'_, 'c>,
    arguments: &[Value<'c>],
    expand: fn(&Emitter<'_, 'c>, Transfer<'c>),
) -> Result<()> {
    let (target, source) = (arguments[0], arguments[1]);
    let length = e.resize(arguments[2], e.address_type(target.ty()), false);
    let volatile = arguments.get(3).is_some_and(|flag| !flag.is_zero());
    let alignments = [0, 1].map(|argument| e.promised_alignment(argument).unwrap_or(1));
    if !length.is_zero() {
        expand(e, Transfer { target, source, length, volatile, alignments });
    }
    Ok(())
}

impl<'c> Transfer<'c> {
    /// The bytes in each access: as many as the alignment allows, up to those of a pointer.
    fn unit(&self, e: &Emitter<'_, 'c>) -> u32 {
        let source = if self.source.ty().is_pointer() { self.alignments[1] } else { u32::MAX };
        self.alignments[0].min(source).min(e.layout().pointer_width(AddressSpace::DEFAULT) / 8)
    }

    /// The offset and the size of each access, if there are few.
    fn unrolled(&self, unit: u32) -> Option<Vec<(u64, u32)>> {
        let length = self.length.as_u64().filter(|length| *length <= MOST_UNROLLED * u64::from(unit))?;
        let piece = |offset: u64| (offset < length).then(|| (offset, unit.min(1 << (length - offset).ilog2())));
        Some(std::iter::successors(piece(0), |(offset, size)| piece(offset + u64::from(*size))).collect())
    }

    /// Calls a helper whose body gets the same transfer, in terms of its own parameters.
    fn in_helper(self, e: &Emitter<'_, 'c>, name: &str, unit: u32, body: impl FnOnce(&Emitter<'_, 'c>, Self)) {
        let name = format!("{name}.align{unit}{}", if self.volatile { ".volatile" } else { "" });
        e.helper(&name, e.context().void(), &[self.target, self.source, self.length], |e, a| {
            body(e, Self { target: a[0], source: a[1], length: a[2], ..self });
            None
        });
    }

    /// The ranges of indices, and the size, of the whole units and then of the bytes that remain.
    fn runs(&self, e: &Emitter<'_, 'c>, unit: u32) -> Vec<(Value<'c>, Value<'c>, u32)> {
        let whole = (self.length.ty().zero(), e.by(Opcode::LShr, self.length, unit.ilog2()), unit);
        let rest = (unit > 1).then(|| (e.by(Opcode::Shl, whole.1, unit.ilog2()), self.length, 1));
        [whole].into_iter().chain(rest).collect()
    }

    fn load(&self, e: &Emitter<'_, 'c>, index: Value<'c>, size: u32) -> Value<'c> {
        let ty = e.context().int(8 * size);
        let load = e.load(ty, element(e, ty, self.source, index), size);
        load.set_volatile(self.volatile);
        load
    }

    fn store(&self, e: &Emitter<'_, 'c>, index: Value<'c>, alignment: u32, value: Value<'c>) {
        e.store(value, element(e, value.ty(), self.target, index), alignment).set_volatile(self.volatile);
    }

    fn index(&self, (offset, size): (u64, u32)) -> Value<'c> {
        self.length.ty().const_int(offset / u64::from(size))
    }
}

fn element<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, base: Value<'c>, index: Value<'c>) -> Value<'c> {
    if index.is_zero() { base } else { e.gep(ty, base, &[index], GepFlags::empty()) }
}

pub fn copy<'c>(e: &Emitter<'_, 'c>, it: Transfer<'c>) {
    let arguments = [it.target, it.source, it.length, e.context().const_bool(it.volatile)];
    let call = e.intrinsic("llvm.memcpy", &[it.target.ty(), it.source.ty(), it.length.ty()], &arguments);
    for (argument, bytes) in it.alignments.into_iter().enumerate() {
        call.add_attribute(Place::Parameter(argument), e.context().attribute("align", bytes.into()));
    }
}

pub fn copy_overlapping<'c>(e: &Emitter<'_, 'c>, it: Transfer<'c>) {
    let spaces = [it.target, it.source].map(|pointer| pointer.ty().address_space().unwrap_or_default());
    let is_mixed = spaces[0] != spaces[1];
    let is_global = |space: &AddressSpace| matches!(*space, Spir::GLOBAL | Spir::GLOBAL_DEVICE | Spir::GLOBAL_HOST);
    let may_overlap =
        spaces.contains(&Spir::GENERIC) && !spaces.contains(&Spir::CONSTANT) || spaces.iter().all(is_global);
    if is_mixed && !may_overlap {
        return copy(e, it);
    }
    let unit = it.unit(e);
    if let Some(pieces) = it.unrolled(unit) {
        let values: Vec<_> = pieces.iter().map(|piece| it.load(e, it.index(*piece), piece.1)).collect();
        return pieces.into_iter().zip(values).for_each(|(piece, value)| it.store(e, it.index(piece), piece.1, value));
    }
    it.in_helper(e, "memmove", unit, |e, it| {
        let common = if is_mixed { e.context().pointer(Spir::GENERIC) } else { it.target.ty() };
        let [target, source] = [it.target, it.source].map(|at| e.address(e.cast(Opcode::AddrSpaceCast, at, common)));
        let (backwards, runs) = (e.icmp(Ugt, target, source), it.runs(e, unit));
        // One straight run of loops. PoCL miscompiles a kernel in which a branch chooses between two.
        let move_run = |&(start, end, size): &(Value<'c>, Value<'c>, u32), is_wanted: Option<Value<'c>>| {
            let mirror = e.by(Opcode::Sub, e.add(start, end), 1u32);
            e.for_each(start, is_wanted.map_or(end, |is_wanted| e.select(is_wanted, end, start)), |count| {
                let index = e.select(backwards, e.sub(mirror, count), count);
                it.store(e, index, size, it.load(e, index, size));
            });
        };
        runs[1..].iter().for_each(|tail| move_run(tail, Some(backwards)));
        move_run(&runs[0], None);
        runs[1..].iter().for_each(|tail| move_run(tail, Some(e.not(backwards))));
    });
}

pub fn fill<'c>(e: &Emitter<'_, 'c>, it: Transfer<'c>) {
    let unit = it.unit(e);
    let repeated = |e: &Emitter<'_, 'c>, byte| match unit {
        1 => byte,
        _ => e.by(Opcode::Mul, e.resize(byte, e.context().int(8 * unit), false), u64::MAX / 0xff),
    };
    let cut = |e: &Emitter<'_, 'c>, word, size| e.resize(word, e.context().int(8 * size), false);
    if let Some(pieces) = it.unrolled(unit) {
        let word = repeated(e, it.source);
        return pieces.into_iter().for_each(|piece| it.store(e, it.index(piece), piece.1, cut(e, word, piece.1)));
    }
    it.in_helper(e, "memset", unit, |e, it| {
        let word = repeated(e, it.source);
        for (start, end, size) in it.runs(e, unit) {
            let value = cut(e, word, size);
            e.for_each(start, end, |index| it.store(e, index, size, value));
        }
    });
}

/// The length counts patterns.
fn fill_with_pattern<'c>(e: &Emitter<'_, 'c>, it: Transfer<'c>) {
    let alignment = alignment_at(it.alignments[0], e.layout().alloc_size(it.source.ty()));
    it.in_helper(e, "memset.pattern", alignment, |e, it| {
        e.for_each(it.length.ty().zero(), it.length, |index| it.store(e, index, alignment, it.source));
    });
}

/// Moves the pointer instead of making one from an integer, so that the driver still knows its object.
pub fn mask_pointer<'c>(e: &Emitter<'_, 'c>, pointer: Value<'c>, mask: Value<'c>) -> Value<'c> {
    let address = e.address(pointer);
    e.offset(pointer, e.neg(e.and(address, e.resize(e.not(mask), address.ty(), false))))
}

fn load_relative<'c>(e: &Emitter<'_, 'c>, table: Value<'c>, offset: Value<'c>) -> Value<'c> {
    e.offset(table, e.load(e.context().int(32), e.offset(table, offset), 4))
}
