use core::marker::PhantomData;

use super::{SIZE, lane};
use crate::{Number, Plain, plain::Fidelity, runtime};

/// Some of a warp's lanes, among which is this thread's. Each operation waits for those that have not returned, which
/// must call it with the same lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes {
    mask: u32,
    /// Another thread's lane may not be among them.
    not_send: PhantomData<*const ()>,
}

const MOST_WORDS: usize = 16;

/// Exchanges a value's parts, 32 bits at a time.
#[inline(always)]
pub(super) fn in_words<T: Plain>(value: T, exchange: impl Fn(u32) -> u32) -> T {
    #[repr(align(8))]
    struct Words([u32; MOST_WORDS]);

    let count = const {
        assert!(!matches!(T::PARTS.fidelity, Fidelity::Unknown), "only a derived `Plain` can pass between lanes");
        assert!(T::PARTS.size <= 4 * MOST_WORDS, "at most 64 bytes can pass between lanes at once");
        T::PARTS.size.div_ceil(4)
    };
    let mut words = Words([0; MOST_WORDS]);
    // SAFETY: the parts are known, and fit.
    unsafe { value.store_parts(words.0.as_mut_ptr().cast()) };
    macro_rules! each {
        ($($index:literal)*) => { $(if $index < count { words.0[$index] = exchange(words.0[$index]); })* };
    }
    // A loop would keep the compiler from seeing, early on, that all lanes make the same calls.
    each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    // SAFETY: the same, and any bits make a value. `load_parts` allows for a race too, which costs numbers a register.
    unsafe {
        match T::PARTS.fidelity {
            Fidelity::Same => words.0.as_ptr().cast::<T>().read_unaligned(),
            _ => T::load_parts(words.0.as_ptr().cast()),
        }
    }
}

impl Lanes {
    pub const ALL: Self = Self::with_own(u32::MAX);

    /// The mask has this thread's bit.
    #[inline(always)]
    pub(super) const fn with_own(mask: u32) -> Self {
        Self { mask, not_send: PhantomData }
    }

    /// This thread's group, where the warp is cut into groups of `N` neighbours. `N` is a power of two, up to 32.
    #[inline(always)]
    pub fn group<const N: usize>() -> Self {
        const { assert!(N.is_power_of_two() && N <= 32, "a group has 1, 2, 4, 8, 16 or 32 lanes") };
        Self::with_own(u32::MAX >> (32 - N) << (lane() / N * N))
    }

    /// The lanes whose bits are set, if this thread's is.
    ///
    /// # Safety
    /// Each of those lanes gives the same mask.
    #[inline(always)]
    pub unsafe fn from_mask(mask: u32) -> Option<Self> {
        (mask >> lane() & 1 == 1).then_some(Self::with_own(mask))
    }

    /// The lanes that happen to be at this call together. Others on the same path may be left out.
    #[inline(always)]
    pub fn active() -> Self {
        Self::with_own(runtime::active_lanes())
    }

    #[inline(always)]
    pub fn mask(self) -> u32 {
        self.mask
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.mask.count_ones() as usize
    }

    /// How many of them are below this thread's.
    #[inline(always)]
    pub fn rank(self) -> usize {
        (self.mask & ((1 << lane()) - 1)).count_ones() as usize
    }

    /// The lowest of them.
    #[inline(always)]
    pub fn first(self) -> usize {
        self.mask.trailing_zeros() as usize
    }

    /// Waits, and lets each see what the others wrote.
    #[inline(always)]
    pub fn sync(self) {
        // SAFETY: the thread is among the lanes.
        unsafe { runtime::lanes_sync(self.mask) }
    }

    /// The value of the thread at `lane` of the warp. It is arbitrary unless that is one of these.
    #[inline(always)]
    pub fn shuffle<T: Plain>(self, value: T, lane: usize) -> T {
        // SAFETY: the thread is among the lanes.
        in_words(value, |word| unsafe { runtime::lanes_shuffle(self.mask, word, (lane % SIZE) as u32) })
    }

    /// A bit for each of these lanes, set where `vote` is true.
    #[inline(always)]
    pub fn ballot(self, vote: bool) -> u32 {
        // SAFETY: the thread is among the lanes.
        unsafe { runtime::lanes_ballot(self.mask, vote.into()) }
    }

    #[inline(always)]
    pub fn any(self, vote: bool) -> bool {
        self.ballot(vote) != 0
    }

    #[inline(always)]
    pub fn all(self, vote: bool) -> bool {
        self.ballot(!vote) == 0
    }

    /// Those that vote as this thread does. Call it before a branch on `vote`, to have the lanes of each side.
    #[inline(always)]
    pub fn partition(self, vote: bool) -> Self {
        let (yes, no) = (self.ballot(vote), self.ballot(!vote));
        Self::with_own(if vote { yes } else { no })
    }

    /// Those whose value has the same bits as this thread's.
    #[inline(always)]
    pub fn match_any<T: Number>(self, value: T) -> Self {
        // SAFETY: the thread is among the lanes.
        Self::with_own(unsafe {
            match size_of::<T>() > 4 {
                true => runtime::lanes_match_64(self.mask, value.to_word()),
                false => runtime::lanes_match_32(self.mask, value.to_word() as u32),
            }
        })
    }

    /// The values of those that have not returned, combined from the lowest up, in each. It takes a step for each lane.
    #[inline(always)]
    pub fn reduce<T: Plain>(self, value: T, combine: impl Fn(T, T) -> T) -> T {
        Self::with_own(self.ballot(true)).fold(value, combine)
    }

    #[inline(always)]
    pub fn sum<T: Number>(self, value: T) -> T {
        self.reduce(value, |left, right| left + right)
    }

    /// None of the lanes has returned.
    #[inline(always)]
    pub(super) fn fold<T: Plain>(self, value: T, combine: impl Fn(T, T) -> T) -> T {
        let (mut total, mut rest) = (self.shuffle(value, self.first()), self.mask & (self.mask - 1));
        while rest != 0 {
            total = combine(total, self.shuffle(value, rest.trailing_zeros() as usize));
            rest &= rest - 1;
        }
        total
    }
}
