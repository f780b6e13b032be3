//! The atomic operations that SPIR-V or OpenCL lacks.
//!
//! OpenCL has atomics on 32 and 64 bits only. Other values of those sizes travel as integers, narrower ones as part of
//! their aligned word, and other operations become loops of `cmpxchg`.

use common::{Error, Features, Result};
use llvm::{
    AddressSpace, Function,
    IntPredicate::{Eq, Ne, Sgt, Slt, Uge, Ugt, Ult},
    Opcode, Ordering, RmwOp, Type, Value, ValueKind,
};

use super::{
    Emitter,
    builtins::has_bfloats,
    emitter::width,
    floats::Extreme::{Greater, Lesser},
    integers::{Sign::Unsigned, pair, pick, sub_saturating},
    memory::mask_pointer,
};

/// Replaces the emitter's site, unless the writer takes it.
pub fn lower(e: &Emitter<'_, '_>, private: Option<AddressSpace>) -> Result<()> {
    let site = e.site();
    let (Some(ty), Some(address)) = (site.accessed_type(), site.address_index().map(|at| site.operand(at))) else {
        return Ok(());
    };
    if is_private(address, private) && !(is_native(e, ty) && has_unknown_callers(address)) {
        e.finish(access_privately(e, address, ty));
        return Ok(());
    }
    let bits = e.layout().bit_size(ty);
    if bits > 64 || u64::from(site.alignment()) * 8 < bits {
        return Err(Error::unsupported(format!(
            "{} has no atomic access to {ty} aligned to {}",
            e.target().name,
            site.alignment()
        ))
        .with_help("use values of at most 64 bits, aligned to their size"));
    }
    if is_native(e, ty) {
        return Ok(());
    }
    let cell = Cell::new(e, address, ty);
    e.finish(match e.opcode() {
        Opcode::Load => Some(cell.value_in(e, cell.load(e, site.ordering()))),
        Opcode::Store if cell.shift.is_none() => {
            let store = e.store(cell.word_of(e, site.operand(0)), address, site.alignment());
            store.set_atomic(site.ordering(), &site.sync_scope());
            store.set_volatile(site.is_volatile());
            None
        }
        Opcode::Store => {
            update_in_loop(e, cell, RmwOp::Xchg, site.operand(0));
            None
        }
        Opcode::CmpXchg => Some(compare_exchange(e, cell, site.operand(1), site.operand(2))),
        _ => Some(update(e, cell, site.rmw_op(), site.operand(1))),
    });
    Ok(())
}

/// Replaces an `atomicrmw elementwise` with one `atomicrmw` for each lane.
pub fn split_lanes(e: &Emitter<'_, '_>) {
    let (site, mut olds) = (e.site(), Vec::new());
    let (address, size) = (site.operand(0), e.layout().bit_size(site.ty().scalar()) / 8);
    for (offset, lane) in (0..).map(|index| index * size).zip(e.lanes_of(site.operand(1))) {
        let place = e.offset(address, e.address_type(address.ty()).const_int(offset));
        let old = e.atomic_rmw(site.rmw_op(), place, lane, site.ordering(), &site.sync_scope());
        old.set_alignment(crate::edit::alignment_at(site.alignment(), offset));
        old.set_volatile(site.is_volatile());
        olds.push(old);
    }
    e.finish(Some(e.composite(site.ty(), &olds)));
}

/// Whether an address is seen to come from an `alloca`, or from the address space `private`.
pub fn is_private(address: Value<'_>, private: Option<AddressSpace>) -> bool {
    analysis::origins(address).any(|origin| origin.is(Opcode::Alloca) || origin.ty().address_space() == private)
}

/// Whether an address is a parameter of an export that the module never calls. Its callers may have flat pointers, as
/// those in PTX do, and pass memory that is shared.
fn has_unknown_callers(address: Value<'_>) -> bool {
    let parameter = analysis::origins(address).find(|origin| origin.kind() == ValueKind::Argument);
    let is_uncalled_export =
        |owner: Function<'_>| !owner.linkage().is_local() && !owner.is_kernel() && !owner.has_uses();
    parameter.and_then(Value::parent_function).is_some_and(is_uncalled_export)
}

fn is_native<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>) -> bool {
    use RmwOp::*;
    let is_word = matches!(ty.width(), Some(32 | 64));
    if !e.site().is(Opcode::AtomicRmw) {
        return is_word;
    }
    match e.site().rmw_op() {
        Xchg | Add | Sub | And | Or | Xor | Max | Min | UMax | UMin => is_word,
        op => has_float_atomic(e, op, ty),
    }
}

fn has_float_atomic<'c>(e: &Emitter<'_, 'c>, op: RmwOp, ty: Type<'c>) -> bool {
    let feature = match op {
        _ if !ty.is_float() || has_bfloats(ty) => return false,
        RmwOp::FAdd if width(ty) == 16 => Features::ATOMIC_HALF_ADD,
        RmwOp::FAdd if width(ty) == 64 => Features::ATOMIC_DOUBLE_ADD,
        RmwOp::FAdd => Features::ATOMIC_FLOAT_ADD,
        RmwOp::FMin | RmwOp::FMax => Features::ATOMIC_FLOAT_MIN_MAX,
        _ => return false,
    };
    e.has(feature)
}

/// No other work-item can reach private memory, so plain accesses do. OpenCL defines no atomic ones there.
fn access_privately<'c>(e: &Emitter<'_, 'c>, address: Value<'c>, ty: Type<'c>) -> Option<Value<'c>> {
    let site = e.site();
    let store = |value| e.store(value, address, site.alignment()).set_volatile(site.is_volatile());
    if site.is(Opcode::Store) {
        store(site.operand(0));
        return None;
    }
    let old = e.load(ty, address, site.alignment());
    old.set_volatile(site.is_volatile());
    if site.is(Opcode::CmpXchg) {
        let is_expected = e.icmp(Eq, old, site.operand(1));
        store(e.select(is_expected, site.operand(2), old));
        return Some(pair(e, [old, is_expected]));
    }
    if site.is(Opcode::AtomicRmw) {
        store(apply(e, site.rmw_op(), old, site.operand(1)));
    }
    Some(old)
}

/// The word that holds a value.
#[derive(Clone, Copy)]
struct Cell<'c> {
    address: Value<'c>,
    ty: Type<'c>,
    /// The integer of the value's size.
    bits: Type<'c>,
    /// Where a narrow value starts in its word, in bits.
    shift: Option<Value<'c>>,
}

impl<'c> Cell<'c> {
    fn new(e: &Emitter<'_, 'c>, address: Value<'c>, ty: Type<'c>) -> Self {
        let (int, bits) = (e.context().int(32), e.context().int(e.layout().bit_size(ty) as u32));
        if width(bits) >= 32 || e.site().alignment() >= 4 {
            return Self { address, ty, bits, shift: (width(bits) < 32).then(|| int.zero()) };
        }
        let shift = e.by(Opcode::Shl, e.by(Opcode::And, e.resize(e.address(address), int, false), 3u32), 3u32);
        let address = mask_pointer(e, address, e.address_type(address.ty()).const_signed(-4));
        Self { address, ty, bits, shift: Some(shift) }
    }

    fn word_type(&self) -> Type<'c> {
        self.shift.map_or(self.bits, Value::ty)
    }

    fn load(&self, e: &Emitter<'_, 'c>, ordering: Ordering) -> Value<'c> {
        let load = e.load(self.word_type(), self.address, width(self.word_type()) / 8);
        load.set_atomic(ordering, &e.site().sync_scope());
        load.set_volatile(e.site().is_volatile());
        load
    }

    /// The old word, and whether it was replaced.
    fn exchange(&self, e: &Emitter<'_, 'c>, old: Value<'c>, new: Value<'c>, orders: [Ordering; 2]) -> [Value<'c>; 2] {
        let exchange = e.cmpxchg(self.address, old, new, orders, &e.site().sync_scope());
        exchange.set_volatile(e.site().is_volatile());
        [0, 1].map(|member| e.extract(exchange, member))
    }

    fn value_in(&self, e: &Emitter<'_, 'c>, word: Value<'c>) -> Value<'c> {
        let bits = self.shift.map_or(word, |shift| e.resize(e.lshr(word, shift), self.bits, false));
        match self.ty.scalar().is_pointer() {
            true => e.cast(Opcode::IntToPtr, e.bitcast(bits, e.address_type(self.ty)), self.ty),
            false => e.bitcast(bits, self.ty),
        }
    }

    /// The word with this value, and zeros beside it.
    fn word_of(&self, e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
        let bits = e.bitcast(if value.ty().scalar().is_pointer() { e.address(value) } else { value }, self.bits);
        self.shift.map_or(bits, |shift| e.shl(e.resize(bits, shift.ty(), false), shift))
    }

    /// `word`, with this value in place of its own.
    fn replaced(&self, e: &Emitter<'_, 'c>, word: Value<'c>, value: Value<'c>) -> Value<'c> {
        match self.shift {
            None => self.word_of(e, value),
            Some(_) => e.or(e.and(word, e.not(self.word_of(e, self.bits.all_ones()))), self.word_of(e, value)),
        }
    }

    /// Calls a helper whose body gets the same cell and operands, in terms of its own parameters.
    fn in_helper(
        self,
        e: &Emitter<'_, 'c>,
        name: String,
        operands: &[Value<'c>],
        body: impl FnOnce(&Emitter<'_, 'c>, Self, &[Value<'c>]) -> Value<'c>,
    ) -> Value<'c> {
        let volatile = if e.site().is_volatile() { ".volatile" } else { "" };
        let name = format!("{}{volatile}.{}", name.to_lowercase(), e.site().sync_scope());
        let arguments: Vec<_> = operands.iter().copied().chain([self.address]).chain(self.shift).collect();
        e.helper(name.trim_end_matches('.'), self.ty, &arguments, |e, a| {
            let (address, shift) = (a[operands.len()], a.get(operands.len() + 1).copied());
            Some(body(e, Self { address, shift, ..self }, a))
        })
    }
}

fn update<'c>(e: &Emitter<'_, 'c>, cell: Cell<'c>, op: RmwOp, operand: Value<'c>) -> Value<'c> {
    let site = e.site();
    let native = |op, address, operand| {
        let update = e.atomic_rmw(op, address, operand, site.ordering(), &site.sync_scope());
        update.set_volatile(site.is_volatile());
        update
    };
    let on_word = |word| cell.value_in(e, native(op, cell.address, word));
    match op {
        RmwOp::FSub if has_float_atomic(e, RmwOp::FAdd, cell.ty) => {
            native(RmwOp::FAdd, site.operand(0), e.fneg(operand))
        }
        RmwOp::Xchg if cell.shift.is_none() => on_word(cell.word_of(e, operand)),
        RmwOp::Or | RmwOp::Xor => on_word(cell.word_of(e, operand)),
        RmwOp::And => on_word(cell.replaced(e, cell.word_type().all_ones(), operand)),
        _ => update_in_loop(e, cell, op, operand),
    }
}

/// Gives the old value.
fn update_in_loop<'c>(e: &Emitter<'_, 'c>, cell: Cell<'c>, op: RmwOp, operand: Value<'c>) -> Value<'c> {
    let ordering = Some(e.site().ordering()).filter(|it| *it != Ordering::Unordered).unwrap_or(Ordering::Monotonic);
    cell.in_helper(e, format!("atomic.{op:?}.{ordering:?}"), &[operand], |e, cell, a| {
        let [old, _] = e.repeat_while(
            [cell.load(e, Ordering::Monotonic), e.context().const_bool(false)],
            |[_, is_done]| e.not(is_done),
            |[old, _]| {
                let new = cell.replaced(e, old, apply(e, op, cell.value_in(e, old), a[0]));
                cell.exchange(e, old, new, [ordering, Ordering::Monotonic])
            },
        );
        cell.value_in(e, old)
    })
}

pub fn apply<'c>(e: &Emitter<'_, 'c>, op: RmwOp, old: Value<'c>, operand: Value<'c>) -> Value<'c> {
    match op {
        RmwOp::Xchg => operand,
        RmwOp::Add => e.add(old, operand),
        RmwOp::Sub => e.sub(old, operand),
        RmwOp::And => e.and(old, operand),
        RmwOp::Nand => e.not(e.and(old, operand)),
        RmwOp::Or => e.or(old, operand),
        RmwOp::Xor => e.xor(old, operand),
        RmwOp::Max => pick(e, Sgt, old, operand),
        RmwOp::Min => pick(e, Slt, old, operand),
        RmwOp::UMax => pick(e, Ugt, old, operand),
        RmwOp::UMin => pick(e, Ult, old, operand),
        RmwOp::FAdd => e.fadd(old, operand),
        RmwOp::FSub => e.fsub(old, operand),
        RmwOp::FMaximumNum => Greater.of_numbers(e, old, operand),
        RmwOp::FMinimumNum => Lesser.of_numbers(e, old, operand),
        RmwOp::FMax => Greater.of_quiet_numbers(e, old, operand),
        RmwOp::FMin => Lesser.of_quiet_numbers(e, old, operand),
        RmwOp::FMaximum => Greater.or_nan(e, old, operand),
        RmwOp::FMinimum => Lesser.or_nan(e, old, operand),
        RmwOp::UIncWrap => e.select(e.icmp(Uge, old, operand), old.ty().zero(), e.by(Opcode::Add, old, 1u32)),
        RmwOp::UDecWrap => pick(e, Ult, e.by(Opcode::Sub, old, 1u32), operand),
        RmwOp::USubCond => e.select(e.icmp(Uge, old, operand), e.sub(old, operand), old),
        RmwOp::USubSat => sub_saturating(e, Unsigned, old, operand),
    }
}

fn compare_exchange<'c>(e: &Emitter<'_, 'c>, cell: Cell<'c>, expected: Value<'c>, new: Value<'c>) -> Value<'c> {
    let orders = [e.site().ordering(), e.site().failure_ordering()];
    if cell.shift.is_none() {
        let [old, succeeded] = cell.exchange(e, cell.word_of(e, expected), cell.word_of(e, new), orders);
        return pair(e, [cell.value_in(e, old), succeeded]);
    }
    // A change to the rest of the word is no reason to fail.
    let old = cell.in_helper(e, format!("cmpxchg.{:?}.{:?}", orders[0], orders[1]), &[expected, new], |e, cell, a| {
        let [old, _] = e.repeat_while(
            [cell.load(e, Ordering::Monotonic), e.context().const_bool(false)],
            |[_, is_done]| e.not(is_done),
            |[word, _]| {
                let [old, succeeded] =
                    cell.exchange(e, cell.replaced(e, word, a[0]), cell.replaced(e, word, a[1]), orders);
                [old, e.or(succeeded, e.icmp(Ne, cell.value_in(e, old), a[0]))]
            },
        );
        cell.value_in(e, old)
    });
    pair(e, [old, e.icmp(Eq, old, expected)])
}
