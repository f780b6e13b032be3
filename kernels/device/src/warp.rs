//! A warp is 32 threads of a block that exchange values without shared memory. OpenCL calls it a sub-group.
//!
//! All threads of the *block* must reach each of these calls, as for a barrier, since a CPU driver treats it as one.
//! The host refuses a block whose x size is not a multiple of [`SIZE`].

use crate::{Number, block, runtime};

pub const SIZE: usize = 32;

/// This thread's position in its warp.
#[inline(always)]
pub fn lane() -> usize {
    block::thread().x % SIZE
}

/// The value of the thread at `lane`, which is taken modulo [`SIZE`].
#[inline(always)]
pub fn shuffle<T: Number>(value: T, lane: usize) -> T {
    let half = |shift: u32| u64::from(runtime::shuffle((value.to_word() >> shift) as u32, (lane % SIZE) as u32));
    T::from_word(if size_of::<T>() > 4 { half(0) | half(32) << 32 } else { half(0) })
}

/// The value of the thread `distance` lanes below, if there is one.
#[inline(always)]
pub fn shuffle_up<T: Number>(value: T, distance: usize) -> Option<T> {
    (lane() >= distance).then_some(shuffle(value, lane().wrapping_sub(distance)))
}

/// The value of the thread `distance` lanes above, if there is one.
#[inline(always)]
pub fn shuffle_down<T: Number>(value: T, distance: usize) -> Option<T> {
    (distance < SIZE - lane()).then_some(shuffle(value, lane().wrapping_add(distance)))
}

/// The value of the thread whose lane differs in the bits of `mask`.
#[inline(always)]
pub fn shuffle_xor<T: Number>(value: T, mask: usize) -> T {
    shuffle(value, lane() ^ mask)
}

/// A bit for each lane, set where `vote` is true.
#[inline(always)]
pub fn ballot(vote: bool) -> u32 {
    runtime::ballot(vote.into())
}

#[inline(always)]
pub fn any(vote: bool) -> bool {
    ballot(vote) != 0
}

#[inline(always)]
pub fn all(vote: bool) -> bool {
    ballot(!vote) == 0
}

/// All lanes' values combined, in every lane. `combine` should be associative and commutative.
#[inline(always)]
pub fn reduce<T: Number>(mut value: T, combine: impl Fn(T, T) -> T) -> T {
    for mask in [16, 8, 4, 2, 1] {
        value = combine(value, shuffle_xor(value, mask));
    }
    value
}

#[inline(always)]
pub fn sum<T: Number>(value: T) -> T {
    reduce(value, |left, right| left + right)
}
