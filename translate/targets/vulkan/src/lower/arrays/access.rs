//! A load, a store or an atomic operation, on the elements of an array.

use llvm::{
    GepFlags,
    Opcode::{self, Add, LShr, Shl},
    Ordering, RmwOp, Type, Value,
};
use passes::operations::{Emitter, accessed_values, outcome, update_name, updated, width};

use super::{
    Storage,
    offsets::{Location, Position},
};
use crate::lower::words;

const SCOPE: &str = "workgroup";

/// The largest pieces, up to 8 bytes, that an access divides into so that each is aligned.
pub(super) fn grain(size: u64, alignment: u32) -> u32 {
    1 << (size | u64::from(alignment) | 8).trailing_zeros()
}

pub(super) fn is_float_addition(atomic: Value<'_>) -> bool {
    atomic.is(Opcode::AtomicRmw) && atomic.rmw_op() == RmwOp::FAdd
}

/// Replaces the emitter's site.
pub(super) fn replace<'c>(e: &Emitter<'_, 'c>, storage: Storage<'c>, location: &Location<'c>, alignment: u32) {
    let (site, ty) = (e.site(), e.site().accessed_type().expect("it is an access"));
    let access = Access { e, storage, location, ty, alignment };
    e.finish(match e.opcode() {
        _ if storage.is_shared && site.ordering() != Ordering::NotAtomic => access.atomically(),
        Opcode::Load => Some(access.load()),
        Opcode::Store => {
            access.store(site.operand(0));
            None
        }
        // No other thread can reach private memory.
        _ => {
            let old = access.load();
            access.store(updated(e, old, &accessed_values(site)));
            outcome(e, old)
        }
    });
}

impl<'c> Storage<'c> {
    fn bits(self) -> Type<'c> {
        self.element.context().int(8 * self.unit)
    }

    pub(super) fn element(self, e: &Emitter<'_, 'c>, index: Value<'c>) -> Value<'c> {
        e.gep(self.element, self.variable, &[index], GepFlags::empty())
    }

    /// The piece of this type that starts at `shift` in an element.
    fn field(self, e: &Emitter<'_, 'c>, element: Value<'c>, shift: Value<'c>, ty: Type<'c>) -> Value<'c> {
        e.resize(
            if shift.is_zero() { element } else { e.lshr(element, e.resize(shift, self.bits(), false)) },
            ty,
            false,
        )
    }

    /// An element that has this piece at `shift`, and zeros beside it.
    fn placed(self, e: &Emitter<'_, 'c>, piece: Value<'c>, shift: Value<'c>) -> Value<'c> {
        let wide = e.resize(piece, self.bits(), false);
        if shift.is_zero() { wide } else { e.shl(wide, e.resize(shift, self.bits(), false)) }
    }

    /// Changes a shared element atomically, and gives what it held.
    fn exchange(
        self,
        e: &Emitter<'_, 'c>,
        index: Value<'c>,
        ordering: Ordering,
        change: impl FnOnce(Value<'c>) -> Value<'c>,
    ) -> Value<'c> {
        let step = |[old, _]: [Value<'c>; 2]| {
            let exchange = e.cmpxchg(self.element(e, index), old, change(old), [ordering, Ordering::Monotonic], SCOPE);
            [0, 1].map(|member| e.extract(exchange, member))
        };
        let start = [self.bits().zero(), e.context().const_bool(false)];
        e.repeat_while(start, |[_, is_done]| e.not(is_done), step)[0]
    }

    fn all_but(self, e: &Emitter<'_, 'c>, piece: Type<'c>, shift: Value<'c>) -> Value<'c> {
        e.not(self.placed(e, piece.all_ones(), shift))
    }
}

struct Access<'a, 'c> {
    e: &'a Emitter<'a, 'c>,
    storage: Storage<'c>,
    location: &'a Location<'c>,
    ty: Type<'c>,
    alignment: u32,
}

impl<'c> Access<'_, 'c> {
    /// In private memory a piece may straddle two words, which costs less than its bytes would one by one.
    fn piece_size(&self) -> u32 {
        let alignment = if self.storage.is_shared { self.alignment } else { 8 };
        grain(self.e.layout().store_size(self.ty), alignment).min(self.storage.unit)
    }

    fn position(&self, piece: u32) -> Position<'c> {
        let (offset, unit) = (piece * self.piece_size(), self.storage.unit);
        self.location.at(self.e, offset, self.alignment >= unit && offset.is_multiple_of(unit))
    }

    fn may_straddle(&self, Position { shift, .. }: Position<'c>) -> bool {
        let size = self.piece_size();
        shift.as_u32().map_or(self.alignment < size, |shift| shift / 8 + size > self.storage.unit)
    }

    /// Whether other threads may be writing the rest of a piece's element.
    fn has_neighbours(&self) -> bool {
        self.storage.is_shared && self.piece_size() < self.storage.unit
    }

    fn read(&self, index: Value<'c>) -> Value<'c> {
        let (e, storage) = (self.e, self.storage);
        let load = e.load(storage.element, storage.element(e, index), storage.unit);
        load.set_volatile(storage.is_shared && e.site().is_volatile());
        if self.has_neighbours() {
            load.set_atomic(Ordering::Monotonic, SCOPE);
        }
        e.bitcast(load, storage.bits())
    }

    fn write(&self, index: Value<'c>, bits: Value<'c>) {
        let (e, storage) = (self.e, self.storage);
        let store = e.store(e.bitcast(bits, storage.element), storage.element(e, index), storage.unit);
        store.set_volatile(storage.is_shared && e.site().is_volatile());
    }

    fn load(&self) -> Value<'c> {
        let (e, size) = (self.e, self.piece_size());
        let piece = |piece| {
            let (position, ty) = (self.position(piece), e.context().int(8 * size));
            let low = self.storage.field(e, self.read(position.index), position.shift, ty);
            if !self.may_straddle(position) {
                return low;
            }
            let high = self.across(Shl, self.read(e.by(Add, position.index, 1u32)), position.shift);
            e.or(low, e.resize(high, ty, false))
        };
        let pieces: Vec<_> = (0..e.layout().store_size(self.ty) as u32 / size).map(piece).collect();
        words::join(e, e.layout(), self.ty, &pieces)
    }

    /// Shifts a word by 32 less `shift`, which may be all of it.
    fn across(&self, opcode: Opcode, word: Value<'c>, shift: Value<'c>) -> Value<'c> {
        self.e.binary(opcode, self.e.by(opcode, word, 1u32), self.e.sub(shift.ty().const_int(31), shift))
    }

    fn store(&self, value: Value<'c>) {
        let (e, storage) = (self.e, self.storage);
        for (piece, number) in words::split(e, e.layout(), value, self.piece_size()).into_iter().zip(0..) {
            let position @ Position { index, shift } = self.position(number);
            if piece.ty() == storage.bits() && shift.is_zero() {
                self.write(index, piece);
                continue;
            }
            let (kept, placed) = (storage.all_but(e, piece.ty(), shift), storage.placed(e, piece, shift));
            if self.has_neighbours() {
                // In one step, so that of several threads' stores to a piece, one wins.
                e.helper(&format!("blend.{}", storage.variable.name()), kept.ty(), &[index, kept, placed], |e, a| {
                    Some(storage.exchange(e, a[0], Ordering::Monotonic, |old| e.or(e.and(old, a[1]), a[2])))
                });
                continue;
            }
            self.write(index, e.or(e.and(self.read(index), kept), placed));
            if self.may_straddle(position) {
                let beyond = |piece| self.across(LShr, e.resize(piece, storage.bits(), false), shift);
                let next = e.by(Add, index, 1u32);
                self.write(next, e.or(e.and(self.read(next), e.not(beyond(piece.ty().all_ones()))), beyond(piece)));
            }
        }
    }

    /// On shared memory. The operation is of 32 or 64 bits, and no wider than an element.
    fn atomically(&self) -> Option<Value<'c>> {
        let (e, storage, site) = (self.e, self.storage, self.e.site());
        let (Position { index, shift }, size) = (self.position(0), self.piece_size());
        let to_bits = |e: &Emitter<'_, 'c>, value| words::split(e, e.layout(), value, size)[0];
        let from_bits = |e: &Emitter<'_, 'c>, bits| words::join(e, e.layout(), self.ty, &[bits]);
        let (piece, values) = (e.context().int(8 * size), accessed_values(site));
        if site.is(Opcode::Load) {
            let load = e.load(storage.element, storage.element(e, index), storage.unit);
            load.set_atomic(site.ordering(), SCOPE);
            return Some(from_bits(e, storage.field(e, load, shift, piece)));
        }
        if size == storage.unit && (!is_float_addition(site) || storage.element.is_float()) {
            let element = |value| e.bitcast(to_bits(e, value), storage.element);
            let address = storage.element(e, index);
            return match e.opcode() {
                Opcode::Store => {
                    e.store(element(values[0]), address, size).set_atomic(site.ordering(), SCOPE);
                    None
                }
                Opcode::CmpXchg => {
                    let orderings = [site.ordering(), site.failure_ordering()];
                    outcome(
                        e,
                        from_bits(
                            e,
                            e.extract(e.cmpxchg(address, element(values[0]), element(values[1]), orderings, SCOPE), 0),
                        ),
                    )
                }
                _ => Some(from_bits(
                    e,
                    e.bitcast(e.atomic_rmw(site.rmw_op(), address, element(values[0]), site.ordering(), SCOPE), piece),
                )),
            };
        }
        let name = format!("{}.{}.{}", update_name(site), width(self.ty), storage.variable.name());
        let old = e.helper(&name, self.ty, &[&[index, shift], &values[..]].concat(), |e, a| {
            let value_in = |element| from_bits(e, storage.field(e, element, a[1], piece));
            let change = |old| {
                let new = storage.placed(e, to_bits(e, updated(e, value_in(old), &a[2..])), a[1]);
                e.or(e.and(old, storage.all_but(e, piece, a[1])), new)
            };
            Some(value_in(storage.exchange(e, a[0], Ordering::AcqRel, change)))
        });
        outcome(e, old)
    }
}
