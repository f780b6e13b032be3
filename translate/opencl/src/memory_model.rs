//! Scopes, orders and fence flags between OpenCL C's values and SPIR-V's.
//!
//! Each may be known only at run time, so each is a chain of selections, which folds if it is a constant.

use intrinsics::{
    mangle::Type as CType,
    opencl::memory_model::{FENCE_FLAGS, ORDER_BITS, ORDERS, SCOPES},
};
use llvm::{Builder, IntPredicate, Ordering, Value};
use spirv::{MemorySemantics, Scope};

use crate::call::Call;

fn reversed<const N: usize>(table: [(u32, u32); N]) -> [(u32, u32); N] {
    table.map(|(opencl, spirv)| (spirv, opencl))
}

impl<'c> Call<'_, 'c> {
    /// A value that is in no row gets the last, which is the strongest.
    pub fn look_up<const N: usize>(&self, value: Value<'c>, table: [(u32, u32); N]) -> Value<'c> {
        let value = self.resize(value, self.int(), false);
        table[..N - 1].iter().fold(self.literal(table[N - 1].1), |otherwise, &(from, to)| {
            self.select(self.icmp(IntPredicate::Eq, value, self.literal(from)), self.literal(to), otherwise)
        })
    }

    fn masked(&self, value: Value<'c>, mask: u32) -> Value<'c> {
        self.and(self.resize(value, self.int(), false), self.literal(mask))
    }

    fn move_bits(&self, value: Value<'c>, table: [(u32, u32); 3]) -> Value<'c> {
        let bit = |(from, to)| self.select(self.is_set(self.masked(value, from)), self.literal(to), self.literal(0));
        let [local, global, image] = table.map(bit);
        self.or(self.or(local, global), image)
    }

    pub fn spirv_scope(&self, scope: Value<'c>) -> Value<'c> {
        self.look_up(scope, SCOPES)
    }

    pub fn spirv_storage(&self, fence_flags: Value<'c>) -> Value<'c> {
        self.move_bits(fence_flags, FENCE_FLAGS)
    }

    pub fn opencl_scope(&self, scope: Value<'c>) -> (Value<'c>, CType) {
        (self.look_up(scope, reversed(SCOPES)), CType::Named("memory_scope".into()))
    }

    pub fn opencl_order(&self, semantics: Value<'c>) -> (Value<'c>, CType) {
        (self.look_up(self.masked(semantics, ORDER_BITS), reversed(ORDERS)), CType::Named("memory_order".into()))
    }

    pub fn opencl_fence_flags(&self, semantics: Value<'c>) -> (Value<'c>, CType) {
        (self.move_bits(semantics, reversed(FENCE_FLAGS)), CType::uint(32))
    }

    /// Orders memory around `access`, which OpenCL C 1.2 can only spell without an order.
    pub fn fence_around(&self, access: Value<'c>, ordering: Ordering, scope: Value<'c>) {
        let (before, after) = match ordering {
            Ordering::Acquire => (None, Some(ordering)),
            Ordering::Release => (Some(ordering), None),
            Ordering::AcqRel => (Some(Ordering::Release), Some(Ordering::Acquire)),
            Ordering::SeqCst => (Some(ordering), Some(ordering)),
            _ => (None, None),
        };
        before.into_iter().for_each(|ordering| _ = Builder::before(access).fence(ordering, sync_scope(scope)));
        after.into_iter().for_each(|ordering| _ = self.fence(ordering, sync_scope(scope)));
    }
}

/// LLVM's ordering for SPIR-V's semantics; the strongest if they are not constant.
pub(crate) fn ordering(semantics: Value<'_>) -> Ordering {
    match semantics.as_u32().map(|bits| MemorySemantics::from_bits_retain(bits & ORDER_BITS)) {
        Some(MemorySemantics::RELAXED) => Ordering::Monotonic,
        Some(MemorySemantics::ACQUIRE) => Ordering::Acquire,
        Some(MemorySemantics::RELEASE) => Ordering::Release,
        Some(MemorySemantics::ACQUIRE_RELEASE) => Ordering::AcqRel,
        _ => Ordering::SeqCst,
    }
}

/// Whether a SPIR-V scope is known to reach no further than `limit`.
pub(crate) fn is_within(scope: Value<'_>, limit: Scope) -> bool {
    let rank = |scope| SCOPES.iter().position(|row| row.1 == scope);
    scope.as_u32().and_then(rank).is_some_and(|found| Some(found) <= rank(limit as u32))
}

/// An LLVM scope that covers a SPIR-V one. Back ends disagree on a name for the device, so that is the system.
pub(crate) fn sync_scope(scope: Value<'_>) -> &'static str {
    if is_within(scope, Scope::Workgroup) { "workgroup" } else { "" }
}

/// The weakest ordering that gives what both of these give.
pub(crate) fn covering(first: Ordering, second: Ordering) -> Ordering {
    match (first, second) {
        (Ordering::Monotonic, other) | (other, Ordering::Monotonic) => other,
        (Ordering::SeqCst, _) | (_, Ordering::SeqCst) => Ordering::SeqCst,
        _ if first == second => first,
        _ => Ordering::AcqRel,
    }
}
