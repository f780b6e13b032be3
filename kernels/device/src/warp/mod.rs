//! A warp is 32 threads of a block that exchange values without shared memory. OpenCL calls it a sub-group.
//!
//! The rules are CUDA's on every device. Each function here waits for all lanes of the warp that have not returned, and
//! other warps may be elsewhere. For some of a warp's lanes, use [`Lanes`]. The host refuses a block whose x size is not
//! a multiple of [`SIZE`].

mod lanes;

pub use lanes::Lanes;

use crate::{Number, Plain, block, runtime, threads::Share};

pub const SIZE: usize = 32;

/// This thread's position in its warp.
#[inline(always)]
pub fn lane() -> usize {
    block::thread().x % SIZE
}

/// This thread's share of `0..len`, where a warp's lanes take turns.
#[inline(always)]
pub fn indices(len: usize) -> impl Iterator<Item = usize> {
    Share::new(lane(), SIZE, len)
}

/// Waits for the other lanes, and lets each see what the others wrote.
#[inline(always)]
pub fn sync() {
    Lanes::ALL.sync();
}

/// The value of the thread at `lane`, which is taken modulo [`SIZE`]. It is arbitrary if that thread has returned.
#[inline(always)]
pub fn shuffle<T: Plain>(value: T, lane: usize) -> T {
    Lanes::ALL.shuffle(value, lane)
}

/// The value of the thread `distance` lanes below, if there is one.
#[inline(always)]
pub fn shuffle_up<T: Plain>(value: T, distance: usize) -> Option<T> {
    (lane() >= distance).then_some(shuffle(value, lane().wrapping_sub(distance)))
}

/// The value of the thread `distance` lanes above, if there is one.
#[inline(always)]
pub fn shuffle_down<T: Plain>(value: T, distance: usize) -> Option<T> {
    (distance < SIZE - lane()).then_some(shuffle(value, lane().wrapping_add(distance)))
}

/// The value of the thread whose lane differs in the bits of `mask`.
#[inline(always)]
pub fn shuffle_xor<T: Plain>(value: T, mask: usize) -> T {
    // SAFETY: the thread is among all lanes.
    lanes::in_words(value, |word| unsafe { runtime::lanes_shuffle_xor(u32::MAX, word, (mask % SIZE) as u32) })
}

/// A bit for each lane, set where `vote` is true.
#[inline(always)]
pub fn ballot(vote: bool) -> u32 {
    Lanes::ALL.ballot(vote)
}

#[inline(always)]
pub fn any(vote: bool) -> bool {
    Lanes::ALL.any(vote)
}

#[inline(always)]
pub fn all(vote: bool) -> bool {
    Lanes::ALL.all(vote)
}

/// The lanes whose value has the same bits as this thread's.
#[inline(always)]
pub fn match_any<T: Number>(value: T) -> Lanes {
    Lanes::ALL.match_any(value)
}

/// The values of all lanes that have not returned, combined, in every lane. `combine` should be associative and
/// commutative.
#[inline(always)]
pub fn reduce<T: Plain>(value: T, combine: impl Fn(T, T) -> T) -> T {
    let present = runtime::present_lanes();
    if present != u32::MAX {
        return Lanes::with_own(present).fold(value, combine);
    }
    // A loop would stay rolled.
    let value = combine(value, shuffle_xor(value, 16));
    let value = combine(value, shuffle_xor(value, 8));
    let value = combine(value, shuffle_xor(value, 4));
    let value = combine(value, shuffle_xor(value, 2));
    combine(value, shuffle_xor(value, 1))
}

#[inline(always)]
pub fn sum<T: Number>(value: T) -> T {
    reduce(value, |left, right| left + right)
}
